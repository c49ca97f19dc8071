"""Retrains the ranker on every clone in a folder, at its HEAD, and rewrites the engine's model."""

from __future__ import annotations

import argparse
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from pathlib import Path

from eval import clones

from . import samples
from .engine import MODEL, build_emitter
from .fit import encode, fit
from .validate import held_out, summary


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m eval.train", description=__doc__)
    parser.add_argument("--corpora", type=Path, required=True, help="folder of full clones")
    parser.add_argument("--work", type=Path, required=True, help="folder for checkouts and signals (a few GB)")
    parser.add_argument("--questions", type=Path, help="labelled questions, as JSON Lines")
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
    corpora = clones.find(args.corpora, None, "change", [])
    if not args.reuse:
        collect = partial(samples.collect, emitter=build_emitter(), work=work, questions=args.questions)
        with ProcessPoolExecutor() as pool:
            list(pool.map(collect, reversed(corpora)))
    collected = [sample for corpus in corpora for sample in samples.load(corpus, work)]
    if args.validate is None:
        MODEL.write_bytes(encode(fit(collected)))
        print(f"trained on {len(collected)} tasks of {len(corpora)} repositories")
    elif not args.validate:
        print(summary(held_out(collected)))
    for prefix in args.validate or []:
        print(f"without {prefix}: {summary(held_out(collected, (prefix,)))}", flush=True)


if __name__ == "__main__":
    main()
