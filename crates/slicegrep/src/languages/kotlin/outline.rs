//! What the nodes of its grammar mean for an outline.

use crate::syntax::Kind::{Function, Type, Value};
use crate::syntax::Table;
use crate::syntax::nodes::child;
use crate::syntax::outline::LineClass::{Comment, Decorator, Import};
use crate::syntax::outline::NodeRule;
use crate::syntax::outline::NodeRule::{Define, Is, Scope};
use crate::syntax::outline::names::{self, NameNode, Names, Site};

pub(super) const RULES: Table<NodeRule> = &[
    ("line_comment block_comment", Is(Comment)),
    ("function_declaration", Define(Function, function)),
    ("secondary_constructor", Define(Function, |site| site.found_in_child("constructor"))),
    ("class_declaration", Define(Type, names::class)),
    ("object_declaration companion_object", Define(Type, names::named)),
    ("type_alias", Define(Type, first_name)),
    ("property_declaration enum_entry class_parameter", Define(Value, first_name)),
    ("block lambda_literal", Scope),
    ("annotation", Is(Decorator)),
    ("import package_header", Is(Import)),
];

/// An extension function is owned by the type that it extends.
fn function<'t, 'a>(site: Site<'t, 'a>) -> Names<'t, 'a> {
    let Some(found) = names::named(site).pop() else { return Vec::new() };
    let receiver = child(site.node, "user_type");
    let receiver = receiver.filter(|at| at.start_byte() < found.at.start_byte());
    vec![NameNode { owner: receiver.map_or("", |at| site.text(at)), ..found }]
}

fn first_name<'t, 'a>(site: Site<'t, 'a>) -> Names<'t, 'a> {
    if site.node.kind() == "class_parameter" && child(site.node, "val var").is_none() {
        return Vec::new();
    }
    let name = child(site.node, "identifier variable_declaration");
    site.found_at(name.map(|name| child(name, "identifier").unwrap_or(name)))
}
