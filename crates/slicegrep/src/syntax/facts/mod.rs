//! What one file declares and refers to, in terms that all languages share.

mod expression;
pub(crate) mod reader;

use std::cmp::Ordering;

use bitcode::{Decode, Encode};
use serde::Serialize;

pub(crate) use self::expression::{Argument, Expression, ExpressionId, List, UNKNOWN};

pub(crate) type ScopeId = u32;
pub(crate) type DeclarationId = u32;
/// The file's own scope.
pub(crate) const TOP: ScopeId = 0;
/// Offsets from here on are in [`Facts::made_names`].
const MADE: u32 = 1 << 31;

#[derive(Default, Encode, Decode)]
pub(crate) struct Facts {
    pub scopes: Vec<Scope>,
    pub declarations: Vec<Declaration>,
    /// In the order of the text.
    pub references: Vec<Reference>,
    /// `export default`, and its kin.
    pub default_export: ExpressionId,
    /// It neither imports nor exports, so what it declares at its top may be global.
    pub is_script: bool,
    expressions: Vec<Expression>,
    /// The items of every [`List`].
    items: Vec<u32>,
    /// The named declarations, by name without regard to case, and then by scope.
    by_name: Vec<DeclarationId>,
    /// Names that the text does not spell.
    made_names: String,
    /// Comments and the contents of strings, in order.
    texts: Vec<ByteRange>,
    /// The keywords that are also allowed as names, in order.
    keywords: Vec<ByteRange>,
    /// Where the syntax was not understood, in order.
    unsure: Vec<ByteRange>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Encode, Decode)]
pub(crate) struct ByteRange {
    pub start: u32,
    pub end: u32,
}

/// What something is looked up by. It is mostly a range of the text; see [`Facts::name`].
#[derive(Clone, Copy, Default, Encode, Decode)]
pub(crate) struct Name(ByteRange);

#[derive(Clone, Copy, PartialEq, Eq, Encode, Decode)]
pub(crate) enum ScopeKind {
    /// A file or a namespace.
    Module,
    Type,
    Interface,
    /// A literal with named parts.
    Object,
    /// Adds members to the type of this expression: an `impl`, or a method's receiver.
    Extension(ExpressionId),
    Function,
    Block,
}

#[derive(Encode, Decode)]
pub(crate) struct Scope {
    pub kind: ScopeKind,
    pub parent: ScopeId,
    pub range: ByteRange,
    /// The declaration whose inside it is.
    pub owner: Option<DeclarationId>,
    /// With dots. Scopes of one path share their declarations, from file to file.
    pub path: Option<Name>,
    /// Base classes, interfaces, traits and embedded types, in the order in which they are searched.
    pub bases: Vec<ExpressionId>,
    /// What has its every name imported.
    pub wildcards: Vec<ExpressionId>,
    /// The same, where those who import this scope do not get them.
    pub private_wildcards: Vec<ExpressionId>,
    /// A value whose members need no receiver in here.
    pub receiver: Option<ExpressionId>,
    /// It runs before there is an instance of the type around it.
    pub is_static: bool,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Encode, Decode)]
pub(crate) enum DeclarationKind {
    Function,
    Constructor,
    /// A type, or a module that is declared like one.
    Type,
    TypeAlias,
    TypeParameter,
    /// A variable, a parameter, a field or a constant.
    #[default]
    Variable,
    /// Stands for its `value`.
    Import,
    /// The same, seen only from outside its scope.
    Export,
    /// A name in syntax that was not understood, which may declare it.
    Unclassified,
}

