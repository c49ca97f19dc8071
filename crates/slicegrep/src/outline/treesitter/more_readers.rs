//! Where the names are in the grammars whose nodes have no `name` field.

use tree_sitter::Node;

use super::readers::{NameNode, Site, child, source};
use crate::outline::Kind;

type Names<'t, 'a> = Vec<NameNode<'t, 'a>>;

/// The definition of all of `at`'s text, which is not split into owners, with a body of its own.
fn whole<'t, 'a>(site: Site<'t, 'a>, at: Option<Node<'t>>) -> Names<'t, 'a> {
    let found = |at| NameNode {
        name: site.text(at).trim_start_matches('$'),
        owner: "",
        declaration: false,
        ..site.found(at)
    };
    at.map(found).into_iter().collect()
}

pub(super) fn whole_name<'t, 'a>(site: Site<'t, 'a>) -> Names<'t, 'a> {
    whole(site, site.field("name"))
}

/// Not one that is set for a single command.
pub(super) fn shell_variable<'t, 'a>(site: Site<'t, 'a>) -> Names<'t, 'a> {
    whole(
        site,
        site.field("name")
            .filter(|it| it.kind() == "variable_name" && site.parent.kind() != "command"),
    )
}

pub(super) fn is_source(node: Node, text: &str) -> bool {
    ["source ", ". "].iter().any(|start| source(node, text).starts_with(start))
}

/// `name = value`. In a table, only a function counts.
pub(super) fn lua_value<'t, 'a>(site: Site<'t, 'a>) -> Names<'t, 'a> {
    let first = |kind: &str| child(site.node, |it| it == kind).and_then(|list| list.named_child(0));
    let (name, value) = (
        site.field("name").or(first("variable_list")),
        site.field("value").or(first("expression_list")),
    );
    let function = value.filter(|it| it.kind() == "function_definition");
    let name = name.filter(|it| {
        it.kind() != "bracket_index_expression"
            && (function.is_some() || site.node.kind() != "field")
    });
    let kind = if function.is_some() { Kind::Function } else { Kind::Value };
    name.map(|at| NameNode {
        kind,
        body: function.and_then(|it| it.child_by_field_name("body")),
        ..site.found(at)
    })
    .into_iter()
    .collect()
}

pub(super) fn is_elixir_annotation(node: Node, text: &str) -> bool {
    ["@doc", "@spec", "@impl", "@tag", "@deprecated"]
        .iter()
        .any(|start| source(node, text).starts_with(start))
}

pub(super) fn is_elixir_import(node: Node, text: &str) -> bool {
    ["alias ", "import ", "require ", "use "]
        .iter()
        .any(|start| source(node, text).starts_with(start))
}

/// Every definition is a call of a macro.
pub(super) fn elixir<'t, 'a>(site: Site<'t, 'a>) -> Names<'t, 'a> {
    let Some(target) = site.field("target") else { return Vec::new() };
    let kind = match site.text(target) {
        "def" | "defp" | "defguard" | "defguardp" | "defdelegate" => Kind::Function,
        "defmacro" | "defmacrop" => Kind::Macro,
        "defmodule" => Kind::Module,
        "defprotocol" => Kind::Type,
        "defimpl" => Kind::Block,
        _ if site.parent.kind() == "unary_operator"
            && site.text(site.parent).starts_with('@')
            && !site.local =>
        {
            let is_set = child(site.node, |kind| kind == "arguments").is_some()
                && site.text(target) != "moduledoc";
            return whole(Site { kind: Kind::Value, ..site }, is_set.then_some(target));
        }
        _ => return Vec::new(),
    };
    let head = child(site.node, |kind| kind == "arguments").and_then(|list| list.named_child(0));
    let inner =
        |node: &Node<'t>| node.child_by_field_name("left").or(node.child_by_field_name("target"));
    let name = std::iter::successors(head, inner).take(4).last();
    name.map(|at| NameNode { kind, declaration: false, ..site.found(at) }).into_iter().collect()
}

