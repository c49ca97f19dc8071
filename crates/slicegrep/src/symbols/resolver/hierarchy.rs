//! The bases of a type, and what overrides what.

use std::rc::Rc;

use super::value::{Foreign, Instance};
use super::{Certainty, Resolver, ScopeRef, Sought, Symbol, Value};
use crate::symbols::rules::Typing;
use crate::syntax::facts::{ByteRange, DeclarationKind, Expression, Reference, ScopeKind, Wanted};

/// Bounds a hierarchy that has a circle in it.
const MOST_ANCESTORS: usize = 200;

/// All bases of a type, in terms of its own type parameters.
#[derive(Default)]
pub(super) struct Lineage {
    /// In the order in which they are searched.
    pub ancestors: Vec<Instance>,
    /// Those from outside the project.
    pub foreign: Vec<Rc<Foreign>>,
    pub has_unknown: bool,
    /// For each ancestor, how many steps lead to it.
    depths: Vec<usize>,
}

impl<'a> Resolver<'a> {
    /// Every scope that can give the type at `scope` a base.
    fn parts(&self, scope: ScopeRef) -> Vec<ScopeRef> {
        let (rules, mut parts) = (self.rules(scope.file), vec![scope]);
        let Some(owner) = self.owner_of_scope(scope) else { return parts };
        let name = self.key(owner);
        if rules.reopens_types || rules.typing == Typing::ByShape {
            parts.extend(
                self.twins(owner)
                    .into_iter()
                    .filter(|&twin| twin != owner)
                    .filter_map(|twin| self.inside(twin)),
            );
        }
        let Some(keyword) = rules.extension_keyword else { return parts };
        let is_extended = |near: &str, word: std::ops::Range<usize>| {
            near[..word.start]
                .rsplit(['{', '}', ';'])
                .next()
                .is_some_and(|head| head.contains(keyword))
        };
        for file in self.sift(self.having(scope.file, name), name, is_extended) {
            let Some(read) = self.source.file(file) else { continue };
            for (id, block) in
                (0..).zip(&read.facts.scopes).filter(|(_, block)| !block.bases.is_empty())
            {
                if let ScopeKind::Extension(extended) = block.kind
                    && self.spelling(file, extended) == name
                    && matches!(self.value(file, extended), Value::Instance(of) if self.is_same_type(of.scope, scope))
                {
                    parts.push(ScopeRef { file, scope: id });
                }
            }
        }
        parts
    }

