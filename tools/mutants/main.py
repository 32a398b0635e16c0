"""Builds wrong executors, and counts those that `poolprobe check` kills.

A run that is stopped goes on where it was. See docs/assurance.md.
"""
from __future__ import annotations

import argparse
import fnmatch
import json
import os
import resource
import shutil
import sys
import tempfile
import threading
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Callable

import chosen
import judges
import mechanical
import reasons
from mutant import Mistake, Mutant
from workshop import Workshop, digest_of

_HERE = Path(__file__).resolve().parent
_PROJECT = _HERE.parents[1]
_INVALID = "does not compile"


def _chosen_mutants() -> list[Mutant]:
    mutants = []
    for name, file, before, after in chosen.EDITS:
        file = os.path.normpath("executor/src/" + file)
        text = (_PROJECT / file).read_text()
        if text.count(before) != 1:
            raise Mistake(f"the mutant {name} no longer applies: {file} must "
                          f"hold this text exactly once: {before}")
        start = text.index(before)
        mutants.append(Mutant(name, file, start, start + len(before), after))
    return mutants


class _Trial:
    def __init__(self, options: argparse.Namespace,
                 kinds: dict[str, str]) -> None:
        self.kinds = kinds
        self.fuzz_count: int = options.fuzz
        self.workshop = Workshop(_PROJECT, options.build, options.work)
        root = self.workshop.root
        shutil.copytree(options.scenarios, root / "scenarios")
        shutil.copytree(options.expected, root / "expected")
        self.suite = judges.Suite(
            self.workshop.copy_of(options.build.resolve() / "bin/poolprobe"),
            root / "scenarios", root / "expected")
        self.state = digest_of([root])
        self.journal = options.work / "journal.jsonl"
        self.journal.touch()
        self.baseline_lock = threading.Lock()
        self.past = {}
        for line in self.journal.read_text().splitlines():
            state, name, judge, killer = json.loads(line)
            self.past[name, judge] = state, killer

    def verdict(self, mutant: Mutant | None, program: str,
                judge: Callable[[Path, str], str], note: str = "") -> str:
        key = mutant.name if mutant else "", program + note
        now = self.state + repr(mutant)  # a chosen one may have been edited
        state, killer = self.past.get(key, ("", ""))
        if state == now:
            return str(killer)
        with tempfile.TemporaryDirectory(dir=self.workshop.folder) as scratch:
            built = self.workshop.build(program, mutant, Path(scratch))
            killer = judge(built, killer) if built else _INVALID
        if not mutant and killer:
            raise Mistake(f"the real library fails too: {killer}")
        with self.journal.open("a") as journal:
            journal.write(json.dumps([now, *key, killer]) + "\n")
        self.past[key] = now, killer
        return str(killer)

    def by_check(self, mutant: Mutant | None) -> str:
        return self.verdict(mutant, "probe", self.suite.check)

    def by_race(self, mutant: Mutant | None) -> str:
        def judge(built: Path, _: str) -> str:
            return judges.races(built, self.workshop.root)
        # The explorer has no store buffers, but a few tests race real threads.
        return (self.by_unit_test(mutant)
                or self.verdict(mutant, "explorer", judge))

    def by_unit_test(self, mutant: Mutant | None) -> str:
        def judge(built: Path, _: str) -> str:
            return judges.unit_tests(built)
        return (self.verdict(mutant, "tests", judge)
                or self.verdict(mutant, "memory_tests", judge))

    def by_fuzzer(self, mutant: Mutant) -> str:
        def judge(built: Path, _: str) -> str:
            return next((shape for shape in ("plain", "wide", "timed")
                         if self.suite.fuzz(built, shape, self.fuzz_count)),
                        "")
        return self.verdict(mutant, "probe", judge, f" {self.fuzz_count}")

    def fate_of(self, mutant: Mutant) -> tuple[str, str]:
        """The row of the summary that it counts in, and what to say of it."""
        killer = self.by_check(mutant)
        if killer == _INVALID:
            if "#" not in mutant.name:
                raise Mistake(f"the mutant {mutant.name} does not compile")
            return "invalid", killer
        if killer:
            return "killed", killer
        kind = self.kinds.get(mutant.name, "")
        judge = {"race": self.by_race, "c++": self.by_unit_test}.get(kind)
        if judge:
            with self.baseline_lock:
                judge(None)
            killer = judge(mutant)
        if kind and (killer or not judge):
            return kind, killer
        remark = mutant.describe(self.workshop.root)
        if kind:
            remark += f" (listed as {kind}, but nothing kills it)"
        elif killer := self.by_unit_test(mutant):
            remark += f" (unit test: {killer})"
        return "SURVIVED", remark

    def line_for(self, mutant: Mutant) -> tuple[str, str]:
        row, remark = self.fate_of(mutant)
        if self.fuzz_count and row != "invalid":
            remark += f"; fuzzer: {self.by_fuzzer(mutant) or 'no'}"
        return row, f"{mutant.name:40} {row:10} {remark}"

    def run(self, title: str, mutants: list[Mutant], jobs: int) -> bool:
        self.by_check(None)
        counts: Counter[str] = Counter()
        with ThreadPoolExecutor(jobs) as pool:
            for row, line in pool.map(self.line_for, mutants):
                counts[row] += 1
                print(line, flush=True)
        killed, survived = counts["killed"], counts["SURVIVED"]
        print(f"\n{title}: {len(mutants) - counts['invalid']} compile. check "
              f"kills {killed}; listed: "
              + ", ".join(f"{counts[kind]} {kind}" for kind in reasons.KINDS)
              + f"; {survived} survive with no reason.")
        if due := killed + survived + counts["missed"]:
            others = counts["c++"] + counts["unchecked"]
            print(f"check kills {killed / due:.1%} of those that it should, "
                  f"or {killed / (due + others):.1%} counting c++ and "
                  "unchecked.\n")
        return survived == 0


