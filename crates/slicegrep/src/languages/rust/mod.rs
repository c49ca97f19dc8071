//! Rust.

mod declarations;
mod facts;
mod macros;
mod modules;
mod outline;
mod rules;

pub(crate) use modules::{cargo_dependency, is_rust_library};

use crate::languages::language::Language;
use crate::syntax::facts::reader::Role;
use crate::syntax::lexicon::{Dollar, Fields, Lexicon, NESTED_STARS, SLASHES, long, raw};
use crate::syntax::{Grammar, Syntax};

pub(super) static LANGUAGES: [Language; 1] = [Language {
    folder_module: Some("mod"),
    facades: "lib.rs",
    blocks_need_signatures: true,
    test_name: |_, test| test.qualified.replace('.', "::"),
    ..Language::resolved("rs", Syntax::Grammar(&LEXICON, &GRAMMAR), "rust c", &rules::RULES)
}];

const LEXICON: Lexicon = Lexicon {
    quotes: &[
        SLASHES,
        NESTED_STARS,
        raw(Some(b'r'), "##\"", "\"##"),
        raw(Some(b'r'), "#\"", "\"#"),
        raw(Some(b'r'), "\"", "\""),
        long("\""),
    ],
    decorators: &["#["],
    imports: &["use ", "pub use ", "pub(crate) use ", "pub(super) use ", "extern crate "],
    dollar: Dollar::Placeholder,
    fields: Fields::NameFirst,
    ..Lexicon::BARE
};

static GRAMMAR: Grammar =
    Grammar::new(|| tree_sitter_rust::LANGUAGE.into(), &[outline::RULES], &[facts::ROLES])
        .with_reserved(&[("Self", Role::This)])
        .with_bodies("block");
