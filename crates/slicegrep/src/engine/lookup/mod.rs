//! The look-up route: exact matches, the definition first.

mod former;
mod imported;
pub(super) mod labels;
mod qualified;
mod suggest;
mod undefined;

use rayon::prelude::*;

use super::corpus::{Corpus, Limits, Loader};
use super::{coverage, guesses};
use crate::document::Document;
use crate::error::Result;
use crate::files::{Class, FileId};
use crate::query::{Hit, Matcher, Name, Pattern, Query, asks_for_tests};
use crate::rank::{self, Candidate, Extent, Lookup, Ranking, Reason};
use crate::report::{Findings, SearchSummary};
use crate::scan::MatchScan;
use crate::syntax::LineKind;
use crate::text::is_compound;

/// Each costs a pass over the files.
const MOST_NAMES_SOUGHT: usize = 4;
const MOST_NAMES_DENIED: usize = 8;
const FEWEST_GUESSES: usize = 3;

/// A look-up on its way to an answer.
struct Search<'a> {
    corpus: &'a Corpus<'a>,
    scan: &'a MatchScan,
    loader: Loader<'a>,
    candidates: Vec<Candidate>,
    /// How many names have had their near misses sought.
    sought: usize,
    is_list: bool,
    /// Some of several names have matched, so the others are most likely wrong guesses.
    is_guessing: bool,
    /// Then: the files that have another spelling of any that is absent.
    respelt: Option<MatchScan>,
}

pub(super) fn answer(
    corpus: &Corpus,
    query: &Query,
    matcher: &Matcher,
    scan: &MatchScan,
) -> Result<Findings> {
    let (asks_for_tests, is_list) = (asks_for_tests(query.text), guesses::applies(corpus, matcher));
    let mut search = Search {
        corpus,
        scan,
        loader: Loader::new(corpus, Some(matcher), None),
        candidates: Vec::new(),
        sought: 0,
        is_list,
        is_guessing: matcher.patterns.len() >= FEWEST_GUESSES && !scan.files.is_empty(),
        respelt: None,
    };
    if search.is_guessing {
        let absent =
            matcher.patterns.iter().enumerate().filter(|&(number, _)| scan.is_absent(number));
        search.respelt = Some(suggest::scan_respelt(
            corpus,
            absent.filter_map(|(_, pattern)| pattern.name.as_ref()).take(MOST_NAMES_SOUGHT),
        )?);
    }
    search.loader.may_resolve = !is_list;
    search.loader.load(&files_to_read(corpus, scan, asks_for_tests))?;
    if is_list {
        search.loader.load(&guesses::files_to_read(corpus, scan))?;
    }
    let members = search.add_named_elsewhere(matcher)?;
    search
        .candidates
        .extend(candidates(corpus, matcher, scan, &search.loader.documents, asks_for_tests));
    let mut summary = coverage::of_patterns(corpus, matcher, scan, &search.loader.documents);
    for (name, lines) in members.into_iter().filter(|&(_, lines)| lines > summary.matches) {
        summary.notes.push(format!(
            "'{}' alone is on {lines} lines; --uses lists those that mean this one",
            name.member
        ));
    }
    for (number, pattern) in matcher.patterns.iter().enumerate() {
        search.account_for(number, pattern, &mut summary)?;
    }
    let (documents, candidates) = (search.loader.documents, search.candidates);
    if !is_list {
        return Ok(Findings {
            ranking: Ranking::of_matches(documents, candidates, corpus.request.report.objective),
            summary,
            ..Findings::default()
        });
    }
    let ranked = rank::matches::rank(&documents, &matcher.patterns, scan);
    let matches = Some(guesses::all_matches(corpus, scan, &documents, &ranked));
    Ok(Findings {
        ranking: guesses::ranking(documents, candidates, &ranked, Vec::new()),
        summary,
        matches,
        flow: None,
    })
}

