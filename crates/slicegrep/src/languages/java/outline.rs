//! What the nodes of its grammar mean for an outline.

use crate::syntax::Kind::{Function, Module, Type, Value};
use crate::syntax::Table;
use crate::syntax::outline::LineClass::{Comment, Decorator, Import};
use crate::syntax::outline::NodeRule;
use crate::syntax::outline::NodeRule::{Define, Is, Scope, Wrapper};
use crate::syntax::outline::names::{self};

pub(super) const RULES: Table<NodeRule> = &[
    ("line_comment block_comment", Is(Comment)),
    ("method_declaration annotation_type_element_declaration", Define(Function, names::named)),
    ("constructor_declaration compact_constructor_declaration", Define(Function, names::named)),
    ("class_declaration", Define(Type, names::class)),
    ("interface_declaration enum_declaration", Define(Type, names::named)),
    ("record_declaration annotation_type_declaration", Define(Type, names::named)),
    ("module_declaration", Define(Module, names::named)),
    ("variable_declarator enum_constant", Define(Value, names::named)),
    ("formal_parameters", Define(Value, |site| names::components(site, "record_declaration"))),
    ("field_declaration constant_declaration", Wrapper),
    ("block", Scope),
    ("annotation marker_annotation", Is(Decorator)),
    ("import_declaration package_declaration", Is(Import)),
];
