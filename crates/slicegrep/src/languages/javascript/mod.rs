//! JavaScript and TypeScript.

mod declarations;
mod facts;
mod imports;
mod modules;
mod outline;
mod postfix;
mod rules;
mod types;

pub(crate) use modules::is_node_module;

use crate::languages::language::{Colon, Language};
use crate::syntax::lexicon::{DOUBLE, Fields, Functions, Lexicon, SINGLE, SLASHES, STARS, long};
use crate::syntax::{Grammar, Syntax};

pub(super) static LANGUAGES: [Language; 3] = [
    Language {
        interpreters: "node",
        folder_module: Some("index"),
        facades: "index.js",
        ..script("js jsx mjs cjs", &JAVASCRIPT)
    },
    Language {
        folder_module: Some("index"),
        facades: "index.ts",
        colon: Colon::ResultType,
        ..script("ts mts cts", &TYPESCRIPT)
    },
    Language { folder_module: Some("index"), colon: Colon::ResultType, ..script("tsx", &TSX) },
];

pub(super) const fn script(suffixes: &'static str, grammar: &'static Grammar) -> Language {
    Language::resolved(suffixes, Syntax::Grammar(&LEXICON, grammar), "script", &rules::RULES)
}

pub(super) const LEXICON: Lexicon = Lexicon {
    quotes: &[SLASHES, STARS, long("`"), DOUBLE, SINGLE],
    imports: &["import ", "export * "],
    functions: Functions::Bare,
    fields: Fields::NameFirst,
    javascript: true,
    ..Lexicon::BRACES
};

static JAVASCRIPT: Grammar = Grammar::new(
    || tree_sitter_javascript::LANGUAGE.into(),
    &[outline::RULES],
    &[facts::ROLES, facts::UNTYPED, facts::JSX],
);

static TYPESCRIPT: Grammar = typescript();

pub(super) const fn typescript() -> Grammar {
    Grammar::new(
        || tree_sitter_typescript::LANGUAGE_TYPESCRIPT.into(),
        &[outline::RULES],
        &[facts::ROLES, types::ROLES, types::WITHOUT_JSX],
    )
    .repaired_by(types::without_variance)
}

static TSX: Grammar = Grammar::new(
    || tree_sitter_typescript::LANGUAGE_TSX.into(),
    &[outline::RULES],
    &[facts::ROLES, facts::JSX, types::ROLES],
)
.repaired_by(types::without_variance);