/// The name is the last one in the signature: `empty` in `Walk.empty()`.
pub(super) fn dart_function<'t, 'a>(site: Site<'t, 'a>) -> Names<'t, 'a> {
    let inner = |node: &Node<'t>| child(*node, |kind| kind.ends_with("_signature"));
    let signature = std::iter::successors(inner(&site.node), inner).take(3).last();
    let name = signature.and_then(|it| it.children_by_field_name("name", &mut it.walk()).last());
    name.map(|at| site.found(at)).into_iter().collect()
}

/// `resource "kind" "name"` is `kind.name`, as references write it.
pub(super) fn hcl_block<'t, 'a>(site: Site<'t, 'a>) -> Names<'t, 'a> {
    let mut cursor = site.node.walk();
    let labels: Vec<Node> =
        site.node.named_children(&mut cursor).filter(|it| it.kind() == "string_lit").collect();
    match labels[..] {
        [.., owner, name] => {
            vec![NameNode { owner: site.text(owner).trim_matches('"'), ..site.found(name) }]
        }
        [name] => vec![site.found(name)],
        [] => {
            let is_top = site.node.start_position().column == 0;
            let found = |at| NameNode { kind: Kind::Block, owns: false, ..site.found(at) };
            site.node.named_child(0).filter(|_| is_top).map(found).into_iter().collect()
        }
    }
}

/// A local value, or a variable's at the top of a file.
pub(super) fn hcl_attribute<'t, 'a>(site: Site<'t, 'a>) -> Names<'t, 'a> {
    let before = site.text[..site.parent.start_byte()].trim_end();
    let is_local = before.strip_suffix('{').is_some_and(|it| it.trim_end().ends_with("locals"));
    whole(
        site,
        site.node.named_child(0).filter(|_| is_local || site.node.start_position().column == 0),
    )
}

pub(super) fn objective_c<'t, 'a>(site: Site<'t, 'a>) -> Names<'t, 'a> {
    let inner = |node: &Node<'t>| {
        child(*node, |kind| kind.ends_with("identifier") || kind.ends_with("_declarator"))
    };
    let name = std::iter::successors(inner(&site.node), inner).take(4).last();
    let (body, declaration) = (
        child(site.node, |kind| kind == "compound_statement"),
        matches!(site.node.kind(), "method_declaration" | "class_interface"),
    );
    name.map(|at| NameNode { body, declaration, ..site.found(at) }).into_iter().collect()
}

pub(super) fn powershell<'t, 'a>(site: Site<'t, 'a>) -> Names<'t, 'a> {
    let assigned = child(site.node, |kind| kind == "left_assignment_expression");
    let is_variable =
        |it: &Node| site.text(*it).strip_prefix('$').is_some_and(crate::text::is_identifier);
    let name =
        child(site.node, |kind| matches!(kind, "function_name" | "simple_name" | "variable"));
    whole(site, name.or(assigned.filter(is_variable)))
}

/// A rule goes by its first class or id, or else by its selectors. A custom property is a value.
pub(super) fn css<'t, 'a>(site: Site<'t, 'a>) -> Names<'t, 'a> {
    let first = site.node.named_child(0);
    if site.node.kind() == "declaration" {
        let custom = first.filter(|it| site.text(*it).starts_with("--"));
        return whole(Site { kind: Kind::Value, ..site }, custom);
    }
    let mut names = whole(site, first);
    for found in &mut names {
        let own = found
            .name
            .strip_prefix(['.', '#'])
            .map(|it| it.split(|c: char| !c.is_alphanumeric() && !"-_".contains(c)));
        (found.owns, found.body) = (false, child(site.node, |kind| kind.contains("block")));
        match own.and_then(|mut parts| parts.next()) {
            Some(name) => found.name = name,
            None if site.node.kind() == "rule_set" => found.kind = Kind::Block,
            None => {}
        }
    }
    names
}
