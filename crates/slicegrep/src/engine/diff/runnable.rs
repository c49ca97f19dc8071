//! Which definitions a test runner can run.

use crate::files::subject_of_test;
use crate::languages::Language;
use crate::syntax::{Definition, Kind, Outline};

/// A helper or a fixture is none, though it is test code too.
pub(super) fn is_runnable(file: &str, definition: &Definition) -> bool {
    let language = Language::of_path(file);
    let is_named_so = language.test_prefixes.iter().any(|start| definition.name.starts_with(start));
    let is_marked = definition.test
        && definition.span.start < definition.signature.start
        && language.marks_tests;
    match definition.kind {
        Kind::Function => is_named_so || is_marked,
        Kind::Block => definition.name.contains(' ') || definition.test,
        _ => false,
    }
}

pub(super) fn holds_tests(file: &str, outline: &Outline) -> bool {
    let name = file.rsplit('/').next().unwrap_or(file);
    subject_of_test(name.rsplit_once('.').map_or(name, |(stem, _)| stem)).is_some()
        || outline.definitions.iter().any(|definition| is_runnable(file, definition))
}
