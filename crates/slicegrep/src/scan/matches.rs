//! Which files match a pattern, how often, and whether a match looks like a definition.

use std::ops::{ControlFlow, Range};

use super::{Skips, each_file};
use crate::error::Result;
use crate::files::{FileId, Skip, Tree};
use crate::options::Options;
use crate::outline::defined_name;
use crate::query::{Fit, Hit, Matcher};
use crate::text::{count_line_feeds, word_around};

/// A file's further matching lines are only counted: it is a log or a dump.
const MOST_EXAMINED: usize = 50_000;

#[derive(Default)]
pub(crate) struct Survey {
    /// The files that match, in path order.
    pub files: Vec<FileMatches>,
    pub skips: Skips,
}

#[derive(Clone, Default)]
pub(crate) struct FileMatches {
    pub file: FileId,
    /// Lines that match any alternative.
    pub lines: usize,
    /// One for each alternative that matches.
    pub tallies: Vec<Tally>,
}

#[derive(Clone, Copy, Default)]
pub(crate) struct Tally {
    pub pattern: usize,
    pub lines: usize,
    pub first_line: usize,
    /// The best fit on a line that looks like a definition.
    pub defines: Fit,
    /// Some line cannot be ruled out as a definition without parsing.
    pub may_define: bool,
    pub whole_word: bool,
    pub called: bool,
}

impl Survey {
    pub fn take(
        tree: &Tree,
        files: &[FileId],
        matcher: &Matcher,
        options: &Options,
    ) -> Result<Survey> {
        let look = |(): &mut (), file| {
            if matcher.check_strain().is_err() {
                Ok(None)
            } else {
                FileMatches::take(tree, file, matcher, options)
            }
        };
        let (files, skips) = each_file(files, options, || (), look)?;
        matcher.check_strain()?;
        matcher.rest();
        Ok(Survey { files, skips })
    }

    /// Each file in which alternative `pattern` matches.
    pub fn tallies(&self, pattern: usize) -> impl Iterator<Item = (FileId, &Tally)> {
        self.files.iter().filter_map(move |found| Some((found.file, found.tally(pattern)?)))
    }

    pub fn is_absent(&self, pattern: usize) -> bool {
        self.tallies(pattern).next().is_none()
    }
}

impl FileMatches {
    fn take(
        tree: &Tree,
        file: FileId,
        matcher: &Matcher,
        options: &Options,
    ) -> std::result::Result<Option<Self>, Skip> {
        let mut found = FileMatches { file, ..FileMatches::default() };
        let (mut first_line, mut undecided) = (0, false);
        tree.read(file, |block| {
            undecided = matcher
                .scan(block, |hit, line| found.add(matcher, &hit, line, first_line))
                .is_err();
            first_line += count_line_feeds(block);
            if undecided || options.check_cancelled().is_err() {
                ControlFlow::Break(())
            } else {
                ControlFlow::Continue(())
            }
        })?;
        if undecided { Err(Skip::OverLimit) } else { Ok((found.lines > 0).then_some(found)) }
    }

    pub fn tally(&self, pattern: usize) -> Option<&Tally> {
        self.tallies.iter().find(|tally| tally.pattern == pattern)
    }

    pub fn first_line(&self) -> usize {
        self.tallies.first().map_or(0, |tally| tally.first_line)
    }

    fn add(&mut self, matcher: &Matcher, hit: &Hit, line: &str, first_line: usize) {
        self.lines += 1;
        let is_examined = self.lines <= MOST_EXAMINED;
        let defined = is_examined.then(|| defined_name(line)).flatten();
        for number in hit.patterns.iter().map(|&number| usize::from(number)) {
            let at = self.tallies.iter().position(|tally| tally.pattern == number).unwrap_or_else(
                || {
                    self.tallies.push(Tally {
                        pattern: number,
                        first_line: first_line + hit.line,
                        ..Tally::default()
                    });
                    self.tallies.len() - 1
                },
            );
            let (tally, pattern) = (&mut self.tallies[at], &matcher.patterns[number]);
            tally.lines += 1;
            if tally.defines < Fit::Exact
                && let Some(name) = defined.clone()
            {
                tally.defines = tally.defines.max(pattern.fit(line, name));
            }
            tally.may_define |= !is_examined;
            if is_examined && pattern.name.is_some() && !(tally.may_define && tally.called) {
                for range in
                    pattern.matches(line).filter(|range| word_around(line, range.clone()) == *range)
                {
                    tally.whole_word = true;
                    tally.called |= line[range.end..].starts_with('(')
                        && defined.as_ref().is_none_or(|name| name.end != range.end);
                    tally.may_define |= may_define(line, range);
                }
            }
        }
    }
}

/// Whether the name at `word` could be bound on this line, in any language. It errs towards yes,
/// since a no lets the report say that nothing defines the name.
pub(crate) fn may_define(line: &str, word: Range<usize>) -> bool {
    let (before, after) = (line[..word.start].trim_end(), line[word.end..].trim());
    let follows_type = before.len() < word.start
        && before.ends_with(|c: char| c.is_alphanumeric() || "_>]*&".contains(c))
        && ![
            "return", "new", "raise", "throw", "await", "import", "in", "and", "or", "not", "if",
            "use",
        ]
        .contains(&before.rsplit(' ').next().unwrap_or(""));
    (after.starts_with('=') && !after.starts_with("=="))
        || (after.starts_with(':') && !after.starts_with("::"))
        || (before.is_empty() && !after.starts_with('.') && !after.ends_with([';', ')']))
        || follows_type
        || (before.len() < word.start && before.ends_with(')') && after.starts_with(['{', '(']))
        || defined_name(line).is_some_and(|name| name.end == word.end)
}
