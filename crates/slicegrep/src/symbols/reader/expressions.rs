//! Names, members, calls and types.

use tree_sitter::Node;

use super::{Reader, child_of_kind, children, field, is_name, word};
use crate::symbols::facts::{
    DeclarationKind, Expression, Index, ScopeKind, UNKNOWN, UseKind, Wanted, Word,
};
use crate::symbols::language::Language;
use crate::text::is_identifier;

/// A value of one of these has the members of the type's argument.
const POINTERS: &[&str] = &[
    "Box", "Rc", "Arc", "Optional", "Final", "ClassVar", "Readonly", "type", "Type", "unique_ptr",
    "shared_ptr",
];

impl Reader<'_> {
    pub(super) fn expression(&mut self, node: Node) -> Option<Index> {
        let (text, scope, language) = (self.text_of(node), self.scope, self.language);
        let expression = match node.kind() {
            "crate" | "super" if language == Language::Rust => {
                Expression::Module(word(node), scope)
            }
            "self" if node.next_sibling().is_some_and(|it| it.kind() == "::") => {
                Expression::Module(word(node), scope)
            }
            "relative_scope" if text == "parent" => Expression::Super(scope),
            "this" | "self" | "this_expression" | "this_type" | "relative_scope" => {
                Expression::This(scope)
            }
            "super" | "super_expression" | "base" => Expression::Super(scope),
            "variable_name" if text == "$this" => Expression::This(scope),
            "variable_name" => Expression::Name(word(node), scope),
            "instance_variable" => {
                let this = self.add(Expression::This(scope));
                return Some(self.refer(node, Expression::Member(this, word(node))));
            }
            "field_identifier" | "property_identifier" => return Some(self.member(UNKNOWN, node)),
            _ if is_name(node) && text == "Self" => Expression::This(scope),
            _ if is_name(node) => {
                return Some(self.refer(node, Expression::Name(word(node), scope)));
            }
            "none" | "null" | "nil" | "undefined" | "null_literal" => Expression::Null,
            "predefined_type" | "primitive_type"
                if ["any", "unknown", "object", "dynamic", "mixed"].contains(&text) =>
            {
                Expression::Unknown
            }
            "predefined_type" | "primitive_type" | "integral_type" | "integer" | "number" => {
                Expression::Builtin
            }
            "string" if self.in_type && language == Language::Python => {
                let name = child_of_kind(node, &["string_content"])
                    .filter(|it| is_identifier(self.text_of(*it)))?;
                return Some(self.refer(name, Expression::Name(word(name), scope)));
            }
            "string" | "string_literal" | "template_string" | "list" | "array" | "dictionary"
            | "class_literal" | "typeof_expression" | "hash" => {
                self.read_all(node);
                Expression::Builtin
            }
            // Neither can end in a field.
            "method_reference" | "scoped_identifier" if !self.in_type => {
                let method = self.path(node)?;
                return Some(self.mark(method, UseKind::Read, Wanted::Function(None)));
            }
            "attribute"
            | "member_expression"
            | "selector_expression"
            | "field_expression"
            | "field_access"
            | "member_access_expression"
            | "nullsafe_member_access_expression"
            | "navigation_expression"
            | "scope_resolution"
            | "scoped_identifier"
            | "scoped_type_identifier"
            | "nested_type_identifier"
            | "qualified_type"
            | "qualified_name"
            | "qualified_identifier"
            | "namespace_name"
            | "class_constant_access_expression"
            | "scoped_property_access_expression"
            | "user_type"
                if node.kind() != "attribute" || language == Language::Python =>
            {
                return self.path(node);
            }
            "member_binding_expression" => {
                return Some(self.member(UNKNOWN, *children(node).first()?));
            }
            "call"
            | "call_expression"
            | "invocation_expression"
            | "function_call_expression"
            | "method_invocation"
            | "member_call_expression"
            | "nullsafe_member_call_expression"
            | "scoped_call_expression" => return self.call(node),
            "new_expression"
            | "object_creation_expression"
            | "composite_literal"
            | "struct_expression" => return self.construction(node),
            "as_expression"
            | "cast_expression"
            | "type_assertion_expression"
            | "type_cast_expression" => {
                let typed = field(node, &["type", "right"]).or(children(node).last().copied());
                self.read_but(node, &[typed]);
                Expression::Instance(self.read_type(typed))
            }
            "generic_type" | "generic_name" | "template_type" => return self.generic(node),
            "subscript" if self.in_type => return self.generic(node),
            "array_type" | "slice_type" | "map_type" => {
                let element =
                    field(node, &["element", "value", "type"]).or(children(node).first().copied());
                self.read_but(node, &[element]);
                Expression::List(self.read_type(element))
            }
            "subscript"
            | "subscript_expression"
            | "index_expression"
            | "array_access"
            | "element_access_expression"
            | "try_expression" => Expression::Element(self.first_child(node)),
            "await" | "await_expression" => Expression::Awaited(self.first_child(node)),
            "generic_function"
            | "template_function"
            | "satisfies_expression"
            | "slice_expression"
            | "constructor_invocation" => return Some(self.first_child(node)),
            "unary_expression" if text.starts_with(['&', '*']) => {
                return Some(self.only_child(node));
            }
            "binary_operator" if self.in_type => return Some(self.only_child(node)),
            "parenthesized_expression"
            | "non_null_expression"
            | "reference_expression"
            | "pointer_expression"
            | "argument"
            | "type"
            | "type_annotation"
            | "pointer_type"
            | "reference_type"
            | "dynamic_type"
            | "abstract_type"
            | "named_type"
            | "optional_type"
            | "nullable_type"
            | "parenthesized_type"
            | "union_type"
            | "literal_type"
            | "readonly_type"
            | "type_elem"
            | "type_descriptor"
            | "type_projection"
            | "constraint"
            | "type_bound"
            | "trait_bounds"
            | "type_constraint"
            | "catch_type" => return Some(self.only_child(node)),
            "tuple_type" | "expression_list" => {
                Expression::Tuple(children(node).into_iter().map(|it| self.read(it)).collect())
            }
            // The name of a keyword argument is the callee's, and a literal's key is a member of its type.
            "keyword_argument" | "keyed_element" | "element_value_pair" => {
                let key = children(node).first().copied()?;
                let name = Some(key.named_child(0).unwrap_or(key))
                    .filter(|it| is_name(*it) && word(*it).1 == word(key).1)?;
                self.refer(name, Expression::Key);
                return Some(self.read_but(node, &[Some(key)]));
            }
            "token_tree" => return Some(self.tokens(node)),
            "return_statement" | "return_expression" => {
                let result = self.only_child(node);
                self.results.push(result);
                return Some(UNKNOWN);
            }
            _ => return None,
        };
        Some(self.add(expression))
    }

    fn first_child(&mut self, node: Node) -> Index {
        let all: Vec<Index> = children(node).into_iter().map(|it| self.read(it)).collect();
        all.first().copied().unwrap_or(UNKNOWN)
    }

    /// The one child that is not null, as in `Kiln | None`.
    fn only_child(&mut self, node: Node) -> Index {
        let parts = children(node)
            .into_iter()
            .filter(|it| !["mutable_specifier", "lifetime", "type_qualifier"].contains(&it.kind()));
        let mut all: Vec<Index> = parts.map(|it| self.read(it)).collect();
        let first = all.first().copied().unwrap_or(UNKNOWN);
        all.retain(|&it| !matches!(self.facts.expressions[it as usize], Expression::Null));
        match all[..] {
            [] => first,
            [only] => only,
            _ => UNKNOWN,
        }
    }

    /// `a.b.c`
    fn path(&mut self, node: Node) -> Option<Index> {
        let mut parts = children(node);
        parts.retain(|it| it.kind() != "optional_chain");
        let start = node.child(0)?;
        let first = match start.kind() {
            "\\" => self.add(Expression::Root),
            "this" | "base" if !start.is_named() => self.read(start),
            _ if parts.is_empty() => return None,
            _ => self.read(parts.remove(0)),
        };
        Some(parts.into_iter().fold(first, |of, part| self.member(of, part)))
    }

    pub(super) fn member(&mut self, of: Index, node: Node) -> Index {
        match node.kind() {
            _ if is_name(node) => self.refer(node, Expression::Member(of, word(node))),
            "generic_name"
            | "template_method"
            | "template_function"
            | "template_type"
            | "qualified_identifier"
            | "namespace_name"
            | "variable_name"
                if self.depth < super::DEEPEST =>
            {
                self.depth += 1;
                let member = children(node).into_iter().fold(of, |of, part| self.member(of, part));
                self.depth -= 1;
                member
            }
            kind => {
                let is_arguments = kind.ends_with("arguments") || kind.ends_with("argument_list");
                self.read_as(Some(node), is_arguments);
                if is_arguments { of } else { UNKNOWN }
            }
        }
    }

    fn call(&mut self, node: Node) -> Option<Index> {
        let list =
            field(node, &["arguments"]).or_else(|| child_of_kind(node, &["value_arguments"]));
        let arguments = list.map(children).unwrap_or_default();
        let (name, receiver) =
            (field(node, &["name", "method"]), field(node, &["object", "receiver", "scope"]));
        let function =
            name.or_else(|| field(node, &["function"])).or(children(node).first().copied())?;
        match (self.language, self.text_of(function), receiver) {
            (Language::Python, "super", _) => {
                self.read_but(node, &[Some(function)]);
                return Some(self.add(Expression::Super(self.scope)));
            }
            (Language::Script, "require" | "import", _)
                if arguments.first().is_some_and(|it| it.kind() == "string") =>
            {
                return Some(self.module(arguments[0]));
            }
            (Language::Go, "new" | "make", _) | (Language::Python, "cast" | "typing.cast", _) => {
                let (list, first) = (list?, arguments.first().copied());
                self.read(function);
                self.read_but(list, &[first]);
                let typed = self.read_type(first);
                return Some(self.add(Expression::Instance(typed)));
            }
            (Language::Ruby, "include" | "extend" | "prepend", None) => {
                arguments.into_iter().for_each(|it| self.base(it));
                return Some(UNKNOWN);
            }
            (Language::Ruby, "attr_reader" | "attr_writer" | "attr_accessor", None) => {
                for symbol in arguments.into_iter().filter(|it| it.kind() == "simple_symbol") {
                    self.declare(Some(symbol), node, DeclarationKind::Function).name.0 += 1;
                }
                return Some(UNKNOWN);
            }
            _ => {}
        }
        let of = receiver.map(|it| self.read_value(Some(it)));
        let callee = match of {
            Some(of) => self.member(of, function),
            None => self.read_value(Some(function)),
        };
        let is_spread = arguments
            .iter()
            .any(|it| self.text_of(*it).starts_with('*') && self.language != Language::C);
        let lambdas = node
            .next_named_sibling()
            .into_iter()
            .chain(children(node))
            .filter(|it| it.kind() == "annotated_lambda")
            .count();
        let count = u8::try_from(arguments.len() + lambdas).ok().filter(|_| !is_spread);
        self.mark(callee, UseKind::Call, Wanted::Function(count));
        self.read_but(node, &[Some(function), receiver]);
        Some(match of {
            Some(of) if self.language == Language::Ruby && self.text_of(function) == "new" => {
                self.add(Expression::Instance(of))
            }
            _ => self.add(Expression::Call(callee, count)),
        })
    }

    fn construction(&mut self, node: Node) -> Option<Index> {
        let name =
            field(node, &["constructor", "type", "name"]).or(children(node).first().copied());
        let typed = self.read_as(name, self.language != Language::Script);
        self.mark(typed, UseKind::Call, Wanted::Type);
        let body = child_of_kind(node, &["class_body"]);
        self.read_but(node, &[name, body]);
        let Some(body) = body else { return Some(self.add(Expression::New(typed))) };
        Some(self.inside(ScopeKind::Type, None, |it| {
            it.current().bases.push(typed);
            it.read_all(body);
            it.add(Expression::Object(it.scope))
        }))
    }

    /// `List<Kiln>`
    fn generic(&mut self, node: Node) -> Option<Index> {
        let parts = children(node);
        let (&name, rest) = parts.split_first()?;
        let base = self.read(name);
        let arguments = rest
            .iter()
            .flat_map(|&it| if node.kind() == "subscript" { vec![it] } else { children(it) });
        let arguments: Vec<Index> = arguments
            .filter(|it| it.kind() != "lifetime")
            .map(|it| self.read_type(Some(it)))
            .collect();
        let plain = self.text_of(name).rsplit(['.', ':']).next()?;
        let held = match arguments[..] {
            _ if !self.in_type => return Some(base),
            [only]
                if POINTERS.contains(&plain)
                    && (plain != "Optional" || self.language == Language::Python) =>
            {
                return Some(only);
            }
            [only] => only,
            [first, _] if plain == "Result" => first,
            _ => UNKNOWN,
        };
        Some(self.add(Expression::Generic(base, held)))
    }

    /// The arguments of a Rust macro, of which the grammar knows only the brackets.
    fn tokens(&mut self, node: Node) -> Index {
        let all: Vec<Node> = node.children(&mut node.walk()).collect();
        let (mut last, mut receiver) = (UNKNOWN, None);
        for (at, &token) in all.iter().enumerate() {
            let next = all.get(at + 1).map_or("", |it| self.text_of(*it));
            last = match (token.kind(), receiver.take()) {
                ("." | "::", _) => {
                    receiver = Some(last);
                    UNKNOWN
                }
                ("identifier", Some(of)) => self.member(of, token),
                // A field's name, or one that the macro declares.
                ("identifier", None) if next == ":" || at > 0 && all[at - 1].kind() == "fn" => {
                    self.member(UNKNOWN, token)
                }
                ("token_tree", _) if last != UNKNOWN && self.text_of(token).starts_with('(') => {
                    self.mark(last, UseKind::Call, Wanted::Function(None));
                    self.read(token);
                    self.add(Expression::Call(last, None))
                }
                ("?", _) => self.add(Expression::Element(last)),
                ("string_literal", _) => UNKNOWN,
                _ if token.is_named() => self.read(token),
                _ => UNKNOWN,
            };
        }
        UNKNOWN
    }

    /// The module that a quoted path names.
    pub(super) fn module(&mut self, quoted: Node) -> Index {
        let Word(start, end) = word(quoted);
        self.add(Expression::Module(Word(start + 1, end.saturating_sub(1)), self.scope))
    }
}
