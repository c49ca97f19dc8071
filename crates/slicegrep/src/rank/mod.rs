//! Stage two: turns the best files into scored offers of slices. Pure.

mod bm25;
mod lookup;
mod lookup_files;
mod objective;
mod question_files;
mod reason;
mod relevance;
mod units;

pub(crate) use lookup::{Lookup, definition_fit, format_string, suggestion};
pub(crate) use lookup_files::lookup_files;
pub(crate) use objective::Musts;
pub(crate) use question_files::FileRanking;
pub(crate) use reason::Reason;
pub(crate) use relevance::{exact_offers, rank_units};

use crate::document::Document;
use crate::span::Span;

/// A place worth showing. The packer decides whether, and with how many lines.
#[derive(Clone, Debug)]
pub(crate) struct Offer {
    pub document: usize,
    /// The line that every form of the slice holds.
    pub line: usize,
    pub focus: Focus,
    pub role: Role,
    /// The alternative that it answers.
    pub pattern: usize,
    pub score: f32,
    pub reasons: Vec<Reason>,
    /// Whether it holds a match, and is not merely related.
    pub exact: bool,
}

/// What surrounds an offer's line.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Focus {
    /// The definition with this index in the outline.
    Definition(usize),
    /// The function that holds the line.
    Holder,
    /// A few lines each side.
    Neighbourhood,
    Unit(Span),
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
    Related,
    Suggestion,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum Order {
    /// Best first, stopping when the matches run out.
    #[default]
    Rank,
    /// Scores are chances: fill the budget with the most chance for each token.
    Value,
}

#[derive(Default)]
pub(crate) struct Ranking {
    pub documents: Vec<Document>,
    /// Best first.
    pub offers: Vec<Offer>,
    pub musts: Musts,
    pub order: Order,
}

/// Best first. Ties go by path and line, so that the order never depends on how files were found.
pub(crate) fn sort(offers: &mut [Offer], documents: &[Document]) {
    let place = |offer: &Offer| {
        (documents[offer.document].file, documents[offer.document].number(offer.line))
    };
    offers.sort_by(|a, b| b.score.total_cmp(&a.score).then_with(|| place(a).cmp(&place(b))));
}
