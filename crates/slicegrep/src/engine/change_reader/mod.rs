//! Reads both versions of each file that a change touches, from git or from a patch.

mod patches;

use std::sync::Arc;

use foldhash::HashMap;
use rayon::prelude::*;

use crate::change::{FileChange, FileVersion, SkipReason, Spacing, Status, pair_renamed_files};
use crate::document::Text;
use crate::engine::corpus::Corpus;
use crate::error::Result;
use crate::files::{Class, FileId, LARGEST_WHOLE, Skip, is_lfs_pointer, is_secret_path, text_of};
use crate::history::{ChangedPath, Repository, Version};
use crate::languages;
use crate::text::{as_argument, short_id};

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
            Version::Blob(id) => match repository.try_blob(id) {
                Ok(Some(bytes)) if is_lfs_pointer(&bytes) => Err("kept in Git LFS".into()),
                Ok(Some(bytes)) => Ok(bytes),
                Err(error) if error.kind() == std::io::ErrorKind::FileTooLarge => {
                    Err(cause(Skip::OverLimit))
                }
                _ => Err(SkipReason {
                    text: format!(
                        "the repository lacks its content{}",
                        repository.advice_on_clone()
                    ),
                    is_missing: true,
                }),
            },
            Version::OnDisk => {
                let file = self
                    .file(path)
                    .ok_or("not read, as a search leaves it out; use --no-ignore")?;
                self.corpus.tree.bytes(file, 16 * LARGEST_WHOLE).map_err(cause)
            }
            _ => Err(without_text(changed).into()),
        };
        if !matches!(new, None | Some(Version::Blob(_) | Version::OnDisk)) {
            return skipped(without_text(changed).into());
        }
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
                    .filter(|_| !self.corpus.request.ignores_whitespace)
            }
            [Ok(before), Ok(after)] => {
                let sides = [before, after].map(|side| side.map(|text| (&**path, text)));
                self.file_change(sides, false)
            }
            [Err(cause), _] | [_, Err(cause)] => skipped(cause),
        }
    }

    /// `None` if whitespace is ignored, and is all that differs.
    fn file_change(
        &self,
        sides: [Option<(&str, String)>; 2],
        is_partial: bool,
    ) -> Option<FileChange> {
        let spacing = match sides.iter().flatten().next_back() {
            Some((path, _)) if !self.corpus.request.ignores_whitespace => Spacing::of(path),
            _ => Spacing::Ignored,
        };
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
        let change = FileChange::new(old, new, spacing);
        if spacing == Spacing::Ignored
            && change.status == Status::Modified
            && change.runs().next().is_none()
        {
            return None;
        }
        if is_generated {
            let reason = format!("a lock file, generated or vendored, {}", change.counts());
            return Some(FileChange::skipped(&change.path, change.status, reason));
        }
        Some(change)
    }
}

/// What a file is, of which a side has no text to compare.
fn without_text(ChangedPath { path, old, new, .. }: &ChangedPath) -> String {
    let path = as_argument(path);
    match (old, new) {
        (Some(Version::Submodule(Some(old))), Some(Version::Submodule(Some(new)))) => {
            format!("a submodule; see {path} --diff {}..{}", short_id(old), short_id(new))
        }
        (_, Some(Version::EditedSubmodule)) => {
            format!("a submodule with uncommitted work; see {path} --diff")
        }
        (Some(Version::Submodule(_)), _) | (_, Some(Version::Submodule(_))) => "a submodule".into(),
        (_, Some(Version::Conflict)) => "has a conflict, so nothing of it is staged".into(),
        (_, Some(Version::Filtered { filter, .. })) => {
            format!("behind the filter '{filter}', which slicegrep does not run; see git diff")
        }
        _ => "a symbolic link".into(),
    }
}
