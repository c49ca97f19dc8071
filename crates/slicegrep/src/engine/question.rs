//! The ranked routes: a question, and a word list.

use rayon::prelude::*;

use super::corpus::Corpus;
use super::meaning::SemanticQuery;
use super::{evidence, lookup, named, pointers, words};
use crate::document::Document;
use crate::error::Result;
use crate::files::FileId;
use crate::history::History;
use crate::options::Objective;
use crate::query::{LineMatcher, Matcher, Query, Question};
use crate::rank::{
    self, Candidate, Extent, FileRanking, HistorySignals, Order, RankInput, Ranking, Required, Role,
};
use crate::report::{Findings, SearchSummary};
use crate::scan::{MatchScan, TermScan};
use crate::span::Span;

/// Stage two reads this much for every `TOKENS_FOR_FILES` of the budget.
const FILES: usize = 32;
const BYTES: u64 = 2 << 20;
const TOKENS_FOR_FILES: usize = 4000;
const LARGEST_SCALE: usize = 8;
/// A word list also reads this many of the files with the best exact matches.
const EXACT_FILES: usize = 4;

/// Stage one of a ranked route.
pub(super) struct QuestionContext {
    pub question: Question,
    pub term_scan: TermScan,
    pub files: FileRanking,
    history: Option<History>,
}

impl QuestionContext {
    pub fn new(corpus: &Corpus, query: &Query) -> Result<QuestionContext> {
        let question = Question::parse(query.text);
        let (term_scan, history) =
            rayon::join(|| corpus.scan_terms(&question), || corpus.history());
        let term_scan = term_scan?;
        let signals = history.as_ref().map(|history| HistorySignals::new(history, &question));
        let files = FileRanking::new(corpus.tree, &term_scan, &question, signals.as_ref());
        Ok(QuestionContext { question, term_scan, files, history })
    }

    /// The best files by their words and by their meaning, with the question's hits.
    pub fn read(&self, corpus: &Corpus, semantic: Option<&SemanticQuery>) -> Result<Vec<Document>> {
        let scale = ((corpus.options.budget / TOKENS_FOR_FILES).clamp(1, LARGEST_SCALE)
            * corpus.depth)
            .min(LARGEST_SCALE);
        let files = self.files.files.iter().map(|file| file.file).take(FILES * scale);
        let mut best = corpus.within(files, BYTES * scale as u64);
        best.extend(semantic.map(SemanticQuery::proposed).unwrap_or_default());
        let mut documents = Vec::new();
        corpus.load(&mut documents, &best, &self.question)?;
        Ok(documents)
    }

    pub fn with_input<T>(
        &self,
        corpus: &Corpus,
        documents: &[Document],
        semantic: Option<&SemanticQuery>,
        work: impl FnOnce(&RankInput) -> T,
    ) -> T {
        let (question, history) = (&self.question, self.history.as_ref());
        let signals = history.map(|history| HistorySignals::new(history, question));
        let paths: Vec<&str> = documents.iter().map(|it| it.project_path.as_str()).collect();
        let committed =
            history.map(|history| corpus.committed_lines(history, &paths)).unwrap_or_default();
        work(&RankInput {
            documents,
            question,
            files: &self.files,
            history: signals.as_ref(),
            committed: &committed,
            nearness: &semantic.map(|it| it.nearness(corpus, documents)).unwrap_or_default(),
        })
    }

    /// Ranks the units of the best files and of `also`.
    fn rank(
        &self,
        corpus: &Corpus,
        also: &[FileId],
        semantic: Option<&SemanticQuery>,
    ) -> Result<Ranking> {
        let mut documents = self.read(corpus, semantic)?;
        corpus.load(&mut documents, also, &self.question)?;
        let (pointers, frames) = pointers::find(corpus, &self.question, &mut documents)?;
        let required = if frames.is_empty() {
            named::required(corpus, self, &mut documents)?
        } else {
            Required::of_frames(frames)
        };
        let score = |input: &RankInput| {
            rank::unit_candidates(input, &rank::measure(input), &pointers, corpus.options.explain)
        };
        let mut candidates = self.with_input(corpus, &documents, semantic, score);
        rank::sort(&mut candidates, &documents);
        Ok(Ranking { documents, candidates, required, order: Order::Value })
    }
}

