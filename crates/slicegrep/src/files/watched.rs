//! Keeps the listings of the folders last searched, and lists again only what has changed.

use std::path::PathBuf;
use std::sync::{Arc, Mutex, PoisonError};

use super::FileOptions;
use super::folder_contents::FolderContents;
use super::ignores::Ignores;
use super::walk::walk;
use super::watch::{Changes, Watch};
use super::{Entry, FileTree, Root, WalkSkips};
use crate::error::Result;

const MOST_TREES: usize = 6;

/// The one used last comes last.
#[derive(Default)]
pub(crate) struct Watched(Mutex<Vec<(PathBuf, Arc<Mutex<Slot>>)>>);

struct Slot {
    watch: Watch,
    known: Option<Known>,
}

struct Known {
    ignores: Ignores,
    listing: Arc<FolderContents>,
    flat: (Arc<Vec<Entry>>, WalkSkips),
}

impl Watched {
    /// The same as [`FileTree::walk`].
    pub fn tree(&self, root: Root, options: &FileOptions) -> Result<FileTree> {
        let is_plain = root.file.is_none()
            && root.snapshot.is_none()
            && options.filter.is_empty()
            && !options.no_ignore
            && !options.follow;
        let Some(slot) = is_plain.then(|| self.slot(&root)).flatten() else {
            return FileTree::walk(root, options);
        };
        let mut slot = slot.lock().unwrap_or_else(PoisonError::into_inner);
        // Taken out first: once the changes are read, a walk that fails must leave nothing to trust.
        let (known, changes) = match (slot.known.take(), slot.watch.changes()) {
            (known, Some(changes)) => (known, changes),
            (_, None) => (None, Changes::default()),
        };
        // The rules from above the root are read each time, as nothing watches their files.
        let ignores = Ignores::at_root(&root.folder, known.as_ref().map(|known| &known.ignores));
        let earlier = known.as_ref().map(|known| &known.listing);
        let listing = walk(&root, options, &ignores, Some((&slot.watch, &changes)), earlier)?;
        let flat = match known {
            Some(known) if Arc::ptr_eq(&known.listing, &listing) => known.flat,
            _ => Arc::clone(&listing).flatten(),
        };
        let (files, passed) = flat.clone();
        slot.known = Some(Known { ignores, listing, flat });
        Ok(FileTree { roots: vec![(0, root)], files, passed, keeps_returns: false })
    }

    fn slot(&self, root: &Root) -> Option<Arc<Mutex<Slot>>> {
        let mut slots = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        let entry = match slots.iter().position(|(folder, _)| *folder == root.folder) {
            Some(at) => slots.remove(at),
            None => (
                root.folder.clone(),
                Arc::new(Mutex::new(Slot { watch: Watch::new()?, known: None })),
            ),
        };
        if slots.len() == MOST_TREES {
            slots.remove(0);
        }
        Some(Arc::clone(&slots.push_mut(entry).1))
    }
}
