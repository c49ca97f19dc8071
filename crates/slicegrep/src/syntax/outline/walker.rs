//! Walks a syntax tree for its definitions and for what each line holds.

use tree_sitter::{Node, Tree};

use super::Kind;
use super::builder::{LineClass, RawDefinition, RawOutline, end_of};
use super::line_classifier::cursor::is_constant;
use super::names::{NameFinder, NameNode, Site};
use crate::span::{self, Span};
use crate::syntax::Grammar;

/// Nodes nested deeper are taken for plain code.
const MAX_NESTING: usize = 200;

/// What a kind of node means for an outline.
#[derive(Clone, Copy)]
pub(crate) enum NodeRule {
    /// Defines the names that are found in it.
    Define(Kind, NameFinder),
    Is(LineClass),
    IsIf(LineClass, fn(Node, &str) -> bool),
    /// Is the beginning of the first definition in it, like `export` or `template <...>`.
    Wrapper,
    /// Makes the variables in it local.
    Scope,
    /// May hold definitions that the grammar leaves unparsed.
    Hides,
}

pub(super) struct Walker<'a> {
    bodies: &'static str,
    pub raw_outline: RawOutline<'a>,
    /// For each definition, whether its node holds a syntax error.
    damaged: Vec<bool>,
    /// An error also bends the nodes around it, so definitions may be missing anywhere.
    has_error: bool,
    /// The bodies of macros, which the grammar does not look into.
    gaps: Vec<Span>,
}

/// An ancestor of the node at hand.
#[derive(Clone, Copy)]
struct Ancestor<'t> {
    node: Node<'t>,
    local: bool,
    /// A module's body is no local scope, though its node may be that of any block.
    module: bool,
    /// The wrapper that the next definition begins with.
    wrapper: Option<Node<'t>>,
}

pub(super) fn walk<'a>(grammar: &Grammar, tree: &Tree, text: &'a str) -> Walker<'a> {
    let root = tree.root_node();
    let mut walker = Walker {
        bodies: grammar.bodies,
        raw_outline: RawOutline::plain(text),
        damaged: Vec::new(),
        has_error: root.has_error(),
        gaps: Vec::new(),
    };
    let mut ancestors = vec![Ancestor { node: root, local: false, module: false, wrapper: None }];
    let mut cursor = root.walk();
    if !cursor.goto_first_child() {
        return walker;
    }
    while let Some(parent) = ancestors.last_mut() {
        let node = cursor.node();
        if let Some(ancestor) = walker.visit(node, grammar.outline_rules(node), parent, text) {
            if ancestors.len() < MAX_NESTING && cursor.goto_first_child() {
                ancestors.push(ancestor);
                continue;
            }
            // Some grammars end a statement with a token that is only white space.
            let token = text.as_bytes().get(node.start_byte());
            if !node.byte_range().is_empty() && token.is_some_and(|b| !b.is_ascii_whitespace()) {
                walker.class(node, LineClass::Code);
            }
        }
        while !cursor.goto_next_sibling() && ancestors.pop().is_some() {
            cursor.goto_parent();
        }
    }
    walker
}

impl<'a> Walker<'a> {
    pub fn has_gaps(&self) -> bool {
        self.has_error || !self.gaps.is_empty()
    }

    /// Adds the `heuristic` definitions that the grammar missed, and prefers them to damaged ones.
    pub fn fill_gaps(&mut self, heuristic: RawOutline<'a>) {
        let RawOutline { definitions, classes } = &mut self.raw_outline;
        let all = Span::new(0, classes.len());
        let mut wanted = vec![self.has_error; classes.len()];
        for gap in span::merge(std::mem::take(&mut self.gaps)) {
            let gap = gap.within(all).lines();
            wanted[gap.clone()].fill(true);
            classes[gap.clone()].copy_from_slice(&heuristic.classes[gap]);
        }
        for (raw, _) in definitions.iter().zip(&self.damaged).filter(|(_, damaged)| !**damaged) {
            // An anonymous `typedef` has its name on its last line, but roughly on its first.
            for line in [raw.line, raw.span.start].into_iter().filter(|&at| all.contains(at)) {
                wanted[line] = false;
            }
        }
        let mut replaced = vec![false; classes.len()];
        let mut added = heuristic.definitions;
        added.retain(|raw| {
            // A comment in a `#define` ends it for the grammar, which reads the rest as code.
            let cut_short = self.has_error && raw.kind == Kind::Macro && !raw.owns;
            let lines = if cut_short { raw.span } else { Span::line(raw.line) };
            let keep = cut_short || wanted[raw.line];
            if keep {
                replaced[lines.lines()].fill(true);
            }
            keep
        });
        let stays = |line| replaced.get(line) == Some(&false);
        definitions.retain(|raw| stays(raw.line) && stays(raw.span.start));
        definitions.append(&mut added);
    }

