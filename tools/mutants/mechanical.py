"""Every small edit that a few blind rules can make to the library.

The rules read text, not a syntax tree. They lean on clang-format, which puts
spaces around binary operators but not around a template's brackets. An edit
that turns out not to compile is no mutant, and is dropped later.
"""
from __future__ import annotations

import hashlib
import re
from collections import Counter
from pathlib import Path
from typing import Iterator

from mutant import Mutant

# What stands in for the JVM: memory, locks, spinning and system calls.
# Everything else in the library is mutated.
_PLUMBING = {
    "adaptive_spin.hpp", "assert.hpp", "atomic.hpp", "block_cache.cpp",
    "block_cache.hpp", "cleanup.hpp", "counted.hpp", "cpus.cpp",
    "disposable.cpp", "disposable.hpp",
    "last_resort.cpp", "last_resort.hpp", "lock_annotations.hpp", "mutex.cpp",
    "mutex.hpp", "mutex_lock.hpp", "platform.cpp", "process.cpp",
    "process.hpp", "segments.cpp", "task.hpp",
}

_Edit = tuple[int, int, str]  # start, end and replacement

_NOT_BEHAVIOUR = re.compile(
    r'//[^\n]*|/\*.*?\*/|"(?:\\.|[^"\\\n])*"|(?<!\w)\'(?:\\.|[^\'\\])\''
    r"|^\#[^\n]*|\b(?:JUC_ASSERT\w*|static_assert)\([^;]*;|\[\[\w+\]\]",
    re.DOTALL | re.MULTILINE)

_SWAPS = {
    " < ": " <= ", " <= ": " < ", " > ": " >= ", " >= ": " > ",
    " == ": " != ", " != ": " == ", " && ": " || ", " || ": " && ",
    " + ": " - ", " - ": " + ", "std::min": "std::max", "std::max": "std::min",
    "true": "false", "false": "true",
    "push_back": "push_front", "push_front": "push_back",
}
_SWAPPED = re.compile("|".join(
    re.escape(old[:-1]) + r"\s" if old[0] == " " else rf"\b{old}\b"
    for old in _SWAPS))

# A call, an assignment or a jump, as opposed to a declaration.
_DROPPABLE = re.compile(
    r"(?:continue|break|return)\s*;|throw\b|\+\+|--|\*|\(|::new"
    r"|(?!return\b|using\b)[\w:.\[\]]+(?:->[\w.]+)*(?:\(|\+\+|\s[-+]?=\s)")


def _blank(text: str) -> str:
    """Hides comments, strings and assertions, and keeps every offset."""
    return _NOT_BEHAVIOUR.sub(lambda found: " " * len(found[0]), text)


def _past_partner(code: str, opening: int) -> int:
    depth = 0
    for place in range(opening, len(code)):
        depth += (code[place] in "([{") - (code[place] in ")]}")
        if depth == 0:
            return place + 1
    raise ValueError("a bracket is never closed")


def _bodies(code: str) -> Iterator[tuple[int, int]]:
    """The outermost braces that follow a function's heading."""
    heading_start = place = 0
    while found := re.compile(r"[;{}]").search(code, place):
        heading, place = code[heading_start:found.start()], found.end()
        is_function = (found[0] == "{" and heading[-1:].isspace()
                       and ")" in heading
                       and not re.search(r"\b(?:struct|class) [^<>]*$",
                                         heading))
        if is_function:
            place = _past_partner(code, found.start())
            yield found.start(), place
        heading_start = place


def _statement_end(code: str, place: int) -> int | None:
    while code[place] != ";":
        if code[place] in ")]}":
            return None
        opens = code[place] in "([{"
        place = _past_partner(code, place) if opens else place + 1
    return place + 1


def _in_body(text: str, code: str, start: int, end: int) -> Iterator[_Edit]:
    statement_starts = []
    loop_headings = []
    for found in re.compile(r"\b(if|while|for) \(").finditer(code, start, end):
        first, last = found.end(), _past_partner(code, found.end() - 1) - 1
        statement_starts.append(last + 1)
        if found[1] == "for":
            loop_headings.append(range(first, last + 1))
            continue
        first += code[first:last].rfind(";") + 1
        yield first, last, f"!({text[first:last]})"
        if found[1] == "while":  # once, where there could be several
            yield found.start(), found.start() + len("while"), "if"
    statement_starts += [
        found.end() for found in
        re.compile(r"[;{}]|\belse\b").finditer(code, start, end - 1)]
    for place in sorted(statement_starts):
        place += len(code[place:]) - len(code[place:].lstrip())
        if (_DROPPABLE.match(code, place)
                and not any(place in each for each in loop_headings)
                and (stop := _statement_end(code, place))):
            yield place, stop, ";"
    wakes_all = re.compile(r"([\w()]+)\.wake_all\((\w+)\)")
    for found in wakes_all.finditer(code, start, end):
        lock, waiters = found.groups()
        yield (found.start(), found.end(),
               f"if (!{waiters}.empty()) {lock}.wake_first({waiters})")


def _edits(text: str) -> Iterator[_Edit]:
    code = _blank(text)
    for start, end in _bodies(code):
        yield from _in_body(text, code, start, end)
    for found in _SWAPPED.finditer(code):
        yield found.start(), found.end(), _SWAPS[found[0].replace("\n", " ")]
    for found in re.finditer(r"(?<![\w.])\d+(?![\w.'])", code):
        yield found.start(), found.end(), str(int(found[0]) + 1)
        if found[0] == "1":
            yield found.start(), found.end(), "0"


def _mutants_of(root: Path, file: Path) -> Iterator[Mutant]:
    """A name depends on the edited line's text, and not on where it is."""
    text = file.read_text()
    twins: Counter[str] = Counter()
    for start, end, replacement in sorted(set(_edits(text))):
        before = text[:start].rpartition("\n")[2].lstrip()
        key = before + "|" + text[start:].partition("\n")[0] + replacement
        twins[key] += 1
        digest = hashlib.sha256(f"{key}{twins[key]}".encode()).hexdigest()
        yield Mutant(f"{file.name}#{digest[:6]}", str(file.relative_to(root)),
                     start, end, replacement)


def all_mutants(root: Path) -> list[Mutant]:
    files = [file for folder in ("src", "include")
             for file in (root / "executor" / folder).rglob("*.[ch]pp")]
    return [mutant for file in sorted(files) if file.name not in _PLUMBING
            for mutant in _mutants_of(root, file)]


def shuffled(mutants: list[Mutant], seed: int) -> list[Mutant]:
    """An order that edits to the library disturb no more than they must."""
    return sorted(mutants, key=lambda each: hashlib.sha256(
        f"{seed} {each.name}".encode()).digest())
