//! What the nodes of its grammar mean for an outline.

use crate::syntax::Kind::{Function, Type, Value};
use crate::syntax::outline::LineClass::{Comment, Decorator, Import};
use crate::syntax::outline::NodeRule;
use crate::syntax::outline::NodeRule::{Define, Is, Scope};
use crate::syntax::outline::names::{self, Names, Site};
use crate::syntax::{Kind, Table};

pub(super) const RULES: Table<NodeRule> = &[
    ("comment multiline_comment", Is(Comment)),
    ("function_declaration protocol_function_declaration", Define(Function, names::named)),
    (
        "init_declaration deinit_declaration",
        Define(Function, |site| site.found_in_child("init deinit subscript")),
    ),
    (
        "subscript_declaration",
        Define(Function, |site| site.found_in_child("init deinit subscript")),
    ),
    ("class_declaration", Define(Type, type_or_extension)),
    ("protocol_declaration typealias_declaration", Define(Type, names::named)),
    ("associatedtype_declaration", Define(Type, names::named)),
    ("property_declaration protocol_property_declaration", Define(Value, values)),
    ("enum_entry", Define(Value, values)),
    ("statements", Scope),
    ("attribute", Is(Decorator)),
    ("import_declaration", Is(Import)),
];

fn type_or_extension<'t, 'a>(site: Site<'t, 'a>) -> Names<'t, 'a> {
    let extends = site.field("declaration_kind").is_some_and(|at| at.kind() == "extension");
    names::class(Site { kind: if extends { Kind::Block } else { site.kind }, ..site })
}

/// The field `name` also holds types.
fn values<'t, 'a>(site: Site<'t, 'a>) -> Names<'t, 'a> {
    let mut cursor = site.node.walk();
    let names = site.node.children_by_field_name("name", &mut cursor);
    names
        .filter(|at| at.is_named() && !at.kind().ends_with("_type"))
        .map(|at| site.found(names::innermost(at, "bound_identifier")))
        .collect()
}
