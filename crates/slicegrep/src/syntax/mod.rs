//! Reads one file, as the table of its language says. Knows no language, no query and no disk.

mod bindings;
pub(crate) mod facts;
mod grammar;
pub(crate) mod guards;
pub(crate) mod lexicon;
pub(crate) mod nodes;
pub(crate) mod outline;
mod parse;
mod parser;

pub(crate) use bindings::Bindings;
pub(crate) use facts::Facts;
pub(crate) use grammar::{Grammar, Table};
pub(crate) use outline::{Definition, Kind, LineKind, Outline, defined_name, may_define};
pub(crate) use parse::{Parse, Syntax};
