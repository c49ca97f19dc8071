//! Its namespaces, types and members.

use tree_sitter::Node;

use super::facts::{arguments, generic_key, operand};
use super::rules::GLOBAL_USING;
use crate::symbols::rules::{CALL, CONSTRUCTOR};
use crate::syntax::facts::reader::{DONE, Parameter, Read, Reader, Value};
use crate::syntax::facts::{DeclarationKind, Expression, ExpressionId, ScopeKind, TOP};
use crate::syntax::nodes::{child, children, children_of, field, first, has, items, last, leaves};
use crate::text::is_among;

fn has_modifier(reader: &Reader, node: Node, words: &str) -> bool {
    children_of(node, "modifier").into_iter().any(|modifier| is_among(reader.text(modifier), words))
}

/// Runs `read`, and gives what it declares the modifiers of `node`.
pub(super) fn modified(
    reader: &mut Reader,
    node: Node,
    read: impl FnOnce(&mut Reader) -> Read,
) -> Read {
    let (is_static, overrides) = (
        has_modifier(reader, node, "static const"),
        has_modifier(reader, node, "override") || has(node, "explicit_interface_specifier"),
    );
    let is_private =
        has_modifier(reader, node, "private") && !has_modifier(reader, node, "protected");
    let is_restricted =
        reader.current().kind == ScopeKind::Type && !has_modifier(reader, node, "public internal");
    let generates = |list: &Node| {
        ["ObservableProperty", "RelayCommand"].iter().any(|name| reader.text(*list).contains(name))
    };
    let has_accessors = children_of(node, "attribute_list").iter().any(generates);
    reader.each_declared(read, |member| {
        (member.has_accessors, member.is_restricted) = (has_accessors, is_restricted);
        (member.is_static, member.is_override, member.is_private) =
            (is_static, overrides, is_private)
    })
}

/// A value of the type at `node`, unless that is left to be inferred.
pub(super) fn written_type(reader: &mut Reader, node: Option<Node>) -> Option<ExpressionId> {
    node.filter(|node| node.kind() != "implicit_type").map(|node| reader.typed(node))
}

pub(super) fn namespace(reader: &mut Reader, node: Node) -> Read {
    let name = field(node, "name")?;
    let path = reader.package_name(name);
    let read = |reader: &mut Reader| {
        reader.open_namespace(&path, reader.range(node));
        reader.read_but(node, &[Some(name)])
    };
    reader.within(reader.scope, read)
}

pub(super) fn using(reader: &mut Reader, node: Node) -> Read {
    let read = |reader: &mut Reader| {
        let path = last(node)?;
        let imported = reader.importing(|reader| {
            Some(if reader.text(path).contains(['<', ':', '(', '[']) {
                reader.read_type(path)
            } else {
                reader.full_path(&leaves(path))
            })
        })?;
        match field(node, "name") {
            Some(alias) => {
                let link = reader.link(alias, node, DeclarationKind::Import, imported);
                reader.edit(link).is_private = !has(node, "global");
            }
            None => reader.current().wildcards.push(imported),
        }
        DONE
    };
    if !has(node, "global") {
        return read(reader);
    }
    reader.inside(ScopeKind::Module, node, |reader| {
        reader.set_package(GLOBAL_USING);
        read(reader)
    })
}

pub(super) fn variables(reader: &mut Reader, node: Node) -> Read {
    let typed = written_type(reader, field(node, "type"));
    for declarator in children_of(node, "variable_declarator") {
        let name = field(declarator, "name")?;
        let value = reader.initial(typed, operand(declarator).filter(|&given| given != name));
        reader.local(name, declarator, value);
    }
    DONE
}

pub(super) fn enumerator(reader: &mut Reader, node: Node) -> Read {
    let name = field(node, "name")?;
    reader.enumerator(name, node);
    reader.read_but(node, &[Some(name)])
}

pub(super) fn property(reader: &mut Reader, node: Node) -> Read {
    let (name, typed) = (field(node, "name")?, reader.typed(field(node, "type")));
    modified(reader, node, |reader| Some(reader.variable(name, node, Value::typed(typed))));
    reader.read_each(children_of(node, "attribute_list explicit_interface_specifier"));
    reader.lambda(node, |reader| {
        reader.declare_result(typed);
        accessors(reader, node)
    })
}

/// What a property or an indexer runs.
fn accessors(reader: &mut Reader, node: Node) -> Read {
    for accessor in items(field(node, "accessors")) {
        reader.inside(ScopeKind::Block, accessor, |reader| {
            let assigned = reader.expected_result();
            if field(accessor, "name").is_some_and(|word| reader.text(word) != "get") {
                reader.implicit_variable("value", assigned);
            }
            reader.read_each(children_of(accessor, "attribute_list"));
            body(reader, field(accessor, "body"))
        });
    }
    body(reader, field(node, "value"))
}

fn body(reader: &mut Reader, node: Option<Node>) -> Read {
    let node = node?;
    reader.body(
        if node.kind() == "arrow_expression_clause" { operand(node) } else { Some(node) },
        "block",
    )
}

