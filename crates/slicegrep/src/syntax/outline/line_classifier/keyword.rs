//! Definitions that a keyword introduces. Each function begins behind the keyword.

use std::ops::Range;

use super::{Guess, Lead, Shape, Word, classify};
use crate::syntax::outline::Kind;
use crate::syntax::outline::line_classifier::cursor::{Cursor, is_upper_case, is_word};

pub(super) fn after_keyword(
    mut cursor: Cursor,
    keyword: &[u8],
    kind: Kind,
    lead: Lead,
) -> Option<Guess> {
    let mut receiver = None;
    match keyword {
        b"func" if cursor.peek() == b'(' => receiver = Some(go_receiver(&mut cursor)?),
        b"function" => _ = cursor.skip(|byte| byte == b'*' || byte == b'&'),
        b"macro_rules" => _ = cursor.eat("!"),
        b"static" | b"let" => _ = cursor.eat("mut ") || cursor.eat("ref ") || cursor.eat("rec "),
        b"fun" => _ = cursor.group(b'<', b'>'),
        b"impl" => cursor = implemented_type(cursor),
        _ => {}
    }
    cursor.spaces();
    cursor.eat("r#");
    if keyword == b"class" || keyword == b"struct" {
        // `class EXPORT Name {`
        let mut ahead = cursor;
        let word = &cursor.line[ahead.word()?];
        let is_macro = word.contains(&b'_') && is_upper_case(word);
        _ = is_macro && ahead.group(b'(', b')');
        let export = is_upper_case(word) && ahead.spaces();
        let is_name = ahead.peek().is_ascii_uppercase()
            || (is_macro
                && is_word(ahead.peek())
                && !matches!(ahead.next_word(), b"final" | b"extends" | b"implements"));
        if export && is_name && !matches!(cursor.last(), b';' | b',') {
            cursor = ahead;
        }
    }
    let (owner, mut name) =
        if kind == Kind::Value { (0..0, cursor.word()?) } else { cursor.path()? };
    if kind == Kind::Function {
        cursor.skip(|byte| is_word(byte) || matches!(byte, b'?' | b'!' | b'-'));
        if cursor.rest().starts_with(b"=(") {
            cursor.at += 1;
        }
        name.end = cursor.at;
    }
    cursor.spaces();
    let mut guess = Guess::new(name, kind, Shape::Keyword);
    guess.owner = receiver.unwrap_or(owner);
    if kind == Kind::Value {
        return variable(cursor, keyword, guess, lead);
    }
    let fits = match cursor.next_word() {
        _ if kind == Kind::Block && keyword == b"impl" => true,
        b"" => {
            b"\0({<[:=;#".contains(&cursor.peek())
                && !(keyword == b"object" && cursor.last() == b';')
        }
        b"extends" | b"implements" | b"permits" | b"where" | b"final" | b"do" | b"struct"
        | b"interface" | b"constructor" | b"private" | b"internal" => true,
        _ => {
            keyword == b"def"
                || (keyword == b"type" && (!lead.indented || cursor.next_word() == b"func"))
        }
    };
    fits.then_some(guess)
}

/// Passes `(s *Server)` and gives `Server`, if a method's name follows.
fn go_receiver(cursor: &mut Cursor) -> Option<Range<usize>> {
    let mut inside = Cursor { at: cursor.at + 1, ..*cursor };
    cursor.group(b'(', b')').then_some(())?;
    cursor.spaces();
    let mut ahead = *cursor;
    ahead.word().filter(|_| ahead.peek() == b'(')?;
    let first = inside.word();
    inside.skip(|byte| byte == b' ' || byte == b'*');
    inside.word().or(first)
}

