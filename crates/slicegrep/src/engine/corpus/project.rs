//! The files of a corpus as the resolver sees them, each read at most once.

use std::ops::Range;
use std::path::PathBuf;
use std::sync::{Arc, Mutex, MutexGuard, OnceLock, PoisonError};

use foldhash::{HashMap, HashSet};
use rayon::prelude::*;

use super::Corpus;
use super::packages::{Packages, is_in_package};
use crate::files::{Class, FileId, FileTree, LARGEST_WHOLE};
use crate::installed::{Import, Importer};
use crate::languages::{Language, component_name};
use crate::query::Matcher;
use crate::symbols::layout::join;
use crate::symbols::{File, Installed, Source, has_word, is_name_part};
use crate::syntax::Outline;
use crate::text::is_among;

/// With no index, the texts of this many bytes are kept, so that a further name takes no reading.
const MOST_KEPT_BYTES: u64 = 192 << 20;
/// For more words than this, one pass over the source is sooner than a scan for each.
const MANY_WORDS: usize = 200;

pub(in crate::engine) struct Project<'a> {
    pub corpus: &'a Corpus<'a>,
    /// Made when a file is first asked for, as a look-up asks for few.
    entries: Vec<OnceLock<Box<Entry>>>,
    /// The files whose text is not that of the corpus.
    replaced: Vec<FileId>,
    /// The only files in which names are sought, if not in all.
    only: Option<Vec<FileId>>,
    /// No other file is parsed either.
    is_confined: bool,
    /// Names are not sought in test files.
    skips_tests: bool,
    /// Set if imports are followed into what is installed.
    packages: Option<Packages<'a, OnceLock<Box<Entry>>>>,
    scans: Mutex<HashMap<Scan, Arc<[FileId]>>>,
}

struct Entry {
    path: String,
    text: OnceLock<Option<Arc<str>>>,
    language: OnceLock<&'static Language>,
    families_by_name: OnceLock<Option<&'static str>>,
    is_test: OnceLock<bool>,
    file: OnceLock<Option<File>>,
    outline: OnceLock<Arc<Outline>>,
}

#[derive(PartialEq, Eq, Hash)]
struct Scan {
    word: String,
    ignores_case: bool,
    family: Option<&'static str>,
}

impl Entry {
    fn new(path: String, text: OnceLock<Option<Arc<str>>>) -> Box<Entry> {
        Box::new(Entry {
            path,
            text,
            language: OnceLock::new(),
            families_by_name: OnceLock::new(),
            is_test: OnceLock::new(),
            file: OnceLock::new(),
            outline: OnceLock::new(),
        })
    }
}

