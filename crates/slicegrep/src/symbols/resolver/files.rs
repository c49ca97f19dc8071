//! Picks the files that may declare a name, so that as few as possible are parsed.

use std::rc::Rc;

use rayon::prelude::*;

use super::likeness::{Expected, looks_declared};
use super::{Resolver, Sought};
use crate::parallel::largest_first;
use crate::symbols::rules::Packages;
use crate::symbols::source::{has_word, is_name_part, places_of};
use crate::syntax::facts::{ByteRange, Wanted};

/// If no more files than this have a name, all are parsed.
const FEW_FILES: usize = 3;
/// How far before and behind a word its line is read.
const REACH: usize = 300;

/// A name that is sought in a folder, among the files of one family.
#[derive(Clone, PartialEq, Eq, Hash)]
pub(super) struct Beside {
    folder: Rc<str>,
    family: &'static str,
    name: String,
}

impl<'a> Resolver<'a> {
    /// From now on, every file that has `name` is read for its declarations.
    pub fn seek_everywhere(&self, name: &str) {
        self.memos.sought_everywhere.borrow_mut().push(name.to_owned());
    }

    /// Parses `files` side by side, as the resolver will go on to read them one after another.
    pub fn read_ahead(&self, files: &[usize]) {
        let source = self.source;
        let size = |&file: &usize| source.text(file).map_or(0, |text| text.len() as u64);
        largest_first(files, size, |&file| _ = (!source.is_cancelled()).then(|| source.file(file)));
    }

    /// The files that are named after what is sought, in a language that names them after their types.
    pub(super) fn named_after(&self, sought: Sought) -> Option<&[usize]> {
        let suffix = self.rules(sought.from).type_file_suffix?;
        let applies = sought.wanted == Wanted::Type && !self.is_sought_everywhere(sought.name);
        applies.then(|| self.layout.named(&format!("{}.{suffix}", sought.name)))
    }

    /// The files of the family of `from` that have `name`.
    pub(super) fn having(&self, from: usize, name: &str) -> Vec<usize> {
        let own = self.file(from);
        let word = name.trim_matches(|letter| !is_name_part(letter));
        if let Some(files) = self.having_in_package(from, word) {
            return files;
        }
        let mut files = self.source.having(word, own.rules.ignores_case, Some(own.family)).to_vec();
        files.retain(|&file| self.source.families(file).split(' ').next() == Some(own.family));
        files
    }

    /// Those of `files` in which `name` stands once at least where `is_wanted`, given the text
    /// around it and its place in that. They are parsed.
    pub(super) fn sift(
        &self,
        files: Vec<usize>,
        name: &str,
        is_wanted: impl Fn(&str, std::ops::Range<usize>) -> bool + Sync,
    ) -> Vec<usize> {
        self.sift_behind(&[], files, name, is_wanted)
    }

    /// As `sift`, but only from the first line on that has one of `marks`, if any are given.
    fn sift_behind(
        &self,
        marks: &[&str],
        mut files: Vec<usize>,
        name: &str,
        is_wanted: impl Fn(&str, std::ops::Range<usize>) -> bool + Sync,
    ) -> Vec<usize> {
        let (source, word) = (self.source, name.trim_matches(|letter| !is_name_part(letter)));
        let is_near = |text: &str, at: ByteRange| {
            let start = text.ceil_char_boundary((at.start as usize).saturating_sub(REACH));
            let near = &text[start..text.floor_char_boundary(at.end as usize + REACH)];
            is_wanted(near, at.start as usize - start..at.end as usize - start)
        };
        let has = |&file: &usize| {
            let Some(whole) = source.text(file) else { return false };
            let first = marks.iter().filter_map(|mark| whole.find(mark)).min().unwrap_or(0);
            let text = &whole[whole[..first].rfind('\n').unwrap_or(0)..];
            places_of(text, word).any(|at| is_near(text, at))
        };
        let holders = files.len();
        files = files.into_par_iter().filter(has).collect();
        tracing::debug!(name, holders, parsed = files.len(), "sought a declaration");
        self.read_ahead(&files);
        files
    }

