//! Changes and logs agree with git, whatever state the repository is in and however git is set up.

use super::project::{Project, git};
use crate::{Changes, Options, Report, Status, View};

const KILN: &str =
    "--- kiln.py\ndef fire(pot):\n    return pot\n--- use.py\nfrom kiln import fire\nfire(1)";

fn files(report: &Report) -> Vec<&str> {
    report.changed.iter().map(|changed| &*changed.file).collect()
}

fn between(revisions: &str) -> impl FnOnce(&mut Options) {
    move |options| {
        (options.view, options.changes) = (View::Diff, Changes::Revisions(revisions.into()))
    }
}

fn log(project: &Project, location: &str) -> Vec<String> {
    let report = project.search_with(location, "", |options| options.view = View::Log);
    report.commits.into_iter().map(|commit| commit.message).collect()
}

#[test]
fn staged_work_is_reviewed_as_it_is_staged() {
    let project = Project::committed(KILN);
    project.edit("kiln.py", "(pot)", "(pot, heat)");
    project.git(&["add", "."]);
    project.edit("kiln.py", "(pot, heat)", "(pot)");
    project.edit("use.py", "fire(1)", "fire(1, 2)");
    let staged = project.search_with(".", "", |options| options.staged = true);
    assert_eq!((files(&staged), staged.broken.len()), (vec!["kiln.py"], 1));
    let all = project.review();
    assert_eq!(files(&all), ["kiln.py", "use.py"]);
    assert_eq!(all.notes, ["shown as staged, though undone on the disk: kiln.py"]);
}

#[test]
fn revisions_are_read_as_git_reads_them() {
    let project = Project::committed(KILN);
    for name in ["a", "b"] {
        project.write(format!("{name}.py"), "x = 1\n");
        project.commit(&format!("Add {name}"));
    }
    let empty = "4b825dc642cb6eb9a060e54bf8d69288fbee4904..HEAD~2";
    for revisions in
        ["HEAD@{2} HEAD", "HEAD^-", "HEAD~^-1", "^HEAD~2 HEAD", "HEAD^{/Add a}..HEAD", empty]
    {
        let words: Vec<&str> =
            if revisions.contains('/') { vec![revisions] } else { revisions.split(' ').collect() };
        let listed = git(&project.root(), &[&["diff", "--name-only"], &words[..]].concat()).stdout;
        let report = project.search_with(".", "", between(revisions));
        let mut ours = files(&report);
        ours.dedup();
        assert_eq!(
            ours,
            String::from_utf8(listed).unwrap().lines().collect::<Vec<_>>(),
            "{revisions}"
        );
    }
}

#[test]
fn a_submodule_says_how_to_see_its_change() {
    let (project, inner) = (Project::committed(KILN), Project::committed(KILN));
    project.git(&[
        "-c",
        "protocol.file.allow=always",
        "submodule",
        "add",
        inner.root().to_str().unwrap(),
        "inner",
    ]);
    project.commit("Add a submodule");
    assert!(!project.review().matched);
    project.edit("inner/kiln.py", "return pot", "return 0");
    assert!(
        project
            .review()
            .render()
            .contains("inner [a submodule with uncommitted work; see inner --diff]")
    );
    project.git(&["-C", "inner", "commit", "-qam", "Go on"]);
    let text = project.review().render();
    let revisions = text.split("see inner --diff ").nth(1).unwrap().split(']').next().unwrap();
    assert_eq!(files(&project.search_with("inner", "", between(revisions))), ["inner/kiln.py"]);
}

#[test]
#[cfg(unix)]
fn a_file_behind_a_filter_is_not_compared_with_its_blob() {
    let project = Project::new(&format!("{KILN}\n--- .gitattributes\nkiln.py filter=crypt"));
    project.init();
    project.git(&["config", "filter.crypt.clean", "tr a-z n-za-m"]);
    let file = std::fs::File::options().write(true).open(project.root().join("kiln.py")).unwrap();
    let touch = |seconds| {
        file.set_modified(std::time::UNIX_EPOCH + std::time::Duration::from_secs(seconds)).unwrap()
    };
    touch(1000);
    project.commit("Start");
    touch(2000);
    let touched = project.review();
    assert!(
        !touched.matched && touched.notes[0].starts_with("not compared"),
        "{}",
        touched.render()
    );
    project.edit("kiln.py", "return pot", "return 0");
    assert!(project.review().render().contains("kiln.py [behind the filter 'crypt'"));
}

#[test]
fn a_pointer_of_lfs_is_not_its_file() {
    let project = Project::committed(
        "--- pots.csv\nversion https://git-lfs.github.com/spec/v1\noid sha256:1\nsize 12",
    );
    let report = project.search_with(".", "needle", |options| options.rev = Some("HEAD".into()));
    assert!(report.skipped.unreadable == 1 && report.notes[0].contains("Git LFS"));
}

