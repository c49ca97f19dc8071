//! The entry points of the library.

use std::path::Path;
use std::time::Instant;

use super::corpus::{Caches, Corpus};
use super::dispatch::{self, ReportKind};
use super::indexing::{Background, CacheUpdate};
use super::pool::{in_pool, threads};
use super::{coverage, dependencies, revisions};
use crate::error::{Error, Result};
use crate::files::{
    FileId, FileOptions, FileTree, Location, Root, Watched, locate, may_be_ending, readings,
};
use crate::languages::is_code;
use crate::options::Options;
use crate::query::seeks_return;
use crate::report::Report;
use crate::request::Request;
use crate::text::printable;

/// Searches the file or folder at `path` for `pattern`: a name, a regex, a `word|list` or a question.
///
/// With an empty pattern, `path` may be a location to read: `FILE:120-160`, `FILE:120` for the
/// definition around that line, or `FILE#Class.method`.
///
/// # Errors
///
/// If the path is missing or unreadable, or the pattern or an option cannot be used.
/// Finding nothing is no error: see [`Report::matched`].
pub fn search(path: impl AsRef<Path>, pattern: &str, options: &Options) -> Result<Report> {
    Searcher { caches: Caches::new(), resident: None }.search(path, pattern, options)
}

/// For a program that searches many times: gives the same answers as [`search`], sooner. It keeps
/// a bounded amount in memory, watches the folders that it last searched, and builds their cache on
/// a thread of its own. Threads may share one.
pub struct Searcher {
    pub(super) caches: Caches,
    resident: Option<(Watched, Background)>,
}

impl Searcher {
    /// A searcher that has seen nothing yet.
    pub fn new() -> Searcher {
        Searcher { caches: Caches::new(), resident: Some(Default::default()) }
    }

    /// As [`search`]. Every write that finished before the call is seen.
    ///
    /// # Errors
    ///
    /// As [`search`].
    pub fn search(
        &self,
        path: impl AsRef<Path>,
        pattern: &str,
        options: &Options,
    ) -> Result<Report> {
        let mut request = Request::new(options)?;
        let comparison = revisions::resolve(path.as_ref(), options, &mut request)?;
        let paths = std::iter::once(path.as_ref()).chain(options.paths.iter().map(AsRef::as_ref));
        let mut located = paths
            .map(|path| self.locate(path, pattern, &request.files))
            .collect::<Result<Vec<_>>>()?;
        if pattern.is_empty() {
            read_whole_beside_locations(&mut located);
        }
        let locations = located.iter().filter(|(_, places)| !places.is_empty()).count();
        let kind = match comparison {
            Some(comparison) => ReportKind::diff(pattern, locations, comparison)?,
            None => ReportKind::new(pattern, located.len(), locations, &request)?,
        };
        in_pool(threads(), || {
            let started = Instant::now();
            let (mut tree, locations) = self.walk(located, &request.files)?;
            if request.deps {
                let joined = dependencies::join(tree, &request.files)?;
                tree = joined.tree;
                request.notes.extend(joined.note);
            }
            if kind.resolves_names() {
                request.notes.extend(coverage::note_on_sparse_checkout(&tree, is_code));
            }
            tree.keeps_returns = !request.pattern.fixed_strings && seeks_return(pattern);
            let mut corpus = Corpus::new(&tree, &request, &self.caches)?;
            let around =
                kind.resolves_names().then(|| self.project_around(&tree, &request.files)).flatten();
            let project = around
                .as_ref()
                .map(|tree| Corpus::new(tree, &request, &self.caches))
                .transpose()?;
            let mut report = dispatch::answer(&mut corpus, project.as_ref(), &kind, &locations)?;
            request.files.cancel.check()?;
            report.warnings.extend(corpus.dense.get().and_then(|dense| dense.warning.clone()));
            let of_project =
                project.as_ref().and_then(|corpus| corpus.history_warning.get().cloned());
            report.warnings.extend(corpus.history_warning.take().or(of_project));
            // The project holds what was searched, and most of what was scanned. An index with its
            // dependencies would slow its ordinary searches.
            match (
                CacheUpdate::left_by(project.unwrap_or(corpus), false).filter(|_| !request.deps),
                &self.resident,
            ) {
                (Some(update), Some((_, background))) => background.submit(update),
                (Some(update), None) => {
                    update.run_briefly(started.elapsed(), || request.files.cancel.check().is_ok())
                }
                (None, _) => {}
            }
            Ok(report)
        })
    }

