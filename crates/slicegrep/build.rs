//! Fingerprints the code whose output is cached, so that no change to it can forget a version bump.

use std::fs;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::Path;

const CACHED_CODE: &[&str] = &[
    "src/cache",
    "src/dense",
    "src/history",
    "src/index",
    "src/files/entry.rs",
    "src/languages",
    "src/syntax",
    "src/text",
    "src/files/read.rs",
    "src/files/notebook.rs",
    "src/span.rs",
    "src/symbols/rules.rs",
    "src/files/content_keys.rs",
    "src/files/git_index.rs",
];

fn main() {
    let mut hasher = DefaultHasher::new();
    env!("CARGO_PKG_VERSION").hash(&mut hasher);
    // It has the versions of the grammars.
    let lock = Some(&"../../Cargo.lock").filter(|path| Path::new(path).exists());
    for path in CACHED_CODE.iter().chain(lock) {
        println!("cargo::rerun-if-changed={path}");
        hash(Path::new(path), &mut hasher);
    }
    println!("cargo::rustc-env=SLICEGREP_CACHE_VERSION={:016x}", hasher.finish());
}

fn hash(path: &Path, hasher: &mut DefaultHasher) {
    let Ok(folder) = fs::read_dir(path) else {
        return fs::read(path).expect("a source file").hash(hasher);
    };
    let mut children: Vec<_> = folder.map(|child| child.expect("a source file").path()).collect();
    children.sort();
    children.iter().for_each(|child| hash(child, hasher));
}
