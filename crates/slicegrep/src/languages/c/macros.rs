//! Macros: their bodies and their arguments.

use std::sync::LazyLock;

use regex::Regex;
use tree_sitter::Node;

use super::declarations::is_in_capitals;
use crate::syntax::facts::reader::{DONE, Loose, Parameter, Read, Reader, Wrapper};
use crate::syntax::facts::{ByteRange, DeclarationKind, TOP, UNKNOWN};
use crate::syntax::nodes::{child, field, items};
use crate::text::is_identifier;

const WRAPPERS: &[Wrapper] = &[
    Wrapper { before: "int x = (", after: "\n);" },
    Wrapper { before: "void f() {", after: "\n}" },
    Wrapper { before: "void f() {", after: "\n;}" },
];

/// A macro belongs to its file, wherever it stands.
pub(super) fn definition(reader: &mut Reader, node: Node) -> Read {
    let (name, list) = (field(node, "name")?, field(node, "parameters"));
    let kind = if list.is_some() { DeclarationKind::Function } else { DeclarationKind::Variable };
    reader.within(TOP, |reader| {
        let declared = reader.declare(name, node, kind);
        reader.edit(declared).is_private = true;
        reader.function(declared, node, |reader| {
            for part in items(list).into_iter().chain(list.and_then(|list| child(list, "..."))) {
                let name = Some(part).filter(Node::is_named);
                reader.parameter(
                    part,
                    Parameter {
                        name,
                        typed: Some(UNKNOWN),
                        is_variadic: name.is_none(),
                        ..Parameter::default()
                    },
                );
            }
            body(reader, reader.range(field(node, "value")?))
        })
    });
    DONE
}

/// What its names mean depends on where it is expanded.
fn body(reader: &mut Reader, range: ByteRange) -> Read {
    let text = range.of(reader.whole_text());
    if !text.contains(|letter: char| letter.is_alphabetic() || letter == '_')
        || text.starts_with(|letter: char| letter.is_ascii_digit()) && !text.contains(' ')
    {
        return DONE;
    }
    reader.doubt(range);
    let read = |reader: &mut Reader, node: Node| Some(reader.read(node));
    if reader.fragment_as(range, &text.replace("\\\n", " \n"), WRAPPERS, read).is_none() {
        reader.loose_words(range, |before, _, behind| {
            let is_part =
                before.ends_with(['.', '#']) || before.ends_with("->") || behind.starts_with("##");
            if is_part { Loose::Use } else { Loose::Name }
        });
    }
    DONE
}

/// Whether a call of `callee` may declare its arguments.
pub(super) fn may_define(callee: &str) -> bool {
    !callee.contains(char::is_lowercase) && !callee.contains("ASSERT") && !callee.contains("EXPECT")
}

/// A macro may use a bare name as that of a field, as `container_of` does.
pub(super) fn doubt_arguments(reader: &mut Reader, callee: &str, arguments: &[Node]) {
    let takes_field = ["_of", "_data", "_entry"].iter().any(|ending| callee.ends_with(ending));
    if let [_, .., name] = *arguments
        && reader.is_name(name)
        && (takes_field || is_in_capitals(callee))
    {
        reader.doubt(reader.range(name));
    }
}

/// The last of three arguments of a `call`, if the one before it is a type. No function takes one.
pub(super) fn field_behind_type(call: &str) -> Option<&str> {
    let mut given = call.strip_suffix(')')?.rsplitn(3, ',').map(str::trim);
    let (name, typed) = (given.next()?, given.next()?);
    let is_type =
        ["struct ", "union "].iter().any(|tag| typed.starts_with(tag)) || typed.ends_with("_t");
    (is_type && given.next().is_some() && is_identifier(name)).then_some(name)
}

/// Hides the variables that macros declare in the function at `node`, as `ASSIGN_OR_RETURN(auto kiln, Open())` does.
/// This goes by the text, as such a line does not parse.
pub(super) fn hide_assigned(reader: &mut Reader, node: Node) {
    static DECLARATION: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(r"ASSIGN[A-Z_]*\(\s*[\w: ]+(?:<[^()]*>)?[ *&]+(\w+)\s*,")
            .expect("a valid pattern")
    });
    let text = reader.text(node);
    // Most programs have none, and need not wait for the pattern to be compiled.
    if text.contains("ASSIGN") {
        DECLARATION.captures_iter(text).for_each(|found| reader.hide(&found[1]));
    }
}
