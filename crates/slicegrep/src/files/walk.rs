//! Lists a folder's files in parallel, in path order.
//!
//! The `ignore` crate's walker probes every folder for each kind of ignore file. Reading the
//! listing first and opening only what is in it takes half the time, and the rules about
//! virtual environments, caches and worktrees need that listing anyway.

use std::ffi::{OsStr, OsString};
use std::fs::{self, DirEntry};
use std::io;
use std::path::{Path, PathBuf};

use rayon::prelude::*;

use super::filter::Filter;
use super::ignores::{Ignores, Markers};
use super::{Entry, GitFolders, Passed, Root, is_secret};
use crate::error::Result;
use crate::options::Options;

const VERSION_CONTROL: &[&str] = &[".git", ".hg", ".svn", ".bzr", ".jj", "_darcs"];
const DEPENDENCIES: &[&str] = &[
    "node_modules",
    "bower_components",
    "__pycache__",
    ".venv",
    ".tox",
    ".nox",
    ".mypy_cache",
    ".pytest_cache",
];
/// A folder that holds one of these is a virtual environment or a cache.
const DEPENDENCY_MARKS: &[&str] = &["pyvenv.cfg", "conda-meta", "CACHEDIR.TAG"];
/// Bounds the recursion.
const DEEPEST: usize = 256;

pub(super) fn walk(root: &Root, options: &Options) -> Result<(Vec<Entry>, Passed)> {
    let walker = Walker { root, options, filter: Filter::new(options, root.typed())? };
    let ignores =
        if options.no_ignore { Ignores::default() } else { Ignores::at_root(&root.folder) };
    let top = Place {
        path: PathBuf::new(),
        real: options.follow.then(|| root.folder.clone()),
        parent: None,
        depth: 0,
    };
    let listing = walker.list(&top, &ignores);
    options.check_cancelled()?;
    let mut all = (Vec::new(), Passed::default());
    listing.flatten(&mut all.0, &mut all.1);
    Ok(all)
}

struct Walker<'a> {
    root: &'a Root,
    options: &'a Options,
    filter: Filter,
}

struct Place<'a> {
    path: PathBuf,
    /// With links resolved. Known only when they are followed, to notice a loop.
    real: Option<PathBuf>,
    parent: Option<&'a Place<'a>>,
    depth: usize,
}

#[derive(Default)]
struct Listing {
    files: Vec<Entry>,
    /// Each with the number of `files` that sort before it.
    folders: Vec<(usize, Listing)>,
    passed: Passed,
}

impl Listing {
    fn flatten(self, files: &mut Vec<Entry>, passed: &mut Passed) {
        passed.links += self.passed.links;
        passed.unreadable += self.passed.unreadable;
        passed.too_deep += self.passed.too_deep;
        passed.ignored += self.passed.ignored;
        let (mut own, mut taken) = (self.files.into_iter(), 0);
        for (position, folder) in self.folders {
            files.extend(own.by_ref().take(position - taken));
            taken = position;
            folder.flatten(files, passed);
        }
        files.extend(own);
    }
}

fn is_one_of(name: &OsStr, names: &[&str]) -> bool {
    names.iter().any(|other| name == *other)
}

impl Walker<'_> {
    fn list(&self, place: &Place, outer: &Ignores) -> Listing {
        let mut listing = Listing::default();
        if self.options.check_cancelled().is_err() {
            return listing;
        }
        let folder = self.root.folder.join(&place.path);
        let Ok(children) = children(&folder) else {
            listing.passed.unreadable += 1;
            return listing;
        };
        let mut inner = None;
        if place.depth > 0 && !self.options.no_ignore {
            let has = |name: &str| {
                children.binary_search_by(|(other, _)| other.as_os_str().cmp(name.as_ref())).is_ok()
            };
            let markers =
                Markers { git: has(".git"), gitignore: has(".gitignore"), ignore: has(".ignore") };
            if DEPENDENCY_MARKS.iter().any(|mark| has(mark))
                || (markers.git && GitFolders::of(&folder).is_linked_worktree())
            {
                listing.passed.ignored += 1;
                return listing;
            }
            inner = outer.enter(&folder, markers);
        }
        let ignores = inner.as_ref().unwrap_or(outer);

        let mut folders = Vec::new();
        for (name, child) in children {
            match self.visit(place, &name, &child, ignores, &mut listing) {
                Ok(Some(folder)) => folders.push((listing.files.len(), folder)),
                Ok(None) => {}
                Err(_) => listing.passed.unreadable += 1,
            }
        }
        listing.folders = folders
            .par_iter()
            .map(|(position, folder)| (*position, self.list(folder, ignores)))
            .collect();
        listing
    }

    /// Adds a file to `listing`, or returns a folder to enter.
    fn visit<'p>(
        &self,
        place: &'p Place<'p>,
        name: &OsStr,
        child: &DirEntry,
        ignores: &Ignores,
        listing: &mut Listing,
    ) -> io::Result<Option<Place<'p>>> {
        if is_one_of(name, VERSION_CONTROL) {
            return Ok(None);
        }
        let mut kind = child.file_type()?;
        let mut target = None;
        if kind.is_symlink() && self.options.follow {
            let real = child.path().canonicalize()?;
            if self.root.fence.holds(&real) {
                let metadata = fs::metadata(&real)?;
                kind = metadata.file_type();
                target = Some((real, metadata));
            }
        }
        let path = place.path.join(name);
        if (kind.is_dir() && !self.options.no_ignore && is_one_of(name, DEPENDENCIES))
            || (!ignores.is_empty() && ignores.excludes(&child.path(), kind.is_dir()))
        {
            listing.passed.ignored += 1;
        } else if !self.filter.admits(&path, kind.is_dir() || kind.is_symlink()) {
            // The caller left it out, and needs no telling.
        } else if kind.is_symlink() {
            listing.passed.links += 1;
        } else if kind.is_file() {
            let (secret, metadata) = match target {
                Some((real, metadata)) => (real.file_name().is_some_and(is_secret), metadata),
                None => (false, child.metadata()?),
            };
            listing.files.push(Entry::new(path, &metadata, secret || is_secret(name)));
        } else if kind.is_dir() {
            let real = target
                .map(|(real, _)| real)
                .or_else(|| place.real.as_ref().map(|real| real.join(name)));
            if real.is_some()
                && std::iter::successors(Some(place), |at| at.parent).any(|at| at.real == real)
            {
                listing.passed.links += 1;
            } else if place.depth == DEEPEST {
                listing.passed.too_deep += 1;
            } else {
                return Ok(Some(Place { path, real, parent: Some(place), depth: place.depth + 1 }));
            }
        }
        Ok(None)
    }
}

fn children(folder: &Path) -> io::Result<Vec<(OsString, DirEntry)>> {
    let mut children = fs::read_dir(folder)?
        .map(|child| child.map(|child| (child.file_name(), child)))
        .collect::<io::Result<Vec<_>>>()?;
    children.sort_unstable_by(|a, b| a.0.cmp(&b.0));
    Ok(children)
}
