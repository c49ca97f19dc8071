//! Renames of the forms that are particular to some languages.

mod c;
mod c_sharp;
mod frameworks;
mod hiding;
mod inference;
mod javascript;
mod kotlin;
mod others;
mod overloads;
mod platforms;
mod ruby;
mod rust;
mod typescript;
