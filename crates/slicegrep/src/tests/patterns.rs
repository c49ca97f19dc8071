//! How a pattern is read.

use crate::{Error, Options};

use super::project::{Project, code};

fn matching_lines(text: &str, pattern: &str, adjust: fn(&mut Options)) -> String {
    let project = Project::new("");
    project.write("a.txt", text);
    code(&project.search_with("a.txt", pattern, |options| {
        (options.before, options.after) = (Some(0), Some(0));
        adjust(options);
    }))
}

#[test]
fn code_that_is_typed_as_it_stands_finds_itself() {
    let project = Project::new("--- a.c\nx = rows[2] || rank(x);\nputs(\"hi\\n\");\nscore(y);");
    for typed in ["rows[2]", "rank(", "rows[2] || rank(x)", r#"puts("hi\n")"#, "rank(|score("] {
        let report = project.search(typed, 0);
        assert!(report.matched && !report.render().contains("not found"), "{typed}");
        assert!(report.notes[0].ends_with("was searched literally, not as a regex"), "{typed}");
    }
    assert_eq!(project.search(r"rows\[\d]", 0).notes, [""; 0]);
}

#[test]
fn a_long_regex_that_is_absent_is_not_found_rather_than_asked() {
    let project = Project::new("--- a.py\ndef charge(card, cents, currency):\n    return card");
    for regex in [
        r"def charge\(card, cents, currency, note, retries, delay, limit\)",
        r"^def charge with card cents currency note retries delay",
        r"(?:refund the card|charge the card twice|cents in another currency)",
        r"charge .* card .* cents .* currency .* note",
    ] {
        let report = project.search(regex, 0);
        assert!(!report.matched && report.render().contains("not found"), "{regex}");
    }
    let sentence = r"charge should accept a card number that matches \d as well as \w in cents";
    assert!(project.search(sentence, 0).matched);
}

#[test]
fn look_around_and_back_references_work() {
    assert_eq!(matching_lines("cost: 10\nsize: 10\n", r"(?<=COST: )\d+", |_| ()), "cost: 10\n");
    assert_eq!(matching_lines("to be\nthe the\n", r"\b(\w+) \1\b", |_| ()), "the the\n");
    assert_eq!(matching_lines("aa\nab\nbb\n", r"(a)\1|(b)\2", |_| ()), "aa\nbb\n");
}

#[test]
fn no_pattern_hangs() {
    let project = Project::new("");
    project.write("a.txt", "x".repeat(300) + "!y\n");
    assert!(!project.search("(x+)+$", 0).matched);
    let gave_up = project.search(r"(x+)+\1(?=y)", 0);
    assert_eq!((gave_up.skipped.over_limit, gave_up.files_searched), (1, 0));
    assert!(gave_up.negative_evidence.contains(&"Not searched: 1 over a limit".to_owned()));
}

#[test]
fn grep_habits_narrow_the_match() {
    let text = "Cat\ncat\nconcat\nc.t\n";
    assert_eq!(matching_lines(text, "Cat", |o| o.case_sensitive = true), "Cat\n");
    assert_eq!(matching_lines(text, "cat", |o| o.whole_word = true), "Cat\ncat\n");
    assert_eq!(matching_lines(text, "c.t", |o| o.fixed_strings = true), "c.t\n");
    assert_eq!(matching_lines(text, "(?-i)zebra|Cat", |_| ()), "Cat\n");
    assert_eq!(matching_lines(text, r"\Aconcat\z", |_| ()), "concat\n");
}

#[test]
fn accents_match_composed_or_not() {
    for pattern in ["café", "cafe\u{301}"] {
        assert_eq!(
            matching_lines("CAFÉ\ncafe\u{301}\ncafe\n", pattern, |_| ()),
            "CAFÉ\ncafe\u{301}\n"
        );
    }
}

#[test]
fn unusable_patterns_are_refused_with_the_reason() {
    let project = Project::new("--- a.txt\nx");
    let many: Vec<String> = (0..1001).map(|n| format!("w{n}")).collect();
    for (pattern, reason) in
        [("", "empty"), (r"(\w{900}){900}", "16 MB"), (&many.join("|"), "1000 alternatives")]
    {
        let error = crate::search(".", pattern, &project.options(0)).unwrap_err();
        assert!(
            matches!(error, Error::InvalidPattern(_)) && error.to_string().contains(reason),
            "{error}"
        );
    }
}

#[test]
fn a_pattern_on_most_lines_is_counted_exactly() {
    let (dense, sparse) = ("bee\n".repeat(40) + "fly\n" + "BEE\n", "fly\n".repeat(30) + "bee\n");
    let project = Project::new(&format!("--- dense.txt\n{dense}--- sparse.txt\n{sparse}"));
    for pattern in ["e", "^b.e$"] {
        let report =
            project.search_with(".", pattern, |options| options.view = crate::View::Counts);
        assert_eq!(report.counts.iter().map(|file| file.count).collect::<Vec<_>>(), [41, 1]);
    }
}
