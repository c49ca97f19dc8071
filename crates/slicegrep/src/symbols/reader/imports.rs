//! Imports, exports and packages: the part of each language that is most its own.

use tree_sitter::Node;

use super::{DEEPEST, Reader, child_of_kind, children, field, is_name, word};
use crate::symbols::facts::DeclarationKind::{Export, Import};
use crate::symbols::facts::{Expression, Index, UNKNOWN, UseKind, Wanted, Word};
use crate::symbols::language::Language;

impl Reader<'_> {
    pub(super) fn import(&mut self, node: Node) -> Option<()> {
        let from = self.facts.references.len();
        match (self.language, node.kind()) {
            (Language::Python, "import_statement" | "import_from_statement") => self.python(node),
            (Language::Script, "export_statement")
                if field(node, &["declaration", "value"]).is_some() =>
            {
                return self.export(node);
            }
            (Language::Script, "import_statement" | "export_statement") => self.script(node),
            (Language::Go, "import_spec") => self.go(node),
            (Language::Rust, "use_declaration") => self.rust(field(node, &["argument"])?, None),
            (Language::Java, "import_declaration")
            | (Language::Kotlin, "import")
            | (Language::CSharp, "using_directive")
            | (Language::Php, "namespace_use_clause")
            | (Language::C, "using_declaration") => self.package_member(node),
            (
                _,
                "package_clause"
                | "package_declaration"
                | "package_header"
                | "namespace_declaration"
                | "file_scoped_namespace_declaration"
                | "namespace_definition",
            ) => {
                let name = field(node, &["name"])
                    .or(children(node).pop().filter(|_| node.kind().starts_with("package")))?;
                self.facts.package = self.text_of(name).replace('\\', ".");
                self.read_but(node, &[Some(name)]);
                return Some(());
            }
            _ => None,
        }?;
        for reference in &mut self.facts.references[from..] {
            (reference.kind, reference.wanted) = (UseKind::Import, Wanted::Any);
        }
        Some(())
    }

    fn python(&mut self, node: Node) -> Option<()> {
        let module = field(node, &["module_name"])
            .map(|it| self.add(Expression::Module(word(it), self.scope)));
        if child_of_kind(node, &["wildcard_import"]).is_some() {
            self.current().wildcards.extend(module);
        }
        for item in node.children_by_field_name("name", &mut node.walk()) {
            let (path, alias) = (field(item, &["name"]).unwrap_or(item), field(item, &["alias"]));
            let first = path.named_child(0)?;
            let value = match module {
                Some(module) => self.member(module, first),
                None => {
                    self.add(Expression::Module(word(alias.map_or(first, |_| path)), self.scope))
                }
            };
            self.declare(alias.or(Some(first)), node, Import).value = value;
        }
        Some(())
    }

    fn script(&mut self, node: Node) -> Option<()> {
        let module = field(node, &["source"]).map(|it| self.module(it));
        let kind = if node.kind() == "export_statement" { Export } else { Import };
        let mut parts = children(node);
        if kind == Export && child_of_kind(node, &["export_clause", "namespace_export"]).is_none() {
            self.current().wildcards.push(module?);
        }
        while let Some(part) = parts.pop() {
            let (name, value) = match part.kind() {
                "namespace_import" | "namespace_export" => (part.named_child(0), module?),
                "identifier" => (Some(part), self.refer(part, Expression::Default(module?))),
                "import_specifier" | "export_specifier" => {
                    let name = field(part, &["name"])?;
                    let value = match module {
                        Some(module) if self.text_of(name) == "default" => self.refer(
                            field(part, &["alias"]).unwrap_or(name),
                            Expression::Default(module),
                        ),
                        Some(module) => self.member(module, name),
                        None => self.read(name),
                    };
                    (field(part, &["alias"]).or(Some(name)), value)
                }
                _ => {
                    parts.extend(children(part));
                    continue;
                }
            };
            if name.is_some_and(|it| self.text_of(it) == "default") {
                self.facts.default = value;
            }
            self.declare(name, node, kind).value = value;
        }
        Some(())
    }

    fn export(&mut self, node: Node) -> Option<()> {
        let (from, exported) =
            (self.facts.declarations.len() as Index, field(node, &["declaration", "value"]));
        self.read_but(node, &[exported]);
        let value = self.read_value(exported);
        if node.children(&mut node.walk()).any(|it| it.kind() == "default") {
            let is_declaration = field(node, &["declaration"]).is_some()
                && from < self.facts.declarations.len() as Index;
            self.facts.default =
                if is_declaration { self.add(Expression::Declared(from)) } else { value };
        }
        Some(())
    }

    fn go(&mut self, node: Node) -> Option<()> {
        let (quoted, alias) = (field(node, &["path"])?, field(node, &["name"]));
        let module = self.module(quoted);
        if alias.is_some_and(|it| it.kind() == "dot") {
            self.current().wildcards.push(module);
            return Some(());
        }
        let path = self.text_of(quoted).get(1..self.text_of(quoted).len().checked_sub(1)?)?;
        let is_version =
            |part: &str| part.strip_prefix('v').is_some_and(|it| it.parse::<u8>().is_ok());
        let path =
            path.rsplit_once(['/', '.']).filter(|it| is_version(it.1)).map_or(path, |it| it.0);
        let (start, end) = (path.rfind(['/', '-']).map_or(0, |at| at + 1), path.len());
        let offset = word(quoted).0 + 1;
        let declaration = self.declare(alias, node, Import);
        declaration.value = module;
        if alias.is_none() {
            declaration.name = Word(offset + start as u32, offset + end as u32);
        }
        Some(())
    }

    /// One branch of a `use`, below the module `of`.
    fn rust(&mut self, node: Node, of: Option<(Index, Node)>) -> Option<()> {
        if self.depth > DEEPEST {
            return None;
        }
        match node.kind() {
            "use_list" | "scoped_use_list" => {
                let of = field(node, &["path"]).map(|path| self.rust_path(path, of)).or(of);
                self.depth += 1;
                children(field(node, &["list"]).unwrap_or(node))
                    .into_iter()
                    .for_each(|it| _ = self.rust(it, of));
                self.depth -= 1;
            }
            "use_wildcard" => {
                let (module, _) =
                    node.named_child(0).map(|path| self.rust_path(path, of)).or(of)?;
                self.current().wildcards.push(module);
            }
            _ => {
                let path =
                    if node.kind() == "use_as_clause" { field(node, &["path"])? } else { node };
                let (value, name) = self.rust_path(path, of);
                self.declare(field(node, &["alias"]).or(Some(name)), node, Import).value = value;
            }
        }
        Some(())
    }

    /// What `path` names below `of`, and its last part.
    fn rust_path<'t>(
        &mut self,
        path: Node<'t>,
        of: Option<(Index, Node<'t>)>,
    ) -> (Index, Node<'t>) {
        let found = leaves(path).into_iter().fold(of, |of, part| match (of, part.kind()) {
            (Some(_), "self") => of,
            (Some((of, _)), _) => {
                Some((self.refer(part, Expression::Member(of, word(part))), part))
            }
            (None, _) => Some((self.read(part), part)),
        });
        found.unwrap_or((UNKNOWN, path))
    }

    /// `import a.b.C`, and its kin in the languages whose packages have names.
    fn package_member(&mut self, node: Node) -> Option<()> {
        let text = self.text_of(node);
        let alias = field(node, &["alias", "name"])
            .or(children(node).pop().filter(|_| text.contains(" as ")));
        let group = node
            .parent()
            .filter(|it| it.kind() == "namespace_use_group")
            .and_then(|it| it.prev_named_sibling());
        let mut parts: Vec<Node> = group.into_iter().chain([node]).flat_map(leaves).collect();
        parts.retain(|it| is_name(*it) && Some(*it) != alias);
        let root = self.add(Expression::Root);
        let value = parts.iter().fold(root, |of, part| self.member(of, *part));
        if text.contains('*')
            || text.contains(" namespace ")
            || (self.language == Language::CSharp && alias.is_none())
        {
            self.current().wildcards.push(value);
        } else {
            self.declare(alias.or(parts.pop()), node, Import).value = value;
        }
        Some(())
    }
}

/// The named nodes below `node` that have no children, in order.
fn leaves(node: Node) -> Vec<Node> {
    let (mut open, mut found) = (vec![node], Vec::new());
    while let Some(node) = open.pop() {
        found.extend((node.named_child_count() == 0).then_some(node));
        open.extend(children(node).into_iter().rev());
    }
    found
}
