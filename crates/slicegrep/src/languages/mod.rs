//! All that is particular to a language: a module for each, and the list of them.

mod c;
mod c_sharp;
mod css;
mod dart;
mod data;
mod detect;
mod elixir;
mod go;
mod hcl;
mod java;
mod javascript;
mod kotlin;
mod language;
mod lua;
mod markup;
mod others;
mod php;
mod powershell;
mod prose;
mod python;
mod ruby;
mod rust;
mod scala;
mod shell;
mod sql;
mod swift;
mod templates;
#[cfg(test)]
mod tests;

pub(crate) use detect::{
    component_name, is_code, is_facade, is_folder_module, is_package_front, is_prose, parse,
};
pub(crate) use javascript::is_node_module;
pub(crate) use language::{Colon, Content, Language};
pub(crate) use rust::{cargo_dependency, is_rust_library};

/// Where two may claim a text, the earlier wins.
static ALL: &[&[Language]] = &[
    &python::LANGUAGES,
    &javascript::LANGUAGES,
    &markup::LANGUAGES,
    &rust::LANGUAGES,
    &go::LANGUAGES,
    &java::LANGUAGES,
    &c::LANGUAGES,
    &c_sharp::LANGUAGES,
    &ruby::LANGUAGES,
    &php::LANGUAGES,
    &kotlin::LANGUAGES,
    &swift::LANGUAGES,
    &dart::LANGUAGES,
    &scala::LANGUAGES,
    &elixir::LANGUAGES,
    &lua::LANGUAGES,
    &powershell::LANGUAGES,
    &hcl::LANGUAGES,
    &css::LANGUAGES,
    &sql::LANGUAGES,
    &prose::LANGUAGES,
    &data::LANGUAGES,
    &templates::LANGUAGES,
    &others::LANGUAGES,
    &shell::LANGUAGES,
];
