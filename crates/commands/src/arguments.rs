//! The command line, and its one translation into search options.

use std::ffi::OsString;
use std::path::PathBuf;

use clap::builder::TypedValueParser;
use clap::{ColorChoice, Parser};
use slicegrep::internal::is_location;
use slicegrep::{Error, Options};

use crate::search_options::SearchOptions;

/// The budget of a text report unless one is given.
pub(crate) const DEFAULT_BUDGET: usize = 2000;

const EXAMPLES: &str = "\
Examples:
  slicegrep src make_context                  the definition, a caller and a test
  slicegrep src 'retry|timeout|backoff'       the best slices for a list of words
  slicegrep . 'how are redirects followed'    a question
  slicegrep . - < report.txt                  a pasted bug report or stack trace
  slicegrep src/core.py:120-160               a location; also FILE:120, FILE#Class.method
  slicegrep --outline src/core.py             a file's definitions, or a folder's map

Exit status: 0 if something matched, 1 if nothing did, 2 for an error.";

/// Grep for coding agents: ranked slices of code, without repeats, inside a token budget.
#[derive(Debug, Parser)]
#[command(name = "slicegrep", version, after_help = EXAMPLES, args_override_self = true)]
pub(crate) struct Arguments {
    /// File or folder to search, or a location to read: FILE:120-160, FILE:120, FILE#Class.method
    #[arg(value_parser = clap::builder::OsStringValueParser::new().map(PathBuf::from), required_unless_present_any = ["paths", "mcp"])]
    path: Option<PathBuf>,
    /// A name, a regex, a word|list, an error message or a question; - reads it from standard input
    pattern: Option<String>,
    /// Lines before each match, kept exactly [default: 40, trimmed by the budget]
    #[arg(value_name = "BEFORE", value_parser = line_count, conflicts_with = "before")]
    lines_before: Option<usize>,
    /// Lines after each match, kept exactly [default: 40, trimmed by the budget]
    #[arg(value_name = "AFTER", value_parser = line_count, conflicts_with = "after")]
    lines_after: Option<usize>,

    /// A further file, folder or location (repeatable)
    #[arg(long = "path", value_name = "PATH")]
    paths: Vec<PathBuf>,
    /// Print JSON instead of the text report; no cap unless a budget is given
    #[arg(long)]
    pub json: bool,
    #[command(flatten)]
    pub search: SearchOptions,

    /// Ignore case (the default)
    #[arg(short, long, overrides_with = "case_sensitive", help_heading = "As in grep")]
    ignore_case: bool,
    /// Lines before and after each match
    #[arg(short = 'C', long, value_name = "N", help_heading = "As in grep")]
    context: Option<usize>,
    /// When to colour matches
    #[arg(long, value_name = "WHEN", default_value = "auto", help_heading = "As in grep")]
    pub color: ColorChoice,
}

fn line_count(text: &str) -> Result<usize, &'static str> {
    text.parse().map_err(
        |_| "expected a number of lines; quote a pattern that has spaces, and give further paths with --path",
    )
}

impl Arguments {
    /// A bare `--color` means `--color=auto`, as in grep.
    pub fn spell_out(mut words: Vec<OsString>) -> Vec<OsString> {
        for at in 0..words.iter().position(|word| word == "--").unwrap_or(words.len()) {
            let has_value = words
                .get(at + 1)
                .is_some_and(|next| ["auto", "always", "never"].iter().any(|when| next == when));
            if words[at] == "--color" && !has_value {
                words[at] = "--color=auto".into();
            }
        }
        words
    }

    /// The first path, the pattern and the options. With `--path`, a lone word is the pattern,
    /// except among locations and as a file to outline.
    pub fn request(&self) -> Result<(PathBuf, String, Options), Error> {
        let (mut paths, mut pattern) = (self.paths.clone(), self.pattern.clone());
        match self.path.clone() {
            Some(word)
                if pattern.is_none()
                    && !(self.search.outline && word.exists())
                    && paths.first().is_some_and(|path| !is_location(path)) =>
            {
                pattern = Some(word.to_string_lossy().into_owned());
            }
            path => drop(paths.splice(..0, path)),
        }
        let mut options = self.options()?;
        options.paths = paths.split_off(1);
        Ok((paths.remove(0), pattern.unwrap_or_default(), options))
    }

    fn options(&self) -> Result<Options, Error> {
        let (mut search, mut options) = (self.search.clone(), Options::default());
        // As in grep, -A alone asks for nothing before the match.
        let unasked = self.context.or(search.after.or(search.before).map(|_| 0));
        search.before = self.lines_before.or(search.before).or(unasked);
        search.after = self.lines_after.or(search.after).or(unasked);
        options.budget = if self.json { 0 } else { DEFAULT_BUDGET };
        search.apply(&mut options).map(|()| options)
    }
}
