//! The lines that may reach a symbol without any part of its name.

use std::collections::BTreeSet;

use regex::Regex;

use super::{Form, Occurrence, References, Subject};
use crate::span::Span;
use crate::symbols::layout::{file_name, folder};
use crate::symbols::rules::Typing;
use crate::symbols::{File, Symbol, Verdict};
use crate::syntax::facts::{ByteRange, Reference, TOP, UseKind};

/// How many lines, from a list of names on, are taken for the loop over it.
const LOOP_LINES: usize = 8;

#[derive(Clone, Copy, PartialEq, Eq)]
enum Receiver {
    Own,
    Any,
}

impl References<'_> {
    /// `named` are the places that have its name.
    pub fn unnamed_uses(&self, subject: &Subject, named: &[Occurrence]) -> Vec<Occurrence> {
        let (resolver, first) = (&self.resolver, subject.symbols[0]);
        let is_method = resolver.is_member(first) && resolver.declaration(first).kind.is_callable();
        let mut found = self.whole_module_uses(subject);
        if let Some(pattern) = resolver.rules(first.file).computed_call.filter(|_| is_method) {
            let pattern = Regex::new(pattern).expect("a valid pattern");
            found.extend(self.computed_by_class(subject, &pattern));
            found.extend(self.computed_below_lists(named, &pattern));
        }
        found
    }

    /// Where the class of a method, or a base of it, calls one of its methods by a name in a variable.
    fn computed_by_class(&self, subject: &Subject, pattern: &Regex) -> Vec<Occurrence> {
        let resolver = &self.resolver;
        let owners = subject.symbols.iter().filter_map(|&method| resolver.owner_of(method));
        let types: BTreeSet<Symbol> = owners.flat_map(|owner| resolver.with_bases(owner)).collect();
        let in_body = |typed: Symbol| {
            self.computed_in(typed.file, resolver.declaration(typed).whole, pattern, Receiver::Own)
        };
        types.into_iter().flat_map(in_body).collect()
    }

    /// Where a loop over names calls each, as in `%w[fire cool].each { |step| kiln.send(step) }`.
    fn computed_below_lists(&self, named: &[Occurrence], pattern: &Regex) -> Vec<Occurrence> {
        let below = |found: &Occurrence| {
            let read = self
                .source
                .file(found.file)
                .filter(|_| found.verdict == Verdict::Possible && found.kind == UseKind::Read)?;
            let is_string = read.facts.text_around(found.range.start).is_some()
                || read.facts.references_at(found.range).any(|symbol| symbol.may_define);
            let lines = read.bytes_of(Span::new(found.line, found.line + LOOP_LINES));
            is_string.then(|| self.computed_in(found.file, lines, pattern, Receiver::Any))
        };
        named.iter().filter_map(below).flatten().collect()
    }

    fn computed_in(
        &self,
        file: usize,
        range: ByteRange,
        pattern: &Regex,
        receiver: Receiver,
    ) -> Vec<Occurrence> {
        let read = self.resolver.file(file);
        let calls = pattern
            .captures_iter(range.of(&read.text))
            .filter(|call| receiver == Receiver::Any || call.name("own").is_some());
        let places =
            calls.map(|call| ByteRange::new(range.start as usize + call.get_match().end() - 1, 1));
        let in_code = places.filter(|at| read.facts.text_around(at.start).is_none());
        in_code.map(|at| possible(file, read, at)).collect()
    }

    /// As in `register(kiln)` or `kiln[name]`, behind `import * as kiln`.
    fn whole_module_uses(&self, subject: &Subject) -> Vec<Occurrence> {
        let (resolver, symbol) = (&self.resolver, subject.symbols[0]);
        let (home, declaration) = (resolver.file(symbol.file), resolver.declaration(symbol));
        if home.rules.typing != Typing::ByShape
            || declaration.scope != TOP
            || declaration.is_private
        {
            return Vec::new();
        }
        let path = (home.rules.module_stem)(self.source.path(symbol.file));
        let stem =
            file_name(if self.source.stands_for_folder(symbol.file) { folder(path) } else { path });
        let mut found = Vec::new();
        for &file in self.source.having(stem, false, Some(home.family)).iter() {
            let names = module_names(self.source.text(file).unwrap_or(""), stem);
            let Some(read) = (!names.is_empty()).then(|| self.source.file(file)).flatten() else {
                continue;
            };
            let is_whole = |reference: &&Reference| {
                let rest = read.text[reference.at.end as usize..].trim_start();
                reference.kind == UseKind::Read
                    && names.contains(&reference.at.of(&read.text))
                    && !rest.starts_with('.')
                    && !rest.starts_with("?.")
                    && resolver.has_in_module(file, reference, symbol)
            };
            found.extend(
                read.facts
                    .references
                    .iter()
                    .filter(is_whole)
                    .map(|reference| possible(file, read, reference.at)),
            );
        }
        found
    }
}

fn possible(file: usize, read: &File, range: ByteRange) -> Occurrence {
    Occurrence {
        file,
        range,
        line: read.line_of(range.start),
        verdict: Verdict::Possible,
        kind: UseKind::Read,
        form: Form::Name,
        target: None,
    }
}

/// The names that `text` gives to all of a module whose path has `stem`.
fn module_names<'a>(text: &'a str, stem: &str) -> Vec<&'a str> {
    let imports = text.split("* as ").skip(1).filter_map(|rest| rest.lines().next());
    imports.filter(|line| line.contains(stem)).filter_map(|line| line.split(' ').next()).collect()
}
