//! The report of a rename: its patch, and the lines that are left to check.

use super::{Listing, Report, list};
use crate::options::View;
use crate::pack::ReportOptions;
use crate::syntax::facts::UseKind;
use crate::text::{as_argument, count};

pub(crate) struct Renaming {
    pub patch: String,
    /// The lines that the patch changes come first, as the certain ones.
    pub listing: Listing,
    pub old: String,
    /// How many lines and files the patch changes.
    pub lines: usize,
    pub files: usize,
}

/// The patch is outside the budget, and so is the list of uses in the JSON.
pub(crate) fn rename(renaming: Renaming, options: &ReportOptions) -> Report {
    let Renaming { patch, mut listing, old, lines, files } = renaming;
    let uses: Vec<_> = listing.rows.iter().filter_map(|row| listing.usage(row)).collect();
    let changed = uses.partition_point(|row| row.certain);
    let mentions = uses.iter().filter(|row| row.kind == UseKind::Text).count();
    listing.rows.drain(..changed);
    listing.break_before = listing.break_before.map(|at| at - changed);
    let left = match (listing.rows.len() - mentions, mentions) {
        (0, 0) => "nothing".to_owned(),
        (possible, _) => {
            format!("{} and {}", count(possible, "possible use"), count(mentions, "mention"))
        }
    };
    listing.outcome = Some(Outcome {
        verdict: format!(
            "the patch changes {} in {}; left to check: {left}",
            count(lines, "line"),
            count(files, "file")
        ),
        // Once the patch is applied, there is no second page to ask for.
        follow_up: format!("--lines -sw {}, once the patch is applied", as_argument(&old)),
    });
    let files_matched = uses.iter().map(|row| &row.file).collect::<foldhash::HashSet<_>>().len();
    Report {
        matched: true,
        total_matches: uses.len(),
        files_matched,
        uses,
        patch: Some(patch),
        ..list(&listing, View::Uses, options)
    }
}

/// What a list that has only one page says in place of its counts and its next page.
pub(crate) struct Outcome {
    pub verdict: String,
    pub follow_up: String,
}
