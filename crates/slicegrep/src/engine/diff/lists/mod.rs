//! Where a change adds an entry to a list, table, switch or enum, finds the other lists that have its
//! neighbours and lack it. It goes by words and layout, so the lists may be in any language.

mod entries;
mod places;
mod words;

use foldhash::HashSet;
use rayon::prelude::*;

use self::entries::Entry;
use self::places::{Keys, Place, places};
use super::versions::Versions;
use crate::change::{DefinitionChange, Status};
use crate::error::Result;
use crate::files::{Class, FileId, is_changelog};
use crate::layout::symbol;
use crate::query::{PatternOptions, Query};
use crate::report::{self, List, ListRow};
use crate::span::Span;
use crate::symbols::Source;
use crate::syntax::LineKind;
use crate::text::shorten;

const MOST_ENTRIES: usize = 60;
const MOST_FOR_AN_ENTRY: usize = 6;
const LONGEST_LINE: usize = 120;
/// The share of an entry's neighbours that a list must have. `scripts/lists.py` shows what each bound costs.
const LEAST_SHARE: f32 = 0.5;
const LEAST_SHARE_IN_SAME_FILE: f32 = 0.6;
const LEAST_SHARE_WITHOUT_NEAREST: f32 = 0.7;
const LEAST_SHARE_IN_COMMENT: f32 = 0.9;
/// So few neighbours are common words if many lists have them.
const SHORT: usize = 3;
const MOST_IF_SHORT: usize = 3;
/// How many neighbours of a doubtful entry a list must have. A neighbour with several subwords counts twice.
const LEAST_IF_DOUBTFUL: usize = 7;

/// A list that lacks an entry.
struct Lacking<'a> {
    entry: &'a Entry,
    file: FileId,
    span: Span,
    /// The line of the entry's nearest neighbour.
    nearest: usize,
    /// Higher for more of the neighbours, and for a greater share of them.
    score: f32,
    is_short: bool,
}

#[derive(Default)]
pub(super) struct Lists {
    /// Entry by entry, the likeliest first.
    pub rows: Vec<ListRow>,
    /// Says so if there were too many entries.
    pub note: Option<String>,
}

pub(super) fn find(
    versions: &Versions,
    changes: &[DefinitionChange],
    shown: &(dyn Fn(&str) -> String + Sync),
) -> Result<Lists> {
    let _span = tracing::debug_span!("lists").entered();
    let edited = versions
        .files
        .iter()
        .enumerate()
        .filter(|(_, file)| file.old.is_some() && may_have_lists(&file.path));
    let mut entries: Vec<Entry> =
        edited.flat_map(|(number, file)| entries::added_to(number, file)).collect();
    // A new name for an old definition is no new entry.
    let renamed = changes.iter().filter(|change| change.status == Status::Renamed);
    let new_names: HashSet<&str> =
        renamed.filter_map(|change| Some(&*change.after(versions.files)?.1.name)).collect();
    entries.retain(|entry| !new_names.contains(&*entry.word));
    entries.sort_by_key(|entry| entry.is_doubtful);
    let sure = entries.partition_point(|entry| !entry.is_doubtful);
    let note = (sure > MOST_ENTRIES).then(|| {
        format!("other lists were checked for only {MOST_ENTRIES} of the {sure} new entries")
    });
    entries.truncate(MOST_ENTRIES);
    let Some(keys) = Keys::of(&entries).filter(|_| !entries.is_empty()) else {
        return Ok(Lists::default());
    };
    let files = candidates(versions, &entries)?;
    let mut all: Vec<Lacking> =
        files.par_iter().flat_map_iter(|&file| in_file(versions, file, &entries, &keys)).collect();
    all.sort_by(|a, b| b.score.total_cmp(&a.score));
    let mut by_entry: Vec<Vec<Lacking>> = Vec::new();
    for list in all {
        let is_same =
            |other: &Lacking| other.file == list.file && !other.span.within(list.span).is_empty();
        match by_entry
            .iter_mut()
            .find(|lists| lists[0].entry.key.concat() == list.entry.key.concat())
        {
            Some(lists) if lists.iter().any(is_same) => {}
            Some(lists) => lists.push(list),
            None => by_entry.push(vec![list]),
        }
    }
    for lists in by_entry.iter_mut().filter(|lists| lists.len() > MOST_IF_SHORT) {
        lists.retain(|list| !list.is_short);
    }
    let rows = by_entry.iter().flat_map(|lists| {
        lists.iter().take(MOST_FOR_AN_ENTRY).map(|list| row(versions, list, lists, shown))
    });
    Ok(Lists { rows: rows.collect(), note })
}

fn may_have_lists(path: &str) -> bool {
    matches!(Class::of(path), Class::Source | Class::Data)
        && !is_changelog(path)
        && !path.starts_with("docs/")
        && !path.ends_with(".snap")
}

