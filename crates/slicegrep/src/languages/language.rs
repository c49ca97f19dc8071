//! The table that describes a language.

use crate::symbols::Rules;
use crate::syntax::{Definition, Syntax};

/// Lists of names are separated by spaces.
pub(crate) struct Language {
    /// In lower case.
    pub suffixes: &'static str,
    /// Whole names, which count before a suffix.
    pub file_names: &'static str,
    /// Programs that a script's `#!` line may name.
    pub interpreters: &'static str,
    /// Whether a text with this suffix, which another language has, is in this one after all.
    pub claims: Option<fn(suffix: &str, text: &str) -> bool>,
    pub content: Content,
    pub syntax: Syntax,
    /// For `--uses` and its kin. Without them, names are known only by their spelling.
    pub rules: Option<&'static Rules>,
    /// The families of languages whose symbols it can refer to, its own first.
    pub families: &'static str,
    /// For scripts inside markup: the text with spaces in the place of all else.
    pub scripts: Option<fn(&str) -> String>,
    /// A file defines a component of its own name.
    pub is_component: bool,
    /// The stem of a file that stands for its folder.
    pub folder_module: Option<&'static str>,
    /// The names of the files that hold what a package exports.
    pub facades: &'static str,
    pub colon: Colon,
    /// The name of a block says less than its signature, as that of an `impl` does.
    pub blocks_need_signatures: bool,
    /// How the name of a test function starts.
    pub test_prefixes: &'static [&'static str],
    /// A decorator can make a test of a function, whatever its name.
    pub marks_tests: bool,
    /// The name by which the usual runner knows a test in the file `path`.
    pub test_name: fn(path: &str, test: &Definition) -> String,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Content {
    Code,
    Prose,
    Data,
}

/// What a colon starts, behind a function's parameters.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Colon {
    Body,
    ResultType,
    /// Right behind the bracket, what a constructor runs first. Anywhere else it is part of a type.
    Initializers,
}

impl Language {
    /// A file of which nothing is known.
    pub(super) const DATA: Language = Language {
        suffixes: "",
        file_names: "",
        interpreters: "",
        claims: None,
        content: Content::Data,
        syntax: Syntax::Plain,
        rules: None,
        families: "",
        scripts: None,
        is_component: false,
        folder_module: None,
        facades: "",
        colon: Colon::Initializers,
        blocks_need_signatures: false,
        test_prefixes: &["test", "Test"],
        marks_tests: true,
        test_name: |_, test| test.name.clone(),
    };

    pub(super) const fn code(suffixes: &'static str, syntax: Syntax) -> Language {
        Language { suffixes, content: Content::Code, syntax, families: "other", ..Language::DATA }
    }

    /// Code that the resolver follows.
    pub(super) const fn resolved(
        suffixes: &'static str,
        syntax: Syntax,
        families: &'static str,
        rules: &'static Rules,
    ) -> Language {
        Language { rules: Some(rules), families, ..Language::code(suffixes, syntax) }
    }

    pub fn family(&self) -> &'static str {
        self.families.split(' ').next().unwrap_or("")
    }

    pub(super) const fn prose(suffixes: &'static str, syntax: Syntax) -> Language {
        Language { suffixes, content: Content::Prose, syntax, ..Language::DATA }
    }
}
