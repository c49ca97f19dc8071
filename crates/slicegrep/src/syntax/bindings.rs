//! The names that a file may define: all but those whose every occurrence a grammar shows to be a use.
//!
//! Grammars name their nodes much alike, so one table serves all. What it lacks counts as a binding.

use tree_sitter::{Node, Tree};
use xxhash_rust::xxh3::xxh3_64;

use super::outline::{LineClass, NodeRule};
use super::{Grammar, defined_name};
use crate::text::{for_each_word, is_identifier};

/// A node with this field name is read, called or named as a type.
const USE_FIELDS: &[&str] = &[
    "function", "constructor", "macro", "type", "return_type", "returns", "result", "value",
    "right", "condition", "argument", "superclass", "object", "operand", "index", "subscript",
    "trait", "element", "consequence", "alternative", "body", "receiver", "method", "default_type",
    "scope", "exception", "cause",
];
/// So is every child of these.
const USE_PARENTS: &[&str] = &[
    "argument_list",
    "arguments",
    "argument",
    "value_argument",
    "type",
    "type_annotation",
    "type_arguments",
    "type_parameter_constraint",
    "decorator",
    "scoped_identifier",
    "return_statement",
    "raise_statement",
    "throw_statement",
    "assert_statement",
    "expression_statement",
    "method_invocation",
    "annotation",
    "marker_annotation",
    "attribute_item",
    "superclass",
    "type_list",
    "throws",
    "base_list",
    "base_clause",
    "class_interface_clause",
    "trait_bounds",
    "class_heritage",
    "extends_clause",
    "implements_clause",
    "extends_type_clause",
    "interpolation",
    "template_substitution",
    "jsx_opening_element",
    "jsx_closing_element",
    "jsx_self_closing_element",
    "class_literal",
    "method_reference",
    "except_clause",
    "literal_element",
    "constraint",
    "type_query",
    "type_bound",
    "wildcard",
    "type_elem",
    "spread_element",
    "list_splat",
    "dictionary_splat",
    "await",
    "yield",
    "subscript",
    "slice",
    "array",
    "set",
    "if_clause",
    "body_statement",
    "exceptions",
    "user_type",
    "generic_name",
    "export_specifier",
    "type_case",
    "switch_label",
    "initializer_list",
    "array_initializer",
    "constructor_invocation",
    "type_predicate",
    "token_repetition",
    "block",
];
/// In `a.b`, `a` is a use, and `b` is whatever the whole is.
const PATHS: &[&str] = &[
    "attribute",
    "member_expression",
    "selector_expression",
    "field_expression",
    "field_access",
    "member_access_expression",
    "navigation_expression",
    "scope_resolution",
    "qualified_identifier",
    "qualified_name",
    "nested_type_identifier",
    "scoped_type_identifier",
    "dot_index_expression",
];
/// What stands in one of these is whatever the whole is.
const LISTS: &[&str] =
    &["expression_list", "tuple", "list", "parenthesized_expression", "variable_name"];

/// Hashes of the names as they are written and in lower case. A collision only makes for silence.
#[derive(bitcode::Encode, bitcode::Decode)]
pub(crate) struct Bindings(Vec<u32>);

impl Bindings {
    pub(super) fn new(grammar: &Grammar, tree: &Tree, text: &str, has_macros: bool) -> Bindings {
        let (mut keys, mut cursor, mut path) = (Vec::new(), tree.walk(), Vec::new());
        loop {
            let node = cursor.node();
            path.push((node, cursor.field_name()));
            if !node.kind().contains("comment") {
                if cursor.goto_first_child() {
                    continue;
                }
                if node.is_named() && !is_use(grammar, &path, text, has_macros) {
                    let leaf = text.get(node.byte_range()).unwrap_or("");
                    for_each_word(leaf, |_, word| keys.extend([key(word, true), key(word, false)]));
                }
            }
            path.pop();
            while !cursor.goto_next_sibling() {
                if !cursor.goto_parent() {
                    keys.sort_unstable();
                    keys.dedup();
                    return Bindings(keys);
                }
                path.pop();
            }
        }
    }

    pub fn has(&self, name: &str, case_sensitive: bool) -> bool {
        self.0.binary_search(&key(name, case_sensitive)).is_ok()
    }

    pub fn bytes(&self) -> usize {
        4 * self.0.len()
    }
}

fn key(name: &str, case_sensitive: bool) -> u32 {
    (if case_sensitive {
        xxh3_64(name.as_bytes())
    } else {
        !xxh3_64(name.to_lowercase().as_bytes())
    }) as u32
}

