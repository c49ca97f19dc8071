//! What the nodes that TypeScript adds declare and refer to.

use std::sync::LazyLock;

use regex::Regex;
use tree_sitter::Node;

use super::declarations::{class, function, members, signature, type_parameters};
use super::facts::{self, key_name};
use super::{imports, postfix};
use crate::syntax::Table;
use crate::syntax::facts::reader::{DONE, Expected, Read, Reader, Role};
use crate::syntax::facts::{Expression, ExpressionId, ScopeKind, UNKNOWN};
use crate::syntax::nodes::{child, children, field, first, has, items, last, leaves};

pub(super) const ROLES: Table<Role> = &[
    ("type_identifier", Role::TypeName),
    ("'abstract' 'enum' 'interface' 'is' 'namespace' 'override' 'private' 'public' 'readonly' 'type'", Role::Keyword),
    ("type_arguments default_type constraint index_type_query template_type rest_type implements_clause", Role::Types),
    ("type_annotation opting_type_annotation omitting_type_annotation adding_type_annotation parenthesized_type
      readonly_type optional_type flow_maybe_type literal_type non_null_expression", Role::Inner),
    ("member_expression", Role::Read(|reader, node| postfix::chain(reader, node, facts::member))),
    ("subscript_expression", Role::Read(|reader, node| postfix::chain(reader, node, facts::subscript))),
    ("call_expression", Role::Read(|reader, node| postfix::chain(reader, node, facts::call))),
    ("predefined_type", Role::Primitive),
    ("template_literal_type", Role::Literal("string")),
    ("this_type", Role::This),
    ("union_type", Role::Union),
    ("intersection_type", Role::Intersection),
    ("tuple_type", Role::Tuple),
    ("array_type", Role::CollectionType("Array")),
    ("nested_identifier", Role::Access("object", "property")),
    ("nested_type_identifier", Role::Read(|reader, node| reader.as_type(true, |reader| reader.access(node, "module", "name")))),
    ("required_parameter optional_parameter", Role::Read(tuple_part)),
    ("generic_type", Role::Read(generic)),
    ("instantiation_expression", Role::Read(|reader, node| Some(reader.read_first(node)))),
    ("lookup_type", Role::Read(lookup)),
    ("type_query", Role::Read(type_query)),
    ("conditional_type", Role::Read(conditional)),
    ("infer_type", Role::Read(|reader, node| Some(reader.type_parameter(first(node)?, children(node).split_off(1))).and(DONE))),
    ("type_predicate asserts", Role::Read(predicate)),
    ("as_expression satisfies_expression", Role::Read(cast)),
    ("function_type constructor_type", Role::Read(|reader, node| reader.lambda(node, |reader| signature(reader, node)))),
    ("function_signature", Role::Read(|reader, node| function(reader, node, field(node, "name"), None))),
    ("abstract_class_declaration", Role::Read(|reader, node| class(reader, node, field(node, "name")))),
    ("object_type", Role::Read(object_type)),
    ("interface_declaration", Role::Read(interface)),
    ("type_alias_declaration", Role::Read(alias)),
    ("enum_declaration", Role::Read(enumeration)),
    ("module internal_module", Role::Read(namespace)),
    ("ambient_declaration", Role::Read(ambient)),
    ("import_alias", Role::Read(imports::alias)),
];

/// What JSX has taken the brackets of.
pub(super) const WITHOUT_JSX: Table<Role> = &[("type_assertion", Role::Read(assertion))];

/// The grammar does not know `in` and `out` before a type parameter.
pub(super) fn without_variance(text: &str) -> Option<String> {
    static VARIANCE: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(r"(?m)(^[ \t]*|[<,] *)(in out|in|out)( [A-Z][[:word:]]* *(?:extends|=|>|$|,))")
            .expect("a valid pattern")
    });
    let blank = |found: &regex::Captures| {
        format!("{}{}{}", &found[1], " ".repeat(found[2].len()), &found[3])
    };
    // A comma may end one parameter's match and be needed to start the next one's.
    VARIANCE
        .is_match(text)
        .then(|| VARIANCE.replace_all(&VARIANCE.replace_all(text, blank), blank).into_owned())
}

