from __future__ import annotations

import json
import os
from pathlib import Path

import pytest

from eval import clones
from eval.command import PROJECT
from eval.suites import changes
from eval.suites.corpus import git
from eval.summary import interval

from .conftest import SUBJECT, Run, commit, script

SLICEGREP = str(PROJECT / os.environ.get("CARGO_TARGET_DIR", "target") / "debug/slicegrep")


def test_change_is_played_at_the_parent_by_each_system(
    run: Run, shop: Path, capsys: pytest.CaptureFixture[str]
) -> None:
    outcomes = run("change", "--system", "slicegrep", "bm25-windows", "--slicegrep", SLICEGREP)
    assert [(o["system"], o["query"], o["hit"]) for o in outcomes] == [
        (system, query, True)
        for query in ("round|discount|coupon|cents", SUBJECT)
        for system in ("slicegrep", "bm25-windows")
    ]
    assert {o["commit"] for o in outcomes} == {git(shop, "rev-parse", "HEAD^").strip()}
    rows = [[cell.strip() for cell in line.split("|")[1:6]] for line in capsys.readouterr().out.splitlines()]
    assert rows[-1] == ["bm25-windows", "all", "2", "100.0", "34.2-100.0"]
    assert not git(shop, "status", "--porcelain")


def test_lookup_needs_no_data(run: Run) -> None:
    outcomes = run("lookup", "--system", "grep-ranked", "--family", "symbol", "--limit", "3")
    assert [(o["family"], o["corpus"]) for o in outcomes] == [("symbol", "shop")] * 3


def test_recorded_suites_read_the_data_folder(run: Run, shop: Path, tmp_path: Path) -> None:
    head = git(shop, "rev-parse", "HEAD").strip()
    common = {"corpus": "shop", "commit": head}
    report = {"date": "2020", "report": "Voucher ignored\n\nNo discount.", "spans": [["shop/cart.py", 1, 3]]}
    question = {"root": "shop", "category": "semantic", "query": "percent of a code", "files": ["shop/rates.py"]}
    (tmp_path / "corpora.tsv").write_text(f"header\nacme/shop\tpython\tissue,question\t{head}\n")
    (tmp_path / "reports.jsonl").write_text(json.dumps(common | report))
    (tmp_path / "questions.jsonl").write_text(json.dumps(common | question))
    for suite in ("issue", "question"):
        [outcome] = run(suite, "--data", str(tmp_path), "--system", "tfidf-syntax")
        assert (outcome["hit"], outcome["ndcg"]) == (True, 1)


def test_mined_tasks_are_cached_until_head_moves(run: Run, shop: Path, monkeypatch: pytest.MonkeyPatch) -> None:
    first = run("change", "--system", "grep-windows")
    monkeypatch.setattr(changes, "tasks", lambda *_: iter(()))
    assert run("change", "--system", "grep-windows") == first
    commit(shop, {"notes.txt": "new\n"})
    with pytest.raises(SystemExit, match="no tasks"):
        run("change", "--system", "grep-windows")


def test_language_is_that_of_the_main_source(tmp_path: Path) -> None:
    commit(tmp_path / "tool", {"main.go": "", "tests/a.py": "", "tests/b.py": ""})
    commit(tmp_path / "prose", {"README.md": ""})
    git(tmp_path, "init", "--quiet", "empty")
    (tmp_path / "plain").mkdir()
    assert [(c.name, c.language) for c in clones.find(tmp_path, None, "change", [])] == [("tool", "go")]


def test_settings_override_inherited_variables(run: Run, tmp_path: Path, monkeypatch: pytest.MonkeyPatch) -> None:
    log = tmp_path / "log"
    mock = script(
        tmp_path / "mock",
        "values = [os.environ['SLICEGREP_' + name] for name in ('HISTORY', 'MODEL', 'CACHE_DIR')]\n"
        f"print(json.dumps(values), file=open({str(log)!r}, 'a'))\n"
        "print(json.dumps({'chunks': []}))",
    )
    monkeypatch.chdir(tmp_path)
    (tmp_path / "model").mkdir()
    monkeypatch.setenv("SLICEGREP_HISTORY", "full")
    monkeypatch.setenv("SLICEGREP_MODEL", "model")
    run("change", "--slicegrep", mock, "--system", "slicegrep", "slicegrep:HISTORY=off,MODEL=acme/small")
    plain, ablated = map(json.loads, dict.fromkeys(log.read_text().splitlines()))
    assert plain[:2] == ["full", str(tmp_path / "model")]
    assert ablated[:2] == ["off", "acme/small"]
    assert plain[2] != ablated[2]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["--system", "grepp"], "no system 'grepp'"),
        (["--system", "slicegrep:HISTORY"], "not KEY=value"),
        (["--system", "whole-files:HISTORY=off"], "takes no settings"),
        (["--slicegrep", "missing/slicegrep"], "give --slicegrep PATH"),
        (["--system", "whole-files", "--only", "ruby"], "no clone in ruby"),
        (["--system", "whole-files", "--data", "missing"], "corpora.tsv"),
    ],
)
def test_mistakes_are_named(run: Run, arguments: list[str], message: str) -> None:
    with pytest.raises(SystemExit, match=message):
        run("change", *arguments)


def test_a_crash_of_slicegrep_is_no_miss(run: Run, tmp_path: Path) -> None:
    mock = script(tmp_path / "mock", "print('broken', file=sys.stderr); sys.exit(2)")
    with pytest.raises(SystemExit, match="exited with 2: broken"):
        run("change", "--slicegrep", mock)


def test_interval_has_width_at_the_ends() -> None:
    assert interval(0.5, 100) == pytest.approx((0.4038, 0.5962), abs=1e-4)
    assert interval(0, 10) == pytest.approx((0, 0.2775), abs=1e-4)
