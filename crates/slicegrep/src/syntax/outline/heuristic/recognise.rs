//! Whether a line begins a definition, given its language and the lines around it.

use super::Outliner;
use super::lexer::Line;
use crate::syntax::lexicon::{Fields, Functions};
use crate::syntax::outline::Kind;
use crate::syntax::outline::builder::RawDefinition;
use crate::syntax::outline::line_classifier::cursor::{
    Cursor, is_constant, is_upper_case, is_word,
};
use crate::syntax::outline::line_classifier::{Guess, Shape, guess};

/// In lines. A signature that has not ended by then was none.
const MAX_SIGNATURE: usize = 40;

/// What a signature leads to.
#[derive(Clone, Copy, PartialEq)]
enum Ending {
    Brace,
    Semicolon,
    Other,
}

impl<'a> Outliner<'a> {
    /// `direct` says that the line is at the top level or a member of `parent`, not deeper in it.
    pub(super) fn recognise(
        &self,
        at: usize,
        parent: Option<Kind>,
        direct: bool,
    ) -> Option<RawDefinition<'a>> {
        let Line { code, start, indent, within, .. } = self.lines[at];
        if let Some((b'(', opened)) = within
            && let Some(kind) = go_group(self.lines[opened].code)
        {
            return self.field(at, kind);
        }
        if let Some(title) = test_title(code).filter(|_| self.lexicon.javascript) {
            return Some(RawDefinition {
                test: true,
                owns: false,
                ..RawDefinition::new(title, Kind::Block, at, 0..0)
            });
        }
        let member = direct && parent == Some(Kind::Type);
        // One byte of the indentation tells `guess` that there is some.
        let margin =
            usize::from(indent > 0 && self.text.as_bytes()[start - 1].is_ascii_whitespace());
        let line = &self.text[start - margin..start + code.len()];
        guess(line).and_then(|guess| self.confirm(at, line, guess, parent, direct)).or_else(|| {
            let listed = matches!(within, Some((b'(' | b'[', _)));
            (member && !listed).then(|| self.field(at, Kind::Value))?
        })
    }

    /// Weighs a guess against the language and the lines around it.
    fn confirm(
        &self,
        at: usize,
        line: &'a str,
        guess: Guess,
        parent: Option<Kind>,
        direct: bool,
    ) -> Option<RawDefinition<'a>> {
        let functions = self.lexicon.functions;
        let listed = matches!(self.lines[at].within, Some((b'(' | b'[', _)));
        let local = !direct || matches!(parent, Some(Kind::Function | Kind::Value));
        let mut raw = RawDefinition::new(&line[guess.name], guess.kind, at, 0..0);
        raw.owner = &line[guess.owner];
        let plausible = match (guess.shape, guess.kind) {
            (Shape::Closing, _) => false,
            (Shape::Keyword, Kind::Macro) => self.lexicon.preprocessor || !line.contains("define"),
            (Shape::Typed, _) if functions != Functions::Typed => false,
            (Shape::Assigned, _) if functions == Functions::Typed => false,
            (_, Kind::Value) => {
                !listed && (!local || guess.likely && is_constant(raw.name.as_bytes()))
            }
            (Shape::Keyword, _) => true,
            (Shape::Assigned, _) => {
                !listed && (guess.likely || direct && parent != Some(Kind::Function))
            }
            _ if functions == Functions::Typed => {
                !listed && (!local || guess.shape == Shape::Typed)
            }
            _ if functions == Functions::Bare => !listed,
            _ => !local && matches!(raw.name, "init" | "constructor") && line.ends_with('{'),
        };
        if !plausible {
            return None;
        }
        if guess.kind == Kind::Value || self.is_directive(at) {
            raw.declaration = line.starts_with("extern ");
            raw.owns = guess.kind != Kind::Macro;
            return Some(raw);
        }
        let (opening, ending) = self.signature(at);
        let member = parent == Some(Kind::Type) && !local;
        let fits = match (guess.shape, ending) {
            (Shape::Bare, Ending::Brace) if member || functions == Functions::Typed => true,
            (Shape::Bare, Ending::Brace) if opening == at => guess.likely,
            (Shape::Bare, Ending::Brace) => {
                ["{", ") {", "):"].iter().any(|start| self.lines[opening].code.starts_with(start))
            }
            (Shape::Bare, _) => member && !is_constant(raw.name.as_bytes()),
            (Shape::Typed, Ending::Semicolon | Ending::Other) => !local,
            _ => true,
        };
        let typedef = line.trim_start().starts_with("typedef");
        let bodiless = ending == Ending::Semicolon && !line.contains(" =") && !typedef;
        if !fits || (bodiless && guess.kind == Kind::Type && self.lexicon.preprocessor) {
            return None;
        }
        raw.opening = opening;
        raw.declaration = bodiless && guess.kind != Kind::Type;
        if typedef && ending == Ending::Brace {
            self.name_typedef(&mut raw);
        }
        Some(raw)
    }

    /// The last line of the signature that begins on line `first`.
    fn signature(&self, first: usize) -> (usize, Ending) {
        let end = self.lines.len().min(first + MAX_SIGNATURE);
        let mut rest = (first..end).filter(|&at| !self.lines[at].code.is_empty()).peekable();
        let mut clause = false;
        while let Some(at) = rest.next() {
            let code = self.lines[at].code;
            let next = rest.peek().map(|&next| &self.lines[next]);
            let opened = next.and_then(|next| next.within).filter(|&(_, line)| line >= first);
            if matches!(opened, Some((b'(' | b'[', _))) {
                continue;
            }
            // A brace that is closed by `}: Props) {` only destructures a parameter.
            if opened.is_some() && (code.ends_with("({") || code.ends_with(": {")) {
                let close = self.lines[at].close;
                if close > at && close < end && self.lines[close].code.ends_with('{') {
                    while rest.next_if(|&at| at < close).is_some() {}
                    continue;
                }
                return (at, Ending::Other);
            }
            if opened.is_some()
                || code.ends_with(['{', '}'])
                || code.ends_with("},")
                || code.ends_with("};")
            {
                let called = at == first && code.matches('(').count() > code.matches(')').count();
                return (at, if called { Ending::Other } else { Ending::Brace });
            }
            if code.ends_with(';') {
                return (at, Ending::Semicolon);
            }
            let Some(next) = next else { return (at, Ending::Other) };
            clause |= code.ends_with(" where")
                || ["where", "throws ", "extends ", "implements ", ": ", "-> "]
                    .iter()
                    .any(|start| next.code.starts_with(start));
            // Kotlin may put a class's constructor on a line of its own.
            let constructs =
                at == first && code.contains("class ") && next.code.contains("constructor(");
            if !(clause
                || constructs
                || next.code.starts_with(['{', '>'])
                || code.ends_with([',', '<']))
            {
                return (at, Ending::Other);
            }
        }
        (first, Ending::Other)
    }

    /// `typedef struct { ... } name;` is known by the name at its end.
    fn name_typedef(&self, raw: &mut RawDefinition<'a>) {
        let close = self.lines[raw.opening].close;
        let code = self.lines[close].code;
        if matches!(raw.name, "struct" | "enum" | "union") {
            let name = guess(code).filter(|guess| guess.shape == Shape::Closing);
            raw.name = name.map_or("", |guess| &code[guess.name]);
        }
    }

    /// Whether the line above holds the return type or the template parameters.
    pub(super) fn is_headed(&self, raw: &RawDefinition) -> bool {
        let Some(above) = raw.line.checked_sub(1).map(|at| &self.lines[at]) else { return false };
        let typelike = |byte: u8| is_word(byte) || b" *&<>".contains(&byte);
        self.lexicon.preprocessor
            && !above.continued
            && above.indent == self.lines[raw.line].indent
            && (above.code.starts_with("template") && above.code.ends_with('>')
                || raw.kind == Kind::Function
                    && !above.code.is_empty()
                    && above.code.bytes().all(typelike))
    }

    /// A field, an enum's member, or an entry of Go's `const (`.
    fn field(&self, at: usize, kind: Kind) -> Option<RawDefinition<'a>> {
        let code = self.lines[at].code;
        let mut cursor = Cursor { line: code.as_bytes(), at: 0 };
        while ["pub(crate) ", "pub(super) ", "pub ", "readonly "]
            .iter()
            .any(|word| cursor.eat(word))
        {}
        let mut name = cursor.word()?;
        let fits = match self.lexicon.fields {
            Fields::Constants => {
                is_upper_case(code[name.clone()].as_bytes()) && b"\0,;(".contains(&cursor.peek())
            }
            Fields::NameFirst if self.lexicon.docstrings => {
                cursor.rest().starts_with(b": ") && !code.starts_with("else")
            }
            Fields::NameFirst => cursor.peek() != b'.',
            Fields::NameLast => {
                while {
                    cursor.group(b'<', b'>');
                    cursor.eat("[]");
                    cursor.eat(" (*")
                        || cursor.eat("::")
                        || cursor.skip(|byte| b" \t*&.".contains(&byte))
                } && let Some(word) = cursor.word()
                {
                    name = word;
                }
                is_constant(code[name.clone()].as_bytes())
                    || !(code.ends_with([':', '{']) || code.starts_with("template"))
            }
        };
        let mut raw = RawDefinition::new(&code[name], kind, at, 0..0);
        let within = self.lines[at].within.map_or("", |(_, opened)| self.lines[opened].code);
        if cursor.peek() == b'(' && within.ends_with("interface {") {
            (raw.kind, raw.declaration) = (Kind::Function, true);
        }
        raw.variable = raw.kind == Kind::Value;
        (fits && raw.name != "_").then_some(raw)
    }
}

/// What the entries are of the Go group that `code` opens.
fn go_group(code: &str) -> Option<Kind> {
    match code {
        "const (" | "var (" => Some(Kind::Value),
        "type (" => Some(Kind::Type),
        _ => None,
    }
}

/// The title in `it("title", ...` and the like.
fn test_title(code: &str) -> Option<&str> {
    let mut cursor = Cursor { line: code.as_bytes(), at: 0 };
    if !matches!(cursor.next_word(), b"describe" | b"it" | b"test" | b"suite") {
        return None;
    }
    cursor.path();
    let quoted = code[cursor.at..].strip_prefix('(')?;
    let quote = quoted.chars().next().filter(|c| "\"'`".contains(*c))?;
    quoted[1..].split(quote).next()
}
