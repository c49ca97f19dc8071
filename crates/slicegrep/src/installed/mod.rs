//! Where a project's dependencies are installed. Nothing is run or downloaded to find them.
//!
//! A repository's manifests and links may be a stranger's. So a package is taken only from a folder
//! that a package manager keeps, or from the repository itself.

mod cargo;
mod gems;
mod go;
mod npm;
mod python;

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, PoisonError};
use std::{env, fs};

use foldhash::HashMap;

use crate::files::{Class, FileId, FileOptions, FileTree, LARGEST_WHOLE, Package};

/// What an import of another project leads to.
#[derive(Clone)]
pub(crate) enum Import {
    /// `inner` is the rest of the import, below the package.
    Found { package: Arc<Package>, inner: String },
    /// Why the package cannot be shown, as a sentence.
    Missing(String),
    /// It is of the language's own library, or not understood.
    Other,
}

/// The file that has an import.
pub(crate) struct Importer<'a> {
    /// Its folder, with links resolved.
    pub folder: &'a Path,
    /// The folder of the project's file that led to it, whose manifests decide the versions.
    pub origin: &'a Path,
}

#[derive(Default)]
pub(crate) struct Listed {
    pub packages: Vec<Arc<Package>>,
    /// As `Import::Missing`.
    pub missing: BTreeSet<String>,
}

/// How one package manager keeps things.
trait Ecosystem {
    fn find(&self, site: &Site, importer: &Importer, import: &str) -> Import;
    /// Adds the dependencies of the manifest in `folder`, and theirs.
    fn list(&self, site: &Site, folder: &Path, listed: &mut Listed);
    /// Whether the project at `folder` seems to have any.
    fn has_any(&self, site: &Site, folder: &Path) -> bool;
    /// The file here that a stack trace, perhaps of another machine, names as `path`. `inner` is its path in the package.
    fn file_at(&self, site: &Site, origin: &Path, path: &str) -> Import;
}

/// The project, and what its search may see.
struct Site<'a> {
    /// The repository, or else the searched folder.
    top: PathBuf,
    is_repository: bool,
    options: &'a FileOptions,
}

pub(crate) struct Installed<'a> {
    site: Site<'a>,
    tree: &'a FileTree,
    python: python::Environments,
    cargo: cargo::Locks,
    go: go::Modules,
    gems: gems::Gems<'a>,
}

impl<'a> Installed<'a> {
    /// `None` for the files of a commit, which what is installed now says nothing about.
    pub fn new(tree: &'a FileTree, options: &'a FileOptions) -> Option<Installed<'a>> {
        let root = Some(tree.first_root()).filter(|root| root.snapshot.is_none())?;
        let top = root.repository.clone().unwrap_or_else(|| root.folder.clone());
        let site = Site { top, is_repository: root.repository.is_some(), options };
        Some(Installed {
            site,
            tree,
            python: Default::default(),
            cargo: Default::default(),
            go: Default::default(),
            gems: gems::Gems::new(tree),
        })
    }

    fn ecosystems(&self) -> [Entry<'_>; 5] {
        [
            Entry { family: "python", manifest: "pyproject.toml", ecosystem: &self.python },
            Entry { family: "script", manifest: "package.json", ecosystem: &npm::NodeModules },
            Entry { family: "rust", manifest: "Cargo.toml", ecosystem: &self.cargo },
            Entry { family: "go", manifest: "go.mod", ecosystem: &self.go },
            Entry { family: "ruby", manifest: "Gemfile", ecosystem: &self.gems },
        ]
    }

    /// `family` is that of the importer's language.
    pub fn find(&self, family: &str, importer: &Importer, import: &str) -> Import {
        let entry = self.ecosystems().into_iter().find(|entry| entry.family == family);
        entry.map_or(Import::Other, |entry| {
            self.allowed(entry.ecosystem.find(&self.site, importer, import))
        })
    }

    pub fn file_at(&self, path: &str) -> Import {
        let origin = &self.tree.first_root().folder;
        let mut found = self
            .ecosystems()
            .into_iter()
            .map(|entry| entry.ecosystem.file_at(&self.site, origin, path));
        found
            .find(|import| !matches!(import, Import::Other))
            .map_or(Import::Other, |import| self.allowed(import))
    }

    pub fn list(&self) -> Listed {
        let mut listed = Listed::default();
        for entry in self.ecosystems() {
            self.projects(&entry)
                .iter()
                .for_each(|folder| entry.ecosystem.list(&self.site, folder, &mut listed));
        }
        listed.packages.sort_by(|a, b| a.key().cmp(&b.key()));
        listed.packages.dedup_by(|a, b| a.key() == b.key());
        let barred =
            listed.packages.extract_if(.., |package| !self.site.options.allows(&package.folder));
        listed.missing.extend(barred.map(|package| outside_roots(&package)));
        listed
    }

    pub fn has_any(&self) -> bool {
        let has = |entry: &Entry| {
            self.projects(entry).iter().any(|folder| entry.ecosystem.has_any(&self.site, folder))
        };
        self.ecosystems().iter().any(has)
    }

    /// The folders that have its manifest, in or around what is searched. Python needs none.
    fn projects(&self, entry: &Entry) -> BTreeSet<PathBuf> {
        // A test's fixtures have manifests too.
        let own = |is_wanted: &dyn Fn(&Path) -> bool| -> Vec<FileId> {
            let files =
                (0..self.tree.files.len()).filter(|&file| is_wanted(&self.tree.files[file].path));
            files
                .filter(|&file| {
                    !matches!(Class::of(&self.tree.project_path(file)), Class::Test | Class::Vendor)
                })
                .collect()
        };
        let inside = own(&|path| path.ends_with(entry.manifest)).into_iter();
        let inside = inside.filter_map(|file| Some(self.tree.full_path(file).parent()?.to_owned()));
        let is_loose = entry.family == "python"
            && !own(&|path| path.extension().is_some_and(|suffix| suffix == "py")).is_empty();
        let around = self.tree.roots().filter_map(|root| match is_loose {
            true => Some(&*root.folder),
            false => self.site.nearest(&root.folder, entry.manifest),
        });
        inside.chain(around.map(Path::to_owned)).collect()
    }

    fn allowed(&self, import: Import) -> Import {
        match import {
            Import::Found { package, .. } if !self.site.options.allows(&package.folder) => {
                Import::Missing(outside_roots(&package))
            }
            import => import,
        }
    }
}

