//! What the nodes of its grammar mean for an outline.

use tree_sitter::Node;

use crate::syntax::Kind::{Block, Function, Macro, Module, Type, Value};
use crate::syntax::Table;
use crate::syntax::nodes::field;
use crate::syntax::outline::LineClass::{Comment, Decorator, Docstring, Import};
use crate::syntax::outline::NodeRule;
use crate::syntax::outline::NodeRule::{Define, Hides, Is, IsIf};
use crate::syntax::outline::names::{self, Names, Site};

pub(super) const RULES: Table<NodeRule> = &[
    ("line_comment", IsIf(Docstring, is_inner_comment)),
    ("line_comment block_comment", Is(Comment)),
    ("function_item function_signature_item", Define(Function, names::named)),
    ("struct_item enum_item union_item trait_item", Define(Type, names::named)),
    ("type_item associated_type", Define(Type, names::named)),
    ("mod_item", Define(Module, names::named)),
    ("impl_item", Define(Block, implementation)),
    ("const_item static_item", Define(Value, names::constant)),
    ("field_declaration enum_variant", Define(Value, names::named)),
    ("macro_definition", Define(Macro, names::named)),
    ("macro_definition macro_invocation", Hides),
    ("attribute_item", Is(Decorator)),
    ("use_declaration", Define(Value, renamed)),
    ("use_declaration extern_crate_declaration", Is(Import)),
];

fn implementation<'t, 'a>(site: Site<'t, 'a>) -> Names<'t, 'a> {
    site.found_at(
        site.field("type").map(|typed| names::innermost(typed, "type name trait element")),
    )
}

/// `pub use a as b`
fn renamed<'t, 'a>(site: Site<'t, 'a>) -> Names<'t, 'a> {
    if !site.text(site.node).starts_with("pub") {
        return Vec::new();
    }
    names::aliases(site, "use_as_clause use_list scoped_use_list", |node| field(node, "alias"))
}

/// `//!` says nothing of the definition below it.
fn is_inner_comment(node: Node, text: &str) -> bool {
    names::starts_with(node, text, &["//!"])
}
