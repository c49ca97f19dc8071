//! What the nodes of the grammars of C and C++ refer to.

use tree_sitter::Node;

use super::declarations::{self as declared, Dialect};
use super::declarators::{pointer_to, unwrap};
use super::{classes, macros};
use crate::syntax::Table;
use crate::syntax::facts::reader::{DONE, Expected, Read, Reader, Role};
use crate::syntax::facts::{DeclarationKind, Expression, ExpressionId, ScopeKind, UNKNOWN};
use crate::syntax::nodes::{children, field, fields, first, has, items, last, leaves};

pub(super) const ROLES: Table<Role> = &[
    ("identifier", Role::Name),
    ("type_identifier", Role::TypeName),
    ("field_identifier", Role::Part),
    ("comment string_content system_lib_string", Role::Text),
    ("statement_identifier", Role::Skip),
    ("argument_list bitfield_clause case_statement do_statement expression_statement gnu_asm_input_operand
      gnu_asm_output_operand preproc_defined preproc_elif preproc_elifdef preproc_include
      subscript_designator subscript_range_designator", Role::Uses),
    ("compound_statement for_statement if_statement switch_statement while_statement", Role::Block),
    ("preproc_if preproc_ifdef", Role::Read(conditional)),
    ("comma_expression extension_expression parenthesized_expression unary_expression update_expression", Role::Inner),
    ("string_literal concatenated_string", Role::Read(string)),
    ("char_literal", Role::Literal("char")),
    ("true false", Role::Literal("bool")),
    ("sizeof_expression", Role::Literal("size_t")),
    ("primitive_type", Role::Primitive),
    ("null", Role::Null),
    ("subscript_expression", Role::Subscript),
    ("conditional_expression", Role::If),
    ("return_statement", Role::Return),
    ("assignment_expression", Role::Assignment),
    ("translation_unit", Role::Read(|reader, node| reader.file_in_package(node))),
    ("number_literal", Role::Read(number)),
    ("sized_type_specifier", Role::Read(sized)),
    ("type_descriptor", Role::Read(descriptor)),
    ("binary_expression", Role::Read(|reader, node| reader.binary(node, "bool"))),
    ("cast_expression compound_literal_expression", Role::Read(|reader, node| reader.cast(node, field(node, "type")))),
    ("pointer_expression", Role::Read(pointer)),
    ("field_expression", Role::Read(access)),
    ("offsetof_expression", Role::Read(offset)),
    ("call_expression", Role::Read(call)),
    ("initializer_list", Role::Read(initializer)),
    ("preproc_def preproc_function_def", Role::Read(macros::definition)),
    ("declaration field_declaration function_definition type_definition", Role::Read(|reader, node| declared::declare(reader, node, Dialect::C, &[]))),
    ("struct_specifier union_specifier enum_specifier", Role::Read(|reader, node| classes::specifier(reader, node, Dialect::C, &[]))),
];

pub(super) const CPP: Table<Role> = &[
    ("namespace_identifier", Role::TypeName),
    ("raw_string_content", Role::Text),
    ("co_return_statement co_yield_statement delete_expression fold_expression lambda_capture_specifier new_declarator
      noexcept parameter_pack_expansion static_assert_declaration subscript_argument_list throw_statement", Role::Uses),
    ("type_requirement throw_specifier", Role::Types),
    ("condition_clause dependent_name dependent_type trailing_return_type", Role::Inner),
    ("raw_string_literal", Role::Read(string)),
    ("decltype", Role::Read(|reader, node| Some(reader.as_type(false, |reader| reader.read_last(node))))),
    ("this", Role::Read(|reader, _| {
        let this = reader.this();
        Some(pointer_to(reader, this))
    })),
    ("qualified_identifier nested_namespace_specifier template_type template_function", Role::Read(|reader, node| path(reader, None, node))),
    ("new_expression", Role::Read(creation)),
    ("field_initializer", Role::Read(classes::field_initializer)),
    ("lambda_expression", Role::Read(declared::lambda)),
    ("lambda_capture_initializer", Role::Read(capture)),
    ("for_range_loop", Role::Read(|reader, node| reader.inside(ScopeKind::Block, node, |reader| for_each(reader, node)))),
    ("catch_clause", Role::Read(|reader, node| reader.inside(ScopeKind::Block, node, |reader| catch(reader, node)))),
    ("namespace_definition", Role::Read(namespace)),
    ("namespace_alias_definition", Role::Read(namespace_alias)),
    ("using_declaration", Role::Read(using)),
    ("friend_declaration", Role::Read(classes::friend)),
    ("declaration field_declaration function_definition type_definition alias_declaration template_declaration",
        Role::Read(|reader, node| declared::declare(reader, node, Dialect::Cpp, &[]))),
    ("class_specifier struct_specifier union_specifier enum_specifier", Role::Read(|reader, node| classes::specifier(reader, node, Dialect::Cpp, &[]))),
];

fn conditional(reader: &mut Reader, node: Node) -> Read {
    let read = |reader: &mut Reader| Some(reader.read_all(node));
    reader.each_declared(read, |declaration| declaration.is_conditional = true)
}

fn string(reader: &mut Reader, node: Node) -> Read {
    reader.read_all(node);
    let letter = reader.builtin("char", &[]);
    Some(pointer_to(reader, letter))
}

fn number(reader: &mut Reader, node: Node) -> Read {
    let name = if reader.text(node).contains('.') { "double" } else { "int" };
    Some(reader.builtin(name, &[]))
}

fn sized(reader: &mut Reader, node: Node) -> Read {
    reader.read_all(node);
    let name = reader.text(node).split_whitespace().collect::<Vec<_>>().join("_");
    Some(reader.builtin(&name, &[]))
}

fn descriptor(reader: &mut Reader, node: Node) -> Read {
    let typed = reader.read_type(field(node, "type"));
    let Some(declarator) = field(node, "declarator") else { return Some(typed) };
    let base = reader.derive(typed, Expression::Instance);
    Some(unwrap(reader, Some(declarator), base).value)
}

fn pointer(reader: &mut Reader, node: Node) -> Read {
    let operand = reader.read(field(node, "argument"));
    Some(if has(node, "&") {
        pointer_to(reader, operand)
    } else {
        reader.derive(operand, Expression::Pointee)
    })
}

/// A name with any qualifiers and template arguments, below `of`.
pub(super) fn path(reader: &mut Reader, of: Option<ExpressionId>, node: Node) -> Read {
    reader.nested(|reader| match node.kind() {
        "qualified_identifier" | "nested_namespace_specifier" => {
            let name = last(node)?;
            let outer = match first(node).filter(|&scope| scope != name) {
                Some(scope) => reader.as_type(true, |reader| path(reader, of, scope))?,
                None => of.unwrap_or_else(|| reader.package("")),
            };
            path(reader, Some(outer), name)
        }
        "template_type" | "template_function" | "template_method" => {
            let base = path(reader, of, field(node, "name")?)?;
            Some(reader.generic(base, items(field(node, "arguments"))))
        }
        "dependent_name" => path(reader, of, last(node)?),
        _ if let Some(of) = of
            && reader.is_name(node) =>
        {
            Some(reader.scoped(of, node))
        }
        _ => Some(reader.read(node)),
    })
}

fn access(reader: &mut Reader, node: Node) -> Read {
    let argument = field(node, "argument");
    let mut of = reader.read(argument);
    if argument.is_some_and(may_be_prefixed) {
        of = UNKNOWN;
    } else if has(node, "->") {
        of = reader.derive(of, Expression::Pointee);
    }
    let mut name = field(node, "field")?;
    name = if name.kind() == "dependent_name" { last(name)? } else { name };
    Some(match name.kind() {
        "field_identifier" => reader.member(of, name),
        "template_method" => {
            let method = reader.member(of, field(name, "name")?);
            reader.generic(method, items(field(name, "arguments")))
        }
        "destructor_name" => reader.read_type(first(name)),
        _ => reader.read(name),
    })
}

/// In `sizeof (a).b` and `(T)(a).b` the member is that of `a`, though the grammar gives it to the whole.
fn may_be_prefixed(node: Node) -> bool {
    let is_in_brackets = |part: Node| part.kind() == "parenthesized_expression";
    let is_name = |part: Node| matches!(part.kind(), "identifier" | "qualified_identifier");
    node.kind() == "sizeof_expression"
        || field(node, "function")
            .filter(|&part| is_in_brackets(part))
            .and_then(first)
            .is_some_and(is_name)
}

fn offset(reader: &mut Reader, node: Node) -> Read {
    let of = reader.typed(field(node, "type"));
    reader.member(of, field(node, "member")?);
    DONE
}

fn call(reader: &mut Reader, node: Node) -> Read {
    let (function, arguments) = (field(node, "function")?, items(field(node, "arguments")));
    let name = reader.text(field(function, "name").unwrap_or(function));
    if function.kind() == "template_function" && name.ends_with("_cast") {
        reader.name(field(function, "name")?);
        reader.read_each(arguments);
        return Some(reader.typed(field(function, "arguments").and_then(first)));
    }
    macros::doubt_arguments(reader, name, &arguments);
    let callee = reader.read(function);
    if let Some(member) = macros::field_behind_type(reader.text(node)) {
        return reader.inside(ScopeKind::Block, node, |reader| {
            reader.hide(member);
            Some(reader.call(callee, arguments))
        });
    }
    if macros::may_define(name) {
        return reader.maybe_defining(|reader| Some(reader.call(callee, arguments)));
    }
    Some(reader.call(callee, arguments))
}

fn creation(reader: &mut Reader, node: Node) -> Read {
    let (typed, arguments) = (field(node, "type")?, field(node, "arguments"));
    let named = reader.read_type(typed);
    let made = reader.construct(named, items(arguments));
    reader.read_but(node, &[Some(typed), arguments]);
    Some(pointer_to(reader, made))
}

fn initializer(reader: &mut Reader, node: Node) -> Read {
    let whole = reader.expectation();
    let element = reader.derive(whole, Expression::Element);
    for item in children(node) {
        let designators = fields(item, "designator");
        let mut place = if designators.is_empty() { element } else { whole };
        for designator in designators {
            place = match designator.kind() {
                "field_designator" => reader.key(place, first(designator)?),
                "field_identifier" => reader.key(place, designator),
                _ => {
                    reader.read(designator);
                    reader.derive(place, Expression::Element)
                }
            };
        }
        let value =
            if item.kind() == "initializer_pair" { field(item, "value") } else { Some(item) };
        reader.read_expecting(value, Expected::Like(place));
    }
    Some(whole)
}

fn capture(reader: &mut Reader, node: Node) -> Read {
    let value = reader.read(field(node, "right"));
    reader.local(field(node, "left")?, node, value);
    DONE
}

fn for_each(reader: &mut Reader, node: Node) -> Read {
    reader.read(field(node, "initializer"));
    let (all, declarator) = (field(node, "right")?, field(node, "declarator"));
    let element = reader.element_of(all);
    let typed = declared::written_type(reader, node);
    let declared = unwrap(reader, declarator, typed.unwrap_or(UNKNOWN));
    declared::bind(
        reader,
        declared.name?,
        all,
        if typed.is_some() { declared.value } else { element },
    );
    Some(reader.read(field(node, "body")))
}

fn catch(reader: &mut Reader, node: Node) -> Read {
    for caught in items(field(node, "parameters")) {
        let typed = reader.typed(field(caught, "type"));
        let declared = unwrap(reader, field(caught, "declarator"), typed);
        declared.name.map(|name| declared::bind(reader, name, caught, declared.value));
    }
    Some(reader.read(field(node, "body")))
}

/// What is in a namespace without a name is private, and what is in an inline one is in the one around it.
fn namespace(reader: &mut Reader, node: Node) -> Read {
    let body = field(node, "body");
    let Some(name) = field(node, "name") else {
        return reader.each_declared(
            |reader| Some(reader.read(body)),
            |declaration| declaration.is_private = true,
        );
    };
    let path = reader.package_name(name);
    reader.within(reader.scope, |reader| {
        if has(node, "inline") {
            let around = reader.current().path.unwrap_or_default();
            let around = reader.add(Expression::Package(around));
            reader.link(name, node, DeclarationKind::Export, around);
        } else {
            reader.open_namespace(&path, reader.range(node));
        }
        Some(reader.read(body))
    })
}

fn namespace_alias(reader: &mut Reader, node: Node) -> Read {
    let namespace = reader.importing(|reader| Some(reader.read_type(last(node))))?;
    reader.link(field(node, "name")?, node, DeclarationKind::Import, namespace);
    DONE
}

fn using(reader: &mut Reader, node: Node) -> Read {
    let (named, is_namespace) = (last(node)?, has(node, "namespace enum"));
    let imported = reader
        .importing(|reader| Some(reader.as_type(is_namespace, |reader| reader.read(named))))?;
    if is_namespace {
        reader.current().wildcards.push(imported);
    } else if !reader.current().kind.has_members() {
        reader.link(leaves(named).pop()?, node, DeclarationKind::Import, imported);
    }
    DONE
}
