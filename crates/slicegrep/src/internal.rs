//! What slicegrep's own commands need beyond a search. No part of the stable API.

use std::path::{Path, PathBuf};

pub use crate::cache::{Cached, Step};
pub use crate::dense::{DEFAULT_MODEL, MODEL_FILES, hub_folder};
pub use crate::engine::{Prepared, prepare};
use crate::{Cache, Error, cache};

/// The default cache.
pub struct CacheSurvey {
    /// Its folder.
    pub home: PathBuf,
    /// The bytes that it may take.
    pub cap: u64,
    /// The one used longest ago comes first.
    pub projects: Vec<Cached>,
}

/// Measures the default cache.
pub fn survey_cache() -> Result<CacheSurvey, Error> {
    let missing = || Error::System("there is no cache folder; set SLICEGREP_CACHE_DIR".into());
    let home = cache::home(&Cache::Default).ok_or_else(missing)?;
    Ok(CacheSurvey { cap: cache::cap()?, projects: cache::projects(&home), home })
}

/// Why the model in `folder` cannot be used, if it cannot.
pub fn check_model(folder: &Path) -> Result<(), String> {
    crate::dense::Model::load(folder).map(drop)
}
