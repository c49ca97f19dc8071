//! The paths and manifests of a project, from which a language finds the file that an import names.

use std::any::{Any, TypeId};
use std::cell::{OnceCell, RefCell};
use std::ops::Range;
use std::rc::Rc;

use foldhash::HashMap;

use super::Source;

/// What an import names.
#[derive(Clone, PartialEq)]
pub(crate) enum Located {
    File(usize),
    /// A package that is a folder of the project.
    Folder(String),
    /// A module of another project.
    Outside,
    Unknown,
}

impl From<Option<usize>> for Located {
    fn from(file: Option<usize>) -> Located {
        file.map_or(Located::Unknown, Located::File)
    }
}

type Groups<'a> = HashMap<&'a str, Vec<usize>>;

pub(crate) struct Layout<'a> {
    source: &'a dyn Source,
    /// Those of the project, or of one installed package.
    files: Range<usize>,
    by_folder: OnceCell<Groups<'a>>,
    by_name: OnceCell<Groups<'a>>,
    manifests: RefCell<HashMap<TypeId, Rc<dyn Any>>>,
}

impl<'a> Layout<'a> {
    pub(super) fn new(source: &'a dyn Source, files: Range<usize>) -> Layout<'a> {
        Layout {
            source,
            files,
            by_folder: OnceCell::new(),
            by_name: OnceCell::new(),
            manifests: RefCell::default(),
        }
    }

    pub fn path(&self, file: usize) -> &'a str {
        self.source.path(file)
    }

    pub fn paths(&self) -> impl Iterator<Item = &'a str> {
        self.files.clone().map(|file| self.source.path(file))
    }

    pub fn text(&self, file: usize) -> Option<&'a str> {
        self.source.text(file)
    }

    pub fn in_folder(&self, path: &str) -> &[usize] {
        self.by_folder.get_or_init(|| self.group(folder)).get(path).map_or(&[], Vec::as_slice)
    }

    /// The files of this name, in any folder.
    pub fn named(&self, name: &str) -> &[usize] {
        self.by_name.get_or_init(|| self.group(file_name)).get(name).map_or(&[], Vec::as_slice)
    }

    pub fn at(&self, path: &str) -> Option<usize> {
        self.named(file_name(path)).iter().copied().find(|&file| self.path(file) == path)
    }

    /// What `read` makes of each file that is `named` so, given its folder and its text. Each type
    /// of manifest is read once.
    pub fn manifests<T: 'static>(
        &self,
        name: &str,
        read: impl Fn(&str, &str) -> Option<T>,
    ) -> Rc<Vec<T>> {
        let known = self.manifests.borrow().get(&TypeId::of::<T>()).cloned();
        known.and_then(|known| known.downcast().ok()).unwrap_or_else(|| {
            let read = |&file: &usize| read(folder(self.path(file)), self.text(file)?);
            let all: Rc<Vec<T>> = Rc::new(self.named(name).iter().filter_map(read).collect());
            self.manifests.borrow_mut().insert(TypeId::of::<T>(), all.clone());
            all
        })
    }

    fn group(&self, key: fn(&str) -> &str) -> Groups<'a> {
        let mut groups = Groups::default();
        self.files
            .clone()
            .for_each(|file| groups.entry(key(self.path(file))).or_default().push(file));
        groups
    }
}

pub(crate) fn folder(path: &str) -> &str {
    path.rsplit_once('/').map_or("", |(folder, _)| folder)
}

pub(crate) fn file_name(path: &str) -> &str {
    path.rsplit('/').next().unwrap_or(path)
}

/// The folders that hold `path`, the innermost first.
pub(crate) fn folders_around(path: &str) -> impl Iterator<Item = &str> {
    std::iter::successors(Some(folder(path)), |inner| (!inner.is_empty()).then(|| folder(inner)))
}

/// What follows `start` in `path`, if that is the whole of it or one of its folders.
pub(crate) fn below<'p>(start: &str, path: &'p str) -> Option<&'p str> {
    let rest = path.strip_prefix(start)?;
    if start.is_empty() || rest.is_empty() { Some(rest) } else { rest.strip_prefix('/') }
}

/// `path` below `folder`, without `.` and `..`.
pub(crate) fn join(folder: &str, path: &str) -> String {
    let mut parts = Vec::new();
    for part in folder.split('/').chain(path.split('/')) {
        match part {
            "" | "." => {}
            ".." => _ = parts.pop(),
            _ => parts.push(part),
        }
    }
    parts.join("/")
}
