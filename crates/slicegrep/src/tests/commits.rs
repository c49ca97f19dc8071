//! Searching a commit, the log of a location, and names that used to exist.

use expect_test::expect;

use super::project::{Project, SHOP, code, git};
use crate::{Options, View};

const GLAZE: &str = "def mix_glaze(powder, water):\n    ratio = powder / (powder + water)\n    if ratio > 0.6:\n        raise ValueError('too thick to brush on')\n    return ratio\n";

fn at(revision: &str) -> impl FnOnce(&mut Options) {
    move |options| options.rev = Some(revision.into())
}

fn log(project: &Project, location: &str) -> Vec<String> {
    let report = project.search_with(location, "", |options| options.view = View::Log);
    report.commits.into_iter().map(|commit| commit.message).collect()
}

#[test]
fn a_commit_answers_as_its_checkout_did() {
    let project = Project::new(SHOP);
    project.write("shop/wide.py", "\u{feff}def charge_twice():\r\n    pass\r\n");
    project.write("node_modules/charge.js", "charge_card()\n");
    project.commit("Start");
    let requests = [
        (".", "charge", View::Slices),
        ("shop", "how is a customer charged", View::Slices),
        ("shop/cart.py#Cart.checkout", "", View::Slices),
        ("shop/cart.py", "", View::Outline),
        ("shop/../tests", "charge_card", View::Uses),
        (".", "", View::AllFiles),
    ];
    let ask = |rev: Option<&str>| {
        requests.map(|(path, pattern, view)| {
            let report = project.search_with(path, pattern, |options| {
                (options.view, options.rev) = (view, rev.map(Into::into))
            });
            (report.chunks, report.outline, report.uses, report.files)
        })
    };
    let before = ask(None);
    project.git(&["rm", "-rq", "shop", "tests"]);
    project.commit("Close the shop");
    assert_eq!(ask(Some("HEAD~")), before);
    let absent = project.search_with(".", "no_such_name", at("HEAD~"));
    assert_eq!(absent.negative_evidence[0], "Pattern 'no_such_name' not found in . at HEAD~");
    assert!(project.error("shop", "x", at("HEAD")).contains("the commit 'HEAD' does not have it"));
}

#[test]
fn an_old_commit_keeps_its_secrets_and_its_bounds() {
    let project = Project::new("--- app/.env\nKEY=hunter2\n--- other/a.py\nx = 1");
    project.commit("Start");
    let report = project.search_with(".", "KEY", at("main"));
    assert!(report.withheld.len() == 1 && !report.to_json().contains("hunter2"));
    let guarded = project.search_with("app/.env", "KEY", |options| {
        (options.rev, options.guarded) = (Some("main".into()), true)
    });
    assert!(guarded.matched && guarded.chunks.is_empty());
    let bounded = |options: &mut Options| {
        (options.rev, options.allowed_roots) =
            (Some("main".into()), vec![project.root().join("app")])
    };
    assert!(project.error("app/gone/../../other", "x", bounded).contains("outside the allowed"));
    assert!(project.error(".", "x", at("-p")).contains("no such revision: '-p'"));
}

#[test]
fn a_clone_that_lacks_the_objects_says_so_and_fetches_nothing() {
    let project = Project::new("--- a.py\nx = 1");
    project.commit("Start");
    project.write("a.py", "x = 2\n");
    project.commit("Go on");
    project.git(&["config", "uploadpack.allowFilter", "true"]);
    for (folder, option, cause) in [
        ("shallow", "--depth=1", "shallow clone"),
        ("partial", "--filter=blob:none", "partial clone"),
    ] {
        project.git(&["clone", "-q", "--no-local", option, ".", folder]);
        let count = || git(&project.root().join(folder), &["count-objects", "-v"]).stdout;
        let objects = count();
        let diff = |options: &mut Options| {
            (options.view, options.changes) =
                (View::Diff, crate::Changes::Revisions("HEAD~".into()))
        };
        for error in [project.error(folder, "x", at("HEAD~")), project.error(folder, "", diff)] {
            assert!(error.contains(cause), "{error}");
        }
        assert_eq!(count(), objects);
    }
}

