//! Which files are searched, and how they are read.

use std::fs;

use crate::Error;

use super::project::{Project, SHOP, code, files, sorted_files};

/// A project in which each of `paths` holds a line of its own with `goal` in it.
fn holding_goal(paths: &[&str]) -> Project {
    let project = Project::new("");
    for (n, path) in paths.iter().enumerate() {
        project.write(path, format!("goal_{n} = {n}\n"));
    }
    project
}

#[test]
fn any_text_file_is_searched_whatever_its_name() {
    let paths = [".config/ci.yml", "Dockerfile", "build/a.py", "env/b.svelte", "run", "x.odd"];
    assert_eq!(sorted_files(&holding_goal(&paths).search("goal", 0)), paths);
}

#[test]
fn dependencies_caches_and_ignored_files_are_left_out_unless_named() {
    let project = holding_goal(&[
        "data/a", "out/b", "node_modules/c", "py/d", "cache/e", "log/f", "log/keep", ".hg/g",
    ]);
    project.write(".gitignore", "data/\nout/*\n");
    project.write("log/.ignore", "f\n");
    project.write("py/pyvenv.cfg", "");
    project.write("cache/CACHEDIR.TAG", "");
    assert_eq!(
        sorted_files(&project.search("goal", 0)),
        ["data/a", "log/keep", "out/b"],
        "no repository yet"
    );
    project.git(&["init"]);
    assert_eq!(sorted_files(&project.search("goal", 0)), ["log/keep"]);
    for named in ["data", "out", "node_modules", "py", "cache", "log/f"] {
        assert!(project.search_with(named, "goal", |_| ()).matched, "{named}");
    }
    assert_eq!(project.search_with(".", "goal", |o| o.no_ignore = true).files_matched, 7);
}

#[test]
fn a_parent_s_rules_hold_in_a_subfolder_but_not_in_a_nested_repository() {
    let project = holding_goal(&["sub/a.log", "sub/b.txt", "sub/inner/c.log", "sub/d.tmp"]);
    project.git(&["init"]);
    project.git(&["init", "sub/inner"]);
    project.write(".gitignore", "*.log\n");
    project.write(".git/info/exclude", "*.tmp\n");
    assert_eq!(
        sorted_files(&project.search_with("sub", "goal", |_| ())),
        ["sub/b.txt", "sub/inner/c.log"]
    );
}

#[test]
fn a_nested_worktree_is_left_out() {
    let project = holding_goal(&["a.py"]);
    for command in [
        &["init"][..],
        &["add", "."],
        &["commit", "-m", "Start"],
        &["worktree", "add", "trees/other"],
    ] {
        project.git(command);
    }
    assert_eq!(project.search("goal", 0).files_matched, 1);
    assert_eq!(files(&project.search_with("trees/other", "goal", |_| ())), ["trees/other/a.py"]);
}

#[test]
fn globs_and_types_narrow_the_walk() {
    let project = holding_goal(&["src/a.py", "src/b.rs", "src/gen/c.py"]);
    let found =
        |globs: &[&str], types: &[&str]| {
            let owned = |texts: &[&str]| texts.iter().map(ToString::to_string).collect();
            sorted_files(&project.search_with("./src", "goal", |o| {
                (o.globs, o.types) = (owned(globs), owned(types))
            }))
            .join(" ")
        };
    assert_eq!(found(&["*.py", "!gen"], &[]), "src/a.py");
    assert_eq!(found(&["src/gen/**"], &[]), "src/gen/c.py");
    assert_eq!(found(&[], &["rust"]), "src/b.rs");
}

#[test]
fn recursive_searches_a_file_s_folder() {
    let report =
        Project::new(SHOP).search_with("shop/cart.py", "def charge_card", |o| o.recursive = true);
    assert_eq!(files(&report), ["shop/billing.py"]);
}

#[test]
fn encodings_and_line_ends_read_alike() {
    let text = "# naïve\r\ndef goal():\r\n    return 1\r\n";
    let project = Project::new("");
    project.write("bom.py", format!("\u{feff}{text}"));
    project.write(
        "wide.py",
        format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect::<Vec<_>>(),
    );
    project.write("legacy.py", text.chars().map(|c| c as u8).collect::<Vec<_>>());
    for file in ["bom.py", "wide.py", "legacy.py"] {
        assert_eq!(
            code(&project.search_with(file, "^# naïve$", |_| ())),
            text.replace('\r', ""),
            "{file}"
        );
    }
}

