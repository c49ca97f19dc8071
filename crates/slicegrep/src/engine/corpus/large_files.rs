//! Streams a very large file and keeps only the stretches around its matches.

use std::ops::ControlFlow;

use super::Corpus;
use crate::files::FileId;
use crate::pack::ReportOptions;
use crate::query::LineMatcher;
use crate::span::{Span, merge};
use crate::syntax::defined_name;
use crate::text::{count_line_feeds, lines};

/// Room for the rest of a definition that starts at a match.
const BELOW_DEFINITION: usize = 400;

/// As many of the `wanted` lines, which are in order, as one search may hold: each stretch
/// with the number of lines before it.
pub(super) fn stretches(corpus: &Corpus, file: FileId, wanted: Vec<Span>) -> Vec<(usize, String)> {
    let (tree, most_bytes) = (corpus.tree, corpus.limits.large_file_bytes);
    let mut wanted = wanted.into_iter().peekable();
    let mut stretches: Vec<(usize, String)> = Vec::new();
    let (mut number, mut bytes) = (0, 0);
    let read = tree.read(file, |block| {
        for (_, line) in lines(block) {
            wanted.next_if(|span| span.end <= number);
            match wanted.peek() {
                Some(span) if span.contains(number) && bytes < most_bytes => {
                    let text = match stretches.last_mut() {
                        Some((start, text)) if *start == span.start => text,
                        _ => &mut stretches.push_mut((span.start, String::new())).1,
                    };
                    text.extend([line, "\n"]);
                    bytes += line.len().min(64 << 10) + 1;
                }
                Some(_) if bytes < most_bytes => {}
                _ => return ControlFlow::Break(()),
            }
            number += 1;
        }
        ControlFlow::Continue(())
    });
    if read.is_ok() { stretches } else { Vec::new() }
}

/// The windows of the first hits, of as many definitions, and of each alternative's first hit.
pub(super) fn around_hits(
    corpus: &Corpus,
    file: FileId,
    sought: Option<&dyn LineMatcher>,
) -> Vec<Span> {
    let Some(sought) = sought else { return Vec::new() };
    let ReportOptions { before, after, .. } = corpus.request.report;
    let (tree, most) = (corpus.tree, corpus.limits.large_file_matches);
    let (mut windows, mut seen) = (Vec::new(), foldhash::HashSet::default());
    let (mut first_line, mut definitions) = (0, 0);
    let _ = tree.read_in(file, sought.spans_lines(), |block| {
        let (mut block_lines, mut passed) = (lines(block), 0);
        for hit in sought.hits(block) {
            let Some((_, line)) = block_lines.nth(hit.line - passed) else { break };
            passed = hit.line + 1;
            let defines = definitions < most
                && defined_name(line)
                    .is_some_and(|name| name.start < hit.range.end && hit.range.start < name.end);
            let is_new = hit.patterns.iter().filter(|&&pattern| seen.insert(pattern)).count() > 0;
            definitions += usize::from(defines);
            if defines || is_new || windows.len() < most {
                windows.push(
                    Span::line(first_line + hit.line)
                        .widen(before, if defines { after.max(BELOW_DEFINITION) } else { after }),
                );
            }
        }
        first_line += count_line_feeds(block);
        corpus.request.files.cancel.flow()
    });
    merge(windows)
}
