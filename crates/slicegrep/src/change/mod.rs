//! What differs between two versions of some files, down to their definitions. It knows neither
//! git nor the disk.

mod definitions;
mod lines;
mod matching;
pub(crate) mod patch;
mod renames;
mod signature;
mod similarity;

use std::sync::Arc;

pub use definitions::Status;
pub(crate) use definitions::{DefinitionChange, changed_definitions};
pub(crate) use lines::{DiffLine, align};
pub(crate) use matching::{DefinitionId, successors};
pub(crate) use renames::pair_renamed_files;

use crate::document::Text;
use crate::syntax::Outline;

pub(crate) struct FileChange {
    /// Below the project's root. Of a deleted file, the path that it had.
    pub path: String,
    /// `None` where the file does not exist, and for both if it has a `skip_reason`.
    pub old: Option<FileVersion>,
    pub new: Option<FileVersion>,
    /// All lines of both versions, in order.
    pub lines: Vec<DiffLine>,
    /// Why its lines are not shown: that it is binary, for one.
    pub skip_reason: Option<SkipReason>,
    pub status: Status,
}

#[derive(Clone)]
pub(crate) struct SkipReason {
    pub text: String,
    /// The repository does not have the content, as a partial clone may not.
    pub is_missing: bool,
}

impl From<String> for SkipReason {
    fn from(text: String) -> SkipReason {
        SkipReason { text, is_missing: false }
    }
}

impl From<&str> for SkipReason {
    fn from(text: &str) -> SkipReason {
        text.to_owned().into()
    }
}

pub(crate) struct FileVersion {
    pub path: String,
    pub text: Text,
    pub outline: Arc<Outline>,
    /// Only the lines that a patch holds are known, and the rest are blank.
    pub is_partial: bool,
}

impl FileChange {
    pub fn new(old: Option<FileVersion>, new: Option<FileVersion>) -> FileChange {
        let lines = align(
            old.as_ref().map_or("", |version| version.text.as_str()),
            new.as_ref().map_or("", |version| version.text.as_str()),
        );
        let status = match (&old, &new) {
            (Some(old), Some(new)) if old.path != new.path => Status::Renamed,
            _ => Status::of_file(&old, &new),
        };
        let path =
            new.as_ref().or(old.as_ref()).map(|version| version.path.clone()).unwrap_or_default();
        FileChange { path, old, new, lines, skip_reason: None, status }
    }

    pub fn skipped(path: &str, status: Status, reason: impl Into<SkipReason>) -> FileChange {
        let (path, skip_reason) = (path.to_owned(), Some(reason.into()));
        FileChange { path, old: None, new: None, lines: Vec::new(), skip_reason, status }
    }

    pub fn text_of(&self, line: DiffLine) -> &str {
        let (version, number) = match line.new {
            Some(number) => (&self.new, number),
            None => (&self.old, line.old.unwrap_or(0)),
        };
        version.as_ref().map_or("", |version| version.text.line(number))
    }

    /// How many of these `lines` were added, and how many removed.
    pub fn counts(&self, lines: impl Iterator<Item = usize>) -> (usize, usize) {
        lines.map(|at| self.lines[at]).fold((0, 0), |(added, removed), line| {
            (added + usize::from(line.old.is_none()), removed + usize::from(line.new.is_none()))
        })
    }

    /// Where line `old` is now, if the change kept it.
    pub fn kept(&self, old: usize) -> Option<usize> {
        self.lines.get(old..)?.iter().find(|line| line.old == Some(old))?.new
    }
}
