//! Variables, functions and type aliases.

use tree_sitter::Node;

use super::classes;
use super::declarators::{Declared, function_in, parameters, unwrap, unwrap_to};
use super::facts::path;
use crate::symbols::rules::CONSTRUCTOR;
use crate::syntax::facts::reader::{DONE, Read, Reader, Value};
use crate::syntax::facts::{
    DeclarationId, DeclarationKind, Expression, ExpressionId, ScopeKind, TOP, UNKNOWN, UseKind,
    Wanted,
};
use crate::syntax::nodes::{
    child, children, children_of, field, fields, first, items, last, leaves,
};

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Dialect {
    C,
    Cpp,
}

/// A value of the type in the field `type`, unless that is left to be inferred.
pub(super) fn written_type(reader: &mut Reader, node: Node) -> Option<ExpressionId> {
    field(node, "type")
        .filter(|typed| typed.kind() != "placeholder_type_specifier")
        .map(|typed| reader.typed(typed))
}

fn has_storage(reader: &Reader, node: Node, word: &str) -> bool {
    children_of(node, "storage_class_specifier")
        .into_iter()
        .any(|specifier| reader.text(specifier) == word)
}

/// `static` makes a member static, and anything else private.
fn apply_storage(reader: &mut Reader, declaration: DeclarationId, node: Node) {
    let (is_static, is_member) =
        (has_storage(reader, node, "static"), reader.current().kind.has_members());
    let declaration = reader.edit(declaration);
    (declaration.is_static, declaration.is_private) =
        (is_static && is_member, is_static && !is_member);
}

/// `templates` are the lists of template parameters before `node`.
pub(super) fn declare(
    reader: &mut Reader,
    node: Node,
    dialect: Dialect,
    templates: &[Node],
) -> Read {
    let declarators = fields(node, "declarator");
    // In C a function belongs to its file, wherever a macro has led the grammar.
    let is_function = node.kind() != "type_definition"
        && matches!(declarators[..], [only] if declares_function(reader, only));
    // A struct that was read whole and has a method is in a header of C++.
    let is_method =
        node.kind() == "field_declaration" && node.parent().is_some_and(|body| !body.has_error());
    if dialect == Dialect::C
        && is_function
        && !is_method
        && reader.scope != TOP
        && field(node, "type").is_some()
        && (node.kind() != "function_definition" || node.start_position().column == 0)
    {
        return reader.within(TOP, |reader| declare(reader, node, dialect, templates));
    }
    if is_function && reader.current().kind.is_local() && has_storage(reader, node, "extern") {
        let namespace = reader.nearest(|scope| scope.kind == ScopeKind::Module)?;
        return reader.within(namespace, |reader| declare(reader, node, dialect, templates));
    }
    match node.kind() {
        "template_declaration" => {
            let templates = [templates, &[field(node, "parameters")?]].concat();
            return reader.nested(|reader| declare(reader, last(node)?, dialect, &templates));
        }
        "class_specifier" | "struct_specifier" | "union_specifier" => {
            return classes::specifier(reader, node, dialect, templates);
        }
        "alias_declaration" => return alias(reader, node, templates),
        "type_definition" => return type_definition(reader, node),
        "function_definition" => return definition(reader, node, templates),
        "declaration" | "field_declaration" => {}
        _ => return Some(reader.read(node)),
    }
    if let [only] = declarators[..]
        && declares_function(reader, only)
    {
        return function(reader, node, only, None, templates);
    }
    let base = written_type(reader, node);
    if declarators.is_empty()
        && reader.current().kind.has_members()
        && field(node, "type").is_some_and(|typed| field(typed, "name").is_none())
    {
        reader.current().bases.extend(base);
    }
    for declarator in declarators {
        match declares_function(reader, declarator) {
            true => function(reader, node, declarator, base, templates),
            false => variable(reader, node, declarator, base, dialect),
        };
    }
    reader.read_each(children_of(node, "bitfield_clause"));
    DONE
}

