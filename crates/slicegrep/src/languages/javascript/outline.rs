//! What the nodes of its grammar mean for an outline.

use tree_sitter::Node;

use crate::syntax::Kind::{Block, Function, Module, Type, Value};
use crate::syntax::nodes::{child, children, field};
use crate::syntax::outline::LineClass::{Comment, Decorator, Import};
use crate::syntax::outline::NodeRule::{Define, Is, IsIf, Scope, Wrapper};
use crate::syntax::outline::names::{self, MAX_STEPS, NameNode, Names, Site};
use crate::syntax::outline::{MAX_NAME, NodeRule, is_word};
use crate::syntax::{Kind, Table};

pub(super) const RULES: Table<NodeRule> = &[
    ("comment", Is(Comment)),
    ("function_declaration generator_function_declaration", Define(Function, names::named)),
    ("method_definition function_signature", Define(Function, names::named)),
    ("method_signature abstract_method_signature", Define(Function, names::named)),
    ("class_declaration abstract_class_declaration", Define(Type, names::class)),
    ("interface_declaration enum_declaration type_alias_declaration", Define(Type, names::named)),
    ("internal_module module", Define(Module, names::named)),
    ("variable_declarator field_definition public_field_definition", Define(Value, bound)),
    ("property_signature enum_assignment", Define(Value, names::named)),
    ("property_identifier", Define(Value, bare_enum_member)),
    ("pair assignment_expression", Define(Value, attached)),
    (
        "assignment_expression required_parameter optional_parameter",
        Define(Value, constructor_field),
    ),
    ("export_statement", Define(Value, renamed)),
    ("function_expression arrow_function generator_function class", Define(Block, default_export)),
    ("function_expression", Define(Function, function_expression)),
    ("call_expression", Define(Block, test_call)),
    ("import_statement", Is(Import)),
    ("export_statement lexical_declaration variable_declaration", IsIf(Import, loads_module)),
    ("export_statement lexical_declaration variable_declaration", Wrapper),
    ("statement_block for_statement formal_parameters type_arguments type_parameters", Scope),
    ("arguments arrow_function type_annotation as_expression satisfies_expression", Scope),
    ("decorator", Is(Decorator)),
];

/// The definition of `at` as `value`, which may make it a function or a class.
fn holding<'t, 'a>(site: Site<'t, 'a>, at: Node<'t>, value: Option<Node<'t>>) -> NameNode<'t, 'a> {
    // In `a = b = function`, `a` is a function too, and encloses `b` without owning it.
    let is_chain = |value: &Node| value.kind() == "assignment_expression";
    let owns = !value.is_some_and(|value| is_chain(&value));
    let next = |value: &Node<'t>| value.child_by_field_name("right").filter(|_| is_chain(value));
    let value = std::iter::successors(value, next).take(MAX_STEPS).last();
    // `useCallback(() => {...})` and `memo(function () {...})` still make a function.
    let wrapped = |call: &Node<'t>| {
        let callee =
            call.child_by_field_name("function").map(|name| site.text(name)).unwrap_or_default();
        let is_wrapper = ["useCallback", "memo", "forwardRef", "debounce", "throttle"]
            .iter()
            .any(|wrapper| callee.rsplit('.').next() == Some(wrapper));
        call.child_by_field_name("arguments").filter(|_| is_wrapper)?.named_child(0)
    };
    let value = value.as_ref().and_then(wrapped).or(value);
    let kind = match value.map(|value| value.kind()) {
        Some("arrow_function" | "function_expression" | "generator_function") => Kind::Function,
        Some("class") => Kind::Type,
        _ => return site.found(at),
    };
    NameNode {
        kind,
        owns,
        body: value.and_then(|v| v.child_by_field_name("body")),
        ..site.found(at)
    }
}

/// Variables and fields.
fn bound<'t, 'a>(site: Site<'t, 'a>) -> Names<'t, 'a> {
    let name = site.field("name property");
    if let Some(pattern) = name.filter(|at| at.kind().ends_with("_pattern")) {
        return names::unpacked(
            site,
            pattern,
            "identifier shorthand_property_identifier_pattern",
            pattern_parts,
        );
    }
    name.map(|at| holding(site, at, site.field("value"))).into_iter().collect()
}

fn pattern_parts(pattern: Node) -> Vec<Node> {
    match pattern.kind() {
        "pair_pattern" | "assignment_pattern" | "object_assignment_pattern" => {
            Vec::from_iter(field(pattern, "value left"))
        }
        "object_pattern" | "array_pattern" | "rest_pattern" => children(pattern),
        _ => Vec::new(),
    }
}

