//! Which language a path is in, and the little that the heuristic outline knows of each.

use super::treesitter::grammars::{self, Grammar};

#[derive(Clone, Copy)]
pub(super) enum Format {
    Code(&'static Syntax, Option<&'static Grammar>),
    Sql,
    Markdown,
    Restructured,
    /// Prose whose headings are not read.
    Text,
    /// Anything else.
    Data,
}

impl Format {
    /// `text` settles what the name leaves open: a script's interpreter, a header's language.
    pub fn of(path: &str, text: &str) -> Format {
        let name = path.rsplit(['/', '\\']).next().unwrap_or(path);
        let suffix = match name {
            "Rakefile" | "Gemfile" | "Podfile" | "Vagrantfile" => "rb",
            "SConstruct" | "SConscript" => "py",
            "CMakeLists.txt" => "cmake",
            "requirements.txt" => "",
            "README" | "CHANGELOG" | "ChangeLog" | "CHANGES" | "NEWS" => "txt",
            _ => name.rsplit_once('.').map_or_else(|| interpreter(text), |(_, suffix)| suffix),
        };
        // A notebook that could not be read as its cells.
        if suffix == "ipynb" && text.starts_with('{') {
            return Format::Data;
        }
        if suffix == "h" && (text.contains("\n@interface") || text.contains("\n@protocol")) {
            return Format::by_suffix("m");
        }
        if suffix == "h" && looks_like_cpp(text) {
            return Format::by_suffix("cpp");
        }
        if suffix.bytes().any(|byte| byte.is_ascii_uppercase()) {
            return Format::by_suffix(&suffix.to_ascii_lowercase());
        }
        Format::by_suffix(suffix)
    }

    fn by_suffix(suffix: &str) -> Format {
        use Format::Code;
        match suffix {
            "py" | "pyi" | "pyw" | "bzl" | "ipynb" => Code(&PYTHON, Some(&grammars::PYTHON)),
            "js" | "jsx" | "mjs" | "cjs" => Code(&SCRIPT, Some(&grammars::JAVASCRIPT)),
            "ts" | "mts" | "cts" => Code(&SCRIPT, Some(&grammars::TYPESCRIPT)),
            "tsx" => Code(&SCRIPT, Some(&grammars::TSX)),
            "rs" => Code(&RUST, Some(&grammars::RUST)),
            "go" => Code(&GO, Some(&grammars::GO)),
            "java" => Code(&JAVA, Some(&grammars::JAVA)),
            "c" | "h" => Code(&C, Some(&grammars::C)),
            "cc" | "cpp" | "cxx" | "c++" | "hh" | "hpp" | "hxx" | "h++" | "inl" | "ipp" | "tpp"
            | "cu" | "cuh" | "ino" => Code(&C, Some(&grammars::CPP)),
            "cs" => Code(&C_SHARP, Some(&grammars::C_SHARP)),
            "rb" | "rake" | "gemspec" => Code(&RUBY, Some(&grammars::RUBY)),
            "php" | "phtml" => Code(&PHP, Some(&grammars::PHP)),
            "kt" | "kts" => Code(&BRACES, Some(&grammars::KOTLIN)),
            "swift" => Code(&BRACES, Some(&grammars::SWIFT)),
            "pyx" | "pxd" | "gd" | "nim" | "mojo" | "coffee" => Code(&PYTHON, None),
            "vue" | "svelte" | "html" | "htm" => Code(&SCRIPT, Some(&grammars::TYPESCRIPT)),
            "astro" => Code(&SCRIPT, None),
            "m" | "mm" => Code(&C, Some(&grammars::OBJECTIVE_C)),
            "dart" => Code(&JAVA, Some(&grammars::DART)),
            "scala" | "sc" => Code(&BRACES, Some(&grammars::SCALA)),
            "sh" | "bash" | "zsh" | "ksh" | "bats" => Code(&SHELL, Some(&grammars::SHELL)),
            "ex" | "exs" => Code(&HASHES, Some(&grammars::ELIXIR)),
            "ps1" | "psm1" => Code(&HASHES, Some(&grammars::POWERSHELL)),
            "tf" | "tfvars" | "hcl" => Code(&HASHES, Some(&grammars::HCL)),
            "css" | "scss" | "less" => Code(&CSS, Some(&grammars::CSS)),
            "sql" => Format::Sql,
            "glsl" | "hlsl" | "metal" => Code(&C, None),
            "groovy" | "gradle" | "d" | "vala" | "proto" | "thrift" => Code(&JAVA, None),
            "zig" | "sol" | "v" | "hx" | "gleam" | "wgsl" => Code(&BRACES, None),
            "fish" => Code(&SHELL, None),
            "pl" | "pm" => Code(&PERL, None),
            "cr" => Code(&RUBY, None),
            "jl" | "r" | "tcl" | "cmake" => Code(&HASHES, None),
            "lua" | "luau" => Code(&LUA, Some(&grammars::LUA)),
            "hs" | "elm" | "purs" => Code(&DASHES, None),
            "ml" | "mli" | "fs" | "fsi" | "fsx" | "pas" => Code(&ML, None),
            "erl" | "hrl" | "clj" | "cljs" | "cljc" | "el" | "lisp" | "scm" | "rkt" | "f90"
            | "vb" | "asm" | "s" => Code(&BARE, None),
            "md" | "markdown" | "mdx" => Format::Markdown,
            "rst" | "rest" => Format::Restructured,
            "txt" | "text" | "adoc" | "asciidoc" | "org" | "rdoc" | "pod" | "tex" => Format::Text,
            _ => Format::Data,
        }
    }
}

