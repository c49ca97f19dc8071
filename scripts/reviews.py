#!/usr/bin/env python3
"""A paired trial of reviews: each real branch has one of its hunks undone, and a model must find the break.

`prepare` writes a brief for each branch and arm, to be given to a fresh model each. `score` reads their logs.
`size` compares all the pages of `--diff` with `git diff -w`.
"""

from __future__ import annotations

import argparse
import json
import os
import random
import re
import shlex
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from itertools import count, islice
from pathlib import Path
from statistics import mean, median

from lists import ASIDE, SLACK_LINES, WORD, Insertion, commits, git, parallel_lists, without

FILES = range(10, 41)
DEPTH = 3000
KINDS = ["missed caller", "wrong argument count", "missed list"]
DEFINITION = re.compile(r"\b(?:def|fn|function|func(?: \(.*?\))?) (\w+)")
GUIDE = Path(__file__).resolve().parent.parent / "crates/commands/guide.md"
ARMS = {
    "git": "git diff, rg and sed are there.",
    "slicegrep": f"slicegrep, git diff, rg and sed are there. The repository's AGENTS.md says:\n\n{GUIDE.read_text()}",
}
BRIEF = """\
Review this branch before it is merged: {subject}

It is checked out, and `main` is its base. Find what it breaks or leaves half done. Builds and tests cannot be run.
Your only way to the repository is a shell: run `{runner} {arm} {number} 'COMMAND'`. Change nothing.
Be right first, then thrifty. Write your findings, at most three and the surest first, to
`{folder}/{number}.{arm}.answer`: for each, `FILE:LINE` of the place that must change, and a few words.
Then reply with one line.

{tools}
"""


def replacements(patch: str) -> Iterator[Insertion]:
    """The hunks that replace one line of the source by one."""
    for part in re.split(r"^diff --git ", patch, flags=re.MULTILINE)[1:]:
        header = re.search(r"^--- a/.*\n\+\+\+ b/(.*)$", part, re.MULTILINE)
        if header and not ASIDE.search(header[1]):
            for line, old, new in re.findall(r"^@@ -\d+ \+(\d+) @@.*\n-(.*)\n\+(.*)$", part, re.MULTILINE):
                yield Insertion(header[1], int(line) - 1, [new], [old])


def updated_calls(patch: str, kind: str) -> Iterator[Insertion]:
    """The calls that follow a function's new name, or its new number of parameters."""
    hunks = list(replacements(patch))
    for definition in hunks:
        old, new = (DEFINITION.search(lines[0]) for lines in (definition.replaced, definition.lines))
        if not old or not new or (old[1] != new[1]) != (kind == "missed caller"):
            continue
        growth = definition.lines[0].count(",") - definition.replaced[0].count(",")
        has_default = definition.lines[0].count("=") + definition.lines[0].count("?") > 0
        for call in hunks:
            before, after = call.replaced[0], call.lines[0]
            is_call = not DEFINITION.search(after) and f"{old[1]}(" in before and f"{new[1]}(" in after
            if kind == "missed caller":
                is_updated = old[1] not in WORD.findall(after)
            else:
                is_updated = growth != 0 and after.count(",") - before.count(",") == growth and not has_default
            if is_call and is_updated:
                yield call


def is_whole(clone: Path, commit: str) -> bool:
    """A partial clone lacks some files."""
    return "\n?" not in git(clone, "rev-list", "--objects", "--no-walk", "--missing=print", commit, f"{commit}^")


def branches(clone: Path, kind: str, chance: random.Random) -> Iterator[tuple[str, Insertion]]:
    found = list(commits(clone, "confirm", DEPTH, FILES))
    chance.shuffle(found)
    for commit, patch in found:
        hunks = parallel_lists(clone, commit, patch) if kind == "missed list" else list(updated_calls(patch, kind))
        files = git(clone, "diff", "--name-only", f"{commit}^!").splitlines() if hunks else []
        if len(files) in FILES and is_whole(clone, commit):
            yield commit, chance.choice(hunks)


def check_out(clone: Path, tree: Path, commit: str, held: Insertion) -> None:
    git(tree.parent, "clone", "--quiet", "--shared", "--no-checkout", str(clone), tree.name)
    git(tree, "remote", "remove", "origin")
    git(tree, "checkout", "--quiet", "--force", "-B", "topic", without(tree, commit, held, str(tree / ".git/objects")))
    git(tree, "branch", "--force", "main", "topic~")


