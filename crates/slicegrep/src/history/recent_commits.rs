//! Reads the newest commits, and keeps what it read by commit so that a new one costs only itself.

use std::io::{self, BufRead};

use foldhash::HashMap;
use rayon::prelude::*;

use super::git::Git;
use super::{is_trailer, line_key, term_key};
use crate::cache::Store;
use crate::files::is_secret_path;
use crate::languages::is_code;
use crate::text::{for_each_part, for_each_word, is_stop_word, term};

/// Commits are read this many at a time, until they have changed enough paths.
const BATCH: usize = 200;
/// A commit of more files is a sweep, whose lines say nothing about any one of them.
const MOST_FILES_BY_LINE: usize = 12;
const MOST_FILES: usize = 400;
const MOST_LINES: usize = 600;
const MESSAGE_BYTES: usize = 500;
pub(super) const DIFF_TREE: &[&str] =
    &["diff-tree", "--stdin", "-r", "--no-ext-diff", "--no-textconv", "--ignore-submodules"];

/// How much is read, however long a history is. The newest commits come first.
pub(crate) struct Depth {
    /// Sets its entries in the cache apart.
    pub(super) name: &'static str,
    commits: usize,
    /// The paths that those have changed, in all.
    paths: usize,
    /// The same two, for the commits that are read line by line.
    commits_by_line: usize,
    paths_by_line: usize,
    /// git's option for renames. To find one with edits, it must read the files.
    renames: &'static str,
}

impl Depth {
    /// For ranking. A first question waits for it, and large commits take long to read.
    pub const RECENT: Depth = Depth {
        name: "recent",
        commits: 1200,
        paths: 2500,
        commits_by_line: 1200,
        paths_by_line: 200,
        renames: "-M100%",
    };
    /// For the files that change together.
    pub const LONG: Depth = Depth {
        name: "long",
        commits: 3000,
        paths: usize::MAX,
        commits_by_line: 1500,
        paths_by_line: usize::MAX,
        renames: "-M",
    };
}

#[derive(Clone, Default, bitcode::Encode, bitcode::Decode)]
pub(super) struct Commit {
    id: String,
    /// The keys of its message's terms, each once.
    pub terms: Vec<u32>,
    pub changes: Vec<Change>,
    has_lines: bool,
}

#[derive(Clone, Default, bitcode::Encode, bitcode::Decode)]
pub(super) struct Change {
    pub path: String,
    pub renamed_from: Option<String>,
    /// The keys of the lines that it wrote.
    pub written: Vec<u32>,
    /// The keys of the lines beside those that it wrote or removed.
    pub beside: Vec<u32>,
}

impl Commit {
    /// How many of its files are read line by line.
    fn paths_by_line(&self) -> usize {
        let is_sweep = self.changes.len() > MOST_FILES_BY_LINE;
        self.changes.iter().filter(|change| !is_sweep && is_code(&change.path)).count()
    }
}

/// Newest first, merges aside; and whether git gave all that was asked. A partial clone does not.
pub(super) fn newest(
    git: &Git,
    head: &str,
    depth: &Depth,
    store: Option<&Store>,
) -> (Vec<Commit>, bool) {
    let ids = recent_ids(git, head, depth.commits);
    let entry = |store| git.entry(store, &format!("log-{}", depth.name));
    let stored: Vec<Commit> = store.and_then(|store| store.get(&entry(store))).unwrap_or_default();
    // A clone may lack a few large blobs for good, which must not cost it all of its history.
    let skips = ids.is_some() && git.promised_packs().is_empty();
    let mut reader = Reader { git, skips, is_whole: ids.is_some(), has_news: false };
    let mut commits = reader.with_paths(&ids.unwrap_or_default(), stored, depth);
    let by_line = within(
        &commits[..commits.len().min(depth.commits_by_line)],
        depth.paths_by_line,
        Commit::paths_by_line,
    );
    reader.add_lines(&mut commits[..by_line], depth.renames);
    if let Some(store) = store.filter(|_| reader.is_whole && reader.has_news) {
        store.put(&entry(store), &commits);
    }
    // What the store happened to know beyond the limit must not reach the answer.
    let beyond = commits.iter_mut().skip(if reader.is_whole { by_line } else { 0 });
    for change in beyond.flat_map(|commit| &mut commit.changes) {
        (change.written, change.beside) = (Vec::new(), Vec::new());
    }
    (commits, reader.is_whole)
}

