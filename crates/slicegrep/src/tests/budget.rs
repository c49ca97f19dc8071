//! What a budget and a window keep.

use crate::Boundary;

use super::project::{Project, code, files, functions};

fn numbered(lines: usize, marked: usize) -> String {
    (1..=lines)
        .map(|n| if n == marked { "FIXME now\n".into() } else { format!("row {n}\n") })
        .collect()
}

#[test]
fn a_window_that_is_given_is_exact() {
    let project = Project::new("");
    project.write("a.txt", numbered(200, 90));
    for budget in [0, 500] {
        let report = project.search_with("a.txt", "FIXME", |o| {
            (o.before, o.after, o.budget) = (Some(4), Some(1), budget)
        });
        assert_eq!((report.chunks[0].line_start, report.chunks[0].line_end), (86, 91));
    }
    let raw =
        project.search_with("a.txt", "FIXME", |o| (o.boundary, o.budget) = (Boundary::None, 2000));
    assert_eq!((raw.chunks[0].line_start, raw.chunks[0].line_end), (50, 130));
}

#[test]
fn a_window_that_cannot_fit_shrinks_and_says_so() {
    let project = Project::new("");
    project.write("a.txt", numbered(200, 90));
    let report =
        project.search_with("a.txt", "FIXME", |o| (o.boundary, o.budget) = (Boundary::None, 150));
    assert!(code(&report).contains("FIXME") && report.total_tokens <= 150);
    assert_eq!(report.notes, ["the window was narrowed to fit the budget"]);
}

#[test]
fn a_function_degrades_in_steps() {
    let doc: String =
        (0..60).map(|n| format!("    Paragraph {n} tells a long story about it.\n")).collect();
    let body: String = (0..20).map(|n| format!("    total += weight_{n}\n")).collect();
    let project = Project::new("");
    project.write(
        "a.py",
        format!("def weigh(total):\n    \"\"\"Weighs.\n{doc}    \"\"\"\n{body}    return total\n"),
    );
    let holds = |budget| {
        let code = code(&project.search("weigh\\b", budget));
        ["def weigh", "return total", "Paragraph 59"].map(|text| code.contains(text))
    };
    assert_eq!(holds(2000), [true, true, true]);
    assert_eq!(holds(350), [true, true, false]);
    assert_eq!(holds(100), [true, false, false]);
}

#[test]
fn a_large_class_shows_its_members() {
    let body: String = (0..30).map(|n| format!("        self.slot_{n} = {n}\n")).collect();
    let methods: String =
        ["open", "flush", "close"].map(|name| format!("    def {name}(self):\n{body}\n")).concat();
    let project = Project::new("");
    project.write("a.py", format!("class Pool:\n{methods}"));
    let code = code(&project.search("Pool", 200));
    assert!(
        ["class Pool", "def open", "def flush", "def close"].iter().all(|line| code.contains(line)),
        "{code}"
    );
}

#[test]
fn a_budget_too_small_for_anything_gives_the_verdict_and_a_pointer() {
    let project = Project::new("--- a.py\ndef goal():\n    pass");
    let text = project.search("goal", 5).render();
    let lines: Vec<&str> = text.lines().filter(|line| !line.is_empty()).collect();
    assert!(
        lines.len() == 2
            && lines[0].starts_with("slicegrep: 0 slices")
            && lines[1].ends_with("a.py:1-2"),
        "{text}"
    );
}

#[test]
fn one_hot_file_leaves_room_for_others() {
    let project = Project::new("--- cold.py\ndef other():\n    return send(1)");
    project.write(
        "a_hot.py",
        functions("job", 80, "send(amount) + send(tax)").replace("\n\n", "\n\n\n\n\n\n\n\n"),
    );
    assert!(files(&project.search("send", 500)).contains(&"cold.py"));
}

#[test]
fn a_very_long_line_is_an_excerpt_around_its_match() {
    let project = Project::new("");
    project.write("app.js", format!("{}goal{}", "é".repeat(30_000), "界".repeat(30_000)));
    let report = project.search("goal", 300);
    let chunk = &report.chunks[0];
    assert!(
        chunk.line_cut
            && chunk.code.starts_with("[…29960 chars…]é")
            && chunk.code.contains("égoal界")
    );
    assert!(report.total_tokens <= 300);
}
