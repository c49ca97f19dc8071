//! What a name or an import finds, once what it used to mean may be gone.

use super::{Resolver, Value};
use crate::symbols::layout::file_name;
use crate::symbols::rules::Packages;
use crate::syntax::facts::{Expression, ExpressionId, Reference, Wanted};
use crate::text::is_among;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Fate {
    /// Each place where it could be declared was seen, and none has it.
    Lost,
    /// The same, in a language that has outside names without an import.
    Undeclared,
    Unknown,
    Found,
}

/// A line that names a module or a package of the project.
pub(crate) struct ModuleUse<'a> {
    pub line: usize,
    /// Of the module's file, or of the package's folder.
    pub path: std::borrow::Cow<'a, str>,
}

impl<'a> Resolver<'a> {
    pub fn fate(&self, file: usize, reference: &Reference) -> Fate {
        // With its call, a function whose overloads do not fit would count as not found.
        let known = self.apart(|| self.resolve(file, reference.expression, reference.wanted));
        let is_seen = self.is_scope_seen(file, reference.expression, true);
        let (rules, word) = (self.rules(file), reference.at.of(&self.file(file).text));
        let is_bare =
            matches!(self.facts(file).expression(reference.expression), Expression::Name { .. });
        // The resolver takes a name that nothing declares for one of the language's own.
        let is_declared = match &known.value {
            Value::Outside(name) if name.module.is_empty() => {
                !is_bare || is_among(word, rules.library.globals)
            }
            Value::Package(path) => {
                !is_bare || **path != *word || rules.packages != Packages::ByPath
            }
            value => value.is_known(),
        };
        match () {
            () if is_declared => Fate::Found,
            () if !is_seen
                || known.is_doubtful
                || self.facts(file).is_unsure(reference.at.start) =>
            {
                Fate::Unknown
            }
            () if is_bare && rules.packages == Packages::ByPath => Fate::Undeclared,
            () => Fate::Lost,
        }
    }

    /// Whether it is known where the name `id` would be declared.
    fn is_scope_seen(&self, file: usize, id: ExpressionId, may_be_imported: bool) -> bool {
        let (facts, text) = (self.facts(file), &self.file(file).text);
        match facts.expression(id) {
            Expression::Member { of, .. } | Expression::Scoped { of, .. } => {
                let holder = self.apart(|| self.value(file, of)).value;
                matches!(
                    holder,
                    Value::Module(_) | Value::Package(_) | Value::Instance(_) | Value::Declared(_)
                )
            }
            Expression::Name { name, .. } if may_be_imported => {
                let namesakes = facts
                    .named(facts.name(name, text), text)
                    .iter()
                    .map(|&index| facts.declaration(index));
                namesakes
                    .filter(|own| own.kind.is_link())
                    .all(|link| self.is_scope_seen(file, link.value, false))
            }
            _ => false,
        }
    }

    /// The imports of `file`, and its other references to a module as `word`.
    pub fn module_uses(&self, file: usize, word: &str) -> Vec<ModuleUse<'a>> {
        let Some(read) = self.source.file(file) else { return Vec::new() };
        let named =
            read.facts.references.iter().filter(|reference| reference.at.of(&read.text) == word);
        let all = read
            .facts
            .modules()
            .chain(named.map(|reference| (reference.expression, reference.at.start)));
        let has_code = |folder: &str| {
            self.layout.in_folder(folder).iter().any(|&file| self.source.file(file).is_some())
        };
        let used = |(id, offset)| {
            let path = match self.apart(|| self.resolve(file, id, Wanted::Type)).value {
                Value::Module(module) => self.source.path(module.file).into(),
                Value::Package(folder) if has_code(&folder) => folder.to_string().into(),
                _ => return None,
            };
            Some(ModuleUse { line: read.line_of(offset), path })
        };
        all.filter_map(used).chain(self.includes(file)).collect()
    }

    /// The files of the project whose paths end as one that `file` includes.
    fn includes(&self, file: usize) -> Vec<ModuleUse<'a>> {
        let included = |(line, text): (usize, &'a str)| {
            let ending = (self.rules(file).included)(text)?.trim_start_matches(['.', '/']);
            let mut named = self.layout.named(file_name(ending)).iter().copied();
            let found = named.find(|&other| {
                self.source.path(other).ends_with(ending) && self.source.text(other).is_some()
            })?;
            Some(ModuleUse { line, path: self.source.path(found).into() })
        };
        self.file(file).text.lines().enumerate().filter_map(included).collect()
    }
}
