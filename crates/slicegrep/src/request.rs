//! The caller's [`Options`], checked once and split into the part that each stage may see.

use crate::error::{Error, Result};
use crate::files::FileOptions;
use crate::options::{Boundary, Cache, Options, View};
use crate::pack::{Budget, LAST_PAGE, ReportOptions};
use crate::query::PatternOptions;

/// Lines each side of a match, unless the caller gives a number.
const CONTEXT: usize = 40;

pub(crate) struct Request {
    pub view: View,
    pub pattern: PatternOptions,
    pub files: FileOptions,
    pub report: ReportOptions,
    pub semantic: bool,
    pub cache: Cache,
}

impl Request {
    pub fn new(options: &Options) -> Result<Request> {
        let &Options { view, page, objective, dedupe, explain, line_numbers, .. } = options;
        let &Options { case_sensitive, fixed_strings, whole_word, semantic, .. } = options;
        if !(1..=LAST_PAGE).contains(&page) {
            let cause =
                "pages run from 1 to 100; raise the budget or narrow the search to see more";
            return Err(Error::InvalidOption(cause.into()));
        }
        if page > 1 && view == View::Outline {
            let cause = "an outline has one page; raise the budget to see more";
            return Err(Error::InvalidOption(cause.into()));
        }
        let report = ReportOptions {
            budget: if options.budget == 0 {
                Budget::Unlimited
            } else {
                Budget::Tokens(options.budget)
            },
            boundary: match options.boundary {
                Boundary::Auto if options.before.or(options.after).is_some() => Boundary::None,
                boundary => boundary,
            },
            before: options.before.unwrap_or(CONTEXT),
            after: options.after.unwrap_or(CONTEXT),
            page,
            objective,
            dedupe,
            explain,
            line_numbers,
        };
        let pattern = PatternOptions { case_sensitive, fixed_strings, whole_word };
        let (files, cache) = (FileOptions::new(options)?, options.cache.clone());
        Ok(Request { view, pattern, files, report, semantic, cache })
    }
}
