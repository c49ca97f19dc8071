//! Scala.

use crate::languages::language::{Colon, Language};
use crate::syntax::Kind::{Function, Module, Type, Value};
use crate::syntax::lexicon::Lexicon;
use crate::syntax::outline::LineClass::{Comment, Decorator, Docstring, Import};
use crate::syntax::outline::NodeRule;
use crate::syntax::outline::NodeRule::{Define, Is, IsIf, Scope};
use crate::syntax::outline::names::{self};
use crate::syntax::{Grammar, Syntax, Table, guards};

pub(super) static LANGUAGES: [Language; 1] = [Language {
    colon: Colon::ResultType,
    test_name: super::java::test_name,
    ..Language::code("scala sc", Syntax::Grammar(&Lexicon::BRACES, &GRAMMAR))
}];

static GRAMMAR: Grammar = Grammar::new(|| tree_sitter_scala::LANGUAGE.into(), &[OUTLINE])
    .guarded_by(guards::has_few_indents)
    .with_bodies("block");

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
