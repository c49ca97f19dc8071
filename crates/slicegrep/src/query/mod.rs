//! What was asked: a pattern's alternatives, its shape, and the terms of a question. Pure.

mod intent;
mod lexicon;
mod matcher;
mod name;
mod passages;
mod pattern;
mod question;
mod stack_trace;
mod syntax;
mod template;

pub(crate) use intent::asks_for_tests;
pub(crate) use matcher::{Hit, LineMatcher, Matcher};
pub(crate) use name::Name;
pub(crate) use pattern::{Fit, Pattern, PatternOptions};
pub(crate) use question::{Question, Term, reads_as_prose};
pub(crate) use stack_trace::StackFrame;
pub(crate) use syntax::seeks_return;
pub(crate) use template::Message;

use crate::error::{Error, Result};
use crate::text::{is_compound, is_identifier};

const LONGEST_QUERY: usize = 1 << 20;
const MOST_ALTERNATIVES: usize = 1000;
/// Longer prose is a question, whether or not it occurs somewhere.
const LONGEST_PHRASE: usize = 2000;
const MOST_PASTED_LINES: usize = 40;

pub(crate) struct Query<'a> {
    pub text: &'a str,
    /// Whether it is answered as a question when it occurs nowhere as typed.
    pub is_prose: bool,
    pub options: PatternOptions,
}

