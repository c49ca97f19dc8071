//! Its namespaces, classes and functions.

use tree_sitter::Node;

use super::facts::arguments;
use crate::syntax::facts::reader::{DONE, Parameter, Read, Reader, Value};
use crate::syntax::facts::{
    ByteRange, DeclarationId, DeclarationKind, Expression, ScopeKind, TOP, UNKNOWN, UseKind, Wanted,
};
use crate::syntax::nodes::{child, children, children_of, field, first, has, items, last, leaves};

/// One without a body reaches to the next, or to the end of the file.
pub(super) fn namespace(reader: &mut Reader, node: Node) -> Read {
    let path = field(node, "name").map(|name| reader.package_name(name)).unwrap_or_default();
    let body = field(node, "body");
    let end = body.map_or(reader.whole_text().len() as u32, |body| reader.range(body).end);
    reader.scope = TOP;
    reader.open(ScopeKind::Module, ByteRange { end, ..reader.range(node) });
    reader.set_package(&path);
    Some(reader.read(body))
}

pub(super) fn imports(reader: &mut Reader, node: Node) -> Read {
    let prefix = child(node, "namespace_name").map(leaves).unwrap_or_default();
    let root = reader.importing(|reader| Some(reader.full_path(&prefix)))?;
    for clause in children_of(field(node, "body").unwrap_or(node), "namespace_use_clause") {
        let parts = leaves(first(clause)?);
        let imported = reader.importing(|reader| {
            Some(parts.iter().fold(root, |of, &part| reader.scoped(of, part)))
        })?;
        let link = reader.link(
            field(clause, "alias").or(parts.last().copied())?,
            node,
            DeclarationKind::Import,
            imported,
        );
        reader.edit(link).is_private = true;
    }
    DONE
}

/// Declares `$name`.
pub(super) fn variable(reader: &mut Reader, name: Node, whole: Node) -> DeclarationId {
    let written = reader.range(name);
    let variable = reader.declare_at(
        written.trim(1, 0),
        written.into(),
        reader.range(whole),
        DeclarationKind::Variable,
    );
    reader.edit(variable).is_private = true;
    variable
}

fn parameter(reader: &mut Reader, node: Node) -> Read {
    let written = field(node, "name")?;
    let name = if written.kind() == "by_ref" { first(written)? } else { written };
    reader.read(field(node, "attributes"));
    let (mut typed, is_variadic) =
        (field(node, "type").map(|typed| reader.typed(typed)), node.kind() == "variadic_parameter");
    if is_variadic {
        typed = typed.map(|one| reader.builtin("array", &[one]));
    }
    let parameter = Parameter {
        name: None,
        typed,
        default: field(node, "default_value"),
        is_variadic,
        is_optional: false,
    };
    let (declared, at) = (reader.parameter(node, parameter), reader.range(name));
    if node.kind() == "property_promotion_parameter" {
        reader.field_of_parameter(at.trim(1, 0), at, node, Value::typed(typed.unwrap_or(UNKNOWN)));
    } else {
        reader.give_name(declared, at.trim(1, 0), at.into());
        // Its type holds only until it is assigned to.
        reader.edit(declared).is_typed = false;
    }
    DONE
}

pub(super) fn signature(reader: &mut Reader, node: Node) -> Read {
    reader.read(field(node, "attributes"));
    // What a closure takes over are the variables around it.
    let around = reader.current().parent;
    let taken = child(node, "anonymous_function_use_clause");
    reader.within(around, |reader| reader.read(taken));
    for shared in items(taken).into_iter().filter(|part| part.kind() == "by_ref") {
        let variable =
            reader.declared_in(around, reader.text(shared).trim_start_matches(['&', ' ']));
        variable.inspect(|&variable| reader.reassign(variable, UNKNOWN.into()));
    }
    items(field(node, "parameters")).into_iter().for_each(|part| _ = parameter(reader, part));
    reader.result_type(field(node, "return_type"));
    reader.body(field(node, "body"), "compound_statement")
}

/// A function belongs to its namespace, wherever it is declared.
pub(super) fn function(reader: &mut Reader, node: Node) -> Read {
    let name = field(node, "name")?;
    let kind = if reader.text(name) == "__construct" {
        DeclarationKind::Constructor
    } else {
        DeclarationKind::Function
    };
    let namespace = reader
        .nearest(|scope| scope.kind == ScopeKind::Module)
        .filter(|_| node.kind() == "function_definition");
    reader.within(namespace.unwrap_or(reader.scope), |reader| {
        let function = reader.declare(name, node, kind);
        let declaration = reader.edit(function);
        (declaration.is_static, declaration.is_forward) =
            (has(node, "static_modifier"), field(node, "body").is_none());
        reader.function(function, node, |reader| signature(reader, node))
    })
}

pub(super) fn class(reader: &mut Reader, node: Node) -> Read {
    let kind =
        if node.kind() == "interface_declaration" { ScopeKind::Interface } else { ScopeKind::Type };
    reader.read(field(node, "attributes"));
    reader.call(UNKNOWN, arguments(node));
    reader.type_(node, field(node, "name"), kind, |reader| {
        children_of(node, "base_clause class_interface_clause")
            .into_iter()
            .flat_map(children)
            .for_each(|base| _ = reader.base(base));
        reader.read_but(field(node, "body")?, &[])
    })
}

/// A trait comes before the base class.
pub(super) fn traits(reader: &mut Reader, node: Node) -> Read {
    let mut used = Vec::new();
    for name in children(node).into_iter().filter(|part| part.kind() != "use_list") {
        used.push(reader.base(name));
        reader.current().bases.rotate_right(1);
    }
    let all = reader.both(&used);
    for clause in items(child(node, "use_list")) {
        let (old, new) = (first(clause)?, last(clause)?);
        let method = if reader.is_name(old) { reader.member(all, old) } else { reader.read(old) };
        reader.mark(method, UseKind::Import, Wanted::Function);
        if clause.kind() == "use_instead_of_clause" {
            reader.read_type(new);
        } else if reader.is_name(new) {
            reader.link(new, clause, DeclarationKind::Export, method);
        }
    }
    DONE
}

pub(super) fn members(reader: &mut Reader, node: Node) -> Read {
    reader.read_each(children_of(node, "attribute_list property_hook_list"));
    let typed = field(node, "type").map(|typed| reader.typed(typed));
    for element in children_of(node, "property_element const_element") {
        let written = first(element)?;
        let given = last(element).filter(|&given| given != written);
        let mut value = reader.initial(typed, given);
        if given.is_none() && typed.is_none() {
            value.expression = reader.add(Expression::Null);
        }
        let member = reader.variable(first(written).unwrap_or(written), node, value);
        reader.edit(member).is_static =
            has(node, "static_modifier const") && reader.current().kind.has_members();
    }
    DONE
}

pub(super) fn enum_case(reader: &mut Reader, node: Node) -> Read {
    let name = field(node, "name")?;
    reader.enumerator(name, node);
    reader.read_but(node, &[Some(name)])
}
