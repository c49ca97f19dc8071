//! Reads a syntax tree into [`Facts`]. It knows no grammar: a language's table gives each kind of
//! node a [`Role`], and the functions in that table call the methods here.
//!
//! A name that no role accounts for is left unclassified (see `survey`), so a gap in a table makes
//! for doubt and never for a wrong answer.

mod calls;
mod declarations;
mod fragments;
mod functions;
mod narrowing;
mod survey;

use foldhash::HashMap;
use tree_sitter::{Node, Tree};

pub(crate) use self::calls::Given;
pub(crate) use self::declarations::Value;
pub(crate) use self::fragments::{Loose, Wrapper};
use self::functions::Frame;
pub(crate) use self::functions::Parameter;
pub(crate) use self::narrowing::Narrowing;
use super::{
    Argument, ByteRange, DeclarationId, Expression, ExpressionId, Facts, List, MADE, Name,
    Reference, Scope, ScopeId, ScopeKind, Shorthand, TOP, UNKNOWN, UseKind, Wanted,
};
use crate::syntax::nodes::{children, field, first, flattened, last};
use crate::syntax::{Grammar, Outline};

/// What is nested deeper is left unclassified.
const DEEPEST: usize = 160;
/// More alternatives than this say nothing of a value.
const MOST_ALTERNATIVES: usize = 48;

/// What a node stands for. `None` if it lacks a part that its kind should have.
pub(crate) type Read = Option<ExpressionId>;
/// For a node that has no value.
pub(crate) const DONE: Read = Some(UNKNOWN);

/// What a kind of node means for the facts.
#[derive(Clone, Copy)]
pub(crate) enum Role {
    /// A name that refers to something, unless its parent has another use for it.
    Name,
    /// The same, for a type.
    TypeName,
    /// A name that means nothing without its parent, such as a field's.
    Part,
    /// The names right inside it are uses.
    Uses,
    /// Those in these fields are.
    UsesIn(&'static str),
    /// As `Uses`, and they are types.
    Types,
    /// As `Uses`, in a scope of its own.
    Block,
    /// It stands for its last child.
    Inner,
    /// It stands for any one of its children.
    Either,
    /// A value of the built-in type of this name.
    Literal(&'static str),
    /// A built-in type, named as it is written.
    Primitive,
    Null,
    This,
    Super,
    /// A comment, or the content of a string.
    Text,
    /// It has no name that matters.
    Skip,
    /// It stands for what this makes of its last child.
    Of(fn(ExpressionId) -> Expression),
    /// A type that stands for any one of its children.
    Union,
    /// A type that stands for all of its children.
    Intersection,
    /// A value made of its children, in order, or the type of one.
    Tuple,
    /// A literal of the built-in collection of this name.
    Collection(&'static str),
    /// The type of that collection, whose first child is the type of its items.
    CollectionType(&'static str),
    /// `object.name`, with its parts in these two fields.
    Access(&'static str, &'static str),
    Subscript,
    If,
    Return,
    /// With its sides in the fields `left` and `right`.
    Assignment,
    Read(fn(&mut Reader, Node) -> Read),
}

/// What the place of an expression says of its type.
#[derive(Clone, Copy, Default)]
pub(crate) enum Expected {
    #[default]
    Nothing,
    /// A value like this one.
    Like(ExpressionId),
    Argument(Argument),
}

pub(crate) struct Reader<'a> {
    grammar: &'static Grammar,
    text: &'a str,
    facts: Facts,
    pub scope: ScopeId,
    /// Whether a name stands for a type here.
    pub in_type: bool,
    /// Of the node that is being read.
    pub expected: Expected,
    /// What a member is taken from that is written without it, as behind `?.` or `..`.
    pub subject: ExpressionId,
    depth: usize,
    /// Added to a node's offsets, while a fragment is read.
    shift: isize,
    frame: Frame<'a>,
    /// The first declaration of each name, by its hash.
    declared: HashMap<(ScopeId, u64), DeclarationId>,
    /// What `this` stands for, where that is not the type around it.
    this: Option<ExpressionId>,
    /// What was assigned to a variable after its declaration.
    assigned: HashMap<DeclarationId, Vec<ExpressionId>>,
    type_parameters: HashMap<DeclarationId, Vec<DeclarationId>>,
    narrowings: Vec<Narrowing<'a>>,
    made_names: HashMap<String, Name>,
    survey: survey::Survey,
}

/// `code` is what `tree` was parsed from: `text`, perhaps with some of it blanked.
pub(in crate::syntax) fn read(
    grammar: &'static Grammar,
    tree: &Tree,
    text: &str,
    code: &str,
    outline: &Outline,
    component: Option<&str>,
) -> Facts {
    let mut reader = Reader {
        grammar,
        text,
        facts: Facts { expressions: vec![Expression::Unknown], ..Facts::default() },
        scope: TOP,
        in_type: false,
        expected: Expected::Nothing,
        subject: UNKNOWN,
        depth: 0,
        shift: 0,
        frame: Frame::default(),
        declared: HashMap::default(),
        this: None,
        assigned: HashMap::default(),
        type_parameters: HashMap::default(),
        narrowings: Vec::new(),
        made_names: HashMap::default(),
        survey: survey::Survey::default(),
    };
    reader.open(ScopeKind::Module, ByteRange::new(0, text.len()));
    // No role reads a root that is an error, so nothing else would put the file in a package.
    tree.root_node().is_error().then(|| reader.set_package(""));
    reader.read(tree.root_node());
    reader.scope = TOP;
    if let Some(read_rest) = grammar.read_rest {
        read_rest(&mut reader, code);
    }
    component.inspect(|name| reader.declare_component(name));
    reader.survey(tree.root_node());
    reader.finish(outline)
}

impl<'a> Reader<'a> {
    /// Notes what `node` declares and refers to, and returns what it stands for.
    pub fn read<'t>(&mut self, node: impl Into<Option<Node<'t>>>) -> ExpressionId {
        self.read_expecting(node, Expected::Nothing)
    }

    pub fn read_expecting<'t>(
        &mut self,
        node: impl Into<Option<Node<'t>>>,
        expected: Expected,
    ) -> ExpressionId {
        let Some(node) = node.into() else { return UNKNOWN };
        let value = self.expecting(expected, |reader| reader.read_by_role(node));
        value.map_or(UNKNOWN, |value| self.narrowed(node, value))
    }

    /// Runs `read` for a node whose place is `expected`.
    pub fn expecting(&mut self, expected: Expected, read: impl FnOnce(&mut Self) -> Read) -> Read {
        let outer = std::mem::replace(&mut self.expected, expected);
        let value = self.nested(read);
        self.expected = outer;
        value
    }

    /// Reads a part that has the same place as the whole.
    pub fn pass_on<'t>(&mut self, node: impl Into<Option<Node<'t>>>) -> ExpressionId {
        self.read_expecting(node, self.expected)
    }

