//! Lines up two texts.

use imara_diff::{Algorithm, Diff, InternedInput};

use crate::text::lines;

/// A line's number in each version that has it, from 0.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct DiffLine {
    pub old: Option<usize>,
    pub new: Option<usize>,
}

impl DiffLine {
    pub fn is_changed(self) -> bool {
        self.old.is_none() || self.new.is_none()
    }
}

/// Every line of both texts, a removed one before those that replace it.
pub(crate) fn align(old: &str, new: &str) -> Vec<DiffLine> {
    let mut input = InternedInput::default();
    input.update_before(lines(old).map(|(_, line)| line));
    input.update_after(lines(new).map(|(_, line)| line));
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
