#!/usr/bin/env python3
"""Holds back one of the parallel lists that a real commit extended, and sees whether `--diff` names it.

Two lists are parallel if a commit inserts the same new word into both, in different files, and at
least three other names stand in its place in the blocks of both. Imports and comments are no lists.
"""

from __future__ import annotations

import argparse
import json
import keyword
import os
import re
import subprocess
import tempfile
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import combinations, takewhile
from pathlib import Path
from typing import Any

SHARED_NEIGHBOURS = 3
NEARBY_LINES = 100
LONGEST_ENTRY = 15
MOST_FILES = 20
# A report names the list if it gives lines this near to the entry that was held back.
SLACK_LINES = 25
WORD = re.compile(r"[A-Za-z_]\w+(?:-[A-Za-z]\w*)*")
SUFFIXES = ["py", "pyi", "js", "jsx", "mjs", "ts", "tsx", "rs", "go", "java", "kt", "c", "h", "cc", "cpp", "rb", "php"]
DATA_SUFFIXES = ["json", "yml", "yaml", "toml"]
COMMENT = re.compile(r"\s*(#|//|/?\*|@|\"\"\")")
IMPORT = re.compile(r"\s*(import|from|use|extern crate)\b")
KEYWORDS = {*keyword.kwlist, "case", "const", "defer", "fn", "fun", "func", "int", "let", "pub", "self", "val", "var"}
ASIDE = re.compile(
    r"(^|/)(tests?|testing|testdata|test_suite|e2e|spec|__\w+__|fixtures|docs?|examples?|bench\w*|vendor|deps|dist)/"
    r"|(^|/)test[_-]|[._-](test|spec)\.|Test\.\w+$|lock\.|generated"
)


@dataclass
class Insertion:
    """Lines that a commit inserted. `start` is the first one's index in the new file."""

    path: str
    start: int
    lines: list[str]
    replaced: list[str] = field(default_factory=list)
    # The neighbours of each new word.
    entries: dict[str, set[str]] = field(default_factory=dict)


def git(repository: Path, *arguments: str, text: str = "", index: str = "") -> str:
    identity = ["-c", "user.name=lists", "-c", "user.email=lists@example.com"]
    environment = {**os.environ, **({"GIT_INDEX_FILE": index} if index else {})}
    command = ["git", "-C", str(repository), *identity, *arguments]
    done = subprocess.run(command, input=text.encode(), capture_output=True, env=environment, check=False)
    return done.stdout.decode(errors="replace")


def plain(word: str) -> str:
    return re.sub(r"[-_]", "", word).lower()


def insertions(patch: str) -> list[Insertion]:
    found = []
    for part in re.split(r"^diff --git ", patch, flags=re.MULTILINE)[1:]:
        header = re.search(r"^--- a/.*\n\+\+\+ b/(.*)$", part, re.MULTILINE)
        if header and not ASIDE.search(header[1]):
            for start, body in re.findall(r"^@@ -\d+,0 \+(\d+).*\n((?:\+.*\n)+)", part, re.MULTILINE):
                found.append(Insertion(header[1], int(start) - 1, [line[1:] for line in body.split("\n")[:-1]]))
    return [insertion for insertion in found if len(insertion.lines) <= LONGEST_ENTRY]


def indent(line: str) -> int:
    return len(line) - len(line.lstrip())


def find_entries(insertion: Insertion, old_words: set[str], new_lines: list[str]) -> None:
    """Those of its first line of code. Their neighbours are in the block around it."""
    line = next((line for line in insertion.lines if line.strip() and not COMMENT.match(line)), "")
    above = [other for other in reversed(new_lines[: insertion.start][-NEARBY_LINES:]) if other.strip()]
    below = [other for other in new_lines[insertion.start + len(insertion.lines) :][:NEARBY_LINES] if other.strip()]
    opening = next((other for other in above if indent(other) < indent(line)), "")
    if IMPORT.match(line) or IMPORT.match(opening):
        return
    block = [other for side in (above, below) for other in takewhile(lambda text: indent(text) >= indent(line), side)]
    for word in WORD.finditer(line):
        if plain(word[0]) not in old_words:
            others = (WORD.match(other, word.start()) for other in block if other.startswith(line[: word.start()]))
            insertion.entries[plain(word[0])] = {plain(other[0]) for other in others if other} - KEYWORDS


def parallel_lists(repository: Path, commit: str, patch: str) -> list[Insertion]:
    inserted = insertions(patch)
    words = [{plain(word) for word in WORD.findall("\n".join(insertion.lines))} for insertion in inserted]
    pairs = [
        (inserted[a], inserted[b])
        for a, b in combinations(range(len(inserted)), 2)
        if inserted[a].path != inserted[b].path and words[a] & words[b]
    ]
    for path in {insertion.path for pair in pairs for insertion in pair}:
        old_words = {plain(word) for word in WORD.findall(git(repository, "show", f"{commit}^:{path}"))}
        new_lines = git(repository, "show", f"{commit}:{path}").split("\n")
        for insertion in (insertion for insertion in inserted if insertion.path == path):
            find_entries(insertion, old_words, new_lines)

    def are_parallel(a: Insertion, b: Insertion) -> bool:
        return any(len(others & b.entries.get(word, set())) >= SHARED_NEIGHBOURS for word, others in a.entries.items())

    return [insertion for pair in pairs if are_parallel(*pair) for insertion in pair]


