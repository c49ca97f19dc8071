//! Looks a name up: in the scopes around it, in a module, and in a package.

use std::rc::Rc;

use super::{Language, Place, Resolver, Symbol, Value};
use crate::symbols::facts::{DeclarationKind, ScopeKind, TOP, UNKNOWN, Wanted, Word};

const SCRIPT_GLOBALS: &[&str] = &[
    "Array", "BigInt", "Date", "JSON", "Map", "Math", "Number", "Object", "Promise", "Reflect",
    "RegExp", "Set", "String", "Symbol", "console",
];

impl<'a> Resolver<'a> {
    pub(super) fn look_up(&self, from: Place, word: Word, wanted: Wanted) -> Value {
        let (file, facts) = (from.file, self.facts(from.file));
        let (name, language) = (word.of(&self.file(file).text), facts.language);
        // A scope that could not be searched may have had the name.
        let mut is_unsure = facts.has_errors;
        for (scope, around) in facts.outwards(from.scope) {
            let place = Place { file, scope };
            if around.kind.has_members() && language.has_implicit_this() {
                match self.member(&self.this(place), name, wanted, file) {
                    found @ Value::Declared(_) => return found,
                    _ => is_unsure |= wanted != Wanted::Type && self.may_inherit(place),
                }
            } else if around.kind.has_members()
                && (scope != from.scope || language != Language::Python)
            {
                continue;
            }
            let mut found = self.declared(place, name, wanted);
            found.retain(|&it| self.declaration(it).kind != DeclarationKind::Export);
            if around.kind.is_local() && language.declares_in_order() {
                found.retain(|&it| {
                    self.declaration(it).kind != DeclarationKind::Value
                        || self.declaration(it).whole.1 <= word.0
                });
                found.drain(..found.len().saturating_sub(1));
            }
            // `use time::time` does not start from itself.
            found.retain(|&it| {
                !(self.declaration(it).kind == DeclarationKind::Import
                    && self.declaration(it).whole.holds(word))
            });
            if !found.is_empty() {
                return self.follow(found, wanted);
            }
            if scope == TOP && (language.has_packages() || language == Language::Go) {
                let own = if language == Language::Go {
                    folder(&self.source.paths()[file])
                } else {
                    &facts.package
                };
                let outer = own
                    .rmatch_indices('.')
                    .map(|(at, _)| &own[..at])
                    .chain([""])
                    .filter(|_| matches!(language, Language::CSharp | Language::Php));
                for package in std::iter::once(own).chain(outer) {
                    let mut found = self.in_package(package.into(), name, wanted, file);
                    found.retain(|it| {
                        language != Language::Go || self.facts(it.file).package == facts.package
                    });
                    if !found.is_empty() {
                        return self.follow(found, wanted);
                    }
                }
            }
            match self.in_wildcards(place, name, wanted) {
                Some(Value::Unknown) => is_unsure = true,
                Some(found) => return found,
                None => {}
            }
        }
        match language {
            Language::Rust => self.module(from, name).or_unknown(is_unsure),
            Language::Script if SCRIPT_GLOBALS.contains(&name) => {
                Value::External.or_unknown(is_unsure)
            }
            // It may be a global, a macro, a member of a lambda's receiver or a package's own name.
            Language::Script | Language::Ruby | Language::Kotlin | Language::C => Value::Unknown,
            Language::Go | Language::Python if wanted == Wanted::Value => Value::Unknown,
            Language::Java | Language::CSharp | Language::Php
                if !matches!(wanted, Wanted::Function(_)) =>
            {
                Value::Package(name.into()).or_unknown(is_unsure)
            }
            _ => Value::External.or_unknown(is_unsure),
        }
    }

    /// The declarations of `name` in one scope that `wanted` allows.
    pub(super) fn declared(&self, place: Place, name: &str, wanted: Wanted) -> Vec<Symbol> {
        let all =
            self.scope(place).declarations.iter().map(|&index| Symbol { file: place.file, index });
        self.narrow(all.filter(|&it| self.name(it) == name).collect(), wanted)
    }

