//! SQL's `CREATE` statements, each to its true end.
//!
//! The one grammar at hand fails on the procedures of MySQL and SQL Server, while a statement's
//! end follows from a few tokens in every dialect.

use std::ops::Range;

use super::Language;
use crate::span::Span;
use crate::syntax::outline::{LineClass, RawDefinition, RawOutline};
use crate::syntax::{Kind, Syntax};
use crate::text::lines;

pub(super) static LANGUAGES: [Language; 1] = [Language::code("sql", Syntax::Custom(raw_outline))];

/// A word, a quoted name or string, or one other character.
#[derive(Clone, Copy)]
struct Token<'a> {
    start: usize,
    text: &'a str,
}

fn raw_outline(text: &str) -> RawOutline<'_> {
    let starts: Vec<usize> = lines(text).map(|(start, _)| start).collect();
    let line_of = |at: usize| starts.partition_point(|&start| start <= at) - 1;
    let mut outline = RawOutline::plain(text);
    let mut tokens = Vec::new();
    for range in lex(text) {
        let token = &text[range.clone()];
        let class = if token.starts_with("--") || token.starts_with("/*") {
            LineClass::Comment
        } else {
            LineClass::Code
        };
        outline.classes[line_of(range.start)..=line_of(range.end - 1)]
            .iter_mut()
            .for_each(|known| *known = class.max(*known));
        tokens.extend(
            (class == LineClass::Code).then_some(Token { start: range.start, text: token }),
        );
    }
    let mut define = |kind, Token { start: at, text: name }: Token<'_>, tokens: &[Token]| {
        let (first, last) = (tokens[0], tokens[tokens.len() - 1]);
        let bytes = first.start..last.start + last.text.len();
        let name = text[at..at + name.len()].trim_matches(['"', '`', '[', ']']);
        let span = Span::new(line_of(bytes.start), line_of(bytes.end - 1) + 1);
        outline
            .definitions
            .push(RawDefinition { span, ..RawDefinition::new(name, kind, line_of(at), bytes) });
    };
    let (mut rest, has_batches) = (&tokens[..], tokens.iter().any(|token| is_go(text, token)));
    while !rest.is_empty() {
        let created = created(rest);
        let is_routine = created.is_some_and(|(kind, _)| kind == Kind::Function);
        let statement;
        (statement, rest) = rest.split_at(length(text, rest, is_routine, has_batches));
        if let Some((kind, name)) = created.filter(|&(_, name)| name < statement.len()) {
            define(kind, statement[name], statement);
            if statement[..name].iter().any(|token| is(token, &["table"])) {
                columns(&statement[name + 1..])
                    .for_each(|column| define(Kind::Value, column[0], column));
            }
        }
    }
    outline
}

fn is(token: &Token, words: &[&str]) -> bool {
    words.iter().any(|word| token.text.eq_ignore_ascii_case(word))
}

/// SQL Server's line that ends a batch.
fn is_go(text: &str, token: &Token) -> bool {
    is(token, &["go"])
        && text[..token.start].ends_with('\n')
        && text[token.start + 2..].lines().next().is_none_or(|rest| rest.trim().is_empty())
}

/// What the statement at the start of `tokens` creates, and the position of its name.
fn created(tokens: &[Token]) -> Option<(Kind, usize)> {
    const ROUTINES: &[&str] = &["function", "procedure", "proc", "trigger", "aggregate", "macro"];
    const OTHERS: &[&str] = &[
        "table", "view", "type", "index", "sequence", "schema", "domain", "policy", "role",
        "package",
    ];
    is(&tokens[0], &["create"]).then_some(())?;
    let keyword =
        tokens.iter().take(12).position(|token| is(token, ROUTINES) || is(token, OTHERS))?;
    let mut name = keyword + 1;
    while is(tokens.get(name)?, &["if", "not", "exists", "concurrently", "body"]) {
        name += 1;
    }
    while tokens.get(name + 1).is_some_and(|token| token.text == ".") {
        name += 2;
    }
    let kind = if is(&tokens[keyword], ROUTINES) { Kind::Function } else { Kind::Type };
    (!is(tokens.get(name)?, &["on", "("])).then_some((kind, name))
}

