//! Reads both versions of each file that a change touches, from git or from a patch.

use std::sync::Arc;

use foldhash::HashMap;
use rayon::prelude::*;

use super::corpus::Corpus;
use crate::change::patch::{self, FilePatch, NEW, OLD};
use crate::change::{FileChange, FileVersion, SkipReason, Status, pair_renamed_files};
use crate::document::Text;
use crate::error::Result;
use crate::files::{Class, FileId, LARGEST_WHOLE, Skip, is_secret_path, text_of};
use crate::history::{ChangedPath, Repository, Version};
use crate::languages;

/// Of a larger change, the further files are only named.
const MOST_FILES: usize = 1500;
const MOST_BYTES: usize = 48 << 20;
const BATCH: usize = 32;
const SECRET: &str = "holds secrets, so its lines are withheld";

/// A file's text, or why it is not shown.
type Content = std::result::Result<String, SkipReason>;

pub(super) struct ChangeReader<'a> {
    corpus: &'a Corpus<'a>,
    by_path: HashMap<String, FileId>,
}

fn cause(skip: Skip) -> SkipReason {
    match skip {
        Skip::Binary => "binary",
        Skip::Unreadable => "unreadable",
        Skip::OverLimit => "too large to compare",
    }
    .into()
}

impl<'a> ChangeReader<'a> {
    pub fn new(corpus: &'a Corpus<'a>) -> ChangeReader<'a> {
        let files = 0..corpus.tree.files.len();
        ChangeReader {
            corpus,
            by_path: files.map(|file| (corpus.tree.project_path(file), file)).collect(),
        }
    }

    /// The searched file at `path`.
    pub fn file(&self, path: &str) -> Option<FileId> {
        self.by_path.get(path).copied()
    }

    /// Those of `paths` that really differ, in path order.
    pub fn read(
        &self,
        repository: &Repository,
        mut paths: Vec<ChangedPath>,
    ) -> Result<Vec<FileChange>> {
        let (mut files, mut bytes) = (Vec::new(), 0);
        paths.sort_by_cached_key(|changed| Class::of(&changed.path) != Class::Source);
        for batch in paths.chunks(BATCH) {
            self.corpus.request.files.cancel.check()?;
            let is_full = files.len() >= MOST_FILES || bytes >= MOST_BYTES;
            let read = |changed: &ChangedPath| match is_full {
                true => Some(FileChange::skipped(
                    &changed.path,
                    Status::of_file(&changed.old, &changed.new),
                    "not read, as the change is too large; give its path",
                )),
                false => self.compare(repository, changed),
            };
            let new: Vec<FileChange> = batch.par_iter().filter_map(read).collect();
            bytes += new
                .iter()
                .flat_map(|file| [&file.old, &file.new])
                .flatten()
                .map(|version| version.text.as_str().len())
                .sum::<usize>();
            files.extend(new);
        }
        let mut files = pair_renamed_files(files);
        files.sort_by(|a, b| a.path.cmp(&b.path));
        Ok(files)
    }

    fn compare(&self, repository: &Repository, changed: &ChangedPath) -> Option<FileChange> {
        let ChangedPath { path, old, new, .. } = changed;
        let skipped =
            |cause: SkipReason| Some(FileChange::skipped(path, Status::of_file(old, new), cause));
        let bytes = |version: &Version| match version {
            Version::Link => Err("a link or a submodule".into()),
            Version::Blob(id) => repository.blob(id).ok_or_else(|| SkipReason {
                text: format!("the repository lacks its content{}", repository.advice_on_clone()),
                is_missing: true,
            }),
            Version::OnDisk => {
                let file = self
                    .file(path)
                    .ok_or("not read, as a search leaves it out; use --no-ignore")?;
                self.corpus.tree.bytes(file, 16 * LARGEST_WHOLE).map_err(cause)
            }
        };
        let [before, after] = match [old, new].map(|side| side.as_ref().map(bytes).transpose()) {
            [Ok(before), Ok(after)] => [before, after],
            [Err(cause), _] | [_, Err(cause)] => return skipped(cause),
        };
        if before == after {
            return skipped("only its mode differs".into()).filter(|_| changed.has_new_mode);
        }
        if is_secret_path(path) {
            return skipped(SECRET.into());
        }
        let text = |bytes: Vec<u8>| -> Content {
            let is_small = bytes.len() as u64 <= LARGEST_WHOLE;
            text_of(path, &bytes)
                .and_then(|text| is_small.then_some(text).ok_or(Skip::OverLimit))
                .map_err(cause)
        };
        match [before, after].map(|side| side.map(text).transpose()) {
            [Ok(before), Ok(after)] if before == after => {
                skipped("only its line endings or its encoding differ".into())
            }
            [Ok(before), Ok(after)] => {
                Some(self.file_change(
                    [before, after].map(|side| side.map(|text| (&**path, text))),
                    false,
                ))
            }
            [Err(cause), _] | [_, Err(cause)] => skipped(cause),
        }
    }

    fn file_change(&self, sides: [Option<(&str, String)>; 2], is_partial: bool) -> FileChange {
        let is_generated = sides
            .iter()
            .flatten()
            .all(|(path, text)| Class::of(path).refine(text) == Class::Vendor);
        let version = |(path, text): (&str, String)| {
            let text = Text::new(text);
            let outline = match is_partial || is_generated {
                true => Arc::new(languages::parse("", text.as_str()).rough_outline()),
                false => self.corpus.caches.parses.outline_before_facts(
                    path,
                    text.as_str(),
                    self.corpus.store.as_ref(),
                ),
            };
            FileVersion { path: path.to_owned(), text, outline, is_partial }
        };
        let [old, new] = sides.map(|side| side.map(version));
        let change = FileChange::new(old, new);
        if is_generated {
            let (added, removed) = change.counts(0..change.lines.len());
            return FileChange::skipped(
                &change.path,
                change.status,
                format!("a lock file, generated or vendored, +{added} -{removed}"),
            );
        }
        change
    }

    /// The files of a patch that `is_wanted`. Only searched files are opened, whatever paths it has.
    pub fn read_patch(
        &self,
        text: &str,
        is_wanted: impl Fn(&str) -> bool + Sync,
    ) -> Result<Vec<FileChange>> {
        let read = |patch: &FilePatch| {
            let paths = patch
                .paths
                .each_ref()
                .map(|side| side.as_deref().map(|path| self.project_path(path)));
            let path = paths.iter().flatten().next_back().filter(|path| is_wanted(path))?;
            Some(match () {
                () if paths.iter().flatten().any(|path| is_secret_path(path)) => {
                    FileChange::skipped(path, Status::of_file(&paths[OLD], &paths[NEW]), SECRET)
                }
                () if patch.is_binary => FileChange::skipped(
                    path,
                    Status::of_file(&paths[OLD], &paths[NEW]),
                    cause(Skip::Binary),
                ),
                () => self.patched(patch, paths.each_ref().map(Option::as_deref)),
            })
        };
        let mut files: Vec<FileChange> = patch::parse(text)?.par_iter().filter_map(read).collect();
        files.sort_by(|a, b| a.path.cmp(&b.path));
        Ok(pair_renamed_files(files))
    }

    /// A patch may be relative to the project or to the searched folder, with or without a prefix.
    fn project_path(&self, written: &str) -> String {
        let bare = written.split_once('/').map_or(written, |(_, rest)| rest);
        let has_prefix = written.as_bytes().get(1) == Some(&b'/')
            && written.starts_with(['a', 'b', 'c', 'i', 'w']);
        let readings =
            if has_prefix { [bare, written] } else { [written.trim_start_matches("./"), bare] };
        let here = self.corpus.request.files.working_folder_in(self.corpus.tree.repository());
        let all = readings.iter().flat_map(|path| [path.to_string(), format!("{here}{path}")]);
        all.into_iter()
            .find(|path| self.file(path).is_some())
            .unwrap_or_else(|| readings[0].to_owned())
    }

    fn patched(&self, patch: &FilePatch, paths: [Option<&str>; 2]) -> FileChange {
        // `diff a.py.orig a.py` names two paths and means one file.
        let paths = match paths {
            [Some(old), Some(new)] if !patch.is_rename && !patch.is_copy => {
                let is_old_only = self.file(new).is_none() && self.file(old).is_some();
                [Some(if is_old_only { old } else { new }); 2]
            }
            _ => paths,
        };
        let on_disk = |side: usize| {
            let file =
                self.file(paths[side]?).filter(|&file| !self.corpus.tree.files[file].secret)?;
            Some((side, self.corpus.whole_text(file)?))
        };
        let both = |(side, text): (usize, String)| {
            let other = patch.other_side(&text, side)?;
            Some(if side == OLD { [text, other] } else { [other, text] })
        };
        let (first, is_whole) = (patch.longer_side(), paths.contains(&None));
        let found = [first, 1 - first]
            .into_iter()
            .filter(|_| !is_whole)
            .find_map(|side| both(on_disk(side)?));
        let is_partial = found.is_none() && !is_whole;
        let [old, new] = found.unwrap_or_else(|| [OLD, NEW].map(|side| patch.partial_text(side)));
        let paths = if patch.is_copy { [None, paths[NEW]] } else { paths };
        self.file_change([paths[OLD].zip(Some(old)), paths[NEW].zip(Some(new))], is_partial)
    }
}
