//! The summary of a question: where its words occur, and which occur nowhere.

use super::corpus::Corpus;
use super::evidence;
use super::question::QuestionContext;
use crate::error::Result;
use crate::query::{Matcher, Pattern, Query};
use crate::report::{Alternative, Place, SearchSummary};
use crate::scan::MatchScan;
use crate::text::is_unspaced;

const MOST_CHECKED: usize = 40;

/// Also returns the search for the words that have no term in any file.
pub(super) fn summary(
    corpus: &Corpus,
    query: &Query,
    context: &QuestionContext,
) -> Result<(SearchSummary, Option<(Matcher, MatchScan)>)> {
    let (tree, terms) = (corpus.tree, &context.question.terms);
    let mut summary = evidence::open(corpus, context.term_scan.skips);
    summary.question = Some(query.text.to_owned());
    summary.alternatives = terms
        .iter()
        .map(|term| Alternative {
            text: term.word.as_ref().unwrap_or(&term.text).clone(),
            first: None,
        })
        .collect();
    let mut occurs = vec![false; terms.len()];
    for count in context.term_scan.files.iter().flat_map(|found| &found.counts) {
        occurs[count.term as usize] = true;
        summary.matches += count.uses as usize;
    }
    summary.files_matched = context.term_scan.files.len();

    // A word with no term anywhere may still stand inside a longer one, so it is sought as text.
    let is_present = |word: &str| {
        terms
            .iter()
            .zip(&occurs)
            .any(|(term, &occurs)| occurs && term.word.as_deref() == Some(word))
    };
    let mut unseen: Vec<&str> = Vec::new();
    for (term, _) in terms.iter().zip(&occurs).filter(|(_, occurs)| !**occurs) {
        if let Some(word) = term.word.as_deref()
            && unseen.len() < MOST_CHECKED
            && !unseen.contains(&word)
            && !(word.starts_with(is_unspaced) && is_present(word))
        {
            unseen.push(word);
        }
    }
    let mut inside_words = None;
    if !unseen.is_empty() {
        let matcher = Matcher::new(unseen.iter().map(|word| Pattern::word(word)).collect());
        let scan = corpus.scan_matches(&matcher)?;
        let absent: Vec<String> = unseen
            .iter()
            .enumerate()
            .filter(|(at, _)| scan.is_absent(*at))
            .map(|(_, word)| SearchSummary::quote(word))
            .collect();
        summary.notes.extend(evidence::blind_spots(corpus, &absent.concat()));
        if !absent.is_empty() {
            summary.absences.push(format!(
                "Words not found in {}: {}",
                summary.searched(),
                absent.join(", ")
            ));
        }
        inside_words = Some((matcher, scan));
    }

    for file in context
        .term_scan
        .files
        .iter()
        .map(|found| found.file)
        .filter(|&file| tree.files[file].secret)
    {
        let first = corpus.first_hit(file, &context.question);
        summary.withheld.extend(first.map(|line| Place::new(tree.shown_path(file), line + 1)));
    }
    if summary.files_matched == 0 {
        evidence::mention_ignored(corpus, &mut summary);
    }
    Ok((summary, inside_words))
}
