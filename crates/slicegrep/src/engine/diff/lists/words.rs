//! The words of a line, in a form that holds across languages: `KilnDoor` is `kiln-door`.

use std::ops::Range;

use crate::syntax::{LineKind, Outline};
use crate::text::{for_each_subword, is_word_char};

/// A longer line is data or minified code.
pub(super) const LONGEST_LINE: usize = 400;

/// In words, beside one. Declarations have fewer in a row.
const SHORTEST_SENTENCE: usize = 4;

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

/// Whether a subword starts or ends at this offset.
pub(super) fn is_edge(line: &str, at: usize) -> bool {
    let (before, mut after) = (line[..at].chars().next_back(), line[at..].chars());
    let Some((before, next)) = before.zip(after.next()) else { return true };
    let starts_word = before.is_lowercase() || after.next().is_some_and(char::is_lowercase);
    !before.is_alphanumeric()
        || !next.is_alphanumeric()
        || before.is_ascii_digit() != next.is_ascii_digit()
        || (next.is_uppercase() && starts_word)
}

/// Whether `line` is code, or a part of what its file exports. What a file imports is its own affair.
pub(super) fn is_listed<'a>(
    outline: &Outline,
    text: impl Fn(usize) -> &'a str,
    line: usize,
) -> bool {
    let statement =
        || (0..=line).rev().map(&text).find(|above| indent(above) == 0 && !above.is_empty());
    match outline.lines.get(line) {
        Some(LineKind::Import) => {
            statement().is_some_and(|first| first.starts_with("export") || first.starts_with("pub"))
        }
        kind => kind == Some(&LineKind::Code),
    }
}

/// Whether the word `at` stands in a sentence, as in a help text.
pub(super) fn is_in_sentence(line: &str, at: Range<usize>) -> bool {
    let is_plain = |word: &&str| {
        word.trim_end_matches([',', '.']).chars().all(char::is_alphabetic) && !word.is_empty()
    };
    let before = line[..at.start].rsplit(' ').skip(1).take_while(is_plain).count();
    let after = line[at.end..].split(' ').skip(1).take_while(is_plain).count();
    let goes_on = line[at.end..].starts_with(' ');
    before + usize::from(goes_on) * after >= SHORTEST_SENTENCE
}
