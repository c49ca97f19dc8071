//! Which files a search covers, and their text. The only stage that reads the searched tree.

mod allowed_roots;
mod by_ending;
mod class;
mod content_keys;
mod entry;
mod filter;
mod folder_contents;
mod git_folders;
mod git_index;
mod ignores;
mod location;
mod notebook;
mod options;
mod package;
mod read;
mod root;
mod snapshot;
mod tracked;
mod walk;
mod watch;
mod watched;

use std::fs::File;
use std::io::Read;
use std::ops::ControlFlow;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use foldhash::HashSet;

pub(crate) use by_ending::may_be_ending;
pub(crate) use class::{Class, is_changelog, is_secret, is_secret_path, subject_of_test};
pub(crate) use entry::Entry;
#[cfg(any(test, feature = "internal", feature = "fuzzing"))]
pub(crate) use entry::SETTLING;
pub(crate) use git_folders::GitFolders;
#[cfg(any(test, feature = "fuzzing"))]
pub(crate) use git_index::indexed_paths;
pub(crate) use location::{Location, locate, readings};
pub(crate) use options::FileOptions;
pub(crate) use package::{Package, Parts};
pub(crate) use read::{Skip, text_of};
pub use root::real_path;
pub(crate) use root::{Root, repository_of};
pub(crate) use snapshot::{Snapshot, SnapshotFile, is_lfs_pointer};
pub(crate) use tracked::{is_tracked, left_out_of_checkout, resized, submodules};
pub(crate) use watched::Watched;

use crate::error::{Logged, Result};
use crate::text::count;
use ignores::Ignores;
use read::Reading;

/// A larger file is never held whole: only stretches around its matches are.
pub(crate) const LARGEST_WHOLE: u64 = 4 << 20;
/// A pattern that spans lines needs its file in memory.
const LARGEST_JOINED: u64 = 128 << 20;

/// A file's position in [`FileTree::files`], which is in path order below each root.
pub(crate) type FileId = usize;

#[derive(Clone)]
pub(crate) struct FileTree {
    /// The paths that the caller named, each with the first of its files. There is at least one.
    roots: Vec<(FileId, Root)>,
    pub files: Arc<Vec<Entry>>,
    pub passed: WalkSkips,
    /// The query asks for carriage returns.
    pub keeps_returns: bool,
}

/// What the walk saw and did not enter.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct WalkSkips {
    pub links: usize,
    pub unreadable: usize,
    pub too_deep: usize,
    /// Left out by an ignore file, or as a dependency or cache folder.
    pub ignored: usize,
    /// The first file of rules that left something out.
    pub ignored_by: Option<Arc<Path>>,
    /// Left out by the caller's globs and types.
    pub filtered: usize,
}

impl WalkSkips {
    fn add(&mut self, other: &WalkSkips) {
        self.links += other.links;
        self.unreadable += other.unreadable;
        self.too_deep += other.too_deep;
        self.ignored += other.ignored;
        self.filtered += other.filtered;
        self.ignored_by = self.ignored_by.take().or_else(|| other.ignored_by.clone());
    }
}

impl FileTree {
    pub fn walk(root: Root, options: &FileOptions) -> Result<FileTree> {
        let (files, passed) = match (&root.file, &root.snapshot) {
            (Some(file), _) => (Arc::new(vec![file.entry.clone()]), WalkSkips::default()),
            (None, Some(snapshot)) => {
                let (files, passed) = snapshot.list(&root, options);
                (Arc::new(files), passed)
            }
            (None, None) => {
                let ignores = if options.no_ignore {
                    Ignores::default()
                } else {
                    Ignores::at_root(&root.folder, None)
                };
                walk::walk(&root, options, &ignores, None, None)?.flatten()
            }
        };
        Ok(FileTree { roots: vec![(0, root)], files, passed, keeps_returns: false })
    }

