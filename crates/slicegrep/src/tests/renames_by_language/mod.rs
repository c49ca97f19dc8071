//! Renames of the forms that are particular to one language.

mod c;
mod javascript;
mod kotlin;
mod others;
mod ruby;
mod rust;
mod typescript;
