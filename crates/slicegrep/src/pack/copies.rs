//! Notices that a slice repeats one that is already shown.

use foldhash::HashMap;
use xxhash_rust::xxh3::{Xxh3, xxh3_64};

use super::forms::Form;
use crate::document::Document;
use crate::rank::{Candidate, Extent};
use crate::span::Span;
use crate::text::for_each_word;

/// The share of word pairs that near-duplicates have in common.
const LEAST_LIKENESS: f32 = 0.8;
/// Shorter slices look alike by chance.
const FEWEST_PAIRS: usize = 12;
/// Bound the comparisons, which would otherwise grow with the square of the slices.
const MOST_COMPARED: usize = 200;
const LARGEST_COMPARED: usize = 32 << 10;

#[derive(Default)]
pub(super) struct Originals {
    exact: HashMap<u64, usize>,
    near: Vec<(usize, Fingerprint)>,
}

/// What a slice is compared by.
pub(super) struct Fingerprint {
    text: u64,
    /// Near-duplicates must agree on the matching line: a difference there is what was asked for.
    line: u64,
    pairs: Vec<u64>,
}

impl Fingerprint {
    pub fn new(
        document: &Document,
        candidate: &Candidate,
        form: &Form,
        with_pairs: bool,
    ) -> Fingerprint {
        let mut text = Xxh3::new();
        let (mut pairs, mut previous) = (Vec::new(), 0_u64);
        for lines in form.iter().map(|&span| document.lines(span)) {
            text.update(lines.as_bytes());
            if with_pairs && lines.len() <= LARGEST_COMPARED {
                for_each_word(lines, |_, word| {
                    let word = xxh3_64(word.as_bytes());
                    pairs.push(std::mem::replace(&mut previous, word).rotate_left(1) ^ word);
                });
            }
        }
        pairs.sort_unstable();
        pairs.dedup();
        let line = match candidate.extent {
            Extent::Definition(_) | Extent::Unit(_) => 0,
            _ => xxh3_64(document.lines(Span::line(candidate.line)).trim().as_bytes()),
        };
        Fingerprint { text: text.digest(), line, pairs }
    }

    fn is_like(&self, other: &Fingerprint) -> bool {
        let (fewer, more) =
            (self.pairs.len().min(other.pairs.len()), self.pairs.len().max(other.pairs.len()));
        let needed = LEAST_LIKENESS * more as f32;
        self.line == other.line
            && fewer >= FEWEST_PAIRS
            && fewer as f32 >= needed
            && self.pairs.iter().filter(|pair| other.pairs.binary_search(pair).is_ok()).count()
                as f32
                >= needed
    }
}

impl Originals {
    pub fn compares_likeness(&self) -> bool {
        self.near.len() < MOST_COMPARED
    }

    /// The pick that `fingerprint` repeats, and whether exactly.
    pub fn find(&self, fingerprint: &Fingerprint) -> Option<(usize, bool)> {
        let near = || {
            self.near
                .iter()
                .find(|(_, other)| fingerprint.is_like(other))
                .map(|&(pick, _)| (pick, false))
        };
        self.exact.get(&fingerprint.text).map(|&pick| (pick, true)).or_else(near)
    }

    pub fn add(&mut self, pick: usize, fingerprint: Fingerprint) {
        self.exact.entry(fingerprint.text).or_insert(pick);
        if !fingerprint.pairs.is_empty() {
            self.near.push((pick, fingerprint));
        }
    }
}
