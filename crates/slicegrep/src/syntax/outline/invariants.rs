//! What holds of every outline, however it was made.

use super::{LineKind, Outline};

impl Outline {
    #[track_caller]
    pub fn assert_invariants(&self, path: &str, text: &str) {
        assert_eq!(self.lines.len(), text.split_terminator('\n').count(), "{path}: {text:?}");
        assert!(self.definitions.is_sorted_by_key(|d| d.span.start), "{path}: {text:?}");
        for (index, d) in self.definitions.iter().enumerate() {
            let nested =
                |at: usize| at < index && d.span.within(self.definitions[at].span) == d.span;
            let sound = !d.name.is_empty()
                && d.span.contains(d.line)
                && d.span.end <= self.lines.len()
                && self.lines[d.span.end - 1] != LineKind::Blank
                && !d.signature.is_empty()
                && d.signature.within(d.span) == d.signature
                && d.doc.within(d.span) == d.doc
                && d.parent.is_none_or(nested);
            assert!(sound, "{d:?} in {path}: {text:?}");
        }
    }
}
