//! Recognises a file that another checkout has indexed, without reading it.

use std::fs;
use std::path::Path;

use foldhash::HashMap;
use xxhash_rust::xxh3::xxh3_64_with_seed;

use super::GitFolders;
use super::entry::{folder_key, stamp};
use super::git_index::for_each_entry;

/// By stamp, a key for each file that is still as git last saw it. A file has the same key in
/// every checkout that has the same text at that path.
pub(super) fn content_keys(worktree: &Path) -> HashMap<u64, u64> {
    let folders = GitFolders::of(worktree);
    let mut keys = HashMap::default();
    let mut attributes = folders.attribute_files(worktree);
    let mut folder = (String::new(), folder_key(worktree));
    for_each_entry(&folders, |entry| {
        let Ok(path) = str::from_utf8(entry.path) else { return };
        let (parent, name) = path.rsplit_once('/').unwrap_or(("", path));
        if parent != folder.0 {
            folder = (parent.to_owned(), folder_key(&worktree.join(parent)));
        }
        attributes.extend((name == ".gitattributes").then(|| worktree.join(path)));
        let ([changed, modified], size) = (entry.times(), entry.size());
        // As git has it, a file as young as the index may have been written again unnoticed.
        if modified.max(changed) < entry.written {
            let stamp = stamp(folder.1, name.as_bytes(), [size, modified, changed, entry.inode()]);
            keys.insert(stamp, xxh3_64_with_seed(entry.blob, xxh3_64_with_seed(entry.path, size)));
        }
    });
    // These make one blob into different texts. A pointer of Git LFS differs in size from its content.
    let converts = |text: String| {
        let is_converter = |word: &str| {
            word == "ident"
                || word.starts_with("working-tree-encoding")
                || (word.starts_with("filter=") && word != "filter=lfs")
        };
        text.split_whitespace().any(is_converter)
    };
    let texts =
        attributes.iter().filter(|path| path.is_file()).filter_map(|path| fs::read(path).ok());
    if texts.map(|bytes| String::from_utf8_lossy(&bytes).into_owned()).any(converts) {
        HashMap::default()
    } else {
        keys
    }
}
