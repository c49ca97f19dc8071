"""slicegrep, through its command line alone."""

from __future__ import annotations

import json
import os
import subprocess
from collections.abc import Mapping
from pathlib import Path

from .search import Answer, Request

SECONDS = 120
_PREFIX = "SLICEGREP_"


def environment(settings: Mapping[str, str], cache: Path) -> dict[str, str]:
    """The caller's variables under `settings`, with a fresh cache so that no run learns from another."""
    variables = {**os.environ, "SLICEGREP_CACHE_DIR": str(cache)}
    variables.update((_PREFIX + key.upper().removeprefix(_PREFIX), value) for key, value in settings.items())
    # Searches run inside the checkout, where a relative path would mean something else.
    if os.path.isdir(model := variables.get("SLICEGREP_MODEL", "")):
        variables["SLICEGREP_MODEL"] = os.path.abspath(model)
    return variables


def search(program: str, variables: Mapping[str, str], pages: int, request: Request) -> Answer:
    """Each page is one call for an agent; the second run only gets the same answer as JSON."""

    def run(*options: str) -> str:
        command = [program, *options, "--budget", str(request.budget), "--", request.scope, request.query]
        done = subprocess.run(
            command, cwd=request.checkout.tree, env=variables, capture_output=True, timeout=SECONDS, check=False
        )
        if done.returncode != 1:  # 1 says that nothing matched.
            done.check_returncode()
        return done.stdout.decode()

    chunks, reports = [], []
    for page in range(1, pages + 1):
        found = json.loads(run("--json", f"--page={page}"))
        chunks += found["chunks"]
        reports.append(run(f"--page={page}"))
        if not found.get("next_page"):
            break
    return Answer(chunks, "".join(reports), len(reports))
