#!/usr/bin/env python3
"""Compares where slicegrep finds imported names with where a language server does.

PROJECT has its dependencies installed. SERVER is the server's command, such as `gopls`, `rust-analyzer`,
`pyright-langserver --stdio` or `typescript-language-server --stdio`.
"""

from __future__ import annotations

import argparse
import json
import os
import random
import re
import shlex
import subprocess
import time
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any
from urllib.parse import unquote

# Each finds text that has imported names, and then the names in it.
IMPORTS = {
    "py": (r"^ *from \w[\w.]* import (\([^)]*\)|.*)", r"(?<!as )\b[A-Za-z_]\w+"),
    "ts": (r"^import (?:type )?(?:\w+, )?\{([^}]*)\} from ['\"][^.]", r"(?<!as )\b[A-Za-z_]\w+"),
    "rs": (r"^use (?!std|crate|super|self)\w+::([^;]*)", r"(?<!as )\b[A-Za-z_]\w+\b(?!::)"),
    "go": (r"(?<![\w.])([a-z]\w*\.[A-Z]\w*)", r".+"),
}
LANGUAGES = {"py": "python", "ts": "typescript", "rs": "rust", "go": "go"}
INSTALLED = re.compile(r"/(site-packages|node_modules|registry/src|git/checkouts|pkg/mod)/")
# The language's own library, and the stubs that a server brings along.
NOT_A_PACKAGE = re.compile(r"/(typeshed[\w-]*|@types/node|typescript/lib|golang.org/toolchain@[^/]*)/")


@dataclass(frozen=True)
class Mention:
    name: str
    file: Path
    line: int
    column: int


class Server:
    def __init__(self, command: str, project: Path) -> None:
        pipe = subprocess.PIPE
        self.process = subprocess.Popen(
            shlex.split(command), cwd=project, stdin=pipe, stdout=pipe, stderr=subprocess.DEVNULL
        )
        self.number = 0
        self.opened: set[Path] = set()
        # Nothing is built, and the server that knows types answers from the start.
        options = {
            "checkOnSave": False,
            "cargo": {"buildScripts": {"enable": False}},
            "tsserver": {"useSyntaxServer": "never"},
        }
        folders = [{"uri": project.as_uri(), "name": project.name}]
        self.ask(
            "initialize",
            rootUri=project.as_uri(),
            workspaceFolders=folders,
            capabilities={},
            initializationOptions=options,
        )
        self.send(method="initialized", params={})

    def send(self, **message: Any) -> None:
        assert self.process.stdin
        body = json.dumps({"jsonrpc": "2.0", **message}).encode()
        self.process.stdin.write(b"Content-Length: %d\r\n\r\n%s" % (len(body), body))
        self.process.stdin.flush()

    def ask(self, method: str, **params: Any) -> Any:
        assert self.process.stdout
        self.number += 1
        self.send(id=self.number, method=method, params=params)
        while True:
            headers = b"".join(iter(self.process.stdout.readline, b"\r\n"))
            message = json.loads(self.process.stdout.read(int(re.findall(rb"Length: (\d+)", headers)[0])))
            if "method" not in message:
                return message.get("result")
            if "id" in message:
                self.send(id=message["id"], result=None)

    def definitions(self, mention: Mention) -> list[tuple[Path, int]]:
        document = {"uri": mention.file.as_uri()}
        # rust-analyzer reads the files itself, and works anew for each that is opened.
        if mention.file not in self.opened and mention.file.suffix != ".rs":
            self.opened.add(mention.file)
            whole = {"languageId": LANGUAGES[mention.file.suffix[1:]], "version": 1, "text": mention.file.read_text()}
            self.send(method="textDocument/didOpen", params={"textDocument": {**document, **whole}})
        place = {"line": mention.line, "character": mention.column}
        found = self.ask("textDocument/definition", textDocument=document, position=place) or []
        return [(Path(unquote(one["uri"][7:])).resolve(), one["range"]["start"]["line"] + 1) for one in found]


def mentions(project: Path, suffix: str) -> Iterator[Mention]:
    statement, name = IMPORTS[suffix]
    for path in subprocess.check_output(["git", "ls-files", f"*.{suffix}"], cwd=project, text=True).splitlines():
        text = (project / path).read_text(errors="replace") if (project / path).is_file() else ""
        for found in re.finditer(statement, text, re.MULTILINE):
            if suffix == "go" and not re.search(
                rf'\.\w+/.*\b{found[1].split(".")[0]}\b.*"$', text[:3000], re.MULTILINE
            ):
                continue
            for word in re.finditer(name, found[1]):
                last = found.start(1) + word.end() - 1
                yield Mention(word[0], project / path, text.count("\n", 0, last), last - text.rfind("\n", 0, last) - 1)


def judge(executable: Path, mention: Mention, expected: list[tuple[Path, int]]) -> str:
    command = [str(executable), "--json", "--boundary", "fn", "-e", mention.name]
    report = json.loads(subprocess.run(command, capture_output=True, text=True).stdout)
    shown = [chunk for chunk in report["chunks"] if chunk["package"]]
    if any(
        Path(c["file"]).resolve() == file and c["line_start"] <= line <= c["line_end"]
        for c in shown
        for file, line in expected
    ):
        return "found"
    if not shown and any("definition" in chunk["rank_reason"] for chunk in report["chunks"][:1]):
        return "the project defines the name too"
    outcome = "wrong" if shown else "missed"
    print(outcome, mention.name, mention.file, *expected[0], *(f"{c['file']}:{c['line_start']}" for c in shown[:1]))
    return outcome


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("executable", type=lambda path: Path(path).resolve())
    parser.add_argument("project", type=lambda path: Path(path).resolve(), metavar="PROJECT")
    parser.add_argument("suffix", choices=IMPORTS)
    parser.add_argument("server", metavar="SERVER")
    parser.add_argument("--names", type=int, default=200)
    parser.add_argument("--wait", type=float, default=0, help="seconds that the server needs to load the project")
    args = parser.parse_args()
    os.chdir(args.project)
    everything = list(mentions(args.project, args.suffix))
    random.Random(1).shuffle(everything)
    server = Server(args.server, args.project)
    outcomes: Counter[str] = Counter()
    time.sleep(args.wait)
    for mention in {mention.name: mention for mention in everything}.values():
        expected = server.definitions(mention)
        # A module has no definition to show.
        is_in_package = [INSTALLED.search(str(f)) and not NOT_A_PACKAGE.search(str(f)) and n > 1 for f, n in expected]
        if expected and all(is_in_package):
            outcomes[judge(args.executable, mention, expected)] += 1
        if outcomes["found"] + outcomes["missed"] + outcomes["wrong"] == args.names:
            break
    server.process.kill()
    print(dict(outcomes))


if __name__ == "__main__":
    main()
