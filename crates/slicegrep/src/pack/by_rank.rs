//! Packs a look-up: what the objective demands, then the other matches in rank order.

use super::Selection;
use super::options::Budget;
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
/// Under `auto`, the tokens up to which further definitions get slices, and further matches.
const AUTO_DEFINITIONS: usize = 1200;
const AUTO_MATCHES: usize = 450;
/// A definition this many points behind the best, as a test's is, is only listed.
const OUTRANKED: f32 = 25.0;

pub(super) fn pack<'a>(selection: &mut Selection<'a>, ranking: &'a Ranking) {
    if selection.room().is_none() {
        for candidate in ranking.required.primary.iter().chain(&ranking.candidates) {
            selection.take_largest(candidate, selection.forms(candidate), 1.0);
        }
        return;
    }
    take_required(selection, &ranking.required, 1.0);

    let crowding = if selection.options.objective == Objective::Single { 0.0 } else { CROWDING };
    let is_shaped = selection.options.boundary == Boundary::Auto;
    let mut waiting: Vec<&Candidate> = ranking
        .candidates
        .iter()
        .filter(|candidate| !(candidate.is_boilerplate && is_shaped))
        .collect();
    if is_shaped && selection.options.budget == Budget::Auto {
        return take_few(selection, &waiting);
    }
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

/// Under `auto`. Further definitions of what was asked for are a part of the answer. Once there is
/// one, its uses are listed by line; without one, the best few matches get slices.
fn take_few<'a>(selection: &mut Selection<'a>, candidates: &[&'a Candidate]) {
    let is_definition = |candidate: &Candidate| matches!(candidate.extent, Extent::Definition(_));
    let is_named = |candidate: &Candidate| {
        is_definition(candidate) && candidate.reasons.contains(&Reason::ExactName)
    };
    let has_definition = candidates.iter().any(|candidate| is_named(candidate));
    let best = candidates.first().map_or(0.0, |candidate| candidate.score);
    for &candidate in candidates.iter().take(CHECKED_FOR_COPIES) {
        let most = match (is_named(candidate), has_definition) {
            (true, _) if candidate.score >= best - OUTRANKED => AUTO_DEFINITIONS,
            (_, false) => AUTO_MATCHES,
            (false, true) if is_definition(candidate) && selection.is_in_named_file(candidate) => {
                AUTO_DEFINITIONS
            }
            _ => 0,
        };
        if selection.is_covered(candidate.document, candidate.line) {
            continue;
        }
        let share = selection.room().map_or(0.0, |room| {
            most.saturating_sub(selection.spent()) as f64 / room.tokens().max(1) as f64
        });
        let mut forms = selection.forms(candidate);
        forms.truncate(if is_definition(candidate) { 2 } else { 1 });
        selection.take_largest(candidate, forms, share.min(1.0));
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
            forms.truncate(if is_whole { 1 } else { 2 });
            selection.take_largest(candidate, forms, 1.0)
        }
    }
}
