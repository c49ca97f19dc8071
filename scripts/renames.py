"""Checks `--rename` against a compiler, a type checker or a project's tests.

It picks definitions at random, renames each in a scratch clone, applies the patch and runs the check. A
line that breaks and was listed for checking gets the new name, as it would from an agent, and the
check runs again. Renames of different names share a run; one that fails there is tried alone.
"""

from __future__ import annotations

import argparse
import random
import re
from collections import Counter
from pathlib import Path

from rename_mending import mend
from rename_project import NOWHERE, Place, Project, Rename, Symbol, apply

OUTCOMES = {
    "refused": "no patch",
    "clean": "the patch alone passes",
    "listed": "it breaks only on lines that were listed for checking",
    "mended": "it breaks on other lines too, but passes once listed lines are changed",
    "built": "the same, where a listed line builds the name at run time",
    "dropped": "it breaks on a line that was neither changed nor listed",
    "wrong": "it breaks on a changed line",
}
NO_SYMBOL = re.compile(r"\s*(impl\b|namespace |mod )")
NO_CODE = re.compile(r"\s*(/[/*]|\*|#|@\w+(\(.*)?$|\[.*\]$|\"\"\")")
CONSTRUCTORS = ["__init__", "__construct", "constructor", "initialize"]
MOST_ROUNDS = 12


def definitions(project: Project, files: re.Pattern[str]) -> list[Symbol]:
    found = []
    for path in filter(files.fullmatch, project.run("git", "ls-files").stdout.decode().splitlines()):
        report, lines = project.ask(path, "--outline"), (project.tree / path).read_text(errors="replace").split("\n")
        for entry in report["outline"] if isinstance(report, dict) else []:
            *owners, name = entry["symbol"].split(".")
            if name in [*owners[-1:], *CONSTRUCTORS]:
                continue
            numbers = range(entry["line_start"], entry["line_end"] + 1)
            named = (n for n in numbers if name in re.findall(r"\w+[?!]?", lines[n - 1].replace("?:", ":")))
            line = next((number for number in named if not NO_CODE.match(lines[number - 1])), None)
            if line and not NO_SYMBOL.match(lines[line - 1]) and re.fullmatch(r"[^\W\d]\w+[?!]?", name):
                found.append(Symbol(Place(path, line), name))
    return found


def pick(symbols: list[Symbol], count: int, seed: int) -> list[Symbol]:
    """One definition for each of `count` names, half of them names that have several."""
    chance = random.Random(seed)
    by_name: dict[str, list[Symbol]] = {}
    for symbol in symbols:
        by_name.setdefault(symbol.name, []).append(symbol)
    groups = list(by_name.values())
    chance.shuffle(groups)
    shared = [group for group in groups if len(group) > 1][: count // 2]
    others = [group for group in groups if group not in shared][: count - len(shared)]
    return [chance.choice(group) for group in shared + others]


def follow_errors(project: Project, renames: list[Rename]) -> dict[Place, str]:
    """Changes the listed lines that break, until none does. Returns the errors that are left."""
    for _ in range(MOST_ROUNDS):
        errors, has_changed = project.errors(), False
        for rename in renames:
            for place in rename.listed & errors.keys():
                if project.replace(place, rename.symbol.name, rename.new):
                    rename.outcome, has_changed = "listed", True
        if not has_changed:
            break
    return errors


def judge_alone(project: Project, rename: Rename, errors: dict[Place, str]) -> None:
    unlisted = {place: message for place, message in errors.items() if place not in rename.listed}
    if not unlisted:
        rename.outcome = "listed"
        return
    # What broke may follow from a listed line that has no error itself, such as a key or an override.
    rename.outcome = mend(project, rename.symbol) or ("dropped" if unlisted.keys() - rename.changed else "wrong")
    rename.detail = "\n    ".join(message.strip()[:300] for message in list(unlisted.values())[:3])


def judge(project: Project, symbols: list[Symbol]) -> list[Rename]:
    project.reset()
    renames = [apply(project, symbol) for symbol in symbols]
    made = [rename for rename in renames if rename.outcome != "refused"]
    errors = follow_errors(project, made) if made else {}
    if not errors:
        return renames
    if len(symbols) == 1:
        judge_alone(project, made[0], errors)
        return renames
    words = set()
    for place, message in errors.items():
        if place == NOWHERE:
            continue
        line = project.file(place.file).read_text(errors="replace").split("\n")[place.line - 1 : place.line]
        words.update(re.findall(r"\w+[?!]?", f"{message} {line}"))
    named = [r.symbol.place for r in made if r.new in words] or [r.symbol.place for r in made if r.symbol.name in words]
    suspects = [symbol for symbol in symbols if symbol.place in named]
    rest = [symbol for symbol in symbols if symbol not in suspects]
    groups = [[suspect] for suspect in suspects] + [rest] if suspects else [rest[::2], rest[1::2]]
    return [rename for group in groups if group for rename in judge(project, group)]


def can_fail(project: Project, symbols: list[Symbol]) -> bool:
    """Whether the check complains when only the definitions are renamed."""
    for symbol in symbols:
        project.replace(symbol.place, symbol.name, Rename(symbol).new)
    errors = project.errors()
    project.reset()
    return bool(errors)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("executable", type=Path)
    parser.add_argument("clone", type=Path, help="a scratch clone; uncommitted changes in it are lost")
    parser.add_argument("--check", required=True, help="a shell command that prints FILE:LINE for each error")
    parser.add_argument("--files", type=re.compile, required=True, help="a regex for the paths that the check covers")
    parser.add_argument("--symbols", type=int, default=60)
    parser.add_argument("--together", type=int, default=20, help="renames that share a run")
    parser.add_argument("--seconds", type=int, default=600, help="after which a check is stopped, and has failed")
    parser.add_argument("--choices", type=int, default=30, help="of listed lines, that are tried to mend a rename")
    parser.add_argument("--seed", type=int, default=1)
    args = parser.parse_args()
    project = Project(args.executable.resolve(), args.clone.resolve(), args.check, args.seconds, args.choices)
    project.reset()
    project.known_errors = Counter(place for place, _ in project.complaints())
    symbols = pick(definitions(project, args.files), args.symbols, args.seed)
    if not can_fail(project, symbols[:10]):
        raise SystemExit("the check names no line even when uses are left behind; run it by itself to see why")
    outcomes: Counter[str] = Counter()
    for start in range(0, len(symbols), args.together):
        for rename in judge(project, symbols[start : start + args.together]):
            outcomes[rename.outcome] += 1
            if rename.outcome != "clean":
                (path, line), name = rename.symbol
                print(f"{rename.outcome} {path}:{line} {name} {rename.detail}", flush=True)
    project.reset()
    known = sum(project.known_errors.values())
    print(args.clone.name, *(f"{outcome}={outcomes[outcome]}" for outcome in OUTCOMES), f"({known} errors before)")


if __name__ == "__main__":
    main()
