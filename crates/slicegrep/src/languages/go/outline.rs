//! What the nodes of its grammar mean for an outline.

use tree_sitter::Node;

use crate::syntax::Kind::{Function, Type, Value};
use crate::syntax::Table;
use crate::syntax::nodes::field;
use crate::syntax::outline::LineClass::{Comment, Import};
use crate::syntax::outline::NodeRule;
use crate::syntax::outline::NodeRule::{Define, Is, Scope};
use crate::syntax::outline::names::{self, MAX_STEPS, NameNode, Names, Site};

pub(super) const RULES: Table<NodeRule> = &[
    ("comment", Is(Comment)),
    ("function_declaration method_elem", Define(Function, names::named)),
    ("method_declaration", Define(Function, method)),
    ("type_spec type_alias", Define(Type, names::named)),
    ("const_spec", Define(Value, names::constant)),
    ("var_spec field_declaration", Define(Value, names::named)),
    ("func_literal composite_literal", Scope),
    ("import_declaration package_clause", Is(Import)),
];

/// A method is owned by the type of its receiver.
fn method<'t, 'a>(site: Site<'t, 'a>) -> Names<'t, 'a> {
    let inner = |node: &Node<'t>| {
        if node.kind() == "pointer_type" { node.named_child(0) } else { field(*node, "type") }
    };
    let receiver = site.field("receiver").and_then(|list| list.named_child(0));
    let typed = std::iter::successors(receiver, inner).take(MAX_STEPS).last();
    let owner = typed.map_or("", |typed| site.text(typed));
    names::named(site).into_iter().map(|found| NameNode { owner, ..found }).collect()
}
