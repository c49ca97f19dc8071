//! Its classes, functions and variables.

use tree_sitter::Node;

use super::facts::{arguments, operand};
use crate::symbols::rules::CONSTRUCTOR;
use crate::syntax::facts::reader::{DONE, Expected, Parameter, Read, Reader, Value};
use crate::syntax::facts::{
    Declaration, DeclarationKind, Expression, ScopeKind, UNKNOWN, UseKind, Wanted,
};
use crate::syntax::nodes::{
    child, child_where, children, children_of, field, fields, has, items, last,
};

pub(super) fn variables(reader: &mut Reader, node: Node) -> Read {
    reader.read_each(children_of(node, "annotation"));
    let typed = child(node, "type").map(|typed| reader.typed(typed));
    let listed = items(child(
        node,
        "static_final_declaration_list initialized_identifier_list identifier_list",
    ));
    let own = field(node, "name").map(|_| node);
    for part in own.into_iter().chain(children_of(node, "initialized_identifier")).chain(listed) {
        let value = reader.initial(typed, field(part, "value"));
        reader.local(field(part, "name").unwrap_or(part), part, value);
    }
    DONE
}

fn type_parameters(reader: &mut Reader, node: Node) {
    for parameter in items(child(node, "type_parameters")) {
        field(parameter, "name")
            .map(|name| reader.type_parameter(name, Vec::from_iter(field(parameter, "bound"))));
    }
}

fn parameter(reader: &mut Reader, node: Node) -> Read {
    reader.read_each(children_of(node, "annotation"));
    let inner = child(node, "field_formal_parameter super_formal_parameter typed_identifier")
        .unwrap_or(node);
    let name = field(inner, "name").or_else(|| child(inner, "identifier"));
    let mut typed = child(inner, "type").map(|typed| reader.typed(typed));
    if let Some(list) = child(inner, "formal_parameter_list") {
        typed = reader.lambda(list, |reader| parameters(reader, list));
    }
    let default =
        node.next_sibling().filter(|next| next.kind() == "=").and_then(|sign| sign.next_sibling());
    let parameter =
        reader.parameter(node, Parameter { name, typed, default, ..Parameter::default() });
    // `this.heat` is the field itself, to callers too.
    let of = reader.read(child(inner, "this super")?);
    let field = reader.key(of, name?);
    let declaration = reader.edit(parameter);
    (declaration.kind, declaration.value) = (DeclarationKind::Import, field);
    DONE
}

fn parameters(reader: &mut Reader, list: Node) -> Read {
    for part in children(list) {
        match part.kind() {
            "formal_parameter" | "normal_parameter_type" | "named_parameter_type" => {
                _ = parameter(reader, part)
            }
            kind if kind.ends_with("parameters") || kind.ends_with("parameter_types") => {
                _ = parameters(reader, part)
            }
            "annotation" => _ = reader.read(part),
            _ => {}
        }
    }
    DONE
}

/// `head` has the parameters, and `node` the body.
pub(super) fn signature(reader: &mut Reader, node: Node, head: Node) -> Read {
    type_parameters(reader, head);
    reader.result_type(child(head, "type").filter(|&typed| field(head, "target") != Some(typed)));
    child(head, "formal_parameter_list parameter_type_list")
        .and_then(|list| parameters(reader, list));
    reader.read(field(head, "target"));
    let first_steps =
        items(child(node, "initializers")).into_iter().chain(child(node, "redirection"));
    first_steps.for_each(|step| _ = initializer(reader, step));
    reader.body(child(node, "function_body function_expression_body").and_then(operand), "block")
}

/// It sets a field, or calls another constructor.
fn initializer(reader: &mut Reader, node: Node) -> Read {
    if let Some(setting) = child(node, "field_initializer") {
        let own = reader.this();
        let field_set = reader.key(own, field(setting, "name")?);
        return Some(reader.read_expecting(field(setting, "value"), Expected::Like(field_set)));
    }
    let Some(word) = child(node, "this super") else { return reader.read_but(node, &[]) };
    let typed = if word.kind() == "this" {
        Expression::OwnType(reader.scope)
    } else {
        Expression::Super(reader.scope)
    };
    let Some(name) = child(node, "identifier") else {
        return Some(reader.construct_by(word, typed, arguments(node)));
    };
    let of = reader.add(typed);
    let named = reader.member(of, name);
    Some(reader.call(named, arguments(node)))
}

