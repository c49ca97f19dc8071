//! Packs a look-up: what the objective demands, then the other matches in rank order.

use super::Selection;
use crate::options::{Boundary, Objective};
use crate::rank::{Candidate, Extent, Ranking, Reason, Required};

/// What each slice already taken from a file costs its next one, in points of score.
const CROWDING: f32 = 5.0;
/// A further definition may take this share of what is left.
const FURTHER_DEFINITION: f64 = 0.35;
/// Further matches are tried until this many in a row have not fitted.
const PATIENCE: usize = 6;
/// Once the budget is spent, this many of the next candidates are checked for being copies.
const CHECKED_FOR_COPIES: usize = 60;

pub(super) fn pack<'a>(selection: &mut Selection<'a>, ranking: &'a Ranking) {
    if selection.room().is_none() {
        for candidate in ranking.required.primary.iter().chain(&ranking.candidates) {
            selection.take_largest(candidate, selection.forms(candidate), 1.0);
        }
        return;
    }
    take_required(selection, &ranking.required, 1.0);

    let crowding = if selection.options.objective == Objective::Single { 0.0 } else { CROWDING };
    let mut waiting: Vec<&Candidate> = ranking.candidates.iter().collect();
    let mut misses = 0;
    while misses < PATIENCE
        && let Some(at) = next(selection, &waiting, crowding)
    {
        let candidate = waiting.remove(at);
        if !selection.is_covered(candidate.document, candidate.line) {
            misses = if take_further(selection, candidate) { 0 } else { misses + 1 };
        }
    }
    for candidate in waiting.into_iter().take(CHECKED_FOR_COPIES) {
        if !selection.is_covered(candidate.document, candidate.line) {
            let _ = selection.collapse(candidate);
        }
    }
}

/// Gets each of `required` in by its barest form, then lets the primary ones grow into `share` of the room.
pub(super) fn take_required<'a>(selection: &mut Selection<'a>, required: &'a Required, share: f64) {
    let Some((first, others)) = required.primary.split_first() else { return };
    let take_barest = |selection: &mut Selection<'a>, candidate: &'a Candidate| {
        let barest = selection.forms(candidate).pop();
        selection.take_largest(candidate, Vec::from_iter(barest), 1.0)
    };
    take_barest(selection, first);
    for support in &required.supporting {
        if !selection.take_largest(support, selection.forms(support), 0.25 * share) {
            take_barest(selection, support);
        }
    }
    for other in others {
        take_barest(selection, other);
    }
    // The first pass leaves each primary a fair part, the second spends what the small ones left.
    for fair in [true, false] {
        for (at, primary) in required.primary.iter().enumerate() {
            if selection.is_shown(primary.document, primary.line) {
                let part = if fair { 1.0 / (required.primary.len() - at) as f64 } else { 1.0 };
                let mut forms = selection.forms(primary);
                forms.truncate(if fair { usize::MAX } else { 1 });
                selection.take_largest(primary, forms, part * share);
            }
        }
    }
}

/// The best candidate once crowded files have paid for it. `waiting` is sorted by plain score.
fn next(selection: &Selection, waiting: &[&Candidate], crowding: f32) -> Option<usize> {
    let mut best: Option<(usize, f32)> = None;
    for (at, candidate) in waiting.iter().enumerate() {
        if best.is_some_and(|(_, score)| score >= candidate.score) {
            break;
        }
        let score =
            candidate.score - crowding * selection.picks_in(candidate.document).min(12) as f32;
        if best.is_none_or(|(_, best)| score > best) {
            best = Some((at, score));
        }
    }
    best.map(|(at, _)| at)
}

fn take_further<'a>(selection: &mut Selection<'a>, candidate: &'a Candidate) -> bool {
    let mut forms = selection.forms(candidate);
    let is_whole = selection.options.boundary != Boundary::Auto;
    match candidate.extent {
        Extent::Definition(_) if !is_whole && candidate.reasons.contains(&Reason::ExactName) => {
            selection.take_largest(candidate, forms, FURTHER_DEFINITION)
        }
        Extent::Definition(_) if !is_whole => {
            // A longer name that merely holds the one asked for gets a glance.
            forms.retain(|form| form.len() == 1 && form[0].len() <= 16);
            selection.take_largest(candidate, forms, FURTHER_DEFINITION)
        }
        _ => {
            forms.truncate(1);
            selection.take_largest(candidate, forms, 1.0)
        }
    }
}
