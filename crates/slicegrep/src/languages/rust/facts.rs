//! What the nodes of its grammar declare and refer to: values, types and patterns.

use tree_sitter::Node;

use super::{declarations, macros};
use crate::syntax::Table;
use crate::syntax::facts::reader::{DONE, Expected, Read, Reader, Role, Value};
use crate::syntax::facts::{
    Expression, ExpressionId, ScopeKind, Shorthand, TOP, UNKNOWN, UseKind, Wanted,
};
use crate::syntax::nodes::{child, children, children_of, field, first, items, last};

pub(super) const ROLES: Table<Role> = &[
    ("identifier", Role::Name),
    ("type_identifier", Role::TypeName),
    ("field_identifier shorthand_field_identifier", Role::Part),
    ("line_comment block_comment string_content", Role::Text),
    ("label lifetime token_tree token_tree_pattern", Role::Skip),
    ("arguments base_field_initializer binary_expression let_chain range_expression range_pattern yield_expression", Role::Uses),
    ("trait_bounds type_arguments removed_trait_bound use_bounds", Role::Types),
    ("while_expression", Role::Block),
    ("abstract_type async_block bracketed_type const_block dynamic_type else_clause expression_statement higher_ranked_trait_bound
      parenthesized_expression pointer_type reference_expression reference_type unsafe_block", Role::Inner),
    ("unary_expression", Role::Read(unary)),
    ("bounded_type", Role::Read(bounds)),
    ("primitive_type", Role::Primitive),
    ("string_literal raw_string_literal", Role::Literal("str")),
    ("integer_literal float_literal char_literal", Role::Literal("usize")),
    ("boolean_literal", Role::Literal("bool")),
    ("continue_expression never_type", Role::Null),
    ("self", Role::This),
    ("tuple_expression tuple_type", Role::Tuple),
    ("array_expression", Role::Collection("slice")),
    ("array_type", Role::CollectionType("slice")),
    ("try_expression", Role::Of(Expression::Element)),
    ("await_expression", Role::Of(Expression::Awaited)),
    ("assignment_expression compound_assignment_expr", Role::Assignment),
    ("index_expression", Role::Read(index)),
    ("block", Role::Read(|reader, node| reader.inside(ScopeKind::Block, node, |reader| Some(reader.read_last(node))))),
    ("return_expression", Role::Read(|reader, node| reader.returns(last(node)).map(|_| reader.add(Expression::Null)))),
    ("break_expression", Role::Read(|reader, node| reader.read_but(node, &[]).map(|_| reader.add(Expression::Null)))),
    ("type_cast_expression", Role::Read(|reader, node| reader.cast(node, field(node, "type")))),
    ("scoped_identifier scoped_type_identifier", Role::Read(path)),
    ("qualified_type", Role::Read(qualified)),
    ("generic_type generic_type_with_turbofish generic_function generic_pattern", Role::Read(generic)),
    ("field_expression", Role::Read(member)),
    ("call_expression", Role::Read(call)),
    ("struct_expression", Role::Read(literal)),
    ("let_declaration let_condition", Role::Read(let_)),
    ("if_expression", Role::Read(if_)),
    ("for_expression", Role::Read(for_)),
    ("match_expression", Role::Read(match_)),
    ("closure_expression function_type", Role::Read(|reader, node| reader.lambda(node, |reader| declarations::signature(reader, node)))),
    ("function_item function_signature_item", Role::Read(declarations::function)),
    ("struct_item union_item enum_item trait_item", Role::Read(declarations::named_type)),
    ("impl_item", Role::Read(declarations::implementation)),
    ("type_item associated_type", Role::Read(declarations::alias)),
    ("const_item static_item", Role::Read(declarations::constant)),
    ("mod_item", Role::Read(declarations::module)),
    ("use_declaration extern_crate_declaration", Role::Read(|reader, node| reader.importing(|reader| declarations::import(reader, node)))),
    ("visibility_modifier", Role::Skip),
    ("attribute", Role::Read(macros::attribute)),
    ("macro_definition", Role::Read(macros::definition)),
    ("macro_invocation", Role::Read(macros::invocation)),
];

fn without_lifetimes(mut all: Vec<Node>) -> Vec<Node> {
    all.retain(|part| part.kind() != "lifetime");
    all
}

pub(super) fn bounds_in(list: Option<Node>) -> Vec<Node> {
    let mut all = without_lifetimes(items(list));
    all.retain(|bound| bound.kind() != "removed_trait_bound");
    all
}

fn bounds(reader: &mut Reader, node: Node) -> Read {
    let all = reader.typed_each(bounds_in(Some(node)));
    Some(reader.both(&all))
}

/// What comes before `::`, where the keywords stand for modules.
pub(super) fn path_start(reader: &mut Reader, node: Node) -> ExpressionId {
    let own = reader.nearest(|scope| scope.kind == ScopeKind::Module).unwrap_or(TOP);
    match reader.text(node) {
        "crate" | "$crate" => {
            let name = reader.make_name("crate");
            reader.add(Expression::Module(name))
        }
        "self" => reader.add(Expression::Inside(own)),
        "super" => {
            let inner = reader.add(Expression::Inside(own));
            reader.add(Expression::Parent(inner))
        }
        _ => reader.read(node),
    }
}

/// `name` below `of`.
pub(super) fn path_step(reader: &mut Reader, of: ExpressionId, name: Node) -> ExpressionId {
    match name.kind() {
        "super" => reader.derive(of, Expression::Parent),
        "self" => of,
        "metavariable" => UNKNOWN,
        _ => reader.scoped(of, name),
    }
}

fn path(reader: &mut Reader, node: Node) -> Read {
    let name = field(node, "name")?;
    let Some(start) = field(node, "path") else { return Some(reader.name(name)) };
    let of = reader.as_type(true, |reader| path_start(reader, start));
    Some(reader.as_type(reader.in_type || name.kind() == "type_identifier", |reader| {
        path_step(reader, of, name)
    }))
}

/// `<T as Trait>`
fn qualified(reader: &mut Reader, node: Node) -> Read {
    reader.read_type(field(node, "type"));
    Some(reader.typed(field(node, "alias")))
}

fn generic(reader: &mut Reader, node: Node) -> Read {
    let base = reader.read(first(node));
    let read = |argument: Node| {
        if argument.kind() == "type_binding" {
            field(argument, "name")
                .inspect(|&name| _ = reader.as_type(true, |reader| reader.scoped(base, name)));
            return reader.typed(field(argument, "type"));
        }
        match argument.kind() {
            "block" => reader.as_type(false, |reader| reader.read(argument)),
            // A constant looks like a type here.
            "type_identifier" if !reader.text(argument).contains(char::is_lowercase) => {
                let typed = reader.typed(argument);
                reader.mark(typed, UseKind::Type, Wanted::Any)
            }
            _ => reader.typed(argument),
        }
    };
    let values: Vec<ExpressionId> =
        without_lifetimes(items(field(node, "type_arguments"))).into_iter().map(read).collect();
    let arguments = reader.list(&values);
    Some(reader.derive(base, |base| Expression::Generic { base, arguments }))
}

fn member(reader: &mut Reader, node: Node) -> Read {
    let (of, name) = (reader.read(field(node, "value")), field(node, "field")?);
    Some(reader.member(of, name))
}

/// References are not told from what they refer to, so `*` may or may not reach the target of a `Deref`.
fn unary(reader: &mut Reader, node: Node) -> Read {
    let operand = reader.read_last(node);
    if !reader.text(node).starts_with('*') {
        return Some(operand);
    }
    let name = reader.make_name("Target");
    let alias = reader.derive(operand, |of| Expression::Member { of, name });
    let both = [operand, reader.derive(alias, Expression::Instance)];
    let either = reader.either(&both);
    Some(reader.combine(Expression::FirstKnown, &[either, operand]))
}

fn index(reader: &mut Reader, node: Node) -> Read {
    if last(node)?.kind() == "range_expression" {
        Some(reader.read_first(node))
    } else {
        reader.subscript(node)
    }
}

fn call(reader: &mut Reader, node: Node) -> Read {
    let callee = reader.as_type(false, |reader| reader.read(field(node, "function")));
    let mut arguments = items(field(node, "arguments"));
    arguments.retain(|argument| argument.kind() != "attribute_item");
    Some(reader.call(callee, arguments))
}

fn literal(reader: &mut Reader, node: Node) -> Read {
    let value = reader.typed(field(node, "name"));
    reader.mark(value, UseKind::Call, Wanted::Type);
    for part in items(field(node, "body")) {
        match (field(part, "field"), child(part, "identifier")) {
            (Some(name), _) => {
                let key = reader.key(value, name);
                reader.read_expecting(field(part, "value"), Expected::Like(key));
            }
            (_, Some(name)) if part.kind() == "shorthand_field_initializer" => {
                let key = reader.key(value, name);
                reader.mark_shorthand(key, Shorthand::Key);
                let variable = reader.name(name);
                reader.mark_shorthand(variable, Shorthand::Value);
            }
            _ => _ = reader.read(part),
        }
    }
    Some(value)
}

/// Declares the names in `pattern`, which are seen from the end of `whole` on.
pub(super) fn bind(reader: &mut Reader, pattern: Node, whole: Node, value: Value) {
    reader.nested(|reader| {
        match pattern.kind() {
            // Constants and variants have capitals.
            "identifier" if !reader.text(pattern).starts_with(char::is_uppercase) => {
                _ = reader.local(pattern, whole, value)
            }
            "captured_pattern" | "mut_pattern" | "or_pattern" | "ref_pattern"
            | "reference_pattern" => {
                children(pattern).into_iter().for_each(|part| bind(reader, part, whole, value));
            }
            "slice_pattern" => {
                let item = reader.derive(value.expression, Expression::Element);
                children(pattern).into_iter().for_each(|part| {
                    bind(
                        reader,
                        part,
                        whole,
                        if part.kind() == "captured_pattern" { value } else { item.into() },
                    )
                });
            }
            "tuple_pattern" | "tuple_struct_pattern" => {
                bind_positions(reader, pattern, whole, value.expression)
            }
            "struct_pattern" => {
                let of = reader.typed(field(pattern, "type"));
                children_of(pattern, "field_pattern")
                    .into_iter()
                    .for_each(|part| _ = bind_field(reader, part, whole, of));
            }
            _ => _ = reader.read(pattern),
        }
        DONE
    });
}

fn bind_positions(reader: &mut Reader, pattern: Node, whole: Node, value: ExpressionId) {
    let typed = field(pattern, "type");
    let of = reader.typed(typed);
    reader.mark(of, UseKind::Read, Wanted::Type);
    let mut position = Some(0);
    for part in pattern
        .children(&mut pattern.walk())
        .filter(|part| Some(*part) != typed && !part.is_extra())
    {
        match part.kind() {
            "," => position = position.map(|position| position + 1),
            "remaining_field_pattern" => position = None,
            _ if !part.is_named() => {}
            _ => {
                let held = match (typed.map(|typed| reader.text(typed)), position) {
                    (Some("Some" | "Ok"), _) => reader.derive(value, Expression::Element),
                    (Some("Err"), _) => reader.nth(value, 1),
                    (None, Some(position)) => reader.nth(value, position),
                    (_, Some(position)) => {
                        let name = reader.make_name(&position.to_string());
                        reader.derive(of, |of| Expression::Member { of, name })
                    }
                    _ => UNKNOWN,
                };
                bind(reader, part, whole, held.into());
            }
        }
    }
}

fn bind_field(reader: &mut Reader, part: Node, whole: Node, of: ExpressionId) -> Read {
    let name = field(part, "name")?;
    let member = reader.member(of, name);
    match field(part, "pattern") {
        Some(inner) => bind(reader, inner, whole, member.into()),
        None => {
            reader.mark_shorthand(member, Shorthand::Key);
            reader.local(name, whole, member);
        }
    }
    DONE
}

fn let_(reader: &mut Reader, node: Node) -> Read {
    let typed = field(node, "type")
        .filter(|typed| !reader.text(*typed).contains("<_"))
        .map(|typed| reader.typed(typed));
    typed.is_none().then(|| reader.read_type(field(node, "type")));
    let mut value = reader.initial(typed, field(node, "value"));
    // Another build may have an earlier variable of the name.
    let is_conditional =
        node.prev_named_sibling().is_some_and(|above| reader.text(above).starts_with("#[cfg("));
    if is_conditional && reader.visible(reader.text(field(node, "pattern")?)).is_some() {
        value = UNKNOWN.into();
    }
    reader.read(field(node, "alternative"));
    bind(reader, field(node, "pattern")?, node, value);
    DONE
}

fn if_(reader: &mut Reader, node: Node) -> Read {
    let then = reader.inside(ScopeKind::Block, node, |reader| {
        reader.read(field(node, "condition"));
        reader.pass_on(field(node, "consequence"))
    });
    let both = [then, reader.pass_on(field(node, "alternative"))];
    Some(reader.combine(Expression::FirstKnown, &both))
}

fn for_(reader: &mut Reader, node: Node) -> Read {
    let all = field(node, "value")?;
    let element = reader.element_of(all);
    reader.inside(ScopeKind::Block, node, |reader| {
        bind(reader, field(node, "pattern")?, all, element.into());
        reader.read(field(node, "body"));
        DONE
    })
}

fn match_(reader: &mut Reader, node: Node) -> Read {
    let value = reader.read(field(node, "value"));
    arms(reader, field(node, "body")?, value)
}

pub(super) fn arms(reader: &mut Reader, body: Node, value: ExpressionId) -> Read {
    const TELLING: usize = 4;
    let read = |arm: Node| {
        reader.inside(ScopeKind::Block, arm, |reader| {
            let head = field(arm, "pattern")?;
            let pattern = first(head).filter(|&pattern| Some(pattern) != field(head, "condition"));
            pattern.inspect(|&pattern| bind(reader, pattern, pattern, value.into()));
            reader.read_but(head, &[pattern]);
            Some(reader.pass_on(field(arm, "value")))
        })
    };
    let mut values: Vec<ExpressionId> = children(body).into_iter().filter_map(read).collect();
    values.truncate(TELLING);
    Some(reader.combine(Expression::FirstKnown, &values))
}
