//! The statements of a body and the entries of a table, by their indentation.

use crate::document::Document;
use crate::span::Span;
use crate::syntax::{Definition, Kind, LineKind};

/// In lines. What is longer is shown by its parts.
const LONGEST: usize = 60;
/// A function of more lines has its blocks in an outline.
const LONG_FUNCTION: usize = 150;
/// A shorter block is no landmark.
const SHORTEST_LANDMARK: usize = 12;
const DEEPEST: usize = 6;

/// A block of a long function, and how many others it is inside of.
pub(crate) struct Landmark {
    pub span: Span,
    pub depth: usize,
}

/// What stands at the least indentation below the first line of `whole`, each with the comments above it.
fn parts(document: &Document, whole: Span) -> Vec<Span> {
    let indent = |line: usize| document.line(line).len() - document.line(line).trim_start().len();
    let is_code =
        |line: &usize| matches!(document.outline.lines[*line], LineKind::Code | LineKind::Import);
    let Some(head) = whole.lines().find(is_code) else { return Vec::new() };
    let inner =
        || (head + 1..whole.end).filter(is_code).filter(|&line| indent(line) > indent(head));
    // A `switch` may have its cases at its own indentation.
    let is_case = |&line: &usize| {
        indent(line) == indent(head)
            && ["case ", "default:"]
                .iter()
                .any(|word| document.line(line).trim_start().starts_with(word))
    };
    let mut starts: Vec<usize> = (head + 1..whole.end).filter(is_case).collect();
    if starts.is_empty() || is_case(&head) {
        let least = inner().map(indent).min();
        starts = inner()
            .filter(|&line| Some(indent(line)) == least && !only_closes(document.line(line)))
            .collect();
    }
    let with_comments = |start: usize| {
        (head + 1..start)
            .rev()
            .take_while(|&line| document.outline.lines[line] == LineKind::Comment)
            .last()
            .unwrap_or(start)
    };
    let end = inner().next_back().map_or(whole.end, |last| last + 1);
    let edges: Vec<usize> = starts.into_iter().map(with_comments).chain([end]).collect();
    edges
        .windows(2)
        .filter(|pair| pair[0] < pair[1])
        .map(|pair| document.trim(Span::new(pair[0], pair[1])))
        .collect()
}

/// Whether `line` carries on the statement above it, as `}` does and `} else {` does not.
fn only_closes(line: &str) -> bool {
    let line = line.trim();
    let is_branch =
        line.starts_with('}') && line.ends_with('{') && line.contains(char::is_alphabetic);
    (line.starts_with([')', ']', '}']) && !is_branch)
        || ["{", "end", "fi", "done", "esac"].contains(&line)
}

/// The largest short block of `whole` that holds `line`, with the neighbours that lie within `margin` lines of that.
pub(crate) fn around(document: &Document, whole: Span, line: usize, margin: usize) -> Span {
    let (near, mut block) = (Span::line(line).widen(margin, margin).within(whole), whole);
    for _ in 0..DEEPEST * 4 {
        let parts = parts(document, block);
        let Some(&own) = parts.iter().find(|part| part.contains(line)) else { break };
        if own.len() <= LONGEST {
            return parts
                .into_iter()
                .filter(|&part| part.within(near) == part)
                .fold(own, Span::join);
        }
        block = own;
    }
    near
}

/// The larger blocks of `definition` if it is a very long function, in order.
pub(crate) fn landmarks(document: &Document, definition: &Definition) -> Vec<Landmark> {
    let mut found = Vec::new();
    if definition.kind == Kind::Function && definition.span.len() > LONG_FUNCTION {
        add_landmarks(
            document,
            Span::new(definition.signature.start, definition.span.end),
            0,
            &mut found,
        );
    }
    found
}

fn add_landmarks(document: &Document, whole: Span, depth: usize, found: &mut Vec<Landmark>) {
    // The longer the whole, the larger a part must be to matter.
    let shortest = SHORTEST_LANDMARK.max(whole.len() / 100);
    for part in parts(document, whole) {
        let start = part
            .lines()
            .find(|&line| document.outline.lines[line] != LineKind::Comment)
            .unwrap_or(part.start);
        let span = Span::new(start, part.end);
        let is_outlined = document.outline.around(start).any(|own| own.signature.start == start);
        if span.len() >= shortest && !is_outlined {
            found.push(Landmark { span, depth });
            if span.len() > LONG_FUNCTION && depth < DEEPEST {
                add_landmarks(document, span, depth + 1, found);
            }
        }
    }
}
