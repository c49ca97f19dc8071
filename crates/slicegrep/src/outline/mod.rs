//! What a file defines, and on which lines. Knows nothing of queries or of the disk.
//!
//! Three layers, each built on those before it: `line_classifier` judges one line, `heuristic` adds
//! indentation and brackets, and `treesitter` adds a grammar. They and `headings` find raw
//! definitions, which `builder` alone turns into an outline, so its invariants always hold.

mod builder;
mod conditionals;
mod embedded;
mod headings;
mod heuristic;
#[cfg(any(test, feature = "fuzzing"))]
mod invariants;
mod language;
mod line_classifier;
mod sql;
#[cfg(test)]
mod tests;
mod treesitter;

pub(crate) use builder::is_constructor;
pub(crate) use embedded::component_name;
pub(crate) use line_classifier::{defined_name, may_define};
pub(crate) use treesitter::bindings::Bindings;

use self::language::Format;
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
    /// Whether it defines its name, which a block or a heading only bears.
    pub fn is_symbol(&self) -> bool {
        !matches!(self.kind, Kind::Block | Kind::Heading)
    }
}

impl Outline {
    /// The best outline of `text`, whose lines end in a bare line feed. `path` picks the language.
    pub fn parse(path: &str, text: &str) -> Outline {
        let Format::Code(syntax, Some(grammar)) = Format::of(path, text) else {
            return Outline::heuristic(path, text);
        };
        let code = embedded::code(path, text);
        let Some(parsed) = treesitter::parser::parse(grammar, &code) else {
            tracing::debug!("{path:?} is unsafe or too slow to parse");
            return Outline::heuristic(path, text);
        };
        if syntax.preprocessor
            && conditionals::is_misread(&parsed, text)
            && let Some([first, second]) = conditionals::sides(text)
        {
            let sound = |side| {
                treesitter::parser::parse(grammar, side)
                    .filter(|it| !it.root_node().has_error())
                    .map(|it| treesitter::walk(grammar, &it, side).raw_outline)
            };
            if let Some(first) = sound(&first)
                && let Some(second) = sound(&second)
            {
                return conditionals::join(first, second).finish(text);
            }
        }
        let mut walker = treesitter::walk(grammar, &parsed, &code);
        if walker.has_gaps() {
            walker.fill_gaps(heuristic::raw_outline(syntax, &code));
        }
        embedded::with_component(walker.raw_outline, path, text).finish(text)
    }

    /// An outline from indentation and braces (or headings) alone, many times cheaper than `parse`.
    pub fn heuristic(path: &str, text: &str) -> Outline {
        let code = embedded::code(path, text);
        let raw_outline = match Format::of(path, text) {
            Format::Code(syntax, _) => {
                embedded::with_component(heuristic::raw_outline(syntax, &code), path, text)
            }
            Format::Sql => sql::raw_outline(text),
            Format::Markdown => headings::markdown(text),
            Format::Restructured => headings::restructured(text),
            Format::Text | Format::Data => builder::RawOutline::plain(text),
        };
        raw_outline.finish(text)
    }

    /// The innermost function around `line`, or else the innermost definition of any kind.
    pub fn owner(&self, line: usize) -> Option<&Definition> {
        let is_body =
            |definition: &&Definition| matches!(definition.kind, Kind::Function | Kind::Macro);
        self.around(line).find(is_body).or_else(|| self.around(line).next())
    }

    /// The definitions that hold `line`, innermost first.
    pub fn around(&self, line: usize) -> impl Iterator<Item = &Definition> {
        let last = self.definitions.partition_point(|d| d.span.start <= line).checked_sub(1);
        std::iter::successors(last.map(|at| &self.definitions[at]), |d| {
            d.parent.map(|at| &self.definitions[at])
        })
        .filter(move |d| d.span.contains(line))
    }
}

/// Whether `path` is named like source in a programming language, with or without a grammar.
pub(crate) fn is_code(path: &str) -> bool {
    matches!(Format::of(path, ""), Format::Code(..) | Format::Sql) && !embedded::is_page(path)
}

/// Whether `path` is named like documentation.
pub(crate) fn is_prose(path: &str) -> bool {
    matches!(Format::of(path, ""), Format::Markdown | Format::Restructured | Format::Text)
}

/// `None` unless a grammar reads `text`. Its offsets are those of `text`.
pub(crate) fn syntax_tree(path: &str, text: &str) -> Option<tree_sitter::Tree> {
    let Format::Code(_, Some(grammar)) = Format::of(path, text) else { return None };
    treesitter::parser::parse(grammar, &embedded::code(path, text))
}

impl Bindings {
    /// `None` unless a grammar reads `text`.
    pub fn parse(path: &str, text: &str) -> Option<Bindings> {
        let Format::Code(syntax, Some(grammar)) = Format::of(path, text) else { return None };
        let code = embedded::code(path, text);
        let tree = treesitter::parser::parse(grammar, &code)?;
        Some(Bindings::new(grammar, &tree, &code, syntax.preprocessor))
    }
}
