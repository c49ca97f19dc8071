//! What one line defines, judged without its neighbours and without knowing its language.

pub(super) mod cursor;
mod declaration;
mod keyword;

use std::ops::Range;

use self::declaration::declaration;
use self::keyword::{after_keyword, alias, create, typedef};
use super::Kind;
use crate::syntax::outline::line_classifier::cursor::{Cursor, is_upper_case, is_word};

/// In bytes. No more of a line is read.
const MAX_LINE: usize = 400;

pub(super) struct Guess {
    pub name: Range<usize>,
    pub owner: Range<usize>,
    pub kind: Kind,
    pub shape: Shape,
    /// The line alone makes it probable. Otherwise only its surroundings can tell.
    pub likely: bool,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Shape {
    /// `def name`, `let name`
    Keyword,
    /// `int name(`, `int name =`
    Typed,
    /// `name(`, `async name(`
    Bare,
    /// `name =`
    Assigned,
    /// The `} name;` that ends a `typedef`.
    Closing,
}

#[derive(Clone, Copy, PartialEq)]
enum Word {
    /// Begins a statement or joins expressions.
    Control,
    Modifier,
    Defines(Kind),
    Typedef,
    Using,
    Create,
    Other,
}

#[rustfmt::skip]
fn classify(word: &[u8]) -> Word {
    match word {
        b"return" | b"if" | b"else" | b"elif" | b"elsif" | b"elseif" | b"for" | b"foreach"
        | b"while" | b"until" | b"unless" | b"switch" | b"when" | b"do" | b"try" | b"catch"
        | b"except" | b"with" | b"throw" | b"throws" | b"raise" | b"new" | b"delete" | b"await"
        | b"yield" | b"assert" | b"import" | b"from" | b"goto" | b"defer" | b"go" | b"in" | b"is"
        | b"not" | b"and" | b"or" | b"as" | b"of" | b"the" | b"to" | b"sizeof" | b"typeof"
        | b"instanceof" | b"echo" | b"del" | b"match" | b"lambda" | b"use" | b"package" | b"crate"
        | b"extends" | b"implements" | b"co_return" | b"co_await" => Word::Control,
        b"pub" | b"public" | b"private" | b"protected" | b"internal" | b"fileprivate" | b"export"
        | b"default" | b"declare" | b"async" | b"unsafe" | b"extern" | b"inline" | b"abstract"
        | b"final" | b"sealed" | b"open" | b"override" | b"virtual" | b"partial" | b"readonly"
        | b"suspend" | b"data" | b"case" | b"implicit" | b"lazy" | b"lateinit" | b"mutating"
        | b"local" | b"constexpr" | b"explicit" | b"synchronized" | b"companion" | b"inner"
        | b"annotation" | b"infix" | b"operator" | b"convenience" | b"required" | b"mutable"
        | b"template" | b"get" | b"set" | b"actual" | b"expect" | b"tailrec" | b"external"
        | b"nonisolated" | b"indirect" | b"weak" | b"unowned" => Word::Modifier,
        b"def" | b"defp" | b"fn" | b"func" | b"function" | b"fun" | b"sub" | b"proc" | b"cdef"
        | b"cpdef" | b"rpc" => Word::Defines(Kind::Function),
        b"class" | b"struct" | b"enum" | b"union" | b"trait" | b"interface" | b"type" | b"record"
        | b"object" | b"protocol" | b"actor" | b"typealias" | b"newtype" | b"message"
        | b"service" | b"contract" | b"mixin" | b"defprotocol" => Word::Defines(Kind::Type),
        b"module" | b"mod" | b"namespace" | b"defmodule" => Word::Defines(Kind::Module),
        b"const" | b"static" | b"let" | b"var" | b"val" | b"our" => Word::Defines(Kind::Value),
        b"macro_rules" | b"defmacro" | b"defmacrop" | b"macro" => Word::Defines(Kind::Macro),
        b"impl" | b"extension" | b"defimpl" => Word::Defines(Kind::Block),
        b"typedef" => Word::Typedef,
        b"using" => Word::Using,
        b"CREATE" => Word::Create,
        _ => Word::Other,
    }
}

impl Guess {
    fn new(name: Range<usize>, kind: Kind, shape: Shape) -> Guess {
        Guess { owner: 0..0, name, kind, shape, likely: kind != Kind::Block }
    }
}

/// What stands before the words that matter.
#[derive(Clone, Copy)]
struct Lead {
    indented: bool,
    modified: bool,
}

pub(super) fn guess(line: &str) -> Option<Guess> {
    let line = line.as_bytes().trim_ascii_end();
    let indent = line.len() - line.trim_ascii_start().len();
    let mut cursor = Cursor { line, at: indent };
    if line.len() > indent + MAX_LINE {
        // A word is cut whole, lest a name end inside a character.
        let end = line[..indent + MAX_LINE].iter().rposition(|&byte| !is_word(byte))?;
        cursor.line = &line[..end.max(indent)];
    }
    let mut lead = Lead { indented: indent > 0, modified: false };
    // Java's `<T> T name(`.
    if cursor.rest().get(1).is_some_and(u8::is_ascii_uppercase) && cursor.group(b'<', b'>') {
        cursor.spaces().then_some(())?;
    }
    if !is_word(cursor.peek()) && !matches!(cursor.peek(), b'@' | b'~') {
        return after_punctuation(cursor, lead);
    }
    loop {
        while cursor.eat("@") && cursor.next_word() != b"interface" {
            cursor.path()?;
            cursor.group(b'(', b')');
            cursor.spaces();
        }
        let mut after = cursor;
        after.eat("~");
        let word = &line[after.word()?];
        let class = classify(word);
        if matches!(word, b"pub" | b"private") {
            after.group(b'(', b')');
        }
        let spaced = after.spaces();
        match class {
            Word::Control if spaced || is_statement(word) => return None,
            Word::Modifier if (spaced && after.peek() != b'=') || word == b"template" => {}
            Word::Defines(kind) => match after_keyword(after, word, kind, lead) {
                Some(guess) => return Some(guess),
                None if word == b"static" && spaced => {}
                None if spaced && matches!(classify(after.next_word()), Word::Defines(_)) => {}
                None if matches!(word, b"const" | b"struct" | b"enum" | b"union" | b"object") => {
                    return declaration(cursor, lead);
                }
                None if is_word(after.peek()) || word.starts_with(b"f") => return None,
                None => return declaration(cursor, lead),
            },
            Word::Typedef => return typedef(after),
            Word::Using => return alias(after),
            Word::Create => return create(after),
            _ => return declaration(cursor, lead),
        }
        after.group(b'<', b'>');
        after.eat("\"C\"");
        after.spaces();
        lead.modified |= !matches!(word, b"case" | b"local");
        cursor = after;
    }
}

/// Whether `word(` is a statement. Other control words make good names of methods.
pub(crate) fn is_statement(word: &[u8]) -> bool {
    matches!(word, b"if" | b"for" | b"foreach" | b"while" | b"switch" | b"return" | b"catch")
}

fn after_punctuation(mut cursor: Cursor, lead: Lead) -> Option<Guess> {
    let first = cursor.peek();
    if !(first == b'#' || (!lead.indented && matches!(first, b'}' | b'-' | b'+' | b'('))) {
        return None;
    }
    cursor.at += 1;
    let spaced = cursor.spaces();
    match first {
        b'#' if cursor.eat("define") && cursor.spaces() => {
            let name = cursor.word()?;
            // `# define the rest` is a comment.
            let word = &cursor.line[name.clone()];
            let likely =
                !spaced || cursor.peek() == b'(' || is_upper_case(word) || word.contains(&b'_');
            Some(Guess { likely, ..Guess::new(name, Kind::Macro, Shape::Keyword) })
        }
        b'}' => {
            let name = cursor.word()?;
            matches!(cursor.peek(), b';' | b',')
                .then(|| Guess::new(name, Kind::Type, Shape::Closing))
        }
        // An Objective-C method, and Lisp.
        b'-' | b'+' if cursor.group(b'(', b')') => {
            Some(Guess::new(cursor.word()?, Kind::Function, Shape::Keyword))
        }
        b'(' if cursor.eat("def") => {
            cursor.skip(|byte| byte.is_ascii_lowercase() || byte == b'-');
            cursor.spaces().then_some(())?;
            let start = cursor.at;
            let named = cursor.skip(|byte| is_word(byte) || b"-?!*".contains(&byte));
            named.then(|| Guess::new(start..cursor.at, Kind::Function, Shape::Keyword))
        }
        _ => None,
    }
}

/// Where `line` names what it seems to define, judged from this one line in any language.
pub(crate) fn defined_name(line: &str) -> Option<Range<usize>> {
    guess(line).filter(|guess| guess.likely).map(|guess| guess.name)
}

/// Whether the name at `word` could be defined on this line, where no grammar can say: as a key, an
/// attribute's value, or behind a keyword. It errs towards yes.
pub(crate) fn may_define(line: &str, word: Range<usize>) -> bool {
    let (before, after) = (
        line[..word.start].trim_end_matches(['"', '\'', ' ']).trim_start(),
        line[word.end..].trim_start_matches(['"', '\'', ' ', '?']),
    );
    let is_whole =
        !line[..word.start].ends_with(['-', '/', '@']) && !line[word.end..].starts_with(['-', '/']);
    is_whole
        && (after.starts_with([':', '=', '{', '('])
            && !after.starts_with("==")
            && !after.starts_with("::")
            || before.chars().all(|c| c.is_alphabetic() || "[&.".contains(c))
                && !line[..word.start].ends_with('"')
            || before.ends_with("id=")
            || before.ends_with("name=")
            || before.ends_with("name:")
            || before.ends_with("name =")
            || defined_name(line).is_some_and(|name| name.end == word.end))
}
