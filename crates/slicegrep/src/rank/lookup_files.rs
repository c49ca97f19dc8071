//! Chooses which of a look-up's matching files are worth parsing.

use super::Reason;
use crate::files::{Class, FileId, FileTree};
use crate::query::Fit;
use crate::scan::{FileMatches, MatchScan, PatternCount};

/// Callers and tests are sought in this many files each, besides the best files.
const FOR_OBJECTIVES: usize = 3;

/// The best `most` files, best first, and then those that objectives and rare alternatives need.
pub(crate) fn lookup_files(
    tree: &FileTree,
    scan: &MatchScan,
    asks_for_tests: bool,
    most: usize,
) -> Vec<FileId> {
    let mut ranked: Vec<(f32, Class, &FileMatches)> = scan
        .files
        .iter()
        .filter(|found| !tree.files[found.file].secret)
        .map(|found| {
            let class = Class::of(&tree.project_path(found.file));
            let best = found.counts.iter().map(promise).fold(0.0, f32::max);
            let score = best
                + Reason::CoOccurrence.weight() * (found.counts.len() - 1) as f32
                + Reason::MultiMatch(found.lines).weight()
                + Reason::of_class(class, asks_for_tests).map_or(0.0, Reason::weight);
            (score, class, found)
        })
        .collect();
    ranked.sort_by(|(a, ..), (b, ..)| b.total_cmp(a));
    let (best, rest) = ranked.split_at(most.min(ranked.len()));
    let mut chosen: Vec<FileId> = best.iter().map(|(.., found)| found.file).collect();

    for wanted in [Class::Source, Class::Test] {
        let uses = |found: &FileMatches| {
            found
                .counts
                .iter()
                .any(|count| count.called || (count.whole_word && count.defines < Fit::Whole))
        };
        let users = ranked
            .iter()
            .enumerate()
            .filter(|(_, (_, class, found))| *class == wanted && uses(found));
        chosen.extend(
            users
                .take(FOR_OBJECTIVES)
                .filter(|(at, _)| *at >= most)
                .map(|(_, (.., found))| found.file),
        );
    }
    let alternatives =
        scan.files.iter().flat_map(|found| &found.counts).map(|count| count.pattern + 1).max();
    for pattern in 0..alternatives.filter(|_| !rest.is_empty()).unwrap_or(0) {
        let holders = ranked
            .iter()
            .filter_map(|(.., found)| Some((found.file, found.count(pattern)?.defines)));
        if let Some((file, _)) = holders.min_by_key(|&(_, fit)| std::cmp::Reverse(fit))
            && !chosen.contains(&file)
        {
            chosen.push(file);
        }
    }
    chosen
}

/// What the best line of a file may score, as far as an unparsed line can tell.
fn promise(count: &PatternCount) -> f32 {
    let definition = Reason::Definition.weight();
    let as_definition = match count.defines {
        Fit::Exact => definition + Reason::ExactName.weight() * 1.2,
        Fit::Whole => definition + Reason::ExactName.weight(),
        Fit::Part => definition * 0.8,
        Fit::None => 0.0,
    };
    let as_use = [
        (count.whole_word, Reason::WholeWord),
        (count.called, Reason::Call),
        (count.opens_line, Reason::Call),
    ];
    as_definition
        .max(as_use.iter().filter(|(holds, _)| *holds).map(|(_, reason)| reason.weight()).sum())
}
