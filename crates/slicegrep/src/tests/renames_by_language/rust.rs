//! Renames in Rust.

use crate::tests::renames::check;

#[test]
fn a_crate_is_not_taken_for_another_of_its_name() {
    let fixture = |dependency: &str, [in_user, in_crate, in_fixture]: [&str; 3]| {
        format!(
            "--- Cargo.toml\n[package]\nname = 'shop'\n[dependencies]\nkiln = {dependency}
--- src/lib.rs\nfn open() {{ kiln::{in_user}(); }}
--- tests/kiln/Cargo.toml\n[package]\nname = 'kiln'
--- tests/kiln/src/lib.rs\npub fn {in_fixture}() {{}}
--- tools/kiln/Cargo.toml\n[package]\nname = 'kiln'
--- tools/kiln/src/lib.rs\npub fn {in_crate}() {{}}"
        )
    };
    for (dependency, folder, names) in [
        ("{ path = 'tools/kiln' }", "tools", ["«fire»", "«fire»", "fire"]),
        ("{ path = 'tests/kiln' }", "tests", ["«fire»", "fire", "«fire»"]),
        ("'1'", "tests", ["fire", "fire", "«fire»"]),
    ] {
        let symbol = format!("{folder}/kiln/src/lib.rs:1");
        assert_eq!(check(&symbol, "bake", &fixture(dependency, names)), [""; 0]);
    }
}

#[test]
fn a_type_that_a_module_passes_on_from_outside_is_not_the_projects() {
    let fixture = "--- Cargo.toml
[package]
name = 'studio'
--- src/path.rs
pub use std::path::*;
--- src/lib.rs
mod path;
use crate::path::Path;
struct Kiln;
impl Kiln { fn «new»() { Path::new(\"a\"); } }";
    assert_eq!(check("Kiln::new", "build", fixture), [""; 0]);
}

#[test]
fn a_path_means_the_method_and_not_the_field_of_its_name() {
    let fixture = "--- a.rs
struct Kiln { heat: u8 }
impl Kiln { fn «heat»(&self) -> u8 { self.heat } }
fn all(kilns: &[Kiln]) { kilns.iter().map(Kiln::«heat»); }";
    assert_eq!(check("a.rs:2", "warmth", fixture), [""; 0]);
}

#[test]
fn an_associated_type_is_followed_in_an_impl_for_an_outside_type() {
    let fixture = "--- a.rs
trait Factory {
    type «Maker»;
}
impl Factory for String {
    type «Maker» = u8;
    fn make() -> Self::«Maker» { 1 }
}";
    assert_eq!(check("a.rs:2", "Builder", fixture), [""; 0]);
}

#[test]
fn an_outside_trait_does_not_stand_for_the_type_that_implements_it() {
    let fixture = "--- a.rs
struct Text;
impl From<String> for Text {}
impl Text {
    fn «indent»(&self) {}
}
fn show(text: &Text) {
    text.clone().«indent»();
    text.to_owned().indent();
}";
    assert_eq!(check("a.rs:4", "shift", fixture).len(), 1);
}

#[test]
fn a_trait_does_not_take_over_the_method_of_an_outside_type() {
    let fixture = "--- Cargo.toml
[package]
name = 'studio'
--- src/lib.rs
mod other;
use std::task::Waker;
trait Rouse { fn «wake»(self); }
impl Rouse for Waker { fn «wake»(self) { BODY } }
fn here(waker: Waker) { waker.HERE() }
--- src/other.rs
use std::task::Waker;
fn there(waker: Waker) { waker.wake() }";
    let novel = fixture.replace("BODY", "").replace("HERE", "«wake»");
    assert_eq!(check("Rouse::wake", "stir", &novel), ["src/other.rs:2"]);
    let handed_on = fixture.replace("BODY", "self.wake()").replace("HERE", "wake");
    assert_eq!(
        check("Rouse::wake", "stir", &handed_on),
        ["src/lib.rs:4", "src/lib.rs:5", "src/other.rs:2"]
    );
}

#[test]
fn what_an_outside_type_gives_may_not_be_wrapped() {
    let fixture = "--- a.rs
use std::cell::Cell;
struct Heat;
impl Heat { fn «is_high»(&self) {} }
fn read(heat: Cell<Heat>) { heat.get().is_high() }
fn last(all: Vec<Heat>) { all.last().unwrap().«is_high»() }";
    assert_eq!(check("a.rs:3", "is_hot", fixture), ["a.rs:4"]);
}

#[test]
fn a_derive_is_no_sure_use_of_the_type_of_its_name() {
    let fixture = "--- src/lib.rs
#[derive(Debug, Error)]
pub enum «Error» { Cold }
fn fire() -> «Error» { «Error»::Cold }";
    assert_eq!(check("src/lib.rs:2", "Fault", fixture), ["src/lib.rs:1"]);
}

#[test]
fn a_pointer_has_its_own_functions() {
    let fixture = "--- a.rs
struct Kiln;
impl Kiln {
    fn «new»() -> Kiln { Kiln }
}
type Shared = std::sync::Arc<Kiln>;
type Plain = Kiln;
fn a() { Box::<Kiln>::new(Kiln); }
fn b() { Shared::new(Kiln); }
fn c() { <Box<Kiln>>::new(Kiln); }
fn d() { Plain::«new»(); }";
    assert_eq!(check("Kiln::new", "cold", fixture), ["a.rs:7", "a.rs:8", "a.rs:9"]);
}
