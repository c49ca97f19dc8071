//! What git's index knows: the tracked paths, which no rule ignores, and the content of unchanged files.
//!
//! The file is read here since starting git would double the time of a small search.

use std::fs;
use std::path::{Path, PathBuf};
use std::sync::OnceLock;

use foldhash::HashMap;
use xxhash_rust::xxh3::xxh3_64_with_seed;

use super::GitFolders;
use super::entry::{Entry, folder_key, nanoseconds, stamp};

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
        let mut paths = Vec::new();
        for_each_entry(&self.folders, |entry| paths.push(entry.path.to_vec()));
        paths.sort_unstable();
        paths
    }
}

struct IndexEntry<'a> {
    path: &'a [u8],
    /// Ten numbers from the file's metadata, as git last saw it.
    metadata: &'a [u8],
    blob: &'a [u8],
    /// When the index was written, in nanoseconds since 1970.
    written: u64,
}

/// By stamp, a key for each file that is still as git last saw it. A file has the same key in
/// every checkout that has the same text at that path.
pub(super) fn content_keys(worktree: &Path) -> HashMap<u64, u64> {
    let folders = GitFolders::of(worktree);
    let (mut keys, mut attributes) =
        (HashMap::default(), vec![folders.common.join("info/attributes")]);
    let mut folder = (String::new(), folder_key(worktree));
    for_each_entry(&folders, |entry| {
        let Ok(path) = str::from_utf8(entry.path) else { return };
        let (parent, name) = path.rsplit_once('/').unwrap_or(("", path));
        if parent != folder.0 {
            folder = (parent.to_owned(), folder_key(&worktree.join(parent)));
        }
        attributes.extend((name == ".gitattributes").then(|| worktree.join(path)));
        let number = |at: usize| u64::from(u32::from_be_bytes(entry.metadata.as_chunks().0[at]));
        let [changed, modified] = [0, 2].map(|at| number(at) * 1_000_000_000 + number(at + 1));
        // As git has it, a file as young as the index may have been written again unnoticed.
        if modified.max(changed) < entry.written {
            let stamp = stamp(folder.1, name.as_bytes(), [number(9), modified, changed, number(5)]);
            keys.insert(
                stamp,
                xxh3_64_with_seed(entry.blob, xxh3_64_with_seed(entry.path, number(9))),
            );
        }
    });
    // These make one blob into different texts. A pointer of Git LFS differs in size from its content.
    let converts = |text: String| {
        let is_converter = |it: &str| {
            it == "ident"
                || it.starts_with("working-tree-encoding")
                || (it.starts_with("filter=") && it != "filter=lfs")
        };
        text.split_whitespace().any(is_converter)
    };
    let texts = attributes.iter().filter(|it| it.is_file()).filter_map(|it| fs::read(it).ok());
    if texts.map(|it| String::from_utf8_lossy(&it).into_owned()).any(converts) {
        HashMap::default()
    } else {
        keys
    }
}

fn for_each_entry(folders: &GitFolders, mut each: impl FnMut(IndexEntry)) {
    let is_sha256 = folders.setting("objectformat").is_some_and(|it| it == "sha256");
    let children = fs::read_dir(&folders.own).into_iter().flatten().flatten();
    // A split index keeps most of its entries in a shared one.
    let is_index = |name: &[u8]| name == b"index" || name.starts_with(b"sharedindex.");
    for file in
        children.filter(|it| is_index(it.file_name().as_encoded_bytes()) && it.path().is_file())
    {
        let written = file.metadata().and_then(|it| it.modified()).map_or(0, nanoseconds);
        // git touches a shared index whenever it uses it, so that time proves nothing.
        let written = if file.file_name() == "index" { written } else { 0 };
        let bytes = fs::read(file.path()).unwrap_or_default();
        if parse(&bytes, if is_sha256 { 32 } else { 20 }, written, &mut each).is_none() {
            tracing::debug!("{:?} is damaged", file.path());
        }
    }
}

#[cfg(any(test, feature = "fuzzing"))]
pub(crate) fn count_entries(index: &[u8]) -> usize {
    let mut count = 0;
    parse(index, 20, 0, &mut |entry| count += usize::from(entry.metadata.len() == 40));
    count
}

/// Versions 2 to 4 of gitformat-index.
fn parse(bytes: &[u8], hash: usize, written: u64, each: &mut dyn FnMut(IndexEntry)) -> Option<()> {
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
        let (metadata, blob) = bytes[start..start + 40 + hash].split_at(40);
        each(IndexEntry { path: &path, metadata, blob, written });
        at = if version < 4 {
            start + (at + length + 1 - start).next_multiple_of(8)
        } else {
            at + length + 1
        };
    }
    Some(())
}
