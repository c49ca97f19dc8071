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
    assert_eq!(check("Pot.grams", "mass", python), ["a.py:7", "a.py:10"]);
    let typescript = "--- a.ts
export class Pot { «grams» = 1 }
class Cup { grams = 2 }
declare function make(size: string): Cup;
declare function make(size: number): Pot;
make(1).grams;
function weigh(cups: Cup[]) { Array.from(cups, toPot)[0].grams }";
    assert_eq!(check("Pot.grams", "mass", typescript), ["a.ts:5", "a.ts:6"]);
}
