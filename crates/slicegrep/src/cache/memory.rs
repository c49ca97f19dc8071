//! A map of bounded size that forgets what has not been used for longest.

use std::sync::{Arc, Mutex, PoisonError};

use foldhash::HashMap;

/// Two generations: when the young one is full it becomes the old one, and what is used moves up.
pub(crate) struct MemoryCache<T> {
    generations: Mutex<Generations<T>>,
    most_bytes: usize,
}

struct Generations<T> {
    young: HashMap<u128, (Arc<T>, usize)>,
    old: HashMap<u128, (Arc<T>, usize)>,
    young_bytes: usize,
}

impl<T> MemoryCache<T> {
    pub fn new(most_bytes: usize) -> MemoryCache<T> {
        let generations =
            Generations { young: HashMap::default(), old: HashMap::default(), young_bytes: 0 };
        MemoryCache { generations: Mutex::new(generations), most_bytes }
    }

    pub fn has(&self, key: u128) -> bool {
        let generations = self.generations.lock().unwrap_or_else(PoisonError::into_inner);
        generations.young.contains_key(&key) || generations.old.contains_key(&key)
    }

    /// `make` returns the value and its size, and runs without the lock.
    pub fn get_or(&self, key: u128, make: impl FnOnce() -> (T, usize)) -> Arc<T> {
        let lock = || self.generations.lock().unwrap_or_else(PoisonError::into_inner);
        let aged = {
            let mut generations = lock();
            if let Some((value, _)) = generations.young.get(&key) {
                return Arc::clone(value);
            }
            generations.old.remove(&key)
        };
        let (value, bytes) = aged.unwrap_or_else(|| {
            let (value, bytes) = make();
            (Arc::new(value), bytes)
        });
        let mut generations = lock();
        if generations.young_bytes + bytes > self.most_bytes / 2 {
            generations.old = std::mem::take(&mut generations.young);
            generations.young_bytes = 0;
        }
        generations.young_bytes += bytes;
        generations.young.insert(key, (Arc::clone(&value), bytes));
        value
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn what_is_used_stays_and_the_rest_goes() {
        let memory = MemoryCache::new(100);
        for key in 1..50 {
            assert_eq!(*memory.get_or(0, || (key, 10)), 1);
            memory.get_or(key, || (key, 10));
        }
        assert_eq!(*memory.get_or(1, || (0, 10)), 0);
    }
}
