//! Writes edits as a patch for `git apply`, against a file's bytes as they are stored.

use std::collections::BTreeMap;

use super::edits::{Edits, apply, beside};
use crate::engine::corpus::Project;
use crate::files::{FileId, LARGEST_WHOLE};
use crate::symbols::Source;

/// Unchanged lines on each side of a change.
const CONTEXT: usize = 3;

/// From the repository's root, or else as it was typed.
pub(super) fn path_of(project: &Project, file: FileId) -> String {
    let tree = project.corpus.tree;
    if tree.repository().is_some() { tree.project_path(file) } else { tree.shown_path(file) }
}

/// A line in the place of another, or behind it.
struct Change {
    text: String,
    keeps_old: bool,
}

/// `None` if the lines that it needs are not stored as UTF-8.
pub(super) fn of_file(project: &Project, file: FileId, edits: &Edits) -> Option<String> {
    let (text, bytes) = (project.text(file)?, project.corpus.tree.bytes(file, LARGEST_WHOLE).ok()?);
    let stored: Vec<&[u8]> = bytes.split_inclusive(|&byte| byte == b'\n').collect();
    let mut changed = BTreeMap::new();
    for (all, keeps_old) in [(&edits.by_file, false), (&edits.repeated, true)] {
        let Some((edited, _)) = all.get(&file).map(|edits| apply(text, edits)) else { continue };
        let lines = text.split('\n').zip(edited.split('\n')).enumerate();
        for (line, (old, new)) in lines.filter(|(_, (old, new))| old != new) {
            // A byte-order mark and the line's ending are all that decoding may have taken.
            let (before, behind) = str::from_utf8(stored.get(line)?).ok()?.split_once(old)?;
            if !matches!(before, "" | "\u{feff}") || !matches!(behind, "" | "\n" | "\r\n") {
                return None;
            }
            let before = if keeps_old { "" } else { before };
            changed.insert(line, Change { text: format!("{before}{new}{behind}"), keeps_old });
        }
    }
    let old = path_of(project, file);
    let new = edits.moved.get(&file).map_or_else(|| old.clone(), |name| beside(&old, name));
    Some(header(&old, &new) + &hunks(&stored, &changed)?)
}

fn header(old: &str, new: &str) -> String {
    let (a, b) = (quoted(&format!("a/{old}")), quoted(&format!("b/{new}")));
    let moved = if old == new {
        String::new()
    } else {
        format!("rename from {}\nrename to {}\n", quoted(old), quoted(new))
    };
    format!("diff --git {a} {b}\n{moved}--- {a}\n+++ {b}\n")
}

/// As git quotes a path.
fn quoted(path: &str) -> String {
    let is_plain = |byte: u8| byte.is_ascii_graphic() && byte != b'"' && byte != b'\\';
    if path.bytes().all(is_plain) {
        return path.to_owned();
    }
    let escaped = |byte: u8| {
        if is_plain(byte) || byte == b' ' {
            char::from(byte).to_string()
        } else {
            format!("\\{byte:03o}")
        }
    };
    format!("\"{}\"", path.bytes().map(escaped).collect::<String>())
}

fn hunks(stored: &[&[u8]], changed: &BTreeMap<usize, Change>) -> Option<String> {
    let (numbers, mut patch, mut shift) =
        (Vec::from_iter(changed.keys().copied()), String::new(), 0);
    for near in numbers.chunk_by(|a, b| b - a <= 2 * CONTEXT + 1) {
        let lines =
            near[0].saturating_sub(CONTEXT)..stored.len().min(near[near.len() - 1] + CONTEXT + 1);
        let (start, added) =
            (lines.start + 1, near.iter().filter(|line| changed[line].keeps_old).count());
        patch +=
            &format!("@@ -{start},{} +{},{} @@\n", lines.len(), start + shift, lines.len() + added);
        shift += added;
        for line in lines {
            let old = str::from_utf8(stored[line]).ok()?;
            patch += &match changed.get(&line) {
                Some(new) => {
                    marked(if new.keeps_old { ' ' } else { '-' }, old) + &marked('+', &new.text)
                }
                None => marked(' ', old),
            };
        }
    }
    Some(patch)
}

fn marked(mark: char, line: &str) -> String {
    format!(
        "{mark}{line}{}",
        if line.ends_with('\n') { "" } else { "\n\\ No newline at end of file\n" }
    )
}