#[test]
fn only_a_line_feed_ends_a_line() {
    let project = Project::new("");
    project.write("a.c", "one\x0ctwo\rthree\u{2028}four\n\x0c\ngoal");
    let report = project.search_with("a.c", "goal", |o| (o.before, o.after) = (Some(0), Some(0)));
    assert_eq!(report.chunks[0].line_start, 3);
}

#[test]
fn a_large_file_is_streamed_and_its_windows_are_exact() {
    let project = Project::new("");
    project.write("big.sql", "select 12345;\n".repeat(400_000) + "select goal;\nend\n");
    let report = project
        .search_with(".", "goal", |o| (o.before, o.after, o.budget) = (Some(1), Some(9), 300));
    assert_eq!(
        (report.chunks[0].line_start, code(&report).as_str()),
        (400_000, "select 12345;\nselect goal;\nend\n")
    );
}

#[test]
fn a_binary_file_is_counted_unless_named() {
    let project = Project::new("");
    project.write("blob.txt", b"\x00\x01goal\x1b[2J");
    let report = project.search("goal", 300);
    assert!(!report.matched && report.render().contains("(skipped: 1 binary)"));
    assert!(
        project.search_with("blob.txt", "goal", |_| ()).render().contains(r"\x00\x01goal\x1b[2J")
    );
}

#[test]
fn a_secret_file_gives_only_the_place_of_a_match() {
    let project = Project::new(
        "--- .env\n\nDB_HOST=hush1\n--- keys/id_rsa\nDB_HOST hush2\n--- .env.example\nDB_HOST=sample",
    );
    for pattern in ["DB_HOST", "host|port", "which database host is set"] {
        let report = project.search(pattern, 500);
        assert!(!(report.render() + &report.to_json()).contains("hush"), "{pattern}");
        assert!(
            report.render().contains(".env:2, keys/id_rsa:1") && code(&report).contains("sample"),
            "{pattern}"
        );
    }
    assert!(code(&project.search_with(".env", "DB_HOST", |_| ())).contains("hush1"));
}

#[cfg(unix)]
#[test]
fn links_are_counted_or_followed_without_looping() {
    use std::os::unix::fs::symlink;
    let project = holding_goal(&["src/a.py", "lib/b.py", "lib/.env"]);
    for (target, link) in [
        (".", "src/loop"),
        ("../lib", "src/lib"),
        ("../lib/.env", "src/plain"),
        ("gone", "src/dead"),
    ] {
        symlink(target, project.root().join(link)).unwrap();
    }
    let plain = project.search_with("src", "goal", |_| ());
    assert_eq!((files(&plain), plain.skipped.links), (vec!["src/a.py"], 4));
    let followed = project.search_with("src", "goal", |o| o.follow = true);
    assert_eq!(sorted_files(&followed), ["src/a.py", "src/lib/b.py"]);
    assert_eq!(
        (followed.skipped.links, followed.skipped.unreadable, followed.withheld.len()),
        (1, 1, 2)
    );
}

#[cfg(unix)]
#[test]
fn odd_file_names_stay_text() {
    let project = holding_goal(&["a\n## b\x1b[31m.py"]);
    assert!(project.search("goal", 0).render().contains(r"## a\x0a## b\x1b[31m.py:1-1"));
}

#[test]
fn an_edit_that_keeps_size_and_time_is_seen() {
    let project = Project::new("--- a.py\nfirst = 1");
    let file = project.root().join("a.py");
    let written = fs::metadata(&file).unwrap().modified().unwrap();
    assert!(project.search("first", 0).matched);
    project.write("a.py", "other = 1\n");
    fs::File::options().write(true).open(&file).unwrap().set_modified(written).unwrap();
    assert!(project.search("other", 0).matched && !project.search("first", 0).matched);
}

#[test]
fn a_missing_path_is_an_error_that_notices_a_swap() {
    let options = Project::new(SHOP).options(0);
    assert!(matches!(crate::search("nowhere", "x", &options), Err(Error::PathNotFound { .. })));
    let project = Project::new(SHOP);
    let error = crate::search("checkout", "shop", &project.options(0)).unwrap_err();
    assert!(error.to_string().contains("swapped"), "{error}");
}

