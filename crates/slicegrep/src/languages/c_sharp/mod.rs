//! C#.

mod outline;

use crate::languages::language::Language;
use crate::syntax::lexicon::{DOUBLE, Lexicon, SLASHES, STARS, TRIPLE, raw};
use crate::syntax::{Grammar, Syntax};

pub(super) static LANGUAGES: [Language; 1] = [Language {
    test_name: |_, test| test.qualified.clone(),
    ..Language::code("cs", Syntax::Grammar(&LEXICON, &GRAMMAR))
}];

const LEXICON: Lexicon = Lexicon {
    quotes: &[SLASHES, STARS, raw(Some(b'@'), "\"", "\""), TRIPLE, DOUBLE],
    decorators: &["["],
    imports: &["using ", "global using "],
    ..super::c::LEXICON
};

static GRAMMAR: Grammar = Grammar::new(|| tree_sitter_c_sharp::LANGUAGE.into(), &[outline::RULES])
    .with_bodies("block accessor_list arrow_expression_clause");
