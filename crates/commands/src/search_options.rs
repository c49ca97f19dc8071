//! The options of a search, declared once: the command's flags, the arguments of MCP's tools and
//! Python's keywords all come from these fields. A doc comment is the help and the description.

use clap::{ArgAction, Args};
use schemars::JsonSchema;
use serde::Deserialize;
use slicegrep::{Error, Options, View};

const GREP: &str = "As in grep";

#[derive(Args, Clone, Debug, Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
#[command(about = None, long_about = None)]
pub struct SearchOptions {
    /// Tokens for the whole report; 0 is no cap. Default 2000
    #[arg(long, value_name = "N", allow_negative_numbers = true)]
    pub(crate) budget: Option<usize>,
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
    #[arg(long, conflicts_with = "files_only")]
    #[schemars(skip)]
    pub(crate) outline: bool,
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
    #[arg(short = 's', long, help_heading = GREP)]
    case_sensitive: bool,
    /// Take the pattern as literal text
    #[arg(short = 'F', long, help_heading = GREP)]
    fixed_strings: bool,
    /// Match whole words only
    #[arg(short, long = "word-regexp", help_heading = GREP)]
    whole_word: bool,
    /// Only files that match, as "*.py"; "!tests" excludes
    #[arg(short, long = "glob", value_name = "GLOB", help_heading = GREP)]
    pub(crate) globs: Vec<String>,
    /// Only files of these ripgrep types, as "py", "rust"
    #[arg(short, long = "type", value_name = "TYPE", help_heading = GREP)]
    types: Vec<String>,
    /// List the ranked files, without code
    #[arg(short = 'l', long = "files-with-matches", help_heading = GREP)]
    pub(crate) files_only: bool,
    /// Number each line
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
    /// Sets on `options` what was given, and leaves the rest as the caller's default.
    pub fn apply(self, options: &mut Options) -> Result<(), Error> {
        options.view = match (self.outline, self.files_only) {
            (true, true) => {
                return Err(Error::InvalidOption("choose one of outline and files_only".into()));
            }
            (true, _) => View::Outline,
            (_, true) => View::Files,
            _ => options.view,
        };
        options.budget = self.budget.unwrap_or(options.budget);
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
        Ok(())
    }
}
