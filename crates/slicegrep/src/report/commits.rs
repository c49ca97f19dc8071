//! The report of the commits that shaped some lines.

use serde::Serialize;

use super::text::{self, Sections, cost};
use super::{Report, SearchSummary};
use crate::layout::Cost;
use crate::pack::{Budget, ReportOptions};
use crate::text::{count, printable, short_id, shorten};

/// Under `auto`.
const FEW: usize = 5;
/// Under any cap, in bytes.
const LONGEST_MESSAGE: usize = 500;

/// A commit that changed some lines.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Commit {
    /// Its whole id.
    pub id: String,
    /// The day that it was written, as `2024-01-31`.
    pub date: String,
    /// Its message without trailers. A budget may shorten it.
    pub message: String,
}

#[derive(Default)]
pub(crate) struct Log {
    /// The lines, as a header names them. Empty if they were not found.
    pub place: String,
    /// Newest first.
    pub commits: Vec<CommitRow>,
    pub summary: SearchSummary,
}

pub(crate) struct CommitRow {
    pub commit: Commit,
    /// What it did to the lines.
    pub label: String,
    /// How much of today's lines it explains.
    pub weight: usize,
}

pub(crate) fn log(log: &Log, options: &ReportOptions) -> Report {
    let Log { place, commits, summary } = log;
    let mut report = summary.report(options.budget.stated());
    let verdict = |shown: usize, tokens| {
        let all = count(commits.len(), "commit");
        let shown = if shown == commits.len() { all } else { format!("{shown} of {all}") };
        text::headline(
            &format!("{shown}{}{place}", if place.is_empty() { "" } else { " for " }),
            tokens,
            options.budget,
        )
    };
    let mut spent = cost(&report.usual_remarks())
        + Cost::of(&verdict(0, options.budget.stated()))
        + Cost::of_tokens(24);
    let mut order: Vec<usize> = (0..commits.len()).collect();
    order.sort_by_key(|&at| std::cmp::Reverse(commits[at].weight));
    order.truncate(if options.budget == Budget::Auto { FEW } else { usize::MAX });
    let mut shown = Vec::new();
    for at in order {
        let message = &commits[at].commit.message;
        let longest = options.budget.cap().map_or(usize::MAX, |_| LONGEST_MESSAGE);
        let forms = [shorten(message, longest), shorten(message.lines().next().unwrap_or(""), 100)];
        let mut printed = forms.into_iter().map(|it| (print(&commits[at], &it), it.into_owned()));
        if let Some((row, message)) =
            printed.find(|it| (spent + Cost::of(&it.0)).fits(options.budget.room()))
        {
            spent += Cost::of(&row);
            shown.push((at, row, Commit { message, ..commits[at].commit.clone() }));
        }
    }
    shown.sort_by_key(|it| it.0);
    let left = commits.len() - shown.len();
    let rows;
    (rows, report.commits) = shown.into_iter().map(|it| (it.1, it.2)).unzip();
    (report.matched, report.follow_up) =
        (!commits.is_empty(), (left > 0).then(|| "--budget 0".into()));
    let closing =
        Vec::from_iter((left > 0).then(|| format!("NOT SHOWN: {}", count(left, "more commit"))));
    let sections =
        Sections { remarks: report.usual_remarks(), rows, closing, ..Sections::default() };
    report
        .finish(summary, sections, Cost::default(), |tokens| verdict(commits.len() - left, tokens));
    report
}

/// A message stands behind a bar, so that none of its lines can pass for one of the report.
fn print(row: &CommitRow, message: &str) -> String {
    let Commit { id, date, .. } = &row.commit;
    let lines = message.lines().filter(|it| !it.trim().is_empty());
    let message: String = lines.map(|it| format!("\n| {}", printable(it))).collect();
    format!("\n## {} {date} [{}]{message}", short_id(id), printable(&row.label))
}
