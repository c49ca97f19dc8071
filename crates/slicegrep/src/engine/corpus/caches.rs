//! What a searcher keeps in memory from one search to the next.

use crate::cache::{MemoryCache, ParseCache};
use crate::dense::Embeddings;
use crate::history::Tables;

const HISTORY_BYTES: usize = 16 << 20;

pub(crate) struct Caches {
    pub parses: ParseCache,
    pub embeddings: Embeddings,
    pub histories: MemoryCache<Tables>,
}

impl Caches {
    pub fn new() -> Caches {
        let histories = MemoryCache::new(HISTORY_BYTES);
        Caches { parses: ParseCache::new(), embeddings: Embeddings::new(), histories }
    }
}
