//! Finds a member of a value, a type, a module or a package.

use super::value::{ForeignMember, Found, Instance, Values};
use super::{Resolver, ScopeRef, Sought, Symbol, Value};
use crate::symbols::find_word;
use crate::symbols::layout::folder;
use crate::symbols::rules::{Packages, Typing};
use crate::syntax::facts::{
    ByteRange, DeclarationKind, Expression, ExpressionId, ScopeKind, UNKNOWN, Wanted,
};
use crate::text::is_among;

/// What a member is taken from.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Side {
    Instance,
    Type,
}

impl<'a> Resolver<'a> {
    pub(super) fn member(&self, of: &Value, sought: Sought<'a>) -> Value {
        self.deeper(Value::Unknown, || match of {
            Value::Module(module) => self.in_module(*module, sought).unwrap_or_else(|| match self
                .facts(module.file)
                .default_export
            {
                UNKNOWN => self.passed_on_from_outside(*module, sought),
                default => self.member(&self.value(module.file, default), sought),
            }),
            Value::Package(package) => self.member_of_package(package, sought),
            Value::Declared(found) => self.member_of_declared(found, sought),
            _ if self.is_generated(of, sought.name) => self.universal_member(of, sought),
            Value::Instance(instance) => self
                .in_type(instance, sought, Side::Instance)
                .or_else(|| self.missing_member(of, sought)),
            Value::Parameter(parameter) => match self.member(&self.content(*parameter), sought) {
                Value::Declared(found) => {
                    Found { receiver: of.clone(), ..Found::clone(&found) }.into()
                }
                Value::Unknown => self.universal_member(of, sought),
                other => other,
            },
            Value::Either(all) => self.any_member(all.iter().map(|one| self.member(one, sought))),
            Value::Both(parts) => self.member_of_both(parts, sought),
            Value::Outside(name) if let Some(package) = self.in_namespace(name, sought) => package,
            Value::Outside(name) => {
                let instance = self.instance_of(sought.from, of.clone());
                self.extension_member(&instance, sought)
                    .or_else(|| Value::Outside(name.member(sought.name).into()))
            }
            Value::Tuple(parts) if let Ok(position) = sought.name.parse() => parts.at(position),
            Value::Foreign(foreign) if self.is_reopened(&foreign.name.path, sought.from) => {
                Value::Unknown
            }
            Value::Foreign(_) | Value::Tuple(_) => {
                self.extension_member(of, sought).or_else(|| self.foreign_member(of, sought))
            }
            Value::Unknown | Value::Null | Value::ForeignMember(_) => Value::Unknown,
        })
    }

    /// Whether the project may add members to the outside type `name` by declaring it again.
    fn is_reopened(&self, name: &str, from: usize) -> bool {
        let rules = self.rules(from);
        rules.reopens_types
            && rules.typing == Typing::Dynamic
            && self.may_be_declared(Sought { name, wanted: Wanted::Type, from })
    }

    /// A name that a module lacks is of the outside module whose names it passes on, if there is just one.
    fn passed_on_from_outside(&self, module: ScopeRef, sought: Sought<'a>) -> Value {
        let outside = |&wildcard: &u32| match self.resolve(module.file, wildcard, Wanted::Type) {
            Value::Outside(name) => Some(name),
            _ => None,
        };
        match &self.scope(module).wildcards.iter().filter_map(outside).collect::<Vec<_>>()[..] {
            // A name that is written in the file may be declared in a way that was not understood.
            [only] if !self.may_be_declared_in(module.file, sought.name) => {
                Value::Outside(only.member(sought.name).into())
            }
            _ => Value::Unknown,
        }
    }

    fn may_be_declared_in(&self, file: usize, name: &str) -> bool {
        let read = self.file(file);
        let is_explained = |&at: &ByteRange| {
            read.facts.references_at(at).next().is_some()
                || read.facts.text_around(at.start).is_some()
        };
        !find_word(&read.text, name, false).iter().all(is_explained)
    }

