//! Code that the file's grammar leaves as text or tokens: a macro's body, a template's expression.

use std::sync::LazyLock;

use regex::Regex;
use tree_sitter::Node;

use super::{Read, Reader};
use crate::syntax::facts::{ByteRange, Expression, UNKNOWN, UseKind, Wanted, around};
use crate::syntax::parser;
use crate::text::for_each_word;

/// A fragment inside a fragment is parsed again, so only this many levels are.
const DEEPEST_FRAGMENT: usize = 6;

/// What to put around a fragment to make a file of it. Both sides end in a bracket, or are empty.
pub(crate) struct Wrapper {
    pub before: &'static str,
    pub after: &'static str,
}

/// What a word is, in code that does not parse.
pub(crate) enum Loose {
    /// A name in the scope around it.
    Name,
    /// The same, where only a macro can stand.
    Macro,
    Meaning(Expression),
    /// A use of something.
    Use,
    /// It may be anything, a declaration too.
    Unclassified,
}

impl Reader<'_> {
    /// Parses `range` in the first of `wrappers` that suits it, and has `read` read the node
    /// that the brackets make. `None` if none suits it.
    pub fn fragment(
        &mut self,
        range: ByteRange,
        wrappers: &[Wrapper],
        read: impl FnOnce(&mut Self, Node) -> Read,
    ) -> Read {
        self.fragment_as(range, range.of(self.text), wrappers, read)
    }

    /// The same, where `text` is parsed in the place of `range`. It has the same length.
    pub fn fragment_as(
        &mut self,
        range: ByteRange,
        text: &str,
        wrappers: &[Wrapper],
        read: impl FnOnce(&mut Self, Node) -> Read,
    ) -> Read {
        if self.survey.fragment_depth >= DEEPEST_FRAGMENT {
            return None;
        }
        let (tree, start) = wrappers.iter().find_map(|Wrapper { before, after }| {
            let tree = parser::parse_sound(self.grammar, &format!("{before}{text}{after}\n"))?;
            Some((tree, before.len()))
        })?;
        let root = tree.root_node();
        let node = if start == 0 {
            root
        } else {
            root.named_descendant_for_byte_range(start - 1, start + text.len() + 1)?
        };
        let outer = std::mem::replace(&mut self.shift, range.start as isize - start as isize);
        self.survey.fragment_depth += 1;
        let value = read(self, node);
        self.survey(node);
        self.survey.fragment_depth -= 1;
        self.shift = outer;
        value.or(Some(UNKNOWN))
    }

    /// For a fragment that does not parse. `classify` is given the text before a word, the word and
    /// the text behind it. A path is followed from its first name. Nothing in `range` is ruled out.
    pub fn loose_words(&mut self, range: ByteRange, classify: impl Fn(&str, &str, &str) -> Loose) {
        let (text, mut words) = (range.of(self.text), Vec::new());
        for_each_word(text, |start, word| words.push((start, word)));
        let (mut previous, quoted) = (UNKNOWN, quoted_parts(text));
        for (start, word) in
            words.into_iter().filter(|&(start, _)| around(&quoted, start as u32).is_none())
        {
            let at = ByteRange::new(range.start as usize + start, word.len());
            let (before, behind) =
                (text[..start].trim_end(), text[start + word.len()..].trim_start());
            let class = classify(before, word, behind);
            let wanted = if matches!(class, Loose::Macro) { Wanted::Function } else { Wanted::Any };
            previous = match class {
                _ if before.ends_with("::") => {
                    self.refer(at, Expression::Scoped { of: previous, name: at.into() })
                }
                Loose::Name | Loose::Macro => self.name_at(at, at.into()),
                Loose::Use => self.unknown_name(at),
                Loose::Meaning(expression) => self.refer(at, expression),
                Loose::Unclassified => UNKNOWN,
            };
            match behind.as_bytes() {
                [b'(', ..] => self.mark(previous, UseKind::Call, Wanted::Function),
                [b':', b':', ..] => self.mark(previous, UseKind::Type, Wanted::Type),
                _ => self.mark(previous, UseKind::Read, wanted),
            };
        }
        self.facts.texts.extend(quoted.iter().map(|part| ByteRange {
            start: range.start + part.start,
            end: range.start + part.end,
        }));
        self.survey.loose.push(range);
        self.doubt(range);
    }

    /// Nothing in `range` is ruled out, as its names may mean other things than they seem to.
    pub fn doubt(&mut self, range: ByteRange) {
        self.facts.unsure.push(range);
    }

    /// Notes that `range` is no code.
    pub fn prose(&mut self, range: ByteRange) {
        self.facts.texts.push(range);
    }

    /// Runs `read` for code that may bring into being whatever it names, as a macro's call may.
    pub fn maybe_defining(&mut self, read: impl FnOnce(&mut Self) -> Read) -> Read {
        let first = self.facts.references.len();
        let value = read(self);
        for reference in &mut self.facts.references[first..] {
            reference.may_define |= matches!(reference.kind, UseKind::Read | UseKind::Call);
        }
        value
    }
}

/// The strings in double quotes, and the comments in the manner of C.
fn quoted_parts(text: &str) -> Vec<ByteRange> {
    static QUOTED: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(r#"(?s)'\\?"'|"(?:[^"\\]|\\.)*"|//[^\n]*|/\*.*?\*/"#).expect("a valid pattern")
    });
    if !text.contains(['"', '/']) {
        return Vec::new();
    }
    QUOTED.find_iter(text).map(|found| ByteRange::new(found.start(), found.len())).collect()
}
