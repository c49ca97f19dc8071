//! Go.

mod facts;
mod outline;
mod rules;

use crate::languages::language::Language;
use crate::syntax::lexicon::{DOUBLE, Fields, Lexicon, SLASHES, STARS, raw};
use crate::syntax::{Grammar, Syntax};

pub(super) static LANGUAGES: [Language; 1] = [Language {
    test_prefixes: &["Test", "Example", "Fuzz"],
    ..Language::resolved("go", Syntax::Grammar(&LEXICON, &GRAMMAR), "go c", &rules::RULES)
}];

const LEXICON: Lexicon = Lexicon {
    quotes: &[SLASHES, STARS, raw(None, "`", "`"), DOUBLE],
    fields: Fields::NameFirst,
    ..Lexicon::BRACES
};

static GRAMMAR: Grammar =
    Grammar::new(|| tree_sitter_go::LANGUAGE.into(), &[outline::RULES], &[facts::ROLES]);
