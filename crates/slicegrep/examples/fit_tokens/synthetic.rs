//! Makes the kinds of text that checkouts have too little of, for `examples/fit_tokens`.

use std::collections::HashMap;

use fastrand::Rng;

use super::corpus::Slice;

const ALPHABETS: [&str; 6] = [
    // Base64 of binary data, whose many small bytes give mostly early letters.
    "AAAAAABBCCDEEFGHIIJKLMNOQQRSUWYacdeghikmoqstwxy0248",
    "0123456789abcdef",
    "0123456789ABCDEF",
    "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/",
    "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789-_",
    "abcdefghijklmnopqrstuvwxyz0123456789",
];

/// The slice as a report would show it, or now and then a text of a rarer kind.
pub(super) fn vary(slice: &Slice, rng: &mut Rng) -> String {
    let text = &slice.text;
    let has_braces = [".js", ".ts", ".java", ".c", ".css"].iter().any(|e| slice.path.ends_with(e));
    match rng.u32(..100) {
        0..2 => hashes(rng),
        2 => odd_chars(rng),
        3 => text.replace('\n', "\r\n"),
        4 => text.replace("    ", "\t"),
        5 => text.to_ascii_uppercase(),
        6 => misspell(text, rng),
        7 => escapes(rng),
        8..25 if has_braces => minify(text, rng),
        _ => report(slice, rng),
    }
}

fn report(Slice { path, text }: &Slice, rng: &mut Rng) -> String {
    let name = rng.choice(words(text).filter(|word| is_name(word)).collect::<Vec<_>>());
    let (name, start) = (name.unwrap_or("main"), rng.u32(1..1500));
    let header = format!("## {path}:{start}-{} {name} [definition]", start + 20);
    let code = text.lines().next().unwrap_or_default().trim();
    match rng.u32(..4) {
        0 => format!("{header}\n{text}"),
        1 => format!("{text}{path}:{start} {name}: {code}\n"),
        _ => text.clone(),
    }
}

fn hashes(rng: &mut Rng) -> String {
    let alphabet = ALPHABETS[rng.usize(..ALPHABETS.len())].as_bytes();
    let mut text = String::new();
    for _ in 0..12 {
        text.extend(
            (0..rng.u32(8..120)).map(|_| char::from(alphabet[rng.usize(..alphabet.len())])),
        );
        text.push('\n');
    }
    text
}

/// Tables of code points, as found in regexes and in JSON.
fn escapes(rng: &mut Rng) -> String {
    let (upper, ranges) = (rng.bool(), rng.bool());
    let codes = if rng.bool() { 0xd800..0xe000 } else { 0..0x1_0000 };
    let escape = |_| {
        let code = rng.u32(codes.clone());
        let dash = if ranges && rng.bool() { "-" } else { "" };
        if upper { format!("{dash}\\u{code:04X}") } else { format!("{dash}\\u{code:04x}") }
    };
    (0..60).map(escape).collect::<String>() + "\n"
}

/// Runs of one char and stray symbols, which must not look free for want of examples.
fn odd_chars(rng: &mut Rng) -> String {
    let ranges = ['\0'..'\x7f', '\u{a0}'..'\u{3100}', '─'..'▟', '\u{1f300}'..'\u{1f650}'];
    let mut text = String::new();
    for _ in 0..20 {
        let range = &ranges[rng.usize(..ranges.len())];
        for _ in 0..rng.u32(1..8) {
            let count = if rng.u32(..6) == 0 { rng.usize(2..40) } else { 1 };
            text.extend(std::iter::repeat_n(rng.char(range.clone()), count));
            text.push_str(if rng.u32(..4) == 0 { " " } else { "" });
        }
        text.push('\n');
    }
    text
}

/// Swaps letters for others, to teach that unfamiliar words take more tokens.
fn misspell(text: &str, rng: &mut Rng) -> String {
    let swap = |c: char| {
        let kind = if "aeiou".contains(c) { "aeiou" } else { "bcdfghjklmnprstvwyz" }.as_bytes();
        let swapped = c.is_ascii_lowercase() && rng.bool();
        if swapped { char::from(kind[rng.usize(..kind.len())]) } else { c }
    };
    text.chars().map(swap).collect()
}

/// Drops comments and spaces and shortens most names, as a minifier would.
fn minify(text: &str, rng: &mut Rng) -> String {
    const KEPT: &str = "case const else for function if new null return this typeof var void";
    let mut names = HashMap::new();
    let mut minified = String::new();
    let code = text.lines().map(str::trim).filter(|line| !line.starts_with(['/', '*']));
    for word in code.flat_map(words).filter(|word| !word.trim().is_empty()) {
        let mut short = word;
        if is_name(word) && !minified.ends_with(['.', '"']) && !KEPT.split(' ').any(|k| k == word) {
            short = names.entry(word).or_insert_with(|| match rng.u32(..6) {
                0 => word.to_owned(),
                1 => String::from_iter([rng.alphabetic(), rng.alphabetic()]),
                2 => rng.alphabetic().into(),
                _ => rng.lowercase().into(),
            });
        }
        if is_name(word) && minified.ends_with(is_word_char) {
            minified.push(' ');
        }
        minified.push_str(short);
    }
    minified + "\n"
}

/// Splits `text` into words and single other chars.
fn words(mut text: &str) -> impl Iterator<Item = &str> {
    std::iter::from_fn(move || {
        let first = text.chars().next()?.len_utf8();
        let end = text.find(|c| !is_word_char(c)).unwrap_or(text.len()).max(first);
        let word;
        (word, text) = text.split_at(end);
        Some(word)
    })
}

fn is_name(word: &str) -> bool {
    word.starts_with(char::is_alphabetic)
}

fn is_word_char(c: char) -> bool {
    c.is_alphanumeric() || c == '_'
}
