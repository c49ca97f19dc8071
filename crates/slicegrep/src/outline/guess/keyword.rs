//! Definitions that a keyword introduces. Each function begins behind the keyword.

use std::ops::Range;

use super::{Form, Guess, Lead, Word, classify};
use crate::outline::Kind;
use crate::outline::scan::{Scan, is_upper_case, is_word};

pub(super) fn after_keyword(
    mut scan: Scan,
    keyword: &[u8],
    kind: Kind,
    lead: Lead,
) -> Option<Guess> {
    let mut receiver = None;
    match keyword {
        b"func" if scan.peek() == b'(' => receiver = Some(go_receiver(&mut scan)?),
        b"function" => _ = scan.skip(|byte| byte == b'*' || byte == b'&'),
        b"macro_rules" => _ = scan.eat("!"),
        b"static" | b"let" => _ = scan.eat("mut ") || scan.eat("ref ") || scan.eat("rec "),
        b"fun" => _ = scan.group(b'<', b'>'),
        b"impl" => scan = implemented_type(scan),
        _ => {}
    }
    scan.spaces();
    scan.eat("r#");
    if keyword == b"class" || keyword == b"struct" {
        // `class EXPORT Name {`
        let mut ahead = scan;
        let word = &scan.line[ahead.word()?];
        let is_macro = word.contains(&b'_') && is_upper_case(word);
        _ = is_macro && ahead.group(b'(', b')');
        let export = is_upper_case(word) && ahead.spaces();
        let is_name = ahead.peek().is_ascii_uppercase()
            || (is_macro
                && is_word(ahead.peek())
                && !matches!(ahead.next_word(), b"final" | b"extends" | b"implements"));
        if export && is_name && !matches!(scan.last(), b';' | b',') {
            scan = ahead;
        }
    }
    let (owner, mut name) = if kind == Kind::Value { (0..0, scan.word()?) } else { scan.path()? };
    if kind == Kind::Function {
        scan.skip(|byte| is_word(byte) || matches!(byte, b'?' | b'!' | b'-'));
        if scan.rest().starts_with(b"=(") {
            scan.at += 1;
        }
        name.end = scan.at;
    }
    scan.spaces();
    let mut guess = Guess::new(name, kind, Form::Keyword);
    guess.owner = receiver.unwrap_or(owner);
    if kind == Kind::Value {
        return variable(scan, keyword, guess, lead);
    }
    let fits = match scan.next_word() {
        _ if kind == Kind::Block && keyword == b"impl" => true,
        b"" => {
            b"\0({<[:=;#".contains(&scan.peek()) && !(keyword == b"object" && scan.last() == b';')
        }
        b"extends" | b"implements" | b"permits" | b"where" | b"final" | b"do" | b"struct"
        | b"interface" | b"constructor" | b"private" | b"internal" => true,
        _ => {
            keyword == b"def"
                || (keyword == b"type" && (!lead.indented || scan.next_word() == b"func"))
        }
    };
    fits.then_some(guess)
}

/// Passes `(s *Server)` and gives `Server`, if a method's name follows.
fn go_receiver(scan: &mut Scan) -> Option<Range<usize>> {
    let mut inside = Scan { at: scan.at + 1, ..*scan };
    scan.group(b'(', b')').then_some(())?;
    scan.spaces();
    let mut ahead = *scan;
    ahead.word().filter(|_| ahead.peek() == b'(')?;
    let first = inside.word();
    inside.skip(|byte| byte == b' ' || byte == b'*');
    inside.word().or(first)
}

/// Moves to the name of the type in `<T> Trait for &'a path::Type<T>`.
fn implemented_type(mut scan: Scan) -> Scan {
    scan.group(b'<', b'>');
    scan.at += scan.rest().windows(5).position(|window| window == b" for ").map_or(0, |at| at + 5);
    scan.skip(|byte| b" &*[(".contains(&byte));
    if scan.eat("'") {
        scan.word();
        scan.spaces();
    }
    _ = scan.eat("mut ") || scan.eat("dyn ");
    let name = scan.path().map_or(scan.at, |(_, name)| name.start);
    Scan { at: name, ..scan }
}

/// Goes on behind `let name`.
fn variable(mut scan: Scan, keyword: &[u8], mut guess: Guess, lead: Lead) -> Option<Guess> {
    let name = &scan.line[guess.name.clone()];
    let fits = match scan.rest() {
        [b':', b':', ..] => false,
        [] | [b':' | b'=' | b';' | b',', ..] => true,
        // Go's `var name int` and `const Name int = 1`, but not C's `const int name = 1;`.
        _ if keyword == b"const" => {
            let mut ahead = scan;
            ahead.path().is_some() && ahead.eat(" = ") && !b";{=(,".contains(&scan.last())
        }
        _ => keyword != b"static" && !lead.indented,
    };
    if !fits || name == b"_" || (name == b"val" && is_word(scan.peek())) {
        return None;
    }
    let parameters = keyword == b"let" && is_word(scan.peek());
    if scan.assignment() {
        scan.spaces();
        _ = scan.eat("extern ") || scan.eat("packed ");
        if parameters || scan.at_function() {
            guess.kind = Kind::Function;
        } else if matches!(scan.next_word(), b"struct" | b"enum" | b"union" | b"class") {
            guess.kind = Kind::Type;
        }
    }
    guess.likely =
        !lead.indented || lead.modified || guess.kind != Kind::Value || is_upper_case(name);
    Some(guess)
}

pub(super) fn typedef(mut scan: Scan) -> Option<Guess> {
    let mut name = None;
    loop {
        scan.skip(|byte| b" \t*&:".contains(&byte));
        scan.group(b'<', b'>');
        if scan.peek() == b'(' {
            // `(*name)(int)`, `(WINAPI *name)(int)`
            let mut ahead = scan;
            let pointer = ahead.group(b'(', b')') && {
                _ = ahead.spaces();
                ahead.peek() == b'('
            };
            if !pointer && !scan.rest().starts_with(b"(*") && scan.last() != b')' {
                break;
            }
            scan.at += 1;
        } else if let Some(word) = scan.word() {
            name = Some(word);
        } else if !b" \t*&:".contains(&scan.peek()) {
            break;
        }
    }
    let name = name?;
    // An anonymous type keeps its keyword for a name until its closing line is known.
    let likely = classify(&scan.line[name.clone()]) != Word::Defines(Kind::Type);
    Some(Guess { likely, ..Guess::new(name, Kind::Type, Form::Keyword) })
}

/// `using Name = ` in C++.
pub(super) fn alias(mut scan: Scan) -> Option<Guess> {
    let name = scan.word()?;
    scan.eat(" =").then(|| Guess::new(name, Kind::Type, Form::Keyword))
}

/// SQL's `CREATE OR REPLACE FUNCTION name`.
pub(super) fn create(mut scan: Scan) -> Option<Guess> {
    _ = scan.eat("OR REPLACE ") || scan.eat("UNIQUE ");
    let kind = match &scan.line[scan.word()?] {
        b"FUNCTION" | b"PROCEDURE" | b"TRIGGER" => Kind::Function,
        b"TABLE" | b"VIEW" | b"TYPE" | b"INDEX" => Kind::Type,
        _ => return None,
    };
    scan.eat(" IF NOT EXISTS");
    scan.skip(|byte| b" \"`".contains(&byte));
    let (owner, name) = scan.path()?;
    Some(Guess { owner, ..Guess::new(name, kind, Form::Keyword) })
}
