//! What the nodes of its grammars declare and refer to: values, patterns and assignments.

use tree_sitter::Node;

use super::declarations::{self, class, function, function_value, is_function};
use super::{imports, postfix};
use crate::syntax::Table;
use crate::syntax::facts::reader::{DONE, Expected, Given, Read, Reader, Role, Value};
use crate::syntax::facts::{
    DeclarationKind, Expression, ExpressionId, ScopeKind, Shorthand, TOP, UNKNOWN, UseKind, Wanted,
};
use crate::syntax::nodes::{child, children, field, first, has};

pub(super) const ROLES: Table<Role> = &[
    ("identifier", Role::Name),
    ("property_identifier private_property_identifier shorthand_property_identifier shorthand_property_identifier_pattern", Role::Part),
    ("comment html_comment hash_bang_line string_fragment regex_pattern", Role::Text),
    ("'as' 'async' 'case' 'catch' 'class' 'delete' 'export' 'extends' 'finally' 'from' 'function' 'get' 'import' 'in' 'new'
      'of' 'return' 'set' 'static' 'throw'", Role::Keyword),
    ("statement_identifier import_attribute", Role::Skip),
    ("arguments computed_property_name decorator do_statement else_clause expression_statement spread_element
      switch_case switch_statement template_substitution throw_statement unary_expression while_statement with_statement", Role::Uses),
    ("statement_block for_statement switch_body", Role::Block),
    ("parenthesized_expression sequence_expression", Role::Inner),
    ("string template_string", Role::Literal("string")),
    ("number", Role::Literal("number")),
    ("true false", Role::Literal("boolean")),
    ("regex", Role::Literal("RegExp")),
    ("null undefined", Role::Null),
    ("this", Role::This),
    ("super", Role::Super),
    ("array", Role::Collection("Array")),
    ("await_expression", Role::Of(Expression::Awaited)),
    ("if_statement", Role::If),
    ("ternary_expression", Role::Read(ternary)),
    ("return_statement", Role::Return),
    ("yield_expression", Role::Read(|reader, node| reader.yields(node))),
    ("update_expression", Role::Read(|reader, node| Some(reader.assignment(first(node)?, None)))),
    ("assignment_expression augmented_assignment_expression", Role::Read(assignment)),
    ("member_expression", Role::Read(member)),
    ("subscript_expression", Role::Read(subscript)),
    ("binary_expression", Role::Read(binary)),
    ("call_expression new_expression", Role::Read(call)),
    ("object", Role::Read(object)),
    ("lexical_declaration variable_declaration", Role::Read(variables)),
    ("for_in_statement", Role::Read(|reader, node| reader.inside(ScopeKind::Block, node, |reader| for_in(reader, node)))),
    ("catch_clause", Role::Read(|reader, node| reader.inside(ScopeKind::Block, node, |reader| catch(reader, node)))),
    ("function_declaration generator_function_declaration", Role::Read(declarations::function_declaration)),
    ("function_expression generator_function arrow_function", Role::Read(function_value)),
    ("class_declaration class", Role::Read(|reader, node| class(reader, node, field(node, "name")))),
    ("program", Role::Read(imports::statements)),
    ("import_statement", Role::Read(|reader, node| reader.importing(|reader| imports::import(reader, node)))),
    ("export_statement", Role::Read(imports::export)),
];

/// What TypeScript does not allow.
pub(super) const UNTYPED: Table<Role> = &[
    ("assignment_expression", Role::Read(defining_assignment)),
    ("using_declaration", Role::Read(variables)),
];

pub(super) const JSX: Table<Role> = &[
    ("jsx_text", Role::Text),
    ("jsx_namespace_name", Role::Skip),
    ("jsx_expression", Role::Inner),
    ("jsx_opening_element jsx_self_closing_element jsx_closing_element", Role::Read(tag)),
];

/// The name in a key or a subscript, which may be in quotes.
pub(super) fn key_name(key: Node) -> Option<Node> {
    match key.kind() {
        "string" => first(key).filter(|_| key.named_child_count() == 1),
        kind => kind.contains("identifier").then_some(key),
    }
}

fn ternary(reader: &mut Reader, node: Node) -> Read {
    reader.inside(ScopeKind::Block, node, |reader| reader.if_(node))
}

pub(super) fn member(reader: &mut Reader, node: Node) -> Read {
    let (object, name) = (field(node, "object")?, field(node, "property")?);
    if imports::is_exports(reader, node) {
        reader.unknown_name(reader.range(object));
        return Some(reader.refer(reader.range(name), Expression::Inside(TOP)));
    }
    let of = if imports::is_exports(reader, object) && reader.is_name(object) {
        reader.refer(reader.range(object), Expression::Inside(TOP))
    } else {
        let object = postfix::operand(reader, object);
        reader.read(object)
    };
    let member = reader.member(of, name);
    Some(if reader.text(name) == "prototype" {
        reader.derive(of, Expression::Instance)
    } else {
        member
    })
}

pub(super) fn subscript(reader: &mut Reader, node: Node) -> Read {
    let (object, index) = (field(node, "object")?, field(node, "index")?);
    let operand = postfix::operand(reader, object);
    let of = reader.as_type(false, |reader| reader.read(operand));
    if let Some(name) = key_name(index).filter(|_| index.kind() == "string") {
        return Some(reader.member(of, name));
    }
    reader.as_type(false, |reader| reader.read_but(node, &[Some(object)]));
    Some(reader.derive(of, Expression::Indexed))
}

fn binary(reader: &mut Reader, node: Node) -> Read {
    let (left, right) = (field(node, "left")?, field(node, "right")?);
    match reader.text(field(node, "operator")?) {
        "instanceof" => {
            reader.read(left);
            let value = reader.typed(right);
            reader.narrow(left, value);
            DONE
        }
        "in" if left.kind() != "identifier"
            && let Some(name) = key_name(left) =>
        {
            let of = reader.read(right);
            reader.member(of, name);
            DONE
        }
        "||" => {
            let parts = [reader.pass_on(left), reader.pass_on(right)];
            Some(reader.either(&parts))
        }
        "&&" => Some(reader.read_last(node)),
        _ => reader.binary(node, "boolean"),
    }
}

pub(super) fn call(reader: &mut Reader, node: Node) -> Read {
    if let Some(module) = imports::required(reader, node) {
        return Some(module);
    }
    let (function, list) = (field(node, "function constructor")?, field(node, "arguments"));
    let arguments = list.map_or_else(Vec::new, |list| {
        if list.kind() == "arguments" { children(list) } else { vec![list] }
    });
    imports::mocked_exports(reader, function, &arguments);
    // It gives its argument back, so that is what the place of the call calls for.
    if let ("Object.freeze" | "Object.seal", &[only]) = (reader.text(function), &arguments[..])
        && field(node, "type_arguments").is_none()
    {
        reader.read(function);
        return Some(reader.pass_on(only));
    }
    let arguments = arguments
        .into_iter()
        .map(|value| Given { is_spread: value.kind() == "spread_element", ..value.into() });
    if function.kind() == "super" {
        return Some(reader.construct_by(function, Expression::Super(reader.scope), arguments));
    }
    let mut callee = reader.as_type(false, |reader| {
        let function = postfix::operand(reader, function);
        reader.read(function)
    });
    if let Some(types) = field(node, "type_arguments") {
        callee = reader.generic(callee, children(types));
    }
    Some(if node.kind() == "new_expression" {
        reader.construct(callee, arguments)
    } else {
        reader.call(callee, arguments)
    })
}

/// The attributes of a component are the keys of its first argument.
fn tag(reader: &mut Reader, node: Node) -> Read {
    let name = field(node, "name")?;
    let properties =
        if name.kind() == "identifier" && reader.text(name).starts_with(char::is_lowercase) {
            let element = reader.builtin("<element>", &[]);
            reader.refer(reader.range(name), reader.expression(element))
        } else {
            let function = reader.read(name);
            reader.mark(function, UseKind::Call, Wanted::Function);
            reader.derive(function, |function| Expression::ParameterOf { function, position: 0 })
        };
    for part in children(node).into_iter().filter(|part| *part != name) {
        let Some(name) = child(part, "property_identifier") else {
            reader.read(part);
            continue;
        };
        let key = reader.key(properties, name);
        reader.read_expecting(children(part).get(1).copied(), Expected::Like(key));
    }
    DONE
}

/// A literal is a type of its own, whose base is what its place calls for.
fn object(reader: &mut Reader, node: Node) -> Read {
    let (expected, this) = (reader.expectation(), reader.this());
    reader.inside(ScopeKind::Object, node, |reader| {
        reader.current().bases.push(expected);
        let own = reader.add(Expression::Inside(reader.scope));
        reader.with_this(Some(this), |reader| {
            children(node).into_iter().for_each(|part| _ = property(reader, part, expected, own))
        });
        Some(own)
    })
}

/// `own` is the literal, and `expected` what its place calls for.
pub(super) fn property(
    reader: &mut Reader,
    part: Node,
    expected: ExpressionId,
    own: ExpressionId,
) -> Read {
    if part.kind() == "spread_element" {
        let more = reader.read_last(part);
        reader.current().bases.push(more);
        return DONE;
    }
    let key = field(part, "key name").unwrap_or(part);
    let name = key_name(key);
    let like = match name.map(|name| reader.range(name).into()) {
        Some(name) => reader.derive(expected, |of| Expression::Member { of, name }),
        None => reader.derive(expected, Expression::Indexed),
    };
    name.is_none().then(|| reader.read(key));
    reader.expecting(Expected::Like(like), |reader| match field(part, "value") {
        _ if part.kind() == "method_definition" => function(reader, part, name, Some(own)),
        Some(value) if is_function(value) => function(reader, value, name, Some(own)),
        Some(value) => {
            let value = reader.pass_on(value);
            Some(reader.variable(name?, part, value))
        }
        None => {
            let value = reader.name(name?);
            reader.mark_shorthand(value, Shorthand::Value);
            Some(reader.variable(name?, part, value))
        }
    })
}

/// What a pattern does with its names.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Binding {
    Declares,
    /// In the function or the module around it.
    Hoists,
    Imports,
    Assigns,
}

pub(super) fn bind(
    reader: &mut Reader,
    pattern: Node,
    whole: Node,
    value: Value,
    binding: Binding,
) {
    reader.nested(|reader| {
        match pattern.kind() {
            "identifier" | "shorthand_property_identifier_pattern" => {
                bind_name(reader, pattern, whole, value, binding)
            }
            "object_pattern" => children(pattern)
                .into_iter()
                .for_each(|part| _ = bind_key(reader, part, whole, value.expression, binding)),
            "array_pattern" => {
                // A hole has a comma and no node.
                let mut position = 0;
                for part in pattern.children(&mut pattern.walk()).filter(|part| !part.is_extra()) {
                    position += usize::from(part.kind() == ",");
                    if part.is_named() {
                        let parts = [
                            reader.nth(value.expression, position),
                            reader.derive(value.expression, Expression::Indexed),
                        ];
                        let item = reader.combine(Expression::FirstKnown, &parts);
                        bind(
                            reader,
                            part,
                            whole,
                            if part.kind() == "rest_pattern" { value } else { item.into() },
                            binding,
                        );
                    }
                }
            }
            "assignment_pattern" | "object_assignment_pattern" => {
                reader.read_expecting(field(pattern, "right"), Expected::Like(value.expression));
                bind(reader, field(pattern, "left")?, whole, value, binding);
            }
            "rest_pattern" => bind(reader, first(pattern)?, whole, value, binding),
            _ => _ = reader.assignment(pattern, None),
        }
        DONE
    });
}

fn bind_key(
    reader: &mut Reader,
    part: Node,
    whole: Node,
    of: ExpressionId,
    binding: Binding,
) -> Read {
    let key = field(part, "key left").unwrap_or(part);
    let member = match key_name(key) {
        Some(name) if binding == Binding::Imports => imports::exported(reader, of, name),
        Some(name) => reader.member(of, name),
        None if part.kind() == "rest_pattern" => of,
        None => reader.read_all(key),
    };
    if key.kind().starts_with("shorthand") && binding != Binding::Imports {
        reader.mark_shorthand(member, Shorthand::Key);
    }
    bind(reader, field(part, "value").unwrap_or(part), whole, member.into(), binding);
    DONE
}

fn bind_name(reader: &mut Reader, name: Node, whole: Node, value: Value, binding: Binding) {
    match binding {
        Binding::Declares => _ = reader.variable(name, whole, value),
        Binding::Imports => _ = reader.link(name, whole, DeclarationKind::Import, value.expression),
        Binding::Hoists => {
            let scope = reader.nearest(|scope| scope.kind != ScopeKind::Block).unwrap_or(TOP);
            reader
                .within(scope, |reader| reader.assign_or_declare(reader.range(name), whole, value));
        }
        Binding::Assigns => {
            let written = reader.name(name);
            reader.mark(written, UseKind::Write, Wanted::Value);
            name.kind()
                .starts_with("shorthand")
                .then(|| reader.mark_shorthand(written, Shorthand::Value));
            reader.visible(reader.text(name)).inspect(|&variable| reader.reassign(variable, value));
        }
    }
}

fn variables(reader: &mut Reader, node: Node) -> Read {
    let binding = if has(node, "var") { Binding::Hoists } else { Binding::Declares };
    children(node).into_iter().for_each(|part| _ = declarator(reader, part, binding));
    DONE
}

fn declarator(reader: &mut Reader, node: Node, binding: Binding) -> Read {
    let (pattern, typed, given) = (field(node, "name")?, field(node, "type"), field(node, "value"));
    let is_plain = pattern.kind() == "identifier"
        && typed.is_none()
        && (binding == Binding::Declares || reader.current().kind != ScopeKind::Block);
    match given {
        Some(given) if is_plain && is_function(given) => {
            return function(reader, given, Some(pattern), None);
        }
        Some(given) if is_plain && given.kind() == "class" && field(given, "name").is_none() => {
            return class(reader, given, Some(pattern));
        }
        Some(given) if imports::is_required(reader, given) => {
            return reader.importing(|reader| {
                let module = reader.read(given);
                reader.read_but(node, &[Some(pattern), Some(given)]);
                bind(reader, pattern, node, module.into(), Binding::Imports);
                DONE
            });
        }
        _ => {}
    }
    let typed = typed.map(|typed| reader.typed(typed));
    let value = if typed.is_none() && given.is_none() {
        reader.add(Expression::Null).into()
    } else {
        reader.initial(typed, given)
    };
    bind(reader, pattern, node, value, binding);
    DONE
}

fn for_in(reader: &mut Reader, node: Node) -> Read {
    let element = reader.element_of(field(node, "right")?);
    let binding = match field(node, "kind").map(|kind| kind.kind()) {
        Some("var") => Binding::Hoists,
        Some(_) => Binding::Declares,
        None => Binding::Assigns,
    };
    bind(
        reader,
        field(node, "left")?,
        node,
        if has(node, "of") { element } else { UNKNOWN }.into(),
        binding,
    );
    Some(reader.read(field(node, "body")))
}

fn catch(reader: &mut Reader, node: Node) -> Read {
    let pattern = field(node, "parameter");
    pattern.inspect(|&pattern| bind(reader, pattern, node, UNKNOWN.into(), Binding::Declares));
    reader.read_but(node, &[pattern])
}

fn assignment(reader: &mut Reader, node: Node) -> Read {
    let (left, right) = (field(node, "left")?, field(node, "right")?);
    if has(node, "using") {
        let value = reader.read(right);
        bind(reader, left, node, value.into(), Binding::Declares);
        return DONE;
    }
    if left.kind().ends_with("pattern") {
        let value = reader.read(right);
        bind(reader, left, node, value.into(), Binding::Assigns);
        return Some(value);
    }
    imports::assign_export(reader, node, left, right).or_else(|| {
        let value = reader.assignment(left, Some(right));
        reader
            .visible(reader.text(left))
            .inspect(|&variable| reader.reassign(variable, value.into()));
        Some(value)
    })
}

/// An assignment to a member of `this` declares it, and so does one of a function to a prototype, a class or a literal.
fn defining_assignment(reader: &mut Reader, node: Node) -> Read {
    let (left, right) = (field(node, "left")?, field(node, "right")?);
    let Some((object, name)) = field(left, "object").zip(field(left, "property")) else {
        return assignment(reader, node);
    };
    if is_function(right)
        && let Some(added) = declarations::added_method(reader, node)
    {
        return Some(added);
    }
    let value = assignment(reader, node)?;
    if object.kind() == "this" && reader.has_own_this() {
        reader.assign_own_field(reader.range(name), node, value.into());
    }
    Some(value)
}
