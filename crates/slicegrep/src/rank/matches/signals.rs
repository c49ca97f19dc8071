//! What is measured of a matching line: of itself, of the function around it, and of its file.

use foldhash::HashMap;

use crate::document::Document;
use crate::files::Class;
use crate::query::{Fit, Hit, Pattern};
use crate::scan::MatchScan;
use crate::span::Span;
use crate::symbols::layout::file_name;
use crate::syntax::{Definition, Kind, LineKind};
use crate::text::word_around;

pub(super) const SIGNALS: usize = 24;
/// Outside a function, lines are grouped by this many.
const STRETCH: usize = 20;

pub(crate) struct Measured {
    pub document: usize,
    pub line: usize,
    pub signals: [f32; SIGNALS],
}

/// What some matching lines have together.
struct Tally {
    lines: f32,
    alternatives: f32,
    /// The mean, over all alternatives, of the share of each one's lines that are among these.
    share: f32,
}

/// What all matches of a file have in common.
struct FileSignals {
    tally: Tally,
    /// An alternative matches its name, or a match has its name.
    is_named: bool,
    /// The share of the alternatives that match the name of one of its definitions.
    defined: f32,
}

/// The matching lines of each alternative in the whole search, and 1 at least.
pub(super) fn totals(scan: &MatchScan) -> Vec<f32> {
    let mut totals = Vec::new();
    for count in scan.files.iter().flat_map(|found| &found.counts) {
        totals.resize(totals.len().max(count.pattern + 1), 0.0);
        totals[count.pattern] += count.lines as f32;
    }
    totals.into_iter().map(|total: f32| total.max(1.0)).collect()
}

/// The function around `line`, or else some lines near it.
pub(crate) fn neighbourhood(document: &Document, line: usize) -> Span {
    let function = document
        .outline
        .owner(line)
        .filter(|owner| matches!(owner.kind, Kind::Function | Kind::Macro));
    function
        .map_or(Span::new(line / STRETCH * STRETCH, (line / STRETCH + 1) * STRETCH), |function| {
            function.span
        })
}

impl Tally {
    fn new(hits: &[Hit], totals: &[f32]) -> Tally {
        let mut patterns: Vec<u16> =
            hits.iter().flat_map(|hit| hit.patterns.iter().copied()).collect();
        let share = patterns.iter().map(|&pattern| 1.0 / totals[usize::from(pattern)]).sum::<f32>()
            / totals.len() as f32;
        patterns.sort_unstable();
        patterns.dedup();
        Tally { lines: hits.len() as f32, alternatives: patterns.len() as f32, share }
    }
}

impl FileSignals {
    fn new(document: &Document, patterns: &[Pattern], totals: &[f32]) -> FileSignals {
        let bare = |text: &str| text.to_lowercase().replace(['_', '-'], "");
        let stem = bare(file_name(&document.project_path).split('.').next().unwrap_or(""));
        let has_name = |pattern: &Pattern| {
            let own = bare(pattern.text.rsplit(' ').next().unwrap_or(""));
            stem.len().min(own.len()) > 3 && (own.contains(&stem) || stem.contains(&own))
        };
        let symbols =
            document.outline.definitions.iter().filter(|definition| definition.is_symbol());
        let mut defined: Vec<u16> = Vec::new();
        for definition in symbols {
            for hit in document.hits_in(Span::line(definition.line)) {
                defined.extend(
                    hit.patterns
                        .iter()
                        .filter(|&&own| names(&patterns[usize::from(own)], document, definition)),
                );
            }
        }
        defined.sort_unstable();
        defined.dedup();
        FileSignals {
            tally: Tally::new(&document.hits, totals),
            is_named: patterns.iter().any(has_name),
            defined: defined.len() as f32 / totals.len() as f32,
        }
    }
}

/// Whether `pattern` matches the whole name of `definition`.
fn names(pattern: &Pattern, document: &Document, definition: &Definition) -> bool {
    let text = document.line(definition.line);
    let name = text.find(&definition.name).map(|at| at..at + definition.name.len());
    name.is_some_and(|name| pattern.fit(text, name) >= Fit::Whole)
}

pub(crate) fn measure(
    documents: &[Document],
    patterns: &[Pattern],
    scan: &MatchScan,
) -> Vec<Measured> {
    let mut totals = totals(scan);
    totals.resize(patterns.len(), 1.0);
    let mut measured = Vec::new();
    for (index, document) in documents.iter().enumerate() {
        let (file, mut near) = (FileSignals::new(document, patterns, &totals), HashMap::default());
        for hit in &document.hits {
            let around = neighbourhood(document, hit.line);
            let near =
                near.entry(around).or_insert_with(|| Tally::new(document.hits_in(around), &totals));
            let signals = of_line(document, hit, patterns, &totals, near, &file);
            measured.push(Measured { document: index, line: hit.line, signals });
        }
    }
    measured
}

fn of_line(
    document: &Document,
    hit: &Hit,
    patterns: &[Pattern],
    totals: &[f32],
    near: &Tally,
    file: &FileSignals,
) -> [f32; SIGNALS] {
    let (outline, text, flag) = (&document.outline, document.line(hit.line), f32::from);
    let own = || hit.patterns.iter().map(|&pattern| usize::from(pattern));
    let named = outline
        .around(hit.line)
        .find(|definition| definition.line == hit.line && definition.is_symbol());
    let is_named_exactly = |definition: &Definition| {
        own().any(|pattern| names(&patterns[pattern], document, definition))
    };
    let word = word_around(text, hit.range.clone());
    let has_matching_owner = outline.around(hit.line).any(|owner| {
        owner.line != hit.line && !document.hits_in(Span::line(owner.line)).is_empty()
    });
    let is_as_typed = text.get(hit.range.clone()).is_some_and(|found| {
        own().any(|pattern| patterns[pattern].text.replace('\\', "").contains(found))
    });
    let function = outline.owner(hit.line).filter(|owner| owner.kind == Kind::Function);
    [
        own().map(|pattern| totals[pattern]).fold(f32::MAX, f32::min).ln(),
        1.0 / (1 + own().min().unwrap_or(0)) as f32,
        flag(named.is_some_and(|definition| definition.kind == Kind::Function)),
        flag(named.is_some_and(|definition| definition.kind == Kind::Type)),
        flag(named.is_some_and(is_named_exactly)),
        flag(outline.lines[hit.line] == LineKind::Comment),
        flag(outline.lines[hit.line] == LineKind::Import),
        flag(document.is_test_at(hit.line)),
        flag(!matches!(document.class, Class::Source | Class::Test)),
        file.tally.alternatives / totals.len() as f32,
        file.tally.share.ln(),
        -file.tally.lines.ln(),
        near.alternatives.ln(),
        near.share.ln(),
        -near.lines.ln(),
        flag(is_as_typed),
        flag(has_matching_owner),
        function.map_or(0.0, |function| (function.span.len() as f32).ln()),
        flag(word.start == hit.range.start),
        flag(word == hit.range),
        flag(outline.around(hit.line).any(|owner| owner.doc.contains(hit.line))),
        flag(file.is_named),
        file.defined,
        (document.all_lines().len() as f32).ln(),
    ]
}
