//! Chooses what the first page of a change shows.

use std::collections::BTreeSet;

use super::printer::{Item, Printer};
use super::{ChangeRow, Review};
use crate::change::Status;
use crate::layout::Cost;
use crate::pack::Budget;

/// Test files, and under `auto` the uses of what kept its signature.
const FIRST_TESTS: usize = 5;
const FIRST_USES: usize = 8;
/// The shares of the page that these may take before the changes get theirs.
const BREAKING_SHARE: f64 = 0.25;
const TESTS_SHARE: f64 = 0.2;
const RELATED_SHARE: f64 = 0.1;
/// Diff lines stop here if there are further uses to list.
const LINES_SHARE: f64 = 0.92;

struct Choice<'a> {
    printer: &'a Printer<'a>,
    items: BTreeSet<Item>,
    room: Cost,
    spent: Cost,
}

/// In the order of printing.
pub(super) fn choose(printer: &Printer, room: Cost, budget: Budget) -> Vec<Item> {
    let Review { changes, uses, tests, related, .. } = printer.review;
    let breaking = breaking_uses(printer.review);
    let first_tests = tests.len().min(FIRST_TESTS);
    let mut choice = Choice { printer, items: BTreeSet::new(), room, spent: Cost::default() };
    choice.take((0..breaking).map(Item::Use), BREAKING_SHARE);
    choice.take((0..first_tests).map(Item::Test), TESTS_SHARE);
    choice.take((0..related.len()).map(Item::Related), RELATED_SHARE);
    let is_list_whole = choice.take((0..changes.len()).map(Item::Listed), 1.0);
    let share = if uses.len() > breaking { LINES_SHARE } else { 1.0 };
    let mut expanded = if is_list_whole { by_urgency(changes) } else { Vec::new() };
    expanded.retain(|&change| choice.pay_for_lines(change, share));

    let further = uses[breaking..].iter().take(FIRST_USES).filter(|row| row.usage.certain).count();
    let is_auto = budget == Budget::Auto;
    choice.take((0..if is_auto { breaking + further } else { uses.len() }).map(Item::Use), 1.0);
    choice.take((0..if is_auto { first_tests } else { tests.len() }).map(Item::Test), 1.0);
    for change in expanded {
        choice.items.remove(&Item::Listed(change));
        choice.items.extend(Item::lines(printer.review, change));
    }
    choice.items.into_iter().collect()
}

/// All that is not on `page`, the most urgent first.
pub(super) fn rest(review: &Review, page: &[Item]) -> Vec<Item> {
    let Review { changes, uses, tests, related, .. } = review;
    let is_shown = |item: Item| page.binary_search(&item).is_ok();
    let breaking = breaking_uses(review);
    let unexpanded = (0..changes.len()).filter(|&change| !is_shown(Item::Line { change, line: 0 }));
    (0..breaking)
        .map(Item::Use)
        .chain(unexpanded.map(Item::Listed))
        .chain((0..changes.len()).flat_map(|change| Item::lines(review, change)))
        .chain((breaking..uses.len()).map(Item::Use))
        .chain((0..tests.len()).map(Item::Test))
        .chain((0..related.len()).map(Item::Related))
        .filter(|&item| !is_shown(item))
        .collect()
}

/// How many of the uses are of something that was removed or redeclared. They come first.
fn breaking_uses(review: &Review) -> usize {
    review.uses.partition_point(|row| row.status < Status::Modified)
}

/// The changes that have lines: source first, and edits before what came or went whole.
fn by_urgency(changes: &[ChangeRow]) -> Vec<usize> {
    let mut order: Vec<usize> =
        (0..changes.len()).filter(|&at| !changes[at].lines.is_empty()).collect();
    order.sort_by_key(|&at| {
        let ChangeRow { changed, lines, is_secondary, .. } = &changes[at];
        let is_whole = matches!(changed.status, Status::Added | Status::Removed | Status::Moved);
        (*is_secondary, is_whole, changed.status, lines.len())
    });
    order
}

impl Choice<'_> {
    /// Takes `items` until they have cost `share` of the page. Says whether all of them fit.
    fn take(&mut self, items: impl Iterator<Item = Item>, share: f64) -> bool {
        let limit = self.spent + self.room.times(share);
        for item in items {
            let above = self.items.range(..item).next_back().copied();
            let cost = if self.items.contains(&item) {
                Cost::default()
            } else {
                Cost::of(&self.printer.print(item, above))
            };
            if !((self.spent + cost).fits(limit) && (self.spent + cost).fits(self.room)) {
                return false;
            }
            self.items.insert(item);
            self.spent += cost;
        }
        true
    }

    /// Pays for the lines of a listed change, if the page then stays within `share` of its room.
    fn pay_for_lines(&mut self, change: usize, share: f64) -> bool {
        let mut above = None;
        let lines = Item::lines(self.printer.review, change);
        let cost: Cost =
            lines.map(|item| Cost::of(&self.printer.print(item, above.replace(item)))).sum();
        // The list's row goes, but for its path, which the next one may have to repeat.
        let listed = Item::Listed(change);
        let spent = self.spent + cost - Cost::of(&self.printer.print(listed, Some(listed)));
        let fits = spent.fits(self.room.times(share));
        if fits {
            self.spent = spent;
        }
        fits
    }
}
