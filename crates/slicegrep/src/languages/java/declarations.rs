//! Its classes, methods and variables.

use tree_sitter::Node;

use super::facts::arrays_of;
use crate::symbols::rules::CONSTRUCTOR;
use crate::syntax::facts::reader::{DONE, Parameter, Read, Reader};
use crate::syntax::facts::{DeclarationId, DeclarationKind, Expression, ExpressionId, ScopeKind};
use crate::syntax::nodes::{child, children, children_of, field, fields, has, items, last};
use crate::text::is_among;

/// Lombok's annotations that give fields `get` and `set` methods.
const MAKE_ACCESSORS: &str = "Data Value Getter Setter Builder With";
/// Those that give a class the field `log`.
const MAKE_LOG: &str = "CommonsLog CustomLog Flogger JBossLog Log Log4j Log4j2 Slf4j XSlf4j";

fn has_modifier(node: Node, words: &str) -> bool {
    child(node, "modifiers").is_some_and(|modifiers| has(modifiers, words))
}

fn has_annotation(reader: &Reader, node: Node, wanted: &str) -> bool {
    let mut names = items(child(node, "modifiers"))
        .into_iter()
        .filter_map(|annotation| field(annotation, "name"));
    names
        .any(|name| reader.text(name).rsplit('.').next().is_some_and(|name| is_among(name, wanted)))
}

fn apply_modifiers(reader: &mut Reader, declaration: DeclarationId, node: Node) {
    let is_in_class =
        reader.facts().scope(reader.facts().declaration(declaration).scope).kind == ScopeKind::Type;
    let declaration = reader.edit(declaration);
    declaration.is_restricted = is_in_class && !has_modifier(node, "public");
    (declaration.is_static, declaration.is_private) =
        (has_modifier(node, "static"), has_modifier(node, "private"));
}

/// A value of the type in the field `type`, unless that is left to be inferred.
pub(super) fn written_type(reader: &mut Reader, node: Node) -> Option<ExpressionId> {
    let typed = field(node, "type").filter(|&typed| !is_among(reader.text(typed), "var val"))?;
    let value = reader.typed(typed);
    Some(arrays_of(reader, value, field(node, "dimensions")))
}

pub(super) fn variables(reader: &mut Reader, node: Node) -> Read {
    reader.read(child(node, "modifiers"));
    let typed = written_type(reader, node);
    for declarator in fields(node, "declarator") {
        let typed = typed.map(|typed| arrays_of(reader, typed, field(declarator, "dimensions")));
        let value = reader.initial(typed, field(declarator, "value"));
        let variable = reader.local(field(declarator, "name")?, declarator, value);
        apply_modifiers(reader, variable, node);
        reader.edit(variable).has_accessors = has_annotation(reader, node, MAKE_ACCESSORS);
    }
    DONE
}

pub(super) fn one_variable(reader: &mut Reader, node: Node) -> Read {
    let Some(name) = field(node, "name") else { return Some(reader.read_all(node)) };
    reader.read(child(node, "modifiers"));
    let caught = child(node, "catch_type").map(|types| {
        let all = reader.typed_each(children(types));
        reader.either(&all)
    });
    let typed = caught.or_else(|| written_type(reader, node));
    let value = reader.initial(typed, field(node, "value"));
    reader.local(name, node, value);
    DONE
}

/// Reads the type of a parameter, and declares nothing.
fn parameter<'t>(reader: &mut Reader, node: Node<'t>) -> Option<Parameter<'t>> {
    reader.read(child(node, "modifiers"));
    let (name, typed) = match node.kind() {
        "identifier" => (Some(node), None),
        "formal_parameter" => (field(node, "name"), written_type(reader, node)),
        "spread_parameter" => {
            let one =
                reader.typed(children(node).into_iter().find(|part| part.kind() != "modifiers"));
            (field(last(node)?, "name"), Some(reader.builtin("[]", &[one])))
        }
        _ => {
            reader.as_type(true, |reader| reader.read_all(node));
            return None;
        }
    };
    Some(Parameter {
        name,
        typed,
        is_variadic: node.kind() == "spread_parameter",
        ..Parameter::default()
    })
}

pub(super) fn parameters(reader: &mut Reader, list: Vec<Node>) {
    for node in list {
        parameter(reader, node).map(|parameter| reader.parameter(node, parameter));
    }
}