/// How many of `commits` it takes until they have `most` of what `paths` counts.
fn within(commits: &[Commit], most: usize, paths: fn(&Commit) -> usize) -> usize {
    let mut sum = 0;
    let has_room = |commit: &&Commit| {
        sum += paths(commit);
        sum - paths(commit) < most
    };
    commits.iter().take_while(has_room).count()
}

struct Reader<'a> {
    git: &'a Git,
    /// A commit that cannot be read is passed over.
    skips: bool,
    is_whole: bool,
    has_news: bool,
}

impl Reader<'_> {
    /// The first of `ids`, with their messages and paths. Those that were `stored` are not read again.
    fn with_paths(&mut self, ids: &[String], stored: Vec<Commit>, depth: &Depth) -> Vec<Commit> {
        let mut known: HashMap<String, Commit> =
            stored.into_iter().map(|commit| (commit.id.clone(), commit)).collect();
        let (mut commits, most) = (Vec::new(), depth.paths);
        // A sweep is quick to read for its size.
        let paths = |commit: &Commit| commit.changes.len().min(2 * MOST_FILES_BY_LINE);
        for batch in ids.chunks(if most == usize::MAX { depth.commits } else { BATCH }) {
            let is_new: Vec<bool> = batch.iter().map(|id| !known.contains_key(id)).collect();
            let first = commits.len();
            commits.extend(batch.iter().map(|id| {
                known.remove(id).unwrap_or_else(|| Commit { id: id.clone(), ..Commit::default() })
            }));
            let new = commits[first..].iter_mut().zip(is_new).filter(|(_, is_new)| *is_new);
            self.add_paths(&mut new.map(|(commit, _)| commit).collect::<Vec<_>>(), depth.renames);
            if commits.iter().map(paths).sum::<usize>() >= most {
                break;
            }
        }
        commits
    }

    fn add_paths(&mut self, commits: &mut [&mut Commit], renames: &str) {
        let (git, skips) = (self.git, self.skips);
        self.has_news |= !commits.is_empty();
        let read = |share: &mut [&mut Commit]| {
            read_changes(git, share, renames)
                || (skips && share.len() == 1 && read_changes(git, share, "--no-renames"))
        };
        if !in_shares(commits, skips, &read) {
            self.is_whole = false;
            in_shares(commits, false, &|share| read_changes(git, share, "--no-renames"));
        }
    }

    fn add_lines(&mut self, commits: &mut [Commit], renames: &str) {
        let (git, skips) = (self.git, self.skips);
        let mut unread: Vec<&mut Commit> = commits
            .iter_mut()
            .filter(|commit| !commit.has_lines && commit.paths_by_line() > 0)
            .collect();
        self.has_news |= !unread.is_empty();
        self.is_whole &= in_shares(&mut unread, skips, &|share| {
            read_lines(git, share, renames) || (skips && share.len() == 1)
        });
        unread.iter_mut().for_each(|commit| commit.has_lines = true);
    }
}

/// Newest first, without merges and without commits that have no parent.
pub(super) fn recent_ids(git: &Git, head: &str, most: usize) -> Option<Vec<String>> {
    // Merges count towards the limit, so that a history of nothing else ends too.
    let (limit, mut ids) = (format!("--max-count={}", most * 3 / 2), String::new());
    git.run(&["rev-list", "--parents", &limit, head, "--"], "", |out| {
        out.read_to_string(&mut ids).map(drop)
    })?;
    let plain =
        ids.lines().filter_map(|line| line.split_once(' ').filter(|(_, rest)| !rest.contains(' ')));
    Some(plain.take(most).map(|(id, _)| id.to_owned()).collect())
}

/// One git process for each core. With `halves`, a share that fails is tried again in two.
fn in_shares(
    commits: &mut [&mut Commit],
    halves: bool,
    read: &(dyn Fn(&mut [&mut Commit]) -> bool + Sync),
) -> bool {
    fn attempt(
        share: &mut [&mut Commit],
        halves: bool,
        read: &dyn Fn(&mut [&mut Commit]) -> bool,
    ) -> bool {
        let half = share.len().div_ceil(2);
        read(share)
            || (halves
                && share.len() > 1
                && share.chunks_mut(half).all(|part| attempt(part, true, read)))
    }
    let share = commits.len().div_ceil(rayon::current_num_threads()).max(15);
    commits
        .par_chunks_mut(share)
        .filter_map(|share| (!attempt(share, halves, read)).then_some(()))
        .count()
        == 0
}

fn input(commits: &[&mut Commit]) -> String {
    commits.iter().flat_map(|commit| [&commit.id, "\n"]).collect()
}

