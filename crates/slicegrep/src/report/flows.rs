//! The report of flows: a line of code for each hop, and of a later flow only the hops that are new.

use serde::Serialize;

use super::pager::{Page, Pager, Rows};
use super::text;
use super::{Report, SearchSummary};
use crate::layout::Cost;
use crate::pack::{Budget, ReportOptions};
use crate::symbols::Node;
use crate::text::{count, printable};

/// Under `auto`, a first page ends after about this many tokens.
const AUTO_TOKENS: usize = 800;

/// A function of a flow.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct FlowStep {
    /// As in [`Chunk::file`](crate::Chunk::file).
    pub file: String,
    /// The line that leads to the next step, from 1. That of the last step is its definition's.
    pub line: usize,
    /// The definition around that line.
    pub symbol: Option<String>,
    /// If false, the line may lead to the next step or elsewhere.
    pub certain: bool,
}

#[derive(Default)]
pub(crate) struct Flows {
    /// The likeliest first.
    pub flows: Vec<Flow>,
    /// The symbols that were asked for.
    pub query: Vec<String>,
    /// Where no flow was found: the lines that lead on from its start, and those that lead to its end.
    pub leaving: Vec<FlowRow>,
    pub arriving: Vec<FlowRow>,
    pub summary: SearchSummary,
}

pub(crate) struct Flow {
    pub rows: Vec<FlowRow>,
    /// What is known of the callers of its first function.
    pub origin: Option<&'static str>,
}

pub(crate) struct FlowRow {
    pub step: FlowStep,
    pub node: Node,
    pub text: String,
    /// How it leads on, if not by a plain call.
    pub mark: Option<String>,
    /// Other lines of its function that lead to the same step.
    pub further: Vec<FlowRow>,
}

struct Printer<'a> {
    flows: &'a Flows,
    blocks: Vec<String>,
    options: &'a ReportOptions,
}

pub(crate) fn flows(flows: &Flows, options: &ReportOptions) -> Report {
    let mut blocks = print_all(&flows.flows);
    for (title, rows) in
        [("THE START LEADS ON AT", &flows.leaving), ("THE END IS REACHED FROM", &flows.arriving)]
    {
        blocks.extend((!rows.is_empty()).then(|| format!("\n{title}:{}", print_rows(rows))));
    }
    let printer = Printer { flows, blocks, options };
    let Page { mut report, rows: page } =
        Pager { rows: &printer, summary: &flows.summary, options, pages: 1..=usize::MAX }.page();
    report.flows = page.filter_map(|at| flows.flows.get(at)).map(Flow::steps).collect();
    report.matched = !flows.flows.is_empty();
    report.query.extend_from_slice(&flows.query);
    report
}

impl Flow {
    pub fn steps(&self) -> Vec<FlowStep> {
        self.rows.iter().map(|row| row.step.clone()).collect()
    }

    fn has_hop(&self, hop: &[FlowRow]) -> bool {
        self.rows
            .array_windows()
            .any(|[from, to]| from.node == hop[0].node && to.node == hop[1].node)
    }
}

pub(super) fn print_beside_slices(flow: &Flow) -> String {
    format!("FLOW (the likeliest chain of calls; --flow gives others):{}", print_rows(&flow.rows))
}

/// Each flow, behind a blank line.
fn print_all(flows: &[Flow]) -> Vec<String> {
    (0..flows.len()).map(|at| print(&flows[at], &flows[..at])).collect()
}

/// Of the hops that `earlier` flows have, those at either end are left out.
fn print(flow: &Flow, earlier: &[Flow]) -> String {
    let rows = &flow.rows;
    let is_new = |hop: &[FlowRow]| !earlier.iter().any(|other| other.has_hop(hop));
    let first = rows.windows(2).position(is_new).unwrap_or(0);
    let last = rows.windows(2).rposition(is_new).map_or(rows.len() - 1, |at| at + 1);
    let shared = |row: &FlowRow| {
        let number = 1 + earlier
            .iter()
            .position(|other| other.rows.iter().any(|own| own.node == row.node))?;
        Some(format!(
            "flow {number} at {}",
            printable(row.step.symbol.as_deref().unwrap_or(&row.step.file))
        ))
    };
    let start = shared(&rows[first])
        .map(|place| format!("leaves {place}"))
        .or(flow.origin.map(str::to_owned));
    let end = shared(&rows[last]).map(|place| format!("joins {place}"));
    let shown = &rows[first..last + usize::from(end.is_none())];
    let remarks: Vec<String> = start.into_iter().chain(end).collect();
    let remarks =
        if remarks.is_empty() { String::new() } else { format!(" ({})", remarks.join("; ")) };
    format!("\nFLOW {}{remarks}:{}", earlier.len() + 1, print_rows(shown))
}

/// A row in the file of the one above does not repeat its path.
fn print_rows(rows: &[FlowRow]) -> String {
    let mut printed = String::new();
    for (at, row) in rows.iter().enumerate() {
        let FlowStep { file, line, symbol, .. } = &row.step;
        let is_same_file = at > 0 && rows[at - 1].step.file == *file;
        let place =
            if is_same_file { format!(" {line}") } else { format!("{}:{line}", printable(file)) };
        let name =
            symbol.as_deref().map_or_else(String::new, |name| format!(" {}", printable(name)));
        printed += &format!("\n{place}{name}{}", code(row));
        printed.extend(
            row.further.iter().map(|other| format!("\n or {}{}", other.step.line, code(other))),
        );
    }
    printed
}

fn code(row: &FlowRow) -> String {
    let mark =
        row.mark.as_deref().map_or_else(String::new, |mark| format!(" [{}]", printable(mark)));
    format!("{mark}: {}", printable(&row.text))
}

impl Rows for Printer<'_> {
    fn count(&self) -> usize {
        self.blocks.len()
    }

    fn print(&self, at: usize, _opens_page: bool) -> String {
        self.blocks[at].clone()
    }

    fn pointer(&self, at: usize) -> String {
        let Flows { flows, leaving, arriving, .. } = self.flows;
        let first = flows.get(at).map_or(leaving, |flow| &flow.rows).iter().chain(arriving).next();
        first.map_or_else(String::new, |row| {
            format!("{}:{} … (raise the budget)", printable(&row.step.file), row.step.line)
        })
    }

    fn verdict(&self, shown: usize, page: usize, tokens: usize) -> String {
        let shown = if self.flows.flows.is_empty() {
            "no flow found".into()
        } else {
            text::on_page(shown, "flow", page)
        };
        text::headline(&shown, tokens, self.options.budget) + &text::skipped(&self.flows.summary)
    }

    fn not_shown(&self, first: usize, _is_cramped: bool) -> String {
        let noun = if self.flows.flows.is_empty() { "list" } else { "less likely flow" };
        format!("NOT SHOWN: {}", count(self.count() - first, noun))
    }

    fn break_before(&self, _holds_rest: bool) -> Option<usize> {
        let mut spent = Cost::default();
        let is_over = |block: &String| {
            spent += Cost::of(block);
            spent.tokens() > AUTO_TOKENS
        };
        self.blocks.iter().position(is_over).filter(|_| self.options.budget == Budget::Auto)
    }
}
