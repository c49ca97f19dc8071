//! Finds the files nearest to a question by one bit for each dimension of each stretch of lines.
//! That is coarse, but small enough to read whole for every question.

use std::ops::ControlFlow;

use rayon::prelude::*;

use super::Model;
use crate::cache::{Head, OpenSegment, SegmentBuilder, SegmentSet, Store};
use crate::files::{Entry, FileId, FileTree, Skip};
use crate::languages::is_code;
use crate::text;

const STRETCH_LINES: usize = 24;
const LARGEST_FILE: u64 = 1 << 20;
/// A search embeds this much that the cache lacks, and otherwise proposes nothing.
const MOST_UNSKETCHED: u64 = 4 << 20;

/// A slot's mark is the length of its sketches, and the body is all of them in a row.
pub(crate) struct Sketcher<'a>(pub &'a Model);

fn belongs(entry: &Entry) -> bool {
    let name = entry.path.file_name().and_then(|name| name.to_str());
    !entry.secret && entry.size <= LARGEST_FILE && name.is_some_and(is_code)
}

impl Sketcher<'_> {
    pub fn segments(&self, store: &Store, tree: &FileTree) -> SegmentSet {
        SegmentSet::open(store, &format!("sketches-{:016x}", self.0.key), tree, belongs)
    }

    fn add(&self, sketches: &mut Vec<u8>, block: &str) {
        let starts = text::lines(block).step_by(STRETCH_LINES).map(|(start, _)| start);
        for edges in starts.chain([block.len()]).collect::<Vec<_>>().windows(2) {
            let signs = |eight: &[f32]| {
                eight.iter().rfold(0, |byte, &value| byte << 1 | u8::from(value > 0.0))
            };
            sketches.extend(self.0.embed([&block[edges[0]..edges[1]]]).chunks(8).map(signs));
        }
    }
}

impl SegmentBuilder for Sketcher<'_> {
    type Scratch = ();
    type Digest = Vec<u8>;

    fn digest(&self, (): &mut (), tree: &FileTree, file: FileId) -> Option<Vec<u8>> {
        let mut sketches = Vec::new();
        let read = tree.read_settled(file, |block| self.add(&mut sketches, block));
        matches!(read, Ok(()) | Err(Skip::Binary)).then_some(sketches)
    }

    fn assemble(&self, digests: Vec<Vec<u8>>, head: &mut Head) -> Vec<u8> {
        head.marks = digests.iter().map(|sketches| sketches.len() as u32).collect();
        digests.concat()
    }
}

/// The source files, nearest first; `None` if too many of them have no sketches yet.
pub(crate) fn nearest_files(
    model: &Model,
    question: &[f32],
    tree: &FileTree,
    segments: Option<&SegmentSet>,
) -> Option<Vec<FileId>> {
    let scorer = Scorer::new(question);
    let everything =
        || (Vec::new(), (0..tree.files.len()).filter(|&file| belongs(&tree.files[file])).collect());
    let (scored, rest) =
        segments.map_or_else(everything, |segments| segments.ask(|open| scorer.of_segment(open)));
    if rest.iter().map(|&file| tree.files[file].size).sum::<u64>() > MOST_UNSKETCHED {
        return None;
    }
    let sketch = |file: FileId| {
        let mut sketches = Vec::new();
        let _ = tree.read(file, |block| {
            Sketcher(model).add(&mut sketches, block);
            ControlFlow::Continue(())
        });
        Some((scorer.best(&sketches)?, file))
    };
    let mut scored = scored.concat();
    scored.par_extend(rest.into_par_iter().filter_map(sketch));
    scored.sort_unstable_by(|(a, a_file), (b, b_file)| b.total_cmp(a).then(a_file.cmp(b_file)));
    Some(scored.into_iter().map(|(_, file)| file).collect())
}

/// For each byte of a sketch, and each value that it can have, its product with the question.
struct Scorer(Vec<[f32; 256]>);

impl Scorer {
    fn new(question: &[f32]) -> Scorer {
        let products = |eight: &[f32]| {
            std::array::from_fn(|byte| {
                eight
                    .iter()
                    .enumerate()
                    .map(|(bit, &value)| if byte >> bit & 1 == 1 { value } else { -value })
                    .sum()
            })
        };
        Scorer(question.chunks(8).map(products).collect())
    }

    fn best(&self, sketches: &[u8]) -> Option<f32> {
        let score = |sketch: &[u8]| {
            sketch
                .iter()
                .zip(&self.0)
                .map(|(&byte, products)| products[usize::from(byte)])
                .sum::<f32>()
        };
        sketches.chunks(self.0.len()).map(score).reduce(f32::max)
    }

    fn of_segment(&self, open: &OpenSegment) -> Option<Vec<(f32, FileId)>> {
        let lengths = open.segment.head.marks.iter().map(|&length| length as usize);
        let body = open.segment.read(0..lengths.clone().sum())?;
        let (mut rest, mut scored) = (&body[..], Vec::new());
        for (slot, length) in lengths.enumerate() {
            let sketches = rest.split_off(..length)?;
            scored.extend(open.file(slot).and_then(|file| Some((self.best(sketches)?, file))));
        }
        Some(scored)
    }
}
