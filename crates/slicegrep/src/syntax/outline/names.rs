//! Where a node of a syntax tree keeps the names that it defines: the ways that grammars share.

use tree_sitter::Node;

use super::Kind;
use crate::syntax::nodes::{child, children, field, source};
use crate::text::is_among;

/// How far a name is followed into nested declarators and types.
pub(crate) const MAX_STEPS: usize = 16;

/// A node that may define something.
#[derive(Clone, Copy)]
pub(crate) struct Site<'t, 'a> {
    pub node: Node<'t>,
    /// Kept here because a node finds its own parent by searching from the root.
    pub parent: Node<'t>,
    pub text: &'a str,
    /// What the grammar's rule expects.
    pub kind: Kind,
    /// Inside a function or a block.
    pub local: bool,
    /// As in the grammar.
    pub bodies: &'static str,
}

pub(crate) struct NameNode<'t, 'a> {
    /// The node that holds the name.
    pub at: Node<'t>,
    pub name: &'a str,
    pub owner: &'a str,
    pub kind: Kind,
    pub body: Option<Node<'t>>,
    pub declaration: bool,
    /// Counts even inside a function.
    pub constant: bool,
    pub owns: bool,
    pub test: bool,
    pub is_field: bool,
    /// The name comes after the body, as in a `typedef`.
    pub is_named_last: bool,
    /// In a tree with errors, the lack of a body may mean that it was lost.
    pub expects_body: bool,
}

pub(crate) type Names<'t, 'a> = Vec<NameNode<'t, 'a>>;
pub(crate) type NameFinder = for<'t, 'a> fn(Site<'t, 'a>) -> Names<'t, 'a>;

impl<'t, 'a> Site<'t, 'a> {
    pub fn text(self, node: Node) -> &'a str {
        source(node, self.text)
    }

    pub fn field(self, names: &str) -> Option<Node<'t>> {
        field(self.node, names)
    }

    /// The definition that `at` names, perhaps behind owners: `A::b`, `a.b`.
    pub fn found(self, at: Node<'t>) -> NameNode<'t, 'a> {
        let path = self.text(at);
        let (owner, name) = unquoted(path).map_or_else(|| split_path(path), |name| ("", name));
        let body = self.field("body").or_else(|| child(self.node, self.bodies));
        NameNode {
            at,
            name,
            owner,
            kind: self.kind,
            body,
            declaration: body.is_none() && matches!(self.kind, Kind::Function | Kind::Module),
            constant: false,
            owns: true,
            test: false,
            is_field: false,
            is_named_last: false,
            expects_body: false,
        }
    }

    /// The one definition that `at` names, if there is such a node.
    pub fn found_at(self, at: Option<Node<'t>>) -> Names<'t, 'a> {
        at.map(|at| self.found(at)).into_iter().collect()
    }

    /// The same, with all of the text as its name, and a body of its own.
    pub fn found_whole(self, at: Option<Node<'t>>) -> Names<'t, 'a> {
        let found = |at| NameNode {
            name: self.text(at).trim_start_matches('$'),
            owner: "",
            declaration: false,
            ..self.found(at)
        };
        at.map(found).into_iter().collect()
    }

    /// The field that a constructor declares at `at`.
    pub fn found_field(self, at: Option<Node<'t>>) -> Names<'t, 'a> {
        let found = |at| NameNode { constant: true, owns: false, is_field: true, ..self.found(at) };
        at.map(found).into_iter().collect()
    }

    /// The definition that the first child of one of `kinds` names.
    pub fn found_in_child(self, kinds: &str) -> Names<'t, 'a> {
        self.found_at(child(self.node, kinds))
    }
}

fn unquoted(text: &str) -> Option<&str> {
    ['"', '\'', '`'].into_iter().find_map(|quote| text.strip_prefix(quote)?.strip_suffix(quote))
}

fn split_path(path: &str) -> (&str, &str) {
    let path = path.strip_prefix("r#").unwrap_or(path);
    // Only plain words are cut off: `operator<` and `[Symbol.iterator]` stay whole.
    let end = path.find("operator").unwrap_or(path.len());
    let mut depth = 0;
    let is_separator = |c: char| {
        depth += i32::from(c == '>') - i32::from(c == '<');
        depth <= 0 && matches!(c, '.' | ':' | '\\')
    };
    let cut = path[..end].rfind(is_separator).filter(|_| !path.starts_with('['));
    let (owner, name) = cut.map_or(("", path), |at| (&path[..at], &path[at + 1..]));
    let generic = name.find('<').filter(|&at| at > 0 && end == path.len());
    (owner, name[..generic.unwrap_or(name.len())].trim())
}

/// Follows the first of `fields` that each node has, down to one that has none.
pub(crate) fn innermost<'t>(node: Node<'t>, fields: &str) -> Node<'t> {
    let nested = std::iter::successors(Some(node), |node| field(*node, fields));
    nested.take(MAX_STEPS).last().unwrap_or(node)
}

