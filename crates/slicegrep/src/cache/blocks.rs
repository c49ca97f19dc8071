//! A large cache file of which a search reads, and checks, only the few pieces that it needs.
//!
//! The pieces are read, not mapped. A map is no faster here, triples the resident memory, and
//! kills the process if someone shortens the file.

use std::fs::File;
use std::ops::Range;
use std::path::Path;

use xxhash_rust::xxh3::xxh3_64_with_seed;

const BLOCK: usize = 1024;
/// The rest of a block is its checksum, which also covers its place and the file's `seed`.
const PAYLOAD: usize = BLOCK - 8;

pub(super) struct Blocks {
    file: File,
    size: u64,
    seed: u64,
}

pub(super) fn encode(bytes: &[u8], seed: u64) -> Vec<u8> {
    let mut encoded = Vec::with_capacity(bytes.len().div_ceil(PAYLOAD) * BLOCK);
    for (number, payload) in bytes.chunks(PAYLOAD).enumerate() {
        let start = encoded.len();
        encoded.extend_from_slice(payload);
        encoded.resize(start + PAYLOAD, 0);
        encoded.extend(checksum(&encoded[start..], seed, number));
    }
    encoded
}

fn checksum(payload: &[u8], seed: u64, number: usize) -> [u8; 8] {
    (xxh3_64_with_seed(payload, 0) ^ xxh3_64_with_seed(&number.to_le_bytes(), seed)).to_le_bytes()
}

/// Gives `damaged` the checksums that make it pass for `whole`, of which it is an edited copy.
#[cfg(any(test, feature = "fuzzing"))]
pub(crate) fn forge(damaged: &mut [u8], whole: &[u8]) {
    for (damaged, whole) in damaged.chunks_mut(BLOCK).zip(whole.chunks(BLOCK)) {
        let [new, old] = [&*damaged, whole].map(|block| checksum(&block[..PAYLOAD], 0, 0));
        (0..8).for_each(|at| damaged[PAYLOAD + at] = whole[PAYLOAD + at] ^ old[at] ^ new[at]);
    }
}

impl Blocks {
    pub fn open(path: &Path, seed: u64) -> Option<Blocks> {
        let file = path.is_file().then(|| File::open(path).ok())??;
        Some(Blocks { size: file.metadata().ok()?.len(), file, seed })
    }

    pub fn size(&self) -> u64 {
        self.size
    }

    /// `None` if the file is damaged there, or too short.
    pub fn read(&self, range: Range<usize>) -> Option<Vec<u8>> {
        let numbers = range.start / PAYLOAD..range.end.div_ceil(PAYLOAD);
        let (start, end) = (numbers.start.checked_mul(BLOCK)?, numbers.end.checked_mul(BLOCK)?);
        (end as u64 <= self.size).then_some(())?;
        let mut bytes = vec![0; end.checked_sub(start)?];
        read_at(&self.file, &mut bytes, start as u64).ok()?;
        let mut kept = 0;
        for (at, number) in (0..).step_by(BLOCK).zip(numbers) {
            let (payload, sum) = bytes[at..at + BLOCK].split_at(PAYLOAD);
            (checksum(payload, self.seed, number) == sum).then_some(())?;
            let first = number * PAYLOAD;
            let wanted = range.start.saturating_sub(first)..(range.end - first).min(PAYLOAD);
            if wanted.is_empty() {
                break;
            }
            bytes.copy_within(at + wanted.start..at + wanted.end, kept);
            kept += wanted.len();
        }
        bytes.truncate(kept);
        Some(bytes)
    }
}

#[cfg(unix)]
fn read_at(file: &File, bytes: &mut [u8], start: u64) -> std::io::Result<()> {
    std::os::unix::fs::FileExt::read_exact_at(file, bytes, start)
}

/// A short read leaves zeros, which fail their checksum.
#[cfg(windows)]
fn read_at(file: &File, bytes: &mut [u8], start: u64) -> std::io::Result<()> {
    std::os::windows::fs::FileExt::seek_read(file, bytes, start).map(drop)
}
