//! Dart.

mod outline;

use crate::languages::language::Language;
use crate::syntax::lexicon::Lexicon;
use crate::syntax::{Grammar, Syntax};

pub(super) static LANGUAGES: [Language; 1] =
    [Language::code("dart", Syntax::Grammar(&Lexicon::TYPE_FIRST, &GRAMMAR))];

static GRAMMAR: Grammar =
    Grammar::new(|| tree_sitter_dart::LANGUAGE.into(), &[outline::RULES], &[])
        .with_bodies("function_body class_body block");
