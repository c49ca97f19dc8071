//! The wording of the report of a change.

use std::collections::BTreeMap;

use super::{ChangeRow, Changed, HunkLine, RelatedRow, Review, TestRow, UseRow};
use crate::change::Status;
use crate::layout::location;
use crate::report::Report;
use crate::report::text::looks_like_report;
use crate::syntax::facts::UseKind;
use crate::text::{as_argument, count, printable};

/// What a page is made of, in the order of printing. Each holds a position in its list.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Item {
    /// A line of a change's diff.
    Line {
        change: usize,
        line: usize,
    },
    /// A change without its lines.
    Listed(usize),
    Use(usize),
    Test(usize),
    Related(usize),
}

impl Item {
    pub fn lines(review: &Review, change: usize) -> impl Iterator<Item = Item> + use<> {
        (0..review.changes[change].lines.len()).map(move |line| Item::Line { change, line })
    }

    pub fn noun(self) -> &'static str {
        match self {
            Item::Line { .. } => "diff line",
            Item::Listed(_) => "changed place",
            Item::Use(_) => "use",
            Item::Test(_) | Item::Related(_) => "file",
        }
    }
}

pub(super) struct Printer<'a> {
    pub review: &'a Review,
    pub numbered: bool,
}

impl Printer<'_> {
    /// `3 definitions changed in 2 files`
    pub fn extent(&self, page: usize) -> String {
        let Review { changes, summary, .. } = self.review;
        let definitions = changes.iter().filter(|row| row.changed.symbol.is_some()).count();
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

    /// `item`, under any heading that it does not share with the one `above`.
    pub fn print(&self, item: Item, above: Option<Item>) -> String {
        let Review { changes, uses, tests, related, .. } = self.review;
        let row = match item {
            Item::Line { change, line } => {
                let follows = line > 0 && above == Some(Item::Line { change, line: line - 1 });
                let header = if follows { String::new() } else { header(&changes[change]) };
                return header + &printable_lines(&self.diff_line(change, line, follows));
            }
            Item::Listed(at) => {
                let is_same_file = matches!(above, Some(Item::Listed(other)) if changes[other].changed.file == changes[at].changed.file);
                listed(&changes[at], is_same_file)
            }
            Item::Use(at) => {
                let UseRow { usage, text, .. } = &uses[at];
                format!(
                    "{}:{}{}: {}",
                    printable(&usage.file),
                    usage.line,
                    name(&usage.symbol),
                    printable(text)
                )
            }
            Item::Test(at) => test_row(&tests[at]),
            Item::Related(at) => {
                let RelatedRow { path, reason } = &related[at];
                format!("{} [{}]", printable(path), printable(reason))
            }
        };
        let heading = self.heading(item);
        if above.is_some_and(|above| self.heading(above) == heading) {
            row
        } else {
            format!("\n{heading}:\n{row}")
        }
    }

    fn heading(&self, item: Item) -> String {
        match item {
            Item::Line { .. } => String::new(),
            Item::Listed(_) => "CHANGED (lines not shown)".into(),
            Item::Use(at) => heading_of_use(&self.review.uses[at]),
            Item::Test(_) => "TESTS".into(),
            Item::Related(_) => "RELATED FILES (unchanged)".into(),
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

    pub fn fill(&self, report: &mut Report, page: &[Item]) {
        let Review { changes, uses, tests, related, .. } = self.review;
        let mut changed: BTreeMap<usize, Changed> = BTreeMap::new();
        for &item in page {
            match item {
                Item::Listed(at) => _ = changed.insert(at, changes[at].changed.clone()),
                Item::Line { change: at, line } => {
                    let diff =
                        &mut changed.entry(at).or_insert_with(|| changes[at].changed.clone()).diff;
                    let text = self.diff_line(at, line, diff.is_some());
                    *diff = Some(diff.take().map_or(text.clone(), |above| above + "\n" + &text));
                }
                Item::Use(at) => report.uses.push(uses[at].usage.clone()),
                Item::Test(at) => report.tests.extend_from_slice(&tests[at].tests),
                Item::Related(at) => report.related.push(related[at].path.clone()),
            }
        }
        report.changed = changed.into_values().collect();
    }
}

fn name(symbol: &Option<String>) -> String {
    symbol.as_deref().map_or_else(String::new, |name| format!(" {}", printable(name)))
}

fn header(ChangeRow { changed, label, .. }: &ChangeRow) -> String {
    let place = location(&changed.file, changed.line_start, changed.line_end);
    format!("\n## {place}{} [{}]\n", name(&changed.symbol), printable(label))
}

fn listed(ChangeRow { changed, label, .. }: &ChangeRow, is_same_file: bool) -> String {
    let place = match changed.line_start {
        0 => printable(&changed.file).into_owned(),
        first if is_same_file => format!("  {first}-{}", changed.line_end),
        first => location(&changed.file, first, changed.line_end),
    };
    format!("{place}{} [{}]", name(&changed.symbol), printable(label))
}

fn heading_of_use(row: &UseRow) -> String {
    let fate = match row.status {
        Status::Removed => ", which was removed",
        Status::Renamed => ", which was renamed",
        Status::Moved => ", which has moved",
        Status::Signature => ", which has a new signature",
        _ => "",
    };
    let kind = match row.usage.kind {
        UseKind::Text => "MENTIONS",
        _ if row.usage.certain => "USES",
        _ => "POSSIBLE USES",
    };
    format!("{kind} of {}{fate}", printable(&row.of))
}

fn test_row(TestRow { tests, reason }: &TestRow) -> String {
    let names = tests.iter().filter_map(|test| test.name.as_deref());
    let has_path = names.clone().any(|name| name.starts_with(&tests[0].file));
    let words: Vec<String> =
        (!has_path).then_some(&*tests[0].file).into_iter().chain(names).map(as_argument).collect();
    format!("{} [{}]", printable(&words.join(" ")), printable(reason))
}

fn printable_lines(text: &str) -> String {
    text.split('\n').map(printable).collect::<Vec<_>>().join("\n")
}
