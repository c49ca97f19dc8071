//! Follows an import to its module, and looks a name up in there.

use super::value::Found;
use super::{MOST_TWINS, Resolver, ScopeRef, Sought, Symbol, Value};
use crate::symbols::layout::Located;
use crate::symbols::rules::Typing;
use crate::syntax::facts::{DeclarationKind, Reference, ScopeKind, TOP, UNKNOWN, Wanted};

impl<'a> Resolver<'a> {
    /// Goes on from imports to what they import.
    pub(super) fn follow(&self, symbols: Vec<Symbol>, wanted: Wanted) -> Value {
        let (mut found, mut others) = (Found::default(), Vec::new());
        for symbol in symbols {
            let declaration = self.declaration(symbol);
            match declaration.kind {
                DeclarationKind::Unclassified => others.push(Value::Unknown),
                kind if kind.is_link() => {
                    match self.resolve(symbol.file, declaration.value, wanted) {
                        Value::Declared(more) => {
                            found.symbols.extend(&more.symbols);
                            found.is_aliased |= more.is_aliased || declaration.is_alias;
                        }
                        other => others.push(other),
                    }
                }
                _ => found.symbols.push(symbol),
            }
        }
        let has_fitting = found.symbols.iter().any(|&symbol| self.fits(symbol, wanted));
        let is_module = |value: &Value| matches!(value, Value::Module(_) | Value::Package(_));
        if has_fitting {
            found.symbols.retain(|&symbol| self.fits(symbol, wanted));
        }
        if found.symbols.is_empty() || (!has_fitting && others.iter().any(is_module)) {
            others.sort_by_key(|other| is_module(other) != (wanted == Wanted::Type));
            // Each platform may give the name to another module.
            return if others.iter().any(is_module) || others.contains(&Value::Unknown) {
                Value::either(others)
            } else {
                others.into_iter().next().unwrap_or_default()
            };
        }
        if others.iter().any(|other| !is_module(other)) {
            self.doubt();
        }
        found.into()
    }

    /// The module that `file` names as `import`.
    pub(super) fn module(&self, file: usize, import: &str, wanted: Wanted) -> Value {
        let path = self.source.path(file);
        let located = (self.rules(file).find_module)(&self.layout_at(path), path, import);
        match self.located(self.or_installed(located, file, import), import) {
            // A module that exports one thing, as a whole, is called as that thing.
            module @ Value::Module(_) if wanted == Wanted::Function => {
                self.default_export(module, wanted)
            }
            module => module,
        }
    }

    /// The module around `module`: in its file, or else the one that the language finds as `..`.
    pub(super) fn parent_module(&self, module: &Value) -> Value {
        let &Value::Module(at) = module else { return Value::Unknown };
        let mut around =
            self.facts(at.file).outwards(at.scope).skip(1).map(|scope| ScopeRef { scope, ..at });
        around
            .find(|&outer| self.scope(outer).kind == ScopeKind::Module)
            .map_or_else(|| self.module(at.file, "..", Wanted::Type), Value::Module)
    }

    pub(super) fn located(&self, located: Located, import: &str) -> Value {
        match located {
            Located::File(file) => self
                .source
                .file(file)
                .map_or(Value::Unknown, |_| Value::Module(ScopeRef { file, scope: TOP })),
            Located::Folder(folder) => Value::Package(folder.into()),
            Located::Outside => Value::outside(import, ""),
            Located::Unknown => Value::Unknown,
        }
    }

    pub(super) fn default_export(&self, module: Value, wanted: Wanted) -> Value {
        match module {
            Value::Module(at) if self.facts(at.file).default_export != UNKNOWN => {
                self.resolve(at.file, self.facts(at.file).default_export, wanted)
            }
            other => other,
        }
    }

    /// The module `name` below the file or folder `parent`.
    pub(super) fn submodule(&self, parent: &str, sought: Sought) -> Option<Value> {
        let located =
            (self.rules(sought.from).find_submodule)(&self.layout_at(parent), parent, sought.name);
        (located != Located::Unknown).then(|| self.located(located, sought.name))
    }

