//! Records the places that refer to a name.

use tree_sitter::Node;

use super::{Read, Reader};
use crate::syntax::facts::{
    ByteRange, Expression, ExpressionId, Name, Reference, Shorthand, UNKNOWN, UseKind, Wanted,
};
use crate::syntax::nodes::field;

impl<'a> Reader<'a> {
    /// Adds `expression`, which the text spells `at`.
    pub fn refer(&mut self, at: ByteRange, expression: Expression) -> ExpressionId {
        let (kind, wanted) = if self.in_type {
            (UseKind::Type, Wanted::Type)
        } else {
            (UseKind::Read, Wanted::Value)
        };
        let expression = self.add(expression);
        self.facts.references.push(Reference {
            at,
            kind,
            wanted,
            expression,
            call: None,
            shorthand: None,
            may_define: false,
        });
        expression
    }

    pub fn name(&mut self, node: Node) -> ExpressionId {
        let at = self.range(node);
        self.name_at(at, at.into())
    }

    pub fn name_at(&mut self, at: ByteRange, name: Name) -> ExpressionId {
        self.refer(at, Expression::Name { name, scope: self.scope, offset: at.start })
    }

    /// The member that `node` names, of the value `of`; or of the type `of`, where a type is read.
    pub fn member(&mut self, of: ExpressionId, node: Node) -> ExpressionId {
        if self.in_type {
            return self.scoped(of, node);
        }
        let at = self.range(node);
        self.refer(at, Expression::Member { of, name: at.into() })
    }

    pub fn scoped(&mut self, of: ExpressionId, node: Node) -> ExpressionId {
        let at = self.range(node);
        self.mark(of, UseKind::Type, Wanted::Type);
        self.refer(at, Expression::Scoped { of, name: at.into() })
    }

    /// A key of a literal, which sets a member of `of`.
    pub fn key(&mut self, of: ExpressionId, node: Node) -> ExpressionId {
        let member = self.as_type(false, |reader| reader.member(of, node));
        self.mark(member, UseKind::Write, Wanted::Value)
    }

    /// `object.name`, with its parts in these fields.
    pub fn access(&mut self, node: Node, object: &str, name: &str) -> Read {
        let (object, name) = (field(node, object)?, field(node, name)?);
        let of = self.read(object);
        Some(if self.is_name(name) {
            self.member(of, name)
        } else {
            self.read(name);
            UNKNOWN
        })
    }

    /// The reference that was just read as `expression`.
    pub fn reference(&mut self, expression: ExpressionId) -> Option<&mut Reference> {
        let named = match self.expression(expression) {
            Expression::Instance(typed)
            | Expression::Concrete(typed)
            | Expression::Narrowed { value: typed, .. } => return self.reference(typed),
            Expression::Generic { base, .. } => return self.reference(base),
            _ => expression,
        };
        let recent = self.facts.references.iter_mut().rev();
        let mut since =
            recent.take_while(|reference| reference.expression >= named && named != UNKNOWN);
        since.find(|reference| reference.expression == named)
    }

    /// Says how the name that was just read as `expression` is used.
    pub fn mark(
        &mut self,
        expression: ExpressionId,
        kind: UseKind,
        wanted: Wanted,
    ) -> ExpressionId {
        if let Some(reference) = self.reference(expression) {
            (reference.kind, reference.wanted, reference.may_define) =
                (kind, wanted, kind == UseKind::Write);
        }
        expression
    }

    pub fn mark_shorthand(&mut self, expression: ExpressionId, part: Shorthand) -> ExpressionId {
        if let Some(reference) = self.reference(expression) {
            reference.shorthand = Some(part);
        }
        expression
    }

    /// A name in code that nothing is known of.
    pub fn unknown_name(&mut self, at: ByteRange) -> ExpressionId {
        self.refer(at, Expression::Unknown)
    }

    /// Makes imports of all the references that `read` notes.
    pub fn importing(&mut self, read: impl FnOnce(&mut Self) -> Read) -> Read {
        let first = self.facts.references.len();
        let value = read(self);
        for reference in &mut self.facts.references[first..] {
            reference.kind = UseKind::Import;
            if reference.wanted == Wanted::Value {
                reference.wanted = Wanted::Any;
            }
        }
        value
    }

    /// The module that the quoted path at `node` names.
    pub fn quoted_module(&mut self, node: Node) -> ExpressionId {
        self.add(Expression::Module(self.range(node).trim(1, 1).into()))
    }

    pub fn this(&mut self) -> ExpressionId {
        self.this.unwrap_or_else(|| self.add(Expression::This(self.scope)))
    }

    /// Whether `this` is the type around the current scope.
    pub fn has_own_this(&self) -> bool {
        self.this.is_none()
    }

    /// Runs `read` with `this` standing for a value, or with `None` for the type around it.
    pub fn with_this<T>(
        &mut self,
        this: Option<ExpressionId>,
        read: impl FnOnce(&mut Self) -> T,
    ) -> T {
        let outer = std::mem::replace(&mut self.this, this);
        let found = read(self);
        self.this = outer;
        found
    }

    pub fn with_subject<T>(
        &mut self,
        subject: ExpressionId,
        read: impl FnOnce(&mut Self) -> T,
    ) -> T {
        let outer = std::mem::replace(&mut self.subject, subject);
        let found = read(self);
        self.subject = outer;
        found
    }

    /// The name at `node`, before a dot and `member`.
    pub fn qualifier(&mut self, node: Node, member: Node) -> ExpressionId {
        let (at, member) = (self.range(node), self.range(member).into());
        let variable =
            self.add(Expression::Name { name: at.into(), scope: self.scope, offset: at.start });
        self.refer(at, Expression::Qualifier { variable, member })
    }

    /// The name at `node`, where a type or a constant may stand.
    pub fn pattern_name(&mut self, node: Node) -> ExpressionId {
        let at = self.range(node);
        let name =
            self.add(Expression::Name { name: at.into(), scope: self.scope, offset: at.start });
        self.refer(at, Expression::Pattern(name))
    }

    /// Refers to each part of the package's name at `node`, and returns the whole with dots.
    pub fn package_name(&mut self, node: Node) -> String {
        let mut path = String::new();
        for part in crate::syntax::nodes::leaves(node) {
            path += if path.is_empty() { "" } else { "." };
            path += self.text(part);
            let name = self.make_name(&path);
            let package = self.refer(self.range(part), Expression::Package(name));
            self.mark(package, UseKind::Import, Wanted::Type);
        }
        path
    }

    /// What the names `parts` mean, each a member of the one before, from the outermost package on.
    pub fn full_path(&mut self, parts: &[Node]) -> ExpressionId {
        let root = self.package("");
        parts.iter().fold(root, |of, &part| self.scoped(of, part))
    }

    /// A name that may be a member of `of`, such as a key or a case's label, or else is a variable.
    pub fn key_or_variable(
        &mut self,
        of: ExpressionId,
        node: Node,
        is_label: bool,
    ) -> ExpressionId {
        let at = self.range(node);
        let variable =
            self.add(Expression::Name { name: at.into(), scope: self.scope, offset: at.start });
        self.refer(at, Expression::Key { of, variable, is_label })
    }

    pub fn package(&mut self, path: &str) -> ExpressionId {
        let path = self.make_name(path);
        self.add(Expression::Package(path))
    }

    pub fn mark_as_script(&mut self) {
        self.facts.is_script = true;
    }

    pub fn export_default(&mut self, value: ExpressionId) {
        self.facts.default_export = value;
    }
}
