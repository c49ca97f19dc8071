//! Builds the cache: a little after a search, or in the background of a resident searcher.

use std::io;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex, PoisonError};
use std::thread::{self, JoinHandle};
use std::time::{Duration, Instant};

use super::corpus::Corpus;
use super::pool::{in_pool, threads};
use crate::cache::{FillOptions, Progress, SegmentSet, Store};
use crate::dense::{Model, Sketcher};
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
        let is_whole_walk = !corpus.options.filters_files() && tree.roots().len() == 1;
        (index.is_some() || sketches.is_some()).then(|| CacheUpdate {
            tree: tree.clone(),
            store,
            is_whole_walk,
            index,
            sketches,
        })
    }

    pub fn run(&self, waits: bool, progress: &(dyn Fn(Progress) -> bool + Sync)) -> io::Result<()> {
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

    /// The clock only bounds how much is cached, which no report depends on. Nor does a failure.
    pub fn run_briefly(&self, search_took: Duration, is_wanted: impl Fn() -> bool + Sync) {
        let end = Instant::now() + EXTRA + search_took.min(LONGEST_SEARCH);
        let _ = self.run(false, &|_| Instant::now() < end && is_wanted());
    }
}

/// Does one tree's update at a time, on half of the cores.
#[derive(Default)]
pub(super) struct Background {
    worker: Mutex<Option<JoinHandle<()>>>,
    stop: Arc<AtomicBool>,
}

impl Background {
    /// While it is busy, the update are dropped: the next search will find them again.
    pub fn submit(&self, update: CacheUpdate) {
        let mut worker = self.worker.lock().unwrap_or_else(PoisonError::into_inner);
        if worker.as_ref().is_none_or(JoinHandle::is_finished) {
            let stop = Arc::clone(&self.stop);
            let work = move || Ok(update.run(false, &|_| !stop.load(Ordering::Relaxed)));
            *worker =
                thread::Builder::new().spawn(|| drop(in_pool(threads().div_ceil(2), work))).ok();
        }
    }
}

impl Drop for Background {
    fn drop(&mut self) {
        self.stop.store(true, Ordering::Relaxed);
        if let Some(worker) = self.worker.get_mut().unwrap_or_else(PoisonError::into_inner).take() {
            let _ = worker.join();
        }
    }
}
