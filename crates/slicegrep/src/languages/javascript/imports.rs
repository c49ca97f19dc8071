//! What the nodes of its grammars import and export, in the manner of the standard and in that of Node.

use tree_sitter::Node;

use super::declarations::{function, is_function};
use super::facts::{key_name, property};
use crate::syntax::facts::reader::{DONE, Read, Reader};
use crate::syntax::facts::{
    Declaration, DeclarationKind, Expression, ExpressionId, Shorthand, TOP, UNKNOWN, UseKind,
    Wanted,
};
use crate::syntax::nodes::{child, children, field, fields, first, has, last};
use crate::text::is_among;

/// What a file does not export is private to it.
pub(super) fn statements(reader: &mut Reader, root: Node) -> Read {
    let is_node = ["require(", "exports"].iter().any(|word| reader.text(root).contains(word));
    if !is_node && !has(root, "import_statement export_statement") {
        reader.mark_as_script();
    }
    for statement in children(root) {
        let is_exported = statement.kind() == "export_statement" && !has(statement, "default");
        let edit = |declaration: &mut Declaration| {
            declaration.is_private = !is_exported
                && declaration.kind != DeclarationKind::Export
                && declaration.visible_from != u32::MAX;
        };
        reader.each_declared(|reader| Some(reader.read(statement)), edit);
    }
    DONE
}

/// What `module` exports as `name`.
pub(super) fn exported(reader: &mut Reader, module: ExpressionId, name: Node) -> ExpressionId {
    if reader.text(name) == "default" {
        reader.add(Expression::Default(module))
    } else {
        reader.member(module, name)
    }
}

pub(super) fn import(reader: &mut Reader, node: Node) -> Read {
    let clause = child(node, "import_clause import_require_clause")?;
    let module = reader.quoted_module(field(node, "source").or(field(clause, "source"))?);
    for part in children(clause) {
        match part.kind() {
            "identifier" => {
                let default = reader.add(Expression::Default(module));
                reader.link(part, node, DeclarationKind::Import, default);
            }
            "namespace_import" => {
                _ = reader.link(first(part)?, node, DeclarationKind::Import, module)
            }
            "named_imports" => {
                for item in children(part) {
                    let name = field(item, "name")?;
                    let value = exported(reader, module, key_name(name).unwrap_or(name));
                    reader.link(
                        field(item, "alias").unwrap_or(name),
                        node,
                        DeclarationKind::Import,
                        value,
                    );
                }
            }
            _ => {}
        }
    }
    DONE
}

/// `import A = B.C`
pub(super) fn alias(reader: &mut Reader, node: Node) -> Read {
    let (name, target) = (first(node)?, last(node)?);
    reader.importing(|reader| {
        let value = reader.read(target);
        reader.link(name, name, DeclarationKind::Import, value);
        DONE
    })
}

pub(super) fn export(reader: &mut Reader, node: Node) -> Read {
    reader.read_each(fields(node, "decorator"));
    let module = field(node, "source").map(|source| reader.quoted_module(source));
    match (first(node).filter(|part| part.kind() != "decorator").or(last(node)), module) {
        (Some(clause), _) if clause.kind() == "export_clause" => {
            return reader.importing(|reader| export_list(reader, clause, module));
        }
        (Some(name), Some(module)) if name.kind() == "namespace_export" => {
            _ = reader.link(first(name)?, node, DeclarationKind::Export, module)
        }
        (_, Some(module)) => reader.current().wildcards.push(module),
        (Some(given), None) if has(node, "default =") => export_whole(reader, given),
        (given, None) => _ = reader.read(given),
    }
    DONE
}

fn export_whole(reader: &mut Reader, given: Node) {
    let value = reader.read(given);
    if reader.is_name(given) {
        reader.mark(value, UseKind::Import, Wanted::Any);
    }
    reader.export_default(value);
}

fn export_list(reader: &mut Reader, clause: Node, module: Option<ExpressionId>) -> Read {
    for item in children(clause) {
        let name = field(item, "name")?;
        let value = match module {
            Some(module) => exported(reader, module, name),
            None => reader.name(name),
        };
        match field(item, "alias").unwrap_or(name) {
            default if reader.text(default) == "default" => reader.export_default(value),
            public => {
                _ = reader.link(
                    key_name(public).unwrap_or(public),
                    item,
                    DeclarationKind::Export,
                    value,
                )
            }
        }
    }
    DONE
}

/// The path in `require("m")` or `import("m")`.
fn required_path<'t>(reader: &Reader, call: Node<'t>) -> Option<Node<'t>> {
    let function = field(call, "function")
        .filter(|function| matches!(reader.text(*function), "require" | "import"));
    function.and(field(call, "arguments")).and_then(first).filter(|path| path.kind() == "string")
}

