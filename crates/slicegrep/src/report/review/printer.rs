//! The wording of the report of a change.

use std::collections::BTreeMap;
use std::ops::Range;

use super::folders::{FolderRow, file_line};
use super::{
    Broken, ChangeRow, Changed, Danger, HunkLine, List, ListRow, RelatedRow, Review, TestRow,
    UseRow,
};
use crate::change::Status;
use crate::layout::location;
use crate::report::Report;
use crate::report::text::looks_like_report;
use crate::syntax::facts::UseKind;
use crate::text::{as_argument, count, printable};

/// What a page is made of, in the order of printing. Each holds a position in its list.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Item {
    /// Among the uses.
    Broken(usize),
    List(usize),
    Folder(usize),
    File(usize),
    /// A line of a change's diff. One past its last says that the rest is on a later page.
    Line {
        change: usize,
        line: usize,
    },
    /// A file that has a label, where the others are known by their changes.
    Labelled(usize),
    /// A change without its lines.
    Listed(usize),
    Use(usize),
    Test(usize),
    Related(usize),
}

impl Item {
    pub fn lines(change: usize, lines: Range<usize>) -> impl Iterator<Item = Item> {
        lines.map(move |line| Item::Line { change, line })
    }

    pub fn noun(self) -> &'static str {
        match self {
            Item::Broken(_) => "broken use",
            Item::List(_) => "list",
            Item::Line { .. } => "diff line",
            Item::Listed(_) => "changed place",
            Item::Use(_) => "use",
            Item::Folder(_)
            | Item::File(_)
            | Item::Labelled(_)
            | Item::Test(_)
            | Item::Related(_) => "file",
        }
    }
}

pub(super) struct Printer<'a> {
    pub review: &'a Review,
    pub folders: Vec<FolderRow>,
    pub numbered: bool,
}

impl Printer<'_> {
    /// `3 definitions changed in 2 files`
    pub fn extent(&self, page: usize) -> String {
        let Review { files, definitions, summary, .. } = self.review;
        let (all, page) = (
            count(files.len(), "file"),
            if page > 1 { format!(", page {page}") } else { String::new() },
        );
        match *definitions {
            _ if files.is_empty() => format!("no change in {}", printable(&summary.searched())),
            0 => format!("{all} changed{page}"),
            _ => format!("{} changed in {all}{page}", count(*definitions, "definition")),
        }
    }

    /// `item`, under any heading that it does not share with the one `above`.
    pub fn print(&self, item: Item, above: Option<Item>) -> String {
        let Review { files, changes, uses, lists, tests, related, .. } = self.review;
        let row = match item {
            Item::Line { change, line } => return self.changed_line(change, line, above),
            Item::Folder(at) => self.folders[at].text.clone(),
            Item::File(at) => file_line(&files[at], &files[at].changed.file),
            Item::Labelled(at) => {
                labelled(&files[at].changed.file, files[at].label.as_deref().unwrap_or(""))
            }
            Item::Listed(at) => listed(
                &changes[at],
                matches!(above, Some(Item::Listed(other)) if changes[other].file == changes[at].file),
            ),
            Item::Broken(at) | Item::Use(at) => use_row(&uses[at]),
            Item::List(at) => {
                let ListRow { list: List { file, symbol, line_start, line_end, .. }, text, .. } =
                    &lists[at];
                format!(
                    "{}{}: {}",
                    location(file, *line_start, *line_end),
                    name(symbol),
                    printable(text)
                )
            }
            Item::Test(at) => test_row(&tests[at]),
            Item::Related(at) => {
                let RelatedRow { path, reason } = &related[at];
                labelled(path, reason)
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
            Item::Folder(_) | Item::File(_) => "FILES".into(),
            Item::Labelled(_) | Item::Listed(_) => "CHANGED (lines not shown)".into(),
            Item::Broken(at) | Item::Use(at) => heading_of_use(&self.review.uses[at]),
            Item::List(at) => {
                let ListRow { list, added, left_out, .. } = &self.review.lists[at];
                let more = if *left_out > 0 {
                    format!(" ({left_out} less likely not listed)")
                } else {
                    String::new()
                };
                format!(
                    "LISTS THAT LACK {}, added at {added}, but have its neighbours{more}",
                    printable(&list.lacks)
                )
            }
            Item::Test(_) => "TESTS".into(),
            Item::Related(_) => "RELATED FILES (unchanged)".into(),
        }
    }

    /// In a large change, the definitions of one file share a header.
    fn changed_line(&self, change: usize, line: usize, above: Option<Item>) -> String {
        let (changes, row) = (&self.review.changes, &self.review.changes[change]);
        if line == row.lines.len() {
            return "@@ more of it is on a later page".into();
        }
        let above = above.and_then(|above| {
            if let Item::Line { change, line } = above { Some((change, line)) } else { None }
        });
        if above.is_some_and(|(other, _)| other == change) {
            return printable_lines(&self.diff_line(change, line, true));
        }
        if !self.review.is_large {
            return header(row) + &printable_lines(&self.diff_line(change, line, false));
        }
        let is_same_file = above.is_some_and(|(other, _)| changes[other].file == row.file);
        let file = if is_same_file {
            String::new()
        } else {
            format!("\n## {}\n", printable(&row.changed.file))
        };
        let is_named_below = line == 0 && row.changed.status == Status::Added;
        let name = if is_named_below { String::new() } else { name(&row.changed.symbol) };
        let label = if row.is_label_plain {
            String::new()
        } else {
            format!(" [{}]", printable(&row.label))
        };
        format!(
            "{file}@@ {}{name}{label}\n{}",
            row.lines[line].number,
            printable(&self.signed(&row.lines[line]))
        )
    }

    /// With the number of its line above it, where that cannot be counted from the header.
    fn diff_line(&self, change: usize, line: usize, follows: bool) -> String {
        let row = &self.review.changes[change];
        let HunkLine { number, opens_hunk, follows_gap, .. } = row.lines[line];
        let is_counted = (follows && !opens_hunk && !follows_gap)
            || (line == 0 && number == row.changed.line_start);
        let text = self.signed(&row.lines[line]);
        if is_counted || self.numbered { text } else { format!("@@ {number}\n{text}") }
    }

    /// A number keeps a line of the file from passing for one of the report.
    fn signed(&self, HunkLine { sign, number, text, .. }: &HunkLine) -> String {
        let plain = format!("{sign}{text}");
        if self.numbered || looks_like_report(&plain) { format!("{number}:{plain}") } else { plain }
    }

    pub fn files_named_by(&self, item: Item) -> Vec<usize> {
        match item {
            Item::Folder(at) => self.folders[at].named.clone(),
            Item::File(at) | Item::Labelled(at) => vec![at],
            _ => Vec::new(),
        }
    }

    pub fn fill(&self, report: &mut Report, page: &[Item]) {
        let Review { files, changes, uses, lists, tests, related, .. } = self.review;
        // By file, and then by change. A whole file comes before its changes.
        let mut changed: BTreeMap<(usize, Option<usize>), Changed> = BTreeMap::new();
        for &item in page {
            changed.extend(
                self.files_named_by(item)
                    .into_iter()
                    .map(|at| ((at, None), files[at].changed.clone())),
            );
            match item {
                Item::Listed(at) => {
                    _ = changed.insert((changes[at].file, Some(at)), changes[at].changed.clone())
                }
                Item::Line { change, line } if line == changes[change].lines.len() => {}
                Item::Line { change: at, line } => {
                    let entry = changed.entry((changes[at].file, Some(at)));
                    let diff = &mut entry.or_insert_with(|| changes[at].changed.clone()).diff;
                    let text = self.diff_line(at, line, diff.is_some());
                    *diff = Some(diff.take().map_or(text.clone(), |above| above + "\n" + &text));
                }
                Item::Broken(at) | Item::Use(at) => {
                    report.uses.push(uses[at].usage.clone());
                    report.broken.extend(broken(&uses[at]));
                }
                Item::List(at) => report.lists.push(lists[at].list.clone()),
                Item::Test(at) => report.tests.extend_from_slice(&tests[at].tests),
                Item::Related(at) => report.related.push(related[at].path.clone()),
                Item::Folder(_) | Item::File(_) | Item::Labelled(_) => {}
            }
        }
        report.changed = changed.into_values().collect();
    }
}

