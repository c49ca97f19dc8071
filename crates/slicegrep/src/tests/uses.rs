//! In these fixtures a comment says how its line must be listed: `sure` or `maybe`. Any other line
//! with the name is a decoy or a definition, and must not be.

use super::project::Project;
use crate::{Report, UseKind, View};

fn ask(project: &Project, view: View, symbol: &str, depth: usize) -> Result<Report, crate::Error> {
    let mut options = project.options(0);
    (options.view, options.depth) = (view, depth);
    crate::search(".", symbol, &options)
}

fn rows(report: &Report) -> Vec<String> {
    let row =
        |it: &crate::Use| format!("{}:{}{}", it.file, it.line, if it.certain { "" } else { "?" });
    report.uses.iter().map(row).collect()
}

fn check(view: View, symbol: &str, fixture: &str) {
    let mut expected = Vec::new();
    for file in fixture.split("--- ").skip(1) {
        let (path, text) = file.split_once('\n').unwrap();
        for (number, line) in (1..).zip(text.lines()) {
            let marks =
                [(" sure", ""), (" maybe", "?")].into_iter().filter(|it| line.ends_with(it.0));
            expected.extend(marks.map(|it| format!("{path}:{number}{}", it.1)));
        }
    }
    let mut found = rows(&ask(&Project::new(fixture), view, symbol, 1).unwrap());
    found.sort();
    expected.sort();
    assert_eq!(found, expected, "{symbol}");
}

#[test]
fn python() {
    let fixture = "--- shop/__init__.py
from .kiln import Kiln as Oven, make
--- shop/kiln.py
class Base:
    def fire(self): ...
class Kiln(Base):
    def fire(self): ...
    def run(self):
        self.fire()  # sure
class Gun:
    def fire(self):
        self.fire()
def make() -> 'Kiln': ...
--- a.py
import shop
from shop import Oven
from shop.kiln import Base, Gun
class A:
    def __init__(self):
        self.kiln = Oven()
    def f(self, base: Base, gun: Gun | None, unknown):
        self.kiln.fire()  # sure
        shop.make().fire()  # sure
        base.fire()  # maybe
        unknown.fire()  # maybe
        gun.fire()
        either = Gun()
        either = unknown
        either.fire()  # maybe
        fire = 1
--- conftest.py
from shop import Oven
@pytest.fixture
def oven():
    return Oven()
--- test_a.py
def test_a(oven):
    oven.fire()  # sure";
    check(View::Uses, "Kiln.fire", fixture);
}

#[test]
fn typescript() {
    check(
        View::Uses,
        "kiln.ts#fire",
        "--- kiln.ts
export function fire() {}
--- gun.ts
export function fire() {}
--- index.ts
export { fire as burn } from './kiln.js'; // sure
export * as guns from './gun';
--- a.tsx
import { burn as heat, guns } from './index'; // sure
import * as all from '.';
heat(); // sure
all.burn(); // sure
guns.fire();
function f(fire) { fire(); }
const { fire: lit } = require('./kiln'); // sure
lit(); // sure
// we fire it maybe",
    );
    check(
        View::Uses,
        "Kiln",
        "--- kiln.tsx
export default function Kiln() {}
--- a.tsx
import Oven from './kiln'; // sure
const a = <Oven />; // sure
--- b.vue
<template><Kiln/></template> maybe",
    );
}

#[test]
fn go() {
    check(
        View::Uses,
        "Kiln.Fire",
        "--- go.mod
module example.com/shop
--- kiln/a.go
package kiln
type Kiln struct{}
type Gun struct{}
type Firer interface{ Fire() }
type Big struct{ *Kiln }
--- kiln/b.go
package kiln
func (k *Kiln) Fire() {}
func (g Gun) Fire() {}
func New() (*Kiln, error) { return nil, nil }
--- main.go
package main
import \"example.com/shop/kiln\"
func f(big kiln.Big, any kiln.Firer, guns []kiln.Gun) {
	k, _ := kiln.New()
	k.Fire() // sure
	big.Fire() // sure
	any.Fire() // maybe
	for _, k := range guns {
		k.Fire()
	}
}",
    );
}

