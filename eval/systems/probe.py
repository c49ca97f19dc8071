"""Probe, the syntax-aware search tool of the npm package `@probelabs/probe`."""

from __future__ import annotations

import json
import os
import subprocess
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from .checkout import Checkout
from .pack import Excerpt, pack
from .search import Answer, Request
from .words import keywords

SECONDS = 5
MOST_KEYWORDS = 32
# Asked for the budget itself, Probe fills about four fifths of what the other baselines may print.
SURPLUS = 1.25


def search(program: str, request: Request) -> Answer:
    # Quotes, brackets and dashes are operators to Probe, so prose goes in as bare words.
    words = keywords(request.query)[:MOST_KEYWORDS]
    if not words:
        return Answer([], "")
    limits = ["--max-tokens", str(int(request.budget * SURPLUS)), "--timeout", str(SECONDS)]
    command = [program, "search", "--format", "json", "--allow-tests", *limits, "--", " OR ".join(words), request.scope]
    done = subprocess.run(command, cwd=request.checkout.tree, capture_output=True, timeout=2 * SECONDS, check=False)
    try:
        done.check_returncode()
        results = json.loads(done.stdout[done.stdout.index(b"{") :])["results"]
    except (subprocess.CalledProcessError, ValueError):
        print(f"probe failed: {done.stderr.decode(errors='replace').strip()[-200:]}", file=sys.stderr)
        return Answer([], "", failed=True)
    return pack(_excerpts(request.checkout, results), request.budget)


def _excerpts(checkout: Checkout, results: list[dict[str, Any]]) -> Iterator[Excerpt]:
    """Probe lists its blocks by path, so they are put in order of score. Their lines come from the file."""
    for result in sorted(results, key=lambda result: -(result.get("score") or 0)):
        path = Path(os.path.relpath(checkout.tree / result["file"], checkout.tree))
        if file := checkout.file(path.as_posix()):
            first, last = result["lines"]
            yield file, range(max(first - 1, 0), min(last, len(file.lines)))
