//! Runs one call of a tool, within the size of a reply.

use std::path::PathBuf;
use std::sync::Arc;

use slicegrep::internal::{Limited, within_limit};
use slicegrep::{Error, Options, Report, Searcher};

use super::parameters::Arguments;
use crate::output::warn;

/// The text for the model, or an error that tells it what to change.
pub(super) type Reply = Result<String, Box<dyn std::error::Error + Send + Sync>>;

/// Codex escapes a reply as JSON, wraps it, and cuts that at 40,000 bytes.
const LONGEST_REPLY: usize = 39_500;
/// The engine keeps a report within 4.5 characters for each token of its budget, and a character
/// takes at most four bytes once escaped.
const ALWAYS_FITS: usize = 2_100;
const LARGEST_BUDGET: usize = 8_700;
/// A budget up to this is lowered to the largest on every page alike, so that pages follow on.
const LARGEST_PAGED: usize = 10_000;

pub(super) struct Call {
    pub searcher: Arc<Searcher>,
    pub arguments: Arguments,
    /// The guards, the allowed roots and the cancel flag.
    pub options: Options,
    /// Where the argument `path` may start from. Empty if it is absolute.
    pub bases: Vec<PathBuf>,
}

impl Call {
    /// Searches `path` for `pattern` from the first base that has it, within the size of one reply.
    pub fn search(self) -> Reply {
        let (Arguments { path, pattern, paths, search }, mut options) =
            (self.arguments, self.options);
        options.paths = paths.into_iter().map(Into::into).collect();
        options.auto_budget = true;
        search.apply(&mut options)?;
        // Whether a larger page had been cut would decide where the next one starts.
        if options.page > 1
            && !options.auto_budget
            && !(1..=LARGEST_PAGED).contains(&options.budget)
        {
            return Err(format!(
                "pages need a budget from 1 to {LARGEST_PAGED}, the same for each"
            )
            .into());
        }
        if options.budget <= LARGEST_PAGED {
            options.budget = options.budget.min(LARGEST_BUDGET);
        }
        let work = |options: &Options| {
            self.searcher.search(&path, &pattern, options).inspect(|report| warn(&report.warnings))
        };
        if self.bases.len() <= 1 {
            options.working_dir = self.bases.first().cloned();
            return Ok(reply(&options, work)?);
        }
        let mut first_error = None;
        for base in &self.bases {
            options.working_dir = Some(base.clone());
            match reply(&options, work) {
                Ok(text) => {
                    return Ok(format!("{text}NOTE: paths are in the root {}\n", base.display()));
                }
                Err(error @ (Error::PathNotFound { .. } | Error::OutsideRoots(_))) => {
                    first_error.get_or_insert(error.to_string());
                }
                Err(error) => return Err(error.into()),
            }
        }
        let tried: Vec<_> = self.bases.iter().map(|base| base.to_string_lossy()).collect();
        Err(format!("{} (roots tried: {})", first_error.unwrap_or_default(), tried.join(", "))
            .into())
    }
}

/// A report that fits is the command's own, to the byte. The note appears only when something was cut.
fn reply(
    options: &Options,
    work: impl Fn(&Options) -> Result<Report, Error>,
) -> Result<String, Error> {
    if options.page <= 1 || options.auto_budget || options.budget <= ALWAYS_FITS {
        return fit(options, &work).map(|fitted| fitted.text);
    }
    // A later page follows on only at the budget that the first one had.
    let mut paged = options.clone();
    paged.page = 1;
    paged.budget = fit(&paged, &work)?.cut_to.unwrap_or(options.budget);
    paged.page = options.page;
    match fit(&paged, &work)? {
        Fitted { text, cut_to: None } => Ok(text),
        Fitted { cut_to: Some(budget), .. } => Err(Error::InvalidOption(format!(
            "page {} is too long for one reply; start again with a budget of {budget}",
            options.page
        ))),
    }
}

struct Fitted {
    text: String,
    /// The budget, if it had to be lowered.
    cut_to: Option<usize>,
}

fn fit(
    options: &Options,
    work: impl Fn(&Options) -> Result<Report, Error>,
) -> Result<Fitted, Error> {
    let mut limit = LARGEST_BUDGET;
    loop {
        let Limited { report, is_cut } = within_limit(limit, options, &work)?;
        let note = format!(
            "NOTE: cut to {limit} tokens, the limit of one reply; go on with that budget, or ask for less\n"
        );
        let text = report.render() + if is_cut { &note } else { "" };
        let escaped = serde_json::Value::from(text.as_str()).to_string().len();
        if escaped <= LONGEST_REPLY || limit <= ALWAYS_FITS {
            return Ok(Fitted { text, cut_to: is_cut.then_some(limit) });
        }
        limit = (limit * LONGEST_REPLY / escaped / 100 * 100).max(ALWAYS_FITS);
    }
}
