//! Parsed outlines, kept by the hash of the text that they describe.

use std::sync::Arc;

use xxhash_rust::xxh3::{xxh3_64, xxh3_128_with_seed};

use super::{MemoryCache, Store};
use crate::outline::Outline;

const MEMORY_BYTES: usize = 16 << 20;
/// Parsing less is as quick as opening a cache file.
const SMALLEST_STORED: usize = 600;

pub(crate) struct Outlines(MemoryCache<Outline>);

impl Outlines {
    pub fn new() -> Outlines {
        Outlines(MemoryCache::new(MEMORY_BYTES))
    }

    pub fn parse(&self, path: &str, text: &str, store: Option<&Store>) -> Arc<Outline> {
        let file_name = path.rsplit('/').next().unwrap_or(path);
        let key = xxh3_128_with_seed(text.as_bytes(), xxh3_64(file_name.as_bytes()));
        self.0.get_or(key, || {
            let (store, name) =
                (store.filter(|_| text.len() >= SMALLEST_STORED), format!("outline-{key:032x}"));
            let outline = store.and_then(|store| store.get(&name)).unwrap_or_else(|| {
                let outline = Outline::parse(file_name, text);
                store.inspect(|store| store.put(&name, &outline));
                outline
            });
            let bytes = 200 * (outline.definitions.len() + 1) + outline.lines.len();
            (outline, bytes)
        })
    }
}
