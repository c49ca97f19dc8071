//! Packs a question: the units with the most chance for each token, paying only for new lines.

use super::{Selection, by_rank};
use crate::layout::Cost;
use crate::options::Objective;
use crate::rank::{Candidate, Ranking};

const UNCAPPED_SLICES: usize = 50;
/// The share of the budget that a symbol named in the question may claim before any ranking.
pub(super) const NAMED_SHARE: f64 = 0.06;
/// The same for stack frames, and for a name that is the whole question.
pub(super) const CERTAIN_SHARE: f64 = 0.4;
const SAMPLE_SHARE: f64 = 0.1;
/// Added to every price, so that the budget does not shatter into one-line crumbs.
const OVERHEAD: f32 = 20.0;
/// Each slice taken from a file multiplies the worth of its next one by this.
const CROWDING: f32 = 0.99;
/// A slice with under this share of the best one's chance is padding.
const LEAST_SHARE: f32 = 0.001;
const LEADING_CHANCE: f32 = 0.04;

pub(super) fn pack<'a>(selection: &mut Selection<'a>, ranking: &'a Ranking) {
    let mut worthy: Vec<&Candidate> =
        ranking.candidates.iter().filter(|candidate| !candidate.is_boilerplate).collect();
    let best = worthy.first().copied();
    worthy.sort_by(|a, b| chance(b).total_cmp(&chance(a)));
    let Some(whole) = selection.room() else {
        let required = ranking.required.primary.iter().chain(&ranking.required.supporting);
        for candidate in required.chain(worthy).take(UNCAPPED_SLICES) {
            selection.take_largest(candidate, selection.forms(candidate), 1.0);
        }
        return;
    };
    let is_certain = ranking.required.certain().is_some();
    if let Some(best) = best.filter(|_| !is_certain) {
        selection.take_largest(best, selection.forms(best), 1.0);
    }
    by_rank::take_required(
        selection,
        &ranking.required,
        if is_certain { CERTAIN_SHARE } else { NAMED_SHARE },
    );

    take_samples(selection, ranking);

    let least = worthy.first().map_or(0.0, |best| best.chance * LEAST_SHARE);
    if selection.options.budget.is_ample() {
        worthy.extend(
            ranking
                .candidates
                .iter()
                .filter(|candidate| candidate.is_imports && candidate.is_boilerplate),
        );
        worthy.sort_by(|a, b| chance(b).total_cmp(&chance(a)));
    }
    worthy.retain(|candidate| {
        candidate.chance >= least || (candidate.chance == 0.0 && candidate.exact)
    });
    worthy.truncate(40 + whole.tokens() / 40);
    let mut waiting: Vec<Waiting> =
        worthy.into_iter().map(|candidate| Waiting::new(selection, candidate)).collect();
    loop {
        let room = selection.room().unwrap_or(whole);
        waiting.retain(|next| {
            next.price.is_some_and(|price| price.fits(room) && price != Cost::default())
        });
        let order = |&at: &usize| std::cmp::Reverse(waiting[at].worth(selection).to_bits());
        // Imports matter only beside code of their file.
        let is_ready = |&at: &usize| {
            !waiting[at].candidate.is_boilerplate
                || selection.picks_in(waiting[at].candidate.document) > 0
        };
        let Some(at) = (0..waiting.len()).filter(is_ready).min_by_key(order) else { return };
        let taken = waiting.remove(at).candidate;
        selection.take_largest(taken, selection.forms(taken).drain(..1).collect(), 1.0);
        for next in waiting.iter_mut().filter(|next| next.candidate.document == taken.document) {
            *next = Waiting::new(selection, next.candidate);
        }
    }
}

/// A line for each word of a list that would otherwise not be shown.
pub(super) fn take_samples<'a>(selection: &mut Selection<'a>, ranking: &'a Ranking) {
    for sample in &ranking.required.samples {
        if !selection.shows_words_of(sample) {
            selection.take_largest(
                sample,
                Vec::from_iter(selection.forms(sample).pop()),
                SAMPLE_SHARE,
            );
        }
    }
}

/// A budget that is to be filled has room for a slice of each likely file.
fn chance(candidate: &Candidate) -> f32 {
    candidate.chance.max(if candidate.leads_file { LEADING_CHANCE } else { 0.0 })
}

struct Waiting<'a> {
    candidate: &'a Candidate,
    price: Option<Cost>,
}

impl<'a> Waiting<'a> {
    fn new(selection: &Selection, candidate: &'a Candidate) -> Waiting<'a> {
        let form = selection.fitted(candidate, &selection.forms(candidate)[0]);
        Waiting {
            candidate,
            price: selection.room().and_then(|room| selection.price(candidate, &form, room)),
        }
    }

    fn worth(&self, selection: &Selection) -> f32 {
        let chance = chance(self.candidate);
        if selection.options.objective == Objective::Single {
            return chance;
        }
        let tokens = self.price.map_or(0, Cost::budget) as f32;
        chance * CROWDING.powi(selection.picks_in(self.candidate.document) as i32)
            / (tokens + OVERHEAD)
    }
}