    /// Each file once, and by the rules for a named file if it is one. There is at least one tree.
    pub fn join(mut trees: Vec<FileTree>) -> FileTree {
        if trees.len() == 1 {
            return trees.remove(0);
        }
        let named: HashSet<u64> = trees
            .iter()
            .filter(|tree| tree.has_named_file())
            .map(|tree| tree.files[0].stamp)
            .collect();
        let (mut roots, mut files, mut passed) = (Vec::new(), Vec::new(), WalkSkips::default());
        let (mut seen, mut counted) = (HashSet::default(), HashSet::default());
        for tree in &trees {
            let is_named = tree.has_named_file();
            roots.push((files.len(), tree.first_root().clone()));
            let is_new = |entry: &&Entry| {
                (is_named || !named.contains(&entry.stamp)) && seen.insert(entry.stamp)
            };
            files.extend(tree.files.iter().filter(is_new).cloned());
        }
        // What a folder passed over is counted by the outermost walk that reached it.
        trees.sort_by_key(|tree| tree.first_root().folder.components().count());
        for tree in trees.iter().filter(|tree| !tree.has_named_file()) {
            if tree.files.first().is_none_or(|entry| !counted.contains(&entry.stamp)) {
                passed.add(&tree.passed);
            }
            counted.extend(tree.files.iter().map(|entry| entry.stamp));
        }
        FileTree { roots, files: Arc::new(files), passed, keeps_returns: false }
    }

    pub fn roots(&self) -> impl ExactSizeIterator<Item = &Root> + Clone {
        self.roots.iter().map(|(_, root)| root)
    }

    pub fn first_root(&self) -> &Root {
        &self.roots[0].1
    }

    fn root_of(&self, file: FileId) -> &Root {
        &self.roots[self.roots.partition_point(|&(first, _)| first <= file) - 1].1
    }

    /// What the report calls the place that was searched.
    pub fn name(&self) -> String {
        let named: Vec<&str> =
            self.roots().filter(|root| root.package.is_none()).map(|root| &*root.name).collect();
        match self.roots.len() - named.len() {
            0 => named.join(", "),
            packages => {
                format!("{} and {}", named.join(", "), count(packages, "installed package"))
            }
        }
    }

    /// The name and version of the installed package that `file` is in.
    pub fn package_of(&self, file: FileId) -> Option<&str> {
        self.root_of(file).package.as_deref()
    }

    /// The top of the worktree, if all the roots are in one.
    pub fn repository(&self) -> Option<&Path> {
        let first = &self.first_root().repository;
        first.as_deref().filter(|_| self.roots().all(|root| root.repository == *first))
    }

    /// For each file, a key of its content that other checkouts of the repository share, or 0.
    pub fn content_keys(&self) -> Vec<u64> {
        let keys = self
            .repository()
            .filter(|_| self.snapshot().is_none())
            .map(content_keys::content_keys)
            .unwrap_or_default();
        self.files.iter().map(|entry| keys.get(&entry.stamp).copied().unwrap_or(0)).collect()
    }

    pub fn snapshot(&self) -> Option<&Snapshot> {
        self.first_root().snapshot.as_deref()
    }

    /// How a report prints `project_path`, if a search of these roots would cover such a file.
    pub fn show_if_covered(&self, project_path: &str, options: &FileOptions) -> Option<String> {
        self.roots().find_map(|root| root.show_if_covered(project_path, options))
    }

    /// A named file is read by other rules than the index knows.
    pub fn has_named_file(&self) -> bool {
        self.roots().any(|root| root.file.is_some())
    }

    pub fn is_named(&self, file: FileId) -> bool {
        self.root_of(file).file.is_some()
    }

    /// The path as typed, joined with the rest.
    pub fn shown_path(&self, file: FileId) -> String {
        self.root_of(file).show(&self.files[file].path)
    }

    /// The path below the project's root, with forward slashes.
    pub fn project_path(&self, file: FileId) -> String {
        self.root_of(file).in_project(&self.files[file].path)
    }

