//! Finds the definition of a qualified name or a component, to which its text does not lead.

use std::cmp::Reverse;

use smallvec::smallvec;

use crate::document::Document;
use crate::engine::corpus::{Corpus, Loader, Project};
use crate::error::Result;
use crate::files::{Class, FileId};
use crate::languages::component_name;
use crate::query::{Fit, Hit, LineMatcher, Matcher, Name};
use crate::rank::{self, Candidate, Lookup, Role};
use crate::scan::{FileMatches, MatchScan};
use crate::span::Span;
use crate::symbols::{Certainty, References, Subject};
use crate::syntax::Definition;
use crate::syntax::facts::UseKind;

/// Files parsed in search of one definition.
const FILES: usize = 8;
/// Calls that are shown from the file of a qualified name's definition.
const MOST_CALLS_BESIDE: usize = 3;
/// Lines of one file that become candidates.
const MOST_OF_FILE: usize = 20;

/// A definition, by its file and the line of its name there.
#[derive(Clone, Copy, PartialEq, Eq)]
struct Home {
    file: FileId,
    line: usize,
}

/// The search for one qualified name.
struct Search<'a> {
    corpus: &'a Corpus<'a>,
    references: &'a References<'a>,
    name: &'a Name,
    members: Matcher,
    homes: Vec<Home>,
}

/// `Context.invoke` is defined as `invoke` and called as `ctx.invoke`. Makes the definition a hit
/// of alternative `number`, and returns callers and a test as related: they lack the pattern's text.
/// Also returns how many lines have the member's name.
pub(super) fn resolve(
    corpus: &Corpus,
    number: usize,
    name: &Name,
    loader: &mut Loader,
) -> Result<(Vec<Candidate>, usize)> {
    let project = Project::new(corpus);
    let references = &References::new(&project);
    let mut search =
        Search { corpus, references, name, members: Matcher::respelt(name), homes: Vec::new() };
    let scan = corpus.scan_matches(&search.members)?;
    let mut files = search.likely_files(&scan)?;
    loader.load_around(&files, Some(&search.members))?;
    search.homes = loader.documents.iter().flat_map(|document| search.homes_in(document)).collect();
    let is_inherited = search.homes.is_empty();
    if is_inherited {
        search.homes = search.inherited()?;
        let homes: Vec<FileId> = search.homes.iter().map(|home| home.file).take(FILES).collect();
        loader.load_around(&homes, Some(&search.members))?;
        files.extend(homes);
    }
    if search.homes.is_empty() {
        return Ok((Vec::new(), 0));
    }
    for document in &mut loader.documents {
        for definition in &document.outline.clone().definitions {
            if search.is_home(document, definition.line) && name.is_member(&definition.name) {
                add_hit(document, definition, number as u16);
            }
        }
    }
    let documents = &loader.documents;
    let read =
        || documents.iter().enumerate().filter(|(_, document)| files.contains(&document.file));
    let mut uses: Vec<Candidate> =
        read().flat_map(|(index, document)| search.uses_in(index, document)).collect();
    rank::sort(&mut uses, documents);
    let related = search.best_uses(&uses, documents).map(|found| Candidate {
        exact: false,
        score: found.score / 2.0,
        ..found.clone()
    });
    // An inherited member is scored by its own name, since its owner has another.
    let inherited = read().filter(|_| is_inherited).flat_map(|(index, document)| {
        search.candidates(index, document, |hit| search.is_home(document, hit.line))
    });
    let candidates =
        related.chain(inherited).map(|candidate| Candidate { alternative: number, ..candidate });
    Ok((candidates.collect(), scan.counts(0).map(|(_, count)| count.lines).sum()))
}

