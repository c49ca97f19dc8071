//! The lists of uses, calls and implementations, whatever the language.

use super::project::Project;
use crate::{Report, UseKind, View};

fn ask(project: &Project, view: View, symbol: &str, depth: usize) -> Result<Report, crate::Error> {
    project.try_search(".", symbol, |options| (options.view, options.depth) = (view, depth))
}

fn rows(report: &Report) -> Vec<String> {
    let row = |row: &crate::Use| {
        format!("{}:{}{}", row.file, row.line, if row.certain { "" } else { "?" })
    };
    report.uses.iter().map(row).collect()
}

/// In `fixture` a comment says how its line must be listed: `sure` or `maybe`. Any other line with
/// the name is a decoy or a definition, and must not be.
pub(super) fn check(view: View, symbol: &str, fixture: &str) {
    let mut expected = Vec::new();
    for file in fixture.split("--- ").skip(1) {
        let (path, text) = file.split_once('\n').unwrap();
        for (number, line) in (1..).zip(text.lines()) {
            let marks = [(" sure", ""), (" maybe", "?")]
                .into_iter()
                .filter(|(word, _)| line.ends_with(word));
            expected.extend(marks.map(|(_, mark)| format!("{path}:{number}{mark}")));
        }
    }
    let mut found = rows(&ask(&Project::new(fixture), view, symbol, 1).unwrap());
    found.sort();
    expected.sort();
    assert_eq!(found, expected, "{symbol}");
}

#[test]
fn another_language_goes_by_spelling() {
    let report = ask(
        &Project::new("--- a.lua\nfunction fire() end\nfire()\nfired()"),
        View::Uses,
        "a.lua:1",
        1,
    );
    assert_eq!(rows(&report.unwrap()), ["a.lua:1?", "a.lua:2?"]);
}

#[test]
fn implementations_are_subtypes_and_overrides() {
    let fixture = |types: &str, members: &str| {
        format!(
            "--- a.py
class Kiln:
    def fire(self): ...
class Big(Kiln): #{types}
    pass
class Huge(Big): #{types}
    def fire(self): ... #{members}
class Gun:
    def fire(self): ..."
        )
    };
    check(View::Implementations, "Kiln", &fixture(" sure", ""));
    check(View::Implementations, "Kiln.fire", &fixture("", " sure"));
    check(
        View::Implementations,
        "Hot",
        "--- a.go
package a
type Hot interface { Fire(); Cool() }
type Kiln struct{} // sure
func (Kiln) Fire() {}
func (Kiln) Cool() {}
type Gun struct{}
func (Gun) Fire() {}",
    );
}

const CHAIN: &str = "--- a.py\ndef fire(): ...\ndef run():\n    fire()\n--- b.py\nfrom a import run\ndef main(local):\n    run(local)";

#[test]
fn depth_follows_callers_and_callees() {
    let project = Project::new(CHAIN);
    let found = |view, symbol, depth| rows(&ask(&project, view, symbol, depth).unwrap());
    assert_eq!(found(View::Uses, "fire", 1), ["a.py:3"]);
    assert_eq!(found(View::Uses, "fire", 2), ["a.py:3", "b.py:1", "b.py:3"]);
    assert_eq!(found(View::Calls, "main", 1), ["a.py:2"]);
    assert_eq!(found(View::Calls, "main", 2), ["a.py:2", "a.py:1"]);
    let uses = ask(&project, View::Uses, "run", 1).unwrap().uses;
    let kinds: Vec<_> = uses.iter().map(|row| (row.kind, row.symbol.as_deref())).collect();
    assert_eq!(kinds, [(UseKind::Import, None), (UseKind::Call, Some("main"))]);
}

#[test]
fn a_part_of_a_repository_is_resolved_against_all_of_it() {
    let project = Project::new(CHAIN);
    project.git(&["init"]);
    let mut options = project.options(0);
    options.view = View::Uses;
    assert_eq!(rows(&crate::search("b.py", "a.py:2", &options).unwrap()), ["b.py:1", "b.py:3"]);
}

