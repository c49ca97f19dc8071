//! Recognises the format string behind a message whose values are filled in.

use std::collections::BTreeSet;
use std::ops::Range;

use memchr::memmem::Finder;
use smallvec::smallvec;

use super::{Hit, LineMatcher};
use crate::text::count_line_feeds;

const LONGEST_MESSAGE: usize = 600;
const LONGEST_LINE: usize = 1000;
/// The share of a message's letters that the fixed text must account for.
const LEAST_SHARE: f32 = 0.3;

const SIGNS: [char; 4] = [':', '<', '>', '='];

/// A message as its reader saw it.
pub(crate) struct Message {
    text: String,
    /// Each pair of neighbouring words: a format string holds at least one.
    pairs: Vec<Finder<'static>>,
}

impl Message {
    pub fn new(text: &str) -> Option<Message> {
        let text = squeeze(text);
        let words: Vec<&str> = text.split(' ').collect();
        if words.len() < 3 || text.len() > LONGEST_MESSAGE {
            return None;
        }
        let pairs = words.windows(2).filter_map(|pair| {
            let left =
                pair[0].rsplit(|c: char| !c.is_alphabetic() && c != ':' && c != ',').next()?;
            let right = pair[1].split(|c: char| !c.is_alphabetic()).next()?;
            (!left.is_empty() && !right.is_empty()).then(|| format!("{left} {right}"))
        });
        // A terse message, all values and signs, may have no pair.
        let is_terse = text.contains(|c: char| c.is_ascii_digit()) && text.contains(SIGNS);
        let lone =
            text.split(|c: char| !c.is_alphabetic()).filter(|word| is_terse && word.len() > 5);
        let pairs: BTreeSet<String> = pairs.chain(lone.map(str::to_owned)).collect();
        let pairs = pairs.iter().map(|pair| Finder::new(pair).into_owned()).collect();
        Some(Message { text, pairs })
    }

    /// The string in `line` that best explains the message, and how many letters of it.
    pub fn explain(&self, line: &str) -> Option<(Range<usize>, usize)> {
        let explained = strings(line)
            .filter_map(|range| Some((range.clone(), self.fixed_letters(&line[range])?)));
        explained.max_by_key(|(_, letters)| *letters)
    }

    fn fixed_letters(&self, format: &str) -> Option<usize> {
        let pieces = fixed_pieces(format);
        let (mut rest, mut found, mut words) = (self.text.as_str(), 0, 0);
        let mut before = "";
        for (number, piece) in pieces.iter().enumerate().filter(|(_, piece)| !piece.is_empty()) {
            let (skipped, after) = rest
                .split_once(piece.as_str())
                .or_else(|| rest.split_once(piece.trim_end_matches('.')))?;
            if number == 0 {
                before = skipped;
            } else if skipped.split(' ').count() > 8 {
                return None;
            }
            rest = after;
            found += letters(piece);
            words +=
                piece.split(|c: char| !c.is_alphabetic()).filter(|word| word.len() > 1).count();
        }
        let after = if pieces.last().is_some_and(String::is_empty) { "" } else { rest };
        // Text around the string is a label (`ValueError: `) or a joined value. Any other
        // sentence merely happens to quote it.
        let is_joined = |text: &str| text.split_whitespace().count() <= 1;
        let stands_alone = (is_joined(before) || before.trim_end().ends_with([':', ']']))
            && (is_joined(after)
                || after.trim_start().starts_with([':', '('])
                || format.ends_with([' ', ':', '.']));
        let share = found as f32 / letters(&self.text) as f32;
        let is_wordy = words >= 3 && (share >= LEAST_SHARE || words >= 6);
        // With few words, the string must have signs as well, and reach the message's end.
        let fixed: usize = pieces.iter().map(String::len).sum();
        let is_terse = pieces.len() > 1
            && fixed >= 12
            && found >= 6
            && after.is_empty()
            && pieces.iter().any(|piece| piece.contains(SIGNS));
        (stands_alone && (is_wordy || is_terse)).then_some(found)
    }
}

impl LineMatcher for Message {
    fn hits(&self, text: &str) -> Vec<Hit> {
        let (mut hits, mut at, mut counted, mut line) = (Vec::new(), 0, 0, 0);
        // A vectorised pass for each pair beats one pass of an automaton that ignores case.
        let lower = text.as_bytes().to_ascii_lowercase();
        let mut places: Vec<usize> =
            self.pairs.iter().flat_map(|finder| finder.find_iter(&lower)).collect();
        places.sort_unstable();
        for found in places {
            if found < at {
                continue;
            }
            let start = text[..found].rfind('\n').map_or(0, |feed| feed + 1);
            let end = text[start..].find('\n').map_or(text.len(), |feed| start + feed);
            at = end + 1;
            if end - start <= LONGEST_LINE
                && let Some((range, _)) = self.explain(&text[start..end])
            {
                line += count_line_feeds(&text[std::mem::replace(&mut counted, start)..start]);
                hits.push(Hit { line, range, patterns: smallvec![0] });
            }
        }
        hits
    }
}

