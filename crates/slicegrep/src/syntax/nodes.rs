//! Ways to get about in a syntax tree.

use tree_sitter::Node;

pub(crate) fn source<'a>(node: Node, text: &'a str) -> &'a str {
    text.get(node.start_byte()..node.end_byte().min(text.len())).unwrap_or("")
}

/// Whether `word` is one of `words`, which are separated by spaces.
pub(crate) fn is_among(word: &str, words: &str) -> bool {
    words.split_ascii_whitespace().any(|known| known == word)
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
