//! The path that a caller named: where it is, what project it is in, how to print what is below it.

use std::fs::{self, File};
use std::io::{self, Read};
use std::path::{Component, MAIN_SEPARATOR, Path, PathBuf};

use std::sync::Arc;

use super::FileOptions;
use super::{Entry, Package, Snapshot, is_secret};
use crate::error::{Error, Result};
use crate::text::printable;

/// A pipe can be read only once, so it is held in memory.
const LARGEST_PIPE: u64 = 256 << 20;

#[derive(Clone)]
pub(crate) struct Root {
    /// What the report calls the place that was searched.
    pub name: String,
    /// The searched folder, or the folder of the searched file, with links resolved.
    pub folder: PathBuf,
    /// The top of the worktree that it is in.
    pub repository: Option<PathBuf>,
    /// Set when one file is searched.
    pub file: Option<NamedFile>,
    /// Set when the files are those of a commit.
    pub snapshot: Option<Arc<Snapshot>>,
    /// Set for an installed package, to its name and version.
    pub package: Option<String>,
    typed: PathBuf,
    below_project: PathBuf,
}

#[derive(Clone, Debug)]
pub(crate) struct NamedFile {
    pub entry: Entry,
    pub piped: Option<Arc<Vec<u8>>>,
    /// Its lines may be shown because it was named, but nothing of it may be cached.
    pub is_private: bool,
}

impl Root {
    /// `pattern` only serves to notice that the two were swapped.
    pub fn resolve(path: &Path, pattern: &str, options: &FileOptions) -> Result<Root> {
        if let Some(snapshot) = &options.snapshot {
            return Root::in_commit(path, snapshot, options);
        }
        let FileOptions { base, allowed_roots, .. } = options;
        let unreadable = |source| Error::Unreadable { path: path.to_owned(), source };
        let mut full =
            if path.as_os_str().is_empty() { PathBuf::new() } else { as_printed(base.join(path)) };
        let mut typed = path.to_owned();
        allowed_roots.check(path, &full)?;
        let mut metadata = fs::metadata(&full).map_err(|error| match error.kind() {
            io::ErrorKind::NotFound
            | io::ErrorKind::NotADirectory
            | io::ErrorKind::InvalidFilename
            | io::ErrorKind::InvalidInput => {
                let is_allowed = allowed_roots.check(path, &base.join(pattern)).is_ok();
                not_found(path, base, if is_allowed { pattern } else { "" })
            }
            _ => unreadable(error),
        })?;
        if options.recursive && metadata.is_file() {
            (typed, full) = (folder_of(&typed), folder_of(&full));
            allowed_roots.check(&typed, &full)?;
            metadata = fs::metadata(&full).map_err(unreadable)?;
        }

        let (folder, file) = if metadata.is_dir() {
            fs::read_dir(&full).map_err(unreadable)?;
            (full, None)
        } else if options.guarded && !metadata.is_file() {
            return Err(unreadable(io::Error::other("it is a pipe, device or socket")));
        } else {
            let opened = File::open(&full).map_err(unreadable)?;
            let piped =
                (!metadata.is_file()).then(|| drain(opened)).transpose().map_err(unreadable)?;
            let names = [Some(full.clone()), full.canonicalize().ok()];
            let secret = names.iter().flatten().filter_map(|path| path.file_name()).any(is_secret);
            let mut entry = Entry::new(
                &folder_of(&full).canonicalize().map_err(unreadable)?,
                full.file_name().unwrap_or_default().into(),
                &metadata,
                secret && options.guarded,
            );
            entry.size = piped.as_ref().map_or(entry.size, |bytes| bytes.len() as u64);
            (
                folder_of(&full),
                Some(NamedFile {
                    entry,
                    is_private: secret || piped.is_some(),
                    piped: piped.map(Arc::new),
                }),
            )
        };
        let folder = folder.canonicalize().map_err(unreadable)?;
        let repository = repository_of(&folder).map(Path::to_owned);
        Ok(Root {
            name: typed.to_string_lossy().into_owned(),
            typed: typed.components().filter(|part| *part != Component::CurDir).collect(),
            below_project: folder
                .strip_prefix(repository.as_ref().unwrap_or(&folder))
                .unwrap_or(Path::new(""))
                .to_owned(),
            folder,
            repository,
            file,
            snapshot: None,
            package: None,
        })
    }

    pub(super) fn of_package(package: &Package, options: &FileOptions) -> Root {
        let here = options.real(Path::new(".")).filter(|here| here.parent().is_some());
        let typed =
            here.and_then(|here| package.folder.strip_prefix(here).ok()).unwrap_or(&package.folder);
        Root {
            name: package.label.clone(),
            folder: package.folder.clone(),
            repository: None,
            file: None,
            snapshot: None,
            package: Some(package.label.clone()),
            typed: typed.to_owned(),
            below_project: package.home.clone().into(),
        }
    }

