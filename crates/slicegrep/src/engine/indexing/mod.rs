//! Builds the cache: a little after a search, or in the background of a resident searcher, or
//! all at once when asked to.

mod background;
#[cfg(any(test, feature = "internal", feature = "fuzzing"))]
mod eager;

use std::io;
use std::sync::Arc;
use std::time::{Duration, Instant};

pub(super) use background::Background;
#[cfg(feature = "internal")]
pub use eager::Prepared;
#[cfg(any(test, feature = "internal", feature = "fuzzing"))]
pub use eager::prepare;

use super::corpus::Corpus;
use crate::cache::{FillOptions, Progress, SegmentSet, Store};
use crate::dense::{Model, Sketcher};
use crate::error::Logged;
use crate::files::FileTree;
use crate::index::Indexer;

/// A search spends this long on the index, and as long again as it took itself, up to the second figure.
const EXTRA: Duration = Duration::from_millis(120);
const LONGEST_SEARCH: Duration = Duration::from_millis(500);

/// What the cache lacks of one tree.
pub(super) struct CacheUpdate {
    tree: FileTree,
    store: Store,
    is_whole_walk: bool,
    index: Option<SegmentSet>,
    sketches: Option<(SegmentSet, Arc<Model>)>,
}

impl CacheUpdate {
    /// With `all`, even what is too little to be worth it.
    pub fn left_by(corpus: Corpus, all: bool) -> Option<CacheUpdate> {
        let (store, tree) = (corpus.store?, corpus.tree);
        store.maintain();
        let is_due = |segments: &SegmentSet| all || segments.is_worth_filling(tree);
        let index = corpus.index.map(|index| index.segments).filter(is_due);
        let sketches = corpus
            .dense
            .into_inner()
            .and_then(|dense| dense.sketches.filter(is_due).zip(dense.model));
        let is_whole_walk = corpus.request.files.filter.is_empty() && tree.roots().len() == 1;
        (index.is_some() || sketches.is_some()).then(|| CacheUpdate {
            tree: tree.clone(),
            store,
            is_whole_walk,
            index,
            sketches,
        })
    }

    pub fn run(&self, waits: bool, progress: &(dyn Fn(Progress) -> bool + Sync)) -> io::Result<()> {
        let _span = tracing::debug_span!("cache_update").entered();
        let options = FillOptions { is_whole_walk: self.is_whole_walk, waits, progress };
        let filled = self
            .index
            .iter()
            .try_for_each(|segments| segments.fill(&self.tree, &Indexer, &options));
        let sketched = self.sketches.iter().try_for_each(|(segments, model)| {
            segments.fill(&self.tree, &Sketcher(model), &options)
        });
        self.store.maintain();
        filled.and(sketched)
    }

    /// The clock only bounds how much is cached, and a failure only costs later searches time.
    pub fn run_briefly(&self, search_took: Duration, is_wanted: impl Fn() -> bool + Sync) {
        // A checkout that is searched once, as in a new container, gains nothing from an index.
        if self.store.is_first_visit() {
            return;
        }
        let end = Instant::now() + EXTRA + search_took.min(LONGEST_SEARCH);
        self.run(false, &|_| Instant::now() < end && is_wanted()).logged("cache update");
    }
}
