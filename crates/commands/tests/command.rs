//! The command line, from outside.

mod shell;

use std::io::Read;

use serde_json::Value;
use shell::{Shell, feed};

fn project() -> Shell {
    let shell = Shell::empty();
    let many: String =
        (0..5000).map(|n| format!("def job_{n}(rate):\n    return rate + {n}\n\n")).collect();
    shell.write("project/jobs.py", &many);
    shell.write("project/notes.txt", "one\ntwo\n--force it\nfour\nfive\n");
    shell
}

#[test]
fn the_status_tells_a_match_from_none_from_an_error() {
    let shell = project();
    assert_eq!(shell.run(&[".", "four"]).status, 0);
    assert_eq!(shell.run(&[".", "eleven"]).status, 1);
    for (arguments, cause) in [
        (&["missing", "four"][..], "neither 'missing' nor 'four'"),
        (&["gone.py:12"], "'gone.py'"),
        (&["./gone"], "'./gone'"),
        (&["four", "--vimgrep"], "use --lines"),
        (&[".", "four", "--boundary", "class"], "auto, fn or none"),
        (&[".", "four", "--budget", "-3"], "--budget"),
        (&[".", "four", "-t", "cobolx"], "cobolx"),
        (&[".", "four", "-g", "[a"], "[a"),
        (&[".", "two", "words"], "quote a pattern"),
        (&[".", ""], "pattern is missing"),
    ] {
        let done = shell.run(arguments);
        assert!(
            done.status == 2 && done.out.is_empty() && done.err.contains(cause),
            "{arguments:?}: {}",
            done.err
        );
    }
}

#[test]
fn text_is_capped_by_default_and_json_is_not() {
    let shell = project();
    let text = shell.run(&[".", "rate"]).out;
    assert!(text.contains("NOT SHOWN") && text.len() <= 8000);
    let json = shell.json(&[".", "rate"]);
    assert_eq!((&json["budget"], &json["coverage"]), (&0.into(), &1.0.into()));
}

#[test]
fn json_has_its_keys_and_the_chunks_of_the_text() {
    let shell = project();
    let (json, text) = (
        shell.json(&[".", "job_7", "--budget", "300"]),
        shell.run(&[".", "job_7", "--budget", "300"]).out,
    );
    let has = |value: &Value, keys: &str| keys.split(' ').all(|key| value.get(key).is_some());
    assert!(has(
        &json,
        "query chunks negative_evidence total_tokens budget files_searched files_matched deduped"
    ));
    assert!(has(&json, "omitted omitted_tokens coverage"));
    assert!(has(&json["omitted"][0], "file line_start line_end tokens score reason why"));
    let chunks = json["chunks"].as_array().unwrap();
    assert_eq!(chunks.len(), text.matches("\n## ").count());
    for chunk in chunks {
        assert!(has(
            chunk,
            "symbol patterns matches score rank_reason hash tokens exact line_cut copies"
        ));
        assert!(
            text.contains(&format!("## jobs.py:{}-{} ", chunk["line_start"], chunk["line_end"]))
        );
        assert!(text.contains(chunk["code"].as_str().unwrap()));
    }
}

#[test]
fn context_flags_work_as_in_grep() {
    let shell = project();
    let lines = |flags: &[&str]| {
        shell.json(&[&["notes.txt", "force"], flags].concat())["chunks"][0]["code"].clone()
    };
    assert_eq!(lines(&["1", "0"]), "two\n--force it");
    assert_eq!(lines(&["-A", "1"]), "--force it\nfour");
    assert_eq!(lines(&["-C1", "-B0"]), "--force it\nfour");
    assert!(shell.run(&["-inC0", "--", "notes.txt", "--force"]).out.ends_with("\n3:--force it\n"));
}

#[test]
fn fr_is_the_same_command_and_reads_a_pattern_from_its_input() {
    let shell = project();
    assert_eq!(
        feed(shell.command_of(env!("CARGO_BIN_EXE_fr"), &[".", "-"]), "job_12\n").out,
        shell.run(&[".", "job_12"]).out
    );
}

#[test]
fn colour_is_for_terminals_unless_asked_for() {
    let shell = project();
    assert!(!shell.run(&["--color", ".", "four"]).out.contains('\x1b'));
    assert!(shell.run(&[".", "four", "--color", "always"]).out.contains("\x1b[1;31mfour\x1b[0m"));
}

#[cfg(unix)]
#[test]
fn a_named_pipe_is_searched() {
    let shell = project();
    assert!(
        feed(shell.command(&["/dev/stdin", "two"]), "one\ntwo\n").out.contains("/dev/stdin:1-2")
    );
}

#[test]
fn a_closed_pipe_ends_the_program_quietly() {
    let shell = project();
    let mut child = shell.command(&[".", "rate", "--budget", "0"]).spawn().unwrap();
    child.stdout.take().unwrap().read_exact(&mut [0]).unwrap();
    let output = child.wait_with_output().unwrap();
    assert_eq!((output.status.code(), &output.stderr[..]), (Some(0), &[][..]));
}

