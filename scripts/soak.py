"""Calls one MCP server many times while files change. Fails on a stale answer or growing memory."""

from __future__ import annotations

import argparse
import os
import random
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from mcp_client import Server

FILES = 30
# Every version of a file is new and long, so that the server's memory fills early in the run.
FUNCTIONS = 150
# How far memory in the last quarter may lie above the second quarter's.
MOST_GROWTH = 0.10


class Project:
    """Files that each define `probe_N`, and a record of what is true of them now."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.random = random.Random(1)
        self.live: dict[int, tuple[Path, str]] = {}
        for probe in range(FILES):
            self._write(probe, self._new_path())

    def change(self) -> int:
        """Edits, replaces, renames, deletes or creates one file, and returns its probe."""
        probe = self.random.randrange(FILES)
        if probe not in self.live:
            self._write(probe, self._new_path())
            return probe
        path, value = self.live[probe]
        change = self.random.choice(["edit", "edit", "quiet edit", "replace", "rename", "delete"])
        if change == "delete":
            path.unlink()
            del self.live[probe]
        elif change == "rename":
            self.live[probe] = (path.rename(self._new_path()), value)
        elif change == "replace":
            self._write(probe, self._new_path())
            draft, value = self.live[probe]
            self.live[probe] = (draft.replace(path), value)
        else:
            before = path.stat()
            self._write(probe, path)
            if change == "quiet edit":
                os.utime(path, ns=(before.st_atime_ns, before.st_mtime_ns))
        return probe

    def agrees(self, probe: int, report: str) -> bool:
        if f" {len(self.live)} files" not in report.splitlines()[0]:
            return False
        if probe not in self.live:
            return f"'probe_{probe:02}' not found" in report
        path, value = self.live[probe]
        place = f"## {path.relative_to(self.folder).as_posix()}:1-"
        return place in report and f"return '{value}'" in report

    def _word(self) -> str:
        return f"{self.random.getrandbits(48):012x}"

    def _new_path(self) -> Path:
        folder = self.folder / f"part{self.random.randrange(4)}"
        folder.mkdir(parents=True, exist_ok=True)
        return folder / f"m{self._word()}.py"

    def _write(self, probe: int, path: Path) -> None:
        """All versions have the same size."""
        value = self._word()
        rest = "".join(f"\n\ndef f_{self._word()}(x):\n    return x\n" for _ in range(FUNCTIONS))
        path.write_text(f"def probe_{probe:02}():\n    return '{value}'\n{rest}")
        self.live[probe] = (path, value)


def resident_megabytes(pid: int) -> float:
    return int(subprocess.check_output(["ps", "-o", "rss=", "-p", str(pid)])) / 1024


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("server", type=Path, help="such as target/release/slicegrep-mcp")
    parser.add_argument("--calls", type=int, default=10_000, help="at least 100")
    arguments = parser.parse_args()

    stale, seconds, memory = 0, [], []
    with tempfile.TemporaryDirectory() as scratch:
        os.environ["SLICEGREP_CACHE_DIR"] = os.path.join(scratch, "cache")
        project = Project(Path(scratch, "project"))
        with Server(arguments.server.resolve(), project.folder) as server:
            for call in range(1, arguments.calls + 1):
                probe = project.change()
                started = time.perf_counter()
                report = server.search(".", f"probe_{probe:02}")
                seconds.append(time.perf_counter() - started)
                if not project.agrees(probe, report):
                    stale += 1
                    print(f"call {call} is stale:\n{report}", file=sys.stderr)
                if call % (arguments.calls // 100) == 0:
                    memory.append(resident_megabytes(server.process.pid))

    growth = max(memory[75:]) / max(memory[25:50]) - 1
    median = statistics.median(seconds) * 1000
    print(f"{arguments.calls} calls, {stale} stale, median {median:.1f} ms")
    print("resident MB after each tenth:", *(f"{size:.1f}" for size in memory[9::10]))
    print(f"peak of the last quarter against the second: {growth:+.1%}")
    sys.exit(1 if stale or growth > MOST_GROWTH else 0)


if __name__ == "__main__":
    main()