#[test]
fn a_repository_s_settings_run_nothing() {
    let project = Project::new("--- .gitattributes\n*.py diff=own filter=own");
    project.git(&["init"]);
    for n in 0..4 {
        project.write("a.py", super::project::functions("resend_after_delay", n + 1, "amount"));
        project.git(&["add", "."]);
        project.git(&["commit", "-m", "Resend after a delay"]);
    }
    project.write("a.py", "def resend_after_delay():\n    pass\n");
    for key in [
        "core.fsmonitor", "core.pager", "diff.external", "diff.own.textconv", "diff.own.command",
        "filter.own.clean",
    ] {
        project.git(&["config", key, "touch ran; cat"]);
    }
    assert!(project.search("resend the message after a delay", 500).matched);
    assert!(!project.root().join("ran").exists());
}

#[cfg(unix)]
#[test]
fn roots_confine_links_and_parent_steps() {
    let project = holding_goal(&["in/a.py", "out/b.py"]);
    std::os::unix::fs::symlink("../out", project.root().join("in/door")).unwrap();
    let mut options = project.options(0);
    (options.allowed_roots, options.follow) = (vec![project.root().join("in")], true);
    for path in ["out", "in/../out/b.py", "in/door", "out/missing"] {
        assert!(
            matches!(crate::search(path, "goal", &options), Err(Error::OutsideRoots(_))),
            "{path}"
        );
    }
    let report = crate::search("in", "goal", &options).unwrap();
    assert_eq!((files(&report), report.skipped.links), (vec!["in/a.py"], 1));
}

#[test]
fn a_guarded_search_withholds_a_secret_file_that_is_named() {
    let report =
        Project::new("--- .env\nKEY=hush").search_with(".env", "KEY", |o| o.guarded = true);
    assert!(report.matched && report.chunks.is_empty() && !report.to_json().contains("hush"));
}

#[test]
fn a_notebook_or_an_encoding_that_may_hide_a_match_is_named() {
    let project = Project::new("");
    project.write("b.py", encoding_rs::SHIFT_JIS.encode("# 解析\n").0);
    assert_eq!(files(&project.search("解析", 500)), ["b.py"]);
    assert!(project.search("配置", 500).notes[0].contains("is a guess"));
    assert!(project.search("absent", 500).notes.is_empty());
    project.write("a.ipynb", r#"{"cells": [{"source": ["def greet():\n", "    pass"]}]}"#);
    let defined = project.search("greet", 500);
    assert!(defined.matched && defined.negative_evidence.is_empty());
    assert!(project.search("absent", 500).notes[0].starts_with("of a notebook only"));
}

#[test]
fn files_that_vanish_shrink_or_grow_in_mid_search_never_give_a_false_line() {
    let (project, done) =
        (Project::new("--- steady.py\ngoal = 0"), std::sync::atomic::AtomicBool::new(false));
    let text = |lines: usize| (1..=lines).map(|n| format!("goal_{n} = {n}\n")).collect::<String>();
    std::thread::scope(|scope| {
        scope.spawn(|| {
            let mut rng = fastrand::Rng::with_seed(1);
            while !done.load(std::sync::atomic::Ordering::Relaxed) {
                let file = project.root().join(format!("{}.py", rng.u8(..8)));
                project.write("../draft", text(rng.usize(..300)));
                let _ = if rng.bool() {
                    fs::rename(project.root().join("../draft"), file)
                } else {
                    fs::remove_file(file)
                };
            }
        });
        let search = |round: usize| {
            crate::search(".", ["goal", "where is the goal set"][round % 2], &project.options(900))
        };
        let reports: Vec<_> =
            (0..16).map(|round| std::panic::catch_unwind(|| search(round))).collect();
        done.store(true, std::sync::atomic::Ordering::Relaxed);
        for report in reports.into_iter().map(|report| report.unwrap().unwrap()) {
            assert!(report.matched);
            for chunk in report.chunks.iter().filter(|chunk| chunk.file != "steady.py") {
                assert!(text(chunk.line_end).ends_with(&format!("{}\n", chunk.code)));
            }
        }
    });
}
