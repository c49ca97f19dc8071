//! Reading back a place that a report printed.

use crate::Report;

use super::project::{Project, SHOP, code, functions};

fn read(project: &Project, location: &str, budget: usize) -> Report {
    project.search_with(location, "", |options| options.budget = budget)
}

fn lines(report: &Report) -> Vec<(usize, usize)> {
    report.chunks.iter().map(|chunk| (chunk.line_start, chunk.line_end)).collect()
}

#[test]
fn each_form_gives_its_lines() {
    let project = Project::new(SHOP);
    for (spot, expected) in [
        (":2-4", &[(2, 4)][..]),
        (":9-99", &[(9, 10)]),
        (":4", &[(2, 5)]),
        (":4:17", &[(2, 5)]),
        (":1", &[(1, 5)]),
        ("#L3-L4", &[(3, 4)]),
        ("#Kiosk.checkout", &[(9, 10)]),
        ("#kiosk::checkout", &[(9, 10)]),
        ("#checkout", &[(2, 5), (9, 10)]),
    ] {
        let report = read(&project, &format!("shop/cart.py{spot}"), 500);
        assert!(report.matched && lines(&report) == expected, "{spot}: {}", report.render());
    }
}

#[test]
fn every_slice_of_a_search_reads_back_the_same() {
    let project = Project::new(SHOP);
    let chunks = project.search("charge_card", 500).chunks;
    assert!(chunks.len() > 2);
    for chunk in chunks {
        let by_lines =
            read(&project, &format!("{}:{}-{}", chunk.file, chunk.line_start, chunk.line_end), 0);
        assert_eq!(by_lines.chunks[0].code, chunk.code);
        assert!(read(&project, &format!("{}#{}", chunk.file, chunk.symbol.unwrap()), 0).matched);
    }
}

#[test]
fn a_real_name_with_a_colon_wins() {
    let project = Project::new("--- a.py\nplain\n--- a.py:1\ncolon\n--- b#c:2.txt\nmarks");
    assert!(project.search_with("a.py:1", "colon", |_| {}).matched);
    assert_eq!(code(&read(&project, "a.py:1:1-1", 0)), "colon\n");
    assert_eq!(code(&read(&project, "b#c:2.txt:1", 0)), "marks\n");
}

#[test]
fn what_does_not_fit_is_named_until_all_is_read() {
    let (project, text) = (Project::new(""), functions("job", 60, "amount"));
    project.write("jobs.py", &text);
    let (mut next, mut all) = (Some("jobs.py:1-999".to_owned()), String::new());
    while let Some(location) = next {
        let report = read(&project, &location, 200);
        assert!(report.total_tokens <= 200 && report.chunks.len() == 1);
        all += &code(&report);
        next = report.render().lines().last().unwrap().strip_prefix("NEXT: ").map(str::to_owned);
    }
    assert_eq!(all, text);
}

#[test]
fn the_line_is_shown_when_its_definition_is_too_long_or_its_file_huge() {
    let project = Project::new("");
    let body =
        |lines| (2..lines).map(|n| format!("    step_number_{n} = {n}\n")).collect::<String>();
    project.write("long.py", format!("def run():\n{}", body(900)));
    project.write("huge.py", format!("def run():\n{}def last():\n    pass\n", body(160_000)));
    assert!(code(&read(&project, "long.py:700", 150)).contains("step_number_700 ="));
    assert_eq!(
        code(&read(&project, "huge.py:150000-150000", 150)),
        "    step_number_150000 = 150000\n"
    );
    assert_eq!(lines(&read(&project, "huge.py#last", 150)), [(160_000, 160_001)]);
}

#[test]
fn a_wrong_location_names_its_cause() {
    let project = Project::new(&format!("{SHOP}--- .env\nKEY=1"));
    let absent = read(&project, "shop/cart.py#Cart.chekout", 0);
    assert!(!absent.matched && absent.negative_evidence[0].starts_with("No definition found"));
    assert_eq!(absent.notes, ["did you mean shop/cart.py#Cart.checkout?"]);
    let mut options = project.options(0);
    options.guarded = true;
    for (path, pattern, cause) in [
        ("shop/cart.py:11", "", "has 10 lines"),
        ("shop/cart.py:0", "", "counted from 1"),
        ("shop/cart.py:5-2", "", "the lower first"),
        ("shop/cart.py:2", "total", "without a pattern"),
        ("shop:2", "", "is a folder"),
        ("shop/carts.py:2", "", "'shop/carts.py'"),
        (".env:1", "", "withheld"),
    ] {
        let error = crate::search(path, pattern, &options).unwrap_err().to_string();
        assert!(error.contains(cause), "{path}: {error}");
    }
}

#[test]
fn a_long_line_is_whole_if_the_budget_allows() {
    let (project, line) = (Project::new(""), format!("text = '{}'\n", "word ".repeat(300)));
    project.write("a.py", &line);
    assert_eq!(code(&read(&project, "a.py:1-1", 2000)), line);
    let cut = read(&project, "a.py:1-1", 200);
    assert!(cut.chunks[0].line_cut && cut.notes[0].contains("excerpt"));
    assert_eq!(read(&project, "a.py:1-1", 20).follow_up.unwrap(), "--budget 500");
}

#[test]
fn a_name_that_the_outline_lacks_is_not_denied_if_a_line_may_bind_it() {
    let project = Project::new("--- a.py\ndef setup(self):\n    self.limit = 3");
    let report = read(&project, "a.py#limit", 0);
    assert!(report.negative_evidence.is_empty() && code(&report).contains("self.limit = 3"));
    assert!(
        !project
            .search("class limit", 0)
            .negative_evidence
            .iter()
            .any(|line| line.starts_with("No definition"))
    );
}
