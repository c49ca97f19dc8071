"""How well one answer meets one task."""

from __future__ import annotations

import math
from pathlib import Path
from typing import Any

from .corpus import read_lines
from .task import Span, Task


def verified_slices(tree: Path, chunks: list[dict[str, Any]], report: str) -> list[tuple[str, set[int]]]:
    """Each chunk's path and lines. A line counts where the file, the JSON and the report agree."""
    slices = []
    for chunk in chunks:
        path = (tree / chunk["file"]).relative_to(tree).as_posix()
        actual = read_lines(tree / path)[chunk["line_start"] - 1 : chunk["line_end"]]
        pairs = enumerate(zip(actual, chunk["code"].split("\n"), strict=False), chunk["line_start"])
        lines = {n for n, (want, got) in pairs if want.strip() == got.strip() and got.strip() in report}
        slices.append((path, lines))
    return slices


def coverage(tree: Path, task: Task, slices: list[tuple[str, set[int]]]) -> float:
    def whole(span: Span) -> bool:
        shown = set().union(*(lines for path, lines in slices if path == span.path))
        if not shown or not span.first:
            return bool(shown)
        lines = read_lines(tree / span.path)[span.first - 1 : span.last]
        return all(n in shown for n, line in enumerate(lines, span.first) if line.strip())

    return sum(any(map(whole, need)) for need in task.needs) / len(task.needs)


def starts_in_right_file(task: Task, slices: list[tuple[str, set[int]]]) -> bool:
    return bool(slices) and any(span.path == slices[0][0] for need in task.needs for span in need)


def file_ndcg(task: Task, slices: list[tuple[str, set[int]]]) -> float:
    """NDCG over the first ten slices; a needed file scores once, at its first slice."""
    wanted = {frozenset(span.path for span in need) for need in task.needs}
    ranks = {next((rank for rank, (path, _) in enumerate(slices[:10], 1) if path in paths), 0) for paths in wanted}
    ideal = sum(1 / math.log2(rank + 1) for rank in range(1, min(len(wanted), 10) + 1))
    return sum(1 / math.log2(rank + 1) for rank in ranks if rank) / ideal
