//! The marked block in an instructions file. Its first line names the clients that it is there
//! for, since several read one `AGENTS.md`, and it goes with the last of them.

use std::collections::BTreeSet;
use std::ops::Range;

use crate::clients::Client;
use crate::entry::{Edited, Refusal};

const GUIDE: &str = include_str!("../../../guide.md");
const BEGIN: &str = "<!-- slicegrep-setup: begin";
const END: &str = "<!-- slicegrep-setup: end";

struct Block {
    bytes: Range<usize>,
    clients: BTreeSet<String>,
}

pub fn set(text: &str, client: Client, is_wanted: bool) -> Edited {
    let Some(Block { bytes, mut clients }) = find(text)? else {
        let gap = if text.is_empty() { "" } else { "\n" };
        let added = || format!("{text}{gap}{}", render(&BTreeSet::from([client.to_string()])));
        return Ok(if is_wanted { added() } else { text.to_owned() });
    };
    if is_wanted {
        clients.insert(client.to_string());
    } else if !clients.remove(&client.to_string()) && !clients.is_empty() {
        return Ok(text.to_owned());
    }
    let (before, after) = (&text[..bytes.start], &text[bytes.end..]);
    if !clients.is_empty() {
        return Ok(format!("{before}{}{after}", render(&clients)));
    }
    // The blank line before the block came with it, unless it now parts two paragraphs.
    let has_gap = (before == "\n" || before.ends_with("\n\n"))
        && (after.is_empty() || after.starts_with('\n'));
    Ok(format!("{}{after}", &before[..before.len() - usize::from(has_gap)]))
}

/// Whether anything but the block is there.
pub fn has_own_text(text: &str) -> bool {
    let bytes = find(text).ok().flatten().map_or(0..0, |block| block.bytes);
    !(text[..bytes.start].trim().is_empty() && text[bytes.end..].trim().is_empty())
}

fn render(clients: &BTreeSet<String>) -> String {
    let names: Vec<&str> = clients.iter().map(String::as_str).collect();
    format!("{BEGIN} ({}) -->\n{GUIDE}{END} -->\n", names.join(", "))
}

fn find(text: &str) -> Result<Option<Block>, Refusal> {
    let (mut marks, mut at) = (Vec::new(), 0);
    for line in text.split_inclusive('\n') {
        if line.starts_with(BEGIN) || line.starts_with(END) {
            marks.push(at..at + line.len());
        }
        at += line.len();
    }
    match &marks[..] {
        [] => Ok(None),
        [first, last]
            if text[first.start..].starts_with(BEGIN) && text[last.start..].starts_with(END) =>
        {
            let words =
                text[first.start + BEGIN.len()..first.end].split(|c: char| !c.is_alphanumeric());
            let clients = words.filter(|word| !word.is_empty()).map(str::to_owned).collect();
            Ok(Some(Block { bytes: first.start..last.end, clients }))
        }
        _ => Err(format!("it needs one line `{BEGIN}` and then one `{END}`, or neither").into()),
    }
}