/// The files that may have one of the two nearest neighbours of some entry.
fn candidates(versions: &Versions, entries: &[Entry]) -> Result<Vec<FileId>> {
    let (project, options) =
        (&versions.after.project, PatternOptions { exact_only: true, ..PatternOptions::default() });
    let nearest = entries.iter().flat_map(|entry| entry.neighbours.iter().take(2));
    let pattern = nearest.map(|key| key.join("[-_]?")).collect::<Vec<_>>().join("|");
    let matcher = Query::parse(&pattern, options)?.as_typed()?;
    let mut files = matcher.map_or_else(Vec::new, |matcher| project.corpus.may_match(&matcher));
    files.extend(versions.after.numbers.iter().flatten());
    files.sort_unstable();
    files.dedup();
    files.retain(|&file| may_have_lists(project.path(file)));
    Ok(files)
}

fn in_file<'a>(
    versions: &Versions,
    file: FileId,
    entries: &'a [Entry],
    keys: &Keys,
) -> Vec<Lacking<'a>> {
    let project = &versions.after.project;
    let is_written = |text: &&str| Class::of(project.path(file)).refine(text) != Class::Vendor;
    let Some(text) = project.text(file).filter(|text| is_written(text) && !project.is_cancelled())
    else {
        return Vec::new();
    };
    let (hits, lines) = (keys.hits(text), text.lines().collect::<Vec<_>>());
    let mut found = Vec::new();
    for entry in entries {
        let neighbours: Vec<usize> = entry.neighbours.iter().map(|key| keys.number(key)).collect();
        for place in places(&hits, &neighbours, &lines) {
            let Some(shared) = Shared::of(entry, &neighbours, &place) else { continue };
            // One file has many lists of the same few names.
            let is_own = versions.after.numbers[entry.file] == Some(file)
                && (shared.share < LEAST_SHARE_IN_SAME_FILE
                    || !place.span.within(entry.span).is_empty());
            let lacks_it = || !place.block_has(keys.number(&entry.key), &hits, &lines);
            let is_list = || {
                let (outline, first) = (project.outline(file), place.span.start);
                let is_doc = outline.lines.get(first) == Some(&LineKind::Comment)
                    && shared.share >= LEAST_SHARE_IN_COMMENT;
                (is_doc || words::is_listed(&outline, |at| lines[at], first))
                    && !outline.around(first).any(|own| own.test)
            };
            if !is_own && lacks_it() && is_list() {
                found.push(Lacking {
                    entry,
                    file,
                    span: place.span,
                    nearest: shared.nearest,
                    score: shared.share * shared.count as f32,
                    is_short: shared.count <= SHORT,
                });
            }
        }
    }
    found
}

/// The neighbours of an entry that a list has.
struct Shared {
    count: usize,
    share: f32,
    /// The line of the nearest.
    nearest: usize,
}

impl Shared {
    /// `None` if they are too few to tell that the two lists go together. `neighbours` are the numbers of the entry's.
    fn of(entry: &Entry, neighbours: &[usize], place: &Place) -> Option<Shared> {
        let shared = || {
            entry
                .neighbours
                .iter()
                .zip(neighbours)
                .filter_map(|(key, &number)| Some((key, place.line_of(number)?)))
        };
        let (count, weight) =
            (shared().count(), shared().map(|(key, _)| key.len().min(2)).sum::<usize>());
        let share = count as f32 / neighbours.len() as f32;
        let is_enough = match count {
            _ if entry.is_doubtful => weight >= LEAST_IF_DOUBTFUL,
            2 => neighbours.len() == 2 && (weight == 4 || place.has_lead()),
            _ => count > 2,
        };
        let has_nearest = place.line_of(*neighbours.first()?).is_some();
        let least = if has_nearest { LEAST_SHARE } else { LEAST_SHARE_WITHOUT_NEAREST };
        Some(Shared { count, share, nearest: shared().next()?.1 })
            .filter(|_| is_enough && share >= least)
    }
}

/// `all` are the lists that lack the same entry.
fn row(
    versions: &Versions,
    list: &Lacking,
    all: &[Lacking],
    shown: &dyn Fn(&str) -> String,
) -> ListRow {
    let (project, entry) = (&versions.after.project, all[0].entry);
    let text =
        project.text(list.file).and_then(|text| text.lines().nth(list.nearest)).unwrap_or("");
    let outline = project.outline(list.file);
    let owner = outline.around(list.span.start).find(|own| own.span.contains(list.span.end - 1));
    ListRow {
        list: List {
            file: shown(project.path(list.file)),
            symbol: owner.map(|owner| symbol(owner).into_owned()),
            line_start: list.span.start + 1,
            line_end: list.span.end,
            lacks: entry.word.clone(),
        },
        added: report::Place::new(shown(&versions.files[entry.file].path), entry.line + 1),
        text: shorten(text.trim(), LONGEST_LINE).into_owned(),
        left_out: all.len().saturating_sub(MOST_FOR_AN_ENTRY),
    }
}
