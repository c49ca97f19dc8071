//! The command line, and its one translation into search options.

use std::ffi::OsString;
use std::path::PathBuf;

use clap::builder::TypedValueParser;
use clap::{ColorChoice, Parser};
use slicegrep::internal::is_location;
use slicegrep::{Boundary, Cache, Objective, Options, View};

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
    #[arg(value_parser = line_count)]
    before: Option<usize>,
    /// Lines after each match, kept exactly [default: 40, trimmed by the budget]
    #[arg(value_parser = line_count)]
    after: Option<usize>,

    /// Tokens that the whole report may take; 0 is no cap [default: 2000, with --json 0]
    #[arg(long, value_name = "N", allow_negative_numbers = true)]
    budget: Option<usize>,
    /// auto: trimmed along the syntax; fn: the whole function or class; none: the raw window
    #[arg(long, value_name = "auto|fn|none", default_value = "auto")]
    boundary: Boundary,
    /// What a budget must hold; auto is the definition, a use in another file and a test
    #[arg(long, value_name = "auto|single|def+caller|def+test", default_value = "auto")]
    objective: Objective,
    /// A further file, folder or location (repeatable)
    #[arg(long = "path", value_name = "PATH")]
    paths: Vec<PathBuf>,
    /// The next best slices, with no line of an earlier page
    #[arg(long, value_name = "N", default_value_t = 1)]
    page: usize,
    /// A file's definitions, or a map of a folder's most used ones; a pattern steers it
    #[arg(long, conflicts_with = "files_with_matches")]
    outline: bool,
    /// Given a file, search its folder
    #[arg(short, long)]
    recursive: bool,
    /// Keep near-duplicates; exact copies still collapse
    #[arg(long)]
    no_dedupe: bool,
    /// After the report, say why each slice ranks where it does
    #[arg(long)]
    explain: bool,
    /// Neither read nor write the cache
    #[arg(long)]
    no_cache: bool,
    /// Fingerprint JSON instead of the text report
    #[arg(long)]
    pub json: bool,

    /// Ignore case (the default)
    #[arg(short, long, overrides_with = "case_sensitive", help_heading = "As in grep")]
    ignore_case: bool,
    /// Tell upper from lower case
    #[arg(short = 's', long, help_heading = "As in grep")]
    case_sensitive: bool,
    /// Take the pattern as text
    #[arg(short = 'F', long, help_heading = "As in grep")]
    fixed_strings: bool,
    /// Match whole words only
    #[arg(short, long, help_heading = "As in grep")]
    word_regexp: bool,
    /// Search only files that match; a leading ! excludes (repeatable)
    #[arg(short, long, help_heading = "As in grep")]
    glob: Vec<String>,
    /// Search only files of a type, such as py or rust (repeatable)
    #[arg(short, long = "type", value_name = "TYPE", help_heading = "As in grep")]
    types: Vec<String>,
    /// Lines after each match
    #[arg(
        short = 'A',
        long,
        value_name = "N",
        conflicts_with = "after",
        help_heading = "As in grep"
    )]
    after_context: Option<usize>,
    /// Lines before each match
    #[arg(
        short = 'B',
        long,
        value_name = "N",
        conflicts_with = "before",
        help_heading = "As in grep"
    )]
    before_context: Option<usize>,
    /// Lines before and after each match
    #[arg(short = 'C', long, value_name = "N", help_heading = "As in grep")]
    context: Option<usize>,
    /// List the files alone, best first
    #[arg(short = 'l', long, help_heading = "As in grep")]
    pub files_with_matches: bool,
    /// Number each line
    #[arg(short = 'n', long, help_heading = "As in grep")]
    line_number: bool,
    /// Also search ignored files, and dependency and cache folders
    #[arg(long, help_heading = "As in grep")]
    no_ignore: bool,
    /// Follow symbolic links
    #[arg(long, help_heading = "As in grep")]
    follow: bool,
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
    pub fn request(&self) -> (PathBuf, String, Options) {
        let (mut paths, mut pattern) = (self.paths.clone(), self.pattern.clone());
        match self.path.clone() {
            Some(word)
                if pattern.is_none()
                    && !(self.outline && word.exists())
                    && paths.first().is_some_and(|path| !is_location(path)) =>
            {
                pattern = Some(word.to_string_lossy().into_owned());
            }
            path => drop(paths.splice(..0, path)),
        }
        let mut options = self.options();
        options.paths = paths.split_off(1);
        (paths.remove(0), pattern.unwrap_or_default(), options)
    }

    fn options(&self) -> Options {
        let mut options = Options::default();
        options.page = self.page;
        options.view = match (self.outline, self.files_with_matches) {
            (true, _) => View::Outline,
            (_, true) => View::Files,
            _ => View::Slices,
        };
        // As in grep, -A alone asks for nothing before the match.
        let unasked = self.context.or(self.after_context.or(self.before_context).map(|_| 0));
        options.before = self.before.or(self.before_context).or(unasked);
        options.after = self.after.or(self.after_context).or(unasked);
        options.budget = self.budget.unwrap_or(if self.json { 0 } else { DEFAULT_BUDGET });
        options.boundary = self.boundary;
        options.objective = self.objective;
        options.recursive = self.recursive;
        options.dedupe = !self.no_dedupe;
        options.case_sensitive = self.case_sensitive;
        options.fixed_strings = self.fixed_strings;
        options.whole_word = self.word_regexp;
        options.globs.clone_from(&self.glob);
        options.types.clone_from(&self.types);
        options.line_numbers = self.line_number;
        options.no_ignore = self.no_ignore;
        options.follow = self.follow;
        options.explain = self.explain;
        options.cache = if self.no_cache { Cache::Off } else { Cache::Default };
        options
    }
}
