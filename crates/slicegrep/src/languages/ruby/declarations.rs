//! Its classes, modules and methods, and the calls that declare.

use tree_sitter::Node;

use crate::syntax::facts::reader::{DONE, Parameter, Read, Reader};
use crate::syntax::facts::{
    ByteRange, DeclarationKind, Expression, ScopeId, ScopeKind, TOP, UNKNOWN, UseKind, Wanted,
};
use crate::syntax::nodes::{field, first, items, leaves};
use crate::text::is_among;

/// `class Studio::Kiln` is declared under the path of `Studio`.
pub(super) fn class(reader: &mut Reader, node: Node) -> Read {
    let written = field(node, "name")?;
    let base = field(node, "superclass").and_then(first).map(|base| {
        let typed = reader.typed(base);
        reader.mark(typed, UseKind::Extends, Wanted::Type)
    });
    reader.within(reader.scope, |reader| {
        let name = field(written, "name").unwrap_or(written);
        let is_sure = name == written || open_outer(reader, written, node);
        if !is_sure {
            reader.doubt(reader.range(name));
        }
        reader.type_(node, Some(name), ScopeKind::Type, |reader| {
            reader.current().bases.extend(base.or((!is_sure).then_some(UNKNOWN)));
            Some(reader.read(field(node, "body")))
        })
    })
}

/// Opens the namespace in which `written`, such as `Shop::Kiln`, declares its last name. Returns whether the file
/// says where that is. If it does not, any module around may hold `Shop`, and the innermost is taken.
fn open_outer(reader: &mut Reader, written: Node, whole: Node) -> bool {
    let (outer, text) = (field(written, "scope"), reader.text(written));
    reader.read_type(outer);
    let head = text.split("::").next().unwrap_or("");
    let facts = reader.facts();
    let around: Vec<ScopeId> =
        facts.outwards(reader.scope).filter(|&scope| facts.scope(scope).path.is_some()).collect();
    let declaring = around.iter().copied().find(|&scope| reader.declared_in(scope, head).is_some());
    let holder = if head.is_empty() || around.len() < 2 { Some(TOP) } else { declaring };
    let path =
        outer.map_or("", |outer| reader.text(outer)).trim_start_matches("::").replace("::", ".");
    reader.open_namespace_in(holder.unwrap_or_else(|| around[0]), &path, reader.range(whole));
    holder.is_some()
}

/// `Batch = Struct.new(:pots) do … end`, and its kin.
pub(super) fn generated_class(reader: &mut Reader, node: Node, name: Node, call: Node) -> Read {
    let maker = format!(
        "{}.{}",
        reader.text(field(call, "receiver")?),
        reader.text(field(call, "method")?)
    );
    is_among(&maker, "Struct.new Data.define Class.new Module.new").then_some(())?;
    reader.read_each(vec![field(call, "receiver")?]);
    reader.unknown_name(reader.range(field(call, "method")?));
    reader.type_(node, Some(name), ScopeKind::Type, |reader| {
        for argument in items(field(call, "arguments")) {
            match argument.kind() {
                "simple_symbol" => attribute(reader, argument, argument),
                "pair" => _ = reader.read(argument),
                _ => _ = reader.base(argument),
            }
        }
        Some(reader.read(field(call, "block").and_then(|block| field(block, "body"))))
    })
}

pub(super) fn singleton_class(reader: &mut Reader, node: Node) -> Read {
    let (owner, first_member) = (field(node, "value")?, reader.next_declaration());
    if owner.kind() != "self" {
        return reader.extension(
            node,
            |reader| reader.read(owner),
            |reader| Some(reader.read(field(node, "body"))),
        );
    }
    let class = reader.scope;
    reader.each_declared(
        |reader| Some(reader.read(field(node, "body"))),
        |member| member.is_static = true,
    );
    for member in first_member..reader.next_declaration() {
        let declaration = reader.facts().declaration(member);
        if let Some(inside) = declaration
            .inside
            .filter(|_| declaration.scope == class && declaration.kind.is_callable())
        {
            let own = reader.add(Expression::OwnType(class));
            reader.within(inside, |reader| reader.current().receiver = Some(own));
        }
    }
    DONE
}

