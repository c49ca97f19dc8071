//! The uses of a symbol under other names: aliases, default imports and derived spellings.

use foldhash::HashSet;

use super::{Form, Occurrence, References};
use crate::symbols::layout::{file_name, folder};
use crate::symbols::resolver::Targets;
use crate::symbols::rules::Spelling;
use crate::symbols::{Symbol, Verdict};
use crate::syntax::facts::{DeclarationKind, UseKind};

/// Files in which a name may be given an alias. The empty name is that of a default export.
struct Lead {
    name: String,
    files: Vec<usize>,
}

impl References<'_> {
    /// `files` are those that have `name`.
    pub(super) fn by_other_names(
        &self,
        files: &[usize],
        name: &str,
        targets: &Targets,
    ) -> Vec<Occurrence> {
        let mut found = Vec::new();
        let Some(&first) = targets.symbols.first() else { return found };
        let family = Some(self.resolver.file(first.file).family);
        let mut sought = HashSet::default();
        for alias in self.aliases(files, name, targets) {
            let alias_name = self.resolver.name(alias);
            for file in self
                .reach_of(alias, targets)
                .into_iter()
                .filter(|&file| alias_name != name && sought.insert((alias_name, file)))
            {
                // A name that cannot be followed is this alias only near it, or as a member of something.
                let is_member = |occurrence: &Occurrence| {
                    self.source.text(file).is_some_and(|text| {
                        text[..occurrence.range.start as usize].ends_with(['.', ':', '>'])
                    })
                };
                let counts = |occurrence: &Occurrence| {
                    occurrence.is_use()
                        && (occurrence.verdict == Verdict::Certain
                            || file == alias.file
                            || is_member(occurrence))
                };
                found.extend(
                    self.in_file(file, alias_name, targets)
                        .into_iter()
                        .filter(counts)
                        .map(|occurrence| Occurrence { form: Form::Alias, ..occurrence }),
                );
            }
        }
        for (position, Spelling { derive, applies, endings }) in
            self.resolver.rules(first.file).spellings.iter().enumerate()
        {
            let Some(spelling) = derive(name)
                .filter(|spelling| spelling != name && applies(self.resolver.declaration(first)))
            else {
                continue;
            };
            let mut files = self.source.having(&spelling, false, family).to_vec();
            files.retain(|&file| {
                endings.split(' ').any(|ending| self.source.path(file).ends_with(ending))
            });
            let uses = self
                .in_files(&files, &spelling, targets)
                .into_iter()
                .filter(|occurrence| occurrence.is_use() && occurrence.kind != UseKind::Override);
            found.extend(
                uses.map(|occurrence| Occurrence { form: Form::Spelling(position), ..occurrence }),
            );
        }
        found
    }

    /// The files that may use `alias`.
    fn reach_of(&self, alias: Symbol, targets: &Targets) -> Vec<usize> {
        let resolver = &self.resolver;
        let is_followed = resolver.judge_link(alias, targets).verdict == Verdict::Certain;
        if resolver.declaration(alias).is_private || resolver.is_local(alias) || !is_followed {
            return vec![alias.file];
        }
        let files =
            self.source.having(resolver.name(alias), false, Some(resolver.file(alias.file).family));
        resolver.read_ahead(&files);
        files.to_vec()
    }

    /// The imports and exports that give a target a name of their own, or may.
    pub(super) fn aliases(&self, files: &[usize], name: &str, targets: &Targets) -> Vec<Symbol> {
        let resolver = &self.resolver;
        let mut leads = vec![Lead { name: name.to_owned(), files: files.to_vec() }];
        let (mut aliases, mut seen, mut exporters) =
            (Vec::new(), HashSet::default(), HashSet::default());
        while let Some(Lead { name, files }) = leads.pop() {
            for file in files.into_iter().filter(|&file| self.can_refer(file, targets)) {
                if resolver.exports_by_default(file, targets) && exporters.insert(file) {
                    leads.push(Lead { name: String::new(), files: self.importers(file) });
                }
                for alias in resolver
                    .symbols_in(file)
                    .filter(|&symbol| resolver.aliased_name(symbol) == Some(&name))
                {
                    let is_alias = match resolver.judge_link(alias, targets).verdict {
                        Verdict::Possible if name.is_empty() => {
                            exporters.iter().any(|&exporter| self.mentions(alias, exporter))
                        }
                        verdict => !matches!(verdict, Verdict::Other(_)),
                    };
                    if is_alias && seen.insert(alias) {
                        aliases.push(alias);
                        leads.push(Lead {
                            name: resolver.name(alias).to_owned(),
                            files: self.reach_of(alias, targets),
                        });
                    }
                }
            }
        }
        aliases
    }

    /// The constant that the use `occurrence` is the whole value of, as in `const weigh = weighImpl`.
    pub fn constant_of(&self, occurrence: &Occurrence) -> Option<Symbol> {
        let constant = self
            .enclosing(occurrence.file, occurrence.line)
            .filter(|_| occurrence.kind == UseKind::Read)?;
        let declaration = self.resolver.declaration(constant);
        let mut references =
            self.source.file(occurrence.file)?.facts.references_at(occurrence.range);
        let is_value = references.any(|reference| reference.expression == declaration.value);
        (is_value && declaration.kind == DeclarationKind::Variable && !declaration.is_reassigned)
            .then_some(constant)
    }

    /// The name by which other files import `file`: its stem, or its folder's if it stands for that.
    pub fn module_name(&self, file: usize) -> &str {
        let path = self.source.path(file);
        let stem = file_name(path).split('.').next().unwrap_or("");
        if self.source.stands_for_folder(file) { file_name(folder(path)) } else { stem }
    }

    /// Whether the import `alias` has the name of the module `file` in its path.
    fn mentions(&self, alias: Symbol, file: usize) -> bool {
        let statement =
            self.resolver.declaration(alias).whole.of(&self.resolver.file(alias.file).text);
        !crate::symbols::find_word(statement, self.module_name(file), false).is_empty()
    }

    /// The files that may import `file`.
    pub fn importers(&self, file: usize) -> Vec<usize> {
        let family = Some(self.resolver.file(file).family);
        // A folder is also named by a path of dots alone, or by the name of its package.
        let dots = [".'", ".\"", "./'", "./\"", "/index"]
            .into_iter()
            .filter(|_| self.source.stands_for_folder(file));
        let package = (self.resolver.rules(file).package_name)(
            self.resolver.layout(),
            self.source.path(file),
        );
        let words: Vec<&str> = dots.collect();
        let words = words.into_iter().chain([self.module_name(file)]).chain(package.as_deref());
        let mut files: Vec<usize> =
            words.flat_map(|word| self.source.having(word, false, family).to_vec()).collect();
        files.sort_unstable();
        files.dedup();
        self.resolver.read_ahead(&files);
        files
    }
}
