//! Outlines and what else a parse gives, kept by the hash of the text that they describe.

use std::sync::Arc;

use xxhash_rust::xxh3::{xxh3_64, xxh3_128_with_seed};

use super::{MemoryCache, Store};
use crate::languages;
use crate::symbols::Facts;
use crate::syntax::{Bindings, Outline};

const MEMORY_BYTES: usize = 16 << 20;
/// Parsing less is as quick as opening a cache file.
const SMALLEST_STORED: usize = 600;

pub(crate) struct ParseCache {
    outlines: MemoryCache<Outline>,
    bindings: MemoryCache<Option<Bindings>>,
    facts: MemoryCache<Option<Arc<Facts>>>,
}

impl ParseCache {
    pub fn new() -> ParseCache {
        ParseCache {
            outlines: MemoryCache::new(MEMORY_BYTES),
            bindings: MemoryCache::new(MEMORY_BYTES / 4),
            facts: MemoryCache::new(MEMORY_BYTES),
        }
    }

    pub fn parse(&self, path: &str, text: &str, store: Option<&Store>) -> Arc<Outline> {
        let bytes = |it: &Outline| 200 * (it.definitions.len() + 1) + it.lines.len();
        cached(
            &self.outlines,
            store,
            ("outline", path, text),
            |path, text| languages::parse(path, text).outline(),
            bytes,
        )
    }

    pub fn bindings(&self, path: &str, text: &str, store: Option<&Store>) -> Arc<Option<Bindings>> {
        let bytes = |it: &Option<Bindings>| 100 + it.as_ref().map_or(0, Bindings::bytes);
        cached(
            &self.bindings,
            store,
            ("bindings", path, text),
            |path, text| languages::parse(path, text).bindings(),
            bytes,
        )
    }

    pub fn facts(&self, path: &str, text: &str, store: Option<&Store>) -> Option<Arc<Facts>> {
        let bytes = |it: &Option<Arc<Facts>>| 100 + it.as_deref().map_or(0, Facts::bytes);
        let parse = |path: &str, text: &str| Facts::parse(path, text).map(Arc::new);
        Option::clone(&cached(&self.facts, store, ("facts", path, text), parse, bytes))
    }
}

/// What `make` gives for a file's name and text, of this `kind`.
fn cached<T: bitcode::Encode + bitcode::DecodeOwned>(
    memory: &MemoryCache<T>,
    store: Option<&Store>,
    (kind, path, text): (&str, &str, &str),
    make: fn(&str, &str) -> T,
    bytes: fn(&T) -> usize,
) -> Arc<T> {
    // The folder counts only where it names a component.
    let name =
        if path.contains("/index.") { path } else { path.rsplit('/').next().unwrap_or(path) };
    let key = xxh3_128_with_seed(text.as_bytes(), xxh3_64(name.as_bytes()));
    memory.get_or(key, || {
        let (store, entry) =
            (store.filter(|_| text.len() >= SMALLEST_STORED), format!("{kind}-{key:032x}"));
        let value = store.and_then(|store| store.get(&entry)).unwrap_or_else(|| {
            let value = make(name, text);
            store.inspect(|store| store.put(&entry, &value));
            value
        });
        let bytes = bytes(&value);
        (value, bytes)
    })
}
