//! Chooses what the first page of a change shows.

use std::collections::BTreeSet;
use std::ops::Range;

use foldhash::HashSet;

use super::printer::{Item, Printer};
use super::{ChangeRow, Danger, FILES_SHARE, Review, Risk};
use crate::layout::Cost;
use crate::pack::Budget;

/// Test files, and under `auto` the uses of what kept its signature.
const FIRST_TESTS: usize = 5;
const FIRST_USES: usize = 8;
/// The shares of the page that these may take before the changed lines get theirs.
const BROKEN_SHARE: f64 = 0.3;
const LISTS_SHARE: f64 = 0.15;
const POSSIBLE_SHARE: f64 = 0.15;
const TESTS_SHARE: f64 = 0.15;
const RELATED_SHARE: f64 = 0.08;
const WITHOUT_LINES_SHARE: f64 = 0.1;
/// Diff lines stop here if there are further uses to list.
const LINES_SHARE: f64 = 0.92;
/// Once this many changes did not fit, the rest are not tried.
const MOST_PASSED_OVER: usize = 200;

struct Choice<'a> {
    printer: &'a Printer<'a>,
    items: BTreeSet<Item>,
    room: Cost,
    spent: Cost,
}

/// In the order of printing.
pub(super) fn choose(printer: &Printer, room: Cost, budget: Budget) -> Vec<Item> {
    let Review { uses, lists, tests, related, is_large, .. } = printer.review;
    let UseEnds { broken, urgent } = UseEnds::of(printer.review);
    let first_tests = tests.len().min(FIRST_TESTS);
    // A large change needs its page for the lines.
    let lesser = if *is_large { 0.5 } else { 1.0 };
    let mut choice = Choice { printer, items: BTreeSet::new(), room, spent: Cost::default() };
    choice.take((0..broken).map(Item::Broken), BROKEN_SHARE);
    choice.take((0..lists.len()).map(Item::List), LISTS_SHARE);
    choice.account_for_files();
    choice.take((broken..urgent).map(Item::Use), POSSIBLE_SHARE * lesser);
    choice.take((0..first_tests).map(Item::Test), TESTS_SHARE * lesser);
    choice.take((0..related.len()).map(Item::Related), RELATED_SHARE * lesser);
    choice.take_riskiest_lines(if uses.len() > urgent { LINES_SHARE } else { 1.0 });

    let further = uses[urgent..].iter().take(FIRST_USES).filter(|row| row.usage.certain).count();
    let is_auto = budget == Budget::Auto;
    choice.take((0..broken).map(Item::Broken), 1.0);
    choice.take((broken..if is_auto { urgent + further } else { uses.len() }).map(Item::Use), 1.0);
    choice.take((0..if is_auto { first_tests } else { tests.len() }).map(Item::Test), 1.0);
    choice.take((0..related.len()).map(Item::Related), 1.0);
    choice.items.into_iter().collect()
}

/// All that is not on `page`, the most urgent first.
pub(super) fn rest(printer: &Printer, page: &[Item]) -> Vec<Item> {
    let Review { files, changes, uses, lists, tests, related, .. } = printer.review;
    let UseEnds { broken, urgent } = UseEnds::of(printer.review);
    let mut named: HashSet<usize> =
        page.iter().flat_map(|&item| printer.files_named_by(item)).collect();
    let (mut with_lines, without): (Vec<usize>, Vec<usize>) =
        (0..changes.len()).partition(|&at| !changes[at].lines.is_empty());
    with_lines.sort_by_key(|&at| changes[at].risk.max(Risk::Removed));
    named.extend(
        changes.iter().map(|change| change.file).filter(|&file| files[file].label.is_none()),
    );
    (0..broken)
        .map(Item::Broken)
        .chain((0..lists.len()).map(Item::List))
        .chain((broken..urgent).map(Item::Use))
        .chain(
            with_lines
                .into_iter()
                .flat_map(|change| Item::lines(change, 0..changes[change].lines.len())),
        )
        .chain(without.into_iter().map(Item::Listed))
        .chain((0..files.len()).filter(|file| !named.contains(file)).map(Item::File))
        .chain((urgent..uses.len()).map(Item::Use))
        .chain((0..tests.len()).map(Item::Test))
        .chain((0..related.len()).map(Item::Related))
        .filter(|item| page.binary_search(item).is_err())
        .collect()
}

/// The uses are sorted: first the broken ones, and then those that may be.
struct UseEnds {
    broken: usize,
    urgent: usize,
}

