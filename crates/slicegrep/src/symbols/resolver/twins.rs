//! Declarations that may be of one thing, where `identity` cannot show that they are.

use super::{Resolver, Symbol, Targets};
use crate::syntax::facts::{DeclarationKind, TOP};

impl Resolver<'_> {
    pub(super) fn is_misread(&self, symbol: Symbol) -> bool {
        self.facts(symbol.file).is_unsure(self.declaration(symbol).at.start)
            && (!self.is_local(symbol)
                || self.declaration(symbol).kind != DeclarationKind::Variable)
    }

    /// Whether `symbol` is at the top of a file that shares its names with any other that is loaded with it.
    pub(super) fn is_global(&self, symbol: Symbol) -> bool {
        self.declaration(symbol).scope == TOP && self.facts(symbol.file).is_script
    }

    /// Whether `symbol` is what one file has, in some builds, in the place of the shared `target`.
    fn may_stand_in(&self, symbol: Symbol, target: Symbol) -> bool {
        self.declaration(symbol).is_conditional
            && self.is_private(symbol)
            && !self.is_private(target)
            && ![symbol, target].iter().any(|&one| self.is_local(one) || self.is_member(one))
    }

    /// Whether `symbol` may be a target's twin or override, though that cannot be shown: one of them is in syntax that
    /// was not understood, or it depends on the build.
    pub fn may_be_twin(&self, symbol: Symbol, targets: &Targets) -> bool {
        let is_alike = || {
            self.declaration(symbol).kind == self.declaration(targets.symbols[0]).kind
                && !self.is_local(symbol)
        };
        self.is_misread(symbol)
            || (targets.is_misread && is_alike())
            || (targets.is_global && self.is_global(symbol))
            || self.may_stand_in(symbol, targets.symbols[0])
    }
}
