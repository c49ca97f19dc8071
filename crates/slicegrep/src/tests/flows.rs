//! `--flow`, and the chain beside a question's slices.

use expect_test::expect;

use super::project::Project;
use crate::{Report, View};

const SERVICE: &str = r#"
--- go.mod
module m
--- main.go
package main

import "m/store"

func main() {
	greet()
	closePot(store.Open())
}

func greet() {}

func closePot(s store.Store) {
	s.Close(7)
}
--- store/store.go
package store

type Store interface{ Close(id int) }

type disk struct{}

func Open() Store { return disk{} }

func (disk) Close(id int) {
	writeRow(id)
}

func writeRow(id int) {}
--- store/store_test.go
package store

func TestWrite() { writeRow(1) }
"#;

const MAIL: &str = r#"
--- app.py
from outbox import queue_letter

def submit_order(order):
    order.save()
    queue_letter(order.receipt())

def refund_order(order):
    queue_letter(order.apology())
    if order.is_large:
        alert_owner(order)

def alert_owner(order):
    queue_letter(order.summary())
--- outbox.py
from post import deliver_letter

def queue_letter(letter):
    """Keeps a receipt or another letter until it is mailed."""
    deliver_letter(letter)
--- post.py
def deliver_letter(letter):
    print("mailed", letter)

def weigh(letter):
    return 1
"#;

fn flow(project: &Project, from: &str, to: Option<&str>) -> Report {
    project.search_with(".", from, |options| {
        (options.view, options.to) = (View::Flow, to.map(str::to_owned))
    })
}

/// A step that is only possible has a `?`.
fn names(report: &Report) -> Vec<String> {
    let name = |step: &crate::FlowStep| {
        format!(
            "{}{}",
            step.symbol.as_deref().unwrap_or("top"),
            if step.certain { "" } else { "?" }
        )
    };
    report.flows.iter().map(|steps| steps.iter().map(name).collect::<Vec<_>>().join(" ")).collect()
}