/// The suffix that goes with the `#!` line of `text`.
fn interpreter(text: &str) -> &'static str {
    let line = text.strip_prefix("#!").and_then(|rest| rest.lines().next()).unwrap_or("");
    [("python", "py"), ("node", "js"), ("ruby", "rb"), ("perl", "pl"), ("sh", "sh")]
        .into_iter()
        .find_map(|(program, suffix)| line.contains(program).then_some(suffix))
        .unwrap_or("")
}

fn looks_like_cpp(text: &str) -> bool {
    ["\nclass ", "\nnamespace ", "\ntemplate", "public:", "std::"]
        .iter()
        .any(|sign| memchr::memmem::find(text.as_bytes(), sign.as_bytes()).is_some())
}

pub(super) struct Syntax {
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
pub(super) enum Functions {
    KeywordOnly,
    /// `name() {`
    Bare,
    /// `int name() {`
    Typed,
}

/// How a type's members are written when no keyword introduces them.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Fields {
    /// Only `NAME,` in an enum.
    Constants,
    /// `name: int`, `name int`
    NameFirst,
    /// `int name;`
    NameLast,
}

#[derive(Clone, Copy)]
pub(super) enum Dollar {
    Letter,
    /// No part of the name.
    Sigil,
    /// A macro's parameter, so the name is not known.
    Placeholder,
}

