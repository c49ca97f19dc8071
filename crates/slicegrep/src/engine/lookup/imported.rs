//! Follows a name that the project does not define into the installed package that does.

use crate::document::Document;
use crate::engine::corpus::{Corpus, Loader, Project, is_in_package};
use crate::files::{Class, FileId};
use crate::query::Name;
use crate::rank::{Candidate, Extent, Reason, Role};
use crate::span::Span;
use crate::symbols::{OutsideName, References, Source, Symbol, has_word, is_name_part};
use crate::syntax::LineKind;
use crate::syntax::facts::{Reference, UseKind};
use crate::text::printable;

/// The name is followed from so many files, and from so many places in each.
const MOST_FILES: usize = 4;
const MOST_PLACES: usize = 3;
const MOST_DEFINITIONS: usize = 3;
/// Puts them before every use in the project.
const SCORE: f32 = 1000.0;

/// A name, and the files of the project that have it.
pub(super) struct Sought<'a> {
    pub alternative: usize,
    pub name: &'a Name,
    files: Vec<FileId>,
}

#[derive(Default)]
pub(super) struct Followed {
    pub definitions: Vec<Candidate>,
    pub notes: Vec<String>,
}

struct Follower<'a> {
    project: &'a Project<'a>,
    references: References<'a>,
    /// Stops at the project's edge, and so tells which package a name is from.
    within: References<'a>,
    /// The definitions that were found by their name alone.
    guessed: Vec<Symbol>,
    notes: Vec<String>,
}

impl<'a> Sought<'a> {
    /// With `only_imports`, a file counts only if it has the name on a line of an import.
    pub fn new(
        alternative: usize,
        name: &'a Name,
        documents: &[Document],
        only_imports: bool,
    ) -> Sought<'a> {
        let is_code = |document: &&Document| {
            document.is_parsed && !matches!(document.class, Class::Prose | Class::Data)
        };
        let (mut first_imports, mut imports, mut uses) = (Vec::new(), Vec::new(), Vec::new());
        let mut origins = foldhash::HashSet::default();
        for document in documents.iter().filter(is_code) {
            let hits =
                document.hits.iter().filter(|hit| hit.patterns.contains(&(alternative as u16)));
            for hit in hits.filter(|hit| has_word(document.line(hit.line), &name.member, false)) {
                match document.outline.lines[hit.line] {
                    // Many imports from one package must not crowd out the one from another.
                    LineKind::Import if origins.insert(origin(document.line(hit.line))) => {
                        first_imports.push(document.file);
                    }
                    LineKind::Import => imports.push(document.file),
                    LineKind::Code if !only_imports => uses.push(document.file),
                    _ => {}
                }
            }
        }
        let mut files: Vec<FileId> = Vec::new();
        for file in [first_imports, imports, uses].concat() {
            files.extend((files.len() < MOST_FILES && !files.contains(&file)).then_some(file));
        }
        Sought { alternative, name, files }
    }
}

/// Roughly where the line of an import takes its names from: a quoted path, or else the word after the keyword.
fn origin(import: &str) -> Option<&str> {
    let mut words = import.split(|letter| !is_name_part(letter)).filter(|word| !word.is_empty());
    import.split(['"', '\'']).nth(1).or_else(|| words.nth(1))
}

/// One module may gather names from anywhere, as a prelude does. A longer path says where its name is.
fn may_be_in(name: &OutsideName, file: &str) -> bool {
    let modules: Vec<&str> = name.path.rsplit('.').skip(1).collect();
    modules.len() < 2 || file.split(['/', '.']).any(|part| modules.contains(&part))
}

pub(super) fn follow(corpus: &Corpus, sought: &Sought, loader: &mut Loader) -> Followed {
    if sought.files.is_empty() && sought.name.owner.is_none() {
        return Followed::default();
    }
    let _span = tracing::debug_span!("imported").entered();
    let (project, alone) = (Project::new(corpus).with_packages(), Project::new(corpus));
    let mut follower = Follower {
        project: &project,
        references: References::new(&project),
        within: References::new(&alone),
        guessed: Vec::new(),
        notes: Vec::new(),
    };
    let mut symbols =
        follower.at_places(&sought.files, &sought.name.member, sought.name.owner.as_deref());
    if let Some(owner) = sought.name.owner.as_deref().filter(|_| symbols.is_empty()) {
        symbols = follower.members(owner, &sought.name.member);
    }
    symbols.truncate(MOST_DEFINITIONS);
    let candidate = |(rank, &symbol): (usize, &Symbol)| {
        let resolver = &follower.references.resolver;
        let (document, line) =
            (loader.load_installed(&project, symbol.file)?, resolver.line(symbol));
        let (whole, read) = (resolver.declaration(symbol).whole, resolver.file(symbol.file));
        let lines = Extent::Lines(
            Span::new(read.line_of(whole.start), read.line_of(whole.end.saturating_sub(1)) + 1)
                .join(Span::line(line)),
        );
        Some(Candidate {
            extent: resolver
                .declaration(symbol)
                .definition
                .map_or(lines, |at| Extent::Definition(at as usize)),
            role: if follower.guessed.contains(&symbol) {
                Role::Namesake
            } else {
                Role::Definition
            },
            alternative: sought.alternative,
            score: SCORE - rank as f32,
            ..Candidate::at(document, line, vec![Reason::Definition])
        })
    };
    let definitions = symbols.iter().enumerate().filter_map(candidate).collect();
    Followed { definitions, notes: follower.notes }
}