/// In a function, `Kiln kiln(heat);` is taken for a variable.
fn declares_function(reader: &mut Reader, declarator: Node) -> bool {
    declarator.kind() == "operator_cast"
        || (function_in(declarator).is_some()
            && !(reader.current().kind.is_local() && misread_arguments(declarator).is_some()))
}

fn misread_arguments(declarator: Node) -> Option<Vec<Node>> {
    let all = items(
        field(declarator, "parameters").filter(|_| declarator.kind() == "function_declarator"),
    );
    let is_value = |parameter: &Node| {
        field(*parameter, "type").is_some_and(|typed| typed.kind().ends_with("identifier"))
            && field(*parameter, "declarator")
                .is_none_or(|rest| rest.kind() == "abstract_function_declarator")
    };
    (!all.is_empty()
        && all.iter().all(is_value)
        && field(declarator, "declarator")?.kind() == "identifier")
        .then_some(all)
}

fn variable(
    reader: &mut Reader,
    node: Node,
    declarator: Node,
    base: Option<ExpressionId>,
    dialect: Dialect,
) -> Read {
    let misread = misread_arguments(declarator);
    let is_plain = |declarator: Node| !declarator.kind().ends_with("declarator");
    let wrapped = if misread.is_some() || declarator.kind() == "init_declarator" {
        field(declarator, "declarator")?
    } else {
        declarator
    };
    let given = field(declarator, "value").or_else(|| field(node, "default_value value"));
    let named = base.and_then(|base| {
        if let Expression::Instance(named) = reader.expression(base) { Some(named) } else { None }
    });
    let named = named.filter(|_| {
        dialect == Dialect::Cpp && is_plain(wrapped) && reader.current().kind.is_local()
    });
    let Declared { name, value } = unwrap(reader, Some(wrapped), base.unwrap_or(UNKNOWN));
    let read = |reader: &mut Reader| match (named, misread) {
        (_, Some(arguments)) => {
            named.inspect(|&named| reader.construct_with_any(named));
            arguments.into_iter().for_each(|argument| read_as_value(reader, argument));
            value
        }
        (Some(named), _) if given.is_none_or(|given| given.kind() == "argument_list") => {
            reader.construct(named, items(given));
            value
        }
        _ => reader.initial(base.map(|_| value), given).expression,
    };
    qualified(reader, node, name?, |reader, name| {
        let (value, variable) = (read(reader), reader.next_declaration());
        let is_extern = has_storage(reader, node, "extern");
        // In a function too, `extern` speaks of the global variable.
        let global = reader.nearest(|scope| scope.kind == ScopeKind::Module).filter(|_| is_extern);
        let whole = if given.is_some() { wrapped } else { declarator };
        reader.within(global.unwrap_or(reader.scope), |reader| bind(reader, name, whole, value))?;
        reader.edit(variable).whole = reader.range(node);
        apply_storage(reader, variable, node);
        reader.edit(variable).is_forward = is_extern;
        DONE
    })
}

/// Reads what the grammar took for a parameter's type, and which may be a value.
fn read_as_value(reader: &mut Reader, parameter: Node) {
    let named = reader.read(field(parameter, "type"));
    reader.mark(named, UseKind::Read, Wanted::Any);
    items(field(parameter, "declarator").and_then(|call| field(call, "parameters")))
        .into_iter()
        .for_each(|inner| {
            _ = reader.nested(|reader| {
                read_as_value(reader, inner);
                DONE
            })
        });
}

/// Declares `name`, or the names of a structured binding.
pub(super) fn bind(reader: &mut Reader, name: Node, whole: Node, value: ExpressionId) -> Read {
    if reader.is_name(name) {
        reader.local(name, whole, Value::typed(value));
        return DONE;
    }
    for (position, part) in
        children(Some(name).filter(|name| name.kind() == "structured_binding_declarator")?)
            .into_iter()
            .enumerate()
    {
        let own = reader.nth(value, position);
        reader.local(part, whole, own);
    }
    DONE
}

