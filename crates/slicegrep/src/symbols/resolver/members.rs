//! Types: their members, their bases, and what overrides what.

use std::rc::Rc;

use super::names::folder;
use super::{Language, Place, Resolver, Symbol, Value, Verdict};
use crate::symbols::facts::{DeclarationKind, Expression, Index, Reference, ScopeKind, Wanted};

/// Bounds a hierarchy that has a circle in it.
const MOST_ANCESTORS: usize = 200;

impl<'a> Resolver<'a> {
    /// The value of `this` or `self` at `place`.
    pub(super) fn this(&self, place: Place) -> Value {
        let Place { file, scope } = place;
        match self.facts(file).outwards(scope).find(|it| it.1.kind.has_members()) {
            Some((_, around)) if let ScopeKind::Extension(typed) = around.kind => {
                self.instance(file, typed)
            }
            Some((scope, _)) => Value::Instance(Place { file, scope }),
            None => Value::Unknown,
        }
    }

    /// The type of which `symbol` is a member. That of a foreign type's member is the `impl` itself.
    pub(super) fn owner(&self, symbol: Symbol) -> Option<Place> {
        let home = Some(self.home(symbol)).filter(|&it| self.scope(it).kind.has_members())?;
        Some(if let Value::Instance(owner) = self.this(home) { owner } else { home })
    }

    pub(super) fn type_symbol(&self, place: Place) -> Option<Symbol> {
        self.scope(place).owner.map(|index| Symbol { file: place.file, index })
    }

    pub(super) fn is_same_type(&self, a: Place, b: Place) -> bool {
        a == b
            || self
                .type_symbol(a)
                .zip(self.type_symbol(b))
                .is_some_and(|(a, b)| self.deeper(false, || self.is_same(a, b)))
    }

    /// Every scope that gives `place` members: its own, its `impl`s, and where it is declared again.
    fn parts(&self, place: Place) -> Rc<[Place]> {
        let (language, Some(symbol)) = (self.facts(place.file).language, self.type_symbol(place))
        else {
            return [place].into();
        };
        self.once(&self.parts, place, [place].into(), || {
            let name = self.name(symbol);
            let files = match language {
                Language::Go => self.source.having(name, Some(self.layout.in_folder(folder(&self.source.paths()[place.file])))),
                _ if language == Language::Rust || language.reopens_types() => self.source.having(name, None),
                _ => vec![place.file],
            };
            let mut parts = vec![place];
            for (file, facts) in files.into_iter().filter_map(|it| Some((it, &self.source.file(it)?.facts))) {
                let is_part = |it: &Place| match self.scope(*it).kind {
                    ScopeKind::Extension(typed) if self.spelling(file, typed) != name => false,
ScopeKind::Extension(_) => matches!(self.this(*it), Value::Instance(of) if self.is_same_type(of, place)),
                    kind => kind.has_members() && *it != place && self.is_same_type(*it, place),
                };
                parts.extend((0..facts.scopes.len() as u32).map(|scope| Place { file, scope }).filter(is_part));
            }
            parts.into()
        })
    }

