//! The sections of Markdown and reStructuredText.

use std::ops::Range;

use super::Kind;
use crate::outline::builder::{RawDefinition, RawOutline};

pub(super) fn markdown(text: &str) -> RawOutline<'_> {
    let mut sections = Sections::new(text);
    let mut fence: Option<&str> = None;
    // How many lines the current paragraph has so far: only a single one can be underlined.
    let mut paragraph = 0;
    for at in front_matter(&sections)..sections.lines.len() {
        let line = sections.line(at);
        let body = line.trim_start();
        let run = leading_run(body);
        let above = std::mem::take(&mut paragraph);
        if let Some(opening) = fence {
            fence = fence.filter(|_| !(body.starts_with(opening) && run == body));
        } else if run.starts_with("~~~") || is_backtick_fence(run, body) {
            fence = Some(run);
        } else if body.is_empty() || line.len() - body.len() > 3 || line.starts_with('\t') {
            continue;
        } else if run.starts_with('#') && run.len() <= 6 && body[run.len()..].starts_with(' ') {
            let title = body[run.len()..].trim();
            let unclosed = title.trim_end_matches('#');
            let title = if unclosed.ends_with(' ') { unclosed.trim_end() } else { title };
            sections.begin(title, run.len(), at, at..at + 1);
        } else if above == 1 && run == body && run.len() > 1 && run.starts_with(['=', '-']) {
            let level = if run.starts_with('=') { 1 } else { 2 };
            sections.begin(sections.line(at - 1).trim(), level, at - 1, at - 1..at + 1);
        } else {
            paragraph = above + 1;
        }
    }
    sections.raw_outline
}

pub(super) fn restructured(text: &str) -> RawOutline<'_> {
    let mut sections = Sections::new(text);
    // A style of adornment ranks by its first use.
    let mut styles = Vec::new();
    let mut free = 0;
    for at in 1..sections.lines.len() {
        let (title, rule) = (sections.line(at - 1), sections.line(at));
        if at <= free || !is_rule(rule) || title.is_empty() || is_rule(title) {
            continue;
        }
        let above = (at - 1 > free).then(|| sections.line(at - 2));
        let overlined = above == Some(rule);
        let alone = above.is_none_or(str::is_empty) && !title.starts_with([' ', '\t']);
        if !(overlined || alone) || rule.len() < title.chars().count().min(4) {
            continue;
        }
        let style = (rule.as_bytes()[0], overlined);
        let level = styles.iter().position(|known| *known == style).unwrap_or_else(|| {
            styles.push(style);
            styles.len() - 1
        });
        sections.begin(title.trim(), level, at - 1, at - 1 - usize::from(overlined)..at + 1);
        free = at + 1;
    }
    sections.raw_outline
}

struct Sections<'a> {
    text: &'a str,
    lines: Vec<(usize, &'a str)>,
    raw_outline: RawOutline<'a>,
    /// The level and the definition of each section that has not ended.
    open: Vec<(usize, usize)>,
}

impl<'a> Sections<'a> {
    fn new(text: &'a str) -> Self {
        let lines = crate::text::lines(text).collect();
        Sections { text, lines, raw_outline: RawOutline::plain(text), open: Vec::new() }
    }

    fn line(&self, at: usize) -> &'a str {
        self.lines[at].1.trim_end()
    }

    /// A section runs to the end of the text until one of its level or above begins.
    fn begin(&mut self, title: &'a str, level: usize, line: usize, heading: Range<usize>) {
        let start = self.lines[heading.start].0;
        while let Some((_, index)) = self.open.pop_if(|(open, _)| *open >= level) {
            self.raw_outline.definitions[index].span.end = heading.start;
            self.raw_outline.definitions[index].bytes.end = start;
        }
        let mut raw = RawDefinition::new(title, Kind::Heading, line, start..self.text.len());
        (raw.span.start, raw.span.end) = (heading.start, self.lines.len());
        raw.opening = heading.end - 1;
        self.open.push((level, self.raw_outline.definitions.len()));
        self.raw_outline.definitions.push(raw);
    }
}

/// How many lines of YAML the text begins with.
fn front_matter(sections: &Sections) -> usize {
    let mut rules = (0..sections.lines.len()).filter(|&at| sections.line(at) == "---");
    if sections.text.starts_with("---") && rules.next() == Some(0) {
        return rules.next().map_or(0, |at| at + 1);
    }
    0
}

/// The first character of `line`, as often as it repeats.
fn leading_run(line: &str) -> &str {
    let rest = line.chars().next().map_or(line, |first| line.trim_start_matches(first));
    &line[..line.len() - rest.len()]
}

/// Backticks that close on the same line are inline code.
fn is_backtick_fence(run: &str, line: &str) -> bool {
    run.starts_with("```") && !line[run.len()..].contains('`')
}

fn is_rule(line: &str) -> bool {
    line.len() > 1
        && line.starts_with(|c: char| c.is_ascii_punctuation())
        && leading_run(line) == line
        && !matches!(line, "::" | "..")
}
