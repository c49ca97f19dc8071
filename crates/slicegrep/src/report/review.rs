//! The report of a change. Its first page is an overview, and later ones hold all that it left out.

use serde::Serialize;

use super::text::{self, Sections, cost, looks_like_report};
use super::{Report, SearchSummary, Use};
use crate::change::Status;
use crate::layout::{Cost, location};
use crate::pack::{Budget, ReportOptions};
use crate::symbols::UseKind;
use crate::text::{as_argument, count, printable};

/// On the first page: test files, and under `auto` the uses of what kept its signature.
const FIRST_TESTS: usize = 5;
const FIRST_USES: usize = 8;

/// A definition that a change touches, lines outside any, or a whole file.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Changed {
    /// As in [`Chunk::file`](crate::Chunk::file).
    pub file: String,
    /// The definition's name, behind those of its owners.
    pub symbol: Option<String>,
    /// The first line, from 1; of what was removed, in the old version. 0 for a whole file.
    pub line_start: usize,
    /// The last line, inclusive.
    pub line_end: usize,
    /// What became of it.
    pub status: Status,
    /// Its lines on this page, each behind `+`, `-` or a space; `@@ N` starts a run at line N.
    pub diff: Option<String>,
}

/// A test to run.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Test {
    /// As in [`Chunk::file`](crate::Chunk::file).
    pub file: String,
    /// Its name, behind those of its owners. `None` for the whole file.
    pub symbol: Option<String>,
    /// The same, as its language's usual runner takes it.
    pub name: Option<String>,
}

#[derive(Default)]
pub(crate) struct Review {
    pub changes: Vec<ChangeRow>,
    /// Each list has its most urgent first.
    pub uses: Vec<UseRow>,
    pub tests: Vec<TestRow>,
    /// Paths, with the reason for each.
    pub related: Vec<(String, String)>,
    pub summary: SearchSummary,
}

pub(crate) struct ChangeRow {
    pub changed: Changed,
    pub label: String,
    pub lines: Vec<HunkLine>,
    /// Tests, prose and data give way to source.
    pub is_secondary: bool,
}

pub(crate) struct HunkLine {
    pub sign: char,
    pub number: usize,
    pub opens_hunk: bool,
    pub text: String,
}

pub(crate) struct UseRow {
    pub usage: Use,
    pub text: String,
    /// The definition that it uses, and what became of that.
    pub of: String,
    pub status: Status,
    pub is_test: bool,
}

/// The tests of one file.
pub(crate) struct TestRow {
    pub tests: Vec<Test>,
    pub reason: String,
}

/// What a page is made of, in the order of printing. Each holds a position in its list.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Item {
    /// A line of a change's diff.
    Line(usize, usize),
    /// A change without its lines.
    Listed(usize),
    Use(usize),
    Test(usize),
    Related(usize),
}

struct Printer<'a> {
    review: &'a Review,
    numbered: bool,
}

