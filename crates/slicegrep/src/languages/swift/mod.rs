//! Swift.

mod outline;

use crate::languages::language::Language;
use crate::syntax::lexicon::Lexicon;
use crate::syntax::{Grammar, Syntax};

pub(super) static LANGUAGES: [Language; 1] =
    [Language::code("swift", Syntax::Grammar(&Lexicon::BRACES, &GRAMMAR))];

static GRAMMAR: Grammar =
    Grammar::new(|| tree_sitter_swift::LANGUAGE.into(), &[outline::RULES], &[])
        .with_bodies("function_body class_body enum_class_body computed_property");
