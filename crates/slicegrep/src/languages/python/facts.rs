//! What the nodes of its grammar declare and refer to: values, types and assignments.

use tree_sitter::Node;

use super::declarations::{class, decorated, function, import, lambda, type_alias};
use crate::syntax::Table;
use crate::syntax::facts::reader::{DONE, Given, Read, Reader, Role, Value, Wrapper};
use crate::syntax::facts::{Expression, ExpressionId, ScopeKind, TOP, UNKNOWN, UseKind, Wanted};
use crate::syntax::nodes::{child, children, field, fields, first, has, items, last};

pub(super) const ROLES: Table<Role> = &[
    ("identifier", Role::Name),
    ("comment string_content", Role::Text),
    ("future_import_statement", Role::Skip),
    ("argument_list assert_statement chevron comparison_operator decorator delete_statement dictionary
      dictionary_splat elif_clause exec_statement expression_statement format_expression if_clause
      interpolation list_splat match_statement not_operator pair print_statement raise_statement slice
      unary_operator while_statement constrained_type splat_type", Role::Uses),
    ("parenthesized_expression type", Role::Inner),
    ("boolean_operator", Role::Either),
    ("integer float", Role::Literal("int")),
    ("concatenated_string", Role::Literal("str")),
    ("true false", Role::Literal("bool")),
    ("none", Role::Null),
    ("list set", Role::Collection("list")),
    ("attribute", Role::Access("object", "attribute")),
    ("await", Role::Of(Expression::Awaited)),
    ("if_statement", Role::If),
    ("return_statement", Role::Return),
    ("augmented_assignment", Role::Assignment),
    ("string", Role::Read(string)),
    ("tuple expression_list", Role::Read(tuple)),
    ("member_type", Role::Read(member_type)),
    ("subscript generic_type", Role::Read(subscript)),
    ("binary_operator union_type", Role::Read(union)),
    ("call", Role::Read(call)),
    ("conditional_expression", Role::Read(|reader, node| reader.conditional(node, *children(node).get(1)?, first(node), false))),
    ("yield", Role::Read(|reader, node| reader.yields(node))),
    ("assignment", Role::Read(assignment)),
    ("named_expression", Role::Read(walrus)),
    ("for_statement for_in_clause", Role::Read(for_)),
    ("with_item", Role::Read(with_item)),
    ("except_clause", Role::Read(except)),
    ("case_pattern", Role::Read(case_pattern)),
    ("global_statement nonlocal_statement", Role::Read(global)),
    ("list_comprehension set_comprehension generator_expression dictionary_comprehension", Role::Read(comprehension)),
    ("decorated_definition", Role::Read(decorated)),
    ("function_definition", Role::Read(|reader, node| function(reader, node, &[]))),
    ("lambda", Role::Read(lambda)),
    ("class_definition", Role::Read(class)),
    ("type_alias_statement", Role::Read(type_alias)),
    ("import_statement import_from_statement", Role::Read(|reader, node| reader.importing(|reader| import(reader, node)))),
];

const BRACKETS: &[Wrapper] = &[Wrapper { before: "(", after: ")" }];

/// In an annotation it is a type that is not there yet.
fn string(reader: &mut Reader, node: Node) -> Read {
    match child(node, "string_content").filter(|_| reader.in_type) {
        Some(content) => reader
            .fragment(reader.range(content), BRACKETS, |reader, inner| Some(reader.read(inner))),
        None => {
            reader.read_all(node);
            Some(reader.builtin("str", &[]))
        }
    }
}

fn tuple(reader: &mut Reader, node: Node) -> Read {
    let parts = reader.read_each(children(node));
    Some(if has(node, "list_splat") { UNKNOWN } else { reader.combine(Expression::Tuple, &parts) })
}

fn member_type(reader: &mut Reader, node: Node) -> Read {
    let of = reader.read(first(node));
    Some(reader.scoped(of, last(node)?))
}

/// The list in `Callable[[A, B], R]` counts as its items.
fn spread(argument: Node) -> Vec<Node> {
    let inner = child(argument, "list").filter(|_| argument.kind() == "type").unwrap_or(argument);
    if inner.kind() == "list" { children(inner) } else { vec![argument] }
}

fn subscript(reader: &mut Reader, node: Node) -> Read {
    if !reader.in_type {
        return reader.subscript(node);
    }
    let head = first(node)?;
    let mut arguments =
        child(node, "type_parameter").map_or_else(|| fields(node, "subscript"), children);
    let (base, name) = (reader.read(head), reader.text(head).rsplit('.').next()?);
    let types = match name {
        "Literal" => 0,
        "Annotated" => 1,
        _ => arguments.len(),
    };
    let values = arguments.split_off(types.min(arguments.len()));
    reader.as_type(false, |reader| reader.read_each(values));
    let is_tuple = matches!(name, "tuple" | "Tuple")
        && arguments.iter().all(|part| reader.text(*part) != "...");
    if name != "Union" && !is_tuple {
        return Some(reader.generic(base, arguments.into_iter().flat_map(spread).collect()));
    }
    let all = reader.typed_each(arguments);
    Some(if is_tuple { reader.combine(Expression::Tuple, &all) } else { reader.either(&all) })
}

fn union(reader: &mut Reader, node: Node) -> Read {
    if !reader.in_type {
        return Some(reader.read_all(node));
    }
    let all = reader.typed_each(children(node));
    Some(reader.either(&all))
}

pub(super) fn given(node: Node) -> Given {
    match (field(node, "name"), field(node, "value")) {
        (name, Some(value)) if node.kind() == "keyword_argument" => {
            Given { name, value, is_spread: false }
        }
        _ => Given { is_spread: node.kind().ends_with("splat"), ..node.into() },
    }
}

/// A value of the class at `node`, or of any in a tuple of them.
fn any_class(reader: &mut Reader, node: Node) -> ExpressionId {
    let all = reader.typed_each(if node.kind() == "tuple" { children(node) } else { vec![node] });
    reader.either(&all)
}

fn call(reader: &mut Reader, node: Node) -> Read {
    let (function, list) = (field(node, "function")?, field(node, "arguments")?);
    let arguments = if list.kind() == "argument_list" { children(list) } else { vec![list] };
    let callee = reader.as_type(false, |reader| reader.read(function));
    match (reader.text(function), &arguments[..]) {
        ("super", _) => {
            reader.read_each(arguments);
            Some(reader.add(Expression::Super(reader.scope)))
        }
        ("cast" | "t.cast" | "typing.cast", &[typed, value]) => {
            reader.read(value);
            Some(reader.typed(typed))
        }
        ("isinstance", &[subject, typed]) => {
            reader.read(subject);
            let value = any_class(reader, typed);
            reader.narrow(subject, value);
            DONE
        }
        _ => Some(reader.call(callee, arguments.into_iter().map(given))),
    }
}

fn assignment(reader: &mut Reader, node: Node) -> Read {
    let (left, right) = (field(node, "left")?, field(node, "right"));
    if reader.text(left) == "__all__" {
        return exports(reader, left, right?);
    }
    if ["__slots__", "__match_args__"].contains(&reader.text(left))
        && reader.current().kind.has_members()
    {
        return slots(reader, left, right?);
    }
    if let Some(bounds) =
        right.filter(|_| left.kind() == "identifier").and_then(|right| type_variable(reader, right))
    {
        reader.type_parameter(left, bounds);
        return DONE;
    }
    let typed = field(node, "type").map(|typed| reader.typed(typed));
    let value = reader.initial(typed, right);
    // In a class, an annotation alone declares a field and assigns no name.
    let is_unassigned = right.is_none() && reader.current().kind.has_members();
    let read = |reader: &mut Reader| {
        bind(reader, left, node, value);
        Some(value.expression)
    };
    reader.each_declared(read, |field| {
        if is_unassigned {
            field.visible_from = u32::MAX;
        }
    })
}

/// The bounds, if `node` is `TypeVar("T", ...)`.
fn type_variable<'t>(reader: &mut Reader, node: Node<'t>) -> Option<Vec<Node<'t>>> {
    let function =
        field(node, "function").filter(|function| reader.text(*function).ends_with("TypeVar"))?;
    reader.read(function);
    let mut bounds = Vec::new();
    for Given { name, value, .. } in items(field(node, "arguments")).into_iter().map(given) {
        name.inspect(|&name| _ = reader.unknown_name(reader.range(name)));
        if name.is_some_and(|name| reader.text(name) == "bound") {
            bounds.push(value)
        } else {
            reader.read(value);
        }
    }
    Some(bounds)
}