impl Search<'_> {
    fn owner(&self) -> Name {
        Name { owner: None, member: self.name.owner.clone().unwrap_or_default() }
    }

    /// Of the files with the member's name, those that may define it for this owner, and a few that call it.
    fn likely_files(&self, scan: &MatchScan) -> Result<Vec<FileId>> {
        let owners = self.corpus.scan_among(&Matcher::respelt(&self.owner()), scan)?;
        let path = |file| self.corpus.tree.project_path(file);
        let standing = |found: &FileMatches| {
            let owner = owners.of_file(found.file).map(|owner| owner.counts[0].defines);
            owner.max(self.name.is_owned("", &path(found.file)).then_some(Fit::Whole))
        };
        let mut likely: Vec<_> =
            scan.files.iter().filter_map(|found| Some((standing(found)?, found))).collect();
        likely
            .sort_by_key(|&(owner, found)| Reverse((found.counts[0].defines >= Fit::Whole, owner)));
        let mut files: Vec<FileId> =
            likely.iter().take(FILES).map(|(_, found)| found.file).collect();
        for class in [Class::Source, Class::Test] {
            let callers = likely
                .iter()
                .filter(|(_, found)| found.counts[0].called)
                .map(|(_, found)| found.file);
            files.extend(callers.filter(|&file| Class::of(&path(file)) == class).take(2));
        }
        Ok(files)
    }

    fn homes_in(&self, document: &Document) -> Vec<Home> {
        let own = document
            .outline
            .definitions
            .iter()
            .filter(|definition| self.name.is_defined_by(definition, &document.project_path));
        own.map(|definition| Home { file: document.file, line: document.offset + definition.line })
            .collect()
    }

    fn inherited(&self) -> Result<Vec<Home>> {
        let (owner, resolver) = (self.owner(), &self.references.resolver);
        let scan = self.corpus.scan_matches(&Matcher::respelt(&owner))?;
        let defining = scan.files.iter().filter(|found| found.counts[0].defines >= Fit::Whole);
        let files: Vec<FileId> = defining.map(|found| found.file).take(FILES).collect();
        let members = self
            .references
            .defined_in(&files, &owner.member)
            .into_iter()
            .flat_map(|owner| resolver.member_of(owner, &self.name.member));
        Ok(members.map(|member| Home { file: member.file, line: resolver.line(member) }).collect())
    }

    fn is_home(&self, document: &Document, line: usize) -> bool {
        self.homes.contains(&Home { file: document.file, line: document.offset + line })
    }

    fn has_home(&self, document: &Document) -> bool {
        self.homes.iter().any(|home| home.file == document.file)
    }

    /// Those of the member's lines in `document` that are `wanted`.
    fn candidates(
        &self,
        index: usize,
        document: &Document,
        is_wanted: impl Fn(&Hit) -> bool,
    ) -> Vec<Candidate> {
        let mut hits = self.members.hits(document.text.as_str());
        hits.retain(is_wanted);
        let lookup =
            Lookup { patterns: &self.members.patterns, totals: &[0], asks_for_tests: false };
        lookup.candidates(index, document, &hits, MOST_OF_FILE)
    }

    fn uses_in(&self, index: usize, document: &Document) -> Vec<Candidate> {
        let resolver = &self.references.resolver;
        let declared = |home: &Home| {
            self.references
                .defined_in(&[home.file], &self.name.member)
                .into_iter()
                .find(|&symbol| resolver.line(symbol) == home.line)
        };
        let subject = Subject {
            name: self.name.member.clone(),
            symbols: self.homes.iter().filter_map(declared).collect(),
        };
        let mut uses = if subject.symbols.is_empty() {
            Vec::new()
        } else {
            self.references.uses_on(
                document.file,
                document.all_lines().widen(0, document.offset),
                &subject,
            )
        };
        uses.retain(|occurrence| occurrence.is_use() && occurrence.kind != UseKind::Override);
        let certainty = |line| {
            uses.iter()
                .filter(|occurrence| occurrence.line == document.offset + line)
                .map(|occurrence| occurrence.verdict.certainty())
                .min()
        };
        let is_use = |hit: &Hit| match subject.symbols.is_empty() {
            // In its own file a member is often called with no receiver.
            true => {
                self.has_home(document)
                    || document.line(hit.line)[..hit.range.start].ends_with(['.', '>'])
            }
            false => certainty(hit.line).is_some(),
        };
        let mut candidates = self.candidates(index, document, |hit| {
            is_use(hit) && document.hits_in(Span::line(hit.line)).is_empty()
        });
        candidates
            .iter_mut()
            .filter(|candidate| certainty(candidate.line) == Some(Certainty::Maybe))
            .for_each(|candidate| candidate.score /= 4.0);
        candidates
    }

    /// A caller and a test in other files, and a few calls beside the definition. `uses` are best first.
    fn best_uses<'u>(
        &self,
        uses: &'u [Candidate],
        documents: &[Document],
    ) -> impl Iterator<Item = &'u Candidate> + use<'u> {
        let (beside, elsewhere): (Vec<_>, Vec<_>) =
            uses.iter().partition(|candidate| self.has_home(&documents[candidate.document]));
        let best = [Role::Caller, Role::Test]
            .map(|role| elsewhere.iter().copied().find(|candidate| candidate.role == role));
        best.into_iter().flatten().chain(
            beside
                .into_iter()
                .filter(|candidate| candidate.role == Role::Caller)
                .take(MOST_CALLS_BESIDE),
        )
    }
}

/// A component's file need not hold its name. Makes its first line a hit of alternative `number`.
pub(super) fn add_components(
    corpus: &Corpus,
    number: usize,
    name: &Name,
    loader: &mut Loader,
) -> Result<()> {
    let is_named = |&file: &FileId| {
        component_name(&corpus.tree.files[file].path)
            .is_some_and(|component| name.is_member(&component.replace('-', "")))
    };
    let files: Vec<FileId> = (0..corpus.tree.files.len()).filter(is_named).take(FILES).collect();
    loader.load(&files)?;
    for document in loader.documents.iter_mut().filter(|document| files.contains(&document.file)) {
        let outline = document.outline.clone();
        outline.definitions.first().inspect(|whole| add_hit(document, whole, number as u16));
    }
    Ok(())
}

fn add_hit(document: &mut Document, definition: &Definition, pattern: u16) {
    match document.hits.binary_search_by_key(&definition.line, |hit| hit.line) {
        Ok(at) if document.hits[at].patterns.contains(&pattern) => {}
        Ok(at) => document.hits[at].patterns.push(pattern),
        Err(at) => {
            let range = document
                .line(definition.line)
                .find(&definition.name)
                .map_or(0..0, |at| at..at + definition.name.len());
            document
                .hits
                .insert(at, Hit { line: definition.line, range, patterns: smallvec![pattern] });
        }
    }
}
