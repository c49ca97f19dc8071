//! The sections of Markdown and reStructuredText.

use std::ops::Range;

use pulldown_cmark::{Event, Options, Parser, Tag};

use super::Language;
use crate::syntax::outline::{RawDefinition, RawOutline};
use crate::syntax::{Kind, Syntax};

pub(super) static LANGUAGES: [Language; 4] = [
    Language::prose("md markdown mdx", Syntax::Custom(markdown)),
    Language::prose("rst rest", Syntax::Custom(restructured)),
    Language {
        file_names: "README CHANGELOG ChangeLog CHANGES NEWS",
        ..Language::prose("txt text adoc asciidoc org rdoc pod tex", Syntax::Plain)
    },
    // Its suffix would make it prose.
    Language { file_names: "requirements.txt", ..Language::DATA },
];

fn markdown(text: &str) -> RawOutline<'_> {
    let mut sections = Sections::new(text);
    let parser = Parser::new_ext(text, Options::ENABLE_YAML_STYLE_METADATA_BLOCKS);
    for (event, bytes) in parser.into_offset_iter() {
        let Event::Start(Tag::Heading { level, .. }) = event else { continue };
        let [first, last] = [bytes.start, bytes.end - 1]
            .map(|at| sections.lines.partition_point(|&(start, _)| start <= at) - 1);
        let title = text[bytes].lines().next().unwrap_or("").trim().trim_start_matches('#');
        let title = title.trim_end_matches('#').strip_suffix(' ').unwrap_or(title).trim();
        sections.begin(title, level as usize, first, first..last + 1);
    }
    sections.raw_outline
}

fn restructured(text: &str) -> RawOutline<'_> {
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

fn is_rule(line: &str) -> bool {
    line.len() > 1
        && line.starts_with(|c: char| c.is_ascii_punctuation())
        && line.bytes().all(|byte| byte == line.as_bytes()[0])
        && !matches!(line, "::" | "..")
}
