//! Which files may have a gram.
//!
//! Each file gets a bit for each of its grams, in a signature whose size, a power of two, is its
//! class. A class's signatures are stored side by side, so one short read gives a gram's bit for
//! all of them. That takes about a third of the room of a list of files for each gram.

use super::gram_query::GramQuery;
use super::{BINARY, grams};
use crate::cache::OpenSegment;
use crate::files::FileId;

const CLASSES: std::ops::RangeInclusive<u32> = 8..=23;
/// The largest share of bits that may be set: the chance that a file seems to have a gram it lacks.
const DENSEST: f32 = 0.33;

pub(crate) struct Signature {
    words: Vec<u64>,
    /// A large file is costly to scan in vain, so it keeps this many bits however few its grams.
    fewest_bits: usize,
}

impl Signature {
    pub(super) fn new(size: u64) -> Signature {
        let bits = |wanted: u64| {
            wanted.next_power_of_two().clamp(1 << CLASSES.start(), 1 << CLASSES.end()) as usize
        };
        Signature { words: vec![0; bits(3 * size) / 64], fewest_bits: bits(size / 8) }
    }

    pub(super) fn add(&mut self, text: &str) {
        let last = self.words.len() - 1;
        grams::for_each(text, |gram| self.words[(gram / 64) as usize & last] |= 1 << (gram % 64));
    }

    /// Halves it, which keeps each gram at its hash modulo the size, until it would be too dense.
    pub(super) fn shrunk(mut self) -> Signature {
        while self.words.len() * 64 > self.fewest_bits {
            let (low, high) = self.words.split_at(self.words.len() / 2);
            let half: Vec<u64> = low.iter().zip(high).map(|(low, high)| low | high).collect();
            if half.iter().map(|word| word.count_ones()).sum::<u32>() as f32
                > DENSEST * (64 * half.len()) as f32
            {
                break;
            }
            self.words = half;
        }
        self
    }

    pub(super) fn class(&self) -> u32 {
        (self.words.len() * 64).ilog2()
    }
}

/// Class by class: bit 0 of each signature, then bit 1 of each, and so on.
pub(super) fn encode(signatures: &[Option<Signature>]) -> Vec<u8> {
    let mut body = Vec::new();
    for class in CLASSES {
        let members: Vec<&Signature> =
            signatures.iter().flatten().filter(|signature| signature.class() == class).collect();
        let mut rows = vec![0_u8; (members.len() << class) / 8];
        for at in 0..(1 << class) / 64 {
            for (member, signature) in members.iter().enumerate() {
                let mut word = signature.words[at];
                while word != 0 {
                    let bit = (at * 64 + word.trailing_zeros() as usize) * members.len() + member;
                    rows[bit / 8] |= 1 << (bit % 8);
                    word &= word - 1;
                }
            }
        }
        body.extend(rows);
    }
    body
}

/// The text files of a segment that may meet `need`.
pub(super) fn candidates(open: &OpenSegment, need: &GramQuery) -> Option<Vec<FileId>> {
    // For each class: how many members it has, and those that are walked files.
    let mut classes = vec![(0, Vec::new()); *CLASSES.end() as usize + 1];
    for (slot, &class) in
        open.segment.head.marks.iter().enumerate().filter(|(_, class)| **class != BINARY)
    {
        let (members, walked) = classes.get_mut(class as usize)?;
        walked.extend(open.file(slot).map(|file| (*members, file)));
        *members += 1;
    }
    let (mut start, mut files) = (0, Vec::new());
    for (class, (members, mut walked)) in classes.into_iter().enumerate() {
        Rows { open, start, class, members }.keep(need, &mut walked)?;
        files.extend(walked.into_iter().map(|(_, file)| file));
        start += (members << class) / 8;
    }
    Some(files)
}

/// One class in a segment's body.
struct Rows<'a> {
    open: &'a OpenSegment,
    start: usize,
    class: usize,
    members: usize,
}

impl Rows<'_> {
    /// Drops those of `files`, each with its number in the class, that cannot meet `need`.
    fn keep(&self, need: &GramQuery, files: &mut Vec<(usize, FileId)>) -> Option<()> {
        match need {
            _ if files.is_empty() => {}
            GramQuery::Gram(gram) => {
                let first = (*gram as usize & ((1 << self.class) - 1)) * self.members;
                let row = self.open.segment.read(
                    self.start + first / 8..self.start + (first + self.members).div_ceil(8),
                )?;
                files.retain(|(member, _)| {
                    row[(first % 8 + member) / 8] >> ((first + member) % 8) & 1 == 1
                });
            }
            GramQuery::All(parts) => parts.iter().try_for_each(|part| self.keep(part, files))?,
            GramQuery::Any(parts) => {
                let mut open = std::mem::take(files);
                for part in parts {
                    let mut met = open.clone();
                    self.keep(part, &mut met)?;
                    open.retain(|file| met.binary_search(file).is_err());
                    files.extend(met);
                }
                files.sort_unstable();
            }
        }
        Some(())
    }
}
