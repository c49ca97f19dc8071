//! Declarations that look as if they hid a name, and do not.

use crate::tests::renames::check;

#[test]
fn a_java_pattern_or_resource_hides_a_field_only_where_it_is_seen() {
    let fixture = "--- A.java
class A {
  int «limit»;
  int a(Object o) {
    if (o instanceof Integer limit) { return limit; } else { use(«limit»); }
    try (Pot limit = open()) { use(limit); } finally { use(«limit»); }
    return «limit»;
  }
  int b(Object o) {
    if (!(o instanceof Integer limit)) return 0;
    return limit;
  }
}";
    assert_eq!(check("A.java:2", "most", fixture), [""; 0]);
}

#[test]
fn what_is_not_inherited_hides_nothing() {
    let java = "--- A.java
class A {
  static void «fire»() {}
  static class Base { private void fire() {} }
  interface Hot { static void fire() {} }
  class One extends Base { void run() { «fire»(); } }
  class Two implements Hot { void run() { «fire»(); } }
}";
    assert_eq!(check("A.java:2", "burn", java), [""; 0]);
    let c_sharp = "--- A.cs
class A {
  static int «Limit»;
  class Base { private int Limit; }
  class Sub : Base { int Get() => «Limit»; }
}";
    assert_eq!(check("A.cs:2", "Most", c_sharp), [""; 0]);
}

#[test]
fn an_inherited_member_never_rules_out_the_name_around_it() {
    let fixture = "--- a.cc
int «limit»;
template <class T> struct Base { int limit; };
template <class T> struct Sub : Base<T> { int get() { return limit; } };
struct Own { int limit; int get() { return limit; } };";
    assert_eq!(check("a.cc:1", "most", fixture), ["a.cc:3"]);
}

#[test]
fn in_dart_the_scopes_around_come_before_a_base() {
    let fixture = "--- a.dart
const «limit» = 1;
class Base { var limit = 2; }
class Sub extends Base { get() => «limit»; }
test(x) { if (x case int limit) { use(limit); } else { use(«limit»); } }";
    assert_eq!(check("a.dart:1", "most", fixture), [""; 0]);
}

#[test]
fn a_nested_kotlin_class_has_no_instance_of_the_class_around_it() {
    let fixture = "--- a.kt
val «limit» = 1
class Kiln {
  val limit = 2
  class Nested { fun get() = «limit» }
  inner class Inner { fun get() = limit }
}
object Shop {
  val limit = 3
  class Nested { fun get() = limit }
}";
    assert_eq!(check("a.kt:1", "most", fixture), [""; 0]);
}

#[test]
fn the_body_of_a_python_class_is_seen_from_no_scope_inside_it() {
    let fixture = "--- a.py
«limit» = 1
class Kiln:
    limit = 2
    steps = [«limit» for _ in range(limit)]
    class Inner(Base[limit]):
        most = «limit»
def outer():
    limit = 3
    def inner():
        global limit";
    assert_eq!(check("a.py:1", "top", fixture), ["a.py:10"]);
}

#[test]
fn a_rust_constant_is_found_among_type_arguments_and_a_function_behind_a_module() {
    let constant = "--- src/lib.rs
const «LIMIT»: usize = 1;
fn take(a: Row<«LIMIT»>, b: Row<{ «LIMIT» + 1 }>) {}";
    assert_eq!(check("LIMIT", "MOST", constant), [""; 0]);
    let function = "--- src/lib.rs
fn «fire»() {}
mod inner { use super::*; mod fire {} fn run() { «fire»(); } }";
    assert_eq!(check("src/lib.rs:1", "burn", function), [""; 0]);
}

#[test]
fn a_private_rust_method_does_not_rule_out_the_traits() {
    let fixture = "--- src/lib.rs
mod kiln;
pub trait Hot { fn «fire»(&self); }
fn run(kiln: kiln::Kiln) { kiln.fire() }
--- src/kiln.rs
pub struct Kiln;
impl Kiln { fn fire(&self) {} }
impl crate::Hot for Kiln { fn «fire»(&self) { self.fire() } }";
    assert_eq!(check("Hot::fire", "burn", fixture), ["src/lib.rs:3"]);
}

#[test]
fn a_variable_does_not_hide_what_it_is_made_of() {
    let c = "--- a.c
int «limit»;
int get(void) { extern int «limit»; return «limit»; }";
    assert_eq!(check("a.c:1", "most", c), [""; 0]);
    let c_sharp = "--- A.cs
class A {
  int[] «pots»;
  object All() => from pots in «pots» select pots;
}";
    assert_eq!(check("A.cs:2", "cups", c_sharp), [""; 0]);
}

#[test]
fn a_label_may_be_a_constant_of_an_unknown_subject() {
    let fixture = "--- A.java
enum Heat { «HOT» }
class A {
  static final int HOT = 1;
  void run() { switch (Outside.get()) { case HOT: break; } }
}";
    assert_eq!(check("Heat.HOT", "WARM", fixture), ["A.java:4"]);
}

#[test]
fn another_block_of_a_namespace_may_hide_an_outer_function() {
    let fixture = "--- a.ts
export function fire() {}
namespace Shop {
  export function «fire»() {}
}
namespace Shop { fire(); }";
    assert_eq!(check("a.ts:3", "burn", fixture), ["a.ts:5"]);
}

