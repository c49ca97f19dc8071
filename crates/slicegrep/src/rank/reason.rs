//! Why a slice stands where it does.

use std::fmt;

use crate::document::Document;
use crate::files::Class;
use crate::outline::LineKind;
use crate::span::Span;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Reason {
    Definition,
    ExactName,
    Call,
    WholeWord,
    CoOccurrence,
    AllPatterns,
    RareTerms,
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

impl fmt::Display for Reason {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(match self {
            Reason::MultiMatch(matches) => return write!(out, "multi_match({matches})"),
            Reason::Definition => "definition",
            Reason::ExactName => "exact_name",
            Reason::Call => "call",
            Reason::WholeWord => "whole_word",
            Reason::CoOccurrence => "co_occurrence",
            Reason::AllPatterns => "all_patterns",
            Reason::RareTerms => "rare_terms",
            Reason::FileName => "file_name",
            Reason::FormatString => "format_string",
            Reason::NearMiss => "near_miss",
            Reason::StackFrame => "stack_frame",
            Reason::PathMentioned => "path_mentioned",
            Reason::Referenced => "referenced",
            Reason::Semantic => "semantic",
            Reason::SimilarCommit => "similar_commit",
            Reason::RecentlyChanged => "recently_changed",
            Reason::Uncommitted => "uncommitted",
            Reason::DeclarationOnly => "declaration_only",
            Reason::TestDemoted => "test_demoted",
            Reason::VendorDemoted => "vendor_demoted",
            Reason::ExampleDemoted => "example_demoted",
            Reason::ProseDemoted => "prose_demoted",
            Reason::MostlyComments => "mostly_comments",
            Reason::ImportOnly => "import_only",
        })
    }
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
