//! What the nodes of its grammar refer to.

use tree_sitter::Node;

use super::declarations as declared;
use crate::syntax::Table;
use crate::syntax::facts::reader::{DONE, Given, Read, Reader, Role};
use crate::syntax::facts::{
    Declaration, DeclarationId, DeclarationKind, Expression, ExpressionId, Scope, ScopeKind,
    Shorthand, UNKNOWN, UseKind, Wanted,
};
use crate::syntax::nodes::{children, field, first, has, items};
use crate::text::is_among;

pub(super) const ROLES: Table<Role> = &[
    ("identifier constant", Role::Name),
    ("comment string_content heredoc_content hash_key_symbol uninterpreted", Role::Text),
    ("argument_list block_argument case ensure exceptions expression_reference_pattern hash_splat_argument if_guard
      if_modifier in interpolation pattern range splat_argument superclass unless_guard unless_modifier until
      until_modifier variable_reference_pattern when while while_modifier", Role::Uses),
    ("begin block_body body_statement do else parenthesized_statements then unary", Role::Inner),
    ("rescue_modifier", Role::Either),
    ("string chained_string", Role::Literal("String")),
    ("hash", Role::Literal("Hash")),
    ("regex", Role::Literal("Regexp")),
    ("integer float", Role::Literal("Numeric")),
    ("nil", Role::Null),
    ("self", Role::This),
    ("array", Role::Collection("Array")),
    ("right_assignment_list", Role::Tuple),
    ("element_reference", Role::Subscript),
    ("if elsif unless conditional", Role::If),
    ("program", Role::Read(|reader, node| reader.file_in_package(node))),
    ("return", Role::Read(returned)),
    ("simple_symbol bare_symbol", Role::Read(symbol)),
    ("instance_variable", Role::Read(|reader, node| Some(own_field(reader, node)))),
    ("scope_resolution", Role::Read(scoped)),
    ("binary", Role::Read(binary)),
    ("pair", Role::Read(pair)),
    ("call", Role::Read(call)),
    ("super", Role::Read(bare_super)),
    ("block do_block lambda", Role::Read(|reader, node| reader.lambda(node, |reader| declared::signature(reader, node)))),
    ("assignment operator_assignment", Role::Read(assignment)),
    ("exception_variable", Role::Read(|reader, node| assign(reader, first(node)?, node, UNKNOWN))),
    ("for", Role::Read(for_each)),
    ("keyword_pattern", Role::Read(keyword_pattern)),
    ("class module", Role::Read(declared::class)),
    ("singleton_class", Role::Read(declared::singleton_class)),
    ("method singleton_method", Role::Read(declared::method)),
    ("alias", Role::Read(|reader, node| declared::alias(reader, field(node, "name")?, field(node, "alias")?, node))),
];

/// It may name any method, and the call that it is given to may define one.
fn symbol(reader: &mut Reader, node: Node) -> Read {
    let at = reader.range(node).trim(usize::from(node.kind() == "simple_symbol"), 0);
    reader.maybe_defining(|reader| Some(reader.unknown_name(at)))
}

fn returned(reader: &mut Reader, node: Node) -> Read {
    let list = first(node);
    reader.returns(list.filter(|list| list.named_child_count() == 1).and_then(first).or(list));
    Some(reader.add(Expression::Null))
}

/// `@heat` has the name of the attribute `heat`.
fn own_field(reader: &mut Reader, node: Node) -> ExpressionId {
    let (of, whole) = (reader.this(), reader.range(node));
    reader.refer(whole.trim(1, 0), Expression::Member { of, name: whole.into() })
}

fn scoped(reader: &mut Reader, node: Node) -> Read {
    let of = match field(node, "scope") {
        Some(scope) => reader.read(scope),
        None => reader.package(""),
    };
    Some(reader.scoped(of, field(node, "name")?))
}

fn binary(reader: &mut Reader, node: Node) -> Read {
    let sides = reader.read_each(children(node));
    Some(if has(node, "|| or") { reader.either(&sides) } else { UNKNOWN })
}

/// `heat:` stands for `heat: heat`.
fn pair(reader: &mut Reader, node: Node) -> Read {
    if field(node, "value").is_some() {
        return reader.read_but(node, &[]);
    }
    let value = reader.name(field(node, "key")?);
    Some(reader.mark_shorthand(value, Shorthand::Value))
}

/// In a pattern, `heat:` declares a variable.
fn keyword_pattern(reader: &mut Reader, node: Node) -> Read {
    if field(node, "value").is_none() {
        reader.hide(reader.text(field(node, "key")?));
    }
    Some(reader.read_all(node))
}

fn arguments(node: Node) -> Vec<Given> {
    let given = |argument| match (field(argument, "key"), field(argument, "value")) {
        (Some(key), Some(value)) if key.kind() == "hash_key_symbol" => {
            Given { name: Some(key), ..value.into() }
        }
        _ => argument.into(),
    };
    items(field(node, "arguments")).into_iter().chain(field(node, "block")).map(given).collect()
}

fn call(reader: &mut Reader, node: Node) -> Read {
    let (receiver, method) = (field(node, "receiver"), field(node, "method")?);
    if receiver.is_none() && declared::declare_by_call(reader, node, reader.text(method)).is_some()
    {
        return DONE;
    }
    if let Some(block) = field(node, "block").filter(|_| changes_self(reader, receiver, method)) {
        reader.doubt(reader.range(block));
    }
    let of = receiver.map(|receiver| reader.read(receiver));
    let callee = match (of, reader.text(method)) {
        (Some(typed), "new") => {
            reader.unknown_name(reader.range(method));
            let made = reader.construct(typed, arguments(node));
            // What these make has the members that its arguments give it.
            let is_open =
                is_among(reader.text(receiver?), "Class Module Struct OpenStruct SimpleDelegator");
            return Some(if is_open { UNKNOWN } else { made });
        }
        (None, "new") => {
            return Some(reader.construct_by(
                method,
                Expression::This(reader.scope),
                arguments(node),
            ));
        }
        // Rails runs the body of a scope with the class.
        (None, "scope") if reader.current().kind.has_members() => {
            let (callee, class) =
                (reader.read(method), reader.add(Expression::OwnType(reader.scope)));
            return reader.inside(ScopeKind::Block, node, |reader| {
                reader.current().receiver = Some(class);
                Some(reader.call(callee, arguments(node)))
            });
        }
        (None, "super") => inherited(reader, method),
        (Some(_), "class") if receiver?.kind() == "self" => {
            return Some(reader.add(Expression::OwnType(reader.scope)));
        }
        (Some(of), _) => reader.member(of, method),
        (None, _) => reader.read(method),
    };
    Some(reader.call(callee, arguments(node)))
}

/// Whether `method` runs its block with another `self`, so that the names in it may be of any class.
fn changes_self(reader: &Reader, receiver: Option<Node>, method: Node) -> bool {
    match reader.text(method) {
        "new" => receiver.is_some_and(|maker| is_among(reader.text(maker), "Class Module Struct")),
        name => is_among(name, super::rules::RULES.evaluators),
    }
}

/// Without parentheses it is a call too, with the arguments of the method around it.
fn bare_super(reader: &mut Reader, node: Node) -> Read {
    let callee = inherited(reader, node);
    Some(reader.call(callee, Vec::<Given>::new()))
}

/// What `super` calls.
fn inherited(reader: &mut Reader, word: Node) -> ExpressionId {
    let base = Expression::Super(reader.scope);
    let method = reader
        .nearest(|scope| scope.kind == ScopeKind::Function)
        .and_then(|scope| reader.facts().scope(scope).owner);
    let Some(method) = method.map(|method| reader.edit(method)) else { return UNKNOWN };
    if method.kind == DeclarationKind::Constructor {
        return reader.refer(reader.range(word), base);
    }
    method.is_override = true;
    UNKNOWN
}

fn assignment(reader: &mut Reader, node: Node) -> Read {
    let (left, right) = (field(node, "left")?, field(node, "right")?);
    if left.kind() == "constant" && declared::generated_class(reader, node, left, right).is_some() {
        return DONE;
    }
    if node.kind() == "operator_assignment" && left.kind() == "call" {
        field(left, "method").map(|name| reader.unknown_name(reader.range(name)));
    }
    let value = reader.read(right);
    assign(reader, left, node, if has(node, "= ||=") { value } else { UNKNOWN });
    Some(value)
}

/// Whether `self` is the class here, as in its body and in its own methods.
fn is_run_by_class(reader: &Reader) -> bool {
    let facts = reader.facts();
    // A block has the `self` of what is around it.
    let is_method = |own: &Declaration| own.is_getter || own.kind == DeclarationKind::Constructor;
    let has_own_self = |scope: &Scope| {
        scope.kind.has_members() || scope.owner.is_some_and(|own| is_method(facts.declaration(own)))
    };
    let around = reader.nearest(has_own_self).map(|scope| facts.scope(scope));
    around.is_some_and(|scope| scope.kind.has_members() || scope.receiver.is_some())
}

pub(super) fn assign(reader: &mut Reader, target: Node, whole: Node, value: ExpressionId) -> Read {
    let at = reader.range(target);
    match target.kind() {
        "identifier" => {
            let is_variable = |&known: &DeclarationId| {
                reader.facts().declaration(known).kind == DeclarationKind::Variable
            };
            let known = reader.visible(reader.text(target)).filter(is_variable);
            let scope = known.map_or(reader.scope, |known| reader.facts().declaration(known).scope);
            if let Some(new) =
                reader.within(scope, |reader| reader.assign_or_declare(at, whole, value.into()))
            {
                let variable = reader.edit(new);
                (variable.is_private, variable.visible_from) = (true, at.start);
            }
        }
        "constant" => {
            let constant = reader.variable(target, whole, value);
            reader.edit(constant).is_static = true;
        }
        "instance_variable" => match reader.assign_marked_field(at, whole, value.into()) {
            Some(field) => reader.edit(field).is_static = is_run_by_class(reader),
            None => {
                let field = own_field(reader, target);
                reader.mark(field, UseKind::Write, Wanted::Value);
            }
        },
        "call" => {
            let (of, name) = (reader.read(field(target, "receiver")), field(target, "method")?);
            let key = reader.make_name(&format!("{}=", reader.text(name)));
            let setter = reader.refer(reader.range(name), Expression::Member { of, name: key });
            reader.mark(setter, UseKind::Write, Wanted::Value);
        }
        "left_assignment_list" | "destructured_left_assignment" | "rest_assignment" => {
            for part in children(target) {
                reader.nested(|reader| assign(reader, part, whole, UNKNOWN));
            }
        }
        _ => _ = reader.read(target),
    }
    DONE
}

fn for_each(reader: &mut Reader, node: Node) -> Read {
    let element = reader.element_of(field(node, "value").and_then(first)?);
    assign(reader, field(node, "pattern")?, node, element);
    Some(reader.read(field(node, "body")))
}
