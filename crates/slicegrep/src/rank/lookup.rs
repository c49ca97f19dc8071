//! Scores the matching lines of a look-up. A score is the sum of its reasons' weights.

use std::cmp::Reverse;

use super::{Candidate, Extent, Reason, Role};
use crate::document::Document;
use crate::files::Class;
use crate::languages::component_name;
use crate::query::{Fit, Hit, Name, Pattern};
use crate::span::Span;
use crate::syntax::{Definition, Kind, LineKind};
use crate::text::word_around;

/// Matches this close count as standing together.
const NEARBY: usize = 8;
/// An alternative is rare when it has under this share of all matches.
const RARE_SHARE: f32 = 0.2;

pub(crate) struct Lookup<'a> {
    pub patterns: &'a [Pattern],
    /// Matching lines of each alternative in the whole search.
    pub totals: &'a [usize],
    pub asks_for_tests: bool,
}

impl Reason {
    pub(super) fn weight(self) -> f32 {
        match self {
            Reason::Definition => 40.0,
            Reason::ExactName => 60.0,
            Reason::NearMiss | Reason::FormatString | Reason::StackFrame => 80.0,
            // These describe what the learned ranker saw, and add nothing to a look-up's sum.
            Reason::Referenced
            | Reason::Semantic
            | Reason::SimilarCommit
            | Reason::RecentlyChanged
            | Reason::Uncommitted
            | Reason::PathMentioned => 0.0,
            Reason::CoOccurrence => 14.0,
            Reason::AllPatterns => 10.0,
            Reason::WholeWord => 30.0,
            Reason::Call => 8.0,
            Reason::RareTerms => 6.0,
            Reason::FileName => 3.0,
            Reason::MultiMatch(matches) => (matches as f32).ln().min(2.0),
            Reason::DeclarationOnly => -25.0,
            Reason::TestDemoted => -32.0,
            Reason::VendorDemoted => -50.0,
            Reason::ExampleDemoted => -28.0,
            Reason::ProseDemoted => -36.0,
            Reason::MostlyComments => -14.0,
            Reason::ImportOnly => -20.0,
        }
    }
}

/// Keeps every score above zero.
const BASE: f32 = 70.0;
/// For a name typed in the case in which it is written.
const SAME_CASE: f32 = 12.0;
/// The definition of a longer name ranks below uses of the very name.
const LONGER_NAME: f32 = 10.0;

/// How well `pattern` picks out `definition`.
fn definition_fit(pattern: &Pattern, document: &Document, definition: &Definition) -> Fit {
    if !definition.is_symbol() {
        return Fit::None;
    }
    if let Some(name) = pattern.name.as_ref().filter(|name| name.owner.is_some())
        && name.is_defined_by(definition, &document.project_path)
    {
        return if name.member == definition.name { Fit::Exact } else { Fit::Whole };
    }
    let is_component = definition.parent.is_none()
        && definition.kind == Kind::Module
        && component_name(&document.project_path).is_some();
    if is_component
        && pattern
            .name
            .as_ref()
            .is_some_and(|name| name.is_member(&definition.name.replace('-', "")))
    {
        return Fit::Exact;
    }
    let line = document.line(definition.line);
    let places = line.match_indices(&definition.name).take(4).map(|(at, name)| at..at + name.len());
    let words = places.filter(|place| word_around(line, place.clone()) == *place);
    // Later on its line, the name may be another's member, which it calls.
    let is_own = |(nth, place): &(usize, std::ops::Range<usize>)| {
        *nth == 0 || !line[..place.start].ends_with(['.', ':', '>'])
    };
    words
        .enumerate()
        .filter(is_own)
        .map(|(_, place)| pattern.fit(line, place))
        .max()
        .unwrap_or_default()
}

