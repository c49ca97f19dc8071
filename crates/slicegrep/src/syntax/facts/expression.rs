//! Values and types, reduced to what decides their members.

use bitcode::{Decode, Encode};

use super::{DeclarationId, Name, ScopeId};

pub(crate) type ExpressionId = u32;
/// The expression of which nothing is known.
pub(crate) const UNKNOWN: ExpressionId = 0;

/// Expressions or declarations; see [`Facts::list`](super::Facts::list).
#[derive(Clone, Copy, Default, Encode, Decode)]
pub(crate) struct List {
    pub(super) start: u32,
    pub length: u32,
}

#[derive(Clone, Copy, Encode, Decode)]
pub(crate) enum Expression {
    Unknown,
    Null,
    /// A value of a type that the language has built in, with values of its type arguments.
    Builtin {
        name: Name,
        arguments: List,
    },

    /// `offset` is where it stands, as a scope may not have all of its names there yet.
    Name {
        name: Name,
        scope: ScopeId,
        offset: u32,
    },
    /// A member of a value.
    Member {
        of: ExpressionId,
        name: Name,
    },
    /// A member of a type or a module.
    Scoped {
        of: ExpressionId,
        name: Name,
    },
    /// The member of `of` that is named like `variable`, or else that. A label is one or the other
    /// even if `of` is not known.
    Key {
        of: ExpressionId,
        variable: ExpressionId,
        is_label: bool,
    },
    /// The name `variable`, unless that has a type of its own name, and `member` is a static one of it.
    Qualifier {
        variable: ExpressionId,
        member: Name,
    },
    /// This name in a pattern, where it means a type unless it is a constant.
    Pattern(ExpressionId),
    /// This type with C#'s `?`.
    Nullable(ExpressionId),
    Declared(DeclarationId),
    This(ScopeId),
    /// The type around this scope, and no value of it.
    OwnType(ScopeId),
    Super(ScopeId),
    /// A module, value or type that is written out: this scope's members are its own.
    Inside(ScopeId),

    /// As an import spells it.
    Module(Name),
    /// The module around a module.
    Parent(ExpressionId),
    /// The default export of a module.
    Default(ExpressionId),
    /// With dots. The empty path holds all other packages.
    Package(Name),
    /// The function of this name that the test framework calls for an argument.
    Fixture(Name),

    /// What a variable holds, where a type is read.
    Held(ExpressionId),
    /// A value of this type.
    Instance(ExpressionId),
    /// The same, where the type is no interface, so that no other stands in for it.
    Concrete(ExpressionId),
    /// A type or a function, with values of its type arguments.
    Generic {
        base: ExpressionId,
        arguments: List,
    },
    /// `is_new` if the callee can only be a type. A `is_spread` call has an unknown number of arguments.
    Call {
        callee: ExpressionId,
        arguments: List,
        is_new: bool,
        is_spread: bool,
    },
    /// An argument that is given by the name of its `parameter`.
    Named {
        parameter: ExpressionId,
        value: ExpressionId,
    },
    /// The parameter of this name, or the field, of what a call calls.
    Keyword {
        call: ExpressionId,
        name: Name,
    },

    /// A value that a test has shown to be like another.
    Narrowed {
        value: ExpressionId,
        to: ExpressionId,
    },
    Tuple(List),
    /// Any one of these.
    Either(List),
    /// These are of one type, and the first that is known says which.
    FirstKnown(List),
    /// All of these at once, the first before the others.
    Both(List),
    /// What an arithmetic operator makes of these.
    Arithmetic(List),
    Nth {
        of: ExpressionId,
        position: u8,
    },
    /// What a loop over it yields, or what it wraps.
    Element(ExpressionId),
    /// What a subscript takes from it.
    Indexed(ExpressionId),
    /// What it points at.
    Pointee(ExpressionId),
    Awaited(ExpressionId),
    /// What a `with` statement gets from it.
    Entered(ExpressionId),

    /// What a call expects of an argument.
    Expected(Argument),
    /// What a value of a function type is called with.
    ParameterOf {
        function: ExpressionId,
        position: u8,
    },
    ResultOf(ExpressionId),
    ReceiverOf(ExpressionId),
}

#[derive(Clone, Copy, Encode, Decode)]
pub(crate) struct Argument {
    pub call: ExpressionId,
    pub position: u8,
}
