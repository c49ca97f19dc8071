//! Puts the files that a segment set lacks into it, and retires segments that have stopped earning their place.

use std::io;
use std::path::Path;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::time::SystemTime;

use xxhash_rust::xxh3::xxh3_64;

use super::segment::{self, Head};
use super::segment_set::{FEWEST_FILES, OpenSegment, SegmentSet, names};
use crate::files::{FileId, FileTree};

/// Bound the memory that making one segment takes.
const BATCH_BYTES: u64 = 48 << 20;
const BATCH_FILES: usize = 16_000;
/// This much is worth a segment, however few its files.
const FEWEST_BYTES: u64 = 4 << 20;
/// Edits leave small segments. When there are too many, their files are read again into one.
const SMALL_BYTES: u64 = 2 << 20;
const MOST_SMALL: usize = 8;

/// Turns files into one kind of segment.
pub(crate) trait SegmentBuilder: Sync {
    /// What a thread keeps from file to file.
    type Scratch: Default;
    type Digest: Send;

    /// `None` leaves the file out of the segment.
    fn digest(
        &self,
        scratch: &mut Self::Scratch,
        tree: &FileTree,
        file: FileId,
    ) -> Option<Self::Digest>;

    /// The body, and in `head` its marks and layout. `digests` are by slot.
    fn assemble(&self, digests: Vec<Self::Digest>, head: &mut Head) -> Vec<u8>;
}

/// How a segment set is to be filled.
pub(crate) struct FillOptions<'a> {
    /// Whether the walk left out nothing by the caller's choice, so that a file it lacks is gone.
    pub is_whole_walk: bool,
    /// Whether to wait for another writer, rather than leave the work to it.
    pub waits: bool,
    /// Is told the bytes to do, then those of each file as it is done. Answers whether to go on.
    pub progress: &'a (dyn Fn(Progress) -> bool + Sync),
}

/// A step in the building of a cache.
#[derive(Clone, Copy)]
#[cfg_attr(not(feature = "internal"), expect(dead_code, reason = "only the command shows it"))]
pub enum Progress {
    /// This many more bytes are to be read.
    Planned(u64),
    /// This many more have been.
    Done(u64),
}

impl SegmentSet {
    pub fn is_worth_filling(&self, tree: &FileTree) -> bool {
        let files = settled(tree, self.missing.iter().copied());
        files.len() >= FEWEST_FILES || (files.len() > 1 && bytes_of(tree, &files) >= FEWEST_BYTES)
    }

    pub fn fill(
        &self,
        tree: &FileTree,
        builder: &impl SegmentBuilder,
        options: &FillOptions,
    ) -> io::Result<()> {
        let Some(_lock) = self.store.lock(&self.kind, options.waits)? else { return Ok(()) };
        let (retired, kept) = self.sort_out(tree, options.is_whole_walk);
        // Whatever else is here is damaged, or what a killed writer left, unless it is newer than this set.
        for name in
            names(&self.store.folder.join(&self.kind)).iter().filter(|name| *name != ".lock")
        {
            let name = format!("{}/{name}", self.kind);
            if self.open.iter().all(|open| open.segment.name != name) {
                let seed = self.store.checksum(&name, &[]);
                match segment::Segment::open(&self.store.folder.join(&name), name.clone(), seed) {
                    Some(_) => return Ok(()),
                    None => self.store.remove(&name),
                }
            }
        }
        retired.iter().for_each(|open| self.store.remove(&open.segment.name));

        let again = retired.iter().flat_map(|open| open.files().map(|(_, file)| file));
        let mut files = settled(tree, self.missing.iter().copied().chain(again));
        // Small files cost a scan the most for their size, and files of a size index alike.
        files.sort_by_key(|&file| tree.files[file].size);
        let content_keys = tree.content_keys();
        let mut goes_on = (options.progress)(Progress::Planned(bytes_of(tree, &files)));
        let (mut rest, mut size) =
            (&files[..], kept.iter().map(|open| open.segment.size()).sum::<u64>());
        while !rest.is_empty() && goes_on {
            // An index that outgrew the cap would be evicted and built again without end.
            if size > self.store.cap * 2 / 5 {
                return Err(io::Error::other(
                    "it has reached its share of SLICEGREP_CACHE_MB; raise that",
                ));
            }
            let mut bytes = 0;
            let has_room = |file: &&FileId| {
                let before = bytes;
                bytes += tree.files[**file].size;
                before < BATCH_BYTES.min(self.store.cap)
            };
            let batch;
            (batch, rest) =
                rest.split_at(rest.iter().take(BATCH_FILES).take_while(has_room).count());
            size += self.add_segment(tree, (batch, &content_keys), builder, options)?;
            goes_on = (options.progress)(Progress::Done(0));
        }
        Ok(())
    }