impl Lookup<'_> {
    /// One candidate for each of `hits`, at most `most`, definitions never among those dropped.
    pub fn candidates(
        &self,
        index: usize,
        document: &Document,
        hits: &[Hit],
        most: usize,
    ) -> Vec<Candidate> {
        let definitions = &document.outline.definitions;
        let mut by_line: Vec<(usize, usize)> =
            definitions.iter().map(|definition| definition.line).zip(0..).collect();
        by_line.sort_unstable();
        let mut candidates = Vec::new();
        for (at, hit) in hits.iter().enumerate() {
            let here = by_line[by_line.partition_point(|&(line, _)| line < hit.line)..].iter();
            let fit = |at: usize, pattern: u16| {
                (
                    definition_fit(
                        &self.patterns[usize::from(pattern)],
                        document,
                        &definitions[at],
                    ),
                    at,
                    pattern,
                )
            };
            // `TestParse` is a test of `parse`, and no definition of it.
            let is_test = !self.asks_for_tests && document.is_test_at(hit.line);
            let least = if is_test { Fit::Whole } else { Fit::Part };
            let here = here.take_while(|&&(line, _)| line == hit.line).take(8);
            let fits =
                here.flat_map(|&(_, at)| hit.patterns.iter().map(move |&pattern| fit(at, pattern)));
            let defined =
                fits.filter(|(fit, ..)| *fit >= least).min_by_key(|&(fit, ..)| Reverse(fit));
            if at < most
                || defined.is_some_and(|(fit, ..)| fit >= Fit::Whole && candidates.len() < 2 * most)
            {
                let nearby = &hits[at.saturating_sub(NEARBY)..hits.len().min(at + NEARBY + 1)];
                candidates.push(self.candidate(index, document, hit, nearby, defined));
            }
        }
        candidates
    }

    fn candidate(
        &self,
        index: usize,
        document: &Document,
        hit: &Hit,
        nearby: &[Hit],
        defined: Option<Defined>,
    ) -> Candidate {
        let mut candidate = Candidate::at(index, hit.line, Vec::new());
        candidate.alternative =
            usize::from(defined.map_or(hit.patterns[0], |(.., pattern)| pattern));
        match defined {
            Some((fit, definition, _)) => {
                describe_definition(&mut candidate, document, definition, fit);
                candidate.score -= if fit == Fit::Part { LONGER_NAME } else { 0.0 };
            }
            None => self.describe_use(&mut candidate, document, hit),
        }

        let window = Span::line(hit.line).widen(NEARBY, NEARBY);
        let nearby = nearby.iter().filter(|other| window.contains(other.line));
        let mut present: Vec<u16> =
            nearby.clone().flat_map(|other| other.patterns.iter().copied()).collect();
        present.sort_unstable();
        present.dedup();
        candidate.reasons.extend(Reason::of_matches(
            present.len(),
            self.patterns.len(),
            nearby.count(),
        ));
        let all: usize = self.totals.iter().sum();
        if hit
            .patterns
            .iter()
            .any(|&pattern| (self.totals[usize::from(pattern)] as f32) < RARE_SHARE * all as f32)
        {
            candidate.reasons.push(Reason::RareTerms);
        }
        candidate.reasons.extend(Reason::of_place(document, hit.line, self.asks_for_tests));
        candidate.score += BASE
            + total(&candidate.reasons)
            + Reason::CoOccurrence.weight() / 2.0 * present.len().saturating_sub(2) as f32;
        candidate
    }

    fn describe_use(&self, candidate: &mut Candidate, document: &Document, hit: &Hit) {
        let (line, pattern) = (document.line(hit.line), &self.patterns[candidate.alternative]);
        let words: Vec<_> = pattern
            .matches(line)
            .filter(|range| word_around(line, range.clone()) == *range)
            .collect();
        let is_called =
            words.iter().any(|word| line[word.end..].trim_start_matches('!').starts_with('('));
        let kind = document.outline.lines[hit.line];
        candidate.reasons.extend((!words.is_empty()).then_some(Reason::WholeWord));
        if words.iter().any(|word| pattern.text.contains(&line[word.clone()])) {
            candidate.score += SAME_CASE;
        }
        match kind {
            LineKind::Comment => candidate.reasons.push(Reason::MostlyComments),
            LineKind::Import => candidate.reasons.push(Reason::ImportOnly),
            _ if words.is_empty()
                || pattern.name.is_none()
                || matches!(document.class, Class::Prose | Class::Data) => {}
            _ => {
                candidate.reasons.extend(is_called.then_some(Reason::Call));
                candidate.role = match (document.is_test_at(hit.line), is_called) {
                    (true, _) => Role::Test,
                    (false, true) => Role::Caller,
                    (false, false) => Role::Use,
                };
            }
        }
        if self.asks_for_tests && document.is_test_at(hit.line) {
            candidate.score += 1.0;
        }
    }
}

