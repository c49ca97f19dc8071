//! Who uses a symbol, what it uses, and what implements it. The exact scan finds the candidates, and
//! only those are resolved, so there is no graph to build or to go stale.

mod judge;
mod project;
mod relations;
mod rows;
mod target;

use std::collections::BTreeSet;

use foldhash::HashMap;

pub(super) use self::judge::{Judge, with_judge};
pub(super) use self::project::Project;
use self::relations::Lines;
pub(super) use self::relations::Relations;
use super::corpus::Corpus;
use super::coverage;
use crate::error::{Error, Result};
use crate::files::{Class, FileId, LARGEST_WHOLE};
use crate::options::View;
use crate::query::Matcher;
use crate::report::Listing;
use crate::symbols::{Resolver, Source, Symbol, UseKind, Verdict};
use crate::text::{count, printable};

/// Of a name with more definitions, the rest are only counted in the note.
const MOST_DESCRIBED: usize = 4;

/// The lines of one symbol.
struct Section {
    /// What its headers say of it, if the report has several.
    label: Option<String>,
    lines: Lines,
}

/// Lists the lines in `searched`, and follows names through `whole`, the project around it.
/// `None` if the name occurs nowhere.
pub(super) fn find(searched: &Corpus, whole: &Corpus, query: &str) -> Result<Option<Listing>> {
    let (request, project) = (searched.request, Project::new(whole));
    let resolver = Resolver::new(&project);
    let relations = Relations { project: &project, resolver: &resolver };
    let by_stamp: HashMap<u64, FileId> =
        searched.tree.files.iter().enumerate().map(|(file, it)| (it.stamp, file)).collect();
    let in_searched = |file: FileId| by_stamp.get(&whole.tree.files[file].stamp).copied();
    let target = target::find(&project, &resolver, query, |file| in_searched(file).is_some())?;
    let matcher = Matcher::whole_word(&target.name, true)?;
    let scan = searched.scan_matches(&matcher)?;
    if scan.files.is_empty() && target.symbols.is_empty() {
        return Ok(None);
    }
    let mut summary = coverage::of_patterns(searched, &matcher, &scan, &[]);
    let described: Vec<String> = target
        .symbols
        .iter()
        .take(MOST_DESCRIBED)
        .map(|it| target::describe(&project, &resolver, *it))
        .collect();
    let more = match target.symbols.len() - described.len() {
        0 => String::new(),
        more => format!(" and {more} more"),
    };
    let name = printable(&target.name);
    summary.notes.push(match request.view {
        View::Uses if described.is_empty() => format!("no definition of '{name}' could be resolved, so these are all the lines with its spelling"),
        _ if described.is_empty() => return Err(Error::InvalidPattern(format!("no definition of '{name}' could be resolved; it is defined elsewhere, or in a language that only --uses can search"))),
        View::Uses => format!("uses of {}{more}", described.join(", ")),
        View::Calls => format!("used by {}{more}", described.join(", ")),
        _ => format!("subtypes and overrides of {}{more}", described.join(", ")),
    });
    if request.view == View::Uses {
        summary.notes.extend(target::further_declarations(&project, &resolver, &target));
    }
    let too_large =
        scan.files.iter().filter(|it| searched.tree.files[it.file].size > LARGEST_WHOLE);
    summary.notes.extend(too_large.map(|it| {
        format!(
            "{} has the name too, and is too large to resolve; use --lines",
            printable(&searched.tree.shown_path(it.file))
        )
    }));

    let mut sections = sections(relations, &target, request.view, request.depth)?;
    let is_listed = |&(file, line): &(FileId, usize)| {
        let is_test = || {
            Class::of(&project.paths()[file]) == Class::Test
                || project.outline(file).around(line).any(|it| it.test)
        };
        (request.view == View::Calls || in_searched(file).is_some())
            && !(request.counting.no_tests && is_test())
    };
    sections.iter_mut().for_each(|it| it.lines.retain(|place, _| is_listed(place)));
    // One of several definitions is no other meaning of the name.
    let defining: Vec<_> = target
        .symbols
        .iter()
        .map(|it| (it.file, resolver.declaration(*it).line as usize))
        .collect();
    sections.iter_mut().for_each(|it| {
        it.lines.retain(|place, found| found.0 != Verdict::Other || !defining.contains(place))
    });
    let others = settle(&mut sections, target.symbols.len().max(1));
    if others > 0 {
        summary.notes.push(format!(
            "left out: {} where the name means something else",
            count(others, "line")
        ));
    }
    let path = |file| {
        in_searched(file)
            .map_or_else(|| whole.tree.shown_path(file), |it| searched.tree.shown_path(it))
    };
    let mut listing = Listing { summary, ..Listing::default() };
    rows::add(&mut listing, relations, &sections, &target, path);
    let files: BTreeSet<&str> = listing.counts.iter().map(|it| &*it.file).collect();
    let summary = &mut listing.summary;
    summary.noun = Some(if request.view == View::Uses { "use" } else { "definition" });
    summary.mentions =
        listing.rows.iter().filter(|it| it.usage == Some((false, UseKind::Text))).count();
    (summary.matches, summary.files_matched) =
        (listing.rows.len() + summary.withheld_matches, files.len() + summary.withheld.len());
    Ok(Some(listing))
}

