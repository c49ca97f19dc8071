//! Turns the revisions that a request names into the commits that it is about.

use std::path::Path;
use std::sync::Arc;

use crate::error::{Error, Result};
use crate::history::{Range, Repository};
use crate::options::{Changes, Options, View};
use crate::request::Request;
use crate::text::short_id;

/// What a diff compares.
pub(super) enum Comparison<'a> {
    Patch(&'a str),
    Git {
        repository: Arc<Repository>,
        /// `None` for an empty tree, as before the first commit.
        old: Option<String>,
        new: NewSide,
    },
}

pub(super) enum NewSide {
    Commit(String),
    Staged,
    /// The tracked files on the disk.
    Tracked,
    /// Those, the new files, and what is staged.
    Uncommitted,
}

/// Points the request's files at a commit or the index, if it is about one. Returns what a diff is to compare.
pub(super) fn resolve<'a>(
    path: &Path,
    options: &'a Options,
    request: &mut Request,
) -> Result<Option<Comparison<'a>>> {
    let revisions = match (&options.changes, request.view) {
        (Changes::Patch(_), View::Diff) if options.staged => {
            return Err(Error::InvalidOption("give a patch or staged, not both".into()));
        }
        (Changes::Patch(text), View::Diff) => return Ok(Some(Comparison::Patch(text))),
        (Changes::Revisions(text), View::Diff) => Some(text),
        (Changes::Uncommitted, View::Diff) => None,
        (Changes::Uncommitted, _) if options.rev.is_none() => return Ok(None),
        (Changes::Uncommitted, _) => None,
        _ => return Err(Error::InvalidOption("changes go with the diff view alone".into())),
    };
    let repository = Arc::new(Repository::holding(&request.files.allowed(path)?)?);
    let snapshot = &mut request.files.snapshot;
    if let Some(revision) = &options.rev {
        *snapshot = Some(Arc::new(repository.snapshot(revision, &repository.commit(revision)?)?));
        return Ok(None);
    }
    let uncommitted = || Ok(Range { old: repository.head(), new: None });
    let Range { old, new } = revisions.map_or_else(uncommitted, |text| repository.range(text))?;
    let new = match new {
        Some(_) if options.staged => {
            let cause = "what is staged is compared with one commit; give one revision, or leave out staged";
            return Err(Error::InvalidOption(cause.into()));
        }
        Some(commit) => {
            *snapshot = Some(Arc::new(repository.snapshot(short_id(&commit), &commit)?));
            NewSide::Commit(commit)
        }
        None if options.staged => {
            *snapshot = Some(Arc::new(repository.staged_snapshot()?));
            NewSide::Staged
        }
        None if revisions.is_some() => NewSide::Tracked,
        None => NewSide::Uncommitted,
    };
    Ok(Some(Comparison::Git { repository, old, new }))
}
