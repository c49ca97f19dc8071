//! Types that are only inferred, and must not rule a use out.

use crate::tests::renames::check;

#[test]
fn a_variable_without_a_type_may_come_to_hold_other_things() {
    let python = "--- a.py
class Gas:
    def fire(self): pass
class Wood:
    def «fire»(self): pass
kilns = [Gas()]
kilns.append(Wood())
kilns[1].fire()";
    assert_eq!(check("Wood.fire", "burn", python), ["a.py:2", "a.py:7"]);
    let php = "--- a.php
<?php
class Gas { function fire() {} }
class Wood { function «fire»() {} }
function run() {
    $kiln = new Gas;
    later(function () use (&$kiln) { $kiln = new Wood; });
    $kiln->fire();
}";
    assert_eq!(check("Wood.fire", "burn", php), ["a.php:2", "a.php:7"]);
}

#[test]
fn an_outside_type_with_several_arguments_may_hold_any() {
    let java = "--- A.java
class Pot { int «grams»; }
class Cup { int grams; }
class A {
  int cached(Cache<Cup, Pot> all, Cup cup) { return all.get(cup).grams; }
  int mapped(Map<Cup, Pot> all, Cup cup) { return all.get(cup).«grams»; }
}";
    assert_eq!(check("Pot.grams", "mass", java), ["A.java:4"]);
    let rust = "--- src/lib.rs
struct Pot { «grams»: u8 }
struct Cup { grams: u8 }
fn weigh(pot: Result<Pot, Cup>) -> u8 { pot.unwrap().«grams» }";
    assert_eq!(check("Pot::grams", "mass", rust), [""; 0]);
}

#[test]
fn a_default_a_mapper_or_a_decorator_may_give_another_type() {
    let python = "--- a.py
class Pot:
    «grams»: int
class Cup:
    grams: int
def weigh(cups: dict[str, Cup], pot: Pot):
    cups.get('a', None).grams
    cups.get('a', pot).grams
@converted
def make() -> Cup: pass
make().grams";
    assert_eq!(check("Pot.grams", "mass", python), ["a.py:4", "a.py:7", "a.py:10"]);
    let typescript = "--- a.ts
export class Pot { «grams» = 1 }
class Cup { grams = 2 }
declare function make(size: string): Cup;
declare function make(size: number): Pot;
make(1).grams;
function weigh(cups: Cup[]) { Array.from(cups, toPot)[0].grams }";
    assert_eq!(check("Pot.grams", "mass", typescript), ["a.ts:2", "a.ts:5", "a.ts:6"]);
}

#[test]
fn a_subclass_may_give_another_type_where_none_is_written() {
    let python = "--- a.py
class Pot:
    «grams»: int
class Cup:
    grams: int
class Shop:
    def make(self): return Cup()
    def stock(self) -> Cup: pass
    def guess(self): return self.make().grams
    def weigh(self): return self.stock().grams
class Pottery(Shop):
    def make(self): return Pot()";
    assert_eq!(check("Pot.grams", "mass", python), ["a.py:8"]);
}

#[test]
fn what_a_type_is_compared_with_is_not_what_it_holds() {
    let kotlin = "--- a.kt
class Pot(val «grams»: Int)
class Cup(val grams: Int)
class Shelf : Comparable<Cup>, Iterable<Pot>
fun weigh(shelf: Shelf) { for (item in shelf) item.grams }";
    assert_eq!(check("Pot.grams", "mass", kotlin), ["a.kt:4"]);
}

#[test]
fn a_future_is_not_what_it_gives() {
    let fixture = "--- src/lib.rs
struct Pot; struct Firing;
impl Pot { fn «cool»(&self) {} }
impl Firing { fn cool(&self) {} }
impl std::future::Future for Firing { type Output = Pot; }
async fn run(firing: Firing) { firing.await.cool() }";
    assert_eq!(check("Pot::cool", "rest", fixture), ["src/lib.rs:5"]);
}

#[test]
fn a_star_in_rust_may_reach_the_target_of_a_deref() {
    let fixture = "--- src/lib.rs
struct Pot; struct Wrapped(Pot);
impl Pot { fn «fire»(&self) {} }
impl std::ops::Deref for Wrapped { type Target = Pot; }
impl Wrapped { fn fire(&self) { (**self).fire() } }
fn run(pot: &Pot) { (*pot).«fire»() }";
    assert_eq!(check("Pot::fire", "burn", fixture), ["src/lib.rs:4"]);
}

#[test]
fn the_type_of_a_parameter_may_hold_only_on_entry() {
    let php = "--- a.php
<?php
class Pot { static function «fire»() {} }
function one(string $pot) { $pot = app($pot); $pot->fire(); }
function two(string $class) { $class::fire(); }
function three(Pot $pot) { $pot->«fire»(); }";
    assert_eq!(check("Pot::fire", "burn", php), ["a.php:3", "a.php:4"]);
    let python = "--- a.py
class Pot:
    def «strip»(self): pass
def run(pot: str):
    pot = Pot(pot)
    pot.strip()";
    assert_eq!(check("Pot.strip", "clean", python), ["a.py:5"]);
}

#[test]
fn var_in_a_java_pattern_is_no_type() {
    let fixture = "--- A.java
class Pot { void «fire»() {} }
class A { void run(Object o) { if (o instanceof Pair(var cup, var pot)) pot.fire(); } }";
    assert_eq!(check("Pot.fire", "burn", fixture), ["A.java:2"]);
}

#[test]
fn a_slice_is_not_an_item() {
    let python = "--- a.py
class Pot:
    def «count»(self): pass
def run(pots: list[Pot]):
    pots[1:].count(None)
    pots[1].«count»()";
    assert_eq!(check("Pot.count", "size", python), ["a.py:4"]);
    let c_sharp = "--- A.cs
class Pot { public int «Length»; }
class A { int Rest(Pot[] pots) => pots[1..].Length; }";
    assert_eq!(check("Pot.Length", "Size", c_sharp), ["A.cs:2"]);
}
