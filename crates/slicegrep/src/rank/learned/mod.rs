//! The ranker for word lists, questions and reports: named signals over small units, and a
//! model that turns them into each unit's chance of being what the task needs.

mod bm25;
mod candidates;
mod file_prior;
mod files;
mod graph;
mod history_signals;
mod input;
mod lexical;
mod measure;
mod model;
mod place;
mod semantic;
mod signals;
mod spelling;
mod units;

pub(crate) use bm25::{frequency, rarity};
pub(crate) use candidates::{exact_candidates, unit_candidates};
pub(crate) use files::FileRanking;
pub(crate) use history_signals::HistorySignals;
pub(crate) use input::{Boost, RankInput};
pub(crate) use units::{Unit, units};
#[cfg(feature = "training")]
pub(crate) use {measure::measure, signals::Signals};
