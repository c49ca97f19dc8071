//! Tells what was renamed from what was removed, by how much of its text lives on.

use foldhash::HashMap;
use xxhash_rust::xxh3::xxh3_64;

use super::{FileChange, Status};
use crate::text::{for_each_subword, for_each_word, term};

/// As in git.
const SAME_FILE: f32 = 0.5;
/// Beyond this many pairs, only files with the same text or the same name are compared.
const MOST_PAIRS: usize = 40_000;

/// The share of two sorted lists that they have in common, from 0 to 1.
pub(super) fn likeness(a: &[u64], b: &[u64]) -> f32 {
    let (mut left, mut right, mut shared) = (0, 0, 0);
    while let Some((x, y)) = a.get(left).zip(b.get(right)) {
        shared += usize::from(x == y);
        left += usize::from(x <= y);
        right += usize::from(y <= x);
    }
    2.0 * shared as f32 / (a.len() + b.len()).max(1) as f32
}

/// Each word of `text` with the one before it, sorted. `name` counts as a blank.
pub(super) fn word_pairs(text: &str, name: &str) -> Vec<u64> {
    let (mut pairs, mut before) = (Vec::new(), 0u64);
    for_each_word(text, |_, word| {
        let key = if word == name { 1 } else { xxh3_64(word.as_bytes()) };
        pairs.push(std::mem::replace(&mut before, key).rotate_left(7) ^ key);
    });
    pairs.sort_unstable();
    pairs
}

/// How often each word took the place of another on a line that is otherwise the same.
pub(super) fn replacements(files: &[FileChange]) -> HashMap<(&str, &str), usize> {
    let mut counts = HashMap::default();
    for file in files {
        for run in file.lines.chunk_by(|a, b| a.is_changed() == b.is_changed()) {
            let (removed, added) = run.split_at(run.partition_point(|it| it.new.is_none()));
            for (&old, &new) in removed.iter().zip(added) {
                let [old, new] = [old, new].map(|line| {
                    let mut words = Vec::new();
                    for_each_word(file.text_of(line), |_, word| words.push(word));
                    words
                });
                let mut differing = old.iter().zip(&new).filter(|(a, b)| a != b);
                if let Some((a, b)) = differing.next().filter(|_| old.len() == new.len())
                    && differing.all(|other| other == (a, b))
                {
                    *counts.entry((*a, *b)).or_default() += 1;
                }
            }
        }
    }
    counts
}

/// For each word, the runs of changed lines in which it was removed, and those in which it was added.
pub(super) fn runs_by_word(files: &[FileChange]) -> HashMap<&str, [Vec<u64>; 2]> {
    let mut words: HashMap<&str, [Vec<u64>; 2]> = HashMap::default();
    let runs = files.iter().flat_map(|file| {
        file.lines.chunk_by(|a, b| a.is_changed() == b.is_changed()).map(move |run| (file, run))
    });
    for ((file, run), number) in runs.filter(|it| it.1[0].is_changed()).zip(0..) {
        for &line in run {
            for_each_word(file.text_of(line), |_, word| {
                let runs = &mut words.entry(word).or_default()[usize::from(line.new.is_some())];
                runs.extend((runs.last() != Some(&number)).then_some(number));
            });
        }
    }
    words
}

/// The subwords of `name`, sorted.
pub(super) fn subwords(name: &str) -> Vec<u64> {
    let mut keys = Vec::new();
    for_each_subword(name, |part| keys.push(xxh3_64(term(part).as_bytes())));
    keys.sort_unstable();
    keys
}

/// Joins each deleted file to the added one that has most of its lines.
pub(crate) fn pair_renamed_files(mut files: Vec<FileChange>) -> Vec<FileChange> {
    let lines_of = |status| -> Vec<(usize, Vec<u64>)> {
        let of_status = files.iter().enumerate().filter(|(_, it)| it.status == status);
        let keys = |file: &FileChange| {
            let lines = file.lines.iter().map(|&line| file.text_of(line).trim());
            let mut keys: Vec<u64> =
                lines.filter(|it| !it.is_empty()).map(|it| xxh3_64(it.as_bytes())).collect();
            keys.sort_unstable();
            keys
        };
        of_status.map(|(at, file)| (at, keys(file))).filter(|it| !it.1.is_empty()).collect()
    };
    let (removed, added) = (lines_of(Status::Removed), lines_of(Status::Added));
    let name = |at: usize| files[at].path.rsplit('/').next();
    let mut pairs = Vec::new();
    for ((old, a), (new, b)) in
        removed.iter().flat_map(|old| added.iter().map(move |new| (old, new)))
    {
        let is_namesake = name(*old) == name(*new);
        if removed.len() * added.len() <= MOST_PAIRS || is_namesake || a == b {
            pairs.extend(
                Some((likeness(a, b), is_namesake, *old, *new)).filter(|it| it.0 >= SAME_FILE),
            );
        }
    }
    pairs.sort_by(|a, b| b.0.total_cmp(&a.0).then(b.1.cmp(&a.1)));
    let mut is_gone = vec![false; files.len()];
    for (.., old, new) in pairs {
        if !is_gone[old] && files[new].status == Status::Added {
            is_gone[old] = true;
            files[new] = FileChange::new(files[old].old.take(), files[new].new.take());
        }
    }
    files
        .into_iter()
        .zip(is_gone)
        .filter_map(|(file, is_gone)| (!is_gone).then_some(file))
        .collect()
}
