"""Checks `--uses` against the Rust compiler, on the functions of a crate whose name is shared.

A copy of the crate has each of them marked deprecated, so that the compiler warns of every use.
"""

from __future__ import annotations

import argparse
import json
import os
import re
import shutil
import subprocess
import tempfile
from collections import Counter, defaultdict
from pathlib import Path

Place = tuple[str, int]
FUNCTION = re.compile(r"\s*(?:pub(?:\([^)]*\))? )?(?:const )?fn (\w+)")


def mark(tree: Path, files: list[Path]) -> None:
    """Keeps the numbers of the lines. The compiler ignores the mark on a trait's implementation."""
    texts = {file: file.read_text().splitlines() for file in files}
    names = Counter(found[1] for lines in texts.values() for found in map(FUNCTION.match, lines) if found)
    for file, lines in texts.items():
        for at, line in enumerate(lines):
            if (found := FUNCTION.match(line)) and names[found[1]] > 1:
                lines[at] = f'#[deprecated(note = "{file.relative_to(tree)}:{at + 1}")] {line}'
        file.write_text("\n".join(lines) + "\n")


def compiled_uses(tree: Path, package: str) -> dict[str, set[Place]]:
    command = ["cargo", "rustc", "--profile=check", "--lib", "--all-features", "--message-format=json", "-p", package]
    output = subprocess.check_output([*command, "--", "--cap-lints=warn"], cwd=tree, text=True)
    uses: dict[str, set[Place]] = defaultdict(set)
    for message in (json.loads(line).get("message", {}) for line in output.splitlines()):
        if found := re.match(r"use of deprecated .*: (\S+\.rs:\d+)$", message.get("message", "")):
            uses[found[1]].update((it["file_name"], it["line_start"]) for it in message["spans"] if it["is_primary"])
    return uses


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("workspace", type=Path)
    parser.add_argument("crate", help="its folder in the workspace, which is also its name")
    parser.add_argument("--slicegrep", type=Path, default=Path(__file__).parent.parent / "target/release/slicegrep")
    given = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        tree = shutil.copytree(given.workspace, Path(scratch, "tree"), symlinks=True)
        mark(tree, sorted(tree.glob(f"{given.crate}/src/**/*.rs")))
        uses = compiled_uses(tree, given.crate)
        os.environ.update(SLICEGREP_CACHE_DIR=f"{scratch}/cache")
        n: Counter[str] = Counter()
        for symbol, real in sorted(uses.items()):
            command = [given.slicegrep.resolve(), "--uses", "--json", symbol, given.crate]
            rows = json.loads(subprocess.run(command, cwd=given.workspace, stdout=subprocess.PIPE).stdout)["uses"]
            rows = [it for it in rows if it["kind"] not in ("text", "override")]
            listed = {(it["file"], it["line"]) for it in rows}
            certain = {(it["file"], it["line"]) for it in rows if it["certain"]}
            n.update(real=len(real), listed=len(listed), found=len(real & listed))
            n.update(certain=len(certain), sure=len(real & certain))
            if real - listed or certain - real:
                print(f"{symbol}: missed {sorted(real - listed)}, wrong {sorted(certain - real)}")
    print(f"{len(uses)} functions, {n['real']} uses")
    print(f"all: found {n['found'] / n['real']:.1%}, right {n['found'] / n['listed']:.1%}")
    print(f"certain: found {n['sure'] / n['real']:.1%}, right {n['sure'] / n['certain']:.1%}")


if __name__ == "__main__":
    main()
