//! The files of an installed package. No ignore rule applies to them, and no link is followed.

use std::fs;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::{Entry, FileOptions, FileTree, Root, WalkSkips, is_secret};

const DEEPEST: usize = 64;
/// What a package keeps in these is another package, or made from its source.
const PASSED_OVER: [&str; 3] = ["node_modules", "__pycache__", ".git"];

pub(crate) struct Package {
    /// Its name and version.
    pub label: String,
    /// With links resolved.
    pub folder: PathBuf,
    /// Stands for `folder` in its files' project paths, which thereby count as vendored.
    pub home: String,
    pub parts: Parts,
}

/// What belongs to a package, of all that is in its folder.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) enum Parts {
    All,
    /// These files and folders.
    Named(Vec<PathBuf>),
}

impl Package {
    /// Equal for the same files.
    pub fn key(&self) -> (&Path, &Parts) {
        (&self.folder, &self.parts)
    }
}

impl FileTree {
    pub fn of_package(package: &Package, options: &FileOptions) -> FileTree {
        let mut lister = Lister {
            root: Root::of_package(package, options),
            options,
            files: Vec::new(),
            passed: WalkSkips::default(),
        };
        match &package.parts {
            Parts::All => lister.add_folder(Path::new(""), DEEPEST),
            Parts::Named(parts) => {
                for siblings in parts.chunk_by(|a, b| a.parent() == b.parent()) {
                    let folder = package.folder.join(siblings[0].parent().unwrap_or(&siblings[0]));
                    if dunce::canonicalize(&folder).is_ok_and(|real| real == folder) {
                        siblings.iter().for_each(|part| lister.add(part.clone(), DEEPEST));
                    }
                }
            }
        }
        let Lister { root, mut files, passed, .. } = lister;
        files.sort_by(|a, b| a.path.cmp(&b.path));
        FileTree { roots: vec![(0, root)], files: Arc::new(files), passed, keeps_returns: false }
    }
}

struct Lister<'a> {
    root: Root,
    options: &'a FileOptions,
    files: Vec<Entry>,
    passed: WalkSkips,
}

impl Lister<'_> {
    fn add_folder(&mut self, path: &Path, depth: usize) {
        let Ok(children) = fs::read_dir(self.root.folder.join(path)) else {
            return self.passed.unreadable += 1;
        };
        for child in children
            .flatten()
            .filter(|child| !PASSED_OVER.iter().any(|name| child.file_name() == *name))
        {
            self.add(path.join(child.file_name()), depth);
        }
    }

    fn add(&mut self, path: PathBuf, depth: usize) {
        let full = self.root.folder.join(&path);
        match fs::symlink_metadata(&full) {
            Ok(metadata) if metadata.is_symlink() => self.passed.links += 1,
            Ok(metadata)
                if metadata.is_dir() && depth > 0 && self.options.cancel.check().is_ok() =>
            {
                self.add_folder(&path, depth - 1)
            }
            Ok(metadata) if metadata.is_file() && self.root.admits(&path, self.options) => {
                let secret = path.file_name().is_some_and(is_secret);
                self.files.push(Entry::new(
                    full.parent().unwrap_or(&full),
                    path,
                    &metadata,
                    secret,
                ));
            }
            Ok(metadata) => self.passed.filtered += usize::from(metadata.is_file()),
            Err(_) => {}
        }
    }
}