    /// A location's file may also be named by the end of its path.
    fn locate(
        &self,
        path: &Path,
        pattern: &str,
        options: &FileOptions,
    ) -> Result<(Root, Vec<Location>)> {
        let missing = match locate(path, pattern, options) {
            Err(missing @ Error::PathNotFound { .. }) if pattern.is_empty() => missing,
            outcome => return outcome,
        };
        let options = options.without_filter();
        if let Some((ending, places)) = readings(path).find(|(file, _)| may_be_ending(file))
            && let Ok(here) = Root::resolve(Path::new("."), "", &options)
            && let (tree, _) = self.walk(vec![(here, Vec::new())], &options)?
            && let Some(file) = tree.file_ending_in(ending)?
        {
            return Ok((locate(Path::new(&tree.files[file].path), "", &options)?.0, places));
        }
        Err(missing)
    }

    /// The repository of which `tree` is a part, since a name may be defined outside that part.
    fn project_around(&self, tree: &FileTree, options: &FileOptions) -> Option<FileTree> {
        let (top, root) = (tree.repository()?, tree.first_root());
        if root.folder == top && root.file.is_none() && options.filter.is_empty() {
            return None;
        }
        let options = options.without_filter();
        let here = Path::new(".");
        let root = Root::resolve(if options.real(here)? == top { here } else { top }, "", &options)
            .ok()?;
        let (whole, _) = self.walk(vec![(root, Vec::new())], &options).ok()?;
        // What is ignored there, or outside it, is searched on its own.
        let stamps: foldhash::HashSet<u64> = whole.files.iter().map(|entry| entry.stamp).collect();
        tree.files.iter().all(|entry| stamps.contains(&entry.stamp)).then_some(whole)
    }

    /// One tree of all the paths, and the file of each location.
    fn walk(
        &self,
        located: Vec<(Root, Vec<Location>)>,
        options: &FileOptions,
    ) -> Result<(FileTree, Vec<(FileId, Location)>)> {
        let _span = tracing::debug_span!("walk").entered();
        let (mut trees, mut locations) = (Vec::new(), Vec::new());
        for (root, places) in located {
            let stamp = root.file.as_ref().map(|file| file.entry.stamp);
            locations.extend(places.into_iter().filter_map(|place| Some((stamp?, place))));
            trees.push(match &self.resident {
                Some((watched, _)) => watched.tree(root, options)?,
                None => FileTree::walk(root, options)?,
            });
        }
        let tree = FileTree::join(trees);
        if tree.files.is_empty() && !options.filter.is_empty() {
            let (place, filter, passed) =
                (printable(&tree.name()).into_owned(), &options.filter.description, &tree.passed);
            let ignored = if passed.ignored > 0 {
                "; an ignored folder is searched only if it is the path"
            } else {
                ""
            };
            return Err(Error::InvalidOption(format!(
                "no file in {place} fits {filter}; check it, as in '*.py' or 'src/**'{ignored}"
            )));
        }
        let place = |(stamp, location)| {
            Some((tree.files.iter().position(|entry| entry.stamp == stamp)?, location))
        };
        let locations = locations.into_iter().filter_map(place).collect();
        Ok((tree, locations))
    }
}

/// A file among locations stands for all of its lines.
fn read_whole_beside_locations(located: &mut [(Root, Vec<Location>)]) {
    if located.iter().any(|(_, places)| !places.is_empty()) {
        let files =
            located.iter_mut().filter(|(root, places)| root.file.is_some() && places.is_empty());
        files.for_each(|(_, places)| places.push(Location::Lines(1, usize::MAX)));
    }
}

impl Default for Searcher {
    fn default() -> Searcher {
        Searcher::new()
    }
}
