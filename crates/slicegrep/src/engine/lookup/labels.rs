//! Checks the few lines that a look-up shows as a caller, a use or a test, which it chose by spelling.

use crate::document::Document;
use crate::engine::corpus::{Corpus, Project, is_in_package};
use crate::rank::{Candidate, Extent, Order, Ranking, Role};
use crate::report::Report;
use crate::span::Span;
use crate::symbols::{References, Subject};

/// Of a longer report, only the first labels are checked.
const MOST_CHECKED: usize = 12;

/// Takes its label from each line in `report` that means none of the definitions shown there, and
/// has others take their places. Returns whether there was one.
pub(in crate::engine) fn correct(corpus: &Corpus, ranking: &mut Ranking, report: &Report) -> bool {
    let Ranking { documents, candidates, .. } = &*ranking;
    let is_shown = |candidate: &Candidate| {
        let (document, line) =
            (&documents[candidate.document], documents[candidate.document].number(candidate.line));
        report.chunks.iter().take(4 * MOST_CHECKED).any(|chunk| {
            (chunk.line_start..=chunk.line_end).contains(&line) && chunk.file == document.path
        })
    };
    let is_labelled = |at: &usize| {
        matches!(candidates[*at].role, Role::Caller | Role::Use | Role::Test)
            && candidates[*at].exact
            && is_shown(&candidates[*at])
    };
    let labelled: Vec<usize> = (0..candidates.len())
        .filter(|_| ranking.order == Order::Rank)
        .filter(is_labelled)
        .take(MOST_CHECKED)
        .collect();
    let is_definition = |candidate: &&Candidate| {
        matches!(candidate.extent, Extent::Definition(_))
            && candidate.exact
            && is_shown(candidate)
            && !is_in_package(documents[candidate.document].file)
    };
    let definitions: Vec<&Candidate> = candidates
        .iter()
        .filter(|_| !labelled.is_empty())
        .filter(is_definition)
        .take(MOST_CHECKED)
        .collect();
    if definitions.is_empty() {
        return false;
    }
    let wrong = wrongly_labelled(
        corpus,
        documents,
        &definitions,
        labelled.iter().map(|&at| &candidates[at]).collect(),
    );
    let wrong: Vec<usize> = labelled
        .into_iter()
        .zip(wrong)
        .filter_map(|(at, is_wrong)| is_wrong.then_some(at))
        .collect();
    ranking.demote(&wrong, corpus.request.report.objective);
    !wrong.is_empty()
}

/// For each of `labelled`, whether it is known to use none of `definitions`.
fn wrongly_labelled(
    corpus: &Corpus,
    documents: &[Document],
    definitions: &[&Candidate],
    labelled: Vec<&Candidate>,
) -> Vec<bool> {
    let _span = tracing::debug_span!("labels").entered();
    let mut files: Vec<_> = definitions
        .iter()
        .chain(&labelled)
        .map(|candidate| documents[candidate.document].file)
        .collect();
    files.sort_unstable();
    files.dedup();
    let mut project = Project::of_files(corpus, files.clone());
    for document in documents.iter().filter(|document| files.contains(&document.file)) {
        // A part of a very large file, or one that got no grammar, is not resolved.
        project.replace(
            Some(document.file),
            &document.project_path,
            document.is_parsed.then(|| document.text.as_str()),
        );
    }
    let references = References::new(&project);
    references.resolver.read_ahead(&files);
    let symbol = |candidate: &Candidate| match candidate.extent {
        Extent::Definition(position) => {
            references.of_definition(documents[candidate.document].file, position)
        }
        _ => None,
    };
    let is_wrong = |candidate: &Candidate| {
        let document = &documents[candidate.document];
        let shown =
            definitions.iter().filter(|definition| definition.alternative == candidate.alternative);
        let symbols = shown
            .map(|definition| symbol(definition))
            .collect::<Option<Vec<_>>>()
            .unwrap_or_default();
        let on_line = |&symbol: &_| {
            references.uses_on(
                document.file,
                Span::line(candidate.line),
                &Subject { symbols: symbols.clone(), ..references.subject(symbol) },
            )
        };
        let occurrences: Vec<_> = symbols.iter().flat_map(on_line).collect();
        !occurrences.is_empty() && !occurrences.iter().any(|occurrence| occurrence.is_use())
    };
    labelled.into_iter().map(is_wrong).collect()
}
