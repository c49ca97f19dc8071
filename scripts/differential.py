"""Checks on generated patterns that slicegrep, cached and uncached, matches the lines that ripgrep does."""

from __future__ import annotations

import argparse
import json
import os
import random
import re
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import Any

# So that ripgrep covers the same files, and reads line ends and zero bytes as slicegrep does.
SAME_FILES = ["--hidden", "--glob=!.git", "--crlf", "--text", "--no-config"]
SAME_FLAGS = [[], [], [], ["-s"], ["-w"], ["-F"]]
LINE_MODES = [["-c"], ["-c", "-v"], ["-c", "-x"], ["-c", "-S"], ["-c", "-m2"], ["-on"]]


def output(tree: Path, *command: str) -> bytes:
    done = subprocess.run(command, cwd=tree, capture_output=True, stdin=subprocess.DEVNULL, check=False)
    if done.returncode not in (0, 1):
        raise SystemExit(f"{command}: {done.stderr.decode()}")
    return done.stdout


def comparable_files(tree: Path, ripgrep: str) -> dict[str, list[str]]:
    """The lines of each UTF-8 text file. ripgrep does not decode Windows-1252."""
    files = {}
    for name in os.fsdecode(output(tree, ripgrep, "--files", "--sort=path", *SAME_FILES)).splitlines():
        content = (tree / name).read_bytes()
        text = content.decode(errors="replace")
        if b"\0" not in content[:8000] and text.encode() == content:
            files[name] = text.replace("\0", "\n").splitlines()
    return files


def pattern_from(line: str, rng: random.Random) -> str:
    """A piece of `line`, with some of its characters turned into operators."""
    start = rng.choice([match.start() for match in re.finditer(r"\w+", line)])
    pieces = []
    for char in line[start + rng.randrange(2) :][: rng.randint(4, 16)]:
        plain = "\\" + char if char in r"\.+*?()|[]{}^$" else char
        changed = [".", r"\w", r"\w+", r"\s*", "[a-m]", "[^_]", ".*", r"\b" + plain, plain.swapcase(), "q"]
        changed += [plain + repeat for repeat in ("?", "*", "+", "{1,2}")] + [f"({plain}|zz)", f"(?:{plain}x)?"]
        pieces.append(rng.choice(changed) if rng.random() < 0.12 else plain)
    return rng.choice(["", "", "", r"^\s*", r"\b"]) + "".join(pieces) + rng.choice(["", "", "", "", r"\b", ".?$"])


def request(lines: list[str], rng: random.Random) -> tuple[list[str], str]:
    flags, chosen = rng.choice(SAME_FLAGS), rng.sample(lines, rng.choice([1, 1, 1, 2, 3]))
    if flags == ["-F"]:
        return flags, chosen[0].strip()[: rng.randint(4, 30)]
    if rng.random() < 0.25:
        return flags, "|".join(rng.choice(re.findall(r"[A-Za-z_]\w{3,}", line)) for line in chosen)
    # The group keeps a pattern that is absent from being read as a question or a name.
    return flags, "(?:" + "|".join(pattern_from(line, rng) for line in chosen) + ")"


def our_lines(report: dict[str, Any]) -> set[tuple[str, int]]:
    places = [it for chunk in report["chunks"] if chunk["matches"] for it in (chunk, *chunk["copies"])]
    return {(it["file"], line) for it in places for line in range(it["line_start"], it["line_end"] + 1)}


def rows_of(tree: Path, *command: str) -> set[tuple[str, int]]:
    """The file and the first number of each row: a count, or the line of a part that is not empty."""
    rows = (row.split(b":", 2) for row in output(tree, *command).splitlines())
    return {(os.fsdecode(name), int(number)) for name, number, *part in rows if part != [b""]}


def as_read(tree: Path, search: list[str], pattern: str) -> str:
    """In a regex that matches nothing, slicegrep reads an escaped bar as grep does. ripgrep needs a plain one."""
    if "-F" in search or r"\|" not in pattern or output(tree, *(it for it in search if it != "-v"), "-e", pattern):
        return pattern
    return pattern.replace(r"\|", "|")


def compare(tree: Path, slicegrep: str, ripgrep: str, patterns: int) -> int:
    """Returns the number of patterns on which they differ."""
    files, rng = comparable_files(tree, ripgrep), random.Random(1)
    lines = [line for text in files.values() for line in text if len(line) < 200 and re.search(r"[A-Za-z_]\w{3}", line)]
    output(tree, slicegrep, "--index", ".")
    differing = compared = 0
    for number in range(patterns):
        flags, pattern = request(lines, rng)
        search = [ripgrep, *SAME_FILES, "-i", *flags]
        found = output(tree, *search, "-n", "--null", "-e", as_read(tree, search, pattern)).split(b"\n")[:-1]
        rows = (row.split(b"\0", 1) for row in found)
        theirs = {(os.fsdecode(name), int(rest.split(b":")[0])) for name, rest in rows}
        cached, uncached = (
            json.loads(output(tree, slicegrep, "--json", "-C0", "--no-dedupe", *cache, *flags, "--", ".", pattern))
            for cache in ([], ["--no-cache"])
        )
        listed = json.loads(output(tree, slicegrep, "--json", "--lines", *flags, "--", ".", pattern))
        secret = {place["file"] for place in cached["withheld"]}
        wrong = (theirs ^ our_lines(cached)) | (theirs ^ our_lines(listed))
        # One of grep's other modes, in turn.
        mode = LINE_MODES[number % len(LINE_MODES)]
        wrong |= rows_of(tree, *search, *mode, "-e", as_read(tree, search + mode, pattern)) ^ rows_of(
            tree, slicegrep, "--budget", "0", *flags, *mode, "-e", pattern
        )
        apart = {(name, line) for name, line in wrong if name in files and name not in secret}
        compared += len(theirs)
        if apart or cached != uncached:
            differing += 1
            print(f"{tree.name} {flags} {pattern!r}: {len(apart)} lines differ, such as {sorted(apart)[:2]}")
    print(f"{tree.name}: {patterns} patterns, {compared} matching lines, {differing} patterns differ", flush=True)
    return differing


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("trees", type=Path, nargs="+")
    parser.add_argument("--slicegrep", type=Path, default=Path(__file__).parent.parent / "target/release/slicegrep")
    parser.add_argument("--ripgrep", default="rg")
    parser.add_argument("--patterns", type=int, default=1000, help="for each tree")
    given = parser.parse_args()
    with tempfile.TemporaryDirectory() as cache:
        os.environ.update(SLICEGREP_CACHE_DIR=cache, SLICEGREP_DENSE="off")
        slicegrep = str(given.slicegrep.resolve())
        differing = [compare(tree, slicegrep, given.ripgrep, given.patterns) for tree in given.trees]
    sys.exit(1 if any(differing) else 0)


if __name__ == "__main__":
    main()
