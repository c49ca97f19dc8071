//! The ranker for word lists, questions and reports: named signals over small units, and a
//! model that turns them into each unit's chance of being what the task needs.

mod bm25;
mod files;
mod graph;
mod homes;
mod lexical;
mod meaning;
mod measure;
mod model;
mod offers;
mod past;
mod place;
mod signals;
mod units;

pub(crate) use files::FileRanking;
pub(crate) use measure::{Evidence, measure};
pub(crate) use offers::{Pointer, exact_offers, unit_offers};
pub(crate) use past::Past;
#[cfg(feature = "training")]
pub(crate) use signals::Signals;
pub(crate) use units::{Unit, units};
