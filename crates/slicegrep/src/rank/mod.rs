//! Stage two: turns the best files into scored candidates of slices. Pure.

mod boilerplate;
mod groups;
mod learned;
mod lookup;
mod lookup_files;
pub(crate) mod matches;
mod objective;
mod outline_order;
mod reason;
mod references;
pub(crate) mod related;
mod relevance;

pub(crate) use groups::Group;
pub(crate) use learned::{
    Boost, FileRanking, HistorySignals, RankInput, Unit, exact_candidates, frequency, rarity,
    unit_candidates, units,
};
#[cfg(feature = "training")]
pub(crate) use learned::{Signals, measure};
pub(crate) use lookup::{Lookup, format_string, suggestion};
pub(crate) use lookup_files::lookup_files;
pub(crate) use objective::Required;
pub(crate) use outline_order::{OutlineItem, file_items, map_items};
pub(crate) use reason::Reason;
pub(crate) use references::{Mentions, References};
pub(crate) use relevance::Relevance;

use crate::document::Document;
use crate::options::Objective;
use crate::span::Span;

/// A place worth showing. The packer decides whether, and with how many lines.
#[derive(Clone, Debug, Default)]
pub(crate) struct Candidate {
    pub document: usize,
    /// The line that every form of the slice holds.
    pub line: usize,
    pub extent: Extent,
    pub role: Role,
    /// The alternative that it answers.
    pub alternative: usize,
    /// Orders the report.
    pub score: f32,
    /// For a unit, how likely it is to be needed.
    pub chance: f32,
    pub reasons: Vec<Reason>,
    /// Whether it holds a match, and is not merely related.
    pub exact: bool,
    /// It gets a slice only when nothing else does.
    pub is_boilerplate: bool,
    /// It is boilerplate only for being imports, which a change to its file may need.
    pub is_imports: bool,
    /// The best unit of one of the likeliest files for a question that explores.
    pub leads_file: bool,
    /// What the model made of it, if that was asked for.
    pub explanation: Option<String>,
}

impl Candidate {
    pub fn at(document: usize, line: usize, reasons: Vec<Reason>) -> Candidate {
        Candidate { document, line, reasons, exact: true, ..Candidate::default() }
    }

    /// Its unit, or else its one line.
    pub fn lines(&self) -> Span {
        if let Extent::Unit(span) = self.extent { span } else { Span::line(self.line) }
    }

    /// Why it has its score.
    pub fn explain(&self) -> String {
        let weighed = self.reasons.iter().map(|reason| format!("{reason} {:+.0}", reason.weight()));
        let why =
            self.explanation.clone().unwrap_or_else(|| weighed.collect::<Vec<_>>().join(", "));
        if why.is_empty() { "a match".to_owned() } else { why }
    }
}

/// What surrounds a candidate's line.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum Extent {
    /// The definition with this index in the outline.
    Definition(usize),
    /// The function that holds the line.
    Holder,
    /// A few lines each side.
    #[default]
    Neighbourhood,
    Unit(Span),
    /// Just these, as a location asks.
    Lines(Span),
}

/// The label in a slice's header.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, strum::Display)]
#[strum(serialize_all = "snake_case")]
pub(crate) enum Role {
    Definition,
    Declaration,
    Caller,
    Use,
    Test,
    #[default]
    Match,
    Frame,
    Related,
    #[strum(to_string = "did you mean")]
    Suggestion,
    /// The one definition of the name in the package that it is imported from.
    #[strum(to_string = "possible definition")]
    Namesake,
    Lines,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum Order {
    /// Best first, stopping when the matches run out.
    #[default]
    Rank,
    /// By `chance` for each token.
    Value,
    /// The likeliest places for a list of guessed names, by `chance`.
    Guesses,
    /// Locations, in the order in which they were given.
    Given,
}

#[derive(Default)]
pub(crate) struct Ranking {
    pub documents: Vec<Document>,
    /// Best first.
    pub candidates: Vec<Candidate>,
    pub required: Required,
    pub order: Order,
}

impl Ranking {
    /// Exact matches, best first, with what `objective` requires of them.
    pub fn of_matches(
        documents: Vec<Document>,
        mut candidates: Vec<Candidate>,
        objective: Objective,
    ) -> Ranking {
        sort(&mut candidates, &documents);
        let required = Required::choose(&candidates, &documents, objective);
        Ranking { documents, candidates, required, order: Order::Rank }
    }

    /// Makes plain matches of the candidates at these positions, which only spell the name.
    pub fn demote(&mut self, positions: &[usize], objective: Objective) {
        if positions.is_empty() {
            return;
        }
        for &at in positions {
            let candidate = &mut self.candidates[at];
            candidate.role = Role::Match;
            candidate.score += Reason::MostlyComments.weight();
        }
        sort(&mut self.candidates, &self.documents);
        self.required.supporting =
            Required::choose(&self.candidates, &self.documents, objective).supporting;
    }

    /// Moves each candidate's line to its best exact match, and marks those without one as related.
    pub fn center_on_matches(&mut self) {
        let Ranking { documents, candidates, required, .. } = self;
        for candidate in
            candidates.iter_mut().chain(&mut required.primary).chain(&mut required.supporting)
        {
            let hits = documents[candidate.document].hits_in(candidate.lines());
            let best = hits.iter().rev().max_by_key(|hit| hit.patterns.len());
            (candidate.exact, candidate.line) =
                (best.is_some(), best.map_or(candidate.line, |hit| hit.line));
            if matches!(candidate.extent, Extent::Unit(_)) {
                candidate.role = if candidate.exact { Role::Match } else { Role::Related };
            }
        }
    }
}

/// Best first. Ties go by path and line, so that the order never depends on how files were found.
pub(crate) fn sort(candidates: &mut [Candidate], documents: &[Document]) {
    let place = |candidate: &Candidate| {
        (documents[candidate.document].file, documents[candidate.document].number(candidate.line))
    };
    candidates.sort_by(|a, b| b.score.total_cmp(&a.score).then_with(|| place(a).cmp(&place(b))));
}
