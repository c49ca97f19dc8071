//! A file as the walk saw it, and the stamp by which a cache knows it again.

use std::fs::{File, Metadata};
use std::io;
use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime, UNIX_EPOCH};

use xxhash_rust::xxh3::{xxh3_64, xxh3_64_with_seed};

use super::SnapshotFile;

/// A second write this soon after the first may leave the same times, on a coarse file system.
/// The crate's own tests run on fine ones, and cannot wait that long.
pub(crate) const SETTLING: Duration = Duration::from_millis(if cfg!(test) { 25 } else { 2000 });

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Entry {
    /// Below [`Root::folder`](super::Root::folder).
    pub path: PathBuf,
    pub size: u64,
    /// Only the places of its matches may be reported.
    pub secret: bool,
    /// A hash of its absolute path, size, times and inode; in a commit, of its path and blob.
    pub stamp: u64,
    /// When it last changed, in nanoseconds since 1970.
    pub(super) changed: u64,
}

impl Entry {
    /// `folder` is the absolute path of the folder that the file is in.
    pub(super) fn new(folder: &Path, path: PathBuf, metadata: &Metadata, secret: bool) -> Entry {
        let (modified, changed, inode) = identity(metadata);
        let name = path.file_name().unwrap_or_default().as_encoded_bytes();
        let stamp = stamp(folder_key(folder), name, [metadata.len(), modified, changed, inode]);
        Entry { path, size: metadata.len(), secret, stamp, changed }
    }

    pub(super) fn of_blob(path: PathBuf, file: &SnapshotFile, secret: bool) -> Entry {
        let whole_path = xxh3_64(file.path.as_os_str().as_encoded_bytes());
        let stamp = xxh3_64_with_seed(file.id.as_bytes(), whole_path);
        Entry { path, size: file.size.unwrap_or(0), secret, stamp, changed: 0 }
    }

    /// Opens it at `path`, if it is still what its stamp stands for and will show any later write.
    pub(super) fn open_settled(&self, path: &Path) -> io::Result<File> {
        let (now, opened) = (SystemTime::now(), File::open(path)?);
        let folder = path.parent().unwrap_or(path);
        let again = Entry::new(folder, self.path.clone(), &opened.metadata()?, self.secret);
        if again == *self && self.is_settled(now) {
            Ok(opened)
        } else {
            Err(io::Error::other("it has changed"))
        }
    }

    /// Whether any write from `now` on is sure to change the stamp.
    pub fn is_settled(&self, now: SystemTime) -> bool {
        self.changed < nanoseconds(now - SETTLING)
    }
}

pub(super) fn folder_key(folder: &Path) -> u64 {
    xxh3_64(folder.components().as_path().as_os_str().as_encoded_bytes())
}

/// `facts` are the size, the times of modification and change, and the inode.
pub(super) fn stamp(folder_key: u64, name: &[u8], facts: [u64; 4]) -> u64 {
    xxh3_64_with_seed(
        facts.map(u64::to_le_bytes).as_flattened(),
        xxh3_64_with_seed(name, folder_key),
    )
}

pub(super) fn nanoseconds(time: SystemTime) -> u64 {
    time.duration_since(UNIX_EPOCH).map_or(0, |since| since.as_nanos() as u64)
}

/// No program can set the time of change, so it shows a write that put the time of modification back.
#[cfg(unix)]
fn identity(metadata: &Metadata) -> (u64, u64, u64) {
    use std::os::unix::fs::MetadataExt;
    let time = |seconds: i64, rest: i64| {
        (seconds as u64).wrapping_mul(1_000_000_000).wrapping_add(rest as u64)
    };
    (
        time(metadata.mtime(), metadata.mtime_nsec()),
        time(metadata.ctime(), metadata.ctime_nsec()),
        // As much of it as git keeps.
        metadata.ino() & 0xffff_ffff,
    )
}

#[cfg(not(unix))]
fn identity(metadata: &Metadata) -> (u64, u64, u64) {
    let [modified, created] =
        [metadata.modified(), metadata.created()].map(|time| time.map_or(u64::MAX, nanoseconds));
    (modified, modified, created)
}
