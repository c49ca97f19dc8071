//! Ties names to their declarations, with no build. Knows nothing of queries, ranking or budgets,
//! and of a language only its [`Rules`].
//!
//! `resolver` follows one reference through the facts of files. `references` finds all those of a
//! symbol, and is what every feature asks.

pub(crate) mod layout;
mod references;
mod resolver;
pub(crate) mod rules;
mod source;

pub(crate) use references::{
    Bounds, Direction, Family, Form, Link, Occurrence, References, Step, Subject,
};
pub(crate) use resolver::{Certainty, Meaning, Resolver, Symbol, Verdict};
pub(crate) use rules::Rules;
pub(crate) use source::{File, Source, find_word, is_name_part};
