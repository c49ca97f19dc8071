//! Signals that do not depend on the query's words: what kind of code a unit is, and where.

use super::signals::Signals;
use super::units::Unit;
use crate::document::Document;
use crate::files::Class;
use crate::query::Question;
use crate::rank::reason::share;
use crate::syntax::{Kind, LineKind};

const BRANCHES: &[&str] = &[
    "if", "else", "elif", "elsif", "for", "while", "match", "switch", "case", "try", "catch",
    "except",
];

/// The signals that all units of a document share.
pub(super) fn of_document(document: &Document, question: &Question) -> Signals {
    let intent = question.intent;
    Signals {
        query_terms: question.terms.iter().filter(|term| term.word.is_some()).count() as f32,
        query_is_list: intent.is_list.into(),
        query_is_report: intent.is_report.into(),
        query_asks_tests: intent.asks_for_tests.into(),
        file_size: document.text.as_str().len() as f32,
        file_is_source: (document.class == Class::Source).into(),
        file_is_test: (document.class == Class::Test).into(),
        file_is_code: matches!(document.class, Class::Source | Class::Test | Class::Example).into(),
        ..Signals::default()
    }
}

pub(super) fn describe(signals: &mut Signals, document: &Document, unit: Unit) {
    let (span, all) = (unit.span, document.all_lines());
    let opens_branch = |line: &usize| {
        let text = document.line(*line).trim_ascii_start().trim_start_matches(['}', ' ']);
        BRANCHES.contains(&&text[..text.bytes().take_while(u8::is_ascii_alphanumeric).count()])
    };
    signals.place_lines = span.len() as f32;
    signals.place_bytes = document.lines(span).len() as f32;
    signals.place_in_file = span.start as f32 / all.end as f32;
    signals.place_ends_file = (span.end + 2 >= all.end).into();
    signals.place_comments = share(document, span, LineKind::Comment);
    signals.place_imports = share(document, span, LineKind::Import);
    signals.place_branches = span.lines().filter(opens_branch).count() as f32 / span.len() as f32;
    signals.place_is_test = signals.file_is_test;
    if let Some(definition) = unit.definition.map(|at| &document.outline.definitions[at]) {
        signals.place_definition_lines = definition.span.len() as f32;
        signals.place_is_function = (definition.kind == Kind::Function).into();
        signals.place_has_signature = span.contains(definition.line).into();
        signals.place_offset = span.start as f32 - definition.line as f32;
        signals.place_ends_definition = (span.end == definition.span.end).into();
        signals.place_doc = definition.doc.within(span).len() as f32 / span.len() as f32;
        signals.place_is_private = definition.name.starts_with('_').into();
        signals.place_is_test = signals.file_is_test.max(definition.test.into());
    }
}
