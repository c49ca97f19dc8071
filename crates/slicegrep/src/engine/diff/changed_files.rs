//! Finds the files of a change, and notes what a reader must know of how they were compared.

use crate::change::FileChange;
use crate::engine::change_reader::ChangeReader;
use crate::engine::corpus::Corpus;
use crate::engine::revisions::{Comparison, NewSide};
use crate::error::{Error, Result};
use crate::files::Class;
use crate::history::{ChangedPath, Repository, Version};
use crate::report::SearchSummary;
use crate::text::{count, some_of};

/// The changed files that lie in `searched`.
pub(super) fn read(
    searched: &Corpus,
    reader: &ChangeReader,
    comparison: &Comparison,
    summary: &mut SearchSummary,
) -> Result<Vec<FileChange>> {
    let (_span, request) = (tracing::debug_span!("read_change").entered(), searched.request);
    let is_wanted = |path: &str| {
        searched.tree.show_if_covered(path, &request.files).is_some()
            && !(request.counting.no_tests && Class::of(path) == Class::Test)
    };
    let (repository, old, new) = match comparison {
        Comparison::Git { repository, old, new } => (repository, old.as_deref(), new),
        Comparison::Patch(text) => {
            let files = reader.read_patch(text, is_wanted)?;
            summary.notes.extend(note_on_partial(&files));
            return Ok(files);
        }
    };
    let mut paths = match new {
        NewSide::Commit(new) => repository.changed_paths(old, new)?,
        NewSide::Staged => repository.staged_paths(old)?,
        NewSide::Tracked | NewSide::Uncommitted => {
            let work =
                Work::read(repository, old, matches!(new, NewSide::Uncommitted), &is_wanted)?;
            work.paths(repository, reader, summary)
        }
    };
    paths.retain(|changed| is_wanted(&changed.path));
    if repository.head().is_none() && !matches!(new, NewSide::Commit(_)) && old.is_none() {
        summary.notes.push("the repository has no commit yet, so every file is new".into());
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

/// How the disk and the index differ from a commit.
struct Work {
    edited: Vec<ChangedPath>,
    staged: Vec<ChangedPath>,
    untracked: Vec<String>,
    /// It includes new files, and what is only staged.
    is_all: bool,
}

impl Work {
    fn read(
        repository: &Repository,
        old: Option<&str>,
        is_all: bool,
        is_wanted: &dyn Fn(&str) -> bool,
    ) -> Result<Work> {
        let untracked = || if is_all { repository.untracked() } else { Ok(Vec::new()) };
        let (edited, (staged, untracked)) = rayon::join(
            || repository.edited_paths(old),
            || rayon::join(|| repository.staged_paths(old), untracked),
        );
        let mut work = Work { edited: edited?, staged: staged?, untracked: untracked?, is_all };
        work.edited.retain(|changed| is_wanted(&changed.path));
        work.staged.retain(|changed| is_wanted(&changed.path));
        work.untracked.retain(|path| is_wanted(path));
        Ok(work)
    }

    fn paths(
        mut self,
        repository: &Repository,
        reader: &ChangeReader,
        summary: &mut SearchSummary,
    ) -> Vec<ChangedPath> {
        summary.notes.extend(repository.operation().map(|operation| {
            format!("{operation} is in progress, so this includes what it brings in")
        }));
        let conflicts =
            self.staged.extract_if(.., |changed| changed.new == Some(Version::Conflict));
        let conflicts: Vec<String> = conflicts.map(|changed| changed.path).collect();
        summary
            .notes
            .extend(some_of(&conflicts).map(|paths| format!("unresolved conflicts in {paths}")));
        self.set_aside_filtered(summary);
        let left_out = self.untracked.extract_if(.., |path| reader.file(path).is_none()).count();
        if left_out > 0 {
            summary.notes.push(format!(
                "left out, as a search would: {}",
                count(left_out, "untracked path")
            ));
        }
        self.add_untracked();
        if self.is_all {
            self.add_only_staged(summary);
        }
        self.edited
    }

    /// A file behind a filter may only have been touched.
    fn set_aside_filtered(&mut self, summary: &mut SearchSummary) {
        let is_in_doubt = |changed: &mut ChangedPath| {
            matches!(changed.new, Some(Version::Filtered { is_resized: false, .. }))
                && self.staged.binary_search_by(|other| other.path.cmp(&changed.path)).is_err()
        };
        let paths: Vec<String> =
            self.edited.extract_if(.., is_in_doubt).map(|changed| changed.path).collect();
        summary.skipped.unreadable += paths.len();
        summary.notes.extend(some_of(&paths).map(|paths| {
            format!("not compared, as slicegrep runs no filter of git's: {paths}; see git diff")
        }));
    }

    /// A file that was taken out of git's index, and is still on the disk, is on both lists.
    fn add_untracked(&mut self) {
        self.edited.sort_by(|a, b| a.path.cmp(&b.path));
        let (tracked, new) = (self.edited.len(), Some(Version::OnDisk));
        for path in std::mem::take(&mut self.untracked) {
            match self.edited[..tracked].binary_search_by(|changed| changed.path.cmp(&path)) {
                Ok(known) => self.edited[known].new = new.clone(),
                Err(_) => self.edited.push(ChangedPath {
                    path,
                    old: None,
                    new: new.clone(),
                    has_new_mode: false,
                }),
            }
        }
    }

    /// The next commit would have these, though the files do not.
    fn add_only_staged(&mut self, summary: &mut SearchSummary) {
        self.edited.sort_by(|a, b| a.path.cmp(&b.path));
        self.staged.retain(|changed| {
            self.edited.binary_search_by(|other| other.path.cmp(&changed.path)).is_err()
        });
        let paths: Vec<String> = self.staged.iter().map(|changed| changed.path.clone()).collect();
        summary.notes.extend(
            some_of(&paths)
                .map(|paths| format!("shown as staged, though undone on the disk: {paths}")),
        );
        self.edited.append(&mut self.staged);
    }
}
