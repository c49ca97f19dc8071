//! Ties a name to its declaration, with no build. Knows nothing of queries, ranking or budgets.
//!
//! `reader` turns one file's syntax tree into [`Facts`], which are the same for every language and
//! are cached. `resolver` follows them from file to file, only as far as it is asked to.

mod facts;
mod language;
mod reader;
mod resolver;

pub use facts::UseKind;
pub(crate) use facts::{DeclarationKind, Facts, Reference};
pub(crate) use resolver::{File, Resolver, Source, Symbol, Verdict};

/// Whether `path` is named like a file of a language that the resolver knows.
pub(crate) fn is_resolved(path: &str) -> bool {
    language::Language::of(path).is_some()
}