/// A candidate of a definition that `name` was probably meant to be.
pub(crate) fn suggestion(
    index: usize,
    document: &Document,
    definition: usize,
    name: &Name,
) -> Candidate {
    let defined = &document.outline.definitions[definition];
    let mut candidate = Candidate::at(index, defined.line, vec![Reason::NearMiss]);
    describe_definition(&mut candidate, document, definition, Fit::Part);
    candidate.reasons.extend(Reason::of_place(document, defined.line, false));
    let is_owned =
        name.owner.is_some() && name.is_owned(&defined.qualified, &document.project_path);
    let score =
        BASE + candidate.score + total(&candidate.reasons) + if is_owned { SAME_CASE } else { 0.0 };
    Candidate { role: Role::Suggestion, exact: false, score, ..candidate }
}

/// A candidate of a line whose format string accounts for `letters` of a message.
pub(crate) fn format_string(
    index: usize,
    document: &Document,
    line: usize,
    letters: usize,
) -> Candidate {
    let mut candidate = Candidate::at(index, line, vec![Reason::FormatString]);
    candidate.reasons.extend(Reason::of_place(document, line, false));
    candidate.reasons.extend(
        (document.outline.lines[line] == LineKind::Comment).then_some(Reason::MostlyComments),
    );
    Candidate {
        score: BASE + candidate.score + total(&candidate.reasons) + letters as f32,
        ..candidate
    }
}

fn total(reasons: &[Reason]) -> f32 {
    reasons.iter().map(|reason| reason.weight()).sum()
}

/// A fit, the definition's index and the alternative's number.
type Defined = (Fit, usize, u16);

fn describe_definition(candidate: &mut Candidate, document: &Document, index: usize, fit: Fit) {
    let definition = &document.outline.definitions[index];
    candidate.extent = Extent::Definition(index);
    candidate.role = if definition.declaration { Role::Declaration } else { Role::Definition };
    candidate.reasons.push(Reason::Definition);
    candidate.reasons.extend((fit >= Fit::Whole).then_some(Reason::ExactName));
    candidate.reasons.extend(definition.declaration.then_some(Reason::DeclarationOnly));
    let stem = document
        .project_path
        .rsplit('/')
        .next()
        .and_then(|name| name.split('.').next())
        .unwrap_or("");
    if stem.replace('_', "").eq_ignore_ascii_case(&definition.name.replace('_', "")) {
        candidate.reasons.push(Reason::FileName);
    }
    candidate.score +=
        prominence(document, definition) + if fit == Fit::Exact { SAME_CASE } else { 0.0 };
}

/// Among definitions of one name: types before functions before fields and locals, large before small.
fn prominence(document: &Document, definition: &Definition) -> f32 {
    let parent = definition.parent.map(|parent| document.outline.definitions[parent].kind);
    let standing = match (definition.kind, parent) {
        (_, Some(Kind::Function)) => -14.0,
        (Kind::Value, Some(Kind::Type)) => -16.0,
        (Kind::Module, _) => -10.0,
        (Kind::Value, _) => -4.0,
        (Kind::Type, None | Some(Kind::Module)) => 4.0,
        (_, None) => 1.0,
        _ => 0.0,
    };
    standing + (definition.span.len() as f32).ln()
}
