//! The entry points of the library.

use std::path::Path;
use std::time::Instant;

use super::corpus::Corpus;
use super::pool::{in_pool, threads};
use super::route::route;
use super::upkeep::{Background, Chores};
use crate::cache::{Memory, Outlines};
use crate::dense::Embeddings;
use crate::error::Result;
use crate::files::{Root, Tree, Watched};
use crate::history::Tables;
use crate::options::Options;
use crate::query::Query;
use crate::report::{Report, compose};

const HISTORY_BYTES: usize = 16 << 20;

/// Searches the file or folder at `path` for `pattern`: a name, a regex, a `word|list` or a question.
///
/// # Errors
///
/// If the path is missing or unreadable, or the pattern or an option cannot be used.
/// Finding nothing is no error: see [`Report::matched`].
pub fn search(path: impl AsRef<Path>, pattern: &str, options: &Options) -> Result<Report> {
    Searcher::passing().search(path, pattern, options)
}

/// For a program that searches many times: gives the same answers as [`search`], sooner. It keeps
/// a bounded amount in memory, watches the folders that it last searched, and builds their cache on
/// a thread of its own. Threads may share one.
pub struct Searcher {
    pub(super) outlines: Outlines,
    pub(super) embeddings: Embeddings,
    pub(super) histories: Memory<Tables>,
    residence: Option<(Watched, Background)>,
}

impl Searcher {
    /// A searcher that has seen nothing yet.
    pub fn new() -> Searcher {
        Searcher { residence: Some(Default::default()), ..Searcher::passing() }
    }

    /// For one search.
    pub(super) fn passing() -> Searcher {
        Searcher {
            outlines: Outlines::new(),
            embeddings: Embeddings::new(),
            histories: Memory::new(HISTORY_BYTES),
            residence: None,
        }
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
        in_pool(threads(), || {
            let started = Instant::now();
            let tree = match &self.residence {
                Some((watched, _)) => watched.tree(root, options)?,
                None => Tree::walk(root, options)?,
            };
            let corpus = Corpus::new(&tree, options, self)?;
            let findings = route(&corpus, &query)?;
            options.check_cancelled()?;
            let mut report = compose(&findings, options);
            report.warnings.extend(corpus.dense.get().and_then(|dense| dense.warning.clone()));
            match (Chores::left_by(corpus, false), &self.residence) {
                (Some(chores), Some((_, background))) => background.offer(chores),
                (Some(chores), None) => {
                    chores.run_briefly(started.elapsed(), || options.check_cancelled().is_ok())
                }
                (None, _) => {}
            }
            Ok(report)
        })
    }
}

impl Default for Searcher {
    fn default() -> Searcher {
        Searcher::new()
    }
}
