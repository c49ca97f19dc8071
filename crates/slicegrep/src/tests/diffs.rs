//! The review of a change.

use expect_test::expect;

use super::project::{Project, git};
use crate::{Changes, Options, Report, Status, View};

const KILN: &str = r#"
--- kiln/heat.py
def ramp(start, end):
    step = (end - start) / 10
    return [start + step * n for n in range(10)]


def _clamp(degrees):
    return min(degrees, 1300)


def fire(degrees):
    return _clamp(degrees)


def cool(degrees):
    return degrees - 100
--- kiln/plan.py
from kiln.heat import cool, ramp


def bisque():
    return ramp(20, 1000), cool(1000)
--- kiln/road.py
def ramp(width):
    return width


def exit_lane():
    return ramp(3)
--- tests/test_plan.py
from kiln.heat import fire, ramp
from kiln import road


class TestRamp:
    def test_rises(self):
        assert ramp(0, 10)[1] == 1


def test_limit():
    assert fire(2000) == 1300


def test_road():
    assert road.ramp(1) == 1
"#;

fn kiln() -> Project {
    let project = Project::new(KILN);
    project.commit("Start");
    project
}

fn of(changes: Changes) -> impl FnOnce(&mut Options) {
    move |options| (options.view, options.changes) = (View::Diff, changes)
}

fn review(project: &Project, changes: Changes) -> Report {
    project.search_with(".", "", of(changes))
}

fn revisions(text: &str) -> Changes {
    Changes::Revisions(text.into())
}

fn changed(report: &Report) -> Vec<(&str, &str, Status)> {
    report
        .changed
        .iter()
        .map(|changed| (&*changed.file, changed.symbol.as_deref().unwrap_or(""), changed.status))
        .collect()
}

fn patch_of(project: &Project) -> String {
    String::from_utf8(git(&project.root(), &["diff", "HEAD"]).stdout).unwrap()
}

fn break_things(project: &Project) {
    project.edit("kiln/heat.py", "def ramp(start, end):", "def ramp(start, end, steps):");
    project.edit("kiln/heat.py", "1300", "1250");
    project.edit("kiln/heat.py", "\n\ndef cool(degrees):\n    return degrees - 100\n", "");
}

