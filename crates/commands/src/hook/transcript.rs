//! Guesses the current task from the end of the client's transcript. Its format is not documented,
//! so whatever does not fit is passed over.

use std::fs::File;
use std::io::{Read, Seek, SeekFrom};
use std::path::Path;

use serde_json::Value;

const TAIL_BYTES: u64 = 2 << 20;
const LONGEST_MESSAGE: usize = 4000;

/// The last request, and what the model last said about it. The client names the main agent's
/// transcript even to a sub-agent, whose own lies in a folder beside that.
pub(super) fn task(main: &Path, agent: Option<&str>) -> Option<String> {
    let own =
        |agent| main.with_extension("").join("subagents").join(format!("agent-{agent}.jsonl"));
    let transcript = agent.map_or(main.to_owned(), own);
    let mut file = transcript.is_file().then(|| File::open(&transcript).ok())??;
    file.seek(SeekFrom::Start(file.metadata().ok()?.len().saturating_sub(TAIL_BYTES))).ok()?;
    let mut tail = Vec::new();
    file.take(TAIL_BYTES).read_to_end(&mut tail).ok()?;

    let (mut request, mut remark) = (None, None);
    for entry in tail
        .rsplit(|&byte| byte == b'\n')
        .filter_map(|line| serde_json::from_slice::<Value>(line).ok())
    {
        // After a compaction, the client's summary of the conversation stands as the user's message.
        let is_typed = entry["isMeta"] != true && entry["isCompactSummary"] != true;
        match entry["type"].as_str() {
            Some("user") if is_typed => request = text(&entry),
            Some("assistant") if remark.is_none() => remark = text(&entry),
            _ => {}
        }
        if request.is_some() {
            break;
        }
    }
    // A second line makes any text a question.
    let said: Vec<String> = request.into_iter().chain(remark).collect();
    (!said.is_empty()).then(|| format!("{}\n.", said.join("\n")))
}

/// Tool calls and their results have none.
fn text(entry: &Value) -> Option<String> {
    let content = &entry["message"]["content"];
    let blocks =
        content.as_array().into_iter().flatten().filter_map(|block| block["text"].as_str());
    // What the client itself inserts is wrapped in tags.
    let typed: Vec<&str> = content
        .as_str()
        .into_iter()
        .chain(blocks)
        .map(str::trim)
        .filter(|text| !text.is_empty() && !text.starts_with('<'))
        .collect();
    let text = typed.join("\n");
    (!text.is_empty()).then(|| text[..text.floor_char_boundary(LONGEST_MESSAGE)].to_owned())
}
