//! C, C++ and Objective-C.

mod classes;
mod declarations;
mod declarators;
mod facts;
mod macros;
mod outline;
mod repair;
mod rules;

use crate::languages::language::Language;
use crate::syntax::lexicon::{DOUBLE, Lexicon, SLASHES, STARS, raw};
use crate::syntax::{Grammar, Syntax};

pub(super) static LANGUAGES: [Language; 4] = [
    Language {
        claims: Some(|suffix, text| {
            suffix == "h" && (text.contains("\n@interface") || text.contains("\n@protocol"))
        }),
        families: "c",
        ..Language::code("m mm", Syntax::Grammar(&LEXICON, &OBJECTIVE_C))
    },
    Language {
        claims: Some(|suffix, text| suffix == "h" && looks_like_cpp(text)),
        ..Language::resolved(
            "cc cpp cxx c++ hh hpp hxx h++ inl ipp tpp cu cuh ino",
            Syntax::Grammar(&LEXICON, &CPP),
            "c",
            &rules::CPP,
        )
    },
    Language::resolved("c h", Syntax::Grammar(&LEXICON, &C), "c", &rules::C),
    // Shading languages are laid out alike.
    Language::code("glsl hlsl metal", Syntax::Layout(&LEXICON)),
];

pub(super) const LEXICON: Lexicon = Lexicon {
    quotes: &[SLASHES, STARS, raw(Some(b'R'), "\"(", ")\""), DOUBLE],
    decorators: &["[["],
    imports: &["#include", "# include", "#  include", "#import", "using namespace "],
    preprocessor: true,
    ..Lexicon::TYPE_FIRST
};

static C: Grammar =
    Grammar::new(|| tree_sitter_c::LANGUAGE.into(), &[outline::RULES], &[facts::ROLES])
        .repaired_by(repair::without_marks)
        .with_rest(repair::read_marks);

static CPP: Grammar = Grammar::new(
    || tree_sitter_cpp::LANGUAGE.into(),
    &[outline::RULES],
    &[facts::ROLES, facts::CPP],
)
.repaired_by(repair::without_marks)
.with_rest(repair::read_marks);

static OBJECTIVE_C: Grammar = Grammar::new(
    || tree_sitter_objc::LANGUAGE.into(),
    &[outline::RULES, outline::OBJECTIVE_C],
    &[facts::ROLES],
);

fn looks_like_cpp(text: &str) -> bool {
    [
        "\nclass ", "\nnamespace ", "\ntemplate", "public:", "std::", ") const;", ") const {",
        "virtual ~", "virtual void ",
    ]
    .iter()
    .any(|sign| {
        text.starts_with(sign.trim_start())
            || memchr::memmem::find(text.as_bytes(), sign.as_bytes()).is_some()
    })
}
