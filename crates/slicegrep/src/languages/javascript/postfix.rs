//! TypeScript's grammar binds `!` and `<T>()` more loosely than an operator, and so reads `a < b!.c` as
//! `(a < b)!.c` and `await f<T>()` as `(await f)<T>()`. This gives each part its true operand.

use tree_sitter::Node;

use crate::syntax::facts::reader::{Read, Reader};
use crate::syntax::facts::{Expression, UNKNOWN};
use crate::syntax::nodes::last;
use crate::text::is_among;

fn is_operator(node: Node) -> bool {
    let kinds =
        "await_expression binary_expression type_assertion unary_expression update_expression";
    is_among(node.kind(), kinds)
}

/// What the member access, subscript, call or `!` at `node` applies to.
fn head(node: Node) -> Option<Node> {
    let is_postfix = matches!(
        node.kind(),
        "member_expression" | "subscript_expression" | "call_expression" | "non_null_expression"
    );
    is_postfix.then(|| node.child(0))?
}

/// The operand that a postfix behind `node` belongs to. The other operands are read.
pub(super) fn operand<'t>(reader: &mut Reader, mut node: Node<'t>) -> Node<'t> {
    while (is_operator(node) || node.kind() == "non_null_expression")
        && let Some(inner) = last(node)
    {
        reader.read_but(node, &[Some(inner)]);
        node = inner;
    }
    node
}

/// Reads the postfix at `node` by `read`. If it ends its chain, an operator at the start applies to the result.
pub(super) fn chain(reader: &mut Reader, node: Node, read: fn(&mut Reader, Node) -> Read) -> Read {
    let value = read(reader, node)?;
    let start = std::iter::successors(Some(node), |&part| head(part)).last()?;
    Some(match () {
        () if !is_operator(start) || is_continued(node) => value,
        () if start.kind() == "await_expression" => reader.derive(value, Expression::Awaited),
        () => UNKNOWN,
    })
}

fn is_continued(node: Node) -> bool {
    fn outer<'t>(&part: &Node<'t>) -> Option<Node<'t>> {
        part.parent().filter(|&parent| head(parent) == Some(part))
    }
    std::iter::successors(outer(&node), outer).any(|part| part.kind() != "non_null_expression")
}
