//! Reads a syntax tree into [`Facts`]. It knows no grammar: a language's table gives each kind of
//! node a [`Role`], and the functions in that table call the methods here.
//!
//! A name that no role accounts for is left unclassified (see `survey`), so a gap in a table makes
//! for doubt and never for a wrong answer.

mod calls;
mod declarations;
mod expressions;
mod fragments;
mod functions;
mod narrowing;
mod references;
mod scopes;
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
    Argument, ByteRange, DeclarationId, Expression, ExpressionId, Facts, MADE, Name, ScopeId,
    ScopeKind, TOP, UNKNOWN,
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
    /// A keyword that is also allowed as a name.
    Keyword,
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
            Role::Part | Role::Text | Role::Keyword | Role::Skip => UNKNOWN,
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
}
