//! The changed lines of one definition, in their context.

use crate::change::{DefinitionChange, DiffLine, FileChange, FileVersion, Status};
use crate::layout::ShownLine;
use crate::report::HunkLine;
use crate::span::{Span, merge};
use crate::syntax::LineKind;
use crate::text::is_identifier;

const CONTEXT: usize = 2;
const LONGEST_LINE: usize = 300;

/// A changed file, with the number that each of its `lines` is shown under.
pub(super) struct Numbered<'a> {
    pub file: &'a FileChange,
    /// From 0. A removed line has that of the line after it.
    numbers: Vec<usize>,
}

impl<'a> Numbered<'a> {
    pub fn new(file: &'a FileChange) -> Numbered<'a> {
        let last = file.lines.iter().rev().find_map(|line| line.new).unwrap_or(0);
        let carry = |next: &mut usize, line: &DiffLine| {
            *next = line.new.unwrap_or(*next);
            Some(*next)
        };
        let mut numbers: Vec<usize> = file.lines.iter().rev().scan(last, carry).collect();
        numbers.reverse();
        Numbered { file, numbers }
    }

    pub fn number(&self, at: usize, as_old: bool) -> usize {
        self.file.lines[at].old.filter(|_| as_old).unwrap_or(self.numbers[at])
    }

    /// Context stays within the definition, which is at `span` now.
    pub fn hunks(&self, change: &DefinitionChange, span: Option<Span>) -> Vec<HunkLine> {
        let (file, is_removed) = (self.file, change.status == Status::Removed);
        let is_blank = |at: usize| file.text_of(file.lines[at]).trim().is_empty();
        let is_context = |at: usize| {
            let line = file.lines[at];
            let is_inside = span.is_none_or(|span| line.new.is_some_and(|new| span.contains(new)));
            is_blank(at) || (!line.is_changed() && !is_removed && is_inside)
        };
        let is_filled = |at: &usize| !is_blank(*at) || change.lines.binary_search(at).is_ok();
        let mut lines = Vec::new();
        for run in in_context(&change.lines, file.lines.len(), is_context) {
            let Some((first, last)) = run.lines().find(is_filled).zip(run.lines().rfind(is_filled))
            else {
                continue;
            };
            let mut number = self.number(first, is_removed);
            // A removed line may have been matched far from where its definition is now.
            if let Some(span) =
                span.filter(|_| file.lines[first..=last].iter().all(|line| line.new.is_none()))
            {
                number = number.clamp(span.start, span.end);
            }
            for (at, &line) in (first..).zip(&file.lines[first..=last]) {
                lines.push(HunkLine {
                    opens_hunk: at == first,
                    ..shown(line, file.text_of(line), file.kind_of(line), number)
                });
                number += usize::from(line.new.is_some() || is_removed);
            }
        }
        lines
    }

    /// The lines at `positions`, which differ only in their whitespace, without context.
    pub fn respaced(&self, positions: &[usize]) -> Vec<HunkLine> {
        let mut lines = Vec::new();
        for run in positions.chunk_by(|a, b| a + 1 == *b) {
            let old = run.iter().map(|&at| (run[0], DiffLine { new: None, ..self.file.lines[at] }));
            let new = run.iter().map(|&at| (at, DiffLine { old: None, ..self.file.lines[at] }));
            for (count, (at, line)) in
                old.chain(new).filter(|(_, line)| line.old.or(line.new).is_some()).enumerate()
            {
                lines.push(HunkLine {
                    opens_hunk: count == 0,
                    ..shown(line, self.file.text_of(line), None, self.numbers[at])
                });
            }
        }
        lines
    }
}

/// What differs in a definition that stands elsewhere now, and how many of its lines only moved.
pub(super) fn of_relocated(
    files: &[FileChange],
    change: &DefinitionChange,
) -> Option<(Vec<HunkLine>, usize)> {
    let own = |version: &FileVersion, at: usize| -> Vec<usize> {
        let lines = version.outline.definitions[at].span.lines();
        lines
            .filter(|&line| {
                version.outline.owner_position(line) == Some(at)
                    && !version.text.line(line).trim().is_empty()
            })
            .collect()
    };
    let (before, after) = (change.before(files)?.0, change.after(files)?.0);
    let (old, new) = (own(before, change.old?.definition), own(after, change.new?.definition));
    let text = |version: &FileVersion, lines: &[usize]| -> String {
        lines.iter().flat_map(|&line| [version.text.line(line), "\n"]).collect()
    };
    let aligned = files[change.file].align_moved(&text(before, &old), &text(after, &new));
    let changed: Vec<usize> = (0..aligned.len()).filter(|&at| aligned[at].is_changed()).collect();
    let mut lines: Vec<HunkLine> = Vec::new();
    for run in in_context(&changed, aligned.len(), |_| true) {
        let mut next = aligned[run.start..]
            .iter()
            .find_map(|line| line.new)
            .map_or(*new.last()? + 1, |at| new[at]);
        for (count, &line) in aligned[run.lines()].iter().enumerate() {
            let (version, own) = line
                .new
                .map_or_else(|| (before, old[line.old.unwrap_or(0)]), |at| (after, new[at]));
            let number = if line.new.is_some() { own } else { next };
            let shown = shown(
                line,
                version.text.line(own),
                version.outline.lines.get(own).copied(),
                number,
            );
            lines.push(HunkLine { opens_hunk: count == 0, follows_gap: number != next, ..shown });
            next = number + usize::from(line.new.is_some());
        }
    }
    Some((lines, aligned.len() - changed.len()))
}

/// Each run of `changed` positions among `count`, with those around it that can be context.
fn in_context(changed: &[usize], count: usize, is_context: impl Fn(usize) -> bool) -> Vec<Span> {
    let around = |&at: &usize| {
        let above =
            (at.saturating_sub(CONTEXT)..at).rev().take_while(|&line| is_context(line)).count();
        let below = (at + 1..count).take(CONTEXT).take_while(|&line| is_context(line)).count();
        Span::line(at).widen(above, below)
    };
    merge(changed.iter().map(around).collect())
}

fn shown(line: DiffLine, text: &str, kind: Option<LineKind>, number: usize) -> HunkLine {
    let sign = match line {
        DiffLine { old: None, .. } => '+',
        DiffLine { new: None, .. } => '-',
        _ => ' ',
    };
    let kind = match kind {
        _ if text.trim().is_empty() => LineKind::Blank,
        Some(LineKind::Comment) if is_directive(text) => LineKind::Code,
        kind => kind.unwrap_or(LineKind::Code),
    };
    let text = ShownLine::excerpt(text, None, LONGEST_LINE, LONGEST_LINE / 2).text.into_owned();
    HunkLine { sign, number: number + 1, opens_hunk: false, follows_gap: false, kind, text }
}

/// A comment that a tool acts on, such as `//go:embed` and `#!/bin/sh`.
fn is_directive(comment: &str) -> bool {
    let tool = comment.trim_start().strip_prefix("//").and_then(|rest| rest.split_once(':'));
    comment.starts_with("#!")
        || tool.is_some_and(|(name, _)| is_identifier(name) && !name.contains(char::is_uppercase))
}