#[test]
fn rust() {
    check(
        View::Uses,
        "src/kiln.rs:5",
        "--- src/lib.rs
mod kiln;
mod user;
pub use kiln::{Kiln as Oven, Gun};
--- src/kiln.rs
pub trait Hot { fn fire(&self); }
pub struct Kiln { fire: u8 }
pub struct Gun;
impl Hot for Kiln {
    fn fire(&self) { let _ = self.fire; }
}
impl Kiln { pub fn new() -> Result<Self, ()> { todo!() } }
impl Gun { pub fn fire(&self) {} }
--- src/user.rs
use crate::{kiln::Hot, *};
fn f(hot: &dyn Hot, gun: Box<Gun>, all: Vec<Oven>) {
    let a = Oven::new()?;
    a.fire(); // sure
    assert!(a.fire()); // sure
    for kiln in all.iter() { kiln.fire() } // sure
    hot.fire(); // maybe
    let a = gun;
    a.fire();
}",
    );
}

#[test]
fn java() {
    check(
        View::Uses,
        "shop/Kiln.java:3",
        "--- shop/Kiln.java
package shop;
public class Kiln extends Base {
  public void fire() { fire(1); }
  public void fire(int heat) { fire(); } // sure
}
--- shop/Base.java
package shop;
public class Base { void fire() {} }
--- war/Kiln.java
package war;
class Kiln { void fire() { new Kiln().fire(); } }
--- A.java
import shop.*;
class A {
  java.util.List<Kiln> all;
  void f(Base base) {
    all.get(0).fire(); // sure
    run(Kiln::fire); // maybe
    base.fire(); // maybe
    Base plain = new Base();
    plain.fire();
    Base later = new Base();
    later = base;
    later.fire(); // maybe
  }
}",
    );
}

#[test]
fn c_sharp() {
    check(
        View::Uses,
        "Kiln.Fire",
        "--- Kiln.cs
namespace Shop;
public partial class Kiln { public void Fire() {} }
public class Gun { public void Fire() {} }
--- More.cs
namespace Shop {
  partial class Kiln { void Run() { this.Fire(); } } // sure
}
--- A.cs
using Shop;
class A {
  Kiln Oven { get; }
  void F(Gun gun, dynamic other) {
    var kiln = new Kiln();
    kiln.Fire(); // sure
    Oven.Fire(); // sure
    other.Fire(); // maybe
    gun.Fire();
  }
}",
    );
}

#[test]
fn kotlin() {
    check(
        View::Uses,
        "Kiln.fire",
        "--- Kiln.kt
package shop

open class Kiln {
    fun fire() {}
}

class Gun {
    fun fire() {}
}
--- A.kt
import shop.Gun
import shop.Kiln as Oven

class A(val gun: Gun) : Oven() {
    fun make(): Oven = Oven()

    fun f(kiln: Oven?) {
        fire() // sure
        kiln?.fire() // sure
        val made = make()
        made.fire() // sure
        gun.fire()
    }
}",
    );
}

#[test]
fn c_and_cpp() {
    check(
        View::Uses,
        "Kiln::fire",
        "--- kiln.hpp
namespace shop {
class Kiln { public: void fire(int heat = 1); void run(); };
struct Gun { void fire(int shots); };
}
--- kiln.cpp
namespace shop {
void Kiln::fire(int heat) {}
void Kiln::run() { fire(); } // sure
}
void f(shop::Kiln *kiln, shop::Gun &gun) {
  kiln->fire(2); // sure
  gun.fire(2);
}",
    );
    check(
        View::Uses,
        "kiln.c:1",
        "--- kiln.c
int fire(int heat) { return heat; }
--- kiln.h
int fire(int heat);
--- a.c
int f(void) { return fire(1); } // sure
--- gun.c
static int fire(int shots) { return 0; }
int g(void) { return fire(1); }",
    );
}

#[test]
fn ruby() {
    check(
        View::Uses,
        "Kiln#fire",
        "--- kiln.rb
module Shop
  class Kiln
    def fire; end
  end
  class Gun
    def fire; end
  end
end
--- a.rb
class A < Shop::Kiln
  def initialize
    @gun = Shop::Gun.new
  end
  def f(other)
    fire # sure
    kiln = Shop::Kiln.new
    kiln.fire # sure
    other.fire # maybe
    @gun.fire
  end
end",
    );
}

