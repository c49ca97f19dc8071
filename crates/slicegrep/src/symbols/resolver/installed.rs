//! Follows an import into an installed package, which has a layout of its own.

use std::rc::Rc;

use rayon::prelude::*;

use super::{OutsideName, Resolver, ScopeRef, Sought, Symbol, Value};
use crate::symbols::layout::{Layout, Located};
use crate::symbols::rules::Typing;
use crate::symbols::{Installed, has_word};
use crate::syntax::facts::{Reference, Wanted};

impl<'a> Resolver<'a> {
    /// That of the package which `path` is in, or else the project's.
    pub(super) fn layout_at(&self, path: &str) -> Rc<Layout<'a>> {
        let Some(files) = self.source.package_at(path) else { return self.layout.clone() };
        let mut known = self.package_layouts.borrow_mut();
        known.entry(files.start).or_insert_with(|| Layout::new(self.source, files).into()).clone()
    }

    /// `located`, unless that is nothing of the importer's own and a package has it.
    pub(super) fn or_installed(&self, located: Located, from: usize, import: &str) -> Located {
        let is_foreign = matches!(located, Located::Outside | Located::Unknown)
            && !import.starts_with(['.', '/']);
        match is_foreign.then(|| self.source.installed(from, import)).flatten() {
            Some(Installed { root, inner }) => {
                (self.rules(from).find_entry)(&self.layout_at(&root), &root, &inner)
            }
            None => located,
        }
    }

    /// The constant that is sought in the namespace `path`, where that tells which package has it.
    pub(super) fn in_installed(&self, path: &str, sought: Sought) -> Vec<Symbol> {
        let Sought { name, from, .. } = sought;
        if !self.rules(from).names_packages_by_constants || !name.starts_with(char::is_uppercase) {
            return Vec::new();
        }
        let package = self.source.installed(from, format!("{path}.{name}").trim_start_matches('.'));
        let mut files =
            package.and_then(|found| self.source.package_at(&found.root)).unwrap_or_default();
        let is_code = |&file: &usize| {
            self.source.families(file) == self.source.families(from)
                && self.source.file(file).is_some()
        };
        files
            .find(is_code)
            .map_or_else(Vec::new, |from| self.in_own_files(path, Sought { from, ..sought }))
    }

    /// What an installed package declares as the same thing as `symbol`, which thereby reopens or replaces it.
    pub fn installed_twin(&self, symbol: Symbol) -> Option<Symbol> {
        let name = self.key(symbol);
        let sought = Sought { name, wanted: Wanted::Any, from: symbol.file };
        let path = self.text_of(symbol.file, self.scope(self.home(symbol)).path?);
        self.in_installed(path, sought).first().copied().or_else(|| {
            let owner = self.installed_twin(self.owner_of(symbol)?)?;
            let is_alike = |&other: &Symbol| {
                self.declaration(other).is_static == self.declaration(symbol).is_static
            };
            self.member_of(owner, name).into_iter().find(is_alike)
        })
    }

    /// The file of an installed package that `from` names as `import`.
    pub fn entry_file(&self, from: usize, import: &str) -> Option<usize> {
        if let Located::File(file) = self.or_installed(Located::Unknown, from, import) {
            Some(file)
        } else {
            None
        }
    }

    /// A package below a Python namespace, which is none itself.
    pub(super) fn in_namespace(&self, namespace: &OutsideName, sought: Sought) -> Option<Value> {
        let is_namespace = namespace.path.is_empty()
            && !namespace.module.is_empty()
            && self.rules(sought.from).typing == Typing::Dynamic;
        let import = is_namespace.then(|| format!("{}.{}", namespace.module, sought.name))?;
        let located = self.or_installed(Located::Unknown, sought.from, &import);
        (located != Located::Unknown).then(|| self.located(located, &import))
    }

    /// A crate may export a derive macro by its name, and the trait of that name by a wildcard. `named` is the former.
    pub(super) fn trait_behind_macro(
        &self,
        named: &Value,
        module: ScopeRef,
        sought: Sought<'a>,
    ) -> Option<Value> {
        let may_be_macro = match named {
            Value::Declared(found) => {
                found.is_aliased && self.declaration(found.symbols[0]).kind.is_callable()
            }
            other => !other.is_known(),
        };
        self.source.package_at(self.source.path(module.file)).filter(|_| may_be_macro)?;
        let is_trait = |value: &Value| matches!(value, Value::Declared(found) if self.is_interface(found.symbols[0]));
        self.in_wildcards(module, sought, None).filter(is_trait)
    }

    /// The files that have `word`, if `from` is in a package and so cannot refer to the project.
    pub(super) fn having_in_package(&self, from: usize, word: &str) -> Option<Vec<usize>> {
        let (source, family) = (self.source, self.file(from).family);
        let has = |&file: &usize| {
            source.families(file).starts_with(family)
                && source.text(file).is_some_and(|text| has_word(text, word, false))
        };
        Some(source.package_at(source.path(from))?.into_par_iter().filter(has).collect())
    }

    /// The other project's name that `reference` was followed to.
    pub fn outside_name(&self, file: usize, reference: &Reference) -> Option<OutsideName> {
        match &self.follow_reference(file, reference, false).value {
            Value::Outside(name) => Some(OutsideName::clone(name)),
            Value::Foreign(foreign) => Some(OutsideName::clone(&foreign.name)),
            Value::ForeignMember(member) if let Value::Foreign(of) = &member.of => {
                Some(of.name.member(&member.name))
            }
            _ => None,
        }
    }

    /// What a module that `reference` means exports as a whole.
    pub fn exported_whole(&self, file: usize, reference: &Reference) -> Vec<Symbol> {
        match self.default_export(self.follow_reference(file, reference, false).value, Wanted::Any)
        {
            Value::Declared(found) => self.definitions(&found.symbols),
            _ => Vec::new(),
        }
    }
}
