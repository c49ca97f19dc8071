//! The paths in git's index. git ignores none of them, whatever the rules say.

use std::fs;
use std::path::{Path, PathBuf};
use std::sync::OnceLock;

use super::GitFolders;
use super::entry::Entry;
use super::git_index::{IndexEntry, for_each_entry};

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

/// The paths of the submodules of `worktree`.
pub(crate) fn submodules(worktree: &Path) -> Vec<String> {
    paths_where(worktree, |entry| entry.is_submodule())
}

/// The files, or the folders with a `/` behind them, that a sparse checkout has left off the disk.
pub(crate) fn left_out_of_checkout(worktree: &Path) -> Vec<String> {
    if !GitFolders::of(worktree).own.join("info/sparse-checkout").exists() {
        return Vec::new();
    }
    let mut paths = paths_where(worktree, |entry| entry.is_left_out);
    paths.retain(|path| !worktree.join(path).exists());
    paths
}

/// Those of `paths` whose size is not what it was when they were staged.
pub(crate) fn resized(worktree: &Path, paths: &[&str]) -> Vec<String> {
    let paths: foldhash::HashSet<&str> = paths.iter().copied().collect();
    paths_where(worktree, |entry| {
        let path = str::from_utf8(entry.path).ok().filter(|path| paths.contains(path));
        let now = path.and_then(|path| fs::metadata(worktree.join(path)).ok());
        // git writes a size of 0 where it is not sure of one.
        now.is_some_and(|now| entry.size() != 0 && now.len() & 0xffff_ffff != entry.size())
    })
}

fn paths_where(worktree: &Path, is_wanted: impl Fn(&IndexEntry) -> bool) -> Vec<String> {
    let mut paths = Vec::new();
    for_each_entry(&GitFolders::of(worktree), |entry| {
        paths.extend(is_wanted(&entry).then(|| String::from_utf8_lossy(entry.path).into_owned()));
    });
    paths
}
