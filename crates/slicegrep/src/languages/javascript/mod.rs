//! JavaScript and TypeScript.

mod outline;

use crate::languages::language::{Colon, Language};
use crate::syntax::lexicon::{DOUBLE, Fields, Functions, Lexicon, SINGLE, SLASHES, STARS, long};
use crate::syntax::{Grammar, Syntax};

pub(super) static LANGUAGES: [Language; 3] = [
    Language {
        interpreters: "node",
        folder_module: Some("index"),
        facades: "index.js",
        ..Language::code("js jsx mjs cjs", Syntax::Grammar(&LEXICON, &JAVASCRIPT))
    },
    Language {
        folder_module: Some("index"),
        facades: "index.ts",
        colon: Colon::ResultType,
        ..Language::code("ts mts cts", Syntax::Grammar(&LEXICON, &TYPESCRIPT))
    },
    Language {
        folder_module: Some("index"),
        colon: Colon::ResultType,
        ..Language::code("tsx", Syntax::Grammar(&LEXICON, &TSX))
    },
];

pub(super) const LEXICON: Lexicon = Lexicon {
    quotes: &[SLASHES, STARS, long("`"), DOUBLE, SINGLE],
    imports: &["import ", "export * "],
    functions: Functions::Bare,
    fields: Fields::NameFirst,
    javascript: true,
    ..Lexicon::BRACES
};

static JAVASCRIPT: Grammar =
    Grammar::new(|| tree_sitter_javascript::LANGUAGE.into(), &[outline::RULES]);

pub(super) static TYPESCRIPT: Grammar =
    Grammar::new(|| tree_sitter_typescript::LANGUAGE_TYPESCRIPT.into(), &[outline::RULES]);

static TSX: Grammar =
    Grammar::new(|| tree_sitter_typescript::LANGUAGE_TSX.into(), &[outline::RULES]);