/// A function, or the fields of one line.
pub(super) fn member(reader: &mut Reader, node: Node) -> Read {
    let inner = |outer: &Node<'_>| outer.kind().ends_with("_signature");
    let outer = children(node).into_iter().find(inner);
    let head =
        outer.map(|outer| child_where(outer, |kind| kind.ends_with("_signature")).unwrap_or(outer));
    let is_static = has(node, "static") || outer.is_some_and(|outer| has(outer, "static"));
    let marks = children_of(node, "annotation").into_iter().chain(
        node.parent()
            .map(|whole| children_of(whole, "annotation"))
            .filter(|_| node.kind() == "declaration")
            .unwrap_or_default(),
    );
    let is_override = { marks }.any(|mark| reader.text(mark) == "@override");
    let edit = |member: &mut Declaration| {
        (member.is_static, member.is_override) = (member.is_static || is_static, is_override)
    };
    reader.each_declared(
        |reader| match head {
            Some(head) => function(reader, node, head),
            None => variables(reader, node),
        },
        edit,
    )
}

fn function(reader: &mut Reader, node: Node, head: Node) -> Read {
    reader.read_each(children_of(node, "annotation"));
    let is_constructor = head.kind().contains("constructor");
    let function = match fields(head, "name")[..] {
        [typed] if is_constructor => reader.constructor(CONSTRUCTOR, typed, node),
        // A named constructor is called as a static method is.
        [typed, name] => {
            let own = reader.refer(reader.range(typed), Expression::OwnType(reader.scope));
            reader.mark(own, UseKind::Type, Wanted::Type);
            reader.declare(name, node, DeclarationKind::Function)
        }
        ref names => reader.declare(names.first().copied(), node, DeclarationKind::Function),
    };
    let declaration = reader.edit(function);
    (declaration.is_getter, declaration.is_static) =
        (head.kind() == "getter_signature", is_constructor);
    declaration.is_forward = !has(node, "function_body") && !is_constructor;
    reader.function(function, node, |reader| {
        if is_constructor {
            let made = reader.add(Expression::OwnType(reader.scope));
            let made = reader.add(Expression::Instance(made));
            reader.declare_result(made);
        }
        signature(reader, node, head)
    });
    DONE
}

/// A mixin comes before the base class, and that before the interfaces.
fn bases(reader: &mut Reader, node: Node) {
    let extended = child(node, "superclass mixin_application").unwrap_or(node);
    let mixed = items(child(extended, "mixins")).into_iter().rev();
    let all = mixed.chain(children_of(extended, "type")).chain(items(child(node, "interfaces")));
    all.for_each(|base| _ = reader.base(base));
}

pub(super) fn class(reader: &mut Reader, node: Node) -> Read {
    reader.read_each(children_of(node, "annotation"));
    let head = child(node, "mixin_application_class").unwrap_or(node);
    let name = child(child(head, "extension_type_name").unwrap_or(head), "identifier");
    reader.type_(node, name, ScopeKind::Type, |reader| {
        type_parameters(reader, head);
        bases(reader, head);
        if let Some(held) = field(node, "representation") {
            let typed = reader.typed(field(held, "type"));
            reader.variable(field(held, "name")?, held, Value::typed(typed));
        }
        reader.read_but(field(node, "body")?, &[])
    })
}

pub(super) fn extension(reader: &mut Reader, node: Node) -> Read {
    field(node, "name").map(|name| reader.variable(name, node, UNKNOWN));
    let head = |reader: &mut Reader| {
        type_parameters(reader, node);
        reader.typed(field(node, "class"))
    };
    reader.extension(node, head, |reader| reader.read_but(field(node, "body")?, &[]))
}

pub(super) fn enum_entry(reader: &mut Reader, node: Node) -> Read {
    reader.read_each(children_of(node, "annotation"));
    reader.enumerator(field(node, "name")?, node);
    Some(reader.construct_by(
        child(node, "arguments")?.child(0)?,
        Expression::OwnType(reader.scope),
        arguments(node),
    ))
}

pub(super) fn alias(reader: &mut Reader, node: Node) -> Read {
    reader.type_alias(node, child(node, "type_identifier")?, |reader| {
        if has(node, "formal_parameter_list") {
            return reader.lambda(node, |reader| signature(reader, node, node)).unwrap_or(UNKNOWN);
        }
        type_parameters(reader, node);
        reader.typed(last(node))
    })
}
