//! What a change has broken, and which tests reach it.

use super::project::Project;
use crate::{Report, View};

fn broken(report: &Report) -> Vec<String> {
    report.broken.iter().map(|row| format!("{}:{} {}", row.file, row.line, row.cause)).collect()
}

fn after(fixture: &str, path: &str, old: &str, new: &str) -> Report {
    let project = Project::committed(fixture);
    project.edit(path, old, new);
    project.review()
}

fn tests(report: &Report) -> Vec<&str> {
    report.tests.iter().filter_map(|test| test.symbol.as_deref()).collect()
}

#[test]
fn a_call_that_lacks_an_argument_is_broken() {
    for (path, code, old, new) in [
        ("a.py", "def fire(pot):\n    pass\ndef go():\n    fire(1)", "(pot)", "(pot, heat)"),
        (
            "a.ts",
            "function fire(pot: number) {\n}\nfunction go() {\n  fire(1);\n}",
            "number)",
            "number, heat: number)",
        ),
        (
            "a.go",
            "package a\nfunc fire(pot int) {}\nfunc run() {\n\tfire(1)\n}",
            "pot int",
            "pot, heat int",
        ),
        ("a.rs", "fn fire(pot: u8) {\n}\nfn go() {\n    fire(1);\n}", "u8", "u8, heat: u8"),
        (
            "A.java",
            "class A {\n  void fire(int pot) {}\n  void go() {\n    fire(1);\n  }\n}",
            "int pot",
            "int pot, int heat",
        ),
        (
            "a.c",
            "void fire(int pot) {\n}\nvoid go(void) {\n  fire(1);\n}",
            "int pot",
            "int pot, int heat",
        ),
        ("a.kt", "fun fire(pot: Int) {\n}\nfun go() {\n  fire(1)\n}", "Int", "Int, heat: Int"),
        (
            "A.cs",
            "class A {\n  void fire(int pot) {}\n  void Go() {\n    fire(1);\n  }\n}",
            "int pot",
            "int pot, int heat",
        ),
    ] {
        let found = broken(&after(&format!("--- {path}\n{code}"), path, old, new));
        let expected = "fire needs 2 arguments, not 1";
        assert!(
            found.len() == 1
                && found[0].starts_with(&format!("{path}:4 "))
                && found[0].ends_with(expected),
            "{found:?}"
        );
    }
}

#[test]
fn a_call_that_still_fits_is_not_broken() {
    let python = "--- a.py
class Kiln:
    def fire(self, pot):
        pass
def go(kiln: Kiln, all):
    kiln.fire(1)
    Kiln.fire(kiln, 1)
    kiln.fire(*all)
    kiln.fire(pot=1)";
    assert_eq!(broken(&after(python, "a.py", "pot)", "pot, heat=9)")), [""; 0]);
    assert_eq!(
        broken(&after(python, "a.py", "self, pot", "self, mug")),
        ["a.py:8 Kiln.fire has no parameter pot"]
    );
    assert_eq!(
        broken(&after(
            python,
            "a.py",
            "    def fire(self, pot",
            "    @with_heat\n    def fire(self, heat, pot"
        )),
        [""; 0]
    );
    // JavaScript allows it, so the call is only listed, with the cause.
    let report = after("--- a.js\nfunction fire(pot) {\n}\nfire(1);", "a.js", "pot", "pot, heat");
    assert!(
        report.broken.is_empty() && report.render().contains("a.js:3 [needs 2 arguments, not 1]")
    );
}

#[test]
fn a_new_line_can_be_broken_too() {
    let project = Project::committed(
        "--- a.py\ndef fire(pot):\n    return pot\ndef cool():\n    return 0\ndef go():\n    pass",
    );
    project.edit("a.py", "def cool():\n    return 0\n", "");
    project.edit("a.py", "    pass", "    fire(1, 2)\n    cool()");
    assert_eq!(
        broken(&project.review()),
        ["a.py:4 fire takes 1 argument, not 2", "a.py:5 cool was removed"]
    );
}

