//! The command line, and its one translation into search options.

use std::error::Error;
use std::ffi::OsString;
use std::path::{Path, PathBuf};

use clap::{ArgAction, ColorChoice, Parser};
use slicegrep::internal::{add_note, is_revision};
use slicegrep::{Options, View};

use crate::operands::{Files, Operands};
use crate::search_options::{Diff, GREP, SearchOptions};

const EXAMPLES: &str = "\
Examples:
  slicegrep 'uploads are not retried'     a fault or a question: the likeliest code, then candidates
  slicegrep make_context src              a name: its whole definition, a caller and a test
  slicegrep 'retry|timeout' --no-tests    words or a regex: the best slices, then further matches
  slicegrep --lines -w retry              every matching line, under its definition
  slicegrep --uses Cart.add               every line that refers to it; also --calls, --impls
  slicegrep a.py:120-160 b.py#Cart.add    read places; FILE:120 is the definition around that line
  slicegrep src/core.py                   a file's definitions, or a folder's map
  slicegrep --diff [main...HEAD]          review a change: definitions, their uses, tests to run
  slicegrep b.py#Cart.add --log           the commits that shaped it; --rev REV searches a commit
  slicegrep - < report.txt                a pasted bug report or stack trace

Exit status: 0 if something matched, 1 if nothing did, 2 for an error.";

/// Grep for coding agents: ranked slices of code, without repeats, inside a token budget.
#[derive(Debug, Parser)]
#[command(name = "slicegrep", version, after_help = EXAMPLES, args_override_self = true)]
pub(crate) struct Arguments {
    /// A pattern and paths, or locations. The pattern is a name, a regex, an error message or a
    /// question; - reads it from standard input
    #[arg(value_name = "PATTERN|PATH", required_unless_present_any = ["paths", "mcp", "regexp", "all_files", "diff", "staged"], value_hint = clap::ValueHint::AnyPath)]
    words: Vec<OsString>,
    /// A further file, folder or location
    #[arg(long = "path", value_name = "PATH")]
    paths: Vec<PathBuf>,
    /// Print JSON instead of the text report; no cap unless a budget is given
    #[arg(long)]
    pub json: bool,
    #[command(flatten)]
    search: SearchOptions,

    /// A pattern (repeatable); every other argument is then a path
    #[arg(short = 'e', long, value_name = "PATTERN", allow_hyphen_values = true, help_heading = GREP)]
    regexp: Vec<String>,
    /// Ignore case (the default)
    #[arg(short, long, overrides_with_all = ["case_sensitive", "smart_case"], help_heading = GREP)]
    ignore_case: bool,
    /// Lines before and after each match
    #[arg(short = 'C', long, value_name = "N", help_heading = GREP)]
    context: Option<usize>,
    /// Print nothing; the exit status tells
    #[arg(short, long, alias = "silent", help_heading = GREP)]
    pub quiet: bool,
    /// Only files that match
    #[arg(long, value_name = "GLOB", help_heading = GREP)]
    include: Vec<String>,
    /// Leave out files that match
    #[arg(long, value_name = "GLOB", help_heading = GREP)]
    exclude: Vec<String>,
    /// Leave out folders that match
    #[arg(long, value_name = "GLOB", help_heading = GREP)]
    exclude_dir: Vec<String>,
    /// When to colour matches
    #[arg(long, value_name = "WHEN", default_value = "auto", help_heading = GREP)]
    pub color: ColorChoice,
    /// What these ask of grep or ripgrep is always so here.
    #[arg(
        short = 'E',
        short_aliases = ['P', 'H', 'I', 'R'],
        long = "extended-regexp",
        aliases = ["perl-regexp", "pcre2", "with-filename", "no-filename", "dereference-recursive", "hidden", "no-heading"],
        action = ArgAction::Count,
        hide = true
    )]
    harmless: u8,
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

    /// The first path, the pattern and the options.
    pub fn search_inputs(&self) -> Result<(PathBuf, String, Options), Box<dyn Error>> {
        let mut search = self.search.clone();
        if search.staged {
            search.diff.get_or_insert_with(|| "".into());
        }
        search.ignore_whitespace |= search.whole_word && search.diff.is_some();
        let files = Files(self.search.rev.as_deref());
        let operands = if !self.regexp.is_empty() || search.all_files || search.log {
            Operands::of_paths(&self.words, &self.paths)
        } else if let Some(Diff(Some(revisions))) = &mut search.diff {
            Operands::of_paths(&without_revisions(&self.words, revisions), &self.paths)
        } else if search.names_symbol() {
            Operands::of_symbol(&self.words, &self.paths, files)?
        } else {
            Operands::read(&self.words, &self.paths, search.outline, files)?
        };
        let pattern = match (operands.pattern, &self.regexp[..]) {
            (Some(word), _) => Some(
                word.into_string().map_err(|word| format!("the pattern {word:?} is not UTF-8"))?,
            ),
            (None, []) => None,
            (None, [only]) => Some(only.clone()),
            (None, several) if std::mem::take(&mut search.fixed_strings) => Some(
                several
                    .iter()
                    .map(|pattern| regex_syntax::escape(pattern))
                    .collect::<Vec<_>>()
                    .join("|"),
            ),
            (None, several) => Some(several.join("|")),
        };

        if [search.before, search.after]
            .iter()
            .zip(&operands.context)
            .any(|(flag, _)| flag.is_some())
        {
            return Err(
                "give the lines around a match as numbers or with -B and -A, not both".into()
            );
        }
        // As in grep, -A alone asks for nothing before the match.
        let unasked = self.context.or(search.after.or(search.before).map(|_| 0));
        search.before = operands.context.first().copied().or(search.before).or(unasked);
        search.after = operands.context.get(1).copied().or(search.after).or(unasked);
        search.recursive &= !operands.is_grep_order;
        search.globs.extend(self.include.iter().cloned());
        search.globs.extend(self.exclude.iter().map(|glob| format!("!{glob}")));
        search.globs.extend(
            self.exclude_dir.iter().map(|folder| format!("!{}/", folder.trim_end_matches('/'))),
        );

        let (mut options, mut paths) = (Options::default(), operands.paths.into_iter());
        let path = paths.next().unwrap_or_else(|| ".".into());
        if pattern.is_none() && !files.may_have_location(&path) {
            options.view = View::Outline;
        }
        (options.auto_budget, options.paths) = (!self.json, paths.collect());
        search.apply(&mut options)?;
        operands.note.into_iter().for_each(|note| add_note(&mut options, note));
        Ok((path, pattern.unwrap_or_default(), options))
    }
}