impl<'a> Project<'a> {
    pub fn new(corpus: &'a Corpus<'a>) -> Project<'a> {
        let entries = corpus.tree.files.iter().map(|_| OnceLock::new()).collect();
        Project {
            corpus,
            entries,
            replaced: Vec::new(),
            only: None,
            is_confined: false,
            skips_tests: false,
            packages: None,
            scans: Mutex::default(),
        }
    }

    /// Follows imports anywhere, but scans only `files` for a name.
    pub fn of_files(corpus: &'a Corpus<'a>, files: Vec<FileId>) -> Project<'a> {
        Project { only: Some(files), ..Project::new(corpus) }
    }

    /// What is declared outside `files` is not known.
    pub fn confined_to(corpus: &'a Corpus<'a>, files: Vec<FileId>) -> Project<'a> {
        Project { is_confined: true, ..Project::of_files(corpus, files) }
    }

    pub fn with_packages(self) -> Project<'a> {
        Project { packages: Packages::new(self.corpus), ..self }
    }

    /// The tree that has `file`, and its number there.
    pub fn place(&self, file: FileId) -> (&FileTree, FileId) {
        let found = self.packages.as_ref().and_then(|packages| packages.file(file));
        found.map_or((self.corpus.tree, file), |found| (found.tree, found.file))
    }

    pub fn shown_path(&self, file: FileId) -> String {
        let (tree, file) = self.place(file);
        tree.shown_path(file)
    }

    pub fn package_of(&self, file: FileId) -> Option<&str> {
        let (tree, file) = self.place(file);
        tree.package_of(file)
    }

    /// Why the package that `from` names as `import` cannot be shown, if that is so.
    pub fn why_missing(&self, from: FileId, import: &str) -> Option<String> {
        if let Import::Missing(cause) = self.import(from, import)?.0 { Some(cause) } else { None }
    }

    /// Also returns the folder whose manifests decided it.
    fn import(&self, from: FileId, import: &str) -> Option<(Import, PathBuf)> {
        let (packages, (tree, file)) = (self.packages.as_ref()?, self.place(from));
        let path = tree.full_path(file);
        let folder = path.parent()?;
        let origin = packages.file(from).map_or(folder, |found| found.origin);
        Some((
            packages.find(self.language(from).family(), &Importer { folder, origin }, import),
            origin.to_owned(),
        ))
    }

    /// The installed file that a stack trace names as `path`, or else why its package cannot be shown.
    pub fn installed_file(&self, path: &str) -> Option<Result<FileId, String>> {
        let packages = self.packages.as_ref()?;
        match packages.installed.file_at(path) {
            Import::Found { package, inner } => {
                let root = packages.open(&package, &self.corpus.tree.first_root().folder)?;
                packages
                    .files_at(&root)?
                    .find(|&file| self.path(file) == join(&root, &inner))
                    .map(Ok)
            }
            Import::Missing(cause) => Some(Err(cause)),
            Import::Other => None,
        }
    }

    /// The files that were read, and do not have `text`.
    pub fn known_to_lack(&self, text: &str) -> Vec<FileId> {
        let finder = memchr::memmem::Finder::new(text);
        let lacks = |&file: &FileId| {
            let read = self.entries[file].get().and_then(|entry| entry.text.get()?.as_ref());
            read.is_some_and(|read| finder.find(read.as_bytes()).is_none())
        };
        (0..self.entries.len()).into_par_iter().filter(lacks).collect()
    }

    pub fn with_tests(self, has_tests: bool) -> Project<'a> {
        Project { skips_tests: !has_tests, ..self }
    }

    /// Gives `file` another text, or none. With no `file`, adds one at `path`. Returns its number.
    pub fn replace(&mut self, file: Option<FileId>, path: &str, text: Option<&str>) -> FileId {
        let file = file.unwrap_or(self.entries.len());
        self.entries.resize_with(self.entries.len().max(file + 1), OnceLock::new);
        self.entries[file] = Entry::new(path.to_owned(), text.map(Arc::from).into()).into();
        self.replaced.push(file);
        file
    }

    fn entry(&self, file: FileId) -> &Entry {
        if let Some(packages) = &self.packages
            && let Some(found) = packages.file(file)
        {
            return found.kept.get_or_init(|| {
                Entry::new(packages.path(file).unwrap_or_default(), OnceLock::new())
            });
        }
        self.entries[file]
            .get_or_init(|| Entry::new(self.corpus.tree.project_path(file), OnceLock::new()))
    }

    fn read(&self, file: FileId) -> Option<Arc<str>> {
        let (tree, file) = self.place(file);
        (!tree.files[file].secret).then(|| tree.text(file, LARGEST_WHOLE))?.ok().map(Arc::from)
    }

    fn shared_text(&self, file: FileId) -> Option<&Arc<str>> {
        self.entry(file).text.get_or_init(|| self.read(file)).as_ref()
    }

    fn language(&self, file: FileId) -> &'static Language {
        let Entry { path, language, .. } = self.entry(file);
        // A package's data and pictures are not read just to tell that they are no code.
        let is_named = || {
            is_in_package(file) && path.rsplit('/').next().is_some_and(|name| name.contains('.'))
        };
        language.get_or_init(|| {
            if is_named() {
                Language::of_path(path)
            } else {
                Language::of(path, self.text(file).unwrap_or(""))
            }
        })
    }

    /// As `families`, without a look at the text where the name has a suffix.
    fn is_of_family(&self, file: FileId, family: &str) -> bool {
        let Entry { path, families_by_name, .. } = self.entry(file);
        let has_suffix = || path.rsplit('/').next().is_some_and(|name| name.contains('.'));
        let families =
            families_by_name.get_or_init(|| has_suffix().then(|| Language::of_path(path).families));
        families.is_none_or(|families| is_among(family, families))
    }

    fn is_test(&self, file: FileId) -> bool {
        let Entry { path, is_test, .. } = self.entry(file);
        *is_test.get_or_init(|| Class::of(path) == Class::Test)
    }

    fn scans(&self) -> MutexGuard<'_, HashMap<Scan, Arc<[FileId]>>> {
        self.scans.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// The files that may have the word of `scan`, going by the index and their names.
    fn candidates(&self, scan: &Scan) -> Vec<FileId> {
        let indexed = || {
            Some(
                self.corpus
                    .index
                    .as_ref()?
                    .narrow(&Matcher::whole_word(&scan.word, !scan.ignores_case).ok()?)
                    .files,
            )
        };
        let mut files = self
            .only
            .clone()
            .or_else(indexed)
            .unwrap_or_else(|| (0..self.corpus.tree.files.len()).collect());
        files.extend(&self.replaced);
        files.sort_unstable();
        files.dedup();
        files.retain(|&file| scan.family.is_none_or(|family| self.is_of_family(file, family)));
        files.retain(|&file| !self.skips_tests || !self.is_test(file));
        files
    }

    fn scan(&self, scan: &Scan) -> Arc<[FileId]> {
        let files = self.candidates(scan);
        let size = |&file: &FileId| self.corpus.tree.files.get(file).map_or(0, |entry| entry.size);
        let keeps_all = files.iter().map(size).sum::<u64>() <= MOST_KEPT_BYTES;
        let has = |&file: &FileId| {
            let kept = &self.entry(file).text;
            let text = kept.get().cloned().unwrap_or_else(|| self.read(file));
            let has =
                text.as_ref().is_some_and(|text| has_word(text, &scan.word, scan.ignores_case));
            if has || keeps_all {
                kept.get_or_init(|| text);
            }
            has && scan.family.is_none_or(|family| is_among(family, self.families(file)))
        };
        files
            .into_par_iter()
            .filter(|_| !self.is_cancelled())
            .filter(has)
            .collect::<Vec<_>>()
            .into()
    }
}

