"""A suite's tasks for one corpus. Mining is slow, so its results are kept on disk."""

from __future__ import annotations

import hashlib
import json
import os
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

from .suites import changes, lookups, recorded
from .suites.corpus import Corpus, git
from .suites.task import Span, Task

DEFAULT_LIMIT = {"change": 75, "lookup": 10, "issue": 100, "question": 100}
MINED = ("change", "lookup")


@dataclass(frozen=True)
class Selection:
    suite: str
    tier: str
    limit: int
    data: Path | None
    cache: Path

    def tasks(self, corpus: Corpus, tree: Path) -> list[Task]:
        """`tree` must be a checkout of the corpus's own commit."""
        if self.suite in MINED:
            return self._cached(corpus, tree)
        assert self.data
        if self.suite == "issue":
            return list(recorded.reports(corpus, self.data / "reports.jsonl", self.limit))
        return list(recorded.questions(corpus, self.data / "questions.jsonl", self.limit))

    def _cached(self, corpus: Corpus, tree: Path) -> list[Task]:
        file = self.cache / f"{corpus.name}-{self.suite}-{self._key(corpus)}.json"
        try:
            return [_task(row) for row in json.loads(file.read_bytes())]
        except (FileNotFoundError, ValueError):
            pass
        if self.suite == "change":
            tasks = list(changes.tasks(corpus, self.tier, self.limit))
        else:
            tasks = list(lookups.tasks(corpus, tree, self.tier, self.limit))
        self.cache.mkdir(parents=True, exist_ok=True)
        draft = file.with_suffix(f".{os.getpid()}")
        draft.write_text(json.dumps([asdict(task) for task in tasks]))
        draft.replace(file)
        return tasks

    def _key(self, corpus: Corpus) -> str:
        """Covers the miners' code, and the history's length because a shallow clone can be deepened."""
        depth = git(corpus.repo, "rev-list", "--count", corpus.commit)
        digest = hashlib.sha256(repr((corpus.commit, corpus.language, depth, self.tier, self.limit)).encode())
        for source in sorted(Path(changes.__file__).parent.glob("*.py")):
            digest.update(source.read_bytes())
        return digest.hexdigest()[:16]


def _task(row: dict[str, Any]) -> Task:
    needs = tuple(tuple(Span(**span) for span in need) for need in row.pop("needs"))
    return Task(needs=needs, **row)
