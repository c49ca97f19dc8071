//! The wording of the text report.

use foldhash::HashMap;

use super::{Chunk, Place, Report, SearchSummary};
use crate::layout::{Cost, fitting, line_number, location};
use crate::pack::Budget;
use crate::text::{count, lines, printable, some_of};

const HEADER_COLOR: &str = "\x1b[1;35m";
const MATCH_COLOR: &str = "\x1b[1;31m";
const NO_COLOR: &str = "\x1b[0m";

/// The lines around a report's slices.
#[derive(Clone, Debug, Default, PartialEq)]
pub(super) struct Sections {
    pub verdict: String,
    pub remarks: Vec<String>,
    /// What stands in the place of slices: files, or an outline.
    pub rows: Vec<String>,
    pub closing: Vec<String>,
    pub numbered: bool,
}

/// Starts the line that stands for some that are left out.
pub(super) const FOLD: &str = "… lines ";

pub(super) fn cost(lines: &[String]) -> Cost {
    lines.iter().map(|line| Cost::of(line)).sum()
}

/// By file, the file of the best one first.
pub(super) fn in_reading_order(chunks: &[Chunk]) -> Vec<&Chunk> {
    let mut best_of_file: HashMap<&str, usize> = HashMap::default();
    let mut chunks: Vec<(usize, &Chunk)> = chunks
        .iter()
        .enumerate()
        .map(|(rank, chunk)| (*best_of_file.entry(&chunk.file).or_insert(rank), chunk))
        .collect();
    chunks.sort_by_key(|&(rank, chunk)| (rank, chunk.line_start));
    chunks.into_iter().map(|(_, chunk)| chunk).collect()
}

pub(super) fn render(report: &Report, color: bool) -> String {
    let Sections { verdict, remarks, rows, closing, numbered } = &report.sections;
    // A listing has its chunks among the rows.
    let body = in_reading_order(&report.chunks)
        .into_iter()
        .filter(|_| rows.is_empty())
        .map(|shown| chunk(shown, *numbered, color));
    [verdict]
        .into_iter()
        .chain(remarks)
        .cloned()
        .chain(body)
        .chain(rows.iter().cloned())
        .chain(closing.iter().cloned())
        .chain(explanations(report))
        .map(|part| part + "\n")
        .collect()
}

#[cfg(any(test, feature = "internal"))]
pub(super) fn render_apart(report: &Report) -> (String, String) {
    if let Some(patch) = &report.patch {
        return (patch.clone(), render(report, false));
    }
    let Sections { verdict, remarks, rows, closing, .. } = &report.sections;
    let text = |lines: &[String]| lines.iter().map(|line| format!("{line}\n")).collect::<String>();
    let is_plain = remarks.is_empty() && closing.is_empty();
    (
        text(rows),
        if is_plain {
            String::new()
        } else {
            format!("{verdict}\n{}{}", text(remarks), text(closing))
        },
    )
}

/// A blank line sets the closing lines off.
pub(super) fn with_follow_up(mut closing: Vec<String>, follow_up: Option<&str>) -> Vec<String> {
    closing.extend(follow_up.map(|next| format!("NEXT: {next}")));
    if !closing.is_empty() {
        closing.insert(0, String::new());
    }
    closing
}

/// Outside the budget, so that asking why changes no slice.
fn explanations(report: &Report) -> Vec<String> {
    let line = |(rank, chunk): (usize, &Chunk)| {
        let place = location(&chunk.file, chunk.line_start, chunk.line_end);
        Some(format!(
            "{}. {place} score {}: {}",
            rank + 1,
            chunk.score,
            chunk.explanation.as_ref()?
        ))
    };
    let mut lines: Vec<String> = report.chunks.iter().enumerate().filter_map(line).collect();
    if !lines.is_empty() {
        lines.insert(0, "\nEXPLANATION (outside the budget):".into());
    }
    lines
}

/// `3 slices`, `1 file on page 2`
pub(super) fn on_page(n: usize, noun: &str, page: usize) -> String {
    if page > 1 { format!("{} on page {page}", count(n, noun)) } else { count(n, noun) }
}

/// The start of every report's first line.
pub(super) fn headline(shown: &str, tokens: usize, budget: Budget) -> String {
    let cap = if let Budget::Tokens(cap) = budget { format!(" of {cap}") } else { String::new() };
    format!("slicegrep: {shown}, ~{tokens}{cap} tokens")
}

