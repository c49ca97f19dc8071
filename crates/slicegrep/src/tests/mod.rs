//! The engine, driven through its public API on small projects. These tests are inside the crate
//! because there a file is old enough to index after milliseconds.

mod breaks;
mod budget;
mod commits;
mod dependencies;
mod diffs;
mod evidence;
mod files;
mod flows;
mod git;
mod golden;
mod guesses;
mod history;
mod ignores;
mod inferences;
mod large_changes;
mod lines;
mod lists;
mod locations;
mod lookups;
mod misparses;
mod outlines;
mod pages;
mod paths;
mod patterns;
pub(crate) mod project;
mod properties;
mod questions;
mod reading;
mod renames;
mod renames_by_language;
mod resolver;
mod ripgrep;
mod routes;
mod slices;
mod undefined;
mod uses;
