//! Packs a list of guessed names: the few places that are likeliest, each wide enough to edit in.

use super::Selection;
use super::forms::Form;
use crate::rank::{Candidate, Extent, Ranking, Role};

/// A further call costs about this many tokens, so a slice is worth that times its chance to spare one.
const CALL_TOKENS: f32 = 1500.0;
/// The ranker spreads its chance over more places than are needed, as several lie in one edit's reach.
const BOLDNESS: f32 = 8.0;
const CONSIDERED: usize = 40;
const MOST_SLICES: usize = 6;
/// The first slice leaves the others this share of the room.
const FIRST_SHARE: f64 = 0.65;
/// A slice of fewer lines than this, cut from a longer function, says little more than its row.
const FEWEST_LINES: usize = 12;

pub(super) fn pack<'a>(selection: &mut Selection<'a>, ranking: &'a Ranking) {
    let worthy =
        ranking.candidates.iter().filter(|candidate| !candidate.is_boilerplate && candidate.exact);
    for candidate in worthy.take(CONSIDERED) {
        let Some(room) = selection.room().filter(|_| selection.picks() < MOST_SLICES) else {
            break;
        };
        if !selection.is_covered(candidate.document, candidate.line) {
            let worth =
                f64::from(CALL_TOKENS * BOLDNESS * candidate.chance) / room.tokens().max(1) as f64;
            let share = if selection.is_empty() { FIRST_SHARE } else { worth.min(1.0) };
            selection.take_largest(candidate, ample_forms(selection, candidate), share);
        }
    }
    // What a name that is absent may have meant.
    for suggested in ranking
        .candidates
        .iter()
        .filter(|candidate| candidate.role == Role::Suggestion && selection.is_empty())
        .take(1)
        .collect::<Vec<_>>()
    {
        selection.take_largest(suggested, selection.forms(suggested), 1.0);
    }
}

fn ample_forms(selection: &Selection, candidate: &Candidate) -> Vec<Form> {
    let mut forms = selection.forms(candidate);
    let lines = |form: &Form| form.iter().map(|span| span.len()).sum::<usize>();
    let least = lines(&forms[0]).min(FEWEST_LINES);
    // A class's members, each on a line of its own, are an outline and nothing to edit.
    forms.retain(|form| {
        lines(form) >= least
            && (form.len() <= 3 || !matches!(candidate.extent, Extent::Definition(_)))
    });
    forms
}
