//! Spares stage one the files that it has seen before. It rules a file out only when a match is
//! impossible, and counts terms exactly as a scan would.

mod gram_query;
mod grams;
mod postings;
mod signatures;

use crate::cache::{Head, OpenSegment, SegmentBuilder, SegmentSet, Store};
use crate::files::{Entry, FileId, FileTree, Skip};
use crate::query::{Matcher, Term};
use crate::scan::FileTerms;
use gram_query::GramQuery;

/// A larger file is scanned each time: it is likely a log or a dump, and would swamp a segment.
const LARGEST_FILE: u64 = 32 << 20;
/// The mark of a binary file. A text file's is the class of its signature.
const BINARY: u32 = 0;

pub(crate) struct Index {
    pub segments: SegmentSet,
    /// The files that are never indexed.
    barred: Vec<FileId>,
}

/// What the index leaves for a scan to do.
pub(crate) struct Unindexed {
    /// In path order.
    pub files: Vec<FileId>,
    /// Files that are not among them because they are known to be binary.
    pub binary: usize,
}

impl Index {
    pub fn open(store: &Store, tree: &FileTree) -> Index {
        let belongs = |entry: &Entry| !entry.secret && entry.size <= LARGEST_FILE;
        let barred = (0..tree.files.len()).filter(|&file| !belongs(&tree.files[file])).collect();
        Index { segments: SegmentSet::open(store, "index", tree, belongs), barred }
    }

    #[cfg(any(test, feature = "internal", feature = "fuzzing"))]
    pub fn unindexed(&self) -> usize {
        self.segments.missing.len() + self.barred.len()
    }

    /// The files in which `matcher` may match.
    pub fn narrow(&self, matcher: &Matcher) -> Unindexed {
        let need = GramQuery::Any(
            matcher.patterns.iter().map(|pattern| GramQuery::of(pattern.source())).collect(),
        );
        let (candidates, mut rest) = self.ask(|open| signatures::candidates(open, &need));
        rest.files.extend(candidates);
        rest.files.sort_unstable();
        rest
    }

    /// The files that are binary or not indexed.
    pub fn not_known_as_text(&self) -> Vec<FileId> {
        let (binary, rest) = self.ask(|open| {
            let binary = open.files().filter(|&(slot, _)| open.segment.head.marks[slot] == BINARY);
            Some(binary.map(|(_, file)| file).collect())
        });
        [binary, rest.files].concat()
    }

    /// The counts of `terms` in the indexed files, in no order.
    pub fn count(&self, terms: &[Term]) -> (Vec<FileTerms>, Unindexed) {
        let keys: Vec<u64> = terms.iter().map(|term| postings::key(&term.text)).collect();
        self.ask(|open| postings::count(open, &keys))
    }

    fn ask<T: Send>(
        &self,
        ask: impl Fn(&OpenSegment) -> Option<Vec<T>> + Sync,
    ) -> (Vec<T>, Unindexed) {
        let binary = |open: &OpenSegment| {
            open.files().filter(|&(slot, _)| open.segment.head.marks[slot] == BINARY).count()
        };
        let (answers, mut files) = self.segments.ask(|open| Some((ask(open)?, binary(open))));
        files.extend(&self.barred);
        files.sort_unstable();
        let binary = answers.iter().map(|(_, binary)| binary).sum();
        (answers.into_iter().flat_map(|(found, _)| found).collect(), Unindexed { files, binary })
    }
}

/// Whether a file of `text` would be a candidate for `matcher`.
#[cfg(any(test, feature = "fuzzing"))]
pub(crate) fn admits(matcher: &Matcher, text: &str) -> bool {
    matcher.patterns.iter().any(|pattern| GramQuery::of(pattern.source()).is_met(text))
}

/// A segment's layout is where its postings start and how many buckets they have. The signatures
/// come before them.
pub(crate) struct Indexer;

impl SegmentBuilder for Indexer {
    type Scratch = postings::Counter;
    type Digest = (Option<signatures::Signature>, Vec<postings::Count>);

    fn digest(
        &self,
        counter: &mut postings::Counter,
        tree: &FileTree,
        file: FileId,
    ) -> Option<Self::Digest> {
        let mut signature = signatures::Signature::new(tree.files[file].size);
        let read = tree.read_settled(file, |block| {
            signature.add(block);
            counter.add(block);
        });
        let counts = counter.finish();
        match read {
            Ok(()) => Some((Some(signature.shrunk()), counts)),
            Err(Skip::Binary) => Some((None, Vec::new())),
            Err(_) => None,
        }
    }

    fn assemble(&self, digests: Vec<Self::Digest>, head: &mut Head) -> Vec<u8> {
        let (signatures, counts): (Vec<_>, Vec<_>) = digests.into_iter().unzip();
        head.marks = signatures
            .iter()
            .map(|signature| signature.as_ref().map_or(BINARY, |signature| signature.class()))
            .collect();
        let (mut body, (buckets, postings)) =
            rayon::join(|| signatures::encode(&signatures), || postings::encode(counts));
        head.layout = vec![body.len(), buckets];
        body.extend(postings);
        body
    }
}
