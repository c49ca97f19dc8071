//! PHP.

mod declarations;
mod facts;
mod outline;
mod rules;

use crate::languages::language::{Colon, Language};
use crate::syntax::lexicon::{DOUBLE, Dollar, Fields, Lexicon, SINGLE, SLASHES, STARS, comment};
use crate::syntax::{Grammar, Syntax};

pub(super) static LANGUAGES: [Language; 1] = [Language {
    colon: Colon::ResultType,
    ..Language::resolved("php phtml", Syntax::Grammar(&LEXICON, &GRAMMAR), "php", &rules::RULES)
}];

const LEXICON: Lexicon = Lexicon {
    quotes: &[SLASHES, STARS, comment("# ", ""), DOUBLE, SINGLE],
    decorators: &["#["],
    imports: &["use ", "require ", "require_once", "include ", "include_once"],
    fields: Fields::NameLast,
    heredocs: true,
    dollar: Dollar::Sigil,
    ..Lexicon::BARE
};

static GRAMMAR: Grammar =
    Grammar::new(|| tree_sitter_php::LANGUAGE_PHP.into(), &[outline::RULES], &[facts::ROLES])
        .with_reserved(facts::RESERVED);