    /// Bounds a recursion, such as one over a pattern.
    pub fn nested(&mut self, read: impl FnOnce(&mut Self) -> Read) -> Read {
        if self.depth > DEEPEST {
            return None;
        }
        self.depth += 1;
        let value = read(self);
        self.depth -= 1;
        value
    }

    fn read_by_role(&mut self, node: Node) -> Read {
        let Some(role) = self.grammar.role(node) else { return self.read_fields(node, "") };
        let reserved =
            self.is_name(node).then(|| self.grammar.reserved_role(self.text(node))).flatten();
        Some(match reserved.unwrap_or(role) {
            Role::Name => self.name(node),
            Role::TypeName => self.as_type(true, |reader| reader.name(node)),
            Role::Part | Role::Text | Role::Skip => UNKNOWN,
            Role::Uses => self.read_all(node),
            Role::UsesIn(fields) => self.read_fields(node, fields)?,
            Role::Types => self.as_type(true, |reader| reader.read_all(node)),
            Role::Block => self.inside(ScopeKind::Block, node, |reader| reader.read_all(node)),
            Role::Inner => self.read_last(node),
            Role::Either => {
                let parts: Vec<_> =
                    children(node).into_iter().map(|part| self.pass_on(part)).collect();
                self.either(&parts)
            }
            Role::Literal(name) => {
                self.read_all(node);
                self.builtin(name, &[])
            }
            Role::Primitive => self.builtin(self.text(node), &[]),
            Role::Null => self.add(Expression::Null),
            Role::This => self.this(),
            Role::Super => self.add(Expression::Super(self.scope)),
            Role::Of(make) => {
                let inner = self.read_last(node);
                self.derive(inner, make)
            }
            Role::Union | Role::Intersection => {
                let all = self.typed_each(flattened(node));
                if matches!(role, Role::Union) { self.either(&all) } else { self.both(&all) }
            }
            Role::Tuple => {
                let parts = if self.in_type {
                    self.typed_each(children(node))
                } else {
                    self.read_each(children(node))
                };
                self.combine(Expression::Tuple, &parts)
            }
            Role::Collection(name) => self.collection(name, children(node))?,
            Role::CollectionType(name) => {
                let item = self.typed(first(node));
                self.as_type(false, |reader| reader.read_but(node, &[first(node)]));
                self.builtin(name, &[item])
            }
            Role::Access(object, name) => self.access(node, object, name)?,
            Role::Subscript => self.subscript(node)?,
            Role::If => self.if_(node)?,
            Role::Return => self.returns(last(node))?,
            Role::Assignment => self.assignment(field(node, "left")?, field(node, "right")),
            Role::Read(read) => {
                let progress =
                    |reader: &Self| reader.facts.references.len() + reader.facts.declarations.len();
                let before = progress(self);
                read(self, node)
                    .or_else(|| (progress(self) == before).then(|| self.read_fields(node, ""))?)?
            }
        })
    }

