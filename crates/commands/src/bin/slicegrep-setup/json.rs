//! Edits JSON with comments, and keeps the rest of the text.

use jsonc_parser::ParseOptions;
use jsonc_parser::cst::{CstNode, CstObject, CstObjectProp, CstRootNode};
use serde_json::{Value, json};

use crate::entry::{Edited, Refusal};

const PERMISSION: &str = "permission";

pub fn read(text: &str) -> Option<Value> {
    parse(text).ok()?.to_serde_value()
}

pub fn add_item(text: &str, keys: &[&str], item: &str) -> Edited {
    let root = parse(text)?;
    let list = match descend(&root, keys)? {
        Reached { node, missing: [] } => node,
        Reached { node, missing } => return Ok(append(&root, &node, missing, json!([item]))),
    };
    let elements =
        list.as_array().ok_or_else(|| format!("{} is not a list", keys.join(".")))?.elements();
    let is_there = elements.iter().any(|element| is_string(element, item));
    Ok(if is_there { text.to_owned() } else { append(&root, &list, &[], item.into()) })
}

pub fn remove_item(text: &str, keys: &[&str], item: &str) -> Edited {
    let root = parse(text)?;
    let list = find(&root, keys).and_then(|property| property.array_value());
    let elements = list.map(|list| list.elements()).unwrap_or_default();
    let Some(element) = elements.into_iter().find(|element| is_string(element, item)) else {
        return Ok(text.to_owned());
    };
    refuse_comments(&element, keys)?;
    element.remove();
    Ok(without_empty(&root, keys))
}

pub fn add_value(text: &str, keys: &[&str], value: &Value) -> Edited {
    let root = parse(text)?;
    match descend(&root, keys)? {
        Reached { node, missing: [] } if node.to_serde_value().as_ref() == Some(value) => {
            Ok(text.to_owned())
        }
        Reached { missing: [], .. } => Err(Refusal::TheirOwn(keys.join("."))),
        Reached { node, missing } => Ok(append(&root, &node, missing, value.clone())),
    }
}

pub fn remove_value(text: &str, keys: &[&str], value: &Value) -> Edited {
    let root = parse(text)?;
    let Some(found) = find(&root, keys) else { return Ok(text.to_owned()) };
    if found.to_serde_value().as_ref() != Some(value) {
        return Err(Refusal::TheirOwn(keys.join(".")));
    }
    refuse_comments(&found.clone().into(), keys)?;
    found.remove();
    Ok(without_empty(&root, &keys[..keys.len() - 1]))
}

/// In opencode the last rule that matches decides, and one word may stand for all the rules.
pub fn add_permission(text: &str, key: &str, value: &Value) -> Edited {
    let root = parse(text)?;
    let rules = root.to_serde_value().unwrap_or_default()[PERMISSION].take();
    if rules["bash"].to_string().contains("slicegrep") {
        return Err(Refusal::TheirOwn("rule for slicegrep".into()));
    }
    let word = find(&root, &[PERMISSION]).and_then(|found| found.value()?.as_string_lit());
    word.inspect(|word| word.set_raw_value(spelled_out(&word.raw_value())));
    add_value(&root.to_string(), &[PERMISSION, key], value)
}

pub fn remove_permission(text: &str, key: &str, value: &Value) -> Edited {
    let root = parse(&remove_value(text, &[PERMISSION, key], value)?)?;
    if let Some(found) = find(&root, &[PERMISSION]) {
        let rules = found.value().map(|rules| rules.to_string()).unwrap_or_default();
        let is_spelled_out = |word: &&str| rules == spelled_out(&format!("\"{word}\""));
        if let Some(word) = ["allow", "ask", "deny"].into_iter().find(is_spelled_out) {
            found.set_value(word.into());
        }
    }
    Ok(root.to_string())
}

/// The rules that one word stands for. The odd space tells them from the user's own, to undo this.
fn spelled_out(word: &str) -> String {
    format!("{{\"*\" : {word}}}")
}

/// No client takes more than comments and trailing commas.
fn parse(text: &str) -> Result<CstRootNode, Refusal> {
    let options = ParseOptions {
        allow_comments: true,
        allow_trailing_commas: true,
        allow_loose_object_property_names: false,
        allow_missing_commas: false,
        allow_single_quoted_strings: false,
        allow_hexadecimal_numbers: false,
        allow_unary_plus_numbers: false,
        allow_bare_decimal_point_numbers: false,
        allow_non_finite_numbers: false,
        allow_extended_string_escapes: false,
    };
    Ok(CstRootNode::parse(text, &options)
        .map_err(|error| format!("it is not valid JSON: {error}"))?)
}

/// How far some keys lead.
struct Reached<'a> {
    node: CstNode,
    /// The keys that are left, if `node` is an object that lacks the first.
    missing: &'a [&'a str],
}

