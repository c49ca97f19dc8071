//! The optional model: its download, its use, and its faults.

mod shell;

use std::fs;
use std::io::{BufRead, BufReader, Write};
use std::net::TcpListener;
use std::thread;

use serde_json::json;
use sha2::{Digest, Sha256};
use shell::Shell;

/// The words of a row mean the same, and rows have nothing in common.
const MEANINGS: &[&str] = &[
    "erase remove wipe", "customer client", "record profile", "paint colour", "wall fence",
    "sum total",
];
const QUESTION: &str = "erase a customer record";

/// The files of a Model2Vec model that knows `meanings`.
fn model(meanings: &[&str]) -> [(&'static str, Vec<u8>); 3] {
    const WIDTH: usize = 16;
    let (mut vocabulary, mut table) = (json!({"[UNK]": 0}), vec![0.0_f32; WIDTH]);
    for (row, words) in meanings.iter().enumerate() {
        for word in words.split(' ') {
            vocabulary[word] = (table.len() / WIDTH).into();
            table.extend((0..WIDTH).map(|at| f32::from(at == row)));
        }
    }
    let tokenizer = json!({
        "version": "1.0", "added_tokens": [], "pre_tokenizer": {"type": "Whitespace"},
        "model": {"type": "WordLevel", "vocab": vocabulary, "unk_token": "[UNK]"},
    });
    let header = json!({"embeddings": {"dtype": "F32", "shape": [table.len() / WIDTH, WIDTH], "data_offsets": [0, 4 * table.len()]}}).to_string();
    let numbers = table.iter().flat_map(|number| number.to_le_bytes());
    let weights = (header.len() as u64)
        .to_le_bytes()
        .into_iter()
        .chain(header.bytes())
        .chain(numbers)
        .collect();
    [
        ("config.json", b"{}".to_vec()),
        ("tokenizer.json", tokenizer.to_string().into()),
        ("model.safetensors", weights),
    ]
}

fn project() -> Shell {
    let shell = Shell::empty();
    for n in 0..40 {
        shell.write(
            &format!("project/job_{n}.py"),
            &format!("def paint_{n}(wall):\n    return wall.colour + {n}\n"),
        );
    }
    shell.write("project/store.py", "def wipe(client):\n    client.profile.remove()\n");
    shell
}

fn install(shell: &Shell, meanings: &[&str]) {
    model(meanings).iter().for_each(|(name, bytes)| shell.write(&format!("model/{name}"), bytes));
}

fn with_model() -> Shell {
    let shell = project().with("SLICEGREP_MODEL", "../model");
    install(&shell, MEANINGS);
    shell
}

#[test]
fn a_question_finds_a_function_with_which_it_shares_no_word() {
    let shell = with_model();
    let (done, json) = (shell.run(&[".", QUESTION]), shell.json(&[".", QUESTION]));
    assert!(done.status == 1 && done.err.is_empty() && done.out.contains("Words not found"));
    assert!(done.out.contains("## store.py:1-2 wipe [related]"), "{}", done.out);
    assert_eq!(
        (&json["chunks"][0]["symbol"], &json["chunks"][0]["exact"]),
        (&"wipe".into(), &false.into())
    );
    assert!(project().run(&[".", QUESTION]).out.starts_with("slicegrep: 0 slices"));
}

#[test]
fn it_is_found_in_a_tree_that_has_no_source_files() {
    for folder in ["examples", "tests", "third_party"] {
        let shell = Shell::empty().with("SLICEGREP_MODEL", "../model");
        install(&shell, MEANINGS);
        let file = format!("{folder}/store.py");
        shell.write(&format!("project/{file}"), "def wipe(client):\n    client.profile.remove()\n");
        assert_eq!(shell.json(&[".", QUESTION])["chunks"][0]["file"], file);
    }
}

#[test]
fn it_is_found_among_files_that_do_share_words() {
    let shell = with_model();
    for n in 0..40 {
        let text = format!(
            "def paint_{n}(wall):\n    # customer record\n    return paint(wall.colour, fence.colour, {n})\n"
        );
        shell.write(&format!("project/job_{n}.py"), &text);
    }
    let done = shell.run(&[".", QUESTION, "--budget", "400"]);
    assert!(done.status == 0 && done.out.contains("wipe [related]"), "{}", done.out);
}

#[test]
fn vectors_follow_the_files_and_the_model() {
    let shell = with_model();
    let best = || {
        let cached = shell.json(&[".", QUESTION]);
        assert_eq!(cached, shell.json(&["--no-cache", ".", QUESTION]));
        cached["chunks"][0]["file"].clone()
    };
    shell.run(&["--index", "."]);
    assert_eq!(best(), "store.py");
    shell.write("project/store.py", "def wipe(wall):\n    wall.colour.sum()\n");
    shell.write("project/job_9.py", "def remove(client):\n    del client.profile\n");
    assert_eq!(best(), "job_9.py");
    install(&shell, &["erase customer record sum", "client profile remove paint wall colour"]);
    assert_eq!(best(), "store.py");
}

#[test]
fn on_a_large_tree_the_model_only_re_ranks_until_its_vectors_are_built() {
    let shell = with_model();
    for n in 0..5 {
        shell.write(&format!("project/bulk_{n}.py"), &format!("{}\n", "#".repeat(999)).repeat(900));
    }
    let first = shell.run(&[".", QUESTION]).out;
    assert!(first.contains("only re-ranked") && !first.contains("wipe"), "{first}");
    shell.run(&["--index", "."]);
    let later = shell.run(&[".", QUESTION]).out;
    assert!(!later.contains("only re-ranked") && later.contains("wipe"), "{later}");
}

#[test]
fn a_damaged_model_gives_one_warning_and_the_lexical_answer() {
    let lexical = project().run(&[".", "paint the wall colour"]).out;
    let [_, (_, fewer_words), (_, fewer_rows)] = model(&MEANINGS[..1]);
    for (file, bytes) in [
        ("model.safetensors", &b"cut"[..]),
        ("tokenizer.json", &fewer_words[..20]),
        ("model.safetensors", &fewer_rows),
    ] {
        let shell = with_model();
        shell.write(&format!("model/{file}"), bytes);
        let done = shell.run(&[".", "paint the wall colour"]);
        assert_eq!(
            (done.status, &done.out, done.err.lines().count()),
            (0, &lexical, 1),
            "{}",
            done.err
        );
        assert!(done.err.starts_with("slicegrep: warning: searching without the model"));
        // Neither of these so much as opens it.
        assert_eq!(shell.run(&[".", "paint_3"]).err, "");
        assert_eq!(
            shell.with("SLICEGREP_DENSE", "off").run(&[".", "paint the wall colour"]).err,
            ""
        );
    }
}

#[derive(Clone, Copy, PartialEq)]
enum Fault {
    None,
    Missing,
    Cut,
    Stalled,
    Altered,
    NoModel,
}

/// A hub on loopback that has any model's name. Its weights have the `fault`.
fn hub(fault: Fault) -> String {
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let address = format!("http://{}", listener.local_addr().unwrap());
    let mut stalled = Vec::new();
    thread::spawn(move || {
        for mut stream in listener.incoming().flatten() {
            let request: Vec<String> = BufReader::new(&stream)
                .lines()
                .map_while(Result::ok)
                .take_while(|line| !line.is_empty())
                .collect();
            let is_asked =
                |(name, _): &(&str, _)| request[0].contains(&format!("/resolve/main/{name} "));
            let (name, mut body) = model(MEANINGS).into_iter().find(is_asked).unwrap();
            let fault = if name == "model.safetensors" { fault } else { Fault::None };
            body[1] ^= u8::from(fault == Fault::NoModel);
            let sum: String =
                Sha256::digest(&body).iter().map(|byte| format!("{byte:02x}")).collect();
            let (status, length, commit) =
                (if fault == Fault::Missing { 404 } else { 200 }, body.len(), "c".repeat(40));
            let _ = write!(
                stream,
                "HTTP/1.1 {status} -\r\nconnection: close\r\ncontent-length: {length}\r\nx-repo-commit: {commit}\r\nx-linked-etag: \"{sum}\"\r\n\r\n"
            );
            body[length - 1] ^= u8::from(fault == Fault::Altered);
            if request[0].starts_with("GET") {
                let _ = stream.write_all(
                    &body[..if matches!(fault, Fault::Cut | Fault::Stalled) { 50 } else { length }],
                );
            }
            stalled.extend((fault == Fault::Stalled).then_some(stream));
        }
    });
    address
}

#[test]
fn a_fetched_model_lies_in_the_usual_cache_and_is_used() {
    let shell = project().with("HF_ENDPOINT", hub(Fault::None));
    assert_eq!(shell.run(&["--fetch-model", "shop/tiny"]).status, 0);
    let folder = shell.path("hub/hub/models--shop--tiny");
    let commit = fs::read_to_string(folder.join("refs/main")).unwrap();
    assert!(
        commit == "c".repeat(40)
            && folder.join("snapshots").join(commit).join("config.json").is_file()
    );
    assert!(!shell.run(&[".", QUESTION]).out.contains("wipe"));
    let shell = shell.with("SLICEGREP_MODEL", "shop/tiny");
    assert!(shell.run(&[".", QUESTION]).out.contains("wipe"));

    let shell = shell.with("SLICEGREP_MODEL", "");
    assert!(shell.run(&["--fetch-model"]).out.starts_with("minishlab/potion-code-16M-v2 is in"));
    assert!(shell.run(&[".", QUESTION]).out.contains("wipe"));
}

#[test]
fn a_failed_download_names_its_cause_and_leaves_nothing() {
    for (fault, cause) in [
        (Fault::Missing, "404"),
        (Fault::Cut, "model.safetensors"),
        (Fault::Stalled, "timed out"),
        (Fault::Altered, "damaged"),
        (Fault::NoModel, "no Model2Vec model"),
    ] {
        let patience = if fault == Fault::Stalled { "2" } else { "60" };
        let shell = Shell::empty()
            .with("HF_ENDPOINT", hub(fault))
            .with("HF_HUB_DOWNLOAD_TIMEOUT", patience);
        let done = shell.run(&["--fetch-model", "shop/tiny"]);
        assert!(done.status == 2 && done.err.contains(cause), "{}", done.err);
        assert_eq!(fs::read_dir(shell.path("hub/hub")).unwrap().count(), 0);
        assert!(shell.run(&["--fetch-model", "../up"]).err.contains("no model's name"));
    }
}

#[test]
fn a_search_never_downloads() {
    let shell =
        project().with("HF_ENDPOINT", hub(Fault::None)).with("SLICEGREP_MODEL", "shop/tiny");
    assert!(
        shell.run(&[".", QUESTION]).err.contains("not installed") && !shell.path("hub").exists()
    );
}
