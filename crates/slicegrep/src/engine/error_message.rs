//! Finds the format string behind an error message whose values are filled in.

use rayon::prelude::*;

use super::corpus::{Corpus, Loader};
use super::coverage;
use super::question::QuestionContext;
use crate::document::Document;
use crate::error::Result;
use crate::files::{Class, FileId};
use crate::query::{LineMatcher, Message, Query};
use crate::rank::{self, Candidate, Ranking};
use crate::report::{Alternative, Findings};

/// The format string is sought in this many of the files that share the most with the message.
const FILES: usize = 150;
const BYTES: u64 = 4 << 20;

/// A message, and the files with a format string that can produce it.
pub(super) struct Origin {
    message: Message,
    files: Vec<FileId>,
}

pub(super) fn find(corpus: &Corpus, query: &Query, context: &QuestionContext) -> Option<Origin> {
    let message = Message::new(query.text)?;
    let code =
        context.files.files.iter().filter(|file| !matches!(file.class, Class::Prose | Class::Test));
    let likely = corpus.within(code.map(|file| file.file).take(FILES), BYTES);
    let holds = |&file: &FileId| {
        corpus.whole_text(file).is_some_and(|text| !message.hits(&text).is_empty())
    };
    let files: Vec<FileId> = likely.into_par_iter().filter(holds).collect();
    (!files.is_empty()).then_some(Origin { message, files })
}

pub(super) fn answer(
    corpus: &Corpus,
    query: &Query,
    origin: &Origin,
    context: &QuestionContext,
) -> Result<Findings> {
    let mut loader = Loader::new(corpus, Some(&origin.message), None);
    loader.load(&origin.files)?;
    let candidates = format_strings(&origin.message, &loader.documents, 0);
    let mut summary = coverage::summary(corpus, context.scan.skips);
    (summary.files_matched, summary.matches) = (loader.documents.len(), candidates.len());
    summary.alternatives.push(Alternative { text: query.text.to_owned(), first: None });
    let note = "the text does not occur as typed; these are format strings that can produce it";
    summary.notes.push(note.into());
    let ranking =
        Ranking::of_matches(loader.documents, candidates, corpus.request.report.objective);
    Ok(Findings { ranking, summary, matches: None, flow: None })
}

/// A message that only a test or a manual quotes was still made somewhere.
pub(super) fn add_origin(corpus: &Corpus, query: &Query, findings: Findings) -> Result<Findings> {
    let Findings { ranking: Ranking { documents, .. }, .. } = &findings;
    if !documents.iter().all(|document| matches!(document.class, Class::Test | Class::Prose)) {
        return Ok(findings);
    }
    let Some(Origin { message, files }) =
        find(corpus, query, &QuestionContext::new(corpus, query)?)
    else {
        return Ok(findings);
    };
    let (known, mut loader) = (documents.len(), Loader::new(corpus, None, None));
    let Findings { ranking: Ranking { documents, mut candidates, .. }, summary, .. } = findings;
    loader.documents = documents;
    loader.load(&files)?;
    let added = format_strings(&message, &loader.documents, known).into_iter();
    candidates.extend(added.map(|candidate| Candidate { exact: false, ..candidate }));
    let ranking =
        Ranking::of_matches(loader.documents, candidates, corpus.request.report.objective);
    Ok(Findings { ranking, summary, matches: None, flow: None })
}

/// Those in `documents` from position `first` on.
fn format_strings(message: &Message, documents: &[Document], first: usize) -> Vec<Candidate> {
    let mut candidates = Vec::new();
    for (index, document) in documents.iter().enumerate().skip(first) {
        for hit in message.hits(document.text.as_str()) {
            let letters =
                message.explain(document.line(hit.line)).map_or(0, |(_, letters)| letters);
            candidates.push(rank::format_string(index, document, hit.line, letters));
        }
    }
    candidates
}
