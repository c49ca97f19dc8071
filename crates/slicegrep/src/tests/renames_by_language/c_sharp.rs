//! Renames in C#.

use crate::tests::renames::{check, committed, refusal, rename};

#[test]
fn the_end_of_a_misread_pattern_is_not_dropped() {
    let fixture = "--- A.cs
enum Cone { Low, High }
class A { bool Hot(Cone cone, string name) { if (name is not null && cone is Cone.Low or Cone.High) { return true; } return false; } }";
    let report = rename(&committed(fixture), "Cone.High", "Top").unwrap();
    assert_eq!(report.uses.iter().map(|row| row.line).collect::<Vec<_>>(), [2]);
}

#[test]
fn a_polyfill_is_refused() {
    let fixture = "--- A.cs
using System.Reflection;
namespace System { struct Range {} }
#if OLD
delegate void Action<T, U>(T first, U second);
static class Bridge { public static MethodInfo Base(this MethodInfo method) => method; }
#endif
class Kiln {
  Action<int, int> fire;
  object Root(MethodInfo method) => method.Base();
}";
    assert!(refusal(fixture, "Range", "Span").contains("has its name from the language"));
    for (name, line) in [("Action", 8), ("Base", 9)] {
        let cause = format!("is declared under #if, but used without that at A.cs:{line};");
        assert!(refusal(fixture, name, "Other").contains(&cause), "{name}");
    }
}

#[test]
fn what_every_build_that_uses_it_declares_is_renamed() {
    let fixture = |own: &str, twin: &str| {
        format!(
            "--- A.cs
class Kiln {{
#if FAST
  void {own}() {{}}
  void {twin}() {{ {own}(); }}
#else
  void {twin}() {{}}
#endif
  void Run() {{ {twin}(); }}
}}"
        )
    };
    assert_eq!(check("Warm", "Heat", &fixture("«Warm»", "Fire")), [""; 0]);
    assert_eq!(check("A.cs:4", "Burn", &fixture("Warm", "«Fire»")), [""; 0]);
}

#[test]
fn the_members_of_a_polyfill_are_refused_as_it_is() {
    let fixture = "--- A.cs
#if OLD
enum Level { Off }
#endif
class Log { Level level;
#if TRACE
  bool IsOff => level == Level.Off;
#endif
}";
    assert!(
        refusal(fixture, "Level.Off", "None")
            .contains("is declared under #if, but used without that at A.cs:4")
    );
}

#[test]
fn what_c_sharp_statements_call_by_name_keeps_it() {
    let fixture = "--- A.cs
class Kiln { public ValueTask DisposeAsync() => default; }
struct Walk { public int Current => 0; public bool MoveNext() => false; }";
    for member in ["Kiln.DisposeAsync", "Walk.Current", "Walk.MoveNext"] {
        assert!(refusal(fixture, member, "Other").contains("has its name from the language"));
    }
}

#[test]
fn a_record_inherits_a_property_and_a_class_implements_a_static_one() {
    let record = "--- A.cs
abstract record Firing(int «Id»);
record Glazing(int «Id», int Heat) : Firing(«Id»);
class A { int Get(Glazing glazing) => glazing.«Id»; }";
    assert_eq!(check("Firing.Id", "Key", record), [""; 0]);
    let required = "--- A.cs
interface IPot { static abstract void «Make»(); }
class Pot : IPot { public static void «Make»() {} }";
    assert_eq!(check("IPot.Make", "Create", required), [""; 0]);
}

#[test]
fn the_value_of_a_nullable_struct_is_not_the_structs_own() {
    let fixture = "--- A.cs
record struct Money(int «Value»);
class A {
  int One(Money? money) => money.Value.Value;
  int Two(Money money) => money.«Value»;
}";
    assert_eq!(check("Money.Value", "Cents", fixture), ["A.cs:3"]);
}

#[test]
fn into_declares_a_variable() {
    let fixture = "--- A.cs
class A {
  int «pot»;
  object All() => from x in Some(«pot») group x by x into pot select pot.Key;
}";
    assert_eq!(check("A.cs:2", "cup", fixture), [""; 0]);
}

#[test]
fn a_polyfill_is_refused_where_another_condition_has_its_uses() {
    let fixture = "--- A.cs
#if !HAVE_LINQ
delegate void Step();
#endif
#if HAVE_DYNAMIC
class Kiln { Step next; }
#endif";
    assert!(refusal(fixture, "Step", "Move").contains("but used without that at A.cs:5"));
}

#[test]
fn a_pattern_of_several_variables_declares_them() {
    let fixture = "--- A.cs
class A {
  int «heat»;
  int F((int, int) p) { if (p is var (heat, b)) { return heat; } return 0; }
  int G((int, int) p) { switch (p) { case var (b, heat): return heat; } }
  int H((int, int) p) => p switch { var (heat, b) => heat };
  int I() => «heat»;
}";
    assert_eq!(check("A.heat", "warmth", fixture), [""; 0]);
}

#[test]
fn a_function_among_top_level_statements_is_of_one_program() {
    let fixture = "--- a/Program.cs
«Fire»();
void «Fire»() {}
--- b/Program.cs
Fire();
void Fire() {}";
    assert_eq!(check("a/Program.cs:2", "Bake", fixture), [""; 0]);
}

#[test]
fn an_inherited_overload_is_not_what_an_explicit_implementation_implements() {
    let fixture = "--- A.cs
class Base { public virtual void Add(Base other) {} }
class Shelf : Base, ICollection<int> {
  void ICollection<int>.Add(int item) {}
}";
    let error = refusal(fixture, "A.cs:3", "Put");
    assert!(error.contains("what it overrides outside"), "{error}");
}

#[test]
fn the_parts_of_a_polyfill_are_not_twins_for_other_builds() {
    let fixture = "--- A.cs
#if !HAVE_LINQ
static partial class Enumerable { public static int Empty() => 0; }
static partial class Enumerable {}
#endif
class Shelf { int F() => Enumerable.Empty(); }";
    let error = refusal(fixture, "Enumerable", "Other");
    assert!(error.contains("is declared under #if"), "{error}");
}

#[test]
fn a_polyfill_s_method_is_refused_though_it_has_overrides() {
    let fixture = "--- A.cs
#if PORTABLE
class Binder { public virtual void Bind() {} }
#endif
class Own : Binder { public override void Bind() {} }";
    for symbol in ["Binder.Bind", "Own.Bind"] {
        let error = refusal(fixture, symbol, "Tie");
        assert!(error.contains("is declared under #if"), "{error}");
    }
}
