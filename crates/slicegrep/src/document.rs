//! A file that reached stage two: its text, its outline and the lines that match.

use std::sync::Arc;

use crate::files::{Class, FileId};
use crate::query::Hit;
use crate::span::Span;
use crate::syntax::{LineKind, Outline};
use crate::text;

/// A whole file, or one stretch of a very large one. Lines are counted within it.
pub(crate) struct Document {
    pub file: FileId,
    /// As the report prints it.
    pub path: String,
    pub project_path: String,
    /// The name and version of the installed package that it is in.
    pub package: Option<String>,
    pub class: Class,
    /// The caller named this very file.
    pub is_named: bool,
    /// It is a whole file, and its outline is the best that can be had.
    pub is_parsed: bool,
    pub has_crlf: bool,
    /// The number of lines of the file that come before this document.
    pub offset: usize,
    pub outline: Arc<Outline>,
    /// The lines that match the query, in order.
    pub hits: Vec<Hit>,
    /// The lines with a question's terms, for the learned ranker; empty on other routes.
    pub terms: Vec<Hit>,
    /// Tests that the caller left out.
    pub excluded: Vec<Span>,
    pub text: Text,
    /// In bytes. A longer line is shown as an excerpt.
    pub longest_line: usize,
}

pub(crate) struct Text {
    all: String,
    /// Where each line starts, and where one more would.
    starts: Vec<u32>,
}

impl Text {
    pub fn new(mut all: String) -> Text {
        if !all.is_empty() && !all.ends_with('\n') {
            all.push('\n');
        }
        let starts = text::lines(&all)
            .map(|(start, _)| start)
            .chain([all.len()])
            .map(|at| at as u32)
            .collect();
        Text { all, starts }
    }

    pub fn as_str(&self) -> &str {
        &self.all
    }

    pub fn line(&self, line: usize) -> &str {
        let text = self.lines(Span::line(line));
        &text[..text.len() - 1]
    }

    /// With the line feed after each.
    pub fn lines(&self, span: Span) -> &str {
        &self.all[self.starts[span.start] as usize..self.starts[span.end] as usize]
    }
}

impl Document {
    pub fn all_lines(&self) -> Span {
        Span::new(0, self.text.starts.len() - 1)
    }

    pub fn line(&self, line: usize) -> &str {
        self.text.line(line)
    }

    /// With the line feed after each.
    pub fn lines(&self, span: Span) -> &str {
        self.text.lines(span)
    }

    /// The number by which an editor knows `line`.
    pub fn number(&self, line: usize) -> usize {
        self.offset + line + 1
    }

    pub fn hits_in(&self, span: Span) -> &[Hit] {
        within(&self.hits, span)
    }

    pub fn terms_in(&self, span: Span) -> &[Hit] {
        within(&self.terms, span)
    }

    /// The part of `span` that exists, without blank lines at its edges.
    pub fn trim(&self, span: Span) -> Span {
        let span = span.within(self.all_lines());
        let is_filled = |line: &usize| self.outline.lines[*line] != LineKind::Blank;
        match (span.lines().find(is_filled), span.lines().rfind(is_filled)) {
            (Some(first), Some(last)) => Span::new(first, last + 1),
            _ => span,
        }
    }

    pub fn is_test_at(&self, line: usize) -> bool {
        self.class == Class::Test || self.outline.around(line).any(|definition| definition.test)
    }
}

fn within(hits: &[Hit], span: Span) -> &[Hit] {
    let from = |line| hits.partition_point(|hit| hit.line < line);
    &hits[from(span.start)..from(span.end)]
}
