//! The lines that earlier pages have accounted for.

use foldhash::HashMap;

use crate::document::Document;
use crate::files::FileId;
use crate::rank::{Candidate, Extent, Ranking};
use crate::span::{self, Span, merge};
use crate::syntax::LineKind;

/// By file, in the file's own numbering, as a later page may hold other stretches of it.
#[derive(Clone, Default)]
pub(crate) struct EarlierPages(HashMap<FileId, Vec<Span>>);

impl EarlierPages {
    pub(super) fn add(&mut self, document: &Document, lines: impl Iterator<Item = usize>) {
        let spans = self.0.entry(document.file).or_default();
        spans.extend(lines.map(|line| Span::line(document.offset + line)));
        *spans = merge(std::mem::take(spans));
    }

    /// Lines that the caller left out are held back in the same way.
    pub(super) fn holds(&self, document: &Document, line: usize) -> bool {
        let is_shown = |spans: &Vec<Span>| span::holds(spans, document.offset + line);
        span::holds(&document.excluded, line) || self.0.get(&document.file).is_some_and(is_shown)
    }

    /// `form` without these lines, and without the crumbs that leaves beside the candidate's own run.
    pub(super) fn cut_from(
        &self,
        document: &Document,
        candidate: &Candidate,
        form: Vec<Span>,
    ) -> Vec<Span> {
        if !self.0.contains_key(&document.file) && document.excluded.is_empty() {
            return form;
        }
        let lines =
            form.iter().flat_map(|span| span.lines()).filter(|&line| !self.holds(document, line));
        let mut rest = merge(lines.map(Span::line).collect());
        rest.retain(|span| span.contains(candidate.line) || span.len() > 3 || form.contains(span));
        rest
    }

    /// Drops the candidates already shown. A unit that only lent its margin stays.
    pub fn strike_from(&self, ranking: &mut Ranking) {
        let Ranking { documents, candidates, required, .. } = ranking;
        let is_open = |candidate: &mut Candidate| {
            let document = &documents[candidate.document];
            let is_new = |line: &usize| {
                !self.holds(document, *line) && document.outline.lines[*line] != LineKind::Blank
            };
            if let Extent::Unit(span) = candidate.extent
                && self.holds(document, candidate.line)
                && let Some(line) = span.lines().find(is_new)
            {
                candidate.line = line;
                candidate.exact &= document.hits_in(span).iter().any(|hit| is_new(&hit.line));
            }
            !self.holds(document, candidate.line)
        };
        for candidates in
            [candidates, &mut required.primary, &mut required.supporting, &mut required.samples]
        {
            candidates.retain_mut(is_open);
        }
        ranking.admit_boilerplate_if_alone();
    }
}
