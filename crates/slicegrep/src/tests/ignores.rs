//! Which files are searched, held to git's own answer.

use std::process::Command;

use fastrand::Rng;

use super::project::Project;
use crate::{Error, View};

const FOLDERS: &[&str] = &["", "src/", "src/Deep/", "build/", "build/out/", "[id]/"];
const NAMES: &[&str] = &["a.py", "B.PY", "c.txt", "{x}.py", "d1", "e f", "#g"];
const RULES: &[&str] = &[
    "*.py", "!a.py", "build/", "/build", "build/*", "!build/out", "*.{py,txt}", "{x}.py", "deep",
    "**/out/*.txt", "d[[:digit:]]", "[a-c].*", "[id", r"\[id\]", "e f ", "c.txt\t", r"\#g", "#g",
    "src/**", "!src/Deep/", "*", "!*/", "a.py\r", "src/*.txt",
];

fn listed(project: &Project, adjust: impl FnOnce(&mut crate::Options)) -> Vec<String> {
    let mut files = project
        .search_with(".", "", |options| {
            options.view = View::AllFiles;
            adjust(options);
        })
        .files;
    files.sort();
    files
}

#[test]
fn the_files_are_those_that_git_lists() {
    let mut left_out = 0;
    for seed in 0..40 {
        let (mut rng, project) = (Rng::with_seed(seed), Project::new(""));
        let mut pick = |from: &[&'static str]| *rng.choice(from).unwrap();
        project.git(&["init"]);
        project.git(&["config", "core.ignoreCase", pick(&["true", "false"])]);
        project.git(&["config", "core.excludesFile", "rules"]);
        project.git(&["config", "index.version", pick(&["2", "4"])]);
        let paths: Vec<String> = (0..20).map(|_| [pick(FOLDERS), pick(NAMES)].concat()).collect();
        paths.iter().for_each(|path| project.write(path, "text\n"));
        project.git(&["--literal-pathspecs", "add", "--force", &paths[0], &paths[1], &paths[2]]);
        project.git(&["update-index", pick(&["--split-index", "--no-split-index"])]);
        for file in
            [".gitignore", "src/.gitignore", "build/.gitignore", "rules", ".git/info/exclude"]
        {
            let rules = format!("{}\n{}\n", pick(RULES), pick(RULES));
            match pick(&["plain", "plain", "none", "marked", "wide"]) {
                "plain" => project.write(file, rules),
                "marked" => project.write(file, format!("\u{feff}{rules}")),
                "wide" => project.write(
                    file,
                    format!("\u{feff}{rules}")
                        .encode_utf16()
                        .flat_map(u16::to_le_bytes)
                        .collect::<Vec<_>>(),
                ),
                _ => {}
            }
        }
        let git = Command::new("git")
            .args(["ls-files", "-coz", "--exclude-standard"])
            .current_dir(project.root())
            .output()
            .unwrap();
        let mut expected: Vec<&str> =
            str::from_utf8(&git.stdout).unwrap().split_terminator('\0').collect();
        expected.sort_unstable();
        assert_eq!(listed(&project, |_| ()), expected, "seed {seed}");
        left_out += paths.iter().filter(|path| !expected.contains(&path.as_str())).count();
    }
    assert!(left_out > 100, "{left_out}");
}

#[test]
fn a_glob_may_be_written_from_anywhere() {
    let project = Project::new("--- app/[id]/page.ts\na\n--- app/x.py\na\n--- lib/app/x.py\na");
    let absolute = format!("{}/app/*.py", project.root().canonicalize().unwrap().display());
    for (glob, file) in
        [("./app/*.py", "app/x.py"), (&absolute, "app/x.py"), ("app/[id]/*", "app/[id]/page.ts")]
    {
        assert_eq!(listed(&project, |options| options.globs = vec![glob.into()]), [file], "{glob}");
    }
}

#[test]
fn a_filter_that_selects_nothing_is_an_error_and_one_that_selects_is_named() {
    let project = Project::new("--- a.py\nneedle\n--- b.js\nhay");
    let mut options = project.options(0);
    options.types = vec!["go".into()];
    let error = crate::search(".", "needle", &options).unwrap_err();
    assert!(matches!(&error, Error::InvalidOption(text) if text.contains("type 'go'")), "{error}");
    let report = project.search_with(".", "needle", |options| options.globs = vec!["*.js".into()]);
    assert_eq!(report.negative_evidence[0], "Pattern 'needle' not found in . with glob '*.js'");
    assert_eq!(report.skipped.filtered, 1);
}

#[test]
fn the_file_that_ignores_everything_is_named() {
    let project = Project::new("--- .ignore\n*.py\n--- a.py\nneedle");
    assert!(project.search("needle", 500).notes[0].contains(".ignore leaves nothing to search"));
}

#[cfg(unix)]
#[test]
fn folders_that_link_to_each_other_do_not_multiply() {
    let project = Project::new("");
    for n in 0..12 {
        project.write(format!("{n}/a.txt"), "needle\n");
        (0..12).for_each(|to| {
            std::os::unix::fs::symlink(
                format!("../{to}"),
                project.root().join(format!("{n}/to{to}")),
            )
            .unwrap()
        });
    }
    assert!((12..=24).contains(&listed(&project, |options| options.follow = true).len()));
}