pub(crate) fn review(review: &Review, options: &ReportOptions) -> Report {
    let mut report = review.summary.report(options.budget.stated());
    let printer = Printer { review, numbered: options.line_numbers };
    let verdict = |tokens| text::headline(&printer.extent(options.page), tokens, options.budget);
    let closing = "\nNOT SHOWN: 1000 changed places, 10000 diff lines, 1000 uses, 100 files\nNEXT: --page 100";
    let fixed = cost(&report.usual_remarks())
        + Cost::of(&verdict(options.budget.stated()))
        + Cost::of(closing);
    let room = options.budget.room() - fixed;
    let (mut page, mut rest) = printer.first_page(room, options.budget);
    for _ in 1..options.page {
        // Each page takes at least one item, so that they come to an end.
        let (mut spent, mut above) = (Cost::default(), None);
        let fits = |item: &&Item| {
            spent += Cost::of(&printer.print(**item, above.replace(**item)));
            spent.fits(room)
        };
        page = rest.drain(..rest.iter().take_while(fits).count().max(1).min(rest.len())).collect();
        if page.is_empty() {
            report.notes.push(format!("page {} is past the last", options.page));
            break;
        }
    }
    let above = |at: usize| at.checked_sub(1).map(|it| page[it]);
    let rows = page.iter().enumerate().map(|(at, &item)| printer.print(item, above(at))).collect();
    printer.fill(&mut report, &page);
    report.next_page = (!rest.is_empty()).then_some(options.page + 1);
    report.follow_up = report.next_page.map(|next| format!("--page {next}"));
    let all_lines = review.changes.iter().map(|it| it.lines.len()).sum::<usize>();
    report.coverage = 1.0
        - rest.iter().filter(|it| matches!(it, Item::Line(..))).count() as f64
            / all_lines.max(1) as f64;
    let closing = Vec::from_iter((!rest.is_empty()).then(|| not_shown(&rest)));
    let sections =
        Sections { remarks: report.usual_remarks(), rows, closing, ..Sections::default() };
    report.finish(&review.summary, sections, Cost::default(), verdict);
    report
}

fn not_shown(rest: &[Item]) -> String {
    let kinds = [
        ("changed place", rest.iter().filter(|it| matches!(it, Item::Listed(_))).count()),
        ("diff line", rest.iter().filter(|it| matches!(it, Item::Line(..))).count()),
        ("use", rest.iter().filter(|it| matches!(it, Item::Use(_))).count()),
        ("file", rest.iter().filter(|it| matches!(it, Item::Test(_) | Item::Related(_))).count()),
    ];
    let parts: Vec<String> =
        kinds.iter().filter(|it| it.1 > 0).map(|it| count(it.1, it.0)).collect();
    format!("NOT SHOWN: {}", parts.join(", "))
}

