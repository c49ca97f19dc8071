//! Kotlin.

mod declarations;
mod facts;
mod outline;
mod rules;

use std::sync::LazyLock;

use regex::Regex;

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
        .repaired_by(with_bodies_on_two_lines)
        .with_bodies("function_body class_body enum_class_body block");

/// The grammar wants a line to end between a class's last member and its closing brace.
fn with_bodies_on_two_lines(text: &str) -> Option<String> {
    static ONE_LINE: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(r#"(?m)^([^/"\n]*\b(?:class|object|interface)\b.*\{.*\S) (\}\)*[ \t]*)$"#)
            .expect("a valid pattern")
    });
    ONE_LINE.is_match(text).then(|| ONE_LINE.replace_all(text, "$1\n$2").into_owned())
}
