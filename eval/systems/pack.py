"""Fits a baseline's ranked ranges of lines into the budget."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable, Iterator
from typing import Any

from .checkout import File
from .search import CHARS_PER_TOKEN, Answer

# One minified line must not end a report, so packing goes on until this many ranges were cut short.
PATIENCE = 20

# A file and some of its lines, counted from 0.
Excerpt = tuple[File, range]


def pack(excerpts: Iterable[Excerpt], budget: int) -> Answer:
    """Takes lines in the order given. A line is paid for once, and ranges that touch share a header."""
    room = budget * CHARS_PER_TOKEN
    ranks: dict[File, dict[int, int]] = defaultdict(dict)
    cut_short = 0
    for rank, (file, lines) in enumerate(excerpts):
        taken = ranks[file]
        header = len(_section(file.path, len(file.lines), len(file.lines), "")) - 1
        for n in lines:
            if n in taken:
                continue
            cost = len(file.lines[n]) + 1 + header * (1 - (n - 1 in taken) - (n + 1 in taken))
            if cost > room:
                cut_short += 1
                break
            room -= cost
            taken[n] = rank
        if cut_short == PATIENCE:
            break
    runs = [(min(taken[n] for n in run), _chunk(file, run)) for file, taken in ranks.items() for run in _runs(taken)]
    chunks = [chunk for _, chunk in sorted(runs, key=lambda run: run[0])]
    return Answer(chunks, "".join(_section(c["file"], c["line_start"], c["line_end"], c["code"]) for c in chunks))


def _runs(numbers: Iterable[int]) -> Iterator[range]:
    ordered = sorted(numbers)
    start = 0
    for end, number in enumerate(ordered, 1):
        if end == len(ordered) or ordered[end] != number + 1:
            yield range(ordered[start], number + 1)
            start = end


def _chunk(file: File, run: range) -> dict[str, Any]:
    code = "\n".join(file.lines[run.start : run.stop])
    return {"file": file.path, "line_start": run.start + 1, "line_end": run.stop, "code": code}


def _section(path: str, first: int, last: int, code: str) -> str:
    return f"## {path}:{first}-{last}\n{code}\n\n"
