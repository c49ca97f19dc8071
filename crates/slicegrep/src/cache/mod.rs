//! What is kept between searches. It only accelerates: no report depends on it.

mod memory;
mod outlines;
mod store;

use std::path::{Path, PathBuf};

pub(crate) use memory::Memory;
pub(crate) use outlines::Outlines;
pub(crate) use store::Store;

use crate::files::Root;
use crate::options::{Cache, Options};

/// The folder of all projects' caches.
fn home(cache: &Cache) -> Option<PathBuf> {
    let folder = match cache {
        Cache::Off => return None,
        Cache::At(folder) => folder.clone(),
        Cache::Default => {
            match std::env::var_os("SLICEGREP_CACHE_DIR").filter(|folder| !folder.is_empty()) {
                Some(folder) => folder.into(),
                None => dirs::cache_dir()?.join("slicegrep"),
            }
        }
    };
    let folder = std::path::absolute(folder).ok()?;
    folder
        .ancestors()
        .find_map(|known| Some(known.canonicalize().ok()?.join(folder.strip_prefix(known).ok()?)))
}

/// The store for a search of `root`: its repository's, or else that of a folder above that has one.
pub(crate) fn open(root: &Root, options: &Options) -> Option<Store> {
    let home = home(&options.cache)?;
    // Nothing is ever written inside the searched tree.
    if root.file.is_none() && home.starts_with(&root.folder) {
        return None;
    }
    let store = |project: &Path| Store::new(&home, project);
    let existing =
        || root.folder.ancestors().map(store).filter(|store| store.folder.is_dir()).last();
    Some(
        root.repository
            .as_deref()
            .map(store)
            .or_else(existing)
            .unwrap_or_else(|| store(&root.folder)),
    )
}
