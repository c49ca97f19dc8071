//! Words, terms and safe display. Knows nothing of files or queries.

mod stop;
mod terms;
mod words;

use std::borrow::Cow;
use std::fmt::Write;

pub(crate) use stop::is_stop_word;
pub(crate) use terms::{TermFinder, TermSet, term};
pub(crate) use words::{
    Part, for_each_part, for_each_subword, for_each_word, is_compound, is_identifier, is_unspaced,
    is_word_char, word_around,
};

/// `text` with everything that could steer a terminal, reorder a line or end one spelt out.
pub(crate) fn printable(text: &str) -> Cow<'_, str> {
    let steers = |c: char| {
        (c.is_control() && c != '\t' && c != '\x0c')
            || matches!(c, '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}')
    };
    if !text.contains(steers) {
        return Cow::Borrowed(text);
    }
    let mut safe = String::with_capacity(text.len() + 8);
    for c in text.chars() {
        let _ = match u32::from(c) {
            _ if !steers(c) => safe.write_char(c),
            code @ ..=0xff => write!(safe, "\\x{code:02x}"),
            code => write!(safe, "\\u{{{code:x}}}"),
        };
    }
    Cow::Owned(safe)
}

/// A path or a location as one word of a shell's command line, and not an option.
pub(crate) fn as_argument(text: &str) -> String {
    let text = format!("{}{text}", if text.starts_with('-') { "./" } else { "" });
    let is_plain =
        text.chars().all(|c| !c.is_ascii() || c.is_ascii_alphanumeric() || "_-./:@+,=".contains(c));
    if is_plain { text } else { format!("'{}'", text.replace('\'', r"'\''")) }
}

/// As much of a commit's id as a report prints.
pub(crate) fn short_id(id: &str) -> &str {
    id.get(..10).unwrap_or(id)
}

/// The first `bytes` of `text`, with an ellipsis if that is not all.
pub(crate) fn shorten(text: &str, bytes: usize) -> Cow<'_, str> {
    if text.len() <= bytes {
        return Cow::Borrowed(text);
    }
    Cow::Owned(format!("{}…", &text[..text.floor_char_boundary(bytes)]))
}

/// `1 match`, `2 matches`.
pub(crate) fn count(n: usize, noun: &str) -> String {
    let ending = match n {
        1 => "",
        _ if noun.ends_with("ch") => "es",
        _ => "s",
    };
    format!("{n} {noun}{ending}")
}

/// `a, b, c and 2 more`, unless there are none.
pub(crate) fn some_of(names: &[String]) -> Option<String> {
    first_of(names, 3)
}

/// At most `most` of `names`, and a count of the rest.
pub(crate) fn first_of(names: &[String], most: usize) -> Option<String> {
    let (named, rest) = names.split_at(names.len().min(most));
    let more = if rest.is_empty() { String::new() } else { format!(" and {} more", rest.len()) };
    (!named.is_empty()).then(|| named.join(", ") + &more)
}

/// Whether `word` is one of `words`, which are separated by spaces.
pub(crate) fn is_among(word: &str, words: &str) -> bool {
    words.split_ascii_whitespace().any(|known| known == word)
}

/// Each line of `text` with the offset at which it starts.
pub(crate) fn lines(text: &str) -> impl Iterator<Item = (usize, &str)> {
    let unfinished = (!text.is_empty() && !text.ends_with('\n')).then_some(text.len());
    let mut next = 0;
    memchr::memchr_iter(b'\n', text.as_bytes()).chain(unfinished).map(move |end| {
        let start = std::mem::replace(&mut next, end + 1);
        (start, &text[start..end])
    })
}

pub(crate) fn count_line_feeds(text: &str) -> usize {
    memchr::memchr_iter(b'\n', text.as_bytes()).count()
}
