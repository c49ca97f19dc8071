//! Declarations that may be of one thing, where `identity` cannot show that they are.

use super::{Resolver, Sought, Symbol, Targets, Value};
use crate::symbols::has_word;
use crate::symbols::layout::file_name;
use crate::symbols::rules::Typing;
use crate::syntax::facts::{DeclarationKind, TOP, Wanted};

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

    /// Whether `symbol` is of a module or a literal that takes the place of the module of a target: as a mock, by
    /// `typeof`, or by a wildcard import, as one file of settings does.
    fn may_replace_export(&self, symbol: Symbol, targets: &Targets) -> bool {
        let (target, home) = (targets.symbols[0], self.home(symbol));
        if self.home(target).scope != TOP {
            return false;
        }
        let stem =
            |one: Symbol| file_name((self.rules(one.file).module_stem)(self.source.path(one.file)));
        if self.is_in_literal(symbol) {
            let is_typed_so = |&place: &u32| {
                matches!(self.apart(|| self.value(home.file, place)).value, Value::Module(_))
            };
            return self.scope(home).bases.first().is_some_and(is_typed_so)
                || mocks(&self.file(symbol.file).text, stem(target));
        }
        let is_mock =
            self.source.path(symbol.file).contains("__mocks__/") && stem(symbol) == stem(target);
        let is_imported = || {
            let sought = Sought { name: self.key(symbol), wanted: Wanted::Any, from: symbol.file };
            let imported = self.apart(|| self.in_wildcards(home, sought, None)).value;
            matches!(imported, Some(Value::Declared(found)) if found.symbols.iter().any(|&one| self.position(targets, one).is_some()))
        };
        home.scope == TOP
            && (is_mock || (self.rules(symbol.file).typing == Typing::Dynamic && is_imported()))
    }

    /// Whether `symbol` is of a class that takes its fields from that of `target`, by `class Meta: model = Kiln`.
    fn may_mirror(&self, symbol: Symbol, target: Symbol) -> bool {
        let model = || {
            let settings = self.inside(self.declared(self.home(symbol), "Meta").iter().next()?)?;
            let model = self.declared(settings, "model").iter().next()?;
            Some(self.apart(|| self.instance_of(symbol.file, self.content(model))).value)
        };
        model().zip(self.owner(target)).is_some_and(|(model, owner)| match model {
            Value::Instance(model) => self.inherits(model.scope, owner),
            other => !other.is_known(),
        })
    }

    /// Whether `expected` is of a class that one platform defines as an alias of the class of `actual`.
    fn may_be_actual(&self, expected: Symbol, actual: Symbol) -> bool {
        let owner = self.owner_of(expected).filter(|&owner| self.declaration(owner).is_forward);
        let Some((owner, scope)) = owner.zip(self.owner(actual)) else { return false };
        self.twins(owner).into_iter().any(|twin| {
            self.declaration(twin).kind == DeclarationKind::TypeAlias
                && matches!(self.apart(|| self.content(twin)).value, Value::Instance(meant) if self.inherits(meant.scope, scope))
        })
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
            || self.may_replace_export(symbol, targets)
            || self.may_mirror(symbol, targets.symbols[0])
            || self.may_be_actual(symbol, targets.symbols[0])
            || self.may_be_actual(targets.symbols[0], symbol)
    }
}

/// Whether `text` gives a test library the path of a module with this `stem`, to be replaced.
fn mocks(text: &str, stem: &str) -> bool {
    let mut calls = ["mock(", "Mock(", "mock.module(", "proxyquire("]
        .iter()
        .flat_map(|call| text.split(call).skip(1));
    calls.any(|rest| has_word(rest.lines().next().unwrap_or(""), stem, false))
}
