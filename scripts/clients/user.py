"""A new user of a real client, with an empty home, cut off from the network and from whoever runs this."""

from __future__ import annotations

import json
import os
import socket
import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path
from typing import Callable

from scripted_model import URL, Call, Json, serve

SECONDS = 150
SYSTEM_PATH = "/usr/local/bin:/usr/bin:/bin:/usr/sbin:/sbin"
OWN_PROCESSES = ("unshare", "--pid", "--fork", "--kill-child", "--mount-proc")
MACHINE_SETTINGS = ("/etc/profile.d", "/etc/claude-code", "/etc/codex", "/etc/gemini-cli", "/etc/opencode")
BODY = "return grams * 7919 + 250"


@dataclass(frozen=True)
class Client:
    name: str
    program: str  # A pattern under node_modules.
    headless: tuple[str, ...]
    variables: dict[str, str]
    settings_file: str
    settings: str
    shell: Callable[[str], Call]
    tool: Callable[[Json], Call]


def in_codex(tool: str, arguments: Json) -> Call:
    return Call("exec", f"text(JSON.stringify(await tools.{tool}({json.dumps(arguments)})))")


CLIENTS = (
    Client(
        name="claude",
        program="@anthropic-ai/claude-code-linux-*/claude",
        headless=("-p",),
        variables={
            "ANTHROPIC_API_KEY": "dummy",
            "ANTHROPIC_BASE_URL": URL,
            "CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC": "1",
        },
        settings_file=".claude/settings.json",
        settings="{}",
        shell=lambda command: Call("Bash", {"command": command}),
        tool=lambda arguments: Call("mcp__slicegrep__focused_read", arguments),
    ),
    Client(
        name="codex",
        program="@openai/codex/bin/codex.js",
        headless=("exec",),
        variables={"MOCK_KEY": "dummy"},
        settings_file=".codex/config.toml",
        settings='model_provider = "mock"\n\n[model_providers.mock]\nname = "mock"\n'
        f'base_url = "{URL}/v1"\nenv_key = "MOCK_KEY"\nwire_api = "responses"',
        shell=lambda command: in_codex("exec_command", {"cmd": command}),
        tool=lambda arguments: in_codex("mcp__slicegrep__focused_read", arguments),
    ),
    Client(
        name="gemini",
        program="@google/gemini-cli/bundle/gemini.js",
        headless=("-m", "pro", "-p"),
        # Headless, it cannot ask whether to trust the folder. The variable answers that, and allows no tool.
        variables={"GEMINI_API_KEY": "dummy", "GOOGLE_GEMINI_BASE_URL": URL, "GEMINI_CLI_TRUST_WORKSPACE": "true"},
        settings_file=".gemini/settings.json",
        settings='{"security": {"auth": {"selectedType": "gemini-api-key"}},'
        ' "privacy": {"usageStatisticsEnabled": false}, "general": {"enableAutoUpdate": false}}',
        shell=lambda command: Call("run_shell_command", {"command": command}),
        tool=lambda arguments: Call("mcp_slicegrep_focused_read", arguments),
    ),
    Client(
        name="opencode",
        program="opencode-linux-*/bin/opencode",
        headless=("run", "-m", "anthropic/claude-sonnet-4-5"),
        variables={
            "OPENCODE_DISABLE_MODELS_FETCH": "1",
            "OPENCODE_DISABLE_AUTOUPDATE": "1",
            "OPENCODE_DISABLE_LSP_DOWNLOAD": "1",
            "npm_config_offline": "true",
        },
        settings_file=".config/opencode/opencode.json",
        # By default it runs everything, so a rule would prove nothing.
        settings='{"provider": {"anthropic": {"options": {"baseURL": "' + URL + '/v1", "apiKey": "dummy"}}},'
        ' "permission": {"bash": "ask"}}',
        shell=lambda command: Call("bash", {"command": command, "description": "Find"}),
        tool=lambda arguments: Call("slicegrep_focused_read", arguments),
    ),
)


@dataclass(frozen=True)
class User:
    client: Client
    root: Path

    def move_in(self, programs: dict[str, Path]) -> None:
        for folder in ("bin", "tmp"):
            (self.root / folder).mkdir(parents=True)
        for name, program in programs.items():
            (self.root / "bin" / name).symlink_to(program)
        self.write("home/.profile", f"PATH={self.root / 'bin'}:{SYSTEM_PATH}")
        self.write(f"home/{self.client.settings_file}", self.client.settings)
        self.write("project/postage.py", f"def postage_for(grams):\n    {BODY}")
        identity = "-c user.name=Example -c user.email=user@example.com"
        self.run("sh", "-c", f"git init -q && git add . && git {identity} commit -qm Start")

    def write(self, path: str, text: str) -> None:
        (self.root / path).parent.mkdir(parents=True, exist_ok=True)
        (self.root / path).write_text(text + "\n")

    def run(self, *command: str) -> str:
        """Whatever the command starts ends with it."""
        variables = {
            "HOME": str(self.root / "home"),
            "TMPDIR": str(self.root / "tmp"),
            "LANG": "C.UTF-8",
            "SHELL": "/bin/bash",
            "PATH": f"{self.root / 'bin'}:{SYSTEM_PATH}",
            **self.client.variables,
        }
        done = subprocess.run(
            [*OWN_PROCESSES, "timeout", "-k5", str(SECONDS), *command],
            cwd=self.root / "project",
            env=variables,
            stdin=subprocess.DEVNULL,
            capture_output=True,
            text=True,
            errors="replace",
        )
        assert done.returncode == 0, f"{command[0]} ended with status {done.returncode}: {done.stderr[-300:]}"
        return done.stdout

    def set_up(self, *flags: str) -> None:
        self.run("slicegrep-setup", self.client.name, *flags)

    def ask(self, *script: Call, prompt: str = "What does a parcel cost?", flags: tuple[str, ...] = ()) -> list[Json]:
        """The requests that the model got."""
        with serve(script) as turns:
            try:
                self.run(self.client.name, *self.client.headless, prompt, *flags)
            finally:
                (self.root / "turns.json").write_text(json.dumps(turns, indent=1))
        assert turns, "the model was never asked"
        return turns


def isolate() -> None:
    """Starts again as the first process of new namespaces, with no variables, and returns only there."""
    if os.getpid() != 1 or os.environ.get("PATH") != SYSTEM_PATH:
        os.execvpe("unshare", [*OWN_PROCESSES, "--net", sys.executable, "-Bu", *sys.argv], {"PATH": SYSTEM_PATH})
    if [name for _, name in socket.if_nameindex()] != ["lo"]:
        raise SystemExit("not isolated: loopback must be the only interface")
    subprocess.run(["ip", "link", "set", "lo", "up"], check=True)
    for folder in filter(os.path.isdir, MACHINE_SETTINGS):
        subprocess.run(["mount", "-t", "tmpfs", "none", folder], check=True)
