"""Fits the weights that order a question's files."""

from __future__ import annotations

import numpy as np

from .samples import FILE, Floats, Sample
from .validate import held_out_chances

STEPS, RATE = 3000, 0.3
# Keeps the weights small, as there are few questions.
PENALTY = 0.003


def features(sample: Sample, chance: Floats) -> tuple[Floats, Floats]:
    """A row for each file, as rank/learned/file_prior.rs has it, and whether the file is an answer."""
    wanted = {span.path for need in sample.task.needs for span in need}
    is_test = sample.signal("file_is_test") * (1 - sample.signal("query_asks_tests"))
    named = np.sqrt(sample.signal("name_file_coverage")) * sample.signal("name_file_share")
    rows, labels = [], []
    for file in np.unique(sample.places[chance > 0, FILE]):
        own = (sample.places[:, FILE] == file) & (chance > 0)
        best = [signal[own].max() for signal in (is_test, named, sample.signal("name_coverage"))]
        rows.append([np.log(chance[own].sum()), *best])
        labels.append(sample.files[int(file)] in wanted)
    return np.array(rows, np.float32), np.array(labels, np.float32)


def _descend(tasks: list[tuple[Floats, Floats]]) -> list[float]:
    """Gradient descent on a softmax over each question's files."""
    weights = np.zeros(tasks[0][0].shape[1])
    for _ in range(STEPS):
        gradient = PENALTY * weights
        for rows, labels in tasks:
            odds = np.exp(rows @ weights)
            gradient += (odds / odds.sum() - labels / labels.sum()) @ rows / len(tasks)
        weights -= RATE * gradient
    return [round(float(weight), 2) for weight in weights]


def fit_file_prior(samples: list[Sample]) -> list[float]:
    """The chances come from trees that never saw the repository: those that did know its answers."""
    tasks = []
    for sample, rows, finalists in held_out_chances(samples):
        if sample.task.family == "question" and len(rows):
            chance = np.zeros(len(sample.places), np.float32)
            chance[rows] = finalists
            tasks.append(features(sample, chance))
    return _descend([task for task in tasks if task[1].any()])
