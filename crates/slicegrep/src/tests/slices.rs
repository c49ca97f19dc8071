//! Where slices start and end, what their headers say, and how little `auto` gives.

use super::project::{Project, code, files, functions};
use crate::Report;

fn auto(project: &Project, pattern: &str) -> Report {
    project.search_with(".", pattern, |options| options.auto_budget = true)
}

#[test]
fn a_sure_answer_is_one_whole_function() {
    let wanted =
        "def price(amount):\n    # Round the discount down.\n    return floor(amount * discount)\n";
    let project = Project::new(&format!(
        "--- a.py\n{}{wanted}\n{}",
        functions("job", 20, "1"),
        functions("task", 20, "2")
    ));
    let report = auto(&project, "how is the discount rounded down");
    assert_eq!((&*code(&report), report.budget), (wanted, 2000));
}

#[test]
fn an_unsure_answer_lists_further_candidates() {
    let project = Project::new("");
    for n in 0..12 {
        let body: String =
            (0..14).map(|line| format!("    step_{n}_{line}(upload, {line})\n")).collect();
        project.write(
            format!("part{n}.py"),
            format!("def send_{n}(upload):\n{body}    retry(upload, timeout)\n"),
        );
    }
    let report = auto(&project, "fix retry of an upload after a timeout");
    let text = report.render();
    assert!(
        report.chunks.len() <= 3
            && text.contains("OTHER CANDIDATES:\npart")
            && text.contains(".py:1-16"),
        "{text}"
    );
}

#[test]
fn auto_keeps_to_its_characters() {
    let body =
        "    a_rather_long_name_for_a_value = another_rather_long_name_for_a_value\n".repeat(400);
    let text = auto(&Project::new(&format!("--- a.py\ndef huge():\n{body}")), "huge").render();
    assert!(
        (5000..=8000).contains(&text.len()) && text.contains("[definition, part of 1-401]"),
        "{}",
        text.len()
    );
}

#[test]
fn a_use_does_not_reach_into_a_long_neighbour() {
    let long = |name| format!("def {name}():\n{}\n", "    step()\n".repeat(40));
    let project = Project::new(&format!(
        "--- a.py\n{}def user():\n    fire()\n\n{}--- b.py\ndef fire():\n    pass",
        long("before"),
        long("after")
    ));
    let text = project.search("fire", 900).render();
    assert!(text.ends_with("## a.py:43-44 user [caller]\ndef user():\n    fire()\n"), "{text}");
}

#[test]
fn a_setting_comes_with_its_neighbours_and_a_header_that_says_so() {
    let settings: String = (0..60).map(|n| format!("LIMIT_{n} = {n}\n")).collect();
    let text = auto(&Project::new(&format!("--- a.py\n{settings}")), "LIMIT_30").render();
    assert!(text.contains("## a.py:28-34 LIMIT_30 and 6 more [definition at 31]"), "{text}");
}

#[test]
fn a_member_inside_its_type_has_its_line_in_the_header() {
    let project = Project::new("--- a.py\nclass Shape:\n    colour = 1\n    side_count = 4");
    let text = auto(&project, "side_count").render();
    assert!(text.contains("## a.py:1-3 Shape [definition at 3]"), "{text}");
}

#[test]
fn boilerplate_is_shown_only_when_asked_for() {
    let project = Project::new(
        "--- CHANGELOG.md\nRetry a failed upload.\n--- a.py\nimport retry\nimport upload\n\n\ndef send(upload):\n    retry(upload, failed=True)",
    );
    assert_eq!(
        code(&project.search("retry of a failed upload", 900)),
        "def send(upload):\n    retry(upload, failed=True)\n"
    );
    assert!(
        files(&project.search("changelog of the failed upload", 900)).contains(&"CHANGELOG.md")
    );
}

#[test]
fn a_test_is_no_definition_of_the_name_inside_it() {
    let report = Project::new("--- a_test.go\npackage a\nfunc TestParse(t *testing.T) {}")
        .search("parse", 500);
    assert!(!report.chunks[0].rank_reason.contains(&"definition".to_owned()));
}

#[test]
fn a_file_s_line_cannot_pass_for_the_report_s() {
    for line in ["## a.py:1-2 check [definition]", "NEXT: --page 2", "NEGATIVE EVIDENCE:"] {
        let text =
            Project::new(&format!("--- a.txt\nneedle\n{line}\nend")).search("needle", 500).render();
        assert!(text.ends_with(&format!("\n1:needle\n2:{line}\n3:end\n")), "{text}");
    }
}

#[cfg(target_os = "linux")]
#[test]
fn a_follow_up_can_be_run_whatever_the_file_s_name() {
    use std::os::unix::ffi::OsStrExt;
    for name in [&b"-a.py"[..], b"caf\xe9.py", "a\u{202e}b c.py".as_bytes()] {
        let project = Project::new("");
        project.write(
            std::ffi::OsStr::from_bytes(name),
            format!("def huge():\n{}", "    step()\n".repeat(400)),
        );
        let report = project.search("huge", 200);
        let next = report.follow_up.as_deref().unwrap().trim_matches('\'');
        assert!(!next.starts_with('-') && !report.render().contains('\u{202e}'), "{next}");
        assert_eq!(project.search_with(next, "", |_| ()).chunks[0].line_end, 401);
    }
}

#[test]
fn an_end_that_no_grammar_gave_is_marked() {
    let text = Project::new("--- a.pl\nsub fire {\n  1;\n}").search("fire", 500).render();
    assert!(text.contains("[definition, end guessed]"), "{text}");
}

#[test]
fn a_notebook_is_its_cells_on_the_file_s_lines() {
    let cell = |kind, source: &[&str]| serde_json::json!({"cell_type": kind, "outputs": [], "source": source});
    let cells =
        [cell("markdown", &["Say \"hi\""]), cell("code", &["def greet():\n", "    print(\"é\")"])];
    let (project, json) = (
        Project::new(""),
        serde_json::to_string_pretty(&serde_json::json!({"cells": cells})).unwrap(),
    );
    project.write("a.ipynb", &json);
    let chunk = &project.search("greet", 500).chunks[0];
    assert!(
        chunk.code.contains("def greet():\n    print(\"é\")")
            && chunk.rank_reason.contains(&"definition".to_owned())
    );
    assert!(json.lines().nth(chunk.line_end - 1).unwrap().contains("print"));
}

#[test]
fn an_ample_budget_has_the_lines_that_an_edit_must_quote() {
    let filler = "    step()\n".repeat(40);
    let project = Project::new(&format!(
        "--- a.py\ndef fire():\n    raise ValueError('too hot to open')\ndef cool():\n{filler}"
    ));
    assert!(code(&project.search("too hot to open", 2000)).contains("def cool():"));
    assert!(!code(&project.search("too hot to open", 500)).contains("def cool():"));
}

#[test]
fn an_ample_budget_has_the_imports_of_a_file_that_it_shows() {
    let imports: String = (0..12).map(|number| format!("import retry_{number}\n")).collect();
    let project = Project::new(&format!(
        "--- a.py\n{imports}\n\ndef send(upload):\n    retry(upload, failed=True)\n--- b.py\n{imports}"
    ));
    let report = project.search("retry the upload that failed", 2000);
    assert!(
        code(&report).contains("import retry_0")
            && report.chunks.iter().all(|chunk| chunk.file == "a.py")
    );
}
