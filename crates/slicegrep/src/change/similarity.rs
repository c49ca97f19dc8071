//! Evidence that one text or name took the place of another.

use foldhash::HashMap;
use xxhash_rust::xxh3::xxh3_64;

use super::FileChange;
use crate::text::{for_each_subword, for_each_word, term};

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
            let (removed, added) = run.split_at(run.partition_point(|line| line.new.is_none()));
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
    for ((file, run), number) in runs.filter(|(_, run)| run[0].is_changed()).zip(0..) {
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
