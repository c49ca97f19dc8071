//! Runs a search: picks the query's route and leads it through the stages.

mod corpus;
mod evidence;
mod excerpts;
mod lookup;
mod message;
mod named;
mod names;
mod question;
mod words;

use std::path::Path;

use corpus::Corpus;

use crate::error::{Error, Result};
use crate::files::{Root, Tree};
use crate::options::Options;
use crate::query::{Matcher, Query, is_word_list};
use crate::report::{Findings, Report, compose};
use crate::scan::Survey;

/// More threads only contend for the file system.
const MOST_THREADS: usize = 12;

/// Searches the file or folder at `path` for `pattern`: a name, a regex, a `word|list` or a question.
///
/// # Errors
///
/// If the path is missing or unreadable, or the pattern or an option cannot be used.
/// Finding nothing is no error: see [`Report::matched`].
pub fn search(path: impl AsRef<Path>, pattern: &str, options: &Options) -> Result<Report> {
    let root = Root::resolve(path.as_ref(), pattern, options)?;
    let query = Query::parse(pattern, options)?;
    // A pool of its own: the global one would not survive a caller's fork.
    let threads =
        std::thread::available_parallelism().map_or(1, |cores| cores.get().min(MOST_THREADS));
    let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build();
    let pool = pool.map_err(|error| {
        Error::InvalidOption(format!("cannot start threads: {error}; raise the process limit"))
    })?;
    pool.install(|| {
        let tree = Tree::walk(root, options)?;
        let findings = route(&Corpus::new(&tree, options), &query)?;
        options.check_cancelled()?;
        Ok(compose(&findings, options))
    })
}

fn route(corpus: &Corpus, query: &Query) -> Result<Findings> {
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