fn type_parameters(reader: &mut Reader, node: Node) {
    for parameter in items(field(node, "type_parameters")) {
        reader.read_each(children_of(parameter, "annotation marker_annotation"));
        child(parameter, "type_identifier")
            .map(|name| reader.type_parameter(name, items(child(parameter, "type_bound"))));
    }
}

fn signature(reader: &mut Reader, node: Node) -> Read {
    type_parameters(reader, node);
    reader.read_each(children_of(node, "modifiers throws annotation marker_annotation"));
    if let Some(result) = written_type(reader, node) {
        reader.declare_result(result);
    }
    parameters(reader, items(field(node, "parameters")));
    reader.read(field(node, "value"));
    reader.read_but(field(node, "body")?, &[])
}

pub(super) fn method(reader: &mut Reader, node: Node) -> Read {
    let method = reader.declare(field(node, "name")?, node, DeclarationKind::Function);
    apply_modifiers(reader, method, node);
    // An annotation's `value` is given without its name.
    let is_implied =
        node.kind() != "method_declaration" && reader.text(field(node, "name")?) == "value";
    reader.edit(method).is_override = is_implied
        || items(child(node, "modifiers")).into_iter().any(|mark| reader.text(mark) == "@Override");
    let declaration = reader.edit(method);
    (declaration.is_forward, declaration.is_getter) =
        (field(node, "body").is_none(), node.kind() != "method_declaration");
    reader.function(method, node, |reader| signature(reader, node))
}

pub(super) fn constructor(reader: &mut Reader, node: Node) -> Read {
    let constructor = reader.constructor(CONSTRUCTOR, field(node, "name")?, node);
    // The parameters of a record's own constructor must be named as its components are.
    if node
        .parent()
        .and_then(|body| body.parent())
        .is_some_and(|class| class.kind() == "record_declaration")
    {
        for name in
            items(field(node, "parameters")).into_iter().filter_map(|part| field(part, "name"))
        {
            reader.unknown_name(reader.range(name));
        }
    }
    reader.function(constructor, node, |reader| signature(reader, node))
}

/// A record's components are its constructor's parameters, its fields and their methods.
fn components(reader: &mut Reader, list: Node) -> Read {
    reader.primary_constructor(list, |reader| {
        for node in children(list) {
            let component = parameter(reader, node)?;
            let field = reader.field_parameter(node, component)?;
            let declaration = reader.edit(field);
            (declaration.kind, declaration.is_getter) = (DeclarationKind::Function, true);
        }
        DONE
    })
}

pub(super) fn class(reader: &mut Reader, node: Node) -> Read {
    let is_interface = is_among(node.kind(), "interface_declaration annotation_type_declaration");
    let kind = if is_interface { ScopeKind::Interface } else { ScopeKind::Type };
    let makes_accessors = has_annotation(reader, node, MAKE_ACCESSORS);
    reader.type_(node, field(node, "name"), kind, |reader| {
        type_parameters(reader, node);
        reader.read_each(children_of(node, "modifiers permits"));
        for clause in children_of(node, "superclass super_interfaces extends_interfaces") {
            children(child(clause, "type_list").unwrap_or(clause))
                .into_iter()
                .for_each(|base| _ = reader.base(base));
        }
        if has_annotation(reader, node, MAKE_LOG) {
            reader.hide("log");
        }
        if node.kind() == "enum_declaration" {
            let base = reader.builtin("Enum", &[]);
            reader.current().bases.push(base);
        }
        field(node, "parameters").and_then(|list| components(reader, list));
        reader.each_declared(
            |reader| reader.read_but(field(node, "body")?, &[]),
            |member| {
                member.has_accessors |= makes_accessors && member.kind == DeclarationKind::Variable
            },
        )
    })
}

pub(super) fn anonymous_class(reader: &mut Reader, body: Node, base: ExpressionId) -> Read {
    reader.type_(body, None, ScopeKind::Type, |reader| {
        reader.current().bases.push(base);
        reader.read_but(body, &[])
    })
}

pub(super) fn enum_constant(reader: &mut Reader, node: Node) -> Read {
    reader.read(child(node, "modifiers"));
    reader.enumerator(field(node, "name")?, node);
    if let Some(arguments) = field(node, "arguments") {
        reader.construct_by(
            arguments.child(0)?,
            Expression::OwnType(reader.scope),
            children(arguments),
        );
    }
    let own = reader.this();
    anonymous_class(reader, field(node, "body")?, own)
}