/// `this.name = ...`, and a constructor's parameter that declares a field.
fn constructor_field<'t, 'a>(site: Site<'t, 'a>) -> Names<'t, 'a> {
    let is_on_this =
        |left: &Node| matches!(site.text(*left).rsplit_once('.'), Some(("self" | "this", _)));
    let name = match site.field("left") {
        Some(left) => Some(left).filter(is_on_this),
        None => child(site.node, "accessibility_modifier readonly").and(site.field("pattern")),
    };
    let is_function = site.field("right").is_some_and(|value| value.kind().contains("function"));
    site.found_field(name.filter(|_| !is_function))
}

/// `export { a as b }`
fn renamed<'t, 'a>(site: Site<'t, 'a>) -> Names<'t, 'a> {
    let alias = |node: Node<'t>| {
        let name = if node.kind() == "namespace_export" {
            node.named_child(0)
        } else {
            field(node, "alias")
        };
        name.filter(|name| site.text(*name) != "default")
    };
    names::aliases(site, "export_clause export_specifier namespace_export", alias)
}

/// `export default function () {}`, which has no other name.
fn default_export<'t, 'a>(site: Site<'t, 'a>) -> Names<'t, 'a> {
    let is_bare = site.parent.kind() == "export_statement" && site.field("name").is_none();
    let kind = if site.node.kind() == "class" { Kind::Type } else { Kind::Function };
    let word = is_bare.then(|| child(site.parent, "default")).flatten();
    word.map(|at| NameNode { kind, owns: false, ..site.found(at) }).into_iter().collect()
}

/// `key: function`, `a.b = function` and `exports.name = value`.
fn attached<'t, 'a>(site: Site<'t, 'a>) -> Names<'t, 'a> {
    let value = site.field("value").or_else(|| site.field("right"));
    let name = site.field("key").or_else(|| site.field("left"));
    // The left of an assignment can be any expression, of any length.
    let name =
        name.filter(|at| at.kind() != "subscript_expression" && at.byte_range().len() <= MAX_NAME);
    let Some(mut found) = name.map(|at| holding(site, at, value)) else { return Vec::new() };
    if site.text(found.at) == "module.exports" {
        let own = value.and_then(|value| value.child_by_field_name("name"));
        found.name = own.map_or("", |own| site.text(own));
    }
    if !found.owner.bytes().all(|byte| is_word(byte) || byte == b'.') {
        found.owner = "";
    }
    let one_line = site.node.start_position().row == site.node.end_position().row;
    let wanted = match found.kind {
        Kind::Value => found.owner.ends_with("exports") || found.owner.ends_with("prototype"),
        // A short callback among a call's options is no method.
        _ => !(site.local && one_line && site.node.kind() == "pair"),
    };
    Some(found).filter(|found| wanted && !found.name.is_empty()).into_iter().collect()
}

/// A named function that is passed or returned. One that is assigned goes by that name.
fn function_expression<'t, 'a>(site: Site<'t, 'a>) -> Names<'t, 'a> {
    match site.parent.kind() {
        "variable_declarator" | "pair" | "assignment_expression" => Vec::new(),
        _ => names::named(site),
    }
}

fn bare_enum_member<'t, 'a>(site: Site<'t, 'a>) -> Names<'t, 'a> {
    (site.parent.kind() == "enum_body").then(|| site.found(site.node)).into_iter().collect()
}

/// `it("title", ...)`, also as `it.only(...)` and `it.each(...)(...)`.
fn test_call<'t, 'a>(site: Site<'t, 'a>) -> Names<'t, 'a> {
    let code = site.text(site.node);
    let callee = &code.as_bytes()[..code.bytes().take(9).take_while(|&byte| is_word(byte)).count()];
    if !matches!(callee, b"describe" | b"it" | b"test" | b"suite") {
        return Vec::new();
    }
    let arguments = site.field("arguments").filter(|list| list.named_child_count() > 1);
    let title = arguments.and_then(|list| list.named_child(0));
    let title = title.filter(|at| matches!(at.kind(), "string" | "template_string"));
    let block = |at| NameNode { owns: false, test: true, ..site.found(at) };
    title.map(block).into_iter().collect()
}

/// `export ... from` and `const name = require(...)`.
fn loads_module(node: Node, text: &str) -> bool {
    let value = node.named_child(0).and_then(|first| first.child_by_field_name("value"));
    node.child_by_field_name("source").is_some()
        || value.is_some_and(|at| names::calls(at, text, "require"))
}
