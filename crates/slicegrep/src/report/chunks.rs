//! Turns the packer's runs into chunks.

use xxhash_rust::xxh3::xxh3_64;

use super::{Chunk, Duplicate, Findings, Omitted, Why};
use crate::header::Header;
use crate::layout::{ShownLine, signature, symbol};
use crate::pack::{Collapsed, Run, Selection};
use crate::rank::{Candidate, Role};
use crate::span::Span;
use crate::syntax::Definition;

pub(super) fn chunk(findings: &Findings, selection: &Selection, run: &Run, explain: bool) -> Chunk {
    let (index, span) = (run.candidate.document, run.span);
    let document = &findings.ranking.documents[index];
    let hits = document.hits_in(span);
    // A run can join a related candidate to lines that match.
    let candidate = match run.candidate.role {
        Role::Related if !hits.is_empty() => {
            Candidate { role: Role::Match, exact: true, ..run.candidate.clone() }
        }
        _ => run.candidate.clone(),
    };
    let header = Header::new(document, span, &candidate);
    // An earlier slice of the same definition has given the signature.
    let lacks_signature = |definition: &&Definition| {
        definition.is_symbol()
            && definition.line < span.start
            && !(definition.line..span.start).any(|line| selection.is_shown(index, line))
    };
    let mut patterns: Vec<u16> = hits.iter().flat_map(|hit| hit.patterns.iter().copied()).collect();
    patterns.sort_unstable();
    patterns.dedup();

    let mut chunk = Chunk {
        file: document.path.clone(),
        package: document.package.clone(),
        line_start: document.number(span.start),
        line_end: document.offset + span.end,
        symbol: header.definition.map(|definition| symbol(definition).into_owned()),
        signature: header
            .definition
            .filter(lacks_signature)
            .map(|definition| signature(document, definition)),
        patterns: patterns
            .iter()
            .map(|&at| findings.summary.alternatives[usize::from(at)].text.clone())
            .collect(),
        matches: hits.len(),
        score: rounded(candidate.score),
        rank_reason: candidate.reasons.iter().map(ToString::to_string).collect(),
        tokens: selection.cost_of_lines(index, span).tokens(),
        exact: candidate.exact,
        crlf: document.has_crlf,
        copies: copies(findings, selection, run.copies.clone()),
        explanation: explain.then(|| candidate.explain()),
        header: header.text,
        ..Chunk::default()
    };
    for line in span.lines() {
        let (shown, start) = (ShownLine::of(document, line), chunk.code.len());
        chunk
            .highlights
            .extend(shown.found.as_ref().map(|found| start + found.start..start + found.end));
        chunk.line_cut |= shown.is_cut();
        chunk.code += &shown.text;
        chunk.code.push('\n');
    }
    chunk.code.pop();
    chunk.hash = format!("{:016x}", xxh3_64(chunk.code.as_bytes()));
    chunk
}

/// Joins the copies that overlap, and drops any that came to be shown after all.
fn copies(
    findings: &Findings,
    selection: &Selection,
    mut copies: Vec<Collapsed>,
) -> Vec<Duplicate> {
    let documents = &findings.ranking.documents;
    copies.retain(|copy| !copy.span.lines().all(|line| selection.is_shown(copy.document, line)));
    copies.sort_by_key(|copy| (documents[copy.document].file, *copy));
    copies.dedup_by(|next, kept| {
        let joins = next.document == kept.document && next.span.start <= kept.span.end;
        if joins {
            (kept.span, kept.exact) = (kept.span.join(next.span), kept.exact && next.exact);
        }
        joins
    });
    let duplicate = |copy: Collapsed| {
        let document = &documents[copy.document];
        let (line_start, line_end) =
            (document.number(copy.span.start), document.offset + copy.span.end);
        Duplicate { file: document.path.clone(), line_start, line_end, exact: copy.exact }
    };
    copies.into_iter().map(duplicate).collect()
}

fn rounded(score: f32) -> f64 {
    (f64::from(score) * 1e6).round() / 1e6
}

/// `span` of `candidate`, as left out.
pub(super) fn omitted(
    findings: &Findings,
    selection: &Selection,
    candidate: &Candidate,
    span: Span,
    why: Why,
) -> Omitted {
    let document = &findings.ranking.documents[candidate.document];
    let reasons: Vec<String> = candidate.reasons.iter().map(ToString::to_string).collect();
    Omitted {
        file: document.path.clone(),
        line_start: document.number(span.start),
        line_end: document.offset + span.end,
        tokens: selection.cost_of_lines(candidate.document, span).tokens(),
        score: rounded(candidate.score),
        reason: reasons.join(", "),
        why,
    }
}
