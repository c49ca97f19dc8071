//! C#.

mod declarations;
mod facts;
mod outline;
mod rules;

use std::sync::LazyLock;

use regex::Regex;

use crate::languages::language::Language;
use crate::syntax::lexicon::{DOUBLE, Lexicon, SLASHES, STARS, TRIPLE, raw};
use crate::syntax::{Grammar, Syntax};

pub(super) static LANGUAGES: [Language; 1] = [Language {
    test_name: |_, test| test.qualified.clone(),
    ..Language::resolved("cs", Syntax::Grammar(&LEXICON, &GRAMMAR), "c#", &rules::RULES)
}];

const LEXICON: Lexicon = Lexicon {
    quotes: &[SLASHES, STARS, raw(Some(b'@'), "\"", "\""), TRIPLE, DOUBLE],
    decorators: &["["],
    imports: &["using ", "global using "],
    ..super::c::LEXICON
};

static GRAMMAR: Grammar =
    Grammar::new(|| tree_sitter_c_sharp::LANGUAGE.into(), &[outline::RULES], &[facts::ROLES])
        .repaired_by(without_conditions)
        .with_bodies("block accessor_list arrow_expression_clause");

/// The grammar skips what stands behind `#else`. Without the conditions it reads both sides.
fn without_conditions(text: &str) -> Option<String> {
    static CONDITION: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(r"(?m)^[ \t]*#[ \t]*(?:if|elif|else|endif)\b.*").expect("a valid pattern")
    });
    let blank = |line: &regex::Captures| " ".repeat(line[0].len());
    (text.contains("#else") || text.contains("#elif"))
        .then(|| CONDITION.replace_all(text, blank).into_owned())
}
