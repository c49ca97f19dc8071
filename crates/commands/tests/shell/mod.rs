//! Runs the command in a scratch project, with a home, a cache and a model hub of its own.
#![allow(dead_code, reason = "each test program uses a part")]

use std::ffi::OsString;
use std::fs;
use std::io::Write;
use std::path::PathBuf;
use std::process::{Command, Stdio};

use tempfile::TempDir;

pub struct Shell {
    scratch: TempDir,
    variables: Vec<(&'static str, OsString)>,
}

pub struct Done {
    pub status: i32,
    pub out: String,
    pub err: String,
}

impl Shell {
    pub fn empty() -> Shell {
        let shell = Shell { scratch: TempDir::new().unwrap(), variables: Vec::new() };
        fs::create_dir(shell.path("project")).unwrap();
        fs::create_dir(shell.path("tmp")).unwrap();
        shell
    }

    pub fn with(mut self, variable: &'static str, value: impl Into<OsString>) -> Shell {
        self.variables.push((variable, value.into()));
        self
    }

    pub fn path(&self, below: &str) -> PathBuf {
        self.scratch.path().join(below)
    }

    pub fn write(&self, below: &str, content: &(impl AsRef<[u8]> + ?Sized)) {
        fs::create_dir_all(self.path(below).parent().unwrap()).unwrap();
        fs::write(self.path(below), content).unwrap();
    }

    pub fn command(&self, arguments: &[&str]) -> Command {
        self.command_of(env!("CARGO_BIN_EXE_slicegrep"), arguments)
    }

    pub fn command_of(&self, program: &str, arguments: &[&str]) -> Command {
        let mut command = Command::new(program);
        command.args(arguments).current_dir(self.path("project"));
        for (name, _) in std::env::vars_os() {
            let upper = name.to_string_lossy().to_uppercase();
            if [
                "SLICEGREP_", "HF_", "CLAUDE_", "XDG_", "CODEX_", "GEMINI_", "CURSOR_", "COPILOT_",
                "OPENCODE_", "CARGO_HOME", "GO", "CONDA_", "VIRTUAL_ENV", "UV_", "POETRY_",
            ]
            .iter()
            .any(|prefix| upper.starts_with(prefix))
                || upper.ends_with("_PROXY")
            {
                command.env_remove(name);
            }
        }
        command.env("SLICEGREP_CACHE_DIR", self.path("cache")).env("HOME", self.path("home"));
        command.env("TMPDIR", self.path("tmp"));
        command.env("HF_HOME", self.path("hub")).envs(self.variables.clone());
        command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
        command
    }

    pub fn run(&self, arguments: &[&str]) -> Done {
        feed(self.command(arguments), "")
    }

    pub fn json(&self, arguments: &[&str]) -> serde_json::Value {
        serde_json::from_str(&self.run(&[&["--json"], arguments].concat()).out).unwrap()
    }

    pub fn git(&self, arguments: &[&str]) {
        let identity = ["-c", "user.name=Test", "-c", "user.email=test@example.com"];
        assert_eq!(feed(self.command_of("git", &[&identity, arguments].concat()), "").status, 0);
    }
}

pub fn feed(mut command: Command, input: &str) -> Done {
    let mut child = command.spawn().unwrap();
    // A program may end without reading it all.
    let _ = child.stdin.take().unwrap().write_all(input.as_bytes());
    let output = child.wait_with_output().unwrap();
    let text = |bytes| String::from_utf8(bytes).unwrap();
    Done {
        status: output.status.code().unwrap(),
        out: text(output.stdout),
        err: text(output.stderr),
    }
}
