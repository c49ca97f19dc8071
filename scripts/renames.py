"""Checks `--rename` against a compiler, a type checker or a project's tests.

It picks definitions at random, renames each in a scratch clone, applies the patch and runs the check. A
line that breaks and was listed for checking gets the new name, as it would from an agent, and the
check runs again. Renames of different names share a run; one that fails there is tried alone.
"""

from __future__ import annotations

import argparse
import json
import os.path
import random
import re
import subprocess
from collections import Counter
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, NamedTuple

OUTCOMES = {
    "refused": "no patch",
    "clean": "the patch alone passes",
    "listed": "it breaks only on lines that were listed for checking",
    "mended": "it breaks on other lines too, but passes once listed lines are changed",
    "dropped": "it breaks on a line that was neither changed nor listed",
    "wrong": "it breaks on a changed line",
}
PLACE = re.compile(r"([\w./+-]+\.\w+)(?::|\(|\", line | on line )(\d+)")
NO_SYMBOL = re.compile(r"\s*(impl\b|namespace |mod )")
NO_CODE = re.compile(r"\s*(/[/*]|\*|#|@\w+(\(.*)?$|\[.*\]$|\"\"\")")
SHORTHAND = re.compile(rb"(?:^|[{,])\s*(\w+)\s*(?=[,}]|$)")
CONSTRUCTORS = ["__init__", "__construct", "constructor", "initialize"]
MOST_ROUNDS = 12
FAR = 1 << 30
MOST_MEMORY_KB = 5 << 20
# The statuses of `timeout` when it has interrupted or killed its command.
STOPPED = (124, 137, -9)


class Place(NamedTuple):
    file: str
    line: int


NOWHERE = Place("", 0)


class Word(NamedTuple):
    place: Place
    column: int


class Symbol(NamedTuple):
    place: Place
    name: str


@dataclass
class Rename:
    symbol: Symbol
    outcome: str = "clean"
    changed: set[Place] = field(default_factory=set)
    listed: set[Place] = field(default_factory=set)
    possible: set[Place] = field(default_factory=set)
    detail: str = ""

    @property
    def new(self) -> str:
        name = self.symbol.name.rstrip("?!")
        return name + ("_ZQ" if name.isupper() else "Zq") + self.symbol.name[len(name) :]


@dataclass
class Project:
    executable: Path
    tree: Path
    check: str
    seconds: int
    choices: int
    was_stopped: bool = False
    known_errors: Counter[Place] = field(default_factory=Counter)
    moved: dict[str, str] = field(default_factory=dict)

    def run(self, *command: str, given: bytes = b"") -> subprocess.CompletedProcess[bytes]:
        return subprocess.run(command, cwd=self.tree, input=given, capture_output=True)

    def ask(self, *arguments: str) -> Any:
        done = self.run(str(self.executable), *arguments, "--json", "--budget", "0")
        if done.returncode not in (0, 1, 2):
            raise SystemExit(f"status {done.returncode} for {arguments}: {done.stderr.decode()}")
        return json.loads(done.stdout) if done.returncode < 2 else done.stderr.decode().strip()

    def reset(self) -> None:
        for path in self.moved.values():
            (self.tree / path).unlink()
        self.moved.clear()
        self.run("git", "checkout", "--force", "--quiet", "HEAD").check_returncode()

    def file(self, path: str) -> Path:
        return self.tree / self.moved.get(path, path)

    def first_path(self, path: str) -> str:
        return next((old for old, new in self.moved.items() if new == path), path)

    def complaints(self) -> list[tuple[Place, str]]:
        # A rename can send tests into a loop. An interrupt makes them print where they are.
        limit = ["timeout", "--signal=INT", "--kill-after=5", str(self.seconds)]
        command = f"ulimit -d {MOST_MEMORY_KB}; ({self.check}) 2>&1"
        done = self.run(*limit, "bash", "-c", command)
        self.was_stopped = done.returncode in STOPPED
        output = done.stdout.decode(errors="replace")
        complaints = []
        for message in output.splitlines():
            found = PLACE.search(message.replace(f"{self.tree}/", ""))
            if found and not found[1].startswith("/") and os.path.isfile(self.tree / found[1]):
                complaints.append((Place(self.first_path(Path(found[1]).as_posix()), int(found[2])), message))
        return complaints

    def errors(self) -> dict[Place, str]:
        """Where the check complains more often than it did before any rename, with a message for each."""
        complaints = self.complaints()
        more = Counter(place for place, _ in complaints) - self.known_errors
        errors = {place: message for place, message in complaints if place in more}
        return errors or ({NOWHERE: "the check did not end in time"} if self.was_stopped else {})

    def replace(self, place: Place, old: str, new: str) -> bool:
        """Whether the line had the name `old`. Where it has it as a member, only that is changed."""
        lines = self.file(place.file).read_bytes().split(b"\n")
        pattern = rb"(?<!\w)" + re.escape(old.encode()) + rb"(?!\w)"
        if re.search(rb"[.>]" + pattern, lines[place.line - 1]):
            pattern = rb"(?<=[.>])" + pattern
        columns = [found.start() for found in re.finditer(pattern, lines[place.line - 1])]
        for column in reversed(columns):
            lines[place.line - 1] = edited(lines[place.line - 1], Word(place, column), old, new)
        self.file(place.file).write_bytes(b"\n".join(lines))
        return bool(columns)


