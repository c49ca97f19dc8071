//! The installed packages that a search has been led into, each listed once.

use std::ops::Range;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, OnceLock, PoisonError};

use foldhash::HashMap;

use super::Corpus;
use crate::files::{FileId, FileOptions, FileTree, Package};
use crate::installed::{Import, Importer, Installed};

/// A package's files are numbered from its own number times this. The project has the number 0.
const FILES_EACH: usize = 1 << 24;
const MOST_PACKAGES: usize = 255;
/// Starts the path of a package's file, as it starts no path of the project.
const MARK: char = '\0';

pub(in crate::engine) struct Packages<'a, T> {
    pub installed: Installed<'a>,
    options: FileOptions,
    listed: Box<[OnceLock<Listed<T>>]>,
    imports: Mutex<HashMap<(PathBuf, String), Import>>,
}

struct Listed<T> {
    tree: FileTree,
    package: Arc<Package>,
    /// The folder of the project's file that first led to it.
    origin: PathBuf,
    /// For each file, what the caller keeps of it.
    kept: Vec<T>,
}

/// A file of a package.
pub(in crate::engine) struct PackageFile<'p, T> {
    pub tree: &'p FileTree,
    /// Its number in `tree`.
    pub file: FileId,
    pub kept: &'p T,
    pub origin: &'p Path,
}

pub(in crate::engine) fn is_in_package(file: FileId) -> bool {
    file >= FILES_EACH
}

impl<'a, T: Default> Packages<'a, T> {
    pub fn new(corpus: &'a Corpus) -> Option<Packages<'a, T>> {
        Some(Packages {
            installed: Installed::new(corpus.tree, &corpus.request.files)?,
            options: corpus.request.files.without_filter(),
            listed: (0..MOST_PACKAGES).map(|_| OnceLock::new()).collect(),
            imports: Mutex::default(),
        })
    }

    pub fn find(&self, family: &str, importer: &Importer, import: &str) -> Import {
        let mut imports = self.imports.lock().unwrap_or_else(PoisonError::into_inner);
        let key = (importer.folder.to_owned(), format!("{family} {import}"));
        imports.entry(key).or_insert_with(|| self.installed.find(family, importer, import)).clone()
    }

    /// Lists `package` if that is new. Returns the path of its folder.
    pub fn open(&self, package: &Arc<Package>, origin: &Path) -> Option<String> {
        let list = || {
            let tree = FileTree::of_package(package, &self.options);
            Listed {
                kept: tree.files.iter().map(|_| T::default()).collect(),
                tree,
                package: package.clone(),
                origin: origin.to_owned(),
            }
        };
        let at = self
            .listed
            .iter()
            .position(|listed| listed.get_or_init(list).package.key() == package.key())?;
        Some(format!("{MARK}{}/{}", at + 1, package.home))
    }

    pub fn file(&self, file: FileId) -> Option<PackageFile<'_, T>> {
        let listed = self.listed.get((file / FILES_EACH).checked_sub(1)?)?.get()?;
        let file = file % FILES_EACH;
        Some(PackageFile {
            tree: &listed.tree,
            file,
            kept: &listed.kept[file],
            origin: &listed.origin,
        })
    }

    pub fn path(&self, file: FileId) -> Option<String> {
        let found = self.file(file)?;
        Some(format!("{MARK}{}/{}", file / FILES_EACH, found.tree.project_path(found.file)))
    }

    pub fn files_at(&self, path: &str) -> Option<Range<FileId>> {
        let number: usize = path.strip_prefix(MARK)?.split('/').next()?.parse().ok()?;
        let count = self.listed.get(number.checked_sub(1)?)?.get()?.tree.files.len();
        Some(number * FILES_EACH..number * FILES_EACH + count)
    }
}
