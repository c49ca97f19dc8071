//! The files of a project, as the resolver is given them.

use std::ops::Range;
use std::sync::{Arc, OnceLock};

use super::Rules;
use crate::files::Class;
use crate::span::Span;
use crate::syntax::facts::ByteRange;
use crate::syntax::{Facts, Outline};

/// Files are known by number.
pub(crate) trait Source: Sync {
    fn count(&self) -> usize;
    /// Below the project's root, with forward slashes.
    fn path(&self, file: usize) -> &str;
    fn text(&self, file: usize) -> Option<&str>;
    /// `None` unless the resolver knows its language and a grammar has read it.
    fn file(&self, file: usize) -> Option<&File>;
    fn outline(&self, file: usize) -> Arc<Outline>;
    fn is_test_at(&self, file: usize, line: usize) -> bool {
        Class::of(self.path(file)) == Class::Test
            || self.outline(file).around(line).any(|definition| definition.test)
    }
    /// The families of languages whose symbols it can refer to, its own first, with spaces between.
    fn families(&self, file: usize) -> &'static str;
    /// Whether it is the module that its folder's name means.
    fn stands_for_folder(&self, file: usize) -> bool;
    /// The files that have `word`, in order. With a `family`, only those that can refer to it.
    fn having(&self, word: &str, ignores_case: bool, family: Option<&'static str>) -> Arc<[usize]>;
    /// The files that are components of this name.
    fn components(&self, name: &str) -> Vec<usize>;
    /// Readies `having` for all of `words` at once.
    fn scan_ahead(&self, words: &[&str], family: &'static str);
    /// Whether `having` looks at only some of the files, so that what it does not find may yet exist.
    fn is_partial(&self) -> bool;
    fn is_cancelled(&self) -> bool;
    /// The installed package that the file `from` names as `import`, if such are followed.
    fn installed(&self, from: usize, import: &str) -> Option<Installed>;
    /// The files of the installed package that `path` is in. They are numbered from far above `count`.
    fn package_at(&self, path: &str) -> Option<Range<usize>>;
}

pub(crate) struct Installed {
    /// The path of the package's folder.
    pub root: String,
    /// The rest of the import.
    pub inner: String,
}

pub(crate) struct File {
    pub text: Arc<str>,
    pub facts: Arc<Facts>,
    pub rules: &'static Rules,
    /// Languages of one family share their packages.
    pub family: &'static str,
    pub line_starts: OnceLock<Vec<u32>>,
}

impl File {
    /// From 0.
    pub fn line_of(&self, offset: u32) -> usize {
        self.starts().partition_point(|&start| start <= offset).saturating_sub(1)
    }

    pub fn bytes_of(&self, lines: Span) -> ByteRange {
        let start = |line| self.starts().get(line).copied().unwrap_or(self.text.len() as u32);
        ByteRange { start: start(lines.start), end: start(lines.end) }
    }

    fn starts(&self) -> &[u32] {
        self.line_starts
            .get_or_init(|| crate::text::lines(&self.text).map(|(start, _)| start as u32).collect())
    }
}

pub(crate) fn is_name_part(letter: char) -> bool {
    letter.is_alphanumeric() || letter == '_'
}

/// Where `word` stands in `text` as a whole word.
pub(crate) fn find_word(text: &str, word: &str, ignores_case: bool) -> Vec<ByteRange> {
    if ignores_case {
        return places_of(&text.to_ascii_lowercase(), &word.to_ascii_lowercase()).collect();
    }
    places_of(text, word).collect()
}

pub(crate) fn has_word(text: &str, word: &str, ignores_case: bool) -> bool {
    places_of(text, word).next().is_some()
        || (ignores_case && !find_word(text, word, true).is_empty())
}

pub(super) fn places_of<'a>(text: &'a str, word: &'a str) -> impl Iterator<Item = ByteRange> + 'a {
    let is_whole = move |&at: &usize| {
        let is_joined_before = word.starts_with(is_name_part) && text[..at].ends_with(is_name_part);
        let is_joined_after =
            word.ends_with(is_name_part) && text[at + word.len()..].starts_with(is_name_part);
        !is_joined_before && !is_joined_after
    };
    let starts = memchr::memmem::find_iter(text.as_bytes(), word.as_bytes());
    starts
        .take_while(|_| !word.is_empty())
        .filter(is_whole)
        .map(|at| ByteRange::new(at, word.len()))
}
