//! Kotlin.

mod declarations;
mod facts;
mod outline;
mod rules;

use std::sync::LazyLock;

use regex::{Captures, Regex};

use crate::languages::language::{Colon, Language};
use crate::syntax::lexicon::Lexicon;
use crate::syntax::{Grammar, Syntax};

pub(super) static LANGUAGES: [Language; 1] = [Language {
    colon: Colon::ResultType,
    test_name: super::java::test_name,
    ..Language::resolved(
        "kt kts",
        Syntax::Grammar(&Lexicon::BRACES, &GRAMMAR),
        "jvm",
        &rules::RULES,
    )
}];

static GRAMMAR: Grammar =
    Grammar::new(|| tree_sitter_kotlin_ng::LANGUAGE.into(), &[outline::RULES], &[facts::ROLES])
        .with_reserved(facts::RESERVED)
        .repaired_by(with_lines_as_expected)
        .with_bodies("function_body class_body enum_class_body block");

/// The grammar wants a line to end between a class's last member and its closing brace, and none to
/// end between its name and its constructor.
fn with_lines_as_expected(text: &str) -> Option<String> {
    static PATTERNS: LazyLock<[Regex; 2]> = LazyLock::new(|| {
        [
            r#"(?m)^([^/"\n]*\b(?:class|object|interface)\b.*\{.*\S) (\}\)*[ \t]*)$"#,
            r#"(?m)^[^/"*\n]*\bclass\b[^{(\n]*\n(?:[ \t]*@.*\n)*[ \t]*(?:@\S+ )*(?:\w+ )*constructor\b"#,
        ]
        .map(|pattern| Regex::new(pattern).expect("a valid pattern"))
    });
    let [one_line, split_head] = &*PATTERNS;
    let code = one_line.replace_all(text, "$1\n$2");
    let code = split_head.replace_all(&code, |head: &Captures| head[0].replace('\n', " "));
    (code != text).then(|| code.into_owned())
}
