//! What the pages of a large change hold, and what they fold.

use expect_test::expect;

use super::project::{Project, functions, git};
use crate::{Report, Status, View};

fn pages(project: &Project, budget: usize) -> Vec<Report> {
    let page = |page| {
        project.search_with(".", "", |options| {
            (options.view, options.budget, options.page) = (View::Diff, budget, page)
        })
    };
    std::iter::successors(Some(page(1)), |last| last.next_page.map(page)).collect()
}

/// Twelve modules with new comments, their tests, and one edit of code.
fn branch() -> Project {
    let project = Project::new("--- zone/kiln.py\ndef fire(pot):\n    return pot");
    let write = |word: &str| {
        for n in 0..12 {
            project.write(
                format!("app/page_{n:02}.py"),
                format!("def show():\n    # {word} the page.\n    return {n}\n"),
            );
            project.write(format!("tests/test_{n:02}.py"), functions("test", 2, word));
        }
    };
    write("Shows");
    project.commit("Start");
    write("Draws");
    project.edit("zone/kiln.py", "return pot", "return pot.cool()");
    project
}

#[test]
fn the_first_page_has_every_file_and_the_risky_lines() {
    let project = branch();
    let all = pages(&project, 700);
    expect![[r#"
        slicegrep: 37 definitions changed in 25 files, ~420 of 700 tokens
        NEGATIVE EVIDENCE:
          - No test found that reaches fire
        NOTE: folded: 48 lines of tests, 24 lines of comments; a file's path shows its own

        FILES:
        app/ page_00.py +1 -1, page_01.py +1 -1, page_02.py +1 -1, page_03.py +1 -1, page_04.py +1 -1, page_05.py +1 -1, page_06.py +1 -1, page_07.py +1 -1, page_08.py +1 -1, page_09.py +1 -1, page_10.py +1 -1, page_11.py +1 -1
        tests/ test_00.py +2 -2, test_01.py +2 -2, test_02.py +2 -2, test_03.py +2 -2, test_04.py +2 -2, test_05.py +2 -2, test_06.py +2 -2, test_07.py +2 -2, test_08.py +2 -2, test_09.py +2 -2, test_10.py +2 -2, test_11.py +2 -2
        zone/kiln.py +1 -1

        ## zone/kiln.py
        @@ 1 fire
         def fire(pot):
        -    return pot
        +    return pot.cool()

        TESTS:
        tests/test_00.py [changed]
        tests/test_01.py [changed]
        tests/test_02.py [changed]
        tests/test_03.py [changed]
        tests/test_04.py [changed]
        tests/test_05.py [changed]
        tests/test_06.py [changed]
        tests/test_07.py [changed]
        tests/test_08.py [changed]
        tests/test_09.py [changed]
        tests/test_10.py [changed]
        tests/test_11.py [changed]
    "#]].assert_eq(&all[0].render());
    let ours: usize = all.iter().map(|page| page.render().len()).sum();
    assert!(ours < git(&project.root(), &["diff", "-w"]).stdout.len());
}

#[test]
fn a_path_or_no_cap_unfolds_it() {
    let project = branch();
    for (path, budget) in [("tests", 700), ("tests/test_03.py", 700), (".", 0)] {
        let report = project
            .search_with(path, "", |options| (options.view, options.budget) = (View::Diff, budget));
        assert!(report.render().contains("+    return Draws * tax"), "{path}");
    }
}

#[test]
fn the_pages_hold_every_line_and_split_no_hunk() {
    let project = Project::committed(&format!("--- big.py\n{}", functions("price", 60, "amount")));
    project.edit("big.py", "return amount", "return -amount");
    let all = pages(&project, 400);
    assert!(all.iter().all(|page| page.total_tokens <= 400));
    let diffs: Vec<&str> =
        all.iter().flat_map(|page| &page.changed).filter_map(|row| row.diff.as_deref()).collect();
    assert_eq!(diffs.len(), 60);
    assert!(
        diffs
            .iter()
            .all(|diff| diff.contains("def price_") && diff.contains("\n+    return -amount"))
    );
}

#[test]
fn whitespace_is_no_changed_definition_unless_it_means_something() {
    let project = Project::committed(
        "--- a.go\npackage a\n\ntype Pot struct {\n\tID int\n\tName string\n}\n\nvar b = f(1, 2)\nvar c = \"x y\"\n--- a.py\ndef f(a):\n    if a:\n        a()\n        a()",
    );
    project.edit("a.go", "ID int", "ID   int");
    project.edit("a.go", "f(1, 2)", "f(\n\t1,\n\t2,\n)");
    let symbols = || project.review().changed.into_iter().map(|row| row.symbol).collect::<Vec<_>>();
    assert_eq!(symbols(), [None]);
    project.edit("a.go", "f(\n\t1,\n\t2,\n)", "f(1, 2)");
    project.edit("a.go", "x y", "xy");
    project.edit("a.py", "a()\n        a()", "a()\n    a()");
    assert_eq!(symbols(), [Some("c".into()), Some("f".into())]);
    assert!(
        !project
            .search_with(".", "", |options| (options.view, options.ignore_whitespace) =
                (View::Diff, true))
            .matched
    );
}

#[test]
fn a_moved_definition_shows_only_what_else_changed_in_it() {
    let glaze = "def mix(powder, water):\n    check(water)\n    total = powder + water\n    ratio = powder / total\n    log(ratio, total)\n    stir(ratio)\n    return ratio\n";
    let project = Project::committed(&format!(
        "--- old.py\n{glaze}\n\n{}\n--- new.py\nimport os",
        functions("other", 3, "1")
    ));
    project.edit("old.py", glaze, "");
    project.write("new.py", format!("import os\n{}", glaze.replace("    check(water)\n", "")));
    let report = project.review();
    let moved = report.changed.iter().find(|row| row.status == Status::Moved).unwrap();
    expect![[r#"
         def mix(powder, water):
        -    check(water)
             total = powder + water
             ratio = powder / total"#]]
    .assert_eq(moved.diff.as_deref().unwrap());
    assert_eq!(report.notes, ["folded: 6 lines that only moved"]);
}

#[test]
fn hundreds_of_renames_are_each_paired() {
    let project = Project::committed(&format!("--- big.py\n{}", functions("price", 600, "amount")));
    project.edit("big.py", "def price", "def cost");
    let changed = project.review().changed;
    assert!(changed.len() == 600 && changed.iter().all(|row| row.status == Status::Renamed));
}
