//! The optional stage on static embeddings. It proposes files that share no word with a question,
//! and says how near each unit is to it in meaning. It never downloads.

mod locate;
mod model;
mod shape;
mod sketches;
mod vectors;

use std::sync::{Arc, Mutex, PoisonError};

pub use locate::MODEL_FILES;
#[cfg(feature = "internal")]
pub use locate::{DEFAULT_MODEL, hub_folder, hub_token};
pub(crate) use model::Model;
pub(crate) use sketches::{Sketcher, nearest_files};

use crate::cache::MemoryCache;
use crate::error::Result;
use locate::{Choice, Version};

const MEMORY_BYTES: usize = 32 << 20;

/// The model, loaded at first use and again when its files change, and the vectors last used.
pub(crate) struct Embeddings {
    loaded: Mutex<Option<(Version, Option<Arc<Model>>)>>,
    vectors: MemoryCache<Vec<u8>>,
}

impl Embeddings {
    pub fn new() -> Embeddings {
        Embeddings { loaded: Mutex::default(), vectors: MemoryCache::new(MEMORY_BYTES) }
    }

    /// The model, if one is installed and not switched off; or, the first time, why it is of no use.
    pub fn model(&self) -> Result<(Option<Arc<Model>>, Option<String>)> {
        let Some(choice) = Choice::from_environment()? else { return Ok((None, None)) };
        let (version, mut loaded) =
            (choice.version(), self.loaded.lock().unwrap_or_else(PoisonError::into_inner));
        if let Some((_, model)) = loaded.as_ref().filter(|(known, _)| *known == version) {
            return Ok((model.clone(), None));
        }
        let model = choice
            .folder
            .as_deref()
            .ok_or_else(|| "it is not installed".to_owned())
            .and_then(Model::load)
            .map(Arc::new);
        *loaded = Some((version, model.as_ref().ok().cloned()));
        let warning = |cause: &String| {
            let cause = crate::text::shorten(cause, 200);
            let message = format!(
                "searching without the model '{}': {cause}; fetch it with --fetch-model, or set SLICEGREP_DENSE=off",
                choice.name
            );
            crate::text::printable(&message).into_owned()
        };
        Ok((model.as_ref().ok().cloned(), model.as_ref().err().map(warning)))
    }
}