fn type_parameters(reader: &mut Reader, node: Node) {
    for parameter in items(child(node, "type_parameter_list")) {
        field(parameter, "name").map(|name| reader.type_parameter(name, Vec::new()));
    }
    for clause in children_of(node, "type_parameter_constraints_clause") {
        let bounds =
            children(clause).into_iter().filter_map(|constraint| field(constraint, "type"));
        first(clause).map(|name| reader.constrain(name, bounds.collect()));
    }
}

/// Reads the types of the parameters in `list`, and has `declare` declare each.
fn parameters(
    reader: &mut Reader,
    list: Node,
    mut declare: impl FnMut(&mut Reader, Node, Parameter),
) {
    if reader.is_name(list) {
        return declare(reader, list, Parameter { name: Some(list), ..Parameter::default() });
    }
    // The parts of a `params` parameter are right in the list.
    for node in children_of(list, "parameter").into_iter().chain(field(list, "name").map(|_| list))
    {
        let (name, is_variadic) = (field(node, "name"), node == list);
        reader.read_each(children_of(node, "attribute_list"));
        let typed = written_type(reader, field(node, "type"));
        let default = last(node).filter(|&default| Some(default) != name && !is_variadic);
        declare(reader, node, Parameter { name, typed, default, is_variadic, is_optional: false });
    }
}

pub(super) fn signature(reader: &mut Reader, node: Node) -> Read {
    type_parameters(reader, node);
    reader.result_type(field(node, "returns type"));
    let function = reader.current().owner?;
    if let Some(list) = child(node, "parameter_list bracketed_parameter_list implicit_parameter") {
        parameters(reader, list, |reader, whole, parameter| {
            if has_modifier(reader, whole, "this") {
                reader.edit(function).extends = parameter.typed;
            }
            reader.parameter(whole, parameter);
        });
    }
    reader.read_each(children_of(
        node,
        "attribute_list explicit_interface_specifier constructor_initializer",
    ));
    accessors(reader, node);
    body(reader, field(node, "body").or_else(|| child(node, "block")))
}

pub(super) fn method(reader: &mut Reader, node: Node) -> Read {
    let (name, method) = (field(node, "name")?, reader.next_declaration());
    modified(reader, node, |reader| {
        reader.declare(name, node, DeclarationKind::Function);
        reader.edit(method).is_forward = field(node, "body").is_none();
        reader.function(method, node, |reader| signature(reader, node))
    });
    // A function among a program's top-level statements is local to them.
    reader.edit(method).is_private |= reader.scope == TOP;
    DONE
}

/// Nothing calls a destructor or a static constructor.
pub(super) fn constructor(reader: &mut Reader, node: Node) -> Read {
    let is_called =
        node.kind() == "constructor_declaration" && !has_modifier(reader, node, "static");
    let constructor =
        reader.constructor(if is_called { CONSTRUCTOR } else { "~" }, field(node, "name")?, node);
    reader.function(constructor, node, |reader| signature(reader, node))
}

pub(super) fn class(reader: &mut Reader, node: Node) -> Read {
    let kind =
        if node.kind() == "interface_declaration" { ScopeKind::Interface } else { ScopeKind::Type };
    let (name, class) = (field(node, "name")?, reader.next_declaration());
    let value = reader.type_(node, Some(name), kind, |reader| {
        type_parameters(reader, node);
        reader.read_each(children_of(node, "attribute_list"));
        if node.kind() == "delegate_declaration" {
            return delegate(reader, node);
        }
        if let Some(list) = child(node, "parameter_list") {
            reader.primary_constructor(list, |reader| {
                parameters(reader, list, |reader, whole, parameter| {
                    // A record inherits the property, if a base has it.
                    let is_derived = node.kind() == "record_declaration" && has(node, "base_list");
                    reader
                        .field_parameter(whole, parameter)
                        .inspect(|&field| reader.edit(field).is_forward = is_derived);
                });
                DONE
            });
        }
        bases(reader, items(child(node, "base_list")));
        reader.read_but(field(node, "body")?, &[])
    });
    reader.edit(class).is_struct = has(node, "struct");
    if let Some(list) = child(node, "type_parameter_list") {
        reader.edit(class).name =
            reader.make_name(&generic_key(reader.text(name), children(list).len()));
    }
    value
}

fn delegate(reader: &mut Reader, node: Node) -> Read {
    reader.special_function(CALL, node, |reader| {
        reader.result_type(field(node, "type"));
        parameters(reader, field(node, "parameters")?, |reader, whole, parameter| {
            _ = reader.parameter(whole, parameter)
        });
        DONE
    })
}

fn bases(reader: &mut Reader, list: Vec<Node>) {
    for node in list {
        let given = child(node, "argument_list")
            .or(Some(node).filter(|node| node.kind() == "argument_list"));
        if given != Some(node) {
            reader.base(if given.is_some() { field(node, "type").unwrap_or(node) } else { node });
        }
        if let Some(bracket) = given.and_then(|given| given.child(0)) {
            reader.construct_by(bracket, Expression::Super(reader.scope), arguments(given));
        }
    }
}
