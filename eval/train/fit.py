"""Fits boosted trees so that a softmax over one task's units gives each its share of the answer."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

import lightgbm
import numpy as np

from eval.suites.changes import MARGIN

from .samples import FIRST, LAST, Floats, Indexes, Sample

DEPTH = 5
TREES = 360
# The engine drops most units after the first trees, so those take long steps.
FIRST_TREES = 24
FIRST_RATE, RATE = 0.25, 0.06
PARAMETERS: dict[str, Any] = {
    "max_depth": DEPTH,
    "num_leaves": 20,
    "min_data_in_leaf": 150,
    "min_sum_hessian_in_leaf": 2.0,
    "lambda_l2": 20.0,
    "max_delta_step": 1.5,
    "feature_fraction": 0.3,
    "max_bin": 63,
    "use_missing": False,
    "deterministic": True,
    "force_col_wise": True,
    "seed": 1,
    "verbose": -1,
}
FAMILY_WEIGHTS = {"terms": 1.0, "message": 1.0, "issue": 4.0, "concept": 0.7, "question": 3.0}
# The share of tasks that is learnt without history, as many searches lack it.
WITHOUT_HISTORY = 0.15
# The engine applies these by rule.
UNLEARNT = ("dense", "pointed")
BEST_BY_TEXT, BEST_BY_HISTORY, DRAWN = 70, 25, 60


def labels(sample: Sample) -> Floats:
    """Each unit's share of the task's needs."""
    shares = np.zeros(len(sample.places), np.float32)
    first, last = sample.places[:, FIRST], sample.places[:, LAST]
    for span, *_ in sample.task.needs:
        in_file = sample.in_file(span.path)
        overlaps = in_file & (first <= span.last) & (last >= span.first)
        if not span.first:
            # Only the file is known, so its units share by how well they match.
            worth = in_file * sample.signal("text_blend") ** 6
        elif sample.task.family == "concept":
            worth = (overlaps * (1 + 3 * (first <= span.first))).astype(np.float32)
        else:
            start = span.first + MARGIN if span.first > 1 else 1
            inside = in_file & (first <= span.last - MARGIN) & (last >= start)
            worth = (inside if inside.any() else overlaps).astype(np.float32)
            # A hunk counts only when all of it is shown, which is less likely the more units it spans.
            shares += worth / max(worth.sum(), 1) ** 1.5
            continue
        shares += worth / max(worth.sum(), 1e-30)
    return shares / np.float32(len(sample.task.needs))


def hide(signals: Any, names: Sequence[str], prefixes: tuple[str, ...]) -> Floats:
    is_kept = np.array([not name.startswith(prefixes) for name in names], np.float32)
    return np.asarray(signals * is_kept, np.float32)


def _draw(sample: Sample, shares: Floats, rng: np.random.Generator) -> tuple[Indexes, Floats]:
    """The units worth learning from, and the logarithm of how many each stands for."""
    kept = shares > 1e-3
    kept[np.argsort(sample.signal("text_rank"))[:BEST_BY_TEXT]] = True
    past = sample.signal("history_definition_weeks") + sample.signal("history_unit_like_commits")
    kept[np.argsort(-past * (0.1 + sample.signal("text_blend")))[:BEST_BY_HISTORY]] = True
    rest = np.flatnonzero(~kept)
    drawn = rng.choice(rest, min(DRAWN, len(rest)), replace=False)
    stands_for = [0.0] * int(kept.sum()) + [np.log(max(len(rest), 1) / max(len(drawn), 1))] * len(drawn)
    return np.concatenate([np.flatnonzero(kept), drawn]), np.array(stands_for, np.float32)


def fit(samples: list[Sample], hidden: tuple[str, ...] = ()) -> lightgbm.Booster:
    """Signals whose names start with one of `hidden` are left out, for an ablation."""
    rng = np.random.default_rng(1)
    names = samples[0].names
    parts = []
    for sample in samples:
        shares = labels(sample) * FAMILY_WEIGHTS[sample.task.family]
        if shares.any():
            rows, offsets = _draw(sample, shares, rng)
            blind = ("history",) if rng.random() < WITHOUT_HISTORY else ()
            parts.append((hide(sample.signals[rows], names, UNLEARNT + hidden + blind), shares[rows], offsets))
    signals, targets, offsets = (np.concatenate(column) for column in zip(*parts, strict=True))
    sizes = np.array([len(part[1]) for part in parts])
    starts = np.cumsum(sizes) - sizes
    totals = np.repeat(np.add.reduceat(targets, starts), sizes)

    def softmax_loss(scores: Any, _: lightgbm.Dataset) -> tuple[Any, Any]:
        odds = np.exp(scores + offsets)
        chances = odds / np.repeat(np.add.reduceat(odds, starts), sizes)
        return totals * chances - targets, totals * chances * (1 - chances)

    rates = lightgbm.reset_parameter(learning_rate=[FIRST_RATE] * FIRST_TREES + [RATE] * (TREES - FIRST_TREES))
    data = lightgbm.Dataset(signals, feature_name=list(names), params=PARAMETERS)
    return lightgbm.train({**PARAMETERS, "objective": softmax_loss}, data, TREES, callbacks=[rates])


def encode(booster: lightgbm.Booster) -> bytes:
    """The model in the format that crates/slicegrep/src/rank/learned/model.rs describes."""
    inner = 2**DEPTH - 1
    encoded = [" ".join(booster.feature_name()).encode() + b"\n"]
    for tree in booster.dump_model()["tree_info"]:
        signals, thresholds = np.zeros(inner, np.uint8), np.full(inner, np.inf, "<f4")
        nodes = [tree["tree_structure"]]
        for at in range(inner):
            node = nodes[at]
            if "split_feature" in node:
                signals[at], thresholds[at] = node["split_feature"], node["threshold"]
            nodes += [node.get("left_child", node), node.get("right_child", node)]
        outputs = np.array([node.get("leaf_value", node.get("internal_value")) for node in nodes], "<f4")
        encoded += [signals.tobytes(), thresholds.tobytes(), outputs.tobytes()]
    return b"".join(encoded)
