//! A list of guessed names, and a listing of lines that is too long for one page.

use super::project::{Project, code};
use crate::{Report, View};

fn project(handlers: usize) -> Project {
    let events: String = (0..handlers)
        .map(|n| format!("def handle_{n}(event):\n    return send_event(event, priority={n})\n"))
        .collect();
    Project::new(&format!(
        "--- app/events.py\n{events}--- zone/kiln.py\ndef cool_down(kiln):\n    kiln.open_vent()\n    return kiln"
    ))
}

fn search(project: &Project, view: View, page: usize) -> Report {
    project.search_with(".", "send_event|cool_down", |options| {
        (options.auto_budget, options.view, options.page) = (true, view, page)
    })
}

#[test]
fn a_list_opens_the_likeliest_place_and_has_every_other_match() {
    let report = search(&project(30), View::Slices, 1);
    let text = report.render();
    assert!(code(&report).contains("kiln.open_vent()"), "{text}");
    assert!((0..30).all(|n| text.matches(&format!("priority={n})")).count() == 1), "{text}");
    assert!(text.contains("OTHER MATCHES (all ") && !text.contains("NOT SHOWN"), "{text}");
}

#[test]
fn what_a_list_cannot_hold_is_counted_by_file() {
    let text = search(&project(400), View::Slices, 1).render();
    let left = 400 - text.matches("priority=").count();
    assert!(
        text.contains(&format!("NOT SHOWN: {left} matches in 1 file: app/events.py ({left})")),
        "{text}"
    );
}

#[test]
fn the_first_page_of_lines_has_the_rare_word_and_the_pages_have_each_line_once() {
    let project = project(400);
    assert!(search(&project, View::Lines, 1).render().contains("def cool_down"));
    let (mut lines, mut page) = (Vec::new(), Some(1));
    while let Some(report) = page.map(|page| search(&project, View::Lines, page)) {
        lines.extend(report.chunks.iter().map(|chunk| (chunk.file.clone(), chunk.line_start)));
        page = report.next_page;
    }
    assert_eq!(lines.len(), 401);
    assert_eq!(lines.iter().collect::<std::collections::HashSet<_>>().len(), 401);
}

#[test]
fn data_does_not_crowd_out_code() {
    let project = project(1);
    project
        .write("fixtures/chat.jsonl", "{\"text\": \"please call cool_down today\"}\n".repeat(600));
    let text = search(&project, View::Lines, 1).render();
    assert!(text.contains("def cool_down") && text.len() < 1000, "{text}");
}
