"""The end-to-end mode: a command, usually a language model, names the files to change."""

from __future__ import annotations

import re
import subprocess
from collections.abc import Collection, Sequence
from dataclasses import dataclass

from .suites.task import Task

SECONDS = 600
# Bounds what a reply gains by listing every file that it saw.
MOST_FILES = 3

_PROMPT = """\
Below are a task in a code repository and the results of searching the repository for it.

<task>
{task}
</task>

<search_results>
{context}
</search_results>

Name the files that must change, at most {most}, the likeliest first.
Reply with their paths from the repository's root, one a line, and nothing else.
"""


@dataclass(frozen=True)
class Reading:
    named: list[str]
    first_right: bool
    recall: float
    precision: float


def ask(command: Sequence[str], task: Task, context: str, paths: Collection[str]) -> Reading:
    prompt = _PROMPT.format(task=task.query, context=context, most=MOST_FILES)
    done = subprocess.run(command, input=prompt.encode(), capture_output=True, check=True, timeout=SECONDS)
    return score(task, named_files(done.stdout.decode(errors="replace"), paths))


def named_files(reply: str, paths: Collection[str]) -> list[str]:
    """The repository's paths that a reply mentions, whatever list marks, quotes or prose surround them."""
    mentions = (
        word.rstrip(".").removeprefix("./")
        for line in reply.splitlines()
        for word in (line.strip(" \t`*-"), *re.findall(r"[\w.@+/-]+", line))
    )
    return list(dict.fromkeys(path for path in mentions if path in paths))[:MOST_FILES]


def score(task: Task, named: list[str]) -> Reading:
    wanted = {frozenset(span.path for span in need) for need in task.needs}
    right = [any(path in choices for choices in wanted) for path in named]
    recall = sum(not choices.isdisjoint(named) for choices in wanted) / len(wanted)
    return Reading(named, any(right[:1]), recall, sum(right) / max(len(right), 1))
