//! What the report says is absent or left out.

use crate::Why;

use super::project::{Project, SHOP, functions};

#[test]
fn an_absent_name_is_not_found_in_the_path_as_typed() {
    let report = Project::new(SHOP).search_with("shop/", "load_coupons", |o| o.budget = 500);
    assert!(!report.matched && report.chunks.is_empty());
    assert_eq!(
        report.negative_evidence,
        [
            "Pattern 'load_coupons' not found in shop/",
            "No definition found for 'load_coupons' in shop/"
        ]
    );
}

#[test]
fn one_absent_alternative_is_named() {
    for pattern in ["charge_card|old_api", "total|old_api"] {
        let report = Project::new(SHOP).search(pattern, 500);
        assert!(report.matched);
        assert_eq!(report.negative_evidence[0], "Pattern 'old_api' not found in .");
    }
}

#[test]
fn a_name_that_is_only_used_has_no_definition() {
    let project = Project::new(SHOP);
    assert_eq!(
        project.search("Gateway", 500).negative_evidence,
        ["No definition found for 'Gateway' in ."]
    );
    assert_eq!(
        project.search("total", 500).negative_evidence,
        [""; 0],
        "a local variable is defined"
    );
}

#[test]
fn a_definition_among_many_users_is_not_denied() {
    let project = Project::new("--- z/last.go\npackage z\n\nconst (\n\tFirst = iota\n\tSecond\n)");
    for n in 0..40 {
        project
            .write(format!("a{n}.go"), format!("package a\n\nfunc f{n}() {{ show(z.Second) }}\n"));
    }
    let report = project.search("Second", 300);
    assert_eq!(
        (report.chunks[0].file.as_str(), &report.negative_evidence[..]),
        ("z/last.go", &[][..])
    );
}

#[test]
fn what_the_budget_cuts_is_not_called_absent() {
    let project = Project::new("");
    project.write("a.py", functions("step", 300, "amount"));
    let names: Vec<String> = (0..300).step_by(15).map(|n| format!(r"step_{n}\(")).collect();
    let report = project.search(&names.join("|"), 220);
    assert!(
        report.coverage < 1.0 && report.omitted.iter().all(|omitted| omitted.why == Why::Budget)
    );
    assert!(
        report
            .negative_evidence
            .iter()
            .all(|line| line.contains("is in . but outside the budget: a.py:"))
    );
    assert_eq!(
        report.negative_evidence.len()
            + report.chunks.iter().map(|chunk| chunk.matches).sum::<usize>(),
        20
    );
}

#[test]
fn a_question_names_the_words_that_occur_nowhere() {
    let report = Project::new(SHOP).search("where is the custom invoice total charged", 500);
    assert!(report.matched);
    assert_eq!(
        report.negative_evidence,
        ["Words not found in .: 'invoice'"],
        "'custom' is in 'customer'"
    );
}

#[test]
fn an_absence_excepts_what_was_over_a_limit() {
    let project = Project::new("");
    project.write("a.js", "var a=needle;".repeat(6000));
    let report = project.search("(?<==)needle", 500);
    assert_eq!(
        report.negative_evidence[0],
        "Pattern '(?<==)needle' not found in ., apart from 1 path that could not be searched"
    );
}

#[test]
fn a_regex_nested_too_deep_is_refused_and_not_taken_for_text() {
    let project = Project::new("--- a.txt\na");
    for depth in [250, 5000] {
        let pattern = format!("{}a{}", "(".repeat(depth), ")".repeat(depth));
        assert!(
            crate::search(".", &pattern, &project.options(0))
                .unwrap_err()
                .to_string()
                .contains("nested")
        );
    }
}
