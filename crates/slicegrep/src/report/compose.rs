//! Fits the slices, and everything said about them, into one budget.

use super::omissions::Omissions;
use super::other_matches::PARTIAL_TOKENS;
use super::pager::{self, Draft, EVIDENCE_SHARE};
use super::text::{self, Sections, cost};
use super::{Findings, Report, chunks, flows};
use crate::layout::Cost;
use crate::options::Boundary;
use crate::pack::{Budget, ReportOptions};
use crate::pack::{EarlierPages, Selection, pack};
use crate::rank::Order;

/// When matches are left out, a look-up keeps this share of its budget to list them by line.
const LISTING_SHARE: f64 = 0.14;
const FLOW_SHARE: f64 = 0.35;
/// About what a match takes as a row.
const ROW_TOKENS: usize = 18;

/// Also returns the lines that this page and the `earlier` ones account for.
pub(crate) fn compose(
    findings: &Findings,
    earlier: &EarlierPages,
    page: usize,
    options: &ReportOptions,
) -> (Report, EarlierPages) {
    let mut selection = Selection::new(&findings.ranking.documents, earlier, options);
    let (cap, room) = (options.budget.cap(), options.budget.room());
    let mut reserve =
        text::least_opening(&findings.summary, options.budget, room.times(EVIDENCE_SHARE));
    let mut may_list = findings.ranking.order == Order::Rank && options.budget != Budget::Auto;
    if !may_list {
        reserve += Cost::of_tokens(16);
    }
    if findings.matches.is_some() {
        reserve += Cost::of_tokens((ROW_TOKENS * findings.summary.matches).min(PARTIAL_TOKENS));
    }
    reserve += cost(&flow_lines(findings, page, options));
    let Draft { report, .. } = pager::fit(room, reserve, |body| {
        pack(&mut selection, &findings.ranking, cap.map(|_| body));
        let draft = assemble(findings, &selection, page, options, cap.map(|_| room));
        let asks_for = cap
            .filter(|_| std::mem::take(&mut may_list))
            .and_then(|cap| room_to_list(&draft.report, cap));
        Draft { asks_for, ..draft }
    });
    (report, if page < options.page { selection.so_far() } else { EarlierPages::default() })
}

/// What a look-up sets aside for the matches that `report` leaves out, if it has slices to spare.
fn room_to_list(report: &Report, cap: usize) -> Option<Cost> {
    let unshown = ((1.0 - report.coverage) * report.total_matches as f64).round();
    let tokens = (cap as f64 * LISTING_SHARE).min(15.0 + 30.0 * unshown);
    (unshown > 0.0 && report.chunks.len() > 3).then(|| Cost::of_tokens(tokens as usize))
}

/// A question's chain of calls, on the first page, if it leaves the slices most of the room.
fn flow_lines(findings: &Findings, page: usize, options: &ReportOptions) -> Vec<String> {
    let printed = findings.flow.as_ref().filter(|_| page == 1).map(flows::print_beside_slices);
    Vec::from_iter(
        printed.filter(|printed| Cost::of(printed).fits(options.budget.room().times(FLOW_SHARE))),
    )
}

fn assemble(
    findings: &Findings,
    selection: &Selection,
    page: usize,
    options: &ReportOptions,
    budget: Option<Cost>,
) -> Draft {
    let summary = &findings.summary;
    let omissions = Omissions::new(findings, selection, page, options);
    let chunks: Vec<_> = selection
        .runs()
        .iter()
        .map(|run| chunks::chunk(findings, selection, run, options.explain))
        .collect();
    let mut report = Report {
        negative_evidence: [&summary.absences[..], &omissions.evidence[..]].concat(),
        next_page: omissions.next_page,
        deduped: chunks.iter().map(|chunk| chunk.copies.len()).sum(),
        omitted_tokens: omissions.tokens,
        coverage: if summary.matches == 0 {
            1.0
        } else {
            (omissions.covered as f64 / summary.matches as f64).min(1.0)
        },

        chunks,
        ..summary.report(options.budget.stated())
    };
    if selection.narrowed && options.boundary == Boundary::None {
        report.notes.push("the window was narrowed to fit the budget".into());
    }

    let body = report.cost_of_chunks(options.line_numbers);
    let shown = text::on_page(report.chunks.len(), "slice", page);
    let verdict = |tokens| text::verdict(summary, &shown, tokens, options.budget);
    let flow = flow_lines(findings, page, options);
    report.flows.extend(findings.flow.iter().filter(|_| !flow.is_empty()).map(|flow| flow.steps()));
    let fixed = body + cost(&flow) + Cost::of(&verdict(options.budget.stated().max(body.tokens())));
    let room = budget.unwrap_or(Cost::of_tokens(usize::MAX));
    let must_point = report.chunks.is_empty();
    let closing = |room| omissions.closing(room, must_point);
    let (least, follow_up) = closing(Cost::default());
    let spare = room - fixed - cost(&text::with_follow_up(least, follow_up));
    let share = room.times(EVIDENCE_SHARE);
    let remarks =
        text::remarks(&report, if must_point || share.fits(spare) { spare } else { share });
    let closing_room =
        if budget.is_some() { room - fixed - cost(&remarks) } else { Cost::of_tokens(200) };
    let (closing, follow_up) = closing(closing_room);
    let closing = [flow, closing].concat();

    report.follow_up = follow_up.map(str::to_owned);
    let sections =
        Sections { remarks, closing, numbered: options.line_numbers, ..Sections::default() };
    report.omitted = omissions.omitted;
    Draft::new(report, summary, sections, body, verdict)
}
