//! Renames in C and C++.

use crate::View;
use crate::tests::renames::{check, committed};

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
    assert_eq!(check("kiln_door_t", "hatch_t", fixture), ["a.c:2", "a.c:5"]);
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
fn the_line_that_gives_a_macro_a_part_of_the_name_is_left_to_check() {
    let fixture = "--- a.c
void «kiln_fire»(void) {}
#define REGISTER(name) add(kiln_ ## name)
void f(int fire) {
  REGISTER(fire);
  REGISTER(cool);
  add(fire);
}";
    assert_eq!(check("kiln_fire", "kiln_light", fixture), ["a.c:2", "a.c:4"]);
}

#[test]
fn a_macro_in_a_forward_declaration_is_not_a_type() {
    for kind in ["class", "struct", "union", "enum class"] {
        let fixture = format!(
            "--- a.hpp
{kind} KILN_API «Door»;
KILN_API «Door»* open(int size);
{kind} KILN_API «Door» {{}};"
        );
        assert_eq!(check("a.hpp:3", "Hatch", &fixture), [""; 0], "{kind}");
        assert_eq!(check("Door", "Hatch", &fixture), [""; 0], "{kind}");
    }
    let fixture = "--- a.hpp\nenum KILN_API «Cone» { LOW };\n«Cone» cone = «Cone»::LOW;";
    assert_eq!(check("a.hpp:1", "Heat", fixture), [""; 0]);
    let variable = "--- a.c\nstruct POINT { int «x»; };\nstruct POINT Corner;\nint f(void) { return Corner.«x»; }";
    assert_eq!(check("POINT.x", "left", variable), [""; 0]);
}

#[test]
fn an_inline_namespace_may_be_named_or_left_out() {
    let fixture = "--- a.hpp
namespace shop { inline namespace v1 {
void «fire»();
} }
--- b.cpp
void a() { shop::v1::«fire»(); }
void b() { shop::«fire»(); }";
    assert_eq!(check("a.hpp:2", "burn", fixture), [""; 0]);
}

#[test]
fn a_call_behind_a_label_and_a_directive_is_no_declaration() {
    for between in ["\n\n", " /* undo */\n"] {
        let fixture = format!(
            "--- a.c
void «cool»(int door, int fast) {{}}
int fire(int door) {{
  if (door) goto error;
  return 1;
error:{between}#ifdef WITH_FAN
  «cool»(door, TRUE);
#endif
  return 0;
}}"
        );
        assert_eq!(check("a.c:1", "vent", &fixture), [""; 0], "{between}");
    }
}

#[test]
fn what_a_loop_calls_by_name_keeps_it() {
    let fixture = |name: &str| {
        format!(
            "--- a.cc
struct Shelf {{ int* begin(); int* end(); }};
struct Firing {{ void {name}(); void commit(); }};"
        )
    };
    let refused = crate::tests::renames::refusal(&fixture("begin"), "Shelf::begin", "first");
    assert!(refused.contains("has its name from the language"));
    assert_eq!(check("Firing::begin", "start", &fixture("«begin»")), [""; 0]);
}

#[test]
fn a_condition_inside_a_list_does_not_hide_what_follows() {
    let fixture = "--- kiln.h
namespace shop { class Kiln { virtual void «fire»(); }; }
--- kiln.cc
namespace shop {
namespace {
class Timer {
  Timer(int most)
      :
#if !defined(NDEBUG)
        most_(most),
#endif  // !defined(NDEBUG)
        left_(most) {
    assert(most >= 0);
  }
};
class Gas : public Kiln {
  void «fire»() override {}
};
}
}";
    assert_eq!(check("Kiln::fire", "burn", fixture), [""; 0]);
}

#[test]
fn a_plain_struct_in_a_header_may_have_methods() {
    let fixture = "--- kiln.h
struct Kiln {
  int heat;
  void «fire»();
};
--- kiln.cpp
void Kiln::«fire»() {}
void run(Kiln kiln) { kiln.«fire»(); }
void wrapped(gsl::not_null<Kiln*> kiln) { kiln->fire(); }
template <class T> void any(std::remove_cvref_t<T> kiln) { kiln.fire(); }";
    assert_eq!(check("kiln.h:3", "burn", fixture), ["kiln.cpp:3", "kiln.cpp:4"]);
}

#[test]
fn two_c_files_may_each_have_a_struct_of_one_name() {
    let file = |field: &str| {
        format!(
            "struct own {{\n  int {field};\n}};\nstatic int get(struct own *p) {{ return p->{field}; }}"
        )
    };
    let fixture = format!("--- a.c\n{}\n--- b.c\n{}", file("«heat»"), file("heat"));
    assert_eq!(check("a.c:2", "warmth", &fixture), [""; 0]);
}

#[test]
fn each_program_has_its_own_functions() {
    let program = |name: &str| format!("void {name}(void) {{}}\nint main(void) {{ {name}(); }}");
    let fixture = format!("--- a.c\n{}\n--- b.c\n{}", program("«usage»"), program("usage"));
    assert_eq!(check("a.c:1", "help", &fixture), [""; 0]);
}

#[test]
fn a_function_may_be_declared_inside_another() {
    let fixture = "--- a.cc
int «fire»(int heat) { return heat; }
--- b.cc
int run() { extern int «fire»(int); return «fire»(1); }";
    assert_eq!(check("a.cc:1", "burn", fixture), [""; 0]);
}

#[test]
fn a_name_behind_a_type_in_a_macro_may_be_a_field() {
    let fixture = "--- a.c
static struct link «queue»;
struct work { struct link queue; };
void run(struct link *next) {
  take(&«queue»);
  take(container_of(next, struct work, queue));
  take(link_data(next, work_t, queue));
}";
    assert_eq!(check("a.c:1", "waiting", fixture), ["a.c:5", "a.c:6"]);
}

#[test]
fn a_template_parameter_in_the_path_of_a_definition_is_not_the_class_of_its_name() {
    let fixture = "--- a.cc
class «Order» {};
template <class Order> struct List { struct Node; void sort(); };
template <class Order> struct List<Order>::Node {};
template <class Order> void List<Order>::sort() {}
template <> void List<«Order»>::sort() {}";
    assert_eq!(check("a.cc:1", "Ranking", fixture), ["a.cc:3", "a.cc:4"]);
}

#[test]
fn a_macro_may_declare_its_first_argument() {
    for typed in ["auto ", "Kiln* ", "Kiln *", "const std::map<int, int>& "] {
        let fixture = format!(
            "--- a.cc
int «heat»;
int f() {{
  ASSIGN_OR_RETURN({typed}heat, Open());
  return heat;
}}
int g() {{ LOG_IF(2 * «heat», 1); return «heat»; }}"
        );
        assert_eq!(check("a.cc:1", "warmth", &fixture), ["a.cc:3", "a.cc:4"], "{typed}");
    }
}
