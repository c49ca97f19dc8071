"""The command, Python and MCP give the same report for the same request."""

import json
import subprocess

import pytest

from clients import ask, command, connect
from slicegrep import focused_read

# Each option has a request whose report it changes.
OPTIONS = [
    (".", "checkout", {"budget": 150}, "--budget 150"),
    (".", "checkout", {"budget": 0}, "--budget 0"),
    (".", "checkout", {"budget": 50_000}, "--budget 50000"),
    ("src", "total", {"before": 1, "after": 0}, "1 0"),
    ("src", "channel_5", {"boundary": "none"}, "--boundary none"),
    ("src", "total", {"boundary": "fn", "budget": 900}, "--budget 900 --boundary fn"),
    (".", "checkout", {"budget": 150, "objective": "single"}, "--budget 150 --objective single"),
    ("src/cart.py", "checkout", {"recursive": True}, "-r"),
    ("src", "notify", {"dedupe": False}, "--no-dedupe"),
    (".", "Checkout", {"case_sensitive": True}, "-s"),
    (".", "check.ut", {"fixed_strings": True}, "-F"),
    (".", "check", {"whole_word": True}, "-w"),
    (".", "checkout", {"globs": ["*.py", "!tests"]}, "-g *.py -g !tests"),
    (".", "checkout", {"types": ["js"]}, "-t js"),
    (".", "checkout", {"line_numbers": True}, "-n"),
    (".", "checkout", {"no_ignore": True}, "--no-ignore"),
    (".", "checkout", {"follow": True}, "--follow"),
    (".", "checkout", {"explain": True}, "--explain"),
    (".", "checkout", {"budget": 150, "page": 2}, "--budget 150 --page 2"),
    (".", "checkout", {"lines": True}, "--lines"),
    (".", "Cart.checkout", {"uses": True, "depth": 2}, "--uses --depth 2"),
    (".", "src/views.py:1", {"calls": True}, "--calls"),
    (".", "Cart", {"impls": True}, "--impls"),
    (".", "checkout", {"no_tests": True}, "--no-tests"),
    ("src", r"self\):\s+return", {"multiline": True}, "-U"),
    ("src/cart.py", "checkout", {"invert_match": True}, "-v"),
    (".", "checkout", {"max_count": 1}, "-m 1"),
    ("tests", "checkout", {"paths": ["src/cart.py"]}, "--path src/cart.py"),
]
ROUTES = ["Cart.checkout", "retry|timeout|yaml", "how is a customer charged", "café", "chekout"]


@pytest.mark.anyio
@pytest.mark.parametrize("mode", ["auto", "legacy"])
@pytest.mark.parametrize("pattern", [*ROUTES, "PAYMENT_KEY"])
async def test_each_route(pattern, mode):
    expected = command(".", pattern)
    assert focused_read(".", pattern, budget="auto").render() == expected
    assert focused_read(".", pattern).to_dict() == json.loads(command(".", pattern, "--json"))
    async with connect(mode=mode) as client:
        assert await ask(client, ".", pattern) == expected


@pytest.mark.anyio
@pytest.mark.parametrize(("path", "pattern", "options", "flags"), OPTIONS)
async def test_each_option(path, pattern, options, flags):
    expected = command(path, pattern, *flags.split())
    assert expected != command(path, pattern)
    assert focused_read(path, pattern, **{"budget": "auto", **options}).render() == expected
    async with connect() as client:
        assert await ask(client, path, pattern, **options) == expected


@pytest.mark.parametrize(
    ("options", "flags"),
    [({"smart_case": True}, "-S"), ({"whole_line": True}, "-x"), ({"types_not": "py"}, "-T py")],
)
def test_options_that_mcp_goes_without(options, flags):
    expected = command(".", "Checkout", *flags.split())
    assert command(".", "Checkout") != expected == focused_read(".", "Checkout", budget="auto", **options).render()