    /// Reads the children of `node`, but of its names only those in `fields`.
    fn read_fields(&mut self, node: Node, fields: &str) -> Read {
        let uses: Vec<Node> =
            fields.split_whitespace().filter_map(|name| field(node, name)).collect();
        for child in children(node) {
            if !self.is_name(child) || uses.contains(&child) {
                self.read(child);
            }
        }
        DONE
    }

    pub fn read_all(&mut self, node: Node) -> ExpressionId {
        self.read_but(node, &[]);
        UNKNOWN
    }

    /// Reads the children of `node` that are not `done`.
    pub fn read_but(&mut self, node: Node, done: &[Option<Node>]) -> Read {
        for child in children(node) {
            if !done.contains(&Some(child)) {
                self.read(child);
            }
        }
        DONE
    }

    /// Reads all children of `node`, and returns the last.
    pub fn read_last(&mut self, node: Node) -> ExpressionId {
        let mut parts = children(node);
        let last = parts.pop();
        parts.into_iter().for_each(|part| _ = self.read(part));
        self.pass_on(last)
    }

    /// Reads all children of `node`, and returns the first.
    pub fn read_first(&mut self, node: Node) -> ExpressionId {
        let first = children(node).first().copied();
        let value = self.pass_on(first);
        self.read_but(node, &[first]);
        value
    }

    pub fn read_each(&mut self, nodes: Vec<Node>) -> Vec<ExpressionId> {
        nodes.into_iter().map(|node| self.read(node)).collect()
    }

    pub fn as_type<T>(&mut self, in_type: bool, read: impl FnOnce(&mut Self) -> T) -> T {
        let outer = std::mem::replace(&mut self.in_type, in_type);
        let found = read(self);
        self.in_type = outer;
        found
    }

