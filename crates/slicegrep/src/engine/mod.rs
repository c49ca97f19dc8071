//! Runs a search: picks the query's route and leads it through the stages.

mod chores;
mod corpus;
mod evidence;
mod excerpts;
mod lookup;
mod meaning;
mod message;
mod named;
mod names;
mod overview;
mod pointers;
mod pool;
mod prepare;
mod question;
mod reading;
mod request;
mod route;
mod searcher;
mod undefined;
mod words;

pub use prepare::{Prepared, prepare};
pub use searcher::{Searcher, search};

#[cfg(feature = "training")]
pub mod training;
