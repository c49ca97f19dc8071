//! What the model gets in the place of a whole file.

use std::path::Path;

use slicegrep::internal::skip_history;
use slicegrep::{Chunk, Options, Searcher, View};

/// An outline of fewer definitions tells too little to choose a part by.
const FEWEST_DEFINITIONS: usize = 3;

/// `path` is absolute, and its file has `lines` lines.
pub(super) fn of(path: &Path, lines: usize, task: Option<&str>, budget: usize) -> Option<String> {
    let (searcher, mut options) = (Searcher::new(), Options::default());
    // Reading a history for the first time would take all of the hook's patience.
    skip_history(&mut options);
    options.working_dir = Some(path.parent()?.to_owned());
    let file = path.file_name()?;
    (options.guarded, options.semantic, options.line_numbers) = (true, false, true);
    options.budget = (budget / 2).max(1);
    let slices = task.and_then(|task| searcher.search(file, task, &options).ok());
    let slices = slices.filter(|report| report.matched && !report.chunks.is_empty());
    options.budget =
        budget.saturating_sub(slices.as_ref().map_or(0, |report| report.total_tokens)).max(1);
    options.view = View::Outline;
    let relevance = task.filter(|_| slices.is_some()).unwrap_or_default();
    let outline = searcher
        .search(file, relevance, &options)
        .ok()
        .filter(|report| report.outline.len() >= FEWEST_DEFINITIONS)?;

    let mut digest = format!(
        "slicegrep answered this read with a digest, as the file has {lines} lines. The numbers in the \
         margin count the digest's lines, and those after them the file's. To see a part, Read it with \
         offset and limit; for all of it, offset=1 limit={lines}.\n\n\
         OUTLINE (first-last line; +n is n more definitions):{}",
        body(&outline.render())
    );
    if let Some(slices) = slices {
        digest += &format!("\nSLICES THAT BEAR ON THE TASK:{}", body(&slices.render()));
        digest += &format!("\nTHE REST: {}\n", rest(slices.chunks, lines).join("; "));
    }
    Some(digest)
}

/// A report without its verdict and its closing lines, which speak of slicegrep's own options.
fn body(report: &str) -> String {
    let lines = report.lines().skip_while(|line| !line.starts_with("## "));
    let kept: Vec<&str> = lines
        .take_while(|line| !line.starts_with("NOT SHOWN:") && !line.starts_with("NEXT:"))
        .collect();
    format!("\n{}\n", kept.join("\n").trim_end())
}

fn rest(mut chunks: Vec<Chunk>, lines: usize) -> Vec<String> {
    chunks.sort_by_key(|chunk| chunk.line_start);
    let starts = [1].into_iter().chain(chunks.iter().map(|chunk| chunk.line_end + 1));
    let ends = chunks.iter().map(|chunk| chunk.line_start).chain([lines + 1]);
    starts
        .zip(ends)
        .filter(|(start, end)| start < end)
        .map(|(start, end)| format!("offset={start} limit={}", end - start))
        .collect()
}
