//! The order in which the lines of places are worth showing, where not all of them fit.

use super::Selection;
use crate::blocks::landmarks;
use crate::document::Document;
use crate::rank::{Candidate, Extent, Ranking};
use crate::span::{Span, merge};
use crate::syntax::{Definition, Kind};

/// A fold of no more lines would cost what they do.
const SHORTEST_FOLD: usize = 2;
/// Outside a function, lines are shown this many at a time.
const STRETCH: usize = 10;

/// Some lines of a place.
#[derive(Clone, Copy)]
pub(crate) struct Piece<'a> {
    pub place: &'a Candidate,
    pub span: Span,
}

/// Each place as one piece.
pub(crate) fn places(ranking: &Ranking) -> Vec<Piece<'_>> {
    let whole = |place| match place {
        &Candidate { extent: Extent::Lines(span), .. } => Some(Piece { place, span }),
        _ => None,
    };
    ranking.candidates.iter().filter_map(whole).collect()
}

/// The lines by which a reader finds the way in `places`: their ends, and then the first lines of
/// definitions and of large blocks, the outer ones first.
pub(crate) fn skeleton<'a>(documents: &[Document], places: &[Piece<'a>]) -> Vec<Piece<'a>> {
    let mut leveled: Vec<(usize, Piece)> = Vec::new();
    for &Piece { place, span: whole } in places {
        let document = &documents[place.document];
        let mut add = |level, line| {
            leveled.extend(
                whole.contains(line).then_some((level, Piece { place, span: Span::line(line) })),
            )
        };
        add(0, place.line);
        add(0, document.trim(whole).end.saturating_sub(1));
        let is_met = |definition: &&Definition| !definition.span.within(whole).is_empty();
        for definition in document.outline.definitions.iter().filter(is_met) {
            let level = document.outline.around(definition.line).count();
            if definition.span.len() > 1
                && (definition.kind != Kind::Value || definition.parent.is_none())
            {
                add(level, definition.line);
            }
            landmarks(document, definition)
                .into_iter()
                .for_each(|block| add(level + 1 + block.depth, block.span.start));
        }
    }
    leveled.sort_by_key(|&(level, _)| level);
    leveled.into_iter().map(|(_, piece)| piece).collect()
}

/// All the lines of `places` from their tops, in turn, a short function at a time.
pub(crate) fn bodies<'a>(documents: &[Document], places: &[Piece<'a>]) -> Vec<Piece<'a>> {
    let mut turns: Vec<(usize, Piece)> = Vec::new();
    for &Piece { place, span: whole } in places {
        let (outline, mut start) = (&documents[place.document].outline, whole.start);
        while start < whole.end {
            let short = |line| {
                outline
                    .owner(line)
                    .filter(|owner| owner.kind == Kind::Function && owner.span.len() <= 6 * STRETCH)
            };
            let next_function =
                || (start..whole.end.min(start + STRETCH)).find(|&line| short(line).is_some());
            let end = short(start)
                .map(|function| function.span.end)
                .or_else(next_function)
                .unwrap_or(start + STRETCH);
            turns.push((
                start - whole.start,
                Piece { place, span: Span::new(start, end).within(whole) },
            ));
            start = end;
        }
    }
    turns.sort_by_key(|&(offset, _)| offset);
    turns.into_iter().map(|(_, piece)| piece).collect()
}

/// Has `selection` show `pieces`, and what is too short to fold between them.
pub(crate) fn show<'a>(selection: &mut Selection<'a>, pieces: &[Piece<'a>]) {
    selection.restart(None);
    let mut pieces = pieces.to_vec();
    pieces.sort_by(|a, b| b.place.score.total_cmp(&a.place.score));
    for of_place in pieces.chunk_by(|a, b| std::ptr::eq(a.place, b.place)) {
        let reaching = of_place.iter().map(|piece| piece.span.widen(0, SHORTEST_FOLD)).collect();
        for span in merge(reaching) {
            selection
                .take_exactly(of_place[0].place, Span::new(span.start, span.end - SHORTEST_FOLD));
        }
    }
}