impl Search<'_> {
    /// Adds the definitions that do not have their name's text: members and components. Returns each
    /// qualified name, with the number of lines that have its member.
    fn add_named_elsewhere<'m>(&mut self, matcher: &'m Matcher) -> Result<Vec<(&'m Name, usize)>> {
        let named = || {
            matcher
                .patterns
                .iter()
                .enumerate()
                .filter_map(|(number, pattern)| Some((number, pattern.name.as_ref()?)))
        };
        let (corpus, mut members) = (self.corpus, Vec::new());
        let qualified = named()
            .filter(|(_, name)| name.owner.is_some() && !corpus.request.pattern.fixed_strings);
        for (number, name) in qualified.take(MOST_NAMES_SOUGHT) {
            let (related, lines) = qualified::resolve(corpus, number, name, &mut self.loader)?;
            self.candidates.extend(related);
            members.push((name, lines));
        }
        for (number, name) in
            named().filter(|(_, name)| name.owner.is_none()).take(MOST_NAMES_SOUGHT)
        {
            qualified::add_components(corpus, number, name, &mut self.loader)?;
        }
        Ok(members)
    }

    /// Says if an alternative is not defined, and adds what it may have meant or has become.
    fn account_for(
        &mut self,
        number: usize,
        pattern: &Pattern,
        summary: &mut SearchSummary,
    ) -> Result<()> {
        let is_absent = self.scan.is_absent(number) && summary.alternatives[number].first.is_none();
        let documents = &self.loader.documents;
        let is_defined = |name| {
            self.candidates.iter().any(|candidate| {
                candidate.alternative == number && defines(candidate, name, documents)
            })
        };
        if let Some(name) =
            pattern.name.as_ref().filter(|name| !is_defined(name) && number < MOST_NAMES_DENIED)
        {
            let options = &self.corpus.request.pattern;
            let has_all = pattern.text == name.member && !options.whole_line && !options.smart_case;
            if undefined::is_undefined(self.corpus, name, Some(self.scan).filter(|_| has_all))? {
                summary.say_not_defined(
                    &name.spelling(),
                    !is_absent && is_text(pattern, number, documents),
                );
            }
            if self.add_imported(number, name, summary) {
                return Ok(());
            }
        }
        let suggested = self.near_misses(number, pattern, is_absent)?;
        if let Some(name) = &pattern.name
            && (is_absent || self.is_only_in_prose(number, name))
            && number < MOST_NAMES_SOUGHT
            && !self.is_guessing
            && self.scan.in_tests == 0
            && let Some((note, renamed)) =
                former::find(self.corpus, number, name, &mut self.loader)?
        {
            summary.notes.push(note);
            if renamed.is_some() {
                self.candidates.extend(renamed);
                return Ok(());
            }
        }
        summary.notes.extend(suggest::did_you_mean(&suggested, &self.loader.documents));
        self.candidates.extend(suggested);
        Ok(())
    }

    /// Returns whether an installed package defines the name. A list gets only the place, as it has many to show.
    fn add_imported(&mut self, number: usize, name: &Name, summary: &mut SearchSummary) -> bool {
        if self.corpus.request.pattern.fixed_strings || (self.is_list && name.owner.is_some()) {
            return false;
        }
        let sought = imported::Sought::new(number, name, &self.loader.documents, self.is_list);
        let mut apart = Loader::new(self.corpus, None, None);
        let loader = if self.is_list { &mut apart } else { &mut self.loader };
        let imported::Followed { definitions, notes } =
            imported::follow(self.corpus, &sought, loader);
        summary.notes.extend(notes);
        let Some(first) = definitions.first() else { return false };
        if self.is_list {
            summary.notes.push(imported::pointer(name, first, &loader.documents));
        } else {
            self.candidates.extend(definitions);
        }
        true
    }

    fn near_misses(
        &mut self,
        number: usize,
        pattern: &Pattern,
        is_absent: bool,
    ) -> Result<Vec<Candidate>> {
        // Words may occur as typed, in a comment, and still be meant as a name.
        let name = match &pattern.name {
            Some(name) => is_absent.then(|| name.clone()),
            None => Name::from_words(&pattern.text),
        };
        let Some(name) = name.filter(|_| {
            self.sought < MOST_NAMES_SOUGHT && !self.corpus.request.pattern.fixed_strings
        }) else {
            return Ok(Vec::new());
        };
        self.sought += 1;
        let earlier = self.respelt.as_ref().filter(|_| pattern.name.is_some());
        suggest::suggest(
            self.corpus,
            number,
            &name,
            is_absent && !self.is_guessing,
            earlier,
            &mut self.loader,
        )
    }

    /// A changelog may still have a name that the code has lost.
    fn is_only_in_prose(&self, number: usize, name: &Name) -> bool {
        let is_prose = |(file, _)| Class::of(&self.corpus.tree.project_path(file)) == Class::Prose;
        is_compound(&name.member)
            && !self.scan.is_absent(number)
            && self.scan.counts(number).all(is_prose)
    }
}

/// One for each matching line of `documents`.
pub(super) fn candidates(
    corpus: &Corpus,
    matcher: &Matcher,
    scan: &MatchScan,
    documents: &[Document],
    asks_for_tests: bool,
) -> Vec<Candidate> {
    let totals: Vec<usize> = (0..matcher.patterns.len())
        .map(|pattern| scan.counts(pattern).map(|(_, count)| count.lines).sum())
        .collect();
    let lookup = Lookup { patterns: &matcher.patterns, totals: &totals, asks_for_tests };
    let most = corpus.limits.candidates_per_file;
    let of_document =
        |(at, document): (usize, &Document)| lookup.candidates(at, document, &document.hits, most);
    documents.par_iter().enumerate().flat_map_iter(of_document).collect()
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
