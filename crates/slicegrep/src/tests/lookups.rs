//! Names, and what ranks first for them.

use crate::{Boundary, Objective};
use expect_test::expect;

use super::project::{Project, SHOP, code, files, functions, sorted_files};

#[test]
fn a_name_gives_its_definition_a_caller_and_a_test() {
    expect![[r#"
        slicegrep: 3 slices, ~193 of 400 tokens, 3 matches in 3 of 3 files

        ## shop/billing.py:1-4 charge_card [definition]
        def charge_card(total, dry_run):
            if total < 0:
                raise ValueError(f"cannot charge {total!r} to a card")
            return Gateway().post(total)

        ## shop/cart.py:2-10 Cart, Kiosk [caller at 5, part of Cart 1-5]
            def checkout(self, dry_run=False):
                """Charges the customer."""
                total = sum(self.prices)
                return charge_card(total, dry_run)


        class Kiosk:
            def checkout(self):
                return "cash only"

        ## tests/test_billing.py:1-2 test_refuses_debt [test]
        def test_refuses_debt():
            assert charge_card(3, True)
    "#]]
    .assert_eq(&Project::new(SHOP).search("charge_card", 400).render());
}

#[test]
fn objectives_outrank_better_matches() {
    let project = Project::new(SHOP);
    project.write(
        "shop/billing.py",
        functions("retry", 40, "charge_card(amount)") + "def charge_card(n):\n    pass\n",
    );
    let held = |objective| {
        let report =
            project.search_with(".", "charge_card", |o| (o.budget, o.objective) = (250, objective));
        assert_eq!(report.chunks[0].symbol.as_deref(), Some("charge_card"));
        ["shop/cart.py", "tests/test_billing.py"].map(|file| files(&report).contains(&file))
    };
    assert_eq!(held(Objective::Auto), [true, true]);
    assert!(held(Objective::DefCaller)[0]);
    assert!(held(Objective::DefTest)[1]);
    assert_eq!(held(Objective::Single), [false, false]);
}

#[test]
fn a_qualified_name_picks_its_owner() {
    let project = Project::new(SHOP);
    project.write("walk.rs", "impl Dir {\n    fn new() {}\n}\nimpl Walk {\n    fn new() {}\n}\n");
    for (name, symbol) in [
        ("Kiosk.checkout", "Kiosk.checkout"),
        ("Walk::new", "Walk.new"),
        ("billing.charge_card", "charge_card"),
    ] {
        let report = project.search(name, 300);
        assert!(report.matched && report.negative_evidence.is_empty(), "{}", report.render());
        assert_eq!(report.chunks[0].symbol.as_deref(), Some(symbol));
    }
}

#[test]
fn a_near_miss_is_suggested_but_is_no_match() {
    let project = Project::new(SHOP);
    for typed in ["charge_crad", "hcarge_card", "charge card", "chargeCard", "fn charge_card"] {
        let report = project.search(typed, 400);
        assert!(!report.matched && !report.chunks[0].exact, "{typed}");
        assert_eq!(report.negative_evidence[0], format!("Pattern '{typed}' not found in ."));
        assert_eq!(report.notes, ["did you mean 'charge_card'?"]);
        assert!(code(&report).starts_with("def charge_card("), "{typed}");
    }
    assert_eq!(project.search("refund_order", 400).chunks, []);
}

#[test]
fn a_near_miss_is_found_before_a_word_that_ends_like_it() {
    let project = Project::new("--- a.py\ndef shorten_url(url):\n    pass");
    assert_eq!(project.search("shortne_url", 400).notes, ["did you mean 'shorten_url'?"]);
}

#[test]
fn a_slip_is_taken_to_be_in_the_name_that_is_written_alike() {
    let project = Project::new(
        "--- a.py\nclass GiftCard:\n    pass\ndef gift_card():\n    pass\ndef _gift_card():\n    pass",
    );
    for (typed, meant) in [("GitfCard", "GiftCard"), ("_gitf_card", "_gift_card")] {
        assert_eq!(project.search(typed, 400).notes, [format!("did you mean '{meant}'?")]);
    }
}

#[test]
fn a_filled_in_message_finds_its_format_string() {
    let project = Project::new(SHOP);
    project.write("cards.py", functions("charge_card", 60, "amount"));
    let report = project.search("ValueError: cannot charge -5 to a card", 300);
    assert!(report.matched);
    assert_eq!(files(&report), ["shop/billing.py"]);
    assert!(report.chunks[0].code.starts_with("def charge_card("));
}

#[test]
fn each_demotion_is_named_and_lowers_the_rank() {
    let project = Project::new(
        "--- a/vendor/z.c\nint settle(int a) { return 1; }\n--- a/tests/z.c\nint settle(int b) { return 2; }
--- api.h\nint settle(int c);\n--- notes.c\n// settle later\n--- src/distance/latest.c\nint settle(int d) { return 3; }",
    );
    let report = project.search("settle", 0);
    let reasons: Vec<String> =
        report.chunks.iter().map(|c| format!("{} {}\n", c.file, c.rank_reason.join(","))).collect();
    expect![[r#"
        src/distance/latest.c definition,exact_name
        api.h definition,exact_name,declaration_only
        a/tests/z.c definition,exact_name,test_demoted
        a/vendor/z.c definition,exact_name,vendor_demoted
        notes.c whole_word,mostly_comments
    "#]]
    .assert_eq(&reasons.concat());
    assert!(!project.search("settle|test", 0).to_json().contains("test_demoted"));
}

#[test]
fn alternatives_that_stand_together_rank_higher() {
    let project = Project::new("--- b.txt\nred 1\nred 2 blue\n");
    for n in 0..9 {
        project.write(format!("a{n}.txt"), format!("red {n}\n"));
    }
    let best = &project.search(r"red \d|blue", 0).chunks[0];
    assert_eq!(best.file, "b.txt");
    assert_eq!(
        best.rank_reason[..4],
        ["whole_word", "co_occurrence", "all_patterns", "multi_match(2)"]
    );
    assert!(best.rank_reason.contains(&"rare_terms".to_owned()));
}

#[test]
fn the_function_boundary_takes_decorators_and_a_wrapped_signature() {
    let project = Project::new("");
    let wanted = "@cached\ndef load(\n    path,\n) -> int:\n    return 77";
    project
        .write("a.py", format!("{}{wanted}\n\n{}", functions("x", 9, "1"), functions("y", 9, "2")));
    for pattern in ["def load", "return 77"] {
        let report = project.search_with("a.py", pattern, |o| o.boundary = Boundary::Function);
        assert_eq!(code(&report).trim_end(), wanted);
    }
}

#[test]
fn copies_collapse_and_say_where_they_are() {
    let body = "def tally(rows, limit):\n    total = 0\n    for row in rows:\n        if row.price > limit:\n            \
                total += row.price * row.count\n        else:\n            total -= row.discount\n    log(total, rows, limit)\n";
    let project = Project::new("");
    project.write("a.py", body);
    project.write("b.py", body);
    project.write("c.py", body.replace("log(", "print("));
    let report = project.search("tally", 0);
    let copies: Vec<_> =
        report.chunks[0].copies.iter().map(|copy| (copy.file.as_str(), copy.exact)).collect();
    assert_eq!((files(&report), copies), (vec!["a.py"], vec![("b.py", true), ("c.py", false)]));
    assert_eq!((report.deduped, report.coverage), (2, 1.0));
    assert!(report.render().contains("(copies: b.py:1-8) (similar: c.py:1-8)"));
    assert_eq!(
        sorted_files(&project.search_with(".", "tally", |o| o.dedupe = false)),
        ["a.py", "c.py"]
    );
}

#[test]
fn files_that_break_grammars_are_still_searched() {
    let project = Project::new("");
    project.write(
        "a.c",
        format!("int f() {{ return {}goal{}; }}\n", "(".repeat(40_000), ")".repeat(40_000)),
    );
    project.write("b.py", (0..700).map(|n| " ".repeat(n) + "if goal:\n").collect::<String>());
    project.write("c.yaml", "- ".repeat(400) + "goal\n");
    project.write("d.rb", format!("x = <<{0}\ngoal\n{0}\n", "Z".repeat(400)));
    let report =
        project.search_with(".", "goal", |o| (o.budget, o.boundary) = (900, Boundary::Function));
    assert_eq!(report.files_matched, 4);
}

#[test]
fn a_message_that_a_test_quotes_also_finds_its_origin() {
    let project = Project::new(SHOP);
    project.write("tests/test_debt.py", "EXPECTED = 'cannot charge -5 to a card'\n");
    let report = project.search("cannot charge -5 to a card", 400);
    let marks: Vec<_> =
        report.chunks.iter().map(|chunk| (chunk.file.as_str(), chunk.exact)).collect();
    assert_eq!(
        (marks, report.total_matches),
        (vec![("shop/billing.py", false), ("tests/test_debt.py", true)], 1)
    );
}

#[test]
fn a_qualified_name_shows_calls_in_its_own_file_and_says_how_to_see_all() {
    let project = Project::new(
        "--- a.rb\nclass Base\n  def call\n    dispatch!\n    dispatch!(1)\n  end\n\n\n\n\n\n  def dispatch!\n    1\n  end\nend",
    );
    let report = project.search("Base#dispatch!", 500);
    assert_eq!(report.chunks[0].symbol.as_deref(), Some("Base.dispatch!"));
    assert!(
        code(&report).contains("dispatch!(1)")
            && report.notes[0].starts_with("'dispatch' alone is on 3 lines")
    );
}

#[test]
fn fixed_text_is_not_read_as_a_qualified_name() {
    let report = Project::new(SHOP).search_with(".", "Cart.checkout(", |o| o.fixed_strings = true);
    assert!(!report.matched && report.chunks.is_empty());
    assert_eq!(report.negative_evidence, ["Pattern 'Cart.checkout(' not found in ."]);
}

#[test]
fn a_qualified_look_up_follows_bases_and_shows_real_callers() {
    let project = Project::new(
        "--- base.py
class Base:
    def fire(self): ...
--- kiln.py
from base import Base
class Kiln(Base): ...
class Gun:
    def fire(self): ...
--- a.py
from kiln import Gun, Kiln
def shoot():
    Gun().fire()
--- b.py
from kiln import Kiln
def bake(kiln: Kiln):
    kiln.fire()
--- notes.md
Kiln.fire is hot.

# More

Kiln.fireproof is not.",
    );
    let report = project.search("Kiln.fire", 900);
    let symbols: Vec<_> =
        report.chunks.iter().filter_map(|chunk| chunk.symbol.as_deref()).collect();
    assert_eq!(symbols[..2], ["Base.fire", "bake"]);
    assert!(!symbols.contains(&"shoot") && report.total_matches == 3, "{}", report.render());
}
