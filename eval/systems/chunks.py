"""Ways to cut a file into the ranges of lines that a baseline ranks."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from itertools import pairwise

WINDOW = 40
SHORTEST_BLOCK = 8
LONGEST_BLOCK = 60

Chunker = Callable[[list[str]], list[range]]


def windows(lines: list[str]) -> list[range]:
    """Fixed windows that overlap by half."""
    step = WINDOW // 2
    return [range(n, min(n + WINDOW, len(lines))) for n in range(0, max(len(lines) - step, 1), step)]


def blocks(lines: list[str]) -> list[range]:
    """Definitions with their comments, found by indentation so that any language works with no parser."""
    starts = [
        (n, len(line) - len(line.lstrip()))
        for n, (above, line) in enumerate(pairwise(lines), 1)
        if not above.strip() and line.strip() and line.lstrip()[0] not in ")]}"
    ]
    joined: list[range] = []
    for block in _split(range(len(lines)), starts, longest=0):
        if joined and len(joined[-1]) < SHORTEST_BLOCK and len(joined[-1]) + len(block) <= LONGEST_BLOCK:
            joined[-1] = range(joined[-1].start, block.stop)
        else:
            joined.append(block)
    return joined


def _split(block: range, starts: list[tuple[int, int]], longest: int = LONGEST_BLOCK) -> Iterator[range]:
    """Cuts a long block at the least indented of `starts`, the (line, indent) pairs that follow a blank line."""
    if len(block) <= longest:
        yield block
    elif not starts:
        yield from (block[n : n + LONGEST_BLOCK] for n in range(0, len(block), LONGEST_BLOCK))
    else:
        least = min(indent for _, indent in starts)
        first = block.start
        inner: list[tuple[int, int]] = []
        for n, indent in [*starts, (block.stop, least)]:
            if indent == least:
                yield from _split(range(first, n), inner)
                first, inner = n, []
            else:
                inner.append((n, indent))
