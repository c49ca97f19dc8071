"""Asks for names that a commit renamed, and checks the new name that slicegrep gives. See docs/evaluation.md."""

from __future__ import annotations

import argparse
import json
import os
import re
import subprocess
import tempfile
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from . import clones
from .suites.corpus import Corpus, check_out, git, is_main_source
from .suites.task import TIERS, in_tier

NEWEST_COMMITS = 4000
# The question is asked this many commits after the rename, if the name is still gone then.
LATER = 20
_DEFINITION = re.compile(
    r"\b(?:def|class|fn|struct|enum|trait|interface|function|type|func(?: \([^)]*\))?) +(\w{4,})"
    r"|^(?: *(?:public|private|protected|static) [\w<>\[\], *]*[ *]|\w[\w *]*[ *])(\w{4,})\([^;]*$"
)
_HUNK = re.compile(r"^@@.*\n((?:-.*\n)+)((?:\+.*\n)+)", re.MULTILINE)
_GIVEN = re.compile(r"was renamed to '(?:[^']*\.)?([^'.]+)'")


@dataclass(frozen=True)
class Rename:
    old: str
    new: str
    commit: str
    asked_at: str


def _defined(lines: str) -> list[str]:
    code = (line[1:] for line in lines.splitlines() if not line[1:].lstrip().startswith(("#", "/", "*")))
    return [found[1] or found[2] for line in code if (found := _DEFINITION.search(line))]


def _occurs(corpus: Corpus, commit: str, name: str, *options: str) -> bool:
    command = ["git", "-C", str(corpus.repo), "grep", "-qF", *options, name, commit]
    return subprocess.run(command, capture_output=True, check=False).returncode == 0


def mine(corpus: Corpus, tier: str, limit: int) -> Iterator[Rename]:
    """One hunk replaces a definition by one of a new name, the old name is gone, and a use changed with it."""
    commits = git(
        corpus.repo, "rev-list", "--no-merges", "--min-parents=1", f"-{NEWEST_COMMITS}", corpus.commit
    ).split()
    found = 0
    for age, commit in sorted(enumerate(commits), key=lambda pair: pair[1]):
        if found == limit:
            return
        if not in_tier(commit, tier):
            continue
        try:
            diff = git(corpus.repo, "diff-tree", "-M", "-U0", commit, "--", *(f"*{end}" for end in corpus.suffixes))
        except subprocess.CalledProcessError:
            continue
        files = re.split(r"^\+\+\+ b/(.*)\n", diff, flags=re.MULTILINE)
        own = "".join(text for path, text in zip(files[1::2], files[2::2], strict=True) if is_main_source(path))
        pairs = [(_defined(removed), _defined(added)) for removed, added in _HUNK.findall(own)]
        for old, new in [(old[0], new[0]) for old, new in pairs if len(old) == len(new) == 1 and old != new][:3]:
            mentions = [
                len(re.findall(rf"^{sign}.*\b{name}\b", diff, re.MULTILINE))
                for sign, name in [("-", old), (r"\+", new)]
            ]
            if (
                min(mentions) > 1
                and not _occurs(corpus, commit, old, "-i")
                and not _occurs(corpus, f"{commit}^", new, "-w")
            ):
                later = commits[max(age - LATER, 0)]
                is_after = not git(corpus.repo, "rev-list", "-1", commit, f"^{later}")
                yield Rename(old, new, commit, later if is_after and not _occurs(corpus, later, old, "-i") else commit)
                found += 1
                break


def given_name(program: Path, tree: Path, rename: Rename) -> str | None:
    check_out(tree, rename.asked_at)
    environment = {**os.environ, "SLICEGREP_CACHE_DIR": str(tree.parent / "cache")}
    done = subprocess.run(
        [program, "-e", rename.old, "--json"], cwd=tree, env=environment, capture_output=True, check=False
    )
    given = _GIVEN.search(" ".join(json.loads(done.stdout)["notes"]))
    return given[1] if given else None


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m eval.renames", description=__doc__)
    parser.add_argument("slicegrep", type=Path, help="the executable")
    parser.add_argument("--corpora", type=Path, required=True, help="folder of full clones")
    parser.add_argument("--tier", choices=TIERS, default="tune")
    parser.add_argument("--limit", type=int, default=30, help="renames per corpus")
    args = parser.parse_args()
    outcomes: Counter[str] = Counter()
    with tempfile.TemporaryDirectory() as scratch:
        for corpus in clones.find(args.corpora, None, "change", []):
            tree = corpus.clone(Path(scratch))
            for rename in mine(corpus, args.tier, args.limit):
                given = given_name(args.slicegrep.resolve(), tree, rename)
                outcomes["right" if given == rename.new else "wrong" if given else "none"] += 1
                if given != rename.new and args.tier == "tune":
                    print(f"{corpus.name} {rename.commit[:10]}: {rename.old} became {rename.new}; given {given}")
    right, wrong = outcomes["right"], outcomes["wrong"]
    print(f"{outcomes.total()} renames: the new name given for {right}, a wrong one for {wrong}")


if __name__ == "__main__":
    main()