fn descend<'a>(root: &CstRootNode, keys: &'a [&'a str]) -> Result<Reached<'a>, Refusal> {
    let mut node: CstNode = root.object_value_or_create().ok_or("it is not a JSON object")?.into();
    for (depth, key) in keys.iter().enumerate() {
        let owner = node
            .as_object()
            .ok_or_else(|| format!("{} is not an object", keys[..depth].join(".")))?;
        match property(&owner, key)?.and_then(|found| found.value()) {
            Some(value) => node = value,
            None => return Ok(Reached { node, missing: &keys[depth..] }),
        }
    }
    Ok(Reached { node, missing: &[] })
}

/// The text with `value`, below `keys`, at the end of `container`. The parser's own `append` would
/// lay out the container anew.
fn append(root: &CstRootNode, container: &CstNode, keys: &[&str], value: Value) -> String {
    let value = keys.iter().skip(1).rev().fold(value, |value, key| json!({ *key: value }));
    let label = keys.first().map_or_else(String::new, |key| format!("\"{key}\": "));
    let step = root.single_indent_text().unwrap_or_else(|| "  ".into());
    let on_own_lines = |indent: &str| {
        let indented = |line: &str| {
            step.repeat((line.len() - line.trim_start().len()) / 2) + line.trim_start()
        };
        let lines: Vec<String> = format!("{label}{value:#}").lines().map(indented).collect();
        format!("\n{}", lines.join("\n")).replace('\n', &format!("\n{indent}"))
    };
    let mut text = root.to_string();
    let Some(last) = container.children_exclude_trivia_and_tokens().pop() else {
        let (indent, end) = (container.indent_text().unwrap_or_default(), end_of(container) - 1);
        let at = text[..end].trim_end().len();
        let closing =
            if text[at..end].contains('\n') { String::new() } else { format!("\n{indent}") };
        text.insert_str(at, &(on_own_lines(&format!("{indent}{step}")) + &closing));
        return text;
    };
    if !last.previous_siblings().take_while(CstNode::is_trivia).any(|node| node.is_newline()) {
        text.insert_str(end_of(&last), &format!(", {label}{value}"));
        return text;
    }
    let rest = last
        .next_siblings()
        .take_while(|node| (node.is_trivia() || node.is_comma()) && !node.is_newline());
    let rest: Vec<CstNode> = rest.collect();
    let has_comma = rest.iter().any(CstNode::is_comma);
    let entry =
        on_own_lines(&last.indent_text().unwrap_or_default()) + if has_comma { "," } else { "" };
    text.insert_str(end_of(rest.last().unwrap_or(&last)), &entry);
    text.insert_str(end_of(&last), if has_comma { "" } else { "," });
    text
}

/// The offset behind `node`.
fn end_of(node: &CstNode) -> usize {
    let outwards = std::iter::once(node.clone()).chain(node.ancestors().map(CstNode::from));
    let before = outwards.flat_map(|node| node.previous_siblings().collect::<Vec<_>>());
    before.chain([node.clone()]).map(|node| node.to_string().len()).sum()
}

fn property(owner: &CstObject, key: &str) -> Result<Option<CstObjectProp>, Refusal> {
    let mut found = owner.properties();
    found.retain(|property| property.decoded_name().as_deref() == Some(key));
    if found.len() > 1 {
        return Err(format!("it has the key {key} twice").into());
    }
    Ok(found.pop())
}

fn find(root: &CstRootNode, keys: &[&str]) -> Option<CstObjectProp> {
    let (last, above) = keys.split_last()?;
    above.iter().try_fold(root.object_value()?, |owner, key| owner.object_value(key))?.get(last)
}

fn is_string(node: &CstNode, text: &str) -> bool {
    node.to_serde_value().is_some_and(|value| value == text)
}

/// Whether a comment would be removed with `node`.
fn has_comment(node: &CstNode) -> bool {
    fn holds_comment(node: &CstNode) -> bool {
        node.is_comment() || node.children().iter().any(holds_comment)
    }
    holds_comment(node)
        || node
            .leading_comments_same_line()
            .chain(node.trailing_comments_same_line())
            .next()
            .is_some()
}

fn refuse_comments(node: &CstNode, keys: &[&str]) -> Result<(), Refusal> {
    if has_comment(node) {
        return Err(format!(
            "your comment on slicegrep's entry in {} would be lost; move or delete it",
            keys.join(".")
        )
        .into());
    }
    Ok(())
}

/// The text without the lists and objects along `keys` that are now empty, the outermost too.
fn without_empty(root: &CstRootNode, keys: &[&str]) -> String {
    let is_empty = |node: &CstNode| node.children_exclude_trivia_and_tokens().is_empty();
    for found in (1..=keys.len()).rev().filter_map(|depth| find(root, &keys[..depth])) {
        if found.value().is_some_and(|value| is_empty(&value))
            && !has_comment(&found.clone().into())
        {
            found.remove();
        }
    }
    let text = root.to_string();
    if text.split_whitespace().collect::<String>() == "{}" { String::new() } else { text }
}
