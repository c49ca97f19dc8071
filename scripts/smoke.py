"""Searches through every interface of an installation. Runs on Python 3.8, with nothing else."""

from __future__ import annotations

import argparse
import os
import subprocess
import sys
import sysconfig
import tempfile
from pathlib import Path

from mcp_client import Server

LIBRARY_SEARCH = """
import importlib.metadata, pathlib, slicegrep
package = pathlib.Path(slicegrep.__file__).parent
assert (package / "py.typed").exists() and (package / "_native.pyi").exists()
assert not importlib.metadata.requires("slicegrep")
print(slicegrep.focused_read(pathlib.Path("."), "checkout", budget="auto").render(), end="")
"""


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("commands", type=Path, nargs="?", help="default: this Python's scripts")
    parser.add_argument("--module", action="store_true", help="also try this Python's package")
    arguments = parser.parse_args()
    commands = (arguments.commands or Path(sysconfig.get_path("scripts"))).resolve()

    with tempfile.TemporaryDirectory() as scratch:
        os.environ["SLICEGREP_CACHE_DIR"] = os.path.join(scratch, "cache")
        project = Path(scratch, "project")
        project.mkdir()
        (project / "cart.py").write_text("def checkout(cart):\n    return cart.total\n")

        def run(*words: str | Path) -> str:
            return subprocess.check_output(words, cwd=project, encoding="utf-8")

        reports = {name: run(commands / name, ".", "checkout") for name in ["slicegrep", "fr"]}
        with Server(commands / "slicegrep-mcp", project) as server:
            reports["slicegrep-mcp"] = server.search(".", "checkout")
        if arguments.module:
            reports["import"] = run(sys.executable, "-c", LIBRARY_SEARCH)
            reports["python -m"] = run(sys.executable, "-m", "slicegrep", ".", "checkout")
        assert run(commands / "slicegrep-setup", "codex", "--project", "--dry-run").startswith("would create")

    if len(set(reports.values())) > 1 or "return cart.total" not in reports["slicegrep"]:
        sys.exit(f"wrong reports: {reports}")
    print(f"the same report from {', '.join(reports)} (Python {sys.version.split()[0]})")


if __name__ == "__main__":
    main()
