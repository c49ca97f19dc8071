//! Functions, types and the scopes that they open.

use tree_sitter::Node;

use super::{Reader, child_of_kind, children, field, is_name, word};
use crate::symbols::facts::{
    DeclarationKind, Expression, Index, ScopeKind, UNKNOWN, UseKind, Wanted,
};
use crate::symbols::language::Language;

/// The lists of a type's bases, and the lists inside them.
const HERITAGE: &[&str] = &[
    "argument_list", "class_heritage", "extends_clause", "implements_clause",
    "extends_type_clause", "superclass", "super_interfaces", "extends_interfaces", "type_list",
    "base_list", "base_clause", "class_interface_clause", "base_class_clause",
    "delegation_specifiers", "delegation_specifier", "trait_bounds",
];
const PARAMETERS: &[&str] = &["function_value_parameters", "lambda_parameters"];

impl Reader<'_> {
    pub(super) fn declaration(&mut self, node: Node) -> Option<Index> {
        let (language, name) = (self.language, field(node, &["name"]));
        Some(match node.kind() {
            "function_definition" if language == Language::C => {
                let typed = self.read_type(field(node, &["type"]));
                self.declarator(field(node, &["declarator"])?, node, typed, UNKNOWN);
                UNKNOWN
            }
            "method_declaration" if language == Language::Go => {
                let receiver = field(node, &["receiver"])?.named_child(0)?;
                let typed = self.read_type(field(receiver, &["type"]));
                self.inside(ScopeKind::Extension(typed), None, |it| {
                    it.function(node, name, node, UNKNOWN)
                })
            }
            "function_definition"
            | "function_declaration"
            | "generator_function_declaration"
            | "function_signature"
            | "method_definition"
            | "method_signature"
            | "abstract_method_signature"
            | "method_declaration"
            | "method_elem"
            | "annotation_type_element_declaration"
            | "function_item"
            | "function_signature_item"
            | "method"
            | "singleton_method"
            | "local_function_statement"
            | "macro_definition"
            | "preproc_function_def"
            | "preproc_def" => self.function(node, name, node, UNKNOWN),
            "constructor_declaration"
            | "secondary_constructor"
            | "arrow_function"
            | "function_expression"
            | "lambda"
            | "lambda_expression"
            | "func_literal"
            | "closure_expression"
            | "anonymous_function"
            | "lambda_literal"
            | "function_type"
            | "call_signature" => self.function(node, None, node, UNKNOWN),
            "block" | "do_block" if language == Language::Ruby => {
                self.function(node, None, node, UNKNOWN)
            }
            "class_specifier" | "struct_specifier" | "enum_specifier" | "union_specifier"
                if field(node, &["body"]).is_none() =>
            {
                self.read_type(name)
            }
            "mod_item" if field(node, &["body"]).is_none() => {
                let module = self.add(Expression::Module(word(name?), self.scope));
                self.declare(name, node, DeclarationKind::Import).value = module;
                UNKNOWN
            }
            "namespace_definition" if language == Language::Php => return None,
            "mod_item" | "internal_module" => self.type_(node, name, ScopeKind::Module),
            "interface_declaration" | "trait_item" => self.type_(node, name, ScopeKind::Interface),
            "type_spec" if field(node, &["type"])?.kind() == "interface_type" => {
                self.type_(node, name, ScopeKind::Interface)
            }
            "interface_type" | "object_type" => self.type_(node, None, ScopeKind::Interface),
            "struct_type" | "object" => self.type_(node, None, ScopeKind::Type),
            "namespace_definition" if name.is_none() => return None,
            "class_definition"
            | "class_declaration"
            | "abstract_class_declaration"
            | "class"
            | "enum_declaration"
            | "record_declaration"
            | "annotation_type_declaration"
            | "struct_declaration"
            | "object_declaration"
            | "trait_declaration"
            | "struct_item"
            | "enum_item"
            | "union_item"
            | "type_spec"
            | "class_specifier"
            | "struct_specifier"
            | "union_specifier"
            | "module"
            | "namespace_definition" => self.type_(node, name, ScopeKind::Type),
            "impl_item" => self.inside(ScopeKind::Block, None, |it| {
                let (typed, base) = (field(node, &["type"]), field(node, &["trait"]));
                let kind = ScopeKind::Extension(it.read_type(typed));
                it.inside(kind, None, |it| {
                    base.inspect(|base| it.base(*base));
                    it.read_but(node, &[typed, base])
                })
            }),
            "type_alias"
            | "type_alias_declaration"
            | "type_item"
            | "type_definition"
            | "alias_declaration" => {
                let mut name = name.or_else(|| field(node, &["declarator"]))?;
                while let Some(inner) = field(name, &["declarator"]) {
                    name = inner;
                }
                self.declare(Some(name), node, DeclarationKind::Alias);
                let alias = self.last_declared();
                self.facts.declarations[alias as usize].typed =
                    self.inside(ScopeKind::Block, None, |it| {
                        let meaning = field(node, &["value", "type"]);
                        it.read_but(node, &[Some(name), meaning]);
                        it.read_type(meaning)
                    });
                UNKNOWN
            }
            "type_parameter" | "type_parameter_declaration" if language != Language::Python => {
                let name = name.or_else(|| children(node).into_iter().find(|it| is_name(*it)))?;
                let bound = child_of_kind(
                    node,
                    &["constraint", "type_bound", "trait_bounds", "type_constraint"],
                );
                self.read_but(node, &[Some(name), bound]);
                let typed = self.read_type(bound);
                // A function's or a type's own, and none of its members.
                let is_outer = self.current().kind.has_members();
                let scope = if is_outer { self.current().parent } else { self.scope };
                self.within(scope, |it| {
                    it.declare(Some(name), node, DeclarationKind::Alias).typed = typed
                });
                UNKNOWN
            }
            "enum_constant"
            | "enum_variant"
            | "enum_member_declaration"
            | "enumerator"
            | "enum_assignment"
            | "enum_case" => {
                let this = self.add(Expression::This(self.scope));
                self.declare(name, node, DeclarationKind::Value).value = this;
                self.inside(ScopeKind::Type, None, |it| {
                    it.current().bases.push(this);
                    it.read_but(node, &[name])
                })
            }
            "use_declaration" if language == Language::Php => {
                children(node).into_iter().for_each(|it| self.base(it));
                UNKNOWN
            }
            "block"
            | "statement_block"
            | "compound_statement"
            | "for_statement"
            | "for_in_statement"
            | "enhanced_for_statement"
            | "foreach_statement"
            | "for_range_loop"
            | "for_expression"
            | "if_statement"
            | "if_expression"
            | "while_expression"
            | "match_arm"
            | "catch_clause"
            | "try_with_resources_statement"
            | "expression_case"
            | "expression_switch_statement"
            | "communication_case"
            | "type_switch_statement"
                if !language.declares_by_assigning()
                    && (node.kind() != "if_statement" || language == Language::Go) =>
            {
                self.inside(ScopeKind::Block, None, |it| {
                    it.variables(node).map_or_else(|| it.read_all(node), |()| UNKNOWN)
                })
            }
            _ => return None,
        })
    }

    /// `head` has the parameters. `typed` is the result's type, if `node` does not give it.
    pub(super) fn function(
        &mut self,
        node: Node,
        name: Option<Node>,
        head: Node,
        typed: Index,
    ) -> Index {
        self.declare(name, node, DeclarationKind::Function);
        let (function, is_method) = (self.last_declared(), self.current().kind.has_members());
        let outer = (
            std::mem::take(&mut self.results),
            std::mem::take(&mut self.nonlocal),
            std::mem::take(&mut self.in_type),
        );
        let (arity, typed) = self.inside(ScopeKind::Function, Some(function), |it| {
            let list = field(head, &["parameters", "parameter"])
                .or_else(|| child_of_kind(head, PARAMETERS));
            let receiver = field(node, &["receiver"]);
            let result = field(node, &["return_type", "result", "returns", "type"])
                .filter(|_| head == node)
                .or_else(|| {
                    list?
                        .next_named_sibling()
                        .filter(|it| ["user_type", "nullable_type"].contains(&it.kind()))
                });
            if let Some(name) = receiver.and_then(|it| field(it.named_child(0)?, &["name"])) {
                let this = it.add(Expression::This(it.scope));
                it.variable(name, name, UNKNOWN, this);
            }
            let arity = list.map_or((0, u8::MAX), |list| it.parameters(list, is_method));
            let typed = match result {
                Some(results) if results.kind() == "parameter_list" => it.results_of_go(results),
                Some(_) => it.read_type(result),
                None => typed,
            };
            let body = field(node, &["body"]);
            let read = [
                name,
                list,
                result,
                receiver,
                body,
                field(node, &["declarator"]),
                field(node, &["type"]),
            ];
            it.read_but(node, &read);
            let value = it.read_value(body);
            it.results.extend(Some(value).filter(|&it| it != UNKNOWN));
            (arity, typed)
        });
        let declaration = &mut self.facts.declarations[function as usize];
        (declaration.arity, declaration.typed) = (arity, typed);
        if let [only] = self.results[..] {
            declaration.value = only;
        }
        (self.results, self.nonlocal, self.in_type) = outer;
        self.add(Expression::Declared(function))
    }

    /// `(kiln *Kiln, err error)`
    fn results_of_go(&mut self, list: Node) -> Index {
        let mut types = Vec::new();
        for result in children(list) {
            let typed = self.read_type(field(result, &["type"]));
            let names: Vec<Node> =
                result.children_by_field_name("name", &mut result.walk()).collect();
            types.extend(std::iter::repeat_n(typed, names.len().max(1)));
            names.into_iter().for_each(|name| self.variable(name, result, typed, UNKNOWN));
        }
        if let [only] = types[..] { only } else { self.add(Expression::Tuple(types)) }
    }

    fn type_(&mut self, node: Node, name: Option<Node>, kind: ScopeKind) -> Index {
        let own_name =
            name.map(|it| if is_name(it) { it } else { field(it, &["name"]).unwrap_or(it) });
        let owner = own_name.map(|_| {
            self.declare(own_name, node, DeclarationKind::Type);
            self.last_declared()
        });
        let outer = std::mem::take(&mut self.in_type);
        // The block between holds the type parameters, and the bases are named from there.
        let object = self.inside(ScopeKind::Block, None, |it| {
            it.inside(kind, owner, |it| {
                for child in children(node).into_iter().filter(|it| Some(*it) != name) {
                    match child.kind() {
                        kind if HERITAGE.contains(&kind) => it.base(child),
                        "struct_type" | "interface_type" if node.kind() == "type_spec" => {
                            children(child).into_iter().for_each(|part| it.part(part))
                        }
                        "statement_block" => _ = it.read_all(child),
                        "formal_parameters" | "parameter_list" => _ = it.parameters(child, false),
                        _ if node.kind() == "type_spec"
                            && field(node, &["type"]) == Some(child) =>
                        {
                            let underlying = it.read_type(Some(child));
                            owner.inspect(|&owner| {
                                it.facts.declarations[owner as usize].typed = underlying
                            });
                        }
                        _ => it.part(child),
                    }
                }
                it.add(Expression::Object(it.scope))
            })
        });
        self.in_type = outer;
        object
    }

    /// A child of a type or of an object.
    fn part(&mut self, node: Node) {
        match node.kind() {
            "type_elem" => self.base(node),
            "spread_element" => {
                self.read_all(node);
                self.current().bases.push(UNKNOWN);
            }
            "shorthand_property_identifier" => {
                let value = self.read(node);
                self.declare(Some(node), node, DeclarationKind::Export).value = value;
            }
            _ => _ = self.read(node),
        }
    }

    /// Adds the types at `node` to the bases of the current scope.
    pub(super) fn base(&mut self, node: Node) {
        match node.kind() {
            kind if HERITAGE.contains(&kind) => {
                children(node).into_iter().for_each(|it| self.base(it))
            }
            "keyword_argument" | "type_arguments" | "access_specifier" | "lifetime"
            | "use_list" => _ = self.read(node),
            _ => {
                let around = self.current().parent;
                let base = self.within(around, |it| it.read_type(Some(node)));
                self.mark(base, UseKind::Extends, Wanted::Type);
                if self.text_of(node).contains("Protocol") && self.language == Language::Python {
                    self.current().kind = ScopeKind::Interface;
                }
                self.current().bases.push(base);
            }
        }
    }
}
