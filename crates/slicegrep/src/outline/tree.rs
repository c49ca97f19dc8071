//! Walks a syntax tree for its definitions and for what each line holds.

use tree_sitter::{Node, Tree};

use super::Kind;
use super::draft::{Draft, Mark, Sketch};
use super::grammars::{Grammar, Role};
use super::readers::{Found, Site};
use super::scan::is_constant;
use crate::span::{self, Span};

/// Nodes nested deeper are taken for plain code.
const MAX_NESTING: usize = 200;

pub(super) struct Walked<'a> {
    pub sketch: Sketch<'a>,
    /// For each draft, whether its node holds a syntax error.
    damaged: Vec<bool>,
    /// An error also bends the nodes around it, so definitions may be missing anywhere.
    has_error: bool,
    /// The bodies of macros, which the grammar does not look into.
    gaps: Vec<Span>,
}

/// An ancestor of the node at hand.
#[derive(Clone, Copy)]
struct Frame<'t> {
    node: Node<'t>,
    local: bool,
    /// A module's body is no local scope, though its node may be that of any block.
    module: bool,
    /// The wrapper that the next definition begins with.
    wrapper: Option<Node<'t>>,
}

pub(super) fn walk<'a>(grammar: &Grammar, tree: &Tree, text: &'a str) -> Walked<'a> {
    let roles = grammar.roles();
    let root = tree.root_node();
    let mut walked = Walked {
        sketch: Sketch::plain(text),
        damaged: Vec::new(),
        has_error: root.has_error(),
        gaps: Vec::new(),
    };
    let mut frames = vec![Frame { node: root, local: false, module: false, wrapper: None }];
    let mut cursor = root.walk();
    if !cursor.goto_first_child() {
        return walked;
    }
    while let Some(parent) = frames.last_mut() {
        let node = cursor.node();
        let roles = roles.get(usize::from(node.kind_id())).map_or(&[][..], Vec::as_slice);
        if let Some(frame) = walked.visit(node, roles, parent, text) {
            if frames.len() < MAX_NESTING && cursor.goto_first_child() {
                frames.push(frame);
                continue;
            }
            // Some grammars end a statement with a token that is only white space.
            let token = text.as_bytes().get(node.start_byte());
            if !node.byte_range().is_empty() && token.is_some_and(|b| !b.is_ascii_whitespace()) {
                walked.mark(node, Mark::Code);
            }
        }
        while !cursor.goto_next_sibling() && frames.pop().is_some() {
            cursor.goto_parent();
        }
    }
    walked
}

impl<'a> Walked<'a> {
    pub fn has_gaps(&self) -> bool {
        self.has_error || !self.gaps.is_empty()
    }

    /// Adds the `rough` definitions that the grammar missed, and prefers them to damaged ones.
    pub fn fill_gaps(&mut self, rough: Sketch<'a>) {
        let Sketch { drafts, marks } = &mut self.sketch;
        let all = Span::new(0, marks.len());
        let mut wanted = vec![self.has_error; marks.len()];
        for gap in span::merge(std::mem::take(&mut self.gaps)) {
            let gap = gap.within(all).lines();
            wanted[gap.clone()].fill(true);
            marks[gap.clone()].copy_from_slice(&rough.marks[gap]);
        }
        for (draft, _) in drafts.iter().zip(&self.damaged).filter(|(_, damaged)| !**damaged) {
            // An anonymous `typedef` has its name on its last line, but roughly on its first.
            for line in [draft.line, draft.span.start].into_iter().filter(|&at| all.contains(at)) {
                wanted[line] = false;
            }
        }
        let mut replaced = vec![false; marks.len()];
        let mut added = rough.drafts;
        added.retain(|draft| {
            // A comment in a `#define` ends it for the grammar, which reads the rest as code.
            let cut_short = self.has_error && draft.kind == Kind::Macro && !draft.owns;
            let lines = if cut_short { draft.span } else { Span::line(draft.line) };
            let keep = cut_short || wanted[draft.line];
            if keep {
                replaced[lines.lines()].fill(true);
            }
            keep
        });
        let stays = |line| replaced.get(line) == Some(&false);
        drafts.retain(|draft| stays(draft.line) && stays(draft.span.start));
        drafts.append(&mut added);
    }

    /// Gives the frame for the children of `node`, unless they are of no interest.
    fn visit<'t>(
        &mut self,
        node: Node<'t>,
        roles: &[Role],
        parent: &mut Frame<'t>,
        text: &'a str,
    ) -> Option<Frame<'t>> {
        let mut frame = Frame { node, local: parent.local, module: false, wrapper: None };
        for &role in roles {
            match role {
                Role::IsIf(_, applies) if !applies(node, text) => {}
                Role::Is(mark) | Role::IsIf(mark, _) => {
                    self.mark(node, mark);
                    return None;
                }
                Role::Wrapper => frame.wrapper = parent.wrapper.take().or(Some(node)),
                Role::Scope => frame.local |= !parent.module,
                Role::Hides if !parent.local && lines(node).len() > 1 => {
                    self.gaps.push(lines(node))
                }
                Role::Hides => {}
                Role::Define(kind, read) => {
                    let local = parent.local;
                    let found = read(Site { node, parent: parent.node, text, kind, local });
                    let Some(first) = found.first() else { continue };
                    frame.module = first.kind == Kind::Module;
                    frame.local = match first.kind {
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
        Some(frame)
    }

    fn define(&mut self, found: &Found<'_, 'a>, ends: (Node, Node), local: bool, text: &str) {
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
            // The name of a `typedef` comes last.
            None if last.kind() == "type_definition" => span.start,
            None => line,
        };
        // In a tree with errors, a class without a body may just have lost it.
        self.damaged
            .push(last.has_error() || (found.body.is_none() && last.kind() == "class_declaration"));
        self.sketch.drafts.push(Draft {
            owner: found.owner,
            span,
            opening,
            declaration: found.declaration,
            variable,
            owns: found.owns,
            test: found.test,
            ..Draft::new(found.name, found.kind, line, first.start_byte()..last.end_byte())
        });
    }

    fn mark(&mut self, node: Node, mark: Mark) {
        let marks = &mut self.sketch.marks;
        for line in lines(node).within(Span::new(0, marks.len())).lines() {
            marks[line] = marks[line].max(mark);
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