    pub(super) fn narrow(&self, mut found: Vec<Symbol>, wanted: Wanted) -> Vec<Symbol> {
        use DeclarationKind::{Alias, Export, Function, Import, Type, Value};
        let Some(language) = found.first().map(|it| self.facts(it.file).language) else {
            return found;
        };
        let fits = |it: &Symbol| match (wanted, self.declaration(*it).kind) {
            (Wanted::Any, _)
            | (_, Import | Export)
            | (Wanted::Type, Type | Alias)
            | (Wanted::Value, Value) => true,
            (Wanted::Function(count), Function) => {
                !language.has_overloads() || self.takes(*it, count)
            }
            (Wanted::Value, Function) => language.is_structural(),
            (Wanted::Function(_), Value) => language.is_structural(),
            (Wanted::Value, Type) => language == Language::Java,
            _ => false,
        };
        // These keep kinds of names apart, so that a name of another kind hides nothing.
        let is_apart =
            language == Language::Java || (wanted == Wanted::Type && language.declares_in_order());
        if is_apart || found.iter().any(fits) {
            found.retain(fits);
        }
        found
    }

    pub(super) fn takes(&self, symbol: Symbol, count: Option<u8>) -> bool {
        let (fewest, most) = self.declaration(symbol).arity;
        // In C only the prototype has the defaults, and empty brackets take anything.
        let is_c = self.facts(symbol.file).language == Language::C;
        count
            .is_none_or(|count| (count <= most || (is_c && most == 0)) && (fewest <= count || is_c))
    }

    /// Goes on from imports to what they import.
    pub(super) fn follow(&self, found: Vec<Symbol>, wanted: Wanted) -> Value {
        let (mut all, several) = (Vec::new(), found.len() > 1);
        for symbol in found {
            let declaration = self.declaration(symbol);
            match declaration.kind {
                DeclarationKind::Import | DeclarationKind::Export => {
                    match self.resolve(symbol.file, declaration.value, wanted) {
                        Value::Declared(more) => all.extend(more.iter().copied()),
                        module @ (Value::Module(_) | Value::Package(_)) => return module,
                        other if !several => return other,
                        _ => return Value::Unknown,
                    }
                }
                _ => all.push(symbol),
            }
        }
        Value::Declared(all.into())
    }

    /// `None` if the module has no such name.
    pub(super) fn in_module(&self, module: Place, name: &'a str, wanted: Wanted) -> Option<Value> {
        self.once(&self.in_modules, (module, name, wanted), None, || {
            let mut found = self.declared(module, name, wanted);
            found.retain(|&it| !self.declaration(it).is_private);
            // `from . import kiln` in a package means its submodule.
            let submodule = || self.submodule(module, name);
            if found.is_empty() {
                return submodule().or_else(|| self.in_wildcards(module, name, wanted));
            }
            Some(match self.follow(found, wanted) {
                Value::Unknown => submodule().unwrap_or(Value::Unknown),
                found => found,
            })
        })
    }

    fn in_wildcards(&self, place: Place, name: &'a str, wanted: Wanted) -> Option<Value> {
        let mut is_unsure = false;
        for &wildcard in &self.scope(place).wildcards {
            let found = match self.resolve(place.file, wildcard, Wanted::Any) {
                Value::Module(module) => self.in_module(module, name, wanted),
                Value::Unknown => Some(Value::Unknown),
                of => Some(self.member(&of, name, wanted, place.file))
                    .filter(|it| matches!(it, Value::Declared(_))),
            };
            match found {
                Some(Value::Unknown) => is_unsure = true,
                Some(found) => return Some(found),
                None => {}
            }
        }
        is_unsure.then_some(Value::Unknown)
    }

