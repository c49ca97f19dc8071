//! What the nodes of its grammar declare and refer to: functions, classes and imports.

use tree_sitter::Node;

use super::facts::given;
use crate::symbols::has_word;
use crate::syntax::facts::reader::{DONE, Given, Parameter, Read, Reader, Value};
use crate::syntax::facts::{
    ByteRange, DeclarationKind, Expression, ExpressionId, ScopeId, ScopeKind, UNKNOWN,
};
use crate::syntax::nodes::{child, children_of, field, fields, first, has, items, last, leaves};

/// These leave a function's parameters as they are.
const PLAIN_DECORATORS: &[&str] =
    &["staticmethod", "classmethod", "abstractmethod", "overload", "override", "final"];

pub(super) fn decorated(reader: &mut Reader, node: Node) -> Read {
    let definition = field(node, "definition")?;
    reader.read_but(node, &[Some(definition)]);
    let decorators: Vec<&str> = children_of(node, "decorator")
        .into_iter()
        .map(|decorator| reader.text(decorator))
        .collect();
    if definition.kind() == "function_definition" {
        function(reader, definition, &decorators)
    } else {
        Some(reader.read(definition))
    }
}

pub(super) fn function(reader: &mut Reader, node: Node, decorators: &[&str]) -> Read {
    let (name, is_member) = (field(node, "name")?, reader.current().kind.has_members());
    let is = |ending: &str| decorators.iter().any(|decorator| decorator.ends_with(ending));
    let is_constructor = is_member && reader.text(name) == "__init__";
    let function = reader.declare(
        name,
        node,
        if is_constructor { DeclarationKind::Constructor } else { DeclarationKind::Function },
    );
    let declaration = reader.edit(function);
    (declaration.is_getter, declaration.is_override, declaration.is_forward) =
        (is("property"), is("override"), is("overload"));
    let is_plain = |decorator: &&str| PLAIN_DECORATORS.iter().any(|name| decorator.ends_with(name));
    let is_fixture = decorators
        .iter()
        .filter_map(|text| text.split('(').next())
        .any(|name| name.ends_with("fixture"));
    (declaration.is_wrapped, declaration.is_fixture) =
        (!decorators.iter().all(is_plain), is_fixture);
    let mut all = items(field(node, "parameters"));
    let own = (is_member
        && !is("staticmethod")
        && all.first().is_some_and(|first| !reader.text(*first).starts_with('*')))
    .then(|| all.remove(0));
    let takes_fixtures = is_fixture || reader.text(name).starts_with("test");
    let outer = reader.scope;
    reader.function(function, node, |reader| {
        type_parameters(reader, node);
        if let Some(own) = own {
            let is_class = is("classmethod") || reader.text(name) == "__new__";
            let value = reader.add(if is_class {
                Expression::OwnType(reader.scope)
            } else {
                Expression::This(reader.scope)
            });
            reader.typed(field(own, "type"));
            reader.variable(first(own).unwrap_or(own), own, Value::typed(value));
        }
        for part in all {
            parameter(reader, part, outer, takes_fixtures.then_some(decorators));
        }
        let result = field(node, "return_type").map(|typed| annotation(reader, typed, outer));
        result.inspect(|&result| reader.declare_result(result));
        reader.read_but(field(node, "body")?, &[])
    })
}

/// An annotation is read in the scope around its function, unless that has type parameters.
fn annotation(reader: &mut Reader, typed: Node, outer: ScopeId) -> ExpressionId {
    let is_generic =
        reader.current().owner.is_some_and(|function| reader.has_type_parameters(function));
    let value =
        reader.within(if is_generic { reader.scope } else { outer }, |reader| reader.typed(typed));
    if reader.text(typed).trim_matches(['"', '\'']).rsplit('.').next() != Some("Self") {
        return value;
    }
    let this = reader.this();
    reader.add(Expression::Instance(this))
}

