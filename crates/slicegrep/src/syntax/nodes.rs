//! Ways to get about in a syntax tree.

use tree_sitter::Node;

use crate::text::is_among;

pub(crate) fn source<'a>(node: Node, text: &'a str) -> &'a str {
    text.get(node.start_byte()..node.end_byte().min(text.len())).unwrap_or("")
}

/// The first child whose kind is `wanted`.
pub(crate) fn child_where<'t>(node: Node<'t>, wanted: impl Fn(&str) -> bool) -> Option<Node<'t>> {
    node.children(&mut node.walk()).find(|child| wanted(child.kind()))
}

/// The first child of one of `kinds`.
pub(crate) fn child<'t>(node: Node<'t>, kinds: &str) -> Option<Node<'t>> {
    child_where(node, |kind| is_among(kind, kinds))
}

/// The child in the first of `fields` that `node` has.
pub(crate) fn field<'t>(node: Node<'t>, fields: &str) -> Option<Node<'t>> {
    fields.split(' ').find_map(|name| node.child_by_field_name(name))
}

/// The named children, without comments.
pub(crate) fn children(node: Node) -> Vec<Node> {
    let is_code = |child: &Node| !child.is_extra() || child.is_error();
    node.named_children(&mut node.walk()).filter(is_code).collect()
}

/// All named children in the field `name`.
pub(crate) fn fields<'t>(node: Node<'t>, name: &str) -> Vec<Node<'t>> {
    node.children_by_field_name(name, &mut node.walk()).filter(Node::is_named).collect()
}

/// The children of `node`, if there is one.
pub(crate) fn items(node: Option<Node>) -> Vec<Node> {
    node.map(children).unwrap_or_default()
}

/// The children of one of `kinds`.
pub(crate) fn children_of<'t>(node: Node<'t>, kinds: &str) -> Vec<Node<'t>> {
    let mut all = children(node);
    all.retain(|child| is_among(child.kind(), kinds));
    all
}

pub(crate) fn first(node: Node) -> Option<Node> {
    children(node).first().copied()
}

pub(crate) fn last(node: Node) -> Option<Node> {
    children(node).pop()
}

/// Whether a child is of one of `kinds`, which may be keywords.
pub(crate) fn has(node: Node, kinds: &str) -> bool {
    child(node, kinds).is_some()
}

/// The named nodes below `node` that have no children, in order.
pub(crate) fn leaves(node: Node) -> Vec<Node> {
    let (mut waiting, mut found) = (vec![node], Vec::new());
    while let Some(node) = waiting.pop() {
        found.extend((node.named_child_count() == 0).then_some(node));
        waiting.extend(children(node).into_iter().rev());
    }
    found
}

/// The parts of a chain such as `A | B | C`, which a grammar nests.
pub(crate) fn flattened(node: Node) -> Vec<Node> {
    let (mut waiting, mut parts) = (vec![node], Vec::new());
    while let Some(part) = waiting.pop() {
        if part.kind_id() == node.kind_id() {
            waiting.extend(children(part).into_iter().rev())
        } else {
            parts.push(part)
        }
    }
    parts
}