impl<'a> Query<'a> {
    pub fn parse(text: &'a str, options: PatternOptions) -> Result<Query<'a>> {
        let text = text.trim_matches(['\n', '\r']);
        if text.is_empty() {
            return Err(Error::InvalidPattern(
                "the pattern is missing or empty; give a name, a regex or a question, or ask for an outline or a location such as FILE:1-40".into(),
            ));
        }
        if text.len() > LONGEST_QUERY {
            return Err(Error::InvalidPattern(
                "the pattern is over the limit of 1 MB; keep the part that matters".into(),
            ));
        }
        let has_capital = || syntax::has_capital(text, options.fixed_strings);
        let options = PatternOptions {
            case_sensitive: options.case_sensitive || (options.smart_case && has_capital()),
            multiline: options.multiline
                || text.contains('\n')
                || (!options.fixed_strings && syntax::has_line_break(text)),
            ..options
        };
        let is_prose = !options.fixed_strings
            && !options.exact_only
            && (text.contains('\n')
                || stack_trace::is_diagnostic(text)
                || (question::reads_as_prose(text) && !syntax::is_deliberate_regex(text)));
        Ok(Query { text, is_prose, options })
    }

    /// The pattern as a regex, split into alternatives; `None` for text that can only be a question.
    pub fn as_typed(&self) -> Result<Option<Matcher>> {
        if self.is_prose
            && (self.text.len() > LONGEST_PHRASE || self.text.lines().count() > MOST_PASTED_LINES)
        {
            return Ok(None);
        }
        // Pasted lines are mostly code, and their indentation may have been lost on the way.
        if self.text.contains('\n') && (self.is_prose || self.options.fixed_strings) {
            return self.matcher([Pattern::pasted(self.text, self.options)]).map(Some);
        }
        let parts = syntax::alternatives(self.text);
        // `a || b`, or a sentence about `int | None`, is text that holds a bar.
        let is_spaced = |part: &&str| part.starts_with(' ') || part.ends_with(' ');
        if self.options.fixed_strings
            || parts.contains(&"")
            || (self.is_prose && parts.len() > 1 && parts.iter().all(is_spaced))
        {
            return self.matcher([Pattern::literal(self.text, self.options)]).map(Some);
        }
        self.split(self.text).map(Some)
    }

    fn split(&self, regex: &str) -> Result<Matcher> {
        let (mut parts, flags) = (syntax::alternatives(regex), syntax::leading_flags(regex));
        parts.retain(|part| !part.is_empty());
        let patterns =
            parts.iter().take(MOST_ALTERNATIVES + 1).map(|part| self.pattern(part, flags));
        let patterns: Vec<Pattern> = patterns.collect::<Result<_>>()?;
        // A back-reference can reach into another alternative, and then they only work together.
        if parts.len() > 1
            && patterns.iter().any(|pattern| pattern.is_literal)
            && let Some(whole) = Pattern::regex(regex, "", self.options)?
        {
            return self.matcher([Ok(whole)]);
        }
        self.matcher(patterns.into_iter().map(Ok))
    }

    /// What a pattern that matches nowhere may mean in another tool's syntax, likeliest first.
    pub fn other_syntaxes(&self) -> Result<Vec<Matcher>> {
        let mut readings = Vec::new();
        if self.options.fixed_strings && self.text.contains('\n') {
            // grep's list of strings.
            let options = PatternOptions { multiline: false, ..self.options };
            let lines = self.text.lines().filter(|line| !line.is_empty());
            readings.push(self.matcher(lines.map(|line| Pattern::literal(line, options)))?);
        } else if self.options.fixed_strings || self.text.len() > LONGEST_PHRASE {
            // No other reading.
        } else if self.text.contains('\n') {
            let regex = Pattern::regex(self.text, "", self.options).ok().flatten();
            readings.extend(regex.map(|regex| Matcher::new(vec![regex])));
        } else if self.text.contains(r"\|") {
            readings.push(self.split(&self.text.replace(r"\|", "|"))?);
            readings.push(self.split(&syntax::from_basic(self.text))?);
            readings.iter_mut().for_each(|reading| reading.has_grep_bars = true);
        } else if syntax::has_stray_bar(self.text) {
            readings.push(self.split(self.text)?);
        } else if syntax::is_only_basic(self.text) {
            readings.push(self.split(&syntax::from_basic(self.text))?);
        }
        readings.retain(|reading| !reading.patterns.is_empty());
        Ok(readings)
    }

    /// Another reading of the alternatives that `is_absent`, if one differs: each as plain text,
    /// or split at bars that an unclosed bracket had hidden (`score(|rank(`).
    pub fn second_reading(
        &self,
        first: &Matcher,
        is_absent: impl Fn(usize) -> bool,
    ) -> Result<Option<Matcher>> {
        let (mut patterns, mut differs) = (Vec::new(), false);
        for (number, pattern) in first.patterns.iter().enumerate() {
            let pieces: Vec<&str> = pattern.text.split('|').collect();
            if !is_absent(number) || self.options.fixed_strings || pattern.text.contains('\n') {
                patterns.push(Ok(pattern.clone()));
            } else if self.is_qualified(&pattern.text)
                && let Some(loose) = Pattern::regex(&pattern.text, "", self.options)?
            {
                differs = true;
                patterns.push(Ok(loose));
            } else if let Some(regex) = syntax::of_selector(&pattern.text)
                && let Some(mut spread) = Pattern::regex(&regex, "", self.options)?
            {
                differs = true;
                (spread.text, spread.name) = (pattern.text.clone(), pattern.name.clone());
                patterns.push(Ok(spread));
            } else if !pattern.is_literal && syntax::has_operators(&pattern.text) {
                differs = true;
                patterns.push(Pattern::literal(&pattern.text, self.options));
            } else if pattern.is_literal
                && pieces.len() > 1
                && pieces.iter().all(|p| !p.is_empty() && p.trim() == *p)
            {
                differs = true;
                patterns.extend(pieces.iter().map(|piece| self.pattern(piece, "")));
            } else {
                patterns.push(Ok(pattern.clone()));
            }
        }
        differs.then(|| self.matcher(patterns)).transpose()
    }

    /// Whether it is nothing but words, with no operator or punctuation.
    pub fn is_plain_words(&self) -> bool {
        self.text.split(' ').all(is_identifier)
    }

    fn pattern(&self, text: &str, flags: &str) -> Result<Pattern> {
        let options = PatternOptions {
            whole_word: self.options.whole_word || self.is_qualified(text),
            ..self.options
        };
        Pattern::regex(text, flags, options)?.map_or_else(|| Pattern::literal(text, options), Ok)
    }

    /// Such a name matches longer ones only if it does not occur whole.
    fn is_qualified(&self, text: &str) -> bool {
        !self.options.exact_only
            && text.ends_with(|c: char| c.is_alphanumeric() || c == '_')
            && !text.contains(['\\', ' '])
            && Name::parse(text).is_some_and(|name| name.owner.is_some())
    }

    fn matcher(&self, patterns: impl IntoIterator<Item = Result<Pattern>>) -> Result<Matcher> {
        let mut distinct: Vec<Pattern> = Vec::new();
        for pattern in patterns {
            let pattern = pattern?;
            if distinct.len() == MOST_ALTERNATIVES {
                return Err(Error::InvalidPattern(format!(
                    "the pattern has more than {MOST_ALTERNATIVES} alternatives; split it over several searches"
                )));
            }
            if distinct.iter().all(|other| other.text != pattern.text) {
                distinct.push(pattern);
            }
        }
        Ok(Matcher::new(distinct))
    }
}

/// Several plain words. Names alone (`make_context|Context`) are a look-up of each.
pub(crate) fn is_word_list(matcher: &Matcher) -> bool {
    let texts = || matcher.patterns.iter().map(|pattern| pattern.text.as_str());
    let is_name = |text: &str| is_compound(text) || text.starts_with(char::is_uppercase);
    matcher.patterns.len() > 1 && texts().all(is_identifier) && !texts().all(is_name)
}
