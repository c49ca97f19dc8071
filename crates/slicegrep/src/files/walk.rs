//! Lists a folder's files in parallel, in path order.
//!
//! The `ignore` crate's walker probes every folder for each kind of ignore file. Reading the
//! listing first and opening only what is in it takes half the time, and the rules about
//! virtual environments, caches and worktrees need that listing anyway.

use std::ffi::{OsStr, OsString};
use std::fs::{self, DirEntry};
use std::io;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use foldhash::HashSet;
use rayon::prelude::*;

use super::FileOptions;
use super::folder_contents::{Folder, FolderContents};
use super::ignores::{IgnoreFiles, Ignores, Inclusion};
use super::watch::{Changes, Watch, has_other_names};
use super::{Entry, GitFolders, Root, is_secret};
use crate::error::{Logged, Result};

const VERSION_CONTROL: &[&str] = &[".git", ".hg", ".svn", ".bzr", ".jj", "_darcs"];
pub(super) const DEPENDENCIES: &[&str] = &[
    "node_modules", "bower_components", "__pycache__", ".venv", ".tox", ".nox", ".mypy_cache",
    ".pytest_cache",
];
/// A folder that holds one of these is a virtual environment or a cache.
pub(super) const DEPENDENCY_MARKS: &[&str] = &["pyvenv.cfg", "conda-meta", "CACHEDIR.TAG"];
/// Bounds the recursion.
const DEEPEST: usize = 256;

/// With a `watch` and its changes, what is untouched of the `earlier` listing is kept.
pub(super) fn walk(
    root: &Root,
    options: &FileOptions,
    ignores: &Ignores,
    watch: Option<(&Watch, &Changes)>,
    earlier: Option<&Arc<FolderContents>>,
) -> Result<Arc<FolderContents>> {
    let walker = Walker { root, options, watch, followed: Mutex::default() };
    let top = Position {
        path: PathBuf::new(),
        real: options.follow.then(|| root.folder.clone()),
        parent: None,
        depth: 0,
        ignores: None,
    };
    let listing = walker.renew(&top, ignores, earlier);
    options.cancel.check()?;
    Ok(listing)
}

struct Walker<'a> {
    root: &'a Root,
    options: &'a FileOptions,
    watch: Option<(&'a Watch, &'a Changes)>,
    /// A folder is entered by one link only, or folders that link to each other would multiply.
    followed: Mutex<HashSet<PathBuf>>,
}

struct Position<'a> {
    path: PathBuf,
    /// With links resolved. Known only when they are followed, to notice a loop.
    real: Option<PathBuf>,
    parent: Option<&'a Position<'a>>,
    depth: usize,
    /// The rules inside it, if they are not those around it.
    ignores: Option<Ignores>,
}

fn is_one_of(name: &OsStr, names: &[&str]) -> bool {
    names.iter().any(|other| name == *other)
}

