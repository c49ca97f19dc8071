//! Kotlin.

mod outline;

use crate::languages::language::{Colon, Language};
use crate::syntax::lexicon::Lexicon;
use crate::syntax::{Grammar, Syntax};

pub(super) static LANGUAGES: [Language; 1] = [Language {
    colon: Colon::ResultType,
    test_name: super::java::test_name,
    ..Language::code("kt kts", Syntax::Grammar(&Lexicon::BRACES, &GRAMMAR))
}];

static GRAMMAR: Grammar =
    Grammar::new(|| tree_sitter_kotlin_ng::LANGUAGE.into(), &[outline::RULES])
        .with_bodies("function_body class_body enum_class_body block");
