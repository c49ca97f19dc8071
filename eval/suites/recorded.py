"""Tasks that others published: real bug reports, and plain-English questions."""

from __future__ import annotations

import json
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from .corpus import Corpus
from .task import Span, Task


def _rows(file: Path, corpus: Corpus) -> list[dict[str, Any]]:
    rows = (json.loads(line) for line in file.read_text().splitlines())
    return [row for row in rows if row["corpus"] == corpus.name]


def reports(corpus: Corpus, file: Path, limit: int) -> Iterator[Task]:
    """The query is the whole report; the answer is the lines that its fix touched."""
    for row in sorted(_rows(file, corpus), key=lambda row: row["date"])[:limit]:
        needs = tuple((Span(*span),) for span in row["spans"])
        yield Task("issue", row["commit"], row["report"], needs, 0.5)


def questions(corpus: Corpus, file: Path, limit: int) -> Iterator[Task]:
    """The answer is any slice of each labelled file."""
    for row in _rows(file, corpus)[:limit]:
        needs = tuple((Span(path),) for path in row["files"])
        yield Task(row["category"], row["commit"], row["query"], needs, 0.5, row["root"])