    /// `None` if the module has no such name.
    pub(super) fn in_module(&self, module: ScopeRef, sought: Sought<'a>) -> Option<Value> {
        let submodule = || {
            self.submodule(self.source.path(module.file), sought).filter(|_| module.scope == TOP)
        };
        let own = self.declared(module, sought.name);
        // Each module behind an index file is asked for every name, which is too many answers to keep.
        if own.iter().next().is_none() && self.scope(module).wildcards.is_empty() {
            return submodule();
        }
        self.once(&self.memos.in_modules, (module, sought.name, sought.wanted), None, || {
            let mut found: Vec<Symbol> = own.iter().collect();
            found.retain(|&symbol| !self.declaration(symbol).is_private);
            let found = self.narrow(found, sought.wanted);
            if found.is_empty() {
                return submodule().or_else(|| self.in_wildcards(module, sought, None));
            }
            self.doubt_if_replaced(module, sought, None);
            // `from . import kiln` in a package means its submodule.
            let named =
                self.follow(found, sought.wanted).or_else(|| submodule().unwrap_or_default());
            Some(self.trait_behind_macro(&named, module, sought).unwrap_or(named))
        })
    }

    /// Whether `reference` means a module that has `symbol` under its own name.
    pub fn has_in_module(&self, file: usize, reference: &Reference, symbol: Symbol) -> bool {
        let Value::Module(module) = self.follow_reference(file, reference, false).value else {
            return false;
        };
        let sought = Sought { name: self.key(symbol), wanted: Wanted::Value, from: file };
        matches!(self.in_module(module, sought), Some(Value::Declared(found)) if found.symbols.iter().any(|&own| self.is_same(own, symbol)))
    }

    /// Where imports run like assignments, a wildcard may replace what the scope declares itself.
    pub(super) fn doubt_if_replaced(&self, at: ScopeRef, sought: Sought<'a>, offset: Option<u32>) {
        if self.rules(at.file).typing == Typing::Dynamic
            && let Some(Value::Declared(_)) =
                self.apart(|| self.in_wildcards(at, sought, offset)).value
        {
            self.doubt();
        }
    }

    /// What any of them has, since which one counts may depend on their order, the platform or what is private.
    /// `Some(Unknown)` if one of them could not be looked into. `offset` is that of a name in the same file.
    pub(super) fn in_wildcards(
        &self,
        at: ScopeRef,
        sought: Sought<'a>,
        offset: Option<u32>,
    ) -> Option<Value> {
        let (mut all, mut is_unsure) = (Vec::new(), false);
        let private = self.scope(at).private_wildcards.iter().filter(|_| offset.is_some());
        for &wildcard in private.chain(&self.scope(at).wildcards) {
            if offset.is_some_and(|offset| self.is_being_resolved(at.file, wildcard, offset)) {
                continue;
            }
            let found = match self.resolve(at.file, wildcard, Wanted::Type) {
                Value::Module(module) => self.in_module(module, sought),
                Value::Unknown => Some(Value::Unknown),
                of => Some(self.member(&of, sought))
                    .filter(|found| matches!(found, Value::Declared(_))),
            };
            match found {
                Some(Value::Unknown) => is_unsure = true,
                Some(found) if !all.contains(&found) => all.push(found),
                _ => {}
            }
            if all.len() > MOST_TWINS {
                return Some(Value::Unknown);
            }
        }
        if all.len() < 2 {
            return all.pop().or(is_unsure.then_some(Value::Unknown));
        }
        Some(match self.any_member(all.clone()) {
            Value::Declared(found) => {
                let symbols = self.narrow(found.symbols.clone(), sought.wanted);
                Found { symbols, ..Found::clone(&found) }.into()
            }
            _ => Value::either(all),
        })
    }

    /// Whether the path `wildcard` starts with the name at `offset`, which it then cannot be the source of.
    fn is_being_resolved(&self, file: usize, mut wildcard: u32, offset: u32) -> bool {
        use crate::syntax::facts::Expression::{Member, Name, Scoped};
        loop {
            match self.facts(file).expression(wildcard) {
                Member { of, .. } | Scoped { of, .. } => wildcard = of,
                Name { offset: own, .. } => return own == offset,
                _ => return false,
            }
        }
    }
}
