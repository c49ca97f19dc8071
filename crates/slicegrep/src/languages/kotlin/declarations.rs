//! Its classes, functions and properties. The grammar has few fields, so parts are told by their order.

use tree_sitter::Node;

use super::facts::arguments;
use crate::symbols::rules::CONSTRUCTOR;
use crate::syntax::facts::ScopeId;
use crate::syntax::facts::reader::{DONE, Parameter, Read, Reader, Value};
use crate::syntax::facts::{
    DeclarationId, DeclarationKind, Expression, ExpressionId, ScopeKind, UNKNOWN, UseKind, Wanted,
};
use crate::syntax::nodes::{child, children, children_of, field, first, has, items, last};
use crate::text::is_among;

const TYPES: &str = "user_type nullable_type non_nullable_type function_type parenthesized_type";

fn has_modifier(reader: &Reader, node: Node, word: &str) -> bool {
    items(child(node, "modifiers")).into_iter().any(|modifier| reader.text(modifier) == word)
}

fn apply_modifiers(reader: &mut Reader, declaration: DeclarationId, node: Node) {
    let [is_private, is_protected, is_override, is_operator] =
        ["private", "protected", "override", "operator"]
            .map(|word| has_modifier(reader, node, word));
    // What is expected of each platform is defined by it, without the defaults.
    let (is_expected, is_actual) =
        (has_modifier(reader, node, "expect"), has_modifier(reader, node, "actual"));
    let is_member =
        reader.facts().scope(reader.facts().declaration(declaration).scope).kind.has_members();
    let declaration = reader.edit(declaration);
    (declaration.is_private, declaration.is_override) = (is_private, is_override || is_operator);
    declaration.is_restricted = is_protected;
    declaration.inherits_defaults = is_override || is_actual;
    declaration.is_forward |= is_expected && declaration.kind != DeclarationKind::Variable;
    declaration.has_accessors =
        declaration.kind == DeclarationKind::Variable && !is_private && is_member;
}

/// The type among the children of `node` that stands before `part`, or else the one behind it.
fn type_beside<'t>(node: Node<'t>, part: Node, is_before: bool) -> Option<Node<'t>> {
    children_of(node, TYPES)
        .into_iter()
        .find(|typed| (typed.start_byte() < part.start_byte()) == is_before)
}

/// Declares the variables of `pattern`, which are seen behind `whole`.
pub(super) fn bind(reader: &mut Reader, pattern: Node, whole: Node, value: ExpressionId) -> Read {
    if pattern.kind() == "multi_variable_declaration" {
        for (position, part) in children(pattern).into_iter().enumerate() {
            let own = reader.nth(value, position);
            bind(reader, part, whole, own);
        }
        return DONE;
    }
    let typed = child(pattern, TYPES).map(|typed| reader.typed(typed));
    reader.local(child(pattern, "identifier")?, whole, typed.map_or(value.into(), Value::typed));
    DONE
}

fn type_parameters(reader: &mut Reader, node: Node) {
    for parameter in items(child(node, "type_parameters")) {
        child(parameter, "identifier")
            .map(|name| reader.type_parameter(name, children_of(parameter, TYPES)));
    }
    for constraint in items(child(node, "type_constraints")) {
        first(constraint).map(|name| reader.constrain(name, children_of(constraint, TYPES)));
    }
}

/// Reads the type before `part`, if there is one, as the receiver of the current scope.
fn receiver(reader: &mut Reader, node: Node, part: Node) -> Option<ExpressionId> {
    let extended = reader.typed(type_beside(node, part, true)?);
    reader.current().receiver = Some(extended);
    Some(extended)
}

fn parameter<'t>(
    reader: &mut Reader,
    node: Node<'t>,
    modifiers: Option<Node>,
    default: Option<Node<'t>>,
) -> Parameter<'t> {
    let is_variadic =
        items(modifiers).into_iter().any(|modifier| reader.text(modifier) == "vararg");
    reader.read(modifiers);
    let one =
        reader.typed(child(node, TYPES).filter(|_| !is_among(node.kind(), TYPES)).unwrap_or(node));
    let typed = Some(if is_variadic { reader.builtin("Array", &[one]) } else { one });
    let name = child(node, "identifier").filter(|_| !is_among(node.kind(), TYPES));
    Parameter { name, typed, default, is_variadic, is_optional: false }
}