#[test]
fn a_series_of_patches_is_one_change_however_much_of_it_is_applied() {
    let project = Project::committed(KILN);
    for (old, new) in [("(pot)", "(pot, heat)"), ("return pot", "return pot + heat")] {
        project.edit("kiln.py", old, new);
        project.commit("Go on");
    }
    let patch =
        String::from_utf8(git(&project.root(), &["format-patch", "--stdout", "HEAD~2"]).stdout)
            .unwrap();
    for commit in ["main", "main~", "main~2"] {
        project.git(&["checkout", "-q", commit]);
        let report = project.search_with(".", "", |options| {
            (options.view, options.changes) = (View::Diff, Changes::Patch(patch.clone()))
        });
        let statuses: Vec<Status> = report.changed.iter().map(|changed| changed.status).collect();
        assert_eq!((statuses, report.broken.len()), (vec![Status::Signature], 1), "{commit}");
    }
}

#[test]
fn any_conflict_is_noted() {
    let project = Project::committed(KILN);
    for branch in ["left", "right"] {
        project.git(&["checkout", "-qb", branch, "main"]);
        project.edit("kiln.py", "return pot", &format!("return {branch}"));
        project.commit(branch);
    }
    for operation in ["cherry-pick", "rebase"] {
        git(&project.root(), &[operation, "left"]);
        let notes = project.review().notes;
        assert!(notes[0].starts_with(&format!("a {operation} is in progress")), "{notes:?}");
        assert_eq!(notes[1], "unresolved conflicts in kiln.py");
        project.git(&[operation, "--abort"]);
    }
}

#[test]
fn a_sparse_checkout_says_what_it_lacks() {
    let project = Project::committed(KILN);
    project.git(&["config", "core.sparseCheckout", "true"]);
    project.write(".git/info/sparse-checkout", "/kiln.py\n");
    project.git(&["read-tree", "-mu", "HEAD"]);
    project.edit("kiln.py", "(pot)", "(pot, heat)");
    let uses = project.search_with(".", "fire", |options| options.view = View::Uses);
    for report in [project.review(), uses, project.search("import", 0)] {
        assert!(
            report.notes.iter().any(|note| note.contains("sparse checkout, such as use.py")),
            "{:?}",
            report.notes
        );
    }
}

#[test]
fn a_split_index_has_only_what_was_not_deleted_from_it() {
    let project = Project::new("--- .gitignore\n*.txt");
    (0..200).for_each(|n| project.write(format!("{n:03}.txt"), "needle\n"));
    project.init();
    project.git(&["config", "splitIndex.maxPercentChange", "100"]);
    project.git(&["add", "-f", "."]);
    project.git(&["update-index", "--split-index"]);
    project.git(&["rm", "-q", "--cached", "0*.txt", "1[0-8]*.txt", "19[0-7].txt"]);
    assert_eq!(
        project.search_with(".", "needle", |options| options.view = View::Files).files,
        ["198.txt", "199.txt"]
    );
}

#[test]
fn a_log_has_the_merge_that_wrote_a_line() {
    let project = Project::committed(KILN);
    for (branch, number) in [("left", "1"), ("right", "2")] {
        project.git(&["checkout", "-qb", branch, "main"]);
        project.edit("kiln.py", "return pot", &format!("return pot + {number}"));
        project.commit(branch);
    }
    project.git(&["merge", "-q", "--no-commit", "--strategy=ours", "left"]);
    project.edit("kiln.py", "+ 2", "+ 3");
    project.commit("Settle on three");
    assert_eq!(log(&project, "kiln.py#fire")[0], "Settle on three");
}

#[test]
fn a_log_does_not_depend_on_how_git_is_set_to_print() {
    let glaze = "def mix(powder, water):\n    total = powder + water\n    ratio = powder / total\n    stir(ratio, total)\n    return ratio\n";
    let project = Project::committed(&format!(
        "--- old.py\n{glaze}\n\n{}",
        super::project::functions("other", 6, "amount")
    ));
    project.edit("old.py", glaze, "");
    project.write("my \"glaze\" mix.py", glaze);
    project.commit("Split");
    project.git(&["mv", "my \"glaze\" mix.py", "the glaze.py"]);
    project.commit("Move");
    project.edit("the glaze.py", "stir", "shake");
    project.commit("Shake");
    project.write(".git/info/attributes", "* -diff\n");
    for (key, value) in [
        ("diff.noprefix", "true"),
        ("diff.renames", "false"),
        ("diff.dstPrefix", "new/"),
        ("diff.orderFile", "missing"),
        ("color.ui", "always"),
        ("log.showRoot", "false"),
    ] {
        project.git(&["config", key, value]);
    }
    assert_eq!(log(&project, "the glaze.py#mix"), ["Shake", "Split", "Start"]);
}
