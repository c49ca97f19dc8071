//! Tells code from comments and strings and pairs brackets, in one pass and for any language.

use crate::syntax::lexicon::{Lexicon, Quote, REGEX};
use crate::syntax::outline::builder::LineClass;
use crate::syntax::outline::line_classifier::cursor::is_word;

/// Brackets nested deeper are forgotten.
const MAX_BRACKETS: usize = 256;

pub(super) struct Line<'a> {
    /// From the first byte of code to the last; empty without any.
    pub code: &'a str,
    /// Where `code` begins in the text.
    pub start: usize,
    pub indent: usize,
    /// `Blank`, `Comment`, `Docstring` or `Code`.
    pub class: LineClass,
    /// Begins inside a string or behind an escaped line break.
    pub continued: bool,
    /// The innermost bracket that is open where the line begins, and the line that opened it.
    pub within: Option<(u8, usize)>,
    /// The line that closes the last of the brackets opened here; this one if none does.
    pub close: usize,
}

struct Bracket {
    byte: u8,
    line: usize,
    /// That of the statement, which may have begun on an earlier line.
    indent: usize,
}

struct Lexer<'a> {
    lexicon: &'a Lexicon,
    /// The bytes that can begin anything of interest.
    special: [bool; 256],
    lines: Vec<Line<'a>>,
    brackets: Vec<Bracket>,
    /// The comment or string that the last line left open.
    quote: Option<(&'a Quote, LineClass)>,
    heredoc: Option<&'a str>,
    directive: bool,
    /// How many comments are open inside the open comment.
    nested: usize,
    /// The indentation of the statement that the last line seems to have left unfinished.
    statement: Option<usize>,
}

pub(super) fn lex<'a>(lexicon: &'a Lexicon, text: &'a str) -> Vec<Line<'a>> {
    let mut special = [false; 256];
    let openers = lexicon.quotes.iter().map(|quote| quote.open.as_bytes()[0]);
    for byte in openers.chain(*b"()[]{}\\'").chain(lexicon.heredocs.then_some(b'<')) {
        special[usize::from(byte)] = true;
    }
    let mut lexer = Lexer {
        lexicon,
        special,
        lines: Vec::with_capacity(text.len() / 32),
        brackets: Vec::new(),
        quote: None,
        heredoc: None,
        directive: false,
        nested: 0,
        statement: None,
    };
    for (start, line) in crate::text::lines(text) {
        let line = lexer.line(start, line);
        lexer.lines.push(line);
    }
    lexer.lines
}

impl<'a> Lexer<'a> {
    fn line(&mut self, start: usize, text: &'a str) -> Line<'a> {
        let body = text.trim_start_matches('\u{feff}').trim_ascii_start();
        let margin = &text.as_bytes()[..text.len() - body.len()];
        let body = body.trim_ascii_end();
        let mut line = Line {
            code: "",
            start: start + margin.len(),
            indent: margin.iter().map(|&b| usize::from(b == b' ') + 8 * usize::from(b == 9)).sum(),
            class: LineClass::Blank,
            continued: self.directive
                || self.lines.last().is_some_and(|above| above.code.ends_with('\\'))
                || self.quote.is_some_and(|(quote, _)| !quote.comment),
            within: None,
            close: self.lines.len(),
        };
        if let Some(word) = self.heredoc {
            let ends = body.trim_end_matches([';', ',', ')']) == word;
            self.heredoc = self.heredoc.filter(|_| !ends);
            return Line { code: body, class: LineClass::Code, continued: true, ..line };
        }
        if self.quote.is_none() && !self.directive {
            self.recover(body, line.indent);
            self.directive = self.lexicon.preprocessor && body.starts_with('#');
        }
        line.within = self.brackets.last().map(|open| (open.byte, open.line));
        self.read(body, &mut line);
        self.directive &= body.ends_with('\\');
        line
    }

    /// Drops brackets that the indentation shows to be stray, as left by `#if` or a misread string.
    fn recover(&mut self, body: &str, indent: usize) {
        if body.starts_with('}') {
            while self.brackets.pop_if(|open| open.indent > indent).is_some() {}
        } else if indent == 0
            && body.starts_with(|c: char| c.is_ascii_alphabetic())
            && !body.ends_with(',')
        {
            while self.brackets.pop_if(|open| open.byte != b'{').is_some() {}
        }
    }

    fn read(&mut self, body: &'a str, line: &mut Line<'a>) {
        let bytes = body.as_bytes();
        let mut at = 0;
        let mut indent = self.statement.map_or(line.indent, |indent| indent.min(line.indent));
        let (mut first, mut last) = (0, bytes.len());
        if let Some((quote, class)) = self.quote.take() {
            at = self.skip(quote, class, bytes, 0).unwrap_or(bytes.len());
            line.class = class;
            first = if class == LineClass::Code { 0 } else { skip_spaces(bytes, at) };
        }
        while let Some(gap) = bytes[at..].iter().position(|&b| self.special[usize::from(b)]) {
            at += gap;
            let Some(quote) = self.opening(bytes, at) else {
                at += self.punctuation(body, at, &mut indent);
                at = at.min(bytes.len());
                continue;
            };
            let class = self.class(quote, bytes, at, line);
            // A quote that its line leaves open was not one.
            let end = self.skip(quote, class, bytes, at + quote.open.len()).unwrap_or(at + 1);
            line.class = line.class.max(class);
            if class == LineClass::Docstring || (class == LineClass::Comment && at == first) {
                first = skip_spaces(bytes, end);
            } else if class == LineClass::Comment && end == bytes.len() {
                last = at;
            }
            at = end;
        }
        line.code = body.get(first..last).unwrap_or("").trim_ascii_end();
        if !line.code.is_empty() {
            line.class = LineClass::Code;
            line.start += first;
            if !self.directive {
                self.statement = (!line.code.ends_with([';', '{', '}', ':'])).then_some(indent);
            }
        }
    }

    fn opening(&self, bytes: &[u8], at: usize) -> Option<&'a Quote> {
        let before = at.checked_sub(1).map(|at| bytes[at]);
        let quote = self.lexicon.quotes.iter().find(|quote| {
            quote.open.as_bytes()[0] == bytes[at]
                && bytes[at..].starts_with(quote.open.as_bytes())
                && (quote.prefix.is_none() || quote.prefix == before)
        });
        match bytes[at] {
            // The shell's `$#` and `${#name}`.
            b'#' if matches!(before, Some(b'$' | b'{')) => None,
            b'=' if at > 0 => None,
            b'/' if quote.is_none() && self.lexicon.javascript => {
                let operator = bytes[..at].trim_ascii_end().last();
                operator.is_none_or(|byte| b"(,=:[!&|?n".contains(byte)).then_some(&REGEX)
            }
            _ => quote,
        }
    }

