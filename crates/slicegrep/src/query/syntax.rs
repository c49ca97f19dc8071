//! Splits a regex and rewrites its letters. That must work where `regex-syntax` gives no tree: on
//! look-around, back-references and invalid patterns.

use regex_syntax::ast::{self, Ast, ErrorKind, LiteralKind};
use unicode_normalization::UnicodeNormalization;
use unicode_normalization::char::is_combining_mark;

/// The vowels and last consonants of a decomposed Hangul syllable.
const JAMO_TAILS: std::ops::RangeInclusive<char> = '\u{1160}'..='\u{11ff}';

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
    let words = text.split_whitespace().count();
    // A longer text may be a sentence that quotes a regex, so there one operator is not enough.
    let needed = if words < 8 { 1 } else { words.div_ceil(4) };
    let opens_as_one = ["^", "(?", r"\b", r"\s", r"\w"].iter().any(|start| text.starts_with(start));
    opens_as_one
        || match ast::parse::Parser::new().parse(text) {
            Ok(tree) => operators(&tree) >= needed,
            Err(error) => needed == 1 && *error.kind() == ErrorKind::UnsupportedLookAround,
        }
}

/// Those that prose does not have by chance, as it has `why?`, `f(x)` and `[core]`.
fn operators(tree: &Ast) -> usize {
    match tree {
        Ast::Concat(node) => node.asts.iter().map(operators).sum(),
        Ast::Alternation(node) => node.asts.iter().map(operators).sum(),
        Ast::Group(node) => {
            let is_choice = matches!(&*node.ast, Ast::Alternation(_));
            usize::from(is_choice || !node.is_capturing()) + operators(&node.ast)
        }
        Ast::Repetition(node) => match &*node.ast {
            Ast::Dot(_) | Ast::ClassBracketed(_) => 1,
            inner => operators(inner),
        },
        Ast::Literal(node) => usize::from(node.kind == LiteralKind::Meta),
        Ast::Assertion(_) | Ast::ClassPerl(_) | Ast::ClassUnicode(_) | Ast::Flags(_) => 1,
        Ast::Empty(_) | Ast::Dot(_) | Ast::ClassBracketed(_) => 0,
    }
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
        while let Some(mark) =
            symbols.next_if(|next| is_combining_mark(next.char) || JAMO_TAILS.contains(&next.char))
        {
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

/// Each character that a backslash escapes.
fn escaped(text: &str) -> impl Iterator<Item = char> {
    let mut chars = text.chars();
    std::iter::from_fn(move || chars.find(|&c| c == '\\').and_then(|_| chars.next()))
}

/// Whether it has `\n` outside a class such as `[^\n]`.
pub(super) fn has_line_break(text: &str) -> bool {
    symbols(text).any(|symbol| symbol.is_bare && text[symbol.at..].starts_with(r"\n"))
}

/// `\W` and `\S` are none.
pub(super) fn has_capital(text: &str, is_literal: bool) -> bool {
    let in_escapes = escaped(text).filter(|c| !is_literal && c.is_uppercase()).count();
    text.chars().filter(|c| c.is_uppercase()).count() > in_escapes
}

/// `a|b|` or `a||b`, but not `a || b`.
pub(super) fn has_stray_bar(text: &str) -> bool {
    let parts = alternatives(text);
    parts.contains(&"") && parts.iter().all(|part| part.trim() == *part)
}

/// Whether `text` has an escape, and a bracket that only a basic regex may leave open.
pub(super) fn is_only_basic(text: &str) -> bool {
    let is_valid = |regex: &str| ast::parse::Parser::new().parse(regex).is_ok();
    (text.contains('\\') || text.contains(".*") || text.starts_with('^'))
        && !text.contains('|')
        && !is_valid(text)
        && is_valid(&from_basic(text))
}

/// A regex for an Objective-C selector such as `spin:turns:`, whose parts stand between the arguments.
pub(super) fn of_selector(text: &str) -> Option<String> {
    let parts: Vec<&str> = text.strip_suffix(':')?.split(':').collect();
    (parts.len() > 1 && parts.iter().all(|part| crate::text::is_identifier(part)))
        .then(|| format!(r"\b{}:", parts.join(r":.*\b")))
}

/// A basic regex of grep's, in which a backslash gives these characters their power.
pub(super) fn from_basic(text: &str) -> String {
    let (mut regex, mut chars) = (String::new(), text.chars());
    while let Some(c) = chars.next() {
        let is_swapped = |c: char| "|(){}+?".contains(c);
        match (c, if c == '\\' { chars.next() } else { None }) {
            (_, Some(next)) if is_swapped(next) => regex.push(next),
            (_, None) if is_swapped(c) => regex.extend(['\\', c]),
            (_, next) => regex.extend([c].into_iter().chain(next)),
        }
    }
    regex
}

/// Whether a regex asks for a carriage return, which is otherwise read as a part of a line's end.
pub(crate) fn seeks_return(regex: &str) -> bool {
    let lower = regex.to_ascii_lowercase();
    let is_sentence = regex.contains('\n') || regex.split(' ').count() > 7;
    !is_sentence
        && (escaped(regex).any(|c| c == 'r')
            || [r"\x0d", r"\x{d}", r"\x{0d}", r"\u000d"]
                .iter()
                .any(|escape| lower.contains(escape)))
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
