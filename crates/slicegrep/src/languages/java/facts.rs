//! What the nodes of its grammar refer to.

use tree_sitter::Node;

use super::declarations::{self as declared, anonymous_class, parameters};
use crate::syntax::Table;
use crate::syntax::facts::reader::{DONE, Expected, Read, Reader, Role, Value};
use crate::syntax::facts::{
    DeclarationKind, Expression, ExpressionId, ScopeKind, UNKNOWN, UseKind, Wanted,
};
use crate::syntax::nodes::{child, children, field, fields, first, has, items, last, leaves};

pub(super) const ROLES: Table<Role> = &[
    ("identifier", Role::Name),
    ("type_identifier", Role::TypeName),
    ("line_comment block_comment string_fragment multiline_string_fragment", Role::Text),
    ("break_statement continue_statement requires_module_directive", Role::Skip),
    ("annotation_argument_list argument_list assert_statement dimensions_expr element_value_array_initializer
      guard resource_specification string_interpolation throw_statement update_expression yield_statement", Role::Uses),
    ("catch_type permits throws type_arguments type_list", Role::Types),
    ("block catch_clause switch_rule for_statement", Role::Block),
    ("annotated_type expression_statement parenthesized_expression wildcard", Role::Inner),
    ("string_literal", Role::Literal("String")),
    ("character_literal", Role::Literal("char")),
    ("true false", Role::Literal("boolean")),
    ("integral_type floating_point_type boolean_type void_type", Role::Primitive),
    ("null_literal", Role::Null),
    ("this", Role::This),
    ("super", Role::Super),
    ("array_access", Role::Subscript),
    ("array_initializer", Role::Collection("[]")),
    ("if_statement ternary_expression", Role::Read(conditional)),
    ("try_with_resources_statement", Role::Read(try_with)),
    ("return_statement", Role::Return),
    ("assignment_expression", Role::Assignment),
    ("decimal_integer_literal hex_integer_literal octal_integer_literal binary_integer_literal
      decimal_floating_point_literal hex_floating_point_literal", Role::Read(number)),
    ("program", Role::Read(|reader, node| reader.file_in_package(node))),
    ("package_declaration", Role::Read(package)),
    ("import_declaration", Role::Read(import)),
    ("labeled_statement", Role::Read(|reader, node| Some(reader.read(last(node))))),
    ("scoped_identifier scoped_type_identifier", Role::Read(scoped)),
    ("generic_type", Role::Read(generic)),
    ("array_type", Role::Read(array_type)),
    ("class_literal", Role::Read(class_literal)),
    ("annotation marker_annotation", Role::Read(annotation)),
    ("field_access", Role::Read(field_access)),
    ("method_invocation", Role::Read(call)),
    ("method_reference", Role::Read(method_reference)),
    ("object_creation_expression", Role::Read(creation)),
    ("array_creation_expression", Role::Read(array_creation)),
    ("explicit_constructor_invocation", Role::Read(delegation)),
    ("binary_expression", Role::Read(|reader, node| reader.binary(node, "boolean"))),
    ("unary_expression", Role::Read(unary)),
    ("cast_expression", Role::Read(|reader, node| reader.cast(node, field(node, "type")))),
    ("instanceof_expression", Role::Read(instance_test)),
    ("type_pattern record_pattern_component", Role::Read(|reader, node| bind(reader, first(node), last(node)))),
    ("record_pattern", Role::Read(record_pattern)),
    ("switch_expression", Role::Read(switch)),
    ("lambda_expression", Role::Read(lambda)),
    ("field_declaration constant_declaration local_variable_declaration", Role::Read(declared::variables)),
    ("resource catch_formal_parameter", Role::Read(declared::one_variable)),
    ("enhanced_for_statement", Role::Read(for_each)),
    ("class_declaration interface_declaration enum_declaration record_declaration annotation_type_declaration", Role::Read(declared::class)),
    ("enum_constant", Role::Read(declared::enum_constant)),
    ("method_declaration annotation_type_element_declaration", Role::Read(declared::method)),
    ("constructor_declaration compact_constructor_declaration", Role::Read(declared::constructor)),
];

fn number(reader: &mut Reader, node: Node) -> Read {
    let name = match (node.kind().contains("floating"), reader.text(node).bytes().last()?) {
        (true, b'f' | b'F') => "float",
        (true, _) => "double",
        (_, b'l' | b'L') => "long",
        _ => "int",
    };
    Some(reader.builtin(name, &[]))
}

fn unary(reader: &mut Reader, node: Node) -> Read {
    let operand = reader.read_last(node);
    Some(if has(node, "!") {
        operand
    } else {
        reader.combine(Expression::Arithmetic, &[operand; 2])
    })
}

fn package(reader: &mut Reader, node: Node) -> Read {
    reader.read_but(node, &[last(node)]);
    reader.declare_package(last(node)?)
}

fn import(reader: &mut Reader, node: Node) -> Read {
    let parts = leaves(first(node)?);
    let imported = reader.importing(|reader| Some(reader.full_path(&parts)))?;
    if has(node, "asterisk") {
        reader.current().wildcards.push(imported);
    } else {
        let link = reader.link(*parts.last()?, node, DeclarationKind::Import, imported);
        reader.edit(link).is_private = true;
    }
    DONE
}

fn scoped(reader: &mut Reader, node: Node) -> Read {
    let of = reader.read_type(first(node));
    reader.read_but(node, &[first(node), last(node)]);
    reader.as_type(true, |reader| Some(reader.scoped(of, last(node)?)))
}

fn generic(reader: &mut Reader, node: Node) -> Read {
    let (base, arguments) = (reader.read_type(first(node)), items(last(node)));
    Some(if arguments.is_empty() { base } else { reader.generic(base, arguments) })
}

/// An array of `element` for each pair of brackets in `dimensions`.
pub(super) fn arrays_of(
    reader: &mut Reader,
    element: ExpressionId,
    dimensions: Option<Node>,
) -> ExpressionId {
    let depth = dimensions.map_or(0, |dimensions| reader.text(dimensions).matches('[').count());
    reader.read(dimensions);
    (0..depth).fold(element, |inner, _| reader.builtin("[]", &[inner]))
}

fn array_type(reader: &mut Reader, node: Node) -> Read {
    let element = reader.typed(field(node, "element"));
    Some(arrays_of(reader, element, field(node, "dimensions")))
}

fn array_creation(reader: &mut Reader, node: Node) -> Read {
    let mut value = reader.typed(field(node, "type"));
    for dimensions in fields(node, "dimensions") {
        value = arrays_of(reader, value, Some(dimensions));
    }
    reader.read_expecting(field(node, "value"), Expected::Like(value));
    Some(value)
}

fn class_literal(reader: &mut Reader, node: Node) -> Read {
    let typed = reader.typed(first(node));
    Some(reader.builtin("Class", &[typed]))
}

fn annotation(reader: &mut Reader, node: Node) -> Read {
    let typed = reader.typed(field(node, "name"));
    for argument in items(field(node, "arguments")) {
        if let Some(key) = field(argument, "key") {
            reader.key(typed, key);
        }
        reader.as_type(false, |reader| {
            reader.read(
                field(argument, "value")
                    .filter(|_| argument.kind() == "element_value_pair")
                    .unwrap_or(argument),
            )
        });
    }
    DONE
}

/// `Named.super.name` means the member of that interface, or of the base of that class around it.
fn receiver(reader: &mut Reader, node: Node) -> Option<ExpressionId> {
    let object = field(node, "object")?;
    if object.kind() == "super" || !has(node, "super") {
        return Some(reader.read(object));
    }
    let named = reader.typed(object);
    let is_around = std::iter::successors(node.parent(), Node::parent)
        .filter(|around| around.kind() == "class_declaration")
        .any(|class| {
            field(class, "name").is_some_and(|name| reader.text(name) == reader.text(object))
        });
    Some(if is_around { UNKNOWN } else { named })
}

fn field_access(reader: &mut Reader, node: Node) -> Read {
    let name = field(node, "field")?;
    if name.kind() == "this" {
        return Some(reader.typed(field(node, "object")));
    }
    let of = receiver(reader, node)?;
    Some(reader.member(of, name))
}

fn call(reader: &mut Reader, node: Node) -> Read {
    let (name, of) = (field(node, "name")?, receiver(reader, node));
    let types = field(node, "type_arguments");
    let mut callee = match of {
        Some(of) => reader.member(of, name),
        None => reader.name(name),
    };
    if let Some(types) = types {
        callee = reader.generic(callee, children(types));
    }
    Some(reader.call(callee, items(field(node, "arguments"))))
}

fn method_reference(reader: &mut Reader, node: Node) -> Read {
    let owner = first(node)?;
    reader.read(child(node, "type_arguments"));
    if has(node, "new") {
        let typed = reader.read_type(owner);
        reader.construct_with_any(typed);
        return DONE;
    }
    let of = reader.read(owner);
    let method = reader.member(of, last(node)?);
    Some(reader.mark(method, UseKind::Read, Wanted::Function))
}

fn creation(reader: &mut Reader, node: Node) -> Read {
    let (typed, arguments, body) =
        (field(node, "type")?, field(node, "arguments"), child(node, "class_body"));
    let outer = first(node).filter(|outer| outer.start_byte() == node.start_byte());
    let named = match outer.map(|outer| reader.read(outer)) {
        Some(of) if reader.is_name(typed) => reader.scoped(of, typed),
        _ => reader.read_type(typed),
    };
    reader.read_but(node, &[outer, Some(typed), arguments, body]);
    let made = reader.construct(named, items(arguments));
    let Some(body) = body else { return Some(made) };
    reader.mark(named, UseKind::Extends, Wanted::Type);
    let base = reader.derive(named, Expression::Instance);
    anonymous_class(reader, body, base)
}

fn delegation(reader: &mut Reader, node: Node) -> Read {
    let (word, arguments) = (field(node, "constructor")?, field(node, "arguments"));
    let typed = if word.kind() == "this" { Expression::OwnType } else { Expression::Super };
    reader.construct_by(word, typed(reader.scope), items(arguments));
    reader.read_but(node, &[Some(word), arguments])
}

/// What a pattern declares is seen where its test holds, which a negation may make all that follows.
fn conditional(reader: &mut Reader, node: Node) -> Read {
    let condition = field(node, "condition")?;
    let text = reader.text(condition);
    if !text.contains("instanceof") || text.contains("!(") {
        return reader.if_(node);
    }
    let then = reader.inside(ScopeKind::Block, node, |reader| {
        reader.read(condition);
        reader.pass_on(field(node, "consequence"))
    });
    let both = [then, reader.pass_on(field(node, "alternative"))];
    Some(reader.either(&both))
}

/// Only the body sees the resources.
fn try_with(reader: &mut Reader, node: Node) -> Read {
    let parts = [field(node, "resources"), field(node, "body")];
    reader.inside(ScopeKind::Block, node, |reader| parts.map(|part| reader.read(part)));
    reader.read_but(node, &parts)
}

/// The variable of a pattern.
fn bind(reader: &mut Reader, typed: Option<Node>, name: Option<Node>) -> Read {
    let value = reader.typed(typed.filter(|&typed| reader.text(typed) != "var"));
    let name = name.filter(|&name| name.kind() == "identifier" && Some(name) != typed)?;
    reader.local(name, name, Value::typed(value));
    DONE
}

fn instance_test(reader: &mut Reader, node: Node) -> Read {
    reader.read(field(node, "left"));
    reader.read(field(node, "pattern"));
    bind(reader, field(node, "right"), field(node, "name"));
    Some(reader.builtin("boolean", &[]))
}

fn record_pattern(reader: &mut Reader, node: Node) -> Read {
    reader.read_type(first(node));
    Some(reader.read(last(node)))
}

/// A label may be a constant of the subject's enumeration.
fn switch(reader: &mut Reader, node: Node) -> Read {
    let (subject, body) = (reader.read(field(node, "condition")), field(node, "body")?);
    let read_case = |reader: &mut Reader, case: Node| {
        for part in children(case) {
            for item in if part.kind() == "switch_label" { children(part) } else { vec![part] } {
                if reader.is_name(item) {
                    reader.key_or_variable(subject, item, true)
                } else {
                    reader.read(item)
                };
            }
        }
    };
    reader.inside(ScopeKind::Block, body, |reader| {
        for case in children(body) {
            match case.kind() {
                "switch_rule" => {
                    reader.inside(ScopeKind::Block, case, |reader| read_case(reader, case))
                }
                _ => read_case(reader, case),
            }
        }
    });
    DONE
}

fn lambda(reader: &mut Reader, node: Node) -> Read {
    let list = field(node, "parameters")?;
    reader.lambda(node, |reader| {
        parameters(reader, if reader.is_name(list) { vec![list] } else { children(list) });
        reader.body(field(node, "body"), "block")
    })
}

fn for_each(reader: &mut Reader, node: Node) -> Read {
    let (name, all) = (field(node, "name")?, field(node, "value")?);
    reader.read(child(node, "modifiers"));
    let element = reader.element_of(all);
    reader.inside(ScopeKind::Block, node, |reader| {
        let typed = declared::written_type(reader, node);
        reader.variable(name, name, typed.map_or(element.into(), Value::typed));
        Some(reader.read(field(node, "body")))
    })
}
