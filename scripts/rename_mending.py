"""Seeks a choice among the lines that a rename lists for checking, with which the check passes.

A choice that passes shows that the list was enough. The search is bounded, so it can miss one.
"""

from __future__ import annotations

import re
from itertools import combinations
from pathlib import Path
from typing import NamedTuple

from rename_project import BUILT, MAPPED, Place, Project, Rename, Symbol, Word, apply, edited

FAR = 1 << 30
# The search starts from the best few choices of whole forms.
MOST_STARTS = 3


class Start(NamedTuple):
    errors: int
    words: set[Word]


def words_on(project: Project, places: set[Place], name: str) -> list[Word]:
    pattern = re.compile(rb"(?<!\w)" + re.escape(name.encode()) + rb"(?!\w)")
    lines = {place: project.file(place.file).read_bytes().split(b"\n")[place.line - 1] for place in sorted(places)}
    return [Word(place, found.start()) for place, line in lines.items() for found in pattern.finditer(line)]


def errors_with(project: Project, rename: Rename, words: set[Word]) -> dict[Place, str]:
    """The errors if `words` get the new name too. The files stay as they were."""
    before = {path: project.file(path).read_bytes() for path in {word.place.file for word in words}}
    for path, text in before.items():
        lines = text.split(b"\n")
        for word in sorted((word for word in words if word.place.file == path), reverse=True):
            at = word.place.line - 1
            lines[at] = edited(lines[at], word, rename.symbol.name, rename.new)
        project.file(path).write_bytes(b"\n".join(lines))
    errors = project.errors()
    for path, text in before.items():
        project.file(path).write_bytes(text)
    return errors


def distance(word: Word, errors: dict[Place, str]) -> int:
    """In lines, to the nearest error in its file."""
    return min((abs(place.line - word.place.line) for place in errors if place.file == word.place.file), default=FAR)


def likeliest(words: list[Word], rename: Rename, errors: dict[Place, str]) -> Word:
    """A trace starts with its innermost line, so the first error comes first."""
    order = {place: rank for rank, place in enumerate(errors)}
    return min(words, key=lambda w: (order.get(w.place, FAR), w.place not in rename.possible, distance(w, errors)))


def search_passes(project: Project, rename: Rename, words: list[Word], chosen: set[Word]) -> bool:
    """Starting from `chosen`, changes or restores the words nearest to the errors for as long as that helps."""
    errors, waiting = errors_with(project, rename, chosen), list(words)
    for _ in range(project.choices):
        if not errors or not waiting:
            break
        word = likeliest(waiting, rename, errors)
        waiting.remove(word)
        # A variable that is named twice on a line must be restored in both places at once.
        on_line = {other for other in chosen if other.place == word.place}
        for change in [on_line, {word}] if word in on_line and len(on_line) > 1 else [{word}]:
            left = errors_with(project, rename, chosen ^ change)
            if len(left) < len(errors) or (word.place in errors and word.place not in left):
                chosen, errors = chosen ^ change, left
                break
    return not errors


def form(project: Project, word: Word, name: str) -> str:
    """Words of one form tend to need the same choice."""
    line = project.file(word.place.file).read_bytes().split(b"\n")[word.place.line - 1]
    before, behind = line[: word.column], line[word.column + len(name.encode()) :]
    if b"%w" in before:
        return "word in a list"
    if re.match(rb":(?!:)|['\"]?\s*=>?[^=]", behind) or before.endswith((b"@", b"$")):
        return "key or variable"
    if re.search(rb"(?<!:):$|['\"]$", before):
        return "symbol or string"
    return "member" if before.endswith((b".", b">")) else "definition" if before.endswith(b"def ") else "bare"


def by_forms(project: Project, words: list[Word], name: str) -> list[set[Word]]:
    """Each choice that takes all or none of the words of a form, the largest first."""
    forms: dict[str, set[Word]] = {}
    for word in words:
        forms.setdefault(form(project, word, name), set()).add(word)
    sizes = range(len(forms), -1, -1)
    return [set().union(*groups) for size in sizes for groups in combinations(forms.values(), size)]


def built_names(project: Project, rename: Rename) -> set[Word]:
    """The strings on listed lines that may be the name once a value is put into them."""
    places = (place for place in rename.possible if Path(place.file).suffix in MAPPED)
    lines = {place: project.file(place.file).read_bytes().split(b"\n")[place.line - 1] for place in places}
    return {Word(place, found.start()) for place, line in lines.items() for found in BUILT.finditer(line)}


def mend(project: Project, symbol: Symbol) -> str | None:
    """The outcome, if the check passes once some of the listed lines are changed."""
    project.reset()
    rename = apply(project, symbol)
    name, built = rename.symbol.name, built_names(project, rename)
    in_code = {place for place in rename.listed if Path(place.file).suffix == Path(symbol.place.file).suffix}
    possible = words_on(project, rename.possible, name)
    words = possible + words_on(project, in_code - rename.possible, name)
    nearby = [word for word in words[len(possible) :] if word.place.file == symbol.place.file]
    if any(not errors_with(project, rename, set(chosen)) for chosen in (possible, words, nearby)):
        return "mended"
    starts = []
    for chosen in by_forms(project, possible, name):
        errors = errors_with(project, rename, chosen)
        if not errors:
            return "mended"
        if built and not errors_with(project, rename, chosen | built):
            return "built"
        # A check that was stopped shows few errors, and each further one would take as long.
        if not project.was_stopped:
            starts.append(Start(len(errors), chosen))
    best = [start.words for start in sorted(starts, key=lambda start: start.errors)[:MOST_STARTS]]
    # A template may be code, though it is listed as text.
    words += words_on(project, rename.listed - rename.possible - in_code, name)
    return "mended" if any(search_passes(project, rename, words, start) for start in [*best, set()]) else None
