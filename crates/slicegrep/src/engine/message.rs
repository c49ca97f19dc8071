//! The route for an error message with its values filled in.

use rayon::prelude::*;

use super::corpus::Corpus;
use super::evidence;
use super::question::Study;
use crate::error::Result;
use crate::files::{Class, FileId};
use crate::query::{Marker, Message, Query};
use crate::rank::{self, Musts, Order, Ranking};
use crate::report::{Alternative, Findings};

/// The format string is sought in this many of the files that share the most with the message.
const FILES: usize = 150;
const BYTES: u64 = 4 << 20;

/// `None` if no format string explains the query.
pub(super) fn answer(corpus: &Corpus, query: &Query, study: &Study) -> Result<Option<Findings>> {
    let Some(message) = Message::new(query.text) else { return Ok(None) };
    let code =
        study.files.files.iter().filter(|file| !matches!(file.class, Class::Prose | Class::Test));
    let likely = corpus.within(code.map(|file| file.file).take(FILES), BYTES);
    let holds = |&file: &FileId| {
        corpus.whole_text(file).is_some_and(|text| !message.hits(&text).is_empty())
    };
    let files: Vec<FileId> = likely.into_par_iter().filter(holds).collect();
    let mut documents = Vec::new();
    corpus.load(&mut documents, &files, &message)?;

    let mut offers = Vec::new();
    for (index, document) in documents.iter().enumerate() {
        for hit in &document.hits {
            let letters =
                message.explain(document.line(hit.line)).map_or(0, |(_, letters)| letters);
            offers.push(rank::format_string(index, document, hit.line, letters));
        }
    }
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