#[test]
fn a_log_follows_a_definition_to_another_file_and_past_uncommitted_edits() {
    let project = Project::new(&format!(
        "--- old.py\n{GLAZE}\n\n{}",
        super::project::functions("other", 6, "amount")
    ));
    project.commit("Mix glazes");
    project.edit("old.py", "0.6", "0.55");
    project
        .commit("Thin the glaze\n\nIt cracked at 0.6.\n\nSigned-off-by: Test <test@example.com>");
    project.edit("old.py", "tax = 3", "tax = 30");
    project.commit("Unrelated");
    let glaze = GLAZE.replace("0.6", "0.55");
    project.edit("old.py", &glaze, "");
    project.write("glaze.py", format!("import math\n\n\n{glaze}"));
    project.commit("Split the module");
    project.edit("glaze.py", "import math\n", "import math\nimport os\nimport re\n");
    assert_eq!(
        log(&project, "glaze.py#mix_glaze"),
        ["Split the module", "Thin the glaze\n\nIt cracked at 0.6.", "Mix glazes"]
    );
    let fresh = project.search_with("glaze.py:2-3", "", |options| options.view = View::Log);
    assert!(fresh.commits.is_empty());
    assert_eq!(fresh.notes, ["not committed yet: 2 lines"]);
}

#[test]
fn a_renamed_name_leads_to_its_definition_of_today() {
    let project = Project::new(&format!("--- glaze.py\n{GLAZE}"));
    project.commit("Start");
    for (old, new) in [("mix_glaze", "blend"), ("blend", "slurry_ratio")] {
        project.edit("glaze.py", old, new);
        project.commit("Rename");
    }
    let report = project.search("mix_glaze", 0);
    assert!(!report.matched && code(&report).starts_with("def slurry_ratio"));
    let note = &report.notes[0];
    assert!(
        note.starts_with("'mix_glaze' was renamed to 'blend' in ")
            && note.ends_with("'Rename'), and is now 'slurry_ratio'"),
        "{note}"
    );
    project.write("CHANGES.md", "Renamed mix_glaze.\n");
    assert_eq!(&project.search("mix_glaze", 0).notes[0], note);
}

#[test]
fn another_function_in_its_place_is_no_rename() {
    let project = Project::new(&format!("--- glaze.py\n{GLAZE}"));
    project.commit("Start");
    project.write(
        "glaze.py",
        "def weigh_clay(bags, kilos):\n    return sum(bag.count for bag in bags) * kilos\n",
    );
    project.commit("Drop glazes");
    let report = project.search("mix_glaze", 0);
    assert!(report.chunks.is_empty());
    let words: Vec<&str> = report.notes[0].split(' ').collect();
    expect!["'mix_glaze' was removed from glaze.py in"].assert_eq(&words[..6].join(" "));
}

#[test]
fn a_partial_clone_learns_nothing_from_the_cache_of_a_whole_one() {
    let project = Project::new(&format!("--- glaze.py\n{GLAZE}"));
    project.commit("Start");
    project.edit("glaze.py", "mix_glaze", "blend");
    project.commit("Rename");
    project.edit("glaze.py", "0.6", "0.5");
    project.commit("Thin the glaze");
    project.git(&["config", "uploadpack.allowFilter", "true"]);
    project.git(&["clone", "-q", "--no-local", "--filter=blob:none", ".", "../partial"]);
    for pattern in ["mix_glaze", "when is the glaze too thick"] {
        // Each search is compared with one without a cache.
        let [whole, partial] = [".", "../partial"]
            .map(|path| project.search_with(path, pattern, |options| options.explain = true));
        assert_eq!(whole.matched, partial.matched);
    }
}
