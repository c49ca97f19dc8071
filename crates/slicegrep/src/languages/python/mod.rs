//! Python.

mod declarations;
mod facts;
mod outline;
mod rules;

use crate::languages::language::{Colon, Language};
use crate::syntax::lexicon::{DOUBLE, Fields, HASH, Lexicon, SINGLE, TRIPLE, long};
use crate::syntax::{Grammar, Syntax, guards};

pub(super) static LANGUAGES: [Language; 5] = [
    Language {
        file_names: "SConstruct SConscript",
        interpreters: "python",
        folder_module: Some("__init__"),
        facades: "__init__.py",
        colon: Colon::Body,
        marks_tests: false,
        test_name: |path, test| format!("{path}::{}", test.qualified.replace('.', "::")),
        ..Language::resolved(
            "py pyi pyw bzl ipynb",
            Syntax::Grammar(&LEXICON, &GRAMMAR),
            "python",
            &rules::RULES,
        )
    },
    // A notebook that could not be read as its cells.
    Language {
        claims: Some(|suffix, text| suffix == "ipynb" && text.starts_with('{')),
        ..Language::DATA
    },
    // Languages that are laid out alike.
    Language { families: "other python c", ..Language::code("pyx pxd", Syntax::Layout(&LEXICON)) },
    Language { families: "other script", ..Language::code("coffee", Syntax::Layout(&LEXICON)) },
    Language::code("gd nim mojo", Syntax::Layout(&LEXICON)),
];

const LEXICON: Lexicon = Lexicon {
    quotes: &[HASH, TRIPLE, long("'''"), DOUBLE, SINGLE],
    imports: &["import ", "from "],
    fields: Fields::NameFirst,
    docstrings: true,
    ..Lexicon::BRACES
};

static GRAMMAR: Grammar =
    Grammar::new(|| tree_sitter_python::LANGUAGE.into(), &[outline::RULES], &[facts::ROLES])
        .guarded_by(guards::has_few_indents)
        .with_bodies("block");
