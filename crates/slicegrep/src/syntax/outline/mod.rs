//! What a file defines, and on which lines.
//!
//! Three layers, each built on those before it: `line_classifier` judges one line, `heuristic` adds
//! indentation and brackets, and `walker` adds a grammar. They find raw definitions, which
//! `builder` alone turns into an outline, so its invariants always hold.

mod builder;
mod conditionals;
mod heuristic;
#[cfg(any(test, feature = "fuzzing"))]
mod invariants;
mod line_classifier;
pub(crate) mod names;
mod walker;

#[cfg(test)]
pub(crate) use builder::MAX_DEPTH;
pub(crate) use builder::{LineClass, MAX_NAME, RawDefinition, RawOutline};
pub(crate) use line_classifier::cursor::is_word;
pub(crate) use line_classifier::{defined_name, is_statement, may_define};
use tree_sitter::Tree;
pub(crate) use walker::NodeRule;

use super::lexicon::Lexicon;
use super::{Grammar, parser};
use crate::span::Span;

#[derive(Clone, Debug, Default, PartialEq, bitcode::Encode, bitcode::Decode)]
pub(crate) struct Outline {
    /// In source order, a parent before its children.
    pub definitions: Vec<Definition>,
    /// One entry for each line of the text.
    pub lines: Vec<LineKind>,
}

#[derive(Clone, Debug, PartialEq, bitcode::Encode, bitcode::Decode)]
pub(crate) struct Definition {
    pub name: String,
    /// The name behind its owners, joined by dots in every language: `Walk.new`.
    pub qualified: String,
    pub kind: Kind,
    /// Index of the enclosing definition.
    pub parent: Option<usize>,
    /// Everything, from the doc comment and decorators to the last line of the body.
    pub span: Span,
    /// From the first line after doc comment and decorators to the line that opens the body.
    pub signature: Span,
    /// The line that holds the name.
    pub line: usize,
    /// The offset behind the name, by which a declaration of the facts finds its definition.
    pub name_end: u32,
    /// The doc comment above or the docstring below the signature; empty without one.
    pub doc: Span,
    /// A prototype, an overload's stub or an abstract member: it has no body of its own.
    pub declaration: bool,
    /// Marked as test code by its syntax (`#[test]`, `#[cfg(test)]`, `@Test`), or inside such code.
    pub test: bool,
    /// Only indentation and brackets say where it ends.
    pub guessed: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, bitcode::Encode, bitcode::Decode)]
pub(crate) enum Kind {
    /// A function, method or constructor.
    Function,
    /// A class, struct, enum, trait, interface or type alias.
    Type,
    /// A module or namespace.
    Module,
    /// A constant, a module-level variable, a field or an enum's member.
    Value,
    Macro,
    /// Groups lines under a name that it does not define: an `impl`, an extension, `it("...")`.
    Block,
    /// A section of prose.
    Heading,
    /// A key or a table of YAML, TOML or JSON.
    Key,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, bitcode::Encode, bitcode::Decode)]
pub(crate) enum LineKind {
    Blank,
    Code,
    /// Nothing but a comment or a part of a docstring.
    Comment,
    Import,
}

impl Definition {
    /// Whether it defines its name, which a block, a heading or a key only bears.
    pub fn is_symbol(&self) -> bool {
        !matches!(self.kind, Kind::Block | Kind::Heading | Kind::Key)
    }
}

impl Outline {
    /// The innermost function around `line`, or else the innermost definition of any kind.
    pub fn owner(&self, line: usize) -> Option<&Definition> {
        self.owner_position(line).map(|at| &self.definitions[at])
    }

    pub fn owner_position(&self, line: usize) -> Option<usize> {
        let is_body =
            |&at: &usize| matches!(self.definitions[at].kind, Kind::Function | Kind::Macro);
        self.positions_around(line).find(is_body).or_else(|| self.positions_around(line).next())
    }

    /// The definitions that hold `line`, innermost first.
    pub fn around(&self, line: usize) -> impl Iterator<Item = &Definition> {
        self.positions_around(line).map(|at| &self.definitions[at])
    }

    pub fn positions_around(&self, line: usize) -> impl Iterator<Item = usize> {
        let last = self
            .definitions
            .partition_point(|definition| definition.span.start <= line)
            .checked_sub(1);
        std::iter::successors(last, |&at| self.definitions[at].parent)
            .filter(move |&at| self.definitions[at].span.contains(line))
    }
}

/// From indentation and brackets alone.
pub(super) fn by_layout<'a>(lexicon: &'a Lexicon, code: &'a str) -> RawOutline<'a> {
    heuristic::raw_outline(lexicon, code)
}

/// From `tree`, and from the layout where the grammar failed or does not look.
pub(super) fn by_grammar<'a>(
    grammar: &Grammar,
    lexicon: &'a Lexicon,
    tree: &Tree,
    code: &'a str,
) -> RawOutline<'a> {
    let mut walker = walker::walk(grammar, tree, code);
    if walker.has_gaps() {
        walker.fill_gaps(heuristic::raw_outline(lexicon, code));
    }
    walker.raw_outline
}

/// For code that a preprocessor's conditionals spoil in `tree`, and that parses one side at a time.
pub(super) fn by_sides(grammar: &Grammar, tree: &Tree, text: &str) -> Option<Outline> {
    let [first, second] =
        conditionals::is_misread(tree, text).then(|| conditionals::sides(text))??;
    let read = |side| {
        let tree = parser::parse(grammar, side).filter(|tree| !tree.root_node().has_error())?;
        Some(walker::walk(grammar, &tree, side).raw_outline)
    };
    Some(conditionals::join(read(&first)?, read(&second)?).finish(text))
}
