//! Packs a question: the units with the most chance for each token, paying only for new lines.

use super::{Selection, by_rank};
use crate::layout::Cost;
use crate::options::Objective;
use crate::rank::{Offer, Ranking};

const UNCAPPED_SLICES: usize = 50;
/// The share of the budget that a symbol named in the question may claim before any ranking.
const NAMED_SHARE: f64 = 0.06;
/// The same for stack frames, and for a name that is the whole question.
const CERTAIN_SHARE: f64 = 0.4;
const GLIMPSE_SHARE: f64 = 0.1;
/// Added to every price, so that the budget does not shatter into one-line crumbs.
const OVERHEAD: f32 = 20.0;
/// Each slice taken from a file multiplies the worth of its next one by this.
const CROWDING: f32 = 0.99;
/// A slice with under this share of the best one's chance is padding.
const LEAST_SHARE: f32 = 0.001;

pub(super) fn pack<'a>(selection: &mut Selection<'a>, ranking: &'a Ranking) {
    let mut worthy: Vec<&Offer> = ranking.offers.iter().collect();
    worthy.sort_by(|a, b| b.chance.total_cmp(&a.chance));
    let Some(whole) = selection.room() else {
        let musts = ranking.musts.leaders.iter().chain(&ranking.musts.supports);
        for offer in musts.chain(worthy).take(UNCAPPED_SLICES) {
            selection.take_largest(offer, selection.forms(offer), 1.0);
        }
        return;
    };
    let is_certain = ranking.musts.leaders.first().is_some_and(|leader| leader.score >= 1.0);
    if let Some(best) = ranking.offers.first().filter(|_| !is_certain) {
        selection.take_largest(best, selection.forms(best), 1.0);
    }
    by_rank::take_musts(
        selection,
        &ranking.musts,
        if is_certain { CERTAIN_SHARE } else { NAMED_SHARE },
    );

    for glimpse in &ranking.musts.glimpses {
        selection.take_largest(
            glimpse,
            Vec::from_iter(selection.forms(glimpse).pop()),
            GLIMPSE_SHARE,
        );
    }

    let least = worthy.first().map_or(0.0, |best| best.chance * LEAST_SHARE);
    worthy.retain(|offer| offer.chance >= least || (offer.chance == 0.0 && offer.exact));
    worthy.truncate(40 + whole.tokens() / 40);
    let mut waiting: Vec<Waiting> =
        worthy.into_iter().map(|offer| Waiting::new(selection, offer)).collect();
    loop {
        let room = selection.room().unwrap_or(whole);
        waiting.retain(|next| {
            next.price.is_some_and(|price| price.fits(room) && price != Cost::default())
        });
        let order = |&at: &usize| std::cmp::Reverse(waiting[at].worth(selection).to_bits());
        let Some(at) = (0..waiting.len()).min_by_key(order) else { return };
        let taken = waiting.remove(at).offer;
        selection.take_largest(taken, selection.forms(taken).drain(..1).collect(), 1.0);
        for next in waiting.iter_mut().filter(|next| next.offer.document == taken.document) {
            *next = Waiting::new(selection, next.offer);
        }
    }
}

struct Waiting<'a> {
    offer: &'a Offer,
    price: Option<Cost>,
}

impl<'a> Waiting<'a> {
    fn new(selection: &Selection, offer: &'a Offer) -> Waiting<'a> {
        let form = selection.fitted(offer, &selection.forms(offer)[0]);
        Waiting {
            offer,
            price: selection.room().and_then(|room| selection.price(offer, &form, room)),
        }
    }

    fn worth(&self, selection: &Selection) -> f32 {
        if selection.options.objective == Objective::Single {
            return self.offer.chance;
        }
        let tokens = self.price.map_or(0, Cost::budget) as f32;
        self.offer.chance * CROWDING.powi(selection.picks_in(self.offer.document) as i32)
            / (tokens + OVERHEAD)
    }
}