    fn in_commit(path: &Path, snapshot: &Arc<Snapshot>, options: &FileOptions) -> Result<Root> {
        let (mut typed, mut full) = (path.to_owned(), real_path(&options.base.join(path)));
        options.allowed_roots.check(path, &full)?;
        let below = |full: &Path| full.strip_prefix(&snapshot.top).map(Path::to_owned).ok();
        let found = below(&full).map_or(&[][..], |path| snapshot.at(&path));
        if found.is_empty() && full != snapshot.top {
            let advice = format!("the commit '{}' does not have it", printable(&snapshot.name));
            return Err(Error::PathNotFound { path: typed, advice });
        }
        let mut file = found.first().filter(|file| Some(&file.path) == below(&full).as_ref());
        if let Some(file) = file.filter(|file| file.is_link || file.size.is_none()) {
            let cause = if file.is_link {
                "it is a link or a submodule".to_owned()
            } else {
                format!("the repository lacks its content{}", snapshot.advice)
            };
            return Err(Error::InvalidOption(format!(
                "cannot read '{}' in that commit: {cause}",
                printable(&path.to_string_lossy())
            )));
        }
        if file.is_some() {
            full = folder_of(&full);
        }
        if options.recursive && file.take().is_some() {
            typed = folder_of(&typed);
            options.allowed_roots.check(&typed, &full)?;
        }
        let file = file.map(|file| {
            let name = file.path.file_name().unwrap_or_default();
            let entry = Entry::of_blob(name.into(), file, is_secret(name) && options.guarded);
            NamedFile { entry, piped: None, is_private: is_secret(name) }
        });
        Ok(Root {
            name: format!("{} at {}", typed.display(), snapshot.name),
            typed: typed.components().filter(|part| *part != Component::CurDir).collect(),
            below_project: below(&full).unwrap_or_default(),
            folder: full,
            repository: Some(snapshot.top.clone()),
            file,
            snapshot: Some(Arc::clone(snapshot)),
            package: None,
        })
    }

    /// Whether the caller's globs and types let a walk reach the file at `below`.
    pub(super) fn admits(&self, below: &Path, options: &FileOptions) -> bool {
        let mut steps = below.ancestors().filter(|path| !path.as_os_str().is_empty());
        options.filter.is_empty()
            || steps
                .all(|path| options.filter.admits([&self.typed, &self.folder], path, path != below))
    }

    /// How a report prints `project_path`, if that is in this root. It need not exist.
    pub fn show_if_covered(&self, project_path: &str, options: &FileOptions) -> Option<String> {
        let below = Path::new(project_path).strip_prefix(&self.below_project).ok()?;
        let is_covered = self
            .file
            .as_ref()
            .map_or_else(|| self.admits(below, options), |named| named.entry.path == below);
        is_covered.then(|| self.show(below))
    }

    pub(super) fn below_project(&self) -> &Path {
        &self.below_project
    }

    pub fn show(&self, below: &Path) -> String {
        slashed(&if self.file.is_some() { self.typed.clone() } else { self.typed.join(below) })
    }

    pub fn in_project(&self, below: &Path) -> String {
        slashed(&self.below_project.join(below))
    }

    /// The searched folder as the caller typed it, without `./`.
    pub fn typed(&self) -> &Path {
        &self.typed
    }
}

/// The top of the working tree that the absolute `path` is in.
pub(crate) fn repository_of(path: &Path) -> Option<&Path> {
    path.ancestors().find(|at| at.join(".git").exists())
}

/// Absolute, without `..`, and without links as far as it exists.
pub fn real_path(path: &Path) -> PathBuf {
    let path = std::path::absolute(Path::new(".").join(path)).unwrap_or_default();
    path.components().fold(PathBuf::new(), |mut real, part| {
        if part == Component::ParentDir {
            real.pop();
        } else {
            real.push(part);
        }
        real.canonicalize().unwrap_or(real)
    })
}

fn slashed(path: &Path) -> String {
    let text = path.to_string_lossy();
    if MAIN_SEPARATOR == '/' { text.into_owned() } else { text.replace(MAIN_SEPARATOR, "/") }
}

fn folder_of(file: &Path) -> PathBuf {
    file.parent()
        .filter(|folder| !folder.as_os_str().is_empty())
        .unwrap_or(Path::new("."))
        .to_owned()
}

fn drain(pipe: File) -> io::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    if pipe.take(LARGEST_PIPE + 1).read_to_end(&mut bytes)? as u64 > LARGEST_PIPE {
        return Err(io::Error::other(
            "a pipe or device may deliver at most 256 MB, so save it to a file",
        ));
    }
    Ok(bytes)
}

fn not_found(path: &Path, base: &Path, pattern: &str) -> Error {
    let advice = if !pattern.is_empty() && base.join(pattern).exists() {
        format!(
            "'{}' exists, so path and pattern look swapped: the path comes first",
            printable(pattern)
        )
    } else if path.to_string_lossy().contains('*') {
        "name a folder as the path, and give the glob as an option".to_owned()
    } else if path.is_relative() {
        let folder = std::path::absolute(base.join(".")).unwrap_or_default();
        let folder: PathBuf = folder.components().collect();
        format!(
            "it was looked for in {}, so check its spelling or give an absolute path",
            folder.display()
        )
    } else {
        "check its spelling".to_owned()
    };
    Error::PathNotFound { path: path.to_owned(), advice }
}

/// The file that a report printed as `path`, if its real name is not UTF-8 or has escapes.
fn as_printed(path: PathBuf) -> PathBuf {
    let (Some(name), Some(parent)) = (path.file_name(), path.parent()) else { return path };
    if !path.to_str().is_some_and(|text| text.contains(['\u{fffd}', '\\'])) || path.exists() {
        return path;
    }
    let folder = as_printed(parent.to_owned());
    let children = fs::read_dir(folder.join(".")).into_iter().flatten().flatten();
    let mut alike = children
        .map(|child| child.file_name())
        .filter(|entry| *name == *printable(&entry.to_string_lossy()));
    match (alike.next(), alike.next()) {
        (Some(only), None) => folder.join(only),
        _ => folder.join(name),
    }
}
