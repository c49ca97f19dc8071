"""A report as objects. Their attributes come from the JSON; the annotations only describe them."""

from __future__ import annotations

import json
from typing import Any


class _Record:
    def __init__(self, fields: dict[str, Any]) -> None:
        vars(self).update(fields)

    def to_dict(self) -> dict[str, Any]:
        """The JSON form, as a copy made of plain dicts and lists."""
        return {key: _plain(value) for key, value in vars(self).items() if key[0] != "_"}

    def __eq__(self, other: object) -> bool:
        return type(other) is type(self) and vars(other) == vars(self)


def _plain(value: Any) -> Any:
    if isinstance(value, _Record):
        return value.to_dict()
    if isinstance(value, dict):
        return {key: _plain(item) for key, item in value.items()}
    if isinstance(value, list):
        return [_plain(item) for item in value]
    return value


class Chunk(_Record):
    """One unbroken run of a file's lines. Each key of its JSON form is an attribute."""

    __module__ = "slicegrep"

    file: str
    package: str | None
    line_start: int
    line_end: int
    code: str
    symbol: str | None
    signature: str | None
    patterns: list[str]
    matches: int
    score: float
    rank_reason: list[str]
    hash: str
    tokens: int
    exact: bool
    line_cut: bool
    crlf: bool
    copies: list[dict[str, Any]]
    explanation: str | None

    def __repr__(self) -> str:
        return f"<Chunk {self.file}:{self.line_start}-{self.line_end} symbol={self.symbol!r}>"


class Result(_Record):
    """What `focused_read` found. Each key of the JSON report is an attribute."""

    __module__ = "slicegrep"

    query: list[str]
    matched: bool
    chunks: list[Chunk]
    files: list[str]
    outline: list[dict[str, Any]]
    counts: list[dict[str, Any]]
    uses: list[dict[str, Any]]
    others: list[dict[str, Any]]
    patch: str | None
    flows: list[list[dict[str, Any]]]
    changed: list[dict[str, Any]]
    broken: list[dict[str, Any]]
    lists: list[dict[str, Any]]
    tests: list[dict[str, Any]]
    related: list[str]
    commits: list[dict[str, Any]]
    next_page: int | None
    follow_up: str | None
    negative_evidence: list[str]
    notes: list[str]
    total_tokens: int
    budget: int
    files_searched: int
    files_matched: int
    total_matches: int
    skipped: dict[str, int]
    deduped: int
    omitted: list[dict[str, Any]]
    omitted_tokens: int
    coverage: float
    withheld: list[dict[str, Any]]
    warnings: list[str]

    def __init__(self, fields: dict[str, Any], text: str) -> None:
        super().__init__(fields)
        self.chunks = [Chunk(chunk) for chunk in fields["chunks"]]
        self._text = text

    def render(self) -> str:
        """The text report, as the command prints it."""
        return self._text

    def to_json(self, indent: int | None = None) -> str:
        """The JSON report, on one line unless `indent` is given."""
        separators = (",", ":") if indent is None else None
        return json.dumps(self.to_dict(), indent=indent, separators=separators, ensure_ascii=False)

    def __repr__(self) -> str:
        return f"<Result {self.query!r} chunks={len(self.chunks)} tokens={self.total_tokens}>"
