//! Opens the account of a search from what the exact scan saw.

use foldhash::{HashMap, HashSet};

use super::corpus::Corpus;
use crate::document::Document;
use crate::files::FileId;
use crate::options::View;
use crate::query::Matcher;
use crate::report::{Account, Alternative, Place, Skipped, Unread};
use crate::scan::{Skips, Survey};
use crate::text::count;

const LISTED_UNREAD: usize = 50;
/// A line that was never read is priced as an ordinary one.
const LINE_TOKENS: usize = 12;

/// The account of a search in which nothing has matched yet.
pub(super) fn open(corpus: &Corpus, skips: Skips) -> Account {
    let (tree, passed) = (corpus.tree, corpus.tree.passed);
    let mut skipped = Skipped::default();
    (skipped.binary, skipped.links) = (skips.binary, passed.links);
    (skipped.unreadable, skipped.over_limit) =
        (skips.unreadable + passed.unreadable, skips.over_limit + passed.too_deep);
    Account {
        scope: tree.name(),
        files_searched: tree.files.len() - skips.total(),
        skipped,
        ..Account::default()
    }
}

/// `documents` may have hits that the survey lacks: the definition of a qualified name, or a
/// line written since.
pub(super) fn of_survey(
    corpus: &Corpus,
    matcher: &Matcher,
    survey: &Survey,
    documents: &[Document],
) -> Account {
    let tree = corpus.tree;
    let mut account = open(corpus, survey.skips);
    let mut lines: HashMap<FileId, usize> = HashMap::default();
    for document in documents.iter().filter(|document| !document.hits.is_empty()) {
        *lines.entry(document.file).or_default() += document.hits.len();
    }
    let read: HashSet<FileId> = documents.iter().map(|document| document.file).collect();
    for found in &survey.files {
        let counted = lines.entry(found.file).or_default();
        *counted = found.lines.max(*counted);
        let first = || Place::new(tree.shown_path(found.file), found.first_line() + 1);
        if tree.files[found.file].secret {
            account.withheld.push(first());
            account.withheld_matches += found.lines;
        } else if !read.contains(&found.file)
            && (account.unread.len() < LISTED_UNREAD || corpus.options.view == View::Files)
        {
            account.unread.push(Unread { first: first(), tokens: LINE_TOKENS });
        }
    }
    (account.files_matched, account.matches) = (lines.len(), lines.values().sum());

    for (number, pattern) in matcher.patterns.iter().enumerate() {
        let in_documents = documents.iter().find_map(|document| {
            let hit = document.hits.iter().find(|hit| hit.patterns.contains(&(number as u16)))?;
            Some(Place::new(document.path.clone(), document.number(hit.line)))
        });
        let first = in_documents.or_else(|| {
            let (file, tally) =
                survey.tallies(number).find(|(file, _)| !tree.files[*file].secret)?;
            Some(Place::new(tree.shown_path(file), tally.first_line + 1))
        });
        if first.is_none() && survey.is_absent(number) {
            account.say_not_found(&pattern.text);
        }
        if pattern.ignores_operators() && !corpus.options.fixed_strings {
            account.notes.push(format!(
                "{} was searched literally, not as a regex",
                Account::quote(&pattern.text)
            ));
        }
        account.alternatives.push(Alternative { text: pattern.text.clone(), first });
    }
    let absent =
        matcher.patterns.iter().zip(&account.alternatives).filter(|(_, it)| it.first.is_none());
    account.notes.extend(blind_spots(
        corpus,
        &absent.map(|(pattern, _)| pattern.text.as_str()).collect::<String>(),
    ));
    if account.files_matched == 0 {
        if matcher.patterns.iter().any(|pattern| pattern.text.contains(r"\|"))
            && !corpus.options.fixed_strings
        {
            account.notes.push(r"\| matches a bar; alternatives are separated by a plain |".into());
        }
        mention_ignored(corpus, &mut account);
    }
    account
}

/// Where nothing matched, the next question is whether it could be in what was left out.
pub(super) fn mention_ignored(corpus: &Corpus, account: &mut Account) {
    let ignored = corpus.tree.passed.ignored;
    if ignored > 0 {
        account.notes.push(format!(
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
