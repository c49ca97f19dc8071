//! The entry points of the library.

use std::path::Path;
use std::time::Instant;

use super::chores::{Background, Chores};
use super::corpus::Corpus;
use super::pool::{in_pool, threads};
use super::request::Request;
use crate::cache::{Memory, Outlines};
use crate::dense::Embeddings;
use crate::error::Result;
use crate::files::{FileId, Root, Spot, Tree, Watched, locate};
use crate::history::Tables;
use crate::options::Options;
use crate::report::Report;

const HISTORY_BYTES: usize = 16 << 20;

/// Searches the file or folder at `path` for `pattern`: a name, a regex, a `word|list` or a question.
///
/// With an empty pattern, `path` may be a location to read: `FILE:120-160`, `FILE:120` for the
/// definition around that line, or `FILE#Class.method`.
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
        options.check()?;
        let paths = std::iter::once(path.as_ref()).chain(options.paths.iter().map(AsRef::as_ref));
        let located =
            paths.map(|path| locate(path, pattern, options)).collect::<Result<Vec<_>>>()?;
        let request = Request::new(&located, pattern, options)?;
        in_pool(threads(), || {
            let started = Instant::now();
            let (tree, spots) = self.walk(located, options)?;
            let mut corpus = Corpus::new(&tree, options, self)?;
            let mut report = request.answer(&mut corpus, &spots)?;
            options.check_cancelled()?;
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

    /// One tree of all the paths, and the file of each location.
    fn walk(
        &self,
        located: Vec<(Root, Option<Spot>)>,
        options: &Options,
    ) -> Result<(Tree, Vec<(FileId, Spot)>)> {
        let (mut trees, mut spots) = (Vec::new(), Vec::new());
        for (root, spot) in located {
            spots.extend(root.file.as_ref().map(|file| file.entry.stamp).zip(spot));
            trees.push(match &self.residence {
                Some((watched, _)) => watched.tree(root, options)?,
                None => Tree::walk(root, options)?,
            });
        }
        let tree = Tree::join(trees);
        let place =
            |(stamp, spot)| Some((tree.files.iter().position(|entry| entry.stamp == stamp)?, spot));
        let spots = spots.into_iter().filter_map(place).collect();
        Ok((tree, spots))
    }
}

impl Default for Searcher {
    fn default() -> Searcher {
        Searcher::new()
    }
}
