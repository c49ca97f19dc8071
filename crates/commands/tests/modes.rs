//! The options that replace a search, and the launchers.

use std::process::{Command, Stdio};

use tempfile::TempDir;

const SLICEGREP: &str = env!("CARGO_BIN_EXE_slicegrep");
const FR: &str = env!("CARGO_BIN_EXE_fr");
const SERVER: &str = env!("CARGO_BIN_EXE_slicegrep-mcp");

/// The exit status, and all that was printed.
fn run(program: impl AsRef<std::ffi::OsStr>, arguments: &[&str]) -> (i32, String) {
    let scratch = TempDir::new().unwrap();
    let mut command = Command::new(program);
    command.args(arguments).current_dir(&scratch).env("SLICEGREP_CACHE_DIR", scratch.path());
    let output = command.stdin(Stdio::null()).output().unwrap();
    let printed = String::from_utf8([output.stdout, output.stderr].concat()).unwrap();
    (output.status.code().unwrap(), printed)
}

#[test]
fn completions_and_the_manual_have_every_option_of_the_help() {
    let help = run(SLICEGREP, &["--help"]).1;
    let words = help.split(|c: char| !c.is_ascii_lowercase() && c != '-');
    let options: Vec<_> = words.filter_map(|word| word.strip_prefix("--")).collect();
    assert!(options.contains(&"budget") && options.contains(&"root"));
    let shells = ["bash", "zsh", "fish", "powershell", "elvish"];
    for mode in
        shells.map(|shell| format!("--completions={shell}")).into_iter().chain(["--man".into()])
    {
        let (status, printed) = run(SLICEGREP, &[&mode]);
        let printed = printed.replace("\\-", "-");
        assert!(
            status == 0 && options.iter().all(|option| printed.contains(option)),
            "{mode}: {printed}"
        );
    }
}

#[test]
fn a_mode_takes_no_search_and_a_root_must_be_a_folder() {
    for (program, arguments, cause) in [
        (SLICEGREP, &["--man", ".", "x"][..], "--man"),
        (SLICEGREP, &["--completions", "csh"], "bash"),
        (SLICEGREP, &[".", "x", "--root", "."], "--root"),
        (SLICEGREP, &["--root", "."], "--mcp"),
        (SERVER, &["."], "cannot be used with"),
        (SERVER, &["--budget", "9"], "cannot be used with"),
        (SERVER, &["--root", "missing"], "name a folder that exists"),
        (SERVER, &["--root", FR], "not a folder"),
    ] {
        let (status, printed) = run(program, arguments);
        assert!(status == 2 && printed.contains(cause), "{arguments:?}: {printed}");
    }
    assert_eq!(run(SERVER, &["--root", ".", "--root", ".."]), (0, String::new()));
}

#[test]
fn a_launcher_passes_on_the_status() {
    assert_eq!(run(FR, &[".", "absent"]).0, 1);
    assert_eq!(run(SERVER, &["--version"]), run(SLICEGREP, &["--version"]));
}

#[cfg(unix)]
#[test]
fn a_launcher_finds_its_sibling_through_a_link_or_says_what_is_missing() {
    let folder = TempDir::new_in(env!("CARGO_TARGET_TMPDIR")).unwrap();
    let (linked, alone) = (folder.path().join("linked"), folder.path().join("alone"));
    std::os::unix::fs::symlink(FR, &linked).unwrap();
    assert!(run(linked, &["--completions", "fish"]).1.starts_with("complete -c fr "));
    std::fs::hard_link(FR, &alone).unwrap();
    let (status, printed) = run(alone, &["--version"]);
    assert!(status == 2 && printed.contains("keep slicegrep and fr in one folder"), "{printed}");
}
