//! Later pages, and the ranked files alone.

use std::collections::BTreeSet;

use crate::{Report, View};

use super::project::Project;

fn project() -> Project {
    let project = Project::new("");
    for file in 0..30 {
        let function = |n| {
            format!(
                "def job_{file}_{n}(order):\n    a_{n} = {file}\n    b_{file} = {n}\n    return tax_rate(order, {file}{n})\n\n\n"
            )
        };
        project.write(format!("f{file}.py"), (0..file % 4 + 1).map(function).collect::<String>());
    }
    project
}

/// Follows each report's last line.
fn pages(project: &Project, pattern: &str, view: View, budget: usize) -> Vec<Report> {
    let ask = |page| {
        project.search_with(".", pattern, |o| (o.page, o.view, o.budget) = (page, view, budget))
    };
    let next = |report: &Report| {
        assert!(report.total_tokens <= budget);
        assert_eq!(
            report.next_page.is_some(),
            report.render().lines().last().unwrap().contains("--page")
        );
        report.next_page.map(ask)
    };
    std::iter::successors(Some(ask(1)), next).collect()
}

#[test]
fn pages_repeat_no_line_and_those_of_a_look_up_show_every_match() {
    let project = project();
    for pattern in ["tax_rate", "order|tax", "the tax rate of an order"] {
        let (pages, mut seen, mut calls) =
            (pages(&project, pattern, View::Slices, 700), BTreeSet::new(), 0);
        for chunk in pages.iter().flat_map(|page| &page.chunks) {
            assert!(
                (chunk.line_start..=chunk.line_end).all(|line| seen.insert((&chunk.file, line))),
                "{pattern}: {chunk:?}"
            );
            calls += chunk.code.matches("tax_rate").count();
        }
        assert!(pages.len() > 3 && calls == 73, "{pattern}: {calls} in {} pages", pages.len());
    }
}

#[test]
fn pages_go_on_to_files_that_the_first_did_not_read() {
    let project = Project::new("");
    (0..120).for_each(|n| project.write(format!("{n}.py"), format!("widget({n})\n")));
    for pattern in ["widget", "widget|absent"] {
        let pages = pages(&project, pattern, View::Slices, 600);
        assert_eq!(pages.iter().map(|page| page.chunks.len()).sum::<usize>(), 120, "{pattern}");
        assert!(pages.iter().all(|page| !page.chunks.is_empty()));
    }
}

#[test]
fn a_page_past_the_end_says_so() {
    let report = project().search_with(".", "job_0_0", |o| (o.page, o.budget) = (3, 500));
    assert!(report.chunks.is_empty() && report.next_page.is_none());
    assert_eq!(report.notes, ["page 1 was the last"]);
    assert!(!report.render().contains("outside the budget"));
}

#[test]
fn a_definition_that_was_cut_is_the_follow_up() {
    let project = Project::new("");
    project.write(
        "a.py",
        format!(
            "def run():\n{}",
            (2..=200).map(|n| format!("    step_{n} = {n}\n")).collect::<String>()
        ),
    );
    let report = project.search("run", 200);
    assert!(
        report.render().ends_with(&format!("NEXT: a.py:{}-200\n", report.chunks[0].line_end + 1)),
        "{}",
        report.render()
    );
}

#[test]
fn the_files_alone_are_ranked_and_all_listed() {
    let project = project();
    project.write("rates.py", "def tax_rate(order, n):\n    return n\n");
    let pages = pages(&project, "tax_rate", View::Files, 100);
    let files: Vec<&String> = pages.iter().flat_map(|page| &page.files).collect();
    assert!(pages.len() > 1 && pages[0].chunks.is_empty() && files[0] == "rates.py");
    assert_eq!((files.len(), BTreeSet::from_iter(&files).len()), (31, 31));
}
