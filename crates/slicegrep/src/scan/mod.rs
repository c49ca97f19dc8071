//! Stage one: an exact and cheap look at every file, which keeps a few numbers for each.

mod matches;
mod terms;

pub(crate) use matches::{Counting, FileMatches, MatchScan, PatternCount};
pub(crate) use terms::{FileTerms, TermCount, TermScan};

use rayon::prelude::*;

use crate::error::{Cancel, Result};
use crate::files::{FileId, Skip};

/// The files that were not searched, by cause.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Skips {
    pub binary: usize,
    pub unreadable: usize,
    pub over_limit: usize,
}

impl Skips {
    pub fn total(self) -> usize {
        self.binary + self.unreadable + self.over_limit
    }
}

/// Runs `look` on each of `files` in parallel, and keeps what it found in their order.
fn each_file<S, T: Send>(
    files: &[FileId],
    cancel: &Cancel,
    state: impl Fn() -> S + Sync + Send,
    look: impl Fn(&mut S, FileId) -> std::result::Result<Option<T>, Skip> + Sync + Send,
) -> Result<(Vec<T>, Skips)> {
    let outcomes: Vec<_> = files
        .par_iter()
        .map_init(state, |state, &file| {
            cancel.check().ok().and_then(|()| look(state, file).transpose())
        })
        .flatten_iter()
        .collect();
    cancel.check()?;
    let (mut found, mut skips) = (Vec::new(), Skips::default());
    for outcome in outcomes {
        match outcome {
            Ok(item) => found.push(item),
            Err(Skip::Binary) => skips.binary += 1,
            Err(Skip::Unreadable) => skips.unreadable += 1,
            Err(Skip::OverLimit) => skips.over_limit += 1,
        }
    }
    Ok((found, skips))
}
