//! The files of a commit, which stand in for those on the disk.

use std::io;
use std::path::{Path, PathBuf};

use super::walk::{DEPENDENCIES, DEPENDENCY_MARKS};
use super::{Entry, FileOptions, Root, WalkSkips, is_secret};

/// Gives the bytes of the blob with this id.
type BlobReader = dyn Fn(&str) -> Option<Vec<u8>> + Send + Sync;

pub(crate) struct Snapshot {
    /// The revision, as the caller gave it.
    pub name: String,
    pub commit: String,
    /// The top of the repository's working tree.
    pub top: PathBuf,
    /// In path order.
    pub files: Vec<SnapshotFile>,
    /// Why the repository may lack some of them.
    pub advice: &'static str,
    pub blob: Box<BlobReader>,
}

pub(crate) struct SnapshotFile {
    /// Below the top.
    pub path: PathBuf,
    pub id: String,
    /// `None` if the repository lacks it.
    pub size: Option<u64>,
    /// A symbolic link or a submodule.
    pub is_link: bool,
}

/// Whether `blob` stands for a file that Git LFS keeps elsewhere.
pub(crate) fn is_lfs_pointer(blob: &[u8]) -> bool {
    blob.len() < 1024 && blob.starts_with(b"version https://git-lfs.github.com/spec/")
}

impl Snapshot {
    /// The file at `path`, or all that are in that folder.
    pub(super) fn at(&self, path: &Path) -> &[SnapshotFile] {
        let rest = &self.files[self.files.partition_point(|file| file.path.as_path() < path)..];
        &rest[..rest.partition_point(|file| file.path.starts_with(path))]
    }

    pub(super) fn read(&self, path: &Path) -> io::Result<Vec<u8>> {
        let file = self.at(path).first().ok_or(io::ErrorKind::NotFound)?;
        let bytes = (self.blob)(&file.id).filter(|bytes| !is_lfs_pointer(bytes));
        Ok(bytes.ok_or(io::ErrorKind::NotFound)?)
    }

    /// What a walk of a checkout would find in the folder `root`. A commit has no ignored files.
    pub(super) fn list(&self, root: &Root, options: &FileOptions) -> (Vec<Entry>, WalkSkips) {
        let (mut entries, mut passed) = (Vec::new(), WalkSkips::default());
        let files = self.at(root.below_project());
        let below = |file: &'_ SnapshotFile| {
            file.path
                .components()
                .skip(root.below_project().components().count())
                .collect::<PathBuf>()
        };
        let is_named = |path: &Path, names: &[&str]| {
            path.file_name().is_some_and(|own| names.iter().any(|name| own == *name))
        };
        let marked: Vec<PathBuf> = files
            .iter()
            .filter(|file| is_named(&file.path, DEPENDENCY_MARKS))
            .filter_map(|file| Some(below(file).parent()?.to_owned()))
            .collect();
        let mut left_out = None;
        for file in files {
            let path = below(file);
            let mut folders = path.ancestors().skip(1).filter(|path| !path.as_os_str().is_empty());
            let is_dependency = |path: &&Path| {
                is_named(path, DEPENDENCIES) || marked.iter().any(|mark| mark == path)
            };
            if let Some(folder) = folders.find(is_dependency).filter(|_| !options.no_ignore) {
                passed.ignored +=
                    usize::from(left_out.replace(folder.to_owned()).as_deref() != Some(folder));
            } else if !root.admits(&path, options) {
                passed.filtered += 1;
            } else if file.is_link {
                passed.links += 1;
            } else if file.size.is_none() {
                passed.unreadable += 1;
            } else {
                let secret = path.file_name().is_some_and(is_secret);
                entries.push(Entry::of_blob(path, file, secret));
            }
        }
        (entries, passed)
    }
}
