//! Definitions without a keyword, which must be told from calls and assignments.

use std::ops::Range;

use super::{Guess, Lead, Shape, Word, classify, is_statement};
use crate::syntax::outline::Kind;
use crate::syntax::outline::line_classifier::cursor::{Cursor, is_upper_case};

/// A longer run of words is a sentence.
const MAX_WORDS: usize = 6;

/// Some words of a type, perhaps none, then a name.
pub(super) fn declaration(mut cursor: Cursor, lead: Lead) -> Option<Guess> {
    for words in 0..MAX_WORDS {
        let (start, mut dotted) = (cursor.at, false);
        let mut owner = start..start;
        let name = loop {
            let from = cursor.at;
            cursor.eat("~");
            cursor.word()?;
            if &cursor.line[from..cursor.at] == b"operator" {
                _ = cursor.eat("()") || cursor.skip(|byte| b"+-*/%^&|~!=<>[]".contains(&byte));
            }
            let name = from..cursor.at;
            cursor.group(b'<', b'>');
            if cursor.eat(".") {
                dotted = true;
            } else if !cursor.eat("::") {
                break name;
            }
            owner.end = name.end;
        };
        let word = &cursor.line[name.clone()];
        while cursor.eat("[]") || cursor.eat("?") {}
        let spaced = cursor.spaces();
        if words > 0 && spaced && classify(word) == Word::Control {
            return None;
        }
        let shape = if words > 0 { Shape::Typed } else { Shape::Assigned };
        let mut guess = Guess { owner, ..Guess::new(name, Kind::Value, shape) };
        match cursor.rest() {
            [b'(', ..] if dotted || is_statement(word) => return None,
            [b'(', ..] => return function(cursor, guess, spaced, lead),
            [b'=', b'=' | b'~', ..] => return None,
            [b'=', b'>', ..] | [b'{' | b';', ..] => {
                guess.likely = lead.modified;
                return (words > 0 && !dotted).then_some(guess);
            }
            // Haskell's `name :: Type`.
            [b':', b':', b' ', ..] if !lead.indented && words == 0 => {
                return Some(Guess::new(guess.name, Kind::Function, Shape::Keyword));
            }
            [b'=' | b':', ..] | [b'<', b'-', ..] => return assigned(cursor, guess, dotted, lead),
            [b'[', ..] if words > 0 => return assigned(cursor, guess, dotted, lead),
            [b'*' | b'&', ..] => {
                cursor.skip(|byte| byte == b'*' || byte == b'&');
                if cursor.spaces() && spaced && lead.indented {
                    return None;
                }
            }
            _ if spaced => {}
            _ => return None,
        }
    }
    None
}

/// Goes on at the `(` behind a name.
fn function(cursor: Cursor, mut guess: Guess, spaced: bool, lead: Lead) -> Option<Guess> {
    let typed = guess.shape == Shape::Typed;
    let first = cursor.rest()[1..].trim_ascii_start().first().copied();
    if matches!(first, Some(b'"' | b'\'' | b'0'..=b'9' | b'*' | b'&')) && !cursor.before_body() {
        return None;
    }
    if !typed && !lead.indented && cursor.before_body() {
        guess.name = macro_argument(cursor, &guess.name).unwrap_or(guess.name);
    }
    guess.kind = Kind::Function;
    guess.shape = if typed { Shape::Typed } else { Shape::Bare };
    let empty = matches!(first, None | Some(b')'));
    guess.likely = lead.modified
        || cursor.before_body()
        || match (typed, lead.indented) {
            (true, false) if !spaced => true,
            (true, _) if spaced => b",;{".contains(&cursor.last()) && cursor.at_parameters(),
            (true, _) => empty || cursor.at_parameters(),
            (false, false) => cursor.at_parameters() || (empty && !guess.owner.is_empty()),
            (false, true) => cursor.last() != b';' && !spaced && cursor.at_parameters(),
        };
    Some(guess)
}

/// The name in `TEST(Suite, name) {` or `SYSCALL(name, int) {`.
fn macro_argument(mut cursor: Cursor, name: &Range<usize>) -> Option<Range<usize>> {
    let name = &cursor.line[name.clone()];
    (is_upper_case(name) && cursor.eat("(")).then_some(())?;
    let first = cursor.word().filter(|_| matches!(cursor.peek(), b',' | b')'))?;
    if name.starts_with(b"TEST") && cursor.eat(", ") { cursor.word() } else { Some(first) }
}

/// Goes on at the `=`, `:`, `<-` or `[` behind a name.
fn assigned(mut cursor: Cursor, mut guess: Guess, dotted: bool, lead: Lead) -> Option<Guess> {
    let name = &cursor.line[guess.name.clone()];
    let mut value = Cursor { at: cursor.at + 1, ..cursor };
    let property = cursor.peek() == b':' && !value.eat("=");
    if property && guess.shape == Shape::Typed {
        return None;
    }
    value.eat("-");
    // A lone `(` more often wraps a long value than opens parameters.
    if value.at_function() && (value.last() != b'(' || value.rest().starts_with(b" async")) {
        guess.kind = Kind::Function;
        guess.likely = !lead.indented || cursor.last() == b'{' || dotted;
        return Some(guess);
    }
    let given = cursor.eat("<-") || cursor.assignment();
    guess.likely = lead.modified || (given && (!lead.indented || is_upper_case(name)));
    (!dotted && (given || lead.modified)).then_some(guess)
}