#[test]
fn a_removed_name_is_broken_only_if_nothing_takes_its_place() {
    let fixture = "--- a.py
class Oven:
    def heat(self):
        return 1
class Kiln(Oven):
    def heat(self):
        return 2
    def glaze(self):
        return 3
def go(kiln: Kiln):
    kiln.heat()
    kiln.glaze()";
    let members = "    def heat(self):\n        return 2\n    def glaze(self):\n        return 3";
    assert_eq!(
        broken(&after(fixture, "a.py", members, "    pass")),
        ["a.py:8 Kiln.glaze was removed"]
    );
    let constant = "--- a.ts\nconst version = read();\nexport const shown = version;";
    assert_eq!(
        broken(&after(
            constant,
            "a.ts",
            "const version = read();",
            "import { version } from './package.json';"
        )),
        [""; 0]
    );
}

#[test]
fn the_importers_of_a_moved_module_are_broken() {
    for (from, to, fixture, expected) in [
        (
            "kiln.py",
            "oven.py",
            "--- kiln.py\ndef fire():\n    pass\n--- use.py\nimport kiln",
            "use.py:1 kiln.py has moved",
        ),
        (
            "kiln.ts",
            "lib/kiln.ts",
            "--- kiln.ts\nexport const a = 1;\n--- use.ts\nimport { a } from './kiln';",
            "use.ts:1 kiln.ts has moved",
        ),
        (
            "kiln/a.go",
            "oven/a.go",
            "--- go.mod\nmodule shop\n--- kiln/a.go\npackage kiln\n--- use.go\npackage main\nimport _ \"shop/kiln\"",
            "use.go:2 kiln has moved",
        ),
        (
            "kiln.h",
            "oven.h",
            "--- kiln.h\nint fire(void);\n--- use.c\n#include \"kiln.h\"",
            "use.c:1 kiln.h has moved",
        ),
    ] {
        let project = Project::committed(fixture);
        project.write(to, std::fs::read(project.root().join(from)).unwrap());
        project.git(&["rm", "-q", from]);
        assert_eq!(broken(&project.review()), [expected]);
    }
    let project = Project::committed("--- kiln.py\ndef fire():\n    pass\n--- use.py\nimport kiln");
    project.write("kiln/__init__.py", "def fire():\n    pass\n");
    project.git(&["rm", "-q", "kiln.py"]);
    assert_eq!(broken(&project.review()), [""; 0]);
}

#[test]
fn a_call_through_a_constant_is_a_call() {
    let fixture = "--- weigh.ts
function weighAll(n: number) { return n; }
export const weigh = weighAll;
--- post.ts
import { weigh } from './weigh';
weigh(1);";
    assert_eq!(
        broken(&after(fixture, "weigh.ts", "number)", "number, tare: number)")),
        ["post.ts:2 weighAll needs 2 arguments, not 1"]
    );
}

#[test]
fn annotations_do_not_construct_and_scripts_have_no_fields() {
    let project = Project::committed(
        "--- kiln.py
class Kiln:
    _heat = 1
    def __init__(self):
        pass
def make() -> Kiln:
    return Kiln()
--- run.sh
_heat=2",
    );
    project.edit("kiln.py", "(self)", "(self, size)");
    project.edit("kiln.py", "_heat = 1", "_heat = 3");
    let uses: Vec<_> = project.review().uses.into_iter().map(|row| (row.file, row.line)).collect();
    assert_eq!(uses, [("kiln.py".into(), 6)]);
}

const FIXTURES: &str = "--- kiln.py
def fire(heat):
    return heat
def cool():
    return 20
--- tests/conftest.py
import pytest
from kiln import fire

@pytest.fixture(
    scope='module',
)
def pot():
    return fire(900)
--- tests/test_shelf.py
def test_stacks(pot: int):
    assert pot

@pytest.mark.parametrize('pot', [1])
def test_dusts(pot):
    assert pot";

