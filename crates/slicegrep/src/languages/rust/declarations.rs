//! What the nodes of its grammar declare and refer to: items and imports.

use tree_sitter::Node;

use super::facts::{bind, bounds_in, path_start, path_step};
use crate::syntax::facts::reader::{DONE, Parameter, Read, Reader, Value};
use crate::syntax::facts::{ByteRange, DeclarationKind, Expression, ExpressionId, ScopeKind, TOP};
use crate::syntax::nodes::{child, children, field, fields, first, items, leaves};

/// Its type parameters and its `where` clause.
fn generics(reader: &mut Reader, node: Node) {
    for parameter in items(field(node, "type_parameters")) {
        match (parameter.kind(), field(parameter, "name")) {
            ("type_parameter", Some(name)) => {
                _ = reader.type_parameter(name, bounds_in(field(parameter, "bounds")))
            }
            ("const_parameter", Some(name)) => {
                _ = reader.type_parameter(name, Vec::from_iter(field(parameter, "type")))
            }
            _ => {}
        }
        reader.read_type(field(parameter, "default_type value"));
    }
    for predicate in items(child(node, "where_clause")) {
        field(predicate, "left")
            .inspect(|&left| _ = reader.constrain(left, bounds_in(field(predicate, "bounds"))));
    }
}

/// A metavariable of a macro names nothing yet.
fn name_of(node: Node) -> Option<Node> {
    field(node, "name").filter(|name| name.kind() != "metavariable")
}

pub(super) fn function(reader: &mut Reader, node: Node) -> Read {
    let function = reader.declare(name_of(node), node, DeclarationKind::Function);
    reader.edit(function).is_forward = field(node, "body").is_none();
    reader.edit(function).is_fixture = super::macros::has_attribute(reader, node, "fixture");
    super::macros::declare_derive(reader, node, function);
    reader.function(function, node, |reader| signature(reader, node)).and(DONE)
}

pub(super) fn signature(reader: &mut Reader, node: Node) -> Read {
    generics(reader, node);
    reader.read_type(field(node, "trait"));
    let takes_fixtures =
        ["rstest", "fixture"].iter().any(|name| super::macros::has_attribute(reader, node, name));
    for part in items(field(node, "parameters")) {
        let (pattern, typed) = match part.kind() {
            "self_parameter" | "attribute_item" | "variadic_parameter" => continue,
            "parameter" => (field(part, "pattern"), field(part, "type")),
            _ if node.kind() == "closure_expression" => (Some(part), None),
            _ => (None, Some(part)),
        };
        let typed = typed.map(|typed| reader.typed(typed));
        if pattern.is_none_or(|pattern| pattern.kind() != "self") {
            let parameter = reader.parameter(part, Parameter { typed, ..Parameter::default() });
            let value = reader.edit(parameter).value;
            // An attribute such as `#[case]` gives it its value in another way.
            let is_fixture =
                takes_fixtures && !super::macros::text_before(reader, part).ends_with(']');
            reader.each_declared(
                |reader| {
                    pattern.inspect(|&pattern| bind(reader, pattern, part, value.into())).and(DONE)
                },
                |variable| variable.is_fixture = is_fixture,
            );
        }
    }
    reader.result_type(field(node, "return_type"));
    reader.returns(field(node, "body"))
}

pub(super) fn named_type(reader: &mut Reader, node: Node) -> Read {
    let kind = if node.kind() == "trait_item" { ScopeKind::Interface } else { ScopeKind::Type };
    reader.type_(node, name_of(node), kind, |reader| {
        generics(reader, node);
        bounds_in(field(node, "bounds")).into_iter().for_each(|base| _ = reader.base(base));
        members(reader, field(node, "body")?)
    })
}

fn members(reader: &mut Reader, body: Node) -> Read {
    if body.kind() == "ordered_field_declaration_list" {
        for (position, typed) in fields(body, "type").into_iter().enumerate() {
            let (name, value) = (reader.make_name(&position.to_string()), reader.typed(typed));
            let member = reader.declare_at(
                ByteRange::default(),
                name,
                reader.range(typed),
                DeclarationKind::Variable,
            );
            reader.set(member, Value::typed(value));
        }
        return DONE;
    }
    for member in children(body) {
        match member.kind() {
            "field_declaration" => _ = constant(reader, member),
            "enum_variant" => _ = variant(reader, member),
            _ => _ = reader.read(member),
        }
    }
    DONE
}

/// A variant is a type, whose base is its enumeration.
fn variant(reader: &mut Reader, node: Node) -> Read {
    reader.read(field(node, "value"));
    let whole = reader.this();
    reader.type_(node, name_of(node), ScopeKind::Type, |reader| {
        reader.current().bases.push(whole);
        reader.with_this(Some(whole), |reader| members(reader, field(node, "body")?))
    })
}

pub(super) fn implementation(reader: &mut Reader, node: Node) -> Read {
    let head = |reader: &mut Reader| {
        generics(reader, node);
        reader.typed(field(node, "type"))
    };
    reader.with_this(None, |reader| {
        reader.extension(node, head, |reader| {
            let base = field(node, "trait");
            base.inspect(|&base| _ = reader.base(base));
            members(reader, field(node, "body")?);
            inherit(reader, reader.text(base?).rsplit("::").next()?)
        })
    })
}

