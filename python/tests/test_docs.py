"""Runs the manual's examples in a copy of docs/example. UPDATE_DOCS=1 rewrites their output.

The Rust example is a doctest. Of an `sh` block, which installs or measures, only the arguments are checked.
"""

import json
import os
import re
import shlex
import shutil
import subprocess
from pathlib import Path

import pytest

from clients import BUILT
from eval.command import _parser

ROOT = Path(__file__).resolve().parents[2]
PAGES = [ROOT / "README.md", ROOT / "ARCHITECTURE.md", ROOT / "plugin/README.md", *sorted(ROOT.glob("docs/*.md"))]
BLOCK = re.compile(r"^```(\w+)\n(.*?)^```$", re.MULTILINE | re.DOTALL)


def blocks(language):
    found = [(page, block[2]) for page in PAGES for block in BLOCK.finditer(page.read_text()) if block[1] == language]
    assert found
    return [pytest.param(page, code, id=f"{page.name}: {code[:40]}") for page, code in found]


@pytest.fixture(autouse=True)
def example(project, tmp_path, monkeypatch):
    monkeypatch.chdir(
        shutil.copytree(ROOT / "docs/example", tmp_path / "example", ignore=shutil.ignore_patterns("__pycache__"))
    )
    # With these, an example's commits have the same ids everywhere.
    monkeypatch.setenv("GIT_CONFIG_GLOBAL", os.devnull)
    for role in ["AUTHOR", "COMMITTER"]:
        for key, value in [("NAME", "Test"), ("EMAIL", "test@example.com"), ("DATE", "2026-01-05T12:00:00Z")]:
            monkeypatch.setenv(f"GIT_{role}_{key}", value)
    monkeypatch.setenv("PATH", f"{BUILT}{os.pathsep}{os.environ['PATH']}")


@pytest.mark.parametrize(("page", "shown"), blocks("console"))
def test_a_command_prints_what_is_shown(page, shown):
    printed = ""
    for line in re.findall(r"^\$ .*", shown, re.MULTILINE):
        done = subprocess.run(["bash", "-c", line[2:]], stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True)
        printed += f"{line}\n{done.stdout}"
    if os.environ.get("UPDATE_DOCS"):
        page.write_text(page.read_text().replace(f"```console\n{shown}```", f"```console\n{printed}```"))
    else:
        assert printed == shown


def test_each_equivalent_of_a_grep_habit_finds_something():
    table = (ROOT / "README.md").read_text().split("## If you know grep")[1].split("\n## ")[0]
    commands = re.findall(r"`(slicegrep [^`]*)`", table)
    assert commands
    start = "git init -q && git add . && git commit -qm Start && echo 'TAX = 1' >> shop/cart.py"
    subprocess.run(["bash", "-c", start], check=True)
    for command in commands:
        done = subprocess.run(shlex.split(command), capture_output=True, text=True)
        assert done.returncode == 0 and "shop/" in done.stdout, command


@pytest.mark.parametrize(("page", "code"), blocks("python"))
def test_python_runs(page, code, capsys):
    exec(code, {})
    assert "shop/billing.py" in capsys.readouterr().out


@pytest.mark.parametrize(("page", "code"), blocks("json"))
def test_json_parses_and_names_a_real_command(page, code):
    assert isinstance(json.loads(code), dict)
    assert all((BUILT / Path(name).name).exists() for name in re.findall(r'"command": "(.*?)"', code))


@pytest.mark.parametrize(("page", "code"), blocks("sh"))
def test_a_script_exists_and_takes_its_arguments(page, code):
    usage = subprocess.check_output([BUILT / "slicegrep", "--help"], text=True)
    for words in (shlex.split(line, comments=True) for line in code.replace("\\\n", "").splitlines()):
        scripts = [ROOT / word for word in words if word.startswith("scripts/")]
        assert all(script.exists() for script in scripts)
        if words[:3] == ["python", "-m", "eval"]:
            _parser().parse_args(words[3:])
        elif words[0] == "slicegrep" or words[:2] == ["cargo", "run"]:
            ours = words[words.index("--") if "--" in words else 0 :]
            assert all(word in usage for word in ours if word.startswith("--"))


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    for target, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", page.read_text()):
        text = (page.parent / target if target else page).read_text(errors="replace")
        headings = [re.sub(r"[^\w -]", "", it.lower()).replace(" ", "-") for it in re.findall(r"^#+ (.*)", text, re.M)]
        assert not anchor or anchor in headings


def test_the_guide_for_agents_is_short():
    assert 0 < len((Path(__file__).parents[2] / "crates/commands/guide.md").read_text()) <= 900


def test_the_plugin_s_skill_is_the_guide():
    guide = (ROOT / "crates/commands/guide.md").read_text()
    assert (ROOT / "plugin/skills/search-code/SKILL.md").read_text().endswith(f"---\n\n{guide}")
