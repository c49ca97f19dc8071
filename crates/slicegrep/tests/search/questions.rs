//! Word lists and questions.

use crate::project::{Project, SHOP, files, functions, sorted_files};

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
    assert_eq!(report.omitted[0].why, slicegrep::Why::Truncated);
}
