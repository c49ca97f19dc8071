//! Reduces chars to one-byte symbols. Any change here needs a new fit.

/// Stands for what lies before and after a line.
pub(super) const EDGE: u8 = 0;

/// The chars below this are listed in [`CharTokens`]. It covers emoji.
pub(super) const LISTED_CHARS: usize = 0x2_0000;

/// How many tokens each char takes on its own, less one, in two bits. It tells common Han and
/// Hangul from rare, and bounds the cost of scripts that the fit never saw.
#[derive(Clone, Copy)]
pub(super) struct CharTokens<'a>(pub(super) &'a [u8; LISTED_CHARS / 4]);

impl CharTokens<'_> {
    fn extra(self, c: char) -> u8 {
        self.0.get(c as usize / 4).map_or(3, |byte| byte >> (c as usize % 4 * 2) & 3)
    }
}

/// The symbol of `c`, which follows the symbol `previous`.
#[inline]
pub(super) fn symbol(c: char, previous: u8, char_tokens: CharTokens) -> u8 {
    match c {
        // Any three digits make one token, so only the place in the group matters.
        '0'..='9' if matches!(previous, b'0' | b'1') => previous + 1,
        '0'..='9' => b'0',
        '\0' => 1,
        _ if c.is_ascii() => c as u8,
        _ => 0x80 | script(c) << 2 | char_tokens.extra(c),
    }
}

/// The tokens that a char takes beyond its first.
#[inline]
pub(super) fn extra_tokens(symbol: u8) -> u32 {
    if symbol.is_ascii() { 0 } else { u32::from(symbol & 3) }
}

/// Groups of chars that merge into tokens about equally well. At most 32 fit in a symbol.
fn script(c: char) -> u8 {
    match c {
        'À'..='\u{24f}' | '\u{1e00}'..='\u{1eff}' => 1,
        'а'..='я' => 2,
        'А'..='Я' => 3,
        '\u{400}'..='\u{52f}' => 4,   // Cyrillic beyond Russian
        '\u{590}'..='\u{6ff}' => 5,   // Hebrew, Arabic
        '\u{900}'..='\u{e7f}' => 6,   // Indic, Thai
        '\u{2000}'..='\u{206f}' => 7, // Punctuation
        // Runs of these merge, each at its own rate, unlike the rest of box drawing.
        '─' => 8,
        '━' | '═' => 9,
        '█' => 10,
        '\u{2500}'..='\u{25ff}' => 11,
        '、' | '。' | '，' => 12,
        '\u{3000}'..='\u{303f}' | '\u{ff00}'..='\u{ffef}' => 13, // Other CJK punctuation
        '\u{3040}'..='\u{309f}' => 14,                           // Hiragana
        '\u{30a0}'..='\u{30ff}' => 15,                           // Katakana
        '\u{4e00}'..='\u{9fff}' => 16,                           // Han
        '\u{ac00}'..='\u{d7af}' => 17,                           // Hangul
        '\u{1f000}'.. => 18,                                     // Emoji
        _ => 0,
    }
}

/// A coarser class of each symbol, in four bits, that shows hashes and odd names for what they are.
pub(super) static SHAPES: [u8; 256] = {
    let mut shapes = [0; 256];
    let mut symbol = 0;
    while symbol < shapes.len() {
        shapes[symbol] = match symbol as u8 {
            EDGE => 0,
            b'a' | b'e' | b'i' | b'o' | b'u' => 1,
            b'a'..=b'z' => 2,
            b'A'..=b'Z' => 3,
            b'0' => 4,
            b'1' | b'2' => 5,
            b' ' => 6,
            b'\n' | b'\r' => 7,
            b'\t' => 8,
            b'_' | b'.' => 9,
            0x80.. => 10,
            _ => 11,
        };
        symbol += 1;
    }
    shapes
};
