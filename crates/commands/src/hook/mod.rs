//! Claude Code's PreToolUse hook. It answers a whole-file read of a large source file with a
//! digest, by denying the read with the digest as the reason. Printing nothing lets a read go on
//! through the client's own permissions, and that is the answer to every doubt, error and delay.

mod digest;
mod permissions;
mod transcript;

use std::io::{self, Read};
use std::path::PathBuf;
use std::sync::mpsc;
use std::time::Duration;
use std::{env, fs, thread};

use serde::Deserialize;
use serde_json::{Value, json};
use slicegrep::internal::{is_code, note_first_time};

const PATIENCE: Duration = Duration::from_secs(2);
const LONGEST_INPUT: u64 = 1 << 20;
/// The client puts longer output in a file, and shows only its start.
const LONGEST_OUTPUT: usize = 9_900;
/// A shorter file is cheap to read, and a larger one is too slow to outline.
const FEWEST_LINES: usize = 300;
const LARGEST_FILE: u64 = 4 << 20;
/// The client reads no more than this of a file.
const LINES_OF_A_READ: usize = 2000;

#[derive(Deserialize)]
struct Event {
    hook_event_name: String,
    session_id: String,
    agent_id: Option<String>,
    transcript_path: Option<PathBuf>,
    cwd: PathBuf,
    tool_name: String,
    tool_input: ReadInput,
}

#[derive(Deserialize)]
struct ReadInput {
    file_path: PathBuf,
    offset: Option<Value>,
    limit: Option<Value>,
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
    let ReadInput { file_path, offset: None, limit: None } = &event.tool_input else { return None };
    (event.hook_event_name == "PreToolUse" && event.tool_name == "Read" && is_code(file_path))
        .then_some(())?;

    // The digest reaches the model before any permission is checked, so it is only made of a file
    // that could have been read without asking.
    let project = env::var_os("CLAUDE_PROJECT_DIR")
        .filter(|folder| !folder.is_empty())
        .map_or(event.cwd.clone(), PathBuf::from);
    let (named, project) = (event.cwd.join(file_path), project.canonicalize().ok()?);
    let file = named.canonicalize().ok()?;
    let below = file.strip_prefix(&project).ok()?;
    permissions::are_silent_on(&[&named, &file], &[&project, &event.cwd]).then_some(())?;

    fs::metadata(&file)
        .ok()
        .filter(|metadata| metadata.is_file() && metadata.len() <= LARGEST_FILE)?;
    let bytes = fs::read(&file).ok()?;
    let lines: Vec<&[u8]> = bytes.split_inclusive(|&byte| byte == b'\n').collect();
    let cost_of_read: usize = lines.iter().take(LINES_OF_A_READ).map(|line| line.len()).sum();
    let reader = format!("read {} {:?} {}", event.session_id, event.agent_id, file.display());
    (lines.len() >= FEWEST_LINES && note_first_time(&file, &reader)).then_some(())?;

    let task = event.transcript_path.as_deref().and_then(transcript::task);
    // Numbers and escapes take room that tokens do not foretell, so a digest may need a second try.
    [2000, 1500, 1000].into_iter().find_map(|most: usize| {
        let digest =
            digest::of(&project, below, lines.len(), task.as_deref(), most.min(cost_of_read / 11))?;
        let decision = json!({ "hookSpecificOutput": {
            "hookEventName": "PreToolUse",
            "permissionDecision": "deny",
            "permissionDecisionReason": digest,
        }});
        let output = format!("{decision}\n");
        (2 * digest.len() <= cost_of_read && output.encode_utf16().count() <= LONGEST_OUTPUT)
            .then_some(output)
    })
}
