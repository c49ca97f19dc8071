//! What the nodes of its grammar refer to.

use tree_sitter::Node;

use super::declarations as declared;
use super::imports;
use crate::syntax::Table;
use crate::syntax::facts::reader::{DONE, Expected, Given, Read, Reader, Role, Value};
use crate::syntax::facts::{Expression, ExpressionId, ScopeKind, UNKNOWN, UseKind, Wanted};
use crate::syntax::nodes::{child, children, children_of, field, first, has, items, last};

pub(super) const ROLES: Table<Role> = &[
    ("identifier identifier_dollar_escaped", Role::Name),
    ("type_identifier", Role::TypeName),
    ("comment block_comment documentation_comment template_chars_single template_chars_double template_chars_single_single
      template_chars_double_single", Role::Text),
    ("break_statement continue_statement library_name", Role::Skip),
    ("additive_expression assertion do_statement equality_expression expression_statement if_element logical_and_expression
      logical_or_expression map_element multiplicative_expression relational_expression set_or_map_literal spread_element
      switch_expression switch_statement template_substitution throw_expression while_statement yield_each_statement yield_statement", Role::Uses),
    ("type_arguments", Role::Types),
    ("block switch_expression_case switch_statement_case", Role::Block),
    ("null_assertion_expression parenthesized_expression type_cast unary_expression", Role::Inner),
    ("if_null_expression", Role::Either),
    ("string_literal", Role::Literal("String")),
    ("null_literal", Role::Null),
    ("'this'", Role::This),
    ("'super'", Role::Super),
    ("await_expression", Role::Of(Expression::Awaited)),
    ("index_expression", Role::Subscript),
    ("assignment_expression", Role::Assignment),
    ("postfix_expression", Role::Read(|reader, node| Some(reader.assignment(first(node)?, None)))),
    ("return_statement", Role::Read(|reader, node| reader.returns(operand(node)))),
    ("if_statement conditional_expression", Role::Read(conditional)),
    ("import_specification library_export part_directive part_of_directive", Role::Read(imports::directive)),
    ("type", Role::Read(|reader, node| reader.as_type(true, |reader| path(reader, node)))),
    ("constant_pattern", Role::Read(path)),
    ("function_type function_expression", Role::Read(|reader, node| reader.lambda(node, |reader| declared::signature(reader, node, node)))),
    ("list_literal", Role::Read(list)),
    ("type_cast_expression", Role::Read(|reader, node| reader.cast(node, last(node)))),
    ("type_test_expression", Role::Read(type_test)),
    ("member_expression null_aware_member_expression assignable_expression", Role::Read(member)),
    ("instantiation_expression", Role::Read(instantiation)),
    ("call_expression", Role::Read(call)),
    ("new_expression const_object_expression constructor_invocation annotation", Role::Read(creation)),
    ("cascade", Role::Read(cascade)),
    ("for_statement for_element", Role::Read(|reader, node| reader.inside(ScopeKind::Block, node, |reader| for_each(reader, node)))),
    ("try_statement", Role::Read(try_)),
    ("variable_pattern", Role::Read(variable_pattern)),
    ("object_pattern", Role::Read(object_pattern)),
    ("label", Role::Read(|reader, node| Some(reader.unknown_name(reader.range(first(node)?))))),
    ("record_field pattern_variable_declaration", Role::Uses),
    ("initialized_variable_declaration top_level_variable_declaration", Role::Read(declared::variables)),
    ("declaration method_declaration function_declaration getter_declaration setter_declaration local_function_declaration", Role::Read(declared::member)),
    ("class_declaration mixin_declaration enum_declaration extension_type_declaration", Role::Read(declared::class)),
    ("extension_declaration", Role::Read(declared::extension)),
    ("enum_entry", Role::Read(declared::enum_entry)),
    ("type_alias", Role::Read(declared::alias)),
];

/// The last child, which may be the keyword `this`.
pub(super) fn operand(node: Node) -> Option<Node> {
    child(node, "this").or_else(|| last(node))
}

fn conditional(reader: &mut Reader, node: Node) -> Read {
    if !has(node, "case") {
        return reader.inside(ScopeKind::Block, node, |reader| reader.if_(node));
    }
    let otherwise = field(node, "alternative");
    reader.inside(ScopeKind::Block, node, |reader| reader.read_but(node, &[otherwise]));
    reader.read(otherwise);
    DONE
}

/// Names with dots between them, perhaps with type arguments.
fn path(reader: &mut Reader, node: Node) -> Read {
    let step = |before: Option<ExpressionId>, part: Node| {
        Some(match before {
            Some(base) if part.kind() == "type_arguments" => reader.generic(base, children(part)),
            Some(of) if reader.is_name(part) => reader.member(of, part),
            _ => reader.read(part),
        })
    };
    children(node).into_iter().fold(None, step)
}

fn list(reader: &mut Reader, node: Node) -> Read {
    let (typed, mut all) = (child(node, "type_arguments"), children(node));
    all.retain(|&item| Some(item) != typed);
    let held = reader.collection("List", all);
    let Some(typed) = typed else { return held };
    let item = reader.typed(first(typed));
    Some(reader.builtin("List", &[item]))
}

fn type_test(reader: &mut Reader, node: Node) -> Read {
    let subject = node.child(0)?;
    reader.read(subject);
    let value = reader.typed(last(last(node)?));
    reader.narrow(subject, value);
    DONE
}

fn member(reader: &mut Reader, node: Node) -> Read {
    match field(node, "property") {
        Some(_) => reader.access(node, "object", "property"),
        None if node.named_child_count() == 1 => Some(reader.read_last(node)),
        None => reader.subscript(node),
    }
}

fn instantiation(reader: &mut Reader, node: Node) -> Read {
    let base = reader.read(field(node, "function"));
    Some(reader.generic(base, items(field(node, "type_arguments"))))
}

pub(super) fn arguments(node: Node) -> Vec<Given> {
    let given = |argument| match child(argument, "label")
        .filter(|_| Node::kind(&argument) == "named_argument")
    {
        Some(label) => Given { name: first(label), ..operand(argument).unwrap_or(argument).into() },
        None => argument.into(),
    };
    items(child(node, "arguments annotation_arguments")).into_iter().map(given).collect()
}

fn call(reader: &mut Reader, node: Node) -> Read {
    let callee = reader.as_type(false, |reader| reader.read(field(node, "function")));
    Some(reader.call(callee, arguments(node)))
}

/// Any of its names may be a prefix, a type or a named constructor.
fn creation(reader: &mut Reader, node: Node) -> Read {
    let mut callee = None;
    for part in children(child(node, "type").unwrap_or(node))
        .into_iter()
        .chain(child(node, "type").and(field(node, "constructor")))
    {
        callee = match (part.kind(), callee) {
            ("type_arguments", _) => Some(reader.read(part)).and(callee),
            (_, Some(of)) if reader.is_name(part) => Some(reader.member(of, part)),
            _ if reader.is_name(part) => Some(reader.name(part)),
            ("qualified", _) => path(reader, part),
            _ => callee,
        };
    }
    Some(reader.call(callee?, arguments(node)))
}

fn cascade(reader: &mut Reader, node: Node) -> Read {
    let subject = reader.pass_on(node.child(0));
    for section in children_of(node, "cascade_section") {
        let assigned = has(section, "=").then(|| last(section)).flatten();
        let steps = children(section).into_iter().filter(|&part| Some(part) != assigned);
        let place =
            steps.fold(subject, |of, part| cascade_step(reader, of, part).unwrap_or(UNKNOWN));
        assigned.map(|_| reader.mark(place, UseKind::Write, Wanted::Value));
        reader.read_expecting(assigned, Expected::Like(place));
    }
    Some(subject)
}

/// What it does not know is left unclassified.
fn cascade_step(reader: &mut Reader, of: ExpressionId, step: Node) -> Read {
    let name = field(step, "property")
        .or_else(|| first(step).filter(|_| step.kind() == "cascade_selector" && !has(step, "[")));
    let Some(name) = name.filter(|_| field(step, "object").is_none()) else {
        reader.doubt(reader.range(step));
        return Some(reader.read(step)).and(DONE);
    };
    let member = reader.member(of, name);
    reader.read(child(step, "type_arguments"));
    Some(if has(step, "arguments") { reader.call(member, arguments(step)) } else { member })
}

fn for_each(reader: &mut Reader, node: Node) -> Read {
    let (name, all, typed) = (field(node, "name"), field(node, "value"), child(node, "type"));
    if let Some((name, all)) = name.zip(all) {
        let element = reader.element_of(all);
        let value = typed.map_or(element.into(), |typed| Value::typed(reader.typed(typed)));
        reader.local(name, all, value);
        return Some(reader.read(field(node, "body")));
    }
    reader.read_but(node, &[])
}

/// The parts of its clauses stand side by side.
fn try_(reader: &mut Reader, node: Node) -> Read {
    for clause in children(node).split_inclusive(|part| part.kind() == "block") {
        reader.inside(ScopeKind::Block, clause[clause.len() - 1], |reader| {
            let mut caught = UNKNOWN;
            for &part in clause {
                match part.kind() {
                    "type" => caught = reader.typed(part),
                    "catch_clause" => children(part).into_iter().for_each(|name| {
                        _ = reader.variable(name, part, std::mem::take(&mut caught))
                    }),
                    _ => _ = reader.read(part),
                }
            }
        });
    }
    DONE
}

fn variable_pattern(reader: &mut Reader, node: Node) -> Read {
    let typed = child(node, "type")
        .map(|typed| reader.typed(typed))
        .unwrap_or_else(|| reader.expectation());
    reader.local(field(node, "name")?, node, Value::typed(typed));
    DONE
}

/// In `Pot(:size)` the variable names the member too, which is left to check.
fn object_pattern(reader: &mut Reader, node: Node) -> Read {
    let (mut of, mut member) = (UNKNOWN, None);
    for part in children(node) {
        match part.kind() {
            "type_identifier" if of == UNKNOWN => of = reader.typed(part),
            "label" => member = Some(reader.member(of, first(part)?)),
            _ => {
                // `:name` stands for `name: name`.
                if member.is_none() {
                    reader.doubt(reader.range(part));
                    reader.unknown_name(reader.range(field(part, "name").unwrap_or(part)));
                }
                reader
                    .read_expecting(part, member.take().map_or(Expected::Nothing, Expected::Like));
            }
        }
    }
    DONE
}
