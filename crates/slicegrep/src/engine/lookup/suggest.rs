//! "Did you mean": the definitions whose names are close to an absent one.

use crate::document::Document;
use crate::engine::corpus::{Corpus, Loader};
use crate::error::Result;
use crate::files::Class;
use crate::languages::is_code;
use crate::query::{Matcher, Name, Pattern};
use crate::rank::{self, Candidate, Extent};
use crate::scan::MatchScan;

/// Files parsed in search of a near miss.
const FILES: usize = 8;
const MOST_SUGGESTIONS: usize = 3;

/// The definitions whose names come closest to `name`; without `typos`, only its other spellings.
/// They are sought among the files of an `earlier` scan, if there is one.
pub(super) fn suggest(
    corpus: &Corpus,
    number: usize,
    name: &Name,
    typos: bool,
    earlier: Option<&MatchScan>,
    loader: &mut Loader,
) -> Result<Vec<Candidate>> {
    let near = if typos { Matcher::near(name) } else { Matcher::respelt(name) };
    let scan = earlier
        .map_or_else(|| corpus.scan_matches(&near), |earlier| corpus.scan_among(&near, earlier))?;
    let files = rank::lookup_files(corpus.tree, &scan, false, FILES);
    loader.load_around(&files[..files.len().min(FILES)], Some(&near))?;
    let documents = &loader.documents;

    let mut found = Vec::new();
    for (index, document) in documents.iter().enumerate() {
        for (at, definition) in document
            .outline
            .definitions
            .iter()
            .enumerate()
            .filter(|(_, definition)| definition.is_symbol())
        {
            if let Some(slips) =
                name.distance(&definition.name).filter(|&slips| typos || slips == 0)
            {
                let mut candidate = rank::suggestion(index, document, at, name);
                candidate.alternative = number;
                // Among near misses, case and underscores break the tie.
                let as_typed = strsim::osa_distance(&name.member, &definition.name);
                found.push(((slips, if slips == 0 { 0 } else { as_typed }), candidate));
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

/// One pass for the other spellings of all `names`. A wrong guess is worth a look at the source alone.
pub(super) fn scan_respelt<'a>(
    corpus: &Corpus,
    names: impl Iterator<Item = &'a Name>,
) -> Result<MatchScan> {
    let patterns: Vec<Pattern> = names.flat_map(|name| Matcher::respelt(name).patterns).collect();
    if patterns.is_empty() {
        Ok(MatchScan::default())
    } else {
        let is_source = |file| {
            let path = corpus.tree.project_path(file);
            is_code(&path) && Class::of(&path) == Class::Source
        };
        corpus.scan_matches_in(&Matcher::new(patterns), is_source)
    }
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
