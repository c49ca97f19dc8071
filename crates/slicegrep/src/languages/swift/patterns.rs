//! Its patterns, and the statements that have them. The grammar leaves their parts side by side.

use tree_sitter::Node;

use crate::syntax::facts::reader::{DONE, Expected, Read, Reader};
use crate::syntax::facts::{ExpressionId, ScopeKind, UNKNOWN};
use crate::syntax::nodes::{child, children, children_of, field, first, has};
use crate::text::is_among;

/// What a pattern is matched against.
#[derive(Clone, Copy)]
pub(super) struct Match<'t> {
    pub value: ExpressionId,
    /// Its variables are seen from the end of this on.
    pub whole: Node<'t>,
    /// A bare name is declared, as behind `let`.
    pub declares: bool,
}

pub(super) fn bind(reader: &mut Reader, pattern: Node, against: Match) {
    let parts: Vec<Node> = pattern.children(&mut pattern.walk()).collect();
    reader.nested(|reader| bind_parts(reader, &parts, against));
}

fn bind_parts(reader: &mut Reader, parts: &[Node], mut against: Match) -> Read {
    let is_tuple =
        parts.iter().all(|part| is_among(part.kind(), "( ) , pattern value_binding_pattern"));
    let has_brackets = parts.iter().any(|part| part.kind() == "(");
    let typed = parts.iter().skip_while(|part| !is_among(part.kind(), "as is")).nth(1).copied();
    if typed.is_some() {
        against.value = reader.typed(typed);
    }
    let (mut position, mut owner) = (0, against.value);
    for (at, &part) in
        parts.iter().enumerate().filter(|(_, part)| part.is_named() && Some(**part) != typed)
    {
        let beside = |at: usize| parts.get(at).map_or("", |part| part.kind());
        match part.kind() {
            "value_binding_pattern" => against.declares = true,
            "user_type" => owner = reader.typed(part),
            "simple_identifier" if at > 0 && beside(at - 1) == "." => {
                _ = reader.member(owner, part)
            }
            "simple_identifier" if beside(at + 1) == ":" => {
                _ = reader.unknown_name(reader.range(part))
            }
            "simple_identifier" if against.declares => {
                _ = reader.local(part, against.whole, against.value)
            }
            "pattern" if has_brackets => {
                let value = if is_tuple { reader.nth(against.value, position) } else { UNKNOWN };
                position += 1;
                bind(reader, part, Match { value, ..against });
            }
            "pattern" => bind(reader, part, against),
            _ => _ = reader.read_expecting(part, Expected::Like(against.value)),
        }
    }
    DONE
}

/// `let a = b`, `case .a(let b) = c`, or an expression.
fn condition(reader: &mut Reader, parts: &[Node]) -> Read {
    let whole = *parts.last()?;
    let (head, value) = match parts.iter().position(|part| part.kind() == "=") {
        Some(at) => (&parts[..at], reader.read(whole)),
        // `let a` is another name for the `a` around it.
        None if parts[0].kind() == "value_binding_pattern" => return Some(reader.read(whole)),
        None => (parts, UNKNOWN),
    };
    bind_parts(reader, head, Match { value, whole, declares: false })
}

/// Reads the conditions of `node`.
fn conditions(reader: &mut Reader, node: Node) {
    let all: Vec<Node> = node
        .children(&mut node.walk())
        .skip(1)
        .take_while(|part| !is_among(part.kind(), "{ else"))
        .collect();
    let mut depth = 0;
    let is_comma = |part: &Node| {
        depth += i32::from(part.kind() == "(") - i32::from(part.kind() == ")");
        part.kind() == "," && depth == 0
    };
    all.split(is_comma).for_each(|parts| _ = condition(reader, parts));
}

/// What stands behind the keyword `else`.
fn otherwise(node: Node) -> Vec<Node> {
    children(node).into_iter().skip_while(|part| part.kind() != "else").collect()
}

pub(super) fn conditional(reader: &mut Reader, node: Node) -> Read {
    let rest = otherwise(node);
    reader.inside(ScopeKind::Block, node, |reader| {
        conditions(reader, node);
        reader.read(child(node, "statements").filter(|body| !rest.contains(body)));
    });
    reader.read_each(rest);
    DONE
}

/// Its variables are seen behind it.
pub(super) fn guard(reader: &mut Reader, node: Node) -> Read {
    conditions(reader, node);
    // The conditions may have hidden what a name in the `else` means.
    for part in otherwise(node) {
        reader.doubt(reader.range(part));
        reader.read(part);
    }
    DONE
}

pub(super) fn for_each(reader: &mut Reader, node: Node) -> Read {
    let (pattern, whole) = (field(node, "item")?, field(node, "collection")?);
    let value = reader.element_of(whole);
    reader.inside(ScopeKind::Block, node, |reader| {
        bind(reader, pattern, Match { value, whole, declares: !has(pattern, "case") });
        reader.read_but(node, &[Some(pattern), Some(whole)])
    })
}

pub(super) fn switch(reader: &mut Reader, node: Node) -> Read {
    let value = reader.read(field(node, "expr"));
    for entry in children_of(node, "switch_entry") {
        reader.inside(ScopeKind::Block, entry, |reader| {
            for part in children(entry) {
                match first(part).filter(|_| part.kind() == "switch_pattern") {
                    Some(pattern) => {
                        bind(reader, pattern, Match { value, whole: pattern, declares: false })
                    }
                    None => _ = reader.read(part),
                }
            }
        });
    }
    DONE
}

pub(super) fn catch(reader: &mut Reader, node: Node) -> Read {
    let pattern = field(node, "error");
    reader.inside(ScopeKind::Block, node, |reader| {
        match pattern {
            Some(pattern) => {
                bind(reader, pattern, Match { value: UNKNOWN, whole: pattern, declares: false })
            }
            None => reader.implicit_variable("error", UNKNOWN),
        }
        reader.read_but(node, &[pattern])
    })
}
