//! A position in one line of code, and the shapes that can be recognised from it.

use std::ops::Range;

/// All of a character beyond ASCII counts, so a word never ends inside one.
pub(crate) fn is_word(byte: u8) -> bool {
    const WORD: [bool; 256] = {
        let mut table = [true; 256];
        let mut byte = 0u8;
        while byte < 128 {
            table[byte as usize] = byte.is_ascii_alphanumeric() || byte == b'_' || byte == b'$';
            byte += 1;
        }
        table
    };
    WORD[usize::from(byte)]
}

/// Whether `name` is written like a constant. Shorter capitals are mostly mathematics.
pub(crate) fn is_constant(name: &[u8]) -> bool {
    name.len() > 2 && is_upper_case(name)
}

pub(crate) fn is_upper_case(name: &[u8]) -> bool {
    !name.iter().any(u8::is_ascii_lowercase) && name.iter().any(u8::is_ascii_uppercase)
}

#[derive(Clone, Copy)]
pub(crate) struct Cursor<'a> {
    pub line: &'a [u8],
    pub at: usize,
}

impl<'a> Cursor<'a> {
    pub fn rest(self) -> &'a [u8] {
        &self.line[self.at..]
    }

    /// The next byte, or 0 at the end.
    pub fn peek(self) -> u8 {
        self.line.get(self.at).copied().unwrap_or(0)
    }

    pub fn last(self) -> u8 {
        self.line.last().copied().unwrap_or(0)
    }

    pub fn eat(&mut self, text: &str) -> bool {
        let found = self.rest().starts_with(text.as_bytes());
        self.at += if found { text.len() } else { 0 };
        found
    }

    /// Passes the bytes that are `wanted`, and says whether there were any.
    pub fn skip(&mut self, wanted: impl Fn(u8) -> bool) -> bool {
        let count = self.rest().iter().take_while(|&&byte| wanted(byte)).count();
        self.at += count;
        count > 0
    }

    pub fn spaces(&mut self) -> bool {
        self.skip(|byte| byte == b' ' || byte == b'\t')
    }

    pub fn word(&mut self) -> Option<Range<usize>> {
        let start = self.at;
        (!self.peek().is_ascii_digit() && self.skip(is_word)).then_some(start..self.at)
    }

    /// The next word, if one comes next, without passing it.
    pub fn next_word(mut self) -> &'a [u8] {
        self.word().map_or(&[], |word| &self.line[word])
    }

    /// Reads `a.b::c` into its owner and its last word.
    pub fn path(&mut self) -> Option<(Range<usize>, Range<usize>)> {
        let mut name = self.word()?;
        let mut owner = name.start..name.start;
        loop {
            let mut ahead = *self;
            if !ahead.skip(|byte| matches!(byte, b'.' | b':' | b'\\')) {
                return Some((owner, name));
            }
            let Some(next) = ahead.word() else { return Some((owner, name)) };
            (owner.end, name, *self) = (name.end, next, ahead);
        }
    }

    /// Passes a bracketed group, if one begins here and ends on this line.
    pub fn group(&mut self, open: u8, close: u8) -> bool {
        if self.peek() != open {
            return false;
        }
        let mut depth = 0;
        for at in self.at..self.line.len() {
            let byte = self.line[at];
            let arrow = byte == b'>' && matches!(self.line[at - 1], b'-' | b'=');
            depth += i32::from(byte == open) - i32::from(byte == close && !arrow);
            if depth == 0 {
                self.at = at + 1;
                return true;
            }
        }
        false
    }

    /// At a `(`: whether parameters follow rather than arguments.
    pub fn at_parameters(mut self) -> bool {
        self.at += 1;
        self.spaces();
        let first = self.next_word();
        if self.path().is_none() {
            return self.peek() == b'@';
        }
        let spaced = self.spaces();
        match self.rest() {
            _ if matches!(first, b"new" | b"await" | b"not" | b"lambda" | b"function") => false,
            _ if matches!(first, b"ref" | b"match" | b"typeof") => false,
            [b')', ..] => first == b"void",
            [b'i', b'n', b')' | b',', ..] => true,
            [b'*' | b'&', next, ..] => !(next.is_ascii_digit() || (spaced && *next == b' ')),
            [b'<', ..] | [b'[', b']', ..] | [b'.', b'.', b'.', ..] => !spaced,
            _ => !matches!(self.next_word(), b"" | b"for" | b"in" | b"if" | b"is" | b"and" | b"or"),
        }
    }

    /// At a `(`: whether a body or a return type stands behind the parameters, on this line.
    pub fn before_body(mut self) -> bool {
        if !self.group(b'(', b')') {
            return false;
        }
        let spaced = self.spaces();
        match self.peek() {
            b'{' => true,
            b':' => matches!(self.last(), b'{' | b'}') || (!spaced && self.last() == b';'),
            _ => self.last() == b'{' && matches!(self.next_word(), b"const" | b"throws" | b"async"),
        }
    }

    /// Whether a function literal begins here.
    pub fn at_function(mut self) -> bool {
        self.spaces();
        self.eat("async ");
        if self.next_word() == b"function" {
            return self.rest().contains(&b'(');
        }
        self.group(b'<', b'>');
        if self.rest() == b"(" || self.rest() == b"({" {
            return true;
        }
        let listed = self.group(b'(', b')');
        if !listed && self.word().is_none() {
            return false;
        }
        self.spaces();
        self.eat("=>") || (listed && self.eat(":") && self.rest().windows(2).any(|w| w == b"=>"))
    }

    /// Passes a type annotation and the `=` behind it, if this line has one.
    pub fn assignment(&mut self) -> bool {
        let rest = self.rest();
        let alone = |at: &usize| {
            !matches!(rest.get(at + 1), Some(b'=' | b'>'))
                && !matches!(rest[..*at].last(), Some(b'=' | b'!' | b'<'))
        };
        memchr::memchr_iter(b'=', rest).find(alone).map(|at| self.at += at + 1).is_some()
    }
}