    /// As `member`, but with no search for extensions of what is not sought, which every bare name would start.
    pub(super) fn member_for_bare_name(&self, of: &Value, sought: Sought<'a>) -> Value {
        match of {
            Value::Instance(instance)
                if sought.wanted == Wanted::Type || !self.rules(sought.from).has_extensions =>
            {
                self.in_type(instance, sought, Side::Instance)
            }
            _ if sought.wanted == Wanted::Type => Value::Unknown,
            _ => self.member(of, sought),
        }
    }

    /// The member of `of` that is named like the expression `variable`, or else that.
    pub(super) fn key_or_variable(
        &self,
        file: usize,
        of: &Value,
        variable: u32,
        is_label: bool,
    ) -> Value {
        let Expression::Name { name, .. } = self.facts(file).expression(variable) else {
            return Value::Unknown;
        };
        let member = self.member(
            of,
            Sought { name: self.text_of(file, name), wanted: Wanted::Value, from: file },
        );
        let variable = || self.resolve(file, variable, Wanted::Value);
        match self.as_foreign(of) {
            _ if matches!(member, Value::Declared(_)) => member,
            Some(collection) if collection.name.module.is_empty() => variable(),
            // It may be an enumeration that has the name too.
            None if is_label && !of.is_known() => {
                self.doubt();
                variable()
            }
            Some(_) if is_label => member,
            // An outside type is a struct, unless the key is a constant.
            Some(_) if !matches!(variable(), Value::Declared(found) if !self.is_local(found.symbols[0]) && self.fits(found.symbols[0], Wanted::Value)) => {
                member
            }
            _ if is_label => variable(),
            _ => Value::Unknown,
        }
    }

    fn foreign_member(&self, of: &Value, sought: Sought) -> Value {
        let member = ForeignMember {
            of: of.clone(),
            name: sought.name.to_owned(),
            type_arguments: Values::default(),
            from: sought.from,
        };
        Value::ForeignMember(member.into())
    }

    /// One that the standard library gives to any value.
    fn universal_member(&self, of: &Value, sought: Sought) -> Value {
        let library = &self.rules(sought.from).library;
        if self.is_universal(sought.from, sought.name) || is_among(sought.name, library.protocol) {
            self.foreign_member(of, sought)
        } else {
            Value::Unknown
        }
    }

    fn member_of_package(&self, package: &str, sought: Sought<'a>) -> Value {
        if let Some(path) = self.above_own_package(package, sought) {
            return Value::Package(path.into());
        }
        let mut found = self.in_package(package, sought);
        if found.is_empty() && self.rules(sought.from).packages == Packages::ByPath {
            found = self.in_package_ending(package, sought);
        }
        match self.rules(sought.from).packages {
            _ if !found.is_empty() => self.follow(found, sought.wanted),
            Packages::None => self.submodule(package, sought).unwrap_or_default(),
            Packages::ByFolder => Value::Unknown,
            Packages::ByPath if package.is_empty() => Value::Package(sought.name.into()),
            Packages::ByPath if sought.wanted == Wanted::Function => {
                match self.outside_package(sought.from, package) {
                    // A function of a package that is the project's own has been missed.
                    Value::Outside(_) if self.has_namespace(sought.from, package, sought.name) => {
                        Value::Unknown
                    }
                    outside => self.member(&outside, sought),
                }
            }
            Packages::ByPath => Value::Package(format!("{package}.{}", sought.name).into()),
        }
    }