    /// The last name in the type `typed`.
    pub(super) fn spelling(&self, file: usize, typed: u32) -> &'a str {
        match self.facts(file).expression(typed) {
            Expression::Name { name, .. }
            | Expression::Member { name, .. }
            | Expression::Scoped { name, .. } => self.text_of(file, name),
            Expression::Generic { base: inner, .. } | Expression::Instance(inner) => {
                self.spelling(file, inner)
            }
            _ => "",
        }
    }

    /// A value of each direct base.
    pub(super) fn bases(&self, scope: ScopeRef) -> Vec<Value> {
        let of_part = |part: ScopeRef| {
            self.scope(part).bases.iter().map(move |&base| self.value(part.file, base))
        };
        self.parts(scope).into_iter().flat_map(of_part).collect()
    }

    pub(super) fn lineage(&self, scope: ScopeRef) -> Rc<Lineage> {
        let meanwhile = Lineage { has_unknown: true, ..Lineage::default() }.into();
        self.once(&self.memos.lineages, scope, meanwhile, || {
            let mut lineage = Lineage::default();
            self.apart(|| self.bases(scope))
                .value
                .iter()
                .for_each(|base| self.add_base(&mut lineage, base));
            let mut all: Vec<(usize, Instance)> =
                lineage.depths.drain(..).zip(lineage.ancestors.drain(..)).collect();
            // A base that several have comes behind them all.
            let mut seen = foldhash::HashSet::from_iter([scope]);
            all.reverse();
            all.retain(|(_, ancestor)| seen.insert(ancestor.scope));
            all.reverse();
            match self.rules(scope.file).typing {
                Typing::ByMethods => all.sort_by_key(|&(depth, _)| depth),
                _ => all.sort_by_key(|(_, ancestor)| {
                    self.scope(ancestor.scope).kind == ScopeKind::Interface
                }),
            }
            lineage.has_unknown |= all.len() > MOST_ANCESTORS;
            lineage.foreign.truncate(MOST_ANCESTORS);
            (lineage.depths, lineage.ancestors) = all.into_iter().take(MOST_ANCESTORS).unzip();
            lineage.into()
        })
    }

    pub(super) fn add_base(&self, lineage: &mut Lineage, base: &Value) {
        match base {
            Value::Instance(base) => {
                let above = self.lineage(base.scope);
                lineage.ancestors.push(base.clone());
                lineage.ancestors.extend(
                    above.ancestors.iter().map(|ancestor| ancestor.substitute(&base.bindings)),
                );
                lineage.depths.push(1);
                lineage.depths.extend(above.depths.iter().map(|depth| depth + 1));
                for foreign in &above.foreign {
                    self.add_base(
                        lineage,
                        &Value::Foreign(foreign.clone()).substitute(&base.bindings),
                    );
                }
                lineage.has_unknown |= above.has_unknown;
            }
            Value::Foreign(foreign) if lineage.foreign.contains(foreign) => {}
            Value::Foreign(foreign) => lineage.foreign.push(foreign.clone()),
            Value::Either(parts) | Value::Both(parts) => {
                parts.iter().for_each(|part| self.add_base(lineage, part))
            }
            Value::Null | Value::Declared(_) | Value::Tuple(_) => {}
            _ => lineage.has_unknown = true,
        }
    }

    /// `value` as one of an outside type: its own, or else a base, if possible one with arguments.
    pub(super) fn as_foreign(&self, value: &Value) -> Option<Rc<Foreign>> {
        match value {
            Value::Foreign(foreign) => Some(foreign.clone()),
            Value::Instance(instance) => {
                let lineage = self.lineage(instance.scope);
                let base = lineage
                    .foreign
                    .iter()
                    .find(|base| !base.arguments.is_empty())
                    .or(lineage.foreign.first())?;
                self.as_foreign(&Value::Foreign(base.clone()).substitute(&instance.bindings))
            }
            Value::Parameter(parameter) => {
                self.deeper(None, || self.as_foreign(&self.content(*parameter)))
            }
            Value::Both(parts) => parts.iter().find_map(|part| self.as_foreign(part)),
            _ => None,
        }
    }

    /// How many steps lead from the type `below` to its base `above`.
    pub(super) fn distance(&self, below: ScopeRef, above: ScopeRef) -> Option<usize> {
        if self.is_same_type(below, above) {
            return Some(0);
        }
        let lineage = self.lineage(below);
        lineage
            .ancestors
            .iter()
            .position(|ancestor| self.is_same_type(ancestor.scope, above))
            .map(|at| lineage.depths[at])
    }

    pub(super) fn inherits(&self, below: ScopeRef, above: ScopeRef) -> bool {
        self.distance(below, above).is_some()
    }

    /// The type of which `symbol` is a member. That of a foreign type's member is the `impl` itself.
    pub(super) fn owner(&self, symbol: Symbol) -> Option<ScopeRef> {
        let home = Some(self.home(symbol)).filter(|&home| self.scope(home).kind.has_members())?;
        match self.scope(home).kind {
            ScopeKind::Extension(_) if let Some(Value::Instance(owner)) = self.extended(symbol) => {
                Some(owner.scope)
            }
            _ => Some(home),
        }
    }

    /// The named type of which `symbol` is a member.
    pub fn owner_of(&self, symbol: Symbol) -> Option<Symbol> {
        self.owner_of_scope(self.owner(symbol)?)
    }

    /// The scope whose bases say what `member` implements: its `impl`, or else its type.
    pub(super) fn implementer(&self, member: Symbol) -> Option<ScopeRef> {
        let home = self.home(member);
        let is_exclusive = self.rules(member.file).extension_keyword.is_some()
            && !self.rules(member.file).has_overloads;
        if is_exclusive && self.is_member(member) { Some(home) } else { self.owner(member) }
    }

    /// Where types have no subtypes, only an interface's members can be.
    pub fn can_be_overridden(&self, member: Symbol) -> bool {
        let (Some(owner), rules) = (self.owner(member), self.rules(member.file)) else {
            return false;
        };
        let has_subtypes = rules.typing != Typing::ByMethods
            && (rules.extension_keyword.is_none() || rules.has_overloads);
        let declaration = self.declaration(member);
        self.scope(owner).kind == ScopeKind::Interface
            || (has_subtypes
                && !declaration.is_private
                && declaration.kind != DeclarationKind::Constructor)
    }

    /// Whether a use of `base` can reach `member`.
    pub fn overrides(&self, member: Symbol, base: Symbol) -> Certainty {
        let (Some(below), Some(above)) = (self.implementer(member), self.owner(base)) else {
            return Certainty::No;
        };
        let is_kin = self.file(member.file).family == self.file(base.file).family
            && self.key(member).eq_ignore_ascii_case(self.key(base));
        let suits = self.suits_as_override(member, base, above);
        if suits == Certainty::No || !is_kin || self.is_same_type(below, above) {
            return Certainty::No;
        }
        self.is_subtype(below, above).max(suits)
    }

    /// Whether `member` would override `base`, if its type were a subtype of `above`.
    fn suits_as_override(&self, member: Symbol, base: Symbol, above: ScopeRef) -> Certainty {
        let (own, other, rules) =
            (self.declaration(member), self.declaration(base), self.rules(member.file));
        let is_interface = self.scope(above).kind == ScopeKind::Interface;
        let are_functions =
            own.kind == DeclarationKind::Function && other.kind == DeclarationKind::Function;
        let is_sure = match rules.typing {
            _ if own.kind == DeclarationKind::Constructor
                || own.kind.is_link()
                || other.kind.is_link()
                || self.differ_by_mark(member, base) =>
            {
                false
            }
            Typing::ByMethods => {
                are_functions && is_interface && self.has_same_signature(member, base)
            }
            _ if are_functions && rules.has_overloads => {
                // C# can require a static member.
                let is_required = is_interface && other.is_static && other.is_forward;
                let is_open = own.is_static == is_required && !other.is_private;
                let is_same = is_open && self.has_same_parameters(member, base);
                if is_open && !is_same && self.may_have_same_parameters(member, base) {
                    return Certainty::Maybe;
                }
                is_same
            }
            // A class or an enumeration is itself a value with a shape.
            Typing::ByShape
                if own.is_static != other.is_static
                    && self.is_of_shape(if own.is_static { base } else { member }) =>
            {
                return Certainty::Maybe;
            }
            Typing::ByShape | Typing::Dynamic => {
                own.is_static == other.is_static
                    && (!rules.separates_members || own.kind == other.kind)
            }
            _ if rules.separates_members && own.kind.is_callable() != other.kind.is_callable() => {
                own.is_getter || other.is_getter
            }
            _ => {
                are_functions
                    || own.is_override
                    || (rules.overrides_fields && !own.is_static && !other.is_static)
                    || (is_interface && !(other.is_static && rules.has_overloads))
            }
        };
        if is_sure { Certainty::Yes } else { Certainty::No }
    }

    /// Whether `member` is in a type or an `impl` with a base outside the project, or one that was not found.
    pub fn has_unseen_base(&self, member: Symbol) -> bool {
        let lineage = self.implementer(member).map(|scope| self.lineage(scope));
        lineage.is_some_and(|lineage| lineage.has_unknown || !lineage.foreign.is_empty())
    }

    /// Those of `targets` that can override `found`, or be overridden by it. Any may, if it goes by shape.
    pub(super) fn may_be_related(&self, found: Symbol, targets: &super::Targets) -> Vec<Symbol> {
        let has_bases = |symbol: Symbol| {
            self.implementer(symbol).is_some_and(|scope| {
                !self.lineage(scope).ancestors.is_empty() || self.lineage(scope).has_unknown
            })
        };
        if self.is_of_shape(found) || has_bases(found) {
            return targets.symbols.clone();
        }
        targets
            .with_bases
            .get_or_init(|| {
                targets.symbols.iter().copied().filter(|&target| has_bases(target)).collect()
            })
            .clone()
    }

    /// The name of one method of the interface `symbol`, if a type can have it without naming it.
    pub fn implicit_method(&self, symbol: Symbol) -> Option<&'a str> {
        let inside = self.inside(symbol).filter(|&inside| {
            self.scope(inside).kind == ScopeKind::Interface
                && self.rules(symbol.file).typing == Typing::ByMethods
        })?;
        self.required_members(inside)
            .into_iter()
            .map(|method| self.name(method))
            .max_by_key(|name| name.len())
    }

    /// Whether `member` is added to a type that could not be found. Where class bodies run, so is a method in any block.
    pub fn is_stray(&self, member: Symbol) -> bool {
        let is_in_block = self.rules(member.file).runs_class_bodies
            && self.declaration(member).kind.is_callable()
            && self.is_local(member);
        is_in_block || self.extended(member).is_some_and(|extended| !extended.is_known())
    }

    /// The members of its name in the bases of the type of `member`.
    pub fn namesakes_above(&self, member: Symbol) -> Vec<Symbol> {
        let scope = self.implementer(member);
        scope.map_or_else(Vec::new, |scope| self.members_above(scope, self.key(member)))
    }

    pub(super) fn members_above(&self, scope: ScopeRef, name: &str) -> Vec<Symbol> {
        let lineage = self.lineage(scope);
        let own = |ancestor: &Instance| self.own_members(ancestor.scope, name).to_vec();
        lineage.ancestors.iter().flat_map(own).collect()
    }

    /// The type `symbol`, and its bases in the project.
    pub fn with_bases(&self, symbol: Symbol) -> Vec<Symbol> {
        let scopes = self.inside(symbol).into_iter().flat_map(|scope| self.with_ancestors(scope));
        scopes.filter_map(|scope| self.owner_of_scope(scope)).collect()
    }

    /// All declarations of the type `symbol`.
    pub fn twins(&self, symbol: Symbol) -> Vec<Symbol> {
        let (name, home) = (self.key(symbol), self.home(symbol));
        let mut twins =
            self.in_own_package(home, Sought { name, wanted: Wanted::Type, from: symbol.file });
        twins.extend(self.declared(home, name).iter());
        twins.retain(|&twin| self.is_same(twin, symbol));
        twins.sort_unstable();
        twins.dedup();
        twins
    }

    pub fn is_interface(&self, symbol: Symbol) -> bool {
        self.inside(symbol).is_some_and(|inside| self.scope(inside).kind == ScopeKind::Interface)
    }

    /// The type that names a base with `reference`.
    pub fn subtype_at(&self, file: usize, reference: &Reference) -> Option<Symbol> {
        let holds = |range: ByteRange| range.holds(reference.at);
        let scopes = &self.facts(file).scopes;
        let first = match self.facts(file).expression(reference.expression) {
            Expression::Name { scope, .. } => scope as usize,
            _ => 0,
        };
        let around = (first..scopes.len())
            .take_while(|&scope| first == 0 || scopes[scope].range.start <= reference.at.start);
        let scope = around
            .filter(|&scope| !scopes[scope].bases.is_empty() && holds(scopes[scope].range))
            .last()?;
        match self.this(ScopeRef { file, scope: scope as u32 }) {
            Value::Instance(instance) => self.owner_of_scope(instance.scope),
            _ => None,
        }
    }
}