/// The strings in `__all__` are names of the module.
fn exports(reader: &mut Reader, name: Node, list: Node) -> Read {
    reader.assign_or_declare(reader.range(name), name, UNKNOWN.into());
    let module = reader.add(Expression::Inside(TOP));
    reader.importing(|reader| {
        for item in children(list) {
            match child(item, "string_content") {
                Some(content) => reader.member(module, content),
                None => reader.read(item),
            };
        }
        DONE
    })
}

/// The strings in `__slots__` are names of the class's fields.
fn slots(reader: &mut Reader, name: Node, list: Node) -> Read {
    reader.assign_or_declare(reader.range(name), name, UNKNOWN.into());
    let own = reader.this();
    for item in if list.kind() == "string" { vec![list] } else { children(list) } {
        match child(item, "string_content") {
            Some(content) => reader.member(own, content),
            None => reader.read(item),
        };
    }
    DONE
}

/// Assigns `value` to a name, a field or a pattern.
fn bind(reader: &mut Reader, target: Node, whole: Node, value: Value) {
    reader.nested(|reader| {
        match target.kind() {
            "identifier" => bind_name(reader, target, whole, value),
            "pattern_list" | "tuple_pattern" | "list_pattern" | "tuple" | "list" => {
                let is_even = !has(target, "list_splat_pattern");
                for (position, part) in children(target).into_iter().enumerate() {
                    let value =
                        if is_even { reader.nth(value.expression, position) } else { UNKNOWN };
                    bind(reader, part, whole, value.into());
                }
            }
            "as_pattern_target" | "parenthesized_expression" | "list_splat_pattern" => {
                match first(target) {
                    Some(inner) => bind(reader, inner, whole, value),
                    None => bind_name(reader, target, whole, value),
                }
            }
            _ => {
                reader.assignment(target, None);
                let is_own =
                    field(target, "object").is_some_and(|object| reader.text(object) == "self");
                reader.assign_own_field(
                    reader.range(field(target, "attribute").filter(|_| is_own)?),
                    whole,
                    value,
                );
            }
        }
        DONE
    });
}

