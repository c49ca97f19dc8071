//! What the report of a change is made from.

use serde::Serialize;

use crate::change::Status;
use crate::report::{SearchSummary, Use};

/// A definition that a change touches, lines outside any, or a whole file.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Changed {
    /// As in [`Chunk::file`](crate::Chunk::file).
    pub file: String,
    /// The definition's name, behind those of its owners.
    pub symbol: Option<String>,
    /// The first line, from 1; of what was removed, in the old version. 0 for a whole file.
    pub line_start: usize,
    /// The last line, inclusive.
    pub line_end: usize,
    /// What became of it.
    pub status: Status,
    /// Its lines on this page, each behind `+`, `-` or a space; `@@ N` starts a run at line N.
    pub diff: Option<String>,
}

/// A test to run.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Test {
    /// As in [`Chunk::file`](crate::Chunk::file).
    pub file: String,
    /// Its name, behind those of its owners. `None` for the whole file.
    pub symbol: Option<String>,
    /// The same, as its language's usual runner takes it.
    pub name: Option<String>,
}

#[derive(Default)]
pub(crate) struct Review {
    pub changes: Vec<ChangeRow>,
    /// Each list has its most urgent first.
    pub uses: Vec<UseRow>,
    pub tests: Vec<TestRow>,
    pub related: Vec<RelatedRow>,
    pub summary: SearchSummary,
}

pub(crate) struct ChangeRow {
    pub changed: Changed,
    pub label: String,
    pub lines: Vec<HunkLine>,
    /// Tests, prose and data give way to source.
    pub is_secondary: bool,
}

pub(crate) struct HunkLine {
    pub sign: char,
    pub number: usize,
    pub opens_hunk: bool,
    pub text: String,
}

pub(crate) struct UseRow {
    pub usage: Use,
    pub text: String,
    /// The definition that it uses, and what became of that.
    pub of: String,
    pub status: Status,
    pub is_test: bool,
}

/// The tests of one file.
pub(crate) struct TestRow {
    pub tests: Vec<Test>,
    pub reason: String,
}

pub(crate) struct RelatedRow {
    pub path: String,
    pub reason: String,
}