    fn member_of_declared(&self, found: &Found, sought: Sought<'a>) -> Value {
        let insides = found
            .symbols
            .iter()
            .filter(|&&symbol| self.declaration(symbol).kind == DeclarationKind::Type)
            .filter_map(|&symbol| self.inside(symbol));
        let mut modules = insides.filter(|&inside| self.scope(inside).kind == ScopeKind::Module);
        if let Some(member) = modules.find_map(|module| self.in_module(module, sought)) {
            return member;
        }
        let symbols = found.symbols.iter().copied().filter(|&symbol| {
            self.inside(symbol).is_none_or(|inside| self.scope(inside).kind != ScopeKind::Module)
        });
        match self
            .instance_of(sought.from, Found { symbols: symbols.collect(), ..found.clone() }.into())
        {
            Value::Instance(instance) => {
                let of = Value::Instance(instance.clone());
                let in_companion =
                    self.in_wildcards(instance.scope, sought, None).unwrap_or_default();
                in_companion
                    .or_else(|| self.in_type(&instance, sought, Side::Type))
                    .or_else(|| self.missing_member(&of, sought))
            }
            Value::Declared(_) => Value::Unknown,
            other => self.member(&other, sought),
        }
    }

    /// An alternative that lacks the member has been ruled out by a test, or the code is wrong.
    pub(super) fn any_member(&self, members: impl IntoIterator<Item = Value>) -> Value {
        let (mut all, mut foreign) = (Found::default(), Value::Unknown);
        for member in members {
            match member {
                Value::Declared(found) => {
                    all.symbols.extend(
                        found
                            .symbols
                            .iter()
                            .filter(|symbol| !all.symbols.contains(symbol))
                            .collect::<Vec<_>>(),
                    );
                    all.bindings = all.bindings.or(&found.bindings);
                    all.is_aliased |= found.is_aliased;
                }
                Value::Unknown => self.doubt(),
                other => foreign = other,
            }
        }
        Value::from(all).or_else(|| foreign)
    }

    fn member_of_both(&self, parts: &[Value], sought: Sought<'a>) -> Value {
        let (mut foreign, mut extension, mut has_unknown) = (Value::Unknown, Value::Unknown, false);
        let mut members = parts.iter().map(|part| self.member(part, sought));
        while let Some(member) = members.next() {
            match member {
                Value::Declared(found)
                    if self
                        .extended(found.symbols[0])
                        .is_some_and(|of| matches!(of, Value::Foreign(_))) =>
                {
                    extension = extension.or_else(|| Value::Declared(found));
                }
                // `Pick` and `Omit` stand for their whole type, so a later shape may be the one meant.
                found @ Value::Declared(_) if self.rules(sought.from).typing == Typing::ByShape => {
                    let later: Vec<Value> =
                        members.filter(|later| matches!(later, Value::Declared(_))).collect();
                    return if later.is_empty() {
                        found
                    } else {
                        self.any_member([vec![found], later].concat())
                    };
                }
                found @ Value::Declared(_) => return found,
                Value::Unknown => has_unknown = true,
                other => foreign = other,
            }
        }
        // An outside type may have the member itself, which comes before any extension.
        if has_unknown || (foreign.is_known() && extension.is_known()) {
            return Value::Unknown;
        }
        extension.or_else(|| foreign)
    }

    /// A member that neither the type of `of` nor a base of it in the project has.
    fn missing_member(&self, of: &Value, sought: Sought<'a>) -> Value {
        let Value::Instance(instance) = of else { return Value::Unknown };
        let (lineage, file) = (self.lineage(instance.scope), instance.scope.file);
        // It may be declared under the type's path, without the type around it.
        let path = self
            .scope(instance.scope)
            .path
            .filter(|_| self.rules(file).reopens_types && sought.wanted != Wanted::Function);
        let beside = path.map_or(Value::Unknown, |path| {
            self.follow(self.in_package(self.text_of(file, path), sought), sought.wanted)
        });
        beside.or_else(|| self.extension_member(of, sought)).or_else(|| {
            let inherited = self.as_foreign(of).filter(|_| !lineage.has_unknown);
            // In a dynamic language a subclass may be what has it.
            let is_sure = self.rules(sought.from).typing != Typing::Dynamic
                && !self.may_be_of_any_base(sought);
            inherited.filter(|_| is_sure).map_or_else(
                || self.universal_member(of, sought),
                |base| self.foreign_member(&Value::Foreign(base), sought),
            )
        })
    }

