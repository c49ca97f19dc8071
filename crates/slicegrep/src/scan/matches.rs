//! Which files match a pattern, how often, and whether a match looks like a definition.

use std::cell::LazyCell;
use std::ops::ControlFlow;

use super::{Skips, each_file};
use crate::error::{Cancel, Result};
use crate::files::{Class, FileId, FileTree, LARGEST_WHOLE, Skip};
use crate::languages;
use crate::query::{Fit, Hit, LineMatcher, Matcher};
use crate::span::{self, Span, merge};
use crate::syntax::defined_name;
use crate::text::{count_line_feeds, word_around};

/// A file's further matching lines are only counted: it is a log or a dump.
const MOST_EXAMINED: usize = 50_000;

/// Likewise if a pattern that names nothing is on this many of a file's first lines.
const DENSE: usize = 6;
const PROBED: usize = 12;

#[derive(Default)]
pub(crate) struct MatchScan {
    /// The files that match, in path order.
    pub files: Vec<FileMatches>,
    pub skips: Skips,
    /// Matching lines that were left out for being in tests.
    pub in_tests: usize,
}

/// Which of the matching lines count.
#[derive(Clone, Copy)]
pub(crate) struct Counting {
    /// In each file.
    pub max_count: usize,
    pub no_tests: bool,
}

impl Counting {
    /// The lines of the file at `path` that are left out.
    pub fn excluded(self, path: &str, text: &str) -> Vec<Span> {
        match Class::of(path) {
            _ if !self.no_tests => Vec::new(),
            Class::Test => vec![Span::new(0, usize::MAX)],
            _ => {
                let definitions = languages::parse(path, text).rough_outline().definitions;
                merge(
                    definitions
                        .iter()
                        .filter(|definition| definition.test)
                        .map(|definition| definition.span)
                        .collect(),
                )
            }
        }
    }
}

#[derive(Clone, Default)]
pub(crate) struct FileMatches {
    pub file: FileId,
    /// Lines that match any alternative.
    pub lines: usize,
    in_tests: usize,
    /// One for each alternative that matches, in their order.
    pub counts: Vec<PatternCount>,
}

#[derive(Clone, Copy, Default)]
pub(crate) struct PatternCount {
    pub pattern: usize,
    pub lines: usize,
    pub first_line: usize,
    /// The best fit on a line that looks like a definition.
    pub defines: Fit,
    pub whole_word: bool,
    pub called: bool,
    /// It opens a line, as a member of an enum or of a group of constants does.
    pub opens_line: bool,
}

impl MatchScan {
    pub fn run(
        tree: &FileTree,
        files: &[FileId],
        matcher: &Matcher,
        counting: Counting,
        cancel: &Cancel,
    ) -> Result<MatchScan> {
        let look = |(): &mut (), file| {
            if matcher.check_backtracking().is_err() {
                Ok(None)
            } else {
                FileMatches::run(tree, file, matcher, counting, cancel)
            }
        };
        let (mut files, skips) = each_file(files, cancel, || (), look)?;
        matcher.check_backtracking()?;
        matcher.rest();
        let in_tests = files.iter().map(|found| found.in_tests).sum();
        files.retain(|found| found.lines > 0);
        Ok(MatchScan { files, skips, in_tests })
    }

    /// Whether nothing matches, even among what was left out.
    pub fn is_empty(&self) -> bool {
        self.files.is_empty() && self.in_tests == 0
    }

    /// Each file in which alternative `pattern` matches.
    pub fn counts(&self, pattern: usize) -> impl Iterator<Item = (FileId, &PatternCount)> {
        self.files.iter().filter_map(move |found| Some((found.file, found.count(pattern)?)))
    }

    pub fn of_file(&self, file: FileId) -> Option<&FileMatches> {
        self.files.binary_search_by_key(&file, |found| found.file).ok().map(|at| &self.files[at])
    }

