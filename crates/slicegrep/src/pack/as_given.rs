//! Packs locations: each gets a fair part of the budget, and is cut at its end if that is too little.

use super::Selection;
use crate::layout::most;
use crate::rank::{Candidate, Extent, Ranking};
use crate::span::Span;

pub(super) fn pack<'a>(selection: &mut Selection<'a>, ranking: &'a Ranking) {
    // The second pass spends what the short ones left.
    for fair in [true, false] {
        for (at, candidate) in ranking.candidates.iter().enumerate() {
            take(
                selection,
                candidate,
                if fair { 1.0 / (ranking.candidates.len() - at) as f64 } else { 1.0 },
            );
        }
    }
}

fn take<'a>(selection: &mut Selection<'a>, candidate: &'a Candidate, share: f64) {
    let Extent::Lines(whole) = candidate.extent else { return };
    // From the top, unless the line that was asked for would then be out of reach.
    let of_length = |length: usize| {
        let start = if candidate.line < whole.start + length {
            whole.start
        } else {
            candidate.line - length / 2
        };
        let start = start.min(whole.end - length);
        Span::new(start, start + length)
    };
    let fits = |length| {
        selection.room().is_none_or(|room| {
            selection.price(candidate, &[of_length(length)], room.times(share)).is_some()
        })
    };
    let fitting = most(whole.len(), fits);
    if fitting > 0 {
        selection.take_exactly(candidate, of_length(fitting));
    }
}
