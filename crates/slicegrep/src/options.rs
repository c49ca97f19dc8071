//! What a caller can ask of a search.

use std::path::PathBuf;
use std::str::FromStr;
use std::sync::Arc;
use std::sync::atomic::AtomicBool;

use crate::error::{Error, Result};

/// How to search. Start from [`Options::default`] and set what differs.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Options {
    /// Lines before each match. A number is kept exactly; `None` is 40, which a budget may trim.
    pub before: Option<usize>,
    /// Lines after each match, like `before`.
    pub after: Option<usize>,
    /// About how many tokens the whole text report may take. 0, the default, is no cap.
    pub budget: usize,
    /// Say as little as the answer needs, in at most 2000 tokens. `budget` is then not read.
    pub auto_budget: bool,
    /// Where a slice starts and ends.
    pub boundary: Boundary,
    /// What a budget must hold.
    pub objective: Objective,
    /// Whether to answer with slices, lines, files or an outline.
    pub view: View,
    /// From 1. Each page has the next best slices or files, and no line of an earlier one, if the
    /// request is otherwise the same.
    pub page: usize,
    /// Further files, folders or locations, taken together with the first.
    pub paths: Vec<PathBuf>,
    /// Given a file, search its folder.
    pub recursive: bool,
    /// Collapse near-duplicates (the default). Exact copies collapse either way.
    pub dedupe: bool,
    /// Use an embedding model, if one is installed (the default).
    pub semantic: bool,
    /// Tell upper from lower case.
    pub case_sensitive: bool,
    /// Take the pattern as text, not as a regex or a question.
    pub fixed_strings: bool,
    /// Match whole words only.
    pub whole_word: bool,
    /// With [`View::Uses`], 2 adds the callers of the callers, and so on; likewise with [`View::Calls`].
    pub depth: usize,
    /// With [`View::Uses`], also lists the lines where the name means something else.
    pub others: bool,
    /// Gives the symbol that the pattern names this new name, in [`Report::patch`](crate::Report::patch).
    /// No file is changed. It implies [`View::Uses`].
    pub rename: Option<String>,
    /// The symbol that a flow leads to, from the one that the pattern names. It implies [`View::Flow`].
    pub to: Option<String>,
    /// Match whole lines only.
    pub whole_line: bool,
    /// Tell upper from lower case if the pattern has a capital.
    pub smart_case: bool,
    /// A match may span lines. A line break in the pattern implies it.
    pub multiline: bool,
    /// Take the lines that do not match. In place of slices, it gives [`View::Lines`].
    pub invert_match: bool,
    /// Take only the first so many matching lines of each file.
    pub max_count: Option<usize>,
    /// Leave out test files and inline tests.
    pub no_tests: bool,
    /// Search only files that match one of these gitignore-style globs; `!` excludes.
    pub globs: Vec<String>,
    /// Search only files of these types, by ripgrep's names (`py`, `rust`).
    pub types: Vec<String>,
    /// Leave out files of these types.
    pub types_not: Vec<String>,
    /// Number each line of the text report.
    pub line_numbers: bool,
    /// Also search ignored files, and dependency and cache folders.
    pub no_ignore: bool,
    /// Also search the installed dependencies of the project.
    pub deps: bool,
    /// Follow symbolic links.
    pub follow: bool,
    /// Say of each chunk why it ranks where it does.
    pub explain: bool,
    /// Where what was learnt about the files is kept for the next search.
    pub cache: Cache,
    /// The folder that a relative path starts from, if not the process's own.
    pub working_dir: Option<PathBuf>,
    /// Unless empty, nothing outside these folders is searched, by way of links and `..` either.
    pub allowed_roots: Vec<PathBuf>,
    /// For a caller that acts for someone else: a secret file's lines are withheld even if it is
    /// the path, and a pipe or device is refused as the path.
    pub guarded: bool,
    /// Set this flag from another thread to end the search with [`Error::Cancelled`].
    pub cancel: Option<Arc<AtomicBool>>,
    /// Search the files of this commit, and not those on the disk.
    pub rev: Option<String>,
    /// What [`View::Diff`] reviews.
    pub changes: Changes,
    /// Review what is staged, and not the files on the disk. It implies [`View::Diff`].
    pub staged: bool,
    /// With [`View::Diff`], lines that differ only in whitespace are no change.
    pub ignore_whitespace: bool,
    pub(crate) history: bool,
    /// What the command has to say of how it read its arguments.
    pub(crate) note: Option<String>,
    pub(crate) is_largest_budget: bool,
    pub(crate) has_short_replies: bool,
}

