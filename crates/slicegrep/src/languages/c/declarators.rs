//! Declarators, which wrap a name in what its type has beyond the type that stands first.

use tree_sitter::Node;

use crate::syntax::facts::reader::{Parameter, Read, Reader};
use crate::syntax::facts::{Expression, ExpressionId, UNKNOWN};
use crate::syntax::nodes::{child, children, field};
use crate::text::is_among;

/// A name and a value of its type.
pub(super) struct Declared<'t> {
    pub name: Option<Node<'t>>,
    pub value: ExpressionId,
}

/// A function pointer is called as the function is.
pub(super) fn pointer_to(reader: &mut Reader, value: ExpressionId) -> ExpressionId {
    match reader.expression(value) {
        Expression::Declared(_) => value,
        _ => reader.builtin("*", &[value]),
    }
}

fn is_wrapper(node: Node) -> bool {
    node.kind().ends_with("_declarator") && node.kind() != "structured_binding_declarator"
}

fn inner(declarator: Node) -> Option<Node> {
    let is_bare = ["parenthesized", "reference", "attributed", "variadic"]
        .iter()
        .any(|kind| declarator.kind().contains(kind));
    let unnamed = || {
        children(declarator)
            .into_iter()
            .find(|part| !is_among(part.kind(), "ms_call_modifier attribute_declaration"))
    };
    if is_bare { unnamed() } else { field(declarator, "declarator") }
}

/// The declarator with a function's parameters, if `declarator` declares a function and no pointer to one.
pub(super) fn function_in(declarator: Node) -> Option<Node> {
    let wrappers = std::iter::successors(Some(declarator), |&outer| inner(outer));
    wrappers
        .take_while(|&part| is_wrapper(part))
        .last()
        .filter(|last| last.kind() == "function_declarator")
}

pub(super) fn unwrap<'t>(
    reader: &mut Reader,
    declarator: Option<Node<'t>>,
    base: ExpressionId,
) -> Declared<'t> {
    unwrap_to(reader, declarator, None, base)
}

/// Stops at the declarator `end`.
pub(super) fn unwrap_to<'t>(
    reader: &mut Reader,
    mut next: Option<Node<'t>>,
    end: Option<Node>,
    mut value: ExpressionId,
) -> Declared<'t> {
    while let Some(declarator) = next.filter(|&part| is_wrapper(part) && Some(part) != end) {
        let kind = declarator.kind();
        if kind.contains("function") {
            let read = |reader: &mut Reader| {
                reader.declare_result(value);
                parameters(reader, declarator)
            };
            value = reader.lambda(declarator, read).unwrap_or(UNKNOWN);
        } else if kind.contains("pointer") || kind.contains("array") {
            reader.as_type(false, |reader| reader.read(field(declarator, "size")));
            value = pointer_to(reader, value);
        }
        next = inner(declarator);
    }
    Declared { name: next, value }
}

/// Declares the parameters of a function's declarator, and reads what stands behind them.
pub(super) fn parameters(reader: &mut Reader, declarator: Node) -> Read {
    let list = field(declarator, "parameters")?;
    for node in
        children(list).into_iter().filter(|&node| reader.text(node) != "void").collect::<Vec<_>>()
    {
        let base = reader.typed(field(node, "type"));
        let Declared { name, value } = unwrap(
            reader,
            field(node, "declarator").or(Some(node).filter(|&node| reader.is_name(node))),
            base,
        );
        let (name, is_variadic) =
            (name.filter(|&name| reader.is_name(name)), node.kind().starts_with("variadic"));
        reader.parameter(
            node,
            Parameter {
                name,
                typed: Some(value),
                default: field(node, "default_value"),
                is_variadic,
                is_optional: false,
            },
        );
    }
    if let Some(dots) = child(list, "...") {
        reader.parameter(
            dots,
            Parameter { typed: Some(UNKNOWN), is_variadic: true, ..Parameter::default() },
        );
    }
    let result = child(declarator, "trailing_return_type");
    reader.result_type(result);
    reader.read_but(declarator, &[Some(list), result, field(declarator, "declarator")])
}
