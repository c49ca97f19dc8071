//! Reads git's index, since starting git would double the time of a small search.

use std::fs;

use super::GitFolders;
use super::entry::nanoseconds;

pub(super) struct IndexEntry<'a> {
    pub path: &'a [u8],
    /// Ten numbers from the file's metadata, as git last saw it.
    pub metadata: &'a [u8],
    pub blob: &'a [u8],
    /// When the index was written, in nanoseconds since 1970.
    pub written: u64,
}

pub(super) fn for_each_entry(folders: &GitFolders, mut each: impl FnMut(IndexEntry)) {
    let is_sha256 = folders.setting("objectformat").is_some_and(|format| format == "sha256");
    let children = fs::read_dir(&folders.own).into_iter().flatten().flatten();
    // A split index keeps most of its entries in a shared one.
    let is_index = |name: &[u8]| name == b"index" || name.starts_with(b"sharedindex.");
    for file in children
        .filter(|child| is_index(child.file_name().as_encoded_bytes()) && child.path().is_file())
    {
        let written =
            file.metadata().and_then(|metadata| metadata.modified()).map_or(0, nanoseconds);
        // git touches a shared index whenever it uses it, so that time proves nothing.
        let written = if file.file_name() == "index" { written } else { 0 };
        let bytes = fs::read(file.path()).unwrap_or_default();
        if parse(&bytes, if is_sha256 { 32 } else { 20 }, written, &mut each).is_none() {
            tracing::debug!("{:?} is damaged", file.path());
        }
    }
}

/// The paths in `index`, and whether it is sound.
#[cfg(any(test, feature = "fuzzing"))]
pub(crate) fn indexed_paths(index: &[u8]) -> (Vec<Vec<u8>>, bool) {
    let mut paths = Vec::new();
    let is_sound = parse(index, 20, 0, &mut |entry| paths.push(entry.path.to_vec())).is_some();
    (paths, is_sound)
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
