"""Real changes: the query is a commit's message, the answer is the lines it touched."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import dataclass

from .corpus import Corpus, git
from .task import Span, Task, in_tier

NEWEST_COMMITS = 4000
MARGIN = 2

_CHORE = re.compile(
    r"\b(backport|black|bump|changelog|copyright|coverage|docs? only|flake8|fmt|isort|lint|merge"
    r"|mypy|pre-commit|readme|release|translat|typo|version|whitespace)\b",
    re.IGNORECASE,
)
_FILLER = frozenset(
    """
    about added adds after allow allows also because been before being between could does doing done fixed fixes
    from have instead into made make makes more only over should some support test tests than that their then there
    this under uses using were what when where which while whose will with would
    """.split()  # noqa: SIM905
)
_HUNK = re.compile(r"^@@ -(\d+)(?:,(\d+))? \+\d+(?:,(\d+))? @@", re.MULTILINE)
_TRAILER = re.compile(r"^[\w-]+: .*$|https?://\S+", re.MULTILINE)


@dataclass(frozen=True)
class Change:
    commit: str
    parent: str
    time: int
    terms: str
    message: str
    spans: tuple[Span, ...]


def mine(corpus: Corpus, tier: str, limit: int) -> list[Change]:
    """The first `limit` usable commits by hash, oldest first so no cache can hold the future."""
    log = git(
        corpus.repo,
        "log",
        "--no-merges",
        f"-{NEWEST_COMMITS}",
        "--format=%H%x00%P%x00%ct%x00%s%x00%b%x01",
        corpus.commit,
    )
    records = sorted(r.strip().split("\0") for r in log.split("\x01") if r.strip())
    changes: list[Change] = []
    for commit, parent, time, subject, body in records:
        if len(changes) == limit:
            break
        if not parent or not in_tier(commit, tier) or len(subject) < 20 or _CHORE.search(subject):
            continue
        terms = _terms(subject, body)
        spans = _touched(corpus, parent, commit) if len(terms) >= 2 else ()
        if spans:
            message = " ".join(f"{subject} {_TRAILER.sub('', body)[:300]}".split())
            changes.append(Change(commit, parent, int(time), "|".join(terms), message, spans))
    return sorted(changes, key=lambda change: change.time)


def tasks(corpus: Corpus, tier: str, limit: int) -> Iterator[Task]:
    for change in mine(corpus, tier, limit):
        needs = tuple((span,) for span in change.spans)
        yield Task("terms", change.parent, change.terms, needs, 0.5)
        yield Task("message", change.parent, change.message, needs, 0.5)


def _terms(subject: str, body: str) -> list[str]:
    """At most four search words: two quoted names, then the subject's own words."""
    quoted = re.findall(r"[`']([A-Za-z_][\w.]{2,40})[`']", f"{subject} {body[:300]}", re.ASCII)
    names = [name.rsplit(".", 1)[-1] for name in quoted[:2]]
    words = [w for w in re.findall(r"[a-z_]{4,}", subject.lower()) if w not in _FILLER]
    return list(dict.fromkeys(term for term in names + words if term))[:4]


def _touched(corpus: Corpus, parent: str, commit: str) -> tuple[Span, ...]:
    """The parent's side of each hunk, if 1-3 source files and 5-80 lines changed."""
    diff = git(
        corpus.repo,
        "diff",
        "--unified=0",
        "--no-ext-diff",
        parent,
        commit,
        "--",
        *(f"*{suffix}" for suffix in corpus.suffixes),
    )
    files = re.split(r"^diff --git .*\n", diff, flags=re.MULTILINE)[1:]
    spans, changed = [], 0
    for file in files:
        old_path = re.search(r"^--- a/(.*?)\t?$", file, re.MULTILINE)
        for start, removed, added in _HUNK.findall(file):
            changed += int(removed or 1) + int(added or 1)
            if old_path:
                spans.append(hunk_span(old_path[1], int(start), int(removed or 1)))
    return tuple(spans) if 1 <= len(files) <= 3 and 5 <= changed <= 80 else ()


def hunk_span(path: str, start: int, removed: int) -> Span:
    """A pure insertion is anchored on the line above it."""
    first = max(start, 1)
    return Span(path, max(first - MARGIN, 1), first + max(removed, 1) - 1 + MARGIN)
