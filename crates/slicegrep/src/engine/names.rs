//! Finds definitions that the pattern's own text does not lead to.

use std::cmp::Reverse;

use smallvec::smallvec;

use super::corpus::Corpus;
use crate::document::Document;
use crate::error::Result;
use crate::files::{Class, FileId};
use crate::outline::{Definition, Kind};
use crate::query::{Fit, Hit, LineMatcher, Matcher, Name};
use crate::rank::{self, Candidate, Extent, Lookup, Role};
use crate::scan::FileMatches;
use crate::span::Span;

/// Files parsed in search of one definition.
const FILES: usize = 8;
const MOST_SUGGESTIONS: usize = 3;
/// Calls that are shown from the file of a qualified name's definition.
const MOST_CALLS_BESIDE: usize = 3;

/// Loads `files` for the sake of another matcher, but gives them the hits of the main one.
fn load_aside(
    corpus: &Corpus,
    documents: &mut Vec<Document>,
    files: &[FileId],
    aside: &Matcher,
    main: &Matcher,
) -> Result<()> {
    let known = documents.len();
    corpus.load(documents, files, aside)?;
    for document in &mut documents[known..] {
        document.hits = main.hits(document.text.as_str());
    }
    Ok(())
}

/// `Context.invoke` is defined as `invoke` and called as `ctx.invoke`. Makes the definition a hit
/// of alternative `number`, and returns callers and a test as related: their receiver is unknown.
/// Also returns how many lines have the member's name.
pub(super) fn resolve_qualified(
    corpus: &Corpus,
    matcher: &Matcher,
    number: usize,
    name: &Name,
    documents: &mut Vec<Document>,
) -> Result<(Vec<Candidate>, usize)> {
    let members = Matcher::new(vec![name.respelt()]);
    let scan = corpus.scan_matches(&members)?;
    let owner = Name { owner: None, member: name.owner.clone().unwrap_or_default() };
    let owners = corpus.scan_among(&Matcher::new(vec![owner.respelt()]), &scan)?;
    let standing = |found: &FileMatches| {
        let owner =
            owners.counts(0).find(|(file, _)| *file == found.file).map(|(_, count)| count.defines);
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
    load_aside(corpus, documents, &files, &members, matcher)?;

    let mut is_defined = false;
    for document in documents.iter_mut() {
        for definition in &document.outline.clone().definitions {
            if is_named(definition, name, document) {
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
        let is_home = document.outline.definitions.iter().any(|it| is_named(it, name, document));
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
            .any(|it| is_named(it, name, &documents[candidate.document]))
    };
    let best = [Role::Caller, Role::Test]
        .map(|role| uses.iter().filter(elsewhere).find(|candidate| candidate.role == role));
    let beside = uses
        .iter()
        .filter(|candidate| !elsewhere(candidate) && candidate.role == Role::Caller)
        .take(MOST_CALLS_BESIDE);
    let related = |candidate: &Candidate| Candidate {
        pattern: number,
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

fn defines(definition: &Definition) -> bool {
    !matches!(definition.kind, Kind::Block | Kind::Heading)
}

pub(super) fn is_named(definition: &Definition, name: &Name, document: &Document) -> bool {
    defines(definition)
        && name.is_member(&definition.name)
        && name.is_owned(&definition.qualified, &document.project_path)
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

/// The definitions whose names come closest to `name`; without `typos`, only its other spellings.
pub(super) fn suggest(
    corpus: &Corpus,
    matcher: &Matcher,
    number: usize,
    name: &Name,
    typos: bool,
    documents: &mut Vec<Document>,
) -> Result<Vec<Candidate>> {
    let near = if typos { Matcher::near(name) } else { Matcher::new(vec![name.respelt()]) };
    let scan = corpus.scan_matches(&near)?;
    let files = rank::lookup_files(corpus.tree, &scan, false, FILES);
    load_aside(corpus, documents, &files[..files.len().min(FILES)], &near, matcher)?;

    let mut found = Vec::new();
    for (index, document) in documents.iter().enumerate() {
        for (at, definition) in
            document.outline.definitions.iter().enumerate().filter(|(_, it)| defines(it))
        {
            if let Some(slips) =
                name.distance(&definition.name).filter(|&slips| typos || slips == 0)
            {
                let mut candidate = rank::suggestion(index, document, at, name);
                candidate.pattern = number;
                found.push((slips, candidate));
            }
        }
    }
    let fewest = found.iter().map(|(slips, _)| *slips).min();
    let mut closest: Vec<Candidate> = found
        .into_iter()
        .filter(|(slips, _)| Some(*slips) == fewest)
        .map(|(_, candidate)| candidate)
        .collect();
    rank::sort(&mut closest, documents);
    closest.truncate(MOST_SUGGESTIONS);
    Ok(closest)
}

pub(super) fn did_you_mean(suggested: &[Candidate], documents: &[Document]) -> Option<String> {
    let mut names: Vec<String> = Vec::new();
    for candidate in suggested {
        if let Extent::Definition(at) = candidate.extent {
            let name =
                format!("'{}'", documents[candidate.document].outline.definitions[at].qualified);
            if !names.contains(&name) {
                names.push(name);
            }
        }
    }
    (!names.is_empty()).then(|| format!("did you mean {}?", names.join(" or ")))
}
