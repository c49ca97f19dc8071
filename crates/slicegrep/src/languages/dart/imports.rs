//! What its libraries import and export, and their parts.

use tree_sitter::Node;

use crate::syntax::facts::reader::{DONE, Read, Reader};
use crate::syntax::facts::{DeclarationKind, ExpressionId, UNKNOWN};
use crate::syntax::nodes::{child, children, children_of, field, has};

/// Of a library that depends on the platform, nothing is known.
fn library(reader: &mut Reader, node: Node) -> ExpressionId {
    match child(node, "configurable_uri uri") {
        Some(uri) if uri.named_child_count() == 1 => reader.quoted_module(uri),
        _ => UNKNOWN,
    }
}

pub(super) fn directive(reader: &mut Reader, node: Node) -> Read {
    let (module, prefix) = (library(reader, node), field(node, "alias"));
    let is_public = matches!(node.kind(), "library_export" | "part_directive");
    let mut shows_all = true;
    for list in children_of(node, "combinator") {
        shows_all &= !has(list, "show");
        for name in children(list) {
            let value = reader.importing(|reader| Some(reader.member(module, name)))?;
            if has(list, "show") && prefix.is_none() {
                let link = reader.link(
                    name,
                    node,
                    if is_public { DeclarationKind::Export } else { DeclarationKind::Import },
                    value,
                );
                reader.edit(link).is_private = !is_public;
            }
        }
    }
    // What is hidden here comes from another library, which is then to be asked first.
    let position = |all: &Vec<ExpressionId>| if has(node, "combinator") { all.len() } else { 0 };
    match prefix {
        Some(prefix) => {
            let link = reader.link(prefix, node, DeclarationKind::Import, module);
            reader.edit(link).is_private = true;
        }
        None if shows_all => {
            let scope = reader.current();
            let all = if is_public { &mut scope.wildcards } else { &mut scope.private_wildcards };
            all.insert(position(all), module);
        }
        None => {}
    }
    DONE
}
