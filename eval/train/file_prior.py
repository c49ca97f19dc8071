"""Fits the weights that order a question's files, and rewrites the engine's copy of them."""

from __future__ import annotations

import argparse
import tempfile
from pathlib import Path

import numpy as np

from eval import clones
from eval.suites import recorded

from .engine import MODEL, build_emitter
from .fit import DEPTH
from .samples import FILE, Floats, Sample, emit

STEPS, RATE = 3000, 0.3
# Keeps the weights small, as there are few questions.
PENALTY = 0.003


def scores(signals: Floats) -> Floats:
    """What the engine's trees give each row."""
    inner = 2**DEPTH - 1
    layout = np.dtype([("signal", "u1", inner), ("threshold", "<f4", inner), ("output", "<f4", 2 * inner + 1)])
    total, rows = np.zeros(len(signals), np.float32), np.arange(len(signals))
    for tree in np.frombuffer(MODEL.read_bytes().split(b"\n", 1)[1], layout):
        node = np.zeros(len(signals), np.intp)
        for _ in range(DEPTH):
            node = 2 * node + 1 + (signals[rows, tree["signal"][node]] > tree["threshold"][node])
        total += tree["output"][node]
    return total


def features(sample: Sample) -> tuple[Floats, Floats]:
    """A row for each file, as rank/learned/file_prior.rs has it, and whether the file is an answer."""
    odds = np.exp(scores(sample.signals))
    wanted = {span.path for need in sample.task.needs for span in need}
    is_test = sample.signal("file_is_test") * (1 - sample.signal("query_asks_tests"))
    named = np.sqrt(sample.signal("name_file_coverage")) * sample.signal("name_file_share")
    rows, labels = [], []
    for file in np.unique(sample.places[:, FILE]):
        own = sample.places[:, FILE] == file
        best = [signal[own].max() for signal in (is_test, named, sample.signal("name_coverage"))]
        rows.append([np.log(odds[own].sum() / odds.sum()), *best])
        labels.append(sample.files[int(file)] in wanted)
    return np.array(rows, np.float32), np.array(labels, np.float32)


def fit(tasks: list[tuple[Floats, Floats]]) -> list[float]:
    """Gradient descent on a softmax over each question's files."""
    weights = np.zeros(tasks[0][0].shape[1])
    for _ in range(STEPS):
        gradient = PENALTY * weights
        for rows, labels in tasks:
            odds = np.exp(rows @ weights)
            gradient += (odds / odds.sum() - labels / labels.sum()) @ rows / len(tasks)
        weights -= RATE * gradient
    return [round(float(weight), 2) for weight in weights]


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m eval.train.file_prior", description=__doc__)
    parser.add_argument("--corpora", type=Path, required=True, help="folder of full clones")
    parser.add_argument("--data", type=Path, required=True, help="folder with corpora.tsv and questions.jsonl")
    args = parser.parse_args()
    emitter, tasks = build_emitter(), []
    with tempfile.TemporaryDirectory() as work:
        for corpus in clones.find(args.corpora, args.data, "question", []):
            # A single word takes the look-up route, which no model ranks.
            asked = [it for it in recorded.questions(corpus, args.data / "questions.jsonl", 1000) if " " in it.query]
            samples = emit(corpus, asked, corpus.clone(Path(work)), emitter, Path(work))
            tasks += [features(sample) for sample in samples if len(sample.places)]
    weights = fit([task for task in tasks if task[1].any()])
    MODEL.with_name("file_prior.weights").write_text(f"{weights}\n")
    print(f"{weights} from {len(tasks)} questions")


if __name__ == "__main__":
    main()
