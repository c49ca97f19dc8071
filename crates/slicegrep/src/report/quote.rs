//! The report of locations that were read back.

use super::chunks::{chunk, rounded};
use super::compose::EVIDENCE_SHARE;
use super::text::{self, Frame, cost};
use super::{Findings, Omitted, Report, Why};
use crate::layout::{Cost, location};
use crate::options::Options;
use crate::pack::{Earlier, Selection, pack};
use crate::rank::Focus;
use crate::span::{Span, merge};
use crate::text::count;

/// The JSON has all that are left.
const NAMED_REST: usize = 4;

pub(crate) fn quote(findings: &Findings, options: &Options) -> Report {
    let (budget, earlier) = (Cost::of_budget(options.budget), Earlier::default());
    let mut reserve = Cost::default();
    loop {
        let selection = pack(
            &findings.ranking,
            &earlier,
            options,
            options.is_capped().then(|| budget - reserve),
        );
        let (report, spent) = assemble(findings, &selection, options);
        if spent.fits(budget) || report.chunks.is_empty() {
            return report;
        }
        reserve += Cost::of_tokens((spent - budget).budget() + 1);
    }
}

fn assemble(findings: &Findings, selection: &Selection, options: &Options) -> (Report, Cost) {
    let mut report = findings.account.report(options.budget);
    report.matched = !findings.ranking.offers.is_empty();
    report.chunks =
        selection.runs().iter().map(|run| chunk(findings, selection, run, false)).collect();
    report.omitted = rest(findings, selection);
    report.omitted_tokens = report.omitted.iter().map(|it| it.tokens).sum();
    let lines: usize = report.chunks.iter().map(|it| it.line_end + 1 - it.line_start).sum();
    let left: usize = report.omitted.iter().map(|it| it.line_end + 1 - it.line_start).sum();
    report.coverage = if left == 0 { 1.0 } else { lines as f64 / (lines + left) as f64 };

    let mut closing = Vec::new();
    if left > 0 {
        let named = report.omitted.iter().take(if lines == 0 { 1 } else { NAMED_REST });
        let places: Vec<String> =
            named.map(|it| location(&it.file, it.line_start, it.line_end)).collect();
        closing = vec![
            format!("\nNOT SHOWN: {}, ~{} tokens", count(left, "line"), report.omitted_tokens),
            format!("NEXT: {}", places.join(", ")),
        ];
    }
    let remarks = text::remarks(&report, Cost::of_budget(options.budget).times(EVIDENCE_SHARE));
    let headline = |tokens| text::headline(&count(lines, "line"), tokens, options.budget);
    let body: Cost = report
        .chunks
        .iter()
        .map(|it| Cost::of(&text::chunk(it, options.line_numbers, false)))
        .sum();
    let spent = Cost::of(&headline(body.tokens().max(options.budget)))
        + cost(&remarks)
        + body
        + cost(&closing);
    report.total_tokens = spent.tokens();
    let opening = [vec![headline(report.total_tokens)], remarks].concat();
    report.frame = Frame { opening, closing, numbered: options.line_numbers, ..Frame::default() };
    report.omitted.truncate(50);
    (report, spent)
}

fn rest(findings: &Findings, selection: &Selection) -> Vec<Omitted> {
    let mut omitted = Vec::new();
    for offer in &findings.ranking.offers {
        let (Focus::Lines(whole), document) =
            (offer.focus, &findings.ranking.documents[offer.document])
        else {
            continue;
        };
        let missing = whole.lines().filter(|&line| !selection.is_shown(offer.document, line));
        omitted.extend(merge(missing.map(Span::line).collect()).into_iter().map(|span| Omitted {
            file: document.path.clone(),
            line_start: document.number(span.start),
            line_end: document.offset + span.end,
            tokens: selection.cost_of_lines(offer.document, span).tokens(),
            score: rounded(offer.score),
            reason: String::new(),
            why: Why::Budget,
        }));
    }
    omitted
}
