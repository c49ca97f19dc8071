//! Tells a renamed file from a deleted one, by how much of its text lives on.

use xxhash_rust::xxh3::xxh3_64;

use super::similarity::likeness;
use super::{FileChange, Status};

/// As in git.
const SAME_FILE: f32 = 0.5;
/// Beyond this many pairs, only files with the same text or the same name are compared.
const MOST_PAIRS: usize = 40_000;

/// Joins each deleted file to the added one that has most of its lines.
pub(crate) fn pair_renamed_files(mut files: Vec<FileChange>) -> Vec<FileChange> {
    let lines_of = |status| -> Vec<(usize, Vec<u64>)> {
        let of_status = files.iter().enumerate().filter(|(_, it)| it.status == status);
        let keys = |file: &FileChange| {
            let lines = file.lines.iter().map(|&line| file.text_of(line).trim());
            let mut keys: Vec<u64> =
                lines.filter(|it| !it.is_empty()).map(|it| xxh3_64(it.as_bytes())).collect();
            keys.sort_unstable();
            keys
        };
        of_status.map(|(at, file)| (at, keys(file))).filter(|it| !it.1.is_empty()).collect()
    };
    let (removed, added) = (lines_of(Status::Removed), lines_of(Status::Added));
    let name = |at: usize| files[at].path.rsplit('/').next();
    let mut pairs = Vec::new();
    for ((old, a), (new, b)) in
        removed.iter().flat_map(|old| added.iter().map(move |new| (old, new)))
    {
        let is_namesake = name(*old) == name(*new);
        if removed.len() * added.len() <= MOST_PAIRS || is_namesake || a == b {
            pairs.extend(
                Some((likeness(a, b), is_namesake, *old, *new)).filter(|it| it.0 >= SAME_FILE),
            );
        }
    }
    pairs.sort_by(|a, b| b.0.total_cmp(&a.0).then(b.1.cmp(&a.1)));
    let mut is_gone = vec![false; files.len()];
    for (.., old, new) in pairs {
        if !is_gone[old] && files[new].status == Status::Added {
            is_gone[old] = true;
            files[new] = FileChange::new(files[old].old.take(), files[new].new.take());
        }
    }
    files
        .into_iter()
        .zip(is_gone)
        .filter_map(|(file, is_gone)| (!is_gone).then_some(file))
        .collect()
}