/// Says where `definition` is, for a report that has no room to show it.
pub(super) fn pointer(name: &Name, definition: &Candidate, documents: &[Document]) -> String {
    let document = &documents[definition.document];
    let verb = if definition.role == Role::Namesake { "may be" } else { "is" };
    let package = document.package.as_deref().unwrap_or("a package");
    format!(
        "'{}' {verb} defined in {package}: {}:{}",
        name.spelling(),
        printable(&document.path),
        document.number(definition.line)
    )
}

impl<'a> Follower<'a> {
    /// What `word` means in `files`, where it is in a package. With an `owner`, it must stand behind that.
    fn at_places(&mut self, files: &[FileId], word: &str, owner: Option<&str>) -> Vec<Symbol> {
        let (mut found, mut other) = (Vec::new(), None);
        for &file in files {
            let Some(read) = self.within.source.file(file) else { continue };
            let is_behind = |reference: &Reference, owner| {
                read.text[..reference.at.start as usize]
                    .trim_end_matches(['.', ':'])
                    .ends_with(owner)
            };
            let mut places: Vec<&Reference> = read
                .facts
                .references
                .iter()
                .filter(|reference| reference.at.of(&read.text) == word)
                .collect();
            places.retain(|reference| {
                reference.kind != UseKind::Write
                    && owner.is_none_or(|owner| is_behind(reference, owner))
            });
            let mut meant =
                places.iter().take(MOST_PLACES).map(|reference| self.meaning(file, reference));
            let meant = meant.find(|symbols| !symbols.is_empty());
            if meant.is_none() && other.is_none() {
                other = places.first().and_then(|place| self.note_on_origin(file, place, word));
            }
            found.extend(meant.unwrap_or_else(|| {
                if owner.is_none() { self.imported_as(file, word) } else { Vec::new() }
            }));
        }
        self.notes.extend(other.filter(|_| !found.is_empty()));
        self.with_variants(&found)
    }

    /// Warns that a definition which is shown may not be the one that `file` means.
    fn note_on_origin(&self, file: FileId, reference: &Reference, word: &str) -> Option<String> {
        let module = self.within.resolver.outside_name(file, reference)?.module;
        let is_followed = module.is_empty() || self.project.installed(file, &module).is_some();
        let path = self.project.corpus.tree.shown_path(file);
        (!is_followed).then(|| {
            format!("'{word}' in {path} is from {}, which is not shown", printable(&module))
        })
    }

    /// A definition for each thing in `found`, and then its others in the same file, as for another platform.
    fn with_variants(&mut self, found: &[Symbol]) -> Vec<Symbol> {
        let resolver = &self.references.resolver;
        let mut all = resolver.definitions(found);
        for first in
            all.clone().into_iter().filter(|&first| resolver.declaration(first).kind.is_callable())
        {
            let is_variant = |&other: &Symbol| {
                let declaration = resolver.declaration(other);
                other != first
                    && declaration.kind.is_callable()
                    && !declaration.is_forward
                    && resolver.is_same(other, first)
            };
            let variants: Vec<Symbol> =
                resolver.symbols_in(first.file).filter(is_variant).collect();
            if self.guessed.contains(&first) {
                self.guessed.extend(&variants);
            }
            all.extend(variants);
        }
        all
    }

    /// What an import that gives it the name `word` stands for: an alias, or a default export.
    fn imported_as(&self, file: FileId, word: &str) -> Vec<Symbol> {
        let resolver = &self.references.resolver;
        let is_import = |&symbol: &Symbol| {
            resolver.declaration(symbol).kind.is_link() && resolver.name(symbol) == word
        };
        let linked =
            resolver.symbols_in(file).filter(is_import).flat_map(|import| resolver.linked(import));
        linked.filter(|symbol| is_in_package(symbol.file)).collect()
    }

