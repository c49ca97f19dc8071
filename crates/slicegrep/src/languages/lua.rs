//! Lua.

use tree_sitter::Node;

use crate::languages::language::Language;
use crate::syntax::Kind::{Function, Value};
use crate::syntax::facts::reader::{Read, Reader, Role};
use crate::syntax::lexicon::{DOUBLE, Lexicon, SINGLE, comment, raw};
use crate::syntax::nodes::{child, field};
use crate::syntax::outline::LineClass::Comment;
use crate::syntax::outline::NodeRule;
use crate::syntax::outline::NodeRule::{Define, Is, Scope, Wrapper};
use crate::syntax::outline::names::{self, NameNode, Names, Site};
use crate::syntax::{Grammar, Kind, Syntax, Table};

pub(super) static LANGUAGES: [Language; 1] =
    [Language::code("lua luau", Syntax::Grammar(&LEXICON, &GRAMMAR))];

const LEXICON: Lexicon = Lexicon {
    quotes: &[comment("--[[", "]]"), comment("--", ""), raw(None, "[[", "]]"), DOUBLE, SINGLE],
    ..Lexicon::BARE
};

static GRAMMAR: Grammar =
    Grammar::new(|| tree_sitter_lua::LANGUAGE.into(), &[OUTLINE], &[ROLES]).with_bodies("block");

/// Enough to tell a use of a name from what may define it.
const ROLES: Table<Role> = &[
    ("identifier", Role::Name),
    ("comment string_content", Role::Text),
    (
        "arguments binary_expression bracket_index_expression expression_list parenthesized_expression unary_expression",
        Role::Uses,
    ),
    ("elseif_statement if_statement repeat_statement while_statement", Role::UsesIn("condition")),
    ("dot_index_expression method_index_expression", Role::UsesIn("table")),
    ("field", Role::UsesIn("value")),
    ("function_call", Role::Read(call)),
];

const OUTLINE: Table<NodeRule> = &[
    ("comment", Is(Comment)),
    ("function_declaration", Define(Function, names::never_declaration)),
    ("assignment_statement field", Define(Value, value)),
    ("variable_declaration", Wrapper),
    ("block", Scope),
];

/// `name = value`. In a table, only a function counts.
fn value<'t, 'a>(site: Site<'t, 'a>) -> Names<'t, 'a> {
    let first = |kind: &str| child(site.node, kind).and_then(|list| list.named_child(0));
    let (name, value) = (
        site.field("name").or(first("variable_list")),
        site.field("value").or(first("expression_list")),
    );
    let function = value.filter(|value| value.kind() == "function_definition");
    let name = name.filter(|name| {
        name.kind() != "bracket_index_expression"
            && (function.is_some() || site.node.kind() != "field")
    });
    let kind = if function.is_some() { Kind::Function } else { Kind::Value };
    name.map(|at| NameNode {
        kind,
        body: function.and_then(|function| function.child_by_field_name("body")),
        ..site.found(at)
    })
    .into_iter()
    .collect()
}

/// A field that is called is used, wherever it is set.
fn call(reader: &mut Reader, node: Node) -> Read {
    field(field(node, "name")?, "field method")
        .filter(|&name| reader.is_name(name))
        .map(|name| reader.name(name));
    reader.read_but(node, &[])
}
