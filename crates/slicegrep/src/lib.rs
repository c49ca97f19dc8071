//! Grep for coding agents: one call returns the slices of code that matter, ranked, without
//! repeats, inside a token budget, with a true account of what is absent or left out.
//!
//! ```
//! let mut options = slicegrep::Options::default();
//! options.budget = 800;
//! # options.cache = slicegrep::Cache::Off;
//! let report = slicegrep::search("src", "struct Options", &options)?;
//!
//! assert_eq!(report.chunks[0].file, "src/options.rs");
//! assert!(report.total_tokens <= 800);
//! print!("{}", report.render());
//! # Ok::<(), slicegrep::Error>(())
//! ```

mod blocks;
mod cache;
mod change;
mod dense;
mod document;
mod engine;
mod error;
mod files;
#[cfg(any(test, feature = "fuzzing"))]
#[doc(hidden)]
pub mod fuzzing;
mod header;
mod history;
mod index;
mod installed;
#[cfg(feature = "internal")]
#[doc(hidden)]
pub mod internal;
mod languages;
mod layout;
mod options;
mod pack;
mod parallel;
mod query;
mod rank;
mod report;
mod request;
mod scan;
mod span;
mod symbols;
mod syntax;
#[cfg(test)]
mod tests;
mod text;
mod tokens;

pub use change::Status;
pub use engine::{Searcher, search};
pub use error::Error;
pub use options::{Boundary, Cache, Changes, Objective, Options, View};
pub use report::{
    Broken, Changed, Chunk, Commit, Duplicate, FileCount, FlowStep, List, Omitted, Other,
    OutlineEntry, Place, Report, Skipped, Test, Use, Why,
};
pub use syntax::facts::UseKind;

#[cfg(doctest)]
#[doc = include_str!("../../../docs/libraries.md")]
struct ManualExample;

#[cfg(feature = "training")]
#[doc(hidden)]
pub use engine::training;
