//! Finds the definition of a qualified name or a component, to which its text does not lead.

use std::cmp::Reverse;

use smallvec::smallvec;

use crate::document::Document;
use crate::engine::corpus::{Corpus, Loader};
use crate::error::Result;
use crate::files::{Class, FileId};
use crate::outline::{Definition, component_name};
use crate::query::{Fit, Hit, LineMatcher, Matcher, Name};
use crate::rank::{self, Candidate, Lookup, Role};
use crate::scan::FileMatches;
use crate::span::Span;

/// Files parsed in search of one definition.
const FILES: usize = 8;
/// Calls that are shown from the file of a qualified name's definition.
const MOST_CALLS_BESIDE: usize = 3;

/// `Context.invoke` is defined as `invoke` and called as `ctx.invoke`. Makes the definition a hit
/// of alternative `number`, and returns callers and a test as related: their receiver is unknown.
/// Also returns how many lines have the member's name.
pub(super) fn resolve(
    corpus: &Corpus,
    number: usize,
    name: &Name,
    loader: &mut Loader,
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
    let documents = &mut loader.documents;

    let mut is_defined = false;
    for document in documents.iter_mut() {
        for definition in &document.outline.clone().definitions {
            if name.is_defined_by(definition, &document.project_path) {
                is_defined = true;
                add_hit(document, definition, number as u16);
            }
        }
    }
    let lookup = Lookup { patterns: &members.patterns, totals: &[0], asks_for_tests: false };
    let mut uses: Vec<Candidate> = Vec::new();
    for (index, document) in
        documents.iter().enumerate().filter(|(_, it)| is_defined && files.contains(&it.file))
    {
        let mut hits = members.hits(document.text.as_str());
        // In its own file a member is often called with no receiver.
        let is_home = document
            .outline
            .definitions
            .iter()
            .any(|it| name.is_defined_by(it, &document.project_path));
        hits.retain(|hit| {
            is_home || document.line(hit.line)[..hit.range.start].ends_with(['.', '>'])
        });
        hits.retain(|hit| document.hits_in(Span::line(hit.line)).is_empty());
        uses.extend(lookup.candidates(index, document, &hits, 20));
    }
    rank::sort(&mut uses, documents);
    let elsewhere = |candidate: &&Candidate| {
        !documents[candidate.document]
            .outline
            .definitions
            .iter()
            .any(|it| name.is_defined_by(it, &documents[candidate.document].project_path))
    };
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
        best.into_iter().flatten().chain(beside).map(related).collect(),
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
        let entry = &corpus.tree.files[file];
        entry
            .path
            .to_str()
            .and_then(component_name)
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
