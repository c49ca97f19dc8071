//! Text that a grammar must not see, because it would abort the process.
//!
//! tree-sitter gives a scanner 1,024 bytes to save its state in, and asserts that it kept to them.
//! The guard of a language bounds that state from above, so it may refuse harmless text.

use super::outline::is_word;

/// When a text ends inside a deep and ambiguous nest, like `a<a<a<`, tree-sitter copies every path
/// through its stack in one step that cannot be stopped: five kilobytes can take a gigabyte. This
/// estimates the depth from the brackets and prefix operators that wait to be finished.
pub(super) fn is_shallow(text: &str) -> bool {
    const MAX_WAITING: usize = 400;
    let is_operator = |byte: &mut u8| !b"([{<".contains(byte);
    let is_no_bracket = |byte: &mut u8| !b"([{".contains(byte);
    let mut waiting: Vec<u8> = Vec::new();
    let mut previous = b' ';
    // Tests of terminal output are full of these, and none is ever closed.
    let is_escape =
        |at: usize| [r"\x1b", r"\033", r"\u001b"].iter().any(|escape| text[..at].ends_with(escape));
    for (at, byte) in text.bytes().enumerate() {
        let after_operand = || is_word(previous) || b")]}>\"'.".contains(&previous);
        match byte {
            b' ' | b'\t' | b'\r' => continue,
            b'[' if is_escape(at) => continue,
            b'(' | b'[' | b'{' | b'<' => waiting.push(byte),
            b'*' | b'&' | b'!' | b'~' | b'-' | b'+' if !after_operand() => waiting.push(byte),
            b',' | b'>' => {
                while waiting.pop_if(is_operator).is_some() {}
                waiting.pop_if(|open| byte == b'>' && *open == b'<');
            }
            b'\n' if !after_operand() => continue,
            b'\n' | b';' => while waiting.pop_if(is_no_bracket).is_some() {},
            b')' | b']' | b'}' => {
                while waiting.pop_if(is_no_bracket).is_some() {}
                waiting.pop();
            }
            _ => {}
        }
        if waiting.len() > MAX_WAITING {
            return false;
        }
        previous = byte;
    }
    true
}

/// A scanner for indentation saves two bytes for each open indent. Python's adds up to 257 for open
/// strings and can write one too many, so 384 indents may be fatal. Open indents differ in width.
pub(crate) fn has_few_indents(text: &str) -> bool {
    const MAX_WIDTHS: usize = 300;
    let mut widths: Vec<u16> = Vec::new();
    let mut width = 0u16;
    for line in text.split('\n') {
        let body = line.trim_start_matches([' ', '\t', '\r', '\x0c']);
        for byte in line[..line.len() - body.len()].bytes() {
            width = match byte {
                b' ' => width.wrapping_add(1),
                b'\t' => width.wrapping_add(8),
                _ => 0,
            };
        }
        // The scanner counts on across an escaped line break.
        if matches!(body, "\\" | "\\\r") {
            continue;
        }
        if let Err(at) = widths.binary_search(&width) {
            widths.insert(at, width);
        }
        if widths.len() > MAX_WIDTHS {
            return false;
        }
        width = 0;
    }
    true
}
