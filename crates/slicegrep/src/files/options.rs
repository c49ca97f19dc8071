//! What a request says of the files to search.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::Snapshot;
use super::allowed_roots::AllowedRoots;
use super::filter::Filter;
use crate::error::{Cancel, Result};
use crate::options::Options;

#[derive(Clone)]
pub(crate) struct FileOptions {
    /// Where a relative path starts; empty for the process's own folder.
    pub(super) base: PathBuf,
    pub(super) allowed_roots: AllowedRoots,
    pub filter: Filter,
    pub(super) recursive: bool,
    pub(super) no_ignore: bool,
    pub(super) follow: bool,
    pub(super) guarded: bool,
    /// The commit whose files are meant, if not those on the disk.
    pub snapshot: Option<Arc<Snapshot>>,
    pub cancel: Cancel,
}

impl FileOptions {
    /// `path` with its links resolved.
    pub fn real(&self, path: &Path) -> Option<PathBuf> {
        dunce::canonicalize(self.base.join(path)).ok()
    }

    /// Where `path` leads, if that is allowed.
    pub fn allowed(&self, path: &Path) -> Result<PathBuf> {
        let full = self.base.join(path);
        self.allowed_roots.check(path, &Path::new(".").join(&full)).map(|()| full)
    }

    /// `real` has no link in it.
    pub fn allows(&self, real: &Path) -> bool {
        self.allowed_roots.holds(real)
    }

    /// The folder that relative paths start from, below `repository` and with a slash after it.
    pub fn working_folder_in(&self, repository: Option<&Path>) -> String {
        let here = super::real_path(&self.base);
        let parts = repository.and_then(|top| here.strip_prefix(top).ok()).into_iter().flatten();
        parts.map(|part| format!("{}/", part.display())).collect()
    }

    pub fn without_filter(&self) -> FileOptions {
        FileOptions { filter: Filter::none(), ..self.clone() }
    }

    pub fn new(options: &Options) -> Result<FileOptions> {
        Ok(FileOptions {
            base: options.working_dir.clone().unwrap_or_default(),
            allowed_roots: AllowedRoots::new(&options.allowed_roots)?,
            filter: Filter::new(options)?,
            recursive: options.recursive,
            no_ignore: options.no_ignore,
            follow: options.follow,
            guarded: options.guarded,
            snapshot: None,
            cancel: Cancel(options.cancel.clone()),
        })
    }
}
