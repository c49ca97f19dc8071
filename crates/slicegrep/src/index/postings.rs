//! How often each file has each term.
//!
//! A table of bucket offsets comes first. A bucket holds terms, each as the low six bytes of its
//! key, a length, and for each file: the gap in slots, the uses, and any definitions.

use std::ops::Range;

use foldhash::HashMap;
use rayon::prelude::*;
use xxhash_rust::xxh3::xxh3_64;

use crate::cache::OpenSegment;
use crate::scan::{FileTerms, TermCount};
use crate::syntax::defined_name;
use crate::text::{self, for_each_part, for_each_word};

const TERMS_IN_BUCKET: usize = 16;
const KEY_BYTES: usize = 6;
/// Words whose terms a thread remembers.
const REMEMBERED: usize = 1 << 17;

pub(super) fn key(term: &str) -> u64 {
    xxh3_64(term.as_bytes())
}

#[derive(Clone, Copy)]
pub(crate) struct Count {
    key: u64,
    uses: u32,
    definitions: u32,
}

/// Counts the terms of one file after another, splitting and stemming each spelling once.
#[derive(Default)]
pub(crate) struct Counter {
    /// By the hash of its spelling, a word's position in `words` and a part's key.
    positions: HashMap<u64, u32>,
    parts: HashMap<u64, u64>,
    words: Vec<Word>,
    keys: Vec<u64>,
    in_file: Vec<u32>,
}

struct Word {
    keys: Range<u32>,
    uses: u32,
    definitions: u32,
}

impl Counter {
    pub(super) fn add(&mut self, block: &str) {
        for (_, line) in text::lines(block) {
            let defined = defined_name(line).map(|name| name.start);
            for_each_word(line, |offset, word| {
                let position = self.position(word);
                let word = &mut self.words[position as usize];
                if word.uses == 0 {
                    self.in_file.push(position);
                }
                word.uses += 1;
                word.definitions += u32::from(defined == Some(offset));
            });
        }
    }

    fn position(&mut self, word: &str) -> u32 {
        *self.positions.entry(xxh3_64(word.as_bytes())).or_insert_with(|| {
            let start = self.keys.len() as u32;
            for_each_part(word, |part, _| {
                let known = self.parts.entry(xxh3_64(part.as_bytes()));
                self.keys.push(*known.or_insert_with(|| key(&text::term(part))));
            });
            self.words.push(Word { keys: start..self.keys.len() as u32, uses: 0, definitions: 0 });
            self.words.len() as u32 - 1
        })
    }

    /// The file's counts, one for each term.
    pub(super) fn finish(&mut self) -> Vec<Count> {
        let mut counts: HashMap<u64, Count> =
            HashMap::with_capacity_and_hasher(2 * self.in_file.len(), Default::default());
        for position in self.in_file.drain(..) {
            let word = &mut self.words[position as usize];
            for &key in &self.keys[word.keys.start as usize..word.keys.end as usize] {
                let count = counts.entry(key).or_insert(Count { key, uses: 0, definitions: 0 });
                count.uses += word.uses;
                count.definitions += word.definitions;
            }
            (word.uses, word.definitions) = (0, 0);
        }
        if self.words.len() > REMEMBERED {
            *self = Counter::default();
        }
        counts.into_values().collect()
    }
}

fn bucket(key: u64, buckets: usize) -> usize {
    ((u128::from(key) * buckets as u128) >> 64) as usize
}

/// The number of buckets, and the bytes. `files` are by slot.
pub(super) fn encode(files: Vec<Vec<Count>>) -> (usize, Vec<u8>) {
    let mut all: Vec<(Count, u32)> = Vec::with_capacity(files.iter().map(Vec::len).sum());
    for (counts, slot) in files.into_iter().zip(0..) {
        all.extend(counts.into_iter().map(|count| (count, slot)));
    }
    all.par_sort_unstable_by_key(|(count, slot)| (count.key, *slot));
    let terms = || all.chunk_by(|(a, _), (b, _)| a.key == b.key);
    let buckets = terms().count() / TERMS_IN_BUCKET + 1;
    let (mut offsets, mut entries, mut list) = (Vec::new(), Vec::new(), Vec::new());
    for holders in terms() {
        let (first, _) = &holders[0];
        let (key, mut previous) = (first.key, 0);
        offsets.resize(bucket(key, buckets) + 1, entries.len() as u32);
        for &(Count { uses, definitions, .. }, slot) in holders {
            put_number(&mut list, slot - std::mem::replace(&mut previous, slot));
            put_number(&mut list, uses << 1 | u32::from(definitions > 0));
            if definitions > 0 {
                put_number(&mut list, definitions);
            }
        }
        entries.extend(&key.to_le_bytes()[..KEY_BYTES]);
        put_number(&mut entries, list.len() as u32);
        entries.append(&mut list);
    }
    offsets.resize(buckets + 1, entries.len() as u32);
    (buckets, offsets.into_iter().flat_map(u32::to_le_bytes).chain(entries).collect())
}

/// The walked files of a segment that have any of `keys`, which are numbered by their position.
pub(super) fn count(open: &OpenSegment, keys: &[u64]) -> Option<Vec<FileTerms>> {
    let mut counts: Vec<Vec<TermCount>> = vec![Vec::new(); open.segment.head.marks.len()];
    for (&key, term) in keys.iter().zip(0..) {
        let (list, mut slot) = (list(open, key)?, 0_usize);
        let mut rest = &list[..];
        while !rest.is_empty() {
            slot = slot.checked_add(take_number(&mut rest)? as usize)?;
            let uses = take_number(&mut rest)?;
            let definitions = if uses & 1 == 1 { take_number(&mut rest)? } else { 0 };
            if open.file(slot).is_some() {
                counts[slot].push(TermCount { term, uses: uses >> 1, definitions });
            }
        }
    }
    let found = counts.into_iter().enumerate().filter(|(_, counts)| !counts.is_empty());
    found.map(|(slot, counts)| Some(FileTerms { file: open.file(slot)?, counts })).collect()
}

fn list(open: &OpenSegment, key: u64) -> Option<Vec<u8>> {
    let segment = &open.segment;
    // As 32 bits, which they fit, so that no sum of them can overflow.
    let [start, buckets] =
        <[usize; 2]>::try_from(&segment.head.layout[..]).ok()?.map(|n| n as u32 as usize);
    let (at, entries) = (start + 4 * bucket(key, buckets), start + 4 * (buckets + 1));
    let offsets = segment.read(at..at + 8)?;
    let [from, to] =
        [0, 1].map(|at| entries + u32::from_le_bytes(offsets.as_chunks().0[at]) as usize);
    let bucket = segment.read(from..to)?;
    let mut rest = &bucket[..];
    while !rest.is_empty() {
        let found = rest.split_off(..KEY_BYTES)?;
        let length = take_number(&mut rest)? as usize;
        let list = rest.split_off(..length)?;
        if *found == key.to_le_bytes()[..KEY_BYTES] {
            return Some(list.to_vec());
        }
    }
    Some(Vec::new())
}

/// Seven bits a byte, lowest first.
fn put_number(bytes: &mut Vec<u8>, mut number: u32) {
    while number >= 0x80 {
        bytes.push(number as u8 | 0x80);
        number >>= 7;
    }
    bytes.push(number as u8);
}

fn take_number(bytes: &mut &[u8]) -> Option<u32> {
    let mut number = 0;
    for shift in (0..32).step_by(7) {
        let byte = *bytes.split_off_first()?;
        number |= u32::from(byte & 0x7F) << shift;
        if byte < 0x80 {
            return Some(number);
        }
    }
    None
}