def _parse_options() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    add = parser.add_argument
    add("build", type=Path, help="a build folder, with the target `mutants`")
    add("only", nargs="*", help="names or globs of mutants, not a sample")
    add("--seed", type=int, default=1, help="orders the mechanical mutants")
    add("--skip", type=int, default=0, help="leave out the first N")
    add("--count", type=int, default=400, help="then take N")
    add("--no-chosen", action="store_true", help="leave out chosen.py's")
    add("--fuzz", type=int, default=0, metavar="N",
        help="also try N generated scenarios of each shape on each")
    add("--scenarios", type=Path, default=_PROJECT / "probes/scenarios")
    add("--expected", type=Path, default=_PROJECT / "expected/jdk17")
    add("--work", type=Path, help="for its files (default: BUILD/mutants)")
    add("--jobs", type=int, default=2 * len(os.sched_getaffinity(0)))
    add("--list", action="store_true", help="print them, and build nothing")
    options = parser.parse_intermixed_args()
    options.work = (options.work or options.build / "mutants").resolve()
    return options


def main() -> int:
    options = _parse_options()
    by_hand, by_rule = _chosen_mutants(), mechanical.all_mutants(_PROJECT)
    kinds = reasons.read(_HERE / "survivors.txt",
                         {each.name for each in by_hand + by_rule})
    sample = mechanical.shuffled(by_rule, options.seed)[options.skip:]
    sample = sample[:options.count]
    groups = {"Chosen mutants": [] if options.no_chosen else by_hand,
              f"{len(sample)} of {len(by_rule)} mechanical edits": sample}
    if options.only:
        groups = {"Named mutants": [
            each for each in by_hand + by_rule
            if any(fnmatch.fnmatch(each.name, glob) for glob in options.only)]}
    groups = {title: mutants for title, mutants in groups.items() if mutants}
    if not groups:
        raise Mistake("that names no mutant")
    if options.list:
        for mutants in groups.values():
            for mutant in mutants:
                print(f"{mutant.name:40} {mutant.describe(_PROJECT)}")
        return 0
    resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
    trial = _Trial(options, kinds)
    return int(not all([trial.run(title, mutants, options.jobs)
                        for title, mutants in groups.items()]))


if __name__ == "__main__":
    try:
        sys.exit(main())
    except (Mistake, OSError) as mistake:
        print(mistake, file=sys.stderr)
        sys.exit(2)
