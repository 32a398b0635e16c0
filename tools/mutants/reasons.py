"""survivors.txt: why `check` need not kill certain mutants."""
from __future__ import annotations

from pathlib import Path
from typing import Collection

from mutant import Mistake

KINDS = ("equivalent", "speed", "race", "c++", "unchecked", "missed")


def read(file: Path, names: Collection[str]) -> dict[str, str]:
    """Each listed mutant's kind of reason."""
    kinds: dict[str, str] = {}
    mistakes = []
    for number, line in enumerate(file.read_text().splitlines(), 1):
        if not line.strip() or line.startswith("#"):
            continue
        name, kind, reason = (line.split(maxsplit=2) + ["", ""])[:3]
        if kind not in KINDS or not reason:
            cause = f"give a mutant, one of {', '.join(KINDS)}, and a reason"
        elif name not in names:
            cause = f"the library no longer gives {name}; delete this line"
        elif name in kinds:
            cause = f"{name} is listed twice"
        else:
            kinds[name] = kind
            continue
        mistakes.append(f"{file}:{number}: {cause}")
    if mistakes:
        raise Mistake("\n".join(mistakes))
    return kinds
