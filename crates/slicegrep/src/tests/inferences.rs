//! What is inferred may be wrong, and must not rule a real use out.

use super::uses::check;
use crate::View;

#[test]
fn only_an_outside_type_that_is_stated_rules_a_use_out() {
    let typescript = "--- a.ts
import { Cache } from 'cache'
class Kiln { length = 1 }
function f(cache: Cache<string, Kiln>, names: string[], name: string) {
  cache.get(name).length // maybe
  new Proxy(new Kiln(), {}).length // maybe
  name.length
  names[0].length
  names.filter(Boolean).length
}";
    check(View::Uses, "Kiln.length", typescript);
    let c_sharp = "--- a.cs
using Xunit;
class Kiln {
  public int Length;
  void F(object made, string name) {
    var a = Assert.IsType<Kiln>(made).Length; // maybe
    var b = name.Length;
  }
}";
    check(View::Uses, "Kiln.Length", c_sharp);
    let kotlin = "--- a.kt
class Kiln(val length: Int) {
  operator fun div(name: String): Kiln = this
}
fun f(kiln: Kiln, name: String) {
  println((kiln / \"a\").length) // maybe
  println(name.length)
}";
    check(View::Uses, "Kiln.length", kotlin);
}

#[test]
fn an_outside_wrapper_may_pass_on_what_it_holds() {
    let fixture = "--- Cargo.toml
[package]
name = \"a\"
[dependencies]
web = \"1\"
--- src/lib.rs
use std::ptr::NonNull;
struct Kiln;
impl Kiln { fn len(&self) {} }
lazy! { SHARED => Kiln }
fn f(pointer: NonNull<Kiln>, data: web::Data<Kiln>, all: Vec<Kiln>, other: web::Data<u8>) {
    pointer.as_ref().len(); // maybe
    data.len(); // maybe
    SHARED.len(); // maybe
    all.len();
    other.len();
}";
    check(View::Uses, "Kiln.len", fixture);
}

#[test]
fn a_variable_can_hold_a_class_and_share_the_name_of_a_type() {
    let fixture = "--- a.ts
const Oven = pick()
new Oven() // sure
class Big extends Oven {} // sure
function f(value: unknown) {
  return value instanceof Oven // maybe
}
function g(Oven: any) {
  return new Oven()
}";
    check(View::Uses, "a.ts:1", fixture);
    let shared = "--- a.ts
function f() {
  const oven = pick()
  type oven = typeof oven // sure
  return () => {
    type oven = typeof oven // sure
  }
}";
    check(View::Uses, "a.ts:2", shared);
}

#[test]
fn each_part_of_a_union_counts() {
    let fixture = "--- a.ts
class Kiln { heat = 1 }
class Gun { heat = 1; shoot() {} }
class Box<T> { held!: T }
declare function gun(): Gun
declare function kiln(): Kiln
function f(box: Box<Gun> | Box<Kiln>, isGun: boolean) {
  box.held.heat // maybe
  const make = isGun ? gun : kiln
  make().heat // maybe
}";
    check(View::Uses, "Kiln.heat", fixture);
}

#[test]
fn java_s_names_pass_what_cannot_be_meant() {
    let hidden = "--- Base.java
class Base { private static int heat; }
--- Kiln.java
class Kiln {
  static int heat;
  static class Part extends Base {
    int f() { return heat; } // sure
  }
}";
    check(View::Uses, "Kiln.heat", hidden);
    let outer = "--- a.java
class Base { void fire() {} }
class Kiln extends Base {
  void fire() { // sure
    Runnable later = () ->
      Kiln.super.fire(); // maybe
  }
}";
    check(View::Uses, "Base.fire", outer);
    let label = "--- a.java
import java.time.DayOfWeek;
enum Day {
  MONDAY;
  static Day of(DayOfWeek day) {
    switch (day) {
      case MONDAY: // maybe
        return MONDAY; // sure
    }
  }
}";
    check(View::Uses, "Day.MONDAY", label);
}

#[test]
fn c_sharp_s_calls_go_by_the_types_of_their_arguments() {
    let array = "--- a.cs
class Log {
  void Write<T>(T value) {}
  void Write(params object[] values) {}
  void F(object[] all, int one) {
    Write(all); // sure
    Write(one);
    Write(Outside.Make()); // maybe
  }
}";
    check(View::Uses, "a.cs:3", array);
    let extension = "--- a.cs
enum Level { Low }
class Log { public void With(string name) {} }
static class More {
  public static void With(this Log log, Level level) {}
  static void F(Log log, Level level) {
    log.With(level); // maybe
    log.With(\"name\");
  }
}";
    check(View::Uses, "More.With", extension);
}

#[test]
fn a_global_import_holds_in_its_own_project() {
    let project = |name: &str, mark: &str| {
        format!(
            "--- {name}/Usings.cs\nglobal using {name}.Support;
--- {name}/Some.cs\nnamespace {name}.Support;\nclass Some {{}}
--- {name}/Run.cs\nclass Run{name} {{ Some some; }} //{mark}\n"
        )
    };
    check(View::Uses, "Second/Some.cs:2", &(project("First", "") + &project("Second", " sure")));
}

#[test]
fn a_macro_may_open_any_namespace() {
    let fixture = "--- kiln.h
SHOP_NAMESPACE_BEGIN
class Kiln {};
SHOP_NAMESPACE_END
--- a.cc
shop::Kiln kiln; // maybe";
    check(View::Uses, "Kiln", fixture);
}

#[test]
fn a_ruby_block_may_run_with_another_self() {
    let fixture = "--- a.rb
module Warm
  attr_reader :heat
end
class Shop
  def self.kiln(degrees)
    Module.new do
      extend Warm
      @heat = degrees # maybe
    end
  end
end
class Gun
  def load
    @heat = 1
  end
end";
    check(View::Uses, "Warm.heat", fixture);
}
