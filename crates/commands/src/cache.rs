//! The modes that build, show and clear the cache.

use std::error::Error;
use std::path::Path;

use slicegrep::Options;
use slicegrep::internal::{CacheUsage, Cached, Progress, cache_usage, prepare, real_path};

use crate::progress;

type Outcome = Result<String, Box<dyn Error>>;

pub(crate) fn index(folder: &Path) -> Outcome {
    let bar = progress::bar("indexing");
    let show = |step| match step {
        Progress::Planned(bytes) => bar.inc_length(bytes),
        Progress::Done(bytes) => bar.inc(bytes),
    };
    let prepared = prepare(folder, &Options::default(), &show)?;
    crate::output::warn(&prepared.warning);
    let mut text =
        format!("indexed {} of {} files", prepared.files - prepared.scanned, prepared.files);
    if prepared.scanned > 0 {
        text += "; the rest are secret, over 32 MB, unreadable or being written, and each search scans them";
    }
    Ok(text + "\n")
}

pub(crate) fn info() -> Outcome {
    Ok(cache_usage()?.iter().map(describe).collect())
}

fn describe(cache: &CacheUsage) -> String {
    let total = cache.projects.iter().map(|cached| cached.bytes).sum();
    let mut text =
        format!("{}: {} of {}\n", cache.home.display(), megabytes(total), megabytes(cache.cap));
    for cached in cache.projects.iter().rev() {
        text += &format!(
            "{:>10}  {}\n",
            megabytes(cached.bytes),
            cached.project.to_string_lossy().replace(char::is_control, "?")
        );
    }
    text
}

/// Clears every project's cache, or those that hold any of `folder`.
pub(crate) fn clear(folder: Option<&Path>) -> Outcome {
    // A project that has been deleted can still be named.
    let folder = folder.map(real_path);
    let is_meant = |cached: &&Cached| folder.as_ref().is_none_or(|folder| cached.is_for(folder));
    let mut freed = 0;
    // In a sandbox only the temporary one, which is the last, can be cleared.
    for cache in cache_usage()?.iter().rev() {
        for cached in cache.projects.iter().filter(is_meant) {
            cached.clear().map_err(|error| {
                format!("cannot clear {}: {error}; check its permissions", cache.home.display())
            })?;
            freed += cached.bytes;
        }
    }
    Ok(format!("cleared {}\n", megabytes(freed)))
}

fn megabytes(bytes: u64) -> String {
    format!("{:.1} MB", bytes as f64 / f64::from(1 << 20))
}
