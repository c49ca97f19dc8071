//! Reads a syntax tree into [`Facts`]. Grammars name their nodes much alike, so one table serves all.
//! A node that it lacks is searched for names, and its own value is unknown.

mod declarations;
mod expressions;
mod imports;
mod parameters;
mod variables;

use tree_sitter::Node;

use super::facts::{
    Declaration, DeclarationKind, Expression, Facts, Index, Reference, Scope, ScopeKind, TOP,
    UNKNOWN, UseKind, Wanted, Word,
};
use super::language::Language;

/// What is nested deeper is known by its spelling alone.
const DEEPEST: usize = 160;

struct Reader<'a> {
    text: &'a str,
    language: Language,
    facts: Facts,
    scope: Index,
    depth: usize,
    in_type: bool,
    /// What the function being read returns.
    results: Vec<Index>,
    /// Names that it says are declared further out.
    nonlocal: Vec<&'a str>,
}

impl Facts {
    /// `None` unless the resolver knows the language and a grammar reads `text`.
    pub fn parse(path: &str, text: &str) -> Option<Facts> {
        let parse = crate::languages::parse(path, text);
        let (language, tree) = (Language::of(path)?, parse.tree()?);
        let facts = Facts {
            language,
            package: String::new(),
            scopes: Vec::new(),
            declarations: Vec::new(),
            references: Vec::new(),
            expressions: vec![Expression::Unknown],
            default: UNKNOWN,
            has_errors: tree.root_node().has_error(),
        };
        let mut reader = Reader {
            text,
            language,
            facts,
            scope: TOP,
            depth: 0,
            in_type: false,
            results: Vec::new(),
            nonlocal: Vec::new(),
        };
        reader.inside(ScopeKind::Module, None, |it| it.read_all(tree.root_node()));
        Some(reader.facts)
    }
}

impl<'a> Reader<'a> {
    /// Notes what `node` declares and refers to, and returns what it stands for.
    fn read(&mut self, node: Node) -> Index {
        if self.depth > DEEPEST {
            return UNKNOWN;
        }
        self.depth += 1;
        let found = (self.expression(node))
            .or_else(|| self.declaration(node))
            .or_else(|| self.variables(node).or_else(|| self.import(node)).map(|()| UNKNOWN));
        let found = found.unwrap_or_else(|| self.read_all(node));
        self.depth -= 1;
        found
    }

    fn read_all(&mut self, node: Node) -> Index {
        self.read_but(node, &[])
    }

    fn read_but(&mut self, node: Node, done: &[Option<Node>]) -> Index {
        for child in children(node).into_iter().filter(|it| !done.contains(&Some(*it))) {
            self.read(child);
        }
        UNKNOWN
    }

    fn read_value(&mut self, node: Option<Node>) -> Index {
        self.read_as(node, false)
    }

    fn read_type(&mut self, node: Option<Node>) -> Index {
        self.read_as(node, true)
    }

    fn read_as(&mut self, node: Option<Node>, is_type: bool) -> Index {
        let outer = std::mem::replace(&mut self.in_type, is_type);
        let found = node.map_or(UNKNOWN, |it| self.read(it));
        self.in_type = outer;
        found
    }

    fn add(&mut self, expression: Expression) -> Index {
        self.facts.expressions.push(expression);
        self.facts.expressions.len() as Index - 1
    }

    /// Adds `expression`, which the name at `node` spells.
    fn refer(&mut self, node: Node, expression: Expression) -> Index {
        let is_type = self.in_type || node.kind() == "type_identifier";
        let (kind, wanted) =
            if is_type { (UseKind::Type, Wanted::Type) } else { (UseKind::Read, Wanted::Value) };
        let (expression, line) = (self.add(expression), node.start_position().row as u32);
        self.facts.references.push(Reference { name: word(node), line, kind, expression, wanted });
        expression
    }

    /// Says how the name that was just read as `expression` is used.
    fn mark(&mut self, expression: Index, kind: UseKind, wanted: Wanted) -> Index {
        let name = match self.facts.expressions[expression as usize] {
            Expression::Generic(name, _) => name,
            _ => expression,
        };
        let mut recent =
            self.facts.references.iter_mut().rev().take_while(|it| it.expression >= name);
        if let Some(reference) = recent.find(|it| it.expression == name) {
            (reference.kind, reference.wanted) = (kind, wanted);
        }
        expression
    }

    fn declare(
        &mut self,
        name: Option<Node>,
        whole: Node,
        kind: DeclarationKind,
    ) -> &mut Declaration {
        let index = self.facts.declarations.len() as Index;
        self.facts.scopes[self.scope as usize].declarations.push(index);
        let is_exported = |it: Node| it.kind() == "export_statement";
        let is_private = self.scope == TOP
            && match self.language {
                Language::Script => {
                    kind != DeclarationKind::Export
                        && !std::iter::successors(Some(whole), Node::parent)
                            .take(4)
                            .any(is_exported)
                }
                Language::C => self.text_of(whole).starts_with("static "),
                _ => false,
            };
        self.facts.declarations.push(Declaration {
            name: name.map(word).unwrap_or_default(),
            kind,
            line: name.unwrap_or(whole).start_position().row as u32,
            whole: word(whole),
            scope: self.scope,
            inside: None,
            typed: UNKNOWN,
            value: UNKNOWN,
            arity: (0, u8::MAX),
            is_private,
            is_reassigned: false,
        });
        &mut self.facts.declarations[index as usize]
    }

    fn last_declared(&self) -> Index {
        self.facts.declarations.len() as Index - 1
    }

    /// Runs `read` in a new scope, which is the inside of `owner`.
    fn inside<T>(
        &mut self,
        kind: ScopeKind,
        owner: Option<Index>,
        read: impl FnOnce(&mut Self) -> T,
    ) -> T {
        let scope = self.facts.scopes.len() as Index;
        self.facts.scopes.push(Scope {
            kind,
            parent: self.scope,
            owner,
            declarations: Vec::new(),
            bases: Vec::new(),
            wildcards: Vec::new(),
        });
        if let Some(owner) = owner {
            self.facts.declarations[owner as usize].inside = Some(scope);
        }
        self.within(scope, read)
    }

    fn within<T>(&mut self, scope: Index, read: impl FnOnce(&mut Self) -> T) -> T {
        let outer = std::mem::replace(&mut self.scope, scope);
        let found = read(self);
        self.scope = outer;
        found
    }

    fn current(&mut self) -> &mut Scope {
        &mut self.facts.scopes[self.scope as usize]
    }

    fn text_of(&self, node: Node) -> &'a str {
        word(node).of(self.text)
    }
}

fn word(node: Node) -> Word {
    Word(node.start_byte() as u32, node.end_byte() as u32)
}

/// The named children, without comments.
fn children(node: Node) -> Vec<Node> {
    node.named_children(&mut node.walk()).filter(|it| !it.kind().ends_with("comment")).collect()
}

/// The first of these fields that `node` has.
fn field<'t>(node: Node<'t>, names: &[&str]) -> Option<Node<'t>> {
    names.iter().find_map(|name| node.child_by_field_name(name))
}

fn child_of_kind<'t>(node: Node<'t>, kinds: &[&str]) -> Option<Node<'t>> {
    children(node).into_iter().find(|it| kinds.contains(&it.kind()))
}

fn is_name(node: Node) -> bool {
    matches!(node.kind(), "name" | "constant" | "shorthand_property_identifier_pattern")
        || (node.kind().ends_with("identifier") && node.named_child_count() == 0)
}
