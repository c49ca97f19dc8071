//! Builds the cache: a little after a search, or in the background of a resident searcher.

use std::io;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex, PoisonError};
use std::thread::{self, JoinHandle};
use std::time::{Duration, Instant};

use super::corpus::Corpus;
use super::pool::{in_pool, threads};
use crate::cache::{Shelf, Shift, Step, Store};
use crate::dense::{Model, Sketcher};
use crate::files::Tree;
use crate::index::Indexer;

/// A search spends this long on the index, and as long again as it took itself, up to the second figure.
const EXTRA: Duration = Duration::from_millis(120);
const LONGEST_SEARCH: Duration = Duration::from_millis(500);

/// What the cache lacks of one tree.
pub(super) struct Chores {
    tree: Tree,
    store: Store,
    is_whole_walk: bool,
    index: Option<Shelf>,
    sketches: Option<(Shelf, Arc<Model>)>,
}

impl Chores {
    /// With `all`, even what is too little to be worth it.
    pub fn left_by(corpus: Corpus, all: bool) -> Option<Chores> {
        let (store, tree) = (corpus.store?, corpus.tree);
        store.tend();
        let is_due = |shelf: &Shelf| all || shelf.is_worth_filling(tree);
        let index = corpus.index.map(|index| index.shelf).filter(is_due);
        let sketches = corpus
            .dense
            .into_inner()
            .and_then(|dense| dense.sketches.filter(is_due).zip(dense.model));
        let is_whole_walk = !corpus.options.filters_files() && tree.roots().len() == 1;
        (index.is_some() || sketches.is_some()).then(|| Chores {
            tree: tree.clone(),
            store,
            is_whole_walk,
            index,
            sketches,
        })
    }

    pub fn run(&self, waits: bool, progress: &(dyn Fn(Step) -> bool + Sync)) -> io::Result<()> {
        let shift = Shift { is_whole_walk: self.is_whole_walk, waits, progress };
        let filled =
            self.index.iter().try_for_each(|shelf| shelf.fill(&self.tree, &Indexer, &shift));
        let sketched = self
            .sketches
            .iter()
            .try_for_each(|(shelf, model)| shelf.fill(&self.tree, &Sketcher(model), &shift));
        self.store.tend();
        filled.and(sketched)
    }

    /// The clock only bounds how much is cached, which no report depends on. Nor does a failure.
    pub fn run_briefly(&self, search_took: Duration, is_wanted: impl Fn() -> bool + Sync) {
        let end = Instant::now() + EXTRA + search_took.min(LONGEST_SEARCH);
        let _ = self.run(false, &|_| Instant::now() < end && is_wanted());
    }
}

/// Does one tree's chores at a time, on half of the cores.
#[derive(Default)]
pub(super) struct Background {
    worker: Mutex<Option<JoinHandle<()>>>,
    stop: Arc<AtomicBool>,
}

impl Background {
    /// While it is busy, the chores are dropped: the next search will find them again.
    pub fn offer(&self, chores: Chores) {
        let mut worker = self.worker.lock().unwrap_or_else(PoisonError::into_inner);
        if worker.as_ref().is_none_or(JoinHandle::is_finished) {
            let stop = Arc::clone(&self.stop);
            let work = move || Ok(chores.run(false, &|_| !stop.load(Ordering::Relaxed)));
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