pub(super) fn verdict(
    summary: &SearchSummary,
    shown: &str,
    tokens: usize,
    budget: Budget,
) -> String {
    let (matched, searched) = (summary.files_matched, count(summary.files_searched, "file"));
    let noun = summary.noun.unwrap_or("match");
    let found = match summary.question {
        _ if matched == 0 => format!("no {noun} in {searched}"),
        Some(_) => format!("words of the question in {matched} of {searched}"),
        None if summary.mentions > 0 => format!(
            "{} and {} in {matched} of {searched}",
            count(summary.matches - summary.mentions, noun),
            count(summary.mentions, "mention")
        ),
        None => format!("{} in {matched} of {searched}", count(summary.matches, noun)),
    };
    let others = if summary.others > 0 {
        format!(
            ", and {} that {} something else",
            count(summary.others, "line"),
            if summary.others == 1 { "means" } else { "mean" }
        )
    } else {
        String::new()
    };
    format!("{}, {found}{others}{}", headline(shown, tokens, budget), skipped(summary))
}

pub(super) fn skipped(summary: &SearchSummary) -> String {
    summary.skipped_causes().map_or_else(String::new, |causes| format!(" (skipped: {causes})"))
}

/// What the lines above the slices cost before the slices add to them.
pub(super) fn least_opening(summary: &SearchSummary, budget: Budget, room: Cost) -> Cost {
    cost(&remarks(&summary.report(budget.stated()), room))
        + Cost::of(&verdict(summary, "10 slices", budget.stated(), budget))
}

/// Evidence, secret files and notes, as many as `room` holds and a count of the rest.
pub(super) fn remarks(report: &Report, room: Cost) -> Vec<String> {
    let mut all: Vec<String> =
        report.negative_evidence.iter().map(|line| format!("  - {}", printable(line))).collect();
    if let Some(first) = all.first_mut() {
        *first = format!("NEGATIVE EVIDENCE:\n{first}");
    }
    let withheld: Vec<String> = report.withheld.iter().map(Place::to_string).collect();
    all.extend(some_of(&withheld).map(|places| format!("SECRET FILES (lines withheld): {places}")));
    all.extend(report.notes.iter().map(|note| format!("NOTE: {}", printable(note))));
    if cost(&all).fits(room) {
        return all;
    }
    let rest = |n: usize| format!("({} outside the budget)", count(n, "more remark"));
    let (total, count_cost) = (all.len(), Cost::of(&rest(all.len())));
    if !count_cost.fits(room) {
        return Vec::new();
    }
    let mut kept = fitting(all, room - count_cost);
    kept.push(rest(total - kept.len()));
    kept
}

/// A blank line, the header and the code, without the last line feed.
pub(super) fn chunk(chunk: &Chunk, numbered: bool, color: bool) -> String {
    let mut text = if color {
        format!("\n{HEADER_COLOR}{}{NO_COLOR}", chunk.header.trim_start())
    } else {
        chunk.header.clone()
    };
    for (exact, label) in [(true, "copies"), (false, "similar")] {
        let copies = chunk.copies.iter().filter(|copy| copy.exact == exact);
        let places: Vec<String> =
            copies.map(|copy| location(&copy.file, copy.line_start, copy.line_end)).collect();
        text.extend(some_of(&places).map(|places| format!(" ({label}: {places})")));
    }
    // Numbers keep a line of the file from passing for one of the report.
    let numbered = numbered || chunk.code.lines().any(looks_like_report);
    let mut highlights = chunk.highlights.iter().filter(|_| color).peekable();
    let code = format!("{}\n", chunk.code);
    for (number, (start, line)) in (chunk.line_start..).zip(lines(&code)) {
        text.push('\n');
        if numbered {
            text += &line_number(number);
        }
        match highlights.next_if(|found| found.start <= start + line.len()) {
            Some(found) => {
                let [before, inside, after] =
                    [start..found.start, found.clone(), found.end..start + line.len()]
                        .map(|part| printable(&code[part]));
                text += &format!("{before}{MATCH_COLOR}{inside}{NO_COLOR}{after}");
            }
            None => text += &printable(line),
        }
    }
    text
}

pub(super) fn looks_like_report(line: &str) -> bool {
    const OPENINGS: &[&str] = &[
        "slicegrep: ", "NEGATIVE EVIDENCE", "SECRET FILES", "NOTE: ", "OTHER MATCHES",
        "OTHER CANDIDATES", "NOT SHOWN", "NEXT: ", "EXPLANATION", "  - Pattern '",
        "  - No definition", "  - Words not", "FLOW (", FOLD,
    ];
    let has_lines = || {
        line.match_indices(':')
            .any(|(at, _)| line[at + 1..].starts_with(|c: char| c.is_ascii_digit()))
    };
    OPENINGS.iter().any(|opening| line.starts_with(opening))
        || (line.starts_with("## ") && has_lines())
}
