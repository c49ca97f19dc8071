//! Renames in the other languages, and in several at once.

use std::fs;

use crate::tests::renames::{apply, check, committed, refusal, rename};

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
fn a_string_that_may_end_a_name_is_left_to_check() {
    let python = "--- a.py
class Kiln:
    def «door_was_opened»(self): pass
    def tell(self, part):
        getattr(self, part + '_opened')()
        getattr(self, f'{part}_was_opened')()
        getattr(self, '%s_opened' % part)()
        print(f'{part}_closed', f'{part}_opened twice', '_opened', part)";
    assert_eq!(check("door_was_opened", "opened", python), ["a.py:4", "a.py:5", "a.py:6"]);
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
fn an_extension_leaves_to_check_what_may_be_the_own_member_of_an_outside_type() {
    let c_sharp = "--- A.cs
using System;
class Crack : Exception {}
static class More {
  public static string «Message»(this Exception e) => e.Message;
  static string A(Exception e) => e.«Message»();
  static string B(Exception e) => e.Message;
  static string C(Crack e) => e.Message;
  static Func<Exception, string> D() => More.«Message»;
}";
    assert_eq!(check("A.cs:4", "Text", c_sharp), ["A.cs:4", "A.cs:6", "A.cs:7"]);
    let kotlin = "--- a.kt
import java.io.File
fun File.«delete»(): Boolean =
    this.delete()
fun f(file: File) = file.«delete»()";
    assert_eq!(check("a.kt:2", "erase", kotlin), ["a.kt:3"]);
}

#[test]
fn a_member_that_the_run_time_finds_by_name_is_refused() {
    let php =
        "--- a.php\n<?php\nclass Kiln {\n  function __sleep() {}\n  function __isset($key) {}\n}";
    let ruby = "--- a.rb\nclass Kiln\n  def self.const_missing(name); end\nend";
    let java = "--- Kiln.java
class Kiln {
  private static final long serialVersionUID = 1;
  private void readObject(java.io.ObjectInputStream in) {}
  Object readResolve() { return this; }
  void «writeObject»(int depth) { «writeObject»(depth); }
}";
    let plain = java.replace(['«', '»'], "");
    for (fixture, names) in [
        (php, "__sleep __isset"),
        (ruby, "const_missing"),
        (&plain, "serialVersionUID readObject readResolve"),
    ] {
        for name in names.split(' ') {
            assert!(
                refusal(fixture, name, "other").contains("has its name from the language"),
                "{name}"
            );
        }
    }
    assert_eq!(check("writeObject", "save", java), [""; 0]);
}

#[test]
fn a_string_that_adds_a_value_to_the_name_of_a_class_is_left_to_check() {
    let fixture = r#"--- a.php
<?php
class Cone {
  const «LOW» = 1;
  static function own($name) { return constant("self::$name"); }
}
--- b.php
<?php
echo constant('Shop\Cone::' . strtoupper($name));
echo constant('PineCone::' . $name), constant("self::$name");
echo 'heat', Cone::$heat;"#;
    assert_eq!(check("LOW", "COOL", fixture), ["a.php:4", "b.php:2"]);
}

#[test]
fn a_file_that_can_refer_to_the_symbol_but_is_not_resolved_is_left_to_check() {
    for (source, suffixes) in [
        ("a.c\nint «fire»(void) { return 1; }", "inc def y l S h.in pyx"),
        ("a.py\ndef «fire»(): pass", "pyx pxi wsgi"),
        ("a.php\n<?php function «fire»() {}", "inc module phpt"),
        ("a.js\nexport function «fire»() {}", "coffee"),
        ("A.java\nclass A { static void «fire»() {} }", "clj"),
        ("A.cs\nclass A { static void «fire»() {} }", "vb fs csx"),
        ("a.rb\ndef «fire»; end", "rbs rbi"),
        ("a.rs\nfn «fire»() {}", "lalrpop"),
    ] {
        for suffix in suffixes.split(' ') {
            let fixture = format!("--- {source}\n--- b.{suffix}\nx = fire()\n--- c.csv\nfire");
            assert_eq!(check("fire", "burn", &fixture), [format!("b.{suffix}:1")], "{source}");
        }
    }
}

#[test]
fn the_body_of_a_python_class_has_a_method_only_below_its_definition() {
    let fixture = "--- a.py
import json
class Reply:
    module = json
    def «json»(self, by=json): pass
    parsed = property(«json»)";
    assert_eq!(check("a.py:4", "data", fixture), [""; 0]);
}

#[test]
fn what_must_be_named_like_a_member_is_left_to_check() {
    let go = "--- a.go
package shop
type Pot struct { «Grams» int }
type Cup struct { Grams int }
type Jug struct { Grams, Litres int }
func convert(pot Pot) Cup { return Cup(pot) }";
    assert_eq!(check("Pot.Grams", "Mass", go), ["a.go:3"]);
    let java = "--- Pot.java
record Pot(int «grams») {
  Pot(int grams) {
    this.«grams» = grams;
  }
}";
    assert_eq!(check("Pot.grams", "mass", java), ["Pot.java:2"]);
    let swift = "--- a.swift
struct Pot {
  var «grams»: Int
  enum CodingKeys: CodingKey { case grams }
}";
    assert_eq!(check("Pot.grams", "mass", swift), ["a.swift:3"]);
}

#[test]
fn the_value_of_a_java_annotation_keeps_its_name() {
    let fixture = "--- A.java\n@interface Heat { int value(); }\n@Heat(1) class A {}";
    assert!(refusal(fixture, "Heat.value", "degrees").contains("has its name from the language"));
}

#[test]
fn a_swift_module_may_qualify_a_type() {
    let fixture = "--- a.swift\nstruct «Pot» {}\nlet pot = Shop.Pot()";
    assert_eq!(check("Pot", "Jar", fixture), ["a.swift:2"]);
}

#[test]
fn a_go_method_with_other_results_implements_nothing() {
    let fixture = "--- a.go
package shop
type Pot struct{}
type Cup struct{}
type Pots interface { «Find»(id int) (*Pot, error) }
type Shelf struct{}
func (Shelf) «Find»(id int) (pot *Pot, err error) { return }
type Cups struct{}
func (Cups) Find(id int) (*Cup, error) { return nil, nil }";
    assert_eq!(check("Pots.Find", "Get", fixture), [""; 0]);
}

#[test]
fn a_name_that_the_language_would_read_otherwise_is_refused() {
    let cases = [
        (
            "a.ts\nclass A { constructor(private db: D, repo: R) {} }",
            "A.db",
            "repo",
            "already declared",
        ),
        (
            "a.php\n<?php class A { function __construct(public $db, $repo) {} }",
            "A.db",
            "repo",
            "already declared",
        ),
        ("A.cs\nclass Order { int Total; }", "Order.Total", "Order", "already declared"),
        (
            "a.go\npackage a\nfunc load() {}\n--- b.go\npackage a\nimport \"m/config\"",
            "load",
            "config",
            "already declared at b.go:2",
        ),
        (
            "a.go\npackage a\ntype T struct {\n Name string `json:\"name\"`\n}",
            "T.Name",
            "name",
            "what reads its tag",
        ),
        (
            "a.tsx\nfunction Tile() {}\nconst one = <Tile />;",
            "Tile",
            "tile",
            "an HTML tag in a.tsx",
        ),
    ];
    for (files, symbol, new, cause) in cases {
        let refused = refusal(&format!("--- {files}"), symbol, new);
        assert!(refused.contains(cause), "{refused}");
    }
}

#[test]
fn a_loop_that_calls_each_name_in_a_list_is_left_to_check() {
    for (file, source) in [
        (
            "a.php",
            "<?php class Kiln { function «fire»() {} }\nforeach (['fire', 'cool'] as $step) {\n $kiln->$step(); }",
        ),
        (
            "a.py",
            "\nfor step in ('fire', 'cool'):\n  getattr(kiln, step)()\nclass Kiln:\n  def «fire»(self): ...",
        ),
        (
            "a.js",
            "class Kiln { «fire»() {} }\nfor (const step of ['fire', 'cool'])\n  kiln[step]()",
        ),
        (
            "a.rb",
            "class Kiln; def «fire»; end; end\n%w[fire cool].each do |step|\n  kiln.send step\nend",
        ),
        (
            "a.rb",
            "class Kiln; def «fire»; end; end\n[:fire, :cool].each do |step|\n  send(step)\nend",
        ),
    ] {
        let left = check("Kiln.fire", "bake", &format!("--- {file}\n{source}"));
        assert_eq!(left, [format!("{file}:2"), format!("{file}:3")], "{source}");
    }
}

#[test]
fn a_class_that_calls_its_methods_by_a_variable_is_left_to_check() {
    for (file, source) in [
        (
            "a.php",
            "<?php class Base {\n function go($m) { $this->$m(); }\n}\nclass Kiln extends Base { function «fire»() {} }\nclass Pot { function go($m) { $this->$m(); } }",
        ),
        (
            "a.php",
            "<?php class Kiln {\n function go($m) { call_user_func([$this, $m]); }\n function «fire»() { return $this->$heat; } }",
        ),
        (
            "a.py",
            "class Kiln:\n  def go(self, m): getattr(self, m)()\n  def «fire»(self): getattr(self, 'heat') # getattr(self, m)",
        ),
        ("a.js", "class Kiln {\n  go(m) { this[m]() }\n  «fire»() { return this[key] }\n}"),
        (
            "a.rb",
            "class Kiln\n  def go(m) = send(m)\n  def «fire» = socket.send(data) && send(:go)\nend",
        ),
    ] {
        let left = check("Kiln.fire", "bake", &format!("--- {file}\n{source}"));
        assert_eq!(left, [format!("{file}:2")], "{source}");
    }
}
