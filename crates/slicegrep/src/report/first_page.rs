//! Puts the likeliest lines on the first page of a listing that needs several.

use foldhash::{HashMap, HashSet};

use super::{FileCount, Listing, Row, list};
use crate::layout::most;
use crate::options::View;
use crate::pack::{Budget, ReportOptions};

/// Under `auto`, a first page that cannot hold all takes only this many tokens, as the rest is unlikely.
const PARTIAL_TOKENS: usize = 1600;

pub(crate) fn fits_one_page(listing: &Listing, options: &ReportOptions) -> bool {
    let matches: usize = listing.counts.iter().map(|entry| entry.count).sum();
    let is_all_read = listing.rows.iter().filter(|row| row.is_match).count() >= matches;
    options.budget == Budget::Unlimited
        || (is_all_read
            && list(listing, View::Lines, &ReportOptions { page: 1, ..*options })
                .next_page
                .is_none())
}

/// `listing` with as many of its likeliest rows before the others as a page holds.
pub(super) fn likeliest_first(listing: &Listing, options: &ReportOptions) -> Listing {
    let budget = if options.budget == Budget::Auto {
        Budget::Tokens(PARTIAL_TOKENS)
    } else {
        options.budget
    };
    let fits = |matches| {
        let reordered = reordered(listing, matches, 1);
        list(&reordered, View::Lines, &ReportOptions { page: 1, budget, ..*options }).chunks.len()
            >= reordered.break_before.unwrap_or(0)
    };
    reordered(listing, most(listing.likeliest.len(), fits), usize::MAX)
}

/// The rows of the likeliest `matches` in order, and then at most `further` of the others.
fn reordered(listing: &Listing, matches: usize, further: usize) -> Listing {
    let mut first: Vec<&Row> = listing.likeliest[..matches].iter().flatten().collect();
    first.sort_by_key(|row| (row.file, row.line));
    first.dedup_by_key(|row| (row.file, row.line));
    let places: HashSet<(usize, usize)> = first.iter().map(|row| (row.file, row.line)).collect();
    let (mut counts, mut rows, mut taken) = (Vec::new(), Vec::new(), HashMap::default());
    let mut labels = Vec::new();
    for of_file in first.chunk_by(|a, b| a.file == b.file) {
        let count = of_file.iter().filter(|row| row.is_match).count();
        rows.extend(of_file.iter().map(|&row| Row { file: counts.len(), ..row.clone() }));
        counts.push(FileCount { file: listing.counts[of_file[0].file].file.clone(), count });
        labels.extend(listing.labels.get(of_file[0].file).cloned());
        taken.insert(of_file[0].file, count);
    }
    let mut positions = Vec::new();
    for (file, entry) in listing.counts.iter().enumerate() {
        let count = entry.count.saturating_sub(taken.get(&file).copied().unwrap_or(0));
        positions.push((count > 0).then_some(counts.len()));
        counts.extend((count > 0).then(|| FileCount { file: entry.file.clone(), count }));
        labels.extend(listing.labels.get(file).filter(|_| count > 0).cloned());
    }
    let others = listing.rows.iter().filter(|row| !places.contains(&(row.file, row.line)));
    rows.extend(
        others
            .filter_map(|row| Some(Row { file: positions[row.file]?, ..row.clone() }))
            .take(further),
    );
    Listing {
        counts,
        labels,
        rows,
        break_before: Some(first.len()),
        ends_page_at_break: true,
        is_one_file: listing.is_one_file,
        summary: listing.summary.clone(),
        ..Listing::default()
    }
}
