//! The options of a search, declared once: the command's flags, the arguments of MCP's tools and
//! Python's keywords all come from these fields. A doc comment is the help.

use std::str::FromStr;

use clap::{ArgAction, Args};
use schemars::JsonSchema;
use serde::Deserialize;
use slicegrep::{Changes, Error, Options, View};

pub(crate) const GREP: &str = "As in grep";

#[derive(Args, Clone, Debug, Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
#[command(about = None, long_about = None)]
pub struct SearchOptions {
    /// Tokens to fill; 0 is no cap. Default: as few as the answer needs, at most 2000
    #[arg(long, value_name = "N|auto", allow_negative_numbers = true)]
    #[schemars(with = "Option<usize>")]
    budget: Option<Budget>,
    /// auto (default): cut along the syntax. fn: whole functions. none: the raw window
    #[arg(long, value_name = "auto|fn|none")]
    #[schemars(extend("enum" = ["auto", "fn", "none"]))]
    boundary: Option<String>,
    /// What a budget must hold. auto (default): definition, caller, test. single: rank alone
    #[arg(long, value_name = "auto|single|def+caller|def+test")]
    #[schemars(extend("enum" = ["auto", "single", "def+caller", "def+test"]))]
    objective: Option<String>,
    /// 2 for the next best slices, and so on. Keep the rest the same
    #[arg(long, value_name = "N")]
    page: Option<usize>,
    /// A file's definitions, or a map of a folder's most used ones; a pattern steers it
    #[arg(long)]
    #[schemars(skip)]
    pub(crate) outline: bool,
    /// Every matching line under its definition, in place of slices
    #[arg(long)]
    lines: bool,
    /// Every line that refers to the symbol, the certain ones first
    #[arg(long)]
    uses: bool,
    /// With uses, also the lines where the name means something else
    #[arg(long = "all")]
    others: bool,
    /// A patch that gives the symbol this new name; no file is changed
    #[arg(long, value_name = "NEW")]
    rename: Option<String>,
    /// The definitions that the symbol refers to
    #[arg(long)]
    calls: bool,
    /// The symbol's subtypes, implementations and overrides
    #[arg(long)]
    impls: bool,
    /// The chains of calls that lead to the symbol, or that plain words are about
    #[arg(long)]
    flow: bool,
    /// With flow, the ways from the symbol to this one
    #[arg(long, value_name = "SYMBOL")]
    to: Option<String>,
    /// With uses or calls, 2 follows them one step further
    #[arg(long, value_name = "N")]
    depth: Option<usize>,
    /// Review a change: "true" for uncommitted work, or revisions as for git diff
    #[arg(long, value_name = "REVS", num_args = 0..=1, default_missing_value = "", help = "Review uncommitted work, or what git diff REVS shows; - reads a patch from standard input")]
    #[schemars(with = "Option<String>")]
    pub(crate) diff: Option<Diff>,
    /// With diff, only what is staged
    #[arg(long, alias = "cached")]
    pub(crate) staged: bool,
    /// With diff, lines that differ only in whitespace are no change
    #[arg(
        long = "ignore-all-space",
        help = "With --diff, lines that differ only in whitespace are no change; also -w"
    )]
    pub(crate) ignore_whitespace: bool,
    /// Review this unified diff
    #[arg(skip)]
    patch: Option<String>,
    /// Search or read the files of this commit
    #[arg(long, value_name = "REV")]
    pub(crate) rev: Option<String>,
    /// The commits that shaped a location
    #[arg(long)]
    pub(crate) log: bool,
    /// Leave out test files and inline tests
    #[arg(long)]
    no_tests: bool,
    /// Also search the project's installed dependencies
    #[arg(long)]
    deps: bool,
    /// Given a file, search its folder
    #[arg(short, long)]
    pub(crate) recursive: bool,
    /// Collapse near-duplicates. Default true
    #[arg(long = "no-dedupe", action = ArgAction::SetFalse, help = "Keep near-duplicates; exact copies still collapse")]
    dedupe: Option<bool>,
    /// Use embeddings, if a model is installed. Default true
    #[arg(skip)]
    semantic: Option<bool>,
    /// Say why each slice ranks where it does
    #[arg(long)]
    explain: bool,
    #[arg(long = "no-cache", action = ArgAction::SetFalse, help = "Neither read nor write the cache")]
    #[schemars(skip)]
    cache: Option<bool>,

    /// Exactly this many lines before each match
    #[arg(short = 'B', long = "before-context", value_name = "N", help_heading = GREP)]
    pub(crate) before: Option<usize>,
    /// Exactly this many lines after each match
    #[arg(short = 'A', long = "after-context", value_name = "N", help_heading = GREP)]
    pub(crate) after: Option<usize>,
    /// Tell upper from lower case
    #[arg(short = 's', long, overrides_with = "smart_case", help_heading = GREP)]
    case_sensitive: bool,
    /// Tell them apart if the pattern has a capital
    #[arg(short = 'S', long, help_heading = GREP)]
    #[schemars(skip)]
    smart_case: bool,
    /// Take the pattern as literal text
    #[arg(short = 'F', long, help_heading = GREP)]
    pub(crate) fixed_strings: bool,
    /// Match whole words only
    #[arg(short, long = "word-regexp", help_heading = GREP)]
    pub(crate) whole_word: bool,
    /// Match whole lines only
    #[arg(short = 'x', long = "line-regexp", help_heading = GREP)]
    #[schemars(skip)]
    whole_line: bool,
    /// A match may span lines
    #[arg(short = 'U', long, help_heading = GREP)]
    multiline: bool,
    /// The lines that do not match
    #[arg(short = 'v', long, help_heading = GREP)]
    invert_match: bool,
    /// At most this many matching lines in each file
    #[arg(short, long, value_name = "N", help_heading = GREP)]
    max_count: Option<usize>,
    /// Only the matching part of each line
    #[arg(short, long, help_heading = GREP)]
    only_matching: bool,
    /// The number of matching lines in each file
    #[arg(short, long, help_heading = GREP)]
    count: bool,
    /// List every file that a search would cover; takes no pattern
    #[arg(long = "files", help_heading = GREP)]
    pub(crate) all_files: bool,
    /// Only files that match, as "*.py"; "!tests" excludes
    #[arg(short, long = "glob", value_name = "GLOB", help_heading = GREP)]
    pub(crate) globs: Vec<String>,
    /// Only files of these ripgrep types, as "py", "rust"
    #[arg(short, long = "type", value_name = "TYPE", help_heading = GREP)]
    types: Vec<String>,
    /// Leave out files of these types
    #[arg(short = 'T', long = "type-not", value_name = "TYPE", help_heading = GREP)]
    #[schemars(skip)]
    types_not: Vec<String>,
    /// List the ranked files, without code
    #[arg(short = 'l', long = "files-with-matches", help_heading = GREP)]
    files_only: bool,
    /// Number each line; headers already give ranges
    #[arg(short = 'n', long = "line-number", help_heading = GREP)]
    line_numbers: bool,
    /// Also search ignored files and dependencies
    #[arg(long, help_heading = GREP)]
    no_ignore: bool,
    /// Follow symbolic links
    #[arg(long, help_heading = GREP)]
    follow: bool,
}