    /// Those of `files` that may declare `name`. They are parsed.
    pub(super) fn declaring(&self, files: Vec<usize>, sought: Sought) -> Vec<usize> {
        if self.is_sought_everywhere(sought.name) || files.len() <= FEW_FILES {
            self.read_ahead(&files);
            return files;
        }
        self.sift_declared(files, sought)
    }

    /// Those of `files` that may declare `name`. They are parsed.
    pub fn likely_declaring(&self, files: Vec<usize>, from: usize, name: &str) -> Vec<usize> {
        self.declaring(files, Sought { name, wanted: Wanted::Any, from })
    }

    /// The files of the family of `from` that may declare `name`. They are parsed.
    pub fn may_declare(&self, from: usize, name: &str) -> Vec<usize> {
        self.sift_declared(self.having(from, name), Sought { name, wanted: Wanted::Any, from })
    }

    pub(super) fn is_sought_everywhere(&self, name: &str) -> bool {
        self.memos.sought_everywhere.borrow().iter().any(|sought| sought.eq_ignore_ascii_case(name))
    }

    pub(super) fn expected_kind(&self, sought: Sought) -> Expected {
        match sought.wanted {
            _ if !self.rules(sought.from).has_overloads => Expected::Any,
            Wanted::Type => Expected::Type,
            _ if sought.name.starts_with(char::is_uppercase) => Expected::Capitalized,
            _ => Expected::Any,
        }
    }

    fn sift_declared(&self, files: Vec<usize>, sought: Sought) -> Vec<usize> {
        self.sift_for(self.expected_kind(sought), files, sought)
    }

    fn sift_for(&self, expected: Expected, mut files: Vec<usize>, sought: Sought) -> Vec<usize> {
        let marks = if expected == Expected::Extension {
            self.rules(sought.from).extension_marks
        } else {
            &[]
        };
        let mut sifted = self.memos.sifted.borrow_mut();
        let known = sifted.entry((sought.name.to_owned(), expected)).or_default();
        let new: Vec<usize> =
            files.iter().copied().filter(|file| !known.contains_key(file)).collect();
        if !new.is_empty() {
            known.extend(new.iter().map(|&file| (file, false)));
            let kept = self.sift_behind(marks, new, sought.name, |near, word| {
                looks_declared(near, word, expected)
            });
            known.extend(kept.into_iter().map(|file| (file, true)));
        }
        files.retain(|file| known[file]);
        files
    }

    /// The files in the folder `path`, of the family of `from`, that have `name`.
    pub(super) fn beside(&self, path: &str, from: usize, name: &str) -> Vec<usize> {
        let (source, family) = (self.source, self.file(from).family);
        let has = |&file: &usize| {
            source.families(file).starts_with(family)
                && source.text(file).is_some_and(|text| has_word(text, name, false))
        };
        let find = || {
            self.layout_at(path)
                .in_folder(path)
                .par_iter()
                .copied()
                .filter(has)
                .collect::<Vec<_>>()
                .into()
        };
        self.once(
            &self.memos.beside,
            Beside { folder: path.into(), family, name: name.to_owned() },
            Rc::default(),
            find,
        )
        .to_vec()
    }

    /// Those of `files`, of the family of `from`, that may declare `name`. They are parsed.
    pub(super) fn among(&self, mut files: Vec<usize>, from: usize, name: &str) -> Vec<usize> {
        if files.len() > FEW_FILES && self.rules(from).packages != Packages::ByFolder {
            let having = self.having(from, name);
            files.retain(|file| having.binary_search(file).is_ok());
        }
        self.sift_declared(files, Sought { name, wanted: Wanted::Any, from })
    }

    /// The files that may add a member `name` to a type from outside it, if the language marks such files. They are parsed.
    pub(super) fn marked_as_extending(&self, from: usize, name: &str) -> Option<Vec<usize>> {
        let marks = self.rules(from).extension_marks;
        if marks.is_empty() || self.is_sought_everywhere(name) {
            return None;
        }
        let mut files: Vec<usize> = marks.iter().flat_map(|mark| self.having(from, mark)).collect();
        files.sort_unstable();
        files.dedup();
        Some(self.sift_for(Expected::Extension, files, Sought { name, wanted: Wanted::Any, from }))
    }
}