/// Runs `read` for the last part of `name`, inside the type that the other parts name.
fn qualified<'t>(
    reader: &mut Reader,
    node: Node,
    name: Node<'t>,
    read: impl FnOnce(&mut Reader, Node<'t>) -> Read,
) -> Read {
    let parts: Vec<Node> = std::iter::successors(Some(name), |&outer| {
        field(outer, "name").filter(|_| outer.kind() == "qualified_identifier")
    })
    .collect();
    let (&own, outer) = parts.split_last()?;
    if outer.is_empty() {
        return read(reader, own);
    }
    let head = |reader: &mut Reader| {
        let scopes = outer.iter().filter_map(|&part| field(part, "scope"));
        let typed = scopes.fold(None, |of, scope| qualifier(reader, of, scope));
        reader.derive(typed.unwrap_or(UNKNOWN), Expression::Instance)
    };
    reader.extension(node, head, |reader| read(reader, own))
}

/// A part of a declaration's path. In `List<T>::Node`, the `T` is a parameter that is declared only further in.
pub(super) fn qualifier(reader: &mut Reader, of: Option<ExpressionId>, scope: Node) -> Read {
    let read = |reader: &mut Reader| reader.as_type(true, |reader| path(reader, of, scope));
    if scope.kind() != "template_type" {
        return read(reader);
    }
    let around = std::iter::successors(scope.parent(), Node::parent);
    let templates = around.filter(|outer| outer.kind() == "template_declaration");
    reader.inside(ScopeKind::Block, scope, |reader| {
        for parameter in templates.flat_map(|template| items(field(template, "parameters"))) {
            template_name(parameter).inspect(|&name| reader.hide(reader.text(name)));
        }
        read(reader)
    })
}

fn template_name(parameter: Node) -> Option<Node> {
    let name = if parameter.kind().contains("type_parameter") {
        field(parameter, "name").or_else(|| child(parameter, "type_identifier"))
    } else {
        field(parameter, "declarator")
    };
    name.filter(|&name| field(parameter, "default_type") != Some(name))
}

pub(super) fn template_parameters(reader: &mut Reader, templates: &[Node]) {
    for parameter in templates.iter().flat_map(|&list| children(list)) {
        let name = template_name(parameter);
        if let Some(name) = name.filter(|&name| reader.is_name(name)) {
            reader.type_parameter(name, Vec::new());
        }
        reader.read_but(parameter, &[name]);
    }
}

/// A body behind a macro's call, such as a test's, is that of a function without a name.
fn definition(reader: &mut Reader, node: Node, templates: &[Node]) -> Read {
    let (declarator, body) = (field(node, "declarator")?, field(node, "body"));
    let head = function_in(declarator).and_then(|function| field(function, "declarator"));
    let is_macro = field(node, "type").is_none()
        && head.is_some_and(|name| reader.is_name(name))
        && !reader.current().kind.has_members();
    if declarator.kind() == "operator_cast" || (head.is_some() && !is_macro) {
        return function(reader, node, declarator, None, templates);
    }
    let macro_name = head.or_else(|| field(node, "type").filter(|&name| reader.is_name(name)))?;
    let called = reader.name(macro_name);
    reader.mark(called, UseKind::Call, Wanted::Function);
    let words = leaves(declarator)
        .into_iter()
        .filter(|&word| word != macro_name && reader.is_name(word))
        .collect::<Vec<_>>();
    // A test with a fixture is a method of a class below it.
    let has_fixture = ["_F", "_P"].iter().any(|ending| reader.text(macro_name).ends_with(ending));
    let fixture = words.first().filter(|_| has_fixture).map(|&fixture| reader.typed(fixture));
    reader.maybe_defining(|reader| {
        words
            .into_iter()
            .skip(fixture.iter().len())
            .for_each(|word| _ = reader.unknown_name(reader.range(word)));
        DONE
    });
    reader.lambda(node, |reader| {
        reader.current().receiver = fixture;
        super::macros::hide_assigned(reader, node);
        Some(reader.read(body))
    })
}