impl Printer<'_> {
    /// `3 definitions changed in 2 files`
    fn extent(&self, page: usize) -> String {
        let Review { changes, summary, .. } = self.review;
        let definitions = changes.iter().filter(|it| it.changed.symbol.is_some()).count();
        let (files, page) = (
            count(summary.files_matched, "file"),
            if page > 1 { format!(", page {page}") } else { String::new() },
        );
        match definitions {
            _ if changes.is_empty() => format!("no change in {}", printable(&summary.searched())),
            0 => format!("{files} changed{page}"),
            _ => format!("{} changed in {files}{page}", count(definitions, "definition")),
        }
    }

    fn lines(&self, change: usize) -> impl Iterator<Item = Item> + Clone + use<> {
        (0..self.review.changes[change].lines.len()).map(move |line| Item::Line(change, line))
    }

    fn cost(&self, items: impl Iterator<Item = Item>, mut above: Option<Item>) -> Cost {
        items.map(|item| Cost::of(&self.print(item, above.replace(item)))).sum()
    }

    /// The first page, and the rest with its most urgent first.
    fn first_page(&self, room: Cost, budget: Budget) -> (Vec<Item>, Vec<Item>) {
        let Review { changes, uses, tests, related, .. } = self.review;
        let (mut page, mut spent) = (std::collections::BTreeSet::new(), Cost::default());
        // Says whether all of them fit.
        let mut take = |items: &mut dyn Iterator<Item = Item>, share: f64, spent: &mut Cost| {
            let limit = *spent + room.times(share);
            for item in items {
                let above = page.range(..item).next_back().copied();
                let after = *spent
                    + if page.contains(&item) {
                        Cost::default()
                    } else {
                        self.cost([item].into_iter(), above)
                    };
                if !(after.fits(limit) && after.fits(room)) {
                    return false;
                }
                page.insert(item);
                *spent = after;
            }
            true
        };
        let breaking = uses.partition_point(|it| it.status < Status::Modified);
        let (most_tests, most_uses) = match budget {
            Budget::Auto => (
                FIRST_TESTS,
                breaking
                    + uses[breaking..]
                        .iter()
                        .take(FIRST_USES)
                        .filter(|it| it.usage.certain)
                        .count(),
            ),
            _ => (tests.len(), uses.len()),
        };
        take(&mut (0..breaking).map(Item::Use), 0.25, &mut spent);
        take(&mut (0..tests.len().min(FIRST_TESTS)).map(Item::Test), 0.2, &mut spent);
        take(&mut (0..related.len()).map(Item::Related), 0.1, &mut spent);
        let is_list_whole = take(&mut (0..changes.len()).map(Item::Listed), 1.0, &mut spent);

        let mut order: Vec<usize> =
            (0..changes.len()).filter(|&at| !changes[at].lines.is_empty()).collect();
        let is_whole = |at: usize| {
            matches!(changes[at].changed.status, Status::Added | Status::Removed | Status::Moved)
        };
        order.sort_by_key(|&at| {
            (
                changes[at].is_secondary,
                is_whole(at),
                changes[at].changed.status,
                changes[at].lines.len(),
            )
        });
        let mut expanded = vec![false; changes.len()];
        for &at in order.iter().filter(|_| is_list_whole) {
            // The list's row goes, and the next one may have to repeat the path.
            let lines = self.cost(self.lines(at), None);
            let saved = Cost::of(&self.print(Item::Listed(at), Some(Item::Listed(at))));
            if (spent + lines - saved).fits(room.times(if uses.len() > breaking {
                0.92
            } else {
                1.0
            })) {
                (spent, expanded[at]) = (spent + lines - saved, true);
            }
        }
        take(&mut (0..most_uses).map(Item::Use), 1.0, &mut spent);
        take(&mut (0..most_tests.min(tests.len())).map(Item::Test), 1.0, &mut spent);
        let mut page: Vec<Item> = page.into_iter().collect();
        let listed = page.iter().filter(|it| matches!(it, Item::Listed(_))).count();
        page.retain(|item| !matches!(item, Item::Listed(at) if expanded[*at]));
        page.splice(..0, (0..listed).filter(|&at| expanded[at]).flat_map(|at| self.lines(at)));

        let is_left = |item: &Item| page.binary_search(item).is_err();
        let rest = (0..breaking)
            .map(Item::Use)
            .filter(is_left)
            .chain((listed..changes.len()).map(Item::Listed))
            .chain((0..changes.len()).flat_map(|at| self.lines(at)).filter(is_left))
            .chain(
                (breaking..uses.len())
                    .map(Item::Use)
                    .chain((0..tests.len()).map(Item::Test))
                    .chain((0..related.len()).map(Item::Related))
                    .filter(is_left),
            )
            .collect();
        (page, rest)
    }

    /// `item`, under any heading that it does not share with the one `above`.
    fn print(&self, item: Item, above: Option<Item>) -> String {
        let Review { changes, uses, tests, related, .. } = self.review;
        let heading = |text: &str| match above {
            Some(above) if std::mem::discriminant(&above) == std::mem::discriminant(&item) => {
                String::new()
            }
            _ => format!("\n{text}:\n"),
        };
        let name = |symbol: &Option<String>| {
            symbol.as_deref().map_or_else(String::new, |it| format!(" {}", printable(it)))
        };
        match item {
            Item::Line(at, line) => {
                let ChangeRow { changed, label, .. } = &changes[at];
                let follows = line > 0 && above == Some(Item::Line(at, line - 1));
                let place = location(&changed.file, changed.line_start, changed.line_end);
                let header = if follows {
                    String::new()
                } else {
                    format!("\n## {place}{} [{}]\n", name(&changed.symbol), printable(label))
                };
                header + &printable_lines(&self.diff_line(at, line, follows))
            }
            Item::Listed(at) => {
                let ChangeRow { changed, label, .. } = &changes[at];
                let is_same_file = matches!(above, Some(Item::Listed(other)) if changes[other].changed.file == changed.file);
                let place = match changed.line_start {
                    0 => printable(&changed.file).into_owned(),
                    first if is_same_file => format!("  {first}-{}", changed.line_end),
                    first => location(&changed.file, first, changed.line_end),
                };
                format!(
                    "{}{place}{} [{}]",
                    heading("CHANGED (lines not shown)"),
                    name(&changed.symbol),
                    printable(label)
                )
            }
            Item::Use(at) => {
                let title = |it: &UseRow| {
                    let fate = match it.status {
                        Status::Removed => ", which was removed",
                        Status::Renamed => ", which was renamed",
                        Status::Moved => ", which has moved",
                        Status::Signature => ", which has a new signature",
                        _ => "",
                    };
                    let kind = if it.usage.kind == UseKind::Text {
                        "MENTIONS"
                    } else if it.usage.certain {
                        "USES"
                    } else {
                        "POSSIBLE USES"
                    };
                    format!("\n{kind} of {}{fate}:\n", printable(&it.of))
                };
                let UseRow { usage, text, .. } = &uses[at];
                let is_under = matches!(above, Some(Item::Use(other)) if title(&uses[other]) == title(&uses[at]));
                let title = if is_under { String::new() } else { title(&uses[at]) };
                format!(
                    "{title}{}:{}{}: {}",
                    printable(&usage.file),
                    usage.line,
                    name(&usage.symbol),
                    printable(text)
                )
            }
            Item::Test(at) => {
                let TestRow { tests, reason } = &tests[at];
                let names = tests.iter().filter_map(|it| it.name.as_deref());
                let has_path = names.clone().any(|it| it.starts_with(&tests[0].file));
                let words: Vec<String> = (!has_path)
                    .then_some(&*tests[0].file)
                    .into_iter()
                    .chain(names)
                    .map(as_argument)
                    .collect();
                format!(
                    "{}{} [{}]",
                    heading("TESTS"),
                    printable(&words.join(" ")),
                    printable(reason)
                )
            }
            Item::Related(at) => format!(
                "{}{} [{}]",
                heading("RELATED FILES (unchanged)"),
                printable(&related[at].0),
                printable(&related[at].1)
            ),
        }
    }

    /// With the number of its line above it, where that cannot be counted from the header.
    fn diff_line(&self, change: usize, line: usize, follows: bool) -> String {
        let row = &self.review.changes[change];
        let HunkLine { sign, number, opens_hunk, text } = &row.lines[line];
        let plain = format!("{sign}{text}");
        match () {
            // A number keeps a line of the file from passing for one of the report.
            () if self.numbered || looks_like_report(&plain) => format!("{number}:{plain}"),
            () if (follows && !opens_hunk) || (line == 0 && *number == row.changed.line_start) => {
                plain
            }
            () => format!("@@ {number}\n{plain}"),
        }
    }

    fn fill(&self, report: &mut Report, page: &[Item]) {
        let Review { changes, uses, tests, related, .. } = self.review;
        let mut changed: std::collections::BTreeMap<usize, Changed> = Default::default();
        for &item in page {
            match item {
                Item::Listed(at) => _ = changed.insert(at, changes[at].changed.clone()),
                Item::Line(at, line) => {
                    let diff =
                        &mut changed.entry(at).or_insert_with(|| changes[at].changed.clone()).diff;
                    let text = self.diff_line(at, line, diff.is_some());
                    *diff = Some(diff.take().map_or(text.clone(), |above| above + "\n" + &text));
                }
                Item::Use(at) => report.uses.push(uses[at].usage.clone()),
                Item::Test(at) => report.tests.extend_from_slice(&tests[at].tests),
                Item::Related(at) => report.related.push(related[at].0.clone()),
            }
        }
        report.changed = changed.into_values().collect();
    }
}

fn printable_lines(text: &str) -> String {
    text.split('\n').map(printable).collect::<Vec<_>>().join("\n")
}
