"""Scores slicegrep and its baselines on clones of public repositories. See docs/evaluation.md."""

from __future__ import annotations

import argparse
import json
import os
import shlex
import subprocess
import sys
import tempfile
from collections.abc import Iterator, Sequence
from contextlib import ExitStack
from dataclasses import asdict
from pathlib import Path

from . import clones, summary, systems
from .play import Outcome, Rules, play
from .suites.corpus import check_out
from .suites.task import TIERS
from .tasks import DEFAULT_LIMIT, MINED, Selection

PROJECT = Path(__file__).resolve().parent.parent


def main(arguments: Sequence[str] | None = None) -> None:
    parser = _parser()
    args = parser.parse_args(arguments)
    if args.suite not in MINED and not args.data:
        parser.error(f"the {args.suite} suite needs --data")
    try:
        outcomes = _collect(args)
    except subprocess.CalledProcessError as error:
        cause = error.stderr.decode(errors="replace").strip()
        raise SystemExit(f"{shlex.join(map(str, error.cmd))} exited with {error.returncode}: {cause}") from None
    except (OSError, subprocess.TimeoutExpired) as error:
        raise SystemExit(str(error)) from None
    if not outcomes:
        raise SystemExit("no tasks: check --family and --tier, and that the clones have their history")
    print(summary.table(outcomes, args.by))


def _collect(args: argparse.Namespace) -> list[Outcome]:
    outcomes = []
    with ExitStack() as stack:
        scratch = Path(stack.enter_context(tempfile.TemporaryDirectory())).resolve()
        saved = None
        for outcome in _outcomes(args, scratch):
            outcomes.append(outcome)
            if args.save:
                # Opened late, so that a mistyped option does not wipe an earlier run's file.
                saved = saved or stack.enter_context(args.save.open("w", encoding="utf-8"))
                print(json.dumps(asdict(outcome)), file=saved, flush=True)
    return outcomes


def _outcomes(args: argparse.Namespace, scratch: Path) -> Iterator[Outcome]:
    programs = {"slicegrep": args.slicegrep, "probe": args.probe}
    searches = {spec: systems.create(spec, programs, scratch) for spec in args.system}
    selection = Selection(args.suite, args.tier, args.limit or DEFAULT_LIMIT[args.suite], args.data, args.cache)
    rules = Rules(args.budget, args.rounds, args.reader)
    for corpus in clones.find(args.corpora, args.data, args.suite, args.only):
        with tempfile.TemporaryDirectory(dir=scratch) as parent:
            tree = corpus.clone(Path(parent))
            check_out(tree, corpus.commit)
            tasks = [task for task in selection.tasks(corpus, tree) if not args.family or task.family in args.family]
            print(f"{corpus.name} ({corpus.language}, {corpus.commit[:10]}): {len(tasks)} tasks", file=sys.stderr)
            yield from play(corpus.name, tree, tasks, searches, rules)


def _positive(text: str) -> int:
    if not text.isdecimal() or not int(text):
        raise argparse.ArgumentTypeError(f"{text!r} is not a positive whole number")
    return int(text)


def _parser() -> argparse.ArgumentParser:
    cache = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache", "slicegrep-eval")
    parser = argparse.ArgumentParser(prog="python -m eval", description=__doc__)

    add = parser.add_argument_group("tasks").add_argument
    add("suite", choices=DEFAULT_LIMIT)
    add("--corpora", type=Path, required=True, metavar="DIR", help="a folder of full clones")
    add("--data", type=Path, metavar="DIR", help="holds corpora.tsv, reports.jsonl and questions.jsonl")
    add("--only", nargs="+", default=[], metavar="NAME", help="corpus names or languages")
    add("--family", nargs="+", default=[], metavar="NAME", help="keep only these families of task")
    add("--tier", choices=TIERS, default="tune", help="default: tune")
    add("--limit", type=_positive, metavar="N", help="tasks per corpus and family")
    add("--cache", type=Path, default=cache, metavar="DIR", help="where mined tasks are kept")

    add = parser.add_argument_group("systems").add_argument
    names = ", ".join(systems.SYSTEMS)
    add("--system", nargs="+", default=["slicegrep"], metavar="SPEC", help=f"{names}; or slicegrep:HISTORY=off,...")
    add("--slicegrep", default=str(PROJECT / "target/release/slicegrep"), metavar="PATH", help="its executable")
    add("--probe", default="probe", metavar="PATH", help="Probe's executable")
    add("--budget", type=_positive, default=2000, metavar="N", help="tokens per round; default: 2000")
    add("--rounds", type=int, choices=(1, 2), default=1, help="2 searches again with a refined query")
    add("--reader", type=shlex.split, default=[], metavar="COMMAND", help="names the files to change from the context")

    add = parser.add_argument_group("output").add_argument
    add("--by", choices=("family", "corpus"), default="family", help="the rows under each system; default: family")
    add("--save", type=Path, metavar="FILE", help="write each outcome here, as JSON Lines")
    return parser
