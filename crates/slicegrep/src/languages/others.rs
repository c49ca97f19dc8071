//! Languages with no grammar here, which get an outline by their layout.

use crate::languages::language::Language;
use crate::syntax::Syntax;
use crate::syntax::lexicon::{DOUBLE, HASH, Lexicon, SINGLE, SLASHES, STARS, comment};

pub(super) static LANGUAGES: [Language; 13] = [
    Language {
        families: "jvm",
        ..Language::code("groovy gradle", Syntax::Layout(&Lexicon::TYPE_FIRST))
    },
    Language::code("d vala proto thrift", Syntax::Layout(&Lexicon::TYPE_FIRST)),
    Language::code("zig sol v hx gleam wgsl", Syntax::Layout(&Lexicon::BRACES)),
    Language { interpreters: "perl", ..Language::code("pl pm", Syntax::Layout(&PERL)) },
    Language::code("jl r tcl", Syntax::Layout(&Lexicon::HASHES)),
    Language {
        file_names: "CMakeLists.txt",
        ..Language::code("cmake", Syntax::Layout(&Lexicon::HASHES))
    },
    Language::code("hs elm purs", Syntax::Layout(&DASHES)),
    Language::code("ml mli pas", Syntax::Layout(&ML)),
    Language { families: "other c#", ..Language::code("fs fsi fsx", Syntax::Layout(&ML)) },
    Language { families: "other c#", ..Language::code("vb", Syntax::Layout(&Lexicon::BARE)) },
    Language {
        families: "other jvm",
        ..Language::code("clj cljc", Syntax::Layout(&Lexicon::BARE))
    },
    Language { families: "other c", ..Language::code("asm s", Syntax::Layout(&Lexicon::BARE)) },
    Language::code("erl hrl cljs el lisp scm rkt f90", Syntax::Layout(&Lexicon::BARE)),
];

const PERL: Lexicon = Lexicon {
    quotes: &[HASH, comment("=head", "=cut"), comment("=pod", "=cut"), DOUBLE, SINGLE],
    imports: &["use ", "require "],
    ..super::ruby::LEXICON
};

const DASHES: Lexicon =
    Lexicon { quotes: &[comment("--", ""), comment("{-", "-}"), STARS, DOUBLE], ..Lexicon::BARE };

const ML: Lexicon = Lexicon {
    quotes: &[comment("(*", "*)"), SLASHES, DOUBLE],
    imports: &["open "],
    ..Lexicon::BARE
};
