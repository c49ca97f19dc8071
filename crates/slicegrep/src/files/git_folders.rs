//! Where a worktree's repository keeps its files.

use std::fs;
use std::path::{Path, PathBuf};

pub(crate) struct GitFolders {
    /// This worktree's own, which holds its HEAD.
    pub own: PathBuf,
    /// The one that all worktrees of the repository share.
    pub common: PathBuf,
}

impl GitFolders {
    pub fn of(worktree: &Path) -> GitFolders {
        let dot_git = worktree.join(".git");
        let own = pointer(&dot_git).unwrap_or(dot_git);
        GitFolders { common: pointer(&own.join("commondir")).unwrap_or_else(|| own.clone()), own }
    }

    /// The last value of `key` in the repository's own settings. The keys that are asked for here
    /// stand in one section only.
    pub(super) fn setting(&self, key: &str) -> Option<String> {
        let file = self.common.join("config");
        let text = file.is_file().then(|| fs::read_to_string(file).ok())??;
        text.lines().rev().find_map(|line| {
            let (name, value) = line.split_once('=').unwrap_or((line, "true"));
            let quoted = value.trim().strip_prefix('"').and_then(|rest| rest.split('"').next());
            let value = quoted.or(value.split(['#', ';']).next())?.trim();
            name.trim().eq_ignore_ascii_case(key).then(|| value.replace(r"\\", r"\"))
        })
    }

    /// Whether this is a further checkout of a repository, and not a submodule or a clone.
    pub fn is_linked_worktree(&self) -> bool {
        self.own.parent().is_some_and(|above| above.ends_with("worktrees"))
            && !self.own.ends_with(".git")
    }
}

/// The folder that a one-line file such as `.git` or `commondir` points to.
fn pointer(file: &Path) -> Option<PathBuf> {
    let text = file.is_file().then(|| fs::read_to_string(file).ok())??;
    Some(file.parent()?.join(text.trim_start_matches("gitdir:").trim()))
}