#[derive(Default, Encode, Decode)]
pub(crate) struct Declaration {
    /// Empty for a lambda and its kin.
    pub name: Name,
    /// Where the name is written.
    pub at: ByteRange,
    /// All of it, with its body.
    pub whole: ByteRange,
    pub kind: DeclarationKind,
    pub scope: ScopeId,
    pub inside: Option<ScopeId>,
    /// Its position in the file's outline.
    pub definition: Option<u32>,
    /// What it holds or returns. Of an alias or a type parameter, a value of its meaning or bound.
    pub value: ExpressionId,
    /// A value of the type that it is added to, if it is an extension on its own.
    pub extends: Option<ExpressionId>,
    /// Declarations.
    pub parameters: List,
    pub type_parameters: List,
    /// Before this offset, its own scope does not have it yet.
    pub visible_from: u32,
    /// `value` is from a type that is written out, and holds whatever is assigned later.
    pub is_typed: bool,
    /// It is given a new object of its very type, and not of a subtype.
    pub is_exact: bool,
    pub is_reassigned: bool,
    /// No other file can name it.
    pub is_private: bool,
    /// A member that is protected, or seen only in its package.
    pub is_restricted: bool,
    pub is_static: bool,
    /// A C# type that `?` puts in a wrapper.
    pub is_struct: bool,
    /// It stands under an `#if`.
    pub is_conditional: bool,
    /// A type whose instances have no instance of the type around it.
    pub is_nested: bool,
    /// A type that is its own only instance.
    pub is_singleton: bool,
    /// It says that it overrides something, or that it is an operator.
    pub is_override: bool,
    /// The defaults of its parameters are written in another declaration.
    pub inherits_defaults: bool,
    /// A function that is used without a call.
    pub is_getter: bool,
    /// An import or export whose name is its own, and stays when what it stands for is renamed.
    pub is_alias: bool,
    /// A parameter that needs no argument, or a member that a value need not have.
    pub is_optional: bool,
    /// A parameter that takes all further arguments.
    pub is_variadic: bool,
    /// A field or a property that is also reached through `get` and `set` methods.
    pub has_accessors: bool,
    /// What it declares may be defined elsewhere: a prototype, an abstract method, or a field that a
    /// method assigns to.
    pub is_forward: bool,
    /// A decorator may have put something else in its place.
    pub is_wrapped: bool,
    /// A function that a test framework calls to give a test an argument, or a parameter that gets one.
    pub is_fixture: bool,
}

#[derive(Encode, Decode)]
pub(crate) struct Reference {
    pub at: ByteRange,
    pub kind: UseKind,
    pub wanted: Wanted,
    pub expression: ExpressionId,
    /// The call of which it is the callee.
    pub call: Option<ExpressionId>,
    pub shorthand: Option<Shorthand>,
    /// It may be what brings its name into being.
    pub may_define: bool,
}

/// The part that a reference plays in a name that stands for `name: name`.
#[derive(Clone, Copy, PartialEq, Eq, Encode, Decode)]
pub(crate) enum Shorthand {
    Key,
    Value,
}

/// Which of the things of one name a place can mean.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Encode, Decode)]
pub(crate) enum Wanted {
    Any,
    Value,
    /// A type or a module.
    Type,
    Function,
}

/// How a line refers to a symbol.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Encode, Decode)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum UseKind {
    /// It calls it, or makes one.
    Call,
    /// It imports or exports it.
    Import,
    /// It names it as a type.
    Type,
    /// It reads it.
    Read,
    /// It assigns to it.
    Write,
    /// It overrides or implements the method.
    Override,
    /// It declares a subtype of it.
    Extends,
    /// A comment, a string or prose has its name.
    Text,
}

impl Facts {
    /// About what it takes in memory.
    pub fn bytes(&self) -> usize {
        size_of_val(&self.scopes[..])
            + size_of_val(&self.declarations[..])
            + size_of_val(&self.references[..])
            + size_of_val(&self.expressions[..])
    }

    /// `text` is that of the file.
    pub fn name<'a>(&'a self, Name(range): Name, text: &'a str) -> &'a str {
        match range.start.checked_sub(MADE) {
            Some(start) => ByteRange { start, end: range.end - MADE }.of(&self.made_names),
            None => range.of(text),
        }
    }

    pub fn scope(&self, scope: ScopeId) -> &Scope {
        &self.scopes[scope as usize]
    }

    pub fn declaration(&self, declaration: DeclarationId) -> &Declaration {
        &self.declarations[declaration as usize]
    }

    pub fn expression(&self, expression: ExpressionId) -> Expression {
        self.expressions[expression as usize]
    }

    /// Each expression that names a module, with where its name is written.
    pub fn modules(&self) -> impl Iterator<Item = (ExpressionId, u32)> {
        (0..).zip(&self.expressions).filter_map(|(id, expression)| match expression {
            Expression::Module(Name(range)) if range.start < MADE => Some((id, range.start)),
            _ => None,
        })
    }

    pub fn list(&self, list: List) -> &[u32] {
        &self.items[list.start as usize..][..list.length as usize]
    }

