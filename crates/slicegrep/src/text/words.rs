//! Splits text into words, and words into the parts that a reader sees in them.

use std::ops::Range;

use unicode_normalization::char::is_combining_mark;

/// Longer runs are data (hashes, base64), not words.
const LONGEST_WORD: usize = 96;

/// Bytes that may be in a word. Those outside ASCII are looked at again as characters.
static WORD_BYTE: [bool; 256] = {
    let mut table = [false; 256];
    let mut byte = 0;
    while byte < 256 {
        table[byte] = byte >= 0x80 || (byte as u8).is_ascii_alphanumeric() || byte as u8 == b'_';
        byte += 1;
    }
    table
};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Part {
    /// `context` in `make_context`, or a plain word.
    Subword,
    /// All of `make_context`.
    Compound,
}

pub(crate) fn is_word_char(c: char) -> bool {
    c.is_alphanumeric() || c == '_' || (!c.is_ascii() && is_combining_mark(c))
}

/// Scripts written without spaces, which are searched by pairs of characters.
pub(crate) fn is_unspaced(c: char) -> bool {
    matches!(u32::from(c),
        0x0E00..=0x0EFF | 0x3040..=0x30FF | 0x3400..=0x9FFF | 0xAC00..=0xD7AF
        | 0xF900..=0xFAFF | 0x20000..=0x3134F)
}

pub(crate) fn is_identifier(text: &str) -> bool {
    text.starts_with(|c: char| !c.is_numeric())
        && text.chars().all(|c| is_word_char(c) && !is_unspaced(c))
}

/// Whether `word` is written as only code would write it: `snake_case` or `camelCase`.
pub(crate) fn is_compound(word: &str) -> bool {
    word.contains('_')
        || (word.chars().skip(1).any(char::is_uppercase) && word.contains(char::is_lowercase))
}

/// `range` of `line`, grown to the edges of the words that it touches.
pub(crate) fn word_around(line: &str, range: Range<usize>) -> Range<usize> {
    let length = |chars: &mut dyn Iterator<Item = char>| -> usize {
        chars.take(LONGEST_WORD).take_while(|&c| is_word_char(c)).map(char::len_utf8).sum()
    };
    range.start - length(&mut line[..range.start].chars().rev())
        ..range.end + length(&mut line[range.end..].chars())
}

/// The bytes around `at` that may be in words: no word reaches across its edges. Empty if the byte
/// at `at` is not one of them.
#[inline]
pub(super) fn run_around(text: &str, at: usize) -> Range<usize> {
    let (before, after) = text.as_bytes().split_at(at);
    let is_in_word = |byte: &&u8| WORD_BYTE[usize::from(**byte)];
    match after.iter().take_while(is_in_word).count() {
        0 => at..at,
        length => at - before.iter().rev().take_while(is_in_word).count()..at + length,
    }
}

/// Calls `each` with every word of `text` and its offset.
#[inline]
pub(crate) fn for_each_word<'a>(text: &'a str, mut each: impl FnMut(usize, &'a str)) {
    let bytes = text.as_bytes();
    let mut at = 0;
    while at < bytes.len() {
        if !WORD_BYTE[usize::from(bytes[at])] {
            at += 1;
            continue;
        }
        let start = at;
        let mut seen = 0;
        while at < bytes.len() && WORD_BYTE[usize::from(bytes[at])] {
            seen |= bytes[at];
            at += 1;
        }
        if !seen.is_ascii() {
            unicode_words(&text[start..at], &mut |offset, word| each(start + offset, word));
        } else if at - start <= LONGEST_WORD {
            each(start, &text[start..at]);
        }
    }
}

#[cold]
fn unicode_words<'a>(run: &'a str, each: &mut dyn FnMut(usize, &'a str)) {
    let mut chars = run.char_indices().peekable();
    while let Some((start, first)) = chars.next() {
        if !is_word_char(first) {
            continue;
        }
        let unspaced = is_unspaced(first);
        let continues =
            |c: char| is_word_char(c) && (is_unspaced(c) == unspaced || is_combining_mark(c));
        while chars.next_if(|&(_, c)| continues(c)).is_some() {}
        let end = chars.peek().map_or(run.len(), |&(at, _)| at);
        if unspaced || end - start <= 2 * LONGEST_WORD {
            each(start, &run[start..end]);
        }
    }
}