impl UseEnds {
    fn of(review: &Review) -> UseEnds {
        let end = |danger| review.uses.partition_point(|row| row.danger <= danger);
        UseEnds { broken: end(Danger::Broken), urgent: end(Danger::Possible) }
    }
}

/// The changes that have lines. Of one risk, those that no test reaches come first, and then the short ones.
fn by_risk(changes: &[ChangeRow]) -> Vec<usize> {
    let mut order: Vec<usize> =
        (0..changes.len()).filter(|&at| !changes[at].lines.is_empty()).collect();
    order.sort_by_key(|&at| (changes[at].risk, !changes[at].is_untested, changes[at].lines.len()));
    order
}

impl Choice<'_> {
    /// By a line for each definition if there are few, and else for each file or folder.
    fn account_for_files(&mut self) {
        let Printer { review: Review { files, changes, is_large, .. }, folders, .. } = self.printer;
        let labelled = (0..files.len()).filter(|&at| files[at].label.is_some()).map(Item::Labelled);
        let (items, spent) = (self.items.clone(), self.spent);
        if !is_large && self.take(labelled.chain((0..changes.len()).map(Item::Listed)), FILES_SHARE)
        {
            return;
        }
        (self.items, self.spent) = (items, spent);
        self.take((0..folders.len()).map(Item::Folder), 1.0);
        self.take((0..files.len()).filter(|_| folders.is_empty()).map(Item::File), 1.0);
        let without_lines = (0..changes.len()).filter(|&at| changes[at].lines.is_empty());
        self.take(without_lines.map(Item::Listed), WITHOUT_LINES_SHARE);
    }

    /// Takes `items` until they have cost `share` of the page. Says whether all of them fit.
    fn take(&mut self, items: impl Iterator<Item = Item>, share: f64) -> bool {
        let limit = self.spent + self.room.times(share);
        for item in items {
            let cost = if self.items.contains(&item) { Cost::default() } else { self.cost(item) };
            if !((self.spent + cost).fits(limit) && (self.spent + cost).fits(self.room)) {
                return false;
            }
            self.items.insert(item);
            self.spent += cost;
        }
        true
    }

    fn cost(&self, item: Item) -> Cost {
        Cost::of(&self.printer.print(item, self.items.range(..item).next_back().copied()))
    }

    /// Whole definitions, or whole hunks of one that does not fit, until the page holds `share` of its room.
    fn take_riskiest_lines(&mut self, share: f64) {
        let (changes, mut passed_over) = (&self.printer.review.changes, Vec::new());
        for change in by_risk(changes) {
            // Tests and docs are no filling for the gaps that the source has left.
            let is_filling = changes[change].risk > Risk::Data
                && passed_over
                    .first()
                    .is_some_and(|&first: &usize| changes[first].risk <= Risk::Data);
            if is_filling || passed_over.len() > MOST_PASSED_OVER {
                break;
            }
            if !self.take_lines(change, 0..changes[change].lines.len(), share) {
                passed_over.push(change);
                self.take_first_hunks(change, share);
            }
        }
    }

    fn take_first_hunks(&mut self, change: usize, share: f64) {
        let row = &self.printer.review.changes[change];
        let hunks = row.hunks().take_while(|hunk| hunk.end < row.lines.len());
        if hunks.take_while(|hunk| self.take_lines(change, hunk.clone(), share)).count() > 0 {
            let more = Item::Line { change, line: row.lines.len() };
            self.spent += self.cost(more);
            self.items.insert(more);
        }
    }

    /// Takes all of the `lines` of a change, or none.
    fn take_lines(&mut self, change: usize, lines: Range<usize>, share: f64) -> bool {
        // The list's row goes, but for its path, which the next one may have to repeat.
        let listed = Item::Listed(change);
        let refund = self
            .items
            .contains(&listed)
            .then(|| Cost::of(&self.printer.print(listed, Some(listed))));
        let mut spent = self.spent - refund.unwrap_or_default();
        let mut above =
            self.items.range(..Item::Line { change, line: lines.start }).next_back().copied();
        for item in Item::lines(change, lines.clone()) {
            spent += Cost::of(&self.printer.print(item, above.replace(item)));
            if !spent.fits(self.room.times(share)) {
                return false;
            }
        }
        self.items.remove(&listed);
        self.items.extend(Item::lines(change, lines));
        self.spent = spent;
        true
    }
}