/// `of_test` has the decorators of a function that is given fixtures.
fn parameter(reader: &mut Reader, node: Node, outer: ScopeId, of_test: Option<&[&str]>) -> Read {
    let head =
        if node.kind() == "identifier" { node } else { field(node, "name").or(first(node))? };
    let (name, stars) = (
        first(head).unwrap_or(head),
        reader.text(node).bytes().take_while(|&byte| byte == b'*').count(),
    );
    let mut typed = field(node, "type").map(|typed| annotation(reader, typed, outer));
    reader.within(outer, |reader| reader.read(field(node, "value")));
    if stars > 0 {
        let held = typed.unwrap_or(UNKNOWN);
        typed = Some(if stars == 1 {
            reader.builtin("tuple", &[held])
        } else {
            reader.builtin("dict", &[UNKNOWN, held])
        });
    }
    let (is_optional, is_variadic) = (field(node, "value").is_some(), stars > 0);
    let variable = reader.parameter(
        node,
        Parameter { name: Some(name), typed, default: None, is_optional, is_variadic },
    );
    let gives_it = |decorator: &&str| {
        decorator.contains("parametrize") && has_word(decorator, reader.text(name), false)
    };
    let is_fixture = !is_optional
        && !is_variadic
        && of_test.is_some_and(|decorators| !decorators.iter().any(gives_it));
    reader.edit(variable).is_fixture = is_fixture;
    if is_fixture && typed.is_none() {
        let fixture = reader.add(Expression::Fixture(reader.range(name).into()));
        reader.set(variable, fixture);
    }
    DONE
}

fn type_parameters(reader: &mut Reader, node: Node) {
    for parameter in items(field(node, "type_parameters")) {
        let bound = child(parameter, "constrained_type").and_then(last);
        leaves(parameter)
            .first()
            .inspect(|&&name| _ = reader.type_parameter(name, Vec::from_iter(bound)));
    }
}

pub(super) fn lambda(reader: &mut Reader, node: Node) -> Read {
    let outer = reader.scope;
    reader.lambda(node, |reader| {
        items(field(node, "parameters"))
            .into_iter()
            .for_each(|part| _ = parameter(reader, part, outer, None));
        reader.returns(field(node, "body"))
    })
}

pub(super) fn class(reader: &mut Reader, node: Node) -> Read {
    let bases = items(field(node, "superclasses"));
    let is_protocol = bases.iter().any(|base| {
        reader.text(*base).split('[').next().is_some_and(|name| name.ends_with("Protocol"))
    });
    reader.type_(
        node,
        field(node, "name"),
        if is_protocol { ScopeKind::Interface } else { ScopeKind::Type },
        |reader| {
            type_parameters(reader, node);
            for Given { name, value, .. } in bases.into_iter().map(given) {
                name.inspect(|&name| _ = reader.unknown_name(reader.range(name)));
                if name.is_some() {
                    reader.read(value)
                } else {
                    reader.base(value)
                };
            }
            reader.read_but(field(node, "body")?, &[])
        },
    )
}

pub(super) fn type_alias(reader: &mut Reader, node: Node) -> Read {
    let names = leaves(field(node, "left")?);
    reader.type_alias(node, *names.first()?, |reader| {
        names[1..].iter().for_each(|&name| _ = reader.type_parameter(name, Vec::new()));
        reader.typed(field(node, "right"))
    })
}

/// Refers to each module on the way to the one at `path`, and returns that.
fn module(reader: &mut Reader, path: Node) -> ExpressionId {
    let whole = reader.range(path);
    for part in leaves(path).into_iter().filter(|part| part.kind() == "identifier") {
        let at = reader.range(part);
        reader.refer(at, Expression::Module(ByteRange { end: at.end, ..whole }.into()));
    }
    reader.add(Expression::Module(whole.into()))
}

pub(super) fn import(reader: &mut Reader, node: Node) -> Read {
    let from = field(node, "module_name").map(|path| module(reader, path));
    if has(node, "wildcard_import") {
        reader.current().wildcards.extend(from);
    }
    for item in fields(node, "name") {
        let (path, alias) = (field(item, "name").unwrap_or(item), field(item, "alias"));
        let start = first(path)?;
        let value = match from {
            Some(from) => reader.member(from, start),
            None if alias.is_some() => module(reader, path),
            None => {
                module(reader, path);
                reader.add(Expression::Module(reader.range(start).into()))
            }
        };
        // `import a as a` marks an export, and both names are one.
        let is_own = alias.is_none_or(|alias| reader.text(alias) == reader.text(path));
        let link = reader.link(alias.unwrap_or(start), node, DeclarationKind::Import, value);
        reader.edit(link).is_alias = !is_own;
    }
    DONE
}
