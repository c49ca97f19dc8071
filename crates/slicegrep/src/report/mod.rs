//! The answer to a search, as data and as text. Pure.

mod chunks;
mod commits;
mod compose;
mod files;
mod first_page;
mod flows;
mod folded;
mod listing;
mod locations;
mod omissions;
mod other_matches;
mod outline;
mod pager;
mod rename;
mod review;
mod shortlist;
mod summary;
mod text;

use std::ops::Range;

use serde::Serialize;

use crate::syntax::facts::UseKind;

pub use commits::Commit;
pub(crate) use commits::{CommitRow, Log, log};
pub(crate) use compose::compose;
pub(crate) use files::list_files;
pub(crate) use first_page::fits_one_page;
pub use flows::FlowStep;
pub(crate) use flows::{Flow, FlowRow, Flows, flows};
pub(crate) use listing::{Listing, Row, Usage, list};
pub(crate) use locations::quote;
pub(crate) use other_matches::AllMatches;
pub(crate) use outline::{Overview, outline};
pub(crate) use pager::MOST_ROWS;
pub(crate) use rename::{Renaming, rename};
pub use review::{Broken, Changed, List, Test};
pub(crate) use review::{
    ChangeRow, Danger, FileRow, HunkLine, ListRow, RelatedRow, Review, Risk, TestRow, UseRow,
    review,
};
pub(crate) use summary::{Alternative, Findings, SearchSummary};

/// What a search found. Its fields are the keys of the JSON form.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Report {
    /// The pattern's alternatives, or the question.
    pub query: Vec<String>,
    /// Whether anything matched. A near miss or a related slice is no match.
    pub matched: bool,
    /// The slices, best first.
    pub chunks: Vec<Chunk>,
    /// With [`View::Files`](crate::View::Files), the files, best first.
    pub files: Vec<String>,
    /// With [`View::Outline`](crate::View::Outline), the definitions, file by file in line order.
    pub outline: Vec<OutlineEntry>,
    /// With [`View::Counts`](crate::View::Counts), the matching lines of each file that has any.
    pub counts: Vec<FileCount>,
    /// With [`View::Uses`](crate::View::Uses) and its kin, the lines, the certain ones first.
    pub uses: Vec<Use>,
    /// With [`Options::others`](crate::Options::others), the lines where the name means something else.
    pub others: Vec<Other>,
    /// With [`Options::rename`](crate::Options::rename), the patch, for `git apply`. The `uses` that are
    /// not certain are left to check.
    pub patch: Option<String>,
    /// With [`View::Flow`](crate::View::Flow), the flows, the likeliest first. Each is in the order of execution.
    pub flows: Vec<Vec<FlowStep>>,
    /// With [`View::Diff`](crate::View::Diff), what changed, file by file in line order.
    pub changed: Vec<Changed>,
    /// With [`View::Diff`](crate::View::Diff), those of the `uses` that the change has broken.
    pub broken: Vec<Broken>,
    /// With [`View::Diff`](crate::View::Diff), the lists that may lack an entry which the change adds to another.
    pub lists: Vec<List>,
    /// With [`View::Diff`](crate::View::Diff), the tests to run, the likeliest first.
    pub tests: Vec<Test>,
    /// With [`View::Diff`](crate::View::Diff), unchanged source files that the change may need, the likeliest first.
    pub related: Vec<String>,
    /// With [`View::Log`](crate::View::Log), the commits, the newest first.
    pub commits: Vec<Commit>,
    /// The page to ask for next, if there is one.
    pub next_page: Option<usize>,
    /// What to ask for to see what was left out, as the text's `NEXT` line words it.
    pub follow_up: Option<String>,
    /// What is absent, outside the budget or not searched.
    pub negative_evidence: Vec<String>,
    /// How the pattern was read, where that is not as typed.
    pub notes: Vec<String>,
    /// The estimated tokens of the whole text report.
    pub total_tokens: usize,
    /// The budget; 0 is no cap.
    pub budget: usize,
    /// Text files that were searched.
    pub files_searched: usize,
    /// Files with a match.
    pub files_matched: usize,
    /// Lines that match; for a question, occurrences of its words.
    pub total_matches: usize,
    /// What was not searched, by cause.
    pub skipped: Skipped,
    /// Slices that were collapsed into a chunk's `copies`.
    pub deduped: usize,
    /// The best 50 slices that were left out.
    pub omitted: Vec<Omitted>,
    /// The estimated tokens of all that was left out.
    pub omitted_tokens: usize,
    /// The share of `total_matches` that is in a chunk or in a copy of one.
    pub coverage: f64,
    /// The first match in each secret file. Their lines are never returned.
    pub withheld: Vec<Place>,
    /// Faults in the set-up that did not stop the search, such as a damaged model. They are not
    /// in the text report, and a [`Searcher`](crate::Searcher) gives each once.
    pub warnings: Vec<String>,
    #[serde(skip)]
    sections: text::Sections,
}

