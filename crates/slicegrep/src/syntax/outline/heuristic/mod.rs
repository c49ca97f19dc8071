//! An outline from indentation and brackets, for languages and files that no grammar reads.

mod lexer;
mod recognise;

use self::lexer::Line;
use super::Kind;
use crate::syntax::lexicon::{Dollar, Lexicon};
use crate::syntax::outline::builder::{LineClass, MAX_DEPTH, RawDefinition, RawOutline, end_of};
use crate::syntax::outline::line_classifier::cursor::Cursor;
use crate::syntax::outline::line_classifier::guess;

/// A definition that has not ended yet.
struct Open {
    raw: usize,
    indent: usize,
    /// Lines up to this one belong to it however they are indented.
    held: usize,
    /// The indentation of its own members, once one is seen.
    members: Option<usize>,
}

struct Outliner<'a> {
    lexicon: &'a Lexicon,
    text: &'a str,
    lines: Vec<Line<'a>>,
    definitions: Vec<RawDefinition<'a>>,
    open: Vec<Open>,
}

pub(super) fn raw_outline<'a>(lexicon: &'a Lexicon, text: &'a str) -> RawOutline<'a> {
    let lines = lexer::lex(lexicon, text);
    let mut classes: Vec<LineClass> = lines.iter().map(|line| line.class).collect();
    let mut heuristic =
        Outliner { lexicon, text, lines, definitions: Vec::new(), open: Vec::new() };
    // The last line that a definition may end on, and the last of an import or a decorator.
    let (mut last, mut marked) = (0, None);
    for (at, slot) in classes.iter_mut().enumerate() {
        let line = &heuristic.lines[at];
        if line.class <= LineClass::Comment {
            continue;
        }
        if let Some((class, _)) = marked.filter(|&(_, end)| at <= end || line.continued) {
            *slot = class;
        } else if !line.continued {
            heuristic.close(Some(at), last);
            marked = heuristic.class(at).map(|class| (class, heuristic.lines[at].close));
            match marked {
                Some((class, _)) => *slot = class,
                None => heuristic.define(at),
            }
        }
        last = at;
    }
    heuristic.close(None, last);
    RawOutline { definitions: heuristic.definitions, classes }
}

impl<'a> Outliner<'a> {
    /// Whether an import or a decorator begins on this line.
    fn class(&self, at: usize) -> Option<LineClass> {
        let Line { code, within, .. } = self.lines[at];
        let first = code.as_bytes().first();
        let begins = |starts: &[&str]| {
            starts.iter().any(|start| start.as_bytes().first() == first && code.starts_with(start))
        };
        if begins(self.lexicon.imports) {
            // C#'s `using` also disposes.
            let disposes = code.starts_with("using (") || code.starts_with("using var ");
            return (!disposes).then_some(LineClass::Import);
        }
        if self.lexicon.javascript && self.loads_module(at) {
            return Some(LineClass::Import);
        }
        let decorates = begins(self.lexicon.decorators)
            && !code.ends_with([';', '}'])
            && (code.starts_with('#') || !matches!(within, Some((b'[', _))))
            && guess(code).is_none();
        decorates.then_some(LineClass::Decorator)
    }

    /// JavaScript's `export { ... } from` and `const name = require(...)`.
    fn loads_module(&self, at: usize) -> bool {
        let Line { code, indent, close, .. } = self.lines[at];
        if code.starts_with("export {") || code.starts_with("export type {") {
            let last = self.lines[close].code;
            return last.ends_with(['"', '\'']) || last.ends_with("\";") || last.ends_with("';");
        }
        indent == 0
            && (code.starts_with("const ") || code.starts_with("var "))
            && code.contains("= require(")
    }

    /// Ends on the line `last` the definitions that the line `next` is no part of.
    fn close(&mut self, next: Option<usize>, last: usize) {
        while let Some(top) = self.open.last() {
            if next.is_some_and(|at| self.belongs(at, top, last)) {
                break;
            }
            let (raw, line) = (&mut self.definitions[top.raw], &self.lines[last]);
            raw.span.end = last + 1;
            raw.bytes.end = line.start + line.code.len();
            self.open.pop();
        }
        if let Some(at) = next {
            self.hold(at);
        }
    }

    fn belongs(&self, at: usize, open: &Open, last: usize) -> bool {
        let (line, raw) = (&self.lines[at], &self.definitions[open.raw]);
        if at <= open.held {
            return true;
        }
        if self.is_directive(raw.line) {
            return false;
        }
        let above = &self.lines[last];
        let braced = raw.kind == Kind::Function && above.code.ends_with('}');
        if last == open.held && (braced || above.code.ends_with(';')) {
            return false;
        }
        if self.is_directive(at) {
            return raw.kind != Kind::Value;
        }
        if line.indent > open.indent {
            return true;
        }
        let mut cursor = Cursor { line: line.code.as_bytes(), at: 0 };
        let word = cursor.next_word();
        if self.lexicon.preprocessor && cursor.word().is_some() && cursor.rest() == b":" {
            return true;
        }
        // A closer that pairs with a bracket above the definition is its parent's.
        let own = line.within.is_none_or(|(_, opened)| opened >= raw.span.start);
        line.indent == open.indent
            && match word {
                b"" => own && line.code.starts_with(['{', '}', ')', ']', '>', '|']),
                b"end" | b"rescue" | b"ensure" => {
                    raw.kind != Kind::Value && !line.code.contains('=')
                }
                // Haskell's equations repeat the name.
                _ => word == raw.name.as_bytes() && self.lines[raw.line].code.contains(" :: "),
            }
    }

    /// Trusts the brackets opened on this line if they close in line with the innermost definition.
    fn hold(&mut self, at: usize) {
        let close = self.lines[at].close;
        if let Some(top) = self.open.last_mut()
            && close > at
            && self.lines[close].indent == top.indent
        {
            top.held = top.held.max(close);
        }
    }

    fn is_directive(&self, at: usize) -> bool {
        self.lexicon.preprocessor && self.lines[at].code.starts_with('#')
    }

    fn define(&mut self, at: usize) {
        let Line { code, start, indent, within, .. } = self.lines[at];
        let directive = self.is_directive(at);
        let mut parent = None;
        let mut direct = indent == 0 || (within.is_none() && self.lexicon.docstrings);
        if let Some(top) = self.open.last_mut() {
            let raw = &self.definitions[top.raw];
            if at <= raw.opening && !directive {
                return;
            }
            // Labels such as `public:` have an indentation of their own.
            let label = self.lexicon.preprocessor && code.ends_with(':');
            direct = !directive && !label && *top.members.get_or_insert(indent) == indent;
            parent = Some(if raw.test { Kind::Function } else { raw.kind });
        }
        if code.is_empty() || self.open.len() >= MAX_DEPTH {
            return;
        }
        let Some(mut raw) = self.recognise(at, parent, direct) else { return };
        if let Some(bare) = raw.name.strip_prefix('$') {
            match self.lexicon.dollar {
                Dollar::Letter => {}
                Dollar::Sigil => raw.name = bare,
                Dollar::Placeholder => return,
            }
        }
        (raw.bytes, raw.guessed) = (start..start + code.len(), true);
        raw.name_end = end_of(raw.name, self.text);
        if self.is_headed(&raw) {
            (raw.span.start, raw.bytes.start) = (at - 1, self.lines[at - 1].start);
        }
        self.open.push(Open {
            raw: self.definitions.len(),
            indent,
            held: raw.opening,
            members: None,
        });
        self.definitions.push(raw);
        self.hold(at);
    }
}
