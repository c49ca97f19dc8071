//! Finds definitions that the pattern's own text does not lead to, and proves their absence.

use std::cmp::Reverse;

use smallvec::smallvec;

use super::corpus::Corpus;
use crate::document::Document;
use crate::error::Result;
use crate::files::{Class, FileId};
use crate::outline::{Definition, Kind, LineKind};
use crate::query::{Fit, Hit, Marker, Matcher, Name};
use crate::rank::{self, Focus, Lookup, Offer, Role, definition_fit};
use crate::scan::{FileMatches, Survey, may_define};
use crate::span::Span;
use crate::text::word_around;

/// Files parsed in search of one definition.
const FILES: usize = 8;
const MOST_SUGGESTIONS: usize = 3;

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
/// of alternative `number`, and offers a caller and a test as related: their receiver is unknown.
pub(super) fn resolve_qualified(
    corpus: &Corpus,
    matcher: &Matcher,
    number: usize,
    name: &Name,
    documents: &mut Vec<Document>,
) -> Result<Vec<Offer>> {
    let members = Matcher::new(vec![name.respelt()]);
    let survey = corpus.survey(&members)?;
    let owner = Name { owner: None, member: name.owner.clone().unwrap_or_default() };
    let owners = corpus.survey_among(&Matcher::new(vec![owner.respelt()]), &survey)?;
    let standing = |found: &FileMatches| {
        let owner =
            owners.tallies(0).find(|(file, _)| *file == found.file).map(|(_, tally)| tally.defines);
        owner.max(name.is_owned("", &corpus.tree.project_path(found.file)).then_some(Fit::Whole))
    };
    let mut likely: Vec<_> =
        survey.files.iter().filter_map(|found| Some((standing(found)?, found))).collect();
    likely.sort_by_key(|&(owner, found)| Reverse((found.tallies[0].defines >= Fit::Whole, owner)));
    let mut files: Vec<FileId> = likely.iter().take(FILES).map(|(_, found)| found.file).collect();
    for class in [Class::Source, Class::Test] {
        let callers =
            likely.iter().filter(|(_, found)| found.tallies[0].called).map(|(_, found)| found.file);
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
    let mut uses: Vec<Offer> = Vec::new();
    for (index, document) in
        documents.iter().enumerate().filter(|(_, it)| is_defined && files.contains(&it.file))
    {
        let mut hits = members.hits(document.text.as_str());
        hits.retain(|hit| document.line(hit.line)[..hit.range.start].ends_with(['.', '>']));
        hits.retain(|hit| document.hits_in(Span::line(hit.line)).is_empty());
        uses.extend(lookup.offers(index, document, &hits, 20));
    }
    rank::sort(&mut uses, documents);
    let elsewhere = |offer: &&Offer| {
        !documents[offer.document]
            .outline
            .definitions
            .iter()
            .any(|it| is_named(it, name, &documents[offer.document]))
    };
    let best = [Role::Caller, Role::Test]
        .map(|role| uses.iter().filter(elsewhere).find(|offer| offer.role == role));
    let related = |offer: &Offer| Offer {
        pattern: number,
        exact: false,
        score: offer.score / 2.0,
        ..offer.clone()
    };
    Ok(best.into_iter().flatten().map(related).collect())
}

fn defines(definition: &Definition) -> bool {
    !matches!(definition.kind, Kind::Block | Kind::Heading)
}

fn is_named(definition: &Definition, name: &Name, document: &Document) -> bool {
    defines(definition)
        && definition.name.eq_ignore_ascii_case(&name.member)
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
) -> Result<Vec<Offer>> {
    let near = if typos { Matcher::near(name) } else { Matcher::new(vec![name.respelt()]) };
    let survey = corpus.survey(&near)?;
    let files = rank::lookup_files(corpus.tree, &survey, false, FILES);
    load_aside(corpus, documents, &files[..files.len().min(FILES)], &near, matcher)?;

    let mut found = Vec::new();
    for (index, document) in documents.iter().enumerate() {
        for (at, definition) in
            document.outline.definitions.iter().enumerate().filter(|(_, it)| defines(it))
        {
            if let Some(slips) =
                name.distance(&definition.name).filter(|&slips| typos || slips == 0)
            {
                let mut offer = rank::suggestion(index, document, at, name);
                offer.pattern = number;
                found.push((slips, offer));
            }
        }
    }
    let fewest = found.iter().map(|(slips, _)| *slips).min();
    let mut closest: Vec<Offer> = found
        .into_iter()
        .filter(|(slips, _)| Some(*slips) == fewest)
        .map(|(_, offer)| offer)
        .collect();
    rank::sort(&mut closest, documents);
    closest.truncate(MOST_SUGGESTIONS);
    Ok(closest)
}

pub(super) fn did_you_mean(suggested: &[Offer], documents: &[Document]) -> Option<String> {
    let mut names: Vec<String> = Vec::new();
    for offer in suggested {
        if let Focus::Definition(at) = offer.focus {
            let name = format!("'{}'", documents[offer.document].outline.definitions[at].qualified);
            if !names.contains(&name) {
                names.push(name);
            }
        }
    }
    (!names.is_empty()).then(|| format!("did you mean {}?", names.join(" or ")))
}

/// Whether it is certain that nothing searched defines the name that alternative `number` looks up.
pub(super) fn is_undefined(
    corpus: &Corpus,
    matcher: &Matcher,
    number: usize,
    survey: &Survey,
    documents: &[Document],
) -> bool {
    let pattern = &matcher.patterns[number];
    let Some(name) = &pattern.name else { return false };
    let is_defined = |document: &Document| {
        document.outline.definitions.iter().any(|it| {
            is_named(it, name, document)
                || (name.owner.is_none()
                    && it.name.len() == name.member.len()
                    && definition_fit(pattern, document, it) >= Fit::Whole)
        })
    };
    if documents.iter().any(is_defined) {
        return false;
    }
    let may_bind = |document: &Document, hit: &Hit| {
        let line = document.line(hit.line);
        document.outline.lines[hit.line] == LineKind::Code
            && pattern
                .matches(line)
                .any(|found| word_around(line, found.clone()) == found && may_define(line, found))
    };
    let is_prose = |file| Class::of(&corpus.tree.project_path(file)) == Class::Prose;
    survey
        .tallies(number)
        .filter(|(file, tally)| {
            (tally.may_define || tally.defines >= Fit::Whole) && !is_prose(*file)
        })
        .all(|(file, tally)| {
            let mut parts = documents.iter().filter(|document| document.file == file);
            let hits_of = |document: &Document| {
                document.hits.iter().filter(|hit| hit.patterns.contains(&(number as u16))).count()
            };
            parts.clone().map(hits_of).sum::<usize>() >= tally.lines
                && !parts.any(|document| document.hits.iter().any(|hit| may_bind(document, hit)))
        })
}
