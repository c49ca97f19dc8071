//! A file's outline and a folder's map.

use crate::{Report, View};

use super::project::{Project, SHOP, functions};

fn outline(project: &Project, path: &str, pattern: &str, budget: usize) -> Report {
    project.search_with(path, pattern, |options| {
        (options.view, options.budget) = (View::Outline, budget)
    })
}

fn symbols(report: &Report) -> Vec<&str> {
    report.outline.iter().map(|entry| entry.symbol.as_str()).collect()
}

#[test]
fn an_outline_has_signatures_and_lines() {
    let text = outline(&Project::new(SHOP), "shop/cart.py", "", 500).render();
    let rows = "## shop/cart.py:1-10\n1-5 class Cart\n  2-5 def checkout(self, dry_run=False)\n8-10 class Kiosk\n  9-10 def checkout(self)\n";
    assert!(
        text.starts_with("slicegrep: outline of 4 of 4 definitions") && text.ends_with(rows),
        "{text}"
    );
}

fn classes() -> Project {
    let methods = |n| {
        functions(&format!("part{n}"), 12, "amount")
            .lines()
            .map(|line| format!("    {line}\n"))
            .collect::<String>()
    };
    let project = Project::new("");
    project.write(
        "a.py",
        (0..20).map(|n| format!("class Shelf{n}:\n{}", methods(n))).collect::<String>()
            + "def last():\n    pass\n",
    );
    project
}

#[test]
fn any_budget_sheds_depth_and_reaches_the_end() {
    let project = classes();
    for budget in [60, 100, 250, 400, 900, 2500] {
        let report = outline(&project, "a.py", "", budget);
        let text = report.render();
        let (rows, enough) = text.split_once("\n\nNEXT: --budget ").unwrap();
        assert!(
            report.total_tokens <= budget && rows.lines().last().unwrap().contains("-982 "),
            "{text}"
        );
        assert!(budget < 400 || (0..20).all(|n| symbols(&report).contains(&&*format!("Shelf{n}"))));
        assert_eq!(
            outline(&project, "a.py", "", enough.trim().parse().unwrap()).outline.len(),
            261
        );
    }
}

#[test]
fn a_pattern_steers_what_an_outline_keeps() {
    let project = classes();
    let has_it =
        |pattern| symbols(&outline(&project, "a.py", pattern, 400)).contains(&"Shelf17.part17_9");
    assert!(has_it("part17_9") && !has_it(""));
    assert!(!outline(&project, "a.py", "zebra", 400).matched);
}

#[test]
fn a_map_starts_at_what_is_used_most_or_where_the_pattern_leads() {
    let project = Project::new(
        "--- z/money.py\ndef rarely_used():\n    pass\n\ndef round_cents(x):\n    return x\n--- .env\ndef leak_it(): pass",
    );
    for n in 0..9 {
        project.write(
            format!("job{n}.py"),
            format!("def run_job{n}():\n    return round_cents({n})\n"),
        );
    }
    let map = outline(&project, ".", "", 80);
    assert!(map.total_tokens <= 80 && symbols(&map).contains(&"round_cents"), "{}", map.render());
    assert!(
        map.render().ends_with("NEXT: --outline z/money.py\n")
            && !outline(&project, ".", "", 0).render().contains("leak")
    );
    assert_eq!(symbols(&outline(&project, ".", "run_job7", 300)), ["run_job7"]);
}

#[test]
fn more_files_than_the_budget_can_name_are_counted() {
    let project = Project::new("");
    (0..40).for_each(|n| project.write(format!("{n}.py"), "def run():\n    pass\n"));
    let further = (1..40).map(|n| format!("{n}.py").into()).collect();
    let report = project
        .search_with("0.py", "", |o| (o.view, o.budget, o.paths) = (View::Outline, 200, further));
    assert!(
        report.total_tokens <= 200 && report.render().contains("NOT SHOWN: 3"),
        "{}",
        report.render()
    );
}

#[test]
fn a_map_leads_with_entry_points_and_keeps_the_trait_of_an_impl() {
    let project = Project::new(
        "--- a.rs
pub struct KilnDoor;
impl Hinged for KilnDoor {
    fn swing_open() {}
}
--- b.rs
pub fn open_door(door: KilnDoor) { door.swing_open() }
--- c.rs
fn main() { open_door(KilnDoor) }
--- d.py
@app.route('/')
def index(): ...",
    );
    let mut options = project.options(900);
    options.view = View::Outline;
    let report = crate::search(".", "", &options).unwrap();
    assert_eq!([&report.outline[0].symbol, &report.outline[1].symbol], ["main", "index"]);
    assert!(report.render().contains("impl Hinged for KilnDoor"), "{}", report.render());
}