    pub fn full_path(&self, file: FileId) -> PathBuf {
        self.root_of(file).folder.join(&self.files[file].path)
    }

    /// Streams a file's text in blocks of whole lines.
    pub fn read(
        &self,
        file: FileId,
        each: impl FnMut(&str) -> ControlFlow<()>,
    ) -> std::result::Result<(), Skip> {
        let entry = &self.files[file];
        let path = self.full_path(file);
        let source = self.open(file).logged(&path).ok_or(Skip::Unreadable)?;
        let how = Reading { even_binary: self.is_named(file), keeps_returns: self.keeps_returns };
        read::file(source, entry, how, each)
            .inspect_err(|skip| tracing::debug!("{path:?}: {skip:?}"))
    }

    fn open(&self, file: FileId) -> std::io::Result<Box<dyn Read + '_>> {
        let root = self.root_of(file);
        if let Some(snapshot) = &root.snapshot {
            let bytes = snapshot.read(&root.below_project().join(&self.files[file].path))?;
            return Ok(Box::new(std::io::Cursor::new(bytes)));
        }
        Ok(match root.file.as_ref().and_then(|file| file.piped.as_deref()) {
            Some(bytes) => Box::new(&bytes[..]),
            None => Box::new(File::open(root.folder.join(&self.files[file].path))?),
        })
    }

    /// Whether the file's first line ends in a carriage return and a line feed.
    pub fn has_crlf(&self, file: FileId) -> bool {
        let mut head = Vec::with_capacity(1024);
        let _ = self.open(file).and_then(|source| source.take(1024).read_to_end(&mut head));
        // UTF-16 has a zero byte between the two.
        let before =
            memchr::memchr(b'\n', &head).and_then(|at| head[..at].iter().rfind(|&&byte| byte != 0));
        before == Some(&b'\r')
    }

    /// A file as it is stored, if it has at most `largest` bytes.
    pub fn bytes(&self, file: FileId, largest: u64) -> std::result::Result<Vec<u8>, Skip> {
        let mut bytes = Vec::new();
        let size = self.open(file)?.take(largest + 1).read_to_end(&mut bytes)?;
        if size as u64 > largest { Err(Skip::OverLimit) } else { Ok(bytes) }
    }

    /// All of a file, if it has at most `largest` bytes.
    pub fn text(&self, file: FileId, largest: u64) -> std::result::Result<String, Skip> {
        let size = Some(self.files[file].size).filter(|&size| size <= largest);
        let mut text = String::with_capacity(size.ok_or(Skip::OverLimit)? as usize + 1);
        // Decoding can triple a file's size. Any more, and it has grown since the walk.
        let is_whole = |text: &str| text.len() as u64 <= 3 * largest;
        self.read(file, |block| {
            text += block;
            if is_whole(&text) { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
        })?;
        if is_whole(&text) { Ok(text) } else { Err(Skip::OverLimit) }
    }

    /// As `read`, in a single block if `one_piece`.
    pub fn read_in(
        &self,
        file: FileId,
        one_piece: bool,
        mut each: impl FnMut(&str) -> ControlFlow<()>,
    ) -> std::result::Result<(), Skip> {
        if one_piece {
            self.text(file, LARGEST_JOINED).map(|text| _ = each(&text))
        } else {
            self.read(file, each)
        }
    }

    /// As `read`, for a cache: it fails unless what is read is sure to be what the stamp stands for.
    pub fn read_settled(
        &self,
        file: FileId,
        mut each: impl FnMut(&str),
    ) -> std::result::Result<(), Skip> {
        let entry = &self.files[file];
        let source = match self.snapshot() {
            _ if entry.secret => return Err(Skip::Unreadable),
            Some(_) => self.open(file)?,
            None => Box::new(entry.open_settled(&self.full_path(file))?),
        };
        read::file(source, entry, Reading::default(), |block| {
            each(block);
            ControlFlow::Continue(())
        })
    }
}
