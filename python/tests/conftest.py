import os

import pytest

from clients import Wire

CART = '''\
class Cart:
    """A basket of goods."""

    def checkout(self, retry=3):
        """Charge the customer, and try again after a timeout."""
        total = sum(item.price for item in self.items)
        return charge(total, retry=retry)

    def checkout_later(self):
        return "café"
'''


@pytest.fixture
def anyio_backend():
    return "asyncio"


@pytest.fixture(autouse=True)
def project(tmp_path, monkeypatch):
    """A small project as the working directory, with caches kept out of the user's own."""
    handlers = "".join(f"    step_{n} = send(order, channel_{n})\n" for n in range(12))
    files = {
        "src/cart.py": CART,
        "src/views.py": "def submit_order(cart):\n    # Checkout now\n    return cart.checkout()\n",
        "src/mail.py": f"def notify(order):\n{handlers}    return 1\n",
        "src/post.py": f"def notify(order):\n{handlers}    return 2\n",
        "src/client.js": "function pay(cart) {\n  return cart.checkout();\n}\n",
        "tests/test_cart.py": "def test_checkout():\n    assert Cart().checkout()\n",
        "node_modules/shop/index.js": "exports.checkout = () => 404;\n",
        ".env": "PAYMENT_KEY=hunter2\n",
        "../outside/private.py": "def checkout():\n    return 'beyond the fence'\n",
    }
    root = tmp_path.resolve() / "project"
    root.mkdir()
    for name, text in files.items():
        (root / name).parent.mkdir(parents=True, exist_ok=True)
        (root / name).write_text(text, encoding="utf-8")
    (root / "linked").symlink_to("../outside")
    monkeypatch.chdir(root)
    monkeypatch.setenv("SLICEGREP_CACHE_DIR", str(tmp_path / "cache"))
    monkeypatch.setenv("HF_HUB_CACHE", str(tmp_path / "hub"))
    monkeypatch.delenv("CLAUDE_PROJECT_DIR", raising=False)
    return root


@pytest.fixture
def wire():
    with Wire() as server:
        yield server


@pytest.fixture(scope="session")
def endless(tmp_path_factory):
    """The arguments of a search that outlasts any test: 10 GB of links, and no literal to seek."""
    folder = tmp_path_factory.mktemp("endless")
    (folder / "0.txt").write_text("some words that take a while to read\n" * 54_000)
    for n in range(1, 5000):
        os.link(folder / "0.txt", folder / f"{n}.txt")
    return {"path": str(folder), "pattern": r"(\w)\w*\s\1\1\1"}
