"""Scores a model on repositories that it was not trained on, with a simulated packer.

The simulation is for comparing models. Published hit rates come from the real command.
"""

from __future__ import annotations

from collections import defaultdict
from dataclasses import dataclass, replace
from functools import cache
from statistics import mean

import lightgbm
import numpy as np

from eval.suites.scoring import file_ndcg

from .file_prior import FAMILIES, fit_weights, reweigh
from .fit import FIRST_TREES, fit, hide
from .samples import FILE, FIRST, LAST, TOKENS, Floats, Indexes, Sample

FOLDS = 3
FINALISTS = 320
HEADER_TOKENS, MARGIN_TOKENS, FRAME_TOKENS, OVERHEAD = 24, 60, 60, 20


@dataclass(frozen=True)
class Outcome:
    corpus: str
    family: str
    hit: bool
    first_file: bool
    five_files: bool
    ndcg: float


def chances(booster: lightgbm.Booster, signals: Floats, priors: Floats) -> tuple[Indexes, Floats]:
    """The finalists, best first, and their chances."""
    rough = np.asarray(booster.predict(signals, raw_score=True, num_iteration=FIRST_TREES, num_threads=1))
    finalists = np.argsort(-rough - priors)[:FINALISTS]
    scores = np.asarray(booster.predict(signals[finalists], raw_score=True, num_threads=1)) + priors[finalists]
    order = np.argsort(-scores)
    odds = np.exp(scores[order] - scores.max()).astype(np.float32)
    return finalists[order], odds / odds.sum()


def play(sample: Sample, chance: Floats) -> Outcome:
    task, places = sample.task, sample.places.astype(int)
    room = (8000 if "\n" in task.query else 2000) - FRAME_TOKENS
    shown: dict[int, set[int]] = defaultdict(set)
    for at in np.argsort(-chance / (places[:, TOKENS] + HEADER_TOKENS + MARGIN_TOKENS + OVERHEAD))[:150]:
        lines, first, last = shown[places[at, FILE]], places[at, FIRST], places[at, LAST]
        touching = (first - 2 in lines) + (last + 2 in lines)
        price = places[at, TOKENS] + (HEADER_TOKENS + MARGIN_TOKENS) * (1 - touching)
        if price <= room:
            room -= price
            lines.update(range(first - 4, last + 5))
    of_files = np.bincount(places[:, FILE], chance)
    slices = [(sample.files[file], shown[file]) for file in np.argsort(-of_files) if shown[file]]
    met = [
        any(path == span.path and (not span.first or {span.first, span.last} <= lines) for path, lines in slices)
        for span, *_ in task.needs
    ]
    among = [any(span.path == path for span, *_ in task.needs for path, _ in slices[:count]) for count in (1, 5)]
    return Outcome(sample.corpus, task.family, mean(met) >= task.quorum, among[0], among[1], file_ndcg(task, slices))


def held_out_chances(samples: list[Sample], hidden: tuple[str, ...] = ()) -> list[tuple[Sample, Floats]]:
    """Each sample cut to its finalists, with their chances under trees that never saw its repository."""
    names, scored = sorted({sample.corpus for sample in samples}), []
    for left_out in (names[fold::FOLDS] for fold in range(min(FOLDS, len(names)))):
        booster = fit([sample for sample in samples if sample.corpus not in left_out], hidden)
        for sample in (sample for sample in samples if sample.corpus in left_out and len(sample.places)):
            rows, chance = chances(booster, hide(sample.signals, sample.names, hidden), sample.priors())
            scored.append((replace(sample, places=sample.places[rows], signals=sample.signals[rows]), chance))
    return scored


def held_out(scored: list[tuple[Sample, Floats]]) -> list[Outcome]:
    """The order of files, too, is fitted without the repository that it is scored on."""

    @cache
    def weights(family: str, corpus: str) -> Floats:
        return fit_weights([task for task in scored if task[0].task.family == family and task[0].corpus != corpus])

    def final(sample: Sample, chance: Floats) -> Floats:
        family = sample.task.family
        return reweigh(sample, chance, weights(family, sample.corpus)) if family in FAMILIES else chance

    return [play(sample, final(sample, chance)) for sample, chance in scored]


def summary(outcomes: list[Outcome]) -> str:
    def describe(family: str) -> str:
        group = [outcome for outcome in outcomes if outcome.family == family]
        if family == "question":
            return f"question NDCG {mean(o.ndcg for o in group):.3f} (n={len(group)})"
        hit, first, five = (100 * mean(getattr(o, key) for o in group) for key in ("hit", "first_file", "five_files"))
        evenly = 100 * mean(mean(o.first_file for o in group if o.corpus == name) for name in {o.corpus for o in group})
        files = f"first file {first:.1f} ({evenly:.1f} by repository), five {five:.1f}"
        return f"{family} {hit:.1f}, {files} (n={len(group)})"

    return "\n".join(map(describe, sorted({outcome.family for outcome in outcomes})))
