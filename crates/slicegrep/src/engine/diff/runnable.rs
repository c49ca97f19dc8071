//! Which definitions a test runner can run, and by what name.

use crate::files::subject_of_test;
use crate::outline::{Definition, Kind, Outline};

/// A helper or a fixture is none, though it is test code too.
pub(super) fn is_runnable(file: &str, definition: &Definition) -> bool {
    let is_named_so =
        ["test", "Test", "Example", "Fuzz"].iter().any(|it| definition.name.starts_with(it));
    // pytest goes by names alone.
    let is_marked = definition.test
        && definition.span.start < definition.signature.start
        && !file.ends_with(".py");
    match definition.kind {
        Kind::Function => is_named_so || is_marked,
        Kind::Block => definition.name.contains(' ') || definition.test,
        _ => false,
    }
}

pub(super) fn holds_tests(file: &str, outline: &Outline) -> bool {
    let name = file.rsplit('/').next().unwrap_or(file);
    subject_of_test(name.rsplit_once('.').map_or(name, |it| it.0)).is_some()
        || outline.definitions.iter().any(|it| is_runnable(file, it))
}

/// For pytest, `cargo test`, Maven, `dotnet test`, and a filter by name or title.
pub(super) fn runner_name(file: &str, test: &Definition) -> String {
    let owner = test.qualified.strip_suffix(&test.name).unwrap_or("").trim_end_matches('.');
    match file.rsplit('.').next() {
        Some("py") => format!("{file}::{}", test.qualified.replace('.', "::")),
        Some("rs") => test.qualified.replace('.', "::"),
        Some("java" | "kt" | "scala") if !owner.is_empty() => {
            format!("{}#{}", owner.replace('.', "$"), test.name)
        }
        Some("cs") => test.qualified.clone(),
        _ => test.name.clone(),
    }
}
