"""A wrong executor: the library with one stretch of one file replaced."""
from __future__ import annotations

from dataclasses import dataclass
from pathlib import Path


class Mistake(Exception):
    """Something that the user must correct. Its text is the whole message."""


@dataclass(frozen=True)
class Mutant:
    name: str
    file: str  # from the project's root
    start: int
    end: int
    replacement: str

    def apply(self, root: Path) -> str:
        text = (root / self.file).read_text()
        return text[:self.start] + self.replacement + text[self.end:]

    def describe(self, root: Path) -> str:
        """Its place, and its line with the edit as [-old-]{+new+}."""
        text = (root / self.file).read_text()
        before, after = text[:self.start], text[self.end:]
        line = (before.rpartition("\n")[2]
                + "[-" + text[self.start:self.end] + "-]"
                + "{+" + self.replacement + "+}" + after.partition("\n")[0])
        number = before.count("\n") + 1
        return f"{self.file}:{number}: {' '.join(line.split())}"