/// `base` is its type, if that has been read for other declarators.
fn function(
    reader: &mut Reader,
    node: Node,
    declarator: Node,
    base: Option<ExpressionId>,
    templates: &[Node],
) -> Read {
    let Some(signature) = function_in(declarator) else {
        return reader.lambda(node, |reader| reader.read_but(node, &[]));
    };
    qualified(reader, node, field(signature, "declarator")?, |reader, name| {
        let function = declare_function(reader, node, name)?;
        apply_storage(reader, function, node);
        let declaration = reader.edit(function);
        declaration.is_forward = node.kind() != "function_definition";
        declaration.is_override = child(signature, "virtual_specifier").is_some();
        reader.function(function, node, |reader| {
            template_parameters(reader, templates);
            if let Some(base) = base.or_else(|| written_type(reader, node)) {
                let result = unwrap_to(reader, Some(declarator), Some(signature), base);
                reader.declare_result(result.value);
            }
            parameters(reader, signature);
            super::macros::hide_assigned(reader, node);
            reader.read(child(node, "field_initializer_list"));
            reader.read_but(field(node, "body")?, &[])
        });
        DONE
    })
}

fn declare_function(reader: &mut Reader, node: Node, name: Node) -> Option<DeclarationId> {
    let name = field(name, "name").unwrap_or(name);
    Some(match name.kind() {
        "destructor_name" => reader.constructor("~", first(name)?, node),
        "operator_name" => {
            let key = reader.text(name).trim_start_matches("operator").trim();
            reader.declare_as(key, name, node, DeclarationKind::Function)
        }
        _ if field(node, "type").is_none()
            && reader.current().kind.has_members()
            && !is_in_capitals(reader.text(name)) =>
        {
            reader.constructor(CONSTRUCTOR, name, node)
        }
        _ => reader.declare(name, node, DeclarationKind::Function),
    })
}

/// Whether it is written as macros are.
pub(super) fn is_in_capitals(name: &str) -> bool {
    name.contains('_') && !name.contains(char::is_lowercase)
}

pub(super) fn lambda(reader: &mut Reader, node: Node) -> Read {
    reader.lambda(node, |reader| {
        template_parameters(reader, &Vec::from_iter(field(node, "template_parameters")));
        reader.read(field(node, "captures"));
        field(node, "declarator").and_then(|declarator| parameters(reader, declarator));
        reader.read_but(field(node, "body")?, &[])
    })
}

fn alias(reader: &mut Reader, node: Node, templates: &[Node]) -> Read {
    reader.type_alias(node, field(node, "name")?, |reader| {
        template_parameters(reader, templates);
        reader.typed(field(node, "type"))
    })
}

fn type_definition(reader: &mut Reader, node: Node) -> Read {
    let typed = field(node, "type")?;
    let (base, tag) = (
        reader.typed(typed),
        field(typed, "name")
            .filter(|_| typed.kind().ends_with("specifier"))
            .map(|tag| reader.text(tag)),
    );
    for declarator in fields(node, "declarator") {
        let Declared { name, mut value } = unwrap(reader, Some(declarator), base);
        let name = name?;
        // In `typedef struct pot pot`, the tag would be taken for the alias itself.
        let is_tag = tag == Some(reader.text(name)) && name == declarator;
        if let Some(package) =
            reader.current().path.filter(|_| is_tag && field(typed, "body").is_none())
        {
            let (of, name) = (reader.add(Expression::Package(package)), reader.range(name).into());
            let tagged = reader.add(Expression::Scoped { of, name });
            value = reader.add(Expression::Instance(tagged));
        }
        let alias = reader.declare(name, node, DeclarationKind::TypeAlias);
        let is_member = reader.current().kind.has_members();
        let declaration = reader.edit(alias);
        (declaration.value, declaration.is_private) = (value, !is_tag && !is_member);
    }
    DONE
}
