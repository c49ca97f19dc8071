//! One project's folder in the cache. Any failure reads as an absent entry and writes nothing.

use std::fs::{self, DirBuilder};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use tempfile::NamedTempFile;
use xxhash_rust::xxh3::{xxh3_64, xxh3_64_with_seed};

/// Changes with the code that fills the cache, so another version's entries are never read.
pub(super) const VERSION: &str = env!("SLICEGREP_CACHE_VERSION");
/// Holds the path of the project that a folder is for.
pub(super) const LABEL: &str = "project";

#[derive(Clone, Debug)]
pub(crate) struct Store {
    pub(super) folder: PathBuf,
    pub(super) project: PathBuf,
}

impl Store {
    pub(super) fn new(home: &Path, project: &Path) -> Store {
        let name = format!("{:016x}-{VERSION}", xxh3_64(project.as_os_str().as_encoded_bytes()));
        Store { folder: home.join(name), project: project.to_owned() }
    }

    pub fn get<T: bitcode::DecodeOwned>(&self, name: &str) -> Option<T> {
        let bytes = fs::read(self.folder.join(name)).ok()?;
        let (body, sum) = bytes.split_last_chunk()?;
        (self.checksum(name, body) == u64::from_le_bytes(*sum))
            .then(|| bitcode::decode(body).ok())?
    }

    pub fn put<T: bitcode::Encode>(&self, name: &str, value: &T) {
        let mut bytes = bitcode::encode(value);
        bytes.extend(self.checksum(name, &bytes).to_le_bytes());
        let _ = self.publish(name, &bytes);
    }

    /// Covers the name too, so that an entry is no good under another name, project or version.
    pub(super) fn checksum(&self, name: &str, bytes: &[u8]) -> u64 {
        let folder = self.folder.file_name().unwrap_or_default().as_encoded_bytes();
        xxh3_64_with_seed(bytes, xxh3_64_with_seed(name.as_bytes(), xxh3_64(folder)))
    }

    /// Readers see the old entry or the new one, never a part. There is no sync: what a crash
    /// leaves fails its checksum.
    pub(super) fn publish(&self, name: &str, bytes: &[u8]) -> io::Result<()> {
        let mut file = NamedTempFile::new_in(&self.folder).or_else(|_| {
            self.create()?;
            NamedTempFile::new_in(&self.folder)
        })?;
        file.write_all(bytes)?;
        file.persist(self.folder.join(name)).map(drop).map_err(|failure| failure.error)
    }

    pub(super) fn create(&self) -> io::Result<()> {
        let mut builder = DirBuilder::new();
        #[cfg(unix)]
        std::os::unix::fs::DirBuilderExt::mode(&mut builder, 0o700);
        builder.recursive(true).create(&self.folder)?;
        // Keeps backups, and searches of a folder above, out of it.
        let tag = "Signature: 8a477f597d28d172789f06886806bc55\n";
        for (name, text) in
            [("CACHEDIR.TAG", tag.as_bytes()), (LABEL, self.project.as_os_str().as_encoded_bytes())]
        {
            let mut file = NamedTempFile::new_in(&self.folder)?;
            file.write_all(text)?;
            file.persist(self.folder.join(name))?;
        }
        Ok(())
    }
}
