//! What a parse gives, kept by the hash of the text that it describes.

use std::sync::Arc;

use tree_sitter::Tree;
use xxhash_rust::xxh3::{xxh3_64, xxh3_128_with_seed};

use super::{MemoryCache, Store};
use crate::languages;
use crate::syntax::{Bindings, Facts, Outline, Parse};

const MEMORY_BYTES: usize = 16 << 20;
/// About what a syntax tree takes for each byte of its text.
const TREE_BYTES: usize = 20;
/// Parsing less is as quick as opening a cache file.
const SMALLEST_STORED: usize = 600;

pub(crate) struct ParseCache {
    outlines: MemoryCache<Outline>,
    bindings: MemoryCache<Option<Bindings>>,
    facts: MemoryCache<Option<Arc<Facts>>>,
    /// Of outlines whose facts may be asked for next.
    trees: MemoryCache<Tree>,
}

/// A file, as the cache knows it.
struct Entry<'a> {
    name: &'a str,
    text: &'a str,
    key: u128,
    store: Option<&'a Store>,
}

impl<'a> Entry<'a> {
    fn new(path: &'a str, text: &'a str, store: Option<&'a Store>) -> Entry<'a> {
        // The folder counts only where it names a component.
        let name =
            if path.contains("/index.") { path } else { path.rsplit('/').next().unwrap_or(path) };
        // A last line feed makes no difference to a parse.
        let key = xxh3_128_with_seed(
            text.strip_suffix('\n').unwrap_or(text).as_bytes(),
            xxh3_64(name.as_bytes()) ^ u64::from(text.is_empty()),
        );
        Entry { name, text, key, store: store.filter(|_| text.len() >= SMALLEST_STORED) }
    }

    /// What `make` gives for this file, of this `kind`.
    fn cached<T: bitcode::Encode + bitcode::DecodeOwned>(
        &self,
        memory: &MemoryCache<T>,
        kind: &str,
        make: impl FnOnce() -> T,
        bytes: fn(&T) -> usize,
    ) -> Arc<T> {
        memory.get_or(self.key, || {
            let name = format!("{kind}-{:032x}", self.key);
            let value = self.store.and_then(|store| store.get(&name)).unwrap_or_else(|| {
                let value = make();
                self.store.inspect(|store| store.put(&name, &value));
                value
            });
            let bytes = bytes(&value);
            (value, bytes)
        })
    }
}

impl ParseCache {
    pub fn new() -> ParseCache {
        ParseCache {
            outlines: MemoryCache::new(MEMORY_BYTES),
            bindings: MemoryCache::new(MEMORY_BYTES / 4),
            facts: MemoryCache::new(MEMORY_BYTES),
            trees: MemoryCache::new(2 * MEMORY_BYTES),
        }
    }

    pub fn outline(&self, path: &str, text: &str, store: Option<&Store>) -> Arc<Outline> {
        let entry = Entry::new(path, text, store);
        self.outline_of(&entry, &languages::parse(entry.name, text))
    }

    /// As `outline`, for a file whose facts may be wanted next.
    pub fn outline_before_facts(
        &self,
        path: &str,
        text: &str,
        store: Option<&Store>,
    ) -> Arc<Outline> {
        let entry = Entry::new(path, text, store);
        let parse = languages::parse(entry.name, text);
        let outline = self.outline_of(&entry, &parse);
        if let Some(tree) = parse.into_tree() {
            self.trees.get_or(entry.key, || (tree, TREE_BYTES * text.len()));
        }
        outline
    }

    pub fn facts(&self, path: &str, text: &str, store: Option<&Store>) -> Option<Arc<Facts>> {
        let entry = Entry::new(path, text, store);
        let bytes = |facts: &Option<Arc<Facts>>| 100 + facts.as_deref().map_or(0, Facts::bytes);
        Option::clone(&entry.cached(
            &self.facts,
            "facts",
            || self.read_facts(&entry, &self.resume(&entry)).map(Arc::new),
            bytes,
        ))
    }

    pub fn bindings(&self, path: &str, text: &str, store: Option<&Store>) -> Arc<Option<Bindings>> {
        let entry = Entry::new(path, text, store);
        let make = || {
            let parse = self.resume(&entry);
            self.read_facts(&entry, &parse).map(|facts| parse.bindings(&facts))
        };
        entry.cached(&self.bindings, "bindings", make, |bindings| {
            100 + bindings.as_ref().map_or(0, Bindings::bytes)
        })
    }

    fn outline_of(&self, entry: &Entry, parse: &Parse) -> Arc<Outline> {
        let bytes = |outline: &Outline| 200 * (outline.definitions.len() + 1) + outline.lines.len();
        entry.cached(&self.outlines, "outline", || parse.outline(), bytes)
    }

    fn resume<'a>(&self, entry: &Entry<'a>) -> Parse<'a> {
        languages::parse(entry.name, entry.text)
            .with_tree(self.trees.get(entry.key).map(|tree| Tree::clone(&tree)))
    }

    fn read_facts(&self, entry: &Entry, parse: &Parse) -> Option<Facts> {
        parse.facts(&self.outline_of(entry, parse))
    }
}
