//! Its types, functions and properties.

use tree_sitter::Node;

use super::patterns::{Match, bind};
use crate::syntax::facts::reader::{DONE, Expected, Parameter, Read, Reader, Value};
use crate::syntax::facts::{Declaration, DeclarationKind, ExpressionId, ScopeKind, UNKNOWN};
use crate::syntax::nodes::{
    child, children, children_of, field, fields, first, has, items, last, leaves,
};
use crate::text::is_among;

fn is_type(node: Node) -> bool {
    node.kind().ends_with("_type")
}

/// Runs `read`, and gives what it declares the modifiers of `node`.
fn modified(reader: &mut Reader, node: Node, read: impl FnOnce(&mut Reader) -> Read) -> Read {
    let modifiers = child(node, "modifiers");
    reader.read(modifiers);
    let says =
        |words| items(modifiers).into_iter().any(|modifier| is_among(reader.text(modifier), words));
    let (is_static, is_private, is_override) = (
        says("static class") || has(node, "class") && node.kind() != "class_declaration",
        says("private fileprivate"),
        says("override"),
    );
    let is_wrapper = |modifier: Node| {
        reader
            .text(modifier)
            .strip_prefix('@')
            .is_some_and(|name| name.starts_with(char::is_uppercase))
    };
    let is_wrapped = items(modifiers).into_iter().any(is_wrapper);
    let edit = |declaration: &mut Declaration| {
        declaration.has_accessors = is_wrapped && declaration.kind == DeclarationKind::Variable;
        (declaration.is_static, declaration.is_private, declaration.is_override) =
            (is_static, is_private, is_override);
    };
    reader.each_declared(read, edit)
}

fn type_parameters(reader: &mut Reader, node: Node) {
    for parameter in children_of(child(node, "type_parameters").unwrap_or(node), "type_parameter") {
        first(parameter).map(|name| reader.type_parameter(name, children(parameter).split_off(1)));
    }
    for constraint in items(child(node, "type_constraints")).into_iter().filter_map(first) {
        match (&leaves(first(constraint).unwrap_or(constraint))[..], last(constraint)) {
            (&[name], Some(bound)) => _ = reader.constrain(name, vec![bound]),
            _ => _ = reader.read_type(constraint),
        }
    }
}

pub(super) fn function_type(reader: &mut Reader, node: Node) -> Read {
    for item in items(field(node, "params")) {
        let typed = Some(reader.typed(last(item)));
        reader.parameter(item, Parameter { typed, ..Parameter::default() });
    }
    reader.result_type(last(node));
    DONE
}

/// It is known to callers by its label, and inside by its name.
fn parameter(reader: &mut Reader, node: Node) -> Read {
    let (name, label) = (field(node, "name")?, field(node, "external_name"));
    let (one, is_variadic) =
        (reader.typed(children(node).into_iter().find(|&part| is_type(part))), has(node, "..."));
    let typed = if is_variadic { reader.builtin("Array", &[one]) } else { one };
    let default =
        node.next_sibling().filter(|next| next.kind() == "=").and_then(|sign| sign.next_sibling());
    let known_as = label.or(Some(name)).filter(|&label| reader.text(label) != "_");
    let parameter = reader.parameter(
        node,
        Parameter { name: known_as, typed: Some(typed), default, is_variadic, is_optional: false },
    );
    if label.is_some() {
        reader.edit(parameter).visible_from = u32::MAX;
        reader.variable(name, node, Value::typed(typed));
    }
    DONE
}

pub(super) fn signature(reader: &mut Reader, node: Node) -> Read {
    type_parameters(reader, node);
    children_of(node, "parameter").into_iter().for_each(|part| _ = parameter(reader, part));
    reader.result_type(children(node).into_iter().find(|&part| is_type(part)));
    let result = reader.expected_result();
    child(node, "computed_property").and_then(|body| accessors(reader, body, result));
    Some(reader.read_expecting(child(field(node, "body")?, "statements"), Expected::Like(result)))
}

pub(super) fn function(reader: &mut Reader, node: Node) -> Read {
    let name = field(node, "name")?;
    let kind = if node.kind() == "init_declaration" {
        DeclarationKind::Constructor
    } else {
        DeclarationKind::Function
    };
    modified(reader, node, |reader| {
        let function = reader.declare(name, node, kind);
        reader.edit(function).is_forward = field(node, "body").is_none();
        reader.function(function, node, |reader| signature(reader, node))
    });
    DONE
}

