//! What the nodes of its grammars declare and refer to: functions and classes.

use tree_sitter::Node;

use super::facts::{Binding, bind, key_name};
use crate::symbols::rules::{CALL, INDEX};
use crate::syntax::facts::reader::{DONE, Parameter, Read, Reader, Value};
use crate::syntax::facts::{
    Declaration, DeclarationKind, Expression, ExpressionId, ScopeKind, UNKNOWN, UseKind, Wanted,
};
use crate::syntax::nodes::{child, children, field, fields, first, has, items};
use crate::text::is_among;

pub(super) fn is_function(node: Node) -> bool {
    is_among(node.kind(), "arrow_function function_expression generator_function")
}

pub(super) fn function_declaration(reader: &mut Reader, node: Node) -> Read {
    let name = field(node, "name")?;
    // Before there were classes, a function with a capital made objects.
    let is_class = reader.text(name).starts_with(char::is_uppercase)
        && field(node, "body").is_some_and(|body| reader.text(body).contains("this."));
    if !is_class || reader.text(field(node, "parameters")?).contains("this") {
        return function(reader, node, Some(name), None);
    }
    let typed = reader.next_declaration();
    reader.type_(node, Some(name), ScopeKind::Type, |reader| {
        // Its base is set when it runs.
        reader.current().bases.push(UNKNOWN);
        reader.special_function("constructor", node, |reader| signature(reader, node))
    });
    Some(reader.add(Expression::Declared(typed)))
}

/// Its name, if it has one, is seen only inside it.
pub(super) fn function_value(reader: &mut Reader, node: Node) -> Read {
    match field(node, "name") {
        Some(name) => {
            reader.inside(ScopeKind::Block, node, |reader| function(reader, node, Some(name), None))
        }
        None => function(reader, node, None, None),
    }
}

/// An arrow function keeps the `this` around it. In another it is `this`, or else is not known.
pub(super) fn function(
    reader: &mut Reader,
    node: Node,
    name: Option<Node>,
    this: Option<ExpressionId>,
) -> Read {
    if node.kind() == "arrow_function" {
        return method(reader, node, name);
    }
    reader.with_this(this.or(Some(UNKNOWN)), |reader| method(reader, node, name))
}

/// Declares the function at `node` as `name`, and leaves `this` as it is.
pub(super) fn method(reader: &mut Reader, node: Node, name: Option<Node>) -> Read {
    let is_constructor = reader.current().kind == ScopeKind::Type
        && name.is_some_and(|name| reader.text(name) == "constructor");
    let function = reader.declare(
        name,
        node,
        if is_constructor { DeclarationKind::Constructor } else { DeclarationKind::Function },
    );
    let (own_name, whole) = (
        field(node, "name").filter(|own| is_function(node) && Some(*own) != name),
        reader.range(node),
    );
    let start = name.map_or(whole.start, |name| reader.range(name).start.min(whole.start));
    let declaration = reader.edit(function);
    (declaration.is_getter, declaration.is_optional, declaration.whole.start) =
        (has(node, "get"), has(node, "?"), start);
    declaration.is_forward = field(node, "body").is_none();
    reader.function(function, node, |reader| {
        if let Some(own_name) = own_name {
            let value = reader.add(Expression::Declared(function));
            let link = reader.link(own_name, own_name, DeclarationKind::Import, value);
            reader.edit(link).is_alias =
                name.is_none_or(|name| reader.text(name) != reader.text(own_name));
        }
        signature(reader, node)
    })
}

/// Declares the function that `assignment` gives to a member. `None` if that adds none to a known type.
pub(super) fn added_method(reader: &mut Reader, assignment: Node) -> Read {
    let (left, given) = (field(assignment, "left")?, field(assignment, "right")?);
    let (object, name) = (field(left, "object")?, field(left, "property")?);
    let held = held_by(reader, object);
    if matches!(held, Some(Expression::Instance(_))) || reader.text(object).ends_with(".prototype")
    {
        let add = |reader: &mut Reader| {
            reader.with_this(None, |reader| method(reader, given, Some(name)))
        };
        return reader.extension(assignment, |reader| reader.read(object), add).or(DONE);
    }
    let added = own_method(reader, held?, name, given)?;
    reader.read(object);
    Some(added)
}

/// Adds the function `given` to `own`, if that is a class or a literal that lacks `name`.
fn own_method(reader: &mut Reader, own: Expression, name: Node, given: Node) -> Read {
    let (Expression::OwnType(scope) | Expression::Inside(scope)) = own else { return None };
    let has_members = reader.facts().scope(scope).kind.has_members();
    if !has_members || reader.declared_in(scope, reader.text(name)).is_some() {
        return None;
    }
    let is_static = matches!(own, Expression::OwnType(_));
    let (this, own) = (reader.this(), reader.add(own));
    let add = |reader: &mut Reader| {
        reader.with_this(Some(this), |reader| function(reader, given, Some(name), Some(own)))
    };
    let edit = |declaration: &mut Declaration| declaration.is_static = is_static;
    reader.within(scope, |reader| reader.each_declared(add, edit)).or(DONE)
}

/// What `name` holds, if the current scope declares it. From another scope, an assignment to it may run late or never.
fn held_by(reader: &mut Reader, name: Node) -> Option<Expression> {
    let id = reader.declared_in(reader.scope, reader.text(name))?;
    let facts = reader.facts();
    let declaration = facts.declaration(id);
    match declaration.kind {
        DeclarationKind::Type => declaration.inside.map(Expression::OwnType),
        DeclarationKind::Variable if !declaration.is_reassigned => {
            Some(facts.expression(declaration.value))
        }
        _ => None,
    }
}

