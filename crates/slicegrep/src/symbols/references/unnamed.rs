//! The lines that may reach a symbol without any part of its name.

use std::collections::BTreeSet;

use regex::Regex;

use super::{Form, Occurrence, References, Subject};
use crate::symbols::layout::{file_name, folder};
use crate::symbols::rules::Typing;
use crate::symbols::{File, Symbol, Verdict};
use crate::syntax::facts::{ByteRange, Reference, TOP, UseKind};

impl References<'_> {
    pub fn unnamed_uses(&self, subject: &Subject) -> Vec<Occurrence> {
        [self.computed_calls(subject), self.whole_module_uses(subject)].concat()
    }

    /// Where the class of a method, or a base of it, calls one of its methods by a name in a variable.
    fn computed_calls(&self, subject: &Subject) -> Vec<Occurrence> {
        let resolver = &self.resolver;
        let methods =
            subject.symbols.iter().filter(|&&own| resolver.declaration(own).kind.is_callable());
        let owners = methods.filter_map(|&method| resolver.owner_of(method));
        let types: BTreeSet<Symbol> = owners.flat_map(|owner| resolver.with_bases(owner)).collect();
        let pattern = types.first().and_then(|first| resolver.rules(first.file).computed_call);
        let Some(pattern) = pattern.map(|pattern| Regex::new(pattern).expect("a valid pattern"))
        else {
            return Vec::new();
        };
        let mut found = Vec::new();
        for typed in types {
            let (read, whole) = (resolver.file(typed.file), resolver.declaration(typed).whole);
            let calls = pattern.find_iter(whole.of(&read.text));
            let places = calls.map(|call| ByteRange::new(whole.start as usize + call.end() - 1, 1));
            let in_code = places.filter(|at| read.facts.text_around(at.start).is_none());
            found.extend(in_code.map(|at| possible(typed.file, read, at)));
        }
        found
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