/// One for each definition, and then one for each caller or callee, level by level.
fn sections(
    relations: Relations,
    target: &target::Target,
    view: View,
    depth: usize,
) -> Result<Vec<Section>> {
    let Relations { project, resolver } = relations;
    if target.symbols.is_empty() {
        return Ok(vec![Section { label: None, lines: relations.uses(&target.name, None) }]);
    }
    let (mut sections, mut all) =
        (Vec::new(), target.symbols.iter().map(|&it| (it, 1)).collect::<Vec<(Symbol, usize)>>());
    while let Some(&(symbol, level)) = all.get(sections.len()) {
        project.corpus.request.files.cancel.check()?;
        let lines = match view {
            View::Calls => relations.calls(symbol),
            View::Implementations => relations.implementations(symbol),
            _ => relations.uses(resolver.name(symbol), Some(symbol)),
        };
        let onward = lines.iter().filter(|(_, found)| {
            level < depth
                && found.0 == Verdict::Certain
                && [UseKind::Call, UseKind::Read].contains(&found.1)
        });
        for next in onward.filter_map(|(&(file, line), _)| relations.caller_at(file, line)) {
            if all.iter().all(|it| it.0 != next) {
                all.push((next, level + 1));
            }
        }
        let is_alone = level == 1 && target.symbols.len() == 1;
        let label = (!is_alone).then(|| {
            format!(
                "{} {}",
                if view == View::Calls { "by" } else { "of" },
                target::qualified_name(project, resolver, symbol)
            )
        });
        sections.push(Section { label, lines });
    }
    Ok(sections)
}

/// Leaves each line in one of the first `own` sections, which are of one name: in that of the
/// definition that it means, or else in one for them all. Returns how many lines mean none.
fn settle(sections: &mut Vec<Section>, own: usize) -> usize {
    let mut best = Lines::new();
    for (place, found) in sections[..own].iter().flat_map(|it| &it.lines) {
        best.entry(*place).and_modify(|it| *it = (*found).min(*it)).or_insert(*found);
    }
    for (at, section) in sections.iter_mut().enumerate() {
        let worst = if at < own && own > 1 { Verdict::Certain } else { Verdict::Possible };
        section.lines.retain(|_, found| found.0 <= worst && (at < own || found.1 != UseKind::Text));
    }
    let others = best.values().filter(|it| it.0 == Verdict::Other).count();
    if own > 1 {
        best.retain(|_, found| found.0 == Verdict::Possible);
        sections.push(Section { label: None, lines: best });
    }
    others
}
