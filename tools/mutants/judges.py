"""The checks that may kill a mutant. Each returns its killer, or ""."""
from __future__ import annotations

import json
import re
import select
import shlex
import subprocess
from pathlib import Path
from typing import Any

from mutant import Mistake

_SECONDS_FOR_A_SCENARIO = 3
# Many times what they take on the real library.
_SECONDS_TO_SEARCH = 600
_SECONDS_FOR_A_UNIT_TEST = 45
_MOST_VOID_RUNS = 10  # check then fails the scenario, but not for its answer


def _run(*command: str | Path) -> subprocess.CompletedProcess[str]:
    return subprocess.run(command, text=True, errors="replace",
                          capture_output=True)


class Suite:
    def __init__(self, poolprobe: Path, scenarios: Path,
                 expected: Path) -> None:
        self._poolprobe = poolprobe
        self._corpus = ["--scenarios", str(scenarios),
                        "--expected", str(expected)]

    def check(self, probe: Path, likely_killer: str = "") -> str:
        """A failure counts if it recurs alone, and so is not the machine's."""
        if likely_killer and self._kills(probe, likely_killer):
            return likely_killer
        for options in (["--fail-fast"], list[str]()):
            failures = self._failures(probe, *options)
            for failure in failures:
                if self._kills(probe, failure["id"]):
                    return str(failure["id"])
            if not failures:
                break
        return ""

    def fuzz(self, probe: Path, shape: str, count: int) -> bool:
        found = _first_failure(
            "(DIFFERS)", _SECONDS_TO_SEARCH, self._poolprobe, "fuzz",
            "--shape", shape, "--count", str(count), "--timeout", "3",
            "--subject", "exec " + shlex.quote(str(probe)), "--serve",
            "--out", probe.parent / "found")
        if found not in ("", "DIFFERS"):
            raise Mistake(f"poolprobe fuzz ended in {found}")
        return bool(found)

    def _kills(self, probe: Path, scenario: str) -> bool:
        pattern = "*" if scenario == "(cannot start)" else scenario
        return any(failure["void_runs"] < _MOST_VOID_RUNS for failure
                   in self._failures(probe, "--fail-fast", pattern))

    def _failures(self, probe: Path, *options: str) -> list[dict[str, Any]]:
        report = probe.parent / "report.json"
        report.unlink(missing_ok=True)
        done = _run(self._poolprobe, "check", *self._corpus, *options,
                    "--subject", "exec " + shlex.quote(str(probe)),
                    "--timeout", str(_SECONDS_FOR_A_SCENARIO), "--no-causes",
                    "--json", report)
        if not report.exists():
            if "no scenario" in done.stderr:  # a past killer has gone
                return []
            if "cannot start the subject" in done.stderr:
                return [{"id": "(cannot start)", "void_runs": 0}]
            raise Mistake(f"poolprobe check failed:\n{done.stderr}")
        results = json.loads(report.read_text())["results"]
        for result in results:
            if result["status"] == "invalid":
                raise Mistake(result["reason"])
        return [each for each in results if each["status"] == "failed"]


def _first_failure(pattern: str, patience: int, *command: str | Path) -> str:
    """Stops the program at the first line that tells of a failure.

    It hangs if it prints nothing for `patience` seconds.
    """
    with subprocess.Popen(command, stdout=subprocess.PIPE, bufsize=0,
                          stderr=subprocess.DEVNULL) as program:
        assert program.stdout
        try:
            while select.select([program.stdout], [], [], patience)[0]:
                line = program.stdout.readline().decode(errors="replace")
                if not line:
                    return "a crash" if program.wait() != 0 else ""
                if found := re.match(pattern, line):
                    return found[1]
            return "a hang"
        finally:
            program.terminate()  # so that it can end its own children


def races(explorer: Path, root: Path) -> str:
    """The races, then the interleavings of each ordinary scenario."""
    def explore(*arguments: str | Path) -> str:
        return _first_failure(r"FAIL \S*/(\w+/\w+)\.json", _SECONDS_TO_SEARCH,
                              explorer, "--brief", *arguments)
    return (explore(root / "probes/races")
            or explore(root / "scenarios", "--expected", root / "expected",
                       "--max-schedules", "2000", "--random", "50"))


def unit_tests(tests: Path) -> str:
    return _first_failure(r"\[  FAILED  \] (\S+)", _SECONDS_FOR_A_UNIT_TEST,
                          tests, "--gtest_fail_fast")
