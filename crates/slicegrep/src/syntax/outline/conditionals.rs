//! The two sides of a preprocessor's conditionals, for code that only parses one side at a time.

use tree_sitter::{Node, Tree};

use super::builder::RawOutline;

/// Whether the grammar failed, or passed over an `#else` as it would a comment, which C#'s does.
pub(super) fn is_misread(tree: &Tree, text: &str) -> bool {
    let root = tree.root_node();
    let is_passed_over = |at: usize| {
        let node = root.descendant_for_byte_range(at, at + 1);
        std::iter::successors(node, Node::parent)
            .take(2)
            .any(|node| node.is_extra() && node.kind().starts_with("preproc"))
    };
    root.has_error() || text.match_indices("#el").any(|(at, _)| is_passed_over(at))
}

/// `text` with only the first branch of each conditional, and with only the later ones. Every
/// offset stays. `None` if no conditional has a second branch.
pub(crate) fn sides(text: &str) -> Option<[String; 2]> {
    let mut sides = [String::new(), String::new()];
    // For each open conditional, the number of its current branch.
    let (mut open, mut has_second) = (Vec::new(), false);
    for line in text.split_inclusive('\n') {
        let directive = line.trim_start().strip_prefix('#').map_or("", str::trim_start);
        let is_directive = ["if", "el", "endif"].iter().any(|start| directive.starts_with(start));
        match directive.as_bytes() {
            _ if !is_directive => {}
            [b'i', ..] => open.push(0),
            [b'e', b'l', ..] => (*open.last_mut()?, has_second) = (open.last()? + 1, true),
            _ => _ = open.pop(),
        }
        for (branch, side) in sides.iter_mut().enumerate() {
            if !is_directive && open.iter().all(|&open_branch| open_branch == branch) {
                *side += line;
            } else {
                side.extend(line.bytes().map(|byte| if byte == b'\n' { '\n' } else { ' ' }));
            }
        }
    }
    has_second.then_some(sides)
}

/// Adds to the outline of the first side what only the second has.
pub(super) fn join<'a>(mut first: RawOutline<'a>, second: RawOutline<'a>) -> RawOutline<'a> {
    let known: foldhash::HashSet<usize> = first.definitions.iter().map(|raw| raw.line).collect();
    let mut added = second.definitions;
    added.retain(|raw| !known.contains(&raw.line));
    // Two signatures of one body are siblings.
    let starts: foldhash::HashMap<usize, usize> =
        added.iter().map(|raw| (raw.bytes.end, raw.bytes.start)).collect();
    for own in &mut first.definitions {
        own.bytes.end = starts
            .get(&own.bytes.end)
            .filter(|&&start| start > own.bytes.start)
            .map_or(own.bytes.end, |&start| start);
    }
    first.definitions.append(&mut added);
    first.classes.iter_mut().zip(second.classes).for_each(|(own, other)| *own = other.max(*own));
    first
}