@pytest.mark.anyio
async def test_changes_and_history(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    git = ["git", "-c", "user.name=Test", "-c", "user.email=test@example.com", "-c", "commit.gpgsign=false"]
    (tmp_path / "old.py").write_text("def fire():\n    return 1\n")
    for arguments in ["init -q", "add .", "commit -qm Start", "mv old.py new.py", "commit -qm Move"]:
        subprocess.run([*git, *arguments.split()], check=True)
    (tmp_path / "new.py").write_text("def fire():\n    return 2\n")
    patch = subprocess.run([*git, "diff"], check=True, capture_output=True, text=True).stdout
    async with connect() as client:
        for path, options, flags, expected in [
            (".", {"diff": True}, "--diff", "+    return 2"),
            (".", {"patch": patch}, "--diff", "+    return 2"),
            (".", {"diff": "HEAD~ HEAD"}, "--diff HEAD~ HEAD", "renamed from old.py"),
            ("old.py#fire", {"rev": "HEAD~"}, "--rev HEAD~", "return 1"),
            ("new.py#fire", {"log": True}, "--log", "| Start"),
        ]:
            text = command(path, *flags.split())
            assert expected in text
            assert focused_read(path, budget="auto", **options).render() == text
            assert await ask(client, path, "", **options) == text
    assert command("--diff", "new.py") == command("--diff")


@pytest.mark.anyio
async def test_a_location_an_outline_and_a_list_of_files():
    async with connect() as client:

        async def call(tool, **arguments):
            return (await client.call_tool(tool, arguments)).content[0].text

        for location in ["src/cart.py:4-5", "src/cart.py:6", "src/cart.py#Cart.checkout"]:
            expected = command(location, "")
            assert "def checkout" in expected
            assert (
                focused_read(location, budget="auto").render() == expected == await call("focused_read", path=location)
            )
        for path, pattern in [("src/cart.py", ""), (".", ""), (".", "notify")]:
            result = focused_read(path, pattern, outline=True, budget="auto")
            assert result.outline and result.render() == command(path, pattern, "--outline")
            assert result.render() == await call("outline", path=path, pattern=pattern)
        result = focused_read(".", "checkout", files_only=True, budget="auto")
        assert result.files[0] == "src/cart.py" and result.files == command(".", "checkout", "-l").splitlines()
        assert result.render() == await ask(client, ".", "checkout", files_only=True)


@pytest.mark.anyio
async def test_a_rename_and_the_lines_that_mean_something_else(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "a.py").write_text("def fire(): ...\nfire()\ndef cool(fire): ...\n")
    patch = command(".", "fire", "--rename", "bake")
    assert "+bake()" in patch and "+def cool" not in patch
    assert focused_read(".", "fire", rename="bake").patch == patch
    assert [other["line"] for other in focused_read(".", "fire", uses=True, others=True).others] == [3]
    async with connect() as client:
        assert (await ask(client, ".", "fire", rename="bake")).endswith(patch)
        assert await ask(client, ".", "fire", uses=True, others=True) == command(".", "fire", "--uses", "--all")


@pytest.mark.anyio
async def test_flows_and_dependencies(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "node_modules/glaze").mkdir(parents=True)
    (tmp_path / "node_modules/glaze/index.js").write_text("export function dip() {}\n")
    (tmp_path / "package.json").write_text('{"dependencies": {"glaze": "1"}}')
    (tmp_path / "a.js").write_text("function fire() {}\nfunction start() {\n  fire()\n}\n")
    async with connect() as client:
        for pattern, keywords, flags, shown in [
            ("fire", {"flow": True}, ["--flow"], "a.js:3 start: fire()"),
            ("start", {"to": "fire"}, ["--flow", "--to", "fire"], "a.js:3 start: fire()"),
            ("dip", {"deps": True}, ["--deps"], "export function dip"),
        ]:
            text = command(".", pattern, *flags)
            assert shown in text and await ask(client, ".", pattern, **keywords) == text
            assert focused_read(".", pattern, budget="auto", **keywords).render() == text
