//! Names that mean one of several things, by the platform, the build or the order of imports.

use crate::tests::renames::check;

#[test]
fn a_name_that_two_wildcards_or_modules_have_may_be_of_either() {
    let rust = "--- src/lib.rs
#[cfg(unix)] mod unix;
#[cfg(windows)] mod windows;
#[cfg(unix)] use unix::{self as sys, *};
#[cfg(windows)] use windows::{self as sys, *};
fn bare() { open() }
fn qualified() { sys::open() }
--- src/unix.rs
pub fn open() {}
--- src/windows.rs
pub fn «open»() {}";
    assert_eq!(check("src/windows.rs:1", "start", rust), ["src/lib.rs:5", "src/lib.rs:6"]);
    let python = "--- fast.py
def «fire»(): pass
--- slow.py
def fire(): pass
--- one.py
try:
    import slow as kiln
except ImportError:
    import fast as kiln
kiln.fire()
--- two.py
def fire(): pass
from fast import *
fire()";
    assert_eq!(check("fast.py:1", "burn", python), ["one.py:5", "two.py:1", "two.py:3"]);
}

#[test]
fn a_type_that_one_wildcard_has_does_not_hide_the_value_of_another() {
    let fixture = "--- types.ts
export type fire = 1;
--- code.ts
export function «fire»() {}
--- index.ts
export * from './types';
export * from './code';
--- main.ts
import { fire } from './index';
«fire»();";
    assert_eq!(check("code.ts:1", "burn", fixture), ["main.ts:1"]);
}

#[test]
fn an_alias_or_a_variable_may_have_another_type_in_each_build() {
    let rust = "--- src/lib.rs
struct Gas; struct Wood;
impl Gas { fn fire(&self) {} }
impl Wood { fn «fire»(&self) {} }
#[cfg(unix)] type Kiln = Gas;
#[cfg(windows)] type Kiln = Wood;
fn by_alias(kiln: Kiln) { kiln.fire() }
fn by_variable() {
    #[cfg(windows)] let kiln = Wood;
    #[cfg(unix)] let kiln = Gas;
    kiln.fire()
}";
    assert_eq!(
        check("Wood::fire", "burn", rust),
        ["src/lib.rs:2", "src/lib.rs:6", "src/lib.rs:10"]
    );
    let c_sharp = "--- A.cs
class Gas { public void Fire() {} }
class Wood { public void «Fire»() {} }
class A { void Run() {
#if OLD
  var kiln = new Wood();
#else
  var kiln = new Gas();
#endif
  kiln.Fire();
} }";
    assert_eq!(check("Wood.Fire", "Burn", c_sharp), ["A.cs:9"]);
}

#[test]
fn the_twins_for_other_platforms_are_renamed_too() {
    let go = "--- a_linux.go
package shop
func «open»() {}
--- a_windows.go
package shop
var «open» = func() {}
--- b.go
package shop
func run() { «open»() }";
    assert_eq!(check("a_linux.go:2", "start", go), [""; 0]);
    let rust = "--- src/lib.rs
#[cfg(unix)] mod sys { pub fn «open»() {} }
#[cfg(windows)] mod sys { pub fn «open»() {} }
fn run() { sys::«open»() }";
    assert_eq!(check("sys::open", "start", rust), [""; 0]);
    let native = "--- kiln.ts
export function «fire»() {}
--- kiln.ios.ts
export function «fire»() {}
--- main.ts
import { «fire» } from './kiln';";
    assert_eq!(check("kiln.ios.ts:1", "burn", native), [""; 0]);
}

#[test]
fn two_scripts_may_declare_one_global() {
    let fixture = "--- a.d.ts
interface «Kiln» { heat: number }
--- b.d.ts
interface Kiln { size: number }
declare const kiln: Kiln;
--- module.ts
export interface Kiln {}";
    assert_eq!(check("a.d.ts:1", "Oven", fixture), ["b.d.ts:1", "b.d.ts:2"]);
}

#[test]
fn a_c_file_may_have_a_stand_in_for_some_builds() {
    let fixture = "--- kiln.h
void «fire»(void);
--- own.c
static void fire(void) {}
void run(void) { fire(); }
--- old.c
#ifndef HAVE_KILN
#define fire() 0
#endif
void run(void) { fire(); }";
    assert_eq!(check("kiln.h:1", "burn", fixture), ["old.c:2", "old.c:4"]);
}

#[test]
fn a_manifest_may_give_a_name_to_more_than_the_paths_show() {
    let conditions = r#"--- kiln/package.json
{"name": "kiln", "exports": {".": {"browser": "./src/browser.ts", "default": "./src/index.ts"}}}
--- kiln/src/index.ts
export function «fire»() {}
--- kiln/src/browser.ts
export function fire() {}
--- shop/a.ts
import { fire } from 'kiln';"#;
    assert_eq!(check("kiln/src/index.ts:1", "burn", conditions), ["shop/a.ts:1"]);
    let folders = r#"--- pyproject.toml
[tool.setuptools]
package-dir = {"shop" = "lib"}
--- lib/kiln.py
def «fire»(): pass
--- a.py
from shop.kiln import fire
--- b.py
from other.kiln import fire"#;
    assert_eq!(check("lib/kiln.py:1", "burn", folders), ["a.py:1"]);
}
