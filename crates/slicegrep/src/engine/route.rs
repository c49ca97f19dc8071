//! Classifies a query, once, by its shape and by whether it occurs as typed.

use super::corpus::Corpus;
use super::coverage;
use super::error_message::{self, Origin};
use super::question::QuestionContext;
use crate::error::Result;
use crate::query::{Matcher, Query, is_word_list};
use crate::scan::MatchScan;

/// Each holds what stage one has found on the way to it.
#[derive(strum::IntoStaticStr)]
#[expect(clippy::large_enum_variant, reason = "a search has one")]
pub(super) enum Route {
    /// A name or a regex.
    Lookup(Matcher, MatchScan),
    /// Four words or more that occur as typed, perhaps only where a test quotes a message.
    Sentence(Matcher, MatchScan),
    /// A few words that occur nowhere as typed, and may be a name spelt with spaces.
    AbsentPhrase(Matcher, MatchScan, QuestionContext),
    /// `retry|timeout|backoff`
    WordList(Matcher, MatchScan),
    /// A message with its values filled in.
    ErrorMessage(Origin, QuestionContext),
    /// Prose, a stack trace or a pasted report.
    Question(QuestionContext),
}

impl Route {
    pub fn classify(corpus: &Corpus, query: &Query) -> Result<Route> {
        // Prose is nearly always a question, and compiling it as a regex leaves a core idle.
        let preload = || query.is_prose.then(|| corpus.preload_history());
        let (reading, _) = rayon::join(|| best_reading(corpus, query), preload);
        let Some((matcher, scan)) = reading? else {
            return question(corpus, QuestionContext::new(corpus, query)?);
        };
        let (alternatives, words) = (matcher.patterns.len(), query.text.split(' ').count());
        let is_exact = query.options.fixed_strings || query.options.exact_only;
        let is_phrase = !is_exact && (query.is_prose || words > 1);
        if is_word_list(&matcher) && !query.options.exact_only {
            return Ok(Route::WordList(matcher, scan));
        }
        // A phrase that only the tests have, where those are left out, is still a question about the rest.
        if !is_phrase || !scan.files.is_empty() || (!scan.is_empty() && !query.is_prose) {
            let is_sentence = is_phrase && alternatives == 1 && words > 3;
            return Ok(if is_sentence { Route::Sentence } else { Route::Lookup }(matcher, scan));
        }
        let context = QuestionContext::new(corpus, query)?;
        if alternatives == 1
            && !query.text.contains('\n')
            && let Some(origin) = error_message::find(corpus, query, &context)
        {
            Ok(Route::ErrorMessage(origin, context))
        } else if query.is_prose && (alternatives == 1 || words > 4 * alternatives) {
            question(corpus, context)
        } else {
            Ok(Route::AbsentPhrase(matcher, scan, context))
        }
    }
}

/// If its words stand only inside longer ones, the ranker has no term to go by.
fn question(corpus: &Corpus, context: QuestionContext) -> Result<Route> {
    if context.scan.files.is_empty()
        && let Some((matcher, scan)) =
            coverage::scan_unseen_words(corpus, &context.question, &context.scan)?
        && !scan.files.is_empty()
    {
        return Ok(Route::Lookup(matcher, scan));
    }
    Ok(Route::Question(context))
}

/// The pattern as a regex, except for alternatives that only match when read another way.
pub(super) fn best_reading(corpus: &Corpus, query: &Query) -> Result<Option<(Matcher, MatchScan)>> {
    let Some(matcher) = query.as_typed()? else { return Ok(None) };
    let (mut best, mut best_scan) = with_literals(corpus, query, matcher)?;
    if best_scan.is_empty() {
        for (number, matcher) in query.other_syntaxes()?.into_iter().enumerate() {
            let has_grep_bars = matcher.has_grep_bars;
            let (mut other, scan) = with_literals(corpus, query, matcher)?;
            let is_found = !scan.is_empty();
            other.has_grep_bars = has_grep_bars && is_found;
            // Absence is stated of each alternative, as that was most likely meant.
            if is_found || (number == 0 && other.patterns.len() > 1) {
                (best, best_scan) = (other, scan);
            }
            if is_found {
                break;
            }
        }
    }
    if query.options.invert {
        let matcher = best.inverted();
        return corpus.scan_query(&matcher).map(|scan| Some((matcher, scan)));
    }
    Ok(Some((best, best_scan)))
}

fn with_literals(corpus: &Corpus, query: &Query, matcher: Matcher) -> Result<(Matcher, MatchScan)> {
    let scan = corpus.scan_query(&matcher)?;
    if let Some(second) = query.second_reading(&matcher, |pattern| scan.is_absent(pattern))? {
        let again = corpus.scan_query(&second)?;
        let present = |matcher: &Matcher, scan: &MatchScan| {
            (0..matcher.patterns.len()).filter(|&at| !scan.is_absent(at)).count()
        };
        if present(&second, &again) > present(&matcher, &scan)
            || (scan.is_empty() && !again.is_empty())
        {
            return Ok((second, again));
        }
    }
    Ok((matcher, scan))
}
