"""The least that can call the MCP server, so that a script needs no SDK and times none."""

from __future__ import annotations

import json
import os
import subprocess
from pathlib import Path
from typing import Any


class Server:
    """A running `slicegrep-mcp` whose relative paths start in `project`."""

    def __init__(self, program: Path, project: Path) -> None:
        environment = {**os.environ, "CLAUDE_PROJECT_DIR": str(project)}
        pipe = subprocess.PIPE
        self.process = subprocess.Popen([program], env=environment, stdin=pipe, stdout=pipe)
        self._calls = 0

    def __enter__(self) -> Server:
        return self

    def __exit__(self, *_: object) -> None:
        self.process.communicate()

    def search(self, path: str, pattern: str, **options: object) -> str:
        assert self.process.stdin and self.process.stdout
        self._calls += 1
        params: dict[str, Any] = {
            "name": "focused_read",
            "arguments": {"path": path, "pattern": pattern, **options},
            "_meta": {
                "io.modelcontextprotocol/protocolVersion": "2026-07-28",
                "io.modelcontextprotocol/clientCapabilities": {},
            },
        }
        request = {"jsonrpc": "2.0", "id": self._calls, "method": "tools/call", "params": params}
        self.process.stdin.write(json.dumps(request).encode() + b"\n")
        self.process.stdin.flush()
        answer = json.loads(self.process.stdout.readline())
        if "error" in answer or answer["result"]["isError"]:
            raise RuntimeError(answer)
        return str(answer["result"]["content"][0]["text"])
