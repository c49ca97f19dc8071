//! Where a change adds an entry to a list, table, switch or enum, finds the other lists that have its
//! neighbours and lack it. It goes by words and layout, so the lists may be in any language.

mod entries;
mod places;
mod words;

use rayon::prelude::*;

use self::entries::Entry;
use self::places::{Keys, places};
use super::versions::Versions;
use crate::error::Result;
use crate::files::{Class, FileId, is_changelog};
use crate::layout::symbol;
use crate::query::{PatternOptions, Query};
use crate::report::{List, ListRow, Place};
use crate::symbols::Source;
use crate::syntax::LineKind;
use crate::text::shorten;

const MOST_ENTRIES: usize = 60;
const MOST_FILES: usize = 2000;

pub(super) fn find(
    versions: &Versions,
    shown: &(dyn Fn(&str) -> String + Sync),
) -> Result<Vec<ListRow>> {
    let _span = tracing::debug_span!("lists").entered();
    let is_wanted =
        |path: &str| matches!(Class::of(path), Class::Source | Class::Data) && !is_changelog(path);
    let edited = versions
        .files
        .iter()
        .enumerate()
        .filter(|(_, file)| file.old.is_some() && is_wanted(&file.path));
    let mut entries: Vec<Entry> =
        edited.flat_map(|(number, file)| entries::added_to(number, file)).collect();
    entries.truncate(MOST_ENTRIES);
    if entries.is_empty() {
        return Ok(Vec::new());
    }
    let project = &versions.after.project;
    let nearest = entries.iter().flat_map(|entry| entry.neighbours.iter().take(2));
    let pattern = nearest.map(|key| key.join("[-_]?")).collect::<Vec<_>>().join("|");
    let Some(matcher) =
        Query::parse(&pattern, PatternOptions { exact_only: true, ..PatternOptions::default() })?
            .as_typed()?
    else {
        return Ok(Vec::new());
    };
    let mut files: Vec<FileId> =
        project.corpus.scan_matches(&matcher)?.files.iter().map(|found| found.file).collect();
    files.retain(|&file| is_wanted(project.path(file)));
    files.truncate(MOST_FILES);
    let keys = Keys::of(&entries);
    let in_file = |&file: &FileId| {
        let text = project.text(file).unwrap_or("");
        let hits = keys.hits(text);
        let mut rows = Vec::new();
        for entry in &entries {
            let neighbours: Vec<usize> =
                entry.neighbours.iter().map(|key| keys.number(key)).collect();
            let own = keys.number(&entry.key);
            for place in places(&hits, &neighbours) {
                let found = neighbours.iter().filter(|&&key| place.has(key)).count();
                let is_source = versions.after.numbers[entry.file] == Some(file)
                    && place.span.start < entry.span.end
                    && entry.span.start < place.span.end;
                if is_source || 3 * found < neighbours.len() {
                    continue;
                }
                let near = hits
                    .iter()
                    .filter(|hit| hit.key == own)
                    .map(|hit| {
                        place
                            .span
                            .start
                            .saturating_sub(hit.line)
                            .max((hit.line + 1).saturating_sub(place.span.end))
                    })
                    .min();
                let outline = project.outline(file);
                let owner = outline.owner(place.span.start);
                let in_owner = owner.is_some_and(|o| {
                    hits.iter().any(|hit| hit.key == own && o.span.contains(hit.line))
                });
                let kind = outline.lines.get(place.span.start).copied().unwrap_or(LineKind::Code);
                let nearest = neighbours
                    .iter()
                    .find_map(|&key| place.hits.iter().find(|hit| hit.key == key))
                    .map_or(0, |hit| hit.line);
                let mask: String =
                    neighbours.iter().map(|&key| if place.has(key) { '1' } else { '0' }).collect();
                let lacks = format!(
                    "{} {} mask={mask} near={near:?} in_owner={in_owner} kind={kind:?} towner={:?} test={} hits={} first={} gen={} ns={} src={} shape={}",
                    entry.word,
                    entry.info,
                    owner.map(|o| o.kind),
                    owner.is_some_and(|o| o.test),
                    place.hits.len(),
                    place.hits.iter().all(|h| h.is_first),
                    Class::of(project.path(file)).refine(text) == Class::Vendor,
                    entry.neighbours.iter().map(|k| k.join("_")).collect::<Vec<_>>().join(","),
                    format_args!("{}:{}", versions.files[entry.file].path, entry.line + 1),
                    place.shape()
                );
                let list = List {
                    file: shown(project.path(file)),
                    symbol: owner.map(|owner| symbol(owner).into_owned()),
                    line_start: place.span.start + 1,
                    line_end: place.span.end,
                    lacks,
                };
                let text =
                    shorten(text.lines().nth(nearest).unwrap_or("").trim(), 120).into_owned();
                rows.push(ListRow {
                    list,
                    added: Place::new(shown(&versions.files[entry.file].path), entry.line + 1),
                    text,
                });
            }
        }
        rows
    };
    Ok(files.par_iter().flat_map_iter(in_file).collect())
}