struct Entry<'a> {
    family: &'static str,
    manifest: &'static str,
    ecosystem: &'a dyn Ecosystem,
}

impl Site<'_> {
    /// `folder` and those above it. Without a repository, where the project ends is not known.
    fn around<'p>(&self, folder: &'p Path) -> impl Iterator<Item = &'p Path> + use<'p> {
        let is_inside = self.is_repository && folder.starts_with(&self.top);
        let above_top = if is_inside { self.top.ancestors().count() - 1 } else { 0 };
        folder.ancestors().take(folder.ancestors().count() - above_top)
    }

    fn nearest<'p>(&self, folder: &'p Path, file: &str) -> Option<&'p Path> {
        self.around(folder).find(|folder| folder.join(file).is_file())
    }
}

impl Listed {
    fn add(&mut self, import: Import) {
        match import {
            Import::Found { package, .. } => self.packages.push(package),
            Import::Missing(cause) => _ = self.missing.insert(cause),
            Import::Other => {}
        }
    }
}

fn found(package: Package, inner: &str) -> Import {
    Import::Found { package: package.into(), inner: inner.to_owned() }
}

fn not_installed(name: &str) -> Import {
    Import::Missing(format!("the package {name} is not installed"))
}

fn not_followed(name: &str) -> Import {
    Import::Missing(format!(
        "the package {name} leads outside the repository and the package folders, and is not followed"
    ))
}

fn outside_roots(package: &Package) -> String {
    format!("the package {} is outside the allowed folders", package.label)
}

/// The folder `below` in `store`, unless `..` or a link leads out of that.
fn inside(store: &Path, below: impl AsRef<Path>) -> Option<PathBuf> {
    let (store, real) =
        (dunce::canonicalize(store).ok()?, dunce::canonicalize(store.join(below)).ok()?);
    (real.starts_with(&store) && real != store && real.is_dir()).then_some(real)
}

fn children(folder: &Path) -> Vec<PathBuf> {
    let mut all: Vec<PathBuf> =
        fs::read_dir(folder).into_iter().flatten().flatten().map(|child| child.path()).collect();
    all.sort_unstable();
    all
}

fn name_of(path: &Path) -> &str {
    path.file_name().and_then(|name| name.to_str()).unwrap_or("")
}

/// A manifest's text. A pipe in its place would never end.
fn read(path: &Path) -> Option<String> {
    fs::metadata(path)
        .ok()
        .filter(|metadata| metadata.is_file() && metadata.len() <= 4 * LARGEST_WHOLE)?;
    Some(encoding_rs::UTF_8.decode(&fs::read(path).ok()?).0.into_owned())
}

fn variable(name: &str) -> Option<PathBuf> {
    env::var_os(name).filter(|value| !value.is_empty()).map(PathBuf::from)
}

/// What was read for each folder.
struct Memo<T>(Mutex<HashMap<PathBuf, Option<Arc<T>>>>);

impl<T> Default for Memo<T> {
    fn default() -> Memo<T> {
        Memo(Mutex::default())
    }
}

impl<T> Memo<T> {
    fn get(&self, folder: &Path, read: impl FnOnce() -> Option<T>) -> Option<Arc<T>> {
        let mut known = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        known.entry(folder.to_owned()).or_insert_with(|| read().map(Arc::new)).clone()
    }
}