#[test]
fn a_name_with_several_definitions_is_answered_for_each() {
    let project = Project::new(
        "--- a.py\nclass A:\n    def f(self): ...\nclass B:\n    def f(self): ...\nB().f()\nA().f()\nc.f()",
    );
    let text = ask(&project, View::Uses, "f", 1).unwrap().render();
    let expected = "## a.py [of A.f]\n6: A().f()\n## a.py [of B.f]\n5: B().f()\n## a.py [possible]\n7: c.f()\n";
    assert!(text.ends_with(expected), "{text}");
}

#[test]
fn what_is_no_symbol_gets_the_nearest() {
    let project = Project::new(&format!("{CHAIN}\ndef ignite(): ..."));
    let error = |symbol| ask(&project, View::Uses, symbol, 1).unwrap_err().to_string();
    assert_eq!(
        error("a.py:3"),
        "line 3 defines nothing in a.py; the nearest: run at line 2, fire at line 1"
    );
    assert!(error("a.py#rn").starts_with("'rn' is not defined in a.py; the nearest: run"));
    assert_eq!(error("Kiln.fire"), "'Kiln' has no 'fire'; the nearest: fire (a.py:1)");
    assert!(error("fi.*re").contains("is no symbol"));
    let report = ask(&project, View::Uses, "ignte", 1).unwrap();
    assert!(!report.matched && report.render().contains("did you mean 'ignite'"));
}

#[test]
fn hundreds_of_subtypes_lose_none_of_theirs() {
    let kinds: String = (0..300).map(|n| format!("class Kind{n}(Kiln): ... # sure\n")).collect();
    let fixture = format!(
        "--- a.py\nclass Kiln: ...\n{kinds}--- b.py\nfrom a import Kind7, Kind299 as Last\nclass A(Kind7): ... # sure\nclass B(Last): ... # sure\n--- c.py\nclass Kind8: ...\nclass C(Kind8): ..."
    );
    check(View::Implementations, "Kiln", &fixture);
}

#[test]
fn circles_end() {
    let fixture = "--- a.py\nfrom b import *\nclass A(B):\n    def f(self): ...\nx = y\ny = x\nx.f()  # maybe\n--- b.py\nfrom a import *\nclass B(A): ...\nB().f()  # sure";
    check(View::Uses, "A.f", fixture);
}

#[test]
fn circles_that_branch_end() {
    let names = ["w", "x", "y", "z"];
    let pairs = names.iter().flat_map(|a| names.iter().map(move |b| format!("{a} = {b}\n")));
    let circle: String = pairs.collect();
    let fixture = format!("--- a.py\nclass A:\n    def f(self): ...\n{circle}x.f()  # maybe");
    check(View::Uses, "A.f", &fixture);
}

#[test]
fn long_chains_end_and_lose_no_use() {
    let steps: String = (0..2000).map(|n| format!("a{} = a{n}\n", n + 1)).collect();
    let calls = ".g()".repeat(2000);
    let fixture = format!(
        "--- a.py\nclass A:\n    def f(self): ...\na0 = A()\n{steps}a2000.f()  # maybe\na0{calls}.f()  # maybe"
    );
    check(View::Uses, "A.f", &fixture);
}

#[test]
fn a_missing_member_and_an_unused_one_are_told_apart() {
    let project =
        Project::new("--- a.py\nclass Kiln:\n    def cool(self): ...\n    def fire(self): ...");
    let error = ask(&project, View::Uses, "Kiln.fir", 1).unwrap_err().to_string();
    assert_eq!(error, "'Kiln' has no 'fir'; the nearest: Kiln.fire (a.py:3), Kiln.cool (a.py:2)");
    let report = ask(&project, View::Uses, "Kiln.fire", 1).unwrap();
    assert!(!report.matched && report.render().contains("no use in 1 file"), "{}", report.render());
}

