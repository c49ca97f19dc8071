//! Each changed definition as a report shows it: a header, and its changed lines in context.

use crate::change::{DefinitionChange, FileChange, Status};
use crate::files::Class;
use crate::layout::{ShownLine, symbol};
use crate::report::{ChangeRow, Changed, HunkLine};
use crate::span::{Span, merge};

const CONTEXT: usize = 2;
const LONGEST_LINE: usize = 300;

/// File by file. A file that has no lines to show, or that came or went or was renamed, has a row of its own.
pub(super) fn rows(
    files: &[FileChange],
    changes: &[DefinitionChange],
    path: &dyn Fn(&str) -> String,
) -> Vec<ChangeRow> {
    let mut rows = Vec::new();
    for (number, file) in files.iter().enumerate() {
        let own = &changes[changes.partition_point(|change| change.file < number)..];
        let own = &own[..own.partition_point(|change| change.file == number)];
        let label = match (file.skip_reason.as_ref().map(|reason| &reason.text), file.status) {
            (Some(reason), Status::Added) => Some(format!("new file; {reason}")),
            (Some(reason), Status::Removed) => Some(format!("deleted; {reason}")),
            (Some(reason), _) => Some(reason.clone()),
            (_, Status::Renamed) => {
                file.old.as_ref().map(|version| format!("renamed from {}", path(&version.path)))
            }
            (_, Status::Added) => Some("new file".into()),
            (_, Status::Removed) => Some("deleted".into()),
            _ if own.is_empty() && file.lines.iter().any(|line| line.is_changed()) => {
                Some("what it lost has moved to another file".into())
            }
            _ => own.is_empty().then(|| "only its mode or its last line feed differs".into()),
        };
        rows.extend(label.map(|label| ChangeRow {
            changed: Changed {
                file: path(&file.path),
                symbol: None,
                line_start: 0,
                line_end: 0,
                status: file.status,
                diff: None,
            },
            label,
            lines: Vec::new(),
            is_secondary: false,
        }));
        rows.extend(own.iter().map(|change| row(files, change, path)));
    }
    rows
}

fn row(
    files: &[FileChange],
    change: &DefinitionChange,
    path: &dyn Fn(&str) -> String,
) -> ChangeRow {
    let (file, before, after) = (&files[change.file], change.before(files), change.after(files));
    let numbers =
        || change.lines.iter().map(|&at| number(file, at, change.status == Status::Removed));
    let loose = || Span::new(numbers().min().unwrap_or(0), numbers().max().unwrap_or(0) + 1);
    let span = after.or(before).map_or_else(loose, |(_, definition)| definition.span);
    let origin = before.map(|(version, definition)| {
        let place = if version.path == file.path || file.status == Status::Renamed {
            String::new()
        } else {
            format!("{}#", path(&version.path))
        };
        format!("{place}{}", symbol(definition))
    });
    let (added, removed) = file.counts(change.lines.iter().copied());
    let label = match (change.status, origin) {
        (Status::Renamed, Some(origin)) => format!("renamed from {origin}"),
        (Status::Moved, Some(origin)) => format!("moved from {origin}"),
        (Status::Signature, _) => format!("new signature, +{added} -{removed}"),
        (Status::Removed, _) => "removed; old line numbers".into(),
        (Status::Added, _) => "added".into(),
        _ => format!("+{added} -{removed}"),
    };
    let changed = Changed {
        file: path(&file.path),
        symbol: after.or(before).map(|(_, definition)| symbol(definition).into_owned()),
        line_start: span.start + 1,
        line_end: span.end,
        status: change.status,
        diff: None,
    };
    let is_secondary = Class::of(&file.path) != Class::Source
        || after.or(before).is_some_and(|(_, definition)| definition.test);
    ChangeRow {
        changed,
        label,
        lines: hunks(file, change, after.map(|(_, definition)| definition.span)),
        is_secondary,
    }
}

/// The number of the line at `at`, from 0. A removed one has that of the line after it, unless `as_old`.
fn number(file: &FileChange, at: usize, as_old: bool) -> usize {
    let old = file.lines[at].old.filter(|_| as_old);
    let next = || file.lines[at..].iter().find_map(|line| line.new);
    old.or_else(next).or_else(|| file.lines.iter().rev().find_map(|line| line.new)).unwrap_or(0)
}

/// Context stays within the definition, which is at `span` now.
fn hunks(file: &FileChange, change: &DefinitionChange, span: Option<Span>) -> Vec<HunkLine> {
    let is_blank = |at: usize| file.text_of(file.lines[at]).trim().is_empty();
    let is_context = |at: usize| {
        let line = file.lines[at];
        let is_inside = span.is_none_or(|span| line.new.is_some_and(|new| span.contains(new)));
        is_blank(at) || (!line.is_changed() && change.status != Status::Removed && is_inside)
    };
    let is_filled = |at: &usize| !is_blank(*at) || change.lines.binary_search(at).is_ok();
    let around = |&at: &usize| {
        let above =
            (at.saturating_sub(CONTEXT)..at).rev().take_while(|&line| is_context(line)).count();
        let below =
            (at + 1..file.lines.len()).take(CONTEXT).take_while(|&line| is_context(line)).count();
        Span::line(at).widen(above, below)
    };
    let mut lines = Vec::new();
    for run in merge(change.lines.iter().map(around).collect()) {
        let (Some(first), Some(last)) = (run.lines().find(is_filled), run.lines().rfind(is_filled))
        else {
            continue;
        };
        let mut new = number(file, first, change.status == Status::Removed);
        // A removed line may have been matched far from where its definition is now.
        if let Some(span) =
            span.filter(|_| file.lines[first..=last].iter().all(|line| line.new.is_none()))
        {
            new = new.clamp(span.start, span.end);
        }
        for at in first..=last {
            let line = file.lines[at];
            let text = ShownLine::excerpt(file.text_of(line), None, LONGEST_LINE, LONGEST_LINE / 2)
                .text
                .into_owned();
            let sign = if line.old.is_none() {
                '+'
            } else if line.new.is_none() {
                '-'
            } else {
                ' '
            };
            lines.push(HunkLine { sign, number: new + 1, opens_hunk: at == first, text });
            new += usize::from(sign != '-' || change.status == Status::Removed);
        }
    }
    lines
}
