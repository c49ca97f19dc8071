"""Puts each task to each system and scores the answers."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from . import reader
from .refine import refine
from .suites import scoring
from .suites.task import Task
from .systems.checkout import Checkout
from .systems.search import CHARS_PER_TOKEN, Answer, Request, Search


@dataclass(frozen=True)
class Rules:
    budget: int
    rounds: int
    # The command that names files from the context; empty for none.
    reader: Sequence[str]


@dataclass(frozen=True)
class Outcome:
    system: str
    corpus: str
    family: str
    commit: str
    query: str
    coverage: float
    hit: bool
    first_file: bool
    ndcg: float
    tokens: int
    calls: int
    failed: bool
    shown: list[str]
    reading: reader.Reading | None


def play(
    corpus: str, tree: Path, tasks: Iterable[Task], searches: Mapping[str, Search], rules: Rules
) -> Iterator[Outcome]:
    checkout = Checkout(tree)
    for task in tasks:
        checkout.move_to(task.commit)
        request = Request(checkout, task.scope, task.query, rules.budget)
        for system, search in searches.items():
            answers = _rounds(search, request, rules.rounds)
            slices = [found for a in answers for found in scoring.verified_slices(tree, a.chunks, a.report)]
            covered = scoring.coverage(tree, task, slices)
            context = "\n".join(answer.report for answer in answers)
            yield Outcome(
                system=system,
                corpus=corpus,
                family=task.family,
                commit=task.commit,
                query=task.query,
                coverage=covered,
                hit=covered >= task.quorum,
                first_file=scoring.starts_in_right_file(task, slices),
                ndcg=scoring.file_ndcg(task, slices),
                tokens=sum(len(answer.report) // CHARS_PER_TOKEN for answer in answers),
                calls=sum(answer.calls for answer in answers),
                failed=any(answer.failed for answer in answers),
                shown=[f"{c['file']}:{c['line_start']}-{c['line_end']}" for a in answers for c in a.chunks],
                reading=reader.ask(rules.reader, task, context, checkout.blobs) if rules.reader else None,
            )


def _rounds(search: Search, request: Request, rounds: int) -> list[Answer]:
    first = search(request)
    if rounds == 1:
        return [first]
    query = refine(request.query, "\n".join(chunk["code"] for chunk in first.chunks))
    return [first] if query == request.query else [first, search(replace(request, query=query))]
