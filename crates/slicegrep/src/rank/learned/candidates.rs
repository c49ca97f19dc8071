//! Scores units with the model, and keeps the likeliest.

use rayon::prelude::*;

use super::input::RankInput;
use super::measure::measure;
use super::model::{MODEL, Values, add_scores};
use super::signals::{MeasuredUnit, Signals};
use super::{file_prior, semantic};
use crate::document::Document;
use crate::rank::{Candidate, Extent, Reason, Role, boilerplate};

/// Every unit goes through the first trees, and only the best of them through the rest.
const FIRST_TREES: usize = 24;
const FINALISTS: usize = 320;
/// A question that explores is shown this many files.
const EXPLORED_FILES: usize = 7;
/// A file with less chance is not among them.
const LEAST_EXPLORED: f32 = 0.01;
/// Puts a file's further units behind the first of other files.
const FURTHER_UNIT: f32 = 0.02;
/// Commits touch the imports below a licence so often that the model takes it for part of them.
const LICENCE_BOOST: f32 = -5.0;
const EXPLAINED_SIGNALS: usize = 6;

/// A candidate's `chance` is the unit's share of what the task needs. A file's best unit has the
/// file's chance as its `score`, so that the likeliest files come first.
pub(crate) fn unit_candidates(input: &RankInput, explain: bool) -> Vec<Candidate> {
    let rows = measure(input);
    let pointing = |row: &MeasuredUnit| input.pointing(row.document, row.unit.span);
    let priors = rows.iter().map(|row| {
        semantic::boost(row)
            + if is_licence(input, row) { LICENCE_BOOST } else { 0.0 }
            + pointing(row).map(|boost| boost.boost).sum::<f32>()
    });
    let mut finalists: Vec<(&MeasuredUnit, f32)> = rows.iter().zip(priors).collect();
    let (first, rest) = MODEL.trees.split_at(FIRST_TREES.min(MODEL.trees.len()));
    for trees in [first, rest] {
        finalists.par_chunks_mut(64).for_each(|chunk| {
            let (values, mut scores): (Vec<Values>, Vec<f32>) =
                chunk.iter().map(|(row, score)| (row.signals.values(), score)).unzip();
            add_scores(trees, &values, &mut scores);
            chunk.iter_mut().zip(scores).for_each(|((_, kept), score)| *kept = score);
        });
        semantic::keep_nearest_in_reach(&mut finalists);
        finalists.sort_by(|(_, a), (_, b)| b.total_cmp(a));
        finalists.truncate(FINALISTS.max(input.documents.len() * 10));
    }

    let best = finalists.first().map_or(0.0, |&(_, score)| score);
    let odds: f32 = finalists.iter().map(|(_, score)| (score - best).exp()).sum();
    finalists.iter_mut().for_each(|(_, score)| *score = (*score - best).exp() / odds);
    let of_files = file_prior::chances(input, &finalists);
    if input.question.intent.is_report {
        let mut sums = vec![f32::MIN_POSITIVE; of_files.len()];
        finalists.iter().for_each(|(row, chance)| sums[row.document] += chance);
        finalists
            .iter_mut()
            .for_each(|(row, chance)| *chance *= of_files[row.document] / sums[row.document]);
    }
    let mut is_led = vec![false; of_files.len()];
    let candidate = |&(row, chance): &(&MeasuredUnit, f32)| {
        let (leads, of_file) =
            (!std::mem::replace(&mut is_led[row.document], true), of_files[row.document]);
        let is_explored = leads
            && input.question.intent.explores()
            && of_file >= LEAST_EXPLORED
            && of_files.iter().filter(|&&other| other > of_file).count() < EXPLORED_FILES;
        let exact = row.signals.text_hit_lines > 0.0;
        let mut candidate = Candidate::at(row.document, row.line, reasons(input, row));
        candidate.reasons.extend(pointing(row).map(|boost| boost.reason));
        candidate.reasons.dedup();
        Candidate {
            extent: Extent::Unit(row.unit.span),
            role: if exact { Role::Match } else { Role::Related },
            score: if leads { of_file.min(0.999) } else { chance.min(of_file) * FURTHER_UNIT },
            chance,
            leads_file: is_explored,
            exact,
            explanation: explain.then(|| explanation(&row.signals, chance, of_file)),
            ..candidate
        }
    };
    finalists.iter().map(candidate).collect()
}

