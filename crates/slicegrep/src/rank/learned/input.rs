//! What the learned ranker is given.

use super::files::FileRanking;
use super::history_signals::HistorySignals;
use crate::document::Document;
use crate::query::Question;
use crate::rank::Reason;
use crate::span::Span;

/// All that is known when units are ranked.
pub(crate) struct RankInput<'a> {
    pub documents: &'a [Document],
    pub question: &'a Question,
    pub files: &'a FileRanking,
    pub history: Option<HistorySignals<'a>>,
    /// For each document, the keys of its file's lines at HEAD, if history is on.
    pub committed: Vec<Option<Vec<u32>>>,
    /// For each document, each unit's cosine with the question, if there is an embedding model.
    pub nearness: Vec<Vec<f32>>,
    pub boosts: Vec<Boost>,
}

impl RankInput<'_> {
    pub(super) fn pointing(&self, document: usize, span: Span) -> impl Iterator<Item = &Boost> {
        self.boosts
            .iter()
            .filter(move |boost| boost.document == document && !span.within(boost.span).is_empty())
    }
}

/// Lines that a report points at outright, and what that adds to the logarithm of their odds.
/// Commits, which the model learns from, have no stack traces or paths to teach it this.
pub(crate) struct Boost {
    pub document: usize,
    pub span: Span,
    pub boost: f32,
    pub reason: Reason,
}
