//! Terms: the parts of words, folded and stemmed so that their spellings meet.

use foldhash::HashMap;
use rust_stemmers::{Algorithm, Stemmer};
use unicode_normalization::UnicodeNormalization;

use super::words::{for_each_part, for_each_word, run_around};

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
    openings: Box<[bool; 1 << 10]>,
}

impl Default for TermSet {
    fn default() -> TermSet {
        TermSet { numbers: HashMap::default(), openings: Box::new([false; 1 << 10]) }
    }
}

impl TermSet {
    pub fn add(&mut self, term: String) -> usize {
        self.openings[opening(&term)] = true;
        // In a compound an underscore may follow the first letter.
        self.openings[opening(&term) | usize::from(b'_' & 31)] = true;
        let next = self.numbers.len();
        *self.numbers.entry(term).or_insert(next)
    }

    pub fn len(&self) -> usize {
        self.numbers.len()
    }

    /// The first place from `at` on where a term may open. It is seldom wrong, so the processor
    /// guesses its one branch well, where splitting every word would keep it guessing.
    #[inline]
    fn next_opening(&self, text: &[u8], at: usize) -> Option<usize> {
        let mut follows_letter = false;
        let may_open = |pair: &[u8]| {
            let is_inside = follows_letter & pair[0].is_ascii_lowercase();
            follows_letter = pair[0].is_ascii_alphabetic();
            let opens = self.openings[usize::from(pair[0] & 31) << 5 | usize::from(pair[1] & 31)];
            (opens & !is_inside) | !pair[0].is_ascii()
        };
        text[at..].windows(2).position(may_open).map(|found| at + found)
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
        let mut at = 0;
        while let Some(found) = self.set.next_opening(text.as_bytes(), at) {
            let run = run_around(text, found);
            at = run.end.max(found + 1);
            for_each_word(&text[run.clone()], |offset, word| {
                for_each_part(word, |part, _| {
                    self.number(part).into_iter().for_each(|term| each(term, run.start + offset))
                });
            });
        }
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

    #[test]
    fn skipping_finds_what_splitting_every_word_does() {
        const PIECES: &[&str] =
            &["a", "x", "X", "ray", "Ray", "RAY", "s", "_", " ", "(", "404", "é", "值", "—", "\n"];
        let (mut rng, mut total) = (fastrand::Rng::with_seed(3), 0);
        let mut set = TermSet::default();
        for word in ["ray", "xray", "404", "as", "é", "值值", "xé"] {
            set.add(term(word));
        }
        for _ in 0..3000 {
            let text: String = (0..rng.usize(..12)).map(|_| *rng.choice(PIECES).unwrap()).collect();
            let (mut found, mut expected) = (Vec::new(), Vec::new());
            set.finder().find(&text, |number, offset| found.push((number, offset)));
            for_each_word(&text, |offset, word| {
                for_each_part(word, |part, _| {
                    expected.extend(set.numbers.get(&term(part)).map(|&number| (number, offset)))
                });
            });
            assert_eq!(found, expected, "{text}");
            total += found.len();
        }
        assert!(total > 1000, "{total}");
    }
}
