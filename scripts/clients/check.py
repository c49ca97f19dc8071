#!/usr/bin/env python3
"""Drives real coding agents with a scripted model, after `slicegrep-setup`.

Needs Linux, root (for namespaces), git, node and iproute2 in the system's folders, and the node_modules of
`npm install --ignore-scripts @anthropic-ai/claude-code @openai/codex @google/gemini-cli opencode-ai`.
"""

from __future__ import annotations

import argparse
import json
import shutil
import sys
import tempfile
from dataclasses import dataclass
from pathlib import Path
from typing import Callable

from scripted_model import Call, Json
from user import BODY, CLIENTS, Client, User, isolate

PLUGIN = Path(__file__).resolve().parents[2] / "plugin"
GUIDE = "Put every name that you can guess"
OWN_LINE = "Always answer in British English."
LOOKUP = "slicegrep postage_for"


def text(value: object) -> str:
    """The keys and values of a request, unescaped."""
    if isinstance(value, dict):
        return " ".join(f"{key} {text(item)}" for key, item in value.items())
    return " ".join(text(item) for item in value) if isinstance(value, list) else str(value)


def result(turn: Json) -> str:
    """What the last call gave the model."""
    messages = next(turn[key] for key in ("messages", "input", "contents") if key in turn)
    return text(next(message for message in reversed(messages) if message.get("role") not in ("system", "developer")))


def expect(part: str, whole: str) -> None:
    assert part in whole, f"no {part!r} in: {whole[-500:]}"


def command(user: User) -> None:
    """The agent is told and may search, but may not run the set-up."""
    user.set_up("--allow")
    turns = user.ask(user.client.shell(LOOKUP), user.client.shell(f"slicegrep-setup {user.client.name} --remove"))
    expect(GUIDE, text(turns[0]))
    expect(BODY, result(turns[1]))
    expect("nothing to change", user.run("slicegrep-setup", user.client.name, "--allow"))


def server(user: User) -> None:
    user.set_up("--mcp", "--allow")
    user.write("project/rates.py", "def rate_for(zone):\n    return 31337")
    search = user.client.tool({"path": ".", "pattern": "postage_for", "budget": "auto", "line_numbers": True})
    turns = user.ask(search, user.client.tool({"path": ".", "diff": True}))
    if user.client.name != "codex":
        expect("focused_read", text(turns[0]["tools"]))
    expect(BODY, result(turns[1]))
    expect("rate_for", result(turns[2]))


def project(user: User) -> None:
    """The repository's own instructions still arrive, from a file that a new one would hide."""
    own = {"claude": "AGENTS.md", "codex": "AGENTS.override.md", "gemini": "GEMINI.md", "opencode": "CLAUDE.md"}
    user.write(f"project/{own[user.client.name]}", OWN_LINE)
    # opencode adds a line of its own to its settings.
    listing = ("sh", "-c", "git ls-files -co | grep -v opencode.json | xargs sha256sum")
    before = user.run(*listing)
    if user.client.name == "claude":
        trust = {"projects": {str(user.root / "project"): {"hasTrustDialogAccepted": True}}}
        user.write("home/.claude.json", json.dumps(trust))
    user.set_up("--project", "--allow")
    turns = user.ask(user.client.shell(LOOKUP), user.client.shell("touch made"))
    expect(GUIDE, text(turns[0]))
    expect(OWN_LINE, text(turns[0]))
    if user.client.name != "gemini":
        expect(BODY, result(turns[1]))
    assert not (user.root / "project/made").exists(), "another command was allowed too"
    user.set_up("--project", "--remove")
    assert user.run(*listing) == before, "--remove did not undo it"


def long_reply(user: User) -> None:
    """Quotes double when Codex escapes a reply."""
    user.set_up("--mcp")
    user.write("project/table.txt", "\n".join(f"needle {n} " + '"\\' * 80 for n in range(900)))
    reply = result(user.ask(user.client.tool({"path": "table.txt", "pattern": "needle", "budget": 0}))[1])
    expect("the limit of one reply", reply)
    assert "truncated" not in reply, "the client cut the reply"


def sandbox_cache(user: User) -> None:
    """What is new goes to the temporary folder, as the sandbox bars the user's cache."""
    user.set_up()
    turns = user.ask(
        user.client.shell("slicegrep --index . && slicegrep --cache-info"), flags=("-s", "workspace-write")
    )
    expect("indexed 1 of 1", result(turns[1]))
    expect("/tmp/slicegrep-", result(turns[1]))


