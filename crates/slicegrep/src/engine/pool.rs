//! The threads of one search.

use crate::error::{Error, Result};

/// More threads only contend for the file system.
const MOST_THREADS: usize = 12;

pub(super) fn threads() -> usize {
    std::thread::available_parallelism().map_or(1, |cores| cores.get().min(MOST_THREADS))
}

/// Each search has a pool of its own. In a shared one a long search would starve a short one,
/// and no pool survives a caller's fork.
pub(super) fn in_pool<T: Send>(
    threads: usize,
    work: impl FnOnce() -> Result<T> + Send,
) -> Result<T> {
    let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build();
    pool.map_err(|error| {
        Error::System(format!("cannot start threads: {error}; raise the process limit"))
    })?
    .install(work)
}
