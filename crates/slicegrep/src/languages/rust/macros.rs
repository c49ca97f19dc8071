//! Macros and attributes, whose tokens are read as code wherever they parse as such.

use tree_sitter::Node;

use crate::syntax::facts::reader::{DONE, Loose, Read, Reader, Wrapper};
use crate::syntax::facts::{
    ByteRange, DeclarationId, DeclarationKind, Expression, ScopeKind, TOP, UNKNOWN, UseKind, Wanted,
};
use crate::syntax::nodes::{child, children, children_of, field, first};
use crate::text::is_among;
use std::sync::LazyLock;

use regex::Regex;

use super::facts::{arms, path_start};

const ARGUMENTS: Wrapper = Wrapper { before: "fn f(){f(", after: ")}" };
const ARRAY: Wrapper = Wrapper { before: "fn f(){[", after: "]}" };
const BLOCK: Wrapper = Wrapper { before: "fn f(){", after: "\n}" };
const PATTERN: Wrapper = Wrapper { before: "fn f(){match x{", after: "=>0}}" };

/// Macros that take expressions, and a string in which names stand between braces.
const FORMATTING: &str = "assert assert_eq assert_ne debug_assert debug_assert_eq debug_assert_ne eprint eprintln format
    format_args panic print println todo unimplemented unreachable write writeln anyhow bail ensure trace debug info warn error";
const DIVERGING: &str = "panic todo unimplemented unreachable bail";
/// Attributes that name nothing in the code.
const INERT: &str = "allow cfg cold deny deprecated doc expect feature forbid ignore inline macro_export macro_use must_use
    no_mangle non_exhaustive path repr should_panic test track_caller warn";

pub(super) fn attribute(reader: &mut Reader, node: Node) -> Read {
    let (name, range) = (reader.text(first(node)?), reader.range(node));
    if is_among(name, INERT) {
        reader.prose(range);
    } else {
        reader.loose_words(range, |before, word, _| match before.rsplit_once('(') {
            _ if !word.starts_with(char::is_uppercase) => Loose::Use,
            Some((list, rest)) if list.ends_with("derive") && !rest.contains(')') => Loose::Macro,
            _ => Loose::Name,
        });
    }
    DONE
}

pub(super) fn text_before<'a>(reader: &Reader<'a>, node: Node) -> &'a str {
    reader.whole_text()[..reader.range(node).start as usize].trim_end()
}

/// Whether the item at `node` has the attribute `name`. This goes by the text, as stepping back from a node is slow.
pub(super) fn has_attribute(reader: &Reader, node: Node, name: &str) -> bool {
    const REACH: usize = 2000;
    let before = text_before(reader, node);
    if !before.ends_with(']') {
        return false;
    }
    let near = before[before.ceil_char_boundary(before.len().saturating_sub(REACH))..].lines();
    let mut above = near
        .rev()
        .map(str::trim)
        .take_while(|line| !line.is_empty() && !line.ends_with(['}', ';']));
    above.any(|line| {
        let path = line.strip_prefix("#[").and_then(|rest| rest.split(['(', ']']).next());
        path.is_some_and(|path| path.rsplit("::").next() == Some(name))
    })
}

/// A macro is looked up with its `!`, in its scope and then in the whole project.
pub(super) fn definition(reader: &mut Reader, node: Node) -> Read {
    let name = field(node, "name")?;
    let function = reader.declare_as(
        &format!("{}!", reader.text(name)),
        name,
        node,
        DeclarationKind::Function,
    );
    let (key, value) = (reader.edit(function).name, reader.add(Expression::Declared(function)));
    reader.inside(ScopeKind::Module, name, |reader| {
        reader.set_package("");
        let link = reader.declare_at(
            ByteRange::default(),
            key,
            ByteRange::default(),
            DeclarationKind::Export,
        );
        reader.edit(link).value = value;
    });
    // Its names mean what they do where it is called.
    reader.doubt(reader.range(node).trim(name.end_byte() - node.start_byte(), 0));
    reader.function(function, node, |reader| {
        children(node)
            .into_iter()
            .filter_map(|rule| field(rule, "right"))
            .for_each(|body| expansion(reader, body));
        DONE
    });
    DONE
}

/// `#[proc_macro_derive(Name)]` exports the `function` at `node` under that name.
pub(super) fn declare_derive(reader: &mut Reader, node: Node, function: DeclarationId) -> Read {
    const START: &str = "#[proc_macro_derive(";
    // Only a public function at the top can be one, and stepping back from a node is slow.
    let is_possible =
        reader.scope == TOP && reader.text(node).split('{').next()?.contains("TokenStream");
    is_possible.then_some(())?;
    let above = std::iter::successors(node.prev_sibling(), Node::prev_sibling);
    let mut marks = above.take_while(|mark| is_among(mark.kind(), "attribute_item line_comment"));
    let given = marks.find_map(|mark| reader.text(mark).strip_prefix(START))?;
    let name = reader.make_name(given.split([',', ')']).next()?.trim());
    let nowhere = ByteRange::default();
    let link = reader.declare_at(nowhere, name, nowhere, DeclarationKind::Export);
    let value = reader.add(Expression::Declared(function));
    (reader.edit(link).value, reader.edit(link).is_alias) = (value, true);
    DONE
}

fn expansion(reader: &mut Reader, body: Node) {
    let range = reader.range(body).trim(1, 1);
    let text = without_repetitions(range.of(reader.whole_text()));
    let read = |reader: &mut Reader, block: Node| {
        reader.inside(ScopeKind::Block, block, |reader| reader.read_but(block, &[]))
    };
    if reader.fragment_as(range, &text, &[BLOCK], read).is_none() {
        loose(reader, range);
    }
}

