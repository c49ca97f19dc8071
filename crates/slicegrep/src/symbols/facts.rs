//! What one file declares and refers to, in terms that all languages share.

use bitcode::{Decode, Encode};
use serde::Serialize;

use super::language::Language;

/// A position in one of the lists of [`Facts`].
pub(super) type Index = u32;
/// The expression of which nothing is known, and the file's own scope.
pub(super) const UNKNOWN: Index = 0;
pub(super) const TOP: Index = 0;

#[derive(Encode, Decode)]
pub(crate) struct Facts {
    pub(super) language: Language,
    /// With dots between its parts.
    pub(super) package: String,
    pub(super) scopes: Vec<Scope>,
    pub declarations: Vec<Declaration>,
    pub references: Vec<Reference>,
    pub(super) expressions: Vec<Expression>,
    /// `export default`, or `module.exports`.
    pub(super) default: Index,
    /// Where a grammar failed, so that a declaration may be missing.
    pub(super) has_errors: bool,
}

/// A range of the file's bytes.
#[derive(Clone, Copy, Default, Encode, Decode)]
pub(crate) struct Word(pub u32, pub u32);

#[derive(Clone, Copy, PartialEq, Eq, Encode, Decode)]
pub(super) enum ScopeKind {
    Module,
    Type,
    Interface,
    /// Adds members to the type that this expression names: an `impl`, or a method's receiver.
    Extension(Index),
    Function,
    Block,
}

#[derive(Encode, Decode)]
pub(super) struct Scope {
    pub kind: ScopeKind,
    pub parent: Index,
    /// The declaration whose inside it is.
    pub owner: Option<Index>,
    pub declarations: Vec<Index>,
    /// Base classes, interfaces, traits and embedded types.
    pub bases: Vec<Index>,
    /// Modules whose every name is imported.
    pub wildcards: Vec<Index>,
}

#[derive(Clone, Copy, PartialEq, Eq, Encode, Decode)]
pub(crate) enum DeclarationKind {
    Function,
    /// A type or a module.
    Type,
    /// Stands for `typed`: an alias, or a type parameter with its bound.
    Alias,
    Value,
    /// Another name for `value`.
    Import,
    /// The same, seen only from other files.
    Export,
}

#[derive(Encode, Decode)]
pub(crate) struct Declaration {
    pub name: Word,
    pub kind: DeclarationKind,
    /// From 0, as are all lines here.
    pub line: u32,
    /// All of it, with its body.
    pub whole: Word,
    pub(super) scope: Index,
    pub(super) inside: Option<Index>,
    /// The declared type; of a function, that of its result.
    pub(super) typed: Index,
    /// The initial value; of a function, its only result.
    pub(super) value: Index,
    /// The fewest and the most arguments that it takes.
    pub(super) arity: (u8, u8),
    /// No other file can name it.
    pub(super) is_private: bool,
    pub(super) is_reassigned: bool,
}

#[derive(Encode, Decode)]
pub(crate) struct Reference {
    pub name: Word,
    pub line: u32,
    pub kind: UseKind,
    pub(super) expression: Index,
    pub(super) wanted: Wanted,
}

/// Which of the things of one name a place can mean.
#[derive(Clone, Copy, PartialEq, Eq, Hash, Encode, Decode)]
pub(super) enum Wanted {
    Any,
    Value,
    Type,
    /// With this many arguments, if that is known.
    Function(Option<u8>),
}

/// A value or a type, reduced to what decides its members.
#[derive(Clone, Encode, Decode)]
pub(super) enum Expression {
    Unknown,
    /// A number, a string or the like, or its type.
    Builtin,
    Null,
    /// In this scope.
    Name(Word, Index),
    Member(Index, Word),
    Call(Index, Option<u8>),
    /// A value of this type.
    Instance(Index),
    /// The same, made here, and so of no subtype.
    New(Index),
    /// The name of a keyword argument, or a key in a literal.
    Key,
    This(Index),
    Super(Index),
    /// A value or type that is written out: this scope's members are its own.
    Object(Index),
    /// What pytest passes to a test for a parameter of this name.
    Fixture(Word),
    /// This declaration.
    Declared(Index),
    /// The type of a collection of this type.
    List(Index),
    /// A type, and the argument that it would hold if it were a collection.
    Generic(Index, Index),
    Element(Index),
    Awaited(Index),
    Tuple(Vec<Index>),
    Nth(Index, u8),
    /// As an import spells it, in this scope.
    Module(Word, Index),
    Default(Index),
    /// The package that holds all others.
    Root,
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
        100 * self.scopes.len()
            + 56 * self.declarations.len()
            + 24 * (self.references.len() + self.expressions.len())
    }

    /// `scope` and those around it, innermost first.
    pub(super) fn outwards(&self, scope: Index) -> impl Iterator<Item = (Index, &Scope)> {
        std::iter::successors(Some(scope), |&at| {
            (at != TOP).then(|| self.scopes[at as usize].parent)
        })
        .map(|at| (at, &self.scopes[at as usize]))
    }
}

impl ScopeKind {
    pub fn has_members(self) -> bool {
        matches!(self, ScopeKind::Type | ScopeKind::Interface | ScopeKind::Extension(_))
    }

    pub fn is_local(self) -> bool {
        matches!(self, ScopeKind::Function | ScopeKind::Block)
    }
}

impl Word {
    pub fn of(self, text: &str) -> &str {
        text.get(self.0 as usize..self.1 as usize).unwrap_or("")
    }

    pub fn holds(self, other: Word) -> bool {
        self.0 <= other.0 && other.1 <= self.1
    }
}
