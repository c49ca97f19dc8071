"""Draws hits against tokens, with a line for each system and a point for each saved run."""

from __future__ import annotations

import argparse
import json
from collections import defaultdict
from pathlib import Path
from statistics import mean


def curves(runs: list[Path]) -> dict[str, list[tuple[float, float]]]:
    """By system, the mean tokens and the percentage of hits in each run."""
    points = defaultdict(list)
    for run in runs:
        outcomes = defaultdict(list)
        for outcome in map(json.loads, run.read_text(encoding="utf-8").splitlines()):
            outcomes[outcome["system"]].append(outcome)
        for system, own in outcomes.items():
            points[system].append((mean(it["tokens"] for it in own), 100 * mean(it["hit"] for it in own)))
    return {system: sorted(own) for system, own in points.items()}


def draw(points: dict[str, list[tuple[float, float]]], title: str, picture: Path) -> None:
    from matplotlib.figure import Figure

    figure = Figure(figsize=(7, 4), dpi=110, layout="constrained")
    axes = figure.subplots()
    for system, own in points.items():
        axes.plot(*zip(*own, strict=True), marker="o", label=system, linewidth=3 if system == "slicegrep" else 1.5)
    axes.set(title=title, xlabel="Tokens printed", ylabel="Hits, %", xlim=0, ylim=0)
    axes.grid(alpha=0.3)
    axes.legend()
    figure.savefig(picture)


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m eval.plot", description=f"{__doc__} Needs matplotlib.")
    parser.add_argument("picture", type=Path, help="a .png or .svg file to write")
    parser.add_argument("runs", type=Path, nargs="+", help="files from `python -m eval --save`, one for each budget")
    parser.add_argument("--title", default="")
    args = parser.parse_args()
    points = curves(args.runs)
    draw(points, args.title, args.picture)
    for system, own in points.items():
        print(f"{system}:", ", ".join(f"{hits:.1f}% at {tokens:.0f}" for tokens, hits in own))


if __name__ == "__main__":
    main()
