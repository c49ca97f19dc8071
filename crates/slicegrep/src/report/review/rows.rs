//! What the report of a change is made from.

use std::ops::Range;

use serde::Serialize;

use crate::change::{Counts, Status};
use crate::report::{Place, SearchSummary, Use};
use crate::syntax::LineKind;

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

/// A line that a change has broken.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Broken {
    /// As in [`Chunk::file`](crate::Chunk::file).
    pub file: String,
    /// From 1.
    pub line: usize,
    /// What is wrong, in words.
    pub cause: String,
}

/// A list that has the neighbours of an entry which a change adds to another, and lacks that entry.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct List {
    /// As in [`Chunk::file`](crate::Chunk::file).
    pub file: String,
    /// The definition around it.
    pub symbol: Option<String>,
    /// The line of the first neighbour, from 1.
    pub line_start: usize,
    /// That of the last.
    pub line_end: usize,
    /// The entry, as the change spells it.
    pub lacks: String,
}

#[derive(Default)]
pub(crate) struct Review {
    pub files: Vec<FileRow>,
    pub changes: Vec<ChangeRow>,
    /// How many changed, the folded ones too.
    pub definitions: usize,
    /// It is printed more densely.
    pub is_large: bool,
    /// Each list has its most urgent first.
    pub uses: Vec<UseRow>,
    pub lists: Vec<ListRow>,
    pub tests: Vec<TestRow>,
    pub related: Vec<RelatedRow>,
    pub summary: SearchSummary,
}

pub(crate) struct FileRow {
    pub changed: Changed,
    /// What its definitions do not say.
    pub label: Option<String>,
    pub counts: Counts,
    pub is_test: bool,
}

pub(crate) struct ChangeRow {
    /// A position among the files.
    pub file: usize,
    pub changed: Changed,
    pub label: String,
    /// The label says no more than the lines do.
    pub is_label_plain: bool,
    pub lines: Vec<HunkLine>,
    pub risk: Risk,
    pub is_untested: bool,
}

/// What kind of change some lines make, the riskiest first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Risk {
    /// A definition has a new signature or name.
    Redeclared,
    /// A function has lost or replaced code.
    Rewritten,
    /// A function has only gained code.
    Extended,
    /// Of types, values, and statements outside functions.
    Declarations,
    Added,
    Data,
    Imports,
    Removed,
    Docs,
    Test,
    Comments,
    Whitespace,
}

#[derive(Clone)]
pub(crate) struct HunkLine {
    pub sign: char,
    pub number: usize,
    pub opens_hunk: bool,
    /// Lines above it in its hunk are left out.
    pub follows_gap: bool,
    pub kind: LineKind,
    pub text: String,
}

pub(crate) struct UseRow {
    pub usage: Use,
    pub text: String,
    /// The definition that it uses, and what became of that.
    pub of: String,
    pub status: Status,
    pub danger: Danger,
    /// What is wrong, beyond the status.
    pub cause: Option<String>,
}

/// Whether a change has broken a use.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Danger {
    Broken,
    Possible,
    None,
}

pub(crate) struct ListRow {
    pub list: List,
    /// Where the change adds the entry.
    pub added: Place,
    /// The line that has the entry's nearest neighbour.
    pub text: String,
    /// How many less likely lists lack the entry too.
    pub left_out: usize,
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

impl ChangeRow {
    /// Positions in its `lines`.
    pub(super) fn hunks(&self) -> impl Iterator<Item = Range<usize>> {
        let mut end = 0;
        self.lines.chunk_by(|_, next| !next.opens_hunk).map(move |hunk| {
            end += hunk.len();
            end - hunk.len()..end
        })
    }
}

impl TestRow {
    pub fn name_only_the_file(&mut self) {
        self.tests = vec![Test { file: self.tests[0].file.clone(), symbol: None, name: None }];
    }
}