fn assertion(reader: &mut Reader, node: Node) -> Read {
    let value = reader.typed(first(first(node)?));
    reader.read_expecting(last(node), Expected::Like(value));
    Some(value)
}

fn cast(reader: &mut Reader, node: Node) -> Read {
    match children(node)[..] {
        [_, typed] => reader.cast(node, Some(typed)),
        _ => Some(reader.read_first(node)),
    }
}

/// Its label names nothing.
fn tuple_part(reader: &mut Reader, node: Node) -> Read {
    let label = field(node, "name")?;
    reader.inside(ScopeKind::Block, label, |reader| {
        reader.variable(first(label).unwrap_or(label), node, UNKNOWN)
    });
    Some(reader.read(field(node, "type")))
}

/// The members of `of` that the strings in the type `keys` name.
fn keys(reader: &mut Reader, of: ExpressionId, keys: Node) -> ExpressionId {
    let all = if keys.kind() == "union_type" {
        crate::syntax::nodes::flattened(keys)
    } else {
        vec![keys]
    };
    let read = |key: Node| match child(key, "string").and_then(key_name) {
        Some(name) => {
            let member = reader.as_type(false, |reader| reader.member(of, name));
            reader.add(Expression::Held(member))
        }
        None => {
            reader.read(key);
            reader.derive(of, Expression::Indexed)
        }
    };
    let values: Vec<ExpressionId> = all.into_iter().map(read).collect();
    reader.either(&values)
}

fn generic(reader: &mut Reader, node: Node) -> Read {
    let (name, arguments) = (field(node, "name")?, items(field(node, "type_arguments")));
    let base = reader.read_type(name);
    match (reader.text(name), &arguments[..]) {
        ("Pick" | "Omit", &[whole, named]) => {
            let whole = reader.typed(whole);
            keys(reader, whole, named);
            Some(whole)
        }
        ("Exclude" | "Extract", &[all, named]) if all.kind() == "index_type_query" => {
            let whole = reader.typed(first(all));
            keys(reader, whole, named);
            DONE
        }
        ("ReturnType", &[function]) => {
            let function = reader.read_type(function);
            Some(reader.derive(function, Expression::ResultOf))
        }
        _ => Some(reader.generic(base, arguments)),
    }
}

fn lookup(reader: &mut Reader, node: Node) -> Read {
    let of = reader.typed(first(node));
    Some(keys(reader, of, last(node)?))
}

fn type_query(reader: &mut Reader, node: Node) -> Read {
    let variable = reader.as_type(false, |reader| reader.read(first(node)));
    Some(reader.derive(variable, Expression::Held))
}

/// The test is not evaluated, so the type is known only if it is `never` otherwise.
fn conditional(reader: &mut Reader, node: Node) -> Read {
    let is_never = field(node, "alternative").is_some_and(|other| reader.text(other) == "never");
    let only = field(node, "consequence").filter(|_| is_never);
    reader.inside(ScopeKind::Block, node, |reader| {
        reader.as_type(true, |reader| reader.read_but(node, &[only]));
        Some(reader.typed(only))
    })
}

fn predicate(reader: &mut Reader, node: Node) -> Read {
    reader.as_type(false, |reader| reader.read(first(node)));
    reader.read_type(field(node, "type"));
    DONE
}

pub(super) fn index_signature(reader: &mut Reader, node: Node) -> Read {
    field(node, "name").inspect(|&name| _ = reader.variable(name, node, UNKNOWN));
    reader.read_type(field(node, "index_type"));
    if let Some(clause) = child(node, "mapped_type_clause") {
        reader.type_parameter(field(clause, "name")?, Vec::from_iter(field(clause, "type")));
        reader.read_type(field(clause, "alias"));
    }
    reader.result_type(field(node, "type"));
    DONE
}