pub(super) fn function_type(reader: &mut Reader, node: Node) -> Read {
    let (list, function) = (child(node, "function_type_parameters")?, reader.current().owner?);
    reader.edit(function).extends = type_beside(node, list, true).map(|typed| reader.typed(typed));
    for part in children(list) {
        let parameter = parameter(reader, part, None, None);
        reader.parameter(part, parameter);
    }
    reader.result_type(type_beside(node, list, false));
    DONE
}

pub(super) fn signature(reader: &mut Reader, node: Node) -> Read {
    let (list, function) = (child(node, "function_value_parameters")?, reader.current().owner?);
    type_parameters(reader, node);
    reader.edit(function).extends = receiver(reader, node, list);
    let parts = children(list);
    for (position, &part) in parts.iter().enumerate().filter(|(_, part)| part.kind() == "parameter")
    {
        let modifiers = parts[..position]
            .last()
            .copied()
            .filter(|before| before.kind() == "parameter_modifiers");
        let default =
            parts.get(position + 1).copied().filter(|next| !next.kind().starts_with("parameter"));
        let parameter = parameter(reader, part, modifiers, default);
        reader.parameter(part, parameter);
    }
    reader.result_type(type_beside(node, list, false));
    reader.read_each(children_of(node, "modifiers constructor_delegation_call block"));
    reader.body(child(node, "function_body").and_then(last), "block")
}

pub(super) fn function(reader: &mut Reader, node: Node) -> Read {
    let function = reader.declare(field(node, "name")?, node, DeclarationKind::Function);
    reader.edit(function).is_forward = !has(node, "function_body");
    apply_modifiers(reader, function, node);
    reader.function(function, node, |reader| signature(reader, node));
    DONE
}

pub(super) fn constructor(reader: &mut Reader, node: Node) -> Read {
    let constructor = reader.constructor(CONSTRUCTOR, child(node, "constructor")?, node);
    reader.function(constructor, node, |reader| signature(reader, node))
}

/// Its initial value is read in the scope `initializing`.
pub(super) fn property(reader: &mut Reader, node: Node, initializing: ScopeId) -> Read {
    let pattern = child(node, "variable_declaration multi_variable_declaration")?;
    let behind = children(node).into_iter().skip_while(|&part| part != pattern).skip(1);
    let given = { behind }.find(|part| !is_among(part.kind(), "getter setter type_constraints"));
    reader.read(child(node, "modifiers"));
    if pattern.kind() == "multi_variable_declaration" {
        let value = reader.read(given);
        return bind(reader, pattern, node, value);
    }
    let property = reader.local(child(pattern, "identifier")?, node, UNKNOWN);
    apply_modifiers(reader, property, node);
    let is_extension = type_beside(node, pattern, true).is_some();
    reader.within(reader.scope, |reader| {
        if is_extension || has(node, "getter setter") {
            reader.open(ScopeKind::Block, reader.range(node));
            type_parameters(reader, node);
            reader.edit(property).extends = receiver(reader, node, pattern);
        }
        let scope = if is_extension { reader.scope } else { initializing };
        let value = reader.within(scope, |reader| initial_value(reader, pattern, given));
        reader.set(property, value);
        children_of(node, "getter setter")
            .into_iter()
            .for_each(|part| _ = accessor(reader, part, value.expression));
    });
    DONE
}

fn initial_value(reader: &mut Reader, pattern: Node, given: Option<Node>) -> Value {
    let typed = child(pattern, TYPES).map(|typed| reader.typed(typed));
    let Some(delegate) = given.filter(|given| given.kind() == "property_delegate") else {
        return reader.initial(typed, given);
    };
    // Of the delegates, only `lazy` is known to hold what it is given.
    let held = Some(reader.read_last(delegate)).filter(|_| reader.text(delegate).contains("lazy"));
    typed.map_or(held.unwrap_or(UNKNOWN).into(), Value::typed)
}

fn accessor(reader: &mut Reader, node: Node, value: ExpressionId) -> Read {
    reader.lambda(node, |reader| {
        reader.implicit_variable("field", value);
        reader.declare_result(value);
        let (name, body) = (child(node, "identifier"), child(node, "function_body"));
        name.map(|name| reader.variable(name, name, Value::typed(value)));
        reader.read_but(node, &[name, body]);
        reader.body(body.and_then(last), "block")
    })
}