fn letters(text: &str) -> usize {
    text.chars().filter(|c| c.is_alphabetic()).count()
}

/// Lower case, single spaces, and no escapes, so that source and output compare.
fn squeeze(text: &str) -> String {
    let text = text.replace("\\n", " ").replace("\\t", " ").replace('\\', "");
    text.split_whitespace().collect::<Vec<_>>().join(" ").to_lowercase()
}

/// The insides of the quoted strings of `line`. Each kind of quote is paired up by itself, so
/// that an apostrophe in a comment cannot hide a string.
fn strings(line: &str) -> impl Iterator<Item = Range<usize>> {
    ['"', '\'', '`'].into_iter().flat_map(move |quote| {
        let mut quotes =
            line.match_indices(quote).map(|(at, _)| at).filter(|&at| !line[..at].ends_with('\\'));
        std::iter::from_fn(move || Some(quotes.next()? + 1..quotes.next().unwrap_or(line.len())))
    })
}

/// The text between placeholders: `{x}`, `${x}`, `#{x}`, `\(x)`, `$x`, `%s`, `%(x)s`.
fn fixed_pieces(format: &str) -> Vec<String> {
    let (mut pieces, mut start, mut at) = (Vec::new(), 0, 0);
    while let Some(c) = format[at..].chars().next() {
        match placeholder_length(&format[at..]) {
            Some(length) => {
                pieces.push(squeeze(&format[start..at]));
                at += length;
                start = at;
            }
            None => at += c.len_utf8(),
        }
    }
    pieces.push(squeeze(&format[start..]));
    pieces
}

fn placeholder_length(text: &str) -> Option<usize> {
    let through = |open: char, close: char| {
        let mut depth = 0;
        let closes = |c: char| {
            depth += i32::from(c == open) - i32::from(c == close);
            c == close && depth == 0
        };
        text.find(closes).map(|end| end + 1)
    };
    let run = |from: usize, allowed: fn(char) -> bool| {
        from + text[from..].find(|c| !allowed(c)).unwrap_or(text.len() - from)
    };
    match text.as_bytes() {
        [b'{', ..] | [b'$' | b'#', b'{', ..] => through('{', '}'),
        [b'\\', b'(', ..] => through('(', ')'),
        [b'$', next, ..] if next.is_ascii_alphabetic() => {
            Some(run(1, |c| c.is_alphanumeric() || c == '_'))
        }
        [b'%', next, ..] => {
            let flags = if *next == b'(' { through('(', ')')? } else { 1 };
            let verb = run(flags, |c| c.is_ascii_digit() || "-+#.*lhz".contains(c));
            text[verb..]
                .starts_with(|c: char| c.is_ascii_alphabetic() || c == '@')
                .then_some(verb + 1)
        }
        _ => None,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn explains(line: &str, message: &str) -> bool {
        !Message::new(message).unwrap().hits(line).is_empty()
    }

    #[test]
    fn each_style_of_placeholder_takes_a_value() {
        for line in [
            r#"raise E(f"cannot open {path!r} for reading")"#,
            r#"fprintf(stderr, "cannot open %-8s for reading\n", path);"#,
            "throw new Error(`cannot open ${quote({ path })} for reading`)",
            r#"raise "cannot open #{path} for reading""#,
            r#"fatalError("cannot open \(path) for reading")"#,
            r#"log('cannot open %(path)s for reading' % names)"#,
            r#"error("cannot open $path for reading")"#,
        ] {
            assert!(explains(line, "IOError: cannot open '/tmp/a b' for reading"), "{line}");
        }
    }

    #[test]
    fn a_terse_message_is_known_by_its_signs() {
        assert!(explains(
            r#"require(ok) { "byteCount < 0: $byteCount" }"#,
            "java.lang.Exception: byteCount < 0: -1"
        ));
        assert!(explains(
            r#"fail("%s: actual 0x%08x != expected 0x%08x")"#,
            "CRC: actual 0x37ad != expected 0x0123"
        ));
        assert!(!explains(r#"say("expected {x}")"#, "the header: expected 12"));
    }

    #[test]
    fn a_sentence_that_shares_words_is_not_the_message() {
        assert!(!explains(r#"e("cannot open {} for writing")"#, "cannot open x for reading"));
        assert!(!explains(
            r#"e("is not valid")"#,
            "warn early when the name is not valid for a header"
        ));
    }
}
