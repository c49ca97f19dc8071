//! What is kept between searches. No report depends on it, but for the files that a model proposes.

mod blocks;
mod eviction;
mod fill;
mod memory;
mod parses;
mod segment;
mod segment_set;
mod store;
mod temporary;
#[cfg(test)]
mod tests;

use std::path::{Path, PathBuf};

#[cfg(any(test, feature = "fuzzing"))]
pub(crate) use blocks::forge;
#[cfg(feature = "internal")]
pub use eviction::Cached;
#[cfg(any(test, feature = "internal"))]
pub(crate) use eviction::projects;
pub use fill::Progress;
pub(crate) use fill::{FillOptions, SegmentBuilder};
pub(crate) use memory::MemoryCache;
pub(crate) use parses::ParseCache;
pub(crate) use segment::{Head, Segment};
pub(crate) use segment_set::{OpenSegment, SegmentSet};
pub(crate) use store::Store;
#[cfg(feature = "internal")]
pub(crate) use temporary::existing as temporary_home;

use crate::error::{Error, Result};
use crate::files::{FileTree, Root, real_path};
use crate::options::Cache;

const DEFAULT_MEGABYTES: u64 = 2048;

/// The bytes that the cache may take.
pub(crate) fn cap() -> Result<u64> {
    let given = std::env::var_os("SLICEGREP_CACHE_MB").unwrap_or_default();
    let megabytes = match &*given.to_string_lossy() {
        "" => DEFAULT_MEGABYTES,
        text => text.parse().map_err(|_| {
            Error::InvalidOption(format!(
                "SLICEGREP_CACHE_MB is {text:?}; give a whole number of megabytes"
            ))
        })?,
    };
    Ok(megabytes.min(1 << 30) << 20)
}

/// The folder of all projects' caches.
pub(crate) fn home(cache: &Cache) -> Option<PathBuf> {
    let folder = match cache {
        Cache::Off => return None,
        Cache::At(folder) => folder.clone(),
        Cache::Default => {
            match std::env::var_os("SLICEGREP_CACHE_DIR").filter(|folder| !folder.is_empty()) {
                Some(folder) => folder.into(),
                None => dirs::cache_dir()?.join("slicegrep"),
            }
        }
    };
    Some(real_path(&folder))
}

/// The store for a search of `tree`: its first root's repository's, or else that of a folder above
/// that has one.
pub(crate) fn open(tree: &FileTree, cache: &Cache) -> Result<Option<Store>> {
    let (root, cap) = (tree.first_root(), cap()?);
    let bars = |root: &Root, home: &Path| match &root.file {
        Some(file) => file.is_private,
        // Nothing is ever written inside the searched tree.
        None => home.starts_with(&root.folder),
    };
    let is_barred = |home: &PathBuf| tree.roots().any(|root| bars(root, home));
    let Some(home) = home(cache).filter(|home| cap > 0 && !is_barred(home)) else {
        return Ok(None);
    };
    // A sandbox often leaves only the temporary folder writable.
    let is_usable = |home: &PathBuf| !is_barred(home) && temporary::create(home);
    let temporary = (*cache == Cache::Default && !temporary::can_write(&home))
        .then(temporary::home)
        .flatten()
        .filter(is_usable);
    let store = |project: &Path| match &temporary {
        Some(temporary) => Store::new(&home, project, cap).writing_into(temporary),
        None => Store::new(&home, project, cap),
    };
    let exists = |store: &Store| store.folders().any(|folder| folder.is_dir());
    let existing = || root.folder.ancestors().map(store).filter(exists).last();
    Ok(root
        .repository
        .as_deref()
        .map(store)
        .or_else(existing)
        .or_else(|| Some(store(&root.folder))))
}
