//! `retry|timeout|backoff`: exact matches, ranked with a question's signals.

use super::context::{FILES, QuestionContext};
use super::rank;
use super::semantic::SemanticQuery;
use crate::engine::corpus::Corpus;
use crate::engine::{coverage, guesses, lookup};
use crate::error::Result;
use crate::options::{Boundary, Objective};
use crate::pack::Budget;
use crate::query::{Matcher, Query};
use crate::rank::{Order, Ranking, Required, exact_candidates, matches, sort};
use crate::report::Findings;
use crate::scan::MatchScan;

/// The files with the best exact matches that are read besides those that the words chose.
const EXACT_FILES: usize = 4;
/// The units that a budget of 2,000 tokens holds.
const USUALLY_SHOWN: usize = 10;

pub(crate) fn answer_word_list(
    corpus: &Corpus,
    query: &Query,
    matcher: &Matcher,
    scan: &MatchScan,
) -> Result<Findings> {
    let (options, context) = (&corpus.request.report, QuestionContext::new(corpus, query)?);
    let (asks_for_tests, has_cap) =
        (context.question.intent.asks_for_tests, options.budget != Budget::Unlimited);
    let mut files = lookup::files_to_read(corpus, scan, asks_for_tests);
    if has_cap {
        let most = if context.files.files.len() < FILES { FILES } else { EXACT_FILES };
        files.truncate(most * corpus.limits.depth.pow(2));
    }
    let lists_all = guesses::applies(corpus, matcher);
    if lists_all {
        files.extend(guesses::files_to_read(corpus, scan));
    }
    let semantic = SemanticQuery::new(corpus, &context.question)?;
    let mut ranking = rank(corpus, &context, Some(matcher), &files, semantic.as_ref())?;
    let mut summary = coverage::of_patterns(corpus, matcher, scan, &ranking.documents);
    summary.notes.extend(semantic.as_ref().and_then(SemanticQuery::note));
    if lists_all {
        let Ranking { documents, candidates: units, .. } = ranking;
        let lines = lookup::candidates(corpus, matcher, scan, &documents, asks_for_tests);
        let ranked = matches::rank(&documents, &matcher.patterns, scan);
        let matches = Some(guesses::all_matches(corpus, scan, &documents, &ranked));
        let ranking = guesses::ranking(documents, lines, &ranked, units);
        return Ok(Findings { ranking, summary, matches, flow: None });
    }
    let Ranking { documents, candidates, required, order } = &mut ranking;
    let mut lines = exact_candidates(documents, candidates, matcher.patterns.len(), asks_for_tests);
    if !has_cap || options.boundary == Boundary::None || query.options.fixed_strings {
        (*candidates, *required, *order) = (lines, Required::default(), Order::Rank);
    } else {
        sort(&mut lines, documents);
        if required.primary.is_empty() {
            *required = Required::of_description(&lines, matcher.patterns.len(), documents);
        }
        if options.objective != Objective::Single {
            required.add_samples(candidates, &lines, USUALLY_SHOWN, documents);
        }
        // A match inside a longer word has no term, and so may be in no unit's candidate.
        candidates.extend(lines.into_iter().filter(|candidate| candidate.score == 0.0));
    }
    sort(candidates, documents);
    Ok(Findings { ranking, summary, ..Findings::default() })
}
