//! Joins the picked lines into the slices of a report.

use super::forms::Form;
use crate::document::Document;
use crate::rank::Candidate;
use crate::span::{Span, merge};
use crate::syntax::{Definition, Kind};

pub(super) struct Pick<'a> {
    pub candidate: &'a Candidate,
    pub form: Form,
    pub copies: Vec<Collapsed>,
}

/// A slice that is not shown because it repeats one that is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Collapsed {
    pub document: usize,
    pub span: Span,
    pub exact: bool,
}

/// An unbroken run of shown lines.
pub(crate) struct Run<'a> {
    pub span: Span,
    /// The best of the candidates that it shows.
    pub candidate: &'a Candidate,
    pub copies: Vec<Collapsed>,
}

/// Best first. With `by_definition`, a definition that is shown in part shares a run with no other.
pub(super) fn runs<'a>(
    picks: &[Pick<'a>],
    documents: &[Document],
    by_definition: bool,
) -> Vec<Run<'a>> {
    let mut pieces: Vec<(usize, Span, &Pick<'a>)> = picks
        .iter()
        .flat_map(|pick| pick.form.iter().map(move |&span| (pick.candidate.document, span, pick)))
        .collect();
    pieces.sort_by_key(|&(document, span, _)| (document, span));
    let mut runs = Vec::new();
    for mut pieces in pieces.chunk_by(|(a, ..), (b, ..)| a == b) {
        let document = &documents[pieces[0].0];
        for joined in merge(pieces.iter().map(|&(_, span, _)| span).collect()) {
            let own;
            (own, pieces) =
                pieces.split_at(pieces.partition_point(|(_, span, _)| span.start < joined.end));
            for span in if by_definition { split(document, joined) } else { vec![joined] } {
                let picks = || {
                    own.iter()
                        .filter(|(_, part, _)| !part.within(span).is_empty())
                        .map(|&(.., pick)| pick)
                };
                let is_in = |pick: &&Pick| span.contains(pick.candidate.line);
                let better = |best: &'_ Pick<'a>, next: &'_ Pick<'a>| {
                    (is_in(&next), next.candidate.score) > (is_in(&best), best.candidate.score)
                };
                let best =
                    picks().reduce(|best, next| if better(best, next) { next } else { best });
                let copies =
                    picks().filter(is_in).flat_map(|pick| pick.copies.iter().copied()).collect();
                runs.extend(best.map(|best| Run { span, candidate: best.candidate, copies }));
            }
        }
    }
    let order = |run: &Run| {
        let (document, line) = (&documents[run.candidate.document], run.candidate.line);
        (document.file, document.number(line), !run.span.contains(line), run.span)
    };
    runs.sort_by(|a, b| {
        b.candidate.score.total_cmp(&a.candidate.score).then_with(|| order(a).cmp(&order(b)))
    });
    runs
}

/// Parts the tail of a definition at the start of `span`, and the head of one at its end, from the rest.
fn split(document: &Document, span: Span) -> Vec<Span> {
    let has_body = |definition: &&Definition| {
        matches!(definition.kind, Kind::Function | Kind::Value | Kind::Macro)
    };
    let outermost = |line: usize| document.outline.around(line).filter(has_body).last();
    let tail = outermost(span.start)
        .filter(|definition| definition.signature.start < span.start)
        .map_or(span.start, |definition| definition.span.end.min(span.end));
    let head = outermost(span.end - 1)
        .filter(|definition| definition.span.end > span.end)
        .map_or(span.end, |definition| definition.span.start.max(tail));
    let parts = [Span::new(span.start, tail), Span::new(tail, head), Span::new(head, span.end)];
    let is_filled = |span: &Span| !document.lines(*span).trim().is_empty();
    let parts: Vec<Span> =
        parts.into_iter().filter(is_filled).map(|span| document.trim(span)).collect();
    if parts.len() > 1 { parts } else { vec![span] }
}
