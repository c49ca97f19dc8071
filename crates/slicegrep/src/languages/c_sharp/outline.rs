//! What the nodes of its grammar mean for an outline.

use crate::syntax::Kind::{Function, Module, Type, Value};
use crate::syntax::Table;
use crate::syntax::outline::LineClass::{Comment, Decorator, Docstring, Import};
use crate::syntax::outline::NodeRule;
use crate::syntax::outline::NodeRule::{Define, Is, IsIf, Scope, Wrapper};
use crate::syntax::outline::names::{self};

pub(super) const RULES: Table<NodeRule> = &[
    ("comment", IsIf(Docstring, names::is_shebang)),
    ("comment documentation_comment", Is(Comment)),
    ("method_declaration local_function_statement", Define(Function, names::named)),
    ("constructor_declaration destructor_declaration", Define(Function, names::named)),
    (
        "operator_declaration indexer_declaration",
        Define(Function, |site| site.found_in_child("operator this")),
    ),
    ("class_declaration", Define(Type, names::class)),
    ("struct_declaration record_declaration", Define(Type, names::named)),
    ("interface_declaration enum_declaration delegate_declaration", Define(Type, names::named)),
    ("namespace_declaration file_scoped_namespace_declaration", Define(Module, names::named)),
    ("property_declaration event_declaration", Define(Value, names::named)),
    ("variable_declarator enum_member_declaration", Define(Value, names::named)),
    ("field_declaration event_field_declaration variable_declaration", Wrapper),
    ("block", Scope),
    ("attribute_list", Is(Decorator)),
    ("parameter_list", Define(Value, |site| names::components(site, "record_declaration"))),
    ("using_directive", Is(Import)),
];
