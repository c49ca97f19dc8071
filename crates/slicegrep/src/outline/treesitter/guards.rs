//! Text that a grammar must not see, because it would abort the process.
//!
//! tree-sitter gives a scanner 1,024 bytes to save its state in, and asserts that it kept to them.
//! The guard of a language bounds that state from above, so it may refuse harmless text.

use crate::outline::line_classifier::cursor::is_word;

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
        |at: usize| [r"\x1b", r"\033", r"\u001b"].iter().any(|it| text[..at].ends_with(it));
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

/// Python saves two bytes for each open indent and up to 257 for open strings, and can write one
/// byte too many: 384 indents may be fatal. Open indents all differ in width.
pub(super) fn python(text: &str) -> bool {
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

/// Ruby saves the length of a heredoc's name in one byte, and underrates the room that an open
/// heredoc takes: four bytes and its name, after five bytes for each open string. Which of them
/// are open at once cannot be told without parsing, so all count.
pub(super) fn ruby(text: &str) -> bool {
    const MAX_NAME: usize = 255;
    const MAX_STATE: usize = 1000;
    let mut state = 0;
    for at in memchr::memchr_iter(b'<', text.as_bytes()) {
        let Some(rest) = text[at..].strip_prefix("<<") else { continue };
        let mut name = rest.strip_prefix(['-', '~']).unwrap_or(rest).chars().take(MAX_NAME + 2);
        let is_word = |c: &char| c.is_ascii_alphanumeric() || *c == '_' || !c.is_ascii();
        let length = match name.next() {
            Some(quote @ ('\'' | '"' | '`')) => name.take_while(|c| *c != quote).count(),
            Some(first) if is_word(&first) => 1 + name.take_while(is_word).count(),
            _ => continue,
        };
        state += 4 + length;
        if length > MAX_NAME || state > MAX_STATE {
            return false;
        }
    }
    state == 0 || state + 5 * text.matches("#{").count() <= MAX_STATE
}

/// The shell saves the name of each heredoc that is open, with seven bytes more. Those of one line
/// are open at once, and so are those that never end.
pub(super) fn shell(text: &str) -> bool {
    const MAX_STATE: usize = 900;
    let (mut open, mut state) = (Vec::new(), 0);
    for line in text.lines() {
        if let Some((_, size)) = open.pop_if(|(name, _)| *name == line.trim()) {
            state -= size;
        }
        for rest in line.split("<<").skip(1).filter(|rest| !rest.starts_with('<')) {
            let rest = rest.trim_start_matches(['-', ' ', '\t']);
            let name = match rest.chars().next() {
                Some(quote @ ('\'' | '"')) => rest[1..].split(quote).next(),
                _ => rest.split_ascii_whitespace().next(),
            };
            let name = name.unwrap_or("");
            open.push((
                name.trim_start_matches('\\').trim_end_matches([';', ')']),
                name.len() + 12,
            ));
            state += name.len() + 12;
            if state > MAX_STATE {
                return false;
            }
        }
    }
    true
}

/// HCL saves eight bytes for each open string or interpolation, and a heredoc's name.
pub(super) fn hcl(text: &str) -> bool {
    const MAX_DEPTH: usize = 20;
    let mut depth = 0_usize;
    let is_shallow = text.bytes().all(|byte| {
        depth = (depth + usize::from(byte == b'{')).saturating_sub(usize::from(byte == b'}'));
        depth <= MAX_DEPTH
    });
    is_shallow
        && text
            .split("<<")
            .skip(1)
            .all(|rest| rest.bytes().take_while(|&it| is_word(it) || it == b'-').count() < 30)
}
