//! Finds the changed functions that no test calls, directly or through any of their callers.

use foldhash::{HashMap, HashSet};

use super::versions::Versions;
use crate::change::DefinitionChange;
use crate::files::Class;
use crate::layout::symbol;
use crate::symbols::{Bounds, Direction, Link, References, Source, Step, Symbol};
use crate::syntax::facts::{DeclarationKind, UseKind};
use crate::syntax::{Kind, LineKind};
use crate::text::first_of;

/// Of a function whose callers go on beyond these, nothing is said.
const BOUNDS: Bounds<()> = Bounds { depth: 8, steps: 120, files: |_| 150 };
const MOST_NAMED: usize = 8;

/// Their positions among `changes`. `after` has the references of the project after the change.
pub(super) fn find(
    versions: &Versions,
    after: &References,
    changes: &[DefinitionChange],
) -> Vec<usize> {
    let _span = tracing::debug_span!("untested").entered();
    let functions = changes
        .iter()
        .enumerate()
        .filter_map(|(at, change)| Some((at, function(versions, after, change)?)));
    let functions: Vec<(usize, Symbol)> = functions.collect();
    let starts =
        functions.iter().map(|&(_, own)| Step { subject: after.subject(own), depth: 0, state: () });
    // For each definition that no test uses, all that do use it.
    let mut callers: HashMap<Symbol, Vec<Symbol>> = HashMap::default();
    after.walk(Direction::Callers, starts.collect(), &BOUNDS, |step, links| {
        let own = step.subject.symbols[0];
        let Some(found) = links.and_then(|links| known_callers(versions, after, own, &links))
        else {
            return Vec::new();
        };
        callers.insert(after.resolver.canonical(own), found.clone());
        found.into_iter().map(|caller| (caller, ())).collect()
    });
    let is_untested = |start: Symbol| {
        let (mut waiting, mut seen) = (vec![start], HashSet::default());
        while let Some(next) = waiting.pop().map(|next| after.resolver.canonical(next)) {
            let Some(further) = callers.get(&next) else { return false };
            waiting.extend(further.iter().filter(|_| !seen.contains(&next)));
            seen.insert(next);
        }
        true
    };
    functions.into_iter().filter(|&(_, own)| is_untested(own)).map(|(at, _)| at).collect()
}

pub(super) fn statement(
    versions: &Versions,
    changes: &[DefinitionChange],
    untested: &[usize],
) -> Option<String> {
    let named = untested.iter().filter_map(|&at| changes[at].after(versions.files));
    let names: Vec<String> = named.map(|(_, definition)| symbol(definition).into_owned()).collect();
    Some(format!("No test found that reaches {}", first_of(&names, MOST_NAMED)?))
}

/// The function whose code `change` touches, if that is in the source.
fn function(versions: &Versions, after: &References, change: &DefinitionChange) -> Option<Symbol> {
    let (file, (version, definition)) =
        (&versions.files[change.file], change.after(versions.files)?);
    let has_code =
        change.lines.iter().any(|&at| file.kind_of(file.lines[at]) == Some(LineKind::Code));
    let is_source = Class::of(&version.path) == Class::Source && !definition.test;
    let is_wanted =
        has_code && is_source && definition.kind == Kind::Function && !definition.declaration;
    after.of_definition(
        versions.after.numbers[change.file].filter(|_| is_wanted)?,
        change.new?.definition,
    )
}

/// `None` if a test may use `own`, or if it may run in a way that its uses do not show.
fn known_callers(
    versions: &Versions,
    after: &References,
    own: Symbol,
    links: &[Link],
) -> Option<Vec<Symbol>> {
    let (resolver, declaration) = (&after.resolver, after.resolver.declaration(own));
    let is_entry =
        resolver.rules(own.file).entry_points.split(' ').any(|name| name == resolver.name(own));
    let is_hidden = declaration.is_wrapped
        || resolver.is_local(own)
        || resolver.is_in_literal(own)
        || resolver.is_bound_outside(own);
    let is_constructor = declaration.kind == DeclarationKind::Constructor;
    if is_entry || (is_hidden && !is_constructor) {
        return None;
    }
    let uses = links
        .iter()
        .filter(|link| link.occurrence.is_use() && link.occurrence.kind != UseKind::Override);
    let mut callers = Vec::new();
    for Link { occurrence, symbol } in uses {
        if versions.after.project.is_test_at(occurrence.file, occurrence.line) {
            return None;
        }
        if occurrence.kind != UseKind::Import {
            callers.push((*symbol)?);
        }
    }
    Some(callers)
}
