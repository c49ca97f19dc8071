"""Grep for coding agents: ranked slices of code, without repeats, inside a token budget."""

from ._native import __version__
from ._result import Chunk, Result
from ._search import focused_read

__all__ = ["Chunk", "Result", "__version__", "focused_read"]
