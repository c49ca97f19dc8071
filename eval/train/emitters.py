"""Builds the programs through which the engine hands its signals to a trainer."""

from __future__ import annotations

import subprocess
from pathlib import Path

PROJECT = Path(__file__).resolve().parents[2]


def build(example: str) -> Path:
    command = ["cargo", "build", "--release", "--features", "slicegrep/training", "--example", example]
    subprocess.run(command, cwd=PROJECT, check=True)
    return PROJECT / "target/release/examples" / example
