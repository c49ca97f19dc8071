//! The cache, from outside.

mod shell;

use std::fs;

use shell::Shell;

fn project() -> Shell {
    let shell = Shell::empty();
    for n in 0..40 {
        shell.write(
            &format!("project/job_{n}.py"),
            &format!("def job_{n}(rate):\n    return rate + {n}\n").repeat(40),
        );
    }
    shell
}

#[test]
fn the_cache_is_built_shown_and_cleared() {
    let shell = project();
    let uncached = shell.run(&["--no-cache", ".", "job_7"]).out;
    assert!(!shell.path("cache").exists());
    shell.write("project/.env", "KEY=1\n");
    let indexed = shell.run(&["--index", "."]);
    assert!(
        indexed.out.starts_with("indexed 40 of 41 files; the rest are secret")
            && indexed.err.is_empty()
    );
    fs::remove_file(shell.path("project/.env")).unwrap();
    assert_eq!(shell.run(&[".", "job_7"]).out, uncached);

    assert!(shell.run(&["--cache-info"]).out.trim_end().ends_with("project"));
    assert_eq!(shell.run(&["--cache-clear", "../elsewhere"]).out, "cleared 0.0 MB\n");
    assert_ne!(shell.run(&["--cache-clear", "."]).out, "cleared 0.0 MB\n");
    assert_eq!(shell.run(&["--cache-info"]).out.lines().count(), 1);
}

#[test]
fn many_processes_at_once_and_killed_ones_change_no_answer() {
    let shell = project();
    let expected = shell.run(&["--no-cache", ".", "job rate seven"]).out;
    shell.run(&["--index", "."]);
    for round in 0..3 {
        shell.run(&["--cache-clear"]);
        let start = |arguments: &[&str]| shell.command(arguments).spawn().unwrap();
        let searches: Vec<_> = (0..4).map(|_| start(&[".", "job rate seven"])).collect();
        let mut builder = start(&["--index", "."]);
        std::thread::sleep(std::time::Duration::from_millis(40 * round));
        builder.kill().and_then(|()| builder.wait()).unwrap();
        for search in searches {
            assert_eq!(
                String::from_utf8(search.wait_with_output().unwrap().stdout).unwrap(),
                expected
            );
        }
        assert_eq!(shell.run(&[".", "job rate seven"]).out, expected);
    }
}

#[test]
fn a_setting_that_cannot_be_used_is_named() {
    for (variable, value, arguments, cause) in [
        ("SLICEGREP_CACHE_MB", "lots", &[".", "job"][..], "SLICEGREP_CACHE_MB"),
        ("SLICEGREP_CACHE_DIR", "inside", &["--index", "."], "inside the folder"),
        ("SLICEGREP_HISTORY", "some", &[".", "job"], "churn-only"),
        ("SLICEGREP_HISTORY", "off", &["--index", "job_1.py"], "only a folder"),
    ] {
        let done = project().with(variable, value).run(arguments);
        assert!(done.status == 2 && done.err.contains(cause), "{}", done.err);
    }
}

#[test]
#[cfg(unix)]
fn a_cache_that_cannot_be_written_gives_way_to_a_private_temporary_one() {
    use std::os::unix::fs::PermissionsExt;

    let shell = project();
    shell.write("cache", "a file where the folder should be");
    assert_eq!(shell.run(&["--index", "."]).out, "indexed 40 of 40 files\n");
    let folder = fs::read_dir(shell.path("tmp")).unwrap().next().unwrap().unwrap().path();
    assert_eq!(fs::metadata(&folder).unwrap().permissions().mode() & 0o777, 0o700);
    assert!(shell.run(&["--cache-info"]).out.trim_end().ends_with("project"));
    assert_ne!(shell.run(&["--cache-clear"]).out, "cleared 0.0 MB\n");

    // Anyone could have filled a folder that is open to others.
    fs::set_permissions(&folder, fs::Permissions::from_mode(0o777)).unwrap();
    assert_eq!(shell.run(&["--index", "."]).status, 2);
    assert_eq!(fs::read_dir(&folder).unwrap().count(), 0);
}
