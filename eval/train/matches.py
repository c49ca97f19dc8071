"""Fits the weights that rank the lines which match a list of guessed names.

The lists are made from tuning commits, to look like those that agents type: names and calls near the change, names
from elsewhere in its files, plausible names from other files, and words of its message.
"""

from __future__ import annotations

import argparse
import json
import pickle
import random
import re
import subprocess
from collections import Counter
from collections.abc import Iterator
from pathlib import Path

import numpy as np

from eval.suites import changes
from eval.suites.corpus import Corpus, check_out, git, is_main_source
from eval.suites.task import Span

from .emitters import PROJECT, build
from .related import Case, fit
from .repositories import training_corpora

WEIGHTS = PROJECT / "crates/slicegrep/src/rank/matches/matches.weights"
LISTS_PER_COMMIT = 4
# A match this near a changed line leads a reader to it.
NEAR = 12
NAME = re.compile(r"\b(?:[A-Za-z]\w*(?:_\w|[a-z][A-Z])\w*|[A-Z][a-z]{4,}\b(?=[.(:<])|[a-z]{5,}(?=\())")
CALLED = re.compile(r"\b[A-Za-z_]\w{4,}(?=\()")
DEFINED = re.compile(r"\b(?:def|class|fn|func|function|struct|interface|type) \w{3,}")


def _guess(lines: list[str], chance: random.Random, line: int | None = None) -> str | None:
    """A name near `line`, or the definition above it. Without a line, from anywhere."""
    at = chance.randrange(len(lines)) if line is None else min(line, len(lines)) - 1
    if chance.random() < 0.35:
        above = (DEFINED.search(text) for text in reversed(lines[: at + 1]))
        if found := next(filter(None, above), None):
            return found[0] if chance.random() < 0.6 else found[0].split()[1]
    names = NAME.findall("\n".join(lines[max(at - NEAR, 0) : at + NEAR]))
    return chance.choice(names) if names else None


def _called(lines: list[str], chance: random.Random, line: int) -> list[str]:
    """The calls of a function that is called near `line`, perhaps with its definition."""
    names = CALLED.findall("\n".join(lines[max(line - NEAR // 2, 0) : line + NEAR // 2]))
    keywords = [found.split()[0] for found in DEFINED.findall("\n".join(lines))]
    if not names:
        return []
    name = chance.choice(names)
    definition = [f"{chance.choice(keywords)} {name}"] if keywords and chance.random() < 0.5 else []
    return [*definition, rf"{name}\("]


def guessed_list(
    tree: Path, change: changes.Change, spans: list[Span], others: list[str], chance: random.Random
) -> str:
    span = chance.choice(spans)
    own, line = (tree / span.path).read_text(errors="replace").split("\n"), span.first + changes.MARGIN
    guesses = [_guess(own, chance, line) for _ in range(chance.randint(1, 2))]
    if chance.random() < 0.2:
        guesses[:1] = _called(own, chance, line)
    guesses += [_guess(own, chance) for _ in range(chance.randint(0, 2))]
    for path in chance.choices(others, k=chance.randint(0, 3)):
        guesses.append(_guess((tree / path).read_text(errors="replace").split("\n"), chance))
    if chance.random() < 0.4:
        guesses += chance.sample(change.terms.split("|"), chance.randint(1, 2))
    # An agent's best guess tends to come first.
    places = {guess: at + chance.gauss(0, 2) for at, guess in enumerate(guesses) if guess}
    return "|".join(sorted(places, key=places.__getitem__)) if len(places) > 1 else ""


def _cases(corpus: Corpus, program: Path, work: Path, limit: int) -> Iterator[Case]:
    tree = work / corpus.name if (work / corpus.name).exists() else corpus.clone(work)
    for change in changes.mine(corpus, "tune", limit):
        check_out(tree, change.parent)
        chance, spans = random.Random(change.commit), [span for span in change.spans if is_main_source(span.path)]
        if not spans:
            continue
        beside = git(tree, "ls-files", "--", f"{Path(spans[0].path).parent}/*{Path(spans[0].path).suffix}").split("\n")
        others = [path for path in beside if path and is_main_source(path) and (tree / path).is_file()]
        lists = [guessed_list(tree, change, spans, others, chance) for _ in range(LISTS_PER_COMMIT)] if others else []
        done = subprocess.run([program, tree, *filter(None, lists)], stdout=subprocess.PIPE, check=True)
        for rows in map(json.loads, done.stdout.splitlines()):
            wanted = [
                any(row["path"] == span.path and span.first - NEAR <= row["line"] <= span.last + NEAR for span in spans)
                for row in rows
            ]
            if any(wanted):
                signals = np.array([row["signals"] for row in rows], np.float32)
                yield Case(corpus.name, 0, signals, np.array(wanted, np.float32))


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m eval.train.matches", description=__doc__.splitlines()[0])
    parser.add_argument("--corpora", type=Path, required=True, help="folder of full clones")
    parser.add_argument("--work", type=Path, required=True, help="folder for checkouts and signals, which are reused")
    parser.add_argument("--limit", type=int, default=30, help="commits per corpus")
    args = parser.parse_args()
    args.work.mkdir(parents=True, exist_ok=True)
    program, cases = build("emit_matches"), []
    for corpus in training_corpora(args.corpora):
        saved = args.work / f"{corpus.name}.matches"
        if not saved.exists():
            saved.write_bytes(pickle.dumps(list(_cases(corpus, program, args.work.resolve(), args.limit))))
        cases += pickle.loads(saved.read_bytes())
    print(f"lists: {dict(Counter(case.corpus for case in cases))}")
    WEIGHTS.write_text(f"{[round(float(weight), 2) for weight in fit(cases)]}\n")


if __name__ == "__main__":
    main()
