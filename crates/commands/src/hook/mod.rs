//! Claude Code's PostToolUse hook. It puts a digest in the place of a whole-file read of a large
//! source file, which the client has by then allowed. Printing nothing leaves the result as it is,
//! and that is the answer to every doubt, error and delay.

mod digest;
mod transcript;

use std::io::{self, Read};
use std::path::PathBuf;
use std::sync::mpsc;
use std::time::Duration;
use std::{fs, thread};

use serde::Deserialize;
use serde_json::{Value, json};
use slicegrep::internal::{is_code, note_first_time};

const PATIENCE: Duration = Duration::from_secs(2);
const LONGEST_INPUT: u64 = 16 << 20;
/// The client puts longer output in a file, and shows only its start.
const LONGEST_OUTPUT: usize = 9_900;
/// A shorter file is cheap to read, and a larger one is too slow to outline.
const FEWEST_LINES: usize = 300;
const LARGEST_FILE: u64 = 4 << 20;

#[derive(Deserialize)]
struct Event {
    hook_event_name: String,
    session_id: String,
    agent_id: Option<String>,
    transcript_path: Option<PathBuf>,
    cwd: PathBuf,
    tool_name: String,
    tool_input: ReadInput,
    tool_response: Value,
}

#[derive(Deserialize)]
struct ReadInput {
    file_path: PathBuf,
    offset: Option<Value>,
    limit: Option<Value>,
    allow_large: Option<Value>,
}

/// What to print, if anything.
pub(crate) fn answer() -> Option<String> {
    let (sender, output) = mpsc::channel();
    let work = move || {
        let event = serde_json::from_reader(io::stdin().lock().take(LONGEST_INPUT)).ok();
        sender.send(event.and_then(|event| decide(&event)))
    };
    thread::Builder::new().spawn(work).ok()?;
    output.recv_timeout(PATIENCE).ok()?
}

fn decide(event: &Event) -> Option<String> {
    let ReadInput { file_path, offset: None, limit: None, allow_large } = &event.tool_input else {
        return None;
    };
    let is_meant = allow_large.as_ref().is_some_and(|given| *given != false && *given != "false");
    let is_read = event.hook_event_name == "PostToolUse" && event.tool_name == "Read";
    (is_read && !is_meant && is_code(file_path) && event.tool_response["type"] == "text")
        .then_some(())?;

    // The client may have cut the file at its own limit.
    let result = &event.tool_response["file"];
    let cost_of_read = result["content"].as_str()?.len();
    let file = event.cwd.join(file_path).canonicalize().ok()?;
    fs::metadata(&file)
        .ok()
        .filter(|metadata| metadata.is_file() && metadata.len() <= LARGEST_FILE)?;
    let lines = fs::read(&file).ok()?.split_inclusive(|&byte| byte == b'\n').count();
    let reader = format!("read {} {:?} {}", event.session_id, event.agent_id, file.display());
    (lines >= FEWEST_LINES && note_first_time(&file, &reader)).then_some(())?;

    let task = event
        .transcript_path
        .as_deref()
        .and_then(|path| transcript::task(path, event.agent_id.as_deref()));
    // Numbers and escapes take room that tokens do not foretell, so a digest may need a second try.
    [2000, 1500, 1000].into_iter().find_map(|most: usize| {
        let digest = digest::of(&file, lines, task.as_deref(), most.min(cost_of_read / 11))?;
        let output = replacement(&result["filePath"], &digest, lines);
        (2 * digest.len() <= cost_of_read && output.encode_utf16().count() <= LONGEST_OUTPUT)
            .then_some(output)
    })
}

/// The client takes a result only in the tool's own shape.
fn replacement(path: &Value, digest: &str, lines: usize) -> String {
    let file = json!({
        "filePath": path,
        "content": digest.trim_end(),
        "numLines": digest.trim_end().lines().count(),
        "startLine": 1,
        "totalLines": lines,
    });
    let output = json!({ "hookEventName": "PostToolUse", "updatedToolOutput": { "type": "text", "file": file } });
    format!("{}\n", json!({ "hookSpecificOutput": output }))
}
