//! Lines up two texts.

use foldhash::HashMap;
use imara_diff::{Algorithm, Diff, InternedInput};

use super::Spacing;
use crate::text::{is_word_char, lines};

/// A line's number in each version that has it, from 0.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct DiffLine {
    pub old: Option<usize>,
    pub new: Option<usize>,
}

#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(crate) struct Counts {
    pub added: usize,
    pub removed: usize,
}

impl FromIterator<DiffLine> for Counts {
    fn from_iter<I: IntoIterator<Item = DiffLine>>(lines: I) -> Counts {
        lines.into_iter().fold(Counts::default(), |Counts { added, removed }, line| Counts {
            added: added + usize::from(line.old.is_none()),
            removed: removed + usize::from(line.new.is_none()),
        })
    }
}

impl std::fmt::Display for Counts {
    fn fmt(&self, out: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(out, "+{} -{}", self.added, self.removed)
    }
}

impl DiffLine {
    pub fn is_changed(self) -> bool {
        self.old.is_none() || self.new.is_none()
    }
}

/// As `align`, where lines that differ only in their `spacing` are the same line.
pub(super) fn align_loosely(old: &str, new: &str, spacing: Spacing) -> Vec<DiffLine> {
    let exact = align(old, new);
    let [old, new] = [old, new].map(|text| lines(text).map(|(_, line)| line).collect::<Vec<_>>());
    // Elsewhere the exact text is kept, as its indentation tells where a run of lines best starts.
    let tells = |line: &&str| spacing == Spacing::Ignored || line.contains(is_word_char);
    let removed =
        exact.iter().filter(|line| line.new.is_none()).filter_map(|line| Some(old[line.old?]));
    let removed: HashMap<String, &str> =
        removed.filter(tells).map(|line| (spacing.key(line), line)).collect();
    let mut added =
        exact.iter().filter(|line| line.old.is_none()).filter_map(|line| Some(new[line.new?]));
    if removed.is_empty()
        || !added.any(|line| removed.get(&spacing.key(line)).is_some_and(|was| *was != line))
    {
        return exact;
    }
    let [old, new] =
        [old, new].map(|all| all.into_iter().map(|line| spacing.key(line)).collect::<Vec<_>>());
    align_lines(old.iter().map(String::as_str), new.iter().map(String::as_str))
}

/// Every line of both texts, a removed one before those that replace it.
pub(crate) fn align(old: &str, new: &str) -> Vec<DiffLine> {
    align_lines(lines(old).map(|(_, line)| line), lines(new).map(|(_, line)| line))
}

fn align_lines<'a>(
    old: impl Iterator<Item = &'a str>,
    new: impl Iterator<Item = &'a str>,
) -> Vec<DiffLine> {
    let mut input = InternedInput::default();
    input.update_before(old);
    input.update_after(new);
    let mut diff = Diff::compute(Algorithm::Histogram, &input);
    diff.postprocess_lines(&input);
    let (mut old, mut new, mut all) = (0, 0, Vec::with_capacity(input.after.len()));
    while old < input.before.len() || new < input.after.len() {
        let is_removed = old < input.before.len() && diff.is_removed(old as u32);
        let is_added = !is_removed && new < input.after.len() && diff.is_added(new as u32);
        all.push(DiffLine { old: (!is_added).then_some(old), new: (!is_removed).then_some(new) });
        old += usize::from(!is_added);
        new += usize::from(!is_removed);
    }
    all
}
