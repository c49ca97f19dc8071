//! The hook, on input in the client's documented format and on malformed input.

mod shell;

use serde_json::{Value, json};
use shell::{Shell, feed};

fn source(functions: usize) -> String {
    let body = |n| {
        (0..20)
            .map(|step| format!("    total_{step} = \"item\" + weigh(parcel, {n}, {step})\n"))
            .collect::<String>()
    };
    let mut text: String =
        (0..functions).map(|n| format!("def ship_{n}(parcel):\n{}\n", body(n))).collect();
    text += "def refund_customer(order):\n    return order.paid\n";
    text
}

fn project() -> Shell {
    let shell = Shell::empty();
    shell.write("project/big.py", &source(80));
    let entries = [
        json!({"type": "user", "message": {"role": "user", "content": "Why is the customer refund wrong?"}}),
        json!({"type": "assistant", "message": {"content": [{"type": "tool_use", "name": "Read"}]}}),
        json!({"type": "user", "message": {"content": [{"type": "tool_result", "content": "ship a parcel"}]}}),
    ];
    shell.write("transcript.jsonl", &entries.map(|entry| format!("{entry}\n")).concat());
    shell
}

fn event(shell: &Shell, file: &str) -> Value {
    let path = shell.path("project").join(file);
    let content = std::fs::read_to_string(&path).unwrap_or_default();
    json!({
        "tool_response": {"type": "text", "file": {"filePath": path, "content": content, "startLine": 1}},
        "session_id": "abc123", "transcript_path": shell.path("transcript.jsonl"), "cwd": shell.path("project"),
        "permission_mode": "default", "hook_event_name": "PostToolUse", "tool_name": "Read",
        "tool_input": {"file_path": shell.path("project").join(file)}, "tool_use_id": "toolu_01",
    })
}

/// What the model is told, or `None` if the read goes through.
fn digest(shell: &Shell, input: &impl ToString) -> Option<String> {
    let done = feed(shell.command(&["--hook"]), &input.to_string());
    assert!(done.status == 0 && done.err.is_empty() && done.out.len() < 10_000, "{}", done.err);
    let output: Value =
        serde_json::from_str(Some(&done.out).filter(|out| !out.is_empty())?).unwrap();
    let decision = &output["hookSpecificOutput"];
    let result = &decision["updatedToolOutput"];
    assert_eq!(
        (&decision["hookEventName"], &result["type"]),
        (&"PostToolUse".into(), &"text".into())
    );
    Some(result["file"]["content"].as_str().unwrap().to_owned())
}

#[test]
fn a_whole_read_gets_the_outline_the_slices_and_the_offsets_of_the_rest_once() {
    let shell = project();
    let mut read = event(&shell, "big.py");
    let told = digest(&shell, &read).unwrap();
    for part in ["\n1-21 ", "\n1761-1762 ", "1762:    return order.paid", "THE REST: offset="] {
        assert!(told.contains(part), "{part} in {told}");
    }
    assert_eq!(digest(&shell, &read), None);
    read["agent_id"] = "another".into();
    read["transcript_path"] = "missing.jsonl".into();
    assert!(
        digest(&shell, &read)
            .is_some_and(|told| told.contains("ship_79") && !told.contains("SLICES"))
    );
}

#[test]
fn small_ranged_and_other_reads_go_through() {
    let shell = project();
    shell.write("project/small.py", &source(5));
    shell.write("project/notes.md", &source(80));
    shell.write("project/flat.py", &"call(1)\n".repeat(900));
    shell.write("project/.env.py", &source(80));
    for file in ["small.py", "notes.md", "flat.py", ".env.py", "missing.py", "."] {
        assert_eq!(digest(&shell, &event(&shell, file)), None, "{file}");
    }
    for (key, value) in [
        ("tool_input", json!({"file_path": shell.path("project/big.py"), "offset": 1})),
        ("tool_input", json!({"file_path": shell.path("project/big.py"), "limit": "50"})),
        ("tool_input", json!({"file_path": 7})),
        ("tool_name", "Edit".into()),
        ("tool_input", json!({"file_path": shell.path("project/big.py"), "allow_large": true})),
        ("tool_response", json!({"type": "file_unchanged", "file": {"filePath": "big.py"}})),
        ("hook_event_name", "PreToolUse".into()),
        ("session_id", Value::Null),
    ] {
        let mut read = event(&shell, "big.py");
        read[key] = value;
        assert_eq!(digest(&shell, &read), None, "{read}");
    }
    for malformed in ["", "{", "[]", "null", "\u{0}", &"[".repeat(5000)] {
        assert_eq!(digest(&shell, &malformed), None);
    }
    assert!(digest(&shell, &event(&shell, "big.py")).is_some());
}

#[test]
fn a_read_that_cannot_be_remembered_goes_through() {
    let shell = project().with("TMPDIR", "/missing");
    shell.write("cache", "a file where the folder should be");
    assert_eq!(digest(&shell, &event(&shell, "big.py")), None);
}

#[test]
fn the_task_is_the_agent_s_own_and_never_a_summary() {
    let shell = project();
    let said = |text: &str| json!({"type": "user", "message": {"content": text}});
    let mut summary = said("We have looked at how ship_7 weighs a parcel.");
    summary["isCompactSummary"] = true.into();
    shell.write(
        "transcript.jsonl",
        &format!("{}\n{summary}\n", said("Why is the customer refund wrong?")),
    );
    shell.write(
        "transcript/subagents/agent-a1.jsonl",
        &format!("{}\n", said("Explain ship_40 to me")),
    );
    let mut read = event(&shell, "big.py");
    let told = digest(&shell, &read).unwrap();
    assert!(told.contains("order.paid") && !told.contains("parcel, 7, "), "{told}");
    read["agent_id"] = "a1".into();
    let told = digest(&shell, &read).unwrap();
    assert!(told.contains("parcel, 40, ") && !told.contains("order.paid"), "{told}");
}

#[test]
fn the_saving_is_judged_by_what_the_client_would_have_given() {
    let shell = project();
    let mut read = event(&shell, "big.py");
    read["tool_response"]["file"]["content"] = "pass\n".repeat(50).into();
    assert_eq!(digest(&shell, &read), None);
}

#[test]
fn input_that_never_ends_lets_the_read_happen() {
    let shell = project();
    let mut child = shell.command(&["--hook"]).spawn().unwrap();
    let _open = child.stdin.take();
    let output = child.wait_with_output().unwrap();
    assert!(output.status.success() && output.stdout.is_empty());
}

#[test]
fn the_plugin_names_the_commands_and_this_version() {
    let read = |file: &str| -> Value {
        let root = concat!(env!("CARGO_MANIFEST_DIR"), "/../..");
        serde_json::from_slice(&std::fs::read(format!("{root}/{file}")).unwrap()).unwrap()
    };
    let folder = read(".claude-plugin/marketplace.json")["plugins"][0]["source"]
        .as_str()
        .unwrap()
        .to_owned();
    assert_eq!(
        read(&format!("{folder}/.claude-plugin/plugin.json"))["version"],
        env!("CARGO_PKG_VERSION")
    );
    assert_eq!(
        read(&format!("{folder}/.mcp.json"))["mcpServers"]["slicegrep"]["command"],
        "slicegrep-mcp"
    );
    let hook = &read(&format!("{folder}/hooks/hooks.json"))["hooks"]["PostToolUse"][0];
    assert!(
        hook["matcher"] == "Read"
            && hook["hooks"][0]["command"].as_str().unwrap().starts_with("slicegrep --hook")
    );
}