    /// The type at `node` itself.
    pub fn read_type<'t>(&mut self, node: impl Into<Option<Node<'t>>>) -> ExpressionId {
        self.as_type(true, |reader| reader.read(node))
    }

    /// A value of the type at `node`.
    pub fn typed<'t>(&mut self, node: impl Into<Option<Node<'t>>>) -> ExpressionId {
        let typed = self.read_type(node);
        self.derive(typed, Expression::Instance)
    }

    pub fn typed_each(&mut self, nodes: Vec<Node>) -> Vec<ExpressionId> {
        nodes.into_iter().map(|node| self.typed(node)).collect()
    }

    pub fn is_name(&self, node: Node) -> bool {
        matches!(self.grammar.role(node), Some(Role::Name | Role::TypeName | Role::Part))
    }

    pub fn range(&self, node: Node) -> ByteRange {
        let shifted = |offset: usize| offset.saturating_add_signed(self.shift) as u32;
        ByteRange { start: shifted(node.start_byte()), end: shifted(node.end_byte()) }
    }

    pub fn text(&self, node: Node) -> &'a str {
        self.range(node).of(self.text)
    }

    pub fn whole_text(&self) -> &'a str {
        self.text
    }

    /// A name that the text does not spell.
    pub fn make_name(&mut self, name: &str) -> Name {
        if let Some(&known) = self.made_names.get(name) {
            return known;
        }
        let made = Name(ByteRange::new(MADE as usize + self.facts.made_names.len(), name.len()));
        self.facts.made_names += name;
        self.made_names.insert(name.to_owned(), made);
        made
    }

    pub fn add(&mut self, expression: Expression) -> ExpressionId {
        self.facts.expressions.push(expression);
        self.facts.expressions.len() as ExpressionId - 1
    }

    /// What `make` makes of `of`, unless that is unknown.
    pub fn derive(
        &mut self,
        of: ExpressionId,
        make: impl FnOnce(ExpressionId) -> Expression,
    ) -> ExpressionId {
        if of == UNKNOWN { UNKNOWN } else { self.add(make(of)) }
    }

    pub fn expression(&self, expression: ExpressionId) -> Expression {
        self.facts.expression(expression)
    }

    pub fn list(&mut self, items: &[u32]) -> List {
        let start = self.facts.items.len() as u32;
        self.facts.items.extend(items);
        List { start, length: items.len() as u32 }
    }

    /// One of the expressions that hold a list.
    pub fn combine(
        &mut self,
        make: fn(List) -> Expression,
        parts: &[ExpressionId],
    ) -> ExpressionId {
        let list = self.list(parts);
        self.add(make(list))
    }

    pub fn either(&mut self, parts: &[ExpressionId]) -> ExpressionId {
        match *parts {
            [only] => only,
            _ if parts.is_empty()
                || parts.len() > MOST_ALTERNATIVES
                || parts.contains(&UNKNOWN) =>
            {
                UNKNOWN
            }
            _ => self.combine(Expression::Either, parts),
        }
    }

    pub fn both(&mut self, parts: &[ExpressionId]) -> ExpressionId {
        match *parts {
            [] => UNKNOWN,
            [only] => only,
            _ => self.combine(Expression::Both, parts),
        }
    }

    pub fn builtin(&mut self, name: &str, arguments: &[ExpressionId]) -> ExpressionId {
        let (name, arguments) = (self.make_name(name), self.list(arguments));
        self.add(Expression::Builtin { name, arguments })
    }

    /// `base` with the types at `arguments`.
    pub fn generic(&mut self, base: ExpressionId, arguments: Vec<Node>) -> ExpressionId {
        let arguments = self.typed_each(arguments);
        let arguments = self.list(&arguments);
        self.derive(base, |base| Expression::Generic { base, arguments })
    }

    pub fn nth(&mut self, of: ExpressionId, position: usize) -> ExpressionId {
        let Ok(position) = u8::try_from(position) else { return UNKNOWN };
        self.derive(of, |of| Expression::Nth { of, position })
    }

    /// The value that the place of the current node calls for.
    pub fn expectation(&mut self) -> ExpressionId {
        match self.expected {
            Expected::Nothing => UNKNOWN,
            Expected::Like(value) => value,
            Expected::Argument(argument) => self.add(Expression::Expected(argument)),
        }
    }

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

    pub fn export_default(&mut self, value: ExpressionId) {
        self.facts.default_export = value;
    }

    /// Makes a new scope the current one.
    pub fn open(&mut self, kind: ScopeKind, range: ByteRange) -> ScopeId {
        let (parent, bases, wildcards) = (self.scope, Vec::new(), Vec::new());
        self.scope = self.facts.scopes.len() as ScopeId;
        self.facts.scopes.push(Scope {
            kind,
            parent,
            range,
            owner: None,
            path: None,
            bases,
            wildcards,
            private_wildcards: Vec::new(),
            receiver: None,
        });
        self.scope
    }

    /// Runs `read` in a new scope, which covers `node`.
    pub fn inside<T>(
        &mut self,
        kind: ScopeKind,
        node: Node,
        read: impl FnOnce(&mut Self) -> T,
    ) -> T {
        self.within(self.scope, |reader| {
            reader.open(kind, reader.range(node));
            read(reader)
        })
    }

    /// Runs `read` in `scope`. What it narrows ends with it.
    pub fn within<T>(&mut self, scope: ScopeId, read: impl FnOnce(&mut Self) -> T) -> T {
        let (outer, narrowings) =
            (std::mem::replace(&mut self.scope, scope), self.narrowings.len());
        let found = read(self);
        self.scope = outer;
        self.narrowings.truncate(narrowings);
        found
    }

    pub fn current(&mut self) -> &mut Scope {
        &mut self.facts.scopes[self.scope as usize]
    }

    /// The innermost scope that is `wanted`.
    pub fn nearest(&self, wanted: impl Fn(&Scope) -> bool) -> Option<ScopeId> {
        self.facts.outwards(self.scope).find(|&scope| wanted(self.facts.scope(scope)))
    }

    pub fn facts(&self) -> &Facts {
        &self.facts
    }
}