/// One unbroken run of a file's lines.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Chunk {
    /// The path as it was given, joined with the rest.
    pub file: String,
    /// The name and version of the installed package that it is in.
    pub package: Option<String>,
    /// The first line, from 1.
    pub line_start: usize,
    /// The last line, inclusive.
    pub line_end: usize,
    /// The lines, joined by line feeds.
    pub code: String,
    /// The definition that it shows or lies in.
    pub symbol: Option<String>,
    /// That definition's signature, unless this chunk or one above it in the file has given it.
    pub signature: Option<String>,
    /// The alternatives, or the question's words, that occur in it.
    pub patterns: Vec<String>,
    /// How many of its lines match.
    pub matches: usize,
    /// Orders the chunks of one report; it has no meaning beyond it.
    pub score: f64,
    /// Why it stands where it does.
    pub rank_reason: Vec<String>,
    /// Equal for equal `code`.
    pub hash: String,
    /// The estimated tokens of `code`.
    pub tokens: usize,
    /// Whether it was chosen for a match, and is not merely related or suggested.
    pub exact: bool,
    /// Whether a very long line is shown as an excerpt.
    pub line_cut: bool,
    /// Whether the file's lines end in CRLF. `code` has bare line feeds.
    pub crlf: bool,
    /// Slices that repeat this one.
    pub copies: Vec<Duplicate>,
    /// With [`Options::explain`](crate::Options::explain), what made its score.
    pub explanation: Option<String>,
    #[serde(skip)]
    header: String,
    /// The matches within `code`.
    #[serde(skip)]
    highlights: Vec<Range<usize>>,
}

/// How many lines of a file match.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct FileCount {
    /// As in [`Chunk::file`].
    pub file: String,
    /// At least 1.
    pub count: usize,
}

/// A definition in an outline.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct OutlineEntry {
    /// As in [`Chunk::file`].
    pub file: String,
    /// The first line, from 1, with its doc comment and decorators.
    pub line_start: usize,
    /// The last line, inclusive.
    pub line_end: usize,
    /// Its name, behind those of its owners.
    pub symbol: String,
    /// Its signature on one line, unless the budget left only its name.
    pub signature: Option<String>,
    /// How many definitions it is inside of.
    pub depth: usize,
}

/// A slice that repeats a chunk.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Duplicate {
    /// As in [`Chunk::file`].
    pub file: String,
    /// The first line, from 1.
    pub line_start: usize,
    /// The last line, inclusive.
    pub line_end: usize,
    /// Whether it is the same to the letter.
    pub exact: bool,
}

/// A slice that was left out.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Omitted {
    /// As in [`Chunk::file`].
    pub file: String,
    /// The first line, from 1.
    pub line_start: usize,
    /// The last line, inclusive.
    pub line_end: usize,
    /// The estimated tokens of those lines.
    pub tokens: usize,
    /// As in [`Chunk::score`].
    pub score: f64,
    /// Its ranking reasons, joined by commas.
    pub reason: String,
    /// What kept it out.
    pub why: Why,
}

/// What kept a slice out of a report.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Why {
    /// It did not fit the budget.
    Budget,
    /// There was no budget, but more slices than one report holds.
    Truncated,
}

/// A line of a file.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Place {
    /// As in [`Chunk::file`].
    pub file: String,
    /// From 1.
    pub line: usize,
}

/// How many files or folders were not searched, by cause.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Skipped {
    /// Files with a zero byte near their start.
    pub binary: usize,
    /// Files and folders that could not be opened or read, or that vanished.
    pub unreadable: usize,
    /// Symbolic links that were not followed.
    pub links: usize,
    /// Files and folders beyond a limit on line length, backtracking or depth.
    pub over_limit: usize,
    /// Files and folders that the globs and types left out.
    pub filtered: usize,
}

impl Report {
    /// The text report. That of a rename ends in its patch.
    pub fn render(&self) -> String {
        text::render(self, false) + self.patch.as_deref().unwrap_or("")
    }

    /// The text report, with headers and matches in a terminal's colours.
    pub fn render_colored(&self) -> String {
        text::render(self, true) + self.patch.as_deref().unwrap_or("")
    }

    /// What goes down a pipe, a patch or a list of files, and the rest of the text report if that says more than a count.
    #[cfg(any(test, feature = "internal"))]
    pub(crate) fn render_apart(&self) -> (String, String) {
        text::render_apart(self)
    }

    /// The JSON form, on one line.
    pub fn to_json(&self) -> String {
        serde_json::to_string(self).expect("a report holds only strings, numbers and lists")
    }
}

impl Place {
    pub(crate) fn new(file: String, line: usize) -> Place {
        Place { file, line }
    }
}

/// A line that refers to a symbol, or defines what it refers to.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Use {
    /// As in [`Chunk::file`].
    pub file: String,
    /// From 1.
    pub line: usize,
    /// The definition around it.
    pub symbol: Option<String>,
    /// If false, it could be neither tied to the symbol nor ruled out.
    pub certain: bool,
    /// How it is used.
    pub kind: UseKind,
}

/// A line that has a symbol's name, and means something else by it.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Other {
    /// As in [`Chunk::file`].
    pub file: String,
    /// From 1.
    pub line: usize,
    /// The declaration or the outside name that it was followed to, in words.
    pub means: String,
}
