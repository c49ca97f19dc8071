//! Java.

mod declarations;
mod facts;
mod outline;
pub(super) mod rules;

use crate::languages::language::Language;
use crate::syntax::lexicon::Lexicon;
use crate::syntax::{Definition, Grammar, Syntax};

pub(super) static LANGUAGES: [Language; 1] = [Language {
    test_name,
    ..Language::resolved(
        "java",
        Syntax::Grammar(&Lexicon::TYPE_FIRST, &GRAMMAR),
        "jvm",
        &rules::RULES,
    )
}];

static GRAMMAR: Grammar =
    Grammar::new(|| tree_sitter_java::LANGUAGE.into(), &[outline::RULES], &[facts::ROLES]);

/// As Maven takes it.
pub(super) fn test_name(_: &str, test: &Definition) -> String {
    match test.qualified.strip_suffix(&test.name).unwrap_or("").trim_end_matches('.') {
        "" => test.name.clone(),
        owner => format!("{}#{}", owner.replace('.', "$"), test.name),
    }
}
