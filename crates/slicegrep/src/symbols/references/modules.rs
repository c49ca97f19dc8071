//! The lines that hand on a whole module, through which its names may be reached without being written.

use super::{Form, Occurrence, References, Subject};
use crate::symbols::Verdict;
use crate::symbols::layout::{file_name, folder};
use crate::symbols::rules::Typing;
use crate::syntax::facts::{Reference, TOP, UseKind};

impl References<'_> {
    /// As in `register(kiln)` or `kiln[name]`, behind `import * as kiln`.
    pub fn whole_module_uses(&self, subject: &Subject) -> Vec<Occurrence> {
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
            found.extend(read.facts.references.iter().filter(is_whole).map(|reference| {
                Occurrence {
                    file,
                    range: reference.at,
                    line: read.line_of(reference.at.start),
                    verdict: Verdict::Possible,
                    kind: UseKind::Read,
                    form: Form::Name,
                    target: None,
                }
            }));
        }
        found
    }
}

/// The names that `text` gives to all of a module whose path has `stem`.
fn module_names<'a>(text: &'a str, stem: &str) -> Vec<&'a str> {
    let imports = text.split("* as ").skip(1).filter_map(|rest| rest.lines().next());
    imports.filter(|line| line.contains(stem)).filter_map(|line| line.split(' ').next()).collect()
}
