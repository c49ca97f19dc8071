//! grep's answers: lines, parts and counts, and its ways of matching.

use super::project::{Project, SHOP, code, functions};
use crate::{Options, Report, View};

fn places(report: &Report) -> Vec<(String, usize)> {
    report.chunks.iter().map(|chunk| (chunk.file.clone(), chunk.line_start)).collect()
}

#[test]
fn lines_stand_under_their_file_and_definition() {
    let report = Project::new(SHOP)
        .search_with("shop/cart.py", "total|class", |options| options.view = View::Lines);
    let rows = "## shop/cart.py\n1: class Cart:\n4 Cart.checkout: total = sum(self.prices)\n 5: return charge_card(total, dry_run)\n8: class Kiosk:\n";
    assert!(report.render().ends_with(rows), "{}", report.render());
}

#[test]
fn the_pages_together_hold_every_line_once() {
    let project = Project::new("");
    (0..7).for_each(|n| project.write(format!("{n}.py"), functions("job", 9, "rate + rate")));
    for view in [View::Lines, View::OnlyMatching] {
        let page = |page, budget| {
            project.search_with(".", "rate", |options| {
                (options.view, options.page, options.budget) = (view, page, budget)
            })
        };
        let (mut all, mut next) = (Vec::new(), Some(1));
        while let Some(report) = next.map(|number| page(number, 200)) {
            assert!(
                report.total_tokens <= 200
                    && report.render().contains("NOT SHOWN") == report.next_page.is_some()
            );
            all.extend(places(&report));
            next = report.next_page;
        }
        assert_eq!((all.len() % 63, all), (0, places(&page(1, 0))));
    }
}

#[test]
fn each_way_of_matching_picks_its_lines() {
    let project = Project::new("--- a.txt\nfire\nFire pit\nash\nfire\n  out");
    type Setting = fn(&mut Options);
    let cases: [(&str, Setting, &[usize]); 10] = [
        ("fire", |options| options.whole_line = true, &[1, 4]),
        ("Fire", |options| options.smart_case = true, &[2]),
        (r"fire\W", |options| options.smart_case = true, &[2]),
        ("fire", |options| options.invert_match = true, &[3, 5]),
        ("fire", |options| options.max_count = Some(2), &[1, 2]),
        (r"fire\s+out", |options| options.multiline = true, &[4, 5]),
        (r"pit\nash", |_| (), &[2, 3]),
        ("fire\nout", |options| options.fixed_strings = true, &[4, 5]),
        (r"pit\|ash", |_| (), &[2, 3]),
        ("pit|ash|", |_| (), &[2, 3]),
    ];
    for (pattern, adjust, expected) in cases {
        let report = project.search_with(".", pattern, |options| {
            options.view = View::Lines;
            adjust(options);
        });
        assert_eq!(
            report.chunks.iter().map(|chunk| chunk.line_start).collect::<Vec<_>>(),
            expected,
            "{pattern}"
        );
        assert_eq!(report.total_matches, expected.len(), "{pattern}");
    }
}

#[test]
fn an_escaped_bar_that_is_read_as_or_is_noted() {
    let project = Project::new("--- a.txt\nfire\nash|dust\nsoot");
    for view in [View::Slices, View::Lines, View::Counts, View::Files] {
        let notes =
            |pattern| project.search_with(".", pattern, |options| options.view = view).notes;
        for pattern in [r"fire\|soot", r"(?:fire\|coal)", r"\(fire\|coal\)"] {
            assert_eq!(notes(pattern), [r"\| was read as 'or', as in grep"], "{pattern}");
        }
        assert_eq!(notes(r"ash\|dust"), [""; 0]);
    }
}

#[test]
fn counts_are_by_file() {
    let report =
        Project::new(SHOP).search_with("shop", "total", |options| options.view = View::Counts);
    assert_eq!(report.render_apart().0, "shop/billing.py:4\nshop/cart.py:2\n");
}

#[test]
fn tests_can_be_left_out_and_are_counted() {
    let project = Project::new(
        "--- a.rs\nfn fire() {}\n#[cfg(test)]\nmod tests {\n    fn hot() { fire() }\n}\n--- tests/b.rs\nfn cold() { fire() }",
    );
    for view in [View::Slices, View::Lines] {
        let report = project
            .search_with(".", "fire", |options| (options.view, options.no_tests) = (view, true));
        assert_eq!(
            (&*code(&report), &*report.notes[0]),
            ("fn fire() {}\n", "2 matches in tests left out")
        );
    }
    let report = project.search_with(".", "cold", |options| options.no_tests = true);
    assert_eq!(report.negative_evidence[0], "Pattern 'cold' not found in . outside tests");
}

#[test]
fn a_carriage_return_is_found_when_asked_for_and_a_slice_says_that_it_had_one() {
    let project = Project::new("--- plain.txt\nneedle");
    project.write("windows.txt", "needle\r\n");
    assert_eq!(places(&project.search(r"\r$", 0)), [("windows.txt".to_owned(), 1)]);
    let text = project.search_with("windows.txt", "needle", |_| ()).render();
    assert!(text.ends_with("[match, CRLF]\nneedle\n"), "{text}");
}

#[test]
fn many_words_match_as_few_do() {
    let project = Project::new("--- a.txt\nWord3 word12\n\u{212a}iln\nnothing\nx-y");
    let words: String = (0..60).map(|n| format!("word{n}|")).collect();
    let report =
        project.search_with(".", &(words + r"kiln|x\-y"), |options| options.view = View::Lines);
    let found: Vec<_> = report.chunks.iter().map(|chunk| chunk.patterns.join(" ")).collect();
    assert_eq!(found, ["word1 word3 word12", "kiln", r"x\-y"]);
}

#[test]
fn bare_carriage_returns_are_named() {
    let project = Project::new("--- a.py\ndef fire():\r    pass\rdef cool():\r    pass");
    let mut options = project.options(500);
    for (view, pattern) in [(View::Slices, "cool"), (View::Outline, "")] {
        options.view = view;
        let notes = crate::search("a.py", pattern, &options).unwrap().notes;
        assert!(
            notes[0].starts_with("a.py ends its lines with a bare carriage return"),
            "{notes:?}"
        );
    }
}
