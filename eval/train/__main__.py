"""Retrains the ranker on the listed clones in a folder, at their HEADs, and rewrites the engine's model."""

from __future__ import annotations

import argparse
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from pathlib import Path

from . import samples
from .emitters import PROJECT, build
from .file_prior import FAMILIES, fit_weights
from .fit import encode, fit
from .repositories import training_corpora
from .validate import held_out, held_out_chances, summary

MODEL = PROJECT / "crates/slicegrep/src/rank/learned/model.bin"


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m eval.train", description=__doc__)
    parser.add_argument("--corpora", type=Path, required=True, help="folder of full clones")
    parser.add_argument("--work", type=Path, required=True, help="folder for checkouts and signals (a few GB)")
    parser.add_argument("--data", type=Path, help="folder of reports.jsonl and questions.jsonl")
    parser.add_argument("--reuse", action="store_true", help="take the signals that --work already holds")
    parser.add_argument(
        "--validate",
        nargs="*",
        metavar="PREFIX",
        help="write no model: score it on held-out repositories, whole or without the signals of each PREFIX",
    )
    args = parser.parse_args()
    work = args.work.resolve()
    work.mkdir(parents=True, exist_ok=True)
    corpora = training_corpora(args.corpora)
    if not args.reuse:
        collect = partial(samples.collect, emitter=build("emit_signals"), work=work, data=args.data)
        with ProcessPoolExecutor() as pool:
            list(pool.map(collect, reversed(corpora)))
    collected = [sample for corpus in corpora for sample in samples.load(corpus, work)]
    if args.validate:
        for prefix in args.validate:
            print(f"without {prefix}:\n{summary(held_out(held_out_chances(collected, (prefix,))))}", flush=True)
        return
    scored = held_out_chances(collected)
    print(summary(held_out(scored)))
    if args.validate is None:
        # The chances come from trees that never saw the repository: those that did know its answers.
        weights = [fit_weights([task for task in scored if task[0].task.family == family]) for family in FAMILIES]
        MODEL.with_name("file_prior.weights").write_text(f"{[[round(float(w), 2) for w in row] for row in weights]}\n")
        MODEL.write_bytes(encode(fit(collected)))
        print(f"trained on {len(collected)} tasks of {len(corpora)} repositories")


if __name__ == "__main__":
    main()
