//! Swift.

mod declarations;
mod facts;
mod outline;
mod patterns;
mod rules;

use crate::languages::language::Language;
use crate::syntax::lexicon::Lexicon;
use crate::syntax::{Grammar, Syntax};

pub(super) static LANGUAGES: [Language; 1] = [Language::resolved(
    "swift",
    Syntax::Grammar(&Lexicon::BRACES, &GRAMMAR),
    "swift c",
    &rules::RULES,
)];

static GRAMMAR: Grammar =
    Grammar::new(|| tree_sitter_swift::LANGUAGE.into(), &[outline::RULES], &[facts::ROLES])
        .with_reserved(facts::RESERVED)
        .with_bodies("function_body class_body enum_class_body computed_property");
