"""The engine's side of training: its model file, and the program that emits its signals."""

from __future__ import annotations

import subprocess
from pathlib import Path

PROJECT = Path(__file__).resolve().parents[2]
MODEL = PROJECT / "crates/slicegrep/src/rank/learned/model.bin"


def build_emitter() -> Path:
    command = ["cargo", "build", "--release", "--features", "slicegrep/training", "--example", "emit_signals"]
    subprocess.run(command, cwd=PROJECT, check=True)
    return PROJECT / "target/release/examples/emit_signals"
