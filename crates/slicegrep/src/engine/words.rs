//! The account of a question: where its words occur, and which occur nowhere.

use super::corpus::Corpus;
use super::evidence;
use super::question::Study;
use crate::error::Result;
use crate::query::{Matcher, Pattern, Query};
use crate::report::{Account, Alternative, Place};
use crate::scan::Survey;
use crate::text::is_unspaced;

const MOST_CHECKED: usize = 40;

/// Also returns the search for the words that have no term in any file.
pub(super) fn account(
    corpus: &Corpus,
    query: &Query,
    study: &Study,
) -> Result<(Account, Option<(Matcher, Survey)>)> {
    let (tree, terms) = (corpus.tree, &study.question.terms);
    let mut account = evidence::open(corpus, study.census.skips);
    account.question = Some(query.text.to_owned());
    account.alternatives = terms
        .iter()
        .map(|term| Alternative {
            text: term.word.as_ref().unwrap_or(&term.text).clone(),
            first: None,
        })
        .collect();
    let mut occurs = vec![false; terms.len()];
    for count in study.census.files.iter().flat_map(|found| &found.counts) {
        occurs[count.term as usize] = true;
        account.matches += count.uses as usize;
    }
    account.files_matched = study.census.files.len();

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
        let survey = corpus.survey(&matcher)?;
        let absent: Vec<String> = unseen
            .iter()
            .enumerate()
            .filter(|(at, _)| survey.is_absent(*at))
            .map(|(_, word)| Account::quote(word))
            .collect();
        account.notes.extend(evidence::blind_spots(corpus, &absent.concat()));
        if !absent.is_empty() {
            account.absences.push(format!(
                "Words not found in {}: {}",
                account.searched(),
                absent.join(", ")
            ));
        }
        inside_words = Some((matcher, survey));
    }

    for file in
        study.census.files.iter().map(|found| found.file).filter(|&file| tree.files[file].secret)
    {
        let first = corpus.first_hit(file, &study.question);
        account.withheld.extend(first.map(|line| Place::new(tree.shown_path(file), line + 1)));
    }
    if account.files_matched == 0 {
        evidence::mention_ignored(corpus, &mut account);
    }
    Ok((account, inside_words))
}
