//! Makes both versions of a file from a patch and the text on the disk.

use foldhash::HashMap;
use rayon::prelude::*;

use super::{ChangeReader, SECRET, cause};
use crate::change::patch::{self, FilePatch, NEW, OLD};
use crate::change::{FileChange, Status, pair_renamed_files};
use crate::error::Result;
use crate::files::{Skip, is_secret_path};

/// The patches to one file, in order.
struct Series<'a> {
    patches: Vec<FilePatch<'a>>,
    /// Before each patch, and after the last. `None` where the file does not exist.
    paths: Vec<Option<String>>,
}

impl ChangeReader<'_> {
    /// The files of a patch that `is_wanted`. Only searched files are opened, whatever paths it has.
    pub fn read_patch(
        &self,
        text: &str,
        is_wanted: impl Fn(&str) -> bool + Sync,
    ) -> Result<Vec<FileChange>> {
        let read = |series: &Series| {
            let Some(path) =
                series.paths.iter().flatten().next_back().filter(|path| is_wanted(path))
            else {
                return Vec::new();
            };
            let status = Status::of_file(&series.paths[0], &series.paths[series.patches.len()]);
            if series.paths.iter().flatten().any(|path| is_secret_path(path)) {
                vec![FileChange::skipped(path, status, SECRET)]
            } else if series.patches.iter().any(|patch| patch.is_binary) {
                vec![FileChange::skipped(path, status, cause(Skip::Binary))]
            } else {
                self.patched(series)
            }
        };
        let mut files: Vec<FileChange> =
            self.by_file(patch::parse(text)?).par_iter().flat_map_iter(read).collect();
        files.sort_by(|a, b| a.path.cmp(&b.path));
        Ok(pair_renamed_files(files))
    }

    fn by_file<'p>(&self, patches: Vec<FilePatch<'p>>) -> Vec<Series<'p>> {
        let (mut all, mut by_path) = (Vec::<Series>::new(), HashMap::default());
        for patch in patches {
            let [old, new] = self.paths_of(&patch);
            let earlier =
                old.as_ref().filter(|_| !patch.is_copy).and_then(|old| by_path.remove(old));
            let at = earlier.unwrap_or_else(|| {
                all.push(Series { patches: Vec::new(), paths: vec![old] });
                all.len() - 1
            });
            by_path.extend(new.clone().map(|path| (path, at)));
            all[at].paths.push(new);
            all[at].patches.push(patch);
        }
        all
    }

    fn paths_of(&self, patch: &FilePatch) -> [Option<String>; 2] {
        match patch.paths.each_ref().map(|side| side.as_deref().map(|path| self.project_path(path)))
        {
            // `diff a.py.orig a.py` names two paths and means one file.
            [Some(old), Some(new)] if !patch.is_rename && !patch.is_copy => {
                let is_old_only = self.file(&new).is_none() && self.file(&old).is_some();
                let path = Some(if is_old_only { old } else { new });
                [path.clone(), path]
            }
            paths => paths,
        }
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

    /// One change from the first version to the last. If no file fits, the hunks of each patch.
    fn patched(&self, series: &Series) -> Vec<FileChange> {
        let change = |first: usize, last: usize, [old, new]: [String; 2], is_partial| {
            let old = series.paths[first]
                .as_deref()
                .filter(|_| !series.patches[first].is_copy)
                .zip(Some(old));
            let sides = [old, series.paths[last].as_deref().zip(Some(new))];
            sides.iter().any(Option::is_some).then(|| self.file_change(sides, is_partial))?
        };
        if let Some(texts) = self.both_ends(series) {
            return Vec::from_iter(change(0, series.patches.len(), texts, false));
        }
        let hunks = |(at, patch): (usize, &FilePatch)| {
            let is_whole = series.paths[at..at + 2].contains(&None);
            change(at, at + 1, [OLD, NEW].map(|side| patch.partial_text(side)), !is_whole)
        };
        series.patches.iter().enumerate().filter_map(hunks).collect()
    }

    /// The texts before and after all the patches, of which the disk may have any number applied.
    fn both_ends(&self, Series { patches, paths }: &Series) -> Option<[String; 2]> {
        let from = |applied: usize| {
            let text = match &paths[applied] {
                None => String::new(),
                Some(path) => {
                    let file =
                        self.file(path).filter(|&file| !self.corpus.tree.files[file].secret)?;
                    self.corpus.whole_text(file)?
                }
            };
            let (done, rest) = patches.split_at(applied);
            let old =
                done.iter().try_rfold(text.clone(), |text, patch| patch.other_side(&text, NEW))?;
            Some([old, rest.iter().try_fold(text, |text, patch| patch.other_side(&text, OLD))?])
        };
        // A text that fits both ends most likely is the longer one.
        let grows = patches.iter().map(FilePatch::growth).sum::<isize>() >= 0;
        let mut order: Vec<usize> = (0..paths.len()).collect();
        order.sort_by_key(|&at| (paths[at].is_some(), if grows { paths.len() - at } else { at }));
        order.into_iter().find_map(from)
    }
}
