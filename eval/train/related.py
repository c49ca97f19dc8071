"""Fits the weights that rank a change's tests and related files, on tuning commits with a part held back."""

from __future__ import annotations

import argparse
import json
import os
import pickle
import subprocess
from collections.abc import Iterator
from concurrent.futures import ProcessPoolExecutor
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from statistics import mean

import numpy as np

from eval.suites import changes
from eval.suites.corpus import Corpus, check_out, git, is_main_source, is_test

from .emitters import PROJECT, build
from .repositories import training_corpora
from .samples import Floats

WEIGHTS = PROJECT / "crates/slicegrep/src/rank/related/related.weights"
TESTS, RELATED = range(2)
SHOWN = (3, 5)
STEPS, RATE, PENALTY = 400, 0.05, 0.002


@dataclass(frozen=True)
class Case:
    corpus: str
    kind: int
    signals: Floats
    is_wanted: Floats


def _cases(corpus: Corpus, program: Path, work: Path, limit: int) -> Iterator[Case]:
    tree = work / corpus.name if (work / corpus.name).exists() else corpus.clone(work)
    environment = {**os.environ, "SLICEGREP_CACHE_DIR": str(work / "cache")}
    for number, change in enumerate(changes.mine(corpus, "tune", limit)):
        touched = sorted({span.path for span in change.spans})
        kept = git(corpus.repo, "ls-tree", "--name-only", change.commit, "--", *touched).split() if touched else []
        sources, tests = list(filter(is_main_source, kept)), list(filter(is_test, kept))
        held_back = [sources[number % len(sources)]] if sources else []
        parts = [(TESTS, sources, tests), (RELATED, [path for path in sources if path not in held_back], held_back)]
        for kind, applied, wanted in parts:
            if applied and wanted:
                check_out(tree, change.parent)
                git(tree, "restore", "--source", change.commit, "--", *applied)
                done = subprocess.run([program, tree], env=environment, stdout=subprocess.PIPE, check=True)
                rows = [row for row in json.loads(done.stdout) if row["is_test"] == (kind == TESTS)]
                signals = np.array([row["signals"] for row in rows], np.float32)
                yield Case(corpus.name, kind, signals, np.array([row["path"] in wanted for row in rows], np.float32))


def collect(corpus: Corpus, program: Path, work: Path, limit: int) -> list[Case]:
    saved = work / f"{corpus.name}.related"
    if not saved.exists():
        saved.write_bytes(pickle.dumps(list(_cases(corpus, program, work, limit))))
    cases: list[Case] = pickle.loads(saved.read_bytes())
    return cases


def fit(cases: list[Case]) -> Floats:
    """Adam on a softmax over each change's candidates."""
    cases = [case for case in cases if case.is_wanted.any()]
    signals = np.concatenate([case.signals for case in cases])
    shares = np.concatenate([case.is_wanted / case.is_wanted.sum() for case in cases])
    sizes = np.array([len(case.is_wanted) for case in cases])
    weights, speed, scale = (np.zeros(signals.shape[1], np.float32) for _ in range(3))
    for step in range(1, STEPS + 1):
        odds = np.exp(signals @ weights)
        chances = odds / np.repeat(np.add.reduceat(odds, np.cumsum(sizes) - sizes), sizes)
        gradient = (chances - shares) @ signals / len(cases) + PENALTY * weights
        speed, scale = 0.9 * speed + 0.1 * gradient, 0.99 * scale + 0.01 * gradient**2
        weights -= RATE * speed / (1 - 0.9**step) / (np.sqrt(scale / (1 - 0.99**step)) + 1e-6)
    return weights


def held_out(cases: list[Case]) -> float:
    """The share of hits, each repository under weights that never saw it."""
    hits = []
    for corpus in sorted({case.corpus for case in cases}):
        weights = fit([case for case in cases if case.corpus != corpus])
        for case in (case for case in cases if case.corpus == corpus):
            scores = case.signals.reshape(-1, len(weights)) @ weights
            hits.append(bool(case.is_wanted[np.argsort(-scores)[: SHOWN[case.kind]]].any()))
    return mean(hits)


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m eval.train.related", description=__doc__)
    parser.add_argument("--corpora", type=Path, required=True, help="folder of full clones")
    parser.add_argument("--work", type=Path, required=True, help="folder for checkouts and signals, which are reused")
    parser.add_argument("--limit", type=int, default=200, help="commits per corpus")
    args = parser.parse_args()
    args.work.mkdir(parents=True, exist_ok=True)
    of_corpus = partial(collect, program=build("emit_related"), work=args.work.resolve(), limit=args.limit)
    with ProcessPoolExecutor() as pool:
        cases = [case for cases in pool.map(of_corpus, training_corpora(args.corpora)) for case in cases]
    rows = []
    for kind, name in enumerate(["tests", "source"]):
        own = [case for case in cases if case.kind == kind]
        print(f"{name}: {100 * held_out(own):.1f}% of {len(own)}, with each repository left out")
        rows.append(f"{name}: {[round(float(weight), 2) for weight in fit(own)]}")
    WEIGHTS.write_text(f"Weights {{ {', '.join(rows)} }}\n")


if __name__ == "__main__":
    main()