#[test]
fn php() {
    check(
        View::Uses,
        "Kiln::fire",
        "--- Kiln.php
<?php namespace Shop;
class Kiln { function fire() {} }
class Gun { function fire() {} }
--- A.php
<?php use Shop\\Kiln as Oven; use Shop\\Gun;
class A extends Oven {
  function __construct(private Gun $gun) {}
  function f(?Oven $kiln, $other) {
    $kiln->fire(); // sure
    $this->fire(); // sure
    $other->fire(); // maybe
    $this->gun->fire();
  }
}",
    );
}

#[test]
fn another_language_goes_by_spelling() {
    let report = ask(
        &Project::new("--- a.lua\nfunction fire() end\nfire()\nfired()"),
        View::Uses,
        "a.lua:1",
        1,
    );
    assert_eq!(rows(&report.unwrap()), ["a.lua:1?", "a.lua:2?"]);
}

#[test]
fn implementations_are_subtypes_and_overrides() {
    let fixture = |types: &str, members: &str| {
        format!(
            "--- a.py
class Kiln:
    def fire(self): ...
class Big(Kiln): #{types}
    pass
class Huge(Big): #{types}
    def fire(self): ... #{members}
class Gun:
    def fire(self): ..."
        )
    };
    check(View::Implementations, "Kiln", &fixture(" sure", ""));
    check(View::Implementations, "Kiln.fire", &fixture("", " sure"));
    check(
        View::Implementations,
        "Hot",
        "--- a.go
package a
type Hot interface { Fire(); Cool() }
type Kiln struct{} // sure
func (Kiln) Fire() {}
func (Kiln) Cool() {}
type Gun struct{}
func (Gun) Fire() {}",
    );
}

const CHAIN: &str = "--- a.py\ndef fire(): ...\ndef run():\n    fire()\n--- b.py\nfrom a import run\ndef main(local):\n    run(local)";

#[test]
fn depth_follows_callers_and_callees() {
    let project = Project::new(CHAIN);
    let found = |view, symbol, depth| rows(&ask(&project, view, symbol, depth).unwrap());
    assert_eq!(found(View::Uses, "fire", 1), ["a.py:3"]);
    assert_eq!(found(View::Uses, "fire", 2), ["a.py:3", "b.py:1", "b.py:3"]);
    assert_eq!(found(View::Calls, "main", 1), ["a.py:2"]);
    assert_eq!(found(View::Calls, "main", 2), ["a.py:2", "a.py:1"]);
    let uses = ask(&project, View::Uses, "run", 1).unwrap().uses;
    let kinds: Vec<_> = uses.iter().map(|it| (it.kind, it.symbol.as_deref())).collect();
    assert_eq!(kinds, [(UseKind::Import, None), (UseKind::Call, Some("main"))]);
}

#[test]
fn a_part_of_a_repository_is_resolved_against_all_of_it() {
    let project = Project::new(CHAIN);
    project.git(&["init"]);
    let mut options = project.options(0);
    options.view = View::Uses;
    assert_eq!(rows(&crate::search("b.py", "a.py:2", &options).unwrap()), ["b.py:1", "b.py:3"]);
}

#[test]
fn a_name_with_several_definitions_is_answered_for_each() {
    let project = Project::new(
        "--- a.py\nclass A:\n    def f(self): ...\nclass B:\n    def f(self): ...\nB().f()\nA().f()\nc.f()",
    );
    let text = ask(&project, View::Uses, "f", 1).unwrap().render();
    let expected = "## a.py [of A.f]\n6: A().f()\n## a.py [of B.f]\n5: B().f()\n## a.py [possible]\n7: c.f()\n";
    assert!(text.ends_with(expected), "{text}");
}

#[test]
fn what_is_no_symbol_gets_the_nearest() {
    let project = Project::new(&format!("{CHAIN}\ndef ignite(): ..."));
    let error = |symbol| ask(&project, View::Uses, symbol, 1).unwrap_err().to_string();
    assert_eq!(
        error("a.py:3"),
        "line 3 defines nothing in a.py; the nearest: run at line 2, fire at line 1"
    );
    assert!(error("a.py#rn").starts_with("'rn' is not defined in a.py; the nearest: run"));
    assert_eq!(error("Kiln.fire"), "'Kiln' has no 'fire'; the nearest: fire (a.py:1)");
    assert!(error("fi.*re").contains("is no symbol"));
    let report = ask(&project, View::Uses, "ignte", 1).unwrap();
    assert!(!report.matched && report.render().contains("did you mean 'ignite'"));
}

