//! Gives every unit of the best files its signals. Training reads them from here too.

use rayon::prelude::*;

use super::files::class_factor;
use super::graph::{self, Callees};
use super::history_signals::{Activity, HistorySignals, LineHistory, Touch};
use super::input::RankInput;
use super::lexical::{Lexical, Shared, Weights, terms_of};
use super::signals::{MeasuredUnit, Signals};
use super::units::{Unit, units};
use super::{place, semantic, spelling};
use crate::document::Document;
use crate::files::Class;
use crate::rank::Reason;
use crate::span::Span;

/// How many of the best units and files the graph and co-change start from.
const SEEDS: usize = 12;
const SEED_FILES: usize = 3;
/// A longer definition's history is taken from this many lines around the unit.
const REACH: usize = 150;
/// The surroundings of a unit reach one to two times this many lines each way.
const AROUND: usize = 24;

/// In the order of documents and lines.
pub(crate) fn measure(input: &RankInput) -> Vec<MeasuredUnit> {
    let RankInput { documents, question, files, .. } = *input;
    // In prose, data and vendored code, only what matches can matter, unless a model has no other
    // code to choose from.
    let is_own = |document: &Document| class_factor(document.class, false) >= 0.5;
    let takes_vendored = !input.nearness.is_empty() && !documents.iter().any(is_own);
    let cut = |(index, document): (usize, &Document)| {
        let cosines =
            input.nearness.get(index).into_iter().flatten().copied().chain(std::iter::repeat(0.0));
        let mut units: Vec<(Unit, f32)> = units(document).into_iter().zip(cosines).collect();
        let takes_all = is_own(document) || (takes_vendored && document.class == Class::Vendor);
        units.retain(|(unit, _)| takes_all || !document.terms_in(unit.span).is_empty());
        let terms: Vec<usize> =
            units.iter().flat_map(|&(unit, _)| terms_of(document, unit)).collect();
        (units, terms)
    };
    let cuts: Vec<_> = documents.par_iter().enumerate().map(cut).collect();
    let mut holders = vec![0; question.terms.len()];
    cuts.iter().flat_map(|(_, terms)| terms).for_each(|&term| holders[term] += 1);
    let count = cuts.iter().map(|(units, _)| units.len()).sum();
    let among_units = Weights::new(question, &holders, count);
    let lexical = Lexical::new(question, &files.weights, &among_units);

    // Rows are large, so they are filled where they stay.
    let mut rows: Vec<MeasuredUnit> =
        (0..count).into_par_iter().map(|_| MeasuredUnit::default()).collect();
    let mut rest = &mut rows[..];
    let shares: Vec<_> = cuts
        .iter()
        .filter_map(|(units, _)| Some((units, rest.split_off_mut(..units.len())?)))
        .collect();
    shares
        .into_par_iter()
        .enumerate()
        .with_max_len(1)
        .for_each(|(index, (units, rows))| fill(rows, input, &lexical, index, units));
    let seeds = compare(&mut rows, input);
    if !input.nearness.is_empty() {
        semantic::describe(&mut rows);
    }
    let inward = Callees::new(&spelling::describe(&mut rows, input), documents);
    graph::describe(&mut rows, &seeds, documents);
    if let Some(history) = &input.history {
        cochange(&mut rows, &seeds, input, history);
    }
    for row in &mut rows {
        [row.signals.graph_inward, row.signals.graph_file_inward] = inward.of(row, documents);
        for boost in input.pointing(row.document, row.unit.span) {
            *match boost.reason {
                Reason::StackFrame => &mut row.signals.pointed_frame,
                Reason::PathMentioned => &mut row.signals.pointed_path,
                _ => &mut row.signals.pointed_error,
            } += boost.boost;
        }
    }
    rows
}

