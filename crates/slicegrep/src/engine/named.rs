//! Holds a question to its objective, for the first symbol that it names and the files define.

use super::corpus::Corpus;
use super::question::Study;
use crate::document::Document;
use crate::error::Result;
use crate::files::{Class, FileId};
use crate::options::Objective;
use crate::query::{Marker, Matcher};
use crate::rank::{self, Lookup, Musts, Offer, Reason};

/// Files read for each of the definition, a caller and a test.
const FILES: usize = 2;

pub(super) fn musts(
    corpus: &Corpus,
    study: &Study,
    documents: &mut Vec<Document>,
) -> Result<Musts> {
    let objective = corpus.options.objective;
    for (position, name) in study.question.names.iter().enumerate() {
        let is_whole_question = position == 0 && study.question.spells_a_name;
        let Some(term) = study.question.term_of(name) else { continue };
        let holders: Vec<(FileId, Class, bool)> = study
            .files
            .files
            .iter()
            .filter_map(|file| {
                Some((file.file, file.class, study.census.count(file.file, term)?.definitions > 0))
            })
            .collect();
        if !holders.iter().any(|&(.., defines)| defines)
            || (objective == Objective::Single && !is_whole_question)
        {
            continue;
        }
        let some = |wanted: fn(Class, bool) -> bool| {
            holders
                .iter()
                .filter(move |&&(_, class, defines)| wanted(class, defines))
                .take(FILES)
                .map(|&(file, ..)| file)
        };
        let files: Vec<FileId> = some(|_, defines| defines)
            .chain(some(|class, defines| class == Class::Source && !defines))
            .chain(some(|class, _| class == Class::Test))
            .collect();
        corpus.load(documents, &files, &study.question)?;

        let matcher = Matcher::new(vec![name.respelt()]);
        let lookup = Lookup { patterns: &matcher.patterns, totals: &[0], asks_for_tests: false };
        let mut offers: Vec<Offer> = Vec::new();
        for (index, document) in
            documents.iter().enumerate().filter(|(_, document)| files.contains(&document.file))
        {
            offers.extend(lookup.offers(
                index,
                document,
                &matcher.hits(document.text.as_str()),
                50,
            ));
        }
        rank::sort(&mut offers, documents);
        if offers.first().is_some_and(|best| best.reasons.contains(&Reason::ExactName)) {
            let mut musts = Musts::choose(&offers, documents, objective);
            // Beside chances, only a name that is the whole question is certain to be the answer.
            musts.supports.iter_mut().for_each(|offer| offer.score = 0.0);
            musts
                .leaders
                .iter_mut()
                .for_each(|offer| offer.score = if is_whole_question { 1.0 } else { 0.0 });
            return Ok(musts);
        }
    }
    Ok(Musts::default())
}