    /// The last name in the type `typed`.
    fn spelling(&self, file: usize, typed: Index) -> &'a str {
        match self.facts(file).expressions[typed as usize] {
            Expression::Name(name, _) | Expression::Member(_, name) => {
                name.of(&self.file(file).text)
            }
            Expression::Generic(base, _) => self.spelling(file, base),
            _ => "",
        }
    }

    pub(super) fn bases(&self, place: Place) -> Vec<Value> {
        let parts = self.parts(place);
        parts
            .iter()
            .flat_map(|part| self.scope(*part).bases.iter().map(|&it| self.instance(part.file, it)))
            .collect()
    }

    /// `place` and its bases, nearest first, and a value for each base that is not of this project.
    fn ancestors(&self, place: Place) -> (Vec<Place>, Vec<Value>) {
        let (mut found, mut others, mut at) = (vec![place], Vec::new(), 0);
        while at < found.len().min(MOST_ANCESTORS) {
            for base in self.bases(found[at]) {
                match base {
                    Value::Instance(base) if found.contains(&base) => {}
                    Value::Instance(base) => found.push(base),
                    other => others.push(other),
                }
            }
            at += 1;
        }
        (found, others)
    }

    pub(super) fn has_unseen_base(&self, place: Place) -> bool {
        !self.ancestors(place).1.is_empty()
    }

    /// Whether the type at `place` has a base that could not be found, or is itself such a one.
    pub(super) fn may_inherit(&self, place: Place) -> bool {
        !matches!(self.this(place), Value::Instance(this) if !self.ancestors(this).1.contains(&Value::Unknown))
    }

    fn own_members(&self, place: Place, name: &str, wanted: Wanted) -> Vec<Symbol> {
        let all = self
            .parts(place)
            .iter()
            .flat_map(|part| self.declared(*part, name, Wanted::Any))
            .collect();
        self.narrow(all, wanted)
    }

    pub(super) fn in_type(&self, place: Place, name: &str, wanted: Wanted) -> Value {
        // The bases are resolved only if the type itself lacks the name, as they may be among its members.
        let own = self.own_members(place, name, wanted);
        if !own.is_empty() {
            return self.follow(own, wanted);
        }
        let (mut ancestors, others) = self.ancestors(place);
        if self.facts(place.file).language != Language::Go {
            ancestors.sort_by_key(|it| self.scope(*it).kind == ScopeKind::Interface);
        }
        match ancestors
            .into_iter()
            .map(|it| self.own_members(it, name, wanted))
            .find(|it| !it.is_empty())
        {
            Some(found) => self.follow(found, wanted),
            None if others.is_empty()
                || others.contains(&Value::Unknown)
                || self.facts(place.file).language.has_extensions() =>
            {
                Value::Unknown
            }
            None => Value::ForeignMember,
        }
    }

    /// The member `name` of the type `owner`, its own or inherited.
    pub fn member_of(&self, owner: Symbol, name: &str) -> Vec<Symbol> {
        let Value::Instance(place) = self.instance_of(Value::Declared([owner].into())) else {
            return Vec::new();
        };
        match self.in_type(place, name, Wanted::Any) {
            Value::Declared(found) => found.to_vec(),
            _ => Vec::new(),
        }
    }

    /// The type of which `symbol` is a member.
    pub fn owner_of(&self, symbol: Symbol) -> Option<Symbol> {
        self.type_symbol(self.owner(symbol)?)
    }

    /// Whether a call of `base` can run `member`.
    pub fn overrides(&self, member: Symbol, base: Symbol) -> Verdict {
        let (Some(below), Some(above)) = (self.owner(member), self.owner(base)) else {
            return Verdict::Other;
        };
        let (language, arity) =
            (self.facts(member.file).language, |it| self.declaration(it).arity.1);
        let are_functions =
            [member, base].iter().all(|it| self.declaration(*it).kind == DeclarationKind::Function);
        let must_match = language.has_overloads() || language == Language::Go;
        if self.name(member) != self.name(base)
            || self.is_same_type(below, above)
            || (must_match && are_functions && arity(member) != arity(base))
        {
            return Verdict::Other;
        }
        // A Go type may have the method from one that it embeds, and that one need not fit the interface.
        match self.is_subtype(below, above) {
            _ if language == Language::Go
                && (!are_functions || self.scope(above).kind != ScopeKind::Interface) =>
            {
                Verdict::Other
            }
            Verdict::Other
                if language == Language::Go && self.scope(below).kind != ScopeKind::Interface =>
            {
                Verdict::Possible
            }
            verdict => verdict,
        }
    }

    fn is_subtype(&self, below: Place, above: Place) -> Verdict {
        let (ancestors, others) = self.ancestors(below);
        let language = self.facts(below.file).language;
        if ancestors.iter().any(|it| self.is_same_type(*it, above)) {
            return Verdict::Certain;
        }
        if language != self.facts(above.file).language && language.is_structural() {
            return Verdict::Other;
        }
        let has = |name: &&str| {
            ancestors.iter().any(|it| !self.own_members(*it, name, Wanted::Any).is_empty())
        };
        let may_fit = language.is_structural() && self.scope(above).kind == ScopeKind::Interface;
        match may_fit.then(|| self.method_names(above)) {
            Some(needed)
                if needed.iter().all(has)
                    && language == Language::Go
                    && others.is_empty()
                    && !self.has_unseen_base(above) =>
            {
                Verdict::Certain
            }
            Some(needed) if needed.iter().all(has) => Verdict::Possible,
            _ if others.contains(&Value::Unknown) => Verdict::Possible,
            _ => Verdict::Other,
        }
    }

    fn method_names(&self, place: Place) -> Vec<&'a str> {
        let all = self.ancestors(place).0.into_iter().flat_map(|it| {
            self.scope(it).declarations.iter().map(move |&index| Symbol { file: it.file, index })
        });
        all.filter(|it| self.declaration(*it).kind == DeclarationKind::Function)
            .map(|it| self.name(it))
            .filter(|it| !it.is_empty())
            .collect()
    }

    /// The types that fit the Go interface `symbol` without naming it, going by the names and the
    /// numbers of arguments of their methods.
    pub fn fitting(&self, symbol: Symbol) -> Vec<Symbol> {
        let is_interface = |it: &Place| self.scope(*it).kind == ScopeKind::Interface;
        let Some(interface) = self
            .inside(symbol)
            .filter(|it| is_interface(it) && self.facts(it.file).language == Language::Go)
        else {
            return Vec::new();
        };
        let Some(name) = self.method_names(interface).into_iter().max_by_key(|it| it.len()) else {
            return Vec::new();
        };
        let methods =
            self.source.having(name, None).into_iter().flat_map(|file| self.named(file, name));
        let bases = self.member_of(symbol, name);
        let methods = methods
            .filter(|&it| bases.iter().any(|base| self.overrides(it, *base) == Verdict::Certain));
        methods
            .filter_map(|it| self.owner(it).filter(|it| !is_interface(it)))
            .filter_map(|it| self.type_symbol(it))
            .collect()
    }

    /// The type that names a base with `reference`.
    pub fn subtype_at(&self, file: usize, reference: &Reference) -> Option<Symbol> {
        let facts = self.facts(file);
        let names_it = |&base: &u32| {
            base == reference.expression
                || matches!(facts.expressions[base as usize], Expression::Generic(name, _) if name == reference.expression)
        };
        let scope = facts.scopes.iter().position(|it| it.bases.iter().any(names_it))? as u32;
        match self.this(Place { file, scope }) {
            Value::Instance(place) => self.type_symbol(place),
            _ => None,
        }
    }
}
