//! The one service that finds references. The exact scan gives the places that have a name, and only
//! those are resolved, so there is no graph to build or to go stale.

mod aliases;
mod callees;
mod constructors;
mod family;
mod hops;
mod implementations;
mod joined;
mod occurrences;
mod unnamed;
mod walk;

use std::cell::RefCell;

use foldhash::HashMap;

pub(crate) use self::family::Family;
pub(crate) use self::hops::{Hop, Node, Via};
pub(crate) use self::occurrences::{Form, Occurrence};
pub(crate) use self::walk::{Bounds, Direction, Link, Step};
use super::resolver::Targets;
use super::{Resolver, Source, Symbol};
use crate::span::Span;
use crate::syntax::facts::{ByteRange, DeclarationKind};
use crate::syntax::{Definition, Kind};

pub(crate) struct References<'a> {
    pub resolver: Resolver<'a>,
    pub source: &'a dyn Source,
    /// For each file, its declarations by their positions in its outline.
    by_definition: RefCell<HashMap<usize, HashMap<u32, Symbol>>>,
    overriders: RefCell<HashMap<Symbol, Vec<Symbol>>>,
}

/// What references are sought for.
#[derive(Clone)]
pub(crate) struct Subject {
    pub name: String,
    /// Declarations of that name. Without any, only the spelling can be sought.
    pub symbols: Vec<Symbol>,
}

impl<'a> References<'a> {
    pub fn new(source: &'a dyn Source) -> References<'a> {
        References {
            resolver: Resolver::new(source),
            source,
            by_definition: RefCell::default(),
            overriders: RefCell::default(),
        }
    }

    pub fn subject(&self, symbol: Symbol) -> Subject {
        Subject { name: self.resolver.name(symbol).to_owned(), symbols: vec![symbol] }
    }

    /// Every place that has the subject's name or another for it, in order, with what it means.
    pub fn uses(&self, subject: &Subject) -> Vec<Occurrence> {
        let targets = self.resolver.targets(&subject.symbols);
        let is_constructor = |&symbol: &Symbol| {
            self.resolver.declaration(symbol).kind == DeclarationKind::Constructor
        };
        let mut found =
            match subject.symbols.first().filter(|_| subject.symbols.iter().all(is_constructor)) {
                Some(&constructor) => self.constructions(constructor, &targets),
                None => {
                    let files = self.holders(subject);
                    let mut found = self.in_files(&files, &subject.name, &targets);
                    let files =
                        [files, subject.symbols.iter().map(|symbol| symbol.file).take(1).collect()]
                            .concat();
                    found.extend(self.by_other_names(&files, &subject.name, &targets));
                    found
                }
            };
        found.sort_by_key(|occurrence| {
            (occurrence.file, occurrence.range, occurrence.verdict.certainty())
        });
        found.dedup_by_key(|occurrence| (occurrence.file, occurrence.range));
        found
    }

    /// The places on some `lines` that have the subject's own name. Nothing else is resolved.
    pub fn uses_on(&self, file: usize, lines: Span, subject: &Subject) -> Vec<Occurrence> {
        self.in_lines(file, lines, &subject.name, &self.resolver.targets(&subject.symbols))
    }

    /// The files that have the subject's name.
    pub fn holders(&self, subject: &Subject) -> Vec<usize> {
        self.source.having(&subject.name, self.ignores_case(&subject.symbols), None).to_vec()
    }

    fn ignores_case(&self, symbols: &[Symbol]) -> bool {
        let may_differ = |&symbol: &Symbol| {
            self.resolver.rules(symbol.file).ignores_case
                && self.resolver.declaration(symbol).kind != DeclarationKind::Variable
        };
        symbols.iter().any(may_differ)
    }

    fn in_files(&self, files: &[usize], name: &str, targets: &Targets) -> Vec<Occurrence> {
        self.resolver.seek_everywhere(name);
        let related: Vec<usize> =
            files.iter().copied().filter(|&file| self.can_refer(file, targets)).collect();
        self.resolver.read_ahead(&related);
        files
            .iter()
            .take_while(|_| !self.source.is_cancelled())
            .flat_map(|&file| self.in_file(file, name, targets))
            .collect()
    }

    /// The declarations in `files` that are written `name`. An import or a local variable is none.
    pub fn defined_in(&self, files: &[usize], name: &str) -> Vec<Symbol> {
        let resolver = &self.resolver;
        resolver.read_ahead(files);
        // Such as one that is wrapped in `useCallback`.
        let holds_function = |symbol: Symbol| {
            resolver.declaration(symbol).definition.is_some_and(|at| {
                self.source.outline(symbol.file).definitions[at as usize].kind == Kind::Function
            })
        };
        let defines = |&symbol: &Symbol| match resolver.declaration(symbol).kind {
            DeclarationKind::Import
            | DeclarationKind::Export
            | DeclarationKind::Unclassified
            | DeclarationKind::TypeParameter => false,
            DeclarationKind::Variable => !resolver.is_local(symbol) || holds_function(symbol),
            _ => true,
        };
        let written = files
            .iter()
            .flat_map(|&file| resolver.symbols_by_length(file, name.len()..name.len() + 1))
            .filter(|&symbol| resolver.name(symbol) == name);
        written.filter(defines).collect()
    }

    /// The same, in the whole project.
    pub fn defined(&self, name: &str) -> Vec<Symbol> {
        let mut files = self.source.having(name, false, None).to_vec();
        files.extend(self.source.components(name));
        files.sort_unstable();
        files.dedup();
        self.defined_in(&files, name)
    }

    /// The declaration that is at this position in the outline of `file`.
    pub fn of_definition(&self, file: usize, definition: usize) -> Option<Symbol> {
        let resolver = &self.resolver;
        let link = || {
            let own = resolver.symbols_in(file).filter(|&symbol| {
                resolver.declaration(symbol).kind != DeclarationKind::Unclassified
            });
            let mut linked: Vec<_> = own
                .filter_map(|symbol| Some((resolver.declaration(symbol).definition?, symbol)))
                .collect();
            // Of two at one name, such as a parameter and its field, the later in this list counts.
            linked.sort_by_key(|&(_, symbol)| {
                !resolver.declaration(symbol).kind.is_link() && !resolver.is_local(symbol)
            });
            linked.into_iter().collect()
        };
        self.by_definition
            .borrow_mut()
            .entry(file)
            .or_insert_with(link)
            .get(&(definition as u32))
            .copied()
    }

    /// What a definition of the outline sets that is declared elsewhere, as `self.heat = 1` may.
    pub fn meant_by(&self, file: usize, definition: &Definition) -> Vec<Symbol> {
        let name = ByteRange {
            start: definition.name_end.saturating_sub(definition.name.len() as u32),
            end: definition.name_end,
        };
        let references =
            self.source.file(file).into_iter().flat_map(|read| read.facts.references_at(name));
        references
            .filter_map(|reference| self.resolver.meaning(file, reference))
            .flatten()
            .collect()
    }

    /// The function that holds `line`, or else the innermost definition.
    pub fn enclosing(&self, file: usize, line: usize) -> Option<Symbol> {
        self.of_definition(file, self.source.outline(file).owner_position(line)?)
    }
}
