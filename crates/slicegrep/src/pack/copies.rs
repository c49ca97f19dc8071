//! Notices that a slice repeats one that is already shown.

use foldhash::HashMap;
use xxhash_rust::xxh3::{Xxh3, xxh3_64};

use super::forms::Form;
use crate::document::Document;
use crate::rank::{Focus, Offer};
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
    near: Vec<(usize, Print)>,
}

/// What a slice is compared by.
pub(super) struct Print {
    text: u64,
    /// Near-duplicates must agree on the matching line: a difference there is what was asked for.
    line: u64,
    pairs: Vec<u64>,
}

impl Print {
    pub fn new(document: &Document, offer: &Offer, form: &Form, with_pairs: bool) -> Print {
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
        let line = match offer.focus {
            Focus::Definition(_) | Focus::Unit(_) => 0,
            _ => xxh3_64(document.lines(Span::line(offer.line)).trim().as_bytes()),
        };
        Print { text: text.digest(), line, pairs }
    }

    fn is_like(&self, other: &Print) -> bool {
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

    /// The pick that `print` repeats, and whether exactly.
    pub fn find(&self, print: &Print) -> Option<(usize, bool)> {
        let near = || {
            self.near.iter().find(|(_, other)| print.is_like(other)).map(|&(pick, _)| (pick, false))
        };
        self.exact.get(&print.text).map(|&pick| (pick, true)).or_else(near)
    }

    pub fn add(&mut self, pick: usize, print: Print) {
        self.exact.entry(print.text).or_insert(pick);
        if !print.pairs.is_empty() {
            self.near.push((pick, print));
        }
    }
}
