//! A repository's commits and their trees, for a caller that needs an answer or an error.

use std::io;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::git::Git;
use super::objects::Objects;
use crate::error::{Error, Result};
use crate::files::{Snapshot, SnapshotFile, real_path, repository_of};
use crate::text::printable;

pub(crate) struct Repository {
    pub top: PathBuf,
    pub(super) git: Git,
    objects: Objects,
}

impl Repository {
    pub fn at(top: &Path) -> Repository {
        Repository { top: top.to_owned(), git: Git::new(top), objects: Objects::default() }
    }

    /// The one that holds `path`, which need not exist today.
    pub fn holding(path: &Path) -> Result<Repository> {
        let real = real_path(path);
        repository_of(&real).map(Repository::at).ok_or_else(|| {
            Error::InvalidOption(format!(
                "'{}' is not in a git repository, so it has no commits or changes; give a path in one",
                printable(&real.to_string_lossy())
            ))
        })
    }

    /// `None` if there is no commit yet.
    pub fn head(&self) -> Option<String> {
        self.git.head()
    }

    /// The id of the commit that `revision` names.
    pub fn commit(&self, revision: &str) -> Result<String> {
        let id = |name: &str| Some(self.objects.read(&self.git, name).ok()??.id);
        let named = id(revision).filter(|_| !revision.starts_with('-'));
        if let Some(commit) = named.and_then(|name| id(&format!("{name}^{{commit}}"))) {
            return Ok(commit);
        }
        // This fails, and says why, if git is missing or refuses the repository.
        self.git.output(&["rev-parse", "--git-dir"])?;
        let advice = match self.git.advice_on_clone() {
            _ if self.head().is_none() => "; the repository has no commit yet",
            "" => "; give a branch, a tag or a commit's id",
            advice => advice,
        };
        Err(Error::InvalidOption(format!("no such revision: '{}'{advice}", printable(revision))))
    }

    /// Why an object may be absent, to end a message with.
    pub fn advice_on_clone(&self) -> &'static str {
        self.git.advice_on_clone()
    }

    /// Whether a shallow clone lacks the parents of `commit`.
    pub fn is_cut_off(&self, commit: &str) -> bool {
        self.git.shallow_commits().lines().any(|line| line == commit)
    }

    /// `name` is an id, or `COMMIT:PATH`. `None` if the repository lacks it.
    pub fn blob(&self, name: &str) -> Option<Vec<u8>> {
        self.try_blob(name).ok()?
    }

    /// As `blob`, with the error for one that is too large.
    pub fn try_blob(&self, name: &str) -> std::io::Result<Option<Vec<u8>>> {
        Ok(self.objects.read(&self.git, name)?.map(|object| object.bytes))
    }

    /// The files of `commit`, which the caller knows as `name`.
    pub fn snapshot(self: &Arc<Self>, name: &str, commit: &str) -> Result<Snapshot> {
        let listing = self.git.output(&["ls-tree", "-r", "-z", "--full-tree", commit])?;
        self.snapshot_of(name, commit, listed_files(&listing, 2))
    }

    /// The files in git's index. Of one with a conflict, the first version that it has.
    pub fn staged_snapshot(self: &Arc<Self>) -> Result<Snapshot> {
        let mut files = listed_files(&self.git.output(&["ls-files", "--stage", "-z"])?, 1);
        files.dedup_by(|a, b| a.path == b.path);
        self.snapshot_of("the index", &self.head().unwrap_or_default(), files)
    }

    fn snapshot_of(
        self: &Arc<Self>,
        name: &str,
        commit: &str,
        mut files: Vec<SnapshotFile>,
    ) -> Result<Snapshot> {
        // Asked apart, since `ls-tree -l` gives up at the first blob that a partial clone lacks.
        let ids: String = files.iter().flat_map(|file| [&file.id, "\n"]).collect();
        let sizes = ["cat-file", "--buffer", "--batch-check=%(objectsize)"];
        let read = self.git.run(&sizes, &ids, |out| {
            let lines = files.iter_mut().zip(io::BufRead::lines(out));
            lines
                .into_iter()
                .try_for_each(|(file, line)| line.map(|size| file.size = size.parse().ok()))
        });
        if read.is_none() || (!files.is_empty() && files.iter().all(|file| file.size.is_none())) {
            let (name, advice) = (printable(name), self.git.advice_on_clone());
            return Err(Error::System(format!(
                "the repository lacks the files of '{name}'{advice}"
            )));
        }
        files.sort_by(|a, b| a.path.cmp(&b.path));
        let repository = Arc::clone(self);
        Ok(Snapshot {
            name: name.to_owned(),
            commit: commit.to_owned(),
            top: self.top.clone(),
            files,
            advice: self.git.advice_on_clone(),
            blob: Box::new(move |id| repository.blob(id)),
        })
    }
}

/// Each record starts with a mode, has an id as its word number `id_at`, and a path behind a tab.
fn listed_files(listing: &[u8], id_at: usize) -> Vec<SnapshotFile> {
    let file = |record: &str| {
        let (about, path) = record.split_once('\t')?;
        let (id, is_link) = (about.split(' ').nth(id_at)?.to_owned(), !about.starts_with("100"));
        Some(SnapshotFile { path: path.into(), id, size: None, is_link })
    };
    String::from_utf8_lossy(listing).split('\0').filter_map(file).collect()
}
