//! The review of a change: its definitions, their uses, the tests to run and the files that it may have missed.

mod definitions;
mod reach;
mod runnable;
mod tests_to_run;

use self::reach::Reach;
use super::change_reader::ChangeReader;
use super::corpus::Corpus;
use super::coverage;
use super::revisions::Comparison;
use crate::change::{DefinitionChange, FileChange, changed_definitions};
use crate::error::{Error, Result};
use crate::files::Class;
use crate::history::{ChangedPath, Version};
use crate::rank::related::{self, Evidence, MeasuredFile, Related, RelatedFile};
use crate::report::{RelatedRow, Review};
use crate::scan::Skips;
use crate::text::count;

/// Reviews what changed in `searched`, and looks for its effects in `whole`, the project around it.
pub(super) fn find(searched: &Corpus, whole: &Corpus, comparison: &Comparison) -> Result<Review> {
    let (reader, request) = (ChangeReader::new(whole), searched.request);
    let mut summary = coverage::summary(searched, Skips::default());
    let files = read(searched, &reader, comparison, &mut summary.notes)?;
    summary.files_matched = files.len();
    let shown = |path: &str| {
        let in_project = || whole.tree.show_if_covered(path, &request.files.without_filter());
        searched
            .tree
            .show_if_covered(path, &request.files)
            .or_else(in_project)
            .unwrap_or_else(|| path.to_owned())
    };
    let changes = changed_definitions(&files);
    let mut review = Review {
        changes: definitions::rows(&files, &changes, &shown),
        summary,
        ..Review::default()
    };
    if files.iter().all(|file| file.skip_reason.is_some()) {
        return Ok(review);
    }
    let (reach, measured) = effects(whole, &reader, &files, &changes, &shown)?;
    let Related { tests, source } = related::rank(measured, &reach.files);
    let tests = if request.counting.no_tests { Vec::new() } else { tests };
    review.tests = tests_to_run::rows(whole, &files, &changes, &reach, tests, &shown);
    let row = |related: RelatedFile| RelatedRow {
        path: shown(&whole.tree.project_path(related.file)),
        reason: related.reason,
    };
    review.related = source.into_iter().map(row).collect();
    review.summary.notes.extend(reach.note());
    review.uses = reach.uses;
    Ok(review)
}

/// What the ranker of related files would choose from.
#[cfg(feature = "training")]
pub(super) fn measure_related(
    corpus: &Corpus,
    comparison: &Comparison,
) -> Result<Vec<MeasuredFile>> {
    let reader = ChangeReader::new(corpus);
    let files = read(corpus, &reader, comparison, &mut Vec::new())?;
    let (_, measured) =
        effects(corpus, &reader, &files, &changed_definitions(&files), &str::to_owned)?;
    Ok(measured)
}

/// The changed files that lie in `searched`.
fn read(
    searched: &Corpus,
    reader: &ChangeReader,
    comparison: &Comparison,
    notes: &mut Vec<String>,
) -> Result<Vec<FileChange>> {
    let (_span, request) = (tracing::debug_span!("read_change").entered(), searched.request);
    let is_wanted = |path: &str| {
        searched.tree.show_if_covered(path, &request.files).is_some()
            && !(request.counting.no_tests && Class::of(path) == Class::Test)
    };
    let (repository, old, new, with_untracked) = match comparison {
        Comparison::Git { repository, old, new, with_untracked } => {
            (repository, old, new, *with_untracked)
        }
        Comparison::Patch(text) => {
            let files = reader.read_patch(text, is_wanted)?;
            notes.extend(note_on_partial(&files));
            return Ok(files);
        }
    };
    let (paths, untracked) = rayon::join(
        || repository.changed_paths(old.as_deref(), new.as_deref()),
        || if with_untracked { repository.untracked() } else { Ok(Vec::new()) },
    );
    let (mut paths, mut untracked) = (paths?, untracked?);
    paths.retain(|changed| is_wanted(&changed.path));
    untracked.retain(|path| is_wanted(path));
    let left_out = untracked.extract_if(.., |path| reader.file(path).is_none()).count();
    add_untracked(&mut paths, untracked);
    if left_out > 0 {
        notes.push(format!("left out, as a search would: {}", count(left_out, "untracked path")));
    }
    if old.is_none() && new.is_none() {
        notes.push("the repository has no commit yet, so every file is new".into());
    }
    if new.is_none() && repository.is_merging() {
        notes.push(
            "a merge is in progress, so this includes what it brings in, and any conflict markers"
                .into(),
        );
    }
    let files = reader.read(repository, paths)?;
    let is_missing =
        |file: &FileChange| file.skip_reason.as_ref().is_some_and(|reason| reason.is_missing);
    if !files.is_empty() && files.iter().all(is_missing) {
        let advice = repository.advice_on_clone();
        return Err(Error::System(format!(
            "the repository lacks the content of the changed files{advice}"
        )));
    }
    Ok(files)
}

fn note_on_partial(files: &[FileChange]) -> Option<String> {
    let partial =
        files.iter().filter(|file| file.new.as_ref().is_some_and(|new| new.is_partial)).count();
    (partial > 0).then(|| {
        format!("{} on the disk fit neither side of the patch, so only the hunks are shown, without definitions or uses", count(partial, "file"))
    })
}

/// The uses of the changes, and the unchanged files that they may concern.
fn effects(
    corpus: &Corpus,
    reader: &ChangeReader,
    files: &[FileChange],
    changes: &[DefinitionChange],
    shown: &(dyn Fn(&str) -> String + Sync),
) -> Result<(Reach, Vec<MeasuredFile>)> {
    let gather = || -> Result<Evidence> {
        let question = Evidence::question(files, changes);
        let scan = corpus.scan_terms(&question)?;
        Ok(Evidence::new(files, changes, question, scan, corpus.history()))
    };
    let (reach, evidence) =
        rayon::join(|| reach::follow(corpus, reader, files, changes, shown), gather);
    let (reach, _span) = (reach?, tracing::debug_span!("related").entered());
    let measured = related::measure(&evidence?, corpus.tree, files, &reach.files);
    Ok((reach, measured))
}

/// A file that was taken out of git's index, and is still on the disk, is on both lists.
fn add_untracked(paths: &mut Vec<ChangedPath>, untracked: Vec<String>) {
    let tracked = paths.len();
    for path in untracked {
        match paths[..tracked].iter_mut().find(|changed| changed.path == path) {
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
