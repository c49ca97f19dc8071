//! The look-up route: exact matches, the definition first.

use rayon::prelude::*;

use super::corpus::Corpus;
use super::undefined::is_undefined;
use super::{evidence, names};
use crate::document::Document;
use crate::error::Result;
use crate::files::FileId;
use crate::query::{Matcher, Name, Query, asks_for_tests};
use crate::rank::{self, Candidate, Lookup, Order, Ranking, Reason, Required};
use crate::report::Findings;
use crate::scan::MatchScan;

/// What stage two may hold in memory, with a budget and without.
const CAPPED_BYTES: u64 = 8 << 20;
const UNCAPPED_BYTES: u64 = 256 << 20;
const UNCAPPED_MATCHES: usize = 200_000;
/// Each costs a pass over the files.
const MOST_NAMES_SOUGHT: usize = 4;
const MOST_NAMES_DENIED: usize = 8;

pub(super) fn answer(
    corpus: &Corpus,
    query: &Query,
    matcher: &Matcher,
    scan: &MatchScan,
) -> Result<Findings> {
    let asks_for_tests = asks_for_tests(query.text);
    let mut documents = Vec::new();
    corpus.load(&mut documents, &files_to_read(corpus, scan, asks_for_tests), matcher)?;

    let named = || {
        matcher
            .patterns
            .iter()
            .enumerate()
            .filter_map(|(number, pattern)| Some((number, pattern.name.as_ref()?)))
    };
    let (mut candidates, mut members) = (Vec::new(), Vec::new());
    let qualified =
        named().filter(|(_, name)| name.owner.is_some() && !corpus.options.fixed_strings);
    for (number, name) in qualified.take(MOST_NAMES_SOUGHT) {
        let (related, lines) =
            names::resolve_qualified(corpus, matcher, number, name, &mut documents)?;
        candidates.extend(related);
        members.push((name, lines));
    }
    let totals: Vec<usize> = (0..matcher.patterns.len())
        .map(|pattern| scan.counts(pattern).map(|(_, count)| count.lines).sum())
        .collect();
    let lookup = Lookup { patterns: &matcher.patterns, totals: &totals, asks_for_tests };
    candidates.extend(candidates_of(corpus, &lookup, &documents));

    let mut summary = evidence::of_scan(corpus, matcher, scan, &documents);
    for (name, lines) in members.into_iter().filter(|&(_, lines)| lines > summary.matches) {
        summary.notes.push(format!(
            "'{}' alone is on {lines} lines; search for that to see every call",
            name.member
        ));
    }
    let mut sought = 0;
    for (number, pattern) in matcher.patterns.iter().enumerate() {
        let is_absent = scan.is_absent(number) && summary.alternatives[number].first.is_none();
        // Words may occur as typed, in a comment, and still be meant as a name.
        let name = match &pattern.name {
            Some(name) => is_absent.then(|| name.clone()),
            None => Name::from_words(&pattern.text),
        };
        let mut suggested = Vec::new();
        if let Some(name) =
            name.filter(|_| sought < MOST_NAMES_SOUGHT && !corpus.options.fixed_strings)
        {
            sought += 1;
            suggested = names::suggest(corpus, matcher, number, &name, is_absent, &mut documents)?;
        }
        if let Some(name) = &pattern.name
            && !candidates
                .iter()
                .any(|it| it.pattern == number && it.reasons.contains(&Reason::ExactName))
            && number < MOST_NAMES_DENIED
            && is_undefined(corpus, name, &documents)?
        {
            summary.say_not_defined(&name.spelling());
        }
        summary.notes.extend(names::did_you_mean(&suggested, &documents));
        candidates.extend(suggested);
    }

    rank::sort(&mut candidates, &documents);
    let required = Required::choose(&candidates, &documents, corpus.options.objective);
    Ok(Findings {
        ranking: Ranking { documents, candidates, required, order: Order::Rank },
        summary,
    })
}

/// The matching files that stage two reads, best first.
pub(super) fn files_to_read(
    corpus: &Corpus,
    scan: &MatchScan,
    asks_for_tests: bool,
) -> Vec<FileId> {
    if corpus.options.is_capped() {
        let most = (corpus.options.budget / 120).clamp(12, 2000) * corpus.depth;
        let bytes = UNCAPPED_BYTES.min(CAPPED_BYTES * corpus.depth as u64);
        return corpus.within(rank::lookup_files(corpus.tree, scan, asks_for_tests, most), bytes);
    }
    let mut matches = 0;
    let ranked = rank::lookup_files(corpus.tree, scan, asks_for_tests, usize::MAX)
        .into_iter()
        .take_while(|&file| {
            let found = scan
                .files
                .binary_search_by_key(&file, |found| found.file)
                .map_or(0, |at| scan.files[at].lines);
            matches += found;
            matches - found < UNCAPPED_MATCHES
        });
    corpus.within(ranked, UNCAPPED_BYTES)
}

fn candidates_of(corpus: &Corpus, lookup: &Lookup, documents: &[Document]) -> Vec<Candidate> {
    let most = if corpus.options.is_capped() {
        (300 + corpus.options.budget / 10).saturating_mul(corpus.depth)
    } else {
        UNCAPPED_MATCHES
    };
    let candidates = |(index, document): (usize, &Document)| {
        lookup.candidates(index, document, &document.hits, most)
    };
    documents.par_iter().enumerate().flat_map_iter(candidates).collect()
}
