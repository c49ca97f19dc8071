//! The report of lines, parts, counts or paths: all of them in order, a page at a time.

use foldhash::HashSet;
use xxhash_rust::xxh3::xxh3_64;

use super::text::{self, Sections, cost};
use super::{Chunk, FileCount, Report, SearchSummary, Use};
use crate::layout::Cost;
use crate::options::View;
use crate::pack::ReportOptions;
use crate::symbols::UseKind;
use crate::text::{count, printable};

/// Of one page, even with no cap.
pub(crate) const MOST_ROWS: usize = 200_000;
/// The share of a page that counts what is left for later ones.
const REST_SHARE: f64 = 0.12;

#[derive(Default)]
pub(crate) struct Listing {
    /// Every file that has rows, in order.
    pub counts: Vec<FileCount>,
    /// For uses, what the header of each of `counts` says. A file may then stand there more than once.
    pub labels: Vec<String>,
    /// From the first page on, and further than the page that is asked for.
    pub rows: Vec<Row>,
    /// The first of the rows that are unlikely to matter. A page that cannot hold them all ends there.
    pub break_before: Option<usize>,
    /// As in grep, its name is then not repeated.
    pub is_one_file: bool,
    pub summary: SearchSummary,
}

#[derive(Default)]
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
    /// Of a use: whether it is certain, and its kind.
    pub usage: Option<(bool, UseKind)>,
}

pub(crate) fn list(listing: &Listing, view: View, options: &ReportOptions) -> Report {
    let Listing { counts, rows, summary, .. } = listing;
    let mut report = summary.report(options.budget.stated());
    let by_file = matches!(view, View::Counts | View::AllFiles);
    let (total, noun) = if by_file { (counts.len(), "file") } else { (rows.len(), "line") };
    let verdict = |shown, tokens| {
        let shown = text::on_page(shown, noun, options.page);
        match view {
            View::AllFiles => {
                text::headline(&shown, tokens, options.budget) + &text::skipped(summary)
            }
            _ => text::verdict(summary, &shown, tokens, options.budget),
        }
    };
    let printed = |at: usize, first: usize| listing.print(view, at, at == first, options);

    // The room is the same for every page, and each has at least one row, so that they follow on.
    let fixed = cost(&report.usual_remarks())
        + Cost::of_tokens(12)
        + Cost::of(&verdict(MOST_ROWS, options.budget.stated()));
    let (room, rest_room) = (
        options.budget.room() - fixed,
        options.budget.room().times(REST_SHARE) + Cost::of_tokens(16),
    );
    let mut page = 0..0;
    for _ in 0..options.page {
        let (first, mut spent, mut before_rest) = (page.end, Cost::default(), 1);
        let fitting = (first..total).take(MOST_ROWS).take_while(|&at| {
            spent += Cost::of(&printed(at, first));
            before_rest = if (spent + rest_room).fits(room) { at + 1 - first } else { before_rest };
            spent.fits(room)
        });
        let fitting = fitting.count();
        page =
            first..total.min(first + if first + fitting == total { fitting } else { before_rest });
        if let Some(at) = listing.break_before.filter(|&at| first < at && page.end < total) {
            page.end = page.end.min(at);
        }
        if page.is_empty() {
            break;
        }
    }
    if page.is_empty() && total > 0 {
        report.notes.push(format!("page {} is past the last", options.page));
    }

    let mut closing = Vec::new();
    if page.end < total {
        report.next_page = Some(options.page + 1);
        report.follow_up = Some(format!("--page {}", options.page + 1));
        closing.push(if by_file {
            format!("NOT SHOWN: {}", count(total - page.end, "file"))
        } else {
            listing.rest(
                page.end,
                if options.budget.cap().is_some() { rest_room } else { Cost::of_tokens(200) },
            )
        });
    }
    match view {
        View::AllFiles => {
            report.files = counts[page.clone()].iter().map(|it| it.file.clone()).collect();
            report.matched = total > 0;
        }
        View::Counts => report.counts = counts[page.clone()].to_vec(),
        View::Uses | View::Calls | View::Implementations => {
            report.uses = rows[page.clone()].iter().filter_map(|row| listing.usage(row)).collect()
        }
        _ => report.chunks = rows[page.clone()].iter().map(|row| listing.chunk(row)).collect(),
    }
    if !by_file && summary.matches > 0 {
        report.coverage = matching_lines(&rows[..page.end]) as f64 / summary.matches as f64;
    }
    let rows = page.clone().map(|at| printed(at, page.start)).collect();
    let sections =
        Sections { remarks: report.usual_remarks(), rows, closing, ..Sections::default() };
    report.finish(summary, sections, Cost::default(), |tokens| verdict(page.len(), tokens));
    report
}

