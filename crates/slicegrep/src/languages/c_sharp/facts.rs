//! What the nodes of its grammar refer to.

use tree_sitter::Node;

use super::declarations::{self as declared, written_type};
use crate::symbols::rules::INDEX;
use crate::syntax::Table;
use crate::syntax::facts::reader::{DONE, Expected, Given, Read, Reader, Role, Value};
use crate::syntax::facts::{Expression, ExpressionId, ScopeKind, UNKNOWN, UseKind, Wanted};
use crate::syntax::nodes::{
    child, children, children_of, field, fields, first, items, last, leaves,
};
use crate::text::is_among;

pub(super) const ROLES: Table<Role> = &[
    ("identifier implicit_parameter", Role::Name),
    ("comment documentation_comment string_content string_literal_content raw_string_content preproc_arg", Role::Text),
    ("break_statement continue_statement extern_alias_directive preproc_pragma preproc_if", Role::Skip),
    ("array_rank_specifier catch_filter_clause do_statement expression_statement goto_statement group_clause
      interpolation interpolation_alignment_clause lock_statement order_by_clause range_expression relational_pattern
      select_clause spread_element throw_expression throw_statement when_clause where_clause while_statement
      yield_statement", Role::Uses),
    ("explicit_interface_specifier function_pointer_parameter sizeof_expression type_argument_list type_pattern", Role::Types),
    ("block catch_clause fixed_statement for_statement switch_body using_statement", Role::Block),
    ("checked_expression collection_element expression_element implicit_array_creation_expression negated_pattern
      parenthesized_expression parenthesized_pattern pointer_type postfix_unary_expression
      prefix_unary_expression ref_expression ref_type scoped_type", Role::Inner),
    ("and_pattern or_pattern switch_section", Role::Read(pass_to_all)),
    ("string_literal verbatim_string_literal raw_string_literal interpolated_string_expression", Role::Literal("string")),
    ("character_literal", Role::Literal("char")),
    ("boolean_literal", Role::Literal("bool")),
    ("predefined_type", Role::Primitive),
    ("null_literal", Role::Null),
    ("'this'", Role::This),
    ("'base'", Role::Super),
    ("await_expression", Role::Of(Expression::Awaited)),
    ("array_type", Role::CollectionType("[]")),
    ("collection_expression", Role::Collection("<collection>")),
    ("tuple_expression tuple_type", Role::Tuple),
    ("element_access_expression", Role::Subscript),
    ("if_statement conditional_expression", Role::If),
    ("return_statement", Role::Read(|reader, node| reader.returns(operand(node)))),
    ("argument", Role::Read(|reader, node| Some(reader.pass_on(operand(node))))),
    ("integer_literal real_literal", Role::Read(number)),
    ("compilation_unit", Role::Read(|reader, node| reader.file_in_package(node))),
    ("namespace_declaration file_scoped_namespace_declaration", Role::Read(declared::namespace)),
    ("using_directive", Role::Read(declared::using)),
    ("labeled_statement", Role::Read(|reader, node| Some(reader.read(last(node))))),
    ("generic_name", Role::Read(|reader, node| named(reader, None, node, false))),
    ("qualified_name alias_qualified_name member_access_expression member_binding_expression", Role::Read(|reader, node| access(reader, node, false))),
    ("conditional_access_expression", Role::Read(conditional_access)),
    ("element_binding_expression", Role::Read(element_binding)),
    ("invocation_expression", Role::Read(call)),
    ("object_creation_expression implicit_object_creation_expression", Role::Read(creation)),
    ("array_creation_expression stackalloc_expression", Role::Read(|reader, node| reader.cast(node, field(node, "type")))),
    ("anonymous_object_creation_expression", Role::Read(anonymous_object)),
    ("initializer_expression", Role::Read(initializer)),
    ("with_expression", Role::Read(copy_with)),
    ("attribute", Role::Read(attribute)),
    ("assignment_expression", Role::Read(assignment)),
    ("binary_expression", Role::Read(|reader, node| reader.binary(node, "bool"))),
    ("cast_expression default_expression", Role::Read(|reader, node| reader.cast(node, field(node, "type")))),
    ("as_expression", Role::Read(|reader, node| reader.cast(node, field(node, "right")))),
    ("typeof_expression", Role::Read(type_of)),
    ("tuple_element", Role::Read(|reader, node| Some(reader.typed(field(node, "type"))))),
    ("is_expression is_pattern_expression switch_expression", Role::Read(matching)),
    ("switch_statement", Role::Read(switch)),
    ("switch_expression_arm", Role::Read(|reader, node| reader.inside(ScopeKind::Block, node, |reader| pass_to_all(reader, node)))),
    ("constant_pattern", Role::Read(|reader, node| Some(type_or_constant(reader, first(node)?)))),
    ("declaration_expression declaration_pattern var_pattern recursive_pattern list_pattern catch_declaration
      parenthesized_variable_designation", Role::Read(pattern)),
    ("foreach_statement", Role::Read(for_each)),
    ("nullable_type", Role::Read(nullable)),
    ("query_expression", Role::Read(query)),
    ("from_clause join_clause let_clause join_into_clause", Role::Read(query_variable)),
    ("lambda_expression anonymous_method_expression", Role::Read(|reader, node| reader.lambda(node, |reader| declared::signature(reader, node)))),
    ("variable_declaration", Role::Read(declared::variables)),
    ("field_declaration event_field_declaration", Role::Read(|reader, node| declared::modified(reader, node, |reader| reader.read_but(node, &[])))),
    ("property_declaration event_declaration", Role::Read(declared::property)),
    ("class_declaration struct_declaration interface_declaration record_declaration enum_declaration delegate_declaration", Role::Read(declared::class)),
    ("enum_member_declaration", Role::Read(declared::enumerator)),
    ("method_declaration local_function_statement", Role::Read(declared::method)),
    ("constructor_declaration destructor_declaration", Role::Read(declared::constructor)),
    ("constructor_initializer", Role::Read(delegation)),
    ("indexer_declaration", Role::Read(|reader, node| reader.special_function(INDEX, node, |reader| declared::signature(reader, node)))),
    ("operator_declaration conversion_operator_declaration", Role::Read(|reader, node| reader.lambda(node, |reader| declared::signature(reader, node)))),
];

/// The last child, which may be the keyword `this`.
pub(super) fn operand(node: Node) -> Option<Node> {
    child(node, "this").or_else(|| last(node))
}

fn number(reader: &mut Reader, node: Node) -> Read {
    let text = reader.text(node).to_ascii_lowercase();
    let name = match (
        node.kind() == "real_literal",
        text.trim_start_matches(|letter| !"ulfm".contains(letter)),
    ) {
        (true, "f") => "float",
        (true, "m") => "decimal",
        (true, _) => "double",
        _ if text.ends_with("ul") => "ulong",
        _ if text.ends_with('l') => "long",
        _ if text.ends_with('u') => "uint",
        _ => "int",
    };
    Some(reader.builtin(name, &[]))
}

fn pass_to_all(reader: &mut Reader, node: Node) -> Read {
    children(node).into_iter().for_each(|part| _ = reader.pass_on(part));
    DONE
}

/// Types that differ in their number of type parameters are different, and so is what they are looked up by.
pub(super) fn generic_key(name: &str, parameters: usize) -> String {
    format!("{name}<{}>", ",".repeat(parameters.saturating_sub(1)))
}

/// A name, perhaps with type arguments, and perhaps a member of `of`.
fn named(reader: &mut Reader, of: Option<ExpressionId>, node: Node, is_called: bool) -> Read {
    let list = child(node, "type_argument_list");
    let name = if list.is_some() { first(node)? } else { node };
    let Some(list) = list.filter(|_| !is_called) else {
        let plain = match of {
            Some(of) => reader.member(of, name),
            None => reader.name(name),
        };
        return Some(list.map_or(plain, |list| reader.generic(plain, children(list))));
    };
    let commas = list.children(&mut list.walk()).filter(|part| part.kind() == ",").count();
    let (at, key) =
        (reader.range(name), reader.make_name(&generic_key(reader.text(name), commas + 1)));
    let base = reader.as_type(true, |reader| match of {
        Some(of) => reader.refer(at, Expression::Scoped { of, name: key }),
        None => reader.name_at(at, key),
    });
    Some(reader.generic(base, children(list)))
}

fn access(reader: &mut Reader, node: Node, is_called: bool) -> Read {
    let name = field(node, "name")?;
    let of = match field(node, "expression qualifier alias") {
        None => reader.subject,
        Some(alias) if node.kind() == "alias_qualified_name" && reader.text(alias) == "global" => {
            reader.package("")
        }
        Some(object)
            if reader.is_name(object) && !reader.in_type && node.kind() != "qualified_name" =>
        {
            reader.qualifier(object, name)
        }
        // No operator binds before a dot: the grammar has ended `is A.B or C.D`, or `await a?[0].B()`, too soon.
        Some(object)
            if is_among(
                object.kind(),
                "is_pattern_expression is_expression as_expression await_expression binary_expression cast_expression",
            ) =>
        {
            reader.read(object);
            UNKNOWN
        }
        Some(object) => reader.read(object),
    };
    named(reader, Some(of), name, is_called)
}

fn conditional_access(reader: &mut Reader, node: Node) -> Read {
    let of = reader.read(field(node, "condition"));
    Some(reader.with_subject(of, |reader| reader.read(last(node))))
}

fn element_binding(reader: &mut Reader, node: Node) -> Read {
    reader.read_all(node);
    Some(reader.derive(reader.subject, Expression::Indexed))
}

pub(super) fn arguments(list: Option<Node>) -> Vec<Given> {
    let given = |argument| Given {
        name: field(argument, "name"),
        ..operand(argument).unwrap_or(argument).into()
    };
    items(list).into_iter().map(given).collect()
}

fn call(reader: &mut Reader, node: Node) -> Read {
    let (function, given) = (field(node, "function")?, arguments(field(node, "arguments")));
    let callee = match function.kind() {
        // The grammar takes the pattern `var (low, high)` for a call.
        _ if reader.text(function).rsplit(' ').next() == Some("var") => {
            reader.read(function);
            return declare_all(reader, field(node, "arguments")?);
        }
        _ if reader.text(function) == "nameof" => {
            given.into_iter().for_each(|argument| _ = type_or_value(reader, argument.value));
            return Some(reader.builtin("string", &[]));
        }
        "generic_name" => named(reader, None, function, true)?,
        "member_access_expression" | "member_binding_expression" => access(reader, function, true)?,
        _ => reader.read(function),
    };
    Some(reader.call(callee, given))
}

fn type_or_value(reader: &mut Reader, node: Node) -> ExpressionId {
    let named = reader.read(node);
    reader.mark(named, UseKind::Read, Wanted::Any)
}

fn type_or_constant(reader: &mut Reader, node: Node) -> ExpressionId {
    if reader.is_name(node) { reader.pattern_name(node) } else { type_or_value(reader, node) }
}

fn creation(reader: &mut Reader, node: Node) -> Read {
    let given = arguments(child(node, "argument_list"));
    let made = match field(node, "type") {
        Some(typed) => {
            let typed = reader.read_type(typed);
            reader.construct(typed, given)
        }
        None => {
            let expected = reader.expectation();
            reader.construct_by(node.child(0)?, Expression::Held(expected), given)
        }
    };
    reader.read_expecting(child(node, "initializer_expression"), Expected::Like(made));
    Some(made)
}

fn set_member(reader: &mut Reader, of: ExpressionId, name: Node, value: Option<Node>) {
    let member = reader.key(of, name);
    reader.read_expecting(value, Expected::Like(member));
}

fn initializer(reader: &mut Reader, node: Node) -> Read {
    let whole = reader.expectation();
    let (settings, held): (Vec<Node>, Vec<Node>) = children(node).into_iter().partition(|part| {
        part.kind() == "assignment_expression"
            && field(*part, "left").is_some_and(|left| reader.is_name(left))
    });
    for setting in settings {
        set_member(reader, whole, field(setting, "left")?, field(setting, "right"));
    }
    reader.collection("[]", held)
}

fn copy_with(reader: &mut Reader, node: Node) -> Read {
    let original = reader.read(node.child(0));
    for setting in children_of(node, "with_initializer") {
        set_member(reader, original, first(setting)?, last(setting));
    }
    Some(original)
}

/// Its members are not followed, so a name in it may be any of them.
fn anonymous_object(reader: &mut Reader, node: Node) -> Read {
    let is_key = |part: &Node| part.next_sibling().is_some_and(|next| next.kind() == "=");
    let (keys, values): (Vec<Node>, Vec<Node>) = children(node).into_iter().partition(is_key);
    reader.read_each(values);
    reader.inside(ScopeKind::Object, node, |reader| {
        keys.into_iter().for_each(|key| _ = reader.variable(key, key, UNKNOWN))
    });
    DONE
}

/// `[Audit]` means `AuditAttribute`, or else `Audit`.
fn attribute(reader: &mut Reader, node: Node) -> Read {
    let written = field(node, "name")?;
    let plain = reader.read_type(written);
    let at = reader.range(field(written, "name").unwrap_or(written));
    let name = reader.make_name(&format!("{}Attribute", at.of(reader.whole_text())));
    let typed = match reader.expression(plain) {
        _ if at.of(reader.whole_text()).ends_with("Attribute") => plain,
        Expression::Name { .. } => reader.name_at(at, name),
        Expression::Scoped { of, .. } => reader.refer(at, Expression::Scoped { of, name }),
        _ => plain,
    };
    reader.construct(typed, arguments(child(node, "attribute_argument_list")));
    DONE
}

fn delegation(reader: &mut Reader, node: Node) -> Read {
    let word = child(node, "this base")?;
    let typed = if word.kind() == "this" { Expression::OwnType } else { Expression::Super };
    Some(reader.construct_by(word, typed(reader.scope), arguments(last(node))))
}

fn assignment(reader: &mut Reader, node: Node) -> Read {
    let (left, right) = (field(node, "left")?, field(node, "right"));
    if !is_among(left.kind(), "declaration_expression tuple_expression") {
        return Some(reader.assignment(left, right));
    }
    let value = reader.read(right);
    Some(reader.read_expecting(left, Expected::Like(value)))
}

fn type_of(reader: &mut Reader, node: Node) -> Read {
    reader.read_type(field(node, "type"));
    Some(reader.builtin("Type", &[]))
}

/// The first child is tested against the others.
fn matching(reader: &mut Reader, node: Node) -> Read {
    let tested = node.child(0)?;
    let subject = Expected::Like(reader.read(tested));
    for part in children(node).into_iter().filter(|&part| part != tested) {
        if node.kind() == "is_expression" {
            let named = reader.as_type(true, |reader| type_or_constant(reader, part));
            reader.mark(named, UseKind::Type, Wanted::Any);
        } else {
            reader.read_expecting(part, subject);
        }
    }
    Some(if node.kind() == "switch_expression" { UNKNOWN } else { reader.builtin("bool", &[]) })
}

fn switch(reader: &mut Reader, node: Node) -> Read {
    let subject = Expected::Like(reader.read(field(node, "value")));
    for section in items(field(node, "body")) {
        reader.read_expecting(section, subject);
    }
    DONE
}

/// Declares the variables of a pattern, which hold what its type or its place says.
fn pattern(reader: &mut Reader, node: Node) -> Read {
    let value = written_type(reader, field(node, "type")).unwrap_or_else(|| reader.expectation());
    let (names, is_split) =
        (fields(node, "name"), node.kind() == "parenthesized_variable_designation");
    let is_var = field(node, "type").is_some_and(|typed| reader.text(typed) == "var");
    for (position, part) in children(node).into_iter().enumerate() {
        let own = if is_split { reader.nth(value, position) } else { value };
        match part.kind() {
            _ if names.contains(&part) => _ = reader.local(part, part, Value::typed(own)),
            _ if field(node, "type") == Some(part) => {}
            _ if is_var && part.kind() == "positional_pattern_clause" => {
                _ = declare_all(reader, part)
            }
            "property_pattern_clause" => {
                children(part).into_iter().for_each(|test| _ = member_test(reader, value, test))
            }
            "parenthesized_variable_designation" => {
                _ = reader.read_expecting(part, Expected::Like(own))
            }
            _ => _ = reader.read(part),
        }
    }
    Some(value)
}

fn declare_all(reader: &mut Reader, names: Node) -> Read {
    leaves(names).into_iter().for_each(|name| _ = reader.local(name, name, UNKNOWN));
    DONE
}

fn member_test(reader: &mut Reader, of: ExpressionId, test: Node) -> Read {
    let path = first(test).filter(|&path| Some(path) != last(test))?;
    let member = leaves(path).into_iter().fold(of, |of, name| reader.member(of, name));
    Some(reader.read_expecting(last(test), Expected::Like(member)))
}

fn for_each(reader: &mut Reader, node: Node) -> Read {
    let (left, element) = (field(node, "left")?, reader.element_of(field(node, "right")?));
    reader.inside(ScopeKind::Block, node, |reader| {
        if reader.is_name(left) {
            let value = written_type(reader, field(node, "type")).unwrap_or(element);
            reader.variable(left, left, Value::typed(value));
        } else {
            reader.read_expecting(left, Expected::Like(element));
        }
        Some(reader.read(field(node, "body")))
    })
}

fn nullable(reader: &mut Reader, node: Node) -> Read {
    let typed = reader.read_last(node);
    Some(reader.derive(typed, Expression::Nullable))
}

/// A name between its clauses is the one that `into` declares.
fn query(reader: &mut Reader, node: Node) -> Read {
    reader.inside(ScopeKind::Block, node, |reader| {
        for part in children(node) {
            if reader.is_name(part) {
                reader.local(part, part, UNKNOWN);
            } else {
                reader.read(part);
            }
        }
    });
    DONE
}

fn query_variable(reader: &mut Reader, node: Node) -> Read {
    let (name, typed) = (field(node, "name")?, field(node, "type"));
    let mut rest = children(node).into_iter().filter(|&part| part != name && Some(part) != typed);
    let given = rest.next();
    let source = reader.read(given);
    let held = if node.kind() == "let_clause" {
        source
    } else {
        reader.derive(source, Expression::Element)
    };
    let value = written_type(reader, typed).unwrap_or(held);
    reader.local(name, given.unwrap_or(name), Value::typed(value));
    rest.for_each(|part| _ = reader.read(part));
    DONE
}
