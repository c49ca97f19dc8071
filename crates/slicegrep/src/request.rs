//! The caller's [`Options`], checked once and split into the part that each stage may see.

use crate::error::{Error, Result};
use crate::files::FileOptions;
use crate::options::{Boundary, Cache, Options, View};
use crate::pack::{AUTO_CHARS, Budget, LAST_PAGE, READ_CHARS, ReportOptions};
use crate::query::PatternOptions;
use crate::scan::Counting;

/// Lines each side of a match, unless the caller gives a number.
const CONTEXT: usize = 40;

pub(crate) struct Request {
    pub view: View,
    pub depth: usize,
    pub pattern: PatternOptions,
    pub files: FileOptions,
    pub report: ReportOptions,
    pub counting: Counting,
    pub notes: Vec<String>,
    pub deps: bool,
    pub ignores_whitespace: bool,
    pub lists_others: bool,
    pub rename: Option<String>,
    pub to: Option<String>,
    pub semantic: bool,
    pub history: bool,
    pub cache: Cache,
}

impl Request {
    pub fn new(options: &Options) -> Result<Request> {
        let &Options { page, objective, dedupe, explain, line_numbers, semantic, .. } = options;
        let view = checked_view(options)?;
        let context = if view == View::Lines { 0 } else { CONTEXT };
        let report = ReportOptions {
            budget: match options.budget {
                _ if options.auto_budget => Budget::Auto,
                0 => Budget::Unlimited,
                tokens => Budget::Tokens(tokens),
            },
            boundary: match options.boundary {
                Boundary::Auto if options.before.or(options.after).is_some() => Boundary::None,
                boundary => boundary,
            },
            before: options.before.unwrap_or(context),
            after: options.after.unwrap_or(context),
            page,
            objective,
            dedupe,
            explain,
            line_numbers,
            is_largest_budget: options.is_largest_budget,
            read_chars: if options.has_short_replies { AUTO_CHARS } else { READ_CHARS },
        };
        let pattern = PatternOptions {
            case_sensitive: options.case_sensitive,
            smart_case: options.smart_case,
            fixed_strings: options.fixed_strings,
            whole_word: options.whole_word,
            whole_line: options.whole_line,
            multiline: options.multiline,
            invert: options.invert_match,
            exact_only: options.invert_match
                || options.whole_line
                || matches!(view, View::Lines | View::OnlyMatching | View::Counts),
        };
        let counting = Counting {
            max_count: options.max_count.unwrap_or(usize::MAX),
            no_tests: options.no_tests,
        };
        let (files, cache) = (FileOptions::new(options)?, options.cache.clone());
        Ok(Request {
            view,
            depth: options.depth,
            pattern,
            files,
            report,
            counting,
            lists_others: options.others,
            rename: options.rename.clone(),
            to: options.to.clone(),
            semantic,
            cache,
            notes: Vec::from_iter(options.note.clone()),
            deps: options.deps,
            ignores_whitespace: options.ignore_whitespace,
            history: options.history,
        })
    }
}

/// The view that `options` ask for, if the others go with it.
fn checked_view(options: &Options) -> Result<View> {
    let page = options.page;
    let view = match options.view {
        View::Slices if options.rename.is_some() => View::Uses,
        View::Slices if options.to.is_some() => View::Flow,
        View::Slices if options.staged => View::Diff,
        View::Slices if options.invert_match => View::Lines,
        View::OnlyMatching | View::Outline if options.invert_match => {
            return Err(Error::InvalidOption(
                "lines that do not match have no matching part and no outline; drop one option"
                    .into(),
            ));
        }
        view => view,
    };
    if options.max_count == Some(0) {
        return Err(Error::InvalidOption(
            "a maximum count of 0 finds nothing; give 1 or more".into(),
        ));
    }
    if page == 0 || (page > LAST_PAGE && matches!(view, View::Slices | View::Files)) {
        let cause = "pages run from 1 to 100; raise the budget or narrow the search to see more";
        return Err(Error::InvalidOption(cause.into()));
    }
    if page > 1 && view == View::Outline {
        let cause = "an outline has one page; raise the budget to see more";
        return Err(Error::InvalidOption(cause.into()));
    }
    if options.depth != 1 && (options.depth == 0 || !matches!(view, View::Uses | View::Calls)) {
        let cause = "a depth is 1 or more, and goes with uses or calls";
        return Err(Error::InvalidOption(cause.into()));
    }
    if options.rev.is_some() && view == View::Diff {
        let cause = "a diff names its own revisions, as in A..B; leave out rev";
        return Err(Error::InvalidOption(cause.into()));
    }
    if (options.staged || options.ignore_whitespace) && view != View::Diff {
        let cause = "only a diff can be of what is staged, or ignore whitespace; add diff";
        return Err(Error::InvalidOption(cause.into()));
    }
    if options.to.is_some() && view != View::Flow {
        return Err(Error::InvalidOption(
            "only a flow has a symbol to lead to; leave out the other mode".into(),
        ));
    }
    if options.deps && (matches!(view, View::Diff | View::Log) || options.rename.is_some()) {
        return Err(Error::InvalidOption(
            "a diff, a log and a rename are of the project alone; leave out deps".into(),
        ));
    }
    if options.others && (view != View::Uses || options.rename.is_some()) {
        return Err(Error::InvalidOption(
            "the lines that mean something else are listed only with uses".into(),
        ));
    }
    if options.rename.is_some()
        && (view != View::Uses || page > 1 || options.depth > 1 || options.rev.is_some())
    {
        let cause = "a rename is one patch of the files on the disk; leave out any other mode, page, depth and rev";
        return Err(Error::InvalidOption(cause.into()));
    }
    Ok(view)
}
