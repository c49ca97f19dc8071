"""Runs the engine on each training task, and keeps the signals that it emits."""

from __future__ import annotations

import json
import os
import pickle
import subprocess
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from eval.suites.corpus import Corpus
from eval.suites.task import Task

from .tasks import training_tasks

Floats = NDArray[np.float32]
Indexes = NDArray[np.intp]

# The columns before the signals.
FILE, FIRST, LAST, TOKENS = range(4)


@dataclass(frozen=True)
class Sample:
    """One task, and a row for each unit that the ranker would choose from."""

    corpus: str
    task: Task
    names: tuple[str, ...]
    files: list[str]
    places: Floats
    signals: NDArray[np.float16]

    def signal(self, name: str) -> Floats:
        return self.signals[:, self.names.index(name)].astype(np.float32)

    def priors(self) -> Floats:
        """What the engine adds to the trees' scores by rule, but for its penalty on licence notices."""
        return self.signal("pointed_frame") + self.signal("pointed_path") + self.signal("pointed_error")

    def in_file(self, path: str) -> NDArray[np.bool_]:
        return np.isin(self.places[:, FILE], [at for at, file in enumerate(self.files) if file == path])


def collect(corpus: Corpus, emitter: Path, work: Path, data: Path | None) -> None:
    """Mined tasks stay in `work`, so that trying a new signal costs only this pass."""
    tree = work / corpus.name if (work / corpus.name).exists() else corpus.clone(work)
    mined = work / f"{corpus.name}-{corpus.commit}.tasks"
    if not mined.exists():
        mined.write_bytes(pickle.dumps(list(training_tasks(corpus, tree, data))))
    environment = {**os.environ, "SLICEGREP_CACHE_DIR": str(work / "cache"), "SLICEGREP_HISTORY": "full"}
    samples = []
    with subprocess.Popen([emitter], stdin=subprocess.PIPE, stdout=subprocess.PIPE, env=environment) as engine:
        assert engine.stdin and engine.stdout
        for task in pickle.loads(mined.read_bytes()):
            engine.stdin.write(json.dumps([str(tree), task.commit, task.scope, task.query]).encode() + b"\n")
            engine.stdin.flush()
            head = json.loads(engine.stdout.readline())
            names = tuple(head["names"])
            rows = np.frombuffer(engine.stdout.read(4 * head["floats"]), "<f4").reshape(-1, 4 + len(names))
            # Half the precision halves the memory, and is finer than the trees' bins.
            signals = rows[:, 4:].clip(max=np.finfo(np.float16).max).astype(np.float16)
            samples.append(Sample(corpus.name, task, names, head["files"], rows[:, :4].copy(), signals))
    with (work / f"{corpus.name}.samples").open("wb") as file:
        pickle.dump(samples, file)


def load(corpus: Corpus, work: Path) -> list[Sample]:
    with (work / f"{corpus.name}.samples").open("rb") as file:
        samples: list[Sample] = pickle.load(file)
    return samples
