//! Hands the trainer the very signals that a search would rank by.

use std::path::Path;

use super::Searcher;
use super::corpus::{Corpus, Loader};
use super::indexing::CacheUpdate;
use super::question::{QuestionContext, stack_trace};
use super::{diff, guesses, revisions, route};
use crate::error::Result;
use crate::files::{FileTree, Root};
use crate::layout::Cost;
use crate::options::{Options, View};
use crate::query::Query;
use crate::rank::{Signals, matches, measure};
use crate::request::Request;

/// In the order of a row.
pub const SIGNAL_NAMES: &[&str] = Signals::NAMES;

/// The candidate units of one search.
#[derive(Default)]
pub struct Candidates {
    /// As the report would print them.
    pub files: Vec<String>,
    /// For each unit: its file's position, its first and last line, its tokens, and its signals.
    pub rows: Vec<f32>,
}

/// Runs the ranked route up to the model.
pub fn candidates(
    searcher: &Searcher,
    path: &Path,
    text: &str,
    options: &Options,
) -> Result<Candidates> {
    let mut request = Request::new(options)?;
    revisions::resolve(path, options, &mut request)?;
    let tree = FileTree::walk(Root::resolve(path, text, &request.files)?, &request.files)?;
    let corpus = Corpus::new(&tree, &request, &searcher.caches)?;
    let context = QuestionContext::new(&corpus, &Query::parse(text, request.pattern)?)?;
    let mut loader = Loader::new(&corpus, None, Some(&context.question));
    loader.load(&context.best_files(&corpus, None))?;
    let (boosts, _) = stack_trace::find(&corpus, &context.question, &mut loader)?;
    let documents = loader.documents;
    let mut candidates = Candidates {
        files: documents.iter().map(|document| document.path.clone()).collect(),
        rows: Vec::new(),
    };
    for row in measure(&context.rank_input(&corpus, &documents, None, boosts)) {
        let (document, span) = (&documents[row.document], row.unit.span);
        let tokens = Cost::of(document.lines(span).trim_end()).budget();
        candidates.rows.extend(
            [row.document, document.number(span.start), document.offset + span.end, tokens]
                .map(|n| n as f32),
        );
        candidates.rows.extend(row.signals.values());
    }
    CacheUpdate::left_by(corpus, false).map(|update| update.run(true, &|_| true));
    Ok(candidates)
}

/// An unchanged file that the uncommitted work may concern.
#[derive(serde::Serialize)]
pub struct RelatedCandidate {
    /// Below the project's root.
    pub path: String,
    /// Tests and source are ranked apart.
    pub is_test: bool,
    /// In the order of the weights.
    pub signals: Vec<f32>,
}

/// Runs the review of the repository at `folder` up to the ranking of its related files.
pub fn related_candidates(searcher: &Searcher, folder: &Path) -> Result<Vec<RelatedCandidate>> {
    let options = Options { view: View::Diff, ..Options::default() };
    let mut request = Request::new(&options)?;
    let Some(comparison) = revisions::resolve(folder, &options, &mut request)? else {
        return Ok(Vec::new());
    };
    let tree = FileTree::walk(Root::resolve(folder, "", &request.files)?, &request.files)?;
    let corpus = Corpus::new(&tree, &request, &searcher.caches)?;
    let measured = diff::measure_related(&corpus, &comparison)?.into_iter();
    let candidate = |found: crate::rank::related::MeasuredFile| RelatedCandidate {
        path: tree.project_path(found.file),
        is_test: found.is_test,
        signals: found.signals.to_vec(),
    };
    Ok(measured.map(candidate).collect())
}

/// A line that matches a list of names.
#[derive(serde::Serialize)]
pub struct MatchCandidate {
    /// Below the project's root.
    pub path: String,
    /// From 1.
    pub line: usize,
    /// In the order of the weights.
    pub signals: Vec<f32>,
}

/// Runs the search of `folder` for the list `pattern` up to the ranking of its lines.
pub fn match_candidates(
    searcher: &Searcher,
    folder: &Path,
    pattern: &str,
) -> Result<Vec<MatchCandidate>> {
    let request = Request::new(&Options {
        auto_budget: true,
        cache: crate::Cache::Off,
        ..Options::default()
    })?;
    let tree = FileTree::walk(Root::resolve(folder, "", &request.files)?, &request.files)?;
    let corpus = Corpus::new(&tree, &request, &searcher.caches)?;
    let Some((matcher, scan)) =
        route::best_reading(&corpus, &Query::parse(pattern, request.pattern)?)?
    else {
        return Ok(Vec::new());
    };
    let (documents, _) = guesses::likeliest_lines(&corpus, &matcher, &scan)?;
    let candidate = |found: matches::Measured| MatchCandidate {
        path: documents[found.document].project_path.clone(),
        line: documents[found.document].number(found.line),
        signals: found.signals.to_vec(),
    };
    Ok(matches::measure(&documents, &matcher.patterns, &scan).into_iter().map(candidate).collect())
}

/// The vector that the model in `folder` gives each of `texts`, for comparing with Model2Vec's own.
pub fn vectors(folder: &Path, texts: &[String]) -> std::result::Result<Vec<Vec<f32>>, String> {
    let model = crate::dense::Model::load(folder)?;
    Ok(texts.iter().map(|text| model.encode(text)).collect())
}
