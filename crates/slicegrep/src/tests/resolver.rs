//! Each language's names, told from decoys of the same spelling.

use super::uses::check;
use crate::View;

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
    @gun.fire # maybe
    Shop::Gun.new.fire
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
fn swift() {
    check(
        View::Uses,
        "Kiln.swift:3",
        "--- Kiln.swift
protocol Fires { func fire(at heat: Int) }
class Kiln: Fires {
  func fire(at heat: Int) {}
  func fire(to heat: Int) {}
  static let shared = Kiln()
}
struct Gun { func fire(at heat: Int) { fire(at: 1) } }
--- More.swift
extension Kiln {
  func run(gun: Gun, all: [Kiln], some: Fires, maybe: Kiln?) {
    fire(at: 1) // sure
    fire(to: 1)
    gun.fire(at: 1)
    Kiln.shared.fire(at: 1) // sure
    for kiln in all { kiln.fire(at: 1) } // sure
    all.forEach { $0.fire(at: 1) } // sure
    guard let known = maybe else { return }
    _ = 1 + known.fire(at: 1) // sure
    some.fire(at: 1) // maybe
    unknown().fire(at: 1) // maybe
  }
}
class Raku: Kiln {
  override func fire(at heat: Int) {} // sure
}",
    );
    check(
        View::Uses,
        "Size.large",
        "--- a.swift
enum Size { case large, small }
enum Cup { case large }
func pack(size: Size, cup: Cup) {
  pack(size: .large, cup: cup) // sure
  pack(size: size, cup: .large)
  switch size {
  case .large: break // sure
  default: break
  }
  if cup == .large {}
}",
    );
}

#[test]
fn dart() {
    check(
        View::Uses,
        "Kiln.heat",
        "--- pubspec.yaml
name: shop
--- lib/kiln.dart
class Kiln {
  int heat;
  Kiln({required this.heat}); // sure
  Kiln.cold() : heat = 0; // sure
}
--- lib/gun.dart
import 'other.dart';
class Gun { int get heat => 1; }
--- lib/other.dart
class Kiln {}
--- lib/shop.dart
export 'kiln.dart' show Kiln;
--- bin/main.dart
import 'package:shop/gun.dart';
import 'package:shop/shop.dart';
class Raku extends Kiln {
  int get heat => 2; // sure
}
void main(List<Kiln> all, Gun gun, any) {
  Kiln(heat: 1); // sure
  Kiln.cold()..heat = 2; // sure
  for (final kiln in all) print('${kiln.heat}'); // sure
  gun.heat;
  any.heat; // maybe
}",
    );
}
