//! What was learnt about a batch of files, each known by its stamp. Never changed once written.

use std::ops::Range;
use std::path::Path;

use super::blocks::{self, Blocks};

/// A file's position in a segment is its slot.
#[derive(Default, bitcode::Encode, bitcode::Decode)]
pub(crate) struct Head {
    /// The folder whose walk it was made from.
    pub(super) scope: Vec<u8>,
    pub(super) stamps: Vec<u64>,
    /// By which another checkout knows each file, or 0.
    pub(super) content_keys: Vec<u64>,
    pub(super) source_bytes: u64,
    /// A number for each slot, and the body's table of contents. Their meaning is the builder's.
    pub marks: Vec<u32>,
    pub layout: Vec<usize>,
}

pub(crate) struct Segment {
    pub head: Head,
    pub(super) name: String,
    blocks: Blocks,
    body: usize,
}

pub(super) fn encode(head: &Head, body: &[u8], seed: u64) -> Vec<u8> {
    let head = bitcode::encode(head);
    blocks::encode(&[&(head.len() as u32).to_le_bytes()[..], &head, body].concat(), seed)
}

impl Segment {
    pub(super) fn open(path: &Path, name: String, seed: u64) -> Option<Segment> {
        let blocks = Blocks::open(path, seed)?;
        let body = 4 + u32::from_le_bytes(blocks.read(0..4)?.try_into().ok()?) as usize;
        let head: Head = bitcode::decode(&blocks.read(4..body)?).ok()?;
        (head.marks.len() == head.stamps.len()).then_some(Segment { head, name, blocks, body })
    }

    /// A part of the body; `None` if it is damaged.
    pub fn read(&self, range: Range<usize>) -> Option<Vec<u8>> {
        self.blocks.read(self.body.checked_add(range.start)?..self.body.checked_add(range.end)?)
    }

    pub(super) fn size(&self) -> u64 {
        self.blocks.size()
    }
}
