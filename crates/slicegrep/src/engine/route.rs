//! Picks the route that a query's shape and its matches call for.

use super::corpus::Corpus;
use super::question::QuestionContext;
use super::{lookup, message, question};
use crate::error::Result;
use crate::files::Class;
use crate::query::{Matcher, Query, is_word_list};
use crate::report::Findings;
use crate::scan::MatchScan;

pub(super) fn route(corpus: &Corpus, query: &Query) -> Result<Findings> {
    // Prose is nearly always a question, and compiling it as a regex leaves a core idle.
    let (reading, ()) = rayon::join(
        || best_reading(corpus, query),
        || {
            if query.is_prose {
                corpus.preload_history()
            }
        },
    );
    let Some((matcher, scan)) = reading? else {
        return question::answer(corpus, query, QuestionContext::new(corpus, query)?);
    };
    if is_word_list(&matcher) {
        return question::answer_word_list(corpus, query, &matcher, &scan);
    }
    let is_phrase = !corpus.options.fixed_strings && (query.is_prose || query.text.contains(' '));
    if is_phrase && scan.files.is_empty() {
        return absent_phrase(corpus, query, &matcher, &scan);
    }
    let mut findings = lookup::answer(corpus, query, &matcher, &scan)?;
    let is_only_quoted =
        findings.ranking.documents.iter().all(|it| matches!(it.class, Class::Test | Class::Prose));
    if is_phrase
        && is_only_quoted
        && matcher.patterns.len() == 1
        && query.text.split(' ').count() > 3
    {
        message::add_origin(corpus, query, &mut findings.ranking)?;
    }
    Ok(findings)
}

/// Several words that occur nowhere as typed: a filled-in message, a question or a name.
fn absent_phrase(
    corpus: &Corpus,
    query: &Query,
    matcher: &Matcher,
    scan: &MatchScan,
) -> Result<Findings> {
    let (context, alternatives) = (QuestionContext::new(corpus, query)?, matcher.patterns.len());
    if alternatives == 1
        && let Some(findings) = message::answer(corpus, query, &context)?
    {
        return Ok(findings);
    }
    if query.is_prose && (alternatives == 1 || query.text.split(' ').count() > 4 * alternatives) {
        return question::answer(corpus, query, context);
    }
    let findings = lookup::answer(corpus, query, matcher, scan)?;
    if findings.ranking.candidates.is_empty()
        && query.is_plain_words()
        && matcher.patterns[0].name.is_none()
    {
        return question::relate(corpus, &context, findings.summary);
    }
    Ok(findings)
}

/// The pattern as a regex, except for alternatives that only match when read another way.
fn best_reading(corpus: &Corpus, query: &Query) -> Result<Option<(Matcher, MatchScan)>> {
    let Some(matcher) = query.as_typed()? else { return Ok(None) };
    let scan = corpus.scan_matches(&matcher)?;
    if let Some(second) = query.second_reading(&matcher, |pattern| scan.is_absent(pattern))? {
        let again = corpus.scan_matches(&second)?;
        let present = |matcher: &Matcher, scan: &MatchScan| {
            (0..matcher.patterns.len()).filter(|&at| !scan.is_absent(at)).count()
        };
        if present(&second, &again) > present(&matcher, &scan) {
            return Ok(Some((second, again)));
        }
    }
    Ok(Some((matcher, scan)))
}