#[test]
fn circles_end() {
    let fixture = "--- a.py\nfrom b import *\nclass A(B):\n    def f(self): ...\nx = y\ny = x\nx.f()  # maybe\n--- b.py\nfrom a import *\nclass B(A): ...\nB().f()  # sure";
    check(View::Uses, "A.f", fixture);
}

#[test]
fn a_qualified_look_up_follows_bases_and_shows_real_callers() {
    let project = Project::new(
        "--- base.py
class Base:
    def fire(self): ...
--- kiln.py
from base import Base
class Kiln(Base): ...
class Gun:
    def fire(self): ...
--- a.py
from kiln import Gun, Kiln
def shoot():
    Gun().fire()
--- b.py
from kiln import Kiln
def bake(kiln: Kiln):
    kiln.fire()
--- notes.md
Kiln.fire is hot.

# More

Kiln.fireproof is not.",
    );
    let report = project.search("Kiln.fire", 900);
    let symbols: Vec<_> = report.chunks.iter().filter_map(|it| it.symbol.as_deref()).collect();
    assert_eq!(symbols[..2], ["Base.fire", "bake"]);
    assert!(!symbols.contains(&"shoot") && report.total_matches == 3, "{}", report.render());
}

#[test]
fn a_map_leads_with_entry_points_and_keeps_the_trait_of_an_impl() {
    let project = Project::new(
        "--- a.rs
pub struct KilnDoor;
impl Hinged for KilnDoor {
    fn swing_open() {}
}
--- b.rs
pub fn open_door(door: KilnDoor) { door.swing_open() }
--- c.rs
fn main() { open_door(KilnDoor) }
--- d.py
@app.route('/')
def index(): ...",
    );
    let mut options = project.options(900);
    options.view = View::Outline;
    let report = crate::search(".", "", &options).unwrap();
    assert_eq!([&report.outline[0].symbol, &report.outline[1].symbol], ["main", "index"]);
    assert!(report.render().contains("impl Hinged for KilnDoor"), "{}", report.render());
}

#[test]
fn marks_are_part_of_a_name_and_a_bare_folder_is_a_package() {
    check(View::Uses, "$fire", "--- a.js\nfunction $fire() {}\n$fire(); // sure\nfire();");
    check(View::Uses, "fire", "--- a.js\nfunction fire() {}\nfire(); // sure\n$fire();");
    check(
        View::Uses,
        "Kiln#hot?",
        "--- a.rb\nclass Kiln\n  def hot?; end\nend\nKiln.new.hot? # sure",
    );
    check(
        View::Uses,
        "fire",
        "--- shop/kiln.py\ndef fire(): ...\n--- a.py\nfrom shop import kiln\nkiln.fire()  # sure",
    );
}

#[test]
fn long_chains_end_and_lose_no_use() {
    let steps: String = (0..2000).map(|n| format!("a{} = a{n}\n", n + 1)).collect();
    let calls = ".g()".repeat(2000);
    let fixture = format!(
        "--- a.py\nclass A:\n    def f(self): ...\na0 = A()\n{steps}a2000.f()  # maybe\na0{calls}.f()  # maybe"
    );
    check(View::Uses, "A.f", &fixture);
}

#[test]
fn a_missing_member_and_an_unused_one_are_told_apart() {
    let project =
        Project::new("--- a.py\nclass Kiln:\n    def cool(self): ...\n    def fire(self): ...");
    let error = ask(&project, View::Uses, "Kiln.fir", 1).unwrap_err().to_string();
    assert_eq!(error, "'Kiln' has no 'fir'; the nearest: Kiln.fire (a.py:3), Kiln.cool (a.py:2)");
    let report = ask(&project, View::Uses, "Kiln.fire", 1).unwrap();
    assert!(!report.matched && report.render().contains("no use in 1 file"), "{}", report.render());
}