pub(super) fn answer(corpus: &Corpus, query: &Query, context: QuestionContext) -> Result<Findings> {
    let (mut summary, inside_words) = words::summary(corpus, query, &context)?;
    if context.term_scan.files.is_empty()
        && let Some((matcher, scan)) = inside_words.filter(|(_, scan)| !scan.files.is_empty())
    {
        return lookup::answer(corpus, query, &matcher, &scan);
    }
    let semantic = SemanticQuery::new(corpus, &context.question)?;
    summary.notes.extend(semantic.as_ref().and_then(SemanticQuery::note));
    Ok(Findings { ranking: context.rank(corpus, &[], semantic.as_ref())?, summary })
}

/// For a short phrase that is absent as typed: slices that have its words, marked as related.
pub(super) fn relate(
    corpus: &Corpus,
    context: &QuestionContext,
    summary: SearchSummary,
) -> Result<Findings> {
    let mut ranking = if corpus.options.is_capped() {
        context.rank(corpus, &[], None)?
    } else {
        Ranking::default()
    };
    mark_matches(&mut ranking, &Matcher::new(Vec::new()));
    Ok(Findings { ranking, summary })
}

pub(super) fn answer_word_list(
    corpus: &Corpus,
    query: &Query,
    matcher: &Matcher,
    scan: &MatchScan,
) -> Result<Findings> {
    let options = corpus.options;
    let context = QuestionContext::new(corpus, query)?;
    let mut exact = lookup::files_to_read(corpus, scan, context.question.intent.asks_for_tests);
    if options.is_capped() {
        exact.truncate(
            if context.files.files.len() < FILES { FILES } else { EXACT_FILES }
                * corpus.depth.pow(2),
        );
    }
    let semantic = SemanticQuery::new(corpus, &context.question)?;
    let mut ranking = context.rank(corpus, &exact, semantic.as_ref())?;
    mark_matches(&mut ranking, matcher);
    let mut matching_lines = rank::exact_candidates(
        &ranking.documents,
        &ranking.candidates,
        matcher.patterns.len(),
        context.question.intent.asks_for_tests,
    );
    if !options.is_capped() || options.has_fixed_window() || options.fixed_strings {
        ranking.candidates = matching_lines;
        ranking.required = Required::default();
        ranking.order = Order::Rank;
    } else {
        if options.objective != Objective::Single {
            rank::sort(&mut matching_lines, &ranking.documents);
            ranking.required.add_samples(&ranking.candidates, &matching_lines, &ranking.documents);
        }
        // A match inside a longer word has no term, and so may be in no unit's candidate.
        ranking
            .candidates
            .extend(matching_lines.into_iter().filter(|candidate| candidate.score == 0.0));
    }
    rank::sort(&mut ranking.candidates, &ranking.documents);
    let mut summary = evidence::of_scan(corpus, matcher, scan, &ranking.documents);
    summary.notes.extend(semantic.as_ref().and_then(SemanticQuery::note));
    Ok(Findings { ranking, summary })
}

/// Replaces the question's hits by the exact ones, and marks the candidates that hold none as related.
fn mark_matches(ranking: &mut Ranking, matcher: &Matcher) {
    let find = |document: &mut Document| {
        document.hits = if matcher.patterns.is_empty() {
            Vec::new()
        } else {
            matcher.hits(document.text.as_str())
        };
    };
    ranking.documents.par_iter_mut().for_each(find);
    let Ranking { documents, candidates, required, .. } = ranking;
    for candidate in
        candidates.iter_mut().chain(&mut required.primary).chain(&mut required.supporting)
    {
        let Candidate { extent, line, document, .. } = *candidate;
        let span = if let Extent::Unit(span) = extent { span } else { Span::line(line) };
        let best =
            documents[document].hits_in(span).iter().rev().max_by_key(|hit| hit.patterns.len());
        (candidate.exact, candidate.line) = (best.is_some(), best.map_or(line, |hit| hit.line));
        if matches!(extent, Extent::Unit(_)) {
            candidate.role = if candidate.exact { Role::Match } else { Role::Related };
        }
    }
}
