"""Ways to reach the programs that `scripts/check` has built."""

import json
import os
import queue
import subprocess
import threading
from pathlib import Path

from mcp import Client, StdioServerParameters

CHECKOUT = Path(__file__).resolve().parents[2]
BUILT = CHECKOUT / os.environ.get("CARGO_TARGET_DIR", "target") / "debug"
HANDSHAKE_REVISIONS = ["2024-11-05", "2025-03-26", "2025-06-18", "2025-11-25"]
STATELESS_REVISION = "2026-07-28"
# Turns a hang into a failure. No test measures time.
HANG = 120


def command(*arguments):
    done = subprocess.run([BUILT / "slicegrep", *arguments], capture_output=True, timeout=HANG)
    assert done.returncode in (0, 1), done.stderr
    return done.stdout.decode()


def connect(*arguments, **settings):
    """The official SDK's client, on a server of its own."""
    server = StdioServerParameters(command=str(BUILT / "slicegrep-mcp"), args=list(arguments), env=dict(os.environ))
    return Client(server, read_timeout_seconds=HANG, **settings)


async def ask(client, path, pattern, *, fails=False, **options):
    result = await client.call_tool("focused_read", {"path": path, "pattern": pattern, **options})
    [content] = result.content
    assert result.is_error == fails, content.text
    assert result.structured_content is None
    return content.text


def message(method, id=None, **params):
    return {"jsonrpc": "2.0", "method": method, "params": params} | ({"id": id} if id else {})


def call(id, path=".", pattern="checkout", **params):
    arguments = {"path": path, "pattern": pattern}
    return message("tools/call", id, name="focused_read", arguments=arguments, **params)


class Wire:
    """A server spoken to line by line, for what the SDK's client cannot send."""

    def __init__(self):
        self.process = subprocess.Popen([BUILT / "slicegrep-mcp"], stdin=subprocess.PIPE, stdout=subprocess.PIPE)
        self.lines = queue.Queue()
        self.reader = threading.Thread(target=self._read)
        self.reader.start()

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.process.kill()
        self.reader.join()
        self.process.__exit__(None, None, None)

    def _read(self):
        for line in self.process.stdout:
            self.lines.put(line)

    def send(self, sent):
        line = sent if isinstance(sent, bytes) else json.dumps(sent).encode()
        self.process.stdin.write(line + b"\n")
        self.process.stdin.flush()

    def receive(self):
        return json.loads(self.lines.get(timeout=HANG))

    def exchange(self, sent):
        self.send(sent)
        return self.receive()

    def initialize(self, revision=HANDSHAKE_REVISIONS[-1], **capabilities):
        params = {"capabilities": capabilities, "clientInfo": {"name": "test", "version": "1"}}
        answer = self.exchange(message("initialize", "hello", protocolVersion=revision, **params))
        self.send(message("notifications/initialized"))
        return answer["result"]

    def close(self):
        """Closes the input, and returns the messages that were still unread at the exit."""
        self.process.stdin.close()
        assert self.process.wait(HANG) == 0
        self.reader.join()
        return [json.loads(line) for line in self.lines.queue]