/// A routine's body has semicolons of its own: inside its blocks, or up to the end of its batch.
fn length(text: &str, tokens: &[Token], is_routine: bool, has_batches: bool) -> usize {
    let (mut depth, mut has_ended_block) = (0_usize, false);
    for (at, token) in tokens.iter().enumerate() {
        let opens_line = || text[..token.start].ends_with('\n');
        if is_go(text, token)
            || (at > 0
                && depth == 0
                && is(token, &["create", "delimiter"])
                && opens_line()
                && !(is_routine && has_batches))
        {
            return at.max(1);
        } else if is_routine && is(token, &["begin", "case"]) && !is(&tokens[at - 1], &["end"]) {
            depth += usize::from(
                !tokens.get(at + 1).is_some_and(|token| is(token, &["tran", "transaction", ";"])),
            );
        } else if is_routine && is(token, &["end"]) {
            let ends_other = tokens
                .get(at + 1)
                .is_some_and(|token| is(token, &["if", "loop", "while", "repeat"]));
            (depth, has_ended_block) = (depth.saturating_sub(usize::from(!ends_other)), true);
        } else if token.text == ";" && depth == 0 && !(is_routine && has_batches) {
            // Oracle declares variables between `IS` and `BEGIN`.
            let declares = is_routine
                && !has_ended_block
                && at < 400
                && tokens[..at].windows(2).any(|pair| {
                    is(&pair[0], &["is", "declare"]) && !is(&pair[1], &["null", "not"])
                });
            if !declares {
                return at + 1;
            }
        }
    }
    tokens.len()
}

fn columns<'a, 't>(tokens: &'a [Token<'t>]) -> impl Iterator<Item = &'a [Token<'t>]> {
    const CONSTRAINTS: &[&str] =
        &["constraint", "primary", "foreign", "unique", "check", "key", "index", "like", "exclude"];
    let inside = tokens
        .split_first()
        .filter(|(first, _)| first.text == "(")
        .map_or(&[][..], |(_, rest)| rest);
    let mut depth = 0;
    let ends_column = move |token: &Token| {
        depth += i32::from(token.text == "(" && depth >= 0) - i32::from(token.text == ")");
        depth < 0 || (depth == 0 && token.text == ",")
    };
    inside.split(ends_column).filter(|column| column.len() > 1 && !is(&column[0], CONSTRAINTS))
}

fn lex(text: &str) -> impl Iterator<Item = Range<usize>> {
    let mut at = 0;
    std::iter::from_fn(move || {
        at += text[at..].find(|c: char| !c.is_whitespace())?;
        let rest = &text[at..];
        let through = |from: usize, close: &str| {
            rest[from..].find(close).map_or(rest.len(), |length| from + length + close.len())
        };
        let word = |from: usize| {
            from + rest[from..]
                .find(|c: char| !c.is_alphanumeric() && c != '_')
                .unwrap_or(rest.len() - from)
        };
        let length = match rest.as_bytes() {
            [b'-', b'-', ..] => rest.find('\n').unwrap_or(rest.len()),
            [b'/', b'*', ..] => through(2, "*/"),
            [b'\'' | b'"' | b'`', ..] => through(1, &rest[..1]),
            [b'[', next, ..] if next.is_ascii_alphabetic() => through(1, "]"),
            // MySQL's `DELIMITER $$` and `END$$` open no string.
            [b'$', ..]
                if rest[word(1)..].starts_with('$')
                    && !["delimiter", "end"].iter().any(|word| {
                        let before = text[..at].trim_end().as_bytes();
                        before[before.len().saturating_sub(word.len())..]
                            .eq_ignore_ascii_case(word.as_bytes())
                    }) =>
            {
                through(word(1) + 1, &rest[..=word(1)])
            }
            [b'$', b'$', ..] => 2,
            _ => word(0).max(rest.chars().next()?.len_utf8()),
        };
        at += length;
        Some(at - length..at)
    })
}
