//! Variables, types, imports and namespaces.

use tree_sitter::Node;
use xxhash_rust::xxh3::xxh3_64;

use super::{DONE, Expected, MOST_ALTERNATIVES, Read, Reader};
use crate::syntax::facts::{
    ByteRange, Declaration, DeclarationId, DeclarationKind, Expression, ExpressionId, Name,
    ScopeId, ScopeKind, UNKNOWN, UseKind, Wanted,
};

/// What a variable is given.
#[derive(Clone, Copy)]
pub(crate) struct Value {
    pub expression: ExpressionId,
    /// It is from a type that is written out.
    pub is_typed: bool,
    /// It is a new object of that very type.
    pub is_exact: bool,
}

impl From<ExpressionId> for Value {
    fn from(expression: ExpressionId) -> Value {
        Value { expression, is_typed: false, is_exact: false }
    }
}

impl Value {
    pub fn typed(expression: ExpressionId) -> Value {
        Value { expression, is_typed: true, is_exact: false }
    }
}

impl<'a> Reader<'a> {
    /// Without a `name` it is anonymous.
    pub fn declare<'t>(
        &mut self,
        name: impl Into<Option<Node<'t>>>,
        whole: Node,
        kind: DeclarationKind,
    ) -> DeclarationId {
        let whole = self.range(whole);
        let at =
            name.into().map_or(ByteRange { end: whole.start, ..whole }, |name| self.range(name));
        self.declare_at(at, at.into(), whole, kind)
    }

    pub fn declare_at(
        &mut self,
        at: ByteRange,
        name: Name,
        whole: ByteRange,
        kind: DeclarationKind,
    ) -> DeclarationId {
        let (id, scope) = (self.facts.declarations.len() as DeclarationId, self.scope);
        if kind != DeclarationKind::Export {
            self.declared
                .entry((scope, xxh3_64(self.facts.name(name, self.text).as_bytes())))
                .or_insert(id);
        }
        self.facts.declarations.push(Declaration {
            name,
            at,
            whole,
            kind,
            scope,
            ..Declaration::default()
        });
        id
    }

    /// Declares what is looked up as `name`, and written otherwise `at`.
    pub fn declare_as(
        &mut self,
        name: &str,
        at: Node,
        whole: Node,
        kind: DeclarationKind,
    ) -> DeclarationId {
        let name = self.make_name(name);
        self.declare_at(self.range(at), name, self.range(whole), kind)
    }

    /// Names a declaration that was made without a name, and that is written `at`.
    pub fn give_name(&mut self, declaration: DeclarationId, at: ByteRange, name: Name) {
        let key =
            (self.edit(declaration).scope, xxh3_64(self.facts.name(name, self.text).as_bytes()));
        self.declared.entry(key).or_insert(declaration);
        let declaration = self.edit(declaration);
        (declaration.at, declaration.name) = (at, name);
    }

    /// The id that the next declaration gets.
    pub fn next_declaration(&self) -> DeclarationId {
        self.facts.declarations.len() as DeclarationId
    }

    pub fn edit(&mut self, declaration: DeclarationId) -> &mut Declaration {
        &mut self.facts.declarations[declaration as usize]
    }

    /// Runs `read`, and then `edit` on what it declared in the current scope.
    pub fn each_declared(
        &mut self,
        read: impl FnOnce(&mut Self) -> Read,
        edit: impl FnMut(&mut Declaration),
    ) -> Read {
        let (first, scope) = (self.facts.declarations.len(), self.scope);
        let value = read(self);
        self.facts.declarations[first..]
            .iter_mut()
            .filter(|declaration| declaration.scope == scope)
            .for_each(edit);
        value
    }

    /// Reads a variable's type and its initial value. The type counts, if there is one.
    pub fn initial(&mut self, typed: Option<ExpressionId>, given: Option<Node>) -> Value {
        let expected = typed.map_or(Expected::Nothing, Expected::Like);
        let value = self.as_type(false, |reader| reader.read_expecting(given, expected));
        let is_exact = match self.expression(value) {
            Expression::Call { callee, is_new: true, .. } => typed.is_none_or(|typed| {
                self.spelling(typed).is_some() && self.spelling(typed) == self.spelling(callee)
            }),
            _ => false,
        };
        Value { is_exact, ..typed.map_or(value.into(), Value::typed) }
    }

    /// The name of a type that is written as one word.
    fn spelling(&self, typed: ExpressionId) -> Option<&str> {
        match self.expression(typed) {
            Expression::Name { name, .. } => Some(self.facts.name(name, self.text)),
            Expression::Instance(inner) | Expression::Generic { base: inner, .. } => {
                self.spelling(inner)
            }
            _ => None,
        }
    }

    /// A variable that all of its scope sees.
    pub fn variable(&mut self, name: Node, whole: Node, value: impl Into<Value>) -> DeclarationId {
        let variable = self.declare(name, whole, DeclarationKind::Variable);
        self.set(variable, value)
    }

    /// A variable that, if it is local, is seen from the end of `whole` on.
    pub fn local(&mut self, name: Node, whole: Node, value: impl Into<Value>) -> DeclarationId {
        let variable = self.variable(name, whole, value);
        if self.current().kind.is_local() {
            self.edit(variable).visible_from = self.range(whole).end;
        }
        variable
    }

    /// A variable that the language declares, such as a setter's `value`.
    pub fn implicit_variable(&mut self, name: &str, value: ExpressionId) {
        let (name, nowhere) = (self.make_name(name), ByteRange::default());
        let variable = self.declare_at(nowhere, name, nowhere, DeclarationKind::Variable);
        self.set(variable, Value::typed(value));
    }

    /// `name` means something that is not followed, in the current scope.
    pub fn hide(&mut self, name: &str) {
        let (name, nowhere) = (self.make_name(name), ByteRange::default());
        self.declare_at(nowhere, name, nowhere, DeclarationKind::Unclassified);
    }

    pub fn set(&mut self, variable: DeclarationId, value: impl Into<Value>) -> DeclarationId {
        let (Value { expression, is_typed, is_exact }, declaration) =
            (value.into(), self.edit(variable));
        (declaration.value, declaration.is_typed, declaration.is_exact) =
            (expression, is_typed, is_exact);
        variable
    }

    pub fn declared_in(&self, scope: ScopeId, name: &str) -> Option<DeclarationId> {
        self.declared.get(&(scope, xxh3_64(name.as_bytes()))).copied()
    }

    /// What `name` means among the declarations that were read so far.
    pub fn visible(&self, name: &str) -> Option<DeclarationId> {
        let mut scopes = self
            .facts
            .outwards(self.scope)
            .filter(|&scope| !self.facts.scope(scope).kind.has_members());
        scopes.find_map(|scope| self.declared_in(scope, name))
    }

    /// An assignment to the name `at` that declares it in the current scope, unless that has it
    /// already. Returns the declaration if it is new.
    pub fn assign_or_declare(
        &mut self,
        at: ByteRange,
        whole: Node,
        value: Value,
    ) -> Option<DeclarationId> {
        let Some(known) = self.declared_in(self.scope, at.of(self.text)) else {
            let variable =
                self.declare_at(at, at.into(), self.range(whole), DeclarationKind::Variable);
            return Some(self.set(variable, value));
        };
        let written = self.refer(at, Expression::Declared(known));
        self.mark(written, UseKind::Write, Wanted::Value);
        self.reassign(known, value);
        None
    }

    /// Notes a further value of a variable.
    pub fn reassign(&mut self, variable: DeclarationId, value: Value) {
        let declaration = self.edit(variable);
        declaration.is_reassigned = true;
        if declaration.kind != DeclarationKind::Variable || declaration.is_typed {
            return;
        }
        if value.is_typed {
            self.set(variable, value);
            return;
        }
        let values = self.assigned.entry(variable).or_default();
        if values.len() <= MOST_ALTERNATIVES {
            values.push(value.expression);
        }
    }

    /// `left = right`, for a variable whose type was settled by its declaration.
    pub fn assignment(&mut self, left: Node, right: Option<Node>) -> ExpressionId {
        let target = self.read(left);
        self.mark(target, UseKind::Write, Wanted::Value);
        if let Some(variable) = self.is_name(left).then(|| self.visible(self.text(left))).flatten()
        {
            self.edit(variable).is_reassigned = true;
        }
        self.read_expecting(right, Expected::Like(target))
    }

    /// Gives the type around a field, if it lacks one of the name `at`, which is assigned `value`.
    pub fn assign_own_field(
        &mut self,
        at: ByteRange,
        whole: Node,
        value: Value,
    ) -> Option<DeclarationId> {
        let class = self.nearest(|scope| scope.kind.has_members())?;
        if let Some(known) = self.declared_in(class, at.of(self.text)) {
            self.reassign(known, value);
            return None;
        }
        let field = self.within(class, |reader| reader.assign_or_declare(at, whole, value))?;
        self.edit(field).is_forward = true;
        Some(field)
    }

    /// The same for a field whose name, at `marked`, starts with a mark. A method of its name is another thing.
    pub fn assign_marked_field(
        &mut self,
        marked: ByteRange,
        whole: Node,
        value: Value,
    ) -> Option<DeclarationId> {
        let (class, at) = (self.nearest(|scope| scope.kind.has_members())?, marked.trim(1, 0));
        let is_method = |known| self.facts.declaration(known).kind.is_callable();
        if !self.declared_in(class, at.of(self.text)).is_some_and(is_method) {
            return self.assign_own_field(at, whole, value);
        }
        if let Some(known) = self.declared_in(class, marked.of(self.text)) {
            self.reassign(known, value);
            return None;
        }
        let whole = self.range(whole);
        let field = self.within(class, |reader| {
            reader.declare_at(at, at.into(), whole, DeclarationKind::Variable)
        });
        self.declared.insert((class, xxh3_64(marked.of(self.text).as_bytes())), field);
        self.edit(field).is_forward = true;
        Some(self.set(field, value))
    }

    /// Gives `value` a name. It is an alias if it is spelled otherwise than the name it stands for.
    pub fn link(
        &mut self,
        name: Node,
        whole: Node,
        kind: DeclarationKind,
        value: ExpressionId,
    ) -> DeclarationId {
        let is_alias = match self.expression(value) {
            Expression::Name { name: own, .. }
            | Expression::Member { name: own, .. }
            | Expression::Scoped { name: own, .. } => own.0 != self.range(name),
            _ => true,
        };
        let link = self.declare(name, whole, kind);
        let declaration = self.edit(link);
        (declaration.value, declaration.is_alias) = (value, is_alias);
        link
    }

    /// Declares a type, and runs `read` inside it. Returns a value of it.
    pub fn type_(
        &mut self,
        node: Node,
        name: Option<Node>,
        kind: ScopeKind,
        read: impl FnOnce(&mut Self) -> Read,
    ) -> Read {
        let owner = name.map(|name| self.declare(name, node, DeclarationKind::Type));
        let path = self
            .current()
            .path
            .zip(name)
            .map(|(outer, name)| self.join_path(outer, self.text(name)));
        // The block between holds the type parameters, and the bases are named from there.
        self.inside(ScopeKind::Block, node, |reader| {
            reader.current().owner = owner;
            reader.inside(kind, node, |reader| {
                (reader.current().owner, reader.current().path) = (owner, path);
                let scope = reader.scope;
                owner.inspect(|&owner| reader.edit(owner).inside = Some(scope));
                reader.with_this(None, |reader| reader.as_type(false, read));
                Some(reader.add(Expression::Inside(scope)))
            })
        })
    }

    /// Runs `read` in a scope that adds members to the type at `typed`. `head` runs first, to read
    /// type parameters.
    pub fn extension(
        &mut self,
        node: Node,
        head: impl FnOnce(&mut Self) -> ExpressionId,
        read: impl FnOnce(&mut Self) -> Read,
    ) -> Read {
        self.inside(ScopeKind::Block, node, |reader| {
            let extended = head(reader);
            reader.inside(ScopeKind::Extension(extended), node, read)
        })
    }

    /// Adds the type at `node` to the bases of the current scope.
    pub fn base(&mut self, node: Node) -> ExpressionId {
        let around = self.current().parent;
        let base = self.within(around, |reader| reader.typed(node));
        self.current().bases.push(base);
        self.mark(base, UseKind::Extends, Wanted::Type)
    }

    /// `read` gives a value of what the alias means, and may declare its type parameters.
    pub fn type_alias(
        &mut self,
        node: Node,
        name: Node,
        read: impl FnOnce(&mut Self) -> ExpressionId,
    ) -> Read {
        let alias = self.declare(name, node, DeclarationKind::TypeAlias);
        self.edit(alias).value = self.inside(ScopeKind::Block, node, |reader| {
            reader.current().owner = Some(alias);
            read(reader)
        });
        DONE
    }

    /// Declares a type parameter of the function or type that is being read. `bounds` are types.
    pub fn type_parameter(&mut self, name: Node, bounds: Vec<Node>) -> DeclarationId {
        let scope = self.nearest(|scope| !scope.kind.has_members()).unwrap_or(self.scope);
        self.within(scope, |reader| {
            let parameter = reader.declare(name, name, DeclarationKind::TypeParameter);
            if let Some(owner) = reader.current().owner {
                reader.type_parameters.entry(owner).or_default().push(parameter);
            }
            reader.bound(parameter, bounds);
            parameter
        })
    }

    pub fn has_type_parameters(&self, owner: DeclarationId) -> bool {
        self.type_parameters.contains_key(&owner)
    }

    /// A `where` clause: gives the type parameter at `name` further bounds.
    pub fn constrain(&mut self, name: Node, bounds: Vec<Node>) -> Read {
        self.read_type(name);
        match self
            .visible(self.text(name))
            .filter(|&known| self.facts.declaration(known).kind == DeclarationKind::TypeParameter)
        {
            Some(parameter) => self.bound(parameter, bounds),
            None => _ = self.typed_each(bounds),
        }
        DONE
    }

    fn bound(&mut self, parameter: DeclarationId, bounds: Vec<Node>) {
        let mut all = self.typed_each(bounds);
        all.insert(0, self.edit(parameter).value);
        all.retain(|&bound| bound != UNKNOWN);
        self.edit(parameter).value = self.both(&all);
    }

    /// A constant of the enumeration that is being read.
    pub fn enumerator(&mut self, name: Node, whole: Node) -> DeclarationId {
        let own = self.add(Expression::This(self.scope));
        let constant = self.variable(name, whole, Value::typed(own));
        self.edit(constant).is_static = true;
        constant
    }

    /// Declares the constructor at `node`. If it has the `name` of its type, that refers to the type.
    pub fn constructor(&mut self, key: &str, name: Node, node: Node) -> DeclarationId {
        if self.is_name(name) {
            let own = self.refer(self.range(name), Expression::OwnType(self.scope));
            self.mark(own, UseKind::Type, Wanted::Type);
        }
        self.declare_as(key, name, node, DeclarationKind::Constructor)
    }

    /// Declares a function that the text does not name, such as an operator, and runs `read` in it.
    pub fn special_function(
        &mut self,
        key: &str,
        node: Node,
        read: impl FnOnce(&mut Self) -> Read,
    ) -> Read {
        let (name, whole) = (self.make_name(key), self.range(node));
        let function = self.declare_at(
            ByteRange { end: whole.start, ..whole },
            name,
            whole,
            DeclarationKind::Function,
        );
        self.function(function, node, read)
    }

    /// The whole file is a type of this name, and its default export.
    pub(super) fn declare_component(&mut self, name: &str) {
        let (name, whole) = (self.make_name(name), self.current().range);
        let component = self.declare_at(ByteRange::default(), name, whole, DeclarationKind::Type);
        self.edit(component).visible_from = u32::MAX;
        self.facts.default_export = self.add(Expression::Declared(component));
    }

    /// Puts the declarations of the current scope in the package `path`, whose parts have dots between them.
    pub fn set_package(&mut self, path: &str) {
        self.current().path = Some(self.make_name(path));
    }

    /// The same, for the package whose name is at `node`.
    pub fn declare_package(&mut self, node: Node) -> Read {
        let path = self.package_name(node);
        self.set_package(&path);
        DONE
    }

    /// Reads a file that is in the outermost package unless it names another.
    pub fn file_in_package(&mut self, root: Node) -> Read {
        self.set_package("");
        self.read_but(root, &[])
    }

    /// Makes the namespace `name`, below the current one, the current scope for all of `range`.
    pub fn open_namespace(&mut self, name: &str, range: ByteRange) {
        self.open_namespace_in(self.scope, name, range);
    }

    /// The same below `holder`. An empty `name` opens the namespace of `holder` again.
    pub fn open_namespace_in(&mut self, holder: ScopeId, name: &str, range: ByteRange) {
        let mut path = self.facts.scope(holder).path.unwrap_or_default();
        for part in name.split('.') {
            if !name.is_empty() {
                path = self.join_path(path, part.trim());
            }
            self.open(ScopeKind::Module, range);
            self.current().path = Some(path);
        }
    }

    fn join_path(&mut self, outer: Name, name: &str) -> Name {
        let outer = self.facts.name(outer, self.text);
        let path = if outer.is_empty() { name.to_owned() } else { format!("{outer}.{name}") };
        self.make_name(&path)
    }
}