    /// Whether an outside base says nothing of what the library's member gives. A trait such as `From` is a base too.
    fn may_be_of_any_base(&self, sought: Sought) -> bool {
        let rules = self.rules(sought.from);
        rules.extension_keyword.is_some()
            && rules.library.methods.iter().any(|(names, _)| is_among(sought.name, names))
    }

    /// A type that the extension around `of` declares, if `of` is `Self`. It is there whatever type that stands for.
    pub(super) fn type_of_own_extension(&self, of: ExpressionId, sought: Sought) -> Option<Value> {
        let (file, facts) = (sought.from, self.facts(sought.from));
        let (Expression::This(scope), Wanted::Type) = (facts.expression(of), sought.wanted) else {
            return None;
        };
        let scope = facts
            .outwards(scope)
            .find(|&scope| matches!(facts.scope(scope).kind, ScopeKind::Extension(_)))?;
        let own = self.declared(ScopeRef { file, scope }, sought.name);
        let types = own.iter().filter(|&symbol| self.declaration(symbol).kind.is_type());
        Some(self.follow(types.collect(), sought.wanted))
            .filter(|found| matches!(found, Value::Declared(_)))
    }

    /// The nearest declarations of a member in a type and its bases. Overloads come from all of them.
    fn in_type(&self, instance: &Instance, sought: Sought<'a>, side: Side) -> Value {
        let rules = self.rules(sought.from);
        let field = rules.field_mark.and_then(|mark| sought.name.strip_prefix(mark));
        let sought = Sought { name: field.unwrap_or(sought.name), ..sought };
        let names = std::iter::once(sought.name.to_owned())
            .chain(std::iter::once_with(|| (rules.other_members)(sought.name)).flatten());
        let is_on_side = |symbol: Symbol| {
            let declaration = self.declaration(symbol);
            self.rules(symbol.file).has_overloads
                || declaration.kind.is_type()
                || declaration.is_static == (side == Side::Type)
        };
        // Where a bare name can be a member, a base's private field must not hide what is further out.
        let is_of_other_base = |symbol: Symbol| {
            rules.has_overloads
                && self.declaration(symbol).kind == DeclarationKind::Variable
                && symbol.file != sought.from
                && self.owner(symbol).is_some_and(|owner| !self.is_same_type(owner, instance.scope))
        };
        // From another language, the name of a private field means its accessors.
        let is_open = |symbol: Symbol| {
            let declaration = self.declaration(symbol);
            let is_of_class_alone =
                rules.runs_class_bodies && declaration.is_static && declaration.kind.is_callable();
            let is_hidden = declaration.is_private
                && (!std::ptr::eq(self.rules(symbol.file), rules) || is_of_other_base(symbol));
            let is_unexported = rules.exports_by_case
                && !sought.name.starts_with(char::is_uppercase)
                && folder(self.source.path(symbol.file)) != folder(self.source.path(sought.from));
            let is_on_other_side = is_of_class_alone && side == Side::Instance;
            let is_named_otherwise = match field {
                Some(_) => declaration.kind != DeclarationKind::Variable,
                None => self.is_marked_field(symbol),
            };
            !(is_hidden
                || is_unexported
                || is_on_other_side
                || is_named_otherwise
                || self.is_local_to_class_body(symbol))
        };
        for name in names {
            let is_accessed = |symbol: Symbol| {
                self.declaration(symbol).has_accessors
                    || (self.declaration(symbol).kind.is_callable()
                        && sought.wanted == Wanted::Value)
            };
            let fits = |symbol: Symbol| {
                if name == sought.name {
                    self.fits(symbol, sought.wanted) && is_open(symbol)
                } else {
                    is_accessed(symbol)
                }
            };
            // A member of another kind, or of the other side, counts only if there is no better.
            let is_tolerable = |symbol: Symbol| {
                name == sought.name
                    && is_open(symbol)
                    && !self.narrow(vec![symbol], sought.wanted).is_empty()
            };
            let found = self
                .inherited(instance, &name, sought, &|symbol| fits(symbol) && is_on_side(symbol))
                .or_else(|| {
                    self.inherited(instance, &name, sought, &|symbol| {
                        fits(symbol) || is_tolerable(symbol)
                    })
                });
            if let Some(found) = found {
                return self.with_links_followed(
                    if side == Side::Type {
                        self.with_extended(found, instance, sought)
                    } else {
                        found
                    },
                    if name == sought.name { sought.wanted } else { Wanted::Any },
                );
            }
        }
        Value::Unknown
    }

