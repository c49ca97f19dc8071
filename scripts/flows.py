#!/usr/bin/env python3
"""Scores `--flow` on the questions in flows.jsonl, or fits the weights that choose a chain for plain words.

CLONES has a clone of each repository that the questions name, by its last name and at its commit.
"""

from __future__ import annotations

import argparse
import json
import os
import subprocess
import tempfile
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path
from statistics import mean

HERE = Path(__file__).resolve().parent
WEIGHTS = HERE.parent / "crates/slicegrep/src/engine/flow/weights.toml"
# A change must gain this share of the hops, or it is taken for noise.
LEAST_GAIN = 0.006


@dataclass(frozen=True)
class Question:
    tree: Path
    is_held_out: bool
    arguments: dict[str, list[str]]
    # The file and the text of each line that leads on.
    hops: list[tuple[str, str]]


@dataclass(frozen=True)
class Score:
    hops: float
    tokens: float


def load(clones: Path) -> list[Question]:
    questions = []
    for row in map(json.loads, (HERE / "flows.jsonl").read_text().splitlines()):
        tree, chain = clones / row["repository"].split("/")[1], row["chain"]
        if subprocess.check_output(["git", "-C", str(tree), "rev-parse", "HEAD"], text=True).strip() != row["commit"]:
            raise SystemExit(f"check out {row['commit']} in {tree}")
        start, end = (f"{step['file']}:{step['line']}" for step in (chain[0], chain[-1]))
        arguments = {"ends": [start, "--to", end], "end": [end], "words": [row["question"]]}
        lines = [(tree / step["file"]).read_text().split("\n")[step["calls_at"] - 1].strip() for step in chain[:-1]]
        questions.append(Question(tree, row["held_out"], arguments, [(s["file"], t) for s, t in zip(chain, lines)]))
    return questions


def score(executable: Path, questions: list[Question], family: str, variables: dict[str, str]) -> Score:
    def ask(question: Question) -> Score:
        command = [str(executable), "--flow", *question.arguments[family], "--budget", "2000"]
        done = subprocess.run(command, cwd=question.tree, env=variables, capture_output=True, text=True)
        if done.returncode > 1:
            raise SystemExit(f"{command}: {done.stderr}")
        shown = [file in done.stdout and line in done.stdout for file, line in question.hops]
        return Score(mean(shown), len(done.stdout) / 4)

    with ThreadPoolExecutor(os.cpu_count()) as pool:
        scores = list(pool.map(ask, questions))
    return Score(mean(one.hops for one in scores), mean(one.tokens for one in scores))


def fit(executable: Path, questions: list[Question], variables: dict[str, str]) -> None:
    """Doubles or halves one weight at a time, for as long as that gains."""

    def written(weights: dict[str, float]) -> str:
        return "".join(f"{name} = {value}\n" for name, value in weights.items())

    def hops(weights: dict[str, float]) -> float:
        return score(executable, questions, "words", {**variables, "SLICEGREP_FLOW_WEIGHTS": written(weights)}).hops

    weights = {line.split(" = ")[0]: float(line.split(" = ")[1]) for line in WEIGHTS.read_text().splitlines()}
    best = hops(weights)
    if hops({**weights, "hop": 100.0}) == best:
        raise SystemExit("the weights are not read; build with --features slicegrep/training")
    for name in weights:
        for factor in (2.0, 0.5):
            before = best
            while (gained := hops(tried := {**weights, name: weights[name] * factor})) >= best + LEAST_GAIN:
                weights, best = tried, gained
                print(f"{name} = {weights[name]}: {100 * best:.1f}%", flush=True)
            if best > before:
                break
    WEIGHTS.write_text(written(weights))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("executable", type=lambda path: Path(path).resolve())
    parser.add_argument("clones", type=Path, metavar="CLONES")
    parser.add_argument("--fit", action="store_true", help="one round, on the questions that are not held out")
    args = parser.parse_args()
    questions = load(args.clones)
    with tempfile.TemporaryDirectory() as cache:
        variables = {"SLICEGREP_CACHE_DIR": cache, **os.environ}
        for tree in sorted({question.tree for question in questions}):
            subprocess.run([args.executable, "--index", tree], env=variables, check=True, capture_output=True)
        if args.fit:
            return fit(args.executable, [question for question in questions if not question.is_held_out], variables)
        for label, is_held_out in (("fitted on", False), ("held out", True)):
            group = [question for question in questions if question.is_held_out == is_held_out]
            for family in ("ends", "end", "words"):
                found = score(args.executable, group, family, variables)
                print(f"{label:10}{len(group):4} {family:6}{100 * found.hops:6.1f}% of hops{found.tokens:6.0f} tokens")


if __name__ == "__main__":
    main()
