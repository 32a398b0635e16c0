"""Builds programs around a mutant, compiling only what its edit reaches."""
from __future__ import annotations

import hashlib
import json
import shutil
import subprocess
import threading
from pathlib import Path
from typing import Iterable, Sequence

from mutant import Mistake, Mutant

_SOURCES = ["executor", "probes/cpp/adapters", "probes/cpp/runner",
            "probes/races", "tools/explorer/seam"]
# The library's users are compiled here too, since they instantiate templates.
_USERS = {"probe": "probes/cpp/adapters/juc_*.cpp",
          "tests": "executor/tests/*.cpp",
          "memory_tests": "executor/tests/memory/*.cpp"}
_FLAGS = ["-std=c++20", "-O0", "-pthread"]
_LINK_FLAGS = {"probe": ["-static-libstdc++", "-static-libgcc"],
               "explorer": ["-lfmt", "-lpugixml"]}
_STANDARD_HEADERS = """algorithm atomic chrono functional list map memory mutex
    optional queue ranges span stop_token string vector""".split()


def digest_of(folders: Iterable[Path]) -> str:
    digest = hashlib.sha256()
    for folder in folders:
        for file in sorted(folder.rglob("*")):
            if file.is_file():
                digest.update(file.name.encode() + file.read_bytes())
    return digest.hexdigest()[:16]


class Workshop:
    """Works on copies, so that the project may be edited during a run."""

    def __init__(self, project: Path, build: Path, folder: Path) -> None:
        recipe = json.loads((build / "tools/mutants/recipe.json").read_text())
        self.folder = folder
        self.root = folder / "copy"
        shutil.rmtree(self.root, ignore_errors=True)
        for part in _SOURCES:
            shutil.copytree(project / part, self.root / part)
        self._compiler: str = recipe["compiler"]
        self._objects = folder / "objects" / digest_of([self.root])
        for old in self._objects.parent.glob("*"):
            if old != self._objects:
                shutil.rmtree(old)
        self._objects.mkdir(parents=True, exist_ok=True)
        self._rest_of = {
            program: [self.copy_of(Path(each)) for each in files.split(";")]
            for program, files in recipe["programs"].items()}
        self._lock = threading.Lock()
        self._includes: dict[Path, str] = {}
        self._standard = self._objects / "standard.hpp"
        if not self._standard.with_suffix(".hpp.gch").exists():
            self._standard.write_text("".join(
                f"#include <{name}>\n" for name in _STANDARD_HEADERS))
            self._must([*_FLAGS, "-x", "c++-header", self._standard])

    def copy_of(self, file: Path) -> Path:
        place = self.root / "built" / file.parent.relative_to(file.anchor)
        place.mkdir(parents=True, exist_ok=True)
        return Path(shutil.copy(file, place))

    def build(self, program: str, mutant: Mutant | None,
              scratch: Path) -> Path | None:
        """None if the edit does not compile."""
        units = self._units_of(program)
        has_seam = program == "explorer"
        with self._lock:
            objects = {unit: self._plain(unit, has_seam) for unit in units}
        edited = []
        if mutant:
            reached = [unit for unit in units
                       if mutant.file in self._includes[objects[unit]]]
            edited = [self._edited(mutant, reached, has_seam, scratch)]
            if not edited[0].exists():
                return None
            objects = {unit: objects[unit] for unit in units
                       if unit not in reached}
        # The linker keeps the first copy of an inline function: the edited.
        self._must([*edited, *objects.values(), *self._rest_of[program],
                    *_LINK_FLAGS.get(program, []), "-pthread", "-ldl",
                    "-fuse-ld=lld", "-o", scratch / program])
        return scratch / program

    def _units_of(self, program: str) -> list[Path]:
        units = sorted(self.root.glob("executor/src/*/*.cpp"))
        if program == "explorer":
            return [unit for unit in units if unit.name != "platform.cpp"]
        return units + sorted(self.root.glob(_USERS[program]))

    def _compiling(self, source: Path, roots: Sequence[Path],
                   has_seam: bool) -> list[str | Path]:
        parts = ["tools/explorer/seam"] if has_seam else []
        parts += ["executor/include", "executor/src", "probes/cpp"]
        return [*_FLAGS, "-include", self._standard, "-c", source,
                *(f"-I{root / part}" for part in parts for root in roots)]

    def _plain(self, unit: Path, has_seam: bool) -> Path:
        made = self._objects / f"{unit.stem}-{has_seam:d}.o"
        if made not in self._includes:
            if not made.exists():
                self._must([*self._compiling(unit, [self.root], has_seam),
                            "-MMD", "-o", made])
            self._includes[made] = made.with_suffix(".d").read_text()
        return made

    def _edited(self, mutant: Mutant, units: list[Path], has_seam: bool,
                scratch: Path) -> Path:
        text = mutant.apply(self.root)
        key = hashlib.sha256(f"{text}{units}{has_seam}".encode()).hexdigest()
        made = self._objects / f"{key[:20]}.o"
        if made.exists():
            return made
        overlay = scratch / mutant.file
        overlay.parent.mkdir(parents=True, exist_ok=True)
        overlay.write_text(text)
        source = scratch / "edited.cpp"
        source.write_text("".join(
            f'#include "{overlay if unit == self.root / mutant.file else unit}'
            '"\n' for unit in units))
        arguments = self._compiling(source, [scratch, self.root], has_seam)
        # Falling off a function's end is no behaviour that a pool could have.
        if self._run([*arguments, "-Werror=return-type",
                      "-o", scratch / "edited.o"]).returncode == 0:
            (scratch / "edited.o").replace(made)
        return made

    def _run(self, arguments: Sequence[str | Path]
             ) -> subprocess.CompletedProcess[str]:
        return subprocess.run([self._compiler, *arguments], text=True,
                              capture_output=True)

    def _must(self, arguments: Sequence[str | Path]) -> None:
        if (done := self._run(arguments)).returncode != 0:
            raise Mistake(f"the compiler failed:\n{done.stderr}")
