//! Elixir.

use tree_sitter::Node;

use crate::languages::language::Language;
use crate::syntax::Kind::{Block, Function};
use crate::syntax::facts::reader::Role;
use crate::syntax::lexicon::Lexicon;
use crate::syntax::nodes::child;
use crate::syntax::outline::LineClass::{Comment, Decorator, Docstring, Import};
use crate::syntax::outline::NodeRule;
use crate::syntax::outline::NodeRule::{Define, Is, IsIf};
use crate::syntax::outline::names::{self, NameNode, Names, Site};
use crate::syntax::{Grammar, Kind, Syntax, Table};

pub(super) static LANGUAGES: [Language; 1] =
    [Language::code("ex exs", Syntax::Grammar(&Lexicon::HASHES, &GRAMMAR))];

static GRAMMAR: Grammar =
    Grammar::new(|| tree_sitter_elixir::LANGUAGE.into(), &[OUTLINE], &[ROLES]).with_bodies("block");

/// Enough to tell a use of a name from what may define it.
const ROLES: Table<Role> = &[
    ("identifier alias", Role::Name),
    ("comment quoted_content", Role::Text),
    ("arguments block body do_block dot interpolation struct", Role::Uses),
    ("binary_operator", Role::UsesIn("right")),
    ("pair", Role::UsesIn("value")),
    ("unary_operator", Role::UsesIn("operand")),
];

const OUTLINE: Table<NodeRule> = &[
    ("comment", IsIf(Docstring, names::is_shebang)),
    ("comment", Is(Comment)),
    ("unary_operator", IsIf(Decorator, is_annotation)),
    ("call", IsIf(Import, is_import)),
    ("call", Define(Function, definition)),
    ("call", Define(Block, test_block)),
];

fn is_annotation(node: Node, text: &str) -> bool {
    names::starts_with(node, text, &["@doc", "@spec", "@impl", "@tag", "@deprecated"])
}

fn is_import(node: Node, text: &str) -> bool {
    names::starts_with(node, text, &["alias ", "import ", "require ", "use "])
}

/// Every definition is a call of a macro.
fn definition<'t, 'a>(site: Site<'t, 'a>) -> Names<'t, 'a> {
    let Some(target) = site.field("target") else { return Vec::new() };
    let kind = match site.text(target) {
        "def" | "defp" | "defguard" | "defguardp" | "defdelegate" => Kind::Function,
        "defmacro" | "defmacrop" => Kind::Macro,
        "defmodule" => Kind::Module,
        "defprotocol" => Kind::Type,
        "defimpl" => Kind::Block,
        _ if site.parent.kind() == "unary_operator"
            && site.text(site.parent).starts_with('@')
            && !site.local =>
        {
            let is_set =
                child(site.node, "arguments").is_some() && site.text(target) != "moduledoc";
            return Site { kind: Kind::Value, ..site }.found_whole(is_set.then_some(target));
        }
        _ => return Vec::new(),
    };
    let head = child(site.node, "arguments").and_then(|list| list.named_child(0));
    let inner =
        |node: &Node<'t>| node.child_by_field_name("left").or(node.child_by_field_name("target"));
    let name = std::iter::successors(head, inner).take(4).last();
    name.map(|at| NameNode { kind, declaration: false, ..site.found(at) }).into_iter().collect()
}

fn test_block<'t, 'a>(site: Site<'t, 'a>) -> Names<'t, 'a> {
    names::test_block(
        site,
        site.field("target"),
        child(site.node, "arguments"),
        child(site.node, "do_block"),
    )
}
