//! The command line, from outside.

use std::fs;
use std::io::{Read, Write};
use std::process::{Command, Stdio};

use serde_json::Value;
use tempfile::TempDir;

struct Shell(TempDir);

struct Done {
    status: i32,
    out: String,
    err: String,
}

impl Shell {
    fn new() -> Shell {
        let shell = Shell(TempDir::new().unwrap());
        let many: String =
            (0..5000).map(|n| format!("def job_{n}(rate):\n    return rate + {n}\n\n")).collect();
        fs::create_dir(shell.0.path().join("project")).unwrap();
        fs::write(shell.0.path().join("project/jobs.py"), many).unwrap();
        fs::write(shell.0.path().join("project/notes.txt"), "one\ntwo\n--force it\nfour\nfive\n")
            .unwrap();
        shell
    }

    fn command(&self, program: &str, arguments: &[&str]) -> Command {
        let mut command = Command::new(program);
        command.args(arguments).current_dir(self.0.path().join("project"));
        command.env("SLICEGREP_CACHE_DIR", self.0.path().join("cache"));
        command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
        command
    }

    fn feed(&self, program: &str, arguments: &[&str], input: &str) -> Done {
        let mut child = self.command(program, arguments).spawn().unwrap();
        child.stdin.take().unwrap().write_all(input.as_bytes()).unwrap();
        let output = child.wait_with_output().unwrap();
        let text = |bytes| String::from_utf8(bytes).unwrap();
        Done {
            status: output.status.code().unwrap(),
            out: text(output.stdout),
            err: text(output.stderr),
        }
    }

    fn run(&self, arguments: &[&str]) -> Done {
        self.feed(SLICEGREP, arguments, "")
    }

    fn json(&self, arguments: &[&str]) -> Value {
        serde_json::from_str(&self.run(&[&["--json"], arguments].concat()).out).unwrap()
    }
}

const SLICEGREP: &str = env!("CARGO_BIN_EXE_slicegrep");

#[test]
fn the_status_tells_a_match_from_none_from_an_error() {
    let shell = Shell::new();
    assert_eq!(shell.run(&[".", "four"]).status, 0);
    assert_eq!(shell.run(&[".", "eleven"]).status, 1);
    for (arguments, cause) in [
        (&["missing", "four"][..], "'missing'"),
        (&["four", "notes.txt"], "swapped"),
        (&[".", "four", "--boundary", "class"], "auto, fn or none"),
        (&[".", "four", "--budget", "-3"], "--budget"),
        (&[".", "four", "-t", "cobolx"], "cobolx"),
        (&[".", "four", "-g", "[a"], "[a"),
        (&[".", "two", "words"], "quote a pattern"),
        (&["."], "<PATTERN>"),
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
    let shell = Shell::new();
    let text = shell.run(&[".", "rate"]).out;
    assert!(text.lines().next().unwrap().contains("of 2000 tokens") && text.len() <= 9000);
    let json = shell.json(&[".", "rate"]);
    assert_eq!((&json["budget"], &json["coverage"]), (&0.into(), &1.0.into()));
}

#[test]
fn json_has_its_keys_and_the_chunks_of_the_text() {
    let shell = Shell::new();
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
    let shell = Shell::new();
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
    let shell = Shell::new();
    assert_eq!(
        shell.feed(env!("CARGO_BIN_EXE_fr"), &[".", "-"], "job_12\n").out,
        shell.run(&[".", "job_12"]).out
    );
}

#[test]
fn colour_is_for_terminals_unless_asked_for() {
    let shell = Shell::new();
    assert!(!shell.run(&["--color", ".", "four"]).out.contains('\x1b'));
    assert!(shell.run(&[".", "four", "--color", "always"]).out.contains("\x1b[1;31mfour\x1b[0m"));
}

#[cfg(unix)]
#[test]
fn a_named_pipe_is_searched() {
    assert!(
        Shell::new()
            .feed(SLICEGREP, &["/dev/stdin", "two"], "one\ntwo\n")
            .out
            .contains("/dev/stdin:1-2")
    );
}

#[test]
fn a_closed_pipe_ends_the_program_quietly() {
    let shell = Shell::new();
    let mut child = shell.command(SLICEGREP, &[".", "rate", "--budget", "0"]).spawn().unwrap();
    child.stdout.take().unwrap().read_exact(&mut [0]).unwrap();
    let output = child.wait_with_output().unwrap();
    assert_eq!((output.status.code(), &output.stderr[..]), (Some(0), &[][..]));
}
