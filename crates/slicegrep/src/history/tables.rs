//! Commits turned inside out, so that a search can look up a file, a line or a term at once.
//!
//! A line is tied to its commits by its text, not by blame. That costs one pass over the diffs
//! for all files, survives merges and uncommitted edits, and knows every commit that touched a
//! place, where blame knows the last.

use std::collections::BTreeMap;

use foldhash::HashMap;
use xxhash_rust::xxh3::xxh3_64;

use super::recent_commits::Commit;

/// A commit is known by its age: 0 is the newest.
#[derive(Default, bitcode::Encode, bitcode::Decode)]
pub(crate) struct Tables {
    /// For each commit: 1 if it changed one file, and less the more it changed.
    pub focus: Vec<f32>,
    /// For each commit, the number of terms in its message.
    pub message_lengths: Vec<u16>,
    terms: Table<u16>,
    files: Table<u16>,
    line_changes: Table<LineChange>,
}

/// A commit wrote a line with this key, or changed something beside it.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, bitcode::Encode, bitcode::Decode)]
pub(crate) struct LineChange {
    pub key: u32,
    pub commit: u16,
    pub wrote: bool,
}

/// Sorted keys, each with its sorted values.
#[derive(bitcode::Encode, bitcode::Decode)]
struct Table<T> {
    keys: Vec<u64>,
    ends: Vec<u32>,
    values: Vec<T>,
}

impl<T> Default for Table<T> {
    fn default() -> Table<T> {
        Table { keys: Vec::new(), ends: Vec::new(), values: Vec::new() }
    }
}

impl<T: Ord> Table<T> {
    fn new(rows: BTreeMap<u64, Vec<T>>) -> Table<T> {
        let mut table = Table::default();
        for (key, mut values) in rows {
            values.sort_unstable();
            values.dedup();
            table.keys.push(key);
            table.values.extend(values);
            table.ends.push(table.values.len() as u32);
        }
        table
    }

    fn get(&self, key: u64) -> &[T] {
        let Ok(at) = self.keys.binary_search(&key) else { return &[] };
        &self.values[at.checked_sub(1).map_or(0, |before| self.ends[before]) as usize
            ..self.ends[at] as usize]
    }
}

pub(crate) struct FileHistory<'a> {
    pub commits: &'a [u16],
    pub line_changes: &'a [LineChange],
}

impl Tables {
    pub(super) fn new(commits: &[Commit]) -> Tables {
        let (mut terms, mut files, mut line_changes) =
            (BTreeMap::new(), BTreeMap::new(), BTreeMap::new());
        // The key under which a path that was later renamed is known today.
        let mut today: HashMap<&str, u64> = HashMap::default();
        for (commit, age) in commits.iter().zip(0..) {
            for &term in &commit.terms {
                terms.entry(u64::from(term)).or_insert_with(Vec::new).push(age);
            }
            for change in &commit.changes {
                let file = today
                    .get(change.path.as_str())
                    .copied()
                    .unwrap_or_else(|| xxh3_64(change.path.as_bytes()));
                today.extend(change.renamed_from.as_deref().map(|old| (old, file)));
                files.entry(file).or_insert_with(Vec::new).push(age);
                let keys = change
                    .written
                    .iter()
                    .map(|&key| (key, true))
                    .chain(change.beside.iter().map(|&key| (key, false)));
                line_changes
                    .entry(file)
                    .or_insert_with(Vec::new)
                    .extend(keys.map(|(key, wrote)| LineChange { key, commit: age, wrote }));
            }
        }
        Tables {
            focus: commits
                .iter()
                .map(|commit| 1.0 / (commit.changes.len().max(1) as f32).sqrt())
                .collect(),
            message_lengths: commits.iter().map(|commit| commit.terms.len() as u16).collect(),
            terms: Table::new(terms),
            files: Table::new(files),
            line_changes: Table::new(line_changes),
        }
    }

    pub(super) fn bytes(&self) -> usize {
        8 * self.line_changes.values.len() + 4 * (self.terms.values.len() + self.files.values.len())
    }

    /// The commits whose message has a term.
    pub fn with_term(&self, key: u32) -> &[u16] {
        self.terms.get(u64::from(key))
    }

    /// The commits that changed a file, and the line_changes on its lines in key order.
    pub fn of_file(&self, path: &str, shuffled: bool) -> FileHistory<'_> {
        let (mut file, keys) = (xxh3_64(path.as_bytes()), &self.files.keys);
        if shuffled && let Ok(at) = keys.binary_search(&file) {
            file = keys[(at + 1) % keys.len()];
        }
        FileHistory { commits: self.files.get(file), line_changes: self.line_changes.get(file) }
    }
}
