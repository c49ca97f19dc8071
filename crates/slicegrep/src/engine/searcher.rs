//! The entry points of the library.

use std::path::Path;

use super::corpus::Corpus;
use super::route::route;
use crate::cache::{Memory, Outlines};
use crate::error::{Error, Result};
use crate::files::{Root, Tree};
use crate::history::Tables;
use crate::options::Options;
use crate::query::Query;
use crate::report::{Report, compose};

/// More threads only contend for the file system.
const MOST_THREADS: usize = 12;
const HISTORY_BYTES: usize = 16 << 20;

/// Searches the file or folder at `path` for `pattern`: a name, a regex, a `word|list` or a question.
///
/// # Errors
///
/// If the path is missing or unreadable, or the pattern or an option cannot be used.
/// Finding nothing is no error: see [`Report::matched`].
pub fn search(path: impl AsRef<Path>, pattern: &str, options: &Options) -> Result<Report> {
    Searcher::new().search(path, pattern, options)
}

/// For a program that searches many times: gives the same answers as [`search`], sooner, by
/// keeping a bounded amount in memory. Threads may share one.
pub struct Searcher {
    pub(super) outlines: Outlines,
    pub(super) histories: Memory<Tables>,
}

impl Searcher {
    /// A searcher that has seen nothing yet.
    pub fn new() -> Searcher {
        Searcher { outlines: Outlines::new(), histories: Memory::new(HISTORY_BYTES) }
    }

    /// As [`search`]. Every write that finished before the call is seen.
    ///
    /// # Errors
    ///
    /// As [`search`].
    pub fn search(
        &self,
        path: impl AsRef<Path>,
        pattern: &str,
        options: &Options,
    ) -> Result<Report> {
        let root = Root::resolve(path.as_ref(), pattern, options)?;
        let query = Query::parse(pattern, options)?;
        in_pool(|| {
            let tree = Tree::walk(root, options)?;
            let findings = route(&Corpus::new(&tree, options, self)?, &query)?;
            options.check_cancelled()?;
            Ok(compose(&findings, options))
        })
    }
}

impl Default for Searcher {
    fn default() -> Searcher {
        Searcher::new()
    }
}

/// Each search has a pool of its own. In a shared one a long search would starve a short one,
/// and no pool survives a caller's fork.
fn in_pool<T: Send>(work: impl FnOnce() -> Result<T> + Send) -> Result<T> {
    let threads =
        std::thread::available_parallelism().map_or(1, |cores| cores.get().min(MOST_THREADS));
    let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build();
    pool.map_err(|error| {
        Error::System(format!("cannot start threads: {error}; raise the process limit"))
    })?
    .install(work)
}
