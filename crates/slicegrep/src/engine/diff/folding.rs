//! Leaves a count in the place of what a reviewer of a large change need not read.

use foldhash::HashMap;

use crate::change::Status;
use crate::layout::Cost;
use crate::pack::Budget;
use crate::report::{ChangeRow, Danger, HunkLine, Review, Risk};
use crate::syntax::LineKind;
use crate::text::count;

/// From this many files on, a change is large unless it fits one page.
const LARGE: usize = 10;
/// Of the uses that one definition may have broken, unless they have its old name.
const MOST_POSSIBLE: usize = 5;
/// The share of a page that the lines of a small change may take.
const LINES_SHARE: f64 = 0.6;

/// How many lines were folded.
#[derive(Default)]
pub(super) struct Folded {
    pub whitespace: usize,
    pub moved: usize,
    tests: usize,
    comments: usize,
    removed: usize,
    uses: usize,
}

pub(super) fn is_large(review: &Review, budget: Budget) -> bool {
    let lines = review.changes.iter().flat_map(|change| &change.lines);
    let cost = || lines.map(|line| Cost::of(&line.text)).sum::<Cost>();
    review.files.len() >= LARGE
        && budget.cap().is_some()
        && !cost().fits(budget.room().times(LINES_SHARE))
}

impl Folded {
    /// The riskiest kind of change is never folded, so a change of tests alone still shows them.
    pub fn fold(&mut self, review: &mut Review) {
        let has_lines = review.changes.iter().filter(|row| !row.lines.is_empty());
        let least = has_lines.map(|row| row.risk).min().unwrap_or(Risk::Redeclared);
        for row in &mut review.changes {
            let changed = row.lines.iter().filter(|line| line.sign != ' ').count();
            let counter = match row.risk {
                _ if row.risk <= least => None,
                Risk::Test => Some(&mut self.tests),
                Risk::Comments => Some(&mut self.comments),
                Risk::Whitespace => Some(&mut self.whitespace),
                Risk::Removed => Some(&mut self.removed),
                _ => None,
            };
            match counter {
                Some(counter) => (*counter, row.lines) = (*counter + changed, Vec::new()),
                None if matches!(row.risk, Risk::Comments | Risk::Docs) => {}
                None => self.comments += drop_comments(row),
            }
        }
        let files = &review.files;
        review.changes.retain(|row| {
            let is_news = row.changed.symbol.is_some()
                && files[row.file].changed.status != Status::Removed
                && row.changed.status.may_break_uses();
            !row.lines.is_empty() || (is_news && row.risk != Risk::Test)
        });
        self.fold_uses(review);
    }

    fn fold_uses(&mut self, review: &mut Review) {
        let (all, mut listed) = (review.uses.len(), HashMap::<String, usize>::default());
        review.uses.retain(|row| match row.danger {
            Danger::Broken => true,
            Danger::Possible => {
                let listed = listed.entry(row.of.clone()).or_default();
                *listed += 1;
                *listed <= MOST_POSSIBLE || row.status == Status::Renamed
            }
            Danger::None => false,
        });
        self.uses = all - review.uses.len();
        review
            .tests
            .iter_mut()
            .filter(|row| row.tests.len() > 1)
            .for_each(|row| row.name_only_the_file());
    }

    pub fn note(&self, is_large: bool) -> Option<String> {
        let lines = [
            (self.tests, "of tests"),
            (self.comments, "of comments"),
            (self.whitespace, "of whitespace"),
            (self.moved, "that only moved"),
            (self.removed, "of what was removed"),
        ];
        let lines = lines
            .into_iter()
            .filter(|&(n, _)| n > 0)
            .map(|(n, what)| format!("{} {what}", count(n, "line")));
        let uses =
            (self.uses > 0).then(|| format!("{} not known to be broken", count(self.uses, "use")));
        let parts: Vec<String> = lines.chain(uses).collect();
        let advice = if is_large { "; a file's path shows its own" } else { "" };
        (!parts.is_empty()).then(|| format!("folded: {}{advice}", parts.join(", ")))
    }
}

/// Also drops the hunks that have no other change, and blank lines that end one. Returns how many changed lines were comments.
fn drop_comments(row: &mut ChangeRow) -> usize {
    let is_comment = |line: &HunkLine| line.kind == LineKind::Comment;
    let dropped = row.lines.iter().filter(|line| line.sign != ' ' && is_comment(line)).count();
    let mut kept = Vec::new();
    for hunk in std::mem::take(&mut row.lines).chunk_by(|_, next| !next.opens_hunk) {
        let is_filled = |line: &HunkLine| !is_comment(line) && line.kind != LineKind::Blank;
        let has_news = hunk.iter().any(|line| line.sign != ' ' && is_filled(line));
        let ends = hunk.iter().position(is_filled).zip(hunk.iter().rposition(is_filled));
        let Some((first, last)) = ends.filter(|_| has_news) else { continue };
        let mut is_skipping = false;
        for (at, line) in hunk[first..=last].iter().enumerate() {
            if is_comment(line) {
                is_skipping |= line.sign != '-';
            } else {
                let follows_gap = line.follows_gap || std::mem::take(&mut is_skipping);
                kept.push(HunkLine { opens_hunk: at == 0, follows_gap, ..line.clone() });
            }
        }
    }
    row.lines = kept;
    dropped
}
