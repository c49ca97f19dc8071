//! The words of a line, in a form that holds across languages: `KilnDoor` is `kiln-door`.

use std::ops::Range;

use crate::text::{for_each_subword, is_word_char};

/// A longer line is data or minified code.
pub(super) const LONGEST_LINE: usize = 400;

/// Where the words of `line` are. A hyphen between letters joins them.
pub(super) fn words(line: &str) -> impl Iterator<Item = Range<usize>> {
    let mut at = 0;
    std::iter::from_fn(move || {
        let start = at + line[at..].find(is_word_char)?;
        let ends = |&(offset, letter): &(usize, char)| {
            let joins =
                letter == '-' && line[start + offset + 1..].starts_with(char::is_alphabetic);
            !is_word_char(letter) && !joins
        };
        at = line[start..]
            .char_indices()
            .find(ends)
            .map_or(line.len(), |(offset, _)| start + offset);
        Some(start..at)
    })
}

/// The subwords of `word`.
pub(super) fn parts(word: &str) -> Vec<&str> {
    let mut parts = Vec::new();
    word.split('-').for_each(|piece| for_each_subword(piece, |part| parts.push(part)));
    parts.retain(|part| !part.is_empty());
    parts
}

pub(super) fn indent(line: &str) -> usize {
    line.len() - line.trim_start().len()
}

/// What stands between the word `at` and the start of its item: `case` in `case Door:`, and a quote in `['a', 'b']`.
pub(super) fn lead(line: &str, at: usize) -> &str {
    line[..at].rsplit([',', '|', '(', '[', '{']).next().unwrap_or("").trim()
}