fn fill(
    rows: &mut [MeasuredUnit],
    input: &RankInput,
    lexical: &Lexical,
    index: usize,
    units: &[(Unit, f32)],
) {
    let (document, question) = (&input.documents[index], input.question);
    let definitions = &document.outline.definitions;
    let mut finder = question.set.finder();
    let shared: Vec<Shared> = definitions
        .iter()
        .map(|definition| lexical.of_definition(document, definition, &mut finder))
        .collect();
    let committed = input.committed.get(index).and_then(Option::as_deref);
    let lines = input
        .history
        .as_ref()
        .map(|history| history.of_lines(document, committed))
        .unwrap_or_default();
    let common = of_file(input, document, &lines);

    // Neighbouring units share their definition and their surroundings, so the last of each is kept.
    let mut kept = [(Span::default(), Activity::default()); 2];
    let row = |&(unit, dense_unit): &(Unit, f32)| {
        let (mut signals, is_edited) =
            (Signals { dense_unit, ..common }, lines.is_edited(unit.span));
        let parent = unit
            .definition
            .and_then(|at| definitions[at].parent)
            .map(|at| shared[at])
            .unwrap_or_default();
        lexical.describe(
            &mut signals,
            document,
            unit,
            unit.definition.map(|at| shared[at]),
            parent,
        );
        place::describe(&mut signals, document, unit);
        let touches = lines.touches(unit.span.widen(1, 1));
        if let Some(history) = &input.history {
            let whole = unit.definition.map_or(unit.span, |at| definitions[at].span);
            let whole =
                if whole.len() > 2 * REACH { unit.span.widen(20, 20).within(whole) } else { whole };
            let near = Span::line(unit.span.start / AROUND * AROUND).widen(AROUND, 2 * AROUND);
            for (kept, span) in
                kept.iter_mut().zip([whole, near]).filter(|(kept, span)| kept.0 != *span)
            {
                *kept = (span, history.activity(lines.touches(span), lines.is_edited(span)));
            }
            describe_history(
                &mut signals,
                history.activity(touches.iter().copied(), is_edited),
                kept[0].1,
                kept[1].1,
            );
        }
        let best = document
            .terms_in(unit.span)
            .iter()
            .min_by_key(|hit| std::cmp::Reverse(lexical.of_line(hit).to_bits()));
        MeasuredUnit {
            document: index,
            unit,
            signals,
            line: best.map_or(unit.span.start, |hit| hit.line),
            is_edited,
            touches,
        }
    };
    rows.iter_mut().zip(units.iter().map(row)).for_each(|(place, row)| *place = row);
}

fn of_file(input: &RankInput, document: &Document, lines: &LineHistory) -> Signals {
    let mut signals = place::of_document(document, input.question);
    let files = &input.files.files;
    signals.query_missing = input.files.weights.missing(input.question);
    let mut in_path = [false; 2];
    input.question.set.finder().find(&document.project_path, |term, _| {
        in_path
            .iter_mut()
            .zip(&input.question.lead)
            .for_each(|(found, &lead)| *found |= usize::from(lead) == term);
    });
    signals.name_scope = in_path.into_iter().map(f32::from).sum();
    signals.file_rank = (files.len() as f32 + 1.0).ln();
    if let Some(file) = files.iter().find(|file| file.file == document.file) {
        signals.file_text = file.text;
        signals.file_definitions = file.definitions;
        signals.file_coverage = file.coverage;
        [signals.file_title, signals.file_names, signals.file_title_definitions] = file.by_field;
        [signals.name_file_title, signals.name_folder_title] = file.titled;
        signals.name_file_whole =
            file.name.whole.map_or(0.0, |term| input.question.terms[term].weight);
        signals.history_file_words = file.words;
        signals.file_rank =
            (files.iter().filter(|other| other.lexical > file.lexical).count() as f32 + 1.0).ln();
        signals.name_file_coverage = file.name.coverage;
        signals.name_file_share = file.name.share;
        signals.name_folder_coverage = file.folder.coverage;
    }
    signals.graph_twin = graph::twin(&document.project_path, document.class, input.files);
    if let Some(history) = &input.history {
        let summary = history.activity(
            history.of_file(&document.project_path),
            lines.is_edited(document.all_lines()),
        );
        [signals.history_file_days, signals.history_file_weeks, signals.history_file_months] =
            summary.churn;
        signals.history_file_recency = summary.written;
        signals.history_file_likeness = summary.likeness;
        signals.history_file_like_commits = summary.like_commits;
        signals.history_file_like_lately = summary.like_lately;
    }
    signals
}

fn describe_history(signals: &mut Signals, unit: Activity, definition: Activity, around: Activity) {
    [signals.history_unit_days, signals.history_unit_weeks, signals.history_unit_months] =
        unit.churn;
    signals.history_unit_recency = unit.recency;
    signals.history_unit_written = unit.written;
    signals.history_unit_likeness = unit.likeness;
    signals.history_unit_like_commits = unit.like_commits;
    signals.history_unit_like_lately = unit.like_lately;
    signals.history_around_days = around.churn[0];
    signals.history_around_like_commits = around.like_commits;
    signals.history_definition_like_commits = definition.like_commits;
    [
        signals.history_definition_days,
        signals.history_definition_weeks,
        signals.history_definition_months,
    ] = definition.churn;
    signals.history_definition_likeness = definition.likeness;
}

