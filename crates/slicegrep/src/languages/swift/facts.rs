//! What the nodes of its grammar refer to.

use tree_sitter::Node;

use super::declarations as declared;
use super::patterns;
use crate::symbols::rules::INDEX;
use crate::syntax::Table;
use crate::syntax::facts::reader::{DONE, Expected, Given, Read, Reader, Role};
use crate::syntax::facts::{Expression, ExpressionId, ScopeKind, UNKNOWN, UseKind, Wanted};
use crate::syntax::nodes::{child, children, children_of, field, first, items, last};
use crate::text::is_among;

pub(super) const RESERVED: Table<Role> = &[("Self self", Role::This), ("_", Role::Skip)];

pub(super) const ROLES: Table<Role> = &[
    ("simple_identifier", Role::Name),
    ("type_identifier", Role::TypeName),
    ("comment multiline_comment line_str_text multi_line_str_text raw_str_part raw_str_end_part", Role::Text),
    ("directive import_declaration statement_label", Role::Skip),
    ("additive_expression bitwise_operation conjunction_expression dictionary_literal disjunction_expression infix_expression
      interpolated_expression multiplicative_expression open_end_range_expression open_start_range_expression range_expression
      repeat_while_statement where_clause", Role::Uses),
    ("await_expression directly_assignable_expression existential_type metatype opaque_type try_expression type_annotation", Role::Inner),
    ("optional_type postfix_expression", Role::Read(|reader, node| Some(reader.read_first(node)))),
    ("protocol_composition_type", Role::Intersection),
    ("line_string_literal multi_line_string_literal raw_string_literal", Role::Literal("String")),
    ("boolean_literal", Role::Literal("Bool")),
    ("nil_literal", Role::Null),
    ("self_expression", Role::This),
    ("super_expression", Role::Super),
    ("array_literal", Role::Collection("Array")),
    ("array_type", Role::CollectionType("Array")),
    ("ternary_expression", Role::If),
    ("source_file", Role::Read(|reader, node| reader.file_in_package(node))),
    ("statements", Role::Read(|reader, node| Some(reader.inside(ScopeKind::Block, node, |reader| reader.read_last(node))))),
    ("user_type key_path_expression", Role::Read(user_type)),
    ("dictionary_type", Role::Read(dictionary_type)),
    ("tuple_type tuple_expression", Role::Read(tuple)),
    ("function_type", Role::Read(|reader, node| reader.lambda(node, |reader| declared::function_type(reader, node)))),
    ("as_expression", Role::Read(|reader, node| reader.cast(node, last(node)))),
    ("check_expression", Role::Uses),
    ("comparison_expression equality_expression nil_coalescing_expression", Role::Read(pair)),
    ("assignment", Role::Read(|reader, node| Some(reader.assignment(field(node, "target")?, field(node, "result"))))),
    ("control_transfer_statement", Role::Read(transfer)),
    ("prefix_expression", Role::Read(prefixed)),
    ("navigation_expression", Role::Read(navigation)),
    ("call_expression constructor_expression", Role::Read(call)),
    ("attribute", Role::Read(attribute)),
    ("lambda_literal", Role::Read(|reader, node| reader.lambda(node, |reader| declared::closure(reader, node)))),
    ("if_statement while_statement", Role::Read(patterns::conditional)),
    ("guard_statement", Role::Read(patterns::guard)),
    ("for_statement", Role::Read(patterns::for_each)),
    ("switch_statement", Role::Read(patterns::switch)),
    ("catch_block", Role::Read(patterns::catch)),
    ("property_declaration protocol_property_declaration", Role::Read(declared::properties)),
    ("function_declaration protocol_function_declaration init_declaration", Role::Read(declared::function)),
    ("subscript_declaration", Role::Read(|reader, node| reader.special_function(INDEX, node, |reader| declared::signature(reader, node)))),
    ("class_declaration protocol_declaration", Role::Read(declared::class)),
    ("enum_entry", Role::Read(declared::cases)),
    ("typealias_declaration associatedtype_declaration", Role::Read(declared::alias)),
];

fn user_type(reader: &mut Reader, node: Node) -> Read {
    let step = |typed: Option<ExpressionId>, part: Node| {
        Some(reader.as_type(true, |reader| match (part.kind(), typed) {
            ("type_identifier", Some(of)) if reader.text(part) == "Type" => of,
            ("type_identifier", Some(of)) => reader.scoped(of, part),
            ("type_arguments", Some(base)) => reader.generic(base, children(part)),
            _ => reader.read(part),
        }))
    };
    children(node).into_iter().fold(None, step)
}

fn dictionary_type(reader: &mut Reader, node: Node) -> Read {
    let both = reader.typed_each(children(node));
    Some(reader.builtin("Dictionary", &both))
}

/// Its labels are not followed.
fn tuple(reader: &mut Reader, node: Node) -> Read {
    let mut values = Vec::new();
    for part in children(node) {
        let parts = if part.kind() == "tuple_type_item" { children(part) } else { vec![part] };
        for part in parts {
            match part.next_sibling().is_some_and(|next| next.kind() == ":") {
                true => _ = reader.unknown_name(reader.range(part)),
                false if reader.in_type => values.push(reader.typed(part)),
                false => values.push(reader.read(part)),
            }
        }
    }
    Some(if let [only] = values[..] { only } else { reader.combine(Expression::Tuple, &values) })
}

/// The second operand is like the first.
fn pair(reader: &mut Reader, node: Node) -> Read {
    let left = reader.read(first(node));
    reader.read_expecting(
        last(node).filter(|&right| Some(right) != first(node)),
        Expected::Like(left),
    );
    Some(if node.kind() == "nil_coalescing_expression" {
        left
    } else {
        reader.builtin("Bool", &[])
    })
}

fn transfer(reader: &mut Reader, node: Node) -> Read {
    if reader.text(node).starts_with("return") {
        reader.returns(field(node, "result"))
    } else {
        reader.read_but(node, &[])
    }
}

/// `.large` is a member of the type that its place calls for.
fn prefixed(reader: &mut Reader, node: Node) -> Read {
    let target = field(node, "target")?;
    if !reader.text(node).starts_with('.') || !reader.is_name(target) {
        return Some(reader.read(target));
    }
    let of = reader.expectation();
    Some(reader.member(of, target))
}

fn navigation(reader: &mut Reader, node: Node) -> Read {
    let (of, name) = (reader.read(field(node, "target")), last(field(node, "suffix")?)?);
    Some(if reader.text(name) == "self" { of } else { reader.member(of, name) })
}

fn arguments<'t>(list: Node<'t>) -> Vec<Given<'t>> {
    let given = |argument: Node<'t>| {
        Some(Given {
            name: field(argument, "name").and_then(first),
            ..field(argument, "value")?.into()
        })
    };
    let closures = children_of(list, "lambda_literal").into_iter().map(|closure| Given {
        name: closure.prev_named_sibling().filter(|label| label.kind() == "simple_identifier"),
        ..closure.into()
    });
    items(child(list, "value_arguments")).into_iter().filter_map(given).chain(closures).collect()
}

