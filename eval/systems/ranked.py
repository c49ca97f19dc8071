"""Classic text retrieval over chunks of files."""

from __future__ import annotations

import math
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cached_property, partial
from itertools import chain

from .checkout import File
from .chunks import Chunker
from .pack import pack
from .search import Answer, Request
from .words import terms

K1 = 1.2
B = 0.75


@dataclass(frozen=True)
class Passage:
    lines: range
    counts: Counter[str]
    length: int

    @cached_property
    def norm(self) -> float:
        return math.hypot(*(1 + math.log(count) for count in self.counts.values()))


@dataclass(frozen=True)
class Statistics:
    passages: int
    mean_length: float


# Given a term, its count in the query and every passage that holds it: its share of each one's score.
Weighting = Callable[[str, int, list[Passage], Statistics], Iterator[float]]


def tfidf(term: str, repeats: int, holders: list[Passage], statistics: Statistics) -> Iterator[float]:
    """Cosine similarity in the lnc.ltc scheme, where a passage's norm does not depend on other files."""
    weight = (1 + math.log(repeats)) * math.log(1 + statistics.passages / len(holders))
    return (weight * (1 + math.log(passage.counts[term])) / passage.norm for passage in holders)


def bm25(term: str, repeats: int, holders: list[Passage], statistics: Statistics) -> Iterator[float]:
    weight = (1 + math.log(repeats)) * math.log(1 + (statistics.passages - len(holders) + 0.5) / (len(holders) + 0.5))
    for passage in holders:
        count = passage.counts[term]
        yield weight * count * (K1 + 1) / (count + K1 * (1 - B + B * passage.length / statistics.mean_length))


def search(chunker: Chunker, weighting: Weighting, request: Request) -> Answer:
    return pack(rank(chunker, weighting, request), request.budget)


def rank(chunker: Chunker, weighting: Weighting, request: Request) -> Iterator[tuple[File, range]]:
    query = Counter(terms(request.query))
    passages = [
        (file, passage)
        for file in request.checkout.files(request.scope)
        for passage in file.analysed(chunker, partial(_passages, file, chunker))
    ]
    holders: dict[str, list[int]] = {term: [] for term in query}
    for index, (_, passage) in enumerate(passages):
        for term in query.keys() & passage.counts.keys():
            holders[term].append(index)

    statistics = Statistics(len(passages), sum(passage.length for _, passage in passages) / max(len(passages), 1))
    scores: dict[int, float] = defaultdict(float)
    for term, indexes in holders.items():
        if indexes:
            shares = weighting(term, query[term], [passages[index][1] for index in indexes], statistics)
            for index, share in zip(indexes, shares, strict=True):
                scores[index] += share
    best = (passages[index] for index in sorted(scores, key=scores.__getitem__, reverse=True))
    return ((file, passage.lines) for file, passage in best)


def _passages(file: File, chunker: Chunker) -> list[Passage]:
    """The path's words count once in each passage, as its header shows them."""
    by_line = list(map(terms, file.lines))
    passages = []
    for lines in chunker(file.lines):
        counts = Counter(chain(terms(file.path), *by_line[lines.start : lines.stop]))
        passages.append(Passage(lines, counts, counts.total()))
    return passages
