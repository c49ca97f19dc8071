//! The paths in git's index. git ignores none of them, whatever the rules say.
//!
//! The file is read here since starting git would double the time of a small search.

use std::fs;
use std::path::{Path, PathBuf};
use std::sync::OnceLock;

use super::GitFolders;
use super::entry::Entry;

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
        let stamp =
            index.map_or(0, |it| Entry::new(&folders.own, "index".into(), &it, false).stamp);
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
                .get(paths.partition_point(|it| *it < name))
                .is_some_and(|it| it.starts_with(&name))
        }
    }

    fn read(&self) -> Vec<Vec<u8>> {
        let is_sha256 = self.folders.setting("objectformat").is_some_and(|it| it == "sha256");
        let children = fs::read_dir(&self.folders.own).into_iter().flatten().flatten();
        // A split index keeps most of its entries in a shared one.
        let is_index = |name: &[u8]| name == b"index" || name.starts_with(b"sharedindex.");
        let mut paths = Vec::new();
        for file in
            children.filter(|it| is_index(it.file_name().as_encoded_bytes()) && it.path().is_file())
        {
            let bytes = fs::read(file.path()).unwrap_or_default();
            if parse(&bytes, if is_sha256 { 32 } else { 20 }, &mut paths).is_none() {
                tracing::debug!("{:?} is damaged", file.path());
            }
        }
        paths.sort_unstable();
        paths
    }
}

/// Versions 2 to 4 of gitformat-index.
fn parse(bytes: &[u8], hash: usize, paths: &mut Vec<Vec<u8>>) -> Option<()> {
    let number = |at: usize| Some(u32::from_be_bytes(*bytes.get(at..)?.first_chunk()?));
    let (version, count) = (number(4).filter(|_| bytes.starts_with(b"DIRC"))?, number(8)?);
    let (mut at, mut path) = (12, Vec::new());
    for _ in 0..count {
        let (start, is_extended) = (at, bytes.get(at + 40 + hash)? & 0x40 != 0);
        at += 42 + hash + if is_extended { 2 } else { 0 };
        // Version 4 says how much of the path before to drop.
        let mut dropped = if version < 4 { path.len() } else { usize::from(bytes.get(at)? & 0x7f) };
        while version >= 4 && {
            at += 1;
            bytes[at - 1] & 0x80 != 0
        } {
            dropped = (dropped + 1).checked_mul(128)? | usize::from(bytes.get(at)? & 0x7f);
        }
        let length = memchr::memchr(0, bytes.get(at..)?)?;
        path.truncate(path.len().checked_sub(dropped)?);
        path.extend(&bytes[at..at + length]);
        paths.push(path.clone());
        at = if version < 4 {
            start + (at + length + 1 - start).next_multiple_of(8)
        } else {
            at + length + 1
        };
    }
    Some(())
}
