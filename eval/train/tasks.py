"""Training tasks of the three kinds: a change, a bug report and a question. Tuning tier only."""

from __future__ import annotations

import re
import textwrap
from collections.abc import Iterator
from pathlib import Path

from eval.suites import changes, lookups, recorded
from eval.suites.corpus import Corpus, check_out, git, is_test
from eval.suites.task import Task
from eval.systems.words import subwords

COMMITS = 220
DOC_QUERIES = 40
REPRODUCER_LINES = 14

_TEST_HEADER = re.compile(r"\s*(def test|fn |func Test|public void |@|#\[|TEST_IMPL|(test|it)\(|import |from )")
_TEST_NAME = re.compile(
    r"""(?:def test_|fn (?:test_)?|func Test|void test|TEST_IMPL\()(\w+)|(?:test|it)\(["'](.+?)["']"""
)


def training_tasks(corpus: Corpus, tree: Path, questions: Path | None) -> Iterator[Task]:
    """`tree` is a scratch checkout of the corpus."""
    for change in changes.mine(corpus, "tune", COMMITS):
        needs = tuple((span,) for span in change.spans)
        yield Task("terms", change.parent, change.terms, needs, 0.5)
        yield Task("message", change.parent, change.message, needs, 0.5)
        yield from _as_reports(corpus, change)
    check_out(tree, corpus.commit)
    yield from (task for task in lookups.tasks(corpus, tree, "tune", DOC_QUERIES) if task.family == "concept")
    if questions:
        # A single word takes the look-up route, which no model ranks.
        asked = recorded.questions(corpus, questions, 1000)
        yield from (Task("question", t.commit, t.query, t.needs, t.quorum, t.scope) for t in asked if " " in t.query)


def _as_reports(corpus: Corpus, change: changes.Change) -> Iterator[Task]:
    """A fix that came with a test reads like its bug report: a title, some prose and code that fails."""
    needs = tuple((span,) for span in change.spans if not is_test(span.path))
    tests = sorted({span.path for span in change.spans if is_test(span.path)})
    if not needs or not tests:
        return
    diff = git(corpus.repo, "diff", "--unified=0", "--no-ext-diff", change.parent, change.commit, "--", *tests)
    added = [line[1:] for line in diff.splitlines() if line.startswith("+") and not line.startswith("+++")]
    code = [line for line in added if line.strip() and not _TEST_HEADER.match(line)][:REPRODUCER_LINES]
    message = git(corpus.repo, "log", "-1", "--format=%B", change.commit).strip()[:800]
    reproducer = textwrap.dedent("\n".join(code))
    if code:
        yield Task("report", change.parent, f"{message}\n```\n{reproducer}\n```", needs, 0.5)
    # A message tells the cure. A reporter knows only the symptom, which is what a test is named for.
    if code and (named := _TEST_NAME.search("\n".join(added))):
        title = " ".join(subwords(named[named.lastindex or 0]))
        yield Task("report", change.parent, f"{title}\n```\n{reproducer}\n```", needs, 0.5)
