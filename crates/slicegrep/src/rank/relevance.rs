//! Scores each unit of the best files: its own BM25, with its definition's and its file's.

use super::question_files::{FileRanking, class_factor};
use super::reason::share;
use super::{Focus, Offer, Reason, Role, bm25, units};
use crate::document::Document;
use crate::outline::LineKind;
use crate::query::Question;
use crate::span::Span;

const DEFINITION_WEIGHT: f32 = 0.7;
const FILE_WEIGHT: f32 = 0.7;
/// Turns a sum of scores into something like a chance, which the packer divides by tokens.
const SHARPNESS: i32 = 4;

/// The documents' hits must be the question's.
pub(crate) fn rank_units(
    documents: &[Document],
    question: &Question,
    files: &FileRanking,
    asks_for_tests: bool,
) -> Vec<Offer> {
    let mut scored = Vec::new();
    for (index, document) in documents.iter().enumerate() {
        let file = files
            .files
            .iter()
            .find(|file| file.file == document.file)
            .map_or(0.0, |file| file.score);
        let score = |span: Span, usual: f32| {
            let mut counts = vec![0.0; question.terms.len()];
            document
                .hits_in(span)
                .iter()
                .flat_map(|hit| &hit.patterns)
                .for_each(|&term| counts[usize::from(term)] += 1.0);
            let length = document.lines(span).len() as f32 / usual;
            let sum: f32 = counts
                .iter()
                .zip(&files.weights)
                .map(|(&n, weight)| weight * bm25::frequency(n, length, 0.4))
                .sum();
            (
                sum * class_factor(document.class, asks_for_tests),
                counts.iter().filter(|&&n| n > 0.0).count(),
            )
        };
        for unit in units::units(document) {
            let definition = unit.definition.map(|at| &document.outline.definitions[at]);
            let (own, present) = score(unit.span, 400.0);
            let (around, _) = score(
                definition.map_or(unit.span, |d| d.span.within(unit.span.widen(100, 100))),
                1200.0,
            );
            let hits = document.hits_in(unit.span);
            if around == 0.0 {
                continue;
            }
            let mut reasons: Vec<Reason> =
                Reason::of_matches(present, question.terms.len(), hits.len()).collect();
            reasons.extend(Reason::of_place(document, unit.span.start, asks_for_tests));
            let comments = share(document, unit.span, LineKind::Comment);
            reasons.extend((comments > 0.7).then_some(Reason::MostlyComments));
            let offer = Offer {
                document: index,
                line: hits
                    .iter()
                    .rev()
                    .max_by_key(|hit| hit.patterns.len())
                    .map_or(unit.span.start, |hit| hit.line),
                focus: Focus::Unit(unit.span),
                role: if hits.is_empty() { Role::Related } else { Role::Match },
                pattern: 0,
                score: 1.0 - 0.2 * comments,
                reasons,
                exact: !hits.is_empty(),
            };
            scored.push((offer, [own, around, file]));
        }
    }
    let best = [0, 1, 2]
        .map(|at| scored.iter().map(|(_, parts)| parts[at]).fold(f32::MIN_POSITIVE, f32::max));
    let finish = |(offer, parts): (Offer, [f32; 3])| {
        let sum = parts[0] / best[0]
            + DEFINITION_WEIGHT * parts[1] / best[1]
            + FILE_WEIGHT * parts[2] / best[2];
        Offer {
            score: (offer.score * sum / (1.0 + DEFINITION_WEIGHT + FILE_WEIGHT)).powi(SHARPNESS),
            ..offer
        }
    };
    scored.into_iter().map(finish).collect()
}

/// One offer for each exact match of a word list, with the score of the unit that it is in.
pub(crate) fn exact_offers(
    documents: &[Document],
    units: &[Offer],
    words: usize,
    asks_for_tests: bool,
) -> Vec<Offer> {
    let mut scored: foldhash::HashMap<(usize, usize), &Offer> = foldhash::HashMap::default();
    for unit in units {
        if let Focus::Unit(span) = unit.focus {
            scored.extend(
                documents[unit.document]
                    .hits_in(span)
                    .iter()
                    .map(|hit| ((unit.document, hit.line), unit)),
            );
        }
    }
    let mut offers = Vec::new();
    for (index, document) in documents.iter().enumerate() {
        for hit in &document.hits {
            let unit = scored.get(&(index, hit.line));
            let own_reasons = || {
                Reason::of_matches(hit.patterns.len(), words, 1)
                    .chain(Reason::of_place(document, hit.line, asks_for_tests))
                    .collect()
            };
            offers.push(Offer {
                document: index,
                line: hit.line,
                focus: Focus::Neighbourhood,
                role: Role::Match,
                pattern: usize::from(hit.patterns[0]),
                score: unit.map_or(0.0, |unit| unit.score),
                reasons: unit.map_or_else(own_reasons, |unit| unit.reasons.clone()),
                exact: true,
            });
        }
    }
    offers
}
