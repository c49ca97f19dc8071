//! What the nodes of its grammar declare and refer to.

use tree_sitter::Node;

use crate::symbols::rules::CALL;
use crate::syntax::Table;
use crate::syntax::facts::reader::{DONE, Expected, Parameter, Read, Reader, Role, Value};
use crate::syntax::facts::{
    ByteRange, DeclarationKind, Expression, ExpressionId, ScopeKind, UNKNOWN, UseKind, Wanted,
};
use crate::syntax::nodes::{
    child, children, children_of, field, fields, first, has, items, leaves,
};

pub(super) const ROLES: Table<Role> = &[
    ("identifier package_identifier", Role::Name),
    ("type_identifier", Role::TypeName),
    ("field_identifier", Role::Part),
    ("comment interpreted_string_literal_content raw_string_literal_content", Role::Text),
    ("label_name", Role::Skip),
    ("argument_list binary_expression dec_statement inc_statement defer_statement go_statement expression_list
      expression_statement for_clause return_statement send_statement variadic_argument", Role::Uses),
    ("negated_type type_arguments", Role::Types),
    ("block if_statement for_statement expression_switch_statement expression_case default_case communication_case", Role::Block),
    ("parenthesized_expression parenthesized_type literal_element", Role::Inner),
    ("type_elem type_constraint", Role::Union),
    ("interpreted_string_literal raw_string_literal", Role::Literal("string")),
    ("int_literal float_literal rune_literal", Role::Literal("int")),
    ("nil", Role::Null),
    ("selector_expression", Role::Access("operand", "field")),
    ("index_expression", Role::Subscript),
    ("pointer_type", Role::Read(pointer)),
    ("package_clause", Role::Read(|reader, node| reader.declare_package(first(node)?))),
    ("import_spec", Role::Read(import)),
    ("qualified_type", Role::Read(|reader, node| reader.as_type(true, |reader| reader.access(node, "package", "name")))),
    ("generic_type", Role::Read(generic)),
    ("slice_expression", Role::Read(|reader, node| Some(reader.read_first(node)))),
    ("slice_type array_type implicit_length_array_type channel_type", Role::Read(sequence_type)),
    ("map_type", Role::Read(map_type)),
    ("unary_expression", Role::Read(unary)),
    ("type_assertion_expression", Role::Read(|reader, node| reader.cast(node, field(node, "type")))),
    ("type_conversion_expression", Role::Read(conversion)),
    ("type_instantiation_expression", Role::Read(|reader, node| instantiation(reader, first(node)?, children(node).split_off(1)))),
    ("call_expression", Role::Read(call)),
    ("composite_literal", Role::Read(composite)),
    ("literal_value", Role::Read(literal)),
    ("assignment_statement", Role::Read(assignment)),
    ("short_var_declaration receive_statement", Role::Read(|reader, node| declare(reader, node, items(field(node, "left")), field(node, "right")))),
    ("var_spec const_spec", Role::Read(|reader, node| declare(reader, node, fields(node, "name"), field(node, "value")))),
    ("range_clause", Role::Read(range)),
    ("type_switch_statement", Role::Read(|reader, node| reader.inside(ScopeKind::Block, node, |reader| type_switch(reader, node)))),
    ("function_declaration method_elem", Role::Read(|reader, node| function(reader, node, None))),
    ("method_declaration", Role::Read(method)),
    ("func_literal function_type", Role::Read(|reader, node| reader.lambda(node, |reader| signature(reader, node)))),
    ("type_spec", Role::Read(named_type)),
    ("type_alias", Role::Read(alias)),
    ("struct_type interface_type", Role::Read(|reader, node| reader.type_(node, None, scope_of(node), |reader| members(reader, node)))),
];

fn import(reader: &mut Reader, node: Node) -> Read {
    let (quoted, alias) = (field(node, "path")?, field(node, "name"));
    let (module, path) = (reader.quoted_module(quoted), reader.range(quoted).trim(1, 1));
    if alias.is_some_and(|alias| alias.kind() == "dot") {
        reader.current().wildcards.push(module);
        return DONE;
    }
    // A package is usually named by the end of its path, less a version and a prefix such as `go-`.
    let text = path.of(reader.whole_text());
    let is_version =
        |part: &str| part.strip_prefix('v').is_some_and(|number| number.parse::<u8>().is_ok());
    let bare = text
        .rsplit_once(['/', '.'])
        .filter(|(_, last)| is_version(last))
        .map_or(text, |(rest, _)| rest);
    let name = alias.map_or_else(
        || path.trim(bare.rfind(['/', '-']).map_or(0, |at| at + 1), text.len() - bare.len()),
        |alias| reader.range(alias),
    );
    let at = if alias.is_some() { name } else { ByteRange::default() };
    let link = reader.declare_at(at, name.into(), reader.range(node), DeclarationKind::Import);
    let declaration = reader.edit(link);
    (declaration.value, declaration.is_private, declaration.is_alias) =
        (module, true, alias.is_some());
    DONE
}

/// What a pointer points at is no interface, so its methods are its own.
fn pointer(reader: &mut Reader, node: Node) -> Read {
    let pointee = reader.read_last(node);
    Some(if first(node)?.kind() == "qualified_type" {
        reader.derive(pointee, Expression::Concrete)
    } else {
        pointee
    })
}

fn generic(reader: &mut Reader, node: Node) -> Read {
    let base = reader.read_type(field(node, "type"));
    Some(reader.generic(base, items(field(node, "type_arguments"))))
}

fn sequence_type(reader: &mut Reader, node: Node) -> Read {
    reader.as_type(false, |reader| reader.read(field(node, "length")));
    let element = reader.typed(field(node, "element value"));
    Some(reader.builtin("[]", &[element]))
}

fn map_type(reader: &mut Reader, node: Node) -> Read {
    let both = reader.typed_each(children(node));
    Some(reader.builtin("map", &both))
}

fn unary(reader: &mut Reader, node: Node) -> Read {
    let operand = reader.read_last(node);
    Some(match reader.text(field(node, "operator")?) {
        "&" | "*" => operand,
        "<-" => reader.derive(operand, Expression::Element),
        _ => UNKNOWN,
    })
}

fn call(reader: &mut Reader, node: Node) -> Read {
    let (function, mut arguments) = (field(node, "function")?, items(field(node, "arguments")));
    let mut callee = reader.read(function);
    if matches!(reader.text(function), "new" | "make") && !arguments.is_empty() {
        let value = reader.typed(arguments.remove(0));
        reader.read_each(arguments);
        return Some(value);
    }
    if let Some(types) = field(node, "type_arguments") {
        callee = with_arguments(reader, callee, children(types));
    }
    Some(reader.call(callee, arguments))
}

/// To the grammar, `f[T](x)` and `table[key](x)` are conversions too.
fn conversion(reader: &mut Reader, node: Node) -> Read {
    let typed = field(node, "type")?;
    if typed.kind() != "generic_type" {
        return reader.cast(node, Some(typed));
    }
    let callee = type_or_value(reader, typed)?;
    Some(reader.call(callee, field(node, "operand")))
}

/// Reads what the grammar took for a type as a value, which finds a type as well.
fn type_or_value(reader: &mut Reader, node: Node) -> Read {
    reader.nested(|reader| match node.kind() {
        "type_identifier" => Some(reader.name(node)),
        "qualified_type" => reader.access(node, "package", "name"),
        "generic_type" => {
            instantiation(reader, field(node, "type")?, items(field(node, "type_arguments")))
        }
        "type_elem" | "pointer_type" | "parenthesized_type" if children(node).len() == 1 => {
            type_or_value(reader, first(node)?)
        }
        _ => Some(reader.read_type(node)),
    })
}

fn instantiation(reader: &mut Reader, base: Node, arguments: Vec<Node>) -> Read {
    let base = type_or_value(reader, base)?;
    Some(with_arguments(reader, base, arguments))
}

/// `base[arguments]`, where those are types or an index.
fn with_arguments(reader: &mut Reader, base: ExpressionId, arguments: Vec<Node>) -> ExpressionId {
    let instance = |argument| {
        let named = type_or_value(reader, argument).unwrap_or(UNKNOWN);
        reader.derive(named, Expression::Instance)
    };
    let arguments: Vec<ExpressionId> = arguments.into_iter().map(instance).collect();
    let arguments = reader.list(&arguments);
    reader.derive(base, |base| Expression::Generic { base, arguments })
}

fn composite(reader: &mut Reader, node: Node) -> Read {
    let typed = field(node, "type")?;
    let mut value = reader.typed(typed);
    reader.mark(value, UseKind::Call, Wanted::Type);
    if typed.kind() == "qualified_type" {
        value = reader.derive(value, Expression::Concrete);
    }
    reader.read_expecting(field(node, "body"), Expected::Like(value));
    Some(value)
}

fn literal(reader: &mut Reader, node: Node) -> Read {
    let whole = reader.expectation();
    // Only a literal without its type needs to know its place, and that is an item's.
    let item = Expected::Like(reader.derive(whole, Expression::Indexed));
    for part in children(node) {
        match field(part, "key").and_then(first) {
            Some(name) if name.kind() == "identifier" => {
                let member = reader.key_or_variable(whole, name, false);
                reader.mark(member, UseKind::Write, Wanted::Value)
            }
            key => reader.read(key),
        };
        reader.read_expecting(field(part, "value").unwrap_or(part), item);
    }
    Some(whole)
}

fn assignment(reader: &mut Reader, node: Node) -> Read {
    items(field(node, "left")).into_iter().for_each(|target| _ = reader.assignment(target, None));
    Some(reader.read(field(node, "right")))
}

/// `:=` assigns to the names that its scope has already.
fn declare(reader: &mut Reader, node: Node, names: Vec<Node>, given: Option<Node>) -> Read {
    let typed = field(node, "type").map(|typed| reader.typed(typed));
    let sources = given.map_or_else(Vec::new, |given| {
        if given.kind() == "expression_list" { children(given) } else { vec![given] }
    });
    let is_call = sources.first().is_some_and(|source| source.kind() == "call_expression");
    let values = reader.read_each(sources);
    for (position, &name) in names.iter().enumerate() {
        let value = match values[..] {
            [all] if is_call && names.len() > 1 => reader.nth(all, position),
            _ => values.get(position).copied().unwrap_or(UNKNOWN),
        };
        let is_known = reader.current().kind.is_local()
            && reader.declared_in(reader.scope, reader.text(name)).is_some();
        if is_known
            || name.kind() != "identifier"
            || (node.kind() == "receive_statement" && !has(node, ":="))
        {
            reader.assignment(name, None);
        } else {
            reader.local(name, node, typed.map_or(value.into(), Value::typed));
        }
    }
    DONE
}

fn range(reader: &mut Reader, node: Node) -> Read {
    let all = reader.read(field(node, "right"));
    let entry = reader.derive(all, Expression::Element);
    let values = [reader.nth(entry, 0), reader.derive(all, Expression::Indexed)];
    for (name, value) in items(field(node, "left")).into_iter().zip(values) {
        if has(node, ":=") {
            reader.local(name, node, value);
        } else {
            reader.assignment(name, None);
        }
    }
    DONE
}

/// In a case with one type, the variable has that type.
fn type_switch(reader: &mut Reader, node: Node) -> Read {
    reader.read(field(node, "initializer"));
    let (subject, alias) = (field(node, "value")?, field(node, "alias").and_then(first));
    let value = reader.read(subject);
    let variable = alias.map(|alias| reader.local(alias, subject, value));
    for case in children_of(node, "type_case default_case") {
        reader.inside(ScopeKind::Block, case, |reader| {
            if let (&[only], Some(variable)) =
                (&reader.typed_each(fields(case, "type"))[..], variable)
            {
                let name = reader.edit(variable).name;
                let narrowed = reader.declare_at(
                    ByteRange::default(),
                    name,
                    ByteRange::default(),
                    DeclarationKind::Variable,
                );
                reader.set(narrowed, Value::typed(only));
                reader.edit(narrowed).visible_from = reader.range(field(case, "type")?).end;
            }
            reader.inside(ScopeKind::Block, case, |reader| {
                Some(reader.read(child(case, "statement_list")))
            })
        });
    }
    DONE
}

fn function(reader: &mut Reader, node: Node, receiver: Option<Node>) -> Read {
    let function = reader.declare(field(node, "name")?, node, DeclarationKind::Function);
    reader.function(function, node, |reader| {
        let this = reader.this();
        receiver.inspect(|&name| _ = reader.variable(name, name, Value::typed(this)));
        signature(reader, node)
    })
}

fn method(reader: &mut Reader, node: Node) -> Read {
    let receiver = first(field(node, "receiver")?)?;
    let typed = field(receiver, "type")?;
    let head = |reader: &mut Reader| {
        // In `(s *Set[T])`, `T` is declared.
        leaves(typed)
            .into_iter()
            .skip(1)
            .for_each(|name| _ = reader.type_parameter(name, Vec::new()));
        reader.typed(typed)
    };
    reader.extension(node, head, |reader| function(reader, node, field(receiver, "name")))
}

fn type_parameters(reader: &mut Reader, node: Node) {
    for group in items(field(node, "type_parameters")) {
        fields(group, "name")
            .into_iter()
            .for_each(|name| _ = reader.type_parameter(name, Vec::from_iter(field(group, "type"))));
    }
}

/// The names in one group of parameters or results. A group without any counts once.
fn names_in(group: Node) -> Vec<Option<Node>> {
    let names: Vec<Option<Node>> = fields(group, "name").into_iter().map(Some).collect();
    if names.is_empty() { vec![None] } else { names }
}

fn signature(reader: &mut Reader, node: Node) -> Read {
    type_parameters(reader, node);
    let body = field(node, "body");
    // The names hide others only in the body: `func f(page page.Page)`.
    let start = body.map_or(reader.range(node).end, |body| reader.range(body).start);
    let read = |reader: &mut Reader| {
        for group in items(field(node, "parameters")) {
            let (mut typed, is_variadic) =
                (reader.typed(field(group, "type")), group.kind().starts_with("variadic"));
            if is_variadic {
                typed = reader.builtin("[]", &[typed]);
            }
            names_in(group).into_iter().for_each(|name| {
                _ = reader.parameter(
                    group,
                    Parameter { name, typed: Some(typed), is_variadic, ..Parameter::default() },
                )
            });
        }
        let result = results(reader, field(node, "result"));
        reader.declare_result(result);
        DONE
    };
    reader.each_declared(read, |declaration| declaration.visible_from = start);
    reader.read_but(body?, &[])
}

fn results(reader: &mut Reader, node: Option<Node>) -> ExpressionId {
    let Some(list) = node.filter(|node| node.kind() == "parameter_list") else {
        return reader.typed(node);
    };
    let mut values = Vec::new();
    for group in children(list) {
        let typed = reader.typed(field(group, "type"));
        for name in names_in(group) {
            name.inspect(|&name| _ = reader.variable(name, group, Value::typed(typed)));
            values.push(typed);
        }
    }
    if let [only] = values[..] { only } else { reader.combine(Expression::Tuple, &values) }
}

fn scope_of(typed: Node) -> ScopeKind {
    if typed.kind() == "interface_type" { ScopeKind::Interface } else { ScopeKind::Type }
}

fn alias(reader: &mut Reader, node: Node) -> Read {
    reader.type_alias(node, field(node, "name")?, |reader| {
        type_parameters(reader, node);
        reader.typed(field(node, "type"))
    })
}

fn named_type(reader: &mut Reader, node: Node) -> Read {
    let typed = field(node, "type")?;
    reader.type_(node, field(node, "name"), scope_of(typed), |reader| {
        type_parameters(reader, node);
        match typed.kind() {
            "struct_type" | "interface_type" => members(reader, typed),
            "function_type" => {
                reader.special_function(CALL, typed, |reader| signature(reader, typed))
            }
            _ => {
                let underlying = reader.typed(typed);
                reader.current().bases.push(underlying);
                DONE
            }
        }
    })
}

fn members(reader: &mut Reader, node: Node) -> Read {
    for member in children(child(node, "field_declaration_list").unwrap_or(node)) {
        let (names, typed) = (fields(member, "name"), field(member, "type"));
        match member.kind() {
            "type_elem" if member.named_child_count() == 1 => _ = reader.base(first(member)?),
            "field_declaration" if names.is_empty() => _ = embedded(reader, member, typed?),
            "field_declaration" => {
                let value = reader.typed(typed);
                names
                    .into_iter()
                    .for_each(|name| _ = reader.variable(name, member, Value::typed(value)));
            }
            _ => _ = reader.read(member),
        }
    }
    DONE
}

/// An embedded type is a base, and a field that has its name.
fn embedded(reader: &mut Reader, member: Node, typed: Node) -> Read {
    let base = reader.base(typed);
    let named = reader.reference(base)?;
    let (at, value) = (named.at, named.expression);
    let link = reader.declare_at(at, at.into(), reader.range(member), DeclarationKind::Export);
    reader.edit(link).value = value;
    DONE
}