    /// `scope` and those around it, innermost first.
    pub fn outwards(&self, scope: ScopeId) -> impl Iterator<Item = ScopeId> {
        std::iter::successors(Some(scope), |&inner| {
            (inner != TOP).then(|| self.scope(inner).parent)
        })
    }

    /// The declarations of `name` in any case, by scope and then in order.
    pub fn named(&self, name: &str, text: &str) -> &[DeclarationId] {
        let order =
            |id: &DeclarationId| compare_names(self.name(self.declaration(*id).name, text), name);
        let rest = &self.by_name[self.by_name.partition_point(|id| order(id).is_lt())..];
        &rest[..rest.partition_point(|id| order(id).is_eq())]
    }

    /// The same, in one scope.
    pub fn named_in(&self, scope: ScopeId, name: &str, text: &str) -> &[DeclarationId] {
        let all = self.named(name, text);
        let rest = &all[all.partition_point(|&id| self.declaration(id).scope < scope)..];
        &rest[..rest.partition_point(|&id| self.declaration(id).scope == scope)]
    }

    /// The references that start within `range`.
    pub fn references_in(&self, range: ByteRange) -> &[Reference] {
        let from =
            |offset| self.references.partition_point(|reference| reference.at.start < offset);
        &self.references[from(range.start)..from(range.end)]
    }

    /// The references that cover `word`, perhaps with a mark such as `$` before it.
    pub fn references_at(&self, word: ByteRange) -> impl Iterator<Item = &Reference> {
        let near = ByteRange { start: word.start.saturating_sub(2), end: word.start + 1 };
        self.references_in(near).iter().filter(move |reference| reference.at.holds(word))
    }

    /// The comment or string that holds `offset`.
    pub fn text_around(&self, offset: u32) -> Option<ByteRange> {
        around(&self.texts, offset)
    }

    /// Whether the word at `range` is surely a keyword.
    pub fn is_keyword(&self, range: ByteRange) -> bool {
        self.keywords.binary_search(&range).is_ok() && !self.is_unsure(range.start)
    }

    /// Whether `offset` is in syntax that was not understood.
    pub fn is_unsure(&self, offset: u32) -> bool {
        around(&self.unsure, offset).is_some()
    }
}

fn compare_names(a: &str, b: &str) -> Ordering {
    let folded = |byte: u8| byte.to_ascii_lowercase();
    a.len().cmp(&b.len()).then_with(|| a.bytes().map(folded).cmp(b.bytes().map(folded)))
}

/// `ranges` are in order and apart.
fn around(ranges: &[ByteRange], offset: u32) -> Option<ByteRange> {
    let next = ranges.get(ranges.partition_point(|range| range.end <= offset));
    next.copied().filter(|range| range.start <= offset)
}

impl ScopeKind {
    pub fn has_members(self) -> bool {
        !self.is_local() && self != ScopeKind::Module
    }

    pub fn is_local(self) -> bool {
        matches!(self, ScopeKind::Function | ScopeKind::Block)
    }
}

impl DeclarationKind {
    /// Whether it only gives another declaration a name.
    pub fn is_link(self) -> bool {
        matches!(self, DeclarationKind::Import | DeclarationKind::Export)
    }

    pub fn is_callable(self) -> bool {
        matches!(self, DeclarationKind::Function | DeclarationKind::Constructor)
    }

    pub fn is_type(self) -> bool {
        matches!(
            self,
            DeclarationKind::Type | DeclarationKind::TypeAlias | DeclarationKind::TypeParameter
        )
    }
}

impl ByteRange {
    pub fn new(start: usize, length: usize) -> ByteRange {
        ByteRange { start: start as u32, end: (start + length) as u32 }
    }

    pub fn bytes(self) -> std::ops::Range<usize> {
        self.start as usize..self.end as usize
    }

    pub fn of(self, text: &str) -> &str {
        text.get(self.bytes()).unwrap_or("")
    }

    pub fn holds(self, other: ByteRange) -> bool {
        self.start <= other.start && other.end <= self.end
    }

    /// Without `front` bytes at its start and `back` bytes at its end.
    pub fn trim(self, front: usize, back: usize) -> ByteRange {
        let start = self.end.min(self.start + front as u32);
        ByteRange { start, end: self.end.saturating_sub(back as u32).max(start) }
    }
}

impl From<ByteRange> for Name {
    fn from(range: ByteRange) -> Name {
        Name(range)
    }
}