    pub fn is_absent(&self, pattern: usize) -> bool {
        self.counts(pattern).next().is_none()
    }
}

impl FileMatches {
    fn run(
        tree: &FileTree,
        file: FileId,
        matcher: &Matcher,
        counting: Counting,
        cancel: &Cancel,
    ) -> std::result::Result<Option<Self>, Skip> {
        let mut found = FileMatches { file, ..FileMatches::default() };
        let (mut first_line, mut undecided) = (0, false);
        let is_whole =
            matcher.spans_lines() || (counting.no_tests && tree.files[file].size <= LARGEST_WHOLE);
        tree.read_in(file, is_whole, |block| {
            let excluded = LazyCell::new(|| counting.excluded(&tree.project_path(file), block));
            let count = |found: &mut FileMatches, hit: Hit, line: &str| {
                if counting.no_tests && span::holds(&excluded, hit.line) {
                    found.in_tests += 1;
                } else {
                    found.add(matcher, &hit, line, first_line);
                }
            };
            let head = if matcher.may_be_dense() && !is_whole {
                first_lines(block, PROBED)
            } else {
                block
            };
            let before = found.lines;
            undecided = matcher.scan(head, |hit, line| count(&mut found, hit, line)).is_err();
            let rest = &block[head.len()..];
            if found.lines >= before + DENSE && !rest.is_empty() {
                let more = matcher.count_lines(rest);
                found.lines += more;
                found.counts[0].lines += more;
            } else if !rest.is_empty() {
                let _ = matcher.scan(rest, |hit, line| {
                    count(&mut found, Hit { line: hit.line + PROBED, ..hit }, line)
                });
            }
            first_line += count_line_feeds(block);
            if undecided { ControlFlow::Break(()) } else { cancel.flow() }
        })?;
        found.lines = found.lines.min(counting.max_count);
        if undecided {
            Err(Skip::OverLimit)
        } else {
            Ok((found.lines + found.in_tests > 0).then_some(found))
        }
    }

    pub fn count(&self, pattern: usize) -> Option<&PatternCount> {
        self.counts
            .binary_search_by_key(&pattern, |count| count.pattern)
            .ok()
            .map(|at| &self.counts[at])
    }

    pub fn first_line(&self) -> usize {
        self.counts.iter().map(|count| count.first_line).min().unwrap_or(0)
    }

    fn add(&mut self, matcher: &Matcher, hit: &Hit, line: &str, first_line: usize) {
        self.lines += 1;
        let is_examined = self.lines <= MOST_EXAMINED;
        let defined = is_examined.then(|| defined_name(line)).flatten();
        for number in hit.patterns.iter().map(|&number| usize::from(number)) {
            let at = self
                .counts
                .binary_search_by_key(&number, |count| count.pattern)
                .unwrap_or_else(|at| {
                    let first_line = first_line + hit.line;
                    self.counts.insert(
                        at,
                        PatternCount { pattern: number, first_line, ..Default::default() },
                    );
                    at
                });
            let (count, pattern) = (&mut self.counts[at], &matcher.patterns[number]);
            count.lines += 1;
            if count.defines < Fit::Exact
                && let Some(name) = defined.clone()
            {
                count.defines = count.defines.max(pattern.fit(line, name));
            }
            if is_examined && pattern.name.is_some() && !(count.called && count.opens_line) {
                for range in
                    pattern.matches(line).filter(|range| word_around(line, range.clone()) == *range)
                {
                    count.whole_word = true;
                    count.opens_line |= line[..range.start].trim().is_empty()
                        && !line[range.end..].starts_with(['.', '(']);
                    count.called |= line[range.end..].starts_with('(')
                        && defined.as_ref().is_none_or(|name| name.end != range.end);
                }
            }
        }
    }
}

fn first_lines(text: &str, count: usize) -> &str {
    &text[..memchr::memchr_iter(b'\n', text.as_bytes())
        .nth(count - 1)
        .map_or(text.len(), |at| at + 1)]
}