    /// The top-level declarations of `name` in a package, as the file `from` sees them.
    pub(super) fn in_package(
        &self,
        package: Rc<str>,
        name: &'a str,
        wanted: Wanted,
        from: usize,
    ) -> Vec<Symbol> {
        let language = self.facts(from).language;
        let mut found = self.once(&self.in_packages, (package.clone(), name), Vec::new(), || {
            let files = match language {
                Language::Go => self.source.having(name, Some(self.layout.in_folder(&package))),
                Language::Java => self.layout.with_stem(name).to_vec(),
                _ => self.source.having(name, None),
            };
            let is_inside = |&file: &usize| {
                self.source
                    .file(file)
                    .is_some_and(|it| language == Language::Go || *it.facts.package == *package)
            };
            let all = files
                .into_iter()
                .filter(is_inside)
                .flat_map(|file| self.declared(Place { file, scope: TOP }, name, Wanted::Any));
            all.filter(|&it| self.declaration(it).kind != DeclarationKind::Import).collect()
        });
        let is_jvm = |it: Language| matches!(it, Language::Java | Language::Kotlin);
        found.retain(|&it| {
            let (path, other) = (&self.source.paths()[it.file], self.facts(it.file).language);
            let is_header = path.rsplit('.').next().is_some_and(|it| it.starts_with('h'));
            (other == language || (is_jvm(other) && is_jvm(language)))
                && (is_header || !self.declaration(it).is_private)
        });
        self.narrow(found, wanted)
    }

    /// A member of a module, a package, a type or a value.
    pub(super) fn member(&self, of: &Value, name: &'a str, wanted: Wanted, from: usize) -> Value {
        match of {
            Value::Module(module) => self.in_module(*module, name, wanted).unwrap_or_else(|| {
                let default = self.facts(module.file).default;
                if default == UNKNOWN {
                    Value::Unknown
                } else {
                    self.deeper(Value::Unknown, || {
                        self.member(&self.value(module.file, default), name, wanted, from)
                    })
                }
            }),
            Value::Package(folder) if self.facts(from).language == Language::Python => {
                self.python_at(&format!("{folder}/{name}")).unwrap_or(Value::Unknown)
            }
            Value::Package(package) => match self.in_package(package.clone(), name, wanted, from) {
                found if !found.is_empty() => self.follow(found, wanted),
                _ if matches!(self.facts(from).language, Language::Go | Language::C) => {
                    Value::Unknown
                }
                _ if package.is_empty() => Value::Package(name.into()),
                _ if matches!(wanted, Wanted::Function(_)) => Value::ForeignMember,
                _ => Value::Package(format!("{package}.{name}").into()),
            },
            Value::Declared(_) => match self.instance_of(of.clone()) {
                Value::Instance(place) if self.scope(place).kind == ScopeKind::Module => {
                    self.member(&Value::Module(place), name, wanted, from)
                }
                instance => self.member(&instance, name, wanted, from),
            },
            Value::Instance(place) => self.in_type(*place, name, wanted),
            // In Rust a trait of this project may be what gives a foreign type its function.
            Value::External
                if self.facts(from).language == Language::Rust
                    && matches!(wanted, Wanted::Function(_)) =>
            {
                Value::ForeignMember
            }
            Value::External => Value::External,
            Value::Builtin if !self.facts(from).language.has_extensions() => Value::External,
            Value::Builtin | Value::Foreign | Value::List(_) => Value::ForeignMember,
            Value::Unknown | Value::Null | Value::ForeignMember | Value::Tuple(_) => Value::Unknown,
        }
    }
}

impl Value {
    fn or_unknown(self, is_unsure: bool) -> Value {
        if is_unsure && !matches!(self, Value::Module(_)) { Value::Unknown } else { self }
    }
}

pub(super) fn folder(path: &str) -> &str {
    path.rsplit_once('/').map_or("", |it| it.0)
}
