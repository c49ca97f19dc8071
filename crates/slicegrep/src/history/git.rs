//! Runs git's plumbing so that a repository's own settings can start nothing and fetch nothing.

use std::fs;
use std::io::{BufRead, BufReader, Read, Write};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::sync::atomic::{AtomicBool, Ordering};

use crate::cache::Store;
use crate::error::{Error, Logged, Result};
use crate::files::GitFolders;
use crate::text::printable;

/// Each of these would make git start a program, or make its output depend on who asks.
const SETTINGS: &[&str] = &[
    "core.fsmonitor=false",
    "core.bigFileThreshold=512k",
    "core.quotePath=false",
    "diff.algorithm=myers",
    "diff.context=3",
    "diff.indentHeuristic=true",
    "diff.interHunkContext=0",
    "diff.mnemonicPrefix=false",
    "diff.noprefix=false",
    "diff.orderFile=/dev/null",
    "diff.relative=false",
    "diff.renameLimit=1000",
    "diff.renames=true",
    "diff.suppressBlankEmpty=false",
    "i18n.logOutputEncoding=UTF-8",
    "log.showRoot=true",
    "log.showSignature=false",
];
/// Set by hooks and wrappers, these would point git at another repository than the searched one.
const FOREIGN: &[&str] = &[
    "GIT_DIR", "GIT_WORK_TREE", "GIT_COMMON_DIR", "GIT_INDEX_FILE", "GIT_OBJECT_DIRECTORY",
    "GIT_DIFF_OPTS", "GIT_LITERAL_PATHSPECS", "GIT_NOGLOB_PATHSPECS", "GIT_GLOB_PATHSPECS",
    "GIT_ICASE_PATHSPECS",
];

pub(super) struct Git {
    worktree: PathBuf,
    folders: GitFolders,
    /// git would not read the repository, as it belongs to another user.
    is_refused: AtomicBool,
}

impl Git {
    pub fn new(worktree: &Path) -> Git {
        Git {
            worktree: dunce::simplified(worktree).to_owned(),
            is_refused: false.into(),
            folders: GitFolders::of(worktree),
        }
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

    /// The packs of a partial clone.
    pub fn promised_packs(&self) -> Vec<PathBuf> {
        let packs =
            fs::read_dir(self.folders.common.join("objects/pack")).into_iter().flatten().flatten();
        let names = packs.map(|child| PathBuf::from(child.file_name()));
        let mut promised: Vec<_> = names
            .filter(|path| path.extension().is_some_and(|suffix| suffix == "promisor"))
            .collect();
        promised.sort();
        promised
    }

    /// The name in `store` for what was read of commits. A clone that lacks some keeps its own,
    /// or it would answer otherwise with a cache than without.
    pub fn entry(&self, store: &Store, name: &str) -> String {
        let is_complete = self.promised_packs().is_empty() && self.shallow_commits().is_empty();
        if is_complete { name.to_owned() } else { store.own(name) }
    }

    pub fn refusal(&self) -> Option<String> {
        let folder = printable(&self.worktree.to_string_lossy()).into_owned();
        self.is_refused.load(Ordering::Relaxed).then(|| {
            format!("ranking without history: git does not trust the owner of '{folder}'; add it to git's safe.directory, or set SLICEGREP_HISTORY=off")
        })
    }

    /// What git has stopped in the middle of.
    pub fn operation(&self) -> Option<&'static str> {
        let marks = [
            ("rebase-merge", "a rebase"),
            ("rebase-apply/applying", "git am"),
            ("rebase-apply", "a rebase"),
            ("MERGE_HEAD", "a merge"),
            ("CHERRY_PICK_HEAD", "a cherry-pick"),
            ("REVERT_HEAD", "a revert"),
        ];
        marks
            .into_iter()
            .find(|(file, _)| self.folders.own.join(file).exists())
            .map(|(_, name)| name)
    }

    pub fn command(&self) -> Command {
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
            ("LC_ALL", "C"),
        ]);
        command
    }

    /// All that a command prints, where the answer depends on it.
    pub fn output(&self, arguments: &[&str]) -> Result<Vec<u8>> {
        let done = self.command().args(arguments).stdin(Stdio::null()).output();
        let done =
            done.map_err(|error| Error::System(format!("cannot run git: {error}; install it")))?;
        if done.status.success() {
            return Ok(done.stdout);
        }
        let complaint = String::from_utf8_lossy(&done.stderr);
        let cause =
            complaint.lines().find(|line| line.starts_with("fatal")).unwrap_or(complaint.trim());
        Err(Error::System(format!("git failed: {}{}", printable(cause), self.advice_on_clone())))
    }

    /// Why an object may be absent from a sound repository.
    pub fn advice_on_clone(&self) -> &'static str {
        if !self.promised_packs().is_empty() {
            "; this is a partial clone, and slicegrep fetches nothing, so fetch what it lacks first"
        } else if !self.shallow_commits().is_empty() {
            "; this is a shallow clone, so older commits need git fetch --unshallow"
        } else {
            ""
        }
    }

    /// Feeds `input` to a command and hands its output to `read`. `None` if anything fails.
    pub fn run(
        &self,
        arguments: &[&str],
        input: &str,
        read: impl FnOnce(&mut dyn BufRead) -> std::io::Result<()>,
    ) -> Option<()> {
        let mut child = self
            .command()
            .args(arguments)
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .stderr(Stdio::piped())
            .spawn()
            .logged("git")?;
        let (mut feed, output) = (child.stdin.take()?, child.stdout.take()?);
        let (mut errors, mut complaint) = (child.stderr.take()?, Vec::new());
        let was_read = std::thread::scope(|scope| {
            scope.spawn(move || feed.write_all(input.as_bytes()));
            scope.spawn(|| errors.read_to_end(&mut complaint));
            read(&mut BufReader::with_capacity(64 << 10, output)).logged(arguments).is_some()
        });
        let complaint = String::from_utf8_lossy(&complaint);
        self.is_refused.fetch_or(complaint.contains("safe.directory"), Ordering::Relaxed);
        let status = child.wait().logged(arguments)?;
        (status.success() && was_read).then_some(()).ok_or((status, complaint)).logged(arguments)
    }
}
