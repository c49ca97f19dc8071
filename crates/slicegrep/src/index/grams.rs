//! The runs of three and of five word characters in a text, blind to case and to underscores.
//!
//! Five tell identifiers apart where three cannot, and three serve short patterns.

use std::borrow::Cow;

const BREAK: u8 = 0;
const UNSEEN: u8 = 1;

/// Bytes outside ASCII stay as they are, so text without case is indexed too.
static FOLDED: [u8; 256] = {
    let mut table = [BREAK; 256];
    let mut byte = 0;
    while byte < 256 {
        if byte >= 0x80 || (byte as u8).is_ascii_alphanumeric() {
            table[byte] = (byte as u8).to_ascii_lowercase();
        }
        byte += 1;
    }
    table[b'_' as usize] = UNSEEN;
    table
};

/// The Kelvin sign and the long s match `k` and `s` when case is ignored.
fn without_ascii_twins(text: &str) -> Cow<'_, str> {
    if text.is_ascii() {
        text.into()
    } else {
        text.replace('\u{212a}', "k").replace('\u{17f}', "s").into()
    }
}

/// Whether two characters leave the same grams wherever they stand.
pub(super) fn are_alike(a: char, b: char) -> bool {
    let folded = |c: char| -> Vec<u8> {
        without_ascii_twins(c.encode_utf8(&mut [0; 4]))
            .bytes()
            .map(|byte| FOLDED[usize::from(byte)])
            .collect()
    };
    folded(a) == folded(b)
}

/// Calls `each` with a hash of every gram.
#[inline]
pub(super) fn for_each(text: &str, mut each: impl FnMut(u32)) {
    let hash = |gram: u64| (gram.wrapping_mul(0x9E37_79B9_7F4A_7C15) >> 40) as u32;
    let mut window = 0_u64;
    for &byte in without_ascii_twins(text).as_bytes() {
        match FOLDED[usize::from(byte)] {
            BREAK => window = 0,
            UNSEEN => {}
            folded => {
                window = window << 8 | u64::from(folded);
                if window >> 16 != 0 {
                    each(hash(window & 0xFF_FFFF));
                }
                if window >> 32 != 0 {
                    each(hash(window & 0xFF_FFFF_FFFF));
                }
            }
        }
    }
}