    fn with_links_followed(&self, found: Found, wanted: Wanted) -> Value {
        match self.follow(found.symbols, wanted) {
            Value::Declared(followed) => Found {
                symbols: followed.symbols.clone(),
                is_aliased: followed.is_aliased,
                ..found
            }
            .into(),
            other => other,
        }
    }

    pub(super) fn inherited(
        &self,
        instance: &Instance,
        name: &str,
        sought: Sought,
        is_wanted: &dyn Fn(Symbol) -> bool,
    ) -> Option<Found> {
        let own = |scope| {
            self.own_members(scope, name)
                .iter()
                .copied()
                .filter(|&symbol| is_wanted(symbol))
                .collect::<Vec<_>>()
        };
        let mut found = Found {
            symbols: own(instance.scope),
            receiver: Value::Instance(instance.clone()),
            bindings: instance.bindings.clone(),
            is_aliased: false,
        };
        let may_overload = |found: &Found| {
            found.symbols.iter().all(|&symbol| {
                self.rules(symbol.file).has_overloads
                    && self.declaration(symbol).kind == DeclarationKind::Function
            })
        };
        // The bases are resolved only if they are needed, as their names may be among the members.
        if may_overload(&found) {
            for ancestor in &self.lineage(instance.scope).ancestors {
                let mut more = own(ancestor.scope);
                more.retain(|&base| {
                    !found.symbols.iter().any(|&below| self.has_same_parameters(below, base))
                });
                if !more.is_empty() {
                    found.symbols.extend(more);
                    found.bindings =
                        found.bindings.and(&ancestor.substitute(&instance.bindings).bindings);
                }
                if !may_overload(&found) {
                    break;
                }
            }
        }
        found.bindings = self.with_extension_bindings(&found);
        // A trait's method gives way to one of the type itself.
        let is_own = |&symbol: &Symbol| {
            !matches!(self.scope(self.home(symbol)).kind, ScopeKind::Extension(_))
                || self.scope(self.home(symbol)).bases.is_empty()
        };
        if !self.rules(sought.from).has_overloads && found.symbols.iter().any(is_own) {
            // In another file, that may be private.
            if !found.symbols.iter().all(is_own)
                && found.symbols.iter().all(|symbol| symbol.file != sought.from)
            {
                self.doubt();
            }
            found.symbols.retain(is_own);
        }
        Some(found).filter(|found| !found.symbols.is_empty())
    }

    /// The member `name` of the type `owner`, its own or inherited.
    pub fn member_of(&self, owner: Symbol, name: &str) -> Vec<Symbol> {
        let Value::Instance(instance) = self.instance_of(owner.file, Value::declared(vec![owner]))
        else {
            return Vec::new();
        };
        let sought = Sought { name, wanted: Wanted::Any, from: owner.file };
        let found = self
            .inherited(&instance, name, sought, &|_| true)
            .map(|found| self.with_links_followed(found, Wanted::Any));
        if let Some(Value::Declared(found)) = found { found.symbols.clone() } else { Vec::new() }
    }
}
