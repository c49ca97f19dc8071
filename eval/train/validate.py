"""Scores a model on repositories that it was not trained on, with a simulated packer.

The simulation is for comparing models. Published hit rates come from the real command.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from statistics import mean

import lightgbm
import numpy as np

from eval.suites.scoring import file_ndcg, starts_in_right_file

from .fit import FIRST_TREES, fit, hide
from .samples import FILE, FIRST, LAST, TOKENS, Floats, Indexes, Sample

FOLDS = 3
FINALISTS = 320
HEADER_TOKENS, MARGIN_TOKENS, FRAME_TOKENS, OVERHEAD = 24, 60, 60, 20


@dataclass(frozen=True)
class Outcome:
    family: str
    hit: bool
    first_file: bool
    ndcg: float


def chances(booster: lightgbm.Booster, signals: Floats) -> tuple[Indexes, Floats]:
    """The finalists, best first, and their chances."""
    rough = np.asarray(booster.predict(signals, raw_score=True, num_iteration=FIRST_TREES, num_threads=1))
    finalists = np.argsort(-rough)[:FINALISTS]
    scores = np.asarray(booster.predict(signals[finalists], raw_score=True, num_threads=1))
    order = np.argsort(-scores)
    odds = np.exp(scores[order] - scores.max()).astype(np.float32)
    return finalists[order], odds / odds.sum()


def play(sample: Sample, rows: Indexes, chance: Floats) -> Outcome:
    task, places = sample.task, sample.places[rows].astype(int)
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
    return Outcome(task.family, mean(met) >= task.quorum, starts_in_right_file(task, slices), file_ndcg(task, slices))


def held_out_chances(samples: list[Sample], hidden: tuple[str, ...] = ()) -> Iterator[tuple[Sample, Indexes, Floats]]:
    """Every sample's finalists and their chances, under a model that never saw its repository."""
    names = sorted({sample.corpus for sample in samples})
    for left_out in (names[fold::FOLDS] for fold in range(min(FOLDS, len(names)))):
        booster = fit([sample for sample in samples if sample.corpus not in left_out], hidden)
        for sample in (sample for sample in samples if sample.corpus in left_out):
            if len(sample.places):
                yield sample, *chances(booster, hide(sample.signals, sample.names, hidden))
            else:
                yield sample, np.zeros(0, np.intp), np.zeros(0, np.float32)


def held_out(samples: list[Sample], hidden: tuple[str, ...] = ()) -> list[Outcome]:
    return [
        play(sample, rows, chance) if len(rows) else Outcome(sample.task.family, False, False, 0.0)
        for sample, rows, chance in held_out_chances(samples, hidden)
    ]


def summary(outcomes: list[Outcome]) -> str:
    def describe(family: str) -> str:
        group = [outcome for outcome in outcomes if outcome.family == family]
        if family == "question":
            return f"question NDCG {mean(o.ndcg for o in group):.3f} (n={len(group)})"
        hit, first = 100 * mean(o.hit for o in group), 100 * mean(o.first_file for o in group)
        return f"{family} {hit:.1f}, first file {first:.1f} (n={len(group)})"

    return "; ".join(map(describe, sorted({outcome.family for outcome in outcomes})))
