//! Ties a test's parameter to the fixture that has its name.

use super::{Judgement, Resolver, ScopeRef, Symbol, Targets, Value, Verdict};
use crate::syntax::facts::{DeclarationKind, TOP};

impl Resolver<'_> {
    /// What the fixture `name` gives a test in `file`.
    pub(super) fn fixture(&self, file: usize, name: &str) -> Value {
        // A class may have its own, and marks and other files may give the name another value.
        let is_in_class = |symbol: Symbol| self.is_fixture(symbol) && self.is_member(symbol);
        if self.named(file, name).into_iter().any(is_in_class) {
            return Value::Unknown;
        }
        self.doubt();
        let found = self.fixtures(ScopeRef { file, scope: TOP }, name).next();
        found.map_or(Value::Unknown, |function| self.content(function))
    }

    /// Whether `symbol`, if it is a parameter that gets a fixture, gets a target.
    pub fn judge_fixture(&self, symbol: Symbol, targets: &Targets) -> Option<Judgement> {
        let (declaration, home) = (self.declaration(symbol), self.home(symbol));
        let is_sought = || targets.symbols.iter().any(|&target| self.is_fixture(target));
        if !declaration.is_fixture || declaration.kind != DeclarationKind::Variable || !is_sought()
        {
            return None;
        }
        // A fixture that takes its own name gets the one that it overrides.
        let own = self.owner_of_scope(home);
        let mut all = self.fixtures(home, self.name(symbol));
        let Some(fixture) = all.find(|&fixture| Some(fixture) != own) else {
            return Some(Verdict::Possible.into());
        };
        let target = Some(self.position(targets, fixture)?);
        Some(Judgement { verdict: Verdict::Certain, target, is_aliased: false })
    }

    fn is_fixture(&self, symbol: Symbol) -> bool {
        self.declaration(symbol).is_fixture && self.declaration(symbol).kind.is_callable()
    }

    /// Those called `name` that are seen from a scope, the nearest first.
    fn fixtures(&self, from: ScopeRef, name: &str) -> impl Iterator<Item = Symbol> {
        let shared =
            (self.rules(from.file).find_fixtures)(&self.layout, self.source.path(from.file));
        let shared = shared.into_iter().filter(|&file| self.source.file(file).is_some());
        let around =
            self.facts(from.file).outwards(from.scope).map(move |scope| ScopeRef { scope, ..from });
        let scopes = around.chain(shared.map(|file| ScopeRef { file, scope: TOP }));
        let named =
            scopes.flat_map(move |scope| self.declared(scope, name).iter().collect::<Vec<_>>());
        named.flat_map(|symbol| self.linked(symbol)).filter(|&symbol| self.is_fixture(symbol))
    }
}
