//! Who uses a symbol, what it uses, and what implements it.

mod rows;
mod sections;
mod target;

use std::collections::BTreeSet;

use foldhash::{HashMap, HashSet};

pub(super) use self::rows::add as add_rows;
pub(super) use self::sections::{Line, Section};
pub(super) use self::target::{Named, describe, find as find_subject};
use super::corpus::{Corpus, Project};
use super::coverage;
use crate::error::{Error, Result};
use crate::files::{FileId, LARGEST_WHOLE};
use crate::options::View;
use crate::query::Matcher;
use crate::report::Listing;
use crate::scan::MatchScan;
use crate::symbols::{References, Source, Subject};
use crate::syntax::facts::UseKind;
use crate::text::{count, printable};

/// Of a name with more definitions, the rest are only counted in the note.
const MOST_DESCRIBED: usize = 4;
/// Calls and implementations are sought for each definition apart, so only for this many.
const MOST_FOLLOWED: usize = 500;

/// The reference service over a project, with what is needed to name its places.
#[derive(Clone, Copy)]
pub(super) struct Context<'a> {
    pub project: &'a Project<'a>,
    pub references: &'a References<'a>,
}

/// Lists the lines in `searched`, and follows names through `whole`, the project around it.
/// `None` if the name occurs nowhere.
pub(super) fn find(searched: &Corpus, whole: &Corpus, query: &str) -> Result<Option<Listing>> {
    let (request, project) = (searched.request, Project::new(whole));
    let project = if request.view == View::Calls { project.with_packages() } else { project };
    let context = Context { project: &project, references: &References::new(&project) };
    let in_searched = positions_in(searched, whole);
    let subject = target::find(context, query, |file| in_searched(file).is_some())?.subject;
    if request.view != View::Uses && subject.symbols.len() > MOST_FOLLOWED {
        return Err(too_many_definitions(&subject.name, subject.symbols.len()));
    }
    let matcher = Matcher::whole_word(&subject.name, true)?;
    let lacking: HashSet<FileId> =
        project.known_to_lack(&subject.name).into_iter().filter_map(&in_searched).collect();
    let scan = searched.scan_matches_in(&matcher, |file| !lacking.contains(&file))?;
    if scan.files.is_empty() && subject.symbols.is_empty() {
        return Ok(None);
    }
    let mut summary = coverage::of_patterns(searched, &matcher, &scan, &[]);
    summary.notes.push(heading(context, &subject, request.view)?);
    if request.view == View::Uses {
        summary.notes.extend(target::further_declarations(context, &subject));
    }
    summary.notes.extend(notes_on_large_files(searched, &scan));

    let is_listed = |file: FileId, line: usize| {
        (request.view == View::Calls || in_searched(file).is_some())
            && !(request.counting.no_tests && project.is_test_at(file, line))
    };
    let found = sections::find(context.references, &subject, request, is_listed);
    request.files.cancel.check()?;
    if !found.others.is_empty() && !request.lists_others {
        summary.notes.push(format!(
            "left out: {} where the name means something else; --all lists them",
            count(found.others.len(), "line")
        ));
    }
    let path = |file| {
        in_searched(file)
            .map_or_else(|| project.shown_path(file), |file| searched.tree.shown_path(file))
    };
    let mut listing = Listing { summary, ..Listing::default() };
    rows::add(&mut listing, context, &found.sections, &subject, &path);
    tally(&mut listing, request.view);
    if request.lists_others {
        rows::add_others(&mut listing, context, &found.others, &subject, &path);
    }
    Ok(Some(listing))
}

/// For a file of `whole`, its number in `searched`, if it is there.
pub(super) fn positions_in<'a>(
    searched: &Corpus,
    whole: &'a Corpus,
) -> impl Fn(FileId) -> Option<FileId> + use<'a> {
    let by_stamp: HashMap<u64, FileId> =
        searched.tree.files.iter().enumerate().map(|(file, entry)| (entry.stamp, file)).collect();
    let files = &whole.tree.files;
    move |file| by_stamp.get(&files.get(file)?.stamp).copied()
}

pub(super) fn no_definition(name: &str) -> Error {
    let (name, cause) = (
        printable(name),
        "it is defined elsewhere, or in a form or a language that only --uses can search",
    );
    Error::InvalidPattern(format!("no definition of '{name}' could be resolved; {cause}"))
}

pub(super) fn too_many_definitions(name: &str, all: usize) -> Error {
    let name = printable(name);
    Error::InvalidPattern(format!(
        "'{name}' has {all} definitions; give one as Class.name or FILE:LINE"
    ))
}

fn heading(context: Context, subject: &Subject, view: View) -> Result<String> {
    let described: Vec<String> = subject
        .symbols
        .iter()
        .take(MOST_DESCRIBED)
        .map(|&symbol| describe(context, symbol))
        .collect();
    let (name, all) = (printable(&subject.name), described.join(", "));
    let more = match subject.symbols.len() - described.len() {
        0 => String::new(),
        more => format!(" and {more} more"),
    };
    Ok(match view {
        View::Uses if described.is_empty() => format!(
            "no definition of '{name}' could be resolved, so these are all the lines with its spelling"
        ),
        _ if described.is_empty() => return Err(no_definition(&subject.name)),
        View::Uses => format!("uses of {all}{more}"),
        View::Calls => format!("used by {all}{more}"),
        _ => format!("subtypes and overrides of {all}{more}"),
    })
}

pub(super) fn notes_on_large_files(corpus: &Corpus, scan: &MatchScan) -> Vec<String> {
    let too_large =
        scan.files.iter().filter(|found| corpus.tree.files[found.file].size > LARGEST_WHOLE);
    let note = |path: String| {
        format!("{} has the name too, and is too large to resolve; use --lines", printable(&path))
    };
    too_large.map(|found| note(corpus.tree.shown_path(found.file))).collect()
}

/// Has the summary count the rows, and no longer the lines that have the name.
fn tally(listing: &mut Listing, view: View) {
    let files: BTreeSet<&str> = listing.counts.iter().map(|entry| &*entry.file).collect();
    let summary = &mut listing.summary;
    summary.noun = Some(if view == View::Uses { "use" } else { "definition" });
    summary.mentions = listing
        .rows
        .iter()
        .filter(|row| row.usage.is_some_and(|usage| usage.kind == UseKind::Text))
        .count();
    summary.matches = listing.rows.len() + summary.withheld_matches;
    summary.files_matched = files.len() + summary.withheld.len();
}
