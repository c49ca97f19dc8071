//! Refuses to rename what an installed package has too: a member of a base, or what the project reopens.

use super::refusal;
use crate::engine::corpus::{Project, is_in_package};
use crate::engine::uses::{Context, describe};
use crate::error::Result;
use crate::symbols::{Certainty, References, Subject, Symbol};

/// Finding subtypes takes a search, so it is done for only so many members.
const MOST_SEARCHED: usize = 8;

/// A type with a base outside the project, and the member that it has.
struct Holder {
    typed: Symbol,
    member: Symbol,
}

pub(super) fn check(context: Context, subject: &Subject) -> Result<()> {
    let holders = holders(context.references, subject);
    let can_reopen =
        context.references.resolver.rules(subject.symbols[0].file).names_packages_by_constants;
    if holders.is_empty() && !can_reopen {
        return Ok(());
    }
    let project = Project::new(context.project.corpus).with_packages();
    let references = References::new(&project);
    let resolver = &references.resolver;
    let refuse = |own, verb, other| {
        let other = describe(Context { project: &project, references: &references }, other);
        Err(refusal(format!("{} {verb} {other}, in an installed package", describe(context, own))))
    };
    for &own in subject.symbols.iter().filter(|_| can_reopen) {
        if let Some(twin) = resolver.installed_twin(own) {
            return refuse(own, "declares again", twin);
        }
    }
    for Holder { typed, member } in holders {
        // A mixin's method overrides that of a base which only its subclass has.
        let is_overridden = |&base: &Symbol| {
            is_in_package(base.file)
                && (resolver.overrides(member, base) == Certainty::Yes
                    || (resolver.can_stand_for(member, base)
                        && resolver.inherits_member(typed, member)))
        };
        if let Some(base) = resolver.in_bases(typed, member).into_iter().find(is_overridden) {
            return refuse(member, "overrides", base);
        }
    }
    Ok(())
}

fn holders(references: &References, subject: &Subject) -> Vec<Holder> {
    let (resolver, mut holders) = (&references.resolver, Vec::new());
    for (position, &member) in subject.symbols.iter().enumerate() {
        let Some(owner) = resolver.owner_of(member) else { continue };
        let is_inherited = position < MOST_SEARCHED && resolver.can_be_overridden(member);
        let subtypes = if is_inherited { references.implementations(owner) } else { Vec::new() };
        let types = subtypes.into_iter().filter_map(|link| link.symbol).chain([owner]);
        holders.extend(
            types
                .filter(|&typed| resolver.extends_outside(typed))
                .map(|typed| Holder { typed, member }),
        );
    }
    holders
}