#[test]
fn text_is_not_counted_as_uses() {
    let project = Project::new(
        "--- a.py\ndef fire(): ...\nfire()\n# fire it twice\n--- notes.md\nCall fire first.",
    );
    let text = ask(&project, View::Uses, "fire", 1).unwrap().render();
    assert!(text.contains("1 use and 2 mentions in 2 of 2 files"), "{text}");
}

#[test]
fn text_that_is_unlikely_to_mean_a_method_waits_for_a_later_page() {
    let project = Project::new(
        "--- kiln.py
class Kiln:
    def fire(self): ...
Kiln().fire()
--- CHANGELOG.md
Added Kiln.fire.
--- guide.md
Gun.fire is another.
Call kiln.fire() once.
See Kiln.fire.",
    );
    project.write("about.md", "Keep a fire going.\n".repeat(200));
    let page = |page| {
        let mut options = project.options(600);
        (options.view, options.page) = (View::Uses, page);
        rows(&crate::search(".", "Kiln.fire", &options).unwrap())
    };
    assert_eq!(page(1), ["kiln.py:3", "guide.md:2?", "guide.md:3?"]);
    assert_eq!(page(2)[..2], ["CHANGELOG.md:1?", "about.md:1?"]);
    assert_eq!(ask(&project, View::Uses, "Kiln.fire", 1).unwrap().uses.len(), 205);
}

#[test]
fn a_note_names_the_other_declarations() {
    let project = Project::new(
        "--- kiln.c\n#include \"kiln.h\"\nint fire(int n) { return n; }\nint main() { return fire(1); }\n--- kiln.h\nint fire(int n);",
    );
    let report = ask(&project, View::Uses, "kiln.c:2", 1).unwrap();
    assert!(report.notes.contains(&"also declared at kiln.h:1".into()), "{:?}", report.notes);
}

#[test]
fn the_line_that_defines_a_method_is_listed_with_its_class() {
    let project = Project::new("--- a.py\nclass Kiln:\n    def fire(self): ...\ndef fire(): ...");
    let text = project.search_with(".", "fire", |options| options.view = View::Lines).render();
    assert!(text.contains("\n2 Kiln: def fire(self): ...\n3: def fire(): ..."), "{text}");
}

#[test]
fn the_case_of_an_owner_tells_a_class_from_its_package() {
    let project = Project::new(
        "--- kiln/app.py\nclass Kiln:\n    def fire(self): pass\ndef fire(): pass\nKiln().fire()\nfire()",
    );
    assert_eq!(rows(&ask(&project, View::Uses, "Kiln.fire", 1).unwrap()), ["kiln/app.py:4"]);
    assert_eq!(rows(&ask(&project, View::Uses, "kiln.fire", 1).unwrap()), ["kiln/app.py:5"]);
}

#[test]
fn a_mark_in_a_name_is_not_taken_for_an_operator() {
    let project = Project::new("--- a.rb\ndef hot?; end\nhot?");
    assert_eq!(ask(&project, View::Uses, "hot?", 1).unwrap().notes, ["uses of hot? (a.rb:1)"]);
}

#[test]
fn the_calls_of_very_many_extensions_stay_possible() {
    let extension = |n| {
        format!(
            "class T{n} {{}} static class E{n} {{ public static void Fire(this T{n} t) {{}} }}\n"
        )
    };
    let all: String = (0..1001).map(extension).collect();
    check(
        View::Uses,
        "E7.Fire",
        &format!("--- a.cs\n{all}--- b.cs\nclass B {{ void F(T7 t) => t.Fire(); }} // maybe"),
    );
}

#[test]
fn a_file_with_lines_in_several_groups_is_counted_once_among_those_left_out() {
    let calls = "fire()\n".repeat(200);
    let project = Project::new(&format!(
        "--- a.py\ndef fire(): pass\n{calls}--- b.py\nfrom a import fire\nkiln.fire()\n# fire"
    ));
    let report = project.search_with(".", "fire", |options| {
        (options.view, options.budget) = (View::Uses, 300);
    });
    let text = report.render();
    let left = text.lines().find(|line| line.starts_with("NOT SHOWN")).unwrap();
    assert!(left.ends_with("), b.py (3)"), "{left}");
}
