//! What differs between two versions of some files, down to their definitions. It knows neither
//! git nor the disk.

mod definitions;
mod lines;
mod matching;
pub(crate) mod patch;
mod renames;
mod signature;
mod similarity;
mod spacing;

use std::ops::Range;
use std::sync::Arc;

pub use definitions::Status;
pub(crate) use definitions::{DefinitionChange, changed_definitions};
pub(crate) use lines::{Counts, DiffLine, align};
pub(crate) use matching::{DefinitionId, successors};
pub(crate) use renames::pair_renamed_files;
pub(crate) use spacing::Spacing;

use crate::document::Text;
use crate::syntax::{LineKind, Outline};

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
    spacing: Spacing,
    /// For each old line, its position in `lines`.
    old_positions: Vec<usize>,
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
    pub fn new(old: Option<FileVersion>, new: Option<FileVersion>, spacing: Spacing) -> FileChange {
        let lines = lines::align_loosely(
            old.as_ref().map_or("", |version| version.text.as_str()),
            new.as_ref().map_or("", |version| version.text.as_str()),
            spacing,
        );
        let old_positions = (0..lines.len()).filter(|&at| lines[at].old.is_some()).collect();
        let status = match (&old, &new) {
            (Some(old), Some(new)) if old.path != new.path => Status::Renamed,
            _ => Status::of_file(&old, &new),
        };
        let path =
            new.as_ref().or(old.as_ref()).map(|version| version.path.clone()).unwrap_or_default();
        FileChange { path, old, new, lines, skip_reason: None, status, spacing, old_positions }
    }

    pub fn skipped(path: &str, status: Status, reason: impl Into<SkipReason>) -> FileChange {
        let (path, skip_reason) = (path.to_owned(), Some(reason.into()));
        let (lines, old_positions, spacing) = (Vec::new(), Vec::new(), Spacing::Indented);
        FileChange {
            path,
            old: None,
            new: None,
            lines,
            skip_reason,
            status,
            spacing,
            old_positions,
        }
    }

    pub fn text_of(&self, line: DiffLine) -> &str {
        let (version, number) = match line.new {
            Some(number) => (&self.new, number),
            None => (&self.old, line.old.unwrap_or(0)),
        };
        version.as_ref().map_or("", |version| version.text.line(number))
    }

    pub fn kind_of(&self, line: DiffLine) -> Option<LineKind> {
        let version = if line.new.is_some() { &self.new } else { &self.old };
        version.as_ref()?.outline.lines.get(line.new.or(line.old)?).copied()
    }

    /// Of all its `lines`.
    pub fn counts(&self) -> Counts {
        self.lines.iter().copied().collect()
    }

    /// Where line `old` is now, if the change kept it.
    pub fn kept(&self, old: usize) -> Option<usize> {
        self.lines[*self.old_positions.get(old)?].new
    }

    /// The positions of each run of changed lines. Those that were removed come first in it.
    pub fn runs(&self) -> impl Iterator<Item = Range<usize>> {
        let mut end = 0;
        self.lines.chunk_by(|a, b| a.is_changed() == b.is_changed()).filter_map(move |run| {
            end += run.len();
            run[0].is_changed().then_some(end - run.len()..end)
        })
    }

    /// Whether the lines of `run` only break in other places.
    pub fn is_rewrapped(&self, run: Range<usize>) -> bool {
        let texts: Vec<&str> =
            self.lines[run.clone()].iter().map(|&line| self.text_of(line)).collect();
        let (removed, added) =
            texts.split_at(self.lines[run].partition_point(|line| line.new.is_none()));
        self.old.is_some() && self.new.is_some() && self.spacing.is_rewrapped(removed, added)
    }

    /// The positions of the lines whose only change is in their whitespace.
    pub fn respaced(&self) -> Vec<usize> {
        let differs = |&at: &usize| {
            let (line, old) = (self.lines[at], self.old.as_ref());
            let before = old.zip(line.old).map(|(old, line)| old.text.line(line));
            self.spacing != Spacing::Ignored
                && before.is_some_and(|before| before != self.text_of(line))
        };
        let rewrapped = self.runs().filter(|run| self.is_rewrapped(run.clone())).flatten();
        let mut all: Vec<usize> = (0..self.lines.len()).filter(differs).chain(rewrapped).collect();
        all.sort_unstable();
        all
    }

    /// The lines of the old definition `old` against those of `new`, which is in this file now.
    pub fn align_moved(&self, old: &str, new: &str) -> Vec<DiffLine> {
        let indent = |text: &str| text.len() - text.trim_start_matches([' ', '\t']).len();
        let [old, new] = [old, new].map(|text| {
            let lines = text.lines().map(|line| &line[indent(line).min(indent(text))..]);
            lines.flat_map(|line| [line, "\n"]).collect::<String>()
        });
        lines::align_loosely(&old, &new, self.spacing)
    }
}