#[test]
fn each_history_mode_keeps_its_own_part() {
    let reasons = |mode: &str| {
        let shell = Shell::empty().with("SLICEGREP_HISTORY", mode);
        shell.git(&["init"]);
        for step in 0..9 {
            let (file, message) = if step < 7 {
                ("notes.txt", "Take notes")
            } else {
                ("pay.py", "Fix rounding of the amount")
            };
            shell.write(
                &format!("project/{file}"),
                &format!("def pay(invoice):\n    return invoice.amount * {step}\n"),
            );
            shell.git(&["add", "."]);
            shell.git(&["commit", "-m", message]);
        }
        let reasons = shell.json(&["pay.py", "fix rounding of the invoice amount"])["chunks"][0]["rank_reason"].to_string();
        ["similar_commit", "recently_changed"].map(|reason| reasons.contains(reason))
    };
    assert_eq!(reasons("full"), [true, true]);
    assert_eq!(reasons("churn-only"), [false, true]);
    for mode in ["off", "cochange-only", "shuffled"] {
        assert_eq!(reasons(mode), [false, false], "{mode}");
    }
}

#[test]
fn with_further_paths_a_lone_word_is_the_pattern_unless_they_are_locations() {
    let shell = project();
    let both = shell.run(&["notes.txt", "four|job_12", "--path", "jobs.py"]).out;
    assert!(both.contains("## notes.txt") && both.contains("## jobs.py"));
    assert_eq!(shell.run(&["--path", "notes.txt", "--path", "jobs.py", "four|job_12"]).out, both);
    assert_eq!(
        shell.run(&["--outline", "notes.txt", "--path", "jobs.py"]).out.matches("\n## ").count(),
        2
    );
    let read = shell.run(&["notes.txt:4-4", "--path", "jobs.py#job_1"]).out;
    assert!(read.ends_with("[lines]\nfour\n\n## jobs.py:4-5 job_1 [definition]\ndef job_1(rate):\n    return rate + 1\n"), "{read}");
}

#[test]
fn a_list_of_files_puts_nothing_else_on_standard_output() {
    let shell = project();
    let (found, absent) = (shell.run(&["-l", ".", "job_7"]), shell.run(&["-l", ".", "eleven"]));
    assert_eq!((found.status, &*found.out, &*found.err), (0, "jobs.py\n", ""));
    assert!(
        absent.status == 1 && absent.out.is_empty() && absent.err.contains("'eleven' not found")
    );
}

#[test]
fn either_order_is_taken_and_a_doubt_is_said() {
    let shell = project();
    shell.write("project/src/a.py", "lib = four\n");
    shell.write("project/lib/b.js", "src = four\n");
    let files =
        |arguments: &[&str]| shell.run(&[&["-l"], arguments].concat()).out.replace('\n', " ");
    assert_eq!(files(&["-rE", "four", "src", "notes.txt"]), "src/a.py notes.txt ");
    assert_eq!(files(&["four", "--include=*.js"]), "lib/b.js ");
    assert_eq!(files(&["four", "--exclude-dir", "lib", "-T", "txt"]), "src/a.py ");
    assert_eq!(files(&["-F", "-e", "src =", "-e", "(none", "lib"]), "lib/b.js ");
    assert_eq!(files(&["src", "lib"]), "src/a.py ");
    assert!(shell.run(&["src", "lib"]).out.contains("put -e before the pattern"));
    assert_eq!(shell.run(&["--files", "src", "lib"]).out, "src/a.py\nlib/b.js\n");
    assert_eq!(shell.run(&["-on", r"f\w+", "notes.txt"]).out, "3:force\n4:four\n5:five\n");
    assert_eq!(shell.run(&["-q", "four"]).out, "");
}

#[test]
fn places_are_read_as_other_tools_write_them() {
    let shell = project();
    let lines = |places: &[&str]| {
        let chunks = shell.json(places)["chunks"].as_array().unwrap().clone();
        chunks
            .iter()
            .map(|chunk| format!("{}-{} ", chunk["line_start"], chunk["line_end"]))
            .collect::<String>()
    };
    assert_eq!(lines(&["jobs.py(5,7)", "jobs.py::job_3[case]"]), "4-5 10-11 ");
    assert_eq!(
        lines(&["jobs.py:1-2,7-8", "jobs.py#job_5,job_7", "notes.txt:2,3"]),
        "1-2 7-8 16-17 22-23 2-3 "
    );
    assert!(shell.run(&["jobs.py"]).out.starts_with("slicegrep: outline"));
}

#[test]
fn a_review_takes_the_flags_of_git_and_a_patch_in_any_encoding() {
    let shell = Shell::empty();
    shell.write("project/kiln.py", b"# caf\xe9\ndef fire(pot):\n    return  pot\n");
    shell.write("project/use.py", "from kiln import fire\nfire(1)\n");
    for words in [&["init", "-q"][..], &["add", "."], &["commit", "-qm", "Start"]] {
        shell.git(words);
    }
    shell.write("project/kiln.py", b"# caf\xe9\ndef fire(pot):\n    return pot\n");
    let statuses = [&["--diff"][..], &["--diff", "-w", "HEAD"], &["--cached"]]
        .map(|words| shell.run(words).status);
    assert_eq!(statuses, [0, 1, 1]);

    shell.write("project/kiln.py", b"# caf\xe9\ndef fire(pot, heat):\n    return pot\n");
    shell.git(&["diff", "--output=../patch"]);
    let patch = std::fs::File::open(shell.path("patch")).unwrap();
    let output = shell.command(&["--diff", "-"]).stdin(patch).output().unwrap();
    assert!(String::from_utf8(output.stdout).unwrap().contains("BROKEN USES of fire"));
}