    /// Gives the ancestor for the children of `node`, unless they are of no interest.
    fn visit<'t>(
        &mut self,
        node: Node<'t>,
        node_rules: &[NodeRule],
        parent: &mut Ancestor<'t>,
        text: &'a str,
    ) -> Option<Ancestor<'t>> {
        let mut ancestor = Ancestor { node, local: parent.local, module: false, wrapper: None };
        for &rule in node_rules {
            match rule {
                NodeRule::IsIf(_, applies) if !applies(node, text) => {}
                NodeRule::Is(class) | NodeRule::IsIf(class, _) => {
                    self.class(node, class);
                    return None;
                }
                NodeRule::Wrapper => ancestor.wrapper = parent.wrapper.take().or(Some(node)),
                NodeRule::Scope => ancestor.local |= !parent.module,
                NodeRule::Hides if !parent.local && lines(node).len() > 1 => {
                    self.gaps.push(lines(node))
                }
                NodeRule::Hides => {}
                NodeRule::Define(kind, read) => {
                    let local = parent.local;
                    let found = read(Site {
                        node,
                        parent: parent.node,
                        text,
                        kind,
                        local,
                        bodies: self.bodies,
                    });
                    let Some(first) = found.first() else { continue };
                    ancestor.module = first.kind == Kind::Module;
                    ancestor.local = match first.kind {
                        Kind::Function => true,
                        Kind::Type | Kind::Module => false,
                        _ => local,
                    };
                    let start = parent.wrapper.take().unwrap_or(node);
                    for (index, one) in found.iter().enumerate() {
                        // The names in `int a, b` are siblings, so neither can cover the whole.
                        let whole = found.len() == 1 || (index == 0 && kind == Kind::Type);
                        let ends = if whole { (start, node) } else { (one.at, one.at) };
                        self.define(one, ends, local, text);
                    }
                }
            }
        }
        Some(ancestor)
    }

    fn define(&mut self, found: &NameNode<'_, 'a>, ends: (Node, Node), local: bool, text: &str) {
        let constant = found.constant || is_constant(found.name.as_bytes());
        let variable = found.kind == Kind::Value && !constant;
        if variable && (local || found.name == "_") {
            return;
        }
        let (first, last) = ends;
        let span = lines(first).join(lines(last));
        let line = found.at.start_position().row;
        let opening = match found.body {
            Some(body) => opening(last, body, text).max(line),
            None if found.kind == Kind::Function && found.declaration => span.end - 1,
            None if found.is_named_last => span.start,
            None => line,
        };
        self.damaged.push(last.has_error() || (found.body.is_none() && found.expects_body));
        self.raw_outline.definitions.push(RawDefinition {
            owner: found.owner,
            name_end: end_of(found.name, text),
            span,
            opening,
            declaration: found.declaration,
            variable,
            owns: found.owns,
            test: found.test,
            is_field: found.is_field,
            ..RawDefinition::new(found.name, found.kind, line, first.start_byte()..last.end_byte())
        });
    }

    fn class(&mut self, node: Node, class: LineClass) {
        let classes = &mut self.raw_outline.classes;
        for line in lines(node).within(Span::new(0, classes.len())).lines() {
            classes[line] = classes[line].max(class);
        }
    }
}

/// A node that takes its line feed along does not reach into the next line.
fn lines(node: Node) -> Span {
    let (start, end) = (node.start_position().row, node.end_position());
    Span::new(start, (end.row + usize::from(end.column > 0)).max(start + 1))
}

/// The line of the body's brace or, without one, of the last token before the body.
fn opening(node: Node, body: Node, text: &str) -> usize {
    if text.as_bytes().get(body.start_byte()) == Some(&b'{') {
        return body.start_position().row;
    }
    let mut cursor = node.walk();
    let before = node.children(&mut cursor).take_while(|c| c.end_byte() <= body.start_byte());
    before.filter(|child| !child.is_extra()).last().map_or(0, |child| lines(child).end - 1)
}
