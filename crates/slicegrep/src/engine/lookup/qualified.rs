//! Finds the definition of a qualified name or a component, to which its text does not lead.

use std::cmp::Reverse;

use smallvec::smallvec;

use crate::document::Document;
use crate::engine::corpus::{Corpus, Loader};
use crate::engine::uses::Judge;
use crate::error::Result;
use crate::files::{Class, FileId};
use crate::languages::component_name;
use crate::query::{Fit, Hit, LineMatcher, Matcher, Name};
use crate::rank::{self, Candidate, Lookup, Role};
use crate::scan::FileMatches;
use crate::span::Span;
use crate::symbols::Verdict;
use crate::syntax::Definition;

/// Files parsed in search of one definition.
const FILES: usize = 8;
/// Calls that are shown from the file of a qualified name's definition.
const MOST_CALLS_BESIDE: usize = 3;

/// `Context.invoke` is defined as `invoke` and called as `ctx.invoke`. Makes the definition a hit
/// of alternative `number`, and returns callers and a test as related: they lack the pattern's text.
/// Also returns how many lines have the member's name.
pub(super) fn resolve(
    corpus: &Corpus,
    number: usize,
    name: &Name,
    loader: &mut Loader,
    judge: &Judge,
) -> Result<(Vec<Candidate>, usize)> {
    let members = Matcher::respelt(name);
    let scan = corpus.scan_matches(&members)?;
    let owner = Name { owner: None, member: name.owner.clone().unwrap_or_default() };
    let owners = corpus.scan_among(&Matcher::respelt(&owner), &scan)?;
    let standing = |found: &FileMatches| {
        let owner = owners.of_file(found.file).map(|it| it.counts[0].defines);
        owner.max(name.is_owned("", &corpus.tree.project_path(found.file)).then_some(Fit::Whole))
    };
    let mut likely: Vec<_> =
        scan.files.iter().filter_map(|found| Some((standing(found)?, found))).collect();
    likely.sort_by_key(|&(owner, found)| Reverse((found.counts[0].defines >= Fit::Whole, owner)));
    let mut files: Vec<FileId> = likely.iter().take(FILES).map(|(_, found)| found.file).collect();
    for class in [Class::Source, Class::Test] {
        let callers =
            likely.iter().filter(|(_, found)| found.counts[0].called).map(|(_, found)| found.file);
        files.extend(
            callers.filter(|&file| Class::of(&corpus.tree.project_path(file)) == class).take(2),
        );
    }
    loader.load_around(&files, Some(&members))?;
    let in_document = |document: &Document| {
        let own = document
            .outline
            .definitions
            .iter()
            .filter(|it| name.is_defined_by(it, &document.project_path));
        own.map(|it| (document.file, document.offset + it.line)).collect::<Vec<_>>()
    };
    let mut places: Vec<(FileId, usize)> = loader.documents.iter().flat_map(in_document).collect();
    let is_inherited = places.is_empty();
    if is_inherited {
        let types = corpus.scan_matches(&Matcher::respelt(&owner))?;
        let types = types.files.iter().filter(|it| it.counts[0].defines >= Fit::Whole);
        let types: Vec<FileId> = types.map(|it| it.file).take(FILES).collect();
        places = judge.members(&types, &owner.member, &name.member);
        let homes: Vec<FileId> = places.iter().map(|it| it.0).take(FILES).collect();
        loader.load_around(&homes, Some(&members))?;
        files.extend(homes);
    }
    let (documents, is_defined) = (&mut loader.documents, !places.is_empty());
    for document in documents.iter_mut() {
        for definition in &document.outline.clone().definitions {
            if places.contains(&(document.file, document.offset + definition.line))
                && name.is_member(&definition.name)
            {
                add_hit(document, definition, number as u16);
            }
        }
    }
    let is_home = |document: &Document| places.iter().any(|it| it.0 == document.file);
    let lookup = Lookup { patterns: &members.patterns, totals: &[0], asks_for_tests: false };
    let (mut uses, mut inherited) = (Vec::new(), Vec::new());
    for (index, document) in
        documents.iter().enumerate().filter(|(_, it)| is_defined && files.contains(&it.file))
    {
        let mut hits = members.hits(document.text.as_str());
        if is_inherited {
            // Scored by its member's name, since its owner has another.
            let mut own = hits.clone();
            own.retain(|hit| places.contains(&(document.file, document.offset + hit.line)));
            inherited.extend(
                lookup
                    .candidates(index, document, &own, 20)
                    .into_iter()
                    .map(|it| Candidate { alternative: number, ..it }),
            );
        }
        let judges: Vec<_> =
            places.iter().filter_map(|&it| judge.lines(document.file, &name.member, it)).collect();
        let verdict = |line: usize| judges.iter().map(|it| it(document.offset + line)).min();
        hits.retain(|hit| match verdict(hit.line) {
            Some(verdict) => verdict != Verdict::Other,
            // In its own file a member is often called with no receiver.
            None => {
                is_home(document)
                    || document.line(hit.line)[..hit.range.start].ends_with(['.', '>'])
            }
        });
        hits.retain(|hit| document.hits_in(Span::line(hit.line)).is_empty());
        for mut candidate in lookup.candidates(index, document, &hits, 20) {
            if verdict(candidate.line) == Some(Verdict::Possible) {
                candidate.score /= 4.0;
            }
            uses.push(candidate);
        }
    }
    rank::sort(&mut uses, documents);
    let elsewhere = |candidate: &&Candidate| !is_home(&documents[candidate.document]);
    let best = [Role::Caller, Role::Test]
        .map(|role| uses.iter().filter(elsewhere).find(|candidate| candidate.role == role));
    let beside = uses
        .iter()
        .filter(|candidate| !elsewhere(candidate) && candidate.role == Role::Caller)
        .take(MOST_CALLS_BESIDE);
    let related = |candidate: &Candidate| Candidate {
        alternative: number,
        exact: false,
        score: candidate.score / 2.0,
        ..candidate.clone()
    };
    let lines = scan.counts(0).map(|(_, count)| count.lines).sum();
    Ok((
        best.into_iter().flatten().chain(beside).map(related).chain(inherited).collect(),
        if is_defined { lines } else { 0 },
    ))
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
            .is_some_and(|it| name.is_member(&it.replace('-', "")))
    };
    let files: Vec<FileId> = (0..corpus.tree.files.len()).filter(is_named).take(FILES).collect();
    loader.load(&files)?;
    for document in loader.documents.iter_mut().filter(|it| files.contains(&it.file)) {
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
