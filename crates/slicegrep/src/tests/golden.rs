//! The order of the best slices on a fixed project, so that a change of quality shows in a diff.
//! `UPDATE_EXPECT=1` rewrites it.

use expect_test::expect_file;

use super::project::Project;

const QUERIES: &[&str] = &[
    "renew",
    "class Loan",
    "Catalog.search",
    "late_fe",
    "fee|overdue|days",
    "hold|queue|notify",
    "how is the late fee calculated",
    "where are members notified",
    "what stops a loan from being renewed",
    "fix search ignoring the case of titles",
    "member 12 has reached the limit of 5 loans",
    "Renewing crashes\n  File \"/srv/library/loans.py\", line 30, in renew\nTypeError: bad operand",
];

#[test]
fn the_best_slices_keep_their_order() {
    let project = Project::new(include_str!("golden/project.txt"));
    let mut rankings = String::new();
    for query in QUERIES {
        rankings += &format!("{query:?}\n");
        for chunk in project.search(query, 400).chunks.iter().take(3) {
            let symbol = chunk.symbol.as_deref().unwrap_or("-");
            rankings +=
                &format!("  {}:{}-{} {symbol}\n", chunk.file, chunk.line_start, chunk.line_end);
        }
    }
    expect_file!["golden/rankings.txt"].assert_eq(&rankings);
}
