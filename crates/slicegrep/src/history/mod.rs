//! The only stage that runs git. `History` is what past commits say about a file, for ranking, and
//! is quietly off without git. `Repository` answers questions that are about commits.

mod changed_paths;
mod committed_lines;
mod git;
mod line_log;
mod objects;
mod range;
mod recent_commits;
mod removals;
mod repository;
mod tables;
mod work_tree;

use std::path::Path;
use std::sync::Arc;

use xxhash_rust::xxh3::{xxh3_64, xxh3_128};

pub(crate) use changed_paths::{ChangedPath, Version};
pub(crate) use line_log::LineCommit;
pub(crate) use range::Range;
pub(crate) use recent_commits::Depth;
pub(crate) use repository::Repository;
pub(crate) use tables::{FileHistory, Tables};

use crate::cache::{MemoryCache, Store};
use crate::error::{Error, Result};
use git::Git;

/// A search of another commit must not evict the history of HEAD.
const ENTRIES: [&str; 2] = ["history", "other-history"];

/// Which parts of history a ranking may use.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum HistoryMode {
    Full,
    Off,
    ChurnOnly,
    CochangeOnly,
    /// Each file gets another's history: the control of an ablation.
    Shuffled,
}

impl HistoryMode {
    pub fn from_environment() -> Result<HistoryMode> {
        match &*std::env::var_os("SLICEGREP_HISTORY").unwrap_or_default().to_string_lossy() {
            "" | "full" => Ok(HistoryMode::Full),
            "off" => Ok(HistoryMode::Off),
            "churn-only" => Ok(HistoryMode::ChurnOnly),
            "cochange-only" => Ok(HistoryMode::CochangeOnly),
            "shuffled" => Ok(HistoryMode::Shuffled),
            other => Err(Error::InvalidOption(format!(
                "SLICEGREP_HISTORY is {other:?}; use full, off, churn-only, cochange-only or shuffled"
            ))),
        }
    }
}

pub(crate) struct History {
    pub tables: Arc<Tables>,
    pub mode: HistoryMode,
    git: Git,
    head: String,
}

impl History {
    /// That of `commit`, or else of HEAD. The error is a warning: git refuses to read the repository.
    pub fn load(
        worktree: &Path,
        commit: Option<&str>,
        mode: HistoryMode,
        depth: &Depth,
        store: Option<&Store>,
        memory: &MemoryCache<Tables>,
    ) -> std::result::Result<Option<History>, String> {
        let git = Git::new(worktree);
        let Some(head) = (mode != HistoryMode::Off)
            .then(|| commit.map(str::to_owned).or_else(|| git.head()))
            .flatten()
        else {
            return git.refusal().map_or(Ok(None), Err);
        };
        let key = tables_key(&git, &head, depth);
        let tables = memory.get_or(key, || {
            let tables = stored(store, depth, key).unwrap_or_else(|| {
                let (commits, is_whole) = recent_commits::newest(&git, &head, depth, store);
                let entry = (key, Tables::new(&commits));
                // What a partial clone lacks, it lacks until it fetches a pack, which changes the key.
                let is_lasting =
                    is_whole || (!commits.is_empty() && !git.promised_packs().is_empty());
                store.filter(|_| is_lasting).inspect(|store| {
                    store.put(
                        &entry_name(store, ENTRIES[usize::from(commit.is_some())], depth),
                        &entry,
                    )
                });
                entry.1
            });
            let bytes = tables.bytes();
            (tables, bytes)
        });
        match git.refusal() {
            Some(refusal) => Err(refusal),
            None => Ok((!tables.focus.is_empty()).then_some(History { tables, mode, git, head })),
        }
    }

    /// Moves the recent history into `memory` if the store has it, and so never reads a commit.
    pub fn preload(worktree: &Path, store: Option<&Store>, memory: &MemoryCache<Tables>) {
        let git = Git::new(worktree);
        if let Some(key) = git
            .head()
            .map(|head| tables_key(&git, &head, &Depth::RECENT))
            .filter(|&key| memory.get(key).is_none())
            && let Some(tables) = stored(store, &Depth::RECENT, key)
        {
            let bytes = tables.bytes();
            memory.get_or(key, || (tables, bytes));
        }
    }
}

/// Deepening a shallow clone, or fetching into a partial one, changes the history of the same commit.
fn history_key(git: &Git, head: &str) -> u128 {
    xxh3_128(format!("{head} {} {:?}", git.shallow_commits(), git.promised_packs()).as_bytes())
}

fn tables_key(git: &Git, head: &str, depth: &Depth) -> u128 {
    history_key(git, &format!("{head} {}", depth.name))
}

fn entry_name(store: &Store, name: &str, depth: &Depth) -> String {
    store.own(&format!("{name}-{}", depth.name))
}

fn stored(store: Option<&Store>, depth: &Depth, key: u128) -> Option<Tables> {
    let read = |name: &&str| {
        store?.get::<(u128, Tables)>(&entry_name(store?, name, depth)).filter(|(of, _)| *of == key)
    };
    ENTRIES.iter().find_map(read).map(|(_, tables)| tables)
}

/// What a line is known by across commits, whatever its number and indentation.
/// `None` for lines like `}` and `else:`, which could be anywhere.
pub(crate) fn line_key(line: &[u8]) -> Option<u32> {
    let line = line.trim_ascii();
    (line.len() >= 8).then(|| xxh3_64(line) as u32)
}

pub(crate) fn term_key(term: &str) -> u32 {
    xxh3_64(term.as_bytes()) as u32
}

/// Whether a line of a commit's message is like `Signed-off-by: …`.
pub(crate) fn is_trailer(line: &str) -> bool {
    line.split_once(": ").is_some_and(|(key, _)| key.contains('-') && !key.contains(' '))
}
