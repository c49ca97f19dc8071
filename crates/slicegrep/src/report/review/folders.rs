//! Accounts for the files of a change by their folders, where a line for each would not fit.

use std::collections::BTreeMap;

use super::FileRow;
use crate::layout::Cost;
use crate::text::{count, printable};

pub(super) struct FolderRow {
    pub text: String,
    /// The positions of the files that it names. Without any, it only counts them.
    pub named: Vec<usize>,
}

/// The most detailed account that fits `room`. None is needed if a line for each file does.
pub(super) fn if_needed(files: &[FileRow], room: Cost) -> Vec<FolderRow> {
    let fits =
        |rows: &Vec<FolderRow>| rows.iter().map(|row| Cost::of(&row.text)).sum::<Cost>().fits(room);
    if files
        .iter()
        .map(|file| Cost::of(&file_line(file, &file.changed.file)))
        .sum::<Cost>()
        .fits(room)
    {
        return Vec::new();
    }
    let deepest =
        files.iter().map(|file| file.changed.file.matches('/').count()).max().unwrap_or(0);
    let counted = (1..=deepest).rev().map(|depth| counted(files, depth));
    std::iter::once(named(files))
        .chain(counted)
        .find(fits)
        .unwrap_or_else(|| self::counted(files, 0))
}

/// `cart.py +3 -1`, with what else there is to say of the file.
pub(super) fn file_line(file: &FileRow, name: &str) -> String {
    let counts =
        if file.counts == Default::default() { String::new() } else { format!(" {}", file.counts) };
    let label =
        file.label.as_deref().map_or_else(String::new, |label| format!(" [{}]", printable(label)));
    format!("{}{counts}{label}", printable(name))
}

/// The positions of the files in each folder that is at most `depth` deep.
fn by_folder(files: &[FileRow], depth: usize) -> BTreeMap<&str, Vec<usize>> {
    let mut folders: BTreeMap<&str, Vec<usize>> = BTreeMap::new();
    for (at, FileRow { changed, .. }) in files.iter().enumerate() {
        let end =
            changed.file.match_indices('/').take(depth).last().map_or(0, |(slash, _)| slash + 1);
        folders.entry(&changed.file[..end]).or_default().push(at);
    }
    folders
}

fn named(files: &[FileRow]) -> Vec<FolderRow> {
    let row = |(folder, named): (&str, Vec<usize>)| {
        let lines =
            named.iter().map(|&at| file_line(&files[at], &files[at].changed.file[folder.len()..]));
        let gap = if named.len() > 1 && !folder.is_empty() { " " } else { "" };
        FolderRow {
            text: format!("{}{gap}{}", printable(folder), lines.collect::<Vec<_>>().join(", ")),
            named,
        }
    };
    by_folder(files, usize::MAX).into_iter().map(row).collect()
}

fn counted(files: &[FileRow], depth: usize) -> Vec<FolderRow> {
    let row = |(folder, all): (&str, Vec<usize>)| {
        if let [only] = all[..] {
            return FolderRow {
                text: file_line(&files[only], &files[only].changed.file),
                named: all,
            };
        }
        let all = || all.iter().map(|&at| &files[at]);
        let added: usize = all().map(|file| file.counts.added).sum();
        let removed: usize = all().map(|file| file.counts.removed).sum();
        let tests = match all().filter(|file| file.is_test).count() {
            0 => String::new(),
            tests => format!(" ({tests} of tests)"),
        };
        let folder = printable(if folder.is_empty() { "./" } else { folder });
        let text = format!("{folder} {}{tests} +{added} -{removed}", count(all().count(), "file"));
        FolderRow { text, named: Vec::new() }
    };
    by_folder(files, depth).into_iter().map(row).collect()
}
