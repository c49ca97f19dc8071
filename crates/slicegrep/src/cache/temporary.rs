//! The private temporary folder that takes what is new where the user's cache cannot be written.

use std::path::{Path, PathBuf};
use std::{env, fs};

use crate::files::real_path;

/// Whether a file can be made in `folder`, which may not exist yet. A sandbox does not show in permissions.
pub(super) fn can_write(folder: &Path) -> bool {
    let nearest = folder.ancestors().find(|folder| folder.exists());
    nearest.is_some_and(|folder| tempfile::tempfile_in(folder).is_ok())
}

/// The folder, if it is there and nobody else could have put anything into it.
#[cfg(feature = "internal")]
pub(crate) fn existing() -> Option<PathBuf> {
    home().filter(|folder| is_private(folder))
}

#[cfg(unix)]
pub(super) fn home() -> Option<PathBuf> {
    let user = rustix::process::geteuid().as_raw();
    Some(real_path(&env::temp_dir()).join(format!("slicegrep-{user}")))
}

/// Returns whether it is safe to use.
#[cfg(unix)]
pub(super) fn create(folder: &Path) -> bool {
    use std::os::unix::fs::DirBuilderExt;

    let _ = fs::DirBuilder::new().mode(0o700).create(folder);
    is_private(folder)
}

#[cfg(unix)]
fn is_private(folder: &Path) -> bool {
    use std::os::unix::fs::MetadataExt;

    fs::symlink_metadata(folder).is_ok_and(|metadata| {
        metadata.is_dir()
            && metadata.uid() == rustix::process::geteuid().as_raw()
            && metadata.mode() & 0o077 == 0
    })
}

/// On Windows each user has a temporary folder of their own.
#[cfg(not(unix))]
pub(super) fn home() -> Option<PathBuf> {
    Some(real_path(&env::temp_dir()).join("slicegrep"))
}

#[cfg(not(unix))]
pub(super) fn create(folder: &Path) -> bool {
    let _ = fs::create_dir(folder);
    is_private(folder)
}

#[cfg(not(unix))]
fn is_private(folder: &Path) -> bool {
    fs::symlink_metadata(folder).is_ok_and(|metadata| metadata.is_dir())
}
