//! A project's segments of one kind, matched to the files of one walk.

use std::fs;
use std::path::Path;

use foldhash::HashMap;
use rayon::prelude::*;

use super::{Segment, Store};
use crate::error::Logged;
use crate::files::{Entry, FileId, FileTree};

/// Fewer missing files than this are quicker scanned than given a segment.
pub(super) const FEWEST_FILES: usize = if cfg!(test) { 2 } else { 16 };
const NO_FILE: u32 = u32::MAX;

pub(crate) struct SegmentSet {
    pub(super) store: Store,
    pub(super) kind: String,
    pub(super) open: Vec<OpenSegment>,
    /// The files that belong in it and are in no segment.
    pub missing: Vec<FileId>,
}

pub(crate) struct OpenSegment {
    pub segment: Segment,
    /// By slot.
    files: Vec<u32>,
    pub(super) live: usize,
    pub(super) is_read_only: bool,
}

impl OpenSegment {
    /// The walked file that is in `slot`, unchanged.
    pub fn file(&self, slot: usize) -> Option<FileId> {
        self.files.get(slot).filter(|&&file| file != NO_FILE).map(|&file| file as FileId)
    }

    /// Each slot that holds a walked file, with that file.
    pub fn files(&self) -> impl Iterator<Item = (usize, FileId)> {
        (0..self.files.len()).filter_map(|slot| Some((slot, self.file(slot)?)))
    }
}

impl SegmentSet {
    /// Of the tree's files, only those that `belongs` accepts are looked for.
    pub fn open(
        store: &Store,
        kind: &str,
        tree: &FileTree,
        belongs: fn(&Entry) -> bool,
    ) -> SegmentSet {
        // Kept apart, or a search of either would take the other's segments for dead.
        let kind = &format!("{}{kind}", if tree.snapshot().is_some() { "commit-" } else { "" });
        let by_stamp = move || -> HashMap<u64, u32> {
            let mut files = HashMap::with_capacity_and_hasher(tree.files.len(), Default::default());
            let wanted = tree.files.iter().enumerate().filter(|(_, entry)| belongs(entry));
            files.extend(wanted.map(|(file, entry)| (entry.stamp, file as u32)));
            files
        };
        let (mut files, mut open) = rayon::join(by_stamp, || segments(store, kind));
        for open in &mut open {
            let take = |stamp| files.remove(stamp).unwrap_or(NO_FILE);
            open.files = open.segment.head.stamps.iter().map(take).collect();
            open.live = open.files().count();
        }
        // Reading git's index pays only when much is missing, as in a second checkout.
        if files.len() >= FEWEST_FILES && open.iter().any(|open| open.live < open.files.len()) {
            let keys = tree.content_keys();
            let known = files.values().map(|&file| (keys[file as usize], file));
            let mut by_content: HashMap<u64, u32> = known.filter(|&(key, _)| key != 0).collect();
            for OpenSegment { segment, files: slots, live, .. } in &mut open {
                for (slot, key) in slots
                    .iter_mut()
                    .zip(&segment.head.content_keys)
                    .filter(|(slot, _)| **slot == NO_FILE)
                {
                    if let Some(file) = by_content.remove(key) {
                        (*slot, *live) = (file, *live + 1);
                        files.remove(&tree.files[file as usize].stamp);
                    }
                }
            }
        }
        let mut missing: Vec<FileId> = files.into_values().map(|file| file as FileId).collect();
        missing.sort_unstable();
        SegmentSet { store: store.clone(), kind: kind.to_owned(), open, missing }
    }

    /// Asks each segment that holds a walked file. One that cannot answer is damaged: it is thrown
    /// away, and its files are returned along with the missing ones.
    pub fn ask<T: Send>(
        &self,
        ask: impl Fn(&OpenSegment) -> Option<T> + Sync,
    ) -> (Vec<T>, Vec<FileId>) {
        let useful = self.open.par_iter().filter(|open| open.live > 0);
        let outcomes: Vec<_> = useful.map(|open| ask(open).ok_or(open)).collect();
        let (mut answers, mut unanswered) = (Vec::new(), self.missing.clone());
        for outcome in outcomes {
            match outcome {
                Ok(answer) => answers.push(answer),
                Err(open) => {
                    tracing::debug!("{} is damaged", open.segment.name);
                    self.store.remove(&open.segment.name);
                    unanswered.extend(open.files().map(|(_, file)| file));
                }
            }
        }
        (answers, unanswered)
    }
}

/// The names of what `folder` holds, in order.
pub(super) fn names(folder: &Path) -> Vec<String> {
    let children = fs::read_dir(folder).into_iter().flatten().flatten();
    let mut names: Vec<String> =
        children.filter_map(|child| child.file_name().into_string().ok()).collect();
    names.sort_unstable();
    names
}

/// The store's own come first, so that a file which was indexed again is not sought in a damaged segment.
fn segments(store: &Store, kind: &str) -> Vec<OpenSegment> {
    let mut found = Vec::new();
    for folder in store.folders() {
        // A dot starts the names of the lock and of what is still being written.
        for name in names(&folder.join(kind)).iter().filter(|name| !name.starts_with('.')) {
            let name = format!("{kind}/{name}");
            let segment =
                Segment::open(&folder.join(&name), name.clone(), store.checksum(&name, &[]));
            let is_read_only = *folder != store.folder;
            let open = |segment| OpenSegment { segment, files: Vec::new(), live: 0, is_read_only };
            found.extend(segment.ok_or("unreadable").logged(name).map(open));
        }
    }
    found
}