#[test]
fn a_parameter_that_declares_a_field_hides_no_type() {
    let c_sharp = "--- A.cs\nclass «Pot» {}\nrecord Order(«Pot» Pot, «Pot» Spare);";
    assert_eq!(check("A.cs:1", "Jar", c_sharp), [""; 0]);
    let typescript = "--- a.ts
export class «Pot» {}
class Order { constructor(private Pot: «Pot») { let spare: «Pot»; } }";
    assert_eq!(check("a.ts:1", "Jar", typescript), [""; 0]);
}

#[test]
fn what_is_only_a_type_or_an_annotation_hides_no_value() {
    let typescript = "--- a.ts
export const «Pot» = 1;
function one<Pot>() { return «Pot»; }
function two() { interface Pot {} return «Pot»; }";
    assert_eq!(check("a.ts:1", "Jar", typescript), [""; 0]);
    let python = "--- a.py
class «date»: pass
class Firing:
    date: «date»
    end: «date»";
    assert_eq!(check("a.py:1", "Day", python), [""; 0]);
}

#[test]
fn a_ruby_class_with_a_path_is_not_inside_its_module() {
    let fixture = "--- a.rb
«LIMIT» = 1
module Shop
  LIMIT = 2
  class Till; def most; LIMIT; end; end
end
class Shop::Kiln; def most; «LIMIT»; end; end";
    assert_eq!(check("a.rb:1", "MOST", fixture), [""; 0]);
}

#[test]
fn a_c_sharp_property_hides_no_type_in_a_pattern_and_no_extension_in_a_call() {
    let pattern = "--- A.cs
class «Pot» {}
class Order {
  «Pot» Pot { get; }
  bool One(object o) => o is «Pot» || o is not «Pot»;
  int Two(object o) => o switch { «Pot» => 1, _ => 0 };
  bool Three() => Pot is null;
}";
    assert_eq!(check("A.cs:1", "Jar", pattern), [""; 0]);
    let call = "--- A.cs
static class Shelves {
  public static int «Count»(this Shelf shelf, int size) => shelf.Count;
}
class Shelf { public int Count { get; } }
class Shop { int Large(Shelf shelf) => shelf.«Count»(3); }";
    assert_eq!(check("A.cs:2", "Tally", call), [""; 0]);
}

#[test]
fn an_outside_receiver_may_hide_a_name_of_one_word() {
    let kotlin = |short: &str, long: &str| {
        format!(
            "--- a.kt
class Label {{
  val {short} = 1
  val {long} = 2
  fun show(view: TextView) {{ view.apply {{ text = fontScale }} }}
}}"
        )
    };
    assert_eq!(check("Label.text", "words", &kotlin("«text»", "fontScale")), ["a.kt:4"]);
    let long = kotlin("text", "fontScale").replace("fontScale", "«fontScale»");
    assert_eq!(check("Label.fontScale", "zoom", &long), [""; 0]);
    let entry = "--- a.kt\nval «name» = 1\nenum class Heat { LOW; fun show() = name }";
    assert_eq!(check("a.kt:1", "title", entry), ["a.kt:2"]);
    let java = "--- A.java
class A {
  String «getName»() { return null; }
  class Worker extends Thread { public void run() { getName(); } }
  class Task implements Runnable { public void run() { «getName»(); } }
}";
    assert_eq!(check("A.getName", "title", java), ["A.java:3"]);
}

#[test]
fn using_and_a_pattern_declare_variables() {
    for file in ["a.ts", "a.js"] {
        let script = format!(
            "--- {file}
export function «stack»() {{}}
function run() {{ using stack = open(); stack.defer(); }}"
        );
        assert_eq!(check(&format!("{file}:1"), "pile", &script), [""; 0]);
    }
    let ruby = "--- a.rb
class Pot
  def «name»; end
  def show(other)
    other => {name:}
    name.upcase
  end
end";
    assert_eq!(check("Pot#name", "title", ruby), ["a.rb:4", "a.rb:5"]);
    let dart = "--- a.dart
class Pot { String «name» = ''; }
show(pot) => switch (pot) { Pot(:final name) => 1 };";
    assert_eq!(check("Pot.name", "title", dart), ["a.dart:2"]);
}

#[test]
fn what_another_go_package_does_not_export_hides_nothing() {
    let fixture = "--- go.mod
module shop
--- base/base.go
package base
type Base struct{ lock int }
--- a.go
package shop
import \"shop/base\"
type Inner struct{ «lock» bool; size int }
type Kiln struct { base.Base; Inner }
func locked(kiln Kiln) bool { return kiln.«lock» }";
    assert_eq!(check("Inner.lock", "latch", fixture), [""; 0]);
}

#[test]
fn an_outside_base_comes_before_what_a_ruby_script_defines() {
    let fixture = "--- seed.rb
def «current_user»; end
«current_user»
--- pots.rb
class Pots < ActionController::Base
  def show; current_user; end
end";
    assert_eq!(check("seed.rb:1", "owner", fixture), ["pots.rb:2"]);
}
