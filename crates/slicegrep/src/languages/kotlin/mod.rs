//! Kotlin.

mod declarations;
mod facts;
mod outline;
mod repair;
mod rules;

use crate::languages::language::{Colon, Language};
use crate::syntax::lexicon::Lexicon;
use crate::syntax::{Grammar, Syntax};

pub(super) static LANGUAGES: [Language; 1] = [Language {
    colon: Colon::ResultType,
    test_name: super::java::test_name,
    ..Language::resolved(
        "kt kts",
        Syntax::Grammar(&Lexicon::BRACES, &GRAMMAR),
        "jvm",
        &rules::RULES,
    )
}];

static GRAMMAR: Grammar =
    Grammar::new(|| tree_sitter_kotlin_ng::LANGUAGE.into(), &[outline::RULES], &[facts::ROLES])
        .with_reserved(facts::RESERVED)
        .repaired_by(repair::repaired)
        .with_bodies("function_body class_body enum_class_body block");
