//! Requires the definition, a caller and a test of the first defined symbol that a question names.

use super::context::QuestionContext;
use crate::engine::corpus::{Corpus, Loader};
use crate::error::Result;
use crate::files::{Class, FileId};
use crate::options::Objective;
use crate::query::{LineMatcher, Matcher};
use crate::rank::{self, Candidate, Lookup, Reason, Required};

/// Files read for each of the definition, a caller and a test.
const FILES: usize = 2;

pub(super) fn required(
    corpus: &Corpus,
    context: &QuestionContext,
    loader: &mut Loader,
) -> Result<Required> {
    let objective = corpus.request.report.objective;
    for (position, name) in context.question.names.iter().enumerate() {
        let is_whole_question = position == 0 && context.question.spells_a_name;
        let Some(term) = context.question.term_of(name) else { continue };
        let holders: Vec<(FileId, Class, bool)> = context
            .files
            .files
            .iter()
            .filter_map(|file| {
                Some((file.file, file.class, context.scan.count(file.file, term)?.definitions > 0))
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
        loader.load(&files)?;
        let documents = &loader.documents;

        let matcher = Matcher::respelt(name);
        let lookup = Lookup { patterns: &matcher.patterns, totals: &[0], asks_for_tests: false };
        let mut candidates: Vec<Candidate> = Vec::new();
        for (index, document) in
            documents.iter().enumerate().filter(|(_, document)| files.contains(&document.file))
        {
            candidates.extend(lookup.candidates(
                index,
                document,
                &matcher.hits(document.text.as_str()),
                50,
            ));
        }
        rank::sort(&mut candidates, documents);
        if candidates.first().is_some_and(|best| best.reasons.contains(&Reason::ExactName)) {
            let mut required = Required::choose(&candidates, documents, objective);
            required.is_certain = is_whole_question;
            // Scores order the report, and those of the other candidates are chances.
            required.supporting.iter_mut().for_each(|candidate| candidate.score = 0.0);
            required
                .primary
                .iter_mut()
                .for_each(|candidate| candidate.score = f32::from(is_whole_question));
            return Ok(required);
        }
    }
    Ok(Required::default())
}