fn is_mapped(object: Node) -> bool {
    first(object).is_some_and(|member| has(member, "mapped_type_clause"))
}

/// The keys of a mapped type are another's, so it says nothing of a value.
fn object_type(reader: &mut Reader, node: Node) -> Read {
    reader
        .type_(node, None, ScopeKind::Interface, |reader| members(reader, node))
        .filter(|_| !is_mapped(node))
        .or(DONE)
}

fn interface(reader: &mut Reader, node: Node) -> Read {
    reader.type_(node, field(node, "name"), ScopeKind::Interface, |reader| {
        interface_body(reader, node)
    })
}

fn interface_body(reader: &mut Reader, node: Node) -> Read {
    type_parameters(reader, node);
    items(child(node, "extends_type_clause")).into_iter().for_each(|base| _ = reader.base(base));
    members(reader, field(node, "body value")?)
}

fn alias(reader: &mut Reader, node: Node) -> Read {
    let value = field(node, "value")?;
    if value.kind() == "object_type" && !is_mapped(value) {
        return interface(reader, node);
    }
    reader.type_alias(node, field(node, "name")?, |reader| {
        type_parameters(reader, node);
        reader.typed(value)
    })
}

fn enumeration(reader: &mut Reader, node: Node) -> Read {
    reader.type_(node, field(node, "name"), ScopeKind::Type, |reader| {
        let (body, own) = (field(node, "body")?, reader.add(Expression::Inside(reader.scope)));
        for constant in children(body) {
            key_name(field(constant, "name").unwrap_or(constant))
                .inspect(|&name| _ = reader.enumerator(name, constant));
        }
        reader.inside(ScopeKind::Block, body, |reader| {
            reader.current().receiver = Some(own);
            children(body)
                .into_iter()
                .for_each(|constant| _ = reader.read(field(constant, "value")));
        });
        DONE
    })
}

fn namespace(reader: &mut Reader, node: Node) -> Read {
    let (name, body) = (field(node, "name")?, field(node, "body")?);
    if name.kind() == "string" {
        let module = reader.quoted_module(name);
        return reader.inside(ScopeKind::Block, node, |reader| augment(reader, module, body));
    }
    nested_namespace(reader, node, &leaves(name), body)
}

fn nested_namespace(reader: &mut Reader, node: Node, names: &[Node], body: Node) -> Read {
    let Some((&name, inner)) = names.split_first() else { return reader.read_but(body, &[]) };
    reader.nested(|reader| {
        reader.type_(node, Some(name), ScopeKind::Module, |reader| {
            nested_namespace(reader, node, inner, body)
        })
    })
}

/// `declare module "m" { interface A {} }` adds to the `A` of that module.
fn augment(reader: &mut Reader, module: ExpressionId, body: Node) -> Read {
    reader.current().wildcards.push(module);
    for statement in children(body) {
        let declaration = field(statement, "declaration").unwrap_or(statement);
        let Some(name) =
            field(declaration, "name").filter(|_| declaration.kind() == "interface_declaration")
        else {
            reader.read(statement);
            // Such as a namespace, which is merged with the module's own in ways that are not followed.
            reader.doubt(reader.range(statement));
            continue;
        };
        let head = |reader: &mut Reader| {
            let typed = reader.as_type(true, |reader| reader.scoped(module, name));
            reader.add(Expression::Instance(typed))
        };
        reader.extension(declaration, head, |reader| interface_body(reader, declaration));
    }
    DONE
}

/// What `declare global` holds is everywhere, and may add to what any other file declares.
fn ambient(reader: &mut Reader, node: Node) -> Read {
    match child(node, "statement_block") {
        Some(body) => {
            let first = reader.next_declaration() as usize;
            reader.read_but(body, &[]);
            let names: Vec<_> =
                reader.facts().declarations[first..].iter().map(|own| own.at).collect();
            names.into_iter().for_each(|name| reader.doubt(name));
            DONE
        }
        None => reader.read_but(node, &[]),
    }
}
