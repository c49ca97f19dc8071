//! Renames of the forms that are particular to one language.

use std::fs;

use super::renames::{apply, check, committed, refusal, rename};
use crate::View;

#[test]
fn a_template_takes_its_special_cases_along() {
    let fixture = "--- a.cpp
template <class T, class U> struct «Glaze» { int a; };
template <class T> struct «Glaze»<T, int> { int b; };
«Glaze»<int, int> glaze;";
    assert_eq!(check("a.cpp:2", "Slip", fixture), [""; 0]);
    let fixture = "--- a.cpp
template <class T, when<T> = 0> bool «is_hot»(T heat) { return true; }
template <class T, unless<T> = 0> bool «is_hot»(T heat) { return false; }";
    assert_eq!(check("a.cpp:1", "is_warm", fixture), [""; 0]);
}

#[test]
fn a_macro_that_may_join_the_name_is_left_to_check() {
    let fixture = "--- a.c
typedef int «kiln_door_t»;
#define FIELD(name) kiln_##name##_t name;
#define START(name) kiln_ ## name ## _start()
#define ANY(name) kiln_##name
struct all { FIELD(door) };";
    assert_eq!(check("kiln_door_t", "hatch_t", fixture), ["a.c:2"]);
}

#[test]
fn a_string_that_may_build_the_name_is_left_to_check() {
    let python = "--- a.py
class Kiln:
    def «on_door_open»(self): pass
    def tell(self, event):
        getattr(self, 'on_' + event)()
        getattr(self, f'on_door_{event}')()
        getattr(self, 'on_%s' % event)()
        print(f'on_lid_{event}', f'turn on_{event}', 'on_', event)";
    assert_eq!(check("on_door_open", "opened", python), ["a.py:4", "a.py:5", "a.py:6"]);
    for (path, class, call) in [
        ("a.rb", "class Kiln\n  def «onOpen»; end\nend", r##"kiln.send(:"on#{event}")"##),
        ("a.js", "class Kiln {\n  «onOpen»() {}\n}", "kiln[`on${event}`]();"),
        ("a.php", "<?php class Kiln {\n  function «onOpen»() {}\n}", "$kiln->{'on' . $event}();"),
    ] {
        let left = check("onOpen", "opened", &format!("--- {path}\n{class}\n{call}"));
        assert_eq!(left, [format!("{path}:4")]);
    }
}

#[test]
fn a_ruby_class_s_own_field_follows_an_accessor_below_it() {
    for first in
        ["@«heat» = 0", "def self.reset\n    @«heat» = 0\n  end", "[1].each { @«heat» = 0 }"]
    {
        let fixture = format!(
            "--- a.rb\nclass Kiln\n  {first}\n  class << self\n    attr_accessor :«heat»\n  end\nend\nKiln.«heat»"
        );
        assert_eq!(check("Kiln.heat", "warmth", &fixture), [""; 0]);
    }
    let of_instance = "--- a.rb
class Kiln
  def initialize
    [1].each { @«heat» = 0 }
  end
  attr_reader :«heat»
end";
    assert_eq!(check("Kiln.heat", "warmth", of_instance), [""; 0]);
}

#[test]
fn a_template_may_use_the_symbols_of_its_language() {
    let fixture = "--- a.rb
class Kiln
  def «heat»; end
end
--- page.html.erb
<p><%= kiln.heat %></p>
--- page.twig
<p>{{ kiln.heat }}</p>";
    assert_eq!(check("Kiln.heat", "warmth", fixture), ["page.html.erb:1"]);
}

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
fn a_member_of_several_parts_of_an_intersection_is_left_to_check() {
    for part in ["Pick<Kiln, 'size'>", "Omit<Kiln, 'door'>", "Kiln"] {
        let fixture = format!(
            "--- a.ts
interface Kiln {{ size: number; heat: number; door: string }}
type Small = {part} & {{
  «heat»: number
}}
function read(small: Small) {{ return small.heat }}
function either(any: (Kiln | Small) & {{ id: string }}) {{ return any.heat }}"
        );
        let left = check("a.ts:3", "warmth", &fixture);
        assert!(
            ["a.ts:5", "a.ts:6"].iter().all(|line| left.iter().any(|own| own == line)),
            "{left:?}"
        );
    }
}

#[test]
fn a_spread_does_not_make_an_outside_option_the_project_s() {
    let fixture = "--- package.json
{\"dependencies\": {\"oven\": \"1\"}}
--- a.ts
import start from 'oven'
interface Kiln { heat: number }
function run(kiln: Kiln) {
  start({ ...kiln, onDone: () => 1 })
}";
    assert!(refusal(fixture, "a.ts:4", "after").contains("onDone (a.ts:4) has its name from"));
}

#[test]
fn an_import_of_several_overloads_follows_those_that_its_file_uses() {
    let fixture = "--- studio/Fire.kt
package studio
class Pot
class Tile
fun Pot.«fire»() {}
fun Tile.fire() {}
--- Pots.kt
import studio.Pot
import studio.«fire»
fun one(pot: Pot) = pot.«fire»()
--- Both.kt
import studio.Pot
import studio.Tile
import studio.«fire|fire
import studio.bake»
fun both(pot: Pot, tile: Tile) { pot.«fire»(); tile.fire() }";
    assert_eq!(check("studio/Fire.kt:4", "bake", fixture), [""; 0]);
}

#[test]
fn ruby_makes_classes_and_overrides_without_declaring_so() {
    let fixture = "--- a.rb
class Kiln < Hash
  def self.«fire»; end
  def delete(key) = super(key.to_s)
end
small = Class.new(Kiln)
small.fire";
    assert!(check("fire", "bake", fixture).contains(&"a.rb:6".to_owned()));
    let error = refusal(&fixture.replace(['«', '»'], ""), "delete", "drop");
    assert!(error.contains("what it overrides outside"), "{error}");
}

#[test]
fn a_stub_and_the_slots_of_a_class_follow_the_code() {
    let stubs = "--- studio/_kiln.py
def «fire»(): ...
--- studio/__init__.py
from ._kiln import «fire»
--- studio/__init__.pyi
def «fire»() -> None: ...
--- use.py
from studio import «fire»";
    assert_eq!(check("studio/_kiln.py:1", "bake", stubs), [""; 0]);
    let slots = "--- kiln.py
class Kiln:
    __slots__ = ('«heat»', 'door')
    def __init__(self): self.«heat» = 0
class Wheel:
    __slots__ = 'heat'
    def __init__(self): self.heat = 0";
    assert_eq!(check("Kiln.heat", "warmth", slots), [""; 0]);
}

#[test]
fn a_php_class_takes_its_file_along() {
    let project = committed("--- src/Kiln.php\n<?php\nnamespace Studio;\nclass Kiln {}");
    apply(&project, "Kiln", "Oven");
    assert!(
        fs::read_to_string(project.root().join("src/Oven.php")).unwrap().contains("class Oven")
    );
}

#[test]
fn the_end_of_a_misread_pattern_is_not_dropped() {
    let fixture = "--- A.cs
enum Cone { Low, High }
class A { bool Hot(Cone cone, string name) { if (name is not null && cone is Cone.Low or Cone.High) { return true; } return false; } }";
    let report = rename(&committed(fixture), "Cone.High", "Top").unwrap();
    assert_eq!(report.uses.iter().map(|row| row.line).collect::<Vec<_>>(), [2]);
}

#[test]
fn a_call_in_ruby_is_not_hidden_by_a_variable() {
    let fixture = "--- a.rb
class Kiln
  def «fire»(pot); end
  def all(fires) = fires.each { |fire| «fire»(fire) }
end";
    assert_eq!(check("a.rb:2", "bake", fixture), [""; 0]);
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
fn the_body_of_a_ruby_class_runs_on_the_class() {
    let fixture = "--- a.rb
class Kiln
  def self.«heat»; self; end
  def heat; self.class.«heat»; end
  «heat».freeze
  def self.warm; end
  def warm; end
end
class Oven < Kiln
  heat = 1
  puts heat
  def fire; heat; end
end";
    assert_eq!(check("a.rb:2", "glow", fixture), [""; 0]);
    let through_self = "--- a.rb
class Kiln
  def self.shared; self; end
  def self.«warm»; end
  def warm; Kiln.shared.«warm»; end
end";
    assert_eq!(check("a.rb:3", "glow", through_self), [""; 0]);
}

#[test]
fn a_ruby_instance_does_not_answer_for_its_class() {
    let fixture = "--- a.rb
class Kiln
  def self.«warm»; end
end
Kiln.new.warm";
    assert_eq!(check("a.rb:2", "glow", fixture), ["a.rb:4"]);
}

#[test]
fn methods_that_one_call_may_reach_are_left_to_check() {
    let fixture = "--- a.py
class Kiln:
    def «fire»(self): ...
class Gun:
    def fire(self): ...
def use(thing):
    thing.fire()";
    assert_eq!(check("a.py:2", "bake", fixture), ["a.py:4", "a.py:6"]);
}

#[test]
fn a_name_is_not_hidden_from_the_test_package_in_its_folder() {
    let project = committed(
        "--- go.mod\nmodule m\n--- kiln/a.go\npackage kiln\nfunc Fire() {}\n--- kiln/a_test.go\npackage kiln_test\nimport \"m/kiln\"\nfunc TestA() { kiln.Fire() }",
    );
    assert!(
        rename(&project, "Fire", "bake")
            .unwrap_err()
            .to_string()
            .ends_with("would be hidden from kiln/a_test.go")
    );
    project.write("kiln/a_test.go", "package kiln\nfunc TestA() { Fire() }\n");
    assert!(rename(&project, "Fire", "bake").is_ok());
}

#[test]
fn a_key_that_a_type_names_is_renamed() {
    let fixture = "--- a.ts
interface Kiln {
  «heat»: number;
  size: number;
}
type Cold = Omit<Kiln, '«heat»'>;
type Key = Exclude<keyof Kiln, '«heat»' | 'size'>;";
    assert_eq!(check("a.ts:2", "warmth", fixture), [""; 0]);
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
fn kotlin_calls_that_look_like_others() {
    let fixture = "--- a.kt
class Table {
  fun «grow»() {
    grow(2)
  }
}
fun grow(by: Int) {}";
    assert_eq!(check("a.kt:2", "widen", fixture), [""; 0]);
    let fixture = "--- a.kt
class Adapter {
  fun «strict»() {}
}
fun <T> find(kind: Kind) {
  val adapter = make<T>(kind.name)
  adapter.strict()
}";
    assert_eq!(check("a.kt:2", "exact", fixture).len(), 1);
}

#[test]
fn a_method_of_a_reopened_core_class_is_not_dropped() {
    let fixture = "--- ext.rb
class String
  def «shout»; end
end
--- use.rb
'pot'.shout";
    assert_eq!(check("ext.rb:2", "yell", fixture).len(), 1);
}

#[test]
fn a_name_of_the_standard_library_is_refused() {
    for (fixture, name) in [
        ("--- a.rb\nclass Module\n  def glaze; end\nend", "Module"),
        ("--- a.rb\nclass Kiln\n  def ==(other); end\nend", "a.rb:2"),
        ("--- a.c\n#ifdef SMALL\nint errno = 0;\n#endif", "errno"),
    ] {
        let error = refusal(fixture, name, "Other");
        assert!(error.contains("has its name from the language"), "{error}");
    }
    check("a.rb:2", "Slot", "--- a.rb\nmodule Kiln\n  class «Module»; end\nend");
}

#[test]
fn a_ruby_field_goes_with_its_accessor_and_not_with_a_method() {
    let fixture = "--- a.rb
module Logs
  def «loud»
    @loud = true
    @loud
  end
end
class Kiln
  include Logs
  def initialize; @loud = false; end
  def fire; «loud» || @loud; end
end";
    assert_eq!(check("a.rb:2", "noisy", fixture), [""; 0]);
    let fixture = "--- a.rb
class Kiln
  def initialize; @«heat» = 0; end
  attr_reader :«heat»
end
class Oven < Kiln
  def fire; @«heat» = «heat» + @«heat»; end
end";
    assert_eq!(check("a.rb:3", "warmth", fixture), [""; 0]);
}

#[test]
fn a_ruby_method_in_a_block_may_be_of_any_class() {
    let fixture = "--- a.rb
class Kiln
  def «heat»; end
end
Kiln.class_eval do
  def heat; 8; end
  def fire; heat; end
end";
    assert_eq!(check("a.rb:2", "warmth", fixture), ["a.rb:5", "a.rb:6"]);
}

#[test]
fn a_smart_cast_to_an_outside_type_may_hide_an_extension() {
    let fixture = "--- a.kt
import java.lang.reflect.ParameterizedType
import java.lang.reflect.Type
val Type.«rawType»: Int get() = 1
fun plain(type: Type) = type.«rawType»
fun cast(type: Type): Any {
  if (type !is ParameterizedType) return 0
  return type.rawType
}";
    assert_eq!(check("a.kt:3", "erased", fixture), ["a.kt:7"]);
}

#[test]
fn a_kotlin_constructor_may_start_a_line() {
    let fixture = "--- a.kt
abstract class Kiln {
  abstract fun «fire»()
  public class Door
  @Inject
  private constructor(
    internal val size: Int,
  ) {
    fun shut() {}
  }
}
class Oven : Kiln() {
  override fun «fire»() {}
}";
    assert_eq!(check("a.kt:12", "bake", fixture), [""; 0]);
}

#[test]
fn a_macro_before_a_c_variable_is_not_its_name() {
    let fixture = "--- a.c
#define INTERNAL
const byte INTERNAL «cones»[2] = {1, 2};
int INTERNAL heat = 1;
int first(void) { return «cones»[0]; }";
    assert_eq!(check("a.c:2", "pyrometers", fixture), [""; 0]);
    let plain = committed(&fixture.replace(['«', '»'], ""));
    let report = plain.search_with("a.c", "", |options| options.view = View::Outline);
    let names: Vec<&str> = report.outline.iter().map(|entry| &*entry.symbol).collect();
    assert_eq!(names, ["INTERNAL", "cones", "heat", "first"]);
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
fn a_kotlin_member_does_not_hide_the_library_function_of_its_name() {
    let fixture = "--- a.kt
class Kiln {
  fun «require»(heat: Long) {}
  fun fire(heat: Long) {
    «require»(heat)
    require(heat > 0)
    require(heat > 0) { 1 }
  }
}";
    assert_eq!(check("a.kt:2", "demand", fixture), ["a.kt:5", "a.kt:6"]);
}

#[test]
fn a_kotlin_variable_may_be_named_like_a_modifier() {
    let fixture = "--- a.kt
class Kiln {
  private var «final» = false
  val heat: Int
    @Synchronized
    get() = if («final») 0 else 1
  fun cool() {
    val door = 1
    «final» = true
    val vent = 2
    get(vent)
  }
}";
    assert_eq!(check("a.kt:2", "last", fixture), [""; 0]);
}

#[test]
fn the_companions_of_an_expected_class_and_its_actual_one_are_one() {
    let fixture = "--- common/Kiln.kt
package studio
expect class Kiln {
  companion object {
    val «HOTTEST»: Int
  }
}
fun limit() = Kiln.«HOTTEST»
--- jvm/Kiln.kt
package studio
actual class Kiln {
  val HOTTEST = 0
  actual companion object {
    actual val «HOTTEST»: Int = 1300
  }
}";
    assert_eq!(check("common/Kiln.kt:4", "LIMIT", fixture), [""; 0]);
}
