//! The declarations of a name in one scope, and which kinds of them a place can mean.

use super::{Resolver, ScopeRef, Symbol};
use crate::symbols::File;
use crate::symbols::rules::{BareMembers, Typing};
use crate::syntax::facts::{ByteRange, DeclarationKind, Expression, ScopeKind, Wanted};

impl<'a> Resolver<'a> {
    /// The declarations of `name` in one scope.
    pub(super) fn declared(&self, at: ScopeRef, name: &str) -> Named<'a> {
        let File { facts, text, rules, .. } = self.file(at.file);
        let all = facts.named_in(at.scope, name, text);
        let is_meant = |&index: &u32| {
            let declaration = facts.declaration(index);
            (rules.ignores_case && declaration.kind != DeclarationKind::Variable)
                || facts.name(declaration.name, text) == name
        };
        // Only a long run, as of a variable that is declared again and again, is worth not copying.
        let is_uniform =
            all.len() > 32 && [all[0], all[all.len() / 2], all[all.len() - 1]].iter().all(is_meant);
        let indexes = if is_uniform {
            all.into()
        } else {
            all.iter().copied().filter(is_meant).collect::<Vec<_>>().into()
        };
        Named { file: at.file, indexes }
    }

    /// Those of `found` that `wanted` allows. Names of other kinds count if there is nothing else.
    pub(super) fn narrow(&self, mut found: Vec<Symbol>, wanted: Wanted) -> Vec<Symbol> {
        let fits = |symbol: &Symbol| self.fits(*symbol, wanted);
        // A variable does not hide a type, nor a method where those are kept apart.
        let is_apart = |symbol: &Symbol| {
            let rules = self.rules(symbol.file);
            match wanted {
                Wanted::Type => {
                    rules.typing != Typing::Dynamic && !self.declaration(*symbol).kind.is_type()
                }
                Wanted::Function
                    if self
                        .inside(*symbol)
                        .is_some_and(|inside| self.scope(inside).kind == ScopeKind::Module) =>
                {
                    rules.extension_keyword.is_some()
                }
                Wanted::Value if rules.typing == Typing::ByShape => {
                    let kind = self.declaration(*symbol).kind;
                    let is_type_alone = kind.is_type()
                        && (kind != DeclarationKind::Type || self.is_interface(*symbol));
                    is_type_alone && self.is_local(*symbol)
                }
                _ if !rules.separates_members
                    || rules.bare_members != BareMembers::Everywhere
                    || self.declaration(*symbol).kind.is_type() =>
                {
                    false
                }
                Wanted::Function if rules.calls_variables => !self.may_be_called(*symbol),
                _ => true,
            }
        };
        let is_never_called = |symbol: &Symbol| {
            !self.rules(symbol.file).calls_variables
                && self.is_local(*symbol)
                && self.declaration(*symbol).kind == DeclarationKind::Variable
        };
        found.retain(|symbol| wanted != Wanted::Function || !is_never_called(symbol));
        if found.iter().any(fits) {
            found.retain(fits);
        } else {
            found.retain(|symbol| {
                !is_apart(symbol) || self.declaration(*symbol).kind == DeclarationKind::Unclassified
            });
        }
        found
    }

    pub(super) fn may_be_called(&self, variable: Symbol) -> bool {
        let value = self.apart(|| self.content(variable)).value;
        !value.is_known() || self.signature(variable.file, &value).is_some()
    }

    pub(super) fn fits(&self, symbol: Symbol, wanted: Wanted) -> bool {
        let declaration = self.declaration(symbol);
        let is_one_kind = !self.rules(symbol.file).separates_members;
        match (wanted, declaration.kind) {
            (_, DeclarationKind::Unclassified) => false,
            // The parameter that stands for a field is no type, though it may be named like one.
            (Wanted::Type, DeclarationKind::Import)
                if declaration.whole == ByteRange::default()
                    && matches!(
                        self.facts(symbol.file).expression(declaration.value),
                        Expression::Declared(_)
                    ) =>
            {
                false
            }
            (Wanted::Any, _) | (_, DeclarationKind::Import | DeclarationKind::Export) => true,
            (Wanted::Type, kind) => kind.is_type(),
            (_, kind) if kind.is_type() => false,
            (Wanted::Value, DeclarationKind::Variable) => true,
            (Wanted::Value, _) => is_one_kind || declaration.is_getter,
            (Wanted::Function, kind) => is_one_kind || kind.is_callable() || declaration.is_getter,
        }
    }
}

/// Declarations of one name in one scope, in order.
pub(super) struct Named<'a> {
    file: usize,
    indexes: std::borrow::Cow<'a, [u32]>,
}

impl Named<'_> {
    pub fn iter(&self) -> impl Iterator<Item = Symbol> {
        self.indexes.iter().map(|&index| Symbol { file: self.file, index })
    }

    pub fn at(&self, position: usize) -> Symbol {
        Symbol { file: self.file, index: self.indexes[position] }
    }

    pub fn partition_point(&self, holds: impl Fn(Symbol) -> bool) -> usize {
        self.indexes.partition_point(|&index| holds(Symbol { file: self.file, index }))
    }
}