def prepare(arguments: argparse.Namespace) -> None:
    folder, chance = arguments.folder, random.Random(arguments.seed)
    key: dict[str, dict[str, object]] = {}
    folder.mkdir(parents=True)
    for kind in KINDS:
        found = ((clone, *branch) for clone in arguments.clones for branch in islice(branches(clone, kind, chance), 1))
        for clone, commit, held in islice(found, arguments.each):
            number = str(len(key) + 1)
            check_out(clone.resolve(), folder / number, commit, held)
            key[number] = {"kind": kind, "commit": commit, "file": held.path, "line": held.start + 1}
            about = {"subject": git(clone, "log", "-1", "--format=%s", commit).strip(), "runner": folder / "run"}
            for arm, tools in ARMS.items():
                brief = BRIEF.format(**about, arm=arm, number=number, folder=folder, tools=tools)
                (folder / f"{number}.{arm}.md").write_text(brief)
    folder.with_suffix(".json").write_text(json.dumps(key))
    command = shlex.join([sys.executable, str(Path(__file__).resolve()), "run", str(folder)])
    (folder / "run").write_text(
        f'#!/bin/sh\nPATH={shlex.quote(str(arguments.bin.resolve()))}:$PATH\nexec {command} "$@"\n'
    )
    (folder / "run").chmod(0o755)


def run(arguments: argparse.Namespace) -> None:
    folder, command = arguments.folder, ["bash", "-c", f"exec 2>&1 </dev/null\n{arguments.command}"]
    environment = {**os.environ, "SLICEGREP_CACHE_DIR": str(folder / "cache")}
    done = subprocess.run(command, cwd=folder / arguments.number, env=environment, capture_output=True, check=False)
    output = done.stdout.decode(errors="replace")
    with (folder / f"{arguments.number}.{arguments.arm}.log").open("a") as log:
        print(json.dumps({"command": arguments.command, "output": output}), file=log)
    print(output, end="")


def score(arguments: argparse.Namespace) -> None:
    folder = arguments.folder
    key = json.loads(folder.with_suffix(".json").read_text())
    for arm in ARMS:
        found, calls, tokens = [], [], []
        for number, planted in key.items():
            log = [json.loads(line) for line in (folder / f"{number}.{arm}.log").read_text().splitlines()]
            places = re.findall(
                r"^[\W\d]*([\w./-]+):(\d+)", (folder / f"{number}.{arm}.answer").read_text(), re.MULTILINE
            )
            if any(
                file == planted["file"] and abs(int(line) - planted["line"]) <= SLACK_LINES for file, line in places[:3]
            ):
                found.append(number)
            calls.append(len(log))
            tokens.append(sum(len(call["output"]) for call in log) / 4)
        print(f"{arm}: found {len(found)} of {len(key)} ({' '.join(found)}), {mean(calls):.1f} calls", end="")
        print(f", {mean(tokens):.0f} tokens, median {median(tokens):.0f}")


def size_of_pages(executable: Path, clone: Path, commit: str, cache: str) -> int:
    environment, size = {**os.environ, "SLICEGREP_CACHE_DIR": cache}, 0
    for page in count(1):
        command = [str(executable), "--diff", f"{commit}^!", "--page", str(page)]
        text = subprocess.run(command, cwd=clone, env=environment, capture_output=True, check=False).stdout.decode()
        size += len(text)
        if "\nNEXT: --page" not in text:
            break
    return size


def size(arguments: argparse.Namespace) -> None:
    executable, ratios = arguments.bin.resolve() / "slicegrep", []
    with tempfile.TemporaryDirectory() as cache:
        for clone in arguments.clones:
            for commit, _ in islice(commits(clone, "confirm", DEPTH, FILES), arguments.each):
                ratios.append(
                    size_of_pages(executable, clone, commit, cache) / len(git(clone, "diff", "-w", f"{commit}^!"))
                )
                print(clone.name, commit[:10], f"{ratios[-1]:.2f}", flush=True)
    print(f"median {median(ratios):.2f}; under 1 for {sum(ratio < 1 for ratio in ratios)} of {len(ratios)}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    verbs = parser.add_subparsers(required=True)
    preparing, running, scoring, sizing = (verbs.add_parser(verb.__name__) for verb in (prepare, run, score, size))
    for own, verb in (preparing, prepare), (running, run), (scoring, score), (sizing, size):
        own.set_defaults(verb=verb)
        if own is not sizing:
            own.add_argument("folder", type=lambda text: Path(text).resolve())
    for own in preparing, sizing:
        own.add_argument("bin", type=Path, help="the folder that has slicegrep")
        own.add_argument("clones", nargs="+", type=Path)
        own.add_argument("--each", type=int, default=4, help="branches for each kind of break, or from each clone")
    preparing.add_argument("--seed", type=int, default=1)
    for name in "arm", "number", "command":
        running.add_argument(name)
    arguments = parser.parse_args()
    arguments.verb(arguments)


if __name__ == "__main__":
    main()
