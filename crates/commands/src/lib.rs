//! The code behind the commands. It is not a library for others: use the `slicegrep` crate.
#![doc(hidden)]

mod action;
mod arguments;
mod cache;
mod command;
mod fetch_model;
mod heap;
mod hook;
mod mcp;
mod operands;
mod output;
mod progress;
mod search_options;

pub use command::main;
pub use output::start_log;
pub use search_options::SearchOptions;