#[test]
fn a_review_has_the_definitions_what_they_break_and_their_tests() {
    let project = kiln();
    break_things(&project);
    expect![[r#"
        slicegrep: 3 definitions changed in 1 file, ~320 tokens

        BROKEN USES of cool, which was removed:
        kiln/plan.py:1: from kiln.heat import cool, ramp
        kiln/plan.py:5 bisque: return ramp(20, 1000), cool(1000)

        BROKEN USES of ramp, which has a new signature:
        tests/test_plan.py:7 TestRamp.test_rises [needs 3 arguments, not 2]: assert ramp(0, 10)[1] == 1

        ## kiln/heat.py:1-3 ramp [new signature, +1 -1]
        -def ramp(start, end):
        +def ramp(start, end, steps):
             step = (end - start) / 10
             return [start + step * n for n in range(10)]

        ## kiln/heat.py:6-7 _clamp [+1 -1]
         def _clamp(degrees):
        -    return min(degrees, 1300)
        +    return min(degrees, 1250)

        ## kiln/heat.py:14-15 cool [removed; old line numbers]
        -def cool(degrees):
        -    return degrees - 100

        USES of _clamp:
        kiln/heat.py:11 fire: return _clamp(degrees)

        TESTS:
        tests/test_plan.py::TestRamp::test_rises tests/test_plan.py::test_limit [uses ramp]

        RELATED FILES (unchanged):
        kiln/plan.py [uses cool]
    "#]]
    .assert_eq(&review(&project, Changes::Uncommitted).render());
}

#[test]
fn every_way_to_name_a_change_gives_one_review() {
    let project = kiln();
    project.git(&["checkout", "-qb", "topic"]);
    break_things(&project);
    let (expected, patch) = (review(&project, Changes::Uncommitted), patch_of(&project));
    let same = |changes: Changes| {
        let found = review(&project, changes.clone());
        assert_eq!(
            (&found.changed, &found.uses),
            (&expected.changed, &expected.uses),
            "{changes:?}"
        );
    };
    same(Changes::Patch(patch.clone()));
    same(Changes::Patch(format!("\u{feff}{}", patch.replace('\n', "\r\n"))));
    project.git(&["add", "-A"]);
    same(Changes::Uncommitted);
    project.commit("Break things");
    assert!(!review(&project, Changes::Uncommitted).matched);
    ["main", "main..topic", "main...HEAD", "main topic", "HEAD^!"]
        .map(revisions)
        .into_iter()
        .for_each(same);
    project.git(&["checkout", "-q", "main"]);
    same(Changes::Patch(patch));
    same(revisions("...topic"));
}

#[test]
fn a_use_that_the_change_has_updated_is_not_listed() {
    let project = kiln();
    project.edit("kiln/heat.py", "def ramp(", "def gradient(");
    project.edit(
        "kiln/plan.py",
        "from kiln.heat import cool, ramp",
        "import os\nfrom kiln.heat import cool, gradient",
    );
    let report = review(&project, Changes::Uncommitted);
    assert_eq!(changed(&report)[0], ("kiln/heat.py", "gradient", Status::Renamed));
    let uses: Vec<_> =
        report.uses.iter().map(|usage| (&*usage.file, usage.line, usage.certain)).collect();
    assert_eq!(
        uses,
        [
            ("kiln/plan.py", 6, true),
            ("tests/test_plan.py", 1, true),
            ("tests/test_plan.py", 7, true)
        ]
    );
}

#[test]
fn files_without_lines_to_review_take_one_line_each() {
    let project = kiln();
    for (path, text) in [("Cargo.lock", "a\n"), (".env", "KEY=old_secret\n"), ("logo.png", "\0a")] {
        project.write(path, text);
    }
    project.commit("Add assets");
    for (path, text) in
        [("Cargo.lock", "a\nb\n"), (".env", "KEY=new_secret\n"), ("logo.png", "\0b")]
    {
        project.write(path, text);
    }
    project.edit("kiln/plan.py", "\n", "\r\n");
    std::fs::rename(project.root().join("kiln/road.py"), project.root().join("kiln/lane.py"))
        .unwrap();
    expect![[r#"
        slicegrep: 5 files changed, ~129 tokens

        BROKEN USES of kiln/road.py, which has moved:
        tests/test_plan.py:2: from kiln import road
        tests/test_plan.py:15 test_road: assert road.ramp(1) == 1

        CHANGED (lines not shown):
        .env [holds secrets, so its lines are withheld]
        Cargo.lock [a lock file, generated or vendored, +1 -0]
        kiln/lane.py [renamed from kiln/road.py]
        kiln/plan.py [only its line endings or its encoding differ]
        logo.png [binary]
    "#]]
    .assert_eq(&review(&project, Changes::Uncommitted).render());
    for changes in [Changes::Uncommitted, Changes::Patch(patch_of(&project))] {
        assert!(!review(&project, changes).to_json().contains("_secret"));
    }
}

#[test]
fn a_file_that_usually_changes_along_is_named() {
    let project = kiln();
    for round in 0..3 {
        project.write("kiln/schema.py", format!("FIELDS = {round}\n"));
        project.write("kiln/wire.py", format!("WIDTH = {round}\n"));
        project.commit("Add a field");
    }
    project.write("kiln/schema.py", "FIELDS = 9\n");
    assert_eq!(review(&project, Changes::Uncommitted).related, ["kiln/wire.py"]);
}

#[test]
fn a_patch_that_fits_no_file_shows_its_hunks_and_says_so() {
    let patch =
        "--- a/../elsewhere.py\n+++ b/../elsewhere.py\n@@ -7,2 +7,2 @@\n keep\n-old\n+new\n";
    expect![[r#"
        slicegrep: 1 file changed, ~64 tokens
        NOTE: 1 file on the disk fit neither side of the patch, so only the hunks are shown, without definitions or uses

        ## ../elsewhere.py:8-8 [+1 -1]
        @@ 7
         keep
        -old
        +new
    "#]].assert_eq(&review(&Project::new(KILN), Changes::Patch(patch.into())).render());
}

#[test]
fn what_cannot_be_compared_is_an_error_that_names_its_cause() {
    let (project, plain) = (kiln(), Project::new(KILN));
    let patch = |text: &str| Changes::Patch(format!("--- a/x.py\n+++ b/x.py\n{text}"));
    for (project, changes, cause) in [
        (&plain, Changes::Uncommitted, "not in a git repository"),
        (&project, revisions("main..nowhere"), "no such revision: 'nowhere'"),
        (&project, revisions("--output=written"), "no such revision: '--output=written'"),
        (&project, revisions("HEAD:kiln/heat.py"), "no such revision"),
        (&project, Changes::Patch("some words\n".into()), "names no file"),
        (&project, patch("@@ -1,2 +1,2 @@\n-a\n+b\n"), "fewer lines than it says"),
        (&project, patch("@@ -1 +1 @@\n-a\n+b\n+c\n"), "more lines than it says"),
        (&project, patch("@@ -x +1 @@\n"), "at line 3"),
    ] {
        let error = project.error(".", "", of(changes));
        assert!(error.contains(cause), "{error}");
    }
}

#[test]
fn a_first_commit_and_a_merge_in_progress_are_noted() {
    let project = Project::new("--- a.py\nx = 1");
    project.init();
    let report = review(&project, Changes::Uncommitted);
    assert!(report.matched && report.notes[0].contains("no commit yet"));
    assert!(project.error(".", "", of(revisions("HEAD"))).contains("no commit yet"));
    project.commit("Start");
    for (branch, text) in [("left", "x = 2\n"), ("right", "x = 3\n")] {
        project.git(&["checkout", "-qb", branch, "main"]);
        project.write("a.py", text);
        project.commit(branch);
    }
    git(&project.root(), &["merge", "left"]);
    let text = review(&project, Changes::Uncommitted).render();
    assert!(text.contains("a merge is in progress") && text.contains("+<<<<<<<"), "{text}");
}

#[cfg(unix)]
#[test]
fn nothing_that_the_repository_configures_is_run() {
    let project = kiln();
    project.write(".git/info/attributes", "* filter=spy diff=spy\n");
    // An index that is older than its files makes git read them.
    let index =
        std::fs::File::options().write(true).open(project.root().join(".git/index")).unwrap();
    index.set_modified(std::time::UNIX_EPOCH + std::time::Duration::from_secs(1)).unwrap();
    for key in [
        "filter.spy.clean", "filter.spy.process", "diff.spy.textconv", "diff.external",
        "core.fsmonitor",
    ] {
        project.git(&["config", key, "touch .git/ran; false"]);
    }
    project.edit("kiln/heat.py", "1300", "950");
    assert!(review(&project, Changes::Uncommitted).matched);
    assert!(
        project.search_with("kiln/heat.py#fire", "", |changed| changed.view = View::Log).matched
    );
    assert!(!project.root().join(".git/ran").exists());
    git(&project.root(), &["diff-index", "HEAD"]);
    assert!(project.root().join(".git/ran").exists(), "git alone would have run one");
}

#[test]
fn a_test_that_the_change_removed_or_renamed_is_not_named() {
    let project = kiln();
    project.edit("kiln/heat.py", "def ramp(start, end):", "def ramp(start, end, steps):");
    project.edit("tests/test_plan.py", "test_rises", "test_climbs");
    let tests = review(&project, Changes::Uncommitted).tests;
    let names: Vec<_> = tests.iter().filter_map(|test| test.name.as_deref()).collect();
    assert_eq!(names, ["tests/test_plan.py::TestRamp::test_climbs"]);
}

#[test]
#[cfg(unix)]
fn a_copied_checkout_has_no_change() {
    let project = kiln();
    let link = project.root().join("latest");
    std::os::unix::fs::symlink("kiln", &link).unwrap();
    project.write(".gitattributes", "*.bat eol=crlf\n");
    let write = || {
        project.write("run.bat", "echo\r\n");
        project.write("node_modules/left/index.js", "pad()\n");
    };
    write();
    project.commit("Add the odd files");
    // This forgets the times and inodes, as a copy would change them.
    std::fs::remove_file(project.root().join(".git/index")).unwrap();
    project.git(&["read-tree", "HEAD"]);
    assert_eq!(changed(&review(&project, Changes::Uncommitted)), []);
    std::fs::remove_file(&link).unwrap();
    std::os::unix::fs::symlink("tests", &link).unwrap();
    assert_eq!(
        changed(&review(&project, Changes::Uncommitted)),
        [("latest", "", Status::Modified)]
    );
}

#[test]
fn only_a_patch_that_says_so_renames_a_file() {
    let project = kiln();
    let hunk = "@@ -2 +2 @@\n-    return width\n+    return width + 1\n";
    let of = |header: &str| review(&project, Changes::Patch(format!("{header}\n{hunk}")));
    for header in
        ["--- kiln/road.py.orig\n+++ kiln/road.py", "--- kiln/road.py\n+++ kiln/road.py.new"]
    {
        assert_eq!(changed(&of(header)), [("kiln/road.py", "ramp", Status::Modified)]);
    }
    for (verb, status) in [("copy", Status::Added), ("rename", Status::Renamed)] {
        let header = format!(
            "diff --git a/kiln/road.py b/kiln/lane.py\n{verb} from kiln/road.py\n{verb} to kiln/lane.py\n--- a/kiln/road.py\n+++ b/kiln/lane.py"
        );
        assert_eq!(changed(&of(&header))[0], ("kiln/lane.py", "", status));
    }
}

#[test]
fn a_default_export_of_a_dot_file_is_reviewed() {
    let project =
        Project::new("--- .lint.js\nété();\nexport default function rules(a) {\n  return a;\n}");
    project.commit("Start");
    project.edit(".lint.js", "rules(a)", "rules(a, b)");
    assert_eq!(
        changed(&review(&project, Changes::Uncommitted)),
        [(".lint.js", "rules", Status::Signature)]
    );
}

#[test]
fn a_new_signature_finds_calls_in_docs_and_only_real_tests() {
    let project = Project::new(
        "--- kiln.py
def set_heat(degrees):
    return degrees
--- guide.md
Call `set_heat(900)`.
See set_heat for more.
--- CHANGELOG.md
Added `set_heat()`.
--- tests/conftest.py
import pytest
from kiln import set_heat

@pytest.fixture
def hot():
    return set_heat(9)",
    );
    for n in 0..6 {
        let test = "from kiln import set_heat\n\ndef test_heat():\n    assert set_heat(1) == set_heat(1)\n";
        project.write(format!("tests/test_kiln_{n}.py"), test);
    }
    project.commit("Start");
    project.edit("kiln.py", "(degrees)", "(degrees, minutes)");
    let report = review(&project, Changes::Uncommitted);
    let mentions = report.uses.iter().filter(|usage| usage.kind == crate::UseKind::Text);
    assert_eq!(
        mentions.map(|changed| (&*changed.file, changed.line)).collect::<Vec<_>>(),
        [("guide.md", 1)]
    );
    let tests: Vec<_> = report.tests.iter().map(|test| test.symbol.as_deref()).collect();
    assert_eq!(tests, [Some("test_heat"); 6]);
}

#[test]
fn a_test_that_may_break_goes_before_all_but_the_likeliest() {
    let project = Project::new(
        "--- kiln.py
def heat(degrees):
    return degrees

def cool():
    return 1
--- plan.py
from kiln import heat

def bisque():
    return heat(1000)
--- tests/far/check_plan.py
from plan import bisque

def test_bisque():
    assert bisque()",
    );
    for n in 0..6 {
        let test = "from kiln import cool\n\ndef test_cool():\n    assert cool()\n";
        project.write(format!("tests/test_kiln_{n}.py"), test);
    }
    project.commit("Start");
    project.edit("kiln.py", "(degrees)", "(degrees, minutes)");
    project.edit("kiln.py", "return 1", "return 2");
    let tests = review(&project, Changes::Uncommitted).tests;
    assert_eq!(tests[3].file, "tests/far/check_plan.py");
}
