//! Dart.

mod declarations;
mod facts;
mod imports;
mod outline;
mod rules;

use crate::languages::language::Language;
use crate::syntax::lexicon::Lexicon;
use crate::syntax::{Grammar, Syntax};

pub(super) static LANGUAGES: [Language; 1] = [Language::resolved(
    "dart",
    Syntax::Grammar(&Lexicon::TYPE_FIRST, &GRAMMAR),
    "dart",
    &rules::RULES,
)];

static GRAMMAR: Grammar =
    Grammar::new(|| tree_sitter_dart::LANGUAGE.into(), &[outline::RULES], &[facts::ROLES])
        .with_bodies("function_body class_body block");
