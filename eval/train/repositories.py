"""What the trainers may read. Every other repository is kept unseen, so that figures on it mean something."""

from __future__ import annotations

import sys
from pathlib import Path

from eval import clones
from eval.suites.corpus import Corpus


def _permitted(source: str) -> set[str]:
    """The names of the clones whose `history`, or whose `recorded` reports and questions, may be read."""
    rows = (row.split("\t") for row in Path(__file__).with_suffix(".tsv").read_text().splitlines()[1:])
    return {slug.split("/")[1] for slug, sources in rows if source in sources.split(",")}


def training_corpora(folder: Path) -> list[Corpus]:
    """The listed clones in `folder`, each at its HEAD."""
    found, permitted = clones.find(folder, None, "change", []), _permitted("history")
    if others := [corpus.name for corpus in found if corpus.name not in permitted]:
        print(f"not in repositories.tsv, so left out: {', '.join(others)}", file=sys.stderr)
    if len(others) == len(found):
        raise SystemExit(f"{folder} holds no clone that may be trained on")
    return [corpus for corpus in found if corpus.name in permitted]


def may_read_recorded(corpus: Corpus) -> bool:
    return corpus.name in _permitted("recorded")
