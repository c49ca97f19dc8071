"""Checks the engine's vectors against those of the Python package model2vec, for one model."""

from __future__ import annotations

import argparse
import json
import subprocess
import sys
from pathlib import Path

import numpy as np
from model2vec import StaticModel

TOLERANCE = 1e-3
PROJECT = Path(__file__).resolve().parent.parent


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("model", type=Path, help="a model's folder")
    model = parser.parse_args().model.resolve()
    files = sorted([*PROJECT.glob("crates/**/*.rs"), *PROJECT.glob("docs/*.md")])
    texts = [part for file in files for part in file.read_text(encoding="utf-8").split("\n\n")]
    texts += ["", "Größe, café, 解析配置 🙂", "word " * 2000]
    command = ["cargo", "run", "--quiet", "--release", "--features", "slicegrep/training", "--example", "emit_vectors"]
    output = subprocess.check_output([*command, "--", str(model)], input=json.dumps(texts).encode(), cwd=PROJECT)
    theirs = StaticModel.from_pretrained(str(model)).encode(texts)
    gaps = np.abs(np.array(json.loads(output)) - theirs).max(axis=1)
    print(f"{len(texts)} texts, {(gaps > TOLERANCE).sum()} differ; largest difference in a component: {gaps.max():.1e}")
    sys.exit(1 if gaps.max() > TOLERANCE else 0)


if __name__ == "__main__":
    main()
