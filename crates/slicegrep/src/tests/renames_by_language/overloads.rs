//! Arguments that are converted on their way to an overload.

use crate::tests::renames::check;

#[test]
fn java_opens_a_box_last_and_computes_with_no_less_than_an_int() {
    let boxed = "--- A.java
class A {
  void «drop»(Object item) {}
  void drop(int position) {}
  void run(Integer item, int position) { «drop»(item); drop(position); }
}";
    assert_eq!(check("A.java:2", "remove", boxed), [""; 0]);
    let promoted = "--- A.java
class A {
  void «put»(int number) {}
  void put(char letter) {}
  void put(long number) {}
  void run(char c, long count) { «put»(c - 'a'); «put»(-c); «put»(1 << count); put(c); put(count + 1); }
}";
    assert_eq!(check("A.java:2", "add", promoted), [""; 0]);
}

#[test]
fn a_conversion_of_the_project_may_suit_an_overload() {
    let c_sharp = "--- A.cs
class A {
  void «Fire»(Pot pot) {}
  void Fire(object any) {}
  void Run(string name) { Fire(name); }
}
class Pot { public static implicit operator Pot(string name) => null; }";
    assert_eq!(check("A.cs:2", "Burn", c_sharp), ["A.cs:4"]);
    let cpp = "--- a.cc
struct Key { Key(const std::string& text); };
void «put»(Key key);
void put(outside::Path path);
void run(std::string text, Key key) {
  put(text);
  «put»(key);
}";
    assert_eq!(check("a.cc:2", "add", cpp), ["a.cc:5"]);
}

#[test]
fn an_override_in_cpp_may_name_its_types_otherwise() {
    let fixture = "--- a.cc
struct Kiln { virtual void «fire»(int heat); };
struct Gas : Kiln { void fire(int32_t heat); };
struct Wood : Kiln { void fire(int heat, int hours); };";
    assert_eq!(check("Kiln::fire", "burn", fixture), ["a.cc:2"]);
}

#[test]
fn an_extension_may_take_what_a_method_cannot() {
    let fixture = "--- A.cs
static class Bags {
  public static T «Get»<T>(this Bag bag, string key) => default;
}
class Bag { public object Get(string key) => null; }
class A {
  int One(Bag bag) => bag.Get<int>(\"a\");
  object Two(Bag bag) => bag.Get(\"a\");
}";
    assert_eq!(check("A.cs:2", "Take", fixture), ["A.cs:6"]);
}

#[test]
fn an_overload_that_the_caller_cannot_see_is_not_chosen() {
    let c_sharp = |access: &str, call: &str| {
        format!(
            "--- A.cs
partial class A {{
  public static void «Find»(object any) {{}}
  {access} static void Find(string text) {{}}
}}
--- Part.cs
partial class A {{ void F() {{ Find(\"a\"); }} }}
--- B.cs
class B {{ void F() {{ A.{call}(\"a\"); }} }}"
        )
    };
    assert_eq!(check("A.cs:2", "Seek", &c_sharp("private", "«Find»")), [""; 0]);
    assert_eq!(check("A.cs:2", "Seek", &c_sharp("internal", "Find")), [""; 0]);
    for access in ["", "protected"] {
        assert_eq!(check("A.cs:2", "Seek", &c_sharp(access, "Find")), ["B.cs:1"]);
    }
    let java = "--- a/A.java
package a;
public class A {
  public static void «find»(Object any) {}
  static void find(String text) {}
}
--- a/Near.java
package a;
class Near { void f() { A.find(\"a\"); } }
--- b/Far.java
package b;
class Far { void f() { a.A.find(\"a\"); } }";
    assert_eq!(check("a/A.java:3", "seek", java), ["b/Far.java:2"]);
}
