//! The report of a change. Its first page accounts for every file, and later ones hold all that it left out.

mod first_page;
mod folders;
mod printer;
mod rows;

use std::ops::Range;

use self::printer::{Item, Printer};
pub use self::rows::{Broken, Changed, List, Test};
pub(crate) use self::rows::{
    ChangeRow, Danger, FileRow, HunkLine, ListRow, RelatedRow, Review, Risk, TestRow, UseRow,
};
use super::pager::{self, Draft, Page, Pager, Rows};
use super::text::{self, Sections, cost};
use super::{Report, SearchSummary};
use crate::layout::Cost;
use crate::pack::ReportOptions;
use crate::text::count;

/// The share of a first page that the account of the files may take.
const FILES_SHARE: f64 = 0.35;

/// What the first page left out, the most urgent first.
struct LaterPages<'a> {
    printer: &'a Printer<'a>,
    items: Vec<Item>,
    options: &'a ReportOptions,
}

pub(crate) fn review(review: &Review, options: &ReportOptions) -> Report {
    let room = options.budget.room();
    let folders = folders::if_needed(&review.files, room.times(FILES_SHARE));
    let printer = Printer { review, folders, numbered: options.line_numbers };
    let mut later = LaterPages { printer: &printer, items: Vec::new(), options };
    let mut shown = Vec::new();
    let first = pager::fit(room, Cost::default(), |room| {
        shown = first_page::choose(&printer, room, options.budget);
        later.items = first_page::rest(&printer, &shown);
        draft_first_page(&shown, &later)
    });
    let (mut report, shown, rest) = if options.page == 1 {
        (first.report, &shown[..], &later.items[..])
    } else {
        // The first page has made the remarks.
        let summary =
            &SearchSummary { notes: Vec::new(), absences: Vec::new(), ..review.summary.clone() };
        let Page { report, rows } =
            Pager { rows: &later, summary, options, pages: 2..=usize::MAX }.page();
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
    let mut report = summary.report(later.options.budget.stated());
    let above = |at: usize| at.checked_sub(1).map(|at| shown[at]);
    let rows: Vec<String> =
        (0..shown.len()).map(|at| later.printer.print(shown[at], above(at))).collect();
    report.next_page = (!later.items.is_empty()).then_some(2);
    report.follow_up = report.next_page.map(|next| format!("--page {next}"));
    let closing =
        Vec::from_iter(report.next_page.map(|_| later.not_shown(0, false) + &later.size()));
    let body = cost(&rows);
    let sections =
        Sections { remarks: report.usual_remarks(), rows, closing, ..Sections::default() };
    Draft::new(report, summary, sections, body, |tokens| later.verdict(shown.len(), 1, tokens))
}

impl LaterPages<'_> {
    /// About how many they are, if several, so that a reader can narrow the change instead.
    fn size(&self) -> String {
        const MOST_COUNTED: usize = 20_000;
        let all: Cost =
            (0..self.count().min(MOST_COUNTED)).map(|at| Cost::of(&self.print(at, at == 0))).sum();
        match self.options.budget.cap().map(|cap| all.budget().div_ceil(cap)) {
            Some(pages @ 2..) if self.count() <= MOST_COUNTED => {
                format!(", on about {pages} pages; a path narrows the change")
            }
            _ => String::new(),
        }
    }
}

impl Rows for LaterPages<'_> {
    fn count(&self) -> usize {
        self.items.len()
    }

    fn print(&self, at: usize, opens_page: bool) -> String {
        self.printer.print(self.items[at], (!opens_page).then(|| self.items[at - 1]))
    }

    fn verdict(&self, _: usize, page: usize, tokens: usize) -> String {
        text::headline(&self.printer.extent(page), tokens, self.options.budget)
    }

    fn not_shown(&self, first: usize, _: bool) -> String {
        let part = |noun| {
            let left = self.items[first..].iter().filter(|item| item.noun() == noun).count();
            (left > 0).then(|| count(left, noun))
        };
        let nouns = ["broken use", "list", "changed place", "diff line", "use", "file"];
        format!("NOT SHOWN: {}", nouns.into_iter().filter_map(part).collect::<Vec<_>>().join(", "))
    }

    fn group(&self, at: usize) -> Range<usize> {
        let continues = |item: &&Item| match **item {
            Item::Line { change, line } => {
                !self.printer.review.changes[change].lines[line].opens_hunk
            }
            _ => false,
        };
        let above = self.items[..=at].iter().rev().take_while(continues).count();
        at.saturating_sub(above)..at + 1 + self.items[at + 1..].iter().take_while(continues).count()
    }
}
