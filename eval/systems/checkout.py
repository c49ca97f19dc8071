"""A work tree that moves from commit to commit, and reads each version of a file once."""

from __future__ import annotations

from collections import deque
from collections.abc import Callable
from functools import cached_property
from pathlib import Path, PurePosixPath
from typing import Any, TypeVar, cast

from ..suites.corpus import check_out, git, read_lines

# Tasks come oldest first but hop between branches, so an older version often returns soon.
REMEMBERED_COMMITS = 8
BINARY_SNIFF_BYTES = 8192

T = TypeVar("T")


class File:
    """One version of a text file."""

    def __init__(self, path: str, lines: list[str]) -> None:
        self.path = path
        self.lines = lines
        self._analyses: dict[object, Any] = {}

    @cached_property
    def lowered(self) -> str:
        return "\n".join(self.lines).lower()

    def analysed(self, key: object, analyse: Callable[[], T]) -> T:
        """What `analyse` returns, computed once for each `key` and shared between systems."""
        if key not in self._analyses:
            self._analyses[key] = analyse()
        return cast(T, self._analyses[key])


class Checkout:
    def __init__(self, tree: Path) -> None:
        self.tree = tree
        # The blob id of each regular file, in path order.
        self.blobs: dict[str, str] = {}
        self._commit = ""
        self._read: deque[dict[tuple[str, str], File | None]] = deque(maxlen=REMEMBERED_COMMITS)

    def move_to(self, commit: str) -> None:
        if commit == self._commit:
            return
        check_out(self.tree, commit)
        self._commit = commit
        entries = (entry.split("\t", 1) for entry in git(self.tree, "ls-tree", "-r", "-z", commit).split("\0") if entry)
        self.blobs = {path: facts.split()[2] for facts, path in entries if facts.startswith("100")}
        self._read.appendleft({})

    def files(self, scope: str) -> list[File]:
        """The tracked text files under `scope`."""
        folder = PurePosixPath(scope).as_posix()
        prefix = "" if folder == "." else f"{folder}/"
        return [file for path in self.blobs if f"{path}/".startswith(prefix) and (file := self.file(path))]

    def file(self, path: str) -> File | None:
        """None unless `path` is a tracked text file."""
        if path not in self.blobs:
            return None
        key = (path, self.blobs[path])
        holder = next((read for read in self._read if key in read), None)
        file = self._read[0][key] = holder[key] if holder else self._load(path)
        return file

    def _load(self, path: str) -> File | None:
        try:
            with (self.tree / path).open("rb") as stream:
                binary = b"\0" in stream.read(BINARY_SNIFF_BYTES)
        except FileNotFoundError:  # Its name is not UTF-8.
            return None
        return None if binary else File(path, read_lines(self.tree / path))
