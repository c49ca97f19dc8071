//! Runs a search: picks the query's route and leads it through the stages.

mod corpus;
mod evidence;
mod excerpts;
mod lookup;
mod message;
mod named;
mod names;
mod pointers;
mod question;
mod route;
mod searcher;
mod words;

pub use searcher::{Searcher, search};

#[cfg(feature = "training")]
pub mod training;