/// `path` leads from the root to a leaf, each node with its field name.
fn is_use(grammar: &Grammar, path: &[(Node, Option<&str>)], text: &str, has_macros: bool) -> bool {
    let leaf = path[path.len() - 1].0;
    let (Some(before), Some(own), Some(after)) =
        (text.get(..leaf.start_byte()), text.get(leaf.byte_range()), text.get(leaf.end_byte()..))
    else {
        return false;
    };
    let near = || path.iter().rev().take(8).map(|(node, _)| *node);
    let (previous, next) = (before.trim_end(), after.trim_start());
    let is_assigned = next.starts_with(":=")
        || (next.starts_with('=') && !next.starts_with("==") && !next.starts_with("=>"));
    if near().any(|node| is_import(grammar, node, text)) {
        let is_renamed = [" as", "=>", " :"].iter().any(|it| previous.ends_with(it))
            || (previous.ends_with(':') && !previous.ends_with("::"));
        let is_alias = (is_assigned && !next.starts_with("= require"))
            || (leaf.kind() == "package_identifier" && next.starts_with('"'));
        return !is_renamed && !is_alias;
    }
    // A string that is nothing but a name may define it, as in `setattr(x, "name", 1)`.
    let is_text = |kind: &str| {
        kind.contains("string")
            || kind.contains("symbol")
            || kind == "atom"
            || kind.ends_with("_content")
            || kind == "jsx_text"
            || kind.contains("heredoc")
    };
    if is_text(leaf.kind()) {
        return !is_identifier(own.trim_matches(['"', '\'', '`', ':']));
    }
    let head =
        before.as_bytes()[before.len().saturating_sub(200)..].iter().rposition(|&it| it == b'\n');
    let start = before.len().saturating_sub(200) + head.map_or(0, |at| at + 1);
    let line = text
        .get(start..)
        .and_then(|it| it[..it.floor_char_boundary(600)].lines().next())
        .unwrap_or("");
    let offset = leaf.start_byte() - start;
    if near().any(|node| node.is_error())
        || (has_macros && in_macro_call(line.get(..offset).unwrap_or("")))
    {
        return false;
    }
    // A grammar can lose its way in macros without a word.
    if path[0].0.has_error() && defined_name(line).is_some_and(|name| name.start == offset) {
        return false;
    }
    for pair in path.windows(2).rev() {
        let ((parent, _), (node, field)) = (pair[0], pair[1]);
        let kind = parent.kind();
        if kind == "token_tree" {
            let in_code =
                near().any(|it| matches!(it.kind(), "block" | "attribute")) && !is_assigned;
            let is_declared = [
                "fn", "struct", "enum", "union", "trait", "type", "mod", "const", "static", "ref",
                "let", "mut", "!", " as",
            ]
            .iter()
            .any(|it| previous.ends_with(it));
            return !is_declared
                && (in_code
                    || next.starts_with("::")
                    || next.starts_with('!')
                    || previous.ends_with("::")
                    || (next.starts_with('<')
                        && [" for", "="].iter().any(|it| previous.ends_with(it)))
                    || in_use_statement(previous));
        } else if PATHS.contains(&kind) || kind == "as_pattern" {
            if node.start_byte() == parent.start_byte() {
                return true;
            }
        } else if kind == "pair" && parent.parent().is_some_and(|it| it.kind() == "dictionary") {
            // A key in Python is an expression.
            return true;
        } else if kind.contains("pattern") {
            return field == Some("type");
        } else if field.is_some_and(|it| USE_FIELDS.contains(&it))
            || (USE_PARENTS.contains(&kind) && !(is_assigned && field == Some("name")))
        {
            return true;
        } else if !LISTS.contains(&kind) {
            let binds = [
                "assignment", "arrow", "function_expression", "lambda", "named", "closure",
                "declaration", "for_", "let_",
            ]
            .iter()
            .any(|it| kind.contains(it));
            let is_operand =
                (kind.ends_with("_expression") || kind.ends_with("_operator")) && !is_assigned;
            return (is_operand && !binds)
                || (kind.ends_with("_type") && kind != "infer_type")
                || kind == "keyword_argument" && !is_assigned;
        }
    }
    false
}

/// Whether `before` ends inside a list such as `use a::{b, c}`, which in a macro is only tokens.
fn in_use_statement(before: &str) -> bool {
    let is_part = |c: char| c.is_alphanumeric() || c.is_whitespace() || "_:{},*$".contains(c);
    let near = &before[before.ceil_char_boundary(before.len().saturating_sub(400))..];
    let mut words = near.rsplit(|c| !is_part(c)).next().unwrap_or("").split_whitespace();
    words.find(|word| !["pub", "{", "}"].contains(word)) == Some("use")
}

fn is_import(grammar: &Grammar, node: Node, text: &str) -> bool {
    grammar.outline_rules(node).iter().any(|rule| match rule {
        NodeRule::Is(class) => *class == LineClass::Import,
        NodeRule::IsIf(class, applies) => *class == LineClass::Import && applies(node, text),
        _ => false,
    })
}

/// Whether `head`, the line up to a name, opens a call such as `DEFINE_TEST(`, which may define anything.
fn in_macro_call(head: &str) -> bool {
    let callee = head
        .trim_start()
        .split_once('(')
        .map_or("", |(callee, _)| callee.rsplit(' ').next().unwrap_or(""));
    callee.len() > 1
        && !head.trim_start().starts_with("class ")
        && callee.contains(char::is_uppercase)
        && callee.chars().all(|c| c.is_ascii_uppercase() || c.is_ascii_digit() || c == '_')
        && !callee.contains("ASSERT")
}
