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
    Bounds, Direction, Family, Form, Hop, Link, Node, Occurrence, References, Step, Subject, Via,
};
pub(crate) use resolver::{
    Arguments, Certainty, Fate, Meaning, Misfit, OutsideName, Resolver, Symbol, Verdict,
};
pub(crate) use rules::Rules;
pub(crate) use source::{File, Installed, Source, find_word, has_word, is_name_part};
