"""Small git repositories, and the harness run on them."""

from __future__ import annotations

import json
import os
import sys
from collections.abc import Callable
from pathlib import Path
from typing import Any

import pytest

from eval.command import main
from eval.suites.corpus import git
from eval.suites.task import in_tier
from eval.systems.checkout import Checkout

CART = '''\
def apply_discount(cart, coupon_code):
    """Lowers the total when a voucher remains valid."""
    rate = lookup_discount_rate(coupon_code)
    cart.total -= cart.total * rate
    return cart
'''
RATES = "def lookup_discount_rate(code):\n    return PERCENT.get(code, 0) / 100\n"
FILLER = "".join(f"def step_{n}(value):\n    return value + {n}\n\n\n" for n in range(100))
SUBJECT = "Round the discount of a coupon to cents"

Run = Callable[..., list[dict[str, Any]]]


def commit(repo: Path, files: dict[str, str], subject: str = "Start") -> str:
    """Makes a commit that falls in the tune tier."""
    repo.mkdir(parents=True, exist_ok=True)
    git(repo, "init", "--quiet")
    for path, text in files.items():
        (repo / path).parent.mkdir(parents=True, exist_ok=True)
        (repo / path).write_bytes(text.encode())
    git(repo, "add", "--all")
    git(repo, "commit", "--quiet", "-m", subject)
    seconds = 1_700_000_000
    while not in_tier(digest := git(repo, "rev-parse", "HEAD").strip(), "tune"):
        git(repo, "commit", "--quiet", "--amend", "--no-edit", f"--date={(seconds := seconds + 1)} +0000")
    return digest


def checkout(repo: Path, files: dict[str, str]) -> Checkout:
    made = Checkout(repo)
    made.move_to(commit(repo, files))
    return made


def script(path: Path, body: str) -> str:
    """An executable Python program that stands in for another."""
    path.write_text(f"#!{sys.executable}\nimport json, os, sys\n{body}\n")
    path.chmod(0o755)
    return str(path)


@pytest.fixture(autouse=True)
def _isolated(monkeypatch: pytest.MonkeyPatch, tmp_path: Path) -> None:
    for name in [name for name in os.environ if name.startswith(("GIT_", "SLICEGREP_"))]:
        monkeypatch.delenv(name)
    for role in ("AUTHOR", "COMMITTER"):
        monkeypatch.setenv(f"GIT_{role}_NAME", "Test")
        monkeypatch.setenv(f"GIT_{role}_EMAIL", "test@example.com")
    monkeypatch.setenv("GIT_CONFIG_GLOBAL", os.devnull)
    monkeypatch.setenv("GIT_CONFIG_NOSYSTEM", "1")
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "cache"))


@pytest.fixture
def shop(tmp_path: Path) -> Path:
    """A clone with one minable change, to `apply_discount`."""
    repo = tmp_path / "corpora/shop"
    commit(repo, {"shop/cart.py": CART, "shop/rates.py": RATES, "shop/steps.py": FILLER})
    rounded = (
        "    saving = cart.total * rate\n    cents = round(saving, 2)\n    assert cents\n    cart.total -= cents\n"
    )
    commit(repo, {"shop/cart.py": CART.replace("    cart.total -= cart.total * rate\n", rounded)}, SUBJECT)
    return repo


@pytest.fixture
def run(shop: Path, tmp_path: Path) -> Run:
    """Runs the command on the folder that holds `shop`, and returns the saved outcomes."""

    def run(*arguments: str) -> list[dict[str, Any]]:
        saved = tmp_path / "outcomes.jsonl"
        main([*arguments, "--corpora", str(shop.parent), "--save", str(saved)])
        return [json.loads(line) for line in saved.read_text().splitlines()]

    return run
