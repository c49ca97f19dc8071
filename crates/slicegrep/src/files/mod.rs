//! Which files a search covers, and their text. The only stage that reads the searched tree.

mod class;
mod entry;
mod fence;
mod filter;
mod git_folders;
mod ignores;
mod listing;
mod read;
mod root;
mod walk;
mod watch;
mod watched;

use std::fs::File;
use std::ops::ControlFlow;
use std::sync::Arc;
use std::time::SystemTime;

pub(crate) use class::{Class, is_secret};
pub(crate) use entry::{Entry, SETTLING};
pub(crate) use git_folders::GitFolders;
pub(crate) use read::Skip;
pub(crate) use root::Root;
pub(crate) use watched::Watched;

use crate::error::Result;
use crate::options::Options;
use ignores::Ignores;

/// A file's position in [`Tree::files`], which is in path order.
pub(crate) type FileId = usize;

#[derive(Clone)]
pub(crate) struct Tree {
    pub root: Root,
    pub files: Arc<Vec<Entry>>,
    pub passed: Passed,
}

/// What the walk saw and did not enter.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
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
            Some(file) => (Arc::new(vec![file.entry.clone()]), Passed::default()),
            None => {
                let ignores = if options.no_ignore {
                    Ignores::default()
                } else {
                    Ignores::at_root(&root.folder, None)
                };
                walk::walk(&root, options, &ignores, None, None)?.flatten()
            }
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
            return read::blocks(&bytes[..], entry.size, true, each);
        }
        let opened = File::open(self.root.folder.join(&entry.path))?;
        read::blocks(opened, entry.size, named.is_some(), each)
    }

    /// As `read`, for a cache: it fails unless what is read is sure to be what the stamp stands for.
    pub fn read_settled(
        &self,
        file: FileId,
        mut each: impl FnMut(&str),
    ) -> std::result::Result<(), Skip> {
        let (entry, now) = (&self.files[file], SystemTime::now());
        let path = self.root.folder.join(&entry.path);
        let opened = File::open(&path)?;
        let folder = path.parent().unwrap_or(&path);
        let again = Entry::new(folder, entry.path.clone(), &opened.metadata()?, entry.secret);
        if again != *entry || !entry.is_settled(now) || entry.secret {
            return Err(Skip::Unreadable);
        }
        read::blocks(opened, entry.size, false, |block| {
            each(block);
            ControlFlow::Continue(())
        })
    }
}