/// Sorts the value of `--diff` and the words around it into paths and revisions.
fn without_revisions(words: &[OsString], revisions: &mut String) -> Vec<OsString> {
    let (mut paths, exists) = (words.to_vec(), |word: &str| Path::new(word).exists());
    if revisions != "-" && exists(revisions) && !is_revision(revisions) {
        paths.push(std::mem::take(revisions).into());
    }
    // As in `git diff A B`, and `git diff -w A`.
    let is_further =
        |word: &OsString| word.to_str().is_some_and(|word| !exists(word) && is_revision(word));
    while let Some(at) = paths.iter().position(is_further) {
        *revisions = format!("{revisions} {}", paths.remove(at).display()).trim().to_owned();
    }
    paths
}

/// What to use in place of a flag that grep or ripgrep has and slicegrep lacks.
pub(crate) fn nearest(flag: &str) -> Option<&'static str> {
    Some(match flag.split('=').next()? {
        "-L" | "--files-without-match" => "compare --files with -l; to follow links, use --follow",
        "-f" | "--file" => "give each pattern with -e, or join them with |",
        "-a" | "--text" | "--binary" | "--binary-files" => {
            "name a binary file as the path to search it"
        }
        "-u" | "--unrestricted" | "--no-ignore-vcs" | "--no-ignore-parent" => "use --no-ignore",
        "-d" | "--max-depth" | "--maxdepth" | "--directories" => "use a glob, as in -g '!*/*/'",
        "--iglob" | "--type-add" | "--type-list" | "--ignore-file" | "--exclude-from" => {
            "use -g GLOB or -t TYPE"
        }
        "-G" | "--basic-regexp" | "--engine" => r"leave it out: \| and look-around both work",
        "-N" | "--no-line-number" => "leave it out: slices are numbered only with -n",
        "-M" | "--max-columns" | "--max-filesize" => {
            "leave it out: long lines are cut, and --budget caps the report"
        }
        "--count-matches" => "use -c for lines, or -o for each match",
        "--multiline-dotall" => "use -U and start the pattern with (?s)",
        "-b" | "--byte-offset" | "--column" | "--vimgrep" | "--heading" | "-p" | "--pretty"
        | "--trim" | "--sort" | "--sortr" | "--passthru" => {
            "use --lines, which lists matches in path order"
        }
        "-z" | "-Z" | "-0" | "--null" | "--null-data" | "--stats" => "use --json",
        "--replace" => "use -o for the matching parts; slicegrep changes nothing",
        "-W" | "--function-context" | "--show-function" => "use --boundary fn",
        "-j" | "--threads" | "--no-messages" | "--line-buffered" | "--no-config" | "--encoding" => {
            "leave it out"
        }
        flag if flag.strip_prefix('-')?.parse::<usize>().is_ok() => "use -C N",
        _ => return None,
    })
}