/// A file's opening legal notice, unless that is what the question's words are about.
fn is_licence(input: &RankInput, row: &MeasuredUnit) -> bool {
    row.signals.text_coverage < 0.5
        && boilerplate::is_licence(&input.documents[row.document], row.unit.span)
}

/// The signals that stand out, in the words that look-ups use too.
fn reasons(input: &RankInput, row: &MeasuredUnit) -> Vec<Reason> {
    let (document, signals, question) =
        (&input.documents[row.document], &row.signals, input.question);
    let hits = document.terms_in(row.unit.span);
    let mut words: Vec<u16> = hits.iter().flat_map(|hit| hit.patterns.iter().copied()).collect();
    words.retain(|&term| question.terms[usize::from(term)].word.is_some());
    words.sort_unstable();
    words.dedup();
    let is_declaration =
        row.unit.definition.is_some_and(|at| document.outline.definitions[at].declaration);
    let others = [
        (signals.name_whole > 0.0 && signals.place_has_signature > 0.0, Reason::Definition),
        (signals.text_rarest >= 1.0 && signals.query_terms > 1.0, Reason::RareTerms),
        (signals.name_file_share >= 0.5, Reason::FileName),
        (signals.graph_callee + signals.graph_caller >= 0.5, Reason::Referenced),
        (signals.dense_unit >= 2.5 || signals.dense_rank == 1.0, Reason::Semantic),
        (signals.history_unit_likeness >= 0.4, Reason::SimilarCommit),
        (signals.history_unit_weeks >= 0.5 && !row.is_edited, Reason::RecentlyChanged),
        (row.is_edited, Reason::Uncommitted),
        (is_declaration, Reason::DeclarationOnly),
        (signals.place_comments > 0.7, Reason::MostlyComments),
    ];
    Reason::of_matches(words.len(), signals.query_terms as usize, hits.len())
        .chain(others.into_iter().filter_map(|(holds, reason)| holds.then_some(reason)))
        .chain(Reason::of_place(document, row.line, question.intent.asks_for_tests))
        .collect()
}

fn explanation(signals: &Signals, chance: f32, of_file: f32) -> String {
    let values = signals.values();
    let mut parts: Vec<(usize, f32)> =
        MODEL.contributions(&values).into_iter().enumerate().collect();
    parts.retain(|&(at, _)| !Signals::NAMES[at].starts_with("query"));
    parts.sort_by(|(_, a), (_, b)| b.abs().total_cmp(&a.abs()));
    let parts = parts
        .iter()
        .take(EXPLAINED_SIGNALS)
        .map(|&(at, effect)| format!("{}={:.2} {effect:+.1}", Signals::NAMES[at], values[at]));
    format!(
        "file {:.0}%, these lines {:.1}%: {}",
        100.0 * of_file,
        100.0 * chance,
        parts.collect::<Vec<_>>().join(", ")
    )
}

/// One candidate for each exact match of a word list, with the score of the unit that it is in.
pub(crate) fn exact_candidates(
    documents: &[Document],
    units: &[Candidate],
    words: usize,
    asks_for_tests: bool,
) -> Vec<Candidate> {
    let mut scored: foldhash::HashMap<(usize, usize), &Candidate> = foldhash::HashMap::default();
    for unit in units {
        if let Extent::Unit(span) = unit.extent {
            scored.extend(
                documents[unit.document]
                    .hits_in(span)
                    .iter()
                    .map(|hit| ((unit.document, hit.line), unit)),
            );
        }
    }
    let mut candidates = Vec::new();
    for (index, document) in documents.iter().enumerate() {
        for hit in &document.hits {
            let unit = scored.get(&(index, hit.line));
            let own_reasons = || {
                Reason::of_matches(hit.patterns.len(), words, 1)
                    .chain(Reason::of_place(document, hit.line, asks_for_tests))
                    .collect()
            };
            let candidate = Candidate::at(
                index,
                hit.line,
                unit.map_or_else(own_reasons, |unit| unit.reasons.clone()),
            );
            let (score, explanation) =
                unit.map_or((0.0, None), |unit| (unit.score, unit.explanation.clone()));
            candidates.push(Candidate {
                alternative: usize::from(hit.patterns[0]),
                score,
                explanation,
                ..candidate
            });
        }
    }
    candidates
}
