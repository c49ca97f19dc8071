//! A rename's patch, applied by git.

use std::fs;

use super::project::Project;
use crate::{Report, UseKind};

pub(super) fn rename(project: &Project, symbol: &str, new: &str) -> Result<Report, crate::Error> {
    project.try_search(".", symbol, |options| options.rename = Some(new.into()))
}

pub(super) fn apply(project: &Project, symbol: &str, new: &str) -> Report {
    let report = rename(project, symbol, new).unwrap();
    let patch = project.root().with_file_name("patch");
    fs::write(&patch, report.patch.as_ref().unwrap()).unwrap();
    project.git(&["apply", "--whitespace=nowarn", patch.to_str().unwrap()]);
    report
}

pub(super) fn committed(fixture: &str) -> Project {
    let project = Project::new(fixture);
    project.commit("Start");
    project
}

/// In `fixture`, `«old»` must become `new`, `«old|other»` must become `other`, and nothing else may change.
/// Returns the lines that are left to check.
pub(super) fn check(symbol: &str, new: &str, fixture: &str) -> Vec<String> {
    let marks = regex::Regex::new(r"«([^|»]*)(?:\|([^»]*))?»").unwrap();
    let project = committed(&marks.replace_all(fixture, "$1"));
    let report = apply(&project, symbol, new);
    let expected = marks.replace_all(fixture, |mark: &regex::Captures| {
        mark.get(2).map_or(new, |other| other.as_str()).to_owned()
    });
    for file in format!("\n{expected}").split("\n--- ").skip(1) {
        let (path, text) = file.split_once('\n').unwrap();
        assert_eq!(
            fs::read_to_string(project.root().join(path)).unwrap().trim_end(),
            text.trim_end(),
            "{path}"
        );
    }
    let left = report.uses.iter().filter(|row| !row.certain && row.kind != UseKind::Text);
    left.map(|row| format!("{}:{}", row.file, row.line)).collect()
}

pub(super) fn refusal(fixture: &str, symbol: &str, new: &str) -> String {
    rename(&committed(fixture), symbol, new).unwrap_err().to_string()
}

#[test]
fn certain_uses_change_and_possible_ones_are_left_to_check() {
    let left = check(
        "Cart.total",
        "sum_up",
        "--- shop.py
class Cart:
    def «total»(self): ...
class Till:
    def total(self): ...
def pay(cart: Cart, till: Till, other):
    cart.«total»() + till.total() + cart.«total»()  # the total
    cart.«total»() + other.total()",
    );
    assert_eq!(left, ["shop.py:4", "shop.py:7"]);
}

#[test]
fn a_line_that_sets_a_field_names_it() {
    check(
        "a.py:4",
        "warmth",
        "--- a.py
class Kiln:
    «heat»: int
    def __init__(self, heat):
        self.«heat» = heat",
    );
}

#[test]
fn an_alias_keeps_its_name() {
    check(
        "a.ts#fire",
        "bake",
        "--- a.ts
export function «fire»() {}
export default «fire»;
--- b.ts
import fire, { «fire» as burn } from './a';
burn(fire());",
    );
}

#[test]
fn an_alias_is_not_taken_for_what_it_names() {
    let fixture = "--- a.rb\nclass Kiln\n  def fire; end\n  alias burn fire\nend";
    for symbol in ["Kiln.burn", "a.rb:3", "a.rb#Kiln.burn"] {
        let error = refusal(fixture, symbol, "bake");
        assert!(error.contains("'burn' is an alias of Kiln.fire (a.rb:2)"), "{error}");
    }
}

#[test]
fn members_that_override_each_other_change_together() {
    check(
        "Disk.get",
        "fetch",
        "--- A.java
interface Store { int «get»(); }
class Disk implements Store { public int «get»() { return 1; } }
class Memory { public int «get»() { return 2; } }
class Cache extends Memory implements Store {}
class Pool { int get() { return new Memory().«get»(); } }",
    );
    check(
        "Disk.Get",
        "Fetch",
        "--- go.mod
module shop
--- a.go
package shop
type Store interface { «Get»() int; Put() }
type Disk struct{}
func (Disk) «Get»() int { return 1 }
func (Disk) Put() {}
type Reader struct{}
func (Reader) «Get»() int { return 2 }
type Cache struct{ Reader }
func (Cache) Put() {}
type Pool struct{}
func (Pool) Get() int { return 3 }",
    );
}

#[test]
fn a_shorthand_is_written_out() {
    check(
        "Pot.grams",
        "mass",
        "--- a.rs
struct Pot { «grams»: u8 }
fn make(grams: u8) -> Pot { Pot { «grams|mass: grams» } }
fn weigh(pot: Pot) -> u8 { let Pot { «ref mut grams|mass: ref mut grams» } = pot; *grams }",
    );
    check(
        "a.js#fire",
        "bake",
        "--- a.js
function «fire»() {}
const kiln = { «fire|fire: bake» };
kiln.fire();",
    );
    check(
        "A.heat",
        "warmth",
        "--- a.rb
class A
  def «heat» = 1
  def all = { «heat:|heat: warmth» }
end",
    );
}

