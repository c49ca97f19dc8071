//! What the nodes of its grammar mean for an outline.

use tree_sitter::Node;

use crate::syntax::Kind::{Block, Function, Module, Type, Value};
use crate::syntax::Table;
use crate::syntax::outline::LineClass::{Comment, Docstring, Import};
use crate::syntax::outline::NodeRule;
use crate::syntax::outline::NodeRule::{Define, Is, IsIf, Scope};
use crate::syntax::outline::names::{self, NameNode, Names, Site};

pub(super) const RULES: Table<NodeRule> = &[
    ("comment", IsIf(Docstring, names::is_shebang)),
    ("comment", Is(Comment)),
    ("method singleton_method", Define(Function, names::never_declaration)),
    ("class", Define(Type, names::named)),
    ("module", Define(Module, names::never_declaration)),
    ("assignment", Define(Value, assigned)),
    ("call", IsIf(Import, |node, text| names::calls(node, text, "require require_relative"))),
    ("call alias", Define(Function, accessors)),
    ("call", Define(Block, test_block)),
    ("block do_block", Scope),
];

fn assigned<'t, 'a>(site: Site<'t, 'a>) -> Names<'t, 'a> {
    names::assigned(
        site,
        "identifier constant",
        "left_assignment_list destructured_left_assignment rest_assignment",
    )
}

/// `attr_reader :a, :b`, `alias new old` and the like.
fn accessors<'t, 'a>(site: Site<'t, 'a>) -> Names<'t, 'a> {
    let most = match site.field("method").map_or("alias", |name| site.text(name)) {
        "attr_reader" | "attr_writer" | "attr_accessor" => usize::MAX,
        "alias" | "alias_method" | "define_method" | "scope" => 1,
        _ => return Vec::new(),
    };
    let list = site.field("arguments").unwrap_or(site.node);
    let is_name = |node: &Node| node.kind() == "simple_symbol" || site.node.kind() == "alias";
    let found = |at| NameNode { declaration: false, body: None, ..site.found(at) };
    list.named_children(&mut list.walk()).take(most).filter(is_name).map(found).collect()
}

fn test_block<'t, 'a>(site: Site<'t, 'a>) -> Names<'t, 'a> {
    names::test_block(site, site.field("method"), site.field("arguments"), site.field("block"))
}
