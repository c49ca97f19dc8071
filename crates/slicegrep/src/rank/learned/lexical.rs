//! Signals from the query's terms in a unit, in its definition and in their names.

use aho_corasick::AhoCorasick;

use super::bm25;
use super::signals::Signals;
use super::units::Unit;
use crate::document::Document;
use crate::query::{Hit, Question, Term};
use crate::span::Span;
use crate::syntax::{Definition, LineKind};
use crate::text::{Part, TermFinder, for_each_part, for_each_word};

/// The bytes of a usual unit and of a usual definition.
const USUAL_BYTES: [f32; 2] = [400.0, 1200.0];
const SUMMARY_LINES: usize = 5;
const MOST_TYPED: usize = 12;

/// Each term's weight in the question times its rarity. A term that occurs nowhere has none.
pub(super) struct Weights {
    pub each: Vec<f32>,
    pub total: f32,
}

/// What a name has in common with the question.
#[derive(Clone, Copy, Default)]
pub(super) struct Overlap {
    /// The share of the question's weight.
    pub coverage: f32,
    /// The share of the name's subwords.
    pub share: f32,
    /// The term that is the whole name.
    pub whole: Option<usize>,
}

impl Weights {
    pub fn new(question: &Question, holders: &[usize], all: usize) -> Weights {
        let weight = |(term, &n): (&Term, &usize)| {
            if n == 0 { 0.0 } else { term.weight * bm25::rarity(n, all) }
        };
        let each: Vec<f32> = question.terms.iter().zip(holders).map(weight).collect();
        Weights { total: each.iter().sum::<f32>().max(f32::MIN_POSITIVE), each }
    }

    /// Those of some terms alone.
    pub fn of(&self, question: &Question, is_kept: fn(&Term) -> bool) -> Weights {
        let kept = question
            .terms
            .iter()
            .zip(&self.each)
            .map(|(term, &weight)| if is_kept(term) { weight } else { 0.0 });
        let each: Vec<f32> = kept.collect();
        Weights { total: each.iter().sum::<f32>().max(f32::MIN_POSITIVE), each }
    }

    /// The share of the typed words that occur nowhere.
    pub fn missing(&self, question: &Question) -> f32 {
        let typed = question.terms.iter().zip(&self.each).filter(|(term, _)| term.word.is_some());
        typed.clone().filter(|(_, weight)| **weight == 0.0).count() as f32
            / typed.count().max(1) as f32
    }

    pub fn overlap(&self, finder: &mut TermFinder, name: &str) -> Overlap {
        let (mut terms, mut subwords, mut matched, mut whole) = (Vec::new(), 0, 0, None);
        for_each_word(name, |_, word| {
            for_each_part(word, |part, kind| {
                whole = finder.number(part);
                terms.extend(whole.filter(|term| !terms.contains(term)));
                subwords += usize::from(kind == Part::Subword);
                matched += usize::from(kind == Part::Subword && whole.is_some());
            });
        });
        let coverage = terms.iter().map(|&term| self.each[term]).sum::<f32>() / self.total;
        Overlap {
            coverage,
            share: if whole.is_some() && name.len() < 40 && matched == 0 {
                1.0
            } else {
                matched as f32 / subwords.max(1) as f32
            },
            whole,
        }
    }
}

/// The terms of some lines, each with its count.
struct Bag(Vec<(u16, f32)>);

impl Bag {
    fn of<'a>(hits: impl IntoIterator<Item = &'a Hit>) -> Bag {
        let mut terms: Vec<u16> =
            hits.into_iter().flat_map(|hit| hit.patterns.iter().copied()).collect();
        terms.sort_unstable();
        Bag(terms.chunk_by(PartialEq::eq).map(|same| (same[0], same.len() as f32)).collect())
    }

    fn terms(&self) -> impl Iterator<Item = usize> {
        self.0.iter().map(|&(term, _)| usize::from(term))
    }

    fn score(&self, weights: &Weights, length: f32) -> f32 {
        self.0
            .iter()
            .map(|&(term, count)| {
                weights.each[usize::from(term)] * bm25::frequency(count, length, 0.4)
            })
            .sum()
    }

    fn coverage(&self, weights: &Weights) -> f32 {
        self.terms().map(|term| weights.each[term]).sum::<f32>() / weights.total
    }
}

/// The terms of each of `units`, for their rarity among units.
pub(super) fn terms_of(document: &Document, unit: Unit) -> Vec<usize> {
    Bag::of(document.terms_in(unit.span)).terms().collect()
}

pub(super) struct Lexical<'a> {
    question: &'a Question,
    among_files: &'a Weights,
    among_units: &'a Weights,
    /// The weights of the title's terms alone, and of those written as code.
    title: Weights,
    names: Weights,
    /// Finds the weightiest words as they were typed, and has the share of each.
    typed: Option<(AhoCorasick, Vec<f32>)>,
}

/// The signals that all units of a definition share.
#[derive(Clone, Copy, Default)]
pub(super) struct Shared {
    score: f32,
    coverage: f32,
    pairs: f32,
    summary: [f32; 2],
    name: Overlap,
    name_as_code: f32,
    body: f32,
}