#[test]
fn a_derived_spelling_is_derived_again() {
    check(
        "AuditAttribute",
        "TraceAttribute",
        "--- a.cs
class «AuditAttribute» : System.Attribute {}
[«Audit|Trace»] class Kiln {}",
    );
    let left = check(
        "AuditAttribute",
        "Trace",
        "--- a.cs
class «AuditAttribute» : System.Attribute {}
[Audit] class Kiln {}",
    );
    assert_eq!(left, ["a.cs:2"]);
}

#[test]
fn a_java_class_takes_its_file_along() {
    let project = committed("--- my shop/Kiln.java\npublic class Kiln { Kiln() {} }");
    apply(&project, "Kiln", "Oven");
    assert_eq!(
        fs::read_to_string(project.root().join("my shop/Oven.java")).unwrap(),
        "public class Oven { Oven() {} }\n"
    );
    assert!(!project.root().join("my shop/Kiln.java").exists());
}

#[test]
fn every_other_byte_is_kept() {
    let project = Project::new("--- kiln.py\ndef fire(): ...");
    let text = |name: &str| format!("\u{feff}from kiln import {name}\r\n# é\r\n\n{name}()");
    let wide: Vec<u8> = text("fire").encode_utf16().flat_map(u16::to_le_bytes).collect();
    project.write("né \"a\".py", text("fire"));
    project.write("wide.py", &wide);
    project.commit("Start");
    let report = apply(&project, "fire", "bake");
    assert_eq!(fs::read_to_string(project.root().join("né \"a\".py")).unwrap(), text("bake"));
    assert_eq!(fs::read(project.root().join("wide.py")).unwrap(), wide);
    assert!(
        report.notes.iter().any(|note| note.starts_with("a patch cannot carry wide.py")),
        "{:?}",
        report.notes
    );
    assert_eq!(report.uses.iter().filter(|row| row.file == "wide.py" && !row.certain).count(), 2);
}

#[test]
fn what_would_break_is_refused() {
    let python = "--- kiln.py
import threading
def fire(): ...
def cool(): ...
class Base:
    def vent(self): ...
class Kiln(Base):
    def __init__(self): ...
    def load(self): ...
class Gun:
    def load(self): ...
--- use.py
from kiln import fire
def run(heat):
    return len(fire())";
    for (symbol, new, cause) in [
        ("fire", "two words", "is no identifier"),
        ("fire", "9lives", "is no identifier"),
        ("fire", "class", "is a keyword"),
        ("fire", "fire", "is its name already"),
        ("fire", "cool", "is already declared at kiln.py:3"),
        ("fire", "run", "is already declared at use.py:2"),
        ("fire", "heat", "would be shadowed at use.py:3"),
        ("fire", "len", "would take the place of what it now means at use.py:3"),
        ("Kiln.load", "vent", "is already declared at kiln.py:5"),
        ("load", "fill", "has unrelated definitions"),
        ("Kiln.__init__", "make", "is a constructor"),
        ("threading.Thread", "Strand", "no definition"),
    ] {
        let error = refusal(python, symbol, new);
        assert!(error.contains(cause), "{symbol} to {new}: {error}");
    }
    for (fixture, symbol) in [
        ("--- A.java\nclass A extends Thread { @Override public void run() {} }", "run"),
        ("--- a.rs\nstruct A;\nimpl Iterator for A { fn next(&mut self) {} }", "next"),
        ("--- a.go\npackage main\nfunc main() {}", "a.go:2"),
        ("--- a.js\nObject.defineProperty(a, 'b', {\n  value() {},\n});", "a.js:2"),
    ] {
        assert!(
            refusal(fixture, symbol, "other").contains("has its name from the language"),
            "{fixture}"
        );
    }
}

#[test]
fn a_patch_that_git_would_apply_in_part_is_refused() {
    let project =
        committed("--- studio/kiln.py\ndef fire(): ...\n--- use.py\nfrom studio.kiln import fire");
    let error = project.error(".", "fire", |options| {
        (options.rename, options.working_dir) =
            (Some("bake".into()), Some(project.root().join("studio")));
    });
    assert!(error.contains("reaches use.py, outside the current folder"), "{error}");
}

#[test]
fn a_namespace_or_a_package_tells_two_classes_of_one_name_apart() {
    let c_sharp = "--- A.cs
namespace Shop { class Pot { void «Fire»() {} } }
namespace Studio { class Pot { void Fire() {} } }";
    assert_eq!(check("Shop.Pot.Fire", "Burn", c_sharp), [""; 0]);
    let java = "--- shop/Pot.java
package shop;
class Pot { void fire() {} }
--- studio/Pot.java
package studio;
class Pot { void «fire»() {} }";
    assert_eq!(check("studio.Pot.fire", "burn", java), [""; 0]);
}
