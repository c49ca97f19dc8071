//! The uses of a constructor, which are the places that construct.

use super::{Form, Occurrence, References};
use crate::symbols::Symbol;
use crate::symbols::resolver::Targets;
use crate::syntax::facts::{Reference, UseKind};
use crate::text::is_among;

impl References<'_> {
    pub(super) fn constructions(&self, constructor: Symbol, targets: &Targets) -> Vec<Occurrence> {
        let resolver = &self.resolver;
        let (own_name, owner) = (resolver.name(constructor), resolver.owner_of(constructor));
        let mut types: Vec<Symbol> = owner.into_iter().collect();
        types.extend(
            owner
                .into_iter()
                .flat_map(|owner| self.implementations(owner))
                .filter_map(|link| link.symbol),
        );
        let mut found = Vec::new();
        for typed in types {
            let uses = self.uses(&self.subject(typed));
            let mut files: Vec<usize> = uses
                .iter()
                .filter(|occurrence| occurrence.kind != UseKind::Text)
                .map(|occurrence| occurrence.file)
                .collect();
            files.dedup();
            // What is not understood may construct, and a comment may speak of doing so.
            let is_unread = |occurrence: &&Occurrence| {
                self.source
                    .file(occurrence.file)
                    .is_none_or(|read| read.facts.references_at(occurrence.range).next().is_none())
            };
            found.extend(
                uses.iter()
                    .filter(|occurrence| occurrence.is_use() && occurrence.kind == UseKind::Call)
                    .filter(is_unread)
                    .cloned(),
            );
            for file in files {
                let is_type = |reference: &Reference| {
                    uses.binary_search_by_key(&(file, reference.at), |occurrence| {
                        (occurrence.file, occurrence.range)
                    })
                    .is_ok()
                };
                found.extend(self.constructing_in(file, is_type, own_name, targets));
            }
        }
        found
    }

    /// The calls in `file` that may run a target: by a name that `is_type`, by a keyword, or by its own name.
    fn constructing_in(
        &self,
        file: usize,
        is_type: impl Fn(&Reference) -> bool,
        own_name: &str,
        targets: &Targets,
    ) -> Vec<Occurrence> {
        let Some(read) = self.source.file(file) else { return Vec::new() };
        let is_named = |reference: &&Reference| {
            let word = reference.at.of(&read.text);
            reference.call.is_some()
                && (is_type(reference)
                    || word == own_name
                    || is_among(word, read.rules.constructor_words))
        };
        let judge = |reference: &Reference| {
            let judgement = self.resolver.judge(file, reference, targets);
            let (range, line) = (reference.at, read.line_of(reference.at.start));
            Occurrence {
                file,
                range,
                line,
                verdict: judgement.verdict,
                kind: UseKind::Call,
                form: Form::Alias,
                target: judgement.target,
            }
        };
        read.facts.references.iter().filter(is_named).map(judge).collect()
    }
}