/// What stands in the field `name`. A variable may have several.
pub(crate) fn named<'t, 'a>(site: Site<'t, 'a>) -> Names<'t, 'a> {
    if site.kind != Kind::Value {
        return site.found_at(site.field("name"));
    }
    let mut cursor = site.node.walk();
    let names = site.node.children_by_field_name("name", &mut cursor);
    names.filter(Node::is_named).map(|at| site.found(at)).collect()
}

pub(crate) fn constant<'t, 'a>(site: Site<'t, 'a>) -> Names<'t, 'a> {
    named(site).into_iter().map(|found| NameNode { constant: true, ..found }).collect()
}

pub(crate) fn class<'t, 'a>(site: Site<'t, 'a>) -> Names<'t, 'a> {
    named(site).into_iter().map(|found| NameNode { expects_body: true, ..found }).collect()
}

/// For a grammar that has no node for an empty body.
pub(crate) fn never_declaration<'t, 'a>(site: Site<'t, 'a>) -> Names<'t, 'a> {
    named(site).into_iter().map(|found| NameNode { declaration: false, ..found }).collect()
}

/// The parameters in `site`, if it is the head of a `record`, which makes them its fields.
pub(crate) fn components<'t, 'a>(site: Site<'t, 'a>, record: &str) -> Names<'t, 'a> {
    let parameters = if site.parent.kind() == record { children(site.node) } else { Vec::new() };
    parameters.into_iter().flat_map(|parameter| site.found_at(field(parameter, "name"))).collect()
}

/// `name = value` and `a, b = value`. `names` and `patterns` are kinds of node.
pub(crate) fn assigned<'t, 'a>(site: Site<'t, 'a>, names: &str, patterns: &str) -> Names<'t, 'a> {
    let Some(left) = site.field("left") else { return Vec::new() };
    if is_among(left.kind(), names) {
        let found = site.found(left);
        let name = found.name.split('[').next().unwrap_or(found.name);
        // In `a = b = value`, `a` encloses `b` without owning it.
        return vec![NameNode { name, owns: false, ..found }];
    }
    let parts =
        |node: Node<'t>| if is_among(node.kind(), patterns) { children(node) } else { Vec::new() };
    unpacked(site, left, names, parts)
}

/// The nodes of the kinds `names` that `pattern` binds. `parts` takes a pattern apart.
pub(crate) fn unpacked<'t, 'a>(
    site: Site<'t, 'a>,
    pattern: Node<'t>,
    names: &str,
    parts: impl Fn(Node<'t>) -> Vec<Node<'t>>,
) -> Names<'t, 'a> {
    let (mut found, mut waiting) = (Vec::new(), vec![pattern]);
    while let Some(node) = waiting.pop() {
        if is_among(node.kind(), names) {
            found.push(site.found(node));
        } else {
            waiting.extend(parts(node));
        }
    }
    found
}

/// The new names that an export gives, which are defined nowhere else. `lists` are the kinds of
/// node that hold them, and `alias` finds the one of such a node.
pub(crate) fn aliases<'t, 'a>(
    site: Site<'t, 'a>,
    lists: &str,
    alias: impl Fn(Node<'t>) -> Option<Node<'t>>,
) -> Names<'t, 'a> {
    let (mut found, mut waiting) = (Vec::new(), vec![site.node]);
    while let Some(node) = waiting.pop() {
        found.extend(alias(node).map(|at| NameNode { declaration: true, ..site.found(at) }));
        waiting.extend(children(node).into_iter().filter(|part| is_among(part.kind(), lists)));
    }
    found
}

/// `it "title" do ... end`, given the parts of such a call.
pub(crate) fn test_block<'t, 'a>(
    site: Site<'t, 'a>,
    callee: Option<Node<'t>>,
    arguments: Option<Node<'t>>,
    block: Option<Node<'t>>,
) -> Names<'t, 'a> {
    const CALLEES: &str = "describe context it test specify feature scenario";
    let is_test = block.is_some() && callee.is_some_and(|name| is_among(site.text(name), CALLEES));
    let title = arguments.filter(|_| is_test).and_then(|list| list.named_child(0));
    let block = |at| NameNode { owns: false, test: true, body: None, ..site.found(at) };
    title.map(block).into_iter().collect()
}

/// Whether `node` starts with one of `starts`.
pub(crate) fn starts_with(node: Node, text: &str, starts: &[&str]) -> bool {
    starts.iter().any(|start| source(node, text).starts_with(start))
}

/// A script's `#!` says nothing of the definition below it.
pub(crate) fn is_shebang(node: Node, text: &str) -> bool {
    starts_with(node, text, &["#!"])
}

/// Whether `node` is a call of one of `functions`, with or without brackets.
pub(crate) fn calls(node: Node, text: &str, functions: &str) -> bool {
    let code = source(node, text);
    let is_called = |name| code.strip_prefix(name).is_some_and(|rest| rest.starts_with([' ', '(']));
    functions.split(' ').any(is_called)
}
