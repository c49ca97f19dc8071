//! Runs git's plumbing so that a repository's own settings can start nothing and fetch nothing.

use std::fs;
use std::io::{BufRead, BufReader, Write};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use crate::error::Logged;
use crate::files::GitFolders;

/// Each of these would make git start a program, or make its output depend on who asks.
const SETTINGS: &[&str] = &[
    "core.fsmonitor=false",
    "core.bigFileThreshold=512k",
    "core.quotePath=false",
    "diff.suppressBlankEmpty=false",
    "i18n.logOutputEncoding=UTF-8",
];
/// Set by hooks and wrappers, these would point git at another repository than the searched one.
const FOREIGN: &[&str] = &[
    "GIT_DIR", "GIT_WORK_TREE", "GIT_COMMON_DIR", "GIT_INDEX_FILE", "GIT_OBJECT_DIRECTORY",
    "GIT_DIFF_OPTS",
];

pub(super) struct Git {
    worktree: PathBuf,
    folders: GitFolders,
}

impl Git {
    pub fn new(worktree: &Path) -> Git {
        Git { worktree: worktree.to_owned(), folders: GitFolders::of(worktree) }
    }

    /// Read from the files where that is plain, as starting git costs as much as a small search.
    pub fn head(&self) -> Option<String> {
        let read = |file: PathBuf| file.is_file().then(|| fs::read_to_string(file).ok())?;
        let is_id =
            |text: &&str| text.len() >= 40 && text.bytes().all(|byte| byte.is_ascii_hexdigit());
        let id = |text: String| Some(text.trim()).filter(is_id).map(str::to_owned);
        let head = read(self.folders.own.join("HEAD"))?;
        let Some(branch) = head.trim().strip_prefix("ref: ") else { return id(head) };
        read(self.folders.common.join(branch)).and_then(id).or_else(|| {
            let mut answer = String::new();
            self.run(&["rev-parse", "--verify", "--quiet", "HEAD"], "", |out| {
                out.read_line(&mut answer).map(drop)
            })?;
            id(answer)
        })
    }

    pub fn shallow_commits(&self) -> String {
        let file = self.folders.common.join("shallow");
        file.is_file().then(|| fs::read_to_string(file).ok()).flatten().unwrap_or_default()
    }

    /// Feeds `input` to a command and hands its output to `read`. `None` if anything fails.
    pub fn run(
        &self,
        arguments: &[&str],
        input: &str,
        read: impl FnOnce(&mut dyn BufRead) -> std::io::Result<()>,
    ) -> Option<()> {
        let mut command = Command::new("git");
        command.arg("-C").arg(&self.worktree).arg("--no-pager").arg("--no-replace-objects");
        for setting in SETTINGS {
            command.args(["-c", setting]);
        }
        for name in FOREIGN {
            command.env_remove(name);
        }
        // A partial clone would otherwise download the blobs that it lacks.
        command.envs([
            ("GIT_NO_LAZY_FETCH", "1"),
            ("GIT_ALLOW_PROTOCOL", ""),
            ("GIT_OPTIONAL_LOCKS", "0"),
            ("GIT_FLUSH", "0"),
        ]);
        let mut child = command
            .args(arguments)
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .stderr(Stdio::null())
            .spawn()
            .logged("git")?;
        let (mut feed, output) = (child.stdin.take()?, child.stdout.take()?);
        let was_read = std::thread::scope(|scope| {
            scope.spawn(move || feed.write_all(input.as_bytes()));
            read(&mut BufReader::with_capacity(64 << 10, output)).logged(arguments).is_some()
        });
        let status = child.wait().logged(arguments)?;
        (status.success() && was_read).then_some(()).ok_or(status).logged(arguments)
    }
}
