//! A run of lines.

use std::ops::Range;

use bitcode::{Decode, Encode};

/// Lines `start..end`, counted from 0. Only the report counts from 1.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Encode, Decode)]
pub(crate) struct Span {
    pub start: usize,
    pub end: usize,
}

impl Span {
    pub fn new(start: usize, end: usize) -> Span {
        Span { start, end: end.max(start) }
    }

    pub fn line(line: usize) -> Span {
        Span::new(line, line + 1)
    }

    pub fn len(self) -> usize {
        self.end - self.start
    }

    pub fn is_empty(self) -> bool {
        self.start == self.end
    }

    pub fn lines(self) -> Range<usize> {
        self.start..self.end
    }

    pub fn contains(self, line: usize) -> bool {
        self.start <= line && line < self.end
    }

    pub fn widen(self, before: usize, after: usize) -> Span {
        Span::new(self.start.saturating_sub(before), self.end.saturating_add(after))
    }

    /// The part that lies inside `bounds`.
    pub fn within(self, bounds: Span) -> Span {
        Span::new(self.start.clamp(bounds.start, bounds.end), self.end.min(bounds.end))
    }

    /// The smallest span that holds both.
    pub fn join(self, other: Span) -> Span {
        Span::new(self.start.min(other.start), self.end.max(other.end))
    }
}

/// Sorts `spans` and joins those that overlap or touch.
pub(crate) fn merge(mut spans: Vec<Span>) -> Vec<Span> {
    spans.retain(|span| !span.is_empty());
    spans.sort_unstable();
    spans.dedup_by(|next, kept| {
        let touches = next.start <= kept.end;
        if touches {
            *kept = kept.join(*next);
        }
        touches
    });
    spans
}

/// Whether one of `spans`, which are sorted and apart, has `line`.
pub(crate) fn holds(spans: &[Span], line: usize) -> bool {
    spans
        .get(spans.partition_point(|span| span.end <= line))
        .is_some_and(|span| span.contains(line))
}
