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

/// Orders a look-up's `candidates` by the chances of their functions, and has each stand for its function.
pub(super) fn ranking(
    documents: Vec<Document>,
    mut candidates: Vec<Candidate>,
    ranked: &[Likely],
) -> Ranking {
    let place =
        |document: usize, line| (document, matches::neighbourhood(&documents[document], line));
    let mut of_place: HashMap<(usize, Span), f32> = HashMap::default();
    ranked.iter().for_each(|likely| {
        *of_place.entry(place(likely.document, likely.line)).or_default() += likely.chance
    });
    let of_line: HashMap<(usize, usize), f32> =
        ranked.iter().map(|likely| ((likely.document, likely.line), likely.chance)).collect();
    for candidate in &mut candidates {
        let own = of_line.get(&(candidate.document, candidate.line)).copied();
        let together =
            own.and_then(|_| of_place.get(&place(candidate.document, candidate.line)).copied());
        // The line's own chance picks the one that stands for its function.
        candidate.chance = together.unwrap_or(0.0);
        candidate.score = candidate.chance + own.unwrap_or(0.0) / 100.0;
        if candidate.extent == Extent::Neighbourhood && candidate.exact {
            candidate.extent = Extent::Holder;
        }
        if matches!(candidate.role, Role::Caller | Role::Use) && candidate.exact {
            candidate.role = Role::Match;
        }
    }
    rank::sort(&mut candidates, &documents);
    Ranking { documents, candidates, order: Order::Guesses, ..Ranking::default() }
}
