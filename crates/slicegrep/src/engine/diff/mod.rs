//! The review of a change: its definitions, their uses, the tests to run and the files that it may have missed.

mod companions;
mod definitions;
mod evidence;
mod reach;
mod runnable;
mod tests_to_run;

use super::change_reader::ChangeReader;
use super::corpus::Corpus;
use super::coverage;
use super::revisions::Comparison;
use crate::change::{FileChange, changed_definitions};
use crate::error::{Error, Result};
use crate::files::Class;
use crate::history::{ChangedPath, Version};
use crate::report::Review;
use crate::scan::Skips;
use crate::text::count;

/// Reviews what changed in `searched`, and looks for its effects in `whole`, the project around it.
pub(super) fn find(searched: &Corpus, whole: &Corpus, comparison: &Comparison) -> Result<Review> {
    let (reader, request) = (ChangeReader::new(whole), searched.request);
    let mut summary = coverage::summary(searched, Skips::default());
    let shown = |path: &str| searched.tree.show_if_covered(path, &request.files);
    let is_wanted = |path: &str| {
        shown(path).is_some() && !(request.counting.no_tests && Class::of(path) == Class::Test)
    };
    let span = tracing::debug_span!("read_change").entered();
    let files = match comparison {
        Comparison::Patch(text) => reader.read_patch(text, is_wanted)?,
        Comparison::Git { repository, old, new, with_untracked } => {
            let untracked =
                || if *with_untracked { repository.untracked() } else { Ok(Vec::new()) };
            let (paths, untracked) =
                rayon::join(|| repository.changed_paths(old.as_deref(), new.as_deref()), untracked);
            let (mut paths, mut untracked) = (paths?, untracked?);
            paths.retain(|it| is_wanted(&it.path));
            untracked.retain(|it| is_wanted(it));
            let left_out = untracked.extract_if(.., |it| reader.file(it).is_none()).count();
            add_untracked(&mut paths, untracked);
            let notes = [
                (left_out > 0, format!("left out, as a search would: {}", count(left_out, "untracked path"))),
                (old.is_none() && new.is_none(), "the repository has no commit yet, so every file is new".into()),
                (new.is_none() && repository.is_merging(), "a merge is in progress, so this includes what it brings in, and any conflict markers".into()),
            ];
            summary
                .notes
                .extend(notes.into_iter().filter_map(|(holds, note)| holds.then_some(note)));
            let files = reader.read(repository, paths)?;
            let is_lacking = |it: &FileChange| {
                it.skip_reason
                    .as_ref()
                    .is_some_and(|it| it.starts_with(super::change_reader::LACKING))
            };
            if !files.is_empty() && files.iter().all(is_lacking) {
                return Err(Error::System(format!(
                    "the repository lacks the content of the changed files{}",
                    repository.advice_on_clone()
                )));
            }
            files
        }
    };
    drop(span);
    let partial = files.iter().filter(|it| it.new.as_ref().is_some_and(|it| it.is_partial)).count();
    summary.notes.extend((partial > 0).then(|| {
        format!("{} on the disk fit neither side of the patch, so only the hunks are shown, without definitions or uses", count(partial, "file"))
    }));
    summary.files_matched = files.len();

    let path = |path: &str| {
        shown(path)
            .or_else(|| whole.tree.show_if_covered(path, &request.files.without_filter()))
            .unwrap_or_else(|| path.to_owned())
    };
    let changes = changed_definitions(&files);
    let mut review = Review {
        changes: definitions::rows(&files, &changes, &path),
        summary,
        ..Review::default()
    };
    if files.iter().any(|it| it.skip_reason.is_none()) {
        let (reach, evidence) = rayon::join(
            || reach::follow(whole, &reader, &files, &changes, &path),
            || evidence::Evidence::gather(whole, &files, &changes),
        );
        let reach = reach?;
        let (tests, related) = evidence?.rank(whole, &files, &reach);
        review.tests = tests_to_run::rows(whole, &files, &changes, &reach, tests, &path);
        review.related = related
            .into_iter()
            .map(|it| crate::report::RelatedRow {
                path: path(&whole.tree.project_path(it.file)),
                reason: it.reason,
            })
            .collect();
        review.summary.notes.extend(reach.note());
        review.uses = reach.uses;
    }
    Ok(review)
}

/// A file that was taken out of git's index, and is still on the disk, is on both lists.
fn add_untracked(paths: &mut Vec<ChangedPath>, untracked: Vec<String>) {
    let tracked = paths.len();
    for path in untracked {
        match paths[..tracked].iter_mut().find(|it| it.path == path) {
            Some(known) => known.new = Some(Version::OnDisk),
            None => paths.push(ChangedPath {
                path,
                old: None,
                new: Some(Version::OnDisk),
                has_new_mode: false,
            }),
        }
    }
}
