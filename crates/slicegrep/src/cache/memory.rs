//! Values kept in memory by a hash of what they were made from, up to a number of bytes.

use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use quick_cache::Weighter;
use quick_cache::unsync::Cache;

type Entries<T> = Cache<u128, (Arc<T>, usize), Bytes>;

pub(crate) struct MemoryCache<T>(Mutex<Entries<T>>);

struct Bytes;

impl<T> Weighter<u128, (Arc<T>, usize)> for Bytes {
    fn weight(&self, _: &u128, (_, bytes): &(Arc<T>, usize)) -> u64 {
        *bytes as u64 + 1
    }
}

impl<T> MemoryCache<T> {
    pub fn new(most_bytes: usize) -> MemoryCache<T> {
        MemoryCache(Mutex::new(Cache::with_weighter(most_bytes as u64, Bytes)))
    }

    pub fn get(&self, key: u128) -> Option<Arc<T>> {
        self.lock().get(&key).map(|(value, _)| Arc::clone(value))
    }

    /// `make` returns the value and its size. It runs without a lock, as it may use the thread pool.
    pub fn get_or(&self, key: u128, make: impl FnOnce() -> (T, usize)) -> Arc<T> {
        self.get(key).unwrap_or_else(|| {
            let (value, bytes) = make();
            let value = Arc::new(value);
            self.lock().insert(key, (Arc::clone(&value), bytes));
            value
        })
    }

    fn lock(&self) -> MutexGuard<'_, Entries<T>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}
