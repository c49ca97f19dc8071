//! Signals from the definitions whose names the query spells exactly, as example code does.

use foldhash::HashMap;

use super::graph::Origin;
use super::input::RankInput;
use super::signals::MeasuredUnit;
use crate::files::Class;
use crate::span::Span;
use crate::syntax::{Definition, Kind};

/// The definitions that the graph is followed from, and the lines of each.
const SEEDS: usize = 8;
const SEED_LINES: usize = 200;

/// Returns the definitions that the query most likely means.
pub(super) fn describe<'a>(rows: &mut [MeasuredUnit], input: &RankInput<'a>) -> Vec<Origin<'a>> {
    let RankInput { documents, question, files, .. } = *input;
    let is_spelt = |definition: &&Definition| {
        definition.is_symbol()
            && !definition.test
            && question.spellings.contains_key(&definition.name)
    };
    let sources =
        || documents.iter().enumerate().filter(|(_, document)| document.class == Class::Source);
    let mut definers: HashMap<&str, f32> = HashMap::default();
    for definition in
        sources().flat_map(|(_, document)| &document.outline.definitions).filter(is_spelt)
    {
        *definers.entry(&definition.name).or_default() += 1.0;
    }
    // For the title, and for the whole query.
    let mut finder = question.set.finder();
    let mut worth = |name: &str, definers: f32| {
        let spelling = question.spellings[name];
        let term = files.weights.overlap(&mut finder, name).whole;
        let rarity =
            term.map_or(1.0, |term| files.weights.each[term] / question.terms[term].weight);
        let worth = spelling.as_name * rarity / definers;
        [worth * f32::from(spelling.in_title), worth * (spelling.count as f32).ln_1p()]
    };
    let worths: HashMap<&str, [f32; 2]> =
        definers.iter().map(|(&name, &count)| (name, worth(name, count))).collect();
    let worth = |definition: &Definition| {
        let weight = if definition.kind == Kind::Value { 0.3 } else { 1.0 };
        Some(definition)
            .filter(is_spelt)
            .and_then(|other| worths.get(&*other.name))
            .map_or([0.0; 2], |worths| worths.map(|worth| weight * worth))
    };

    let (mut of_files, mut seeds) = (vec![[0.0; 2]; documents.len()], Vec::new());
    for (at, document) in sources() {
        for definition in document.outline.definitions.iter().filter(is_spelt) {
            let [title, anywhere] = worth(definition);
            of_files[at] = [of_files[at][0] + title, of_files[at][1] + anywhere];
            let span = definition.span.within(Span::line(definition.line).widen(0, SEED_LINES));
            seeds.push(Origin {
                document: at,
                span,
                own: &definition.name,
                weight: title + anywhere,
            });
        }
    }
    let best = [0, 1].map(|at| of_files.iter().map(|worths| worths[at]).fold(0.5, f32::max));
    for MeasuredUnit { document, unit, signals, .. } in rows {
        let definitions = &documents[*document].outline.definitions;
        let own = unit.definition.map(|at| &definitions[at]);
        [signals.name_in_title, signals.name_spelt] = own.map_or([0.0; 2], worth);
        signals.name_parent_spelt = own
            .and_then(|definition| definition.parent)
            .map_or(0.0, |at| worth(&definitions[at]).iter().sum());
        [signals.name_file_defines_title, signals.name_file_defines_spelt] =
            [0, 1].map(|at| of_files[*document][at] / best[at]);
    }
    seeds.sort_by(|a, b| b.weight.total_cmp(&a.weight));
    seeds.truncate(SEEDS);
    let heaviest = seeds.first().map_or(1.0, |origin| origin.weight.max(f32::MIN_POSITIVE));
    seeds.iter_mut().for_each(|origin| origin.weight /= heaviest);
    seeds
}
