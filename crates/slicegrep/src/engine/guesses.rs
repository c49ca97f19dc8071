//! A list of guessed names: every match is accounted for, and the likeliest places are opened.

use foldhash::HashMap;

use super::corpus::{Corpus, Loader};
use crate::document::Document;
use crate::error::Result;
use crate::files::FileId;
use crate::options::{Boundary, View};
use crate::pack::Budget;
use crate::query::Matcher;
use crate::rank::matches::{self, Likely};
use crate::rank::{self, Candidate, Extent, Order, Ranking, Role};
use crate::report::{AllMatches, FileCount};
use crate::scan::MatchScan;
use crate::span::Span;

/// The lines of so many files are ranked, and of others only counted.
const MOST_FILES: usize = 32;
const MOST_BYTES: u64 = 4 << 20;

/// Whether the report is to list the matches that its slices leave out.
pub(super) fn applies(corpus: &Corpus, matcher: &Matcher) -> bool {
    let options = &corpus.request.report;
    matcher.patterns.len() > 1
        && options.budget == Budget::Auto
        && options.boundary == Boundary::Auto
        && corpus.request.view == View::Slices
}

pub(super) fn files_to_read(corpus: &Corpus, scan: &MatchScan) -> Vec<FileId> {
    corpus.within(matches::files(corpus.tree, scan, MOST_FILES), MOST_BYTES)
}

/// The likeliest files, with their matching lines in the order in which they are worth listing.
pub(super) fn likeliest_lines(
    corpus: &Corpus,
    matcher: &Matcher,
    scan: &MatchScan,
) -> Result<(Vec<Document>, Vec<Likely>)> {
    let mut loader = Loader::new(corpus, Some(matcher), None);
    loader.load(&files_to_read(corpus, scan))?;
    let lines = matches::in_listing_order(
        &matches::rank(&loader.documents, &matcher.patterns, scan),
        &loader.documents,
    );
    Ok((loader.documents, lines))
}

/// `ranked` are the hits of `documents`.
pub(super) fn all_matches(
    corpus: &Corpus,
    scan: &MatchScan,
    documents: &[Document],
    ranked: &[Likely],
) -> AllMatches {
    let open = scan.files.iter().filter(|found| !corpus.tree.files[found.file].secret);
    AllMatches {
        lines: matches::in_listing_order(ranked, documents),
        counts: open
            .map(|found| FileCount { file: corpus.tree.shown_path(found.file), count: found.lines })
            .collect(),
    }
}

/// Gives a look-up's `candidates` the chances of their lines, and orders them by those of their functions.
/// If a question's ranker has rated `units`, they get half of the chance.
pub(super) fn ranking(
    documents: Vec<Document>,
    mut candidates: Vec<Candidate>,
    ranked: &[Likely],
    units: Vec<Candidate>,
) -> Ranking {
    let of_units = if units.is_empty() { 0.0 } else { 0.5 };
    let of_line: HashMap<(usize, usize), f32> =
        ranked.iter().map(|likely| ((likely.document, likely.line), likely.chance)).collect();
    for candidate in candidates.iter_mut().filter(|candidate| candidate.exact) {
        let own = of_line.get(&(candidate.document, candidate.line)).copied();
        candidate.chance = own.unwrap_or(0.0) * (1.0 - of_units);
        if candidate.extent == Extent::Neighbourhood {
            candidate.extent = Extent::Holder;
        }
        if matches!(candidate.role, Role::Caller | Role::Use) {
            candidate.role = Role::Match;
        }
    }
    candidates
        .extend(units.into_iter().map(|unit| Candidate { chance: unit.chance * of_units, ..unit }));
    let place = |candidate: &Candidate| {
        (candidate.document, matches::neighbourhood(&documents[candidate.document], candidate.line))
    };
    let mut of_place: HashMap<(usize, Span), f32> = HashMap::default();
    for candidate in &candidates {
        *of_place.entry(place(candidate)).or_default() += candidate.chance;
    }
    for candidate in &mut candidates {
        // The line's own chance picks the one that stands for its function.
        candidate.score = of_place[&place(candidate)] + candidate.chance / 100.0;
    }
    rank::sort(&mut candidates, &documents);
    Ranking { documents, candidates, order: Order::Guesses, ..Ranking::default() }
}