/// What `call` gives, if it loads a module.
pub(super) fn required(reader: &mut Reader, call: Node) -> Read {
    let (path, function) = (required_path(reader, call)?, field(call, "function")?);
    reader.read(function);
    let module = reader.quoted_module(path);
    let is_in_type = || {
        std::iter::successors(call.parent(), Node::parent)
            .take(3)
            .any(|around| around.kind() == "type_query")
    };
    Some(if function.kind() == "import" && !reader.in_type && !is_in_type() {
        reader.builtin("Promise", &[module])
    } else {
        module
    })
}

/// In `jest.mock("m", () => ({ fire }))` and its kin, the keys are named like the exports of the module.
pub(super) fn mocked_exports(reader: &mut Reader, function: Node, arguments: &[Node]) -> Read {
    let &[path, factory] = arguments else { return None };
    let is_mock =
        is_among(reader.text(field(function, "property")?), "mock doMock unstable_mockModule");
    let body = field(factory, "body").filter(|_| is_mock)?;
    let given = child(body, "return_statement").unwrap_or(body);
    let module = reader.quoted_module(
        Some(path)
            .filter(|path| path.kind() == "string")
            .or_else(|| required_path(reader, path))?,
    );
    for part in children(child(given, "object")?) {
        match field(part, "key name").and_then(key_name) {
            Some(name) => _ = reader.key(module, name),
            None if part.kind() == "shorthand_property_identifier" => {
                let key = reader.key(module, part);
                reader.mark_shorthand(key, Shorthand::Key);
            }
            None => {}
        }
    }
    DONE
}

/// Whether `value` is a module that is loaded, or a member of one.
pub(super) fn is_required(reader: &Reader, value: Node) -> bool {
    let call = match value.kind() {
        "member_expression" => field(value, "object"),
        "await_expression" => first(value),
        _ => Some(value),
    };
    call.is_some_and(|call| required_path(reader, call).is_some())
}

pub(super) fn is_exports(reader: &Reader, node: Node) -> bool {
    match reader.text(node) {
        "module.exports" => true,
        "exports" => reader.visible("exports").is_none(),
        _ => false,
    }
}

/// `None` unless `left` is the module's exports, or one of them.
pub(super) fn assign_export(reader: &mut Reader, node: Node, left: Node, right: Node) -> Read {
    if reader.text(left) == "module.exports" {
        reader.read(left);
        match right.kind() {
            "object" => {
                children(right).into_iter().for_each(|part| _ = export_property(reader, part))
            }
            _ => export_whole(reader, right),
        }
        return Some(reader.facts().default_export);
    }
    let (object, name) = (
        field(left, "object").filter(|object| is_exports(reader, *object))?,
        field(left, "property")?,
    );
    reader.read(object);
    if reader.text(name) == "default" {
        reader.unknown_name(reader.range(name));
        export_whole(reader, right);
        return DONE;
    }
    export_as(reader, node, name, right).or(DONE)
}

/// A part of the literal that a module exports.
fn export_property(reader: &mut Reader, part: Node) -> Read {
    match (key_name(field(part, "key name").unwrap_or(part)), field(part, "value")) {
        (Some(name), value) => export_as(reader, part, name, value.unwrap_or(part)),
        _ if part.kind() == "spread_element" => {
            let more = reader.read_last(part);
            reader.within(TOP, |reader| reader.current().wildcards.push(more));
            DONE
        }
        _ => property(reader, part, UNKNOWN, UNKNOWN),
    }
}

fn export_as(reader: &mut Reader, whole: Node, name: Node, given: Node) -> Read {
    let own = reader.add(Expression::Inside(TOP));
    let is_link = reader.is_name(given) || is_required(reader, given);
    let is_function = is_function(given) || given.kind() == "method_definition";
    let value = match given.kind() {
        _ if is_function && reader.scope == TOP => None,
        "shorthand_property_identifier" => Some(reader.name(given)),
        _ => Some(reader.read(given)),
    };
    let declare = |reader: &mut Reader| match value {
        None => function(reader, given, Some(name), Some(own)),
        Some(value) if is_link => {
            reader.mark(value, UseKind::Import, Wanted::Any);
            reader.reference(value).into_iter().for_each(|named| named.may_define = name == given);
            let link = reader.link(name, whole, DeclarationKind::Export, value);
            reader.edit(link).is_alias =
                reader.text(given).rsplit('.').next() != Some(reader.text(name));
            Some(value)
        }
        Some(value) => Some(reader.variable(name, whole, value)).and(Some(value)),
    };
    // Its name is no variable of the module.
    reader.within(TOP, |reader| {
        reader.each_declared(declare, |declaration| declaration.visible_from = u32::MAX)
    })
}
