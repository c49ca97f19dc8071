"""A scratch clone in which `renames.py` applies patches and runs a check."""

from __future__ import annotations

import json
import os.path
import re
import subprocess
from collections import Counter
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, NamedTuple

PLACE = re.compile(r"([\w./+-]+\.\w+)(?::|\(|\", line | on line )(\d+)")
SHORTHAND = re.compile(rb"(?:^|[{,])\s*(\w+)\s*(?=[,}]|$)")
# A string with a value in it or a variable that Ruby sends, and how each language maps one name to another.
BUILT = re.compile(rb'(?<!:)"\w*(?:#\{[^{}"]*\}|\{\$[^{}"]*\}|\$\w+)\w*"|(?<=send[( ])[a-z_]\w*(?=[,)]|$)')
MAPPED = {".php": "(['{old}' => '{new}'][{built}] ?? {built})", ".rb": "{built}.to_s.sub(/\\A{old}\\z/, '{new}')"}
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
    if Path(word.place.file).suffix in MAPPED and (built := BUILT.match(line, word.column)):
        mapped = MAPPED[Path(word.place.file).suffix].format(old=old, new=new, built=built[0].decode())
        return line[: word.column] + mapped.encode() + line[built.end() :]
    is_alone = any(found.start(1) == word.column for found in SHORTHAND.finditer(line))
    is_javascript = Path(word.place.file).suffix in (".js", ".ts", ".tsx")
    if is_alone and is_javascript and not line.startswith((b"import", b"export")):
        new = f"{new}: {old}"
    return line[: word.column] + new.encode() + line[word.column + len(old.encode()) :]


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
