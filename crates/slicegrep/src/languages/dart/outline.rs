//! What the nodes of its grammar mean for an outline.

use tree_sitter::Node;

use crate::syntax::Kind::{Block, Function, Type, Value};
use crate::syntax::Table;
use crate::syntax::nodes::child_where;
use crate::syntax::outline::LineClass::{Comment, Decorator, Import};
use crate::syntax::outline::NodeRule;
use crate::syntax::outline::NodeRule::{Define, Is, Scope};
use crate::syntax::outline::names::{self, Names, Site};

pub(super) const RULES: Table<NodeRule> = &[
    ("comment block_comment documentation_comment", Is(Comment)),
    (
        "function_declaration method_declaration local_function_declaration",
        Define(Function, function),
    ),
    ("getter_declaration setter_declaration declaration", Define(Function, function)),
    ("class_declaration", Define(Type, names::class)),
    ("mixin_declaration enum_declaration", Define(Type, names::named)),
    (
        "extension_type_declaration",
        Define(Type, |site| {
            site.found_whole(site.field("name").and_then(|name| name.named_child(0)))
        }),
    ),
    ("extension_declaration", Define(Block, names::named)),
    ("type_alias", Define(Type, |site| site.found_in_child("identifier type_identifier"))),
    ("static_final_declaration initialized_identifier enum_entry", Define(Value, names::named)),
    ("block", Scope),
    ("annotation", Is(Decorator)),
    ("import_or_export", Is(Import)),
];

/// The name is the last one in the signature: `empty` in `Walk.empty()`.
fn function<'t, 'a>(site: Site<'t, 'a>) -> Names<'t, 'a> {
    let inner = |node: &Node<'t>| child_where(*node, |kind| kind.ends_with("_signature"));
    let signature = std::iter::successors(inner(&site.node), inner).take(3).last();
    let name =
        signature.and_then(|head| head.children_by_field_name("name", &mut head.walk()).last());
    name.map(|at| site.found(at)).into_iter().collect()
}