/// Sets the signals that compare a unit with the others. Returns the seeds: the best rows by
/// text, each with a weight.
fn compare(rows: &mut [MeasuredUnit], input: &RankInput) -> Vec<(usize, f32)> {
    let factor = |row: &MeasuredUnit| {
        class_factor(input.documents[row.document].class, input.question.intent.asks_for_tests)
    };
    let relative: [fn(&mut Signals) -> &mut f32; 11] = [
        |signals| &mut signals.text_body,
        |signals| &mut signals.history_file_like_lately,
        |signals| &mut signals.history_around_like_commits,
        |signals| &mut signals.history_definition_like_commits,
        |signals| &mut signals.text_unit,
        |signals| &mut signals.text_unit_local,
        |signals| &mut signals.text_definition,
        |signals| &mut signals.history_file_weeks,
        |signals| &mut signals.history_file_months,
        |signals| &mut signals.history_file_like_commits,
        |signals| &mut signals.history_unit_like_commits,
    ];
    let (mut best, mut best_summary) = (relative.map(|_| f32::MIN_POSITIVE), 0.0_f32);
    for row in rows.iter_mut() {
        let factor = factor(row);
        best.iter_mut()
            .zip(relative)
            .for_each(|(best, signal)| *best = best.max(factor * *signal(&mut row.signals)));
        best_summary = best_summary.max(row.signals.text_summary_words);
    }
    for row in rows.iter_mut() {
        let factor = factor(row);
        let signals = &mut row.signals;
        best.iter().zip(relative).for_each(|(best, signal)| *signal(signals) /= best);
        signals.text_blend = factor
            * (signals.text_unit_local
                + 0.6 * signals.text_definition
                + 0.6 * signals.file_text
                + 0.8 * signals.name_coverage)
            / 2.6;
        signals.text_summary_best = best_summary;
    }

    let mass =
        |rows: &[MeasuredUnit]| rows.iter().map(|row| row.signals.text_blend.powi(6)).sum::<f32>();
    let all = mass(rows).max(f32::MIN_POSITIVE);
    for file in rows.chunk_by_mut(|a, b| a.document == b.document) {
        compare_within(file, mass(file) / all);
    }
    let order = |signal: &dyn Fn(&MeasuredUnit) -> f32, rows: &[MeasuredUnit]| {
        let mut order: Vec<(std::cmp::Reverse<u32>, usize)> = rows
            .iter()
            .map(|row| std::cmp::Reverse(signal(row).abs().to_bits()))
            .zip(0..)
            .collect();
        order.sort_unstable();
        order
    };
    // Units of one definition share its score, and so its rank.
    let by_definition = order(&|row| factor(row) * row.signals.text_definition, rows);
    for (rank, same) in by_definition.chunk_by(|(a, ..), (b, ..)| a == b).enumerate() {
        let rank = (rank as f32 + 1.0).ln();
        same.iter().for_each(|&(_, at)| rows[at].signals.text_definition_rank = rank);
    }
    let by_blend = order(&|row| row.signals.text_blend, rows);
    for (rank, &(_, at)) in by_blend.iter().enumerate() {
        rows[at].signals.text_rank = (rank as f32 + 1.0).ln();
    }
    let top =
        by_blend.first().map_or(1.0, |&(_, at)| rows[at].signals.text_blend.max(f32::MIN_POSITIVE));
    by_blend
        .iter()
        .take(SEEDS)
        .map(|&(_, at)| (at, (rows[at].signals.text_blend / top).powi(4)))
        .collect()
}

fn compare_within(file: &mut [MeasuredUnit], mass: f32) {
    let best = |rows: &[MeasuredUnit], signal: fn(&Signals) -> f32| {
        rows.iter().map(|row| signal(&row.signals)).fold(f32::MIN_POSITIVE, f32::max)
    };
    let (best_blend, best_text) =
        (best(file, |signals| signals.text_blend), best(file, |signals| signals.text_unit_local));
    for at in 0..file.len() {
        let text = |at: usize| file.get(at).map_or(0.0, |row| row.signals.text_unit_local);
        let (previous, next) = (text(at.wrapping_sub(1)), text(at + 1));
        let signals = &mut file[at].signals;
        (signals.text_previous, signals.text_next, signals.file_best_unit, signals.file_mass) =
            (previous, next, best_blend, mass);
        signals.text_in_file = signals.text_unit_local / best_text;
    }
    for definition in file.chunk_by_mut(|a, b| a.unit.definition == b.unit.definition) {
        let best = best(definition, |signals| signals.text_unit_local);
        definition
            .iter_mut()
            .for_each(|row| row.signals.text_in_definition = row.signals.text_unit_local / best);
    }
}

fn cochange(
    rows: &mut [MeasuredUnit],
    seeds: &[(usize, f32)],
    input: &RankInput,
    history: &HistorySignals,
) {
    let mut units: Vec<(f32, &[Touch])> = rows.iter().map(|row| (0.0, &row.touches[..])).collect();
    let mut weights = vec![0.0; input.documents.len()];
    for &(seed, weight) in seeds {
        units[seed].0 = weight;
        if weights[rows[seed].document] == 0.0
            && weights.iter().filter(|&&weight| weight > 0.0).count() < SEED_FILES
        {
            weights[rows[seed].document] = weight;
        }
    }
    let touches: Vec<Vec<Touch>> = input
        .documents
        .iter()
        .map(|document| history.of_file(&document.project_path).collect())
        .collect();
    let files: Vec<(f32, &[Touch])> =
        weights.into_iter().zip(touches.iter().map(Vec::as_slice)).collect();
    let (of_units, of_files) = (history.cochange(&units), history.cochange(&files));
    for (row, together) in rows.iter_mut().zip(of_units) {
        (row.signals.history_unit_cochange, row.signals.history_file_cochange) =
            (together, of_files[row.document]);
    }
}
