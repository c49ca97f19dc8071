//! Fits every kind of report into its budget. It measures the whole report as it will be printed,
//! verdict and footer too, and gives the body less room until that fits.

use std::ops::Range;

use super::text::{self, Sections, cost};
use super::{Report, SearchSummary};
use crate::layout::{Cost, most};
use crate::pack::ReportOptions;

/// Notes and evidence give way to what was asked for beyond this share of a budget.
pub(super) const EVIDENCE_SHARE: f64 = 0.4;
/// Of one page, even with no cap.
pub(crate) const MOST_ROWS: usize = 200_000;

/// A whole report, which may be too large.
pub(super) struct Draft {
    pub report: Report,
    pub cost: Cost,
    /// Its body cannot be made smaller.
    pub is_least: bool,
    /// Room that the next draft should keep free, whether or not this one fits.
    pub asks_for: Option<Cost>,
}

impl Draft {
    /// Ends `sections` with the report's follow-up, and heads it with the `verdict` on its tokens.
    /// `body` is what its chunks or rows cost.
    pub fn new(
        mut report: Report,
        summary: &SearchSummary,
        mut sections: Sections,
        body: Cost,
        verdict: impl Fn(usize) -> String,
    ) -> Draft {
        sections.closing = text::with_follow_up(sections.closing, report.follow_up.as_deref());
        let below = body + cost(&sections.remarks) + cost(&sections.closing);
        let cost = below + Cost::of(&verdict(below.tokens().max(report.budget)));
        report.total_tokens = cost.tokens();
        let is_least = report.chunks.is_empty() && sections.rows.is_empty();
        report.sections = Sections { verdict: verdict(report.total_tokens), ..sections };
        report.negative_evidence.extend_from_slice(&summary.minor_absences);
        // The verdict has said this, so the text's evidence leaves it out.
        let skipped = summary.skipped_causes().map(|causes| format!("Not searched: {causes}"));
        report.negative_evidence.extend(skipped);
        Draft { report, cost, is_least, asks_for: None }
    }
}

/// The first report that fits `room`, or else the least. `draft` is given the room for its body,
/// which at first is `room` less `reserve`.
pub(super) fn fit(room: Cost, mut reserve: Cost, mut draft: impl FnMut(Cost) -> Draft) -> Draft {
    let mut round = 0;
    loop {
        round += 1;
        let tried = draft(room - reserve);
        reserve += match tried.asks_for {
            Some(more) => more,
            None if tried.is_least || tried.cost.fits(room) => return tried,
            // The steps grow, as a smaller body can make for a larger footer.
            None => Cost::of_tokens((tried.cost - room).budget() * round + round * round),
        };
    }
}

/// The largest number up to `limit` whose `draft` fits `room`, for bodies whose parts have no cost of their own.
pub(super) fn largest(limit: usize, room: Cost, draft: impl Fn(usize) -> Draft) -> usize {
    most(limit, |number| draft(number).cost.fits(room))
}

/// What is printed in order, a page at a time.
pub(super) trait Rows {
    fn count(&self) -> usize;

    /// A row that `opens_page` repeats the headings that it stands under.
    fn print(&self, at: usize, opens_page: bool) -> String;

    /// The least that can stand for a row, where the budget cannot hold it.
    fn pointer(&self, at: usize) -> String {
        self.print(at, true)
    }

    /// The report's first line.
    fn verdict(&self, shown: usize, page: usize, tokens: usize) -> String;

    /// The line that accounts for the rows from `first` on, in brief if `is_cramped`.
    fn not_shown(&self, first: usize, is_cramped: bool) -> String;

    /// How to see the rest, where there is no next page to ask for.
    fn in_place_of_pages(&self) -> Option<String> {
        None
    }

    /// The row before which a page ends, given whether it could hold all that are left.
    fn break_before(&self, _holds_rest: bool) -> Option<usize> {
        None
    }

    /// The rows around the one `at` that stay on one page if they can.
    fn group(&self, at: usize) -> Range<usize> {
        at..at + 1
    }
}

pub(super) struct Page {
    pub report: Report,
    pub rows: Range<usize>,
}

pub(super) struct Pager<'a, R> {
    pub rows: &'a R,
    pub summary: &'a SearchSummary,
    pub options: &'a ReportOptions,
    /// The numbers of the page that the rows start on, and of the last that may be asked for.
    pub pages: std::ops::RangeInclusive<usize>,
}

