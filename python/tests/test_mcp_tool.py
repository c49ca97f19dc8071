"""The tool, through the official SDK's client."""

import json
import os
from pathlib import Path

import pytest
from jsonschema import Draft202012Validator
from mcp import MCPError

import slicegrep
from clients import HANDSHAKE_REVISIONS, STATELESS_REVISION, ask, command, connect

pytestmark = pytest.mark.anyio


@pytest.mark.parametrize(("mode", "revision"), [("auto", STATELESS_REVISION), ("legacy", HANDSHAKE_REVISIONS[-1])])
async def test_the_listing(mode, revision):
    async with connect(mode=mode) as client:
        assert client.protocol_version == revision
        server = client.server_info
        tools = (await client.list_tools()).tools
    assert (server.name, server.version) == ("slicegrep", slicegrep.__version__)
    assert (tools[0].name, tools[0].input_schema["required"]) == ("focused_read", ["path"]) and len(tools) <= 3
    for tool in tools:
        assert (tool.annotations.read_only_hint, tool.annotations.open_world_hint) == (True, False)
        assert len(tool.description.encode()) < 2000 and tool.output_schema is None
        Draft202012Validator.check_schema(tool.input_schema)
        text = json.dumps(tool.input_schema)
        assert not any(word in text for word in ["$ref", "$schema", "oneOf", "allOf", "additionalProperties"])
    for arguments in [{"diff": True, "budget": "auto"}, {"diff": "main...HEAD", "budget": 800, "before": 3}]:
        Draft202012Validator(tools[0].input_schema).validate({"path": ".", **arguments})
    assert tools[0].meta == {"anthropic/alwaysLoad": True}
    # JSON takes a token for about every four characters.
    assert len(json.dumps([[tool.name, tool.description, tool.input_schema] for tool in tools])) < 2000


async def test_arguments_in_other_forms():
    async with connect() as client:
        for budget in [800, 800.0, "800", " 800.0 "]:
            assert "of 800 tokens" in await ask(client, ".", "checkout", budget=budget)
        unset = {"budget": None, "before": None, "boundary": "", "globs": None, "semantic": False}
        assert await ask(client, ".", "checkout", **unset) == command(".", "checkout")
        for globs in ["*.js", '["*.js"]']:
            answer = await ask(client, ".", "checkout", globs=globs, line_numbers="True")
            assert answer == command(".", "checkout", "-n", "-g", "*.js")
        assert await ask(client, "node_modules", 404) == command("node_modules", "404")
        assert "def checkout" in await ask(client, ".", "checkout", budget=1e30, after=1e30)


async def test_a_bad_argument_gets_advice_and_the_server_goes_on(project):
    os.mkfifo("pipe")
    async with connect() as client:
        for arguments, advice in [
            ({"budget": -1}, "give a whole number"),
            ({"budget": 1.5}, "give a whole number"),
            ({"before": "many"}, "give a whole number"),
            ({"boundary": "class"}, "auto, fn, none"),
            ({"recursive": "maybe"}, "true or false"),
            ({"globs": [1]}, "a list of strings"),
            ({"types": ["cobolx"]}, "cobolx"),
            ({"glob": "*.py"}, "globs"),
            ({"pattern": ""}, "pattern is missing"),
            ({"path": None}, "path is missing"),
            ({"path": "missing"}, f"looked for in {project}"),
            ({"path": "checkout", "pattern": "src"}, "swapped"),
            ({"path": "pipe"}, "pipe, device or socket"),
            ({"path": "é" * 100_000}, "check its spelling"),
        ]:
            answer = await ask(client, **{"path": ".", "pattern": "x", **arguments}, fails=True)
            assert advice in answer and len(answer) < 3000
        with pytest.raises(MCPError, match="use focused_read"):
            await client.call_tool("grep", {})
        assert "'parse_yaml' not found" in await ask(client, ".", "parse_yaml")


@pytest.mark.parametrize("filler", ["internationalization " * 9, "漢字と仮名" * 20, "x9$Q" * 40, '"\\' * 80])
async def test_a_reply_has_a_limit_and_says_when_it_cut(filler):
    Path("big.txt").write_text("".join(f"needle {n} {filler}\n" for n in range(1000)), "utf-8")
    async with connect() as client:
        for budget in [0, 20_000, 10**9]:
            answer = await ask(client, "big.txt", "needle", budget=budget)
            report, note = answer.rsplit("NOTE: ", 1)
            limit = int(note.removeprefix("cut to ").split()[0])
            assert 4000 < limit <= 8700 and report == command("big.txt", "needle", f"--budget={limit}")
            assert len(json.dumps(answer, ensure_ascii=False).encode()) <= 40_000
        assert "cut to" not in await ask(client, "big.txt", "needle", budget=limit)
        assert "cut to" not in await ask(client, "big.txt", "needle 777", budget=0, after=1)


async def test_pages_follow_on_after_a_reply_was_cut_for_its_escapes():
    Path("big.txt").write_text("".join(f"needle {n} " + '"' * 160 + "\n" for n in range(600)))
    async with connect() as client:
        first, second = [await ask(client, "big.txt", "needle", lines=True, budget=8700, page=n) for n in (1, 2)]
    limit = int(first.rsplit("NOTE: cut to ", 1)[1].split()[0])
    assert limit < 8700 and second == command("big.txt", "needle", "--lines", f"--budget={limit}", "--page=2")


async def test_secrets_are_withheld_even_when_named():
    os.symlink(".env", "settings.txt")
    async with connect() as client:
        for path in [".", ".env", "settings.txt"]:
            for pattern in ["PAYMENT_KEY", "where is the payment key set"]:
                answer = await ask(client, path, pattern, follow=True, no_ignore=True)
                assert "SECRET FILES" in answer and "hunter2" not in answer


async def test_every_edit_rename_and_deletion_is_seen():
    file = Path("src/rate.py")
    async with connect() as client:
        for digit in range(10):
            # Neither the size nor the time of the last write tells these versions apart.
            file.write_text(f"def tax_rate():\n    return {digit}\n")
            os.utime(file, (1e9, 1e9))
            assert f"return {digit}" in await ask(client, ".", "tax_rate")
        file = file.rename("src/tax.py")
        answer = await ask(client, ".", "tax_rate")
        assert "src/tax.py" in answer and "src/rate.py" not in answer
        file.unlink()
        assert "'tax_rate' not found" in await ask(client, ".", "tax_rate")
