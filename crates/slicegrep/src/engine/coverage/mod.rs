//! Says what is absent or was not searched, from what the exact scan saw.

mod patterns;
mod terms;

pub(super) use patterns::of_patterns;
pub(super) use terms::{of_terms, scan_unseen_words};

use super::corpus::Corpus;
use crate::document::Document;
use crate::files::{FileId, FileTree, Snapshot, left_out_of_checkout};
use crate::report::{SearchSummary, Skipped};
use crate::scan::Skips;
use crate::text::{count, printable, some_of};

/// The summary of a search in which nothing has matched yet.
pub(super) fn summary(corpus: &Corpus, skips: Skips) -> SearchSummary {
    let (tree, passed) = (corpus.tree, &corpus.tree.passed);
    let skipped = Skipped {
        binary: skips.binary,
        unreadable: skips.unreadable + passed.unreadable,
        links: passed.links,
        over_limit: skips.over_limit + passed.too_deep,
        filtered: passed.filtered,
    };
    SearchSummary {
        scope: tree.name(),
        filter: (passed.filtered > 0).then(|| corpus.request.files.filter.description.clone()),
        files_searched: tree.files.len() - skips.total(),
        skipped,
        no_tests: corpus.request.counting.no_tests,
        notes: corpus
            .request
            .notes
            .clone()
            .into_iter()
            .chain(tree.snapshot().filter(|_| skipped.unreadable > 0).map(lacking))
            .collect(),
        ..SearchSummary::default()
    }
}

fn lacking(snapshot: &Snapshot) -> String {
    format!(
        "some files of that commit are in Git LFS, or the repository lacks them{}",
        snapshot.advice
    )
}

/// What a sparse checkout keeps from a search of `tree`, among the files that `matter`.
pub(super) fn note_on_sparse_checkout(tree: &FileTree, matter: fn(&str) -> bool) -> Option<String> {
    let mut paths = left_out_of_checkout(tree.repository().filter(|_| tree.snapshot().is_none())?);
    paths.retain(|path| path.ends_with('/') || matter(path));
    let first = paths.first()?;
    let all = count(paths.len(), "tracked path");
    Some(format!(
        "not searched: {all} outside this sparse checkout, such as {first}; --rev HEAD has them"
    ))
}

/// Where nothing matched, the next question is whether it could be in what was left out.
fn mention_ignored(corpus: &Corpus, summary: &mut SearchSummary) {
    let (tree, passed) = (corpus.tree, &corpus.tree.passed);
    let is_bare = tree
        .files
        .iter()
        .all(|entry| entry.path.ends_with(".gitignore") || entry.path.ends_with(".ignore"));
    if !tree.has_named_file() {
        summary.notes.extend(note_on_sparse_checkout(tree, |_| true));
    }
    let ignored = count(passed.ignored, "ignored path");
    match &passed.ignored_by {
        Some(file) if is_bare => summary.notes.push(format!(
            "{} leaves nothing to search: {ignored}; use --no-ignore",
            file.display()
        )),
        _ if passed.ignored > 0 => {
            summary.notes.push(format!("{ignored} left out; name one as the path to search it"))
        }
        _ => {}
    }
}

/// Why `absent` text might be in a file all the same, as its author sees it.
fn blind_spots(corpus: &Corpus, absent: &str) -> impl Iterator<Item = String> + use<> {
    let has_notebook = || {
        corpus
            .tree
            .files
            .iter()
            .any(|entry| entry.path.extension().is_some_and(|suffix| suffix == "ipynb"))
    };
    [
        (!absent.is_empty() && has_notebook(), "of a notebook only the cells' source is searched, not outputs or metadata"),
        (!absent.is_ascii(), "the encoding of a file that is neither UTF-8 nor marked as UTF-16 is a guess; convert it to be sure"),
    ]
    .into_iter()
    .filter(|(holds, _)| *holds)
    .map(|(_, note)| note.to_owned())
}

/// Such a file is one line to git, to grep and to slicegrep, which its author may not expect.
pub(super) fn note_bare_returns(documents: &[Document], summary: &mut SearchSummary) {
    let has_them = |document: &&Document| {
        document.all_lines().len() == 1 && document.line(0).trim_end().contains('\r')
    };
    summary.notes.extend(documents.iter().find(has_them).map(|document| {
        format!(
            "{} ends its lines with a bare carriage return, so it is one line; convert it to LF",
            printable(&document.path)
        )
    }));
}

/// For an answer that comes from resolving names, which would otherwise pass over these files in silence.
pub(super) fn note_on_unread_code(
    corpus: &Corpus,
    path: &dyn Fn(FileId) -> String,
) -> Option<String> {
    let paths: Vec<String> = corpus.unreadable_code().into_iter().map(path).collect();
    Some(format!(
        "no uses were sought in code that is binary, unreadable or too large: {}",
        some_of(&paths)?
    ))
}
