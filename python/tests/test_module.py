"""The Python package."""

import errno
import json
import os
import pickle
import re
import signal
import subprocess
import sys
from pathlib import Path

import pytest

import slicegrep
from clients import CHECKOUT, HANG, command
from slicegrep import Chunk, Result, focused_read


def python(*arguments):
    """Another interpreter, with no command on its PATH."""
    environment = {**os.environ, "PATH": "", "PYTHONPATH": str(CHECKOUT / "python")}
    pipe = subprocess.PIPE
    return subprocess.Popen([sys.executable, *arguments], env=environment, stdout=pipe, stderr=pipe, encoding="utf-8")


def finish(process):
    try:
        out, err = process.communicate(timeout=HANG)
    finally:
        process.kill()
    return process.returncode, out, err


def test_the_public_names_and_the_version():
    assert [name for name in dir(slicegrep) if name[0] != "_"] == ["Chunk", "Result", "focused_read"]
    assert f'\nversion = "{slicegrep.__version__}"\n' in (CHECKOUT / "pyproject.toml").read_text()


def test_every_json_key_is_an_attribute():
    result = focused_read("src", "class Cart|def checkout", budget=800, boundary="fn")
    printed = command("src", "class Cart|def checkout", "--json", "--budget=800", "--boundary=fn")
    expected = json.loads(printed)
    assert json.loads(result.to_json()) == json.loads(result.to_json(indent=2)) == expected
    assert "\n" not in result.to_json() and result.to_json(indent=2).startswith('{\n  "')
    assert set(Result.__annotations__) <= set(expected)

    chunks = expected.pop("chunks")
    assert chunks and {key: getattr(result, key) for key in expected} == expected
    for chunk, fields in zip(result.chunks, chunks, strict=True):
        assert isinstance(chunk, Chunk) and set(Chunk.__annotations__) <= set(fields)
        assert {key: getattr(chunk, key) for key in fields} == chunk.to_dict() == fields


def test_a_result_is_a_value():
    result = focused_read(".", "checkout")
    result.to_dict()["chunks"][0]["patterns"].clear()
    assert pickle.loads(pickle.dumps(result)) == result == focused_read(".", "checkout")
    assert result != focused_read(".", "notify")
    assert "src/cart.py" in repr(result.chunks) and "checkout" in repr(result)


def test_arguments_in_other_forms():
    expected = focused_read("src", "checkout", globs=["*.py"], before=99, after=99)
    other = {"globs": "*.py", "before": 10**30, "after": 10**30, "semantic": False}
    assert focused_read(Path("src"), "checkout", **other) == expected


@pytest.mark.skipif(sys.platform != "linux", reason="other systems refuse such a name")
def test_a_path_that_is_not_utf8():
    path = Path(os.fsdecode(b"caf\xe9.txt"))
    path.write_text("espresso\n")
    assert focused_read(path, "espresso").matched


def test_no_match_is_no_error():
    result = focused_read("src", "parse_yaml")
    assert not result.matched and result.chunks == []
    assert "Pattern 'parse_yaml' not found in src" in result.negative_evidence


@pytest.mark.parametrize(
    ("arguments", "advice"),
    [
        ({"budget": -1}, "budget must be a whole number"),
        ({"budget": "800"}, "budget must be a whole number"),
        ({"before": 1.5}, "before must be a whole number"),
        ({"after": True}, "after must be a whole number"),
        ({"boundary": "class"}, "auto, fn or none"),
        ({"objective": "all"}, "def+caller"),
        ({"objective": None}, "objective must be a string"),
        ({"semantic": "yes"}, "semantic must be True or False"),
        ({"globs": [1]}, "each of globs must be a string"),
        ({"globs": "[a"}, "[a"),
        ({"types": ["cobolx"]}, "cobolx"),
        ({"pattern": ""}, "empty"),
        ({"pattern": None}, "pattern must be a string"),
        ({"pattern": "\ud800"}, "surrogates"),
        ({"path": "\ud800"}, "surrogates"),
        ({"path": 3}, "path must be a string or a path"),
    ],
)
def test_a_bad_argument(arguments, advice):
    with pytest.raises(ValueError, match=re.escape(advice)):
        focused_read(**{"path": ".", "pattern": "checkout", **arguments})


def test_a_missing_path():
    with pytest.raises(FileNotFoundError, match="swapped") as raised:
        focused_read("checkout", "src")
    assert (raised.value.errno, raised.value.filename) == (errno.ENOENT, "checkout")


def test_a_path_that_cannot_be_read():
    os.symlink("loop", "loop")
    with pytest.raises(OSError, match="cannot read 'loop'"):
        focused_read("loop", "checkout")


def test_other_threads_run_during_a_search():
    # The write can start only once the search has opened the pipe, and the search waits for it.
    os.mkfifo("pipe")
    program = """
import threading, slicegrep
def write():
    with open("pipe", "w") as pipe:
        pipe.write("needle")
threading.Thread(target=write).start()
print(slicegrep.focused_read("pipe", "needle").chunks[0].code)
"""
    assert finish(python("-c", program)) == (0, "needle\n", "")


@pytest.mark.parametrize(
    ("arguments", "last_words"),
    [
        (["-c", "import slicegrep; slicegrep.focused_read('pipe', 'x')"], ["KeyboardInterrupt"]),
        (["-m", "slicegrep", "pipe", "x"], []),
    ],
)
def test_ctrl_c_interrupts_a_search(arguments, last_words):
    os.mkfifo("pipe")
    # A shell starts a background job with Ctrl-C ignored, which a child would inherit.
    inherited = signal.signal(signal.SIGINT, signal.default_int_handler)
    process = python(*arguments)
    signal.signal(signal.SIGINT, inherited)
    with open("pipe", "w"):
        process.send_signal(signal.SIGINT)
        status, _, err = finish(process)
    assert (status, err.splitlines()[-1:]) == (-signal.SIGINT, last_words)


def test_the_module_is_the_command():
    assert finish(python("-m", "slicegrep", ".", "café")) == (0, command(".", "café"), "")
    assert finish(python("-m", "slicegrep", ".", "parse_yaml"))[0] == 1
    status, _, err = finish(python("-m", "slicegrep", "-e", "cart", "absent"))
    assert status == 2 and "no such file or folder" in err


def test_a_missing_model_warns_unless_embeddings_are_off(monkeypatch, recwarn):
    monkeypatch.setenv("SLICEGREP_MODEL", "nobody/nothing")
    lexical = focused_read(".", "how is a customer charged", semantic=False)
    assert not recwarn.list
    with pytest.warns(RuntimeWarning, match="nobody/nothing"):
        assert focused_read(".", "how is a customer charged").render() == lexical.render()
