//! Members that are declared outside their type: extensions, and the parts of a type that is declared again.

use std::rc::Rc;

use super::value::{Bindings, Found};
use super::{Resolver, ScopeRef, Sought, Symbol, Value};
use crate::symbols::has_word;
use crate::symbols::layout::folder;
use crate::symbols::rules::Packages;
use crate::syntax::facts::{Reference, ScopeKind, Wanted};

/// Each call is compared with every extension of its name. With more than these, the calls stay possible.
const MOST_EXTENSIONS: usize = 1000;

impl<'a> Resolver<'a> {
    /// Adds what the type parameters of each symbol's `impl` or receiver stand for.
    pub(super) fn with_extension_bindings(&self, found: &Found) -> Bindings {
        let mut more = Vec::new();
        for extended in found.symbols.iter().filter_map(|&symbol| self.extended(symbol)) {
            self.unify(&extended, &found.receiver, &mut more);
        }
        found.bindings.and(&more.into_iter().collect())
    }

    /// A value of the type that `symbol` is added to from outside.
    pub(super) fn extended(&self, symbol: Symbol) -> Option<Value> {
        match (self.declaration(symbol).extends, self.scope(self.home(symbol)).kind) {
            (Some(extended), _) | (_, ScopeKind::Extension(extended)) => {
                Some(self.apart(|| self.value(symbol.file, extended)).value)
            }
            _ => None,
        }
    }

    /// The members `name` that the type at `scope` has itself, wherever they are declared.
    pub(super) fn own_members(&self, scope: ScopeRef, name: &str) -> Rc<[Symbol]> {
        let (rules, direct) = (self.rules(scope.file), self.declared(scope, name));
        let Some(owner) =
            self.owner_of_scope(scope).filter(|_| rules.has_extensions || rules.reopens_types)
        else {
            return direct.iter().collect();
        };
        self.once(&self.memos.own_members, (scope, name.to_owned()), direct.iter().collect(), || {
            let mut files = self.adding_to(owner, name);

            files.insert(0, scope.file);
            let is_own = |&symbol: &Symbol| {
                let home = self.home(symbol);
                let is_added = |extended| matches!(self.apart(|| self.value(home.file, extended)).value, Value::Instance(of) if self.is_same_type(of.scope, scope));
                match self.scope(home).kind {
                    ScopeKind::Extension(extended) => is_added(extended),
                    kind => kind.has_members() && self.is_same_type(home, scope),
                }
            };
            files.into_iter().flat_map(|file| self.named(file, name)).filter(is_own).collect()
        })
    }

    /// The other files that may give the type `owner` a member `name`. They are parsed.
    fn adding_to(&self, owner: Symbol, name: &str) -> Vec<usize> {
        let (home, type_name) = (owner.file, self.key(owner));
        if let Some(mut files) = self.marked_as_extending(home, name) {
            files.extend(self.twins(owner).iter().map(|twin| twin.file));
            files.sort_unstable();
            files.dedup();
            files.retain(|&file| file != home);
            return files;
        }
        let mut files = match self.rules(home).packages {
            Packages::ByFolder => self.beside(folder(self.source.path(home)), home, type_name),
            _ => self.having(home, type_name),
        };
        files.retain(|&file| file != home);
        self.among(files, home, name)
    }

    /// A member that is added to the type of `of`, or to a base of it, from outside.
    pub(super) fn extension_member(&self, of: &Value, sought: Sought<'a>) -> Value {
        if !self.rules(sought.from).has_extensions
            || self.rules(sought.from).packages == Packages::ByFolder
            || sought.wanted == Wanted::Type
            || !of.is_known()
        {
            return Value::Unknown;
        }
        let key = (self.file(sought.from).family, sought.name.to_owned());
        let all = self.once(&self.memos.extensions, key, Rc::default(), || {
            let Sought { name, from, .. } = sought;
            let files = self.marked_as_extending(from, name).unwrap_or_else(|| {
                self.declaring(self.having(from, name), Sought { wanted: Wanted::Any, ..sought })
            });
            let is_extension = |&symbol: &Symbol| match self.extended(symbol) {
                Some(Value::Instance(_)) => self.declaration(symbol).extends.is_some(),
                other => other.is_some(),
            };
            files
                .into_iter()
                .flat_map(|file| self.named(file, sought.name))
                .filter(is_extension)
                .collect()
        });
        if all.len() > MOST_EXTENSIONS {
            self.doubt();
            return Value::Unknown;
        }
        let is_visible = |symbol: &Symbol| {
            (symbol.file == sought.from || !self.declaration(*symbol).is_private)
                && self.fits(*symbol, sought.wanted)
        };
        let (symbols, is_sure) =
            self.nearest_extensions(all.iter().copied().filter(is_visible), of);
        if !is_sure || symbols.iter().any(|&symbol| self.may_be_hidden(symbol, of, sought)) {
            self.doubt();
            return Value::Unknown;
        }
        let found = Found { symbols, receiver: of.clone(), ..Found::default() };
        Found { bindings: self.with_extension_bindings(&found), ..found }.into()
    }

    /// Whether the outside type of `of` may itself have the member that a trait gives it as `added`, and so win.
    /// It has if `added` hands on to a member of its own name, or if the trait is not in sight of the call.
    fn may_be_hidden(&self, added: Symbol, of: &Value, sought: Sought) -> bool {
        let (rules, block) = (self.rules(added.file), self.scope(self.home(added)));
        let is_of_trait = rules.extension_keyword.is_some() && !rules.has_overloads;
        let (true, Value::Foreign(_), Some(&base)) = (is_of_trait, of, block.bases.first()) else {
            return false;
        };
        let (home, caller) = (self.file(added.file), self.file(sought.from));
        let inside = home.facts.references_in(self.declaration(added).whole);
        let hands_on = inside.iter().any(|reference| reference.at.of(&home.text) == sought.name);
        let is_in_sight =
            has_word(&caller.text, self.spelling(added.file, base), false)
                || caller.facts.scopes.iter().any(|scope| {
                    !scope.wildcards.is_empty() || !scope.private_wildcards.is_empty()
                });
        hands_on || !is_in_sight
    }

    /// Whether `reference`, which was followed to an extension method, may mean the receiver's own member.
    /// Where it is not called, it may be a property. In the extension's body, it may be what that hands on to.
    pub(super) fn may_mean_own_member(
        &self,
        file: usize,
        reference: &Reference,
        found: &Found,
    ) -> bool {
        let may_be_property = reference.call.is_none() && !self.rules(file).separates_members;
        found.symbols.iter().any(|&symbol| {
            let added = self.declaration(symbol);
            let is_inside = symbol.file == file && added.whole.holds(reference.at);
            let is_uncalled = may_be_property && added.kind.is_callable() && !added.is_getter;
            added.extends.is_some()
                && match &found.receiver {
                    Value::Foreign(_) => is_uncalled || is_inside,
                    Value::Instance(of) => {
                        is_uncalled && !self.is_same_type(of.scope, self.home(symbol))
                    }
                    _ => false,
                }
        })
    }

    /// Extensions that a call may mean although its receiver has a member of that name.
    pub(super) fn extensions_beside(&self, found: &Found, from: usize) -> Value {
        let name = self.key(found.symbols[0]);
        self.extension_member(&found.receiver, Sought { name, wanted: Wanted::Function, from })
    }
}
