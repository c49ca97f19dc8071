//! The summary of a pattern: where its alternatives match, and which match nowhere.

use foldhash::{HashMap, HashSet};

use super::{blind_spots, mention_ignored, summary};
use crate::document::Document;
use crate::engine::corpus::Corpus;
use crate::files::FileId;
use crate::options::View;
use crate::query::{Matcher, PatternOptions};
use crate::report::{Alternative, Place, SearchSummary};
use crate::scan::MatchScan;

const LISTED_UNREAD: usize = 50;
const IGNORES_CASE: &str =
    "case is ignored, in [A-Z] too, unless the search is case-sensitive (-s)";

/// `documents` may have hits that the scan lacks: the definition of a qualified name, or a
/// line written since.
pub(crate) fn of_patterns(
    corpus: &Corpus,
    matcher: &Matcher,
    scan: &MatchScan,
    documents: &[Document],
) -> SearchSummary {
    let tree = corpus.tree;
    let mut summary = summary(corpus, scan.skips);
    summary.say_in_tests(scan.in_tests);
    super::note_bare_returns(documents, &mut summary);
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
            && (summary.unread.len() < LISTED_UNREAD || corpus.request.view == View::Files)
        {
            summary.unread.push(first());
        }
    }
    (summary.files_matched, summary.matches) = (lines.len(), lines.values().sum());
    summary.notes.extend(matcher.has_grep_bars.then(|| r"\| was read as 'or', as in grep".into()));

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
        if pattern.ignores_operators() && !corpus.request.pattern.fixed_strings {
            summary.notes.push(format!(
                "{} was searched literally, not as a regex",
                SearchSummary::quote(&pattern.text)
            ));
        }
        let names_capitals = pattern.text.contains("[A-Z]") && !pattern.is_literal;
        let PatternOptions { case_sensitive, smart_case, .. } = corpus.request.pattern;
        if names_capitals
            && !case_sensitive
            && !smart_case
            && !summary.notes.iter().any(|note| note == IGNORES_CASE)
        {
            summary.notes.push(IGNORES_CASE.into());
        }
        summary.alternatives.push(Alternative { text: pattern.text.clone(), first });
    }
    let absent = matcher
        .patterns
        .iter()
        .zip(&summary.alternatives)
        .filter(|(_, alternative)| alternative.first.is_none());
    summary.notes.extend(blind_spots(
        corpus,
        &absent.map(|(pattern, _)| pattern.text.as_str()).collect::<String>(),
    ));
    if summary.files_matched == 0 {
        mention_ignored(corpus, &mut summary);
    }
    summary
}