/// A type has the members of what it dereferences to, and an iterator yields its items.
fn inherit(reader: &mut Reader, implemented: &str) -> Read {
    let name = match implemented {
        "Deref" => "Target",
        "Iterator" => "Item",
        _ => return DONE,
    };
    let alias = reader.declared_in(reader.scope, name)?;
    let value = reader.edit(alias).value;
    let base = if name == "Item" { reader.builtin(implemented, &[value]) } else { value };
    reader.current().bases.push(base);
    DONE
}

pub(super) fn alias(reader: &mut Reader, node: Node) -> Read {
    reader.type_alias(node, name_of(node)?, |reader| {
        generics(reader, node);
        let all = reader.typed_each(
            field(node, "type")
                .map_or_else(|| bounds_in(field(node, "bounds")), |typed| vec![typed]),
        );
        reader.both(&all)
    })
}

/// Or a field.
pub(super) fn constant(reader: &mut Reader, node: Node) -> Read {
    let typed = reader.typed(field(node, "type"));
    let value = reader.initial(Some(typed), field(node, "value"));
    reader.variable(name_of(node)?, node, value);
    DONE
}

pub(super) fn module(reader: &mut Reader, node: Node) -> Read {
    let name = name_of(node)?;
    if let Some(body) = field(node, "body") {
        return reader
            .type_(node, Some(name), ScopeKind::Module, |reader| reader.read_but(body, &[]));
    }
    let attributes = std::iter::successors(node.prev_named_sibling(), Node::prev_named_sibling);
    let mut attributes =
        attributes.take_while(|above| above.kind() == "attribute_item" || above.is_extra());
    let file =
        attributes.find_map(|above| reader.text(above).strip_prefix("#[path")?.split('"').nth(1));
    let facts = reader.facts();
    let around = facts
        .outwards(reader.scope)
        .map(|scope| facts.scope(scope))
        .filter(|scope| scope.kind == ScopeKind::Module);
    let folders =
        around.filter_map(|scope| Some(facts.declaration(scope.owner?).at.of(reader.whole_text())));
    let path = file.map_or_else(
        || {
            format!(
                "./{}",
                folders
                    .fold(reader.text(name).to_owned(), |inner, outer| format!("{outer}/{inner}"))
            )
        },
        |file| format!("/{file}"),
    );
    let path = reader.make_name(&path);
    let module = reader.add(Expression::Module(path));
    let link = reader.link(name, node, DeclarationKind::Import, module);
    reader.edit(link).is_alias = false;
    DONE
}

pub(super) fn import(reader: &mut Reader, node: Node) -> Read {
    if let Some(tree) = field(node, "argument") {
        // A crate of macros exports nothing else, though it may import a type of the name of one.
        let is_private = reader.scope == TOP && reader.whole_text().contains("#[proc_macro");
        return reader.each_declared(
            |reader| use_tree(reader, tree, node, None),
            |link| link.is_private = is_private,
        );
    }
    let name = field(node, "name")?;
    let own = if reader.text(name) == "self" {
        reader.make_name("crate")
    } else {
        reader.range(name).into()
    };
    let module = reader.refer(reader.range(name), Expression::Module(own));
    reader.link(field(node, "alias").unwrap_or(name), node, DeclarationKind::Import, module);
    DONE
}

/// The path that a list in a `use` goes on from.
#[derive(Clone, Copy)]
struct Prefix<'t> {
    value: ExpressionId,
    name: Node<'t>,
}

fn follow<'t>(
    reader: &mut Reader,
    path: Node<'t>,
    prefix: Option<Prefix<'t>>,
) -> Option<Prefix<'t>> {
    let mut names = leaves(path).into_iter();
    let start = prefix
        .or_else(|| names.next().map(|name| Prefix { value: path_start(reader, name), name }))?;
    let step = |before: Prefix<'t>, name: Node<'t>| Prefix {
        value: path_step(reader, before.value, name),
        name: if name.kind() == "self" { before.name } else { name },
    };
    Some(names.fold(start, step))
}

fn use_tree<'t>(
    reader: &mut Reader,
    tree: Node<'t>,
    whole: Node,
    prefix: Option<Prefix<'t>>,
) -> Read {
    match tree.kind() {
        "use_list" | "scoped_use_list" => {
            let prefix = field(tree, "path").map_or(prefix, |path| follow(reader, path, prefix));
            for inner in children(field(tree, "list").unwrap_or(tree)) {
                reader.nested(|reader| use_tree(reader, inner, whole, prefix));
            }
        }
        "use_wildcard" => {
            let module = first(tree).map_or(prefix, |path| follow(reader, path, prefix))?;
            reader.current().wildcards.push(module.value);
        }
        _ => {
            let Prefix { value, name } = follow(
                reader,
                field(tree, "path").filter(|_| tree.kind() == "use_as_clause").unwrap_or(tree),
                prefix,
            )?;
            reader.link(
                field(tree, "alias").unwrap_or(name),
                whole,
                DeclarationKind::Import,
                value,
            );
        }
    }
    DONE
}