def large_file(user: User) -> str:
    steps = "".join(f"    total_{step} = weigh(parcel, {step})\n" for step in range(20))
    filler = "".join(f"def ship_{n}(parcel):\n{steps}\n" for n in range(60))
    first, last = "def refund_customer(order):\n    return order.paid", "def print_label(box):\n    return box.address"
    user.write("project/big.py", f"{first}\n\n{filler}{last}")
    return str(user.root / "project/big.py")


def with_plugin(user: User, *script: Call, flags: tuple[str, ...] = ()) -> list[Json]:
    return user.ask(*script, prompt="Why is the customer refund wrong?", flags=("--plugin-dir", str(PLUGIN), *flags))


def guard(user: User) -> None:
    """A whole read gets a digest as an ordinary result, and the read that it advises gets the file."""
    path = large_file(user)
    reads = [Call("Read", {"file_path": path, **rest}) for rest in ({}, {"offset": 1, "limit": 1325})]
    _, first, second = map(result, with_plugin(user, *reads))
    expect("with a digest", first)
    expect("return order.paid", first)
    assert "is_error True" not in first and first.count("total_19") < 5, first[:300]
    assert second.count("total_19") == 60, second[:300]


def guard_again(user: User) -> None:
    read = Call("Read", {"file_path": large_file(user)})
    second = result(with_plugin(user, read, read)[2])
    assert second.count("total_19") == 60, second[:300]


def guard_in_subagent(user: User) -> None:
    errand = {"subagent_type": "general-purpose", "description": "Find", "run_in_background": False}
    script = [
        Call("Agent", {**errand, "prompt": "Where is the label printed?"}),
        Call("Read", {"file_path": large_file(user)}),
    ]
    digest = result(with_plugin(user, *script)[2])
    expect("return box.address", digest)
    assert "[match at 1]" not in digest, "the digest is for the parent's task"


def guard_on_denied_read(user: User) -> None:
    read = Call("Read", {"file_path": large_file(user)})
    refusal = result(with_plugin(user, read, flags=("--disallowedTools", "Read(./big.py)"))[1])
    expect("is_error True", refusal)
    assert "ship_1" not in refusal, refusal[:300]


@dataclass(frozen=True)
class Check:
    run: Callable[[User], None]
    only: str | None = None


CHECKS = (
    Check(command),
    Check(server),
    Check(project),
    Check(long_reply, only="codex"),
    Check(sandbox_cache, only="codex"),
    *(Check(run, only="claude") for run in (guard, guard_again, guard_in_subagent, guard_on_denied_read)),
)


def passes(client: Client, check: Check, args: argparse.Namespace) -> bool:
    name = f"{client.name}-{check.run.__name__}"
    program = min(args.clients.resolve().glob(client.program), default=None)
    if not program:
        sys.exit(f"no {client.program} in {args.clients}")
    # Not in /tmp, which a client's sandbox may leave writable.
    with tempfile.TemporaryDirectory(dir="/var/tmp") as scratch:
        user = User(client, Path(scratch))
        try:
            user.move_in(
                {client.name: program, **{file.name: file for file in args.bin_dir.resolve().glob("slicegrep*")}}
            )
            check.run(user)
        except (AssertionError, IndexError) as error:
            print(f"FAIL {name}: {error}")
            return False
        finally:
            if args.keep and (user.root / "turns.json").exists():
                args.keep.mkdir(parents=True, exist_ok=True)
                shutil.copy(user.root / "turns.json", args.keep / f"{name}.json")
    return True


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("bin_dir", type=Path, help="folder with slicegrep, slicegrep-mcp and slicegrep-setup")
    parser.add_argument("--clients", type=Path, required=True, help="the node_modules folder")
    parser.add_argument("--only", nargs="+", choices=[client.name for client in CLIENTS])
    parser.add_argument("--keep", type=Path, help="folder for the requests that the model got")
    args = parser.parse_args()
    isolate()
    clients = [client for client in CLIENTS if not args.only or client.name in args.only]
    outcomes = [
        passes(client, check, args) for client in clients for check in CHECKS if check.only in (None, client.name)
    ]
    print(f"{sum(outcomes)} passed, {outcomes.count(False)} failed")
    sys.exit(0 if all(outcomes) else 1)


if __name__ == "__main__":
    main()
