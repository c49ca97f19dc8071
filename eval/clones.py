"""Which repositories a run uses."""

from __future__ import annotations

import subprocess
import sys
from collections import Counter
from pathlib import Path

from .suites import corpus
from .suites.corpus import SOURCE_SUFFIXES, Corpus, git, is_main_source


def find(folder: Path, data: Path | None, suite: str, only: list[str]) -> list[Corpus]:
    """The corpora that `data` pins, or else every clone in `folder` at its HEAD."""
    if data:
        return corpus.load(data / "corpora.tsv", folder, suite, only)
    clones = filter(None, (_at_head(repo) for repo in sorted(folder.iterdir()) if (repo / ".git").exists()))
    corpora = [clone for clone in clones if not only or clone.name in only or clone.language in only]
    if not corpora:
        raise SystemExit(f"{folder} holds no clone in {', '.join(only or SOURCE_SUFFIXES)}")
    return corpora


def _at_head(repo: Path) -> Corpus | None:
    try:
        commit = git(repo, "rev-parse", "--verify", "HEAD").strip()
    except subprocess.CalledProcessError:
        print(f"{repo.name} skipped: it has no commit", file=sys.stderr)
        return None
    if language := _language(git(repo, "ls-tree", "-r", "-z", "--name-only", commit).split("\0")):
        return Corpus(repo.name, language, commit, repo.resolve())
    print(f"{repo.name} skipped: no source in a known language", file=sys.stderr)
    return None


def _language(paths: list[str]) -> str | None:
    """The one with the most files, tests, examples and vendored code aside."""
    counts = Counter(
        language
        for path in filter(is_main_source, paths)
        for language, suffixes in SOURCE_SUFFIXES.items()
        if path.endswith(suffixes)
    )
    return counts.most_common(1)[0][0] if counts else None