#[test]
fn a_test_reaches_a_change_through_a_fixture() {
    assert_eq!(tests(&after(FIXTURES, "kiln.py", "return heat", "return -heat")), ["test_stacks"]);
    assert_eq!(tests(&after(FIXTURES, "tests/conftest.py", "900", "950")), ["test_stacks"]);
    let uses = Project::new(FIXTURES)
        .search_with(".", "tests/conftest.py#pot", |options| options.view = View::Uses)
        .uses;
    let certain: Vec<usize> = uses.iter().filter(|row| row.certain).map(|row| row.line).collect();
    assert_eq!(certain, [1, 2]);
}

#[test]
fn a_test_reaches_the_only_implementation() {
    let fixture = "--- src/Firings.java
interface Firings { int plan(); }
--- src/Daily.java
class Daily implements Firings {
    public int plan() { return 1; }
}
--- src/Desk.java
class Desk {
    Firings firings;
    int book() { return firings.plan(); }
}
--- test/BookingTest.java
class BookingTest {
    @Test
    void books() { new Desk().book(); }
}";
    assert_eq!(
        tests(&after(fixture, "src/Daily.java", "return 1", "return 2")),
        ["BookingTest.books"]
    );
}

#[test]
fn a_change_that_no_test_reaches_says_so() {
    let project = Project::committed(FIXTURES);
    project.edit("kiln.py", "return ", "return -");
    assert_eq!(project.review().negative_evidence, ["No test found that reaches cool"]);
    project.write("tests/test_new.py", "import kiln\n\ndef test_cool():\n    assert kiln.cool()\n");
    assert_eq!(project.review().negative_evidence, [""; 0]);
}

#[test]
fn code_that_cannot_be_read_is_named() {
    let project = Project::committed("--- kiln.py\ndef fire(pot):\n    pass");
    project.write("wide.py", "fire(1)\n".bytes().flat_map(|byte| [byte, 0]).collect::<Vec<u8>>());
    project.commit("Add a file in UTF-16 without its mark");
    project.edit("kiln.py", "pot", "pot, heat");
    assert!(project.review().notes[0].ends_with("too large: wide.py"));
}

#[test]
fn an_interface_that_was_left_behind_is_listed() {
    let fixture = "--- a.go\npackage a\ntype Oven interface {\n\tFire(pot int)\n}\ntype Kiln struct{}\nfunc (k Kiln) Fire(pot int) {}";
    let report = after(fixture, "a.go", "Fire(pot int) {}", "Fire(pot, heat int) {}");
    assert!(
        report.render().contains("a.go:3 Oven.Fire [declares it too, and is unchanged]"),
        "{}",
        report.render()
    );
}

#[test]
fn only_a_method_may_be_given_its_receiver() {
    let fixture = "--- a.rs\nstruct K;\nimpl K {\n    fn new(a: u8, b: u8) {}\n    fn fire(&self, a: u8, b: u8) {}\n}\nfn go(k: K) {\n    K::new(1, 2);\n    K::fire(&k, 1);\n}";
    assert_eq!(
        broken(&after(fixture, "a.rs", ", b: u8", "")),
        ["a.rs:7 K.new takes 1 argument, not 2"]
    );
}

#[test]
fn moved_modules_beyond_the_limit_are_counted() {
    let fixture: String =
        (0..301).map(|number| format!("--- old/m{number}.py\nSIZE = {number}\n")).collect();
    let project = Project::committed(&fixture);
    project.git(&["mv", "old", "new"]);
    assert!(
        project
            .review()
            .notes
            .iter()
            .any(|note| note.starts_with("only 300 of the 301 moved or deleted modules"))
    );
}

#[test]
fn a_call_through_an_interface_outlives_an_implementation() {
    let kiln = "type Kiln struct{}\nfunc (k Kiln) Fire() {}\n";
    let fixture = format!(
        "--- a.go\npackage a\n{kiln}--- b.go\npackage a\ntype Oven interface {{\n\tFire()\n}}\nfunc Run(o Oven) {{ o.Fire() }}"
    );
    assert!(!after(&fixture, "a.go", kiln, "").render().contains("o.Fire()"));
}