impl<'a> Lexical<'a> {
    pub fn new(
        question: &'a Question,
        among_files: &'a Weights,
        among_units: &'a Weights,
    ) -> Lexical<'a> {
        let mut typed: Vec<(&str, f32)> = question
            .terms
            .iter()
            .zip(&among_units.each)
            .filter_map(|(term, &weight)| {
                Some((
                    term.word.as_deref().filter(|word| word.len() > 3)?,
                    if weight > 0.0 { weight } else { 4.0 * term.weight },
                ))
            })
            .collect();
        typed.sort_by(|(_, a), (_, b)| b.total_cmp(a));
        typed.truncate(MOST_TYPED);
        let total: f32 = typed.iter().map(|(_, weight)| weight).sum();
        let finder = AhoCorasick::builder()
            .ascii_case_insensitive(true)
            .build(typed.iter().map(|(word, _)| word));
        Lexical {
            typed: finder
                .ok()
                .map(|finder| (finder, typed.iter().map(|(_, weight)| weight / total).collect())),
            question,
            among_files,
            among_units,
            title: among_units.of(question, |term| term.in_title),
            names: among_units.of(question, |term| term.is_name),
        }
    }

    pub fn of_definition(
        &self,
        document: &Document,
        definition: &Definition,
        finder: &mut TermFinder,
    ) -> Shared {
        let hits = document.terms_in(definition.span);
        if hits.is_empty() {
            return Shared::default();
        }
        let (bag, weights) = (Bag::of(hits), self.among_units);
        let doc = definition.doc;
        let summary = Bag::of(
            document.terms_in(Span::new(doc.start, doc.end.min(doc.start + SUMMARY_LINES))),
        );
        let is_typed = |term: &usize| self.question.terms[*term].word.is_some();
        let typed = (0..self.question.terms.len()).filter(is_typed).count().max(1);
        Shared {
            score: bag
                .score(weights, document.lines(definition.span).len() as f32 / USUAL_BYTES[1]),
            coverage: bag.coverage(weights),
            pairs: self.pairs(hits),
            summary: [
                summary.coverage(weights),
                summary.terms().filter(is_typed).count() as f32 / typed as f32,
            ],
            name: weights.overlap(finder, &definition.name),
            name_as_code: self.names.overlap(finder, &definition.name).coverage,
            body: Bag::of(
                hits.iter().filter(|hit| document.outline.lines[hit.line] == LineKind::Code),
            )
            .score(
                weights,
                (document.lines(definition.span).len()
                    - document.lines(doc.within(definition.span)).len()) as f32
                    / USUAL_BYTES[1],
            ),
        }
    }

    /// Scores are left absolute: `measure` makes them relative.
    pub fn describe(
        &self,
        signals: &mut Signals,
        document: &Document,
        unit: Unit,
        own: Option<Shared>,
        parent: Shared,
    ) {
        let (hits, weights) = (document.terms_in(unit.span), self.among_units);
        if !hits.is_empty() {
            let (bag, length) =
                (Bag::of(hits), document.lines(unit.span).len() as f32 / USUAL_BYTES[0]);
            let in_code =
                hits.iter().filter(|hit| document.outline.lines[hit.line] == LineKind::Code);
            let heaviest = |terms: &mut dyn Iterator<Item = usize>| {
                terms.map(|term| weights.each[term]).fold(f32::MIN_POSITIVE, f32::max)
            };
            signals.text_unit = bag.score(self.among_files, length);
            signals.text_unit_local = bag.score(weights, length);
            signals.text_coverage = bag.coverage(weights);
            signals.text_code_coverage = Bag::of(in_code).coverage(weights);
            signals.text_title_coverage = bag.coverage(&self.title);
            signals.text_name_coverage = bag.coverage(&self.names);
            signals.text_rarest =
                heaviest(&mut bag.terms()) / heaviest(&mut (0..weights.each.len()));
            signals.text_hit_lines = hits.len() as f32;
            signals.proximity_line = hits.iter().map(|hit| self.of_line(hit)).fold(0.0, f32::max);
            signals.proximity_pairs = self.pairs(hits);
        }
        if let Some((finder, shares)) = &self.typed {
            let found = finder
                .find_overlapping_iter(document.lines(unit.span))
                .fold(0, |found, word| found | 1 << word.pattern().as_usize());
            signals.text_as_typed = shares
                .iter()
                .enumerate()
                .filter(|(at, _)| found >> at & 1 == 1)
                .map(|(_, share)| share)
                .sum();
        }
        let alone = || Shared {
            score: signals.text_unit_local,
            coverage: signals.text_coverage,
            pairs: signals.proximity_pairs,
            ..Shared::default()
        };
        let own = own.unwrap_or_else(alone);
        let whole =
            |name: Overlap| name.whole.map_or(0.0, |term| weights.each[term] / weights.total);
        signals.text_definition = own.score;
        signals.text_definition_coverage = own.coverage;
        signals.text_parent_coverage = parent.coverage;
        [signals.text_summary_coverage, signals.text_summary_words] = own.summary;
        signals.proximity_definition_pairs = own.pairs;
        signals.name_coverage = own.name.coverage;
        signals.name_share = own.name.share;
        signals.name_code_coverage = own.name_as_code;
        signals.text_body = own.body;
        signals.name_whole = whole(own.name);
        signals.name_as_code =
            own.name.whole.map_or(0.0, |term| self.names.each[term] / self.names.total);
        signals.name_parent_coverage = parent.name.coverage;
        signals.name_parent_whole = whole(parent.name);
    }

    /// The coverage by one line.
    pub fn of_line(&self, hit: &Hit) -> f32 {
        let terms = &hit.patterns[..hit.patterns.len().min(32)];
        let distinct = terms.iter().enumerate().filter(|(at, term)| !terms[..*at].contains(term));
        distinct.map(|(_, &term)| self.among_units.each[usize::from(term)]).sum::<f32>()
            / self.among_units.total
    }

    fn pairs(&self, hits: &[Hit]) -> f32 {
        let wanted = &self.question.pairs;
        let mut found: Vec<usize> = Vec::new();
        for pair in hits.iter().flat_map(|hit| hit.patterns.windows(2)) {
            found.extend(
                wanted.binary_search(&(pair[0], pair[1])).ok().filter(|at| !found.contains(at)),
            );
        }
        found.len() as f32 / wanted.len().max(1) as f32
    }
}