    fn class(&self, quote: &Quote, bytes: &[u8], at: usize, line: &Line) -> LineClass {
        if quote.comment {
            let inner = matches!(bytes[at..], [b'/', b'/', b'!', ..] | [b'#', b'!', ..]);
            return if inner && at == 0 { LineClass::Docstring } else { LineClass::Comment };
        }
        let docstring = self.lexicon.docstrings
            && quote.multiline
            && matches!(bytes[..at], [] | [b'r' | b'u'])
            && line.within.is_none()
            && !line.continued;
        if docstring { LineClass::Docstring } else { LineClass::Code }
    }

    /// Where the comment or string ends on this line. Remembers one that goes on.
    fn skip(
        &mut self,
        quote: &'a Quote,
        class: LineClass,
        bytes: &[u8],
        mut at: usize,
    ) -> Option<usize> {
        let close = quote.close.as_bytes();
        let Some(&first) = close.first() else { return Some(bytes.len()) };
        let other = if quote.nests { quote.open.as_bytes()[0] } else { b'\\' };
        while let Some(gap) = bytes.get(at..).and_then(|rest| memchr::memchr2(first, other, rest)) {
            at += gap;
            if bytes[at..].starts_with(close) {
                at += close.len();
                let Some(nested) = self.nested.checked_sub(1) else { return Some(at) };
                self.nested = nested;
            } else if quote.nests && bytes[at..].starts_with(quote.open.as_bytes()) {
                at += quote.open.len();
                self.nested += 1;
            } else {
                at += 1 + usize::from(quote.escapes && bytes[at] == b'\\');
            }
        }
        self.quote = quote.multiline.then_some((quote, class));
        quote.multiline.then_some(bytes.len())
    }

    /// Acts on a special byte that opens no comment or string, and says how many bytes to pass.
    fn punctuation(&mut self, body: &'a str, at: usize, indent: &mut usize) -> usize {
        match body.as_bytes()[at..] {
            [b'\\', ..] => return 2,
            [b'\'', b'\\', _, b'\'', ..] => return 4,
            [b'\'', _, b'\'', ..] => return 3,
            [b'<', b'<', ..] => self.heredoc = self.heredoc.or_else(|| heredoc(&body[at + 2..])),
            _ if self.directive => {}
            [byte @ (b'(' | b'[' | b'{'), ..] => {
                if self.brackets.len() == MAX_BRACKETS {
                    self.brackets.clear();
                }
                self.brackets.push(Bracket { byte, line: self.lines.len(), indent: *indent });
            }
            [b')', ..] => self.close(b'(', indent),
            [b']', ..] => self.close(b'[', indent),
            [b'}', ..] => {
                while self.brackets.pop_if(|open| open.byte != b'{').is_some() {}
                self.close(b'{', indent);
            }
            _ => {}
        }
        1
    }

    fn close(&mut self, opener: u8, indent: &mut usize) {
        let Some(open) = self.brackets.pop_if(|open| open.byte == opener) else { return };
        *indent = open.indent.min(*indent);
        let here = self.lines.len();
        if let Some(line) = self.lines.get_mut(open.line) {
            line.close = here;
        }
    }
}

fn skip_spaces(bytes: &[u8], at: usize) -> usize {
    bytes.len() - bytes[at..].trim_ascii_start().len()
}

/// The name of the heredoc behind a `<<`. Only capitals count, or every shift would be one.
fn heredoc(rest: &str) -> Option<&str> {
    let rest = rest.strip_prefix(['<', '~', '-']).unwrap_or(rest);
    let rest = rest.strip_prefix(" '").or(rest.strip_prefix(['\'', '"'])).unwrap_or(rest);
    let rest = rest.strip_prefix(' ').filter(|rest| rest.starts_with("EO")).unwrap_or(rest);
    let word = &rest[..rest.bytes().take_while(|&byte| is_word(byte)).count()];
    let capitals = !word.bytes().any(|byte| byte.is_ascii_lowercase());
    (capitals && word.starts_with(|c: char| c.is_ascii_uppercase())).then_some(word)
}
