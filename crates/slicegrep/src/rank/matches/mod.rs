//! Ranks the lines that match a list of guessed names, by how likely each is to be where the work is.

mod signals;

use self::signals::SIGNALS;
pub(crate) use self::signals::{Measured, measure, neighbourhood};
use super::Reason;
use crate::document::Document;
use crate::files::{Class, FileId, FileTree};
use crate::query::Pattern;
use crate::scan::{FileMatches, MatchScan};
use crate::span::Span;
use crate::syntax::{Definition, LineKind};

/// On the logarithm of a line's odds. `python -m eval.train.matches` writes them.
const WEIGHTS: [f32; SIGNALS] = include!("matches.weights");

/// A matching line, and its share of the chance of them all.
#[derive(Clone, Copy)]
pub(crate) struct Likely {
    pub document: usize,
    pub line: usize,
    pub chance: f32,
}

/// Every hit of `documents`, the likeliest first.
pub(crate) fn rank(documents: &[Document], patterns: &[Pattern], scan: &MatchScan) -> Vec<Likely> {
    let rate = |Measured { document, line, signals }| {
        let score: f32 = signals.iter().zip(WEIGHTS).map(|(value, weight)| value * weight).sum();
        Likely { document, line, chance: score.exp() }
    };
    let mut all: Vec<Likely> = measure(documents, patterns, scan).into_iter().map(rate).collect();
    let total: f32 = all.iter().map(|likely| likely.chance).sum();
    all.iter_mut().for_each(|likely| likely.chance /= total);
    let place = |likely: &Likely| {
        (documents[likely.document].file, documents[likely.document].number(likely.line))
    };
    all.sort_by(|a, b| b.chance.total_cmp(&a.chance).then_with(|| place(a).cmp(&place(b))));
    all
}

/// `ranked` in the order in which lines are worth listing: the best of each alternative and the definitions of the names, then the
/// best of each function, since one line leads a reader to the others there, and then the rest.
pub(crate) fn in_listing_order(ranked: &[Likely], documents: &[Document]) -> Vec<Likely> {
    /// A further line of a function, or an import, counts for this much of its chance.
    const REPEAT: f32 = 0.03;
    const MOST_DEFINITIONS: usize = 6;
    let (mut alternatives, mut functions) =
        (foldhash::HashSet::default(), foldhash::HashSet::default());
    let mut definitions = 0..MOST_DEFINITIONS;
    let mut weigh = |likely: &Likely| {
        let document = &documents[likely.document];
        let hits = document.hits_in(Span::line(likely.line));
        let new_alternatives = hits
            .iter()
            .flat_map(|hit| &hit.patterns)
            .filter(|&&pattern| alternatives.insert(pattern))
            .count();
        let is_first = functions.insert((likely.document, neighbourhood(document, likely.line)));
        let is_new = is_first && document.outline.lines[likely.line] != LineKind::Import;
        let is_needed = new_alternatives > 0
            || (defines_match(document, likely.line) && definitions.next().is_some());
        likely.chance * if is_new { 1.0 } else { REPEAT } + f32::from(is_needed)
    };
    let mut weighed: Vec<(f32, Likely)> =
        ranked.iter().map(|likely| (weigh(likely), *likely)).collect();
    weighed.sort_by(|(a, _), (b, _)| b.total_cmp(a));
    weighed.into_iter().map(|(_, likely)| likely).collect()
}

/// Whether the match on `line` is the whole name of a definition there, outside the tests.
fn defines_match(document: &Document, line: usize) -> bool {
    let found = document
        .hits_in(Span::line(line))
        .first()
        .and_then(|hit| document.line(line).get(hit.range.clone()));
    let is_named = |definition: &Definition| {
        definition.line == line
            && definition.is_symbol()
            && found.is_some_and(|found| found.rsplit(' ').next() == Some(&definition.name))
    };
    !document.is_test_at(line) && document.outline.around(line).any(is_named)
}

/// The matching files that are worth reading for their lines, at most `most`: those with the
/// largest share of the alternatives' matches, code first.
pub(crate) fn files(tree: &FileTree, scan: &MatchScan, most: usize) -> Vec<FileId> {
    let totals = signals::totals(scan);
    let promise = |found: &FileMatches| {
        let share: f32 = found
            .counts
            .iter()
            .map(|count| (count.lines as f32 / totals[count.pattern]).sqrt())
            .sum();
        let is_demoted =
            Reason::of_class(Class::of(&tree.project_path(found.file)), false).is_some();
        share * if is_demoted { 0.2 } else { 1.0 }
    };
    let open = scan.files.iter().filter(|found| !tree.files[found.file].secret);
    let mut rated: Vec<(f32, FileId)> = open.map(|found| (promise(found), found.file)).collect();
    rated.sort_by(|(a, _), (b, _)| b.total_cmp(a));
    rated.into_iter().take(most).map(|(_, file)| file).collect()
}
