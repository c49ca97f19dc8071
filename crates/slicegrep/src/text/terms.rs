//! Terms: the parts of words, folded and stemmed so that their spellings meet.

use foldhash::HashMap;
use rust_stemmers::{Algorithm, Stemmer};
use unicode_normalization::UnicodeNormalization;

use super::words::{for_each_part, for_each_word};

/// The term for a subword or a compound. `make_context` and `MakeContexts` share one.
pub(crate) fn term(part: &str) -> String {
    let letters = part.chars().filter(|&c| c != '_');
    if !part.is_ascii() {
        return letters.flat_map(char::to_lowercase).nfc().collect();
    }
    let folded: String = letters.map(|c| c.to_ascii_lowercase()).collect();
    let stem = Stemmer::create(Algorithm::English).stem(&folded);
    // `TermSet` rejects most words by their opening, so stemming must keep it.
    if opening(&stem) == opening(&folded) { stem.into_owned() } else { folded }
}

/// The first two letters as ten bits, whatever their case.
#[inline]
fn opening(part: &str) -> usize {
    let mut letters = part.bytes().filter(|&b| b != b'_').map(|b| usize::from(b & 31));
    letters.next().unwrap_or(0) << 5 | letters.next().unwrap_or(0)
}

/// The terms of one query, numbered in the order they were added.
#[derive(Clone, Debug)]
pub(crate) struct TermSet {
    numbers: HashMap<String, usize>,
    openings: Vec<bool>,
}

impl Default for TermSet {
    fn default() -> TermSet {
        TermSet { numbers: HashMap::default(), openings: vec![false; 1 << 10] }
    }
}

impl TermSet {
    pub fn add(&mut self, term: String) -> usize {
        self.openings[opening(&term)] = true;
        let next = self.numbers.len();
        *self.numbers.entry(term).or_insert(next)
    }

    pub fn len(&self) -> usize {
        self.numbers.len()
    }

    pub fn finder(&self) -> TermFinder<'_> {
        TermFinder { set: self, known: HashMap::default() }
    }
}

/// Finds a set's terms in text, stemming each spelling once.
pub(crate) struct TermFinder<'a> {
    set: &'a TermSet,
    known: HashMap<Box<str>, Option<usize>>,
}

impl TermFinder<'_> {
    const REMEMBERED: usize = 1 << 16;

    /// Calls `each` with the number of every term in `text`, and the offset of the word it is in.
    pub fn find(&mut self, text: &str, mut each: impl FnMut(usize, usize)) {
        for_each_word(text, |offset, word| {
            for_each_part(word, |part, _| {
                self.number(part).into_iter().for_each(|number| each(number, offset))
            });
        });
    }

    /// The number of the term for a subword or a compound, if the set has it.
    #[inline]
    pub fn number(&mut self, part: &str) -> Option<usize> {
        if self.set.openings[opening(part)] || !part.is_ascii() { self.look_up(part) } else { None }
    }

    fn look_up(&mut self, part: &str) -> Option<usize> {
        if let Some(&number) = self.known.get(part) {
            return number;
        }
        if self.known.len() == Self::REMEMBERED {
            self.known.clear();
        }
        let number = self.set.numbers.get(&term(part)).copied();
        self.known.insert(part.into(), number);
        number
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn spellings_of_a_word_are_found() {
        let mut set = TermSet::default();
        for word in ["retry", "makeContext", "café", "dying"] {
            set.add(term(word));
        }
        let mut found = Vec::new();
        set.finder()
            .find("MAX_RETRIES make_contexts CAFE\u{301} dying retro", |n, _| found.push(n));
        assert_eq!(found, [0, 1, 2, 3]);
    }
}
