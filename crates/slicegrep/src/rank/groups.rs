//! Gathers a question's units by the function that they are in, since that is what a reader opens.

use super::{Candidate, Ranking};
use crate::span::Span;
use crate::syntax::Kind;

/// A longer function is taken in parts.
const LONGEST: usize = 90;

pub(crate) struct Group<'a> {
    /// The whole function, or else the lines of the units.
    pub span: Span,
    pub is_function: bool,
    /// Likeliest first.
    pub units: Vec<&'a Candidate>,
    /// The sum of theirs.
    pub chance: f32,
}

impl Ranking {
    /// Likeliest first, without boilerplate.
    pub fn groups<'a>(&self, candidates: impl Iterator<Item = &'a Candidate>) -> Vec<Group<'a>> {
        let mut units: Vec<&Candidate> =
            candidates.filter(|candidate| !candidate.is_boilerplate).collect();
        units.sort_by(|a, b| b.chance.total_cmp(&a.chance));
        let mut groups: Vec<Group> = Vec::new();
        for unit in units {
            let around = self.documents[unit.document].outline.around(unit.line);
            let function = around
                .filter(|definition| {
                    definition.kind == Kind::Function
                        && definition.span.end - definition.signature.start <= LONGEST
                })
                .last();
            let span = function.map_or(unit.lines(), |definition| definition.span);
            match groups
                .iter_mut()
                .find(|group| group.span == span && group.units[0].document == unit.document)
            {
                Some(group) => {
                    group.chance += unit.chance;
                    group.units.push(unit);
                }
                None => groups.push(Group {
                    span,
                    is_function: function.is_some(),
                    units: vec![unit],
                    chance: unit.chance,
                }),
            }
        }
        groups.sort_by(|a, b| b.chance.total_cmp(&a.chance));
        groups
    }
}
