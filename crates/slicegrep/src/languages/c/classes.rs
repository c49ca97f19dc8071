//! Structures, classes and enumerations.

use tree_sitter::Node;

use super::declarations::{Dialect, qualifier, template_parameters};
use crate::syntax::facts::reader::{DONE, Read, Reader, Value};
use crate::syntax::facts::{ByteRange, DeclarationKind, Expression, ScopeKind, UseKind, Wanted};
use crate::syntax::nodes::{child, children, field, first, has, items, last};
use crate::text::is_among;

/// Without a body, it refers to a type that is defined elsewhere.
pub(super) fn specifier(
    reader: &mut Reader,
    node: Node,
    dialect: Dialect,
    templates: &[Node],
) -> Read {
    let name = field(node, "name");
    let Some(body) = field(node, "body") else { return Some(reader.read_type(name)) };
    // In C, a type inside another is not its member.
    let outer = reader.nearest(|scope| !scope.kind.has_members()).filter(|_| dialect == Dialect::C);
    reader.within(outer.unwrap_or(reader.scope), |reader| {
        let own = name.and_then(|name| enter_qualifiers(reader, node, name));
        if node.kind() == "enum_specifier" {
            return enumeration(reader, node, own, body);
        }
        reader.type_(
            node,
            own.map(|own| field(own, "name").unwrap_or(own)),
            ScopeKind::Type,
            |reader| {
                template_parameters(reader, templates);
                reader.typed_each(items(own.and_then(|own| field(own, "arguments"))));
                for base in items(child(node, "base_class_clause"))
                    .into_iter()
                    .filter(|base| base.kind() != "access_specifier")
                {
                    reader.base(base);
                }
                reader.read_but(body, &[])
            },
        )
    })
}

/// `class Kiln::Door` is declared under the path of `Kiln`. Returns the last part of `name`.
fn enter_qualifiers<'t>(reader: &mut Reader, node: Node, mut name: Node<'t>) -> Option<Node<'t>> {
    let mut of = None;
    while name.kind() == "qualified_identifier" {
        if let Some(scope) = field(name, "scope") {
            of = qualifier(reader, of, scope);
            reader.open_namespace(
                reader.text(field(scope, "name").unwrap_or(scope)),
                reader.range(node),
            );
        }
        name = field(name, "name")?;
    }
    Some(name)
}

/// The constants of a plain enumeration are declared beside it.
fn enumeration(reader: &mut Reader, node: Node, name: Option<Node>, body: Node) -> Read {
    let (around, is_scoped) = (reader.scope, has(node, "class struct"));
    let is_member = reader.current().kind.has_members();
    reader.read_type(field(node, "base"));
    reader.type_(node, name, ScopeKind::Type, |reader| {
        let (own, mut waiting) = (reader.this(), children(body));
        waiting.reverse();
        while let Some(part) = waiting.pop() {
            if part.kind() != "enumerator" {
                let is_directive =
                    part.kind().starts_with("preproc_if") || part.kind().starts_with("preproc_el");
                if is_directive {
                    waiting.extend(children(part).into_iter().rev())
                } else {
                    _ = reader.read(part)
                }
                continue;
            }
            let name = field(part, "name")?;
            let constant = reader.within(if is_scoped { reader.scope } else { around }, |reader| {
                reader.variable(name, part, Value::typed(own))
            });
            let declaration = reader.edit(constant);
            (declaration.is_static, declaration.is_private) = (true, !is_scoped && !is_member);
            if !is_scoped {
                let nowhere = ByteRange::default();
                let link = reader.declare_at(
                    nowhere,
                    reader.range(name).into(),
                    nowhere,
                    DeclarationKind::Export,
                );
                reader.edit(link).value = reader.add(Expression::Declared(constant));
            }
            reader.read(field(part, "value"));
        }
        DONE
    })
}

/// It sets a field, or calls the constructor of a base.
pub(super) fn field_initializer(reader: &mut Reader, node: Node) -> Read {
    let (target, given) = (first(node)?, items(last(node)));
    let name =
        field(target, "name").filter(|_| target.kind() == "template_method").unwrap_or(target);
    let class = reader.current().parent;
    if target.kind() == "field_identifier" && !reader.text(name).starts_with(char::is_uppercase) {
        let named = reader.within(class, |reader| reader.name(name));
        reader.mark(named, UseKind::Write, Wanted::Any);
        reader.read_each(given);
        return DONE;
    }
    let named = reader.within(class, |reader| {
        if reader.is_name(name) { reader.name(name) } else { reader.read_type(name) }
    });
    reader.typed_each(items(field(target, "arguments")));
    Some(reader.call(named, given))
}

/// A friend is no member: it names a type or a function around the class.
pub(super) fn friend(reader: &mut Reader, node: Node) -> Read {
    let friend = last(node)?;
    if !is_among(friend.kind(), "declaration function_definition") {
        return Some(reader.read_type(friend));
    }
    let namespace = reader.nearest(|scope| scope.kind == ScopeKind::Module)?;
    // Its types are looked up from there, where the class's own are not seen.
    reader.doubt(reader.range(field(friend, "body").unwrap_or(friend)));
    Some(reader.within(namespace, |reader| reader.read(friend)))
}