/// Calls `each` with the subwords of `word`, then with the whole if it has several.
#[inline]
pub(crate) fn for_each_part<'a>(word: &'a str, mut each: impl FnMut(&'a str, Part)) {
    let is_bare = !matches!(word.as_bytes(), [b'_', ..] | [.., b'_']);
    let word = if is_bare { word } else { word.trim_matches('_') };
    let Some(first) = word.chars().next() else { return };
    if word.bytes().skip(1).all(|b| b.is_ascii_lowercase()) && first.is_ascii_alphabetic() {
        if word.len() > 1 {
            each(word, Part::Subword);
        }
    } else if first.is_ascii_digit() {
        // Status and error codes are worth finding; other numbers would swamp an index.
        if (3..=4).contains(&word.len()) && word.bytes().all(|b| b.is_ascii_digit()) {
            each(word, Part::Subword);
        }
    } else if is_unspaced(first) {
        pairs(word, &mut each);
    } else {
        let mut pieces = 0;
        for_each_subword(word, |part| {
            pieces += 1;
            if part.len() > 1 && !part.as_bytes()[0].is_ascii_digit() {
                each(part, Part::Subword);
            }
        });
        if pieces > 1 {
            each(word, Part::Compound);
        }
    }
}

fn pairs<'a>(word: &'a str, each: &mut impl FnMut(&'a str, Part)) {
    let edges: Vec<usize> = word
        .char_indices()
        .filter(|&(at, c)| at == 0 || !is_combining_mark(c))
        .map(|(at, _)| at)
        .chain([word.len()])
        .collect();
    if edges.len() == 2 {
        each(word, Part::Subword);
    }
    for edge in edges.windows(3) {
        each(&word[edge[0]..edge[2]], Part::Subword);
    }
}

/// Calls `each` with the pieces of `word`: it splits at underscores, digits and capitals, and drops
/// nothing but the underscores.
#[inline]
pub(crate) fn for_each_subword<'a>(word: &'a str, mut each: impl FnMut(&'a str)) {
    let (mut start, mut previous) = (0, 'a');
    for (at, c) in word.char_indices().filter(|&(_, c)| c.is_ascii() || !is_combining_mark(c)) {
        let opens = c == '_'
            || c.is_ascii_digit() != previous.is_ascii_digit()
            || (c.is_uppercase()
                && (previous.is_lowercase() || opens_word(&word[at + c.len_utf8()..])));
        if opens && at > start {
            each(word[std::mem::replace(&mut start, at)..at].trim_start_matches('_'));
        }
        previous = c;
    }
    each(word[start..].trim_start_matches('_'));
}

/// Whether a capital before `rest` starts a word, as in `HTTPAdapter` but not in `URLs`.
fn opens_word(rest: &str) -> bool {
    let mut chars = rest.chars();
    match chars.next() {
        Some('s') => chars.next().is_some_and(char::is_lowercase),
        next => next.is_some_and(char::is_lowercase),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn parts(text: &str) -> String {
        let mut found = Vec::new();
        for_each_word(text, |_, word| for_each_part(word, |part, _| found.push(part)));
        found.join(" ")
    }

    #[test]
    fn identifiers_split_where_a_reader_would() {
        assert_eq!(parts("__make_context()"), "make context make_context");
        assert_eq!(parts("HTTPAdapter.getURLs"), "HTTP Adapter HTTPAdapter get URLs getURLs");
        assert_eq!(parts("sha256 0xFF 404 x"), "sha sha256 404");
    }

    #[test]
    fn accents_stay_and_unspaced_text_pairs_up() {
        assert_eq!(parts("naïve—cafe\u{301}Noir"), "naïve cafe\u{301} Noir cafe\u{301}Noir");
        assert_eq!(parts("解析配置json，值"), "解析 析配 配置 json 值");
    }
}
