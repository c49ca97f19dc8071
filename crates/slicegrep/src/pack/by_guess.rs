//! Packs a list of guessed names: the places that are likely to be worth their tokens, each wide enough to edit in.

use super::Selection;
use super::forms::{Form, holder_forms};
use crate::document::Document;
use crate::rank::matches::neighbourhood;
use crate::rank::{Candidate, Extent, Ranking, Role};
use crate::span::{self, Span, merge};
use crate::syntax::{Kind, LineKind};

/// A further call costs about this many tokens, so a slice is worth that times its chance to spare one.
const CALL_TOKENS: f32 = 1500.0;
/// The ranker spreads its chance over more places than are needed, as several lie in one edit's reach.
const BOLDNESS: f32 = 12.0;
/// The same for room that is left over.
const LATER_BOLDNESS: f32 = 4.0;
const MOST_PLACES: usize = 24;
/// In one place, slices are tried around so many of the likeliest lines.
const MOST_ANCHORS: usize = 3;
/// A slice of fewer lines than this, cut from a longer function, says little more than its row.
const FEWEST_LINES: usize = 12;
/// The work is as likely to be within this many lines of a match as anywhere in its definition.
const NEAR: usize = 8;
/// A line of a comment counts for this much of a line of code.
const COMMENT: f32 = 0.1;
/// A part of a function spares a call less often than the whole, since the rest is then asked for.
const PART: f32 = 0.8;

/// One way to show a place.
struct Offer<'a> {
    anchor: &'a Candidate,
    form: Form,
    tokens: f32,
    chance: f32,
}

pub(super) fn pack<'a>(selection: &mut Selection<'a>, ranking: &'a Ranking) {
    let places: Vec<Vec<Offer>> =
        places(selection, ranking).iter().map(|place| offers(selection, ranking, place)).collect();
    let boldness = boldest_that_fits(&places, selection.room().map_or(0, |room| room.budget()));
    let chosen = places.iter().filter_map(|offers| best(offers, boldness));
    // One large offer that did not fit may have left room for small ones.
    let passed_over = places.iter().filter(|offers| best(offers, boldness).is_none());
    for offer in chosen.chain(passed_over.filter_map(|offers| best(offers, LATER_BOLDNESS))) {
        selection.take_largest(offer.anchor, vec![offer.form.clone()], 1.0);
    }
    // Failing that, the likeliest place, or what a name that is absent may have meant.
    let suggested = ranking.candidates.iter().find(|candidate| candidate.role == Role::Suggestion);
    let likeliest = places.iter().flatten().next().map(|offer| offer.anchor);
    if let Some(last_resort) = likeliest.or(suggested).filter(|_| selection.is_empty()) {
        selection.take_largest(last_resort, selection.forms(last_resort), 1.0);
    }
}

/// Where not all that is worth its tokens fits `room`, every place must offer more for them.
fn boldest_that_fits(places: &[Vec<Offer>], room: usize) -> f32 {
    let fits = |&boldness: &f32| {
        let chosen = places.iter().filter_map(|offers| best(offers, boldness));
        chosen.map(|offer| offer.tokens).sum::<f32>() <= room as f32
    };
    (0..40).map(|step| BOLDNESS * 0.9f32.powi(step)).find(fits).unwrap_or(0.0)
}

/// The offer that is worth the most above its price, if any is.
fn best<'o, 'a>(offers: &'o [Offer<'a>], boldness: f32) -> Option<&'o Offer<'a>> {
    let gain = |offer: &Offer| offer.chance * boldness * CALL_TOKENS - offer.tokens;
    offers.iter().filter(|offer| gain(offer) > 0.0).min_by(|a, b| gain(b).total_cmp(&gain(a)))
}

/// The candidates of the likeliest functions, and of stretches outside any.
fn places<'a>(selection: &Selection, ranking: &'a Ranking) -> Vec<Vec<&'a Candidate>> {
    let is_open = |candidate: &&Candidate| {
        candidate.chance > 0.0
            && !candidate.is_boilerplate
            && !selection.is_covered(candidate.document, candidate.line)
    };
    let (mut places, mut known) = (Vec::<Vec<&Candidate>>::new(), Vec::new());
    for candidate in ranking.candidates.iter().filter(is_open) {
        let document = &ranking.documents[candidate.document];
        let place = (candidate.document, neighbourhood(document, candidate.line));
        match known.iter().position(|&other| other == place) {
            Some(at) => places[at].push(candidate),
            None if places.len() == MOST_PLACES => break,
            None => {
                known.push(place);
                places.push(vec![candidate]);
            }
        }
    }
    places
}

fn offers<'a>(selection: &Selection, ranking: &Ranking, place: &[&'a Candidate]) -> Vec<Offer<'a>> {
    let document = &ranking.documents[place[0].document];
    let offer = |anchor: &'a Candidate, form: Form| {
        let form = selection.fitted(anchor, &form);
        let tokens = selection.price(anchor, &form, selection.room()?)?.budget() as f32;
        let shown: f32 =
            place.iter().map(|own| own.chance * share_shown(document, own, &form)).sum();
        let chance = if cuts_code(document, anchor, &form) { shown * PART } else { shown };
        Some(Offer { anchor, form, tokens, chance })
    };
    let of_anchor = |&anchor: &&'a Candidate| {
        ample_forms(selection, document, anchor)
            .into_iter()
            .filter_map(move |form| offer(anchor, form))
    };
    place.iter().take(MOST_ANCHORS).flat_map(of_anchor).collect()
}

/// Whether `form` leaves out code of the function around `anchor`. A long doc comment may be folded.
fn cuts_code(document: &Document, anchor: &Candidate, form: &[Span]) -> bool {
    let function = document.outline.owner(anchor.line).filter(|owner| owner.kind == Kind::Function);
    let is_left_out =
        |line: usize| document.outline.lines[line] == LineKind::Code && !span::holds(form, line);
    function.is_some_and(|function| function.span.lines().any(is_left_out))
}

/// How much of the work that `candidate` may point at is in `form`.
fn share_shown(document: &Document, candidate: &Candidate, form: &[Span]) -> f32 {
    let of_line = |kind: &LineKind| match kind {
        LineKind::Blank => 0.0,
        LineKind::Comment => COMMENT,
        _ => 1.0,
    };
    let weight = |span: Span| document.outline.lines[span.lines()].iter().map(of_line).sum::<f32>();
    let share = |reach: Span| {
        let shown = form.iter().map(|span| span.within(reach)).filter(|span| !span.is_empty());
        shown.map(weight).sum::<f32>() / weight(reach).max(COMMENT)
    };
    let whole = match candidate.extent {
        Extent::Unit(span) => return share(span),
        Extent::Definition(index) => document.outline.definitions[index].span,
        _ => neighbourhood(document, candidate.line).within(document.all_lines()),
    };
    (share(Span::line(candidate.line).widen(NEAR, NEAR).within(whole)) + share(whole)) / 2.0
}

fn ample_forms(selection: &Selection, document: &Document, candidate: &Candidate) -> Vec<Form> {
    let mut forms = selection.forms(candidate);
    forms.extend(holder_forms(document, candidate.line).into_iter().map(merge));
    let lines = |form: &Form| form.iter().map(|span| span.len()).sum::<usize>();
    let least = lines(&forms[0]).min(FEWEST_LINES);
    // A class's members, each on a line of its own, are an outline and nothing to edit.
    forms.retain(|form| lines(form) >= least && form.len() <= 3);
    forms
}
