"""Fits the weights that order the files of a question, and those of a bug report."""

from __future__ import annotations

from collections import Counter

import numpy as np

from .samples import FILE, Floats, Sample

FAMILIES = ("question", "issue")
STEPS = 12
# Keeps the weights near those that change nothing, as there are few such tasks.
PENALTY = 0.003


def features(sample: Sample, chance: Floats) -> tuple[Floats, Floats]:
    """A row for each file, as rank/learned/file_prior.rs has it, and whether the file is an answer."""
    wanted = {span.path for need in sample.task.needs for span in need}
    heeds_class = 1 - sample.signal("query_asks_tests")
    classes = [sample.signal(name) * heeds_class for name in ("file_is_test", "file_is_source")]
    named = np.sqrt(sample.signal("name_file_coverage")) * sample.signal("name_file_share")
    others = map(sample.signal, ["name_coverage", "pointed_frame", "pointed_path", "pointed_error"])
    signals = np.stack([np.log(chance), *classes, named, *others], axis=1)
    files = np.unique(sample.places[:, FILE])
    owns = [sample.places[:, FILE] == file for file in files]
    rows = [[np.log(chance[own].sum()), *signals[own].max(axis=0)] for own in owns]
    return np.array(rows, np.float32), np.array([sample.files[int(file)] in wanted for file in files], np.float32)


def fit_weights(tasks: list[tuple[Sample, Floats]]) -> Floats:
    """Newton's method on a softmax over each task's files. A repository with many tasks counts less for each."""
    counts = Counter(sample.corpus for sample, _ in tasks)
    cases = [(*features(sample, chance), counts[sample.corpus] ** -0.5) for sample, chance in tasks]
    cases = [case for case in cases if case[1].any()]
    neutral = np.eye(1, cases[0][0].shape[1]).ravel()
    weights, total = neutral.copy(), sum(share for _, _, share in cases)
    for _ in range(STEPS):
        gradient, curvature = PENALTY * (weights - neutral), PENALTY * np.eye(len(weights))
        for rows, labels, share in cases:
            odds = np.exp(rows @ weights)
            chances = odds / odds.sum()
            centred = rows - chances @ rows
            gradient += share / total * (chances - odds * labels / (odds @ labels)) @ rows
            curvature += share / total * (centred.T * chances) @ centred
        weights -= np.linalg.solve(curvature, gradient)
    return weights.astype(np.float32)


def reweigh(sample: Sample, chance: Floats, weights: Floats) -> Floats:
    """The units' chances, scaled so that each file has the chance that `weights` give it."""
    _, files = np.unique(sample.places[:, FILE], return_inverse=True)
    odds = np.exp(features(sample, chance)[0] @ weights)
    return np.asarray(chance * (odds / odds.sum() / np.bincount(files, chance))[files], np.float32)
