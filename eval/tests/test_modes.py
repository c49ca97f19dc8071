from __future__ import annotations

import shlex
from pathlib import Path

import pytest

from eval import reader, systems
from eval.play import Rules, play
from eval.refine import refine
from eval.suites.task import Span, Task

from .conftest import CART, RATES, SUBJECT, Run, commit, script


def test_refinement_keeps_the_shape_of_the_query() -> None:
    assert refine("coupon|cents", CART) == "coupon|cents|coupon_code|apply_discount|lookup_discount_rate"
    assert refine("round a rate", CART) == "round a rate lookup_discount_rate coupon_code"
    assert refine("applyDiscuont", "") == "apply|discuont"


def test_second_round_follows_a_name_and_is_paid_for(tmp_path: Path) -> None:
    head = commit(tmp_path / "repo", {"cart.py": CART, "rates.py": RATES})
    tasks = [Task("terms", head, query, ((Span("rates.py", 1, 2),),), 1) for query in ("coupon", "voucher")]
    searches = {"grep": systems.create("grep-windows", {}, tmp_path)}
    once, _ = play("repo", tmp_path / "repo", tasks, searches, Rules(500, 1, []))
    twice, nothing_to_add = play("repo", tmp_path / "repo", tasks, searches, Rules(500, 2, []))
    assert (once.hit, twice.hit) == (False, True)
    assert (once.calls, twice.calls, nothing_to_add.calls) == (1, 2, 1)
    assert twice.tokens > 2 * once.tokens


def test_reader_gets_the_task_and_the_context(run: Run, tmp_path: Path, capsys: pytest.CaptureFixture[str]) -> None:
    mock = script(
        tmp_path / "mock reader",
        "prompt = sys.stdin.read()\n"
        "assert sys.argv[1] in prompt and 'def apply_discount' in prompt and 'saving' not in prompt\n"
        "print('1. `shop/cart.py`\\n2. shop/rates.py')",
    )
    command = shlex.join([mock, SUBJECT])
    [outcome] = run("change", "--family", "message", "--system", "bm25-windows", "--reader", command)
    named = ["shop/cart.py", "shop/rates.py"]
    assert outcome["reading"] == {"named": named, "first_right": True, "recall": 1, "precision": 0.5}
    assert "named first %" in capsys.readouterr().out


def test_a_failing_reader_ends_the_run(run: Run, tmp_path: Path) -> None:
    mock = script(tmp_path / "mock", "sys.exit('out of credit')")
    with pytest.raises(SystemExit, match="out of credit"):
        run("change", "--system", "bm25-windows", "--reader", shlex.quote(mock))


def test_only_the_first_real_paths_of_a_reply_count() -> None:
    reply = "Change ./a.py:12, not made_up.py.\n- my docs/b.md\nAlso a.py and **c.py**. Maybe d.py."
    assert reader.named_files(reply, {"a.py", "my docs/b.md", "c.py", "d.py"}) == ["a.py", "my docs/b.md", "c.py"]


def test_an_empty_reply_scores_nothing() -> None:
    assert reader.score(Task("issue", "", "", ((Span("a.py"),),), 1), []) == reader.Reading([], False, 0, 0)
