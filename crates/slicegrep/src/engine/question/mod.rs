//! The ranked routes: a question, a word list, and the slices related to an absent phrase.

mod context;
mod named_symbol;
mod semantic;
pub(super) mod stack_trace;
mod word_list;

pub(super) use context::QuestionContext;
use semantic::SemanticQuery;
pub(super) use word_list::answer_word_list;

use super::corpus::{Corpus, Loader};
use super::coverage;
use crate::error::Result;
use crate::files::FileId;
use crate::pack::Budget;
use crate::query::{LineMatcher, Matcher, Name, Query};
use crate::rank::{self, Order, Ranking, Required};
use crate::report::Findings;

pub(super) fn answer(
    corpus: &Corpus,
    query: &Query,
    context: &QuestionContext,
) -> Result<Findings> {
    let mut summary = coverage::of_terms(corpus, query.text, &context.question, &context.scan)?;
    let semantic = SemanticQuery::new(corpus, &context.question)?;
    summary.notes.extend(semantic.as_ref().and_then(SemanticQuery::note));
    Ok(Findings {
        ranking: rank(corpus, context, None, &[], semantic.as_ref())?,
        summary,
        ..Findings::default()
    })
}

/// Plain words that are absent as typed and near no name get the slices that have them.
pub(super) fn add_related(
    corpus: &Corpus,
    query: &Query,
    context: &QuestionContext,
    mut findings: Findings,
) -> Result<Findings> {
    if findings.ranking.candidates.is_empty()
        && query.is_plain_words()
        && Name::parse(query.text).is_none()
        && corpus.request.report.budget != Budget::Unlimited
    {
        findings.ranking = rank(corpus, context, Some(&Matcher::new(Vec::new())), &[], None)?;
    }
    Ok(findings)
}

/// Ranks the units of the best files and of `also`. With `exact`, only its lines are matches.
fn rank(
    corpus: &Corpus,
    context: &QuestionContext,
    exact: Option<&dyn LineMatcher>,
    also: &[FileId],
    semantic: Option<&SemanticQuery>,
) -> Result<Ranking> {
    let mut loader = Loader::new(corpus, exact, Some(&context.question));
    loader.load(&context.best_files(corpus, semantic))?;
    loader.load(also)?;
    let (boosts, frames) = stack_trace::find(corpus, &context.question, &mut loader)?;
    let required = if frames.is_empty() {
        named_symbol::required(corpus, context, &mut loader)?
    } else {
        Required::of_frames(frames, !context.question.is_written_up)
    };
    let (documents, _span) = (loader.documents, tracing::debug_span!("rank").entered());
    let input = context.rank_input(corpus, &documents, semantic, boosts);
    let mut candidates = rank::unit_candidates(&input, corpus.request.report.explain);
    rank::sort(&mut candidates, &documents);
    let mut ranking = Ranking { documents, candidates, required, order: Order::Value };
    if exact.is_some() {
        ranking.center_on_matches();
    }
    Ok(ranking)
}
