//! One parse of a file, from which everything else is read.

use std::borrow::Cow;
use std::cell::OnceCell;

use tree_sitter::Tree;

use super::facts::reader;
use super::lexicon::Lexicon;
use super::outline::{self, RawDefinition, RawOutline};
use super::{Bindings, Facts, Grammar, Kind, Outline, parser};
use crate::span::Span;

/// In bytes. A larger file is outlined by its layout, and parsed only for its facts.
const LARGEST_OUTLINED: usize = 1 << 20;

/// How the files of a language are read.
#[derive(Clone, Copy)]
pub(crate) enum Syntax {
    /// They define nothing.
    Plain,
    /// By a reader of its own.
    Custom(for<'a> fn(&'a str) -> RawOutline<'a>),
    /// By indentation and brackets.
    Layout(&'static Lexicon),
    /// By a grammar, and by layout where that fails.
    Grammar(&'static Lexicon, &'static Grammar),
}

pub(crate) struct Parse<'a> {
    syntax: Syntax,
    /// Its lines end in a bare line feed.
    text: &'a str,
    /// `text` with spaces in the place of any markup, so that every offset stays.
    code: Cow<'a, str>,
    /// The name of the component that the whole file defines.
    component: Option<&'a str>,
    tree: OnceCell<Option<Tree>>,
}

impl<'a> Parse<'a> {
    /// Does no work yet.
    pub fn new(
        syntax: Syntax,
        text: &'a str,
        code: Cow<'a, str>,
        component: Option<&'a str>,
    ) -> Self {
        Parse { syntax, text, code, component, tree: OnceCell::new() }
    }

    /// `None` unless a grammar reads the text.
    pub fn tree(&self) -> Option<&Tree> {
        let Syntax::Grammar(_, grammar) = self.syntax else { return None };
        self.tree.get_or_init(|| parser::parse(grammar, &self.code)).as_ref()
    }

    pub fn outline(&self) -> Outline {
        let tree = (self.text.len() <= LARGEST_OUTLINED).then(|| self.tree()).flatten();
        let (Syntax::Grammar(lexicon, grammar), Some(tree)) = (self.syntax, tree) else {
            return self.rough_outline();
        };
        let by_sides = lexicon.preprocessor.then(|| outline::by_sides(grammar, tree, self.text));
        by_sides
            .flatten()
            .unwrap_or_else(|| self.finish(outline::by_grammar(grammar, lexicon, tree, &self.code)))
    }

    /// An outline that takes no grammar, and is many times cheaper.
    pub fn rough_outline(&self) -> Outline {
        self.finish(match self.syntax {
            Syntax::Plain => RawOutline::plain(self.text),
            Syntax::Custom(read) => read(self.text),
            Syntax::Layout(lexicon) | Syntax::Grammar(lexicon, _) => {
                outline::by_layout(lexicon, &self.code)
            }
        })
    }

    /// `None` unless a grammar reads the text. `outline` is the one of this parse.
    pub fn facts(&self, outline: &Outline) -> Option<Facts> {
        let Syntax::Grammar(_, grammar) = self.syntax else { return None };
        let repaired = grammar.repair.and_then(|repair| repair(&self.code)).and_then(|code| {
            let tree = parser::parse(grammar, &code)?;
            self.tree().is_none_or(|first| damage(&tree) <= damage(first)).then_some((tree, code))
        });
        Some(match &repaired {
            Some((tree, code)) => {
                reader::read(grammar, tree, self.text, code, outline, self.component)
            }
            None => {
                reader::read(grammar, self.tree()?, self.text, &self.code, outline, self.component)
            }
        })
    }

    pub fn bindings(&self, facts: &Facts) -> Bindings {
        Bindings::new(facts, &self.code)
    }

    /// Takes up the tree of an earlier parse of the same text.
    pub fn with_tree(self, tree: Option<Tree>) -> Self {
        Parse { tree: tree.map_or_else(OnceCell::new, |tree| Some(tree).into()), ..self }
    }

    /// The tree, if one was made.
    pub fn into_tree(self) -> Option<Tree> {
        self.tree.into_inner()?
    }

    fn finish<'r>(&'r self, mut raw: RawOutline<'r>) -> Outline {
        let is_filled = |(_, line): (usize, &str)| !line.trim_ascii().is_empty();
        if let Some(name) = self.component
            && let Some(line) = crate::text::lines(self.text).position(is_filled)
        {
            let whole = RawDefinition::new(name, Kind::Module, line, 0..self.text.len() + 1);
            let span = Span::new(line, raw.classes.len());
            raw.definitions.push(RawDefinition { span, owns: false, ..whole });
        }
        raw.finish(self.text)
    }
}

/// How many bytes of `tree` are in errors, each of which counts for one more.
fn damage(tree: &Tree) -> usize {
    let (mut waiting, mut bytes) = (vec![tree.root_node()], 0);
    while let Some(node) = waiting.pop() {
        if node.is_error() || node.is_missing() {
            bytes += node.byte_range().len() + 1;
        } else {
            waiting.extend(node.children(&mut node.walk()).filter(|child| child.has_error()));
        }
    }
    bytes
}
