//! The report of an outline: as many of its items as the budget holds.

use std::cmp::Reverse;
use std::iter::from_fn;

use super::pager::{self, Draft};
use super::text::{self, Sections, cost};
use super::{OutlineEntry, Report, SearchSummary};
use crate::blocks::{Landmark, landmarks};
use crate::document::Document;
use crate::languages::Language;
use crate::layout::{location, signature};
use crate::pack::ReportOptions;
use crate::rank::OutlineItem;
use crate::syntax::{Definition, Kind};
use crate::text::{as_argument, count, printable, shorten};

/// All that an outline is made from.
pub(crate) struct Overview {
    pub documents: Vec<Document>,
    pub items: Vec<OutlineItem>,
    pub summary: SearchSummary,
    /// Whether the pattern matched, if there is one.
    pub matched: Option<bool>,
    /// For a folder's map, the number of files in which names were counted.
    pub mapped: Option<usize>,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Detail {
    Hidden,
    Name,
    Signature,
}

pub(crate) fn outline(overview: &Overview, options: &ReportOptions) -> Report {
    let (all, room) = (overview.items.len(), options.budget.room());
    let whole = assemble(overview, overview.documents.len(), all, None, options);
    if whole.cost.fits(room) {
        return whole.report;
    }
    let enough = whole.cost.budget().next_multiple_of(100) + 100;
    let with = |files, items| assemble(overview, files, items, Some(enough), options);
    let files = pager::largest(overview.documents.len(), room, |files| with(files, 0));
    // Every row takes a token, and no definition more than two items.
    let most_items = all.min(options.budget.stated().saturating_mul(2));
    with(files, pager::largest(most_items, room, |items| with(files, items))).report
}

/// With the first `files` and the first `items`. `enough` is a budget for all, if these are not all.
fn assemble(
    overview: &Overview,
    files: usize,
    items: usize,
    enough: Option<usize>,
    options: &ReportOptions,
) -> Draft {
    let Overview { documents, summary, mapped, .. } = overview;
    let mut report = summary.report(options.budget.stated());
    let mut rows = Vec::new();
    for (document, details) in documents.iter().zip(details(overview, items)).take(files) {
        if mapped.is_none() || details.iter().any(|&detail| detail != Detail::Hidden) {
            describe(document, &details, mapped.is_none(), &mut rows, &mut report.outline);
        }
    }
    let left = if mapped.is_none() { documents.len() - files } else { 0 };
    let (shown, files) =
        (report.outline.len(), report.outline.chunk_by(|a, b| a.file == b.file).count());
    let defined = documents.iter().map(|document| document.outline.definitions.len()).sum();
    let what = match mapped {
        Some(_) if overview.matched.is_some() => {
            format!("map of the {} nearest to the pattern", count(files, "file"))
        }
        Some(mapped) => format!("map of the {files} most used of {}", count(*mapped, "file")),
        None => format!("outline of {shown} of {}", count(defined, "definition")),
    };
    let headline = |tokens| text::headline(&what, tokens, options.budget) + &text::skipped(summary);
    report.follow_up = match (mapped, report.outline.first()) {
        (Some(_), Some(best)) => Some(format!("--outline {}", as_argument(&printable(&best.file)))),
        _ => enough.and_then(|budget| options.ask_for_budget(budget)),
    };
    report.matched = overview.matched.unwrap_or(mapped.is_none() || !documents.is_empty());
    let closing = Vec::from_iter((left > 0).then(|| format!("NOT SHOWN: {}", count(left, "file"))));
    let body = cost(&rows);
    let sections =
        Sections { remarks: report.usual_remarks(), rows, closing, ..Sections::default() };
    Draft::new(report, summary, sections, body, headline)
}

/// By document and definition.
fn details(overview: &Overview, items: usize) -> Vec<Vec<Detail>> {
    let mut details: Vec<_> = overview
        .documents
        .iter()
        .map(|document| vec![Detail::Hidden; document.outline.definitions.len()])
        .collect();
    for item in &overview.items[..items] {
        let (definitions, details) =
            (&overview.documents[item.document].outline.definitions, &mut details[item.document]);
        for at in std::iter::successors(Some(item.definition), |&at| definitions[at].parent) {
            let needs_signature = definitions[at].kind == Kind::Block
                && Language::of_path(&overview.documents[item.document].path)
                    .blocks_need_signatures;
            let wanted = if needs_signature || (at == item.definition && item.with_signature) {
                Detail::Signature
            } else {
                Detail::Name
            };
            details[at] = details[at].max(wanted);
        }
    }
    details
}

/// For each definition.
struct Nesting {
    depths: Vec<usize>,
    /// How many of its children are not shown.
    hidden: Vec<usize>,
}

impl Nesting {
    fn new(definitions: &[Definition], details: &[Detail]) -> Nesting {
        let (mut depths, mut hidden) = (vec![0; definitions.len()], vec![0; definitions.len()]);
        for (at, parent) in definitions
            .iter()
            .enumerate()
            .filter_map(|(at, definition)| Some((at, definition.parent?)))
        {
            depths[at] = depths[parent] + 1;
            hidden[parent] += usize::from(details[at] == Detail::Hidden);
        }
        Nesting { depths, hidden }
    }
}

/// If `is_whole`, what is hidden is counted where it stands, so that the rows reach the file's end.
fn describe(
    document: &Document,
    details: &[Detail],
    is_whole: bool,
    rows: &mut Vec<String>,
    entries: &mut Vec<OutlineEntry>,
) {
    let definitions = &document.outline.definitions;
    let lines = |first: &Definition, last: &Definition| {
        (document.number(first.span.start), document.offset + last.span.end)
    };
    let Nesting { depths, hidden } = Nesting::new(definitions, details);
    rows.push(match document.all_lines().end {
        0 => format!("\n## {} is empty", printable(&document.path)),
        end => {
            format!("\n## {}", location(&document.path, document.number(0), document.offset + end))
        }
    });
    // The last is the next to print.
    let mut blocks: Vec<BlockRow> = Vec::new();
    let listed: Vec<usize> = (0..definitions.len())
        .filter(|&at| details[at] != Detail::Hidden || (is_whole && depths[at] == 0))
        .collect();
    for run in
        listed.chunk_by(|&a, &b| details[a] == Detail::Hidden && details[b] == Detail::Hidden)
    {
        let (at, definition) = (run[0], &definitions[run[0]]);
        rows.extend(
            from_fn(|| blocks.pop_if(|block| block.line < definition.span.start))
                .map(|block| block.text),
        );
        let (line_start, line_end) = lines(definition, &definitions[run[run.len() - 1]]);
        if details[at] == Detail::Hidden {
            rows.push(format!("{line_start}-{line_end} (+{})", run.len()));
            continue;
        }
        let signature = (details[at] == Detail::Signature && definition.kind != Kind::Heading)
            .then(|| signature(document, definition));
        let name = shorten(&definition.name, 60);
        let label = match &signature {
            Some(signature) if signature.contains(&*name) => signature.clone(),
            Some(signature) => format!("{name}: {signature}"),
            None => name.into_owned(),
        };
        let more =
            if is_whole && hidden[at] > 0 { format!(" (+{})", hidden[at]) } else { String::new() };
        rows.push(format!(
            "{}{line_start}-{line_end} {}{more}",
            "  ".repeat(depths[at]),
            printable(&label)
        ));
        if is_whole && details[at] == Detail::Signature {
            blocks.extend(block_rows(document, definition, depths[at] + 1));
            blocks.sort_by_key(|block| Reverse(block.line));
        }
        let (file, symbol) = (document.path.clone(), definition.qualified.clone());
        entries.push(OutlineEntry {
            file,
            line_start,
            line_end,
            symbol,
            signature,
            depth: depths[at],
        });
    }
    rows.extend(blocks.into_iter().rev().map(|block| block.text));
}

struct BlockRow {
    line: usize,
    text: String,
}

/// They are no definitions, so the JSON does not have them.
fn block_rows(
    document: &Document,
    function: &Definition,
    depth: usize,
) -> impl Iterator<Item = BlockRow> {
    landmarks(document, function).into_iter().map(move |Landmark { span, depth: inner }| {
        let head = shorten(document.line(span.start).trim(), 70);
        let text = format!(
            "{}{}-{} {}",
            "  ".repeat(depth + inner),
            document.number(span.start),
            document.offset + span.end,
            printable(&head)
        );
        BlockRow { line: span.start, text }
    })
}