fn bind_name(reader: &mut Reader, name: Node, whole: Node, value: Value) {
    if reader.is_outer(name) {
        let written = reader.name(name);
        reader.mark(written, UseKind::Write, Wanted::Value);
        reader.visible(reader.text(name)).inspect(|&outer| reader.reassign(outer, value));
    } else if let Some(variable) = reader.assign_or_declare(reader.range(name), whole, value)
        && !reader.current().kind.is_local()
    {
        reader.edit(variable).visible_from = reader.range(whole).end;
    }
}

fn walrus(reader: &mut Reader, node: Node) -> Read {
    let (name, value) = (field(node, "name")?, reader.read(field(node, "value")));
    // It reaches out of a comprehension.
    let scope = reader.nearest(|scope| scope.kind != ScopeKind::Block)?;
    reader.within(scope, |reader| bind(reader, name, node, value.into()));
    Some(value)
}

fn for_(reader: &mut Reader, node: Node) -> Read {
    let (left, right) = (field(node, "left")?, field(node, "right")?);
    let element = reader.element_of(right);
    bind(reader, left, right, element.into());
    reader.read_but(node, &[Some(left), Some(right)])
}

fn comprehension(reader: &mut Reader, node: Node) -> Read {
    let (body, clause) = (field(node, "body")?, child(node, "for_in_clause")?);
    // What the first loop runs over is outside the comprehension's scope.
    let (left, element) = (field(clause, "left")?, reader.element_of(field(clause, "right")?));
    reader.inside(ScopeKind::Block, node, |reader| {
        bind(reader, left, clause, element.into());
        reader.read_but(node, &[Some(body), Some(clause)]);
        let item = reader.read(body);
        Some(reader.builtin("list", &[item]))
    })
}

fn with_item(reader: &mut Reader, node: Node) -> Read {
    let Some(pattern) = child(node, "as_pattern") else { return Some(reader.read_all(node)) };
    let manager = reader.read(first(pattern));
    let value = reader.derive(manager, Expression::Entered);
    bind(reader, field(pattern, "alias")?, node, value.into());
    DONE
}

fn except(reader: &mut Reader, node: Node) -> Read {
    let pattern = child(node, "as_pattern");
    if let Some(pattern) = pattern {
        let value = any_class(reader, first(pattern)?);
        bind(reader, field(pattern, "alias")?, pattern, value.into());
    }
    reader.read_but(node, &[pattern])
}

fn dotted(reader: &mut Reader, name: Node) -> ExpressionId {
    let start = reader.read(first(name));
    children(name).into_iter().skip(1).fold(start, |of, part| reader.member(of, part))
}

fn case_pattern(reader: &mut Reader, node: Node) -> Read {
    let mut parts = children(node);
    let class = (node.kind() == "class_pattern" && !parts.is_empty())
        .then(|| dotted(reader, parts.remove(0)));
    for part in parts {
        let Some((class, keyword)) = class.zip(child(part, "keyword_pattern")) else {
            capture(reader, part);
            continue;
        };
        reader.member(class, first(keyword)?);
        children(keyword).into_iter().skip(1).for_each(|inner| capture(reader, inner));
    }
    DONE
}

/// A part of a pattern, in which a name without dots is assigned to.
fn capture(reader: &mut Reader, part: Node) {
    match part.kind() {
        "dotted_name" if part.named_child_count() > 1 => _ = dotted(reader, part),
        "dotted_name" | "identifier" => {
            bind(reader, first(part).unwrap_or(part), part, UNKNOWN.into())
        }
        kind if kind.ends_with("_pattern") => {
            _ = reader.nested(|reader| case_pattern(reader, part))
        }
        _ => _ = reader.read(part),
    }
}

fn global(reader: &mut Reader, node: Node) -> Read {
    for name in children(node) {
        reader.declare_outer(name);
        // It skips the variable of a function around.
        let outer = reader.visible(reader.text(name));
        if has(node, "global")
            && outer.is_some_and(|outer| reader.facts().declaration(outer).scope != TOP)
        {
            reader.hide(reader.text(name));
        }
    }
    Some(reader.read_all(node))
}
