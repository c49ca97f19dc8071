//! An outline from indentation and brackets, for languages and files that no grammar reads.

mod lexer;
mod recognise;

use self::lexer::Line;
use super::Kind;
use super::draft::{Draft, MAX_DEPTH, Mark, Sketch};
use super::guess::guess;
use super::language::{Dollar, Syntax};
use super::scan::Scan;

/// A definition that has not ended yet.
struct Open {
    draft: usize,
    indent: usize,
    /// Lines up to this one belong to it however they are indented.
    held: usize,
    /// The indentation of its own members, once one is seen.
    members: Option<usize>,
}

struct Rough<'a> {
    syntax: &'a Syntax,
    text: &'a str,
    lines: Vec<Line<'a>>,
    drafts: Vec<Draft<'a>>,
    open: Vec<Open>,
}

pub(super) fn sketch<'a>(syntax: &'a Syntax, text: &'a str) -> Sketch<'a> {
    let lines = lexer::lex(syntax, text);
    let mut marks: Vec<Mark> = lines.iter().map(|line| line.mark).collect();
    let mut rough = Rough { syntax, text, lines, drafts: Vec::new(), open: Vec::new() };
    // The last line that a definition may end on, and the last of an import or a decorator.
    let (mut last, mut marked) = (0, None);
    for (at, slot) in marks.iter_mut().enumerate() {
        let line = &rough.lines[at];
        if line.mark <= Mark::Comment {
            continue;
        }
        if let Some((mark, _)) = marked.filter(|&(_, end)| at <= end || line.continued) {
            *slot = mark;
        } else if !line.continued {
            rough.close(Some(at), last);
            marked = rough.mark(at).map(|mark| (mark, rough.lines[at].close));
            match marked {
                Some((mark, _)) => *slot = mark,
                None => rough.define(at),
            }
        }
        last = at;
    }
    rough.close(None, last);
    Sketch { drafts: rough.drafts, marks }
}

impl<'a> Rough<'a> {
    /// Whether an import or a decorator begins on this line.
    fn mark(&self, at: usize) -> Option<Mark> {
        let Line { code, within, .. } = self.lines[at];
        let first = code.as_bytes().first();
        let begins = |starts: &[&str]| {
            starts.iter().any(|start| start.as_bytes().first() == first && code.starts_with(start))
        };
        if begins(self.syntax.imports) {
            // C#'s `using` also disposes.
            let disposes = code.starts_with("using (") || code.starts_with("using var ");
            return (!disposes).then_some(Mark::Import);
        }
        if self.syntax.javascript && self.loads_module(at) {
            return Some(Mark::Import);
        }
        let decorates = begins(self.syntax.decorators)
            && !code.ends_with([';', '}'])
            && (code.starts_with('#') || !matches!(within, Some((b'[', _))))
            && guess(code).is_none();
        decorates.then_some(Mark::Decorator)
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
            let (draft, line) = (&mut self.drafts[top.draft], &self.lines[last]);
            draft.span.end = last + 1;
            draft.bytes.end = line.start + line.code.len();
            self.open.pop();
        }
        if let Some(at) = next {
            self.hold(at);
        }
    }

    fn belongs(&self, at: usize, open: &Open, last: usize) -> bool {
        let (line, draft) = (&self.lines[at], &self.drafts[open.draft]);
        if at <= open.held {
            return true;
        }
        if self.is_directive(draft.line) {
            return false;
        }
        let above = &self.lines[last];
        let braced = draft.kind == Kind::Function && above.code.ends_with('}');
        if last == open.held && (braced || above.code.ends_with(';')) {
            return false;
        }
        if self.is_directive(at) {
            return draft.kind != Kind::Value;
        }
        if line.indent > open.indent {
            return true;
        }
        let mut scan = Scan { line: line.code.as_bytes(), at: 0 };
        let word = scan.next_word();
        if self.syntax.preprocessor && scan.word().is_some() && scan.rest() == b":" {
            return true;
        }
        // A closer that pairs with a bracket above the definition is its parent's.
        let own = line.within.is_none_or(|(_, opened)| opened >= draft.span.start);
        line.indent == open.indent
            && match word {
                b"" => own && line.code.starts_with(['{', '}', ')', ']', '>', '|']),
                b"end" | b"rescue" | b"ensure" => {
                    draft.kind != Kind::Value && !line.code.contains('=')
                }
                // Haskell's equations repeat the name.
                _ => word == draft.name.as_bytes() && self.lines[draft.line].code.contains(" :: "),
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
        self.syntax.preprocessor && self.lines[at].code.starts_with('#')
    }

    fn define(&mut self, at: usize) {
        let Line { code, start, indent, within, .. } = self.lines[at];
        let directive = self.is_directive(at);
        let mut parent = None;
        let mut direct = indent == 0 || (within.is_none() && self.syntax.docstrings);
        if let Some(top) = self.open.last_mut() {
            let draft = &self.drafts[top.draft];
            if at <= draft.opening && !directive {
                return;
            }
            // Labels such as `public:` have an indentation of their own.
            let label = self.syntax.preprocessor && code.ends_with(':');
            direct = !directive && !label && *top.members.get_or_insert(indent) == indent;
            parent = Some(if draft.test { Kind::Function } else { draft.kind });
        }
        if code.is_empty() || self.open.len() >= MAX_DEPTH {
            return;
        }
        let Some(mut draft) = self.recognise(at, parent, direct) else { return };
        if let Some(bare) = draft.name.strip_prefix('$') {
            match self.syntax.dollar {
                Dollar::Letter => {}
                Dollar::Sigil => draft.name = bare,
                Dollar::Placeholder => return,
            }
        }
        draft.bytes = start..start + code.len();
        if self.is_headed(&draft) {
            (draft.span.start, draft.bytes.start) = (at - 1, self.lines[at - 1].start);
        }
        self.open.push(Open {
            draft: self.drafts.len(),
            indent,
            held: draft.opening,
            members: None,
        });
        self.drafts.push(draft);
        self.hold(at);
    }
}
