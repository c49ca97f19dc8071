//! Turns the revisions that a request names into the commits that it is about.

use std::path::Path;
use std::sync::Arc;

use crate::error::{Error, Result};
use crate::files::FileOptions;
use crate::history::Repository;
use crate::options::{Changes, Options, View};
use crate::text::short_id;

/// What a diff compares.
pub(super) enum Comparison<'a> {
    Patch(&'a str),
    Git {
        repository: Arc<Repository>,
        /// `None` before the first commit.
        old: Option<String>,
        /// `None` for the working tree.
        new: Option<String>,
        with_untracked: bool,
    },
}

/// Points `files` at a commit, if the request is about one. Returns what a diff is to compare.
pub(super) fn resolve<'a>(
    path: &Path,
    options: &'a Options,
    files: &mut FileOptions,
) -> Result<Option<Comparison<'a>>> {
    let revisions = match (&options.changes, options.view) {
        (Changes::Patch(text), View::Diff) => return Ok(Some(Comparison::Patch(text))),
        (Changes::Revisions(text), View::Diff) => Some(text),
        (Changes::Uncommitted, View::Diff) => None,
        (Changes::Uncommitted, _) if options.rev.is_none() => return Ok(None),
        (Changes::Uncommitted, _) => None,
        _ => return Err(Error::InvalidOption("changes go with the diff view alone".into())),
    };
    let repository = Arc::new(Repository::holding(&files.allowed(path)?)?);
    if let Some(revision) = &options.rev {
        files.snapshot =
            Some(Arc::new(repository.snapshot(revision, &repository.commit(revision)?)?));
        return Ok(None);
    }
    let (old, new) = revisions
        .map_or_else(|| Ok((repository.head(), None)), |revisions| repository.range(revisions))?;
    if let Some(commit) = &new {
        files.snapshot = Some(Arc::new(repository.snapshot(short_id(commit), commit)?));
    }
    Ok(Some(Comparison::Git { repository, old, new, with_untracked: revisions.is_none() }))
}
