//! What the nodes of its grammar mean for an outline.

use crate::syntax::Kind::{Function, Module, Type, Value};
use crate::syntax::Table;
use crate::syntax::nodes::child;
use crate::syntax::outline::LineClass::{Comment, Decorator, Docstring, Import};
use crate::syntax::outline::NodeRule;
use crate::syntax::outline::NodeRule::{Define, Is, IsIf, Wrapper};
use crate::syntax::outline::names::{self, Names, Site};

pub(super) const RULES: Table<NodeRule> = &[
    ("comment", IsIf(Docstring, names::is_shebang)),
    ("comment", Is(Comment)),
    ("function_definition method_declaration", Define(Function, names::named)),
    ("class_declaration", Define(Type, names::class)),
    ("interface_declaration trait_declaration enum_declaration", Define(Type, names::named)),
    ("namespace_definition", Define(Module, names::named)),
    ("const_element property_element enum_case", Define(Value, member)),
    ("property_promotion_parameter", Define(Value, promoted)),
    ("const_declaration property_declaration", Wrapper),
    ("attribute_list", Is(Decorator)),
    ("namespace_use_declaration", Is(Import)),
    (
        "expression_statement",
        IsIf(Import, |node, text| names::calls(node, text, "require require_once include_once")),
    ),
];

/// A property is named without its `$`.
fn member<'t, 'a>(site: Site<'t, 'a>) -> Names<'t, 'a> {
    let name = child(site.node, "name variable_name");
    site.found_at(name.map(|name| child(name, "name").unwrap_or(name)))
}

/// A constructor's parameter that declares a property.
fn promoted<'t, 'a>(site: Site<'t, 'a>) -> Names<'t, 'a> {
    site.found_field(site.field("name").and_then(|variable| variable.named_child(0)))
}
