//! Reads git's index, since starting git would double the time of a small search.

use std::fs;
use std::path::Path;

use super::GitFolders;
use super::entry::nanoseconds;

pub(super) struct IndexEntry<'a> {
    pub path: &'a [u8],
    /// Ten numbers from the file's metadata, as git last saw it.
    metadata: &'a [u8],
    pub blob: &'a [u8],
    /// A sparse checkout has left it off the disk. It may then be a whole folder.
    pub is_left_out: bool,
    /// When the index was written, in nanoseconds since 1970.
    pub written: u64,
}

impl IndexEntry<'_> {
    /// The times of change and of modification, in nanoseconds since 1970.
    pub fn times(&self) -> [u64; 2] {
        [0, 2].map(|at| self.number(at) * 1_000_000_000 + self.number(at + 1))
    }

    pub fn inode(&self) -> u64 {
        self.number(5)
    }

    pub fn is_submodule(&self) -> bool {
        self.number(6) == 0o160_000
    }

    pub fn size(&self) -> u64 {
        self.number(9)
    }

    fn number(&self, at: usize) -> u64 {
        u64::from(u32::from_be_bytes(self.metadata.as_chunks().0[at]))
    }
}

pub(super) fn for_each_entry(folders: &GitFolders, mut each: impl FnMut(IndexEntry)) {
    let is_sha256 = folders.setting("objectformat").is_some_and(|format| format == "sha256");
    let (hash, index) = (if is_sha256 { 32 } else { 20 }, folders.own.join("index"));
    let read = |file: &Path| file.is_file().then(|| fs::read(file).ok()).flatten();
    let Some(bytes) = read(&index) else { return };
    let written = index.metadata().and_then(|metadata| metadata.modified()).map_or(0, nanoseconds);
    // In a split index, an entry without a path replaces one of the shared index.
    let mut named = |entry: IndexEntry| {
        if !entry.path.is_empty() {
            each(entry);
        }
    };
    let Some(end) = parse(&bytes, hash, written, &mut named) else {
        return tracing::debug!("{index:?} is damaged");
    };
    let Some((id, bitmaps)) = link(&bytes[end..]).and_then(|link| link.split_at_checked(hash))
    else {
        return;
    };
    let id: String = id.iter().map(|byte| format!("{byte:02x}")).collect();
    let shared = read(&folders.own.join(format!("sharedindex.{id}"))).unwrap_or_default();
    let mut deleted = bits(bitmaps);
    // git touches a shared index whenever it uses it, so its time proves nothing.
    parse(&shared, hash, 0, &mut |entry| {
        if deleted.next() != Some(true) {
            each(entry);
        }
    });
}

/// The paths in `index`, and whether it is sound.
#[cfg(any(test, feature = "fuzzing"))]
pub(crate) fn indexed_paths(index: &[u8]) -> (Vec<Vec<u8>>, bool) {
    let mut paths = Vec::new();
    let end = parse(index, 20, 0, &mut |entry| paths.push(entry.path.to_vec()));
    link(&index[end.unwrap_or(0)..]).inspect(|link| _ = bits(link).take(paths.len()).count());
    (paths, end.is_some())
}

/// The content of the extension that splits an index.
fn link(mut extensions: &[u8]) -> Option<&[u8]> {
    loop {
        let (name, rest) = extensions.split_first_chunk::<4>()?;
        let (size, rest) = rest.split_first_chunk()?;
        let (content, rest) = rest.split_at_checked(u32::from_be_bytes(*size) as usize)?;
        if name == b"link" {
            return Some(content);
        }
        extensions = rest;
    }
}

/// The bits of an EWAH bitmap: each marker word gives a run of equal words, and a number of literal ones.
fn bits(bitmap: &[u8]) -> impl Iterator<Item = bool> {
    let count = bitmap.get(4..).and_then(<[u8]>::first_chunk).map_or(0, |n| u32::from_be_bytes(*n));
    let words = bitmap.get(8..).unwrap_or_default().as_chunks().0.iter().take(count as usize);
    let mut literals = 0;
    let expand = move |word: u64| {
        if literals > 0 {
            literals -= 1;
            return std::iter::repeat_n(word, 1);
        }
        literals = word >> 33;
        std::iter::repeat_n(u64::MAX * (word & 1), (word >> 1) as u32 as usize)
    };
    let words = words.map(|word| u64::from_be_bytes(*word)).flat_map(expand);
    words.flat_map(|word| (0..64).map(move |bit| word >> bit & 1 == 1))
}

/// Versions 2 to 4 of gitformat-index. Returns where the entries end.
fn parse(
    bytes: &[u8],
    hash: usize,
    written: u64,
    each: &mut dyn FnMut(IndexEntry),
) -> Option<usize> {
    let number = |at: usize| Some(u32::from_be_bytes(*bytes.get(at..)?.first_chunk()?));
    let (version, count) = (number(4).filter(|_| bytes.starts_with(b"DIRC"))?, number(8)?);
    let (mut at, mut path) = (12, Vec::new());
    for _ in 0..count {
        let (start, is_extended) = (at, bytes.get(at + 40 + hash)? & 0x40 != 0);
        let is_left_out = is_extended && bytes.get(at + 42 + hash)? & 0x40 != 0;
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
        each(IndexEntry { path: &path, metadata, blob, is_left_out, written });
        at = if version < 4 {
            start + (at + length + 1 - start).next_multiple_of(8)
        } else {
            at + length + 1
        };
    }
    Some(at.min(bytes.len()))
}