impl Source for Project<'_> {
    fn count(&self) -> usize {
        self.entries.len()
    }

    fn path(&self, file: FileId) -> &str {
        &self.entry(file).path
    }

    fn text(&self, file: FileId) -> Option<&str> {
        self.shared_text(file).map(AsRef::as_ref)
    }

    fn file(&self, file: FileId) -> Option<&File> {
        let read = || {
            if self.is_confined && !self.only.as_ref()?.contains(&file) {
                return None;
            }
            let language = self.language(file);
            let (rules, text) = (language.rules?, self.shared_text(file)?.clone());
            let facts = self.corpus.caches.parses.facts(
                self.path(file),
                &text,
                self.corpus.store.as_ref(),
            )?;
            Some(File {
                text,
                facts,
                rules,
                family: language.family(),
                line_starts: OnceLock::new(),
            })
        };
        self.entry(file).file.get_or_init(read).as_ref()
    }

    fn outline(&self, file: FileId) -> Arc<Outline> {
        let parse = || {
            self.corpus.caches.parses.outline(
                self.path(file),
                self.text(file).unwrap_or(""),
                self.corpus.store.as_ref(),
            )
        };
        self.entry(file).outline.get_or_init(parse).clone()
    }

    fn families(&self, file: FileId) -> &'static str {
        self.language(file).families
    }

    fn stands_for_folder(&self, file: FileId) -> bool {
        let name = self.path(file).rsplit('/').next().unwrap_or("");
        name.split('.').next() == self.language(file).folder_module
    }

    fn having(
        &self,
        word: &str,
        ignores_case: bool,
        family: Option<&'static str>,
    ) -> Arc<[FileId]> {
        let scan = Scan { word: word.to_owned(), ignores_case, family };
        let known = self.scans().get(&scan).cloned();
        known.unwrap_or_else(|| {
            let files = self.scan(&scan);
            self.scans().insert(scan, files.clone());
            files
        })
    }

    fn components(&self, name: &str) -> Vec<FileId> {
        let files = &self.corpus.tree.files;
        (0..files.len()).filter(|&file| component_name(&files[file].path) == Some(name)).collect()
    }

    fn scan_ahead(&self, words: &[&str], family: &'static str) {
        let plain = words.iter().copied().filter(|word| word.chars().all(is_name_part));
        let mut holders: HashMap<&str, Vec<FileId>> =
            plain.map(|word| (word, Vec::new())).collect();
        if holders.len() < MANY_WORDS || self.only.is_some() {
            return;
        }
        let held = |file: FileId| {
            let is_wanted = self.is_of_family(file, family)
                && is_among(family, self.families(file))
                && !self.is_cancelled();
            let text = is_wanted.then(|| self.text(file)).flatten().unwrap_or("");
            let words = text
                .split(|letter| !is_name_part(letter))
                .filter_map(|word| holders.get_key_value(word));
            words.map(|(word, _)| *word).collect::<HashSet<_>>()
        };
        let all: Vec<_> = (0..self.count()).into_par_iter().map(held).collect();
        for (file, words) in all.into_iter().enumerate() {
            words.into_iter().for_each(|word| holders.entry(word).or_default().push(file));
        }
        let scan =
            |word: &str| Scan { word: word.to_owned(), ignores_case: false, family: Some(family) };
        self.scans().extend(holders.into_iter().map(|(word, files)| (scan(word), files.into())));
    }

    fn installed(&self, from: FileId, import: &str) -> Option<Installed> {
        let (Import::Found { package, inner }, origin) = self.import(from, import)? else {
            return None;
        };
        Some(Installed { root: self.packages.as_ref()?.open(&package, &origin)?, inner })
    }

    fn package_at(&self, path: &str) -> Option<Range<FileId>> {
        self.packages.as_ref()?.files_at(path)
    }

    fn is_partial(&self) -> bool {
        self.only.is_some()
    }

    fn is_cancelled(&self) -> bool {
        self.corpus.request.files.cancel.check().is_err()
    }
}
