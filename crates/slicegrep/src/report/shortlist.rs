//! The definitions that a question's slices leave out, a line each, so that a second call is exact.

use crate::document::Document;
use crate::layout::{Cost, ShownLine, fitting, location, symbol};
use crate::rank::{Candidate, Group, Ranking};
use crate::span::Span;
use crate::syntax::Kind;
use crate::text::printable;

const MOST: usize = 6;
/// A definition with less chance is not worth its line.
const LEAST_CHANCE: f32 = 0.008;
/// The same for one that has no word of the query.
const LEAST_RELATED: f32 = 0.03;
/// Lines each side of a part of a long function.
const MARGIN: usize = 12;
const LONGEST_LINE: usize = 90;

pub(super) fn shortlist(ranking: &Ranking, left_out: &[&Candidate], room: Cost) -> Vec<String> {
    let mut groups = ranking.groups(left_out.iter().copied());
    groups.retain(|group| {
        group.units[0].leads_file
            || group.chance >= if group.units[0].exact { LEAST_CHANCE } else { LEAST_RELATED }
    });
    // The parts of one long function make one row.
    let owner = |group: &Group| {
        let (document, line) = (group.units[0].document, group.units[0].line);
        (
            document,
            ranking.documents[document]
                .outline
                .owner(line)
                .filter(|definition| definition.kind == Kind::Function)
                .map_or(group.span, |definition| definition.span),
        )
    };
    let mut seen = foldhash::HashSet::default();
    groups.retain(|group| seen.insert(owner(group)));
    let rows = groups
        .iter()
        .take(MOST)
        .map(|group| row(&ranking.documents[group.units[0].document], group));
    let heading = "OTHER CANDIDATES:".to_owned();
    // The line that counts the rest may follow.
    let lines = fitting([heading].into_iter().chain(rows), room - Cost::of_tokens(10));
    if lines.len() > 1 { lines } else { Vec::new() }
}

/// `src/cart.py:120-141 Cart.checkout: total = round(total)`
fn row(document: &Document, group: &Group) -> String {
    let candidate = group.units[0];
    let whole = document
        .outline
        .owner(candidate.line)
        .map_or(group.span, |definition| definition.span.join(group.span));
    let span =
        if group.is_function { group.span } else { group.span.widen(MARGIN, MARGIN).within(whole) };
    let place = location(&document.path, document.number(span.start), document.offset + span.end);
    let owner = document
        .outline
        .owner(candidate.line)
        .filter(|definition| definition.line != candidate.line);
    let name = owner.map_or_else(String::new, |definition| format!(" {}", symbol(definition)));
    let found = document.hits_in(Span::line(candidate.line)).first().map(|hit| hit.range.clone());
    let line = ShownLine::excerpt(
        document.line(candidate.line),
        found,
        2 * LONGEST_LINE,
        LONGEST_LINE / 2,
    );
    format!("{place}{}: {}", printable(&name), printable(line.text.trim()))
}
