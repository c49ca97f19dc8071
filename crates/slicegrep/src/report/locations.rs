//! The report of locations that were read back.

use super::chunks::{chunk, omitted};
use super::pager::{self, Draft};
use super::text::{self, Sections};
use super::{Findings, Omitted, Report, Why, folded};
use crate::layout::{Cost, location};
use crate::pack::{Budget, ReportOptions};
use crate::pack::{EarlierPages, Selection, pack};
use crate::rank::Extent;
use crate::span::{Span, merge};
use crate::text::{as_argument, count};

/// The JSON has all that are left.
const NAMED_REST: usize = 4;

pub(crate) fn quote(findings: &Findings, options: &ReportOptions) -> Report {
    if options.budget == Budget::Auto {
        return folded::quote(findings, options);
    }
    let earlier = EarlierPages::default();
    let mut selection = Selection::new(&findings.ranking.documents, &earlier, options);
    let draft = |body| {
        pack(&mut selection, &findings.ranking, options.budget.cap().map(|_| body));
        assemble(findings, &selection, options)
    };
    pager::fit(options.budget.room(), Cost::default(), draft).report
}

pub(super) fn assemble(
    findings: &Findings,
    selection: &Selection,
    options: &ReportOptions,
) -> Draft {
    let mut report = findings.summary.report(options.budget.stated());
    report.matched = !findings.ranking.candidates.is_empty();
    report.chunks =
        selection.runs().iter().map(|run| chunk(findings, selection, run, false)).collect();
    report.omitted = rest(findings, selection);
    report.omitted_tokens = report.omitted.iter().map(|omitted| omitted.tokens).sum();
    let lines: usize =
        report.chunks.iter().map(|chunk| chunk.line_end + 1 - chunk.line_start).sum();
    let left: usize =
        report.omitted.iter().map(|omitted| omitted.line_end + 1 - omitted.line_start).sum();
    report.coverage = if left == 0 { 1.0 } else { lines as f64 / (lines + left) as f64 };

    if report.chunks.iter().any(|chunk| chunk.line_cut) {
        report.notes.push(
            "a line with more bytes than the budget has tokens is shown as an excerpt".into(),
        );
    }
    let places =
        report.omitted.iter().take(NAMED_REST).map(|omitted| {
            as_argument(&location(&omitted.file, omitted.line_start, omitted.line_end))
        });
    let next = if lines == 0 {
        options.ask_for_more()
    } else {
        Some(places.collect::<Vec<_>>().join(", or "))
    };
    report.follow_up = next.filter(|_| left > 0);
    let closing =
        Vec::from_iter((left > 0).then(|| {
            format!("NOT SHOWN: {}, ~{} tokens", count(left, "line"), report.omitted_tokens)
        }));
    let is_folded = left > 0 && matches!(options.budget, Budget::Read { .. });
    let rows = if is_folded { folded::rows(&report, options.line_numbers) } else { Vec::new() };
    let body =
        if is_folded { text::cost(&rows) } else { report.cost_of_chunks(options.line_numbers) };
    let sections = Sections {
        remarks: report.usual_remarks(),
        rows,
        closing,
        numbered: options.line_numbers,
        ..Sections::default()
    };
    let headline = |tokens| text::headline(&count(lines, "line"), tokens, options.budget);
    report.omitted.truncate(50);
    Draft::new(report, &findings.summary, sections, body, headline)
}

fn rest(findings: &Findings, selection: &Selection) -> Vec<Omitted> {
    let (mut rest, mut named) = (Vec::new(), foldhash::HashSet::default());
    for candidate in &findings.ranking.candidates {
        let (Extent::Lines(whole), document) =
            (candidate.extent, &findings.ranking.documents[candidate.document])
        else {
            continue;
        };
        let missing = whole.lines().filter(|&line| {
            !selection.is_shown(candidate.document, line)
                && named.insert((document.file, document.number(line)))
        });
        let spans = merge(missing.map(Span::line).collect()).into_iter();
        rest.extend(spans.map(|span| omitted(findings, selection, candidate, span, Why::Budget)));
    }
    rest
}
