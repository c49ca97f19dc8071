//! The members that must keep one name: those that override each other, however indirectly.

use foldhash::{HashMap, HashSet};

use super::{Occurrence, References, Subject};
use crate::symbols::rules::Typing;
use crate::symbols::{Certainty, Symbol, Verdict};

/// Joining members through a common subtype takes a search for each, so only so many are tried.
const MOST_SEARCHED: usize = 24;

pub(crate) struct Family {
    pub members: Vec<Symbol>,
    /// What a member may override or be converted to, though that could not be shown.
    pub doubtful: Vec<Symbol>,
    /// Unrelated methods of the name, in a language where one call may reach any of them.
    pub namesakes: Vec<Symbol>,
}

impl References<'_> {
    /// `start` and what is tied to it, among the declarations of its name.
    pub fn family(&self, start: &[Symbol]) -> Family {
        let resolver = &self.resolver;
        let mut namesakes = resolver.definitions(&self.defined(resolver.name(start[0])));
        namesakes.retain(|&symbol| resolver.is_member(symbol));
        let shapes: Vec<Symbol> = namesakes
            .iter()
            .copied()
            .filter(|&symbol| resolver.is_of_shape(symbol) && !resolver.is_in_literal(symbol))
            .collect();
        let ties = self.declared_ties(&namesakes);
        let mut members = start.to_vec();
        let mut seen: HashSet<Symbol> =
            start.iter().map(|&symbol| resolver.canonical(symbol)).collect();
        let mut next = 0;
        while let Some(&member) = members.get(next).filter(|_| !self.source.is_cancelled()) {
            let is_new = |symbol: &Symbol| !seen.contains(&resolver.canonical(*symbol));
            let mut tied = ties.get(&resolver.canonical(member)).cloned().unwrap_or_default();
            let is_sure = |below, above| resolver.overrides(below, above) == Certainty::Yes;
            if resolver.is_implemented_implicitly(member) {
                tied.extend(
                    namesakes
                        .iter()
                        .copied()
                        .filter(is_new)
                        .filter(|&other| is_sure(other, member)),
                );
            }
            let implicit =
                shapes.iter().copied().filter(|&shape| resolver.is_implemented_implicitly(shape));
            tied.extend(implicit.filter(is_new).filter(|&shape| is_sure(member, shape)));
            members
                .extend(tied.into_iter().filter(|&symbol| seen.insert(resolver.canonical(symbol))));
            if next < MOST_SEARCHED {
                let rest: Vec<Symbol> = namesakes
                    .iter()
                    .copied()
                    .filter(|&other| !seen.contains(&resolver.canonical(other)))
                    .collect();
                members.extend(
                    self.joined_below(member, &rest)
                        .into_iter()
                        .filter(|&symbol| seen.insert(resolver.canonical(symbol))),
                );
            }
            next += 1;
        }
        let may_be_overridden = |&shape: &Symbol| {
            !seen.contains(&resolver.canonical(shape))
                && members
                    .iter()
                    .take(MOST_SEARCHED)
                    .any(|&member| resolver.overrides(member, shape) == Certainty::Maybe)
        };
        let mut doubtful: Vec<Symbol> = shapes.into_iter().filter(may_be_overridden).collect();
        doubtful.extend(namesakes.iter().filter(|&&other| {
            !seen.contains(&resolver.canonical(other)) && resolver.may_be_converted(start[0], other)
        }));
        namesakes.retain(|&other| {
            resolver.rules(other.file).typing == Typing::Dynamic
                && resolver.file(other.file).family == resolver.file(start[0].file).family
                && resolver.is_member(start[0])
                && resolver.declaration(other).kind.is_callable()
                && !seen.contains(&resolver.canonical(other))
        });
        Family { members, doubtful, namesakes }
    }

    /// The other members that a use of `subject` means too, as `pot.fire` does where `pot` is of a union of types.
    pub fn reached_together(&self, subject: &Subject, occurrences: &[Occurrence]) -> Vec<Symbol> {
        let (resolver, targets) = (&self.resolver, self.resolver.targets(&subject.symbols));
        let is_target = |symbol: &Symbol| resolver.position(&targets, *symbol).is_some();
        let mut others = Vec::new();
        for found in
            occurrences.iter().filter(|found| found.verdict == Verdict::Possible && found.is_use())
        {
            let read = self
                .source
                .file(found.file)
                .filter(|read| !read.rules.has_overloads && self.can_refer(found.file, &targets));
            let references =
                read.into_iter().flat_map(|read| read.facts.references_at(found.range));
            let meant = references.filter_map(|reference| resolver.meaning(found.file, reference));
            others.extend(meant.filter(|all| all.iter().any(is_target)).flatten());
        }
        others.sort_unstable();
        others.dedup();
        others.retain(|other| !is_target(other) && resolver.is_member(*other));
        others
    }

    /// For each canonical symbol, what it overrides or is overridden by, going by the bases that types name.
    fn declared_ties(&self, namesakes: &[Symbol]) -> HashMap<Symbol, Vec<Symbol>> {
        let (resolver, mut ties) = (&self.resolver, HashMap::<Symbol, Vec<Symbol>>::default());
        for &member in namesakes {
            for base in resolver.namesakes_above(member) {
                if resolver.overrides(member, base) == Certainty::Yes {
                    ties.entry(resolver.canonical(member)).or_default().push(base);
                    ties.entry(resolver.canonical(base)).or_default().push(member);
                }
            }
        }
        ties
    }

    /// Those of `others` that a type has together with `member`, as when it inherits from one base
    /// what another requires.
    fn joined_below(&self, member: Symbol, others: &[Symbol]) -> Vec<Symbol> {
        let resolver = &self.resolver;
        let Some(owner) = resolver.owner_of(member) else { return Vec::new() };
        let subtypes = |typed| -> Vec<Symbol> {
            self.implementations(typed).into_iter().filter_map(|link| link.symbol).collect()
        };
        let own = std::cell::LazyCell::new(|| subtypes(owner));
        let mut searches = 0;
        let is_joined = |&other: &Symbol| {
            let Some(typed) =
                resolver.owner_of(other).filter(|_| resolver.can_stand_for(member, other))
            else {
                return false;
            };
            // Nothing names an interface that is implemented implicitly, so the search starts from the other type.
            if resolver.is_implemented_implicitly(member) && !resolver.is_interface(typed) {
                searches += 1;
                return searches <= MOST_SEARCHED
                    && subtypes(typed).into_iter().any(|below| {
                        resolver.inherits_member(below, other) && resolver.implements(below, owner)
                    });
            }
            own.iter().any(|&below| {
                resolver.implements(below, typed)
                    && (resolver.inherits_member(below, member)
                        || resolver.inherits_member(below, other))
            })
        };
        others.iter().copied().filter(is_joined).collect()
    }
}
