//! What a definition refers to.

use super::{Form, Link, Occurrence, References};
use crate::symbols::{Symbol, Verdict};
use crate::syntax::facts::{ByteRange, Reference, UseKind};

/// A call that cannot be followed is given the definitions of its name, if they are no more than this.
const MOST_GUESSES: usize = 3;

impl References<'_> {
    /// Each reference in `symbol` to a definition outside it, with that definition, in order.
    pub fn callees(&self, symbol: Symbol) -> Vec<Link> {
        let (resolver, file) = (&self.resolver, symbol.file);
        let read = resolver.file(file);
        let parts = resolver.symbols_in(file).filter(|&part| resolver.is_same(part, symbol));
        let wholes: Vec<ByteRange> = parts.map(|part| resolver.declaration(part).whole).collect();
        let is_outside = |used: &Symbol| {
            used.file != file
                || !wholes.iter().any(|whole| whole.holds(resolver.declaration(*used).at))
        };
        let mut links = Vec::new();
        for reference in wholes.iter().flat_map(|&whole| read.facts.references_in(whole)) {
            let known = resolver.meaning(file, reference);
            let verdict = if known.as_ref().is_some_and(|found| found.len() == 1) {
                Verdict::Certain
            } else {
                Verdict::Possible
            };
            let (range, line) = (reference.at, read.line_of(reference.at.start));
            let occurrence = Occurrence {
                file,
                range,
                line,
                verdict,
                kind: reference.kind,
                form: Form::Name,
                target: None,
            };
            // The name of an argument stands for the callee's parameter, which is nothing to look at.
            let is_definition = |used: &Symbol| {
                is_outside(used) && !(reference.kind == UseKind::Write && resolver.is_local(*used))
            };
            let used = known
                .unwrap_or_else(|| self.guesses(file, reference))
                .into_iter()
                .filter(is_definition);
            links.extend(
                used.map(|used| Link { occurrence: occurrence.clone(), symbol: Some(used) }),
            );
        }
        links
    }

    fn guesses(&self, file: usize, reference: &Reference) -> Vec<Symbol> {
        if reference.kind != UseKind::Call {
            return Vec::new();
        }
        let read = self.resolver.file(file);
        let name = reference.at.of(&read.text);
        let mut all = self.resolver.definitions(
            &self.defined_in(&self.source.having(name, false, Some(read.family)), name),
        );
        all.retain(|&symbol| self.resolver.could_call(file, reference, symbol));
        if all.len() <= MOST_GUESSES { all } else { Vec::new() }
    }
}
