//! Word lists and questions.

use super::project::{Project, SHOP, files, functions, sorted_files};

#[test]
fn a_question_matches_subwords_and_stems() {
    let project = Project::new(SHOP);
    project
        .write("net.py", "def openSocket(host):\n    return Socket(host, retries=MAX_RETRIES)\n");
    assert_eq!(files(&project.search("when does opening sockets retry", 400))[0], "net.py");
}

#[test]
fn text_without_spaces_is_searchable() {
    let project = Project::new(
        "--- a.py\n# 关闭数据库连接\ndef close():\n    pass\n--- b.py\n# 打印错误消息\ndef show():\n    pass",
    );
    let report = project.search("在哪里打印错误消息", 400);
    assert_eq!((files(&report)[0], report.negative_evidence.len()), ("b.py", 0));
}

#[test]
fn a_question_holds_the_objective_for_a_symbol_that_it_names() {
    let project = Project::new(SHOP);
    project.write("noise.py", functions("reject_negative_amount", 50, "amount"));
    let report = project.search("why does charge_card reject a negative amount", 600);
    assert_eq!(
        sorted_files(&report),
        ["noise.py", "shop/billing.py", "shop/cart.py", "tests/test_billing.py"]
    );
}

#[test]
fn related_slices_join_a_word_list_only_under_a_budget() {
    let project = Project::new(
        "--- a.py\ndef wait(timeout):\n    pass\n--- b.py\ndef count_retries():\n    pass",
    );
    let capped = project.search("retry|timeout", 500);
    let mut marks: Vec<_> =
        capped.chunks.iter().map(|chunk| (chunk.file.as_str(), chunk.exact)).collect();
    marks.sort_unstable();
    assert_eq!(marks, [("a.py", true), ("b.py", false)]);
    assert_eq!(files(&project.search("retry|timeout", 0)), ["a.py"]);
    assert!(!project.search("retry|backoff", 500).matched, "the status follows the exact matches");
}

#[test]
fn a_definition_whose_doc_has_every_word_of_a_list_comes_first_and_whole() {
    let steps: String =
        (0..8).map(|n| format!("\n    def step_{n}(self):\n        self.work({n})\n")).collect();
    let project = Project::new(&format!(
        "--- a.py\nclass Finisher:\n    \"\"\"Sands, glazes and fires a pot.\"\"\"\n{steps}--- b.py\n{}",
        ["sands", "glazes", "fires"].map(|name| functions(name, 12, "pot")).concat()
    ));
    let first = &project.search("sands|glazes|fires", 900).chunks[0];
    assert_eq!((first.file.as_str(), first.line_start, first.line_end), ("a.py", 1, 26));
}

#[test]
fn an_uncapped_question_gives_at_most_fifty_slices() {
    let project = Project::new("");
    for n in 0..20 {
        project.write(
            format!("{n}.py"),
            functions(&format!("pay{n}"), 9, "amount").replace("\n\n", "\n\n\n\n\n\n\n"),
        );
    }
    let report = project.search_with(".", "amount of tax to pay", |o| o.dedupe = false);
    assert_eq!(report.chunks.len(), 50);
    assert_eq!(report.omitted[0].why, crate::Why::Truncated);
}

const TRACE: &str = r#"Traceback (most recent call last):
  File "/usr/lib/python3.12/concurrent/cart.py", line 9, in run_job
  File "/srv/app/shop/cart.py", line 5, in checkout
    return charge_card(total, dry_run)
  File "/srv/app/shop/billing.py", line 88, in charge_card
    raise ValueError(f"cannot charge {total!r} to a card")
ValueError: cannot charge -1 to a card"#;

#[test]
fn a_stack_trace_finds_its_frames_innermost_first_even_if_lines_have_moved() {
    let report = Project::new(SHOP).search(TRACE, 600);
    let frames = report
        .chunks
        .iter()
        .take(2)
        .map(|chunk| (chunk.symbol.as_deref().unwrap(), &*chunk.rank_reason[0]));
    assert_eq!(
        frames.collect::<Vec<_>>(),
        [("charge_card", "stack_frame"), ("Cart.checkout", "stack_frame")]
    );
    assert_eq!(
        report.render().matches("[frame").count(),
        2,
        "a library's file of the same name is no frame"
    );
}

#[test]
fn a_long_report_is_led_by_its_title_and_not_by_its_template() {
    let project = Project::new(SHOP);
    project.write(
        "shop/help.py",
        "def describe_bug(steps, expected_behavior):\n    return reproduce(steps)\n",
    );
    let log: String = (0..4000).map(|n| format!("12:00:{n} worker{n} polled queue{n}\n")).collect();
    let report = format!(
        "Kiosk takes cash only\n### Describe the bug\n### Steps to reproduce\n```\n{log}```\nExpected behavior:"
    );
    assert!(report.len() > 100_000);
    let found = project.search(&report, 600);
    assert!(
        found.chunks[0].code.contains("cash only") && !files(&found).contains(&"shop/help.py"),
        "{}",
        found.render()
    );
}

#[test]
fn explaining_changes_no_slice() {
    let project = Project::new(SHOP);
    for (pattern, expected) in
        [("how is a card charged at checkout", "file "), ("charge_card", "definition +40")]
    {
        let explained = project.search_with(".", pattern, |o| (o.budget, o.explain) = (300, true));
        assert!(explained.render().starts_with(&project.search(pattern, 300).render()));
        assert!(explained.chunks[0].explanation.as_ref().unwrap().starts_with(expected));
    }
}
