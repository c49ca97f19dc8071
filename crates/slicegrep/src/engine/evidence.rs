//! Opens the summary of a search from what the exact scan saw.

use foldhash::{HashMap, HashSet};

use super::corpus::Corpus;
use crate::document::Document;
use crate::files::FileId;
use crate::options::View;
use crate::query::Matcher;
use crate::report::{Alternative, Place, SearchSummary, Skipped, Unread};
use crate::scan::{MatchScan, Skips};
use crate::text::count;

const LISTED_UNREAD: usize = 50;
/// A line that was never read is priced as an ordinary one.
const LINE_TOKENS: usize = 12;

/// The summary of a search in which nothing has matched yet.
pub(super) fn open(corpus: &Corpus, skips: Skips) -> SearchSummary {
    let (tree, passed) = (corpus.tree, corpus.tree.passed);
    let mut skipped = Skipped::default();
    (skipped.binary, skipped.links) = (skips.binary, passed.links);
    (skipped.unreadable, skipped.over_limit) =
        (skips.unreadable + passed.unreadable, skips.over_limit + passed.too_deep);
    SearchSummary {
        scope: tree.name(),
        files_searched: tree.files.len() - skips.total(),
        skipped,
        ..SearchSummary::default()
    }
}

/// `documents` may have hits that the scan lacks: the definition of a qualified name, or a
/// line written since.
pub(super) fn of_scan(
    corpus: &Corpus,
    matcher: &Matcher,
    scan: &MatchScan,
    documents: &[Document],
) -> SearchSummary {
    let tree = corpus.tree;
    let mut summary = open(corpus, scan.skips);
    let mut lines: HashMap<FileId, usize> = HashMap::default();
    for document in documents.iter().filter(|document| !document.hits.is_empty()) {
        *lines.entry(document.file).or_default() += document.hits.len();
    }
    let read: HashSet<FileId> = documents.iter().map(|document| document.file).collect();
    for found in &scan.files {
        let counted = lines.entry(found.file).or_default();
        *counted = found.lines.max(*counted);
        let first = || Place::new(tree.shown_path(found.file), found.first_line() + 1);
        if tree.files[found.file].secret {
            summary.withheld.push(first());
            summary.withheld_matches += found.lines;
        } else if !read.contains(&found.file)
            && (summary.unread.len() < LISTED_UNREAD || corpus.options.view == View::Files)
        {
            summary.unread.push(Unread { first: first(), tokens: LINE_TOKENS });
        }
    }
    (summary.files_matched, summary.matches) = (lines.len(), lines.values().sum());

    for (number, pattern) in matcher.patterns.iter().enumerate() {
        let in_documents = documents.iter().find_map(|document| {
            let hit = document.hits.iter().find(|hit| hit.patterns.contains(&(number as u16)))?;
            Some(Place::new(document.path.clone(), document.number(hit.line)))
        });
        let first = in_documents.or_else(|| {
            let (file, count) = scan.counts(number).find(|(file, _)| !tree.files[*file].secret)?;
            Some(Place::new(tree.shown_path(file), count.first_line + 1))
        });
        if first.is_none() && scan.is_absent(number) {
            summary.say_not_found(&pattern.text);
        }
        if pattern.ignores_operators() && !corpus.options.fixed_strings {
            summary.notes.push(format!(
                "{} was searched literally, not as a regex",
                SearchSummary::quote(&pattern.text)
            ));
        }
        summary.alternatives.push(Alternative { text: pattern.text.clone(), first });
    }
    let absent =
        matcher.patterns.iter().zip(&summary.alternatives).filter(|(_, it)| it.first.is_none());
    summary.notes.extend(blind_spots(
        corpus,
        &absent.map(|(pattern, _)| pattern.text.as_str()).collect::<String>(),
    ));
    if summary.files_matched == 0 {
        if matcher.patterns.iter().any(|pattern| pattern.text.contains(r"\|"))
            && !corpus.options.fixed_strings
        {
            summary.notes.push(r"\| matches a bar; alternatives are separated by a plain |".into());
        }
        mention_ignored(corpus, &mut summary);
    }
    summary
}

/// Where nothing matched, the next question is whether it could be in what was left out.
pub(super) fn mention_ignored(corpus: &Corpus, summary: &mut SearchSummary) {
    let ignored = corpus.tree.passed.ignored;
    if ignored > 0 {
        summary.notes.push(format!(
            "{} left out; name one as the path to search it",
            count(ignored, "ignored path")
        ));
    }
}

/// Why `absent` text might be in a file all the same, as its author sees it.
pub(super) fn blind_spots(corpus: &Corpus, absent: &str) -> impl Iterator<Item = String> + use<> {
    let is_escaped =
        !absent.is_ascii() || absent.contains(['"', '^', '$', '\t']) || absent.contains(r"\\");
    let has_notebook = || {
        corpus.tree.files.iter().any(|entry| entry.path.extension().is_some_and(|it| it == "ipynb"))
    };
    let is_foreign = encoding_rs::WINDOWS_1252.encode(absent).2;
    [
        (is_escaped && has_notebook(), "notebooks are searched as JSON, which quotes each line and escapes quotes, backslashes and at times accents"),
        (is_foreign, "text is read as UTF-8, UTF-16 with a byte-order mark or Windows-1252; convert a file in another encoding to search it"),
    ]
    .into_iter()
    .filter(|(holds, _)| *holds)
    .map(|(_, note)| note.to_owned())
}