/// Returns the scope of its parameters, which initial values and `init` blocks can name.
fn primary_constructor(reader: &mut Reader, node: Node) -> Option<ScopeId> {
    let constructor = reader.next_declaration();
    reader.primary_constructor(node, |reader| {
        reader.read(child(node, "modifiers"));
        for part in items(child(node, "class_parameters")) {
            let default = last(part).filter(|_| has(part, "="));
            let parameter = parameter(reader, part, child(part, "modifiers"), default);
            if has(part, "val var") {
                let property = reader.field_parameter(part, parameter)?;
                apply_modifiers(reader, property, part);
            } else {
                reader.parameter(part, parameter);
            }
        }
        DONE
    });
    reader.edit(constructor).inside
}

fn bases(reader: &mut Reader, node: Node, initializing: ScopeId) -> Read {
    for specifier in items(child(node, "delegation_specifiers")) {
        let part = last(specifier)?;
        let typed = if is_among(part.kind(), TYPES) { part } else { first(part)? };
        let base = reader.base(typed);
        if let (Expression::Instance(named), "constructor_invocation") =
            (reader.expression(base), part.kind())
        {
            reader.within(initializing, |reader| reader.construct(named, arguments(part)));
            reader.mark(named, UseKind::Extends, Wanted::Type);
        } else if part != typed {
            reader.within(initializing, |reader| reader.read_but(part, &[Some(typed)]));
        }
    }
    DONE
}

/// Opens a scope for the arguments of another constructor, which cannot name the members of the instance.
pub(super) fn open_static(reader: &mut Reader, node: Node) -> ScopeId {
    let scope = reader.open(ScopeKind::Block, reader.range(node));
    reader.current().is_static = true;
    scope
}

pub(super) fn class(reader: &mut Reader, node: Node) -> Read {
    let kind = if has(node, "interface") { ScopeKind::Interface } else { ScopeKind::Type };
    let (name, class) = (field(node, "name"), reader.next_declaration());
    let value = reader.type_(node, name, kind, |reader| {
        type_parameters(reader, node);
        reader.read(child(node, "modifiers"));
        let constructor =
            child(node, "primary_constructor").and_then(|part| primary_constructor(reader, part));
        let initializing = constructor.unwrap_or(reader.scope);
        // What an object is given cannot name its members.
        let outside = if node.kind() == "object_literal" {
            reader.current().parent
        } else if let Some(list) = child(node, "delegation_specifiers") {
            reader.within(initializing, |reader| open_static(reader, list))
        } else {
            initializing
        };
        bases(reader, node, outside);
        if has_modifier(reader, node, "data") {
            reader.hide("copy");
        }
        if has_modifier(reader, node, "enum") {
            let base = reader.builtin("Enum", &[]);
            reader.current().bases.push(base);
        }
        for member in items(child(node, "class_body enum_class_body")) {
            match member.kind() {
                "property_declaration" => property(reader, member, initializing),
                "anonymous_initializer" => {
                    reader.within(initializing, |reader| Some(reader.read(member)))
                }
                _ => Some(reader.read(member)),
            };
        }
        DONE
    })?;
    if name.is_some() {
        apply_modifiers(reader, class, node);
        let is_nested = reader.current().kind.has_members() && !has_modifier(reader, node, "inner");
        let declaration = reader.edit(class);
        (declaration.is_nested, declaration.is_singleton) = (is_nested, has(node, "object"));
    }
    if node.kind() == "companion_object" {
        reader.current().wildcards.push(value);
        if name.is_none() {
            reader.implicit_variable("Companion", value);
        }
    }
    Some(value)
}

pub(super) fn enum_entry(reader: &mut Reader, node: Node) -> Read {
    reader.read(child(node, "modifiers"));
    reader.enumerator(child(node, "identifier")?, node);
    if let Some(list) = child(node, "value_arguments") {
        reader.construct_by(list.child(0)?, Expression::OwnType(reader.scope), arguments(node));
    }
    let (own, body) = (reader.this(), child(node, "class_body")?);
    reader.type_(body, None, ScopeKind::Type, |reader| {
        reader.current().bases.push(own);
        reader.read_but(body, &[])
    })
}

pub(super) fn alias(reader: &mut Reader, node: Node) -> Read {
    reader.type_alias(node, field(node, "type")?, |reader| {
        type_parameters(reader, node);
        reader.typed(last(node))
    })
}
