//! Why a search could not be answered. Each message names the cause and what to do.

use std::fmt::Debug;
use std::io;
use std::ops::ControlFlow;
use std::path::PathBuf;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

/// A search that failed. Finding nothing is not an error.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The path does not exist.
    #[error("no such file or folder: '{}'; {advice}", crate::text::printable(&path.to_string_lossy()))]
    #[non_exhaustive]
    PathNotFound {
        /// The path as it was given.
        path: PathBuf,
        /// What to try instead.
        advice: String,
    },
    /// The path exists but cannot be read.
    #[error("cannot read '{}': {source}; check its permissions and type", crate::text::printable(&path.to_string_lossy()))]
    #[non_exhaustive]
    Unreadable {
        /// The path as it was given.
        path: PathBuf,
        /// The operating system's answer.
        source: io::Error,
    },
    /// The path leads out of [`Options::allowed_roots`](crate::Options::allowed_roots).
    #[error("{0}")]
    OutsideRoots(String),
    /// The pattern is empty or over a limit.
    #[error("{0}")]
    InvalidPattern(String),
    /// An option has a value that cannot be used.
    #[error("{0}")]
    InvalidOption(String),
    /// The operating system refused something that the search needs.
    #[error("{0}")]
    System(String),
    /// The caller set [`Options::cancel`](crate::Options::cancel).
    #[error("the search was cancelled")]
    Cancelled,
}

pub(crate) type Result<T> = std::result::Result<T, Error>;

/// The caller's flag for ending a search.
#[derive(Clone)]
pub(crate) struct Cancel(pub Option<Arc<AtomicBool>>);

impl Cancel {
    pub fn check(&self) -> Result<()> {
        let is_set = self.0.as_ref().is_some_and(|flag| flag.load(Ordering::Relaxed));
        if is_set { Err(Error::Cancelled) } else { Ok(()) }
    }

    /// Whether to read on.
    pub fn flow(&self) -> ControlFlow<()> {
        self.check().map_or(ControlFlow::Break(()), ControlFlow::Continue)
    }
}

/// For an error that changes no answer, or that the report only counts.
pub(crate) trait Logged<T> {
    /// As `ok`, but `SLICEGREP_LOG=debug` shows the error, and `what` it happened to.
    fn logged(self, what: impl Debug) -> Option<T>;
}

impl<T, E: Debug> Logged<T> for std::result::Result<T, E> {
    fn logged(self, what: impl Debug) -> Option<T> {
        self.inspect_err(|error| tracing::debug!("{what:?}: {error:?}")).ok()
    }
}
