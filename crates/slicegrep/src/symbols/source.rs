//! The files of a project, as the resolver is given them.

use std::sync::{Arc, OnceLock};

use super::Rules;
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
        let starts = || crate::text::lines(&self.text).map(|(start, _)| start as u32).collect();
        self.line_starts
            .get_or_init(starts)
            .partition_point(|&start| start <= offset)
            .saturating_sub(1)
    }
}

pub(crate) fn is_name_part(letter: char) -> bool {
    letter.is_alphanumeric() || letter == '_'
}

/// Where `word` stands in `text` as a whole word.
pub(crate) fn find_word(text: &str, word: &str, ignores_case: bool) -> Vec<ByteRange> {
    let folded = ignores_case.then(|| (text.to_ascii_lowercase(), word.to_ascii_lowercase()));
    let (haystack, needle) = folded.as_ref().map_or((text, word), |(text, word)| (text, word));
    let is_whole = |&at: &usize| {
        let is_joined_before = word.starts_with(is_name_part) && text[..at].ends_with(is_name_part);
        let is_joined_after =
            word.ends_with(is_name_part) && text[at + word.len()..].starts_with(is_name_part);
        !is_joined_before && !is_joined_after
    };
    let starts = memchr::memmem::find_iter(haystack.as_bytes(), needle.as_bytes());
    starts
        .filter(|_| !word.is_empty())
        .filter(is_whole)
        .map(|at| ByteRange::new(at, word.len()))
        .collect()
}
