//! Variables and fields.

use tree_sitter::Node;

use super::{DEEPEST, Reader, child_of_kind, children, field, is_name, word};
use crate::symbols::facts::{
    DeclarationKind, Expression, Index, ScopeKind, UNKNOWN, UseKind, Wanted,
};
use crate::symbols::language::Language;

pub(super) const KOTLIN_TYPES: &[&str] = &["user_type", "nullable_type", "function_type"];

impl Reader<'_> {
    pub(super) fn variables(&mut self, node: Node) -> Option<()> {
        let (language, declared) = (self.language, field(node, &["type"]));
        match node.kind() {
            "assignment"
            | "assignment_expression"
            | "assignment_statement"
            | "augmented_assignment"
            | "augmented_assignment_expression"
            | "compound_assignment_expr" => self.assignment(node)?,
            "global_statement" | "nonlocal_statement" => {
                let text = self.text;
                self.nonlocal.extend(children(node).into_iter().map(|it| word(it).of(text)));
                return None;
            }
            "declaration" | "field_declaration" if language == Language::C => {
                let typed = self.read_type(declared);
                let all: Vec<Node> =
                    node.children_by_field_name("declarator", &mut node.walk()).collect();
                all.iter().for_each(|it| self.declarator(*it, node, typed, UNKNOWN));
                self.read_but(
                    node,
                    &all.into_iter().map(Some).chain([declared]).collect::<Vec<_>>(),
                );
            }
            // An embedded type is a base, and a field of its own name.
            "field_declaration" if language == Language::Go && field(node, &["name"]).is_none() => {
                self.base(declared?);
                let (typed, mut name) = (*self.current().bases.last()?, declared?);
                while let Some(inner) = field(name, &["name", "type"]) {
                    name = inner;
                }
                self.variable(name, node, typed, UNKNOWN);
            }
            "property_declaration" | "for_statement" if language == Language::Kotlin => {
                let head = child_of_kind(node, &["variable_declaration"])?;
                let (after, typed) =
                    (head.next_named_sibling(), self.read_type(child_of_kind(head, KOTLIN_TYPES)));
                let mut value = self.read_value(after);
                if node.kind() == "for_statement" {
                    value = self.add(Expression::Element(value));
                }
                self.variable(head.named_child(0)?, head, typed, value);
                self.read_but(node, &[Some(head), after]);
            }
            "class_parameter" => _ = self.parameter(node, false),
            "local_variable_declaration"
            | "field_declaration"
            | "constant_declaration"
            | "variable_declaration"
            | "property_declaration"
                if child_of_kind(node, &["variable_declarator", "property_element"]).is_some()
                    && language != Language::Script =>
            {
                let typed = self.read_declared(declared);
                for part in children(node).into_iter().filter(|it| Some(*it) != declared) {
                    let Some(name) = field(part, &["name"]).filter(|_| {
                        ["variable_declarator", "property_element"].contains(&part.kind())
                    }) else {
                        self.read(part);
                        continue;
                    };
                    let value = self.read_value(children(part).pop().filter(|it| *it != name));
                    self.bind(name, part, typed, value);
                }
            }
            "variable_declarator"
            | "public_field_definition"
            | "field_definition"
            | "property_signature"
            | "property_declaration"
            | "field_declaration"
            | "let_declaration"
            | "const_item"
            | "static_item"
            | "var_spec"
            | "const_spec"
            | "short_var_declaration"
            | "resource"
            | "catch_formal_parameter"
            | "catch_declaration"
            | "catch_clause"
            | "let_condition"
            | "named_expression"
            | "pair"
            | "type_switch_statement"
            | "match_arm"
            | "declaration_pattern"
            | "declaration_expression"
            | "instanceof_expression"
            | "as_pattern"
                if node.kind() != "pair" || language == Language::Script =>
            {
                self.definition(node, false)?
            }
            "for_statement"
            | "for_in_statement"
            | "for_in_clause"
            | "enhanced_for_statement"
            | "foreach_statement"
            | "for_range_loop"
            | "for_expression"
            | "range_clause" => self.definition(node, true)?,
            _ => return None,
        }
        Some(())
    }

    /// A type that is written out, which `var` and `auto` are not.
    pub(super) fn read_declared(&mut self, node: Option<Node>) -> Index {
        self.read_type(node.filter(|it| !["var", "auto"].contains(&self.text_of(*it))))
    }

    /// Names with a type or a value, or those of a loop with what it runs over.
    fn definition(&mut self, node: Node, is_loop: bool) -> Option<()> {
        let label =
            ["name", "alias", "pattern", "left", "key", "property", "parameter", "declarator"]
                .into_iter()
                .find(|it| field(node, &[it]).is_some())?;
        let (declared, given) = match node.kind() {
            "instanceof_expression" if label == "left" => return None,
            "instanceof_expression" => (field(node, &["right"]), None),
            "match_arm" => (None, None),
            _ => (
                field(node, &["type"]).or_else(|| child_of_kind(node, &["catch_type"])),
                field(node, &["value", "right"]),
            ),
        };
        let names: Vec<Node> =
            node.children_by_field_name(label, &mut node.walk()).filter(Node::is_named).collect();
        if node.kind() == "pair" && !names.iter().all(|it| is_name(*it)) {
            return None;
        }
        let (typed, mut value) = (self.read_declared(declared), self.read_value(given));
        if let Expression::Tuple(values) = &self.facts.expressions[value as usize]
            && let [only] = values[..]
        {
            value = only;
        }
        if is_loop {
            value = self.add(Expression::Element(value));
        }
        match node.kind() {
            "range_clause" => value = self.add(Expression::Tuple(vec![UNKNOWN, value])),
            "type_switch_statement" => value = UNKNOWN,
            _ => {}
        }
        let from = self.facts.declarations.len();
        for (at, name) in names.iter().enumerate() {
            let value =
                if names.len() > 1 { self.add(Expression::Nth(value, at as u8)) } else { value };
            self.bind(*name, node, typed, value);
        }
        // What has a body is declared before it.
        if is_loop || ["catch_clause", "match_arm", "type_switch_statement"].contains(&node.kind())
        {
            let end = given.or(names.last().copied())?.end_byte() as u32;
            self.facts.declarations[from..].iter_mut().for_each(|it| it.whole.1 = end);
        }
        self.read_but(
            node,
            &names.into_iter().map(Some).chain([declared, given]).collect::<Vec<_>>(),
        );
        Some(())
    }

    fn assignment(&mut self, node: Node) -> Option<()> {
        let (left, right) = (field(node, &["left"])?, field(node, &["right"]));
        let (typed, value) = (self.read_type(field(node, &["type"])), self.read_value(right));
        let is_plain = !node.kind().starts_with("augmented");
        let is_variable = is_name(left)
            || ["variable_name", "pattern_list", "tuple_pattern", "left_assignment_list"]
                .contains(&left.kind());
        if is_plain
            && is_variable
            && self.language.declares_by_assigning()
            && !self.nonlocal.contains(&self.text_of(left))
        {
            self.bind(left, node, typed, value);
            return Some(());
        }
        if self.text_of(left) == "module.exports" {
            self.facts.default = value;
        }
        let target =
            self.read(if left.kind() == "expression_list" && left.named_child_count() == 1 {
                left.named_child(0)?
            } else {
                left
            });
        self.mark(target, UseKind::Write, Wanted::Value);
        let is_on_self = self.text_of(left).starts_with(['@'])
            || ["self", "this"].contains(&left.child(0).map_or("", |it| self.text_of(it)));
        match self.facts.expressions[target as usize] {
            Expression::Member(_, name)
                if is_plain
                    && is_on_self
                    && (self.language.declares_by_assigning()
                        || self.language == Language::Script) =>
            {
                let Some((scope, _)) =
                    self.facts.outwards(self.scope).find(|it| it.1.kind == ScopeKind::Type)
                else {
                    return Some(());
                };
                self.within(scope, |it| {
                    let declaration = it.declare(None, node, DeclarationKind::Value);
                    (declaration.name, declaration.typed, declaration.value) = (name, typed, value);
                });
            }
            Expression::Name(name, _) => {
                let all = self
                    .facts
                    .outwards(self.scope)
                    .flat_map(|it| it.1.declarations.iter().copied());
                let found = { all }.find(|&it| {
                    self.facts.declarations[it as usize].name.of(self.text) == name.of(self.text)
                });
                found.inspect(|&it| self.facts.declarations[it as usize].is_reassigned = true);
            }
            _ => {}
        }
        Some(())
    }

    /// Declares the names of a pattern.
    pub(super) fn bind(&mut self, pattern: Node, whole: Node, typed: Index, value: Index) {
        if self.depth > DEEPEST {
            return;
        }
        self.depth += 1;
        let parts = children(pattern);
        match pattern.kind() {
            // In a Rust pattern a capital marks a variant or a constant.
            "identifier"
                if self.language == Language::Rust
                    && !whole.kind().ends_with("_item")
                    && self.text_of(pattern).starts_with(char::is_uppercase) =>
            {
                _ = self.read(pattern)
            }
            "variable_name" if self.current().kind.has_members() => {
                parts.into_iter().for_each(|it| self.variable(it, whole, typed, value))
            }
            "variable_name" => self.variable(pattern, whole, typed, value),
            _ if is_name(pattern) => self.variable(pattern, whole, typed, value),
            "expression_list" | "pattern_list" | "tuple_pattern" => {
                for (at, part) in parts.into_iter().enumerate() {
                    let value = self.add(Expression::Nth(value, at as u8));
                    self.bind(part, whole, UNKNOWN, value);
                }
            }
            "object_pattern" => {
                let of =
                    if typed == UNKNOWN { value } else { self.add(Expression::Instance(typed)) };
                let is_import = matches!(
                    self.facts.expressions[of as usize],
                    Expression::Module(..) | Expression::Awaited(_)
                );
                for part in parts {
                    let (key, name) = (
                        field(part, &["key", "left"]).unwrap_or(part),
                        field(part, &["value", "left"]).unwrap_or(part),
                    );
                    let value = if is_name(key) { self.member(of, key) } else { UNKNOWN };
                    self.read_value(field(part, &["right"]));
                    if is_import && is_name(name) {
                        self.declare(Some(name), whole, DeclarationKind::Import).value = value;
                    } else {
                        self.bind(name, whole, UNKNOWN, value);
                    }
                }
            }
            "mut_pattern"
            | "reference_pattern"
            | "reference_declarator"
            | "pointer_declarator"
            | "match_pattern"
            | "as_pattern_target"
                if parts.len() == 1 =>
            {
                self.bind(parts[0], whole, typed, value)
            }
            kind if kind.ends_with("pattern")
                || kind.ends_with("_list")
                || kind == "inferred_parameters" =>
            {
                let read = ["type", "right", "condition"].map(|it| field(pattern, &[it]));
                let is_wrapper =
                    read[0].is_some_and(|it| ["Some", "Ok"].contains(&self.text_of(it)));
                let value = if is_wrapper { self.add(Expression::Element(value)) } else { UNKNOWN };
                for part in parts {
                    if read.contains(&Some(part)) || part.kind() == "field_identifier" {
                        self.read(part);
                    } else {
                        if part.kind() == "shorthand_field_identifier" {
                            self.member(UNKNOWN, part);
                        }
                        self.bind(part, whole, UNKNOWN, value);
                    }
                }
            }
            _ => _ = self.read(pattern),
        }
        self.depth -= 1;
    }

    pub(super) fn variable(&mut self, name: Node, whole: Node, typed: Index, value: Index) {
        let declaration = self.declare(Some(name), whole, DeclarationKind::Value);
        (declaration.typed, declaration.value) = (typed, value);
    }
}