fn fields(out: &mut dyn BufRead, end: u8) -> impl Iterator<Item = io::Result<String>> {
    out.split(end).map(|field| field.map(|bytes| String::from_utf8_lossy(&bytes).into_owned()))
}

fn read_changes(git: &Git, commits: &mut [&mut Commit], renames: &str) -> bool {
    let arguments =
        [DIFF_TREE, &[renames, "-l100", "-z", "--name-status", "--always", "--format=%x01%B"]]
            .concat();
    let input = input(commits);
    let parse = |out: &mut dyn BufRead| {
        let (mut fields, mut commits, mut current) = (fields(out, 0), commits.iter_mut(), None);
        while let Some(field) = fields.next().transpose()? {
            let field = field.trim_start_matches('\n');
            if let Some(message) = field.strip_prefix('\x01') {
                current = commits.next();
                current.iter_mut().for_each(|commit| {
                    (commit.terms, commit.changes) = (message_terms(message), Vec::new())
                });
            } else if let Some(commit) = current.as_mut().filter(|_| !field.is_empty()) {
                let renamed_from =
                    if field.starts_with('R') { fields.next().transpose()? } else { None };
                let path = fields.next().transpose()?.unwrap_or_default();
                if commit.changes.len() < MOST_FILES {
                    commit.changes.push(Change { path, renamed_from, ..Change::default() });
                }
            }
        }
        Ok(())
    };
    git.run(&arguments, &input, parse).is_some()
}

fn message_terms(message: &str) -> Vec<u32> {
    let mut terms = Vec::new();
    for (number, line) in message[..message.floor_char_boundary(MESSAGE_BYTES)].lines().enumerate()
    {
        if number == 0 || !is_trailer(line) {
            for_each_word(line, |_, word| {
                for_each_part(word, |part, _| {
                    terms.extend(
                        (!is_stop_word(&part.to_lowercase())).then(|| term_key(&term(part))),
                    )
                });
            });
        }
    }
    terms.sort_unstable();
    terms.dedup();
    terms
}

fn read_lines(git: &Git, commits: &mut [&mut Commit], renames: &str) -> bool {
    // Only code is kept, so git is spared the rest.
    let mut suffixes = std::collections::BTreeSet::new();
    for change in commits.iter_mut().flat_map(|commit| &mut commit.changes) {
        (change.written, change.beside) = Default::default();
        let paths = [&change.path]
            .into_iter()
            .chain(&change.renamed_from)
            .filter(|_| is_code(&change.path));
        suffixes
            .extend(paths.filter_map(|path| Some(format!("*{}", path.rsplit(['.', '/']).next()?))));
    }
    let mut arguments = [
        DIFF_TREE,
        &[
            renames, "--irreversible-delete", "-U2", "--always", "--no-prefix", "--format=%x01",
            "--",
        ],
    ]
    .concat();
    arguments.extend(suffixes.iter().map(String::as_str));
    let input = input(commits);
    let parse = |out: &mut dyn BufRead| {
        let (mut commits, mut commit) = (commits.iter_mut(), None);
        let (mut change, mut in_hunk, mut line) = (None, false, Vec::new());
        while out.read_until(b'\n', &mut line)? > 0 {
            match (&line[..], commit.as_mut()) {
                ([1, ..], _) => (commit, change, in_hunk) = (commits.next(), None, false),
                ([b'd', ..], _) => (change, in_hunk) = (None, false),
                ([b'@', ..], _) => in_hunk = true,
                ([b'+', b'+', b'+', b' ', path @ ..], Some(commit)) if !in_hunk => {
                    change = position(commit, path.trim_ascii_end())
                }
                ([sign @ (b'+' | b' '), text @ ..], Some(commit)) if in_hunk => {
                    if let Some(change) = change.map(|at| &mut commit.changes[at]) {
                        let keys =
                            if *sign == b'+' { &mut change.written } else { &mut change.beside };
                        keys.extend(line_key(text).filter(|_| keys.len() < MOST_LINES));
                    }
                }
                _ => {}
            }
            line.clear();
        }
        Ok(())
    };
    git.run(&arguments, &input, parse).is_some()
}

/// The change to `path`, if its lines are to be kept.
fn position(commit: &Commit, path: &[u8]) -> Option<usize> {
    let is_kept = |path: &str| is_code(path) && !is_secret_path(path);
    commit.changes.iter().position(|change| change.path.as_bytes() == path && is_kept(&change.path))
}
