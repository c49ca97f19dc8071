//! The answers that grep gives: every matching line or part, counts, and the list of files.

use std::cell::LazyCell;
use std::ops::ControlFlow;

use super::corpus::Corpus;
use super::route::best_reading;
use super::{coverage, guesses};
use crate::error::{Error, Result};
use crate::files::{Class, FileId, LARGEST_WHOLE};
use crate::languages::{Content, Language};
use crate::layout::{ShownLine, symbol};
use crate::options::View;
use crate::parallel::largest_first;
use crate::query::{Hit, LineMatcher, Matcher, Query};
use crate::rank::matches::Likely;
use crate::report::{self, FileCount, Listing, MOST_ROWS, Row};
use crate::scan::{MatchScan, Skips};
use crate::span::{self, Span, merge};
use crate::syntax::Outline;
use crate::text::{count_line_feeds, lines};

/// A longer line is shown as an excerpt.
const LONGEST_LINE: usize = 300;
const EXCERPT_MARGIN: usize = 60;
/// Files are read this many at a time, until the pages up to the one asked for are full.
const BATCH: usize = 16;
/// Lines of data on a first page that cannot hold every match.
const MOST_DATA: usize = 5;

pub(super) fn all_files(corpus: &Corpus) -> Listing {
    let files = (0..corpus.tree.files.len()).map(|file| corpus.tree.shown_path(file));
    let counts = files.map(|file| FileCount { file, count: 1 }).collect();
    Listing { counts, summary: coverage::summary(corpus, Skips::default()), ..Listing::default() }
}

pub(super) fn find(corpus: &Corpus, query: &Query) -> Result<Listing> {
    let too_long =
        || Error::InvalidPattern("the pattern is too long to be matched as typed".into());
    let (matcher, scan) = best_reading(corpus, query)?.ok_or_else(too_long)?;
    let (tree, view, options) = (corpus.tree, corpus.request.view, &corpus.request.report);
    let summary = coverage::of_patterns(corpus, &matcher, &scan, &[]);
    let is_listed = |file: FileId| view == View::Counts || !tree.files[file].secret;
    let found: Vec<_> = scan.files.iter().filter(|found| is_listed(found.file)).collect();
    let counts = found
        .iter()
        .map(|found| FileCount { file: tree.shown_path(found.file), count: found.lines })
        .collect();

    let label =
        |file| tree.package_of(file).map_or_else(String::new, |package| format!("in {package}"));
    let labels = found.iter().map(|found| label(found.file)).collect();

    // A row takes at least its text, and a page at most five characters a token.
    let most_rows = options
        .budget
        .cap()
        .map_or(MOST_ROWS, |cap| cap.min(MOST_ROWS))
        .saturating_mul(options.page.saturating_add(1));
    let most_chars = options.budget.cap().map_or(usize::MAX, |cap| {
        cap.saturating_mul(5).saturating_mul(options.page.saturating_add(1))
    });
    let (mut rows, mut chars) = (Vec::new(), 0);
    for (number, batch) in found.chunks(BATCH).enumerate().filter(|_| view != View::Counts) {
        // The first page may take its rows from among these, so one page more is read.
        if rows.len() > most_rows || chars > most_chars {
            break;
        }
        corpus.request.files.cancel.check()?;
        let files: Vec<(usize, FileId)> =
            (number * BATCH..).zip(batch.iter().map(|found| found.file)).collect();
        let read = |&(position, file): &(usize, FileId)| {
            rows_of(corpus, &matcher, file, position, most_rows + 1)
        };
        let new: Vec<Row> = largest_first(&files, |&(_, file)| tree.files[file].size, read)
            .into_iter()
            .flatten()
            .collect();
        chars += new.iter().map(|row| row.text.trim().chars().count() + 1).sum::<usize>();
        rows.extend(new);
    }
    let is_one_file = tree.roots().len() == 1 && tree.has_named_file();
    let mut listing = Listing { counts, labels, rows, is_one_file, summary, ..Listing::default() };
    if view == View::Lines
        && !corpus.request.pattern.invert
        && !report::fits_one_page(&listing, options)
    {
        let files: Vec<FileId> = found.iter().map(|found| found.file).collect();
        listing.likeliest = likeliest(corpus, &matcher, &scan, &files)?;
    }
    Ok(listing)
}

