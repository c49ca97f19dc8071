//! What the model, if there is one, adds to a ranked search.

use std::sync::Arc;

use rayon::prelude::*;

use crate::dense::{Model, nearest_files};
use crate::document::Document;
use crate::engine::corpus::Corpus;
use crate::error::Result;
use crate::files::{Class, FileId};
use crate::query::Question;
use crate::rank;

/// The nearest files are read besides those that the words chose.
const PROPOSED_FILES: usize = 6;
const PROPOSED_BYTES: u64 = 400 << 10;
/// A long report's vector is that of its weightiest words.
const MOST_WORDS: usize = 24;

/// A question as a vector, and the files that are near it.
pub(crate) struct SemanticQuery {
    model: Arc<Model>,
    vector: Vec<f32>,
    /// `None` until the tree's sketches are built.
    proposed: Option<Vec<FileId>>,
}

impl SemanticQuery {
    /// `None` without a model, or if it knows none of the words.
    pub fn new(corpus: &Corpus, question: &Question) -> Result<Option<SemanticQuery>> {
        SemanticQuery::unproposed(corpus, question)?
            .map(|semantic| semantic.propose(corpus, question))
            .transpose()
    }

    /// As `new`, without the pass over the whole tree.
    pub fn unproposed(corpus: &Corpus, question: &Question) -> Result<Option<SemanticQuery>> {
        let Some(model) = corpus.dense()?.model.clone() else { return Ok(None) };
        let vector = model
            .embed(question.terms.iter().filter_map(|term| term.word.as_deref()).take(MOST_WORDS));
        let is_known = vector.iter().any(|&value| value != 0.0);
        Ok(is_known.then_some(SemanticQuery { model, vector, proposed: None }))
    }

    fn propose(self, corpus: &Corpus, question: &Question) -> Result<SemanticQuery> {
        let is_wanted = |&file: &FileId| match Class::of(&corpus.tree.project_path(file)) {
            Class::Test => question.intent.asks_for_tests,
            class => class == Class::Source,
        };
        let choose = |files: Vec<FileId>| {
            // Whoever searches nothing but examples, tests or vendored code is after those.
            let takes_any = !files.iter().any(is_wanted);
            let files = files.into_iter().filter(|file| takes_any || is_wanted(file));
            corpus.within(files.take(PROPOSED_FILES), PROPOSED_BYTES)
        };
        let proposed = nearest_files(
            &self.model,
            &self.vector,
            corpus.tree,
            corpus.dense()?.sketches.as_ref(),
        )
        .map(choose);
        Ok(SemanticQuery { proposed, ..self })
    }

    pub fn proposed(&self) -> &[FileId] {
        self.proposed.as_deref().unwrap_or_default()
    }

    pub fn note(&self) -> Option<String> {
        self.proposed.is_none().then(|| "the model only re-ranked what the words found: this tree's vectors are not built yet (slicegrep --index builds them)".into())
    }

    /// For each document, how near each of its units is.
    pub fn nearness(&self, corpus: &Corpus, documents: &[Document]) -> Vec<Vec<f32>> {
        let of_document = |document: &Document| {
            let units = rank::units(document);
            corpus.caches.embeddings.nearness(
                &self.model,
                &self.vector,
                document,
                &units,
                corpus.store.as_ref(),
            )
        };
        documents.par_iter().with_max_len(1).map(of_document).collect()
    }
}
