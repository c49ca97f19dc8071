//! Updates the cache for a searcher that stays, on a thread of its own.

use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex, PoisonError};
use std::thread::{self, JoinHandle};

use super::CacheUpdate;
use crate::engine::pool::{in_pool, threads};
use crate::error::Logged;

/// Runs one update at a time, on half of the cores.
#[derive(Default)]
pub(crate) struct Background {
    worker: Mutex<Option<JoinHandle<()>>>,
    stop: Arc<AtomicBool>,
}

impl Background {
    /// While it is busy, the update is dropped: the next search will find it again.
    pub fn submit(&self, update: CacheUpdate) {
        let mut worker = self.worker.lock().unwrap_or_else(PoisonError::into_inner);
        if worker.as_ref().is_none_or(JoinHandle::is_finished) {
            let stop = Arc::clone(&self.stop);
            let work = move || {
                Ok(update.run(false, &|_| !stop.load(Ordering::Relaxed)).logged("cache update"))
            };
            *worker = thread::Builder::new()
                .spawn(|| drop(in_pool(threads().div_ceil(2), work)))
                .logged("thread");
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
