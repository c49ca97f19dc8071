"""Where a relative path starts, and what `--root` keeps out."""

import pytest
from mcp.types import ListRootsResult, Root

from clients import ask, call, command, connect, message


def offering(*folders):
    async def list_roots(_context):
        return ListRootsResult(roots=[Root(uri=folder.as_uri()) for folder in folders])

    return list_roots


def text(answer):
    return answer["result"]["content"][0]["text"]


def give_roots(wire, request, folder):
    assert request["method"] == "roots/list"
    wire.send({"jsonrpc": "2.0", "id": request["id"], "result": {"roots": [{"uri": folder.as_uri()}]}})


@pytest.mark.anyio
@pytest.mark.parametrize("mode", ["auto", "legacy"])
async def test_roots_then_the_project_folder_then_the_working_directory(project, monkeypatch, mode):
    async def assert_base(folder, **settings):
        async with connect(mode=mode, **settings) as client:
            assert f"looked for in {folder}," in await ask(client, "missing", "x", fails=True)

    await assert_base(project)
    monkeypatch.setenv("CLAUDE_PROJECT_DIR", str(project / "tests"))
    await assert_base(project / "tests")
    await assert_base(project / "tests", list_roots_callback=offering())
    root = (project / "src").rename(project / "my café")
    await assert_base(root, list_roots_callback=offering(root))


@pytest.mark.anyio
@pytest.mark.parametrize("mode", ["auto", "legacy"])
async def test_the_first_root_that_has_the_path_is_searched_and_named(project, mode):
    roots = [project / "src", project / "tests"]
    async with connect(mode=mode, list_roots_callback=offering(*roots)) as client:
        for path, root in [(".", roots[0]), ("test_cart.py", roots[1])]:
            answer = await ask(client, path, "checkout")
            assert answer.endswith(f"\nNOTE: paths are in the root {root}\n")
        assert f"{roots[0]}, {roots[1]}" in await ask(client, "missing", "x", fails=True)


def test_roots_are_asked_for_once_and_again_when_they_change(wire, project):
    wire.initialize(roots={"listChanged": True})
    assert "cart.py" in text(wire.exchange(call(1, str(project))))
    give_roots(wire, wire.exchange(call(2)), project / "src")
    assert "## cart.py" in text(wire.receive())
    assert "## cart.py" in text(wire.exchange(call(3)))
    wire.send(message("notifications/roots/list_changed"))
    give_roots(wire, wire.exchange(call(4)), project / "tests")
    assert "## test_cart.py" in text(wire.receive())


def test_a_silent_client_is_served_and_its_late_roots_are_used(wire, project):
    wire.initialize(roots={"listChanged": True})
    request = wire.exchange(call(1))
    assert "## src/cart.py" in text(wire.receive())
    give_roots(wire, request, project / "src")
    wire.exchange(message("ping", 2))
    assert "## cart.py" in text(wire.exchange(call(3)))


def test_a_client_that_refuses_its_roots_is_served(wire):
    wire.initialize(roots={})
    request = wire.exchange(call(1))
    refusal = {"jsonrpc": "2.0", "id": request["id"], "error": {"code": -32601, "message": "no"}}
    assert "## src/cart.py" in text(wire.exchange(refusal))


@pytest.mark.anyio
async def test_root_confines_the_server(project):
    (project / "src/away").symlink_to(project.parent / "outside")
    (project / "src/away.py").symlink_to(project.parent / "outside/private.py")
    escapes = ["..", "src/..", "src/../../outside", "src/away", "src/away.py", "src/away/missing"]
    async with connect("--root", "src", "--root", str(project / "tests")) as client:
        for path in [*escapes, str(project.parent / "outside")]:
            assert "outside the allowed folders" in await ask(client, path, "checkout", fails=True)
        answer = await ask(client, "src", "checkout", follow=True)
        assert "src/cart.py" in answer and "beyond the fence" not in answer
        assert "test_checkout" in await ask(client, "src/../tests", "checkout")


@pytest.mark.anyio
async def test_a_client_s_roots_do_not_widen_the_fence(project):
    roots = offering(project.parent / "outside")
    async with connect("--root", str(project), list_roots_callback=roots) as client:
        assert await ask(client, ".", "checkout") == command(".", "checkout")
        assert "outside the allowed folders" in await ask(client, "../outside", "checkout", fails=True)
