//! The line above a slice. What it says holds for all of the slice's lines.

use crate::document::Document;
use crate::layout::{location, symbol};
use crate::rank::{Candidate, Extent, Role};
use crate::span::Span;
use crate::syntax::{Definition, Kind};
use crate::text::printable;

/// Of more definitions in one slice, the others are only counted.
const MOST_NAMED: usize = 3;
/// In a shorter slice a reader finds the matching line without being told its number.
const FEWEST_NUMBERED: usize = 4;

pub(crate) struct Header<'a> {
    /// The one that the slice is chiefly about.
    pub definition: Option<&'a Definition>,
    pub text: String,
}

impl<'a> Header<'a> {
    pub fn new(document: &'a Document, span: Span, candidate: &Candidate) -> Header<'a> {
        let has_line = span.contains(candidate.line);
        let defined = match candidate.extent {
            Extent::Definition(index) if has_line => Some(&document.outline.definitions[index]),
            _ => None,
        };
        let filled = document.trim(span);
        let (named, others) =
            match defined.filter(|definition| filled.within(definition.span) == filled) {
                Some(definition) => (vec![definition], 0),
                None => definitions_in(
                    document,
                    filled,
                    if has_line { candidate.line } else { filled.start },
                ),
            };
        let definition = defined.or_else(|| {
            if has_line { document.outline.owner(candidate.line) } else { named.first().copied() }
        });

        let mut facts = Vec::new();
        if has_line {
            let is_plain = match candidate.role {
                Role::Frame => false,
                Role::Lines | Role::Related => true,
                Role::Definition | Role::Declaration | Role::Suggestion => {
                    named.len() + others <= 1
                        && defined
                            .is_none_or(|own| named.iter().all(|&other| std::ptr::eq(own, other)))
                        && named.iter().all(|definition| span.start >= definition.span.start)
                }
                _ => span.len() < FEWEST_NUMBERED,
            };
            let at = if is_plain {
                String::new()
            } else {
                format!(" at {}", document.number(candidate.line))
            };
            facts.push(label(candidate) + &at);
        }
        // A doc comment above may be left out of a definition that counts as whole.
        let is_cut = |definition: &&&Definition| {
            span.start > definition.signature.start || span.end < definition.span.end
        };
        for cut in named.iter().filter(is_cut) {
            let name = if named.len() + others > 1 {
                format!("{} ", printable(&symbol(cut)))
            } else {
                String::new()
            };
            facts.push(format!(
                "part of {name}{}-{}",
                document.number(cut.span.start),
                document.offset + cut.span.end
            ));
        }
        if facts.is_empty() {
            facts.push("part".to_owned());
        }

        let is_guess = candidate.role == Role::Definition
            && definition.is_some_and(|definition| {
                definition.guessed
                    && span.end >= definition.span.end
                    && definition.kind != Kind::Value
            });
        facts.extend(
            [(is_guess, "end guessed"), (document.has_crlf, "CRLF")]
                .into_iter()
                .filter(|&(holds, _)| holds)
                .map(|(_, mark)| mark.to_owned()),
        );

        facts.extend(
            document.package.as_deref().map(|package| format!("in {}", printable(package))),
        );
        let place =
            location(&document.path, document.number(span.start), document.offset + span.end);
        let names: Vec<String> =
            named.iter().map(|definition| format!(" {}", printable(&symbol(definition)))).collect();
        let more = if others > 0 { format!(" and {others} more") } else { String::new() };
        Header {
            definition,
            text: format!("\n## {place}{}{more} [{}]", names.join(","), facts.join(", ")),
        }
    }
}

/// The definitions to name for `span`, and how many more it has. `line` is always in a named one,
/// if it is in any.
fn definitions_in(document: &Document, span: Span, line: usize) -> (Vec<&Definition>, usize) {
    let (outline, holds_all) =
        (&document.outline, |definition: &&Definition| span.within(definition.span) == span);
    let is_function =
        |definition: &&Definition| matches!(definition.kind, Kind::Function | Kind::Macro);
    if let Some(function) = outline.around(line).filter(holds_all).find(is_function) {
        return (vec![function], 0);
    }
    let container = outline.around(line).find(holds_all);
    let parent = container.and_then(|definition| outline.definitions.element_offset(definition));
    let from =
        outline.definitions.partition_point(|definition| definition.span.start <= span.start);
    let inside = outline.definitions[from..]
        .iter()
        .take_while(|definition| definition.span.start < span.end);
    let mut members: Vec<&Definition> = outline
        .around(span.start)
        .chain(inside)
        .filter(|definition| definition.parent == parent)
        .collect();
    let own = members.iter().copied().find(|definition| definition.span.contains(line));
    match container {
        Some(container) if span.contains(container.line) || own.is_none() => (vec![container], 0),
        _ if members.len() <= MOST_NAMED => (members, 0),
        _ => {
            let count = members.len();
            members.retain(|definition| {
                definition.span.contains(line) || definition.span.within(span) != definition.span
            });
            let others = count - members.len();
            if members.is_empty() { (members, 0) } else { (members, others) }
        }
    }
}

fn label(candidate: &Candidate) -> String {
    match candidate.role {
        Role::Match | Role::Related if !candidate.exact => Role::Related.to_string(),
        role if candidate.exact || matches!(role, Role::Suggestion | Role::Namesake) => {
            role.to_string()
        }
        role => format!("related {role}"),
    }
}