impl Default for Options {
    fn default() -> Options {
        Options {
            before: None,
            after: None,
            budget: 0,
            boundary: Boundary::Auto,
            objective: Objective::Auto,
            view: View::Slices,
            page: 1,
            paths: Vec::new(),
            recursive: false,
            dedupe: true,
            semantic: true,
            case_sensitive: false,
            fixed_strings: false,
            whole_word: false,
            globs: Vec::new(),
            types: Vec::new(),
            line_numbers: false,
            no_ignore: false,
            deps: false,
            follow: false,
            explain: false,
            cache: Cache::Default,
            working_dir: None,
            allowed_roots: Vec::new(),
            guarded: false,
            cancel: None,
            auto_budget: false,
            whole_line: false,
            depth: 1,
            others: false,
            rename: None,
            to: None,
            smart_case: false,
            multiline: false,
            invert_match: false,
            max_count: None,
            no_tests: false,
            types_not: Vec::new(),
            rev: None,
            changes: Changes::Uncommitted,
            staged: false,
            ignore_whitespace: false,
            note: None,
            is_largest_budget: false,
            has_short_replies: false,
            history: true,
        }
    }
}

/// What a report shows.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum View {
    /// [`Report::chunks`](crate::Report::chunks).
    #[default]
    Slices,
    /// [`Report::files`](crate::Report::files).
    Files,
    /// [`Report::outline`](crate::Report::outline): a file's definitions, or a folder's most used
    /// ones. The pattern may be empty; if not, it steers what is kept.
    Outline,
    /// [`Report::chunks`](crate::Report::chunks): every matching line, in order.
    Lines,
    /// [`Report::chunks`](crate::Report::chunks): the matching part of each line, in order.
    OnlyMatching,
    /// [`Report::counts`](crate::Report::counts).
    Counts,
    /// [`Report::files`](crate::Report::files): all that a search would cover. It takes no pattern.
    AllFiles,
    /// [`Report::uses`](crate::Report::uses): every line that refers to the symbol that the pattern
    /// names, as `name`, `Class.name`, `FILE#Class.name` or `FILE:LINE`.
    Uses,
    /// [`Report::uses`](crate::Report::uses): the definitions that the symbol refers to.
    Calls,
    /// [`Report::uses`](crate::Report::uses): its subtypes, implementations and overrides.
    Implementations,
    /// [`Report::changed`](crate::Report::changed), with the uses, tests and related files of
    /// [`Options::changes`]. It takes no pattern.
    Diff,
    /// [`Report::commits`](crate::Report::commits): those that shaped a location or a file.
    Log,
    /// [`Report::flows`](crate::Report::flows): the chains of calls that lead to the symbol that the
    /// pattern names, or from it to [`Options::to`], or that its plain words are about.
    Flow,
}

/// A change to review.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Changes {
    /// Staged, unstaged and new files.
    #[default]
    Uncommitted,
    /// What `git diff` shows for these, as `main`, `main...HEAD` or `HEAD^!`.
    Revisions(String),
    /// A unified diff, whether or not it has been applied.
    Patch(String),
}

/// Where the cache is. It only accelerates: the report is the same without it.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Cache {
    /// `SLICEGREP_CACHE_DIR`, or else the platform's cache folder.
    #[default]
    Default,
    /// In this folder.
    At(PathBuf),
    /// Nothing is read from a cache or written to one.
    Off,
}

/// Where a slice starts and ends. Parses from `auto`, `fn` and `none`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Boundary {
    /// The window, which a budget trims along the syntax.
    #[default]
    Auto,
    /// The whole enclosing function or class, with its decorators and doc comment.
    Function,
    /// The raw window.
    None,
}

impl FromStr for Boundary {
    type Err = Error;

    fn from_str(text: &str) -> Result<Boundary> {
        match text {
            "auto" => Ok(Boundary::Auto),
            "fn" => Ok(Boundary::Function),
            "none" => Ok(Boundary::None),
            _ => Err(Error::InvalidOption(format!(
                "unknown boundary {text:?}; use auto, fn or none"
            ))),
        }
    }
}

/// What a budget must hold, when it exists. Parses from `auto`, `single`, `def+caller` and `def+test`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Objective {
    /// The definition, a use in another file, and a test.
    #[default]
    Auto,
    /// Rank order alone.
    Single,
    /// The definition and a use in another file.
    DefCaller,
    /// The definition and a test.
    DefTest,
}

impl FromStr for Objective {
    type Err = Error;

    fn from_str(text: &str) -> Result<Objective> {
        match text {
            "auto" => Ok(Objective::Auto),
            "single" => Ok(Objective::Single),
            "def+caller" => Ok(Objective::DefCaller),
            "def+test" => Ok(Objective::DefTest),
            _ => Err(Error::InvalidOption(format!(
                "unknown objective {text:?}; use auto, single, def+caller or def+test"
            ))),
        }
    }
}
