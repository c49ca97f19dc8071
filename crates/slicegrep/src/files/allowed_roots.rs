//! Keeps a search inside the folders that its caller allows.

use std::path::{Path, PathBuf};

use crate::error::{Error, Result};
use crate::text::printable;

/// The allowed folders, with links resolved. With none, everything is allowed.
#[derive(Clone, Debug)]
pub(super) struct AllowedRoots(Vec<PathBuf>);

impl AllowedRoots {
    pub fn new(roots: &[PathBuf]) -> Result<AllowedRoots> {
        let resolve = |root: &PathBuf| {
            root.canonicalize().map_err(|source| Error::Unreadable { path: root.clone(), source })
        };
        roots.iter().map(resolve).collect::<Result<_>>().map(AllowedRoots)
    }

    /// `real` has no link and no `..` in it.
    pub fn holds(&self, real: &Path) -> bool {
        self.0.is_empty() || self.0.iter().any(|root| real.starts_with(root))
    }

    /// A missing path is judged by the part of it that exists, so that the answer tells nothing
    /// of what there is outside.
    pub fn check(&self, typed: &Path, full: &Path) -> Result<()> {
        if self.0.is_empty() {
            return Ok(());
        }
        let full = std::path::absolute(full).unwrap_or_default();
        if full
            .ancestors()
            .find_map(|path| path.canonicalize().ok())
            .is_some_and(|real| self.holds(&real))
        {
            return Ok(());
        }
        let allowed: Vec<_> = self.0.iter().map(|root| root.to_string_lossy()).collect();
        let message = format!(
            "'{}' is outside the allowed folders; search within {}",
            typed.display(),
            allowed.join(", ")
        );
        Err(Error::OutsideRoots(printable(&message).into_owned()))
    }
}
