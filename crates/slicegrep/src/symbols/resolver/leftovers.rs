//! What a name or an import finds, once what it used to mean may be gone.

use super::{Resolver, Value};
use crate::syntax::facts::{Expression, Reference, Wanted};

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Fate {
    /// Each place where it could be declared was seen, and none has it.
    Lost,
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
        let is_seen = match self.facts(file).expression(reference.expression) {
            Expression::Member { of, .. } | Expression::Scoped { of, .. } => {
                let holder = self.apart(|| self.value(file, of)).value;
                matches!(
                    holder,
                    Value::Module(_) | Value::Package(_) | Value::Instance(_) | Value::Declared(_)
                )
            }
            expression => matches!(expression, Expression::Name { .. }),
        };
        match known.value {
            Value::Unknown
                if is_seen
                    && !known.is_doubtful
                    && !self.facts(file).is_unsure(reference.at.start) =>
            {
                Fate::Lost
            }
            Value::Unknown => Fate::Unknown,
            _ => Fate::Found,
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
        all.filter_map(used).collect()
    }
}