    fn meaning(&mut self, file: FileId, reference: &Reference) -> Vec<Symbol> {
        if self.within.resolver.meaning(file, reference).is_some_and(|own| !own.is_empty()) {
            return Vec::new();
        }
        let resolver = &self.references.resolver;
        let mut meant = resolver.meaning(file, reference).unwrap_or_default();
        if meant.is_empty() {
            meant = resolver.exported_whole(file, reference);
        }
        meant.retain(|symbol| is_in_package(symbol.file));
        match self.within.resolver.outside_name(file, reference) {
            Some(name) if name.module.is_empty() => meant,
            Some(name) if meant.is_empty() => self.by_name(file, &name),
            // A function of another name may be the macro that derives a trait.
            Some(name)
                if meant.iter().all(|&own| {
                    resolver.declaration(own).kind.is_callable()
                        && resolver.name(own) != name.name()
                }) =>
            {
                let mut traits = self.by_name(file, &name);
                traits.retain(|&symbol| self.references.resolver.is_interface(symbol));
                [traits, meant].concat()
            }
            _ => meant,
        }
    }

    /// A macro or a loader may hide how a package exports a name that it plainly defines.
    fn by_name(&mut self, from: FileId, name: &OutsideName) -> Vec<Symbol> {
        let missing =
            self.project.why_missing(from, &name.module).filter(|note| !self.notes.contains(note));
        self.notes.extend(missing);
        let (project, resolver) = (self.project, &self.references.resolver);
        let files = resolver.likely_declaring(self.holders(from, name), from, name.name());
        let is_alias = |symbol: Symbol| {
            resolver.declaration(symbol).is_alias && resolver.name(symbol) == name.name()
        };
        if files.iter().flat_map(|&file| resolver.symbols_in(file)).any(is_alias) {
            return Vec::new();
        }
        let (mut all, owner) =
            (self.references.defined_in(&files, name.name()), name.path.rsplit('.').nth(1));
        all.retain(|&symbol| {
            let is_owned =
                resolver.owner_of(symbol).is_some_and(|own| Some(resolver.name(own)) == owner);
            let is_test = resolver
                .declaration(symbol)
                .definition
                .is_some_and(|at| project.outline(symbol.file).definitions[at as usize].test);
            !resolver.is_local(symbol)
                && !is_test
                && (is_owned
                    || (!resolver.is_member(symbol) && may_be_in(name, project.path(symbol.file))))
        });
        let declares_types = |symbol: &Symbol| project.path(symbol.file).contains(".d.");
        if all.iter().any(declares_types) {
            all.retain(declares_types);
        }
        if resolver.definitions(&all).len() > 1 {
            return Vec::new();
        }
        self.guessed.extend(&all);
        all
    }

    /// The source files that have `name`, in its package or in one that this has it from.
    fn holders(&self, from: FileId, name: &OutsideName) -> Vec<FileId> {
        let (project, resolver) = (self.project, &self.references.resolver);
        let files_of = |from, module| {
            project.installed(from, module).and_then(|package| project.package_at(&package.root))
        };
        let passed_on = resolver.entry_file(from, &name.module).and_then(|entry| {
            files_of(
                entry,
                (resolver.rules(from).passed_on_from)(
                    project.text(entry)?,
                    name.path.split('.').next()?,
                )?,
            )
        });
        let holds = |&file: &FileId| {
            let (tree, in_tree) = project.place(file);
            Class::of(&tree.files[in_tree].path.to_string_lossy()) != Class::Test
                && project.families(file) == project.families(from)
                && project.text(file).is_some_and(|text| has_word(text, name.name(), false))
        };
        let package =
            passed_on.or_else(|| files_of(from, &name.module)).filter(|_| !name.path.is_empty());
        package.into_iter().flatten().filter(holds).collect()
    }

    /// The member `word` that the type `owner` has from a package, whether it is the project's or imported.
    fn members(&mut self, owner: &str, word: &str) -> Vec<Symbol> {
        let mut owners = self.references.defined(owner);
        if owners.is_empty() {
            let files = self.project.having(owner, false, None);
            let code: Vec<FileId> = files
                .iter()
                .copied()
                .filter(|&file| !self.project.families(file).is_empty())
                .take(MOST_FILES)
                .collect();
            owners = self.at_places(&code, owner, None);
        }
        let resolver = &self.references.resolver;
        let mut members: Vec<Symbol> =
            owners.iter().flat_map(|&owner| resolver.member_of(owner, word)).collect();
        members.retain(|symbol| is_in_package(symbol.file));
        resolver.definitions(&members)
    }
}
