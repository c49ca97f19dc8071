//! The report of lines, parts, counts or paths: all of them in order, a page at a time.

use std::borrow::Cow;

use foldhash::HashMap;
use xxhash_rust::xxh3::xxh3_64;

use super::first_page::likeliest_first;
use super::pager::{Page, Pager, Rows};
use super::rename::Outcome;
use super::text;
use super::{Chunk, FileCount, Other, Report, SearchSummary, Use};
use crate::layout::{Cost, fitting};
use crate::options::View;
use crate::pack::ReportOptions;
use crate::syntax::facts::UseKind;
use crate::text::{count, printable};

/// The share of a page that counts what is left for later ones.
const REST_SHARE: f64 = 0.12;

#[derive(Default)]
pub(crate) struct Listing {
    /// Every file that has rows, in order.
    pub counts: Vec<FileCount>,
    /// What the header of each of `counts` says. For uses, a file may stand there more than once.
    pub labels: Vec<String>,
    /// From the first page on, and further than the page that is asked for.
    pub rows: Vec<Row>,
    /// The first of the rows that are unlikely to matter. A page that cannot hold them all ends there.
    pub break_before: Option<usize>,
    /// A page ends there even if it could hold the rest of `rows`, which are not all.
    pub ends_page_at_break: bool,
    /// If one page cannot hold all: the rows of each of the likeliest matches, for the first.
    pub likeliest: Vec<Vec<Row>>,
    /// As in grep, its name is then not repeated.
    pub is_one_file: bool,
    pub outcome: Option<Outcome>,
    pub summary: SearchSummary,
}

#[derive(Clone, Default)]
pub(crate) struct Row {
    /// Its position in `counts`.
    pub file: usize,
    pub line: usize,
    pub text: String,
    /// If not, it is context.
    pub is_match: bool,
    pub is_cut: bool,
    pub patterns: Vec<u16>,
    /// The definition around it.
    pub symbol: Option<String>,
    /// It is the line that names that definition.
    pub names_symbol: bool,
    pub usage: Option<Usage>,
    /// Of a line that is no use: what the name means there.
    pub means: Option<String>,
}

/// Ordered from the one that says most.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Usage {
    pub is_possible: bool,
    pub kind: UseKind,
}

/// A listing as one view prints it.
struct Printer<'a> {
    listing: &'a Listing,
    view: View,
    options: &'a ReportOptions,
}

pub(crate) fn list(listing: &Listing, view: View, options: &ReportOptions) -> Report {
    if !listing.likeliest.is_empty() {
        return list(&likeliest_first(listing, options), view, options);
    }
    let Listing { counts, rows, summary, .. } = listing;
    let printer = Printer { listing, view, options };
    let Page { mut report, rows: page } =
        Pager { rows: &printer, summary, options, pages: 1..=usize::MAX }.page();
    if !printer.is_by_file() && summary.matches > 0 {
        report.coverage =
            (matching_lines(&rows[..page.end]) as f64 / summary.matches as f64).min(1.0);
    }
    match view {
        View::AllFiles => {
            report.files = counts[page].iter().map(|entry| entry.file.clone()).collect();
            report.matched = !counts.is_empty();
        }
        View::Counts => report.counts = counts[page].to_vec(),
        View::Uses | View::Calls | View::Implementations => {
            report.uses = rows[page.clone()].iter().filter_map(|row| listing.usage(row)).collect();
            report.others = rows[page].iter().filter_map(|row| listing.other(row)).collect();
        }
        _ => report.chunks = rows[page].iter().map(|row| listing.chunk(row)).collect(),
    }
    report
}

impl Rows for Printer<'_> {
    fn count(&self) -> usize {
        if self.is_by_file() { self.listing.counts.len() } else { self.listing.rows.len() }
    }

    fn print(&self, at: usize, opens_page: bool) -> String {
        let listing = self.listing;
        let prefix = |file| {
            if listing.is_one_file { String::new() } else { format!("{}:", listing.path(file)) }
        };
        match self.view {
            View::AllFiles => listing.path(at).into_owned(),
            View::Counts => format!("{}{}", prefix(at), listing.counts[at].count),
            View::OnlyMatching => {
                let Row { file, line, text, .. } = &listing.rows[at];
                let number =
                    if self.options.line_numbers { format!("{line}:") } else { String::new() };
                format!("{}{number}{}", prefix(*file), printable(text))
            }
            _ => self.line(at, opens_page),
        }
    }

    fn pointer(&self, at: usize) -> String {
        if self.is_by_file() || self.view == View::OnlyMatching {
            return self.print(at, true);
        }
        let Row { file, line, .. } = self.listing.rows[at];
        format!("{}:{line}", self.listing.path(file))
    }

    fn verdict(&self, shown: usize, page: usize, tokens: usize) -> String {
        let (summary, budget) = (&self.listing.summary, self.options.budget);
        let shown = text::on_page(shown, if self.is_by_file() { "file" } else { "line" }, page);
        match self.view {
            _ if let Some(outcome) = &self.listing.outcome => {
                format!("slicegrep: {}{}", outcome.verdict, text::skipped(summary))
            }
            View::AllFiles => text::headline(&shown, tokens, budget) + &text::skipped(summary),
            _ => text::verdict(summary, &shown, tokens, budget),
        }
    }

    fn not_shown(&self, first: usize, is_cramped: bool) -> String {
        if self.is_by_file() {
            return format!("NOT SHOWN: {}", count(self.count() - first, "file"));
        }
        let room = match self.options.budget.cap() {
            _ if is_cramped => Cost::default(),
            Some(_) => self.options.budget.room().times(REST_SHARE) + Cost::of_tokens(16),
            None => Cost::of_tokens(200),
        };
        self.listing.rest(first, room)
    }

    fn in_place_of_pages(&self) -> Option<String> {
        self.listing.outcome.as_ref().map(|outcome| outcome.follow_up.clone())
    }

    fn break_before(&self, holds_rest: bool) -> Option<usize> {
        self.listing.break_before.filter(|_| self.listing.ends_page_at_break || !holds_rest)
    }
}

