//! The last step of every kind of report: its verdict, and the one sum of what it all costs.

use super::text::{self, Sections, cost};
use super::{Report, SearchSummary};
use crate::layout::Cost;

/// Notes and evidence give way to what was asked for beyond this share of a budget.
pub(super) const EVIDENCE_SHARE: f64 = 0.4;

/// A budget that is likely to show something where this one showed nothing.
pub(super) fn larger_budget(budget: usize) -> String {
    format!("--budget {}", budget.saturating_mul(2).max(500))
}

impl Report {
    /// As many of its remarks as their share of the budget holds.
    pub(super) fn usual_remarks(&self) -> Vec<String> {
        text::remarks(self, Cost::of_budget(self.budget).times(EVIDENCE_SHARE))
    }

    pub(super) fn cost_of_chunks(&self, numbered: bool) -> Cost {
        self.chunks.iter().map(|chunk| Cost::of(&text::chunk(chunk, numbered, false))).sum()
    }

    /// Ends `sections` with the follow-up, heads it with the `verdict` on its tokens, and returns
    /// the cost of the whole. `chunks` is what those cost.
    pub(super) fn finish(
        &mut self,
        summary: &SearchSummary,
        mut sections: Sections,
        chunks: Cost,
        verdict: impl Fn(usize) -> String,
    ) -> Cost {
        sections.closing = text::with_follow_up(sections.closing, self.follow_up.as_deref());
        let body =
            chunks + cost(&sections.remarks) + cost(&sections.rows) + cost(&sections.closing);
        let spent = body + Cost::of(&verdict(body.tokens().max(self.budget)));
        self.total_tokens = spent.tokens();
        self.sections = Sections { verdict: verdict(self.total_tokens), ..sections };
        self.negative_evidence.extend_from_slice(&summary.minor_absences);
        // The verdict has said this, so the text's evidence leaves it out.
        self.negative_evidence
            .extend(summary.skipped_causes().map(|causes| format!("Not searched: {causes}")));
        spent
    }
}
