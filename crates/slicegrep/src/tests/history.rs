//! What git history adds to a ranking.

use crate::{Cache, Report};

use super::project::Project;

const QUESTION: &str = "fix rounding of the invoice amount";

/// Two functions that the question's words cannot tell apart. Commits about rounding touched `owner`'s.
fn twins(owner: &str) -> Project {
    let project = Project::new("");
    let body = |name: &str, step: usize| {
        format!(
            "def {name}(invoice):\n    amount = invoice.{name}_total * {step}\n    return amount - {name}_fee\n"
        )
    };
    project.git(&["init"]);
    for name in ["north", "south"] {
        project.write(format!("lib/{name}.py"), body(name, 0));
    }
    for step in 0..8 {
        project.write("notes.txt", step.to_string());
        commit(&project, "Take notes");
    }
    for step in 1..4 {
        project.write(format!("lib/{owner}.py"), body(owner, step));
        commit(&project, "Fix rounding of the amount");
    }
    project
}

fn commit(project: &Project, message: &str) {
    project.git(&["add", "."]);
    project.git(&["commit", "-m", message]);
}

/// The chunk whose reasons say that a commit like the question touched it.
fn like_a_commit(report: &Report) -> Vec<&str> {
    let alike = report
        .chunks
        .iter()
        .filter(|chunk| chunk.rank_reason.iter().any(|reason| reason == "similar_commit"));
    alike.map(|chunk| chunk.file.as_str()).collect()
}

#[test]
fn a_past_commit_like_the_question_decides_a_tie() {
    for owner in ["north", "south"] {
        let report = twins(owner).search(QUESTION, 500);
        assert_eq!(report.chunks[0].file, format!("lib/{owner}.py"));
        assert_eq!(like_a_commit(&report), [format!("lib/{owner}.py")]);
    }
}

#[test]
fn only_ancestors_of_head_count_even_with_a_warm_cache() {
    let project = twins("south");
    assert_eq!(like_a_commit(&project.search(QUESTION, 500)), ["lib/south.py"]);
    project.git(&["checkout", "--detach", "HEAD~3"]);
    assert_eq!(like_a_commit(&project.search(QUESTION, 500)), [""; 0]);
}

#[test]
fn history_follows_a_rename_and_is_the_same_when_updated_step_by_step() {
    let project = twins("south");
    project.search(QUESTION, 500);
    project.git(&["mv", "lib/south.py", "lib/zone.py"]);
    commit(&project, "Rename");
    let cached = project.search(QUESTION, 500);
    assert_eq!(like_a_commit(&cached), ["lib/zone.py"]);
    assert_eq!(
        cached,
        project.search_with(".", QUESTION, |o| (o.budget, o.cache) = (500, Cache::Off))
    );
}

#[test]
fn history_works_from_a_subfolder_a_worktree_a_submodule_and_a_shallow_clone() {
    let project = twins("south");
    let url = format!("file://{}", project.root().display());
    project.git(&["worktree", "add", "../tree"]);
    project.git(&["clone", "--depth", "2", &url, "../shallow"]);
    project.git(&["init", "../outer"]);
    project.git(&[
        "-C",
        "../outer",
        "-c",
        "protocol.file.allow=always",
        "submodule",
        "add",
        &url,
        "inner",
    ]);
    for path in ["lib", "../tree/lib", "../shallow/lib", "../outer/inner/lib"] {
        let report = project.search_with(path, QUESTION, |o| o.budget = 500);
        assert_eq!(like_a_commit(&report), [format!("{path}/south.py")]);
    }
}

#[test]
fn an_uncommitted_edit_is_noticed() {
    let project = twins("south");
    project.write(
        "lib/north.py",
        "def north(invoice):\n    amount = invoice.half_done\n    return amount\n",
    );
    let report = project.search(QUESTION, 500);
    let edited = report
        .chunks
        .iter()
        .filter(|chunk| chunk.rank_reason.iter().any(|reason| reason == "uncommitted"));
    assert_eq!(edited.map(|chunk| chunk.file.as_str()).collect::<Vec<_>>(), ["lib/north.py"]);
}

#[test]
fn a_repository_without_commits_or_with_a_broken_store_is_searched_without_history() {
    let project = Project::new("--- a.py\ndef pay(invoice):\n    return invoice.amount");
    let plain = project.search(QUESTION, 500);
    project.git(&["init"]);
    assert_eq!(project.search(QUESTION, 500), plain);
    project.write(".git/HEAD", "1234567890123456789012345678901234567890\n");
    assert_eq!(project.search(QUESTION, 500), plain);
}

#[test]
fn a_blob_that_the_clone_lacks_costs_only_its_own_commit() {
    let project = Project::new("--- kiln.py\nheat = 1\n--- big.py\nsize = 1");
    project.commit("Start");
    project.write("big.py", "size = 2\n");
    project.commit("Grow");
    project.write("kiln.py", "def fire_the_kiln():\n    return 1300\n");
    project.commit("Fire the kiln hotter for stoneware");
    let id = super::project::git(&project.root(), &["rev-parse", "HEAD~2:big.py"]).stdout;
    let (folder, name) = str::from_utf8(&id).unwrap().trim().split_at(2);
    std::fs::remove_file(project.root().join(".git/objects").join(folder).join(name)).unwrap();
    let report = project.search("fire the kiln hotter for stoneware", 500);
    assert!(
        report.chunks[0].rank_reason.contains(&"similar_commit".into()),
        "{:?}",
        report.chunks[0]
    );
}
