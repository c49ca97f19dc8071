//! The route for an error message with its values filled in.

use rayon::prelude::*;

use super::corpus::Corpus;
use super::evidence;
use super::question::QuestionContext;
use crate::document::Document;
use crate::error::Result;
use crate::files::{Class, FileId};
use crate::query::{LineMatcher, Message, Query};
use crate::rank::{self, Candidate, Order, Ranking, Required};
use crate::report::{Alternative, Findings};

/// The format string is sought in this many of the files that share the most with the message.
const FILES: usize = 150;
const BYTES: u64 = 4 << 20;

/// `None` if no format string explains the query.
pub(super) fn answer(
    corpus: &Corpus,
    query: &Query,
    context: &QuestionContext,
) -> Result<Option<Findings>> {
    let mut documents = Vec::new();
    let mut candidates = format_strings(corpus, query.text, context, &mut documents)?;
    if candidates.is_empty() {
        return Ok(None);
    }
    rank::sort(&mut candidates, &documents);

    let mut summary = evidence::open(corpus, context.term_scan.skips);
    (summary.files_matched, summary.matches) = (documents.len(), candidates.len());
    summary.alternatives.push(Alternative { text: query.text.to_owned(), first: None });
    summary.notes.push(
        "the text does not occur as typed; these are format strings that can produce it".into(),
    );
    let required = Required::choose(&candidates, &documents, corpus.options.objective);
    Ok(Some(Findings {
        ranking: Ranking { documents, candidates, required, order: Order::Rank },
        summary,
    }))
}

/// A message that only a test or a manual quotes was still made somewhere.
pub(super) fn add_origin(corpus: &Corpus, query: &Query, ranking: &mut Ranking) -> Result<()> {
    let known = ranking.documents.len();
    let candidates = format_strings(
        corpus,
        query.text,
        &QuestionContext::new(corpus, query)?,
        &mut ranking.documents,
    )?;
    ranking.documents[known..].iter_mut().for_each(|document| document.hits.clear());
    let added = candidates.into_iter().filter(|candidate| candidate.document >= known);
    ranking.candidates.extend(added.map(|candidate| Candidate { exact: false, ..candidate }));
    rank::sort(&mut ranking.candidates, &ranking.documents);
    ranking.required =
        Required::choose(&ranking.candidates, &ranking.documents, corpus.options.objective);
    Ok(())
}

/// Candidates of the format strings that can produce `text`. Their files are added to `documents`.
fn format_strings(
    corpus: &Corpus,
    text: &str,
    context: &QuestionContext,
    documents: &mut Vec<Document>,
) -> Result<Vec<Candidate>> {
    let Some(message) = Message::new(text) else { return Ok(Vec::new()) };
    let code =
        context.files.files.iter().filter(|file| !matches!(file.class, Class::Prose | Class::Test));
    let likely = corpus.within(code.map(|file| file.file).take(FILES), BYTES);
    let holds = |&file: &FileId| {
        corpus.whole_text(file).is_some_and(|text| !message.hits(&text).is_empty())
    };
    let files: Vec<FileId> = likely.into_par_iter().filter(holds).collect();
    corpus.load(documents, &files, &message)?;

    let mut candidates = Vec::new();
    for (index, document) in
        documents.iter().enumerate().filter(|(_, document)| files.contains(&document.file))
    {
        for hit in message.hits(document.text.as_str()) {
            let letters =
                message.explain(document.line(hit.line)).map_or(0, |(_, letters)| letters);
            candidates.push(rank::format_string(index, document, hit.line, letters));
        }
    }
    Ok(candidates)
}