def edited(line: bytes, word: Word, old: str, new: str) -> bytes:
    """`line` with the new name at `word`. In JavaScript, the shorthand `{ old }` becomes `{ new: old }`."""
    is_alone = any(found.start(1) == word.column for found in SHORTHAND.finditer(line))
    is_javascript = Path(word.place.file).suffix in (".js", ".ts", ".tsx")
    if is_alone and is_javascript and not line.startswith((b"import", b"export")):
        new = f"{new}: {old}"
    return line[: word.column] + new.encode() + line[word.column + len(old.encode()) :]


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


def apply(project: Project, symbol: Symbol) -> Rename:
    rename, path = Rename(symbol), project.moved.get(symbol.place.file, symbol.place.file)
    report = project.ask(f"{path}:{symbol.place.line}", "--rename", rename.new)
    if isinstance(report, str):
        rename.outcome, rename.detail = "refused", report
        return rename
    rename.symbol = symbol._replace(name=report["query"][0])
    for use in report["uses"]:
        place = Place(project.first_path(use["file"]), use["line"])
        (rename.changed if use["certain"] else rename.listed).add(place)
        if not use["certain"] and use["kind"] != "text":
            rename.possible.add(place)
    rename.changed.add(symbol.place)
    project.run("git", "apply", "--whitespace=nowarn", given=report["patch"].encode()).check_returncode()
    project.moved.update(re.findall(r"^rename from (.*)\nrename to (.*)", report["patch"], re.MULTILINE))
    return rename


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


def words_on(project: Project, places: set[Place], name: str) -> list[Word]:
    pattern = re.compile(rb"(?<!\w)" + re.escape(name.encode()) + rb"(?!\w)")
    lines = {place: project.file(place.file).read_bytes().split(b"\n")[place.line - 1] for place in sorted(places)}
    return [Word(place, found.start()) for place, line in lines.items() for found in pattern.finditer(line)]


def errors_with(project: Project, rename: Rename, words: set[Word]) -> dict[Place, str]:
    """The errors if `words` get the new name too. The files stay as they were."""
    before = {path: project.file(path).read_bytes() for path in {word.place.file for word in words}}
    for path, text in before.items():
        lines = text.split(b"\n")
        for word in sorted((word for word in words if word.place.file == path), reverse=True):
            at = word.place.line - 1
            lines[at] = edited(lines[at], word, rename.symbol.name, rename.new)
        project.file(path).write_bytes(b"\n".join(lines))
    errors = project.errors()
    for path, text in before.items():
        project.file(path).write_bytes(text)
    return errors


def distance(word: Word, errors: dict[Place, str]) -> int:
    """In lines, to the nearest error in its file."""
    return min((abs(place.line - word.place.line) for place in errors if place.file == word.place.file), default=FAR)


def likeliest(words: list[Word], rename: Rename, errors: dict[Place, str]) -> Word:
    return min(words, key=lambda w: (w.place not in errors, w.place not in rename.possible, distance(w, errors)))


def search_passes(project: Project, rename: Rename, words: list[Word], chosen: set[Word]) -> bool:
    """Starting from `chosen`, changes or restores the words nearest to the errors for as long as that helps."""
    errors, waiting = errors_with(project, rename, chosen), list(words)
    for _ in range(project.choices):
        if not errors or not waiting:
            break
        word = likeliest(waiting, rename, errors)
        waiting.remove(word)
        left = errors_with(project, rename, chosen ^ {word})
        if len(left) < len(errors) or (word.place in errors and word.place not in left):
            chosen, errors = chosen ^ {word}, left
    return not errors


def can_be_mended(project: Project, symbol: Symbol) -> bool:
    """Whether the check passes once some of the words on the listed lines are changed. It tries only a few choices."""
    project.reset()
    rename = apply(project, symbol)
    in_code = {place for place in rename.listed if Path(place.file).suffix == Path(symbol.place.file).suffix}
    possible = words_on(project, rename.possible, rename.symbol.name)
    words = possible + words_on(project, in_code - rename.possible, rename.symbol.name)
    nearby = [word for word in words[len(possible) :] if word.place.file == symbol.place.file]
    if any(not errors_with(project, rename, set(chosen)) for chosen in (possible, words, nearby)):
        return True
    return any(search_passes(project, rename, words, set(start)) for start in ([], possible))


def judge_alone(project: Project, rename: Rename, errors: dict[Place, str]) -> None:
    unlisted = {place: message for place, message in errors.items() if place not in rename.listed}
    if not unlisted:
        rename.outcome = "listed"
        return
    # What broke may follow from a listed line that has no error itself, such as a key or an override.
    if can_be_mended(project, rename.symbol):
        rename.outcome = "mended"
    else:
        rename.outcome = "dropped" if unlisted.keys() - rename.changed else "wrong"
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
