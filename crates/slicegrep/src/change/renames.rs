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
        let of_status = files.iter().enumerate().filter(|(_, file)| file.status == status);
        let keys = |file: &FileChange| {
            let lines = file.lines.iter().map(|&line| file.text_of(line).trim());
            let mut keys: Vec<u64> = lines
                .filter(|line| !line.is_empty())
                .map(|line| xxh3_64(line.as_bytes()))
                .collect();
            keys.sort_unstable();
            keys
        };
        of_status.map(|(at, file)| (at, keys(file))).filter(|(_, keys)| !keys.is_empty()).collect()
    };
    let (removed, added) = (lines_of(Status::Removed), lines_of(Status::Added));
    let name = |at: usize| files[at].path.rsplit('/').next();
    let mut pairs = Vec::new();
    for ((old, a), (new, b)) in
        removed.iter().flat_map(|old| added.iter().map(move |new| (old, new)))
    {
        let is_namesake = name(*old) == name(*new);
        if removed.len() * added.len() <= MOST_PAIRS || is_namesake || a == b {
            let likeness = likeness(a, b);
            pairs.extend((likeness >= SAME_FILE).then_some(Pair {
                likeness,
                is_namesake,
                old: *old,
                new: *new,
            }));
        }
    }
    pairs.sort_by(|a, b| b.likeness.total_cmp(&a.likeness).then(b.is_namesake.cmp(&a.is_namesake)));
    let mut is_gone = vec![false; files.len()];
    for Pair { old, new, .. } in pairs {
        if !is_gone[old] && files[new].status == Status::Added {
            is_gone[old] = true;
            files[new] =
                FileChange::new(files[old].old.take(), files[new].new.take(), files[new].spacing);
        }
    }
    files
        .into_iter()
        .zip(is_gone)
        .filter_map(|(file, is_gone)| (!is_gone).then_some(file))
        .collect()
}

/// A removed file and an added one, by their positions.
struct Pair {
    likeness: f32,
    is_namesake: bool,
    old: usize,
    new: usize,
}
