//! Cuts a document into the small runs of lines that a question's answer is made of.

use crate::document::Document;
use crate::span::Span;
use crate::syntax::{Kind, LineKind};

const TARGET: usize = 12;
const LONGEST: usize = 17;
/// A definition shorter than this joins its neighbours, unless it is a function or a type.
const SHORTEST_ALONE: usize = 5;

#[derive(Clone, Copy, Default, Debug)]
pub(crate) struct Unit {
    pub span: Span,
    /// The innermost definition that it is a part of.
    pub definition: Option<usize>,
}

/// Units in line order. None crosses the edge of a definition, and together they hold every
/// line that is not blank.
pub(crate) fn units(document: &Document) -> Vec<Unit> {
    let outline = &document.outline;
    let mut owners: Vec<Option<usize>> = vec![None; outline.lines.len()];
    for (index, definition) in outline.definitions.iter().enumerate() {
        let is_nested = definition
            .parent
            .is_some_and(|parent| outline.definitions[parent].kind == Kind::Function);
        let is_minor = is_nested
            || definition.declaration
            || !matches!(definition.kind, Kind::Function | Kind::Type);
        if !is_minor || definition.span.len() >= SHORTEST_ALONE {
            owners[definition.span.lines()].fill(Some(index));
        }
    }
    let (mut units, mut start) = (Vec::new(), 0);
    for run in owners.chunk_by(PartialEq::eq) {
        let mut rest = document.trim(Span::new(start, start + run.len()));
        start += run.len();
        while !rest.is_empty() && outline.lines[rest.start] != LineKind::Blank {
            let end = if rest.len() <= LONGEST { rest.end } else { best_cut(document, rest) };
            units
                .push(Unit { span: document.trim(Span::new(rest.start, end)), definition: run[0] });
            rest = document.trim(Span::new(end, rest.end));
        }
    }
    units
}

/// Where the first unit of `span` should end: near its even share, at a paragraph or a statement.
fn best_cut(document: &Document, span: Span) -> usize {
    let even = span.start + span.len() / span.len().div_ceil(TARGET);
    let awkwardness = |&line: &usize| {
        let (text, kinds) = (document.line(line), &document.outline.lines);
        let indent: usize = text
            .chars()
            .map_while(|c| match c {
                ' ' => Some(1),
                '\t' => Some(4),
                _ => None,
            })
            .sum();
        let seam = match (kinds[line - 1], kinds[line]) {
            (_, LineKind::Blank) => 1000,
            (LineKind::Blank, _) => 0,
            (LineKind::Code, LineKind::Comment) => 2,
            (LineKind::Comment, _) => 8,
            _ => 6,
        };
        let continues = text.trim_start().starts_with([')', ']', '}', '.']);
        seam + indent / 2 + line.abs_diff(even) + if continues { 8 } else { 0 }
    };
    (even - 3..=even + 3).min_by_key(awkwardness).unwrap_or(even)
}
