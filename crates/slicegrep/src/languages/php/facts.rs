//! What the nodes of its grammar refer to.

use tree_sitter::Node;

use super::declarations as declared;
use crate::syntax::Table;
use crate::syntax::facts::reader::{DONE, Given, Read, Reader, Role};
use crate::syntax::facts::{Expression, ExpressionId, ScopeKind, UNKNOWN, UseKind, Wanted};
use crate::syntax::nodes::{child, children, field, first, has, items, last, leaves};
use crate::text::is_among;

pub(super) const RESERVED: Table<Role> = &[("self static parent", Role::Read(relative))];

pub(super) const ROLES: Table<Role> = &[
    ("name", Role::Name),
    ("comment string_content nowdoc_string text", Role::Text),
    ("goto_statement named_label_statement", Role::Skip),
    ("array_element_initializer case_statement echo_statement exit_statement expression_statement include_expression
      include_once_expression match_condition_list match_conditional_expression match_default_expression
      print_intrinsic require_expression require_once_expression sequence_expression unary_op_expression", Role::Uses),
    ("by_ref clone_expression error_suppression_expression named_type optional_type parenthesized_expression variadic_unpacking", Role::Inner),
    ("union_type type_list disjunctive_normal_form_type", Role::Union),
    ("intersection_type", Role::Intersection),
    ("string encapsed_string heredoc nowdoc", Role::Literal("string")),
    ("primitive_type", Role::Read(primitive)),
    ("null", Role::Null),
    ("subscript_expression", Role::Subscript),
    ("if_statement else_if_clause conditional_expression", Role::If),
    ("return_statement", Role::Return),
    ("yield_expression", Role::Read(|reader, node| reader.yields(node))),
    ("program", Role::Read(|reader, node| reader.file_in_package(node))),
    ("namespace_definition", Role::Read(declared::namespace)),
    ("namespace_use_declaration", Role::Read(declared::imports)),
    ("relative_scope", Role::Read(relative)),
    ("qualified_name relative_name", Role::Read(qualified)),
    ("variable_name", Role::Read(variable)),
    ("array_creation_expression", Role::Read(array)),
    ("member_access_expression nullsafe_member_access_expression", Role::Access("object", "name")),
    ("class_constant_access_expression scoped_property_access_expression", Role::Read(static_member)),
    ("function_call_expression member_call_expression nullsafe_member_call_expression scoped_call_expression", Role::Read(call)),
    ("object_creation_expression attribute", Role::Read(creation)),
    ("binary_expression", Role::Read(binary)),
    ("assignment_expression reference_assignment_expression augmented_assignment_expression", Role::Read(assignment)),
    ("foreach_statement", Role::Read(for_each)),
    ("catch_clause static_variable_declaration", Role::Read(bound_variable)),
    ("anonymous_function arrow_function property_hook", Role::Read(|reader, node| reader.lambda(node, |reader| declared::signature(reader, node)))),
    ("function_definition method_declaration", Role::Read(declared::function)),
    ("class_declaration interface_declaration trait_declaration enum_declaration anonymous_class", Role::Read(declared::class)),
    ("use_declaration", Role::Read(declared::traits)),
    ("property_declaration const_declaration", Role::Read(declared::members)),
    ("enum_case", Role::Read(declared::enum_case)),
];

fn primitive(reader: &mut Reader, node: Node) -> Read {
    Some(match reader.text(node) {
        "null" | "void" => reader.add(Expression::Null),
        "self" | "static" => reader.this(),
        name => reader.builtin(name, &[]),
    })
}

fn relative(reader: &mut Reader, node: Node) -> Read {
    Some(if reader.text(node) == "parent" {
        reader.add(Expression::Super(reader.scope))
    } else {
        reader.this()
    })
}

/// A path starts from the root, from an import, or from the namespace around it.
fn qualified(reader: &mut Reader, node: Node) -> Read {
    let mut parts = leaves(node);
    let is_imported = |reader: &Reader, name| {
        reader
            .visible(reader.text(name))
            .is_some_and(|known| reader.facts().declaration(known).kind.is_link())
    };
    let start = if reader.text(node).starts_with('\\') {
        reader.package("")
    } else if is_imported(reader, *parts.first()?) {
        reader.read_type(parts.remove(0))
    } else {
        let namespace = reader.nearest(|scope| scope.kind == ScopeKind::Module)?;
        reader.add(Expression::Package(reader.facts().scope(namespace).path?))
    };
    Some(parts.into_iter().fold(start, |of, part| reader.scoped(of, part)))
}

/// A variable is looked up with its `$`, which is no part of what a search for its name finds.
fn variable(reader: &mut Reader, node: Node) -> Read {
    let whole = reader.range(node);
    if reader.text(node) == "$this" {
        reader.unknown_name(whole);
        return Some(reader.this());
    }
    Some(reader.name_at(whole.trim(1, 0), whole.into()))
}

/// `[$kiln, 'fire']` may be a method.
fn array(reader: &mut Reader, node: Node) -> Read {
    if let [_, second] = children(node)[..]
        && let Some(name) =
            first(second).filter(|name| name.kind() == "string" && second.named_child_count() == 1)
    {
        reader.unknown_name(reader.range(name).trim(1, 1));
    }
    let values = children(node).into_iter().map(|item| {
        Some(item).filter(|item| item.named_child_count() == 1).and_then(first).unwrap_or(item)
    });
    reader.collection("array", values.collect())
}

/// What stands before `::`.
fn owner(reader: &mut Reader, node: Node) -> ExpressionId {
    let is_class = is_among(node.kind(), "name qualified_name relative_name");
    reader.as_type(is_class, |reader| reader.read(node))
}

fn static_member(reader: &mut Reader, node: Node) -> Read {
    let (of, written) = (owner(reader, first(node)?), last(node)?);
    let name = if written.kind() == "variable_name" { first(written)? } else { written };
    Some(match reader.text(name) {
        "class" => {
            reader.unknown_name(reader.range(name));
            UNKNOWN
        }
        _ if reader.is_name(name) => reader.scoped(of, name),
        _ => reader.read(name),
    })
}

pub(super) fn arguments(node: Node) -> Vec<Given> {
    let given = |argument| Given {
        name: field(argument, "name"),
        ..last(argument).unwrap_or(argument).into()
    };
    items(child(node, "arguments")).into_iter().map(given).collect()
}

fn call(reader: &mut Reader, node: Node) -> Read {
    let callee = match (field(node, "function"), field(node, "scope")) {
        (Some(function), _) => reader.read(function),
        (_, Some(scope)) => {
            let (of, name) = (owner(reader, scope), field(node, "name")?);
            if reader.is_name(name) { reader.scoped(of, name) } else { reader.read(name) }
        }
        _ => reader.access(node, "object", "name")?,
    };
    Some(reader.call(callee, arguments(node)))
}

fn creation(reader: &mut Reader, node: Node) -> Read {
    let class = first(node)?;
    Some(match reader.text(class) {
        _ if class.kind() == "anonymous_class" => reader.read(class),
        "self" | "static" => {
            reader.construct_by(class, Expression::OwnType(reader.scope), arguments(node))
        }
        _ => {
            let typed = owner(reader, class);
            reader.construct(typed, arguments(node))
        }
    })
}

fn binary(reader: &mut Reader, node: Node) -> Read {
    if !has(node, "instanceof") {
        return reader.binary(node, "bool");
    }
    let (left, typed) = (field(node, "left")?, owner(reader, field(node, "right")?));
    reader.read(left);
    let value = reader.derive(typed, Expression::Instance);
    reader.narrow(left, value);
    DONE
}

fn assignment(reader: &mut Reader, node: Node) -> Read {
    let value = reader.read(field(node, "right"));
    assign(reader, field(node, "left")?, node, if has(node, "= ??=") { value } else { UNKNOWN });
    Some(value)
}

fn assign(reader: &mut Reader, target: Node, whole: Node, value: ExpressionId) -> Read {
    if is_among(target.kind(), "list_literal by_ref pair") {
        let own = if target.kind() == "by_ref" { value } else { UNKNOWN };
        children(target)
            .into_iter()
            .for_each(|part| _ = reader.nested(|reader| assign(reader, part, whole, own)));
        return DONE;
    }
    let known = reader.declared_in(reader.scope, reader.text(target));
    if target.kind() == "variable_name" && known.is_none() {
        let variable = declared::variable(reader, target, whole);
        return Some(reader.set(variable, value));
    }
    let written = reader.read(target);
    reader.mark(written, UseKind::Write, Wanted::Value);
    known.inspect(|&known| reader.reassign(known, value.into()));
    if let Some(name) = field(target, "name").filter(|&name| {
        reader.is_name(name)
            && field(target, "object").is_some_and(|object| reader.text(object) == "$this")
    }) {
        let class = reader.nearest(|scope| scope.kind.has_members())?;
        reader
            .declared_in(class, reader.text(name))
            .inspect(|&property| reader.reassign(property, value.into()));
    }
    DONE
}

fn for_each(reader: &mut Reader, node: Node) -> Read {
    let [all, target, ..] = children(node)[..] else { return None };
    let element = reader.element_of(all);
    if target.kind() == "pair" {
        assign(reader, first(target)?, target, UNKNOWN);
    }
    assign(reader, if target.kind() == "pair" { last(target)? } else { target }, target, element);
    reader.read_but(node, &[Some(all), Some(target)])
}

fn bound_variable(reader: &mut Reader, node: Node) -> Read {
    let (name, typed) = (field(node, "name"), field(node, "type"));
    let value = reader.typed(typed);
    name.and_then(|name| assign(reader, name, name, value));
    reader.read_but(node, &[name, typed])
}
