from __future__ import annotations

import math
from pathlib import Path

import pytest

from eval.suites import scoring
from eval.suites.task import Span, Task


def test_a_line_counts_where_file_chunk_and_report_agree(tmp_path: Path) -> None:
    (tmp_path / "a").write_text("one\ntwo\nthree\n")
    chunk = {"file": "a", "line_start": 1, "line_end": 3, "code": "one\nwrong\nthree"}
    assert scoring.verified_slices(tmp_path, [chunk], "one\nwrong\n") == [("a", {1})]


def test_a_span_must_be_whole_but_for_blank_lines(tmp_path: Path) -> None:
    (tmp_path / "a").write_text("one\n\nthree\nfour\n")
    task = Task("terms", "", "", ((Span("a", 1, 3),), (Span("a", 3, 4),)), 0.5)
    assert scoring.coverage(tmp_path, task, [("a", {1}), ("a", {3})]) == 0.5


def test_a_file_scores_once_at_its_first_slice() -> None:
    task = Task("semantic", "", "", ((Span("a"),),), 0.5)
    assert scoring.file_ndcg(task, [("b", {1}), ("a", {1}), ("a", {5})]) == pytest.approx(1 / math.log2(3))