pub(super) fn closure(reader: &mut Reader, node: Node) -> Read {
    for capture in items(field(node, "captures")) {
        let (name, given) = (field(capture, "name")?, field(capture, "value"));
        let value = reader.read(given.unwrap_or(name));
        given.map(|_| reader.local(name, capture, value));
    }
    let head = field(node, "type");
    if head.is_none() {
        let only = reader.passed(0);
        reader.implicit_variable("$0", only);
    }
    for part in items(head.and_then(|head| child(head, "lambda_function_type_parameters"))) {
        let typed = last(part).filter(|&typed| is_type(typed)).map(|typed| reader.typed(typed));
        reader.parameter(
            part,
            Parameter { name: field(part, "name"), typed, ..Parameter::default() },
        );
        // `$item` declares `item` too.
        reader.text(part).strip_prefix('$').inspect(|name| reader.implicit_variable(name, UNKNOWN));
    }
    reader.result_type(head.and_then(last).filter(|&typed| is_type(typed)));
    reader.returns(child(node, "statements"))
}

/// The code of a property or a subscript that holds `value`.
fn accessors(reader: &mut Reader, node: Node, value: ExpressionId) -> Read {
    for part in children(node) {
        reader.lambda(part, |reader| {
            reader.declare_result(value);
            match child(part, "simple_identifier").filter(|_| part.kind() != "statements") {
                Some(name) => _ = reader.variable(name, name, Value::typed(value)),
                None => ["newValue", "oldValue"]
                    .into_iter()
                    .for_each(|name| reader.implicit_variable(name, value)),
            }
            reader.returns(if part.kind() == "statements" {
                Some(part)
            } else {
                child(part, "statements")
            })
        });
    }
    DONE
}

pub(super) fn properties(reader: &mut Reader, node: Node) -> Read {
    let parts = children(node);
    let starts: Vec<usize> =
        (0..parts.len()).filter(|&at| parts[at].kind() == "pattern").chain([parts.len()]).collect();
    modified(reader, node, |reader| {
        starts.windows(2).for_each(|ends| _ = property(reader, node, &parts[ends[0]..ends[1]]));
        DONE
    })
}

/// `parts` are a pattern and what belongs to it.
fn property(reader: &mut Reader, whole: Node, parts: &[Node]) -> Read {
    let find = |kinds| parts.iter().copied().find(|part| is_among(part.kind(), kinds));
    let typed = find("type_annotation").map(|typed| reader.typed(typed));
    let given = fields(whole, "value").into_iter().find(|value| parts.contains(value));
    let value = reader.initial(typed, given).expression;
    let whole = if reader.current().kind.is_local() { given.unwrap_or(parts[0]) } else { whole };
    bind(reader, parts[0], Match { value, whole, declares: true });
    accessors(reader, find("computed_property willset_didset_block")?, value)
}

pub(super) fn class(reader: &mut Reader, node: Node) -> Read {
    let name = field(node, "name")?;
    let members = |reader: &mut Reader| {
        type_parameters(reader, node);
        children_of(node, "inheritance_specifier")
            .into_iter()
            .filter_map(first)
            .for_each(|base| _ = reader.base(base));
        reader.read_but(field(node, "body")?, &[])
    };
    if has(node, "extension") {
        reader.read(child(node, "modifiers"));
        return reader.extension(node, |reader| reader.typed(name), members);
    }
    let kind = if has(node, "protocol") { ScopeKind::Interface } else { ScopeKind::Type };
    modified(reader, node, |reader| reader.type_(node, Some(name), kind, members))
}

/// The labels of a case's values are not followed.
pub(super) fn cases(reader: &mut Reader, node: Node) -> Read {
    let names = fields(node, "name");
    names.iter().for_each(|&name| _ = reader.enumerator(name, node));
    // These cases must be named as the properties of the type around them are.
    if reader.current().owner.is_some_and(|owner| {
        reader.facts().declaration(owner).at.of(reader.whole_text()) == "CodingKeys"
    }) {
        names.iter().for_each(|&name| _ = reader.unknown_name(reader.range(name)));
    }
    for part in children(node).into_iter().filter(|part| !names.contains(part)) {
        let values =
            if part.kind() == "enum_type_parameters" { children(part) } else { vec![part] };
        for value in values {
            if reader.is_name(value) {
                reader.unknown_name(reader.range(value))
            } else {
                reader.read(value)
            };
        }
    }
    DONE
}

pub(super) fn alias(reader: &mut Reader, node: Node) -> Read {
    let name = field(node, "name")?;
    modified(reader, node, |reader| {
        reader.type_alias(node, name, |reader| {
            type_parameters(reader, node);
            let all = reader
                .typed_each(children(node).into_iter().filter(|&part| is_type(part)).collect());
            reader.both(&all)
        })
    })
}
