//! What the outline by indentation and brackets needs to know of a language.

pub(crate) struct Lexicon {
    /// Comments and strings; of two that begin alike, the longer comes first.
    pub quotes: &'static [Quote],
    /// What a decorator's line begins with.
    pub decorators: &'static [&'static str],
    /// What an import's line begins with.
    pub imports: &'static [&'static str],
    pub functions: Functions,
    pub fields: Fields,
    pub preprocessor: bool,
    pub heredocs: bool,
    pub docstrings: bool,
    /// Has `/regex/` literals and `it("...")` tests.
    pub javascript: bool,
    /// What a `$` before a name means.
    pub dollar: Dollar,
}

/// How functions are written, besides behind a keyword.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Functions {
    KeywordOnly,
    /// `name() {`
    Bare,
    /// `int name() {`
    Typed,
}

/// How a type's members are written when no keyword introduces them.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Fields {
    /// Only `NAME,` in an enum.
    Constants,
    /// `name: int`, `name int`
    NameFirst,
    /// `int name;`
    NameLast,
}

#[derive(Clone, Copy)]
pub(crate) enum Dollar {
    Letter,
    /// No part of the name.
    Sigil,
    /// A macro's parameter, so the name is not known.
    Placeholder,
}

/// The delimiters of a comment or a string.
#[derive(Clone, Copy)]
pub(crate) struct Quote {
    /// The byte that must stand before `open`, like the `r` of a raw string.
    pub prefix: Option<u8>,
    pub open: &'static str,
    /// Empty for what runs to the end of the line.
    pub close: &'static str,
    pub comment: bool,
    pub multiline: bool,
    pub escapes: bool,
    pub nests: bool,
}

pub(crate) const fn string(quote: &'static str) -> Quote {
    Quote { comment: false, multiline: false, escapes: true, ..comment(quote, quote) }
}

pub(crate) const fn long(quote: &'static str) -> Quote {
    Quote { multiline: true, ..string(quote) }
}

pub(crate) const fn raw(prefix: Option<u8>, open: &'static str, close: &'static str) -> Quote {
    Quote { prefix, comment: false, ..comment(open, close) }
}

pub(crate) const fn comment(open: &'static str, close: &'static str) -> Quote {
    let multiline = !close.is_empty();
    Quote { prefix: None, open, close, comment: true, multiline, escapes: false, nests: false }
}

pub(crate) const REGEX: Quote = string("/");
pub(crate) const SLASHES: Quote = comment("//", "");
pub(crate) const STARS: Quote = comment("/*", "*/");
pub(crate) const NESTED_STARS: Quote = Quote { nests: true, ..STARS };
pub(crate) const HASH: Quote = comment("#", "");
pub(crate) const TRIPLE: Quote = long("\"\"\"");
pub(crate) const DOUBLE: Quote = string("\"");
pub(crate) const SINGLE: Quote = string("'");

impl Lexicon {
    /// Knows only double quotes.
    pub const BARE: Lexicon = Lexicon {
        quotes: &[DOUBLE],
        decorators: &[],
        imports: &["import "],
        functions: Functions::KeywordOnly,
        fields: Fields::Constants,
        preprocessor: false,
        heredocs: false,
        docstrings: false,
        javascript: false,
        dollar: Dollar::Letter,
    };
    /// Languages with braces, whose functions start with a keyword.
    pub const BRACES: Lexicon = Lexicon {
        quotes: &[SLASHES, NESTED_STARS, TRIPLE, DOUBLE],
        decorators: &["@"],
        imports: &["import ", "package "],
        ..Lexicon::BARE
    };
    /// Languages with braces, whose functions and fields start with a type.
    pub const TYPE_FIRST: Lexicon = Lexicon {
        quotes: &[SLASHES, STARS, TRIPLE, DOUBLE, SINGLE],
        functions: Functions::Typed,
        fields: Fields::NameLast,
        ..Lexicon::BRACES
    };
    /// Languages whose comments start with `#`.
    pub const HASHES: Lexicon = Lexicon {
        quotes: &[HASH, TRIPLE, DOUBLE],
        decorators: &["@doc", "@spec", "@impl"],
        imports: &["import ", "alias ", "use ", "using ", "require ", "library("],
        ..Lexicon::BARE
    };
}
