//! The report of the commits that shaped some lines.

use serde::Serialize;

use super::pager::{self, Draft};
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
    let draft = |room| assemble(log, choose(&log.commits, room, options.budget), options);
    pager::fit(options.budget.room(), Cost::default(), draft).report
}

/// A commit as the report has it.
struct Shown {
    position: usize,
    row: String,
    commit: Commit,
}

/// The commits that explain most and fit `room`, each with as much of its message as does, newest first.
fn choose(commits: &[CommitRow], mut room: Cost, budget: Budget) -> Vec<Shown> {
    let mut order: Vec<usize> = (0..commits.len()).collect();
    order.sort_by_key(|&at| std::cmp::Reverse(commits[at].weight));
    order.truncate(if budget == Budget::Auto { FEW } else { usize::MAX });
    let longest = budget.cap().map_or(usize::MAX, |_| LONGEST_MESSAGE);
    let mut shown = Vec::new();
    for position in order {
        let Commit { message, .. } = &commits[position].commit;
        let messages =
            [shorten(message, longest), shorten(message.lines().next().unwrap_or(""), 100)];
        let mut forms = messages.into_iter().map(|message| Shown {
            position,
            row: print(&commits[position], &message),
            commit: Commit { message: message.into_owned(), ..commits[position].commit.clone() },
        });
        if let Some(form) = forms.find(|form| Cost::of(&form.row).fits(room)) {
            room = room - Cost::of(&form.row);
            shown.push(form);
        }
    }
    shown.sort_by_key(|form| form.position);
    shown
}

fn assemble(log: &Log, shown: Vec<Shown>, options: &ReportOptions) -> Draft {
    let Log { place, commits, summary } = log;
    let mut report = summary.report(options.budget.stated());
    let (all, left) = (count(commits.len(), "commit"), commits.len() - shown.len());
    let extent = if left == 0 { all } else { format!("{} of {all}", shown.len()) };
    let what = format!("{extent}{}{place}", if place.is_empty() { "" } else { " for " });
    let rows: Vec<String>;
    (rows, report.commits) = shown.into_iter().map(|form| (form.row, form.commit)).unzip();
    report.matched = !commits.is_empty();
    report.follow_up = options.ask_for_budget(0).filter(|_| left > 0);
    let closing =
        Vec::from_iter((left > 0).then(|| format!("NOT SHOWN: {}", count(left, "more commit"))));
    let body = cost(&rows);
    let sections =
        Sections { remarks: report.usual_remarks(), rows, closing, ..Sections::default() };
    Draft::new(report, summary, sections, body, |tokens| {
        text::headline(&what, tokens, options.budget)
    })
}

/// A message stands behind a bar, so that none of its lines can pass for one of the report.
fn print(row: &CommitRow, message: &str) -> String {
    let Commit { id, date, .. } = &row.commit;
    let lines = message.lines().filter(|line| !line.trim().is_empty());
    let message: String = lines.map(|line| format!("\n| {}", printable(line))).collect();
    format!("\n## {} {date} [{}]{message}", short_id(id), printable(&row.label))
}
