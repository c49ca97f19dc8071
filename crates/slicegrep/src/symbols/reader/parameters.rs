//! Parameters, and the declarators of C, which hold them.

use tree_sitter::Node;

use super::variables::KOTLIN_TYPES;
use super::{Reader, child_of_kind, children, field, is_name, word};
use crate::symbols::facts::{Expression, Index, ScopeKind, TOP, UNKNOWN};
use crate::symbols::language::Language;

impl Reader<'_> {
    /// A C declarator, which has the name somewhere inside.
    pub(super) fn declarator(
        &mut self,
        mut node: Node,
        whole: Node,
        typed: Index,
        mut value: Index,
    ) {
        let (mut head, mut owner) = (None, None);
        while !is_name(node) {
            match node.kind() {
                "function_declarator" => head = Some(node),
                // A pointer to a function.
                "parenthesized_declarator" => head = None,
                "init_declarator" => value = self.read_value(field(node, &["value"])),
                "array_declarator" => _ = self.read_value(field(node, &["size"])),
                "qualified_identifier" => {
                    let Some(scope) = field(node, &["scope"]) else { break };
                    owner = Some(match owner {
                        Some(outer) => self.member(outer, scope),
                        None => self.read_type(Some(scope)),
                    });
                }
                _ => {}
            }
            let Some(inner) = field(node, &["declarator", "name"]).or(children(node).pop()) else {
                break;
            };
            node = inner;
        }
        let is_local = self.current().kind.is_local() && whole.kind() == "declaration";
        // A constructor does not hide its type.
        let name = Some(node).filter(|_| field(whole, &["type"]).is_some());
        let declare = |it: &mut Self| match head {
            Some(head) if !is_local => {
                _ = it.function(
                    if whole.kind() == "function_definition" { whole } else { head },
                    name,
                    head,
                    typed,
                )
            }
            _ => {
                head.inspect(|head| _ = it.read_value(field(*head, &["parameters"])));
                it.variable(node, whole, typed, value);
            }
        };
        let from = self.facts.declarations.len();
        match owner {
            Some(owner) => self.inside(ScopeKind::Extension(owner), None, declare),
            None => declare(self),
        }
        let is_private = self.scope == TOP && self.text_of(whole).starts_with("static ");
        self.facts.declarations.get_mut(from).into_iter().for_each(|it| it.is_private = is_private);
    }

    /// Declares each of `list`, and returns the fewest and the most arguments that it takes.
    pub(super) fn parameters(&mut self, list: Node, is_method: bool) -> (u8, u8) {
        let all = if is_name(list) || list.kind() == "implicit_parameter" {
            vec![list]
        } else {
            children(list)
        };
        let (mut fewest, mut most) = (0_u8, 0_u8);
        for (at, &parameter) in all.iter().enumerate() {
            let (text, kind) = (self.text_of(parameter), parameter.kind());
            if text == "void" || kind == "self_parameter" {
                continue;
            }
            let count = self.parameter(parameter, is_method && at == 0);
            let has_default =
                text.contains('=') || parameter.next_sibling().is_some_and(|it| it.kind() == "=");
            fewest = fewest.saturating_add(
                if has_default || kind.contains("spread") || kind.contains("variadic") {
                    0
                } else {
                    count
                },
            );
            most = most.saturating_add(count);
        }
        let text = self.text_of(list);
        // An extension's receiver is an argument only at times.
        let is_open = ["...", "params ", "vararg ", "(this "].iter().any(|it| text.contains(it));
        if is_open {
            (if self.language == Language::Java { fewest } else { 0 }, u8::MAX)
        } else {
            (fewest, most)
        }
    }

    /// Returns how many names it has.
    pub(super) fn parameter(&mut self, node: Node, may_be_self: bool) -> u8 {
        let declared = field(node, &["type"]).or_else(|| child_of_kind(node, KOTLIN_TYPES));
        let mut typed = self.read_declared(declared);
        let mut names: Vec<Node> = ["name", "pattern", "declarator"]
            .iter()
            .flat_map(|it| node.children_by_field_name(it, &mut node.walk()).collect::<Vec<_>>())
            .filter(Node::is_named)
            .collect();
        if is_name(node) || node.kind().ends_with("pattern") || node.kind() == "implicit_parameter"
        {
            names = vec![node];
        } else {
            if names.is_empty() {
                let rest = children(node).into_iter().filter(|it| Some(*it) != declared);
                names.extend(
                    rest.map(|it| {
                        field(it, &["name"])
                            .filter(|_| it.kind() == "variable_declarator")
                            .unwrap_or(it)
                    })
                    .find(|it| it.kind() == "identifier" || it.kind().ends_with("pattern")),
                );
            }
            self.read_but(
                node,
                &names
                    .iter()
                    .copied()
                    .map(Some)
                    .chain([declared, child_of_kind(node, &["variable_declarator"])])
                    .collect::<Vec<_>>(),
            );
        }
        if node.kind().contains("variadic") {
            typed = self.add(Expression::List(typed));
        }
        let is_field = node.kind() == "property_promotion_parameter"
            || child_of_kind(node, &["accessibility_modifier"]).is_some();
        let function = self.current().owner.map(|it| self.facts.declarations[it as usize].name);
        let is_test = self.language == Language::Python
            && function.is_some_and(|it| it.of(self.text).starts_with("test"));
        for &name in &names {
            let is_self = may_be_self
                && self.language == Language::Python
                && ["self", "cls"].contains(&self.text_of(name));
            let value = if is_self {
                self.add(Expression::This(self.scope))
            } else if is_test {
                self.add(Expression::Fixture(word(name)))
            } else {
                UNKNOWN
            };
            match name.kind() {
                "implicit_parameter" => self.variable(name, node, typed, value),
                kind if kind.ends_with("declarator") => self.declarator(name, node, typed, value),
                _ => self.bind(name, node, typed, value),
            }
            if is_field {
                let class = self.current().parent;
                self.within(class, |it| it.bind(name, node, typed, UNKNOWN));
            }
        }
        names.len().max(1) as u8
    }
}
