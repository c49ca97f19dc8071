//! Whether a value of one type may stand for another: by its bases, or by the members that it has.

use super::hierarchy::Lineage;
use super::{Certainty, Resolver, ScopeRef, Symbol};
use crate::symbols::rules::Typing;
use crate::syntax::facts::{ScopeKind, UNKNOWN};

impl Resolver<'_> {
    pub(super) fn is_subtype(&self, below: ScopeRef, above: ScopeRef) -> Certainty {
        self.once(&self.memos.subtypes, (below, above), Certainty::No, || {
            let (typing, kinds) =
                (self.rules(below.file).typing, [below, above].map(|scope| self.scope(scope).kind));
            let is_shape = kinds[1] == ScopeKind::Interface
                || (typing == Typing::ByShape && kinds[1] == ScopeKind::Object);
            let has_unknown = self.lineage(below).has_unknown;
            match typing {
                Typing::ByShape if self.is_spread_into_other(below, above) => Certainty::Maybe,
                _ if self.inherits(below, above) => Certainty::Yes,
                // An outside type such as `Record<keyof T, U>` may have the keys of any other.
                Typing::ByShape
                    if kinds[0] == ScopeKind::Object
                        && !self.lineage(below).foreign.is_empty()
                        && kinds[1] != ScopeKind::Object =>
                {
                    Certainty::Maybe
                }
                Typing::ByMethods if is_shape => self.has_methods_of(below, above),
                Typing::ByShape | Typing::Dynamic
                    if is_shape && self.has_shape_of(below, above) =>
                {
                    Certainty::Maybe
                }
                Typing::ByShape
                    if is_shape
                        && (self.is_part_of(below, above) || self.has_most_of(below, above)) =>
                {
                    Certainty::Maybe
                }
                _ if has_unknown && kinds[1] != ScopeKind::Object => Certainty::Maybe,
                _ => Certainty::No,
            }
        })
    }

    /// Whether the type `below` is surely a subtype of `above`.
    pub fn implements(&self, below: Symbol, above: Symbol) -> bool {
        self.inside(below)
            .zip(self.inside(above))
            .is_some_and(|(below, above)| self.is_subtype(below, above) == Certainty::Yes)
    }

    /// Whether `member` is of a type that others can have without naming it.
    pub fn is_of_shape(&self, member: Symbol) -> bool {
        let is_shape =
            |owner| matches!(self.scope(owner).kind, ScopeKind::Interface | ScopeKind::Object);
        self.rules(member.file).typing != Typing::Nominal
            && self.owner(member).is_some_and(is_shape)
    }

    /// The bases of the literal at `scope` that its place calls for, without what is spread into it.
    fn expected_lineage(&self, scope: ScopeRef) -> Lineage {
        let mut lineage = Lineage::default();
        if let Some(&place) = self.scope(scope).bases.first().filter(|&&place| place != UNKNOWN) {
            self.add_base(&mut lineage, &self.apart(|| self.value(scope.file, place)).value);
        }
        lineage
    }

    /// Whether an `above` is only spread into the literal `below`, whose keys may be those of an outside type.
    fn is_spread_into_other(&self, below: ScopeRef, above: ScopeRef) -> bool {
        if self.scope(below).kind != ScopeKind::Object || !self.inherits(below, above) {
            return false;
        }
        let expected = self.expected_lineage(below);
        (expected.has_unknown || !expected.foreign.is_empty())
            && !expected.ancestors.iter().any(|base| self.is_same_type(base.scope, above))
    }

    /// The type at `scope` and its bases.
    pub(super) fn with_ancestors(&self, scope: ScopeRef) -> Vec<ScopeRef> {
        [scope]
            .into_iter()
            .chain(self.lineage(scope).ancestors.iter().map(|ancestor| ancestor.scope))
            .collect()
    }

    /// What is written in the body of a type or of a base of it, and that a value of it must have.
    pub(super) fn required_members(&self, scope: ScopeRef) -> Vec<Symbol> {
        let in_body = |scope: ScopeRef| {
            let (all, range) = (&self.facts(scope.file).declarations, self.scope(scope).range);
            let first = self.scope(scope).owner.unwrap_or(0);
            let inside = (first..)
                .zip(&all[first as usize..])
                .skip_while(move |(_, declaration)| declaration.scope != scope.scope);
            let own = inside
                .take_while(move |(_, declaration)| range.holds(declaration.whole))
                .filter(move |(_, declaration)| {
                    declaration.scope == scope.scope && !declaration.is_optional
                });
            own.map(move |(index, _)| Symbol { file: scope.file, index })
        };
        let all = self.with_ancestors(scope).into_iter().flat_map(in_body);
        all.filter(|&member| {
            !self.name(member).is_empty() && !self.declaration(member).kind.is_link()
        })
        .collect()
    }

    fn has_shape_of(&self, below: ScopeRef, above: ScopeRef) -> bool {
        let types = self.with_ancestors(below);
        let has = |member: Symbol| {
            types.iter().any(|&scope| !self.own_members(scope, self.key(member)).is_empty())
        };
        self.lineage(below).has_unknown || self.required_members(above).into_iter().all(has)
    }

    /// Whether `below` has most of what `above` requires, so that it may be spread into one beside the rest.
    fn has_most_of(&self, below: ScopeRef, above: ScopeRef) -> bool {
        let (required, types) = (self.required_members(above), self.with_ancestors(below));
        // A spread copies no methods.
        let is_field = |&own: &Symbol| !self.declaration(own).kind.is_callable();
        let has = |&&member: &&Symbol| {
            types
                .iter()
                .any(|&scope| self.own_members(scope, self.key(member)).iter().any(is_field))
        };
        // Unrelated types often share a name or two.
        let shared = required.iter().filter(has).count();
        shared > 2 && shared * 2 > required.len()
    }

    /// Whether `below` has no name and only members of `above`, so that it may be merged into one.
    fn is_part_of(&self, below: ScopeRef, above: ScopeRef) -> bool {
        let is_unnamed = |&scope: &ScopeRef| {
            self.owner_of_scope(scope).is_none_or(|own| self.name(own).is_empty())
        };
        if !self.with_ancestors(below).iter().all(is_unnamed) {
            return false;
        }
        let (members, types) = (self.required_members(below), self.with_ancestors(above));
        let is_shared = |&member: &Symbol| {
            types.iter().any(|&scope| !self.own_members(scope, self.key(member)).is_empty())
        };
        // One name alone says nothing.
        members.iter().any(|&member| self.key(member) != self.key(members[0]))
            && members.iter().all(is_shared)
    }

    fn has_methods_of(&self, below: ScopeRef, above: ScopeRef) -> Certainty {
        let types = self.with_ancestors(below);
        let has = |method: Symbol| {
            types.iter().any(|&scope| {
                self.own_members(scope, self.key(method))
                    .iter()
                    .any(|&own| self.has_same_signature(own, method))
            })
        };
        let is_open = |scope| {
            self.lineage(scope).has_unknown
                || self.lineage(scope).foreign.iter().any(|base| !base.name.module.is_empty())
        };
        match self.required_members(above).into_iter().all(has) {
            true if self.lineage(above).has_unknown => Certainty::Maybe,
            true => Certainty::Yes,
            false if is_open(below) => Certainty::Maybe,
            false => Certainty::No,
        }
    }
}
