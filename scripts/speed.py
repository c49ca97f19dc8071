"""Times slicegrep beside ripgrep on the same patterns. The method is in docs/benchmarks.md."""

from __future__ import annotations

import argparse
import csv
import json
import os
import shutil
import subprocess
import tempfile
import time
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from statistics import median
from typing import Callable

from mcp_client import Server

# ripgrep is spared these, which would make it print most lines.
FILLER = {"and", "are", "between", "for", "how", "is", "the", "where"}
# slicegrep does not index a file until it has been at rest for this long.
SETTLING_SECONDS = 2.1


@dataclass(frozen=True)
class Run:
    seconds: float
    megabytes: float
    output: bytes


def run(tree: Path, *command: str | Path) -> Run:
    with tempfile.TemporaryFile() as output:
        started = time.perf_counter()
        process = subprocess.Popen(command, cwd=tree, stdin=subprocess.DEVNULL, stdout=output)
        _, status, usage = os.wait4(process.pid, 0)
        seconds = time.perf_counter() - started
        process.returncode = os.WEXITSTATUS(status) if os.WIFEXITED(status) else -1
        if process.returncode not in (0, 1):
            raise SystemExit(f"{command} failed in {tree}")
        output.seek(0)
        return Run(seconds, usage.ru_maxrss / 1024, output.read(1 << 26))


class Bench:
    def __init__(self, tree: Path, slicegrep: Path, ripgrep: str, runs: int, cache: Path) -> None:
        self.tree, self.slicegrep, self.ripgrep, self.runs, self.cache = tree, slicegrep, ripgrep, runs, cache

    def ours(self, *arguments: str) -> Run:
        return run(self.tree, self.slicegrep, *arguments)

    def theirs(self, kind: str, query: str) -> Run:
        words = [word for word in query.split() if word not in FILLER]
        return run(self.tree, self.ripgrep, "-i", "|".join(words) if kind == "question" else query, ".")

    def medians(self, *measures: Callable[[], float], runs: int = 0) -> list[float]:
        """In milliseconds. The runs alternate, so that a busy moment slows all alike."""
        rounds = [[measure() for measure in measures] for _ in range((runs or self.runs) + 1)]
        return [1000 * median(column) for column in zip(*rounds[1:])]

    def cold(self, query: str) -> float:
        shutil.rmtree(self.cache, ignore_errors=True)
        return self.ours(".", query).seconds

    def first_searches(self, lookup: str, question: str) -> None:
        scan, cold, asked = self.medians(
            lambda: self.theirs("look-up", lookup).seconds,
            lambda: self.cold(lookup),
            lambda: self.cold(question),
            runs=3,
        )
        print(f"empty cache: look-up {cold:.0f} ms (ripgrep {scan:.0f}), question {asked:.0f} ms")
        shutil.rmtree(self.cache, ignore_errors=True)
        built = self.ours("--index", ".")
        size = sum(file.stat().st_size for file in self.cache.rglob("*")) / 2**20
        files = os.fsdecode(run(self.tree, self.ripgrep, "--files", "--hidden", "-g", "!.git").output).splitlines()
        source = sum((self.tree / file).stat().st_size for file in files) / 2**20
        ratio = 1000 * built.seconds / scan
        print(f"--index: {built.seconds:.1f} s ({ratio:.0f} x ripgrep), {built.megabytes:.0f} MB of memory", end="")
        print(f", {size:.1f} MB on disk for {source:.1f} MB in {len(files)} files")

    def warm(self, server: Server, kind: str, query: str) -> tuple[float, float]:
        """The command's and the server's time, each over ripgrep's."""
        theirs, ours, served = self.medians(
            lambda: self.theirs(kind, query).seconds,
            lambda: self.ours(".", query).seconds,
            lambda: timed(server, query),
        )
        report = self.ours("--json", "--budget", "2000", ".", query)
        matches, lines = json.loads(report.output)["total_matches"], self.theirs(kind, query).output.count(b"\n")
        cells = [f"{theirs:.1f}", f"{ours:.1f}", f"{ours / theirs:.2f}", f"{served:.1f}", f"{served / theirs:.3f}"]
        print("", query, *cells, f"{report.megabytes:.0f}", lines, matches, "", sep=" | ", flush=True)
        return ours / theirs, served / theirs

    def after_an_edit(self, server: Server, query: str) -> None:
        """Writes a file's own bytes back to it, which changes its stamp alone."""
        file = self.tree / json.loads(self.ours("--json", "--budget", "2000", ".", query).output)["chunks"][0]["file"]

        def edited(measure: Callable[[], float]) -> float:
            file.write_bytes(file.read_bytes())
            return measure()

        for way, measure in ("command", lambda: self.ours(".", query).seconds), ("MCP", lambda: timed(server, query)):
            warm, after = self.medians(measure, partial(edited, measure))
            print(f"after an edit, {way}: {after - warm:+.1f} ms")


def timed(server: Server, query: str) -> float:
    started = time.perf_counter()
    server.search(".", query)
    return time.perf_counter() - started


def measure_tree(bench: Bench, queries: list[tuple[str, str]]) -> None:
    lookup, question = (next(query for kind, query in queries if kind == wanted) for wanted in ("look-up", "question"))
    time.sleep(SETTLING_SECONDS)
    bench.first_searches(lookup, question)
    print("\n| query | ripgrep ms | command ms | ratio | MCP ms | ratio | MB | ripgrep's lines | matches |")
    with Server(bench.slicegrep.with_name("slicegrep-mcp"), bench.tree) as server:
        ratios = [(kind, *bench.warm(server, kind, query)) for kind, query in queries]
        bench.after_an_edit(server, lookup)
    for name, kind, at in ("look-up", "look-up", 0), ("question", "question", 0), ("MCP look-up", "look-up", 1):
        values = [pair[at] for of, *pair in ratios if of == kind]
        print(f"{name}: median {median(values):.3f}, worst {max(values):.3f}")
    everything = bench.ours(".", "e")
    print(f"a pattern on nearly every line: {everything.seconds:.1f} s, {everything.megabytes:.0f} MB")


def main() -> None:
    here = Path(__file__).resolve().parent
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("trees", type=Path, nargs="+", help="folders named as in the table of queries")
    parser.add_argument("--queries", type=Path, default=here / "speed.tsv")
    parser.add_argument("--slicegrep", type=Path, default=here.parent / "target/release/slicegrep")
    parser.add_argument("--ripgrep", default="rg")
    parser.add_argument("--runs", type=int, default=11)
    arguments = parser.parse_args()
    with arguments.queries.open(encoding="utf-8") as table:
        rows = list(csv.DictReader(table, delimiter="\t"))
    print(run(here, arguments.ripgrep, "--version").output.decode().splitlines()[0], f"on {os.cpu_count()} cores")
    for tree in map(Path.resolve, arguments.trees):
        queries = [(row["kind"], row["query"]) for row in rows if row["tree"] == tree.name]
        if not queries:
            parser.error(f"{arguments.queries} has no queries for {tree.name}")
        print(f"\n## {tree.name}")
        with tempfile.TemporaryDirectory() as scratch:
            cache = Path(scratch, "cache")
            os.environ["SLICEGREP_CACHE_DIR"] = str(cache)
            measure_tree(Bench(tree, arguments.slicegrep.resolve(), arguments.ripgrep, arguments.runs, cache), queries)


if __name__ == "__main__":
    main()
