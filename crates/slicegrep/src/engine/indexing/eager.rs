//! Builds all of a folder's cache ahead of any search.

use std::path::Path;
use std::time::SystemTime;

use rayon::prelude::*;

use super::CacheUpdate;
use crate::cache::Progress;
use crate::engine::corpus::{Caches, Corpus, Loader};
use crate::engine::pool::{in_pool, threads};
use crate::error::{Error, Result};
use crate::files::{Class, FileId, FileTree, Root, SETTLING};
use crate::history::Depth;
use crate::options::Options;
use crate::request::Request;

/// Parsing is twenty times slower than indexing, so beyond this files are parsed when first needed.
const OUTLINED_BYTES: u64 = 16 << 20;

/// What a folder's index holds.
pub struct Prepared {
    /// The files that a search covers.
    pub files: usize,
    /// Those that each search will still scan: secret, very large, unreadable or just written.
    pub scanned: usize,
    /// Why no vectors were built, if a model is installed.
    pub warning: Option<String>,
}

/// Caches the index, vectors and history of the folder at `path`, and its source files' outlines.
pub fn prepare(
    path: &Path,
    options: &Options,
    progress: &(dyn Fn(Progress) + Sync),
) -> Result<Prepared> {
    let (request, caches) = (Request::new(options)?, Caches::new());
    let root = Root::resolve(path, "", &request.files)?;
    if root.file.is_some() {
        return Err(Error::InvalidOption(
            "only a folder has an index; name the file's folder".into(),
        ));
    }
    in_pool(threads(), || {
        let tree = FileTree::walk(root, &request.files)?;
        let now = SystemTime::now();
        if !tree.files.iter().all(|entry| entry.is_settled(now)) {
            std::thread::sleep(SETTLING);
        }
        let warning = caches.embeddings.model()?.1;
        let corpus = || {
            let corpus = Corpus::new(&tree, &request, &caches)?;
            corpus.dense()?;
            Ok(corpus)
        };
        let go_on = |step| {
            progress(step);
            true
        };
        // A pass that had to wait for another writer leaves the rest to the next.
        for _ in 0..2 {
            let update = CacheUpdate::left_by(corpus()?, true).ok_or_else(|| {
                Error::InvalidOption("the cache is off, or inside the folder; set SLICEGREP_CACHE_DIR to a folder outside it".into())
            })?;
            update
                .run(true, &go_on)
                .map_err(|error| Error::System(format!("cannot write to the cache: {error}")))?;
        }
        let corpus = corpus()?;
        outline(&corpus, progress)?;
        let scanned = corpus.index.as_ref().map_or(tree.files.len(), |index| index.unindexed());
        corpus.store.inspect(|store| store.maintain());
        Ok(Prepared { files: tree.files.len(), scanned, warning })
    })
}

fn outline(corpus: &Corpus, progress: &(dyn Fn(Progress) + Sync)) -> Result<()> {
    let tree = corpus.tree;
    let of_class = |class| {
        (0..tree.files.len()).filter(move |&file| Class::of(&tree.project_path(file)) == class)
    };
    let files = corpus.within(of_class(Class::Source).chain(of_class(Class::Test)), OUTLINED_BYTES);
    let size = |&file: &FileId| tree.files[file].size;
    progress(Progress::Planned(files.iter().map(size).sum()));
    corpus.history(&Depth::LONG);
    if let Some(history) = corpus.history(&Depth::RECENT) {
        let paths: Vec<String> = files.iter().map(|&file| tree.project_path(file)).collect();
        let paths: Vec<&str> = paths.iter().map(String::as_str).collect();
        history.committed_lines(&paths, corpus.store.as_ref());
    }
    files.par_iter().try_for_each(|file| {
        Loader::new(corpus, None, None)
            .load(&[*file])
            .map(|()| progress(Progress::Done(size(file))))
    })
}
