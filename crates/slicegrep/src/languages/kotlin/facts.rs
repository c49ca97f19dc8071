//! What the nodes of its grammar refer to.

use tree_sitter::Node;

use super::declarations::{self as declared, bind};
use crate::syntax::Table;
use crate::syntax::facts::reader::{DONE, Given, Read, Reader, Role, Value};
use crate::syntax::facts::{ByteRange, DeclarationKind, Expression, ScopeKind, UseKind, Wanted};
use crate::syntax::nodes::{
    child, children, children_of, field, fields, first, has, items, last, leaves,
};

pub(super) const RESERVED: Table<Role> = &[
    ("null", Role::Null),
    ("true false", Role::Literal("Boolean")),
    ("break continue _", Role::Skip),
];

pub(super) const ROLES: Table<Role> = &[
    ("identifier", Role::Name),
    ("line_comment block_comment string_content", Role::Text),
    ("collection_literal in_expression interpolation range_expression range_test throw_expression", Role::Uses),
    ("do_while_statement while_statement", Role::Block),
    ("annotated_expression annotated_lambda labeled_expression non_nullable_type nullable_type parenthesized_expression
      parenthesized_type spread_expression type_projection", Role::Inner),
    ("character_literal", Role::Literal("Char")),
    ("index_expression", Role::Subscript),
    ("if_expression", Role::If),
    ("assignment", Role::Assignment),
    ("block", Role::Read(|reader, node| Some(reader.inside(ScopeKind::Block, node, |reader| reader.read_last(node))))),
    ("number_literal float_literal", Role::Read(number)),
    ("string_literal multiline_string_literal", Role::Read(string)),
    ("source_file", Role::Read(|reader, node| reader.file_in_package(node))),
    ("package_header", Role::Read(package)),
    ("import", Role::Read(import)),
    ("user_type", Role::Read(user_type)),
    ("function_type", Role::Read(|reader, node| reader.lambda(node, |reader| declared::function_type(reader, node)))),
    ("this_expression super_expression", Role::Read(this)),
    ("navigation_expression callable_reference", Role::Read(navigation)),
    ("call_expression", Role::Read(call)),
    ("infix_expression", Role::Read(infix)),
    ("constructor_invocation", Role::Read(construction)),
    ("constructor_delegation_call", Role::Read(delegation)),
    ("binary_expression", Role::Read(|reader, node| reader.binary(node, "Boolean"))),
    ("unary_expression", Role::Read(|reader, node| Some(reader.pass_on(field(node, "argument"))))),
    ("as_expression", Role::Read(cast)),
    ("is_expression", Role::Read(type_test)),
    ("return_expression", Role::Read(returned)),
    ("when_expression", Role::Read(|reader, node| reader.inside(ScopeKind::Block, node, |reader| when(reader, node)))),
    ("for_statement", Role::Read(|reader, node| reader.inside(ScopeKind::Block, node, |reader| for_each(reader, node)))),
    ("catch_block", Role::Read(|reader, node| reader.inside(ScopeKind::Block, node, |reader| catch(reader, node)))),
    ("lambda_literal", Role::Read(|reader, node| reader.lambda(node, |reader| lambda(reader, node)))),
    ("anonymous_function", Role::Read(|reader, node| reader.lambda(node, |reader| declared::signature(reader, node)))),
    ("function_declaration", Role::Read(declared::function)),
    ("secondary_constructor", Role::Read(declared::constructor)),
    ("property_declaration", Role::Read(|reader, node| declared::property(reader, node, reader.scope))),
    ("class_declaration object_declaration companion_object object_literal", Role::Read(declared::class)),
    ("enum_entry", Role::Read(declared::enum_entry)),
    ("type_alias", Role::Read(declared::alias)),
];

fn number(reader: &mut Reader, node: Node) -> Read {
    let name = match (node.kind() == "float_literal", reader.text(node).bytes().last()?) {
        (true, b'f' | b'F') => "Float",
        (true, _) => "Double",
        (_, b'L') => "Long",
        _ => "Int",
    };
    Some(reader.builtin(name, &[]))
}

/// The grammar may take `$name` for two pieces of text.
fn string(reader: &mut Reader, node: Node) -> Read {
    for piece in children_of(node, "string_content")
        .into_iter()
        .filter(|&piece| reader.text(piece) == "$")
        .collect::<Vec<_>>()
    {
        let start = reader.range(piece).end as usize;
        let rest = &reader.whole_text()[start..];
        let length = rest
            .find(|letter: char| !letter.is_alphanumeric() && letter != '_')
            .unwrap_or(rest.len());
        if length > 0 && !rest.starts_with(|letter: char| letter.is_numeric()) {
            let at = ByteRange::new(start, length);
            reader.name_at(at, at.into());
        }
    }
    reader.read_all(node);
    Some(reader.builtin("String", &[]))
}

/// `@file:JvmName` gives Java a class for the file's functions, whose members are not followed.
fn package(reader: &mut Reader, node: Node) -> Read {
    let before = &reader.whole_text()[..reader.range(node).start as usize];
    if let Some(class) = before.split("JvmName(\"").nth(1).and_then(|rest| rest.split('"').next()) {
        reader.hide(class);
    }
    reader.declare_package(first(node)?)
}

fn import(reader: &mut Reader, node: Node) -> Read {
    let parts = leaves(first(node)?);
    let imported = reader.importing(|reader| Some(reader.full_path(&parts)))?;
    if has(node, "*") {
        reader.current().wildcards.push(imported);
    } else {
        let name = if has(node, "as") { last(node)? } else { *parts.last()? };
        let link = reader.link(name, node, DeclarationKind::Import, imported);
        reader.edit(link).is_private = true;
    }
    DONE
}

fn user_type(reader: &mut Reader, node: Node) -> Read {
    let mut typed = None;
    for part in children(node) {
        typed = Some(reader.as_type(true, |reader| match (part.kind(), typed) {
            ("identifier", Some(of)) => reader.scoped(of, part),
            ("type_arguments", Some(base)) => reader.generic(base, children(part)),
            _ => reader.read(part),
        }))
        .filter(|_| part.kind() != "type_modifiers");
    }
    typed
}

fn this(reader: &mut Reader, node: Node) -> Read {
    Some(match first(node) {
        Some(label) if reader.is_name(label) => {
            let named = reader.name(label);
            reader.mark(named, UseKind::Read, Wanted::Any);
            reader.derive(named, Expression::Instance)
        }
        Some(typed) => reader.typed(typed),
        None if node.kind() == "this_expression" => reader.this(),
        None => reader.add(Expression::Super(reader.scope)),
    })
}

fn navigation(reader: &mut Reader, node: Node) -> Read {
    let name = last(node).filter(|&name| reader.is_name(name))?;
    let of = first(node).filter(|&object| object != name).map(|object| reader.read(object));
    let member = match of {
        Some(of) if reader.text(name) == "class" => {
            let typed = reader.derive(of, Expression::Instance);
            return Some(reader.builtin("KClass", &[typed]));
        }
        Some(of) => reader.member(of, name),
        None => reader.name(name),
    };
    if !has(node, "::") {
        return Some(member);
    }
    reader.mark(member, UseKind::Read, Wanted::Any);
    DONE
}

pub(super) fn arguments(node: Node) -> Vec<Given> {
    let given = |argument: Node<'_>| argument.named_child_count() > 1 && has(argument, "=");
    let all = items(child(node, "value_arguments")).into_iter().filter_map(|argument| {
        let value = last(argument)?;
        Some(Given {
            name: first(argument).filter(|_| given(argument)),
            value,
            is_spread: value.kind() == "spread_expression",
        })
    });
    all.chain(child(node, "annotated_lambda").map(Given::from)).collect()
}

/// A lambda behind the brackets is a call of the call, to the grammar.
fn call(reader: &mut Reader, node: Node) -> Read {
    let is_split = |inner: &Node| {
        inner.kind() == "call_expression"
            && !has(*inner, "annotated_lambda")
            && !has(node, "value_arguments")
    };
    let head = first(node).filter(is_split).unwrap_or(node);
    let mut given = arguments(head);
    given.extend(if head == node { Vec::new() } else { arguments(node) });
    let mut callee = reader.read(first(head));
    if let Some(types) = child(head, "type_arguments") {
        callee = reader.generic(callee, children(types));
    }
    Some(reader.call(callee, given))
}

fn infix(reader: &mut Reader, node: Node) -> Read {
    let [left, name, right] = children(node)[..] else { return None };
    let of = reader.read(left);
    let function = reader.member(of, name);
    Some(reader.call(function, [right]))
}

fn construction(reader: &mut Reader, node: Node) -> Read {
    let typed = reader.read_type(first(node));
    Some(reader.construct(typed, arguments(node)))
}

fn delegation(reader: &mut Reader, node: Node) -> Read {
    let word = child(node, "this super")?;
    let typed = if word.kind() == "this" { Expression::OwnType } else { Expression::Super };
    reader.within(reader.scope, |reader| {
        let scope = declared::open_static(reader, node);
        Some(reader.construct_by(word, typed(scope), arguments(node)))
    })
}

fn cast(reader: &mut Reader, node: Node) -> Read {
    let value = reader.cast(node, field(node, "right"))?;
    reader.narrow(field(node, "left")?, value);
    Some(value)
}

fn type_test(reader: &mut Reader, node: Node) -> Read {
    cast(reader, node);
    Some(reader.builtin("Boolean", &[]))
}

/// A label is the name of a function around it.
fn returned(reader: &mut Reader, node: Node) -> Read {
    let label = field(node, "label");
    label.map(|label| reader.unknown_name(reader.range(label)));
    reader.returns(last(node).filter(|&value| Some(value) != label));
    Some(reader.add(Expression::Null))
}

fn when(reader: &mut Reader, node: Node) -> Read {
    let head = child(node, "when_subject");
    let (mut subject, variable) =
        (head.and_then(last), head.and_then(|head| child(head, "variable_declaration")));
    let value = reader.read(subject);
    if let Some(variable) = variable {
        bind(reader, variable, variable, value);
        subject = child(variable, "identifier");
    }
    let mut results = Vec::new();
    for entry in children_of(node, "when_entry") {
        reader.branch(|reader| {
            let conditions = fields(entry, "condition");
            for &condition in &conditions {
                let tested = if condition.kind() == "type_test" {
                    reader.typed(last(condition))
                } else {
                    reader.read(condition)
                };
                if let Some(subject) =
                    subject.filter(|_| conditions.len() == 1 && has(condition, "is"))
                {
                    reader.narrow(subject, tested);
                }
            }
            results.push(reader.pass_on(last(entry)));
            DONE
        });
    }
    Some(reader.either(&results))
}

fn for_each(reader: &mut Reader, node: Node) -> Read {
    let variable = child(node, "variable_declaration multi_variable_declaration")?;
    let all = children(node).into_iter().skip_while(|&part| part != variable).nth(1)?;
    let element = reader.element_of(all);
    bind(reader, variable, all, element);
    reader.read_but(node, &[Some(variable), Some(all)])
}

fn catch(reader: &mut Reader, node: Node) -> Read {
    let name = child(node, "identifier")?;
    let typed = reader.typed(name.next_named_sibling());
    reader.variable(name, name, Value::typed(typed));
    reader.read_but(node, &[Some(name), name.next_named_sibling()])
}

fn lambda(reader: &mut Reader, node: Node) -> Read {
    reader.take_receiver();
    let list = child(node, "lambda_parameters");
    if list.is_none() {
        let only = reader.passed(0);
        reader.implicit_variable("it", only);
    }
    for (position, parameter) in items(list).into_iter().enumerate() {
        let passed = reader.passed(position);
        bind(reader, parameter, parameter, passed);
    }
    let result = last(node).filter(|&result| Some(result) != list);
    reader.read_but(node, &[list, result]);
    reader.returns(result)
}