/// The delimiters of a comment or a string.
#[derive(Clone, Copy)]
pub(super) struct Quote {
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

const fn string(quote: &'static str) -> Quote {
    Quote { comment: false, multiline: false, escapes: true, ..comment(quote, quote) }
}

const fn long(quote: &'static str) -> Quote {
    Quote { multiline: true, ..string(quote) }
}

const fn raw(prefix: Option<u8>, open: &'static str, close: &'static str) -> Quote {
    Quote { prefix, comment: false, ..comment(open, close) }
}

const fn comment(open: &'static str, close: &'static str) -> Quote {
    let multiline = !close.is_empty();
    Quote { prefix: None, open, close, comment: true, multiline, escapes: false, nests: false }
}

pub(super) const REGEX: Quote = string("/");
const SLASHES: Quote = comment("//", "");
const STARS: Quote = comment("/*", "*/");
const NESTED_STARS: Quote = Quote { nests: true, ..STARS };
const HASH: Quote = comment("#", "");
const TRIPLE: Quote = long("\"\"\"");
const DOUBLE: Quote = string("\"");
const SINGLE: Quote = string("'");

const BARE: Syntax = Syntax {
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
const BRACES: Syntax = Syntax {
    quotes: &[SLASHES, NESTED_STARS, TRIPLE, DOUBLE],
    decorators: &["@"],
    imports: &["import ", "package "],
    ..BARE
};
const PYTHON: Syntax = Syntax {
    quotes: &[HASH, TRIPLE, long("'''"), DOUBLE, SINGLE],
    imports: &["import ", "from "],
    fields: Fields::NameFirst,
    docstrings: true,
    ..BRACES
};
const SCRIPT: Syntax = Syntax {
    quotes: &[SLASHES, STARS, long("`"), DOUBLE, SINGLE],
    imports: &["import ", "export * "],
    functions: Functions::Bare,
    fields: Fields::NameFirst,
    javascript: true,
    ..BRACES
};
const RUST: Syntax = Syntax {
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
    ..BARE
};
const GO: Syntax = Syntax {
    quotes: &[SLASHES, STARS, raw(None, "`", "`"), DOUBLE],
    fields: Fields::NameFirst,
    ..BRACES
};
const JAVA: Syntax = Syntax {
    quotes: &[SLASHES, STARS, TRIPLE, DOUBLE, SINGLE],
    functions: Functions::Typed,
    fields: Fields::NameLast,
    ..BRACES
};
const C: Syntax = Syntax {
    quotes: &[SLASHES, STARS, raw(Some(b'R'), "\"(", ")\""), DOUBLE],
    decorators: &["[["],
    imports: &["#include", "# include", "#  include", "#import", "using namespace "],
    preprocessor: true,
    ..JAVA
};
const C_SHARP: Syntax = Syntax {
    quotes: &[SLASHES, STARS, raw(Some(b'@'), "\"", "\""), TRIPLE, DOUBLE],
    decorators: &["["],
    imports: &["using ", "global using "],
    ..C
};
const PHP: Syntax = Syntax {
    quotes: &[SLASHES, STARS, comment("# ", ""), DOUBLE, SINGLE],
    decorators: &["#["],
    imports: &["use ", "require ", "require_once", "include ", "include_once"],
    fields: Fields::NameLast,
    heredocs: true,
    dollar: Dollar::Sigil,
    ..BARE
};
const RUBY: Syntax = Syntax {
    quotes: &[HASH, comment("=begin", "=end"), DOUBLE, SINGLE],
    imports: &["require ", "require_relative "],
    dollar: Dollar::Sigil,
    heredocs: true,
    ..BARE
};
const SHELL: Syntax = Syntax {
    quotes: &[HASH, DOUBLE, Quote { escapes: false, ..SINGLE }],
    imports: &["source ", ". "],
    functions: Functions::Bare,
    ..RUBY
};
const PERL: Syntax = Syntax {
    quotes: &[HASH, comment("=head", "=cut"), comment("=pod", "=cut"), DOUBLE, SINGLE],
    imports: &["use ", "require "],
    ..RUBY
};
const HASHES: Syntax = Syntax {
    quotes: &[HASH, TRIPLE, DOUBLE],
    decorators: &["@doc", "@spec", "@impl"],
    imports: &["import ", "alias ", "use ", "using ", "require ", "library("],
    ..BARE
};
const LUA: Syntax = Syntax {
    quotes: &[comment("--[[", "]]"), comment("--", ""), raw(None, "[[", "]]"), DOUBLE, SINGLE],
    ..BARE
};
const DASHES: Syntax =
    Syntax { quotes: &[comment("--", ""), comment("{-", "-}"), STARS, DOUBLE], ..BARE };
const ML: Syntax =
    Syntax { quotes: &[comment("(*", "*)"), SLASHES, DOUBLE], imports: &["open "], ..BARE };

const CSS: Syntax =
    Syntax { quotes: &[STARS, DOUBLE, SINGLE], imports: &["@import ", "@use "], ..BARE };
