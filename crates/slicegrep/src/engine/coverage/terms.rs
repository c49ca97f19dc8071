//! The summary of a question: where its words occur, and which occur nowhere.

use super::{blind_spots, mention_ignored, summary};
use crate::engine::corpus::Corpus;
use crate::error::Result;
use crate::query::{Matcher, Pattern, Question, Term};
use crate::report::{Alternative, Place, SearchSummary};
use crate::scan::{MatchScan, TermScan};
use crate::text::{count, is_unspaced};

const MOST_CHECKED: usize = 40;

pub(crate) fn of_terms(
    corpus: &Corpus,
    text: &str,
    question: &Question,
    scan: &TermScan,
) -> Result<SearchSummary> {
    let (tree, mut summary) = (corpus.tree, summary(corpus, scan.skips));
    let alternative = |term: &Term| Alternative {
        text: term.word.as_ref().unwrap_or(&term.text).clone(),
        first: None,
    };
    summary.question = Some(text.to_owned());
    summary.alternatives = question.terms.iter().map(alternative).collect();
    summary.matches =
        scan.files.iter().flat_map(|found| &found.counts).map(|count| count.uses as usize).sum();
    summary.minor_absences.extend(
        (scan.in_tests > 0)
            .then(|| format!("Not searched: {} in tests", count(scan.in_tests, "match"))),
    );
    summary.files_matched = scan.files.len();
    if let Some((matcher, scan)) = scan_unseen_words(corpus, question, scan)? {
        let absent = matcher.patterns.iter().enumerate().filter(|(at, _)| scan.is_absent(*at));
        let absent: Vec<String> =
            absent.map(|(_, word)| SearchSummary::quote(&word.text)).collect();
        summary.notes.extend(blind_spots(corpus, &absent.concat()));
        if !absent.is_empty() {
            let (scope, words) = (summary.searched(), absent.join(", "));
            summary.absences.push(format!("Words not found in {scope}: {words}"));
        }
    }
    for file in scan.files.iter().map(|found| found.file).filter(|&file| tree.files[file].secret) {
        let first = corpus.first_hit(file, question);
        summary.withheld.extend(first.map(|line| Place::new(tree.shown_path(file), line + 1)));
    }
    if summary.files_matched == 0 {
        mention_ignored(corpus, &mut summary);
    }
    Ok(summary)
}

/// A word with no term anywhere may still stand inside a longer one, so it is sought as text.
pub(crate) fn scan_unseen_words(
    corpus: &Corpus,
    question: &Question,
    scan: &TermScan,
) -> Result<Option<(Matcher, MatchScan)>> {
    let mut occurs = vec![false; question.terms.len()];
    scan.files
        .iter()
        .flat_map(|found| &found.counts)
        .for_each(|count| occurs[count.term as usize] = true);
    let words = |wanted: bool| {
        let terms =
            question.terms.iter().zip(&occurs).filter(move |(_, occurs)| **occurs == wanted);
        terms.filter_map(|(term, _)| term.word.as_deref())
    };
    let mut unseen: Vec<Pattern> = Vec::new();
    for word in words(false) {
        if unseen.len() < MOST_CHECKED
            && unseen.iter().all(|pattern| pattern.text != word)
            && !(word.starts_with(is_unspaced) && words(true).any(|known| known == word))
        {
            unseen.push(Pattern::word(word));
        }
    }
    let matcher = (!unseen.is_empty()).then(|| Matcher::new(unseen));
    matcher.map(|matcher| corpus.scan_matches(&matcher).map(|scan| (matcher, scan))).transpose()
}
