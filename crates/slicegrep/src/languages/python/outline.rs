//! What the nodes of its grammar mean for an outline.

use tree_sitter::Node;

use crate::syntax::Kind::{Function, Type, Value};
use crate::syntax::Table;
use crate::syntax::outline::LineClass::{Comment, Decorator, Docstring, Import};
use crate::syntax::outline::NodeRule;
use crate::syntax::outline::NodeRule::{Define, Is, IsIf};
use crate::syntax::outline::names::{self, Names, Site};

pub(super) const RULES: Table<NodeRule> = &[
    ("comment", IsIf(Docstring, names::is_shebang)),
    ("comment", Is(Comment)),
    ("function_definition", Define(Function, names::named)),
    ("class_definition", Define(Type, names::named)),
    ("type_alias_statement", Define(Type, assigned)),
    ("assignment", Define(Value, assigned)),
    ("assignment", Define(Value, attribute_of_self)),
    ("expression_statement", IsIf(Docstring, is_lone_string)),
    ("decorator", Is(Decorator)),
    ("import_statement import_from_statement future_import_statement", Is(Import)),
];

fn assigned<'t, 'a>(site: Site<'t, 'a>) -> Names<'t, 'a> {
    names::assigned(
        site,
        "identifier type",
        "pattern_list tuple_pattern list_pattern list_splat_pattern",
    )
}

/// `self.name = ...`
fn attribute_of_self<'t, 'a>(site: Site<'t, 'a>) -> Names<'t, 'a> {
    let is_on_self = |left: &Node| matches!(site.text(*left).rsplit_once('.'), Some(("self", _)));
    site.found_field(site.field("left").filter(is_on_self))
}

fn is_lone_string(node: Node, _: &str) -> bool {
    node.child_count() == 1 && node.child(0).is_some_and(|child| child.kind() == "string")
}