impl SearchOptions {
    pub(crate) fn names_symbol(&self) -> bool {
        self.uses
            || self.calls
            || self.impls
            || self.flow
            || self.to.is_some()
            || self.rename.is_some()
    }

    /// Sets on `options` what was given, and leaves the rest as the caller's default.
    pub fn apply(self, options: &mut Options) -> Result<(), Error> {
        options.changes = match (self.diff.clone().and_then(|diff| diff.0), self.patch.clone()) {
            (Some(revisions), Some(_)) if !revisions.is_empty() => {
                return Err(Error::InvalidOption("give revisions or a patch, not both".into()));
            }
            (_, Some(patch)) => Changes::Patch(patch),
            (Some(revisions), _) if !revisions.is_empty() => Changes::Revisions(revisions),
            _ => Changes::Uncommitted,
        };
        let is_diff = self.staged
            || self.patch.is_some()
            || self.diff.as_ref().is_some_and(|diff| diff.0.is_some());
        // Of grep's options, the one that prints less wins.
        let views = [
            (is_diff, View::Diff),
            (self.log, View::Log),
            (self.outline, View::Outline),
            (self.uses, View::Uses),
            (self.calls, View::Calls),
            (self.impls, View::Implementations),
            (self.flow, View::Flow),
            (self.all_files, View::AllFiles),
            (self.files_only, View::Files),
            (self.count, View::Counts),
            (self.only_matching, View::OnlyMatching),
            (self.lines, View::Lines),
        ];
        let mut asked = views.into_iter().filter_map(|(is_asked, view)| is_asked.then_some(view));
        options.view = asked.next().unwrap_or(options.view);
        if (self.outline || self.names_symbol() || is_diff || self.log) && asked.next().is_some() {
            return Err(Error::InvalidOption(
                "choose one of outline, uses, calls, impls, flow, diff, log and a list of files or lines"
                    .into(),
            ));
        }
        if let Some(budget) = self.budget {
            (options.auto_budget, options.budget) = (budget.0.is_none(), budget.0.unwrap_or(0));
        }
        options.depth = self.depth.unwrap_or(1);
        (options.others, options.rename) = (self.others, self.rename);
        (options.to, options.deps) = (self.to, self.deps);
        options.no_tests = self.no_tests;
        options.smart_case = self.smart_case;
        options.whole_line = self.whole_line;
        options.multiline = self.multiline;
        options.invert_match = self.invert_match;
        options.max_count = self.max_count;
        options.types_not = self.types_not;
        options.boundary = self.boundary.as_deref().unwrap_or("auto").parse()?;
        options.objective = self.objective.as_deref().unwrap_or("auto").parse()?;
        options.page = self.page.unwrap_or(1);
        options.recursive = self.recursive;
        options.dedupe = self.dedupe != Some(false);
        options.semantic = self.semantic != Some(false);
        options.explain = self.explain;
        if self.cache == Some(false) {
            options.cache = slicegrep::Cache::Off;
        }
        (options.before, options.after) = (self.before, self.after);
        options.case_sensitive = self.case_sensitive;
        options.fixed_strings = self.fixed_strings;
        options.whole_word = self.whole_word;
        (options.globs, options.types) = (self.globs, self.types);
        options.line_numbers = self.line_numbers;
        options.no_ignore = self.no_ignore;
        options.follow = self.follow;
        options.rev = self.rev;
        (options.staged, options.ignore_whitespace) = (self.staged, self.ignore_whitespace);
        Ok(())
    }
}

