//! Moves a slice's edges to where a reader would cut: between statements, and between definitions.

use crate::document::Document;
use crate::span::Span;
use crate::syntax::{Definition, Kind, LineKind};

/// How far an edge moves outwards to reach the edge of a statement.
const REACH: usize = 4;
/// This close to the first or last line of a function, a slice goes on to it.
const NEARLY: usize = 2;

/// `core` with about `margin` lines each side. Another definition that the margin reaches is taken
/// whole if it has at most `neighbour` lines, and otherwise left out.
pub(super) fn around(document: &Document, core: Span, margin: usize, neighbour: usize) -> Span {
    let all = document.all_lines();
    let wanted = document.trim(core.widen(margin, margin)).join(core);
    let start =
        (wanted.start.saturating_sub(REACH)..=wanted.start).rev().chain(wanted.start..=core.start);
    let start = { start }.find(|&line| starts_statement(document, line)).unwrap_or(wanted.start);
    let end = (wanted.end..=all.end.min(wanted.end + REACH)).chain((core.end..wanted.end).rev());
    let end =
        { end }.find(|&end| ends_statement(document, Span::new(start, end))).unwrap_or(wanted.end);

    // The outermost definition at `line` that has nothing of the core.
    let other = |line: usize| {
        let is_other = |definition: &&Definition| {
            definition.span.within(core).is_empty() && definition.span.len() > 1
        };
        document.outline.around(line).filter(is_other).last().map(|definition| definition.span)
    };
    let is_welcome = |other: Span| other.len() <= neighbour && !other.within(wanted).is_empty();
    let mut span = Span::new(
        other(start).map_or(start, |span| if is_welcome(span) { span.start } else { span.end }),
        other(end - 1).map_or(end, |span| if is_welcome(span) { span.end } else { span.start }),
    );
    let mut owners =
        document.outline.around(core.start).filter(|definition| definition.kind == Kind::Function);
    if let Some(owner) = owners.find(|definition| core.within(definition.span) == core) {
        if span.start <= owner.signature.end + NEARLY {
            span.start = span.start.min(owner.signature.start);
        }
        if span.end + NEARLY >= owner.span.end {
            span.end = span.end.max(owner.span.end);
        }
        if neighbour == 0 {
            span = span.within(owner.span);
        }
    }
    document.trim(span).join(core)
}

/// `core` with at least `margin` lines each side, whatever they belong to, and on to the edges of their statements.
pub(super) fn reaching(document: &Document, core: Span, margin: usize) -> Span {
    let wanted = document.trim(core.widen(margin, margin)).join(core);
    let start = (wanted.start.saturating_sub(REACH)..=wanted.start)
        .rfind(|&line| starts_statement(document, line))
        .unwrap_or(wanted.start);
    let mut ends = wanted.end..=document.all_lines().end.min(wanted.end + REACH);
    let is_edge = |&end: &usize| {
        ends_statement(document, Span::new(start, end))
            || document.outline.around(end - 1).any(|definition| definition.signature.end == end)
    };
    Span::new(start, ends.find(is_edge).unwrap_or(wanted.end))
}

/// `span` cut back to the end of a statement, if one is near.
pub(super) fn to_statement_end(document: &Document, span: Span) -> Span {
    let shorter =
        (span.start + 1..=span.end).rev().take(REACH + 1).map(|end| Span::new(span.start, end));
    { shorter }.find(|&span| ends_statement(document, span)).unwrap_or(span)
}

/// `span` without the block of imports above `line`, unless that is one of them.
pub(super) fn without_imports(document: &Document, span: Span, line: usize) -> Span {
    let is_import = |line: &usize| {
        document.outline.lines[*line] == LineKind::Import
            && document.outline.around(*line).next().is_none()
    };
    let above = (span.start..line).rfind(is_import).filter(|_| !is_import(&line));
    above.map_or(span, |last| document.trim(Span::new(last + 1, span.end)))
}

fn goes_on(line: &str) -> bool {
    line.trim_end().ends_with([',', '(', '[', '\\', '=', '+', '|', '&'])
}

/// A comment starts the statement below it.
fn starts_statement(document: &Document, line: usize) -> bool {
    let (text, kinds) = (document.line(line).trim_start(), &document.outline.lines);
    let word = text.split(|c: char| !c.is_alphanumeric() && c != '_').next().unwrap_or("");
    let follows = |above: usize| kinds[above] == LineKind::Comment || goes_on(document.line(above));
    kinds[line] != LineKind::Blank
        && !text.starts_with([')', ']', '}', '.', '?', '|', '&'])
        && !["else", "elif", "elsif", "except", "catch", "finally", "end"].contains(&word)
        && !line.checked_sub(1).is_some_and(follows)
}

fn ends_statement(document: &Document, span: Span) -> bool {
    let indent = |line: usize| document.line(line).len() - document.line(line).trim_start().len();
    let last = document.line(span.end - 1).trim();
    let closes = |next: usize| {
        let text = document.line(next).trim_start();
        text.starts_with([')', ']', '.'])
            || (text.starts_with('}') && indent(next) >= indent(span.start))
    };
    let is_open = goes_on(last)
        || last.ends_with(['{', ':'])
        || last.starts_with('@')
        || (span.end < document.all_lines().end && closes(span.end));
    matches!(document.outline.lines[span.end - 1], LineKind::Code | LineKind::Import) && !is_open
}
