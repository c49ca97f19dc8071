"""Times slicegrep beside ripgrep on the same patterns. The method is in docs/benchmarks.md."""

from __future__ import annotations

import argparse
import csv
import json
import os
import re
import shutil
import subprocess
import tempfile
import time
from collections import defaultdict
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from statistics import median
from typing import Callable

from mcp_client import Server

# ripgrep is spared these, which would make it print most lines.
FILLER = {"and", "are", "between", "for", "how", "is", "the", "where"}
# slicegrep does not index a file that was written less than two seconds ago.
SETTLING_SECONDS = 2.1
# A larger tree takes too long to commit and check out.
MOST_FILES_FOR_A_WORKTREE = 20_000
LONG_LIST = 700
# For each kind of query, the options that it is searched with.
AGENT_SEARCHES: dict[str, dict[str, list[str]]] = {
    "names": {"--lines 'a|b|c'": ["--lines"], "the same as slices": []},
    "uses": {"--uses": ["--uses"]},
    "question": {"a question": []},
}


@dataclass(frozen=True)
class Run:
    seconds: float
    megabytes: float
    output: bytes


def run(tree: Path, *command: str | Path, errors: int | None = None, cache: Path | None = None) -> Run:
    environment = {**os.environ, "SLICEGREP_CACHE_DIR": str(cache)} if cache else None
    with tempfile.TemporaryFile() as output:
        started = time.perf_counter()
        process = subprocess.Popen(
            command, cwd=tree, stdin=subprocess.DEVNULL, stdout=output, stderr=errors, env=environment
        )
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

    def files(self) -> list[str]:
        return os.fsdecode(run(self.tree, self.ripgrep, "--files", "--hidden", "-g", "!.git").output).splitlines()

    def their_seconds(self, kind: str, query: str) -> float:
        return self.theirs(kind, query).seconds

    def cold(self, *arguments: str) -> float:
        shutil.rmtree(self.cache, ignore_errors=True)
        return self.ours(".", *arguments).seconds

    def first_searches(self, lookup: str, question: str) -> None:
        scan, cold, words, asked = self.medians(
            lambda: self.theirs("look-up", lookup).seconds,
            lambda: self.cold(lookup),
            lambda: self.theirs("question", question).seconds,
            lambda: self.cold(question),
            runs=3,
        )
        print(f"empty cache: look-up {beside(cold, scan)}, question {beside(asked, words)}")
        shutil.rmtree(self.cache, ignore_errors=True)
        built = self.ours("--index", ".")
        size = sum(file.stat().st_size for file in self.cache.rglob("*")) / 2**20
        files = self.files()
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

    def heavy_patterns(self) -> None:
        theirs, ours = self.medians(
            lambda: run(self.tree, self.ripgrep, "-ic", "e", ".").seconds, lambda: self.ours(".", "e").seconds, runs=3
        )
        print(f"a pattern on nearly every line: {beside(ours, theirs)}, {self.ours('.', 'e').megabytes:.0f} MB")
        texts = ((self.tree / file).read_text(errors="replace") for file in sorted(self.files())[::7][:2000])
        names = sorted({name for text in texts for name in re.findall(r"\b[a-z]{3,}_[a-z]{3,}\b", text)})
        words = "|".join(names[:: max(1, len(names) // LONG_LIST)][:LONG_LIST])
        theirs, ours = self.medians(
            lambda: self.theirs("list", words).seconds, lambda: self.ours(".", words).seconds, runs=3
        )
        print(f"a list of {words.count('|') + 1} words: {beside(ours, theirs)}")

    def second_worktree(self, query: str) -> None:
        """Commits a copy of the tree and indexes it. Each run is the first search of a new worktree."""
        with tempfile.TemporaryDirectory() as scratch:
            first = shutil.copytree(self.tree, Path(scratch, "first"), ignore=shutil.ignore_patterns(".git"))
            git = partial(run, first, "git", "-c", "user.name=Test", "-c", "user.email=test@example.com")
            time.sleep(SETTLING_SECONDS)
            for arguments in ["init", "-q"], ["add", "."], ["-c", "gc.auto=0", "commit", "-qm", "All"]:
                git(*arguments)
            run(first, self.slicegrep, "--index", ".")
            others = [Path(scratch, str(number)) for number in range(6)]
            for other in others:
                git("worktree", "add", "-q", "--detach", other)
            for_them, for_us = iter(others), iter(others)
            theirs, ours = self.medians(
                lambda: run(next(for_them), self.ripgrep, "-i", query, ".").seconds,
                lambda: run(next(for_us), self.slicegrep, ".", query).seconds,
                runs=len(others) - 1,
            )
        print(f"first look-up in a second worktree: {beside(ours, theirs)}")

    def codesearch(self, queries: list[str]) -> None:
        """An indexed grep. It does not look for changed files, so its answers can be stale."""
        index = self.cache.with_name("csearchindex")
        os.environ["CSEARCHINDEX"] = str(index)
        built = run(self.tree, "cindex", ".", errors=subprocess.DEVNULL)

        def ratio(query: str) -> float:
            scan, indexed = self.medians(
                lambda: self.theirs("look-up", query).seconds,
                lambda: run(self.tree, "csearch", "-i", query).seconds,
            )
            return indexed / scan

        ratios = list(map(ratio, queries))
        print(f"csearch: look-up median {median(ratios):.3f}, worst {max(ratios):.3f}", end="")
        print(f"; its index takes {built.seconds:.1f} s and {index.stat().st_size / 2**20:.1f} MB")


def beside(ours: float, ripgrep: float) -> str:
    return f"{ours:.0f} ms ({ours / ripgrep:.2f} x ripgrep)"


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
    bench.heavy_patterns()
    if len(bench.files()) <= MOST_FILES_FOR_A_WORKTREE:
        bench.second_worktree(lookup)
    if shutil.which("csearch"):
        bench.codesearch([query for kind, query in queries if kind == "look-up"])
    else:
        print("csearch: not installed")


def measure_agent_searches(bench: Bench, queries: list[tuple[str, str]]) -> None:
    """What agents type most, with a whole cache and with none. Each figure is the median over its queries."""
    time.sleep(SETTLING_SECONDS)
    whole, ratios = bench.cache.with_name("whole"), defaultdict(list)
    bench.ours("--index", ".")
    bench.cache.rename(whole)

    def warm(*arguments: str) -> float:
        return run(bench.tree, bench.slicegrep, ".", *arguments, cache=whole).seconds

    for kind, query in queries:
        for label, options in AGENT_SEARCHES[kind].items():
            theirs, with_cache, without = bench.medians(
                partial(bench.their_seconds, kind, query),
                partial(warm, *options, query),
                partial(bench.cold, *options, query),
            )
            ratios[label].append((with_cache / theirs, without / theirs))
    for label, pairs in ratios.items():
        print(
            f"{label}: warm {median(pair[0] for pair in pairs):.2f}, no cache {median(pair[1] for pair in pairs):.2f}"
        )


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
            measure = measure_tree if any(kind == "look-up" for kind, _ in queries) else measure_agent_searches
            measure(Bench(tree, arguments.slicegrep.resolve(), arguments.ripgrep, arguments.runs, cache), queries)


if __name__ == "__main__":
    main()