/// Parts of one line count once.
fn matching_lines(rows: &[Row]) -> usize {
    rows.chunk_by(|a, b| (a.file, a.line) == (b.file, b.line)).filter(|it| it[0].is_match).count()
}

impl Listing {
    fn print(&self, view: View, at: usize, opens_page: bool, options: &ReportOptions) -> String {
        let path = |file: usize| printable(&self.counts[file].file);
        let prefix =
            |file| if self.is_one_file { String::new() } else { format!("{}:", path(file)) };
        match view {
            View::AllFiles => return path(at).into_owned(),
            View::Counts => return format!("{}{}", prefix(at), self.counts[at].count),
            _ => {}
        }
        let Row { file, line, symbol, .. } = &self.rows[at];
        let (row, text) = (&self.rows[at], printable(&self.rows[at].text));
        if view == View::OnlyMatching {
            let number = if options.line_numbers { format!("{line}:") } else { String::new() };
            return format!("{}{number}{text}", prefix(*file));
        }
        let above = (!opens_page).then(|| &self.rows[at - 1]).filter(|it| it.file == *file);
        let label = self
            .labels
            .get(*file)
            .filter(|it| !it.is_empty())
            .map_or_else(String::new, |it| format!(" [{}]", printable(it)));
        let mut printed =
            above.map_or_else(|| format!("## {}{label}\n", path(*file)), |_| String::new());
        let is_same_symbol = symbol.is_some() && above.is_some_and(|it| it.symbol == *symbol);
        let name =
            symbol.as_deref().filter(|_| !is_same_symbol && !row.names_symbol).map(printable);
        if options.before + options.after > 0 && row.usage.is_none() {
            // Runs of code keep their indentation, and their lines stay level.
            if above.is_none_or(|it| it.line + 1 < *line) {
                printed += &name.map_or_else(
                    || above.map_or("", |_| "--\n").to_owned(),
                    |it| format!("-- {it}\n"),
                );
            }
            return format!("{printed}{line}{}{text}", if row.is_match { ':' } else { '-' });
        }
        // The line that names a method does not say whose it is.
        let owner = symbol.as_deref().filter(|it| row.names_symbol && !it.contains(' '));
        let owner =
            owner.and_then(|it| Some(it.rsplit_once('.')?.0)).filter(|it| !text.contains(it));
        let name = name.or(owner.filter(|_| !is_same_symbol).map(printable));
        let name = name.map_or_else(String::new, |name| format!(" {name}"));
        format!("{printed}{}{line}{name}: {}", if is_same_symbol { " " } else { "" }, text.trim())
    }

    /// A count for each file of the rows from `first` on, for as many as `room` holds.
    fn rest(&self, first: usize, room: Cost) -> String {
        let file = self.rows[first].file;
        let shown =
            matching_lines(&self.rows[self.rows.partition_point(|it| it.file < file)..first]);
        let mut rest = self.counts[file..].to_vec();
        rest[0].count = rest[0].count.saturating_sub(shown).max(1);
        let lines = count(rest.iter().map(|it| it.count).sum(), "line");
        let mut text = format!(
            "NOT SHOWN: {lines} in {}",
            count(rest.iter().map(|it| &it.file).collect::<HashSet<_>>().len(), "file")
        );
        let mut spent = Cost::of(&text) + Cost::of_tokens(2);
        for (at, it) in rest.iter().enumerate() {
            let entry = format!(
                "{} {} ({})",
                if at == 0 { ':' } else { ',' },
                printable(&it.file),
                it.count
            );
            spent += Cost::of(&entry);
            if !spent.fits(room) {
                return text + if at == 0 { "" } else { ", ..." };
            }
            text += &entry;
        }
        text
    }

    fn usage(&self, row: &Row) -> Option<Use> {
        let (file, (certain, kind)) = (self.counts[row.file].file.clone(), row.usage?);
        Some(Use { file, line: row.line, symbol: row.symbol.clone(), certain, kind })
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
