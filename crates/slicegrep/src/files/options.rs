//! What a request says of the files to search.

use std::path::{Path, PathBuf};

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
    pub cancel: Cancel,
}

impl FileOptions {
    /// `path` with its links resolved.
    pub fn real(&self, path: &Path) -> Option<PathBuf> {
        dunce::canonicalize(self.base.join(path)).ok()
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
            cancel: Cancel(options.cancel.clone()),
        })
    }
}
