//! Says what is absent or was not searched, from what the exact scan saw.

mod patterns;
mod terms;

pub(super) use patterns::of_patterns;
pub(super) use terms::{of_terms, scan_unseen_words};

use super::corpus::Corpus;
use crate::report::{SearchSummary, Skipped};
use crate::scan::Skips;
use crate::text::count;

/// The summary of a search in which nothing has matched yet.
pub(super) fn summary(corpus: &Corpus, skips: Skips) -> SearchSummary {
    let (tree, passed) = (corpus.tree, corpus.tree.passed);
    let mut skipped = Skipped::default();
    (skipped.binary, skipped.links) = (skips.binary, passed.links);
    (skipped.unreadable, skipped.over_limit) =
        (skips.unreadable + passed.unreadable, skips.over_limit + passed.too_deep);
    SearchSummary {
        scope: tree.name(),
        files_searched: tree.files.len() - skips.total(),
        skipped,
        no_tests: corpus.request.counting.no_tests,
        notes: Vec::from_iter(corpus.request.note.clone()),
        ..SearchSummary::default()
    }
}

/// Where nothing matched, the next question is whether it could be in what was left out.
fn mention_ignored(corpus: &Corpus, summary: &mut SearchSummary) {
    let ignored = corpus.tree.passed.ignored;
    if ignored > 0 {
        summary.notes.push(format!(
            "{} left out; name one as the path to search it",
            count(ignored, "ignored path")
        ));
    }
}

/// Why `absent` text might be in a file all the same, as its author sees it.
fn blind_spots(corpus: &Corpus, absent: &str) -> impl Iterator<Item = String> + use<> {
    let is_escaped =
        !absent.is_ascii() || absent.contains(['"', '^', '$', '\t']) || absent.contains(r"\\");
    let has_notebook = || {
        corpus.tree.files.iter().any(|entry| entry.path.extension().is_some_and(|it| it == "ipynb"))
    };
    [
        (is_escaped && has_notebook(), "notebooks are searched as JSON, which quotes each line and escapes quotes, backslashes and at times accents"),
        (!absent.is_ascii(), "the encoding of a file that is neither UTF-8 nor marked as UTF-16 is a guess; convert it to be sure"),
    ]
    .into_iter()
    .filter(|(holds, _)| *holds)
    .map(|(_, note)| note.to_owned())
}