impl Printer<'_> {
    fn is_by_file(&self) -> bool {
        matches!(self.view, View::Counts | View::AllFiles)
    }

    /// A line of a file, under the file's header if it is the first there.
    fn line(&self, at: usize, opens_page: bool) -> String {
        let (listing, row) = (self.listing, &self.listing.rows[at]);
        let (Row { file, line, symbol, .. }, text) = (row, printable(&row.text));
        let above =
            (!opens_page).then(|| &listing.rows[at - 1]).filter(|above| above.file == *file);
        let label = listing.labels.get(*file).filter(|label| !label.is_empty());
        let label = label.map_or_else(String::new, |label| format!(" [{}]", printable(label)));
        let mut printed =
            above.map_or_else(|| format!("## {}{label}\n", listing.path(*file)), |_| String::new());
        let is_same_symbol = symbol.is_some() && above.is_some_and(|above| above.symbol == *symbol);
        let name =
            symbol.as_deref().filter(|_| !is_same_symbol && !row.names_symbol).map(printable);
        if self.options.before + self.options.after > 0
            && row.usage.is_none()
            && row.means.is_none()
        {
            // Runs of code keep their indentation, and their lines stay level.
            if above.is_none_or(|above| above.line + 1 < *line) {
                let separator = || above.map_or("", |_| "--\n").to_owned();
                printed += &name.map_or_else(separator, |name| format!("-- {name}\n"));
            }
            return format!("{printed}{line}{}{text}", if row.is_match { ':' } else { '-' });
        }
        // The line that names a method does not say whose it is.
        let method = symbol.as_deref().filter(|name| row.names_symbol && !name.contains(' '));
        let owner = method.and_then(|name| name.rsplit_once('.')).map(|(owner, _)| owner);
        let owner = owner.filter(|owner| !text.contains(owner) && !is_same_symbol);
        let name =
            name.or(owner.map(printable)).map_or_else(String::new, |name| format!(" {name}"));
        format!("{printed}{}{line}{name}: {}", if is_same_symbol { " " } else { "" }, text.trim())
    }
}

/// Parts of one line count once.
fn matching_lines(rows: &[Row]) -> usize {
    rows.chunk_by(|a, b| (a.file, a.line) == (b.file, b.line))
        .filter(|parts| parts[0].is_match)
        .count()
}

impl Listing {
    fn path(&self, file: usize) -> Cow<'_, str> {
        printable(&self.counts[file].file)
    }

    /// A count for each file of the rows from `first` on, for as many as `room` holds.
    fn rest(&self, first: usize, room: Cost) -> String {
        let file = self.rows[first].file;
        let shown =
            matching_lines(&self.rows[self.rows.partition_point(|row| row.file < file)..first]);
        let left = |at: usize| {
            self.counts[at].count.saturating_sub(if at == file { shown } else { 0 }).max(1)
        };
        // A list of uses has a file once for each of its groups.
        let (mut rest, mut lines) = (Vec::new(), HashMap::<&str, usize>::default());
        for at in file..self.counts.len() {
            rest.extend((!lines.contains_key(&*self.counts[at].file)).then_some(at));
            *lines.entry(&self.counts[at].file).or_default() += left(at);
        }
        let total = format!(
            "NOT SHOWN: {} in {}",
            count(lines.values().sum(), "line"),
            count(rest.len(), "file")
        );
        let entry = |&at: &usize| {
            let separator = if at == file { ':' } else { ',' };
            format!("{separator} {} ({})", self.path(at), lines[&*self.counts[at].file])
        };
        let entries = fitting(rest.iter().map(entry), room - Cost::of(&total) - Cost::of_tokens(2));
        let is_cut = (1..rest.len()).contains(&entries.len());
        format!("{total}{}{}", entries.concat(), if is_cut { ", ..." } else { "" })
    }

    pub(super) fn usage(&self, row: &Row) -> Option<Use> {
        let (file, Usage { is_possible, kind }) = (self.counts[row.file].file.clone(), row.usage?);
        Some(Use { file, line: row.line, symbol: row.symbol.clone(), certain: !is_possible, kind })
    }

    fn other(&self, row: &Row) -> Option<Other> {
        Some(Other {
            means: row.means.clone()?,
            file: self.counts[row.file].file.clone(),
            line: row.line,
        })
    }

    fn chunk(&self, row: &Row) -> Chunk {
        let alternatives = &self.summary.alternatives;
        Chunk {
            file: self.counts[row.file].file.clone(),
            line_start: row.line,
            line_end: row.line,
            code: row.text.clone(),
            symbol: row.symbol.clone(),
            patterns: row
                .patterns
                .iter()
                .map(|&at| alternatives[usize::from(at)].text.clone())
                .collect(),
            matches: row.is_match.into(),
            hash: format!("{:016x}", xxh3_64(row.text.as_bytes())),
            tokens: Cost::of(&row.text).tokens(),
            exact: row.is_match,
            line_cut: row.is_cut,
            ..Chunk::default()
        }
    }
}
