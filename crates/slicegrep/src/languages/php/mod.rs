//! PHP.

mod outline;

use crate::languages::language::{Colon, Language};
use crate::syntax::lexicon::{DOUBLE, Dollar, Fields, Lexicon, SINGLE, SLASHES, STARS, comment};
use crate::syntax::{Grammar, Syntax};

pub(super) static LANGUAGES: [Language; 1] = [Language {
    colon: Colon::ResultType,
    ..Language::code("php phtml", Syntax::Grammar(&LEXICON, &GRAMMAR))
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

static GRAMMAR: Grammar = Grammar::new(|| tree_sitter_php::LANGUAGE_PHP.into(), &[outline::RULES]);
