//! Stage two: turns the best files into scored candidates of slices. Pure.

mod learned;
mod lookup;
mod lookup_files;
mod objective;
mod outline_order;
mod reason;
mod references;

#[cfg(feature = "training")]
pub(crate) use learned::Signals;
pub(crate) use learned::{
    Boost, FileRanking, HistorySignals, RankInput, Unit, exact_candidates, measure,
    unit_candidates, units,
};
pub(crate) use lookup::{Lookup, format_string, suggestion};
pub(crate) use lookup_files::lookup_files;
pub(crate) use objective::Required;
pub(crate) use outline_order::{OutlineItem, Relevance, file_items, map_items};
pub(crate) use reason::Reason;
pub(crate) use references::{Mentions, References};

use crate::document::Document;
use crate::span::Span;

/// A place worth showing. The packer decides whether, and with how many lines.
#[derive(Clone, Debug)]
pub(crate) struct Candidate {
    pub document: usize,
    /// The line that every form of the slice holds.
    pub line: usize,
    pub extent: Extent,
    pub role: Role,
    /// The alternative that it answers.
    pub pattern: usize,
    /// Orders the report.
    pub score: f32,
    /// For a unit, how likely it is to be needed.
    pub chance: f32,
    pub reasons: Vec<Reason>,
    /// Whether it holds a match, and is not merely related.
    pub exact: bool,
    /// What the model made of it, if that was asked for.
    pub explanation: Option<String>,
}

impl Candidate {
    pub fn at(document: usize, line: usize, reasons: Vec<Reason>) -> Candidate {
        let (extent, role) = (Extent::Neighbourhood, Role::Match);
        Candidate {
            document,
            line,
            extent,
            role,
            pattern: 0,
            score: 0.0,
            chance: 0.0,
            reasons,
            exact: true,
            explanation: None,
        }
    }

    /// Why it has its score.
    pub fn explain(&self) -> String {
        let weighed = || {
            self.reasons
                .iter()
                .map(|reason| format!("{reason} {:+.0}", reason.weight()))
                .collect::<Vec<_>>()
                .join(", ")
        };
        let why = self.explanation.clone().unwrap_or_else(weighed);
        if why.is_empty() { "a match".to_owned() } else { why }
    }
}

/// What surrounds a candidate's line.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Extent {
    /// The definition with this index in the outline.
    Definition(usize),
    /// The function that holds the line.
    Holder,
    /// A few lines each side.
    Neighbourhood,
    Unit(Span),
    /// Just these, as a location asks.
    Lines(Span),
}

/// The label in a slice's header.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Role {
    Definition,
    Declaration,
    Caller,
    Use,
    Test,
    Match,
    Frame,
    Related,
    Suggestion,
    Lines,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum Order {
    /// Best first, stopping when the matches run out.
    #[default]
    Rank,
    /// Scores are chances: fill the budget with the most chance for each token.
    Value,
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
    pub fn clear(&mut self) {
        (self.candidates, self.required) = Default::default();
    }
}

/// Best first. Ties go by path and line, so that the order never depends on how files were found.
pub(crate) fn sort(candidates: &mut [Candidate], documents: &[Document]) {
    let place = |candidate: &Candidate| {
        (documents[candidate.document].file, documents[candidate.document].number(candidate.line))
    };
    candidates.sort_by(|a, b| b.score.total_cmp(&a.score).then_with(|| place(a).cmp(&place(b))));
}
