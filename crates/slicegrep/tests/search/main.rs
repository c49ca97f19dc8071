//! The engine, driven through its public API on small projects.

mod budget;
mod evidence;
mod files;
mod history;
mod locations;
mod lookups;
mod outlines;
mod pages;
mod paths;
mod patterns;
mod project;
mod properties;
mod questions;
