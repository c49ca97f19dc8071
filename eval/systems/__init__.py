"""The systems under test. To add one, write a `Search` and name it in `SYSTEMS`."""

from __future__ import annotations

import os
import shutil
import tempfile
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from . import chunks, embeddings, grep, probe, ranked, slicegrep
from .search import Answer, Request, Search


@dataclass(frozen=True)
class Setup:
    """What a system is made from."""

    programs: Mapping[str, str]
    settings: Mapping[str, str]
    # An empty folder of its own, which lasts for the run.
    scratch: Path

    def program(self, name: str) -> str:
        if found := shutil.which(self.programs[name]):
            return os.path.abspath(found)
        raise SystemExit(f"no executable {self.programs[name]}: build or install {name}, or give --{name} PATH")


def _slicegrep(pages: int, setup: Setup) -> Search:
    variables = slicegrep.environment(setup.settings, setup.scratch)
    return partial(slicegrep.search, setup.program("slicegrep"), variables, pages)


def _embedding(search: Callable[[embeddings.Encoder, Request], Answer]) -> Callable[[Setup], Search]:
    return lambda _: partial(search, embeddings.load(os.environ.get("SLICEGREP_MODEL", "")))


def _plain(search: Search) -> Callable[[Setup], Search]:
    return lambda _: search


SYSTEMS: dict[str, Callable[[Setup], Search]] = {
    "slicegrep": partial(_slicegrep, 1),
    "slicegrep-two-pages": partial(_slicegrep, 2),
    "grep-windows": _plain(grep.windows),
    "grep-ranked": _plain(grep.ranked_windows),
    "whole-files": _plain(grep.whole_files),
    "tfidf-windows": _plain(partial(ranked.search, chunks.windows, ranked.tfidf)),
    "bm25-windows": _plain(partial(ranked.search, chunks.windows, ranked.bm25)),
    "tfidf-syntax": _plain(partial(ranked.search, chunks.blocks, ranked.tfidf)),
    "embeddings": _embedding(embeddings.alone),
    "embeddings-bm25": _embedding(embeddings.fused),
    "probe": lambda setup: partial(probe.search, setup.program("probe")),
}
_TAKE_SETTINGS = ("slicegrep", "slicegrep-two-pages")


def create(spec: str, programs: Mapping[str, str], scratch: Path) -> Search:
    """`spec` is a name, or `name:KEY=value,KEY=value`."""
    name, _, rest = spec.partition(":")
    if name not in SYSTEMS:
        raise SystemExit(f"no system {name!r}: choose from {', '.join(SYSTEMS)}")
    if rest and name not in _TAKE_SETTINGS:
        raise SystemExit(f"{name} takes no settings")
    settings = {}
    for setting in filter(None, rest.split(",")):
        key, equals, value = setting.partition("=")
        if not key or not equals:
            raise SystemExit(f"{setting!r} in {spec} is not KEY=value")
        settings[key] = value
    return SYSTEMS[name](Setup(programs, settings, Path(tempfile.mkdtemp(dir=scratch))))
