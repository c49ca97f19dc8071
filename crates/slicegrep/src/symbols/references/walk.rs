//! The one bounded walk over callers or callees, breadth first.

use std::collections::VecDeque;

use foldhash::HashSet;

use super::{Occurrence, References, Subject};
use crate::symbols::Symbol;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) enum Direction {
    Callers,
    Callees,
}

/// A place that ties two definitions together.
#[derive(Clone)]
pub(crate) struct Link {
    pub occurrence: Occurrence,
    /// The definition at its other end: the one around a use, the one that is used, or a subtype.
    pub symbol: Option<Symbol>,
}

/// `state` is the visitor's own.
pub(crate) struct Step<T> {
    pub subject: Subject,
    /// 0 at a start.
    pub depth: usize,
    pub state: T,
}

pub(crate) struct Bounds<T> {
    /// No step is this deep.
    pub depth: usize,
    pub steps: usize,
    /// A step is skipped if the walk would then have resolved more files than this, in all.
    pub files: fn(&Step<T>) -> usize,
}

impl References<'_> {
    /// Visits each of `starts`, and then each symbol that `visit` returns, once. `visit` gets a
    /// step's links, or `None` if the step was out of bounds.
    pub fn walk<T>(
        &self,
        direction: Direction,
        starts: Vec<Step<T>>,
        bounds: &Bounds<T>,
        mut visit: impl FnMut(&Step<T>, Option<Vec<Link>>) -> Vec<(Symbol, T)>,
    ) {
        let symbols = starts.iter().flat_map(|step| &step.subject.symbols);
        let mut seen: HashSet<Symbol> =
            symbols.map(|&symbol| self.resolver.canonical(symbol)).collect();
        let (mut waiting, mut resolved, mut taken) =
            (VecDeque::from(starts), HashSet::default(), 0);
        while let Some(step) = waiting.pop_front().filter(|_| !self.source.is_cancelled()) {
            taken += 1;
            let is_allowed = taken <= bounds.steps
                && self.admit(&step, direction, (bounds.files)(&step), &mut resolved);
            let onward = visit(&step, is_allowed.then(|| self.links(&step.subject, direction)));
            let depth = step.depth + 1;
            for (symbol, state) in onward {
                if depth < bounds.depth && seen.insert(self.resolver.canonical(symbol)) {
                    waiting.push_back(Step { subject: self.subject(symbol), depth, state });
                }
            }
        }
    }

    /// Adds the files of `step` to those `resolved`, unless they would then be more than `most`.
    fn admit<T>(
        &self,
        step: &Step<T>,
        direction: Direction,
        most: usize,
        resolved: &mut HashSet<usize>,
    ) -> bool {
        if step.depth > 0 && resolved.len() >= most {
            return false;
        }
        let mut files = match direction {
            Direction::Callers => self.holders(&step.subject),
            Direction::Callees => step.subject.symbols.iter().map(|symbol| symbol.file).collect(),
        };
        files.retain(|file| !resolved.contains(file));
        let fits = resolved.len() + files.len() <= most;
        resolved.extend(files.into_iter().filter(|_| fits));
        fits
    }

    fn links(&self, subject: &Subject, direction: Direction) -> Vec<Link> {
        if direction == Direction::Callees {
            return subject.symbols.iter().flat_map(|&symbol| self.callees(symbol)).collect();
        }
        let link = |occurrence: Occurrence| {
            let symbol = occurrence
                .is_use()
                .then(|| self.enclosing(occurrence.file, occurrence.line))
                .flatten();
            Link { occurrence, symbol }
        };
        self.uses(subject).into_iter().map(link).collect()
    }
}
