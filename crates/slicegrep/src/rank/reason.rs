//! Why a slice stands where it does.

use crate::document::Document;
use crate::files::Class;
use crate::span::Span;
use crate::syntax::LineKind;

#[derive(Clone, Copy, Debug, PartialEq, Eq, strum::Display)]
#[strum(serialize_all = "snake_case")]
pub(crate) enum Reason {
    Definition,
    ExactName,
    Call,
    WholeWord,
    CoOccurrence,
    AllPatterns,
    RareTerms,
    #[strum(to_string = "multi_match({0})")]
    MultiMatch(usize),
    FileName,
    FormatString,
    NearMiss,
    StackFrame,
    PathMentioned,
    Referenced,
    Semantic,
    SimilarCommit,
    RecentlyChanged,
    Uncommitted,
    DeclarationOnly,
    TestDemoted,
    VendorDemoted,
    ExampleDemoted,
    ProseDemoted,
    MostlyComments,
    ImportOnly,
}

impl Reason {
    /// What counts against a file of `class`.
    pub(super) fn of_class(class: Class, asks_for_tests: bool) -> Option<Reason> {
        match class {
            Class::Source => None,
            Class::Test => (!asks_for_tests).then_some(Reason::TestDemoted),
            Class::Vendor => Some(Reason::VendorDemoted),
            Class::Example => Some(Reason::ExampleDemoted),
            Class::Prose | Class::Data => Some(Reason::ProseDemoted),
        }
    }

    /// What counts against `line` for the kind of code that it is in.
    pub(super) fn of_place(
        document: &Document,
        line: usize,
        asks_for_tests: bool,
    ) -> Option<Reason> {
        let is_test = document.class == Class::Source && document.is_test_at(line);
        Reason::of_class(if is_test { Class::Test } else { document.class }, asks_for_tests)
    }

    /// What speaks for lines that hold `present` of `all` alternatives or words, on `matches` lines.
    pub(super) fn of_matches(
        present: usize,
        all: usize,
        matches: usize,
    ) -> impl Iterator<Item = Reason> {
        [
            (present > 1).then_some(Reason::CoOccurrence),
            (present > 1 && present >= all).then_some(Reason::AllPatterns),
            (matches > 1).then_some(Reason::MultiMatch(matches)),
        ]
        .into_iter()
        .flatten()
    }
}

/// The share of the non-blank lines of `span` that are of `kind`.
pub(super) fn share(document: &Document, span: Span, kind: LineKind) -> f32 {
    let lines = &document.outline.lines[span.lines()];
    let count = |wanted| lines.iter().filter(|&&line| line == wanted).count();
    count(kind) as f32 / (lines.len() - count(LineKind::Blank)).max(1) as f32
}
