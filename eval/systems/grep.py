"""What an agent does with grep and a tool that reads files."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from dataclasses import replace

from .checkout import File
from .pack import Excerpt, pack
from .search import Answer, Request
from .words import keywords

# More after than before, because a match is often the first line of a definition.
BEFORE = 5
AFTER = 25
# Nobody greps for every word of a bug report; its first words are its title.
MOST_KEYWORDS = 8


def windows(request: Request) -> Answer:
    files, needles = _prepare(request)
    return pack(_around_matches(files, needles), request.budget)


def ranked_windows(request: Request) -> Answer:
    files, needles = _prepare(request)
    return _call_per_file(pack(_around_matches(_best_first(files, needles), needles), request.budget))


def whole_files(request: Request) -> Answer:
    excerpts = ((file, range(len(file.lines))) for file in _best_first(*_prepare(request)))
    return _call_per_file(pack(excerpts, request.budget))


def _prepare(request: Request) -> tuple[list[File], list[str]]:
    """The files, and what to look for: the query as typed if it occurs, or else its keywords."""
    files = request.checkout.files(request.scope)
    phrase = request.query.lower()
    if "\n" not in phrase and any(phrase in file.lowered for file in files):
        return files, [phrase]
    return files, [word.lower() for word in keywords(request.query)[:MOST_KEYWORDS]]


def _best_first(files: list[File], needles: list[str]) -> list[File]:
    """The files that match, by how many of the needles they hold and then by how often."""
    counts = {file: [file.lowered.count(needle) for needle in needles] for file in files}
    matching = (file for file in files if any(counts[file]))
    return sorted(matching, key=lambda file: (counts[file].count(0), -sum(counts[file])))


def _around_matches(files: Iterable[File], needles: list[str]) -> Iterator[Excerpt]:
    for file in files:
        if present := [needle for needle in needles if needle in file.lowered]:
            for n, line in enumerate(file.lowered.split("\n")):
                if any(needle in line for needle in present):
                    yield file, range(max(n - BEFORE, 0), min(n + AFTER + 1, len(file.lines)))


def _call_per_file(answer: Answer) -> Answer:
    """One call ranks the files, and one more opens each."""
    return replace(answer, calls=1 + len({chunk["file"] for chunk in answer.chunks}))
