//! The files of a project as the resolver sees them, each read at most once.

use std::sync::{Arc, Mutex, OnceLock, PoisonError};

use foldhash::{HashMap, HashSet};
use rayon::prelude::*;

use crate::engine::corpus::Corpus;
use crate::files::FileId;
use crate::query::Matcher;
use crate::symbols::{File, Source, is_resolved};
use crate::syntax::Outline;

pub(in crate::engine) struct Project<'a> {
    pub corpus: &'a Corpus<'a>,
    paths: Vec<String>,
    texts: Vec<OnceLock<Option<Arc<str>>>>,
    files: Vec<OnceLock<Option<File>>>,
    /// The files whose text is not that of the corpus.
    replaced: Vec<FileId>,
    scans: Mutex<HashMap<String, Vec<FileId>>>,
}

impl<'a> Project<'a> {
    pub fn new(corpus: &'a Corpus<'a>) -> Project<'a> {
        let all = || 0..corpus.tree.files.len();
        Project {
            corpus,
            paths: all().map(|file| corpus.tree.project_path(file)).collect(),
            texts: all().map(|_| OnceLock::new()).collect(),
            files: all().map(|_| OnceLock::new()).collect(),
            replaced: Vec::new(),
            scans: Mutex::default(),
        }
    }

    /// Gives `file` another text, or none. With no `file`, adds one at `path`. Returns its number.
    pub fn replace(&mut self, file: Option<FileId>, path: &str, text: Option<&str>) -> FileId {
        let file = file.unwrap_or_else(|| {
            self.paths.push(path.to_owned());
            self.texts.push(OnceLock::new());
            self.files.push(OnceLock::new());
            self.paths.len() - 1
        });
        self.texts[file] = OnceLock::from(text.map(Arc::from));
        self.replaced.push(file);
        file
    }

    pub fn outline(&self, file: FileId) -> Arc<Outline> {
        self.corpus.caches.parses.parse(
            &self.paths[file],
            self.text(file).unwrap_or(""),
            self.corpus.store.as_ref(),
        )
    }

    fn shared_text(&self, file: FileId) -> Option<&Arc<str>> {
        let read = || self.corpus.whole_text(file).filter(|_| !self.corpus.tree.files[file].secret);
        self.texts[file].get_or_init(|| read().map(Arc::from)).as_ref()
    }

    /// The files that have `word`.
    pub fn scan(&self, word: &str) -> Vec<FileId> {
        let known = || self.scans.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(files) = known().get(word) {
            return files.clone();
        }
        // It fails only if the search was cancelled, which the searcher reports.
        let scan =
            Matcher::whole_word(word, true).and_then(|matcher| self.corpus.scan_matches(&matcher));
        let mut files: Vec<FileId> =
            scan.iter().flat_map(|it| &it.files).map(|it| it.file).collect();
        let has = |file: &&FileId| {
            self.text(**file).is_some_and(|it| occurrences(it, word).next().is_some())
        };
        files.retain(|file| !self.replaced.contains(file));
        files.extend(self.replaced.iter().filter(has));
        known().insert(word.to_owned(), files.clone());
        files
    }

    /// Readies `scan` for each of `words`. For many, one pass over the source is sooner than a scan for each.
    pub fn scan_ahead<'w>(&self, words: impl Iterator<Item = &'w str>) {
        const MANY: usize = 200;
        let mut holders: HashMap<&str, Vec<FileId>> =
            words.filter(|it| it.chars().all(is_part)).map(|it| (it, Vec::new())).collect();
        if holders.len() < MANY {
            return;
        }
        let cancel = &self.corpus.request.files.cancel;
        let held = |file: FileId| {
            let is_wanted = is_resolved(&self.paths[file]) && cancel.check().is_ok();
            let text =
                is_wanted.then(|| self.corpus.whole_text(file)).flatten().unwrap_or_default();
            let words = text.split(|c| !is_part(c)).filter_map(|it| holders.get_key_value(it));
            words.map(|(word, _)| *word).collect::<HashSet<_>>()
        };
        let all: Vec<_> = (0..self.corpus.tree.files.len()).into_par_iter().map(held).collect();
        for (file, words) in all.into_iter().enumerate() {
            words.into_iter().for_each(|word| holders.entry(word).or_default().push(file));
        }
        let mut known = self.scans.lock().unwrap_or_else(PoisonError::into_inner);
        for (word, files) in holders {
            known.entry(word.to_owned()).or_insert(files);
        }
    }
}

impl Source for Project<'_> {
    fn paths(&self) -> &[String] {
        &self.paths
    }

    fn text(&self, file: FileId) -> Option<&str> {
        self.shared_text(file).map(AsRef::as_ref)
    }

    fn file(&self, file: FileId) -> Option<&File> {
        let read = || {
            let (text, corpus) = (
                is_resolved(&self.paths[file]).then(|| self.shared_text(file))??.clone(),
                self.corpus,
            );
            let facts = corpus.caches.parses.facts(&self.paths[file], &text, corpus.store.as_ref());
            Some(File { text, facts: facts? })
        };
        self.files[file].get_or_init(read).as_ref()
    }

    fn having(&self, word: &str, among: Option<&[FileId]>) -> Vec<FileId> {
        let has = |file: &FileId| {
            self.text(*file).is_some_and(|text| occurrences(text, word).next().is_some())
        };
        let files = among.map_or_else(
            || self.scan(word),
            |among| among.par_iter().copied().filter(has).collect(),
        );
        // The resolver goes on to read them, one after another.
        files.par_iter().for_each(|&file| _ = self.file(file));
        files
    }
}

fn is_part(c: char) -> bool {
    c.is_alphanumeric() || c == '_'
}

/// Where `word` stands in `text` as a whole word.
pub(super) fn occurrences<'t>(text: &'t str, word: &'t str) -> impl Iterator<Item = usize> + 't {
    memchr::memmem::find_iter(text.as_bytes(), word.as_bytes()).filter(move |&at| {
        !text[..at].ends_with(is_part) && !text[at + word.len()..].starts_with(is_part)
    })
}
