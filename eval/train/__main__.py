"""Retrains the ranker on every clone in a folder, at its HEAD, and rewrites the engine's model."""

from __future__ import annotations

import argparse
import subprocess
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from pathlib import Path

from eval import clones

from . import samples
from .file_prior import fit_file_prior
from .fit import encode, fit
from .validate import held_out, summary

PROJECT = Path(__file__).resolve().parents[2]
MODEL = PROJECT / "crates/slicegrep/src/rank/learned/model.bin"


def build_emitter() -> Path:
    command = ["cargo", "build", "--release", "--features", "slicegrep/training", "--example", "emit_signals"]
    subprocess.run(command, cwd=PROJECT, check=True)
    return PROJECT / "target/release/examples/emit_signals"


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m eval.train", description=__doc__)
    parser.add_argument("--corpora", type=Path, required=True, help="folder of full clones")
    parser.add_argument("--work", type=Path, required=True, help="folder for checkouts and signals (a few GB)")
    parser.add_argument("--questions", type=Path, help="labelled questions, as JSON Lines")
    parser.add_argument("--reuse", action="store_true", help="take the signals that --work already holds")
    parser.add_argument("--file-prior", action="store_true", help="fit only the weights that order a question's files")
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
    if args.file_prior:
        MODEL.with_name("file_prior.weights").write_text(f"{fit_file_prior(collected)}\n")
    elif args.validate is None:
        MODEL.write_bytes(encode(fit(collected)))
        print(f"trained on {len(collected)} tasks of {len(corpora)} repositories")
    elif not args.validate:
        print(summary(held_out(collected)))
    for prefix in args.validate or []:
        print(f"without {prefix}: {summary(held_out(collected, (prefix,)))}", flush=True)


if __name__ == "__main__":
    main()
