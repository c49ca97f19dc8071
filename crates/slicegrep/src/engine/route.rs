//! Picks the route that a query's shape and its matches call for.

use super::corpus::Corpus;
use super::{lookup, message, question};
use crate::error::Result;
use crate::query::{Matcher, Query, is_word_list};
use crate::report::Findings;
use crate::scan::Survey;

pub(super) fn route(corpus: &Corpus, query: &Query) -> Result<Findings> {
    let Some((matcher, survey)) = best_reading(corpus, query)? else {
        return question::answer(corpus, query, question::Study::new(corpus, query)?);
    };
    if is_word_list(&matcher) {
        return question::answer_word_list(corpus, query, &matcher, &survey);
    }
    if survey.files.is_empty()
        && !corpus.options.fixed_strings
        && (query.is_prose || query.text.contains(' '))
    {
        let study = question::Study::new(corpus, query)?;
        if matcher.patterns.len() == 1
            && let Some(findings) = message::answer(corpus, query, &study)?
        {
            return Ok(findings);
        }
        if query.is_prose
            && (matcher.patterns.len() == 1
                || query.text.split(' ').count() > 4 * matcher.patterns.len())
        {
            return question::answer(corpus, query, study);
        }
        let findings = lookup::answer(corpus, query, &matcher, &survey)?;
        let is_phrase =
            matcher.patterns.iter().all(|pattern| pattern.name.is_none()) && query.is_plain_words();
        return if is_phrase && findings.ranking.offers.is_empty() {
            question::relate(corpus, &study, findings.account)
        } else {
            Ok(findings)
        };
    }
    lookup::answer(corpus, query, &matcher, &survey)
}

/// The pattern as a regex, except for alternatives that only match when read another way.
fn best_reading(corpus: &Corpus, query: &Query) -> Result<Option<(Matcher, Survey)>> {
    let Some(matcher) = query.as_typed()? else { return Ok(None) };
    let survey = corpus.survey(&matcher)?;
    if let Some(second) = query.second_reading(&matcher, |pattern| survey.is_absent(pattern))? {
        let again = corpus.survey(&second)?;
        let present = |matcher: &Matcher, survey: &Survey| {
            (0..matcher.patterns.len()).filter(|&at| !survey.is_absent(at)).count()
        };
        if present(&second, &again) > present(&matcher, &survey) {
            return Ok(Some((second, again)));
        }
    }
    Ok(Some((matcher, survey)))
}