#[test]
fn a_flow_passes_through_an_interface_and_leaves_out_tests() {
    let project = Project::new(SERVICE);
    let report = flow(&project, "main", Some("writeRow"));
    expect![[r#"
        slicegrep: 1 flow, ~95 tokens
        NOTE: from main (main.go:5) to writeRow (store/store.go:13)

        FLOW 1:
        main.go:7 main: closePot(store.Open())
         13 closePot [possible, through Store.Close]: s.Close(7)
        store/store.go:10 disk.Close: writeRow(id)
         13 writeRow: func writeRow(id int) {}
    "#]]
    .assert_eq(&report.render());
    assert_eq!(report.flows[0].iter().map(|step| step.line).collect::<Vec<_>>(), [7, 13, 10, 13]);
    assert_eq!(flow(&project, "writeRow", None).flows, report.flows);
    assert_eq!(names(&flow(&project, "TestWrite", Some("writeRow"))), ["TestWrite writeRow"]);
    assert_eq!(names(&flow(&project, "Store.Close", Some("writeRow"))), ["disk.Close writeRow"]);
}

#[test]
fn later_flows_show_only_where_they_branch() {
    let project = Project::new(MAIL);
    let report = flow(&project, "refund_order", Some("post.py:1"));
    expect![[r#"
        slicegrep: 2 flows, ~123 tokens
        NOTE: from refund_order (app.py:7) to deliver_letter (post.py:1)

        FLOW 1:
        app.py:8 refund_order: queue_letter(order.apology())
        outbox.py:5 queue_letter: deliver_letter(letter)
        post.py:1 deliver_letter: def deliver_letter(letter):

        FLOW 2 (leaves flow 1 at refund_order; joins flow 1 at queue_letter):
        app.py:10 refund_order: alert_owner(order)
         13 alert_owner: queue_letter(order.summary())
    "#]]
    .assert_eq(&report.render());
    assert_eq!(names(&report)[1], "refund_order alert_owner queue_letter deliver_letter");
    expect![[r#"
        slicegrep: 3 flows, ~161 tokens
        NOTE: the likeliest ways to deliver_letter (post.py:1); --uses lists every caller

        FLOW 1 (no caller found above):
        app.py:5 submit_order: queue_letter(order.receipt())
        outbox.py:5 queue_letter: deliver_letter(letter)
        post.py:1 deliver_letter: def deliver_letter(letter):

        FLOW 2 (no caller found above; joins flow 1 at queue_letter):
        app.py:8 refund_order: queue_letter(order.apology())

        FLOW 3 (leaves flow 2 at refund_order; joins flow 1 at queue_letter):
        app.py:10 refund_order: alert_owner(order)
         13 alert_owner: queue_letter(order.summary())
    "#]]
    .assert_eq(&flow(&project, "deliver_letter", None).render());
}

#[test]
fn functions_are_followed_as_values_overrides_and_constructors() {
    for (fixture, expected) in [
        (
            "--- a.py\ndef end(): ...\ndef on_stop():\n    end()\ndef start(bus):\n    bus.listen('stop', on_stop)",
            "start on_stop end",
        ),
        (
            "--- a.py\ndef end(): ...\nTABLE = {'e': end}\ndef start(key):\n    TABLE[key]()",
            "start TABLE end",
        ),
        (
            "--- a.py\ndef end(): ...\nclass Pot:\n    def __init__(self):\n        end()\ndef start():\n    Pot()",
            "start Pot.__init__ end",
        ),
        (
            "--- a.py\ndef end(): ...\nclass A:\n    def go(self):\n        return 1\nclass B(A):\n    def go(self):\n        end()\ndef start(a: A):\n    a.go()",
            "start? B.go end",
        ),
        (
            "--- a.py\ndef end(): ...\nclass B:\n    def heat_up(self):\n        end()\ndef start(thing):\n    thing.heat_up()",
            "start? B.heat_up end",
        ),
        (
            "--- a.ts\nfunction end() {}\ninterface Oven { fire(): void }\nexport function make(): Oven {\n  function fire() {\n    end()\n  }\n  return { fire }\n}\nfunction start(oven: Oven) {\n  oven.fire()\n}",
            "start? make.fire end",
        ),
        (
            "--- a.go\npackage a\ntype Job struct{ run func() }\nfunc end() {}\nfunc build() Job {\n\treturn Job{run: end}\n}\nfunc start(job Job) {\n\tjob.run()\n}",
            "start? end",
        ),
        (
            "--- lib.rs\nfn end() {}\n#[cfg(windows)]\nfn link() {}\n#[cfg(unix)]\nfn link() {\n    end();\n}\nfn start() {\n    link();\n}",
            "start link end",
        ),
        (
            "--- a.py\ndef end(): ...\ndef ping():\n    pong()\ndef pong():\n    ping()\n    end()\ndef start():\n    ping()",
            "start ping pong end",
        ),
    ] {
        assert_eq!(
            names(&flow(&Project::new(fixture), "start", Some("end"))).first().map(String::as_str),
            Some(expected),
            "{fixture}"
        );
    }
}

#[test]
fn a_call_on_another_project_s_value_or_on_super_leads_to_no_namesake() {
    let own = "def end(): ...\nclass A:\n    def build(self):\n        return 1\nclass B(A):\n    def build(self):\n        end()\n";
    for start in [
        "import glob\ndef start():\n    glob.maker().build()",
        "class C(A):\n    def start(self):\n        super().build()",
    ] {
        let report = flow(&Project::new(&format!("--- a.py\n{own}{start}")), "start", Some("end"));
        assert!(!report.matched, "{}", report.render());
    }
}

#[test]
fn with_no_way_the_nearest_ends_are_given_and_an_absent_symbol_is_looked_up() {
    let project = Project::new(MAIL);
    let report = flow(&project, "alert_owner", Some("refund_order"));
    assert!(!report.matched && report.flows.is_empty());
    expect![[r#"
        slicegrep: no flow found, ~69 tokens
        NOTE: no way was found from alert_owner (app.py:12) to refund_order (app.py:7); one may yet pass through events, reflection or other projects

        THE START LEADS ON AT:
        app.py:13 alert_owner: queue_letter(order.summary())
    "#]].assert_eq(&report.render());
    assert!(
        flow(&project, "weigh", None)
            .render()
            .contains("no caller of weigh (post.py:4) was found outside tests")
    );
    for (from, to) in [("queue_leter", None), ("submit_order", Some("queue_leter"))] {
        let text = flow(&project, from, to).render();
        assert!(
            text.contains("'queue_leter' not found") && text.contains("did you mean"),
            "{text}"
        );
    }
    assert!(
        project
            .error(".", "a", |options| (options.view, options.to) = (View::Uses, Some("b".into())))
            .contains("only a flow")
    );
}

#[test]
fn plain_words_get_their_chain_when_asked_and_beside_a_question_about_how() {
    let (project, question) =
        (Project::new(MAIL), "how does the receipt of a submitted order get delivered");
    let expected = ["submit_order queue_letter deliver_letter"];
    assert_eq!(names(&flow(&project, question, None))[..1], expected);
    let ask = |question| project.search_with(".", question, |options| options.auto_budget = true);
    let report = ask(question);
    assert!(
        names(&report) == expected
            && !report.chunks.is_empty()
            && report.render().contains("\nFLOW (")
    );
    assert!(ask("deliver the receipt of a submitted order").flows.is_empty());
}

#[test]
fn pages_follow_on_within_any_budget() {
    let callers: String = (0..30).map(|n| format!("def caller_{n}():\n    end({n})\n")).collect();
    let project = Project::new(&format!("--- a.py\ndef end(n): ...\n{callers}"));
    let all = flow(&project, "end", None).flows;
    assert_eq!(all.len(), 30);
    for budget in [80, 150, 600] {
        let (mut paged, mut next) = (Vec::new(), Some(1));
        while let Some(page) = next {
            let report = project.search_with(".", "end", |options| {
                (options.view, options.budget, options.page) = (View::Flow, budget, page)
            });
            assert!(report.total_tokens <= budget, "{}", report.render());
            paged.extend(report.flows);
            next = report.next_page;
        }
        assert_eq!(paged, all);
    }
}

#[test]
fn calls_list_functions_first_in_their_order() {
    let project = Project::new(
        "--- a.py\nLIMIT = 1\ndef second(): ...\ndef first(n): ...\ndef start():\n    n = LIMIT\n    first(n)\n    second()",
    );
    let report = project.search_with(".", "start", |options| options.view = View::Calls);
    assert_eq!(report.uses.iter().map(|found| found.line).collect::<Vec<_>>(), [3, 2, 1]);
}

#[test]
fn code_that_cannot_be_read_is_named() {
    let project = Project::new("--- kiln.py\ndef fire(pot):\n    pass");
    project.write("wide.py", "fire(1)\n".bytes().flat_map(|byte| [byte, 0]).collect::<Vec<u8>>());
    let report = project.try_search(".", "fire", |options| options.view = View::Flow).unwrap();
    assert!(report.notes.last().unwrap().ends_with("too large: wide.py"));
}

#[test]
fn a_wrapped_callback_can_start_a_flow() {
    let project = Project::new(
        "--- a.ts\nfunction send() {}\nexport function useChat() {\n  const submit = useCallback(() => {\n    send();\n  }, []);\n  return submit;\n}",
    );
    let report = project.search_with(".", "submit", |options| {
        (options.view, options.to) = (View::Flow, Some("send".into()))
    });
    assert_eq!(report.flows[0].iter().map(|step| step.line).collect::<Vec<_>>(), [4, 1]);
}

#[test]
fn a_function_leads_to_itself_by_each_of_its_circles() {
    let project = Project::new(
        "--- a.py\ndef walk(node):\n    walk(node.left)\n    visit(node)\ndef visit(node):\n    walk(node.right)",
    );
    assert_eq!(names(&flow(&project, "walk", Some("walk"))), ["walk walk", "walk visit walk"]);
    assert_eq!(names(&flow(&project, "walk", Some("visit"))), ["walk visit"]);
}