/// The rows that a first page should have, the likeliest match first, each with its context.
/// `files` are those of the listing.
fn likeliest(
    corpus: &Corpus,
    matcher: &Matcher,
    scan: &MatchScan,
    files: &[FileId],
) -> Result<Vec<Vec<Row>>> {
    let (documents, mut lines) = guesses::likeliest_lines(corpus, matcher, scan)?;
    let is_data = |likely: &Likely| {
        Language::of_path(&documents[likely.document].path).content == Content::Data
            && documents[likely.document].class != Class::Source
    };
    // Data could fill the page, and leave it no more use than the code alone.
    let mut data = 0;
    if !lines.iter().all(is_data) {
        lines.retain(|likely| {
            data += usize::from(is_data(likely));
            !is_data(likely) || data <= MOST_DATA
        });
    }
    lines.truncate(corpus.request.report.budget.stated());
    let options = &corpus.request.report;
    let rows = |likely: &Likely| {
        let document = &documents[likely.document];
        let position = files.binary_search(&document.file).ok()?;
        let around = Span::line(likely.line)
            .widen(options.before, options.after)
            .within(document.all_lines());
        let row = |line| Row {
            file: position,
            line: document.number(line),
            ..row_of(
                document.line(line),
                line,
                document.hits_in(Span::line(line)).first(),
                Some(&*document.outline).filter(|_| document.offset == 0),
            )
        };
        Some(around.lines().map(row).collect())
    };
    Ok(lines.iter().filter_map(rows).collect())
}

/// The row of `text`, the line `line` of what `outline` is of, without its place.
fn row_of(text: &str, line: usize, hit: Option<&Hit>, outline: Option<&Outline>) -> Row {
    let shown =
        ShownLine::excerpt(text, hit.map(|hit| hit.range.clone()), LONGEST_LINE, EXCERPT_MARGIN);
    let owner = outline.and_then(|outline| outline.owner(line));
    Row {
        is_match: hit.is_some(),
        is_cut: shown.is_cut(),
        patterns: hit.map(|hit| hit.patterns.to_vec()).unwrap_or_default(),
        symbol: owner.map(|definition| symbol(definition).into_owned()),
        names_symbol: owner.is_some_and(|definition| definition.line == line),
        text: shown.text.into_owned(),
        ..Row::default()
    }
}

/// About the first `most` rows of `file`, which is at `position` in the listing.
fn rows_of(
    corpus: &Corpus,
    matcher: &Matcher,
    file: FileId,
    position: usize,
    most: usize,
) -> Vec<Row> {
    let (request, path) = (corpus.request, corpus.tree.project_path(file));
    let is_small = corpus.tree.files[file].size <= LARGEST_WHOLE;
    let (mut rows, mut offset, mut left) = (Vec::new(), 0, request.counting.max_count);
    // A file that has vanished since the scan keeps its count, and has no rows.
    let _ = corpus.tree.read_in(file, is_small || matcher.spans_lines(), |text| {
        let (excluded, mut hits) = (request.counting.excluded(&path, text), matcher.hits(text));
        hits.retain(|hit| !span::holds(&excluded, hit.line));
        hits.truncate(left.min(most));
        left -= hits.len();
        let all: Vec<(usize, &str)> = lines(text).collect();
        let outline =
            LazyCell::new(|| corpus.caches.parses.outline(&path, text, corpus.store.as_ref()));
        let row = |line: usize, text: String| Row {
            file: position,
            line: offset + line + 1,
            text,
            ..Row::default()
        };
        if request.view == View::OnlyMatching {
            for (line, part) in parts(matcher, text, &all, &hits) {
                rows.push(Row { is_match: true, is_cut: true, ..row(line, part.to_owned()) });
            }
        } else {
            let around =
                |hit: &Hit| Span::line(hit.line).widen(request.report.before, request.report.after);
            for line in merge(hits.iter().map(around).collect())
                .iter()
                .flat_map(|span| span.within(Span::new(0, all.len())).lines())
            {
                let hit = hits.binary_search_by_key(&line, |hit| hit.line).ok().map(|at| &hits[at]);
                rows.push(Row {
                    file: position,
                    line: offset + line + 1,
                    ..row_of(all[line].1, line, hit, is_small.then(|| &**outline))
                });
            }
        }
        offset += count_line_feeds(text);
        if left == 0 || rows.len() >= most {
            ControlFlow::Break(())
        } else {
            request.files.cancel.flow()
        }
    });
    rows
}

/// Each matching part of the lines of `hits`, with its line. One that spans lines comes line by line.
fn parts<'a>(
    matcher: &Matcher,
    text: &'a str,
    all: &[(usize, &'a str)],
    hits: &[Hit],
) -> Vec<(usize, &'a str)> {
    if !matcher.spans_lines() {
        let of_line = |hit: &Hit| {
            let (line, text) = (hit.line, all[hit.line].1);
            matcher.parts(text).into_iter().map(move |part| (line, &text[part]))
        };
        return hits.iter().flat_map(of_line).collect();
    }
    let by_line = |part: std::ops::Range<usize>| {
        (all.partition_point(|&(start, _)| start <= part.start) - 1..).zip(text[part].lines())
    };
    let is_hit =
        |(line, _): &(usize, &str)| hits.binary_search_by_key(line, |hit| hit.line).is_ok();
    matcher.parts(text).into_iter().flat_map(by_line).filter(is_hit).collect()
}
