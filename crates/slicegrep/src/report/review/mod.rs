//! The report of a change. Its first page is an overview, and later ones hold all that it left out.

mod first_page;
mod printer;
mod rows;

use self::printer::{Item, Printer};
pub(crate) use self::rows::{ChangeRow, HunkLine, RelatedRow, Review, TestRow, UseRow};
pub use self::rows::{Changed, Test};
use super::Report;
use super::pager::{self, Draft, Page, Pager, Rows};
use super::text::{self, Sections, cost};
use crate::layout::Cost;
use crate::pack::{Budget, ReportOptions};
use crate::text::count;

/// What the first page left out, the most urgent first.
struct LaterPages<'a> {
    printer: &'a Printer<'a>,
    items: Vec<Item>,
    budget: Budget,
}

pub(crate) fn review(review: &Review, options: &ReportOptions) -> Report {
    let printer = Printer { review, numbered: options.line_numbers };
    let mut later = LaterPages { printer: &printer, items: Vec::new(), budget: options.budget };
    let mut shown = Vec::new();
    let first = pager::fit(options.budget.room(), Cost::default(), |room| {
        shown = first_page::choose(&printer, room, options.budget);
        later.items = first_page::rest(review, &shown);
        draft_first_page(&shown, &later)
    });
    let (mut report, shown, rest) = if options.page == 1 {
        (first.report, &shown[..], &later.items[..])
    } else {
        let pager =
            Pager { rows: &later, summary: &review.summary, options, pages: 2..=usize::MAX };
        let Page { report, rows } = pager.page();
        (report, &later.items[rows.clone()], &later.items[rows.end..])
    };
    printer.fill(&mut report, shown);
    let all_lines: usize = review.changes.iter().map(|change| change.lines.len()).sum();
    let left = rest.iter().filter(|item| matches!(item, Item::Line { .. })).count();
    report.coverage = 1.0 - left as f64 / all_lines.max(1) as f64;
    report
}

fn draft_first_page(shown: &[Item], later: &LaterPages) -> Draft {
    let summary = &later.printer.review.summary;
    let mut report = summary.report(later.budget.stated());
    let above = |at: usize| at.checked_sub(1).map(|at| shown[at]);
    let rows: Vec<String> =
        (0..shown.len()).map(|at| later.printer.print(shown[at], above(at))).collect();
    report.next_page = (!later.items.is_empty()).then_some(2);
    report.follow_up = report.next_page.map(|next| format!("--page {next}"));
    let closing = Vec::from_iter(report.next_page.map(|_| later.not_shown(0, false)));
    let body = cost(&rows);
    let sections =
        Sections { remarks: report.usual_remarks(), rows, closing, ..Sections::default() };
    Draft::new(report, summary, sections, body, |tokens| later.verdict(shown.len(), 1, tokens))
}

impl Rows for LaterPages<'_> {
    fn count(&self) -> usize {
        self.items.len()
    }

    fn print(&self, at: usize, opens_page: bool) -> String {
        self.printer.print(self.items[at], (!opens_page).then(|| self.items[at - 1]))
    }

    fn verdict(&self, _: usize, page: usize, tokens: usize) -> String {
        text::headline(&self.printer.extent(page), tokens, self.budget)
    }

    fn not_shown(&self, first: usize, _: bool) -> String {
        let part = |noun| {
            let left = self.items[first..].iter().filter(|item| item.noun() == noun).count();
            (left > 0).then(|| count(left, noun))
        };
        let parts: Vec<String> =
            ["changed place", "diff line", "use", "file"].into_iter().filter_map(part).collect();
        format!("NOT SHOWN: {}", parts.join(", "))
    }
}
