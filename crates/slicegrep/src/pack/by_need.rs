//! Packs a question under `auto`: the few functions that are likely to be worth their tokens, whole.

use super::by_value::{self, CERTAIN_SHARE, NAMED_SHARE};
use super::forms::Form;
use super::{Selection, by_rank};
use crate::layout::Cost;
use crate::rank::{Candidate, Group, Ranking};

/// The chance that a token must buy, after the first slice: 3% for a hundred.
const LEAST_WORTH: f32 = 0.0003;
/// Beside a stack frame or a name that is the whole question, this many times as much.
const BESIDE_CERTAIN: f32 = 4.0;
/// In one file a miss is followed by a read of all of it, so a token need buy only this much.
const IN_ONE_FILE: f32 = 0.1;
/// Added to every price, so that crumbs do not pass for bargains.
const OVERHEAD: f32 = 40.0;
/// The chance that lines without a word of the query need.
const LEAST_RELATED: f32 = 0.05;
const CONSIDERED: usize = 16;
const MOST_SLICES: usize = 3;

pub(super) fn pack<'a>(selection: &mut Selection<'a>, ranking: &'a Ranking) {
    let is_certain = ranking.required.certain().is_some();
    let groups = ranking.groups(ranking.candidates.iter());
    if let Some(best) = groups.first().filter(|_| !is_certain) {
        take(selection, best, 0.0);
    }
    by_rank::take_required(
        selection,
        &ranking.required,
        if is_certain { CERTAIN_SHARE } else { NAMED_SHARE },
    );
    let is_one_file =
        groups.first().is_some_and(|group| selection.is_in_named_file(group.units[0]));
    let least = LEAST_WORTH
        * if is_one_file {
            IN_ONE_FILE
        } else if is_certain {
            BESIDE_CERTAIN
        } else {
            1.0
        };
    let is_plausible =
        |group: &&Group| group.chance >= LEAST_RELATED || group.units.iter().any(|unit| unit.exact);
    for group in groups.iter().take(CONSIDERED).filter(is_plausible) {
        if is_one_file || selection.picks() < MOST_SLICES {
            take(selection, group, least);
        }
    }
    by_value::take_samples(selection, ranking);
}

/// Shows the whole function if that is worth `least` for each token, and else those units that are.
fn take<'a>(selection: &mut Selection<'a>, group: &Group<'a>, least: f32) {
    let best = group.units[0];
    if group.is_function
        && take_if_worth(selection, best, least, vec![vec![group.span]], group.chance)
    {
        return;
    }
    for &unit in group.units.iter().take(if least == 0.0 { 1 } else { usize::MAX }) {
        take_if_worth(selection, unit, least, selection.forms(unit), unit.chance);
    }
}

fn take_if_worth<'a>(
    selection: &mut Selection<'a>,
    unit: &'a Candidate,
    least: f32,
    forms: Vec<Form>,
    chance: f32,
) -> bool {
    let price = selection
        .room()
        .and_then(|room| selection.price(unit, &selection.fitted(unit, &forms[0]), room));
    let is_worth =
        |price: Cost| price.tokens() > 0 && chance >= least * (price.budget() as f32 + OVERHEAD);
    price.map_or(least == 0.0, is_worth) && selection.take_largest(unit, forms, 1.0)
}
