//! Runs one call of a tool, within the size of a reply.

use std::path::PathBuf;
use std::sync::Arc;

use slicegrep::internal::{Limited, within_limit};
use slicegrep::{Error, Options, Report, Searcher};

use super::parameters::Arguments;
use crate::output::warn;

/// The text for the model, or an error that tells it what to change.
pub(super) type Reply = Result<String, Box<dyn std::error::Error + Send + Sync>>;

/// Clients cut a reply over 40,000 characters. The engine keeps a report within 4.5 characters for
/// each token of its budget, which leaves room for the notes.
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
    let Limited { report, is_cut } = within_limit(LARGEST_BUDGET, options, work)?;
    let note = format!(
        "NOTE: cut to {LARGEST_BUDGET} tokens, the limit of one reply; go on with that budget, or ask for less\n"
    );
    Ok(report.render() + if is_cut { &note } else { "" })
}