impl<R: Rows> Pager<'_, R> {
    /// The page that is asked for. No state is kept, so those before it are made again.
    pub fn page(&self) -> Page {
        let mut page = self.fill(0, *self.pages.start());
        for number in self.pages.start() + 1..=self.options.page {
            if page.rows.end == self.rows.count() {
                return self.fill(page.rows.end, self.options.page);
            }
            page = self.fill(page.rows.end, number);
        }
        page
    }

    /// Every page has a row while any is left, so that the pages follow on.
    fn fill(&self, first: usize, number: usize) -> Page {
        let (room, total) = (self.options.budget.room(), self.rows.count());
        // What the rows cost, up to and with each.
        let (mut printed, mut sums) = (Vec::new(), Vec::<Cost>::new());
        for at in (first..total).take(MOST_ROWS) {
            let row = self.rows.print(at, at == first);
            let sum = sums.last().copied().unwrap_or_default() + Cost::of(&row);
            if at > first && !sum.fits(room) {
                break;
            }
            printed.push(row);
            sums.push(sum);
        }
        let mut end = first;
        let mut draft = fit(room, Cost::default(), |body| {
            let fitting = sums.partition_point(|sum| sum.fits(body));
            end = total.min(first + fitting.max(1));
            if let Some(at) = self.rows.break_before(end == total).filter(|&at| first < at) {
                end = end.min(at);
            }
            if end < total {
                end = self.before_split(first, end, room);
            }
            let body = sums[..end - first].last().copied().unwrap_or_default();
            let draft = self.draft(first..end, printed[..end - first].to_vec(), body, number, None);
            Draft { is_least: end - first <= 1, ..draft }
        });
        if !draft.cost.fits(room) && first < total {
            draft = self.cramped(first, number);
        }
        Page { report: draft.report, rows: first..end }
    }

    /// Where a page ends that could hold the rows from `first` to `end`.
    fn before_split(&self, first: usize, end: usize, room: Cost) -> usize {
        let group = self.rows.group(end);
        let mut spent = Cost::default();
        let fits = |at: usize| {
            spent += Cost::of(&self.rows.print(at, at == group.start));
            spent.fits(room)
        };
        if first < group.start && group.start < end && group.clone().all(fits) {
            group.start
        } else {
            end
        }
    }

    /// One row, or its pointer, with as many remarks as are then left room for.
    fn cramped(&self, at: usize, number: usize) -> Draft {
        let room = self.options.budget.room();
        let with = |row: &str, remarks| {
            self.draft(at..at + 1, vec![row.to_owned()], Cost::of(row), number, Some(remarks))
        };
        let whole = self.rows.print(at, true);
        let row = if with(&whole, Cost::default()).cost.fits(room) {
            whole
        } else {
            self.rows.pointer(at)
        };
        with(&row, room - with(&row, Cost::default()).cost)
    }

    /// `cramped` is the room for remarks, where they do not get their usual share.
    fn draft(
        &self,
        range: Range<usize>,
        rows: Vec<String>,
        body: Cost,
        number: usize,
        cramped: Option<Cost>,
    ) -> Draft {
        let mut report = self.summary.report(self.options.budget.stated());
        if range.is_empty() && (range.start > 0 || *self.pages.start() > 1) {
            report.notes.push(format!("page {number} is past the last"));
        }
        let has_more = range.end < self.rows.count();
        let other_way = self.rows.in_place_of_pages().filter(|_| has_more);
        report.next_page =
            (has_more && other_way.is_none() && number < *self.pages.end()).then_some(number + 1);
        report.follow_up = report.next_page.map(|next| format!("--page {next}")).or(other_way);
        let closing =
            Vec::from_iter(has_more.then(|| self.rows.not_shown(range.end, cramped.is_some())));
        let remarks =
            cramped.map_or_else(|| report.usual_remarks(), |room| text::remarks(&report, room));
        let sections = Sections { remarks, rows, closing, ..Sections::default() };
        let verdict = |tokens| self.rows.verdict(range.len(), number, tokens);
        Draft::new(report, self.summary, sections, body, verdict)
    }
}

impl Report {
    /// As many of its remarks as their share of the budget holds.
    pub(super) fn usual_remarks(&self) -> Vec<String> {
        text::remarks(self, Cost::of_budget(self.budget).times(EVIDENCE_SHARE))
    }

    pub(super) fn cost_of_chunks(&self, numbered: bool) -> Cost {
        self.chunks.iter().map(|chunk| Cost::of(&text::chunk(chunk, numbered, false))).sum()
    }

    /// Whether its text is within `budget`, in tokens and in characters.
    #[cfg(feature = "internal")]
    pub(crate) fn fits(&self, budget: usize) -> bool {
        let size = Cost::of_tokens(
            self.total_tokens + self.patch.as_deref().map_or(0, |patch| Cost::of(patch).tokens()),
        )
        .with_chars(self.render().chars().count());
        size.fits(Cost::of_budget(budget))
    }
}
