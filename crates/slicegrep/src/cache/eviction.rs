//! Measures, clears and caps the cache. It touches no folder that is not named like a store.

use std::fs::{self, File};
use std::hash::{BuildHasher, RandomState};
use std::io;
use std::path::{Path, PathBuf};
use std::sync::atomic::Ordering;
use std::time::{Duration, SystemTime, UNIX_EPOCH};

use super::Store;
use super::store::{LABEL, TAG};
use crate::error::Logged;

/// How exactly a project's last use is recorded.
const USE_STEP: Duration = Duration::from_secs(60);

/// One project's folder in the cache, made by any version.
pub struct Cached {
    /// The project.
    #[cfg(any(test, feature = "internal"))]
    pub project: PathBuf,
    /// What its entries take.
    pub bytes: u64,
    folder: PathBuf,
    used: SystemTime,
    entries: Vec<Item>,
}

/// Ordered by which to evict first.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Item {
    is_segment: bool,
    written: SystemTime,
    bytes: u64,
    path: PathBuf,
}

/// The one used longest ago comes first.
pub(crate) fn projects(home: &Path) -> Vec<Cached> {
    let is_store = |name: &[u8]| {
        name.len() == 33
            && name
                .iter()
                .enumerate()
                .all(|(at, byte)| if at == 16 { *byte == b'-' } else { byte.is_ascii_hexdigit() })
    };
    let children = fs::read_dir(home).into_iter().flatten().flatten();
    let stores = children.filter(|child| {
        is_store(child.file_name().as_encoded_bytes())
            && child.file_type().is_ok_and(|kind| kind.is_dir())
    });
    let mut projects: Vec<Cached> = stores.map(|child| Cached::read(child.path())).collect();
    projects.sort_by_key(|project| project.used);
    projects
}

#[cfg(any(test, feature = "internal"))]
fn project_in(label: &Path) -> PathBuf {
    let bytes = label.is_file().then(|| fs::read(label).ok()).flatten().unwrap_or_default();
    String::from_utf8_lossy(&bytes).into_owned().into()
}

impl Cached {
    fn read(folder: PathBuf) -> Cached {
        let label = folder.join(LABEL);
        let mut entries = Vec::new();
        list(&folder, false, &mut entries);
        entries.sort_unstable();
        Cached {
            #[cfg(any(test, feature = "internal"))]
            project: project_in(&label),
            bytes: entries.iter().map(|entry| entry.bytes).sum(),
            used: fs::metadata(&label).and_then(|label| label.modified()).unwrap_or(UNIX_EPOCH),
            folder,
            entries,
        }
    }

    /// Whether it holds anything of `folder`, which may be another checkout than its `project`.
    #[cfg(any(test, feature = "internal"))]
    pub fn is_for(&self, folder: &Path) -> bool {
        let key = |store: &Path| Some(store.file_name()?.to_str()?.split_once('-')?.0.to_owned());
        let is_shared =
            |top| key(&super::Store::new(Path::new(""), top, 0).folder) == key(&self.folder);
        folder.starts_with(&self.project)
            || self.project.starts_with(folder)
            || crate::files::repository_of(folder).is_some_and(is_shared)
    }

    /// Deletes it.
    pub fn clear(&self) -> io::Result<()> {
        fs::remove_dir_all(&self.folder)
    }
}

fn list(folder: &Path, is_segment: bool, entries: &mut Vec<Item>) {
    for child in fs::read_dir(folder).into_iter().flatten().flatten() {
        match child.metadata() {
            Ok(metadata) if metadata.is_dir() && !is_segment => list(&child.path(), true, entries),
            Ok(metadata)
                if ![LABEL, TAG, ".lock"].iter().any(|kept| child.file_name() == *kept) =>
            {
                let written = metadata.modified().unwrap_or(UNIX_EPOCH);
                // A small file takes a whole block of the disk.
                entries.push(Item {
                    is_segment,
                    written,
                    bytes: metadata.len().next_multiple_of(4096),
                    path: child.path(),
                });
            }
            _ => {}
        }
    }
}

impl Store {
    /// Records that the project was used, and keeps the cache under its cap.
    pub fn maintain(&self) {
        let (label, now) = (self.folder.join(LABEL), SystemTime::now());
        let is_old = |label: fs::Metadata| {
            label.is_file() && label.modified().is_ok_and(|used| used < now - USE_STEP)
        };
        if fs::metadata(&label).is_ok_and(is_old) {
            let touched =
                File::options().append(true).open(&label).and_then(|file| file.set_modified(now));
            touched.logged(&label);
        }
        // Measuring the cache takes a walk. Done by chance, in proportion to what was written, it
        // happens once for each thirtieth of the cap without processes having to share a count.
        let written = self.written.swap(0, Ordering::Relaxed);
        if written > RandomState::new().hash_one(now) % (self.cap / 30).max(1) {
            self.evict();
        }
    }

    /// Whole projects go first, those unused for longest; then this one's oldest entries.
    fn evict(&self) {
        let mut projects = projects(self.folder.parent().unwrap_or(&self.folder));
        projects.sort_by_key(|project| project.folder == self.folder);
        let mut size: u64 = projects.iter().map(|project| project.bytes).sum();
        let goal = self.cap / 10 * 9;
        for project in &projects {
            if size > goal
                && project.folder != self.folder
                && project.clear().logged(&project.folder).is_some()
            {
                size -= project.bytes;
                continue;
            }
            for entry in &project.entries {
                if size > goal && fs::remove_file(&entry.path).logged(&entry.path).is_some() {
                    size -= entry.bytes;
                }
            }
        }
    }
}
