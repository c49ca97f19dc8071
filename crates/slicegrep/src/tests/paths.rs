//! Several paths in one call.

use super::project::{Project, SHOP, sorted_files};

#[test]
fn paths_are_ranked_together_and_a_file_counts_once() {
    let project = Project::new(&format!("{SHOP}--- other/a.py\ncharge_card()"));
    let further = ["shop", "./shop/billing.py", "shop/../tests"].map(Into::into).to_vec();
    let report =
        project.search_with("tests", "charge_card|zebra", |o| (o.paths, o.budget) = (further, 900));
    assert_eq!(sorted_files(&report), ["shop/billing.py", "shop/cart.py", "tests/test_billing.py"]);
    assert_eq!((report.files_searched, report.total_matches), (3, 3));
    assert!(report.negative_evidence[0].starts_with("Pattern 'zebra' not found in tests, shop, "));
}

#[test]
fn each_path_keeps_its_own_rules() {
    let project = Project::new("--- a/.env\nKEY=1\n--- b/.env\nKEY=2\n--- node_modules/x.js\nKEY");
    let mut options = project.options(0);
    options.paths = vec!["b/.env".into(), "node_modules".into()];
    let report = crate::search("a", "KEY", &options).unwrap();
    assert_eq!(
        (sorted_files(&report), &*report.withheld[0].file),
        (vec!["b/.env", "node_modules/x.js"], "a/.env")
    );
    options.allowed_roots = vec![project.root().join("a")];
    assert!(matches!(crate::search("a", "KEY", &options), Err(crate::Error::OutsideRoots(_))));
}

#[test]
fn a_named_file_is_searched_even_if_its_folder_came_first() {
    let project = Project::new("--- d/a.bin\n\0needle");
    let report = project.search_with("d", "needle", |o| o.paths = vec!["d/a.bin".into()]);
    assert_eq!((report.matched, report.skipped.binary), (true, 0));
}

#[test]
fn an_error_does_not_tell_what_exists_outside_the_roots() {
    let project = Project::new("--- inside/a.py\nx\n--- there.txt\nx");
    let mut options = project.options(0);
    options.allowed_roots = vec![project.root().join("inside")];
    let error = |pattern| crate::search("inside/none", pattern, &options).unwrap_err().to_string();
    assert_eq!(error("there.txt"), error("not-there.txt"));
}
