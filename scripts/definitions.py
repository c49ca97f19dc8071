"""Checks "No definition found" against Universal Ctags, which shares no code with slicegrep.

No name that ctags finds defined may get that statement, and most names that are only imported must.
"""

from __future__ import annotations

import argparse
import json
import os
import random
import re
import subprocess
import sys
import tempfile
from pathlib import Path

from mcp_client import Server

LANGUAGES = "C,C#,C++,Go,Java,JavaScript,Kotlin,PHP,Protobuf,Python,Ruby,Rust,TypeScript"
# These name something that is defined elsewhere.
NO_DEFINITIONS = {"implementation", "package", "packageName", "namespace", "unknown", "anonMember"}
IMPORTS = {
    ".py": r"^from [a-z][\w.]* import ([\w, ]+)$",
    ".ts": r"^import (?:type )?\{([\w, ]+)\} from ['\"][^.]",
    ".java": r"^import (?:static )?[\w.]+\.(\w+);",
    ".rs": r"^use std::[\w:]*?\{?([\w, ]+)\}?;",
}


def is_definition(tag: dict[str, str]) -> bool:
    name, line = tag["name"], tag.get("pattern") or ""
    if tag["path"].endswith(".ts"):
        # There ctags also tags imported types, and words on either side of a constant's `=`.
        declares = re.search(rf"const (?:[{{\[][^=]*)?\b{re.escape(name)}\b", line)
        if line.startswith("/^import ") or (tag["kind"] == "constant" and not declares):
            return False
    # ctags decodes the escapes in a key, and so can give a name that no file spells.
    return name.isidentifier() and name.isascii() and tag["kind"] not in NO_DEFINITIONS


def defined_names(tree: Path, files: list[str]) -> set[str]:
    command = ["ctags", "--output-format=json", f"--languages={LANGUAGES}", "--extras=-{anonymous}", "-L-", "-f-"]
    done = subprocess.run(command, cwd=tree, input="\n".join(files), capture_output=True, text=True, check=True)
    return {tag["name"] for tag in map(json.loads, done.stdout.splitlines()) if is_definition(tag)}


def imported_names(tree: Path, files: list[str]) -> set[str]:
    names: set[str] = set()
    for file in (tree / name for name in files):
        if file.suffix in IMPORTS:
            for listed in re.findall(IMPORTS[file.suffix], file.read_text(errors="replace"), re.MULTILINE):
                names.update(name.strip() for name in listed.split(","))
    return {name for name in names if name.isidentifier()}


def denied(server: Server, names: set[str], most: int) -> tuple[list[str], list[str]]:
    """Of a sample of `names`, those that get the statement and the others."""
    sample = random.Random(1).sample(sorted(names), min(most, len(names)))
    # With its edges marked a plain word is a name, so that the text has the statement too.
    stated = {name for name in sample if "No definition found" in server.search(".", rf"\b{name}\b", budget=300)}
    return sorted(stated), sorted(set(sample) - stated)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("trees", type=Path, nargs="+")
    parser.add_argument("--slicegrep", type=Path, default=Path(__file__).parent.parent / "target/release/slicegrep")
    parser.add_argument("--names", type=int, default=1500, help="of each kind, for each tree")
    given = parser.parse_args()
    totals = [0, 0, 0, 0]
    with tempfile.TemporaryDirectory() as cache:
        os.environ.update(SLICEGREP_CACHE_DIR=cache)
        for tree in map(Path.resolve, given.trees):
            slicegrep = given.slicegrep.resolve()
            files = subprocess.check_output([slicegrep, "--files", "--budget", "0"], cwd=tree, text=True).splitlines()
            defined = defined_names(tree, files)
            modules = {part.split(".")[0] for file in files for part in file.split("/")}
            with Server(slicegrep.with_name("slicegrep-mcp"), tree) as server:
                false, right = denied(server, defined, given.names)
                stated, silent = denied(server, imported_names(tree, files) - defined - modules, given.names)
            print(f"{tree.name}: false for {false}; silent on {silent}", flush=True)
            totals = [total + len(new) for total, new in zip(totals, [false, right, stated, silent])]
    print(f"false for {totals[0]} of {sum(totals[:2])} defined; stated of {totals[2]} of {sum(totals[2:])} imported")
    sys.exit(1 if totals[0] else 0)


if __name__ == "__main__":
    main()