/// `text` with spaces for the marks of each `$( ... )*`.
fn without_repetitions(text: &str) -> String {
    let (mut bytes, mut open) = (text.as_bytes().to_vec(), Vec::new());
    for at in memchr::memchr2_iter(b'(', b')', text.as_bytes()) {
        if bytes[at] == b'(' {
            open.push(at);
        } else if let Some(start) = open.pop().filter(|&start| text[..start].ends_with('$'))
            && let Some(mark) =
                (at + 1..bytes.len().min(at + 3)).find(|&mark| b"*+?".contains(&bytes[mark]))
        {
            [start - 1, start, at, mark].into_iter().for_each(|blank| bytes[blank] = b' ');
        }
    }
    String::from_utf8_lossy(&bytes).into_owned()
}

fn loose(reader: &mut Reader, range: ByteRange) {
    let root = reader.make_name("crate");
    reader.loose_words(range, |before, word, behind| {
        match before.rsplit(char::is_whitespace).next().unwrap_or("") {
            _ if word == "crate" => Loose::Meaning(Expression::Module(root)),
            "fn" | "struct" | "enum" | "trait" | "type" | "const" | "static" | "let" | "mod" => {
                Loose::Unclassified
            }
            _ if before.ends_with(['.', '$', '#', '\'']) && !before.ends_with("..") => Loose::Use,
            _ if behind.starts_with("::")
                || (word.starts_with(char::is_uppercase)
                    && before.ends_with([':', '<', '>', '&'])) =>
            {
                Loose::Name
            }
            _ if behind.starts_with('(') && !word.starts_with(char::is_uppercase) => Loose::Name,
            _ => Loose::Unclassified,
        }
    });
}

pub(super) fn invocation(reader: &mut Reader, node: Node) -> Read {
    let path = field(node, "macro")?;
    let written = field(path, "name").unwrap_or(path);
    field(path, "path")
        .inspect(|&start| _ = reader.as_type(true, |reader| path_start(reader, start)));
    let name = reader.text(written);
    let (key, at, everywhere) =
        (reader.make_name(&format!("{name}!")), reader.range(written), reader.package(""));
    let places = [
        reader.add(Expression::Name { name: key, scope: reader.scope, offset: at.start }),
        reader.add(Expression::Member { of: everywhere, name: key }),
    ];
    let places = reader.list(&places);
    let callee = reader.refer(at, Expression::FirstKnown(places));
    reader.mark(callee, UseKind::Call, Wanted::Function);
    let tokens = child(node, "token_tree")?;
    let value = reader.as_type(false, |reader| arguments(reader, name, tokens));
    value.is_none().then(|| loose(reader, reader.range(tokens)));
    Some(match name {
        "vec" => value.unwrap_or(UNKNOWN),
        "format" => reader.builtin("String", &[]),
        _ if is_among(name, DIVERGING) => reader.add(Expression::Null),
        _ => UNKNOWN,
    })
}

/// `None` if they do not parse.
fn arguments(reader: &mut Reader, name: &str, tokens: Node) -> Read {
    let range = reader.range(tokens).trim(1, 1);
    match name {
        "vec" => reader.fragment(range, &[ARRAY], |reader, array| Some(reader.pass_on(array))),
        "matches" => {
            let comma = reader.range(child(tokens, ",")?);
            let subject = reader.fragment(
                ByteRange { end: comma.start, ..range },
                &[ARGUMENTS],
                |reader, list| Some(reader.read_last(list)),
            )?;
            let pattern = ByteRange { start: comma.end, ..range };
            reader
                .fragment(pattern, &[PATTERN], |reader, body| arms(reader, body, subject))
                .or_else(|| {
                    loose(reader, pattern);
                    DONE
                })
        }
        _ if is_among(name, FORMATTING) => reader.fragment(range, &[ARGUMENTS], formatted),
        _ => {
            let wrappers = if reader.text(tokens).starts_with('{') {
                [BLOCK, ARGUMENTS]
            } else {
                [ARGUMENTS, BLOCK]
            };
            reader.maybe_defining(|reader| reader.fragment(range, &wrappers, any_arguments))
        }
    }
}

/// The macro may make anything of a bare name, such as a method's.
fn any_arguments(reader: &mut Reader, list: Node) -> Read {
    for argument in children(list) {
        let head = field(argument, "left function").unwrap_or(argument);
        reader.is_name(head).then(|| reader.doubt(reader.range(head)));
        reader.read(argument);
    }
    DONE
}

fn formatted(reader: &mut Reader, list: Node) -> Read {
    static PLACEHOLDER: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(r"\{\{|\{([\p{L}_]\w*)[:}]|([\p{L}_]\w*)\$[.?}]").expect("a valid pattern")
    });
    reader.inside(ScopeKind::Block, list, |reader| {
        let mut named = Vec::new();
        for argument in children(list) {
            let name = field(argument, "left")
                .filter(|name| argument.kind() == "assignment_expression" && reader.is_name(*name));
            reader.read(name.and(field(argument, "right")).unwrap_or(argument));
            named.extend(name);
        }
        named.iter().for_each(|&name| _ = reader.local(name, list, UNKNOWN));
        let format = children_of(list, "string_literal raw_string_literal")
            .pop()
            .filter(|_| named.is_empty())?;
        for name in PLACEHOLDER
            .captures_iter(reader.text(format))
            .filter_map(|found| found.get(1).or(found.get(2)))
        {
            let at = ByteRange::new(reader.range(format).start as usize + name.start(), name.len());
            reader.name_at(at, at.into());
        }
        DONE
    })
}
