//! Just enough of a regex's surface to split it and rewrite its letters. Works on invalid ones too.

use unicode_normalization::UnicodeNormalization;
use unicode_normalization::char::is_combining_mark;

struct Symbol {
    at: usize,
    char: char,
    /// Neither escaped nor inside a character class.
    is_bare: bool,
    depth: usize,
}

fn symbols(text: &str) -> impl Iterator<Item = Symbol> {
    let (mut escaped, mut depth, mut classes, mut class_start) = (false, 0_usize, 0_usize, 0);
    text.char_indices().map(move |(at, char)| {
        let symbol = Symbol { at, char, is_bare: !escaped && classes == 0, depth };
        match char {
            _ if escaped => escaped = false,
            '\\' => escaped = true,
            '[' => (classes, class_start) = (classes + 1, at + 1),
            ']' if classes > 0 && !matches!(&text[class_start..at], "" | "^") => classes -= 1,
            '(' if classes == 0 => depth += 1,
            ')' if classes == 0 => depth = depth.saturating_sub(1),
            _ => {}
        }
        symbol
    })
}

/// Splits at each top-level `|`.
pub(super) fn alternatives(text: &str) -> Vec<&str> {
    let bars = symbols(text).filter(|s| s.char == '|' && s.is_bare && s.depth == 0).map(|s| s.at);
    let mut start = 0;
    bars.chain([text.len()]).map(|end| &text[std::mem::replace(&mut start, end + 1)..end]).collect()
}

/// A group such as `(?-i)` at the start, which holds for every alternative.
pub(super) fn leading_flags(text: &str) -> &str {
    let flags =
        text.strip_prefix("(?").and_then(|rest| rest.split_once(')')).map(|(flags, _)| flags);
    flags
        .filter(|flags| flags.chars().all(|c| "imsxuU-".contains(c)))
        .map_or("", |flags| &text[..flags.len() + 3])
}

/// Whether `text` as a regex can miss `text` itself.
pub(super) fn has_operators(text: &str) -> bool {
    text.contains(['\\', '[', '(', '{', '*', '+', '?', '^', '$'])
}

/// Whether several words are a regex with spaces in it rather than a sentence.
pub(super) fn is_deliberate_regex(text: &str) -> bool {
    const OPENINGS: &[&str] = &["^", "(?", "\\b", "\\s", "\\w"];
    const SIGNS: &[&str] = &[
        "\\w", "\\s", "\\d", "\\b", "\\S", "\\(", "\\)", "\\.", "\\[", "\\]", ".*", ".+", "(?",
        "]+", "]*",
    ];
    let words = text.split_whitespace().count();
    let signs = SIGNS.iter().map(|sign| text.matches(sign).count()).sum::<usize>()
        + usize::from(text.ends_with('$'));
    // A longer text may be a sentence that quotes a regex, so there one sign is not enough.
    let needed = if words < 8 { 1 } else { words.div_ceil(4) };
    signs >= needed || OPENINGS.iter().any(|opening| text.starts_with(opening))
}

/// Lets each accented letter match both its composed and its decomposed form.
pub(super) fn either_normal_form(regex: &str) -> String {
    if regex.is_ascii() {
        return regex.to_owned();
    }
    let mut rewritten = String::new();
    let mut symbols = symbols(regex).peekable();
    while let Some(symbol) = symbols.next() {
        let mut letter = String::from(symbol.char);
        if !symbol.is_bare || !symbol.char.is_alphabetic() {
            rewritten += &letter;
            continue;
        }
        while let Some(mark) = symbols.next_if(|next| is_combining_mark(next.char)) {
            letter.push(mark.char);
        }
        let mut forms = vec![letter.nfc().collect(), letter.nfd().collect(), letter];
        forms.sort();
        forms.dedup();
        rewritten +=
            &if forms.len() == 1 { forms.remove(0) } else { format!("(?:{})", forms.join("|")) };
    }
    rewritten
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_top_level_bars_split() {
        assert_eq!(
            alternatives(r"a(b|c)|[|]]|[]|]|d\|e|f"),
            ["a(b|c)", "[|]]", "[]|]", r"d\|e", "f"]
        );
        assert_eq!(alternatives("score(|rank("), ["score(|rank("]);
    }

    #[test]
    fn flags_are_told_from_groups() {
        assert_eq!(leading_flags("(?-i)a|b"), "(?-i)");
        assert_eq!(leading_flags("(?:a)|b"), "");
    }
}
