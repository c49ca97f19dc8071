//! Scala.

use crate::languages::language::{Colon, Language};
use crate::syntax::Kind::{Function, Module, Type, Value};
use crate::syntax::facts::reader::Role;
use crate::syntax::lexicon::Lexicon;
use crate::syntax::outline::LineClass::{Comment, Decorator, Docstring, Import};
use crate::syntax::outline::NodeRule;
use crate::syntax::outline::NodeRule::{Define, Is, IsIf, Scope};
use crate::syntax::outline::names::{self};
use crate::syntax::{Grammar, Syntax, Table, guards};

pub(super) static LANGUAGES: [Language; 1] = [Language {
    colon: Colon::ResultType,
    test_name: super::java::test_name,
    families: "jvm",
    ..Language::code("scala sc", Syntax::Grammar(&Lexicon::BRACES, &GRAMMAR))
}];

static GRAMMAR: Grammar = Grammar::new(|| tree_sitter_scala::LANGUAGE.into(), &[OUTLINE], &[ROLES])
    .guarded_by(guards::has_few_indents)
    .with_bodies("block");

/// Enough to tell a use of a name from what may define it.
const ROLES: Table<Role> = &[
("identifier type_identifier", Role::Name), ("comment block_comment string", Role::Text),
("annotation arguments block call_expression compound_type extends_clause field_expression function_type
 generic_function generic_type if_expression import_declaration indented_block infix_expression instance_expression
 interpolation namespace_selectors parameter_types parenthesized_expression prefix_expression return_expression
 stable_type_identifier throw_expression tuple_expression tuple_type type_arguments", Role::Uses),
("class_parameter parameter typed_pattern case_class_pattern val_definition var_definition", Role::UsesIn("type value")),
("function_declaration function_definition", Role::UsesIn("return_type body")),
("match_expression", Role::UsesIn("value")),
];

const OUTLINE: Table<NodeRule> = &[
    ("comment block_comment", IsIf(Docstring, names::is_shebang)),
    ("comment block_comment", Is(Comment)),
    ("function_definition function_declaration given_definition", Define(Function, names::named)),
    ("class_definition object_definition trait_definition", Define(Type, names::named)),
    ("enum_definition type_definition full_enum_case", Define(Type, names::named)),
    ("package_object", Define(Module, names::named)),
    (
        "val_definition var_definition val_declaration",
        Define(Value, |site| site.found_in_child("identifier type_identifier")),
    ),
    ("simple_enum_case class_parameter", Define(Value, names::named)),
    ("block lambda_expression", Scope),
    ("annotation", Is(Decorator)),
    ("import_declaration", Is(Import)),
];