impl Walker<'_> {
    fn followed(&self) -> MutexGuard<'_, HashSet<PathBuf>> {
        self.followed.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn renew(
        &self,
        place: &Position,
        outer: &Ignores,
        earlier: Option<&Arc<FolderContents>>,
    ) -> Arc<FolderContents> {
        let folder = self.root.folder.join(&place.path);
        // The watch is set before the folder is read, so that no change falls between the two.
        let conditions = self.watch.and_then(|(watch, _)| Some((watch.add(&folder)?, outer.key())));
        if let (Some(earlier), Some((_, changes))) = (earlier, self.watch)
            && earlier.conditions == conditions
            && earlier.is_untouched(changes)
        {
            return Arc::clone(earlier);
        }
        let mut listing = self.list(place, &folder, outer, earlier.map(Arc::as_ref));
        listing.conditions = conditions;
        listing.is_volatile |= conditions.is_none()
            || listing.passed.unreadable > 0
            || listing.folders.iter().any(|folder| folder.listing.is_volatile);
        earlier
            .filter(|earlier| listing.repeats(earlier))
            .map_or_else(|| Arc::new(listing), Arc::clone)
    }

    fn list(
        &self,
        place: &Position,
        folder: &Path,
        outer: &Ignores,
        earlier: Option<&FolderContents>,
    ) -> FolderContents {
        let mut listing = FolderContents::default();
        if self.options.cancel.check().is_err() {
            return listing;
        }
        let Some(children) = children(folder).logged(folder) else {
            listing.passed.unreadable += 1;
            return listing;
        };
        let mut inner = None;
        if place.depth > 0 && !self.options.no_ignore {
            let find = |name: &str| {
                children.binary_search_by(|(other, _)| other.as_os_str().cmp(name.as_ref())).ok()
            };
            let [git, gitignore, ignore] = [".git", ".gitignore", ".ignore"].map(find);
            let is_link =
                |at: usize| children[at].1.file_type().is_ok_and(|kind| kind.is_symlink());
            // A repository's or a link's rules are in a file elsewhere.
            listing.is_volatile = git.is_some() || gitignore.into_iter().chain(ignore).any(is_link);
            if DEPENDENCY_MARKS.iter().any(|id| find(id).is_some())
                || (git.is_some() && GitFolders::of(folder).is_linked_worktree())
            {
                listing.passed.ignored += 1;
                return listing;
            }
            let markers = IgnoreFiles {
                git: git.is_some(),
                gitignore: gitignore.is_some(),
                ignore: ignore.is_some(),
            };
            inner = outer.enter(folder, markers, None);
        }
        let ignores = inner.as_ref().unwrap_or(outer);

        let mut folders = Vec::new();
        for (name, child) in children {
            match self.visit((place, folder), &name, &child, ignores, &mut listing) {
                Ok(Some(place)) => folders.push((name, listing.files.len(), place)),
                Ok(None) => {}
                Err(error) => {
                    tracing::debug!("{:?}: {error}", child.path());
                    listing.passed.unreadable += 1;
                }
            }
        }
        let enter = |(name, position, place): (OsString, usize, Position)| {
            let listing = self.renew(
                &place,
                place.ignores.as_ref().unwrap_or(ignores),
                earlier.and_then(|contents| contents.folder(&name)),
            );
            Folder { name, position, listing }
        };
        // Which link comes first must not depend on the threads.
        listing.folders = if self.options.follow {
            folders.into_iter().map(enter).collect()
        } else {
            folders.into_par_iter().map(enter).collect()
        };
        listing
    }

    /// Adds a file to `listing`, or returns a folder to enter.
    fn visit<'p>(
        &self,
        (place, folder): (&'p Position<'p>, &Path),
        name: &OsStr,
        child: &DirEntry,
        ignores: &Ignores,
        listing: &mut FolderContents,
    ) -> io::Result<Option<Position<'p>>> {
        if is_one_of(name, VERSION_CONTROL) {
            return Ok(None);
        }
        let mut kind = child.file_type()?;
        let mut target = None;
        if kind.is_symlink() && self.options.follow {
            let real = child.path().canonicalize()?;
            if self.options.allowed_roots.holds(&real) {
                let metadata = fs::metadata(&real)?;
                kind = metadata.file_type();
                target = Some((real, metadata));
            }
        }
        let path = place.path.join(name);
        let verdict = if ignores.is_empty() {
            Inclusion::Kept
        } else {
            ignores.verdict(&child.path(), kind.is_dir())
        };
        let (ignored_by, ignores) = match verdict {
            Inclusion::Kept => (None, None),
            Inclusion::Ignored(by) => (Some(by), None),
            Inclusion::TrackedOnly(inside) => (None, Some(inside)),
        };
        let starts = [self.root.typed(), &self.root.folder];
        if ignored_by.is_some()
            || (kind.is_dir() && !self.options.no_ignore && is_one_of(name, DEPENDENCIES))
        {
            listing.passed.ignored += 1;
            listing.passed.ignored_by = listing.passed.ignored_by.take().or(ignored_by);
        } else if !self.options.filter.admits(starts, &path, kind.is_dir() || kind.is_symlink()) {
            listing.passed.filtered += 1;
        } else if kind.is_symlink() {
            listing.passed.links += 1;
        } else if kind.is_file() {
            let (secret, metadata) = match target {
                Some((real, metadata)) => (real.file_name().is_some_and(is_secret), metadata),
                None => (false, child.metadata()?),
            };
            listing.is_volatile |= has_other_names(&metadata);
            listing.files.push(Entry::new(folder, path, &metadata, secret || is_secret(name)));
        } else if kind.is_dir() {
            let is_repeat =
                target.as_ref().is_some_and(|(real, _)| !self.followed().insert(real.clone()));
            let real = target
                .map(|(real, _)| real)
                .or_else(|| place.real.as_ref().map(|real| real.join(name)));
            let is_loop = real.is_some()
                && std::iter::successors(Some(place), |at| at.parent).any(|at| at.real == real);
            if is_repeat || is_loop {
                listing.passed.links += 1;
            } else if place.depth == DEEPEST {
                listing.passed.too_deep += 1;
            } else {
                return Ok(Some(Position {
                    path,
                    real,
                    parent: Some(place),
                    depth: place.depth + 1,
                    ignores,
                }));
            }
        }
        Ok(None)
    }
}

fn children(folder: &Path) -> io::Result<Vec<(OsString, DirEntry)>> {
    let mut children = fs::read_dir(folder)?
        .map(|child| child.map(|child| (child.file_name(), child)))
        .collect::<io::Result<Vec<_>>>()?;
    children.sort_unstable_by(|(a, _), (b, _)| a.cmp(b));
    Ok(children)
}