pub(super) fn method(reader: &mut Reader, node: Node) -> Read {
    let (name, owner) = (field(node, "name")?, field(node, "object"));
    let read = |reader: &mut Reader| {
        let is_constructor = reader.text(name) == "initialize";
        let kind =
            if is_constructor { DeclarationKind::Constructor } else { DeclarationKind::Function };
        // A setter is looked up with its `=`, which its callers write apart.
        let method =
            reader.declare_as(reader.text(name), field(name, "name").unwrap_or(name), node, kind);
        let declaration = reader.edit(method);
        (declaration.is_getter, declaration.is_static) = (!is_constructor, owner.is_some());
        let receiver = owner.map(|_| reader.add(Expression::OwnType(reader.scope)));
        reader.function(method, node, |reader| {
            reader.current().receiver = receiver;
            signature(reader, node)
        });
        DONE
    };
    match owner.filter(|owner| owner.kind() != "self") {
        Some(owner) => reader.extension(node, |reader| reader.typed(owner), read),
        None => read(reader),
    }
}

pub(super) fn signature(reader: &mut Reader, node: Node) -> Read {
    for part in items(field(node, "parameters")) {
        if part.kind() == "destructured_parameter" {
            leaves(part).into_iter().for_each(|name| _ = reader.variable(name, name, UNKNOWN));
        }
        let name = Some(field(part, "name").unwrap_or(part)).filter(|&name| reader.is_name(name));
        let typed = is_among(node.kind(), "method singleton_method").then_some(UNKNOWN);
        let parameter = reader.parameter(
            part,
            Parameter {
                name,
                typed,
                default: field(part, "value"),
                is_variadic: part.kind().contains("splat"),
                is_optional: false,
            },
        );
        reader.edit(parameter).is_typed = false;
    }
    reader.returns(field(node, "body"))
}

/// The name in a symbol, or in a method's bare name.
fn name_in(reader: &Reader, node: Node) -> ByteRange {
    reader.range(node).trim(usize::from(node.kind() == "simple_symbol"), 0)
}

fn attribute(reader: &mut Reader, symbol: Node, whole: Node) {
    let at = name_in(reader, symbol);
    let attribute =
        reader.declare_at(at, at.into(), reader.range(whole), DeclarationKind::Variable);
    let null = reader.add(Expression::Null);
    let declaration = reader.edit(attribute);
    (declaration.has_accessors, declaration.value) = (true, null);
}

pub(super) fn alias(reader: &mut Reader, new: Node, old: Node, whole: Node) -> Read {
    let (at, old, of) = (name_in(reader, new), name_in(reader, old), reader.this());
    let method = reader.refer(old, Expression::Member { of, name: old.into() });
    let link = reader.declare_at(at, at.into(), reader.range(whole), DeclarationKind::Export);
    let declaration = reader.edit(link);
    (declaration.value, declaration.is_alias) = (method, true);
    DONE
}

/// Unlike a superclass, an included module may be one that the class itself has declared above.
fn include(reader: &mut Reader, module: Node) {
    let head = reader.text(module).split("::").next().unwrap_or("");
    if reader.declared_in(reader.scope, head).is_none() {
        reader.base(module);
        return;
    }
    let base = reader.typed(module);
    reader.mark(base, UseKind::Extends, Wanted::Type);
    reader.current().bases.push(base);
}

/// `None` unless a call of `method`, in the body of a class, declares something.
pub(super) fn declare_by_call(reader: &mut Reader, node: Node, method: &str) -> Read {
    let given = items(field(node, "arguments"));
    let are_symbols = given.iter().all(|argument| argument.kind() == "simple_symbol");
    match (method, &given[..]) {
        _ if !reader.current().kind.has_members() => return None,
        ("attr_reader" | "attr_writer" | "attr_accessor", _) if are_symbols => {
            given.iter().for_each(|&symbol| attribute(reader, symbol, node))
        }
        ("alias_method", &[new, old]) if are_symbols => _ = alias(reader, new, old, node),
        ("private" | "protected" | "public" | "private_class_method" | "module_function", _)
            if are_symbols =>
        {
            for symbol in given {
                let (at, of) = (name_in(reader, symbol), reader.this());
                reader.refer(at, Expression::Member { of, name: at.into() });
            }
        }
        // A module comes before the base class, and a later one before an earlier.
        ("include" | "prepend" | "extend", _) => {
            for module in given.into_iter().filter(|module| module.kind() != "self") {
                include(reader, module);
                reader.current().bases.rotate_right(usize::from(method != "extend"));
            }
        }
        _ => return None,
    }
    Some(reader.unknown_name(reader.range(field(node, "method")?)))
}
