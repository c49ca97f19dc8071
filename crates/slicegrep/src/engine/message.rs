//! The route for an error message with its values filled in.

use rayon::prelude::*;

use super::corpus::Corpus;
use super::evidence;
use super::question::Study;
use crate::document::Document;
use crate::error::Result;
use crate::files::{Class, FileId};
use crate::query::{Marker, Message, Query};
use crate::rank::{self, Musts, Offer, Order, Ranking};
use crate::report::{Alternative, Findings};

/// The format string is sought in this many of the files that share the most with the message.
const FILES: usize = 150;
const BYTES: u64 = 4 << 20;

/// `None` if no format string explains the query.
pub(super) fn answer(corpus: &Corpus, query: &Query, study: &Study) -> Result<Option<Findings>> {
    let mut documents = Vec::new();
    let mut offers = format_strings(corpus, query.text, study, &mut documents)?;
    if offers.is_empty() {
        return Ok(None);
    }
    rank::sort(&mut offers, &documents);

    let mut account = evidence::open(corpus, study.census.skips);
    (account.files_matched, account.matches) = (documents.len(), offers.len());
    account.alternatives.push(Alternative { text: query.text.to_owned(), first: None });
    account.notes.push(
        "the text does not occur as typed; these are format strings that can produce it".into(),
    );
    let musts = Musts::choose(&offers, &documents, corpus.options.objective);
    Ok(Some(Findings {
        ranking: Ranking { documents, offers, musts, order: Order::Rank },
        account,
    }))
}

/// A message that only a test or a manual quotes was still made somewhere.
pub(super) fn add_origin(corpus: &Corpus, query: &Query, ranking: &mut Ranking) -> Result<()> {
    let known = ranking.documents.len();
    let offers =
        format_strings(corpus, query.text, &Study::new(corpus, query)?, &mut ranking.documents)?;
    ranking.documents[known..].iter_mut().for_each(|document| document.hits.clear());
    let added = offers.into_iter().filter(|offer| offer.document >= known);
    ranking.offers.extend(added.map(|offer| Offer { exact: false, ..offer }));
    rank::sort(&mut ranking.offers, &ranking.documents);
    ranking.musts = Musts::choose(&ranking.offers, &ranking.documents, corpus.options.objective);
    Ok(())
}

/// Offers of the format strings that can produce `text`. Their files are added to `documents`.
fn format_strings(
    corpus: &Corpus,
    text: &str,
    study: &Study,
    documents: &mut Vec<Document>,
) -> Result<Vec<Offer>> {
    let Some(message) = Message::new(text) else { return Ok(Vec::new()) };
    let code =
        study.files.files.iter().filter(|file| !matches!(file.class, Class::Prose | Class::Test));
    let likely = corpus.within(code.map(|file| file.file).take(FILES), BYTES);
    let holds = |&file: &FileId| {
        corpus.whole_text(file).is_some_and(|text| !message.hits(&text).is_empty())
    };
    let files: Vec<FileId> = likely.into_par_iter().filter(holds).collect();
    corpus.load(documents, &files, &message)?;

    let mut offers = Vec::new();
    for (index, document) in
        documents.iter().enumerate().filter(|(_, document)| files.contains(&document.file))
    {
        for hit in message.hits(document.text.as_str()) {
            let letters =
                message.explain(document.line(hit.line)).map_or(0, |(_, letters)| letters);
            offers.push(rank::format_string(index, document, hit.line, letters));
        }
    }
    Ok(offers)
}
