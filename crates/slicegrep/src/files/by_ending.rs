//! Finds a file by the end of its path.

use std::path::Path;

use super::{FileId, FileTree};
use crate::error::{Error, Result};
use crate::languages::Language;
use crate::text::{count, printable};

const MOST_NAMED: usize = 8;

/// Whether `ending` is worth a walk: a relative path, with the suffix or the name of a known kind of file.
pub(crate) fn may_be_ending(ending: &Path) -> bool {
    ending.is_relative()
        && !ending.starts_with(".")
        && !ending.starts_with("..")
        && !Language::of_path(&ending.to_string_lossy()).suffixes.is_empty()
}

impl FileTree {
    /// The one file whose path ends in the whole parts of `ending`. Several are an error.
    pub fn file_ending_in(&self, ending: &Path) -> Result<Option<FileId>> {
        let fits = |&file: &FileId| {
            !self.files[file].secret && Path::new(&self.files[file].path).ends_with(ending)
        };
        let files: Vec<FileId> = (0..self.files.len()).filter(fits).collect();
        if files.len() < 2 {
            return Ok(files.first().copied());
        }
        let named: Vec<String> =
            files.iter().take(MOST_NAMED).map(|&file| self.shown_path(file)).collect();
        let rest = if files.len() > MOST_NAMED { ", ..." } else { "" };
        let cause = format!(
            "{} end in '{}'; name one: {}{rest}",
            count(files.len(), "path"),
            ending.display(),
            named.join(", ")
        );
        Err(Error::InvalidOption(printable(&cause).into_owned()))
    }
}
