//! Renames in Ruby.

use crate::tests::renames::{check, refusal};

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
fn ruby_makes_classes_and_overrides_without_declaring_so() {
    let fixture = "--- a.rb
class Kiln < Hash
  def self.«fire»; end
  def delete(key) = super(key.to_s)
  def size = super + 1
end
small = Class.new(Kiln)
small.fire";
    assert!(check("fire", "bake", fixture).contains(&"a.rb:7".to_owned()));
    for name in ["delete", "size"] {
        let error = refusal(&fixture.replace(['«', '»'], ""), name, "other");
        assert!(error.contains("what it overrides outside"), "{error}");
    }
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
fn a_class_is_one_however_its_path_is_written() {
    let fixture = |class: &str, method: &str| {
        format!(
            "--- a.rb
module Shop
  class {class}
    def {method}; end
  end
end
--- b.rb
class Shop::{class}
  def twice; {method}; end
end
module Other
  class ::Shop::{class}
    def {method}; end
  end
  class Kiln; end
end
--- c.rb
module Shop
  class Shop::{class}; end
end
--- d.rb
module Other
  class Shop::Kiln
    def fire; end
  end
end
--- config.ru
Shop::{class}.new.{method}"
        )
    };
    assert_eq!(check("a.rb:2", "Oven", &fixture("«Kiln»", "fire")), ["d.rb:2"]);
    assert_eq!(check("b.rb:1", "Oven", &fixture("«Kiln»", "fire")), ["d.rb:2"]);
    assert_eq!(check("a.rb:3", "burn", &fixture("Kiln", "«fire»")), ["d.rb:3"]);
}

#[test]
fn a_class_may_be_opened_from_the_root_inside_a_module() {
    let fixture = "--- a.rb
class «Kiln»; end
--- b.rb
module Shop
  class ::«Kiln»; end
end
module Other
  class Kiln; end
end";
    assert_eq!(check("a.rb:1", "Oven", fixture), [""; 0]);
}

#[test]
fn a_class_with_its_own_new_may_make_an_object_of_another() {
    let fixture = "--- a.rb
class Wrapper
  def «heat»; end
end
class Kiln
  def heat; end
  def self.new; Wrapper.allocate; end
end
class Big < Kiln; end
class Pot
  def heat; end
end
Kiln.new.heat
Big.new.heat
Pot.new.heat";
    let left = check("a.rb:2", "warmth", fixture);
    assert_eq!(left[left.len() - 2..], ["a.rb:12", "a.rb:13"]);
}

#[test]
fn a_bare_call_in_a_block_may_be_of_any_class() {
    let fixture = "--- a.rb
class Kiln
  def «heat»(to); end
  def self.build(&block) = new.instance_eval(&block)
end
--- b.rb
class Studio
  def heat(to); end
  def plain = heat(1)
  def built = Kiln.build { heat(2) }
  def local = Kiln.build { |heat| heat + 1 }
end";
    assert_eq!(check("a.rb:2", "warm", fixture), ["b.rb:2", "b.rb:4"]);
}

#[test]
fn a_block_that_is_run_with_another_self_is_left_to_check() {
    let fixture = "--- a.rb
class Kiln
  def «fire»; end
  def build
    Oven.configure(1) { fire }
    Oven.new { [1].each { fire } }
    Oven.twice { «fire» }
  end
end
class Oven
  def initialize(&block) = instance_exec(&block)
  def self.configure(size, &block) = new.instance_eval(&block)
  def self.twice = 2.times { yield }
end";
    assert_eq!(check("Kiln.fire", "bake", fixture), ["a.rb:4", "a.rb:5"]);
}

#[test]
fn a_module_may_come_before_an_inherited_method() {
    for (own, rest) in [
        ("self.", "  extend Hot\nend\nKiln.fire"),
        ("", "end\nKiln.include Hot\nKiln.new.fire"),
        ("", "end\nKiln.send(:prepend, Hot)\nKiln.new.fire"),
    ] {
        let fixture = format!(
            "--- a.rb\nmodule Hot\n  def «fire»; end\nend\nclass Base\n  def {own}fire; end\nend\nclass Kiln < Base\n{rest}"
        );
        assert!(check("Hot.fire", "bake", &fixture).contains(&"a.rb:10".to_owned()), "{rest}");
    }
}

#[test]
fn a_class_includes_a_module_of_its_own() {
    let fixture = "--- a.rb
module Wet
  def soak; end
end
class Body
  module Wet
    def «soak»; end
  end
  include Wet
end
class Pot < Body
  def make = «soak»
end";
    assert_eq!(check("Body.Wet.soak", "steep", fixture), [""; 0]);
}