/// Moves to the name of the type in `<T> Trait for &'a path::Type<T>`.
fn implemented_type(mut cursor: Cursor) -> Cursor {
    cursor.group(b'<', b'>');
    cursor.at +=
        cursor.rest().windows(5).position(|window| window == b" for ").map_or(0, |at| at + 5);
    cursor.skip(|byte| b" &*[(".contains(&byte));
    if cursor.eat("'") {
        cursor.word();
        cursor.spaces();
    }
    _ = cursor.eat("mut ") || cursor.eat("dyn ");
    let name = cursor.path().map_or(cursor.at, |(_, name)| name.start);
    Cursor { at: name, ..cursor }
}

/// Goes on behind `let name`.
fn variable(mut cursor: Cursor, keyword: &[u8], mut guess: Guess, lead: Lead) -> Option<Guess> {
    let name = &cursor.line[guess.name.clone()];
    let fits = match cursor.rest() {
        [b':', b':', ..] => false,
        [] | [b':' | b'=' | b';' | b',', ..] => true,
        // Go's `var name int` and `const Name int = 1`, but not C's `const int name = 1;`.
        _ if keyword == b"const" => {
            let mut ahead = cursor;
            ahead.path().is_some() && ahead.eat(" = ") && !b";{=(,".contains(&cursor.last())
        }
        _ => keyword != b"static" && !lead.indented,
    };
    if !fits || name == b"_" || (name == b"val" && is_word(cursor.peek())) {
        return None;
    }
    let parameters = keyword == b"let" && is_word(cursor.peek());
    if cursor.assignment() {
        cursor.spaces();
        _ = cursor.eat("extern ") || cursor.eat("packed ");
        if parameters || cursor.at_function() {
            guess.kind = Kind::Function;
        } else if matches!(cursor.next_word(), b"struct" | b"enum" | b"union" | b"class") {
            guess.kind = Kind::Type;
        }
    }
    guess.likely =
        !lead.indented || lead.modified || guess.kind != Kind::Value || is_upper_case(name);
    Some(guess)
}

pub(super) fn typedef(mut cursor: Cursor) -> Option<Guess> {
    let mut name = None;
    loop {
        cursor.skip(|byte| b" \t*&:".contains(&byte));
        cursor.group(b'<', b'>');
        if cursor.peek() == b'(' {
            // `(*name)(int)`, `(WINAPI *name)(int)`
            let mut ahead = cursor;
            let pointer = ahead.group(b'(', b')') && {
                _ = ahead.spaces();
                ahead.peek() == b'('
            };
            if !pointer && !cursor.rest().starts_with(b"(*") && cursor.last() != b')' {
                break;
            }
            cursor.at += 1;
        } else if let Some(word) = cursor.word() {
            name = Some(word);
        } else if !b" \t*&:".contains(&cursor.peek()) {
            break;
        }
    }
    let name = name?;
    // An anonymous type keeps its keyword for a name until its closing line is known.
    let likely = classify(&cursor.line[name.clone()]) != Word::Defines(Kind::Type);
    Some(Guess { likely, ..Guess::new(name, Kind::Type, Shape::Keyword) })
}

/// `using Name = ` in C++.
pub(super) fn alias(mut cursor: Cursor) -> Option<Guess> {
    let name = cursor.word()?;
    cursor.eat(" =").then(|| Guess::new(name, Kind::Type, Shape::Keyword))
}

/// SQL's `CREATE OR REPLACE FUNCTION name`.
pub(super) fn create(mut cursor: Cursor) -> Option<Guess> {
    _ = cursor.eat("OR REPLACE ") || cursor.eat("UNIQUE ");
    let kind = match &cursor.line[cursor.word()?] {
        b"FUNCTION" | b"PROCEDURE" | b"TRIGGER" => Kind::Function,
        b"TABLE" | b"VIEW" | b"TYPE" | b"INDEX" => Kind::Type,
        _ => return None,
    };
    cursor.eat(" IF NOT EXISTS");
    cursor.skip(|byte| b" \"`".contains(&byte));
    let (owner, name) = cursor.path()?;
    Some(Guess { owner, ..Guess::new(name, kind, Shape::Keyword) })
}
