//! One project's folder in the cache. Any failure reads as an absent entry and writes nothing.

use std::fs::{self, DirBuilder, File, OpenOptions, TryLockError};
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};

use tempfile::NamedTempFile;
use xxhash_rust::xxh3::{xxh3_64, xxh3_64_with_seed};

use crate::error::Logged;
use crate::files::GitFolders;

/// Changes with the code that fills the cache, so another version's entries are never read.
const VERSION: &str = env!("SLICEGREP_CACHE_VERSION");
/// Holds the path of the project that a folder is for. Its time is that of the project's last use.
pub(super) const LABEL: &str = "project";
/// Keeps backups, and searches of a folder above, out of the folder.
pub(super) const TAG: &str = "CACHEDIR.TAG";

#[derive(Clone, Debug)]
pub(crate) struct Store {
    pub(super) folder: PathBuf,
    /// The project's folder in a cache that can only be read. It has the same name as `folder`.
    pub(super) read_only: Option<PathBuf>,
    /// The bytes that all projects' folders may take together.
    pub(super) cap: u64,
    pub(super) written: Arc<AtomicU64>,
    project: PathBuf,
}

impl Store {
    /// All checkouts of a repository get the same folder.
    pub(super) fn new(home: &Path, project: &Path, cap: u64) -> Store {
        let origin = project.join(".git").exists().then(|| GitFolders::of(project).origin());
        let key = xxh3_64(origin.as_deref().unwrap_or(project.as_os_str().as_encoded_bytes()));
        let name = format!("{key:016x}-{VERSION}");
        Store {
            folder: home.join(name),
            read_only: None,
            cap,
            written: Arc::default(),
            project: project.to_owned(),
        }
    }

    /// The same store, but writing into `home`.
    pub(super) fn writing_into(self, home: &Path) -> Store {
        let folder = home.join(self.folder.file_name().unwrap_or_default());
        Store { read_only: Some(self.folder), folder, ..self }
    }

    /// The folders that may have an entry, the newest first.
    pub(super) fn folders(&self) -> impl DoubleEndedIterator<Item = &PathBuf> {
        [&self.folder].into_iter().chain(&self.read_only)
    }

    /// True the first time that this is asked of a checkout, or if the cache cannot be written.
    pub fn is_first_visit(&self) -> bool {
        let name = self.own("visited");
        !self.folders().any(|folder| folder.join(&name).exists()) && {
            self.put(&name, &true);
            true
        }
    }

    /// The name of an entry that checkouts do not share.
    pub fn own(&self, name: &str) -> String {
        format!("{name}-{:016x}", xxh3_64(self.project.as_os_str().as_encoded_bytes()))
    }

    pub fn get<T: bitcode::DecodeOwned>(&self, name: &str) -> Option<T> {
        let path = self.folders().map(|folder| folder.join(name)).find(|path| path.is_file())?;
        let bytes = fs::read(&path).logged(&path)?;
        let (body, sum) = bytes.split_last_chunk()?;
        let is_whole = self.checksum(name, body) == u64::from_le_bytes(*sum);
        is_whole.then(|| bitcode::decode(body).ok()).flatten().ok_or("damaged").logged(path)
    }

    pub fn put<T: bitcode::Encode>(&self, name: &str, value: &T) {
        let mut bytes = bitcode::encode(value);
        bytes.extend(self.checksum(name, &bytes).to_le_bytes());
        self.publish(name, &bytes).logged(self.folder.join(name));
    }

    pub(super) fn remove(&self, name: &str) {
        fs::remove_file(self.folder.join(name)).logged(name);
    }

    /// Covers the name too, so that an entry is no good under another name, project or version.
    pub(super) fn checksum(&self, name: &str, bytes: &[u8]) -> u64 {
        let folder = self.folder.file_name().unwrap_or_default().as_encoded_bytes();
        xxh3_64_with_seed(bytes, xxh3_64_with_seed(name.as_bytes(), xxh3_64(folder)))
    }

    /// Readers see the old entry or the new one, never a part. There is no sync: what a crash
    /// leaves fails its checksum.
    pub(super) fn publish(&self, name: &str, bytes: &[u8]) -> io::Result<()> {
        let path = self.folder.join(name);
        replace(&path, bytes).or_else(|_| {
            self.create(path.parent().unwrap_or(&self.folder))?;
            replace(&path, bytes)
        })?;
        self.written.fetch_add(bytes.len() as u64, Ordering::Relaxed);
        Ok(())
    }

    /// The right to write into the folder `kind`, until the file is closed or its process dies.
    /// `None` if another has it.
    pub(super) fn lock(&self, kind: &str, waits: bool) -> io::Result<Option<File>> {
        let folder = self.folder.join(kind);
        self.create(&folder)?;
        let mut options = OpenOptions::new();
        #[cfg(unix)]
        std::os::unix::fs::OpenOptionsExt::mode(&mut options, 0o600);
        let file = options.create(true).read(true).append(true).open(folder.join(".lock"))?;
        match file.try_lock() {
            Ok(()) => Ok(Some(file)),
            Err(TryLockError::WouldBlock) if waits => file.lock().map(|()| Some(file)),
            Err(TryLockError::WouldBlock) => Ok(None),
            // Without locks two writers may do the same work, which harms neither.
            Err(TryLockError::Error(_)) => Ok(Some(file)),
        }
    }

    /// `folder` is the store's own or one inside it.
    fn create(&self, folder: &Path) -> io::Result<()> {
        let mut builder = DirBuilder::new();
        #[cfg(unix)]
        std::os::unix::fs::DirBuilderExt::mode(&mut builder, 0o700);
        builder.recursive(true).create(folder)?;
        replace(&self.folder.join(TAG), b"Signature: 8a477f597d28d172789f06886806bc55\n")?;
        replace(&self.folder.join(LABEL), self.project.as_os_str().as_encoded_bytes())
    }
}

fn replace(path: &Path, bytes: &[u8]) -> io::Result<()> {
    let mut file = NamedTempFile::new_in(path.parent().unwrap_or(path))?;
    file.write_all(bytes)?;
    file.persist(path).map(drop).map_err(|failure| failure.error)
}
