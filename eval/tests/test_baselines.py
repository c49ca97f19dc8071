from __future__ import annotations

from pathlib import Path

import numpy as np
import pytest

from eval import systems
from eval.suites.scoring import verified_slices
from eval.systems import chunks, embeddings, grep, probe
from eval.systems.checkout import File
from eval.systems.pack import pack
from eval.systems.search import Answer, Request
from eval.systems.words import terms

from .conftest import CART, FILLER, RATES, checkout, commit, script

BASELINES = [name for name in systems.SYSTEMS if not name.startswith(("slicegrep", "probe", "embeddings"))]


def places(answer: Answer) -> list[tuple[str, int, int]]:
    return [(chunk["file"], chunk["line_start"], chunk["line_end"]) for chunk in answer.chunks]


@pytest.mark.parametrize("name", BASELINES)
def test_baseline_quotes_its_scope_within_the_budget(name: str, tmp_path: Path) -> None:
    search = systems.create(name, {}, tmp_path)
    files = {"src/a.py": CART.replace("\n", "\r\n"), "src/b.py": FILLER, "src/c.bin": "\0discount", "src/empty": ""}
    tree = checkout(tmp_path / "repo", files | {"src2/a.py": CART})
    for budget in (1, 30, 300):
        answer = search(Request(tree, "src", "discount|value", budget))
        assert len(answer.report) <= 4 * budget
        quoted = [(path, set(range(first, last + 1))) for path, first, last in places(answer)]
        assert verified_slices(tree.tree, answer.chunks, answer.report) == quoted
    assert len(answer.report) > 1100
    assert {path for path, _ in quoted} <= {"src/a.py", "src/b.py"}
    assert places(search(Request(tree, "src", "voucher", 300))) == [("src/a.py", 1, 5)]
    assert not search(Request(tree, ".", "zebra", 300)).chunks


@pytest.mark.parametrize("name", ["bm25-windows", "tfidf-windows", "tfidf-syntax"])
def test_rare_words_outweigh_common_ones(name: str, tmp_path: Path) -> None:
    files = {f"a{n}.py": "value = value\n" for n in range(9)} | {"z.py": "voucher = other\n"}
    request = Request(checkout(tmp_path / "repo", files), ".", "the value of vouchers", 100)
    assert systems.create(name, {}, tmp_path)(request).chunks[0]["file"] == "z.py"


def test_grep_ranks_files_by_distinct_words_and_pays_a_call_for_each(tmp_path: Path) -> None:
    request = Request(checkout(tmp_path, {"a": "red red red\n", "b": "red\nblue\n"}), ".", "red|blue", 100)
    assert places(grep.windows(request)) == [("a", 1, 1), ("b", 1, 2)]
    ranked = grep.ranked_windows(request)
    assert (places(ranked), ranked.calls) == ([("b", 1, 2), ("a", 1, 1)], 3)


def test_pack_joins_ranges_and_passes_over_a_huge_line() -> None:
    code, minified = File("code", ["line"] * 50), File("minified", ["x" * 9000])
    excerpts = [(minified, range(1)), (code, range(30, 40)), (code, range(5)), (code, range(25, 35))]
    assert places(pack(excerpts, 100)) == [("code", 26, 40), ("code", 1, 5)]


def test_blocks_start_at_definitions_and_cover_the_file() -> None:
    method = ["    # Comment.", "    def method(self):", *["        work()"] * 10, "", "        more()", ""]
    lines = ["class Long:", *method * 6, *["data"] * 100]
    blocks = chunks.blocks(lines)
    assert [n for block in blocks for n in block] == list(range(len(lines)))
    assert max(map(len, blocks)) <= chunks.LONGEST_BLOCK
    assert {lines[block.start] for block in blocks} == {"class Long:", "    # Comment.", "data"}


@pytest.mark.parametrize("length", [1, 20, 40, 41, 99])
def test_windows_cover_the_file(length: int) -> None:
    assert {n for window in chunks.windows([""] * length) for n in window} == set(range(length))


def test_names_are_split_and_stemmed() -> None:
    assert set(terms("parsing the HTTP headers")) < set(terms("parseHTTPHeader"))


def test_only_changed_files_are_read_again(tmp_path: Path) -> None:
    tree = checkout(tmp_path, {"a.py": CART, "b.py": RATES})
    before = tree.files(".")
    tree.move_to(commit(tmp_path, {"b.py": "changed\n"}))
    kept, changed = tree.files(".")
    assert kept is before[0]
    assert changed.lines == ["changed"]


def test_probe_blocks_are_taken_by_score(tmp_path: Path) -> None:
    request = Request(checkout(tmp_path / "repo", {"a.py": CART, "b.py": RATES}), ".", 'the "rate" (-discount)', 100)
    mock = script(
        tmp_path / "mock",
        "assert sys.argv[-2] == 'rate OR discount'\n"
        "blocks = [{'file': os.path.abspath(f), 'lines': [1, 2], 'score': n} for n, f in enumerate(['a.py', 'b.py'])]\n"
        "print(json.dumps({'results': blocks}))",
    )
    assert places(probe.search(mock, request)) == [("b.py", 1, 2), ("a.py", 1, 2)]
    assert probe.search(script(tmp_path / "broken", "sys.exit(1)"), request).failed


def test_embeddings_rank_by_meaning_and_fusion_adds_the_words(tmp_path: Path) -> None:
    def encode(texts):
        return np.array([[float("erase" in text or "wipe" in text)] for text in texts])

    tree = checkout(tmp_path / "repo", {"a.py": "paint()\n", "b.py": "wipe()\n", "c.py": "customer()\n"})
    request = Request(tree, ".", "erase customer", 300)
    assert places(embeddings.alone(encode, request)) == [("b.py", 1, 1)]
    assert places(embeddings.fused(encode, request)) == [("b.py", 1, 1), ("c.py", 1, 1)]
