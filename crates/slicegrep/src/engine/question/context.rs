//! Stage one of a ranked route, and what the learned ranker is given.

use super::semantic::SemanticQuery;
use crate::document::Document;
use crate::engine::corpus::Corpus;
use crate::error::Result;
use crate::files::FileId;
use crate::history::{Depth, History};
use crate::query::{Query, Question};
use crate::rank::{Boost, FileRanking, HistorySignals, RankInput};
use crate::scan::TermScan;

/// What stage two reads for each step of `Limits::question_scale`.
pub(super) const FILES: usize = 32;
const BYTES: u64 = 2 << 20;

pub(crate) struct QuestionContext {
    pub question: Question,
    pub scan: TermScan,
    pub files: FileRanking,
    history: Option<History>,
}

impl QuestionContext {
    pub fn new(corpus: &Corpus, query: &Query) -> Result<QuestionContext> {
        let question = Question::parse(query.text);
        let (scan, history) =
            rayon::join(|| corpus.scan_terms(&question), || corpus.history(&Depth::RECENT));
        let (scan, signals) =
            (scan?, history.as_ref().map(|history| HistorySignals::new(history, &question)));
        let files = FileRanking::new(corpus.tree, &scan, &question, signals.as_ref());
        Ok(QuestionContext { question, scan, files, history })
    }

    /// By their words and by their meaning.
    pub fn best_files(&self, corpus: &Corpus, semantic: Option<&SemanticQuery>) -> Vec<FileId> {
        let scale = corpus.limits.question_scale;
        let files = self.files.files.iter().map(|file| file.file).take(FILES * scale);
        let mut best = corpus.within(files, BYTES * scale as u64);
        best.extend(semantic.map(SemanticQuery::proposed).unwrap_or_default());
        best
    }

    pub fn rank_input<'a>(
        &'a self,
        corpus: &Corpus,
        documents: &'a [Document],
        semantic: Option<&SemanticQuery>,
        boosts: Vec<Boost>,
    ) -> RankInput<'a> {
        let (question, history) = (&self.question, self.history.as_ref());
        let paths: Vec<&str> =
            documents.iter().map(|document| document.project_path.as_str()).collect();
        RankInput {
            documents,
            question,
            boosts,
            files: &self.files,
            history: history.map(|history| HistorySignals::new(history, question)),
            committed: history
                .filter(|_| corpus.tree.snapshot().is_none())
                .map(|history| history.committed_lines(&paths, corpus.store.as_ref()))
                .unwrap_or_default(),
            nearness: semantic
                .map(|semantic| semantic.nearness(corpus, documents))
                .unwrap_or_default(),
        }
    }
}