    /// The store's own segments: those to retire, and the others.
    fn sort_out(
        &self,
        tree: &FileTree,
        is_whole_walk: bool,
    ) -> (Vec<&OpenSegment>, Vec<&OpenSegment>) {
        let folder = tree.first_root().folder.as_os_str().as_encoded_bytes();
        let is_whole_repository =
            is_whole_walk && tree.repository() == Some(&tree.first_root().folder);
        let is_small = |open: &OpenSegment| open.segment.head.source_bytes < SMALL_BYTES;
        let own = || self.open.iter().filter(|open| !open.is_read_only);
        let is_crowded = own().filter(|open| is_small(open)).count() >= MOST_SMALL;
        own().partition(|open| {
            let head = &open.segment.head;
            let below = head.scope.strip_prefix(folder);
            let is_walked = is_whole_walk
                && below.is_some_and(|below| matches!(below, [] | [b'/' | b'\\', ..]));
            // No walk of a deleted checkout will come to retire its segments.
            let is_abandoned = || {
                is_whole_repository
                    && str::from_utf8(&head.scope).is_ok_and(|folder| !Path::new(folder).exists())
            };
            let is_mostly_dead = 2 * open.live < head.stamps.len();
            (is_mostly_dead && (is_walked || is_abandoned())) || (is_crowded && is_small(open))
        })
    }

    /// Returns its size.
    fn add_segment(
        &self,
        tree: &FileTree,
        (batch, content_keys): (&[FileId], &[u64]),
        builder: &impl SegmentBuilder,
        options: &FillOptions,
    ) -> io::Result<u64> {
        let next = AtomicUsize::new(0);
        let shares = rayon::broadcast(|_| {
            let (mut scratch, mut digests) = (Default::default(), Vec::new());
            while let Some(&file) = batch.get(next.fetch_add(1, Ordering::Relaxed)) {
                digests
                    .extend(builder.digest(&mut scratch, tree, file).map(|digest| (file, digest)));
                if !(options.progress)(Progress::Done(tree.files[file].size)) {
                    break;
                }
            }
            digests
        });
        let mut digests: Vec<_> = shares.into_iter().flatten().collect();
        if digests.is_empty() {
            return Ok(0);
        }
        digests.sort_unstable_by_key(|&(file, _)| file);
        let (files, digests): (Vec<FileId>, Vec<_>) = digests.into_iter().unzip();
        let mut head = Head {
            scope: tree.first_root().folder.as_os_str().as_encoded_bytes().to_vec(),
            stamps: files.iter().map(|&file| tree.files[file].stamp).collect(),
            content_keys: files.iter().map(|&file| content_keys[file]).collect(),
            source_bytes: bytes_of(tree, &files),
            ..Head::default()
        };
        let body = builder.assemble(digests, &mut head);
        let name = format!("{}/{:016x}", self.kind, xxh3_64(&bitcode::encode(&head)));
        let bytes = segment::encode(&head, &body, self.store.checksum(&name, &[]));
        self.store.publish(&name, &bytes).map(|()| bytes.len() as u64)
    }
}

fn settled(tree: &FileTree, files: impl Iterator<Item = FileId>) -> Vec<FileId> {
    let now = SystemTime::now();
    files.filter(|&file| tree.files[file].is_settled(now)).collect()
}

fn bytes_of(tree: &FileTree, files: &[FileId]) -> u64 {
    files.iter().map(|&file| tree.files[file].size).sum()
}
