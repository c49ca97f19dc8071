//! Which files a search covers, and their text. The only stage that reads the searched tree.

mod class;
mod fence;
mod filter;
mod git_folders;
mod ignores;
mod read;
mod root;
mod walk;

use std::fs::{File, Metadata};
use std::ops::ControlFlow;
use std::path::PathBuf;

pub(crate) use class::{Class, is_secret};
pub(crate) use git_folders::GitFolders;
pub(crate) use read::Skip;
pub(crate) use root::Root;

use crate::error::Result;
use crate::options::Options;

/// A file's position in [`Tree::files`], which is in path order.
pub(crate) type FileId = usize;

pub(crate) struct Tree {
    pub root: Root,
    pub files: Vec<Entry>,
    pub passed: Passed,
}

#[derive(Clone, Debug)]
pub(crate) struct Entry {
    /// Below [`Root::folder`].
    pub path: PathBuf,
    pub size: u64,
    /// Only the places of its matches may be reported.
    pub secret: bool,
}

impl Entry {
    fn new(path: PathBuf, metadata: &Metadata, secret: bool) -> Entry {
        Entry { path, size: metadata.len(), secret }
    }
}

/// What the walk saw and did not enter.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Passed {
    pub links: usize,
    pub unreadable: usize,
    pub too_deep: usize,
    /// Left out by an ignore file, or as a dependency or cache folder.
    pub ignored: usize,
}

impl Tree {
    pub fn walk(root: Root, options: &Options) -> Result<Tree> {
        let (files, passed) = match &root.file {
            Some(file) => (vec![file.entry.clone()], Passed::default()),
            None => walk::walk(&root, options)?,
        };
        Ok(Tree { root, files, passed })
    }

    /// The path as typed, joined with the rest.
    pub fn shown_path(&self, file: FileId) -> String {
        self.root.show(&self.files[file].path)
    }

    /// The path below the project's root, with forward slashes.
    pub fn project_path(&self, file: FileId) -> String {
        self.root.in_project(&self.files[file].path)
    }

    /// Streams a file's text in blocks of whole lines.
    pub fn read(
        &self,
        file: FileId,
        each: impl FnMut(&str) -> ControlFlow<()>,
    ) -> std::result::Result<(), Skip> {
        let entry = &self.files[file];
        // A file that is named is searched even if it looks binary.
        let named = self.root.file.as_ref();
        if let Some(bytes) = named.and_then(|file| file.piped.as_deref()) {
            return read::blocks(bytes, entry.size, true, each);
        }
        let opened = File::open(self.root.folder.join(&entry.path))?;
        read::blocks(opened, entry.size, named.is_some(), each)
    }
}