/// The grammar takes `a + b.c()` for a call of `a + b.c`. Reads all but the true callee, and returns that.
fn callee_in<'t>(reader: &mut Reader, mut node: Node<'t>) -> Node<'t> {
    while let Some(right) = field(node, "rhs").or_else(|| {
        field(node, "target")
            .filter(|_| node.kind() == "prefix_expression" && !reader.text(node).starts_with('.'))
    }) {
        reader.read_but(node, &[Some(right)]);
        node = right;
    }
    node
}

fn call(reader: &mut Reader, node: Node) -> Read {
    let (written, suffix) = (first(node)?, last(node)?);
    let (function, given) = (callee_in(reader, written), arguments(suffix));
    let callee = reader.pass_on(function);
    if reader.text(suffix).starts_with('[') {
        reader.call(UNKNOWN, given);
        return Some(reader.derive(callee, Expression::Indexed));
    }
    let value = match (reader.text(function), reader.expression(callee)) {
        ("Self", _) => reader.construct_by(function, Expression::OwnType(reader.scope), given),
        _ if is_among(function.kind(), "user_type array_literal") => {
            reader.construct(callee, given)
        }
        (text, Expression::Member { of, .. }) if text.ends_with(".init") => {
            reader.call(callee, given);
            reader.derive(of, Expression::Instance)
        }
        _ => reader.call(callee, given),
    };
    Some(if function == written { value } else { UNKNOWN })
}

/// The labels of its arguments are not followed.
fn attribute(reader: &mut Reader, node: Node) -> Read {
    let typed = reader.read_type(first(node));
    reader.mark(typed, UseKind::Type, Wanted::Type);
    for part in children(node).into_iter().skip(1) {
        match part.next_sibling().is_some_and(|next| next.kind() == ":") {
            true => reader.unknown_name(reader.range(part)),
            false => reader.read(part),
        };
    }
    DONE
}
