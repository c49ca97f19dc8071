//! The paths in git's index. git ignores none of them, whatever the rules say.

use std::fs;
use std::path::{Path, PathBuf};
use std::sync::OnceLock;

use super::GitFolders;
use super::entry::Entry;
use super::git_index::for_each_entry;

pub(super) struct Tracked {
    worktree: PathBuf,
    folders: GitFolders,
    /// Changes with the index.
    pub stamp: u64,
    /// Sorted. Read when a rule first ignores something.
    paths: OnceLock<Vec<Vec<u8>>>,
}

impl Tracked {
    pub fn new(worktree: &Path, folders: GitFolders) -> Tracked {
        let index = fs::metadata(folders.own.join("index"));
        let stamp = index
            .map_or(0, |metadata| Entry::new(&folders.own, "index".into(), &metadata, false).stamp);
        Tracked { worktree: worktree.to_owned(), folders, stamp, paths: OnceLock::new() }
    }

    /// Whether the absolute `path` is tracked, or is a folder with something tracked in it.
    pub fn holds(&self, path: &Path) -> bool {
        let Ok(below) = path.strip_prefix(&self.worktree) else { return false };
        let mut name =
            below.iter().map(|part| part.as_encoded_bytes()).collect::<Vec<_>>().join(&b'/');
        let paths = self.paths.get_or_init(|| self.read());
        paths.binary_search(&name).is_ok() || {
            name.push(b'/');
            paths
                .get(paths.partition_point(|path| *path < name))
                .is_some_and(|path| path.starts_with(&name))
        }
    }

    fn read(&self) -> Vec<Vec<u8>> {
        let mut paths = Vec::new();
        for_each_entry(&self.folders, |entry| paths.push(entry.path.to_vec()));
        paths.sort_unstable();
        paths
    }
}

/// Whether git tracks the absolute `path` in `worktree`.
pub(crate) fn is_tracked(worktree: &Path, path: &Path) -> bool {
    Tracked::new(worktree, GitFolders::of(worktree)).holds(path)
}
