"""Training tasks of the three kinds: a change, a bug report and a question. Tuning tier only."""

from __future__ import annotations

from collections.abc import Iterator
from pathlib import Path

from eval.suites import changes, lookups, recorded
from eval.suites.corpus import Corpus, check_out
from eval.suites.task import Task

from .repositories import may_read_recorded

COMMITS = 150
DOC_QUERIES = 25


def training_tasks(corpus: Corpus, tree: Path, data: Path | None) -> Iterator[Task]:
    """`tree` is a scratch clone of the corpus, and `data` holds the published reports and questions."""
    for change in changes.mine(corpus, "tune", COMMITS):
        needs = tuple((span,) for span in change.spans)
        yield Task("terms", change.parent, change.terms, needs, 0.5)
        yield Task("message", change.parent, change.message, needs, 0.5)
    check_out(tree, corpus.commit)
    yield from (task for task in lookups.tasks(corpus, tree, "tune", DOC_QUERIES) if task.family == "concept")
    if data and may_read_recorded(corpus):
        yield from recorded.reports(corpus, data / "reports.jsonl", 1000)
        # A single word takes the look-up route, which no model ranks.
        asked = recorded.questions(corpus, data / "questions.jsonl", 1000)
        yield from (Task("question", t.commit, t.query, t.needs, t.quorum, t.scope) for t in asked if " " in t.query)