/// The revisions, which are empty for uncommitted work. `None` asks for no diff.
#[derive(Clone, Debug, Deserialize)]
#[serde(try_from = "serde_json::Value")]
pub(crate) struct Diff(pub Option<String>);

impl From<&str> for Diff {
    fn from(revisions: &str) -> Diff {
        Diff(Some(revisions.to_owned()))
    }
}

impl TryFrom<serde_json::Value> for Diff {
    type Error = &'static str;

    /// A client may quote `true`.
    fn try_from(value: serde_json::Value) -> Result<Diff, &'static str> {
        match value.as_str().or(value.as_bool().map(|is_on| if is_on { "true" } else { "false" })) {
            Some("true") => Ok("".into()),
            Some("false") => Ok(Diff(None)),
            revisions => revisions.map(Diff::from).ok_or("diff is true, false or revisions"),
        }
    }
}

/// A number of tokens, or none for `auto`.
#[derive(Clone, Copy, Debug, Deserialize)]
#[serde(try_from = "serde_json::Value")]
struct Budget(Option<usize>);

impl FromStr for Budget {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Budget, &'static str> {
        let tokens = (text != "auto").then(|| text.parse()).transpose();
        tokens.map(Budget).map_err(|_| "a budget is a whole number, 0 or more, or auto")
    }
}

impl TryFrom<serde_json::Value> for Budget {
    type Error = &'static str;

    fn try_from(value: serde_json::Value) -> Result<Budget, &'static str> {
        value.to_string().trim_matches('"').parse()
    }
}
