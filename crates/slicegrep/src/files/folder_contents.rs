//! What the walk found in one folder and below it.

use std::ffi::{OsStr, OsString};
use std::sync::Arc;

use super::watch::{Changes, WatchId};
use super::{Entry, WalkSkips};

#[derive(Clone, Default)]
pub(super) struct FolderContents {
    pub files: Vec<Entry>,
    /// In name order.
    pub folders: Vec<Folder>,
    pub passed: WalkSkips,
    /// The watch on the folder, and the key of the ignore rules around it.
    pub conditions: Option<(WatchId, u64)>,
    /// It, or a folder below, can change without the watch saying so.
    pub is_volatile: bool,
}

#[derive(Clone)]
pub(super) struct Folder {
    pub name: OsString,
    /// The number of the parent's files that sort before it.
    pub position: usize,
    pub listing: Arc<FolderContents>,
}

impl FolderContents {
    pub fn folder(&self, name: &OsStr) -> Option<&Arc<FolderContents>> {
        let at = self.folders.binary_search_by(|folder| folder.name.as_os_str().cmp(name)).ok()?;
        Some(&self.folders[at].listing)
    }

    pub fn is_untouched(&self, changes: &Changes) -> bool {
        !self.is_volatile
            && (changes.is_empty()
                || (self.conditions.is_some_and(|(id, _)| !changes.contains(&id))
                    && self.folders.iter().all(|folder| folder.listing.is_untouched(changes))))
    }

    /// Whether listing the folder again has changed nothing.
    pub fn repeats(&self, earlier: &FolderContents) -> bool {
        let same =
            |(a, b): (&Folder, &Folder)| a.name == b.name && Arc::ptr_eq(&a.listing, &b.listing);
        (self.conditions, self.is_volatile, &self.passed)
            == (earlier.conditions, earlier.is_volatile, &earlier.passed)
            && self.files == earlier.files
            && self.folders.len() == earlier.folders.len()
            && self.folders.iter().zip(&earlier.folders).all(same)
    }

    /// Every file, in path order.
    pub fn flatten(self: Arc<Self>) -> (Arc<Vec<Entry>>, WalkSkips) {
        let (mut files, mut passed) = (Vec::with_capacity(self.count()), WalkSkips::default());
        self.add_to(&mut files, &mut passed);
        (Arc::new(files), passed)
    }

    fn count(&self) -> usize {
        self.files.len() + self.folders.iter().map(|folder| folder.listing.count()).sum::<usize>()
    }

    fn add_to(self: Arc<Self>, files: &mut Vec<Entry>, passed: &mut WalkSkips) {
        let listing = Arc::unwrap_or_clone(self);
        passed.add(&listing.passed);
        let (mut own, mut taken) = (listing.files.into_iter(), 0);
        for folder in listing.folders {
            files.extend(own.by_ref().take(folder.position - taken));
            taken = folder.position;
            folder.listing.add_to(files, passed);
        }
        files.extend(own);
    }
}
