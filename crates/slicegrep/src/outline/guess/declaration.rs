//! Definitions without a keyword, which must be told from calls and assignments.

use std::ops::Range;

use super::{Form, Guess, Lead, Word, classify, is_statement};
use crate::outline::Kind;
use crate::outline::scan::{Scan, is_upper_case};

/// A longer run of words is a sentence.
const MAX_WORDS: usize = 6;

/// Some words of a type, perhaps none, then a name.
pub(super) fn declaration(mut scan: Scan, lead: Lead) -> Option<Guess> {
    for words in 0..MAX_WORDS {
        let (start, mut dotted) = (scan.at, false);
        let mut owner = start..start;
        let name = loop {
            let from = scan.at;
            scan.eat("~");
            scan.word()?;
            if &scan.line[from..scan.at] == b"operator" {
                _ = scan.eat("()") || scan.skip(|byte| b"+-*/%^&|~!=<>[]".contains(&byte));
            }
            let name = from..scan.at;
            scan.group(b'<', b'>');
            if scan.eat(".") {
                dotted = true;
            } else if !scan.eat("::") {
                break name;
            }
            owner.end = name.end;
        };
        let word = &scan.line[name.clone()];
        while scan.eat("[]") || scan.eat("?") {}
        let spaced = scan.spaces();
        if words > 0 && spaced && classify(word) == Word::Control {
            return None;
        }
        let form = if words > 0 { Form::Typed } else { Form::Assigned };
        let mut guess = Guess { owner, ..Guess::new(name, Kind::Value, form) };
        match scan.rest() {
            [b'(', ..] if dotted || is_statement(word) => return None,
            [b'(', ..] => return function(scan, guess, spaced, lead),
            [b'=', b'=' | b'~', ..] => return None,
            [b'=', b'>', ..] | [b'{' | b';', ..] => {
                guess.likely = lead.modified;
                return (words > 0 && !dotted).then_some(guess);
            }
            // Haskell's `name :: Type`.
            [b':', b':', b' ', ..] if !lead.indented && words == 0 => {
                return Some(Guess::new(guess.name, Kind::Function, Form::Keyword));
            }
            [b'=' | b':', ..] | [b'<', b'-', ..] => return assigned(scan, guess, dotted, lead),
            [b'[', ..] if words > 0 => return assigned(scan, guess, dotted, lead),
            [b'*' | b'&', ..] => {
                scan.skip(|byte| byte == b'*' || byte == b'&');
                if scan.spaces() && spaced && lead.indented {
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
fn function(scan: Scan, mut guess: Guess, spaced: bool, lead: Lead) -> Option<Guess> {
    let typed = guess.form == Form::Typed;
    let first = scan.rest()[1..].trim_ascii_start().first().copied();
    if matches!(first, Some(b'"' | b'\'' | b'0'..=b'9' | b'*' | b'&')) && !scan.before_body() {
        return None;
    }
    if !typed && !lead.indented && scan.before_body() {
        guess.name = macro_argument(scan, &guess.name).unwrap_or(guess.name);
    }
    guess.kind = Kind::Function;
    guess.form = if typed { Form::Typed } else { Form::Bare };
    let empty = matches!(first, None | Some(b')'));
    guess.likely = lead.modified
        || scan.before_body()
        || match (typed, lead.indented) {
            (true, false) if !spaced => true,
            (true, _) if spaced => b",;{".contains(&scan.last()) && scan.at_parameters(),
            (true, _) => empty || scan.at_parameters(),
            (false, false) => scan.at_parameters() || (empty && !guess.owner.is_empty()),
            (false, true) => scan.last() != b';' && !spaced && scan.at_parameters(),
        };
    Some(guess)
}

/// The name in `TEST(Suite, name) {` or `SYSCALL(name, int) {`.
fn macro_argument(mut scan: Scan, name: &Range<usize>) -> Option<Range<usize>> {
    let name = &scan.line[name.clone()];
    (is_upper_case(name) && scan.eat("(")).then_some(())?;
    let first = scan.word().filter(|_| matches!(scan.peek(), b',' | b')'))?;
    if name.starts_with(b"TEST") && scan.eat(", ") { scan.word() } else { Some(first) }
}

/// Goes on at the `=`, `:`, `<-` or `[` behind a name.
fn assigned(mut scan: Scan, mut guess: Guess, dotted: bool, lead: Lead) -> Option<Guess> {
    let name = &scan.line[guess.name.clone()];
    let mut value = Scan { at: scan.at + 1, ..scan };
    let property = scan.peek() == b':' && !value.eat("=");
    if property && guess.form == Form::Typed {
        return None;
    }
    value.eat("-");
    // A lone `(` more often wraps a long value than opens parameters.
    if value.at_function() && (value.last() != b'(' || value.rest().starts_with(b" async")) {
        guess.kind = Kind::Function;
        guess.likely = !lead.indented || scan.last() == b'{' || dotted;
        return Some(guess);
    }
    let given = scan.eat("<-") || scan.assignment();
    guess.likely = lead.modified || (given && (!lead.indented || is_upper_case(name)));
    (!dotted && (given || lead.modified)).then_some(guess)
}
