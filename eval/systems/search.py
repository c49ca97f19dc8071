"""What a system is given, and what it gives back."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from .checkout import Checkout

CHARS_PER_TOKEN = 4


@dataclass(frozen=True)
class Request:
    """A task without its answer."""

    checkout: Checkout
    scope: str
    query: str
    budget: int


@dataclass(frozen=True)
class Answer:
    # Best first, each with the `file`, `line_start`, `line_end` and `code` of slicegrep's JSON.
    chunks: list[dict[str, Any]]
    # The text that an agent would read.
    report: str
    # The tool calls that an agent would make to get it.
    calls: int = 1
    failed: bool = False


Search = Callable[[Request], Answer]
