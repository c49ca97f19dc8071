"""Outcomes as a Markdown table."""

from __future__ import annotations

import math
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from statistics import fmean

from .play import Outcome

Z_95 = 1.96


def interval(rate: float, count: int) -> tuple[float, float]:
    """Wilson's 95% interval, which unlike the normal one stays sound near 0 and 1."""
    spread = Z_95**2 / count
    centre = rate + spread / 2
    margin = math.sqrt(spread * rate * (1 - rate) + spread**2 / 4)
    return max((centre - margin) / (1 + spread), 0), min((centre + margin) / (1 + spread), 1)


def table(outcomes: Sequence[Outcome], by: str) -> str:
    """A row for each system and each value of the field `by`, and a total for each system."""
    rows = []
    for system, played in _grouped(outcomes, "system").items():
        groups = list(_grouped(played, by).items())
        if len(groups) > 1:
            groups.append(("all", played))
        rows += [{"system": system, by: name, **_figures(group)} for name, group in groups]
    failures = Counter(outcome.system for outcome in outcomes if outcome.failed)
    notes = [
        f"\n{system} failed on {count} of its tasks, scored as empty answers." for system, count in failures.items()
    ]
    return "\n".join(_markdown(rows) + notes)


def _grouped(outcomes: Iterable[Outcome], field: str) -> dict[str, list[Outcome]]:
    groups = defaultdict(list)
    for outcome in outcomes:
        groups[getattr(outcome, field)].append(outcome)
    return groups


def _figures(group: list[Outcome]) -> dict[str, str]:
    low, high = interval(fmean(o.hit for o in group), len(group))
    figures = {
        "tasks": str(len(group)),
        "hit %": _percent(o.hit for o in group),
        "95% interval": f"{100 * low:.1f}-{100 * high:.1f}",
        "coverage %": _percent(o.coverage for o in group),
        "first file %": _percent(o.first_file for o in group),
        "NDCG": f"{fmean(o.ndcg for o in group):.3f}",
        "tokens": f"{fmean(o.tokens for o in group):.0f}",
        "calls": f"{fmean(o.calls for o in group):.1f}",
    }
    if readings := [o.reading for o in group if o.reading]:
        figures["named first %"] = _percent(r.first_right for r in readings)
        figures["recall %"] = _percent(r.recall for r in readings)
        figures["precision %"] = _percent(r.precision for r in readings)
    return figures


def _percent(shares: Iterable[float]) -> str:
    return f"{100 * fmean(shares):.1f}"


def _markdown(rows: list[dict[str, str]]) -> list[str]:
    """The first two columns are names; the rest are figures, aligned right."""
    columns = []
    for index, title in enumerate(rows[0]):
        cells = [row[title] for row in rows]
        width = max(map(len, [title, *cells]))
        pad, rule = (str.ljust, "-" * width) if index < 2 else (str.rjust, ":".rjust(width, "-"))
        columns.append([pad(cell, width) for cell in (title, rule, *cells)])
    return [f"| {' | '.join(line)} |" for line in zip(*columns, strict=True)]