pub(super) fn type_parameters(reader: &mut Reader, node: Node) {
    for parameter in items(field(node, "type_parameters")) {
        let bound = field(parameter, "constraint").and_then(first);
        field(parameter, "name")
            .inspect(|&name| _ = reader.type_parameter(name, Vec::from_iter(bound)));
        reader.read(field(parameter, "value"));
    }
}

pub(super) fn signature(reader: &mut Reader, node: Node) -> Read {
    type_parameters(reader, node);
    let mut all = field(node, "parameter")
        .map_or_else(|| items(field(node, "parameters")), |only| vec![only]);
    let this = all
        .first()
        .is_some_and(|first| has(*first, "this"))
        .then(|| reader.typed(field(all.remove(0), "type")));
    all.into_iter().for_each(|part| _ = parameter(reader, part));
    reader.result_type(field(node, "return_type type"));
    let body = field(node, "body")?;
    match this {
        Some(_) => reader.with_this(this, |reader| reader.body(Some(body), "statement_block")),
        None => reader.body(Some(body), "statement_block"),
    }
}

fn parameter(reader: &mut Reader, node: Node) -> Read {
    reader.read_each(fields(node, "decorator"));
    let (pattern, default) =
        (field(node, "pattern name left").unwrap_or(node), field(node, "value right"));
    let (typed, is_variadic) =
        (field(node, "type").map(|typed| reader.typed(typed)), pattern.kind() == "rest_pattern");
    let is_field = has(node, "accessibility_modifier readonly override_modifier");
    let name = Some(pattern).filter(|pattern| pattern.kind() == "identifier" && !is_field);
    let id = reader.parameter(
        node,
        Parameter {
            name,
            typed,
            default,
            is_variadic,
            is_optional: node.kind() == "optional_parameter"
                || pattern.kind() == "this"
                || field(node, "type").is_some_and(|typed| {
                    reader.text(typed).ends_with("void") && !reader.text(typed).contains("=>")
                }),
        },
    );
    let value = Value { is_typed: typed.is_some(), ..reader.edit(id).value.into() };
    if is_field {
        reader.field_of_parameter(reader.range(pattern), reader.range(pattern), node, value);
    } else if name.is_none() {
        bind(reader, pattern, node, value, Binding::Declares);
    }
    DONE
}

/// Returns the class itself if it has a name, and else a value of it.
pub(super) fn class(reader: &mut Reader, node: Node, name: Option<Node>) -> Read {
    reader.read_each(fields(node, "decorator"));
    let typed = reader.next_declaration();
    let value = reader.type_(node, name, ScopeKind::Type, |reader| {
        type_parameters(reader, node);
        for clause in items(child(node, "class_heritage")) {
            match clause.kind() {
                "implements_clause" => {
                    children(clause).into_iter().for_each(|base| _ = reader.base(base))
                }
                _ => _ = superclass(reader, clause),
            }
        }
        members(reader, field(node, "body")?)
    });
    if name.is_some() { Some(reader.add(Expression::Declared(typed))) } else { value }
}

fn superclass(reader: &mut Reader, clause: Node) -> Read {
    let base = if clause.kind() == "extends_clause" { field(clause, "value")? } else { clause };
    let around = reader.current().parent;
    let value = reader.within(around, |reader| {
        let typed = reader.read(base);
        let typed = field(clause, "type_arguments")
            .map_or(typed, |arguments| reader.generic(typed, children(arguments)));
        reader.mark(typed, UseKind::Extends, Wanted::Any);
        reader.derive(typed, Expression::Instance)
    });
    reader.current().bases.push(value);
    DONE
}

/// Those of a class, an interface or the type of a literal.
pub(super) fn members(reader: &mut Reader, body: Node) -> Read {
    for node in children(body) {
        let is_static = has(node, "static");
        let this = is_static.then(|| reader.add(Expression::OwnType(reader.scope)));
        let edit = |declaration: &mut Declaration| {
            declaration.is_static |= is_static;
            declaration.is_override = has(node, "override_modifier");
        };
        reader.with_this(this, |reader| reader.each_declared(|reader| member(reader, node), edit));
    }
    DONE
}

fn member(reader: &mut Reader, node: Node) -> Read {
    reader.read_each(fields(node, "decorator"));
    let key = field(node, "name property").filter(|_| node.kind() != "index_signature");
    let name = key.and_then(key_name);
    name.is_none().then(|| reader.read(key));
    match node.kind() {
        "method_definition" | "method_signature" | "abstract_method_signature" => {
            method(reader, node, name)
        }
        "call_signature" => reader.special_function(CALL, node, |reader| signature(reader, node)),
        "construct_signature" => reader.lambda(node, |reader| signature(reader, node)),
        "index_signature" => reader
            .special_function(INDEX, node, |reader| super::types::index_signature(reader, node)),
        "field_definition" | "public_field_definition" | "property_signature" => {
            let (typed, given) =
                (field(node, "type").map(|typed| reader.typed(typed)), field(node, "value"));
            if let Some(given) = given.filter(|given| typed.is_none() && is_function(*given)) {
                return method(reader, given, name);
            }
            let value = if typed.is_none() && given.is_none() {
                reader.add(Expression::Null).into()
            } else {
                reader.initial(typed, given)
            };
            let variable = reader.variable(name?, node, value);
            reader.edit(variable).is_optional = has(node, "?");
            DONE
        }
        _ => Some(reader.read(node)),
    }
}