fn labelled(path: &str, label: &str) -> String {
    format!("{} [{}]", printable(path), printable(label))
}

fn use_row(UseRow { usage, text, cause, .. }: &UseRow) -> String {
    let cause =
        cause.as_deref().map_or_else(String::new, |cause| format!(" [{}]", printable(cause)));
    format!(
        "{}:{}{}{cause}: {}",
        printable(&usage.file),
        usage.line,
        name(&usage.symbol),
        printable(text)
    )
}

fn broken(row: &UseRow) -> Option<Broken> {
    let cause = format!("{} {}", row.of, row.cause.as_deref().or(fate(row.status))?);
    (row.danger == Danger::Broken).then(|| Broken {
        file: row.usage.file.clone(),
        line: row.usage.line,
        cause,
    })
}

fn name(symbol: &Option<String>) -> String {
    symbol.as_deref().map_or_else(String::new, |name| format!(" {}", printable(name)))
}

fn header(ChangeRow { changed, label, .. }: &ChangeRow) -> String {
    let place = location(&changed.file, changed.line_start, changed.line_end);
    format!("\n## {place}{} [{}]\n", name(&changed.symbol), printable(label))
}

fn listed(ChangeRow { changed, label, .. }: &ChangeRow, is_same_file: bool) -> String {
    let Changed { file, line_start, line_end, .. } = changed;
    let place = if is_same_file {
        format!("  {line_start}-{line_end}")
    } else {
        location(file, *line_start, *line_end)
    };
    format!("{place}{} [{}]", name(&changed.symbol), printable(label))
}

fn fate(status: Status) -> Option<&'static str> {
    match status {
        Status::Removed => Some("was removed"),
        Status::Renamed => Some("was renamed"),
        Status::Moved => Some("has moved"),
        Status::Signature => Some("has a new signature"),
        Status::Modified | Status::Added => None,
    }
}

fn heading_of_use(row: &UseRow) -> String {
    let kind = match row.usage.kind {
        UseKind::Text => "MENTIONS",
        _ if row.danger == Danger::Broken => "BROKEN USES",
        _ if row.usage.certain => "USES",
        _ => "POSSIBLE USES",
    };
    let fate = fate(row.status).map_or_else(String::new, |fate| format!(", which {fate}"));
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