def commits(repository: Path, tier: str, depth: int, files: range = range(MOST_FILES + 1)) -> Iterator[tuple[str, str]]:
    """Each commit that changes code in so many files, with its patch."""
    options = [f"-{depth}", "--no-merges", "--min-parents=1", "--no-renames", "-U0", "--format=%x01%H"]
    paths = [f"*.{suffix}" for suffix in SUFFIXES + DATA_SUFFIXES]
    log = git(repository, "log", *options, "HEAD", "--", *paths, ":!*testdata*", ":!*docs/*", ":!*resources/*.json")
    for record in f"\n{log}".split("\n\x01")[1:]:
        commit, _, patch = record.partition("\n")
        paths = re.findall(r"^\+\+\+ b/(.*)$", patch, re.MULTILINE)
        has_code = any(path.rsplit(".")[-1] in SUFFIXES and not ASIDE.search(path) for path in paths)
        if (commit[0] in "cdef") == (tier == "confirm") and has_code and len(paths) in files:
            yield commit, patch


def without(repository: Path, commit: str, held: Insertion, scratch: str) -> str:
    """A commit like `commit` in which one insertion is undone."""
    lines, index = git(repository, "show", f"{commit}:{held.path}").split("\n"), f"{scratch}/index"
    lines[held.start : held.start + len(held.lines)] = held.replaced
    blob = git(repository, "hash-object", "-w", "--stdin", text="\n".join(lines)).strip()
    git(repository, "read-tree", commit, index=index)
    git(repository, "update-index", "--cacheinfo", f"100644,{blob},{held.path}", index=index)
    tree = git(repository, "write-tree", "--missing-ok", index=index).strip()
    subject = git(repository, "log", "-1", "--format=%s", commit)
    return git(repository, "commit-tree", tree, "-p", f"{commit}^", "-m", subject).strip()


def review(executable: Path, repository: Path, commit: str, scratch: str) -> dict[str, Any]:
    """The first page. A commit whose files the clone lacks has an empty one."""
    environment = {"SLICEGREP_CACHE_DIR": f"{scratch}/cache", **os.environ, "SLICEGREP_HISTORY": "off"}
    command = [str(executable), "--diff", f"{commit}^!", "--json", "--budget", "auto"]
    done = subprocess.run(command, cwd=repository, capture_output=True, env=environment, check=False)
    return dict(json.loads(done.stdout or '{"lists": [], "broken": []}'))


def outcomes(arguments: argparse.Namespace, repository: Path, scratch: str) -> Iterator[dict[str, Any]]:
    held_back = 0
    for number, (commit, patch) in enumerate(commits(repository, arguments.tier, arguments.depth)):
        about = {"repository": repository.name, "commit": commit}
        if number < arguments.complete:
            report = review(arguments.executable, repository, commit, scratch)
            yield {**about, "held": None, "lists": report["lists"], "broken": report["broken"]}
        if held_back < arguments.held and (lists := parallel_lists(repository, commit, patch)):
            held, held_back = lists[int(commit[1:4], 16) % len(lists)], held_back + 1
            partial = without(repository, commit, held, scratch)
            report = review(arguments.executable, repository, partial, scratch)
            yield {
                **about,
                "held": [held.path, held.start + 1, held.lines],
                "partial": partial,
                "lists": report["lists"],
            }


def is_named(outcome: dict[str, Any]) -> bool:
    path, line, _ = outcome["held"]
    return any(
        row["file"] == path and row["line_start"] - SLACK_LINES <= line <= row["line_end"] + SLACK_LINES
        for row in outcome["lists"]
    )


def share(hits: list[bool]) -> str:
    return f"{sum(hits)} of {len(hits)} ({100 * sum(hits) / max(len(hits), 1):.1f}%)"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("executable", type=lambda text: Path(text).resolve())
    parser.add_argument("clones", nargs="+", type=Path, help="loose objects are written to them")
    parser.add_argument("--tier", choices=["tune", "confirm"], default="tune")
    parser.add_argument("--depth", type=int, default=2000, help="commits to look through in each")
    parser.add_argument("--held", type=int, default=15, help="lists to hold back in each, at most")
    parser.add_argument("--complete", type=int, default=25, help="complete commits to review in each")
    parser.add_argument("--save", type=Path, help="write each outcome to this file")
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        rows = [row for clone in arguments.clones for row in outcomes(arguments, clone.resolve(), scratch)]
    if arguments.save:
        arguments.save.write_text("".join(json.dumps(row) + "\n" for row in rows))
    complete = [row for row in rows if not row["held"]]
    print("held-back lists named:             ", share([is_named(row) for row in rows if row["held"]]))
    print("complete commits with a list:      ", share([bool(row["lists"]) for row in complete]))
    print("complete commits with a broken use:", share([bool(row["broken"]) for row in complete]))


if __name__ == "__main__":
    main()
