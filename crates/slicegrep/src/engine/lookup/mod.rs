//! The look-up route: exact matches, the definition first.

mod former;
pub(super) mod labels;
mod qualified;
mod suggest;
mod undefined;

use rayon::prelude::*;

use super::corpus::{Corpus, Limits, Loader};
use super::coverage;
use crate::document::Document;
use crate::error::Result;
use crate::files::{Class, FileId};
use crate::query::{Hit, Matcher, Name, Pattern, Query, asks_for_tests};
use crate::rank::{self, Candidate, Extent, Lookup, Ranking, Reason};
use crate::report::Findings;
use crate::scan::MatchScan;
use crate::syntax::LineKind;
use crate::text::is_compound;

/// Each costs a pass over the files.
const MOST_NAMES_SOUGHT: usize = 4;
const MOST_NAMES_DENIED: usize = 8;

pub(super) fn answer(
    corpus: &Corpus,
    query: &Query,
    matcher: &Matcher,
    scan: &MatchScan,
) -> Result<Findings> {
    let asks_for_tests = asks_for_tests(query.text);
    let mut loader = Loader::new(corpus, Some(matcher), None);
    loader.may_resolve = true;
    loader.load(&files_to_read(corpus, scan, asks_for_tests))?;

    let named = || {
        matcher
            .patterns
            .iter()
            .enumerate()
            .filter_map(|(number, pattern)| Some((number, pattern.name.as_ref()?)))
    };
    let (mut candidates, mut members) = (Vec::new(), Vec::new());
    let qualified =
        named().filter(|(_, name)| name.owner.is_some() && !corpus.request.pattern.fixed_strings);
    for (number, name) in qualified.take(MOST_NAMES_SOUGHT) {
        let (related, lines) = qualified::resolve(corpus, number, name, &mut loader)?;
        candidates.extend(related);
        members.push((name, lines));
    }
    for (number, name) in named().filter(|(_, name)| name.owner.is_none()).take(MOST_NAMES_SOUGHT) {
        qualified::add_components(corpus, number, name, &mut loader)?;
    }
    let totals: Vec<usize> = (0..matcher.patterns.len())
        .map(|pattern| scan.counts(pattern).map(|(_, count)| count.lines).sum())
        .collect();
    let lookup = Lookup { patterns: &matcher.patterns, totals: &totals, asks_for_tests };
    let most = corpus.limits.candidates_per_file;
    let documents = loader.documents.par_iter().enumerate();
    candidates.par_extend(
        documents
            .flat_map_iter(|(at, document)| lookup.candidates(at, document, &document.hits, most)),
    );

    let mut summary = coverage::of_patterns(corpus, matcher, scan, &loader.documents);
    for (name, lines) in members.into_iter().filter(|&(_, lines)| lines > summary.matches) {
        summary.notes.push(format!(
            "'{}' alone is on {lines} lines; --uses lists those that mean this one",
            name.member
        ));
    }
    let mut sought = 0;
    for (number, pattern) in matcher.patterns.iter().enumerate() {
        let is_absent = scan.is_absent(number) && summary.alternatives[number].first.is_none();
        // Words may occur as typed, in a comment, and still be meant as a name.
        let name = match &pattern.name {
            Some(name) => is_absent.then(|| name.clone()),
            None => Name::from_words(&pattern.text),
        };
        let mut suggested = Vec::new();
        if let Some(name) =
            name.filter(|_| sought < MOST_NAMES_SOUGHT && !corpus.request.pattern.fixed_strings)
        {
            sought += 1;
            suggested = suggest::suggest(corpus, number, &name, is_absent, &mut loader)?;
        }
        if let Some(name) = &pattern.name
            && !candidates.iter().any(|candidate| {
                candidate.alternative == number && defines(candidate, name, &loader.documents)
            })
            && number < MOST_NAMES_DENIED
            && undefined::is_undefined(corpus, name)?
        {
            summary.say_not_defined(
                &name.spelling(),
                !is_absent && is_text(pattern, number, &loader.documents),
            );
        }
        // A changelog may still have a name that the code has lost.
        let is_prose = |(file, _)| Class::of(&corpus.tree.project_path(file)) == Class::Prose;
        let is_gone = |name: &&Name| {
            is_absent
                || (is_compound(&name.member)
                    && !scan.is_absent(number)
                    && scan.counts(number).all(is_prose))
        };
        let former = match pattern
            .name
            .as_ref()
            .filter(is_gone)
            .filter(|_| number < MOST_NAMES_SOUGHT && scan.in_tests == 0)
        {
            Some(name) => former::find(corpus, number, name, &mut loader)?,
            None => None,
        };
        if let Some((note, renamed)) = former {
            summary.notes.push(note);
            if renamed.is_some() {
                candidates.extend(renamed);
                continue;
            }
        }
        summary.notes.extend(suggest::did_you_mean(&suggested, &loader.documents));
        candidates.extend(suggested);
    }

    let ranking =
        Ranking::of_matches(loader.documents, candidates, corpus.request.report.objective);
    Ok(Findings { ranking, summary })
}

/// The matching files that stage two reads, best first.
pub(super) fn files_to_read(
    corpus: &Corpus,
    scan: &MatchScan,
    asks_for_tests: bool,
) -> Vec<FileId> {
    let Limits { files, bytes, matches, .. } = corpus.limits;
    let mut spent = 0;
    let has_room = |&file: &FileId| {
        let before = spent;
        spent += scan.of_file(file).map_or(0, |found| found.lines);
        before < matches
    };
    let ranked = rank::lookup_files(corpus.tree, scan, asks_for_tests, files);
    corpus.within(ranked.into_iter().take_while(has_room), bytes)
}

/// Whether a pattern that matches is a plain word that nothing calls, or stands in no line of code.
fn is_text(pattern: &Pattern, number: usize, documents: &[Document]) -> bool {
    let is_word = pattern.text.chars().all(char::is_lowercase);
    let is_name = |document: &Document, hit: &Hit| {
        let (before, after) = document.line(hit.line).split_at(hit.range.end);
        let is_quoted = before.matches(['"', '\'', '`']).count() % 2 == 1;
        hit.patterns.contains(&(number as u16))
            && !matches!(document.class, Class::Prose | Class::Data)
            && document.outline.lines[hit.line] != LineKind::Comment
            && !is_quoted
            && (!is_word || after.starts_with('('))
    };
    !documents.iter().any(|document| document.hits.iter().any(|hit| is_name(document, hit)))
}

/// Whether `candidate` is a definition of `name`, in its very case if that has a capital.
fn defines(candidate: &Candidate, name: &Name, documents: &[Document]) -> bool {
    let Extent::Definition(at) = candidate.extent else { return false };
    let defined = &documents[candidate.document].outline.definitions[at].name;
    candidate.reasons.contains(&Reason::ExactName)
        && (*defined == name.member || !name.member.contains(char::is_uppercase))
}
