//! One alternative of a query, matched against one line.

use std::ops::Range;
use std::sync::{Arc, OnceLock};

use fancy_regex::{Expr, LookAround};
use grep_matcher::Matcher as _;
use grep_regex::{ErrorKind, RegexMatcher, RegexMatcherBuilder};

use regex_syntax::ast;

use super::{Name, syntax};
use crate::error::{Error, Result};
use crate::text::shorten;

/// Bounds the time that one byte of text can take.
const LARGEST_PROGRAM: usize = 16 << 20;
const LONGEST_PATTERN: usize = 64 << 10;
/// Backtracking steps that a line gets freely, and at most.
const STEPS: [usize; 2] = [5_000, 1_000_000];
/// A look-around may rescan the line from each position, which no step counts.
const LONGEST_BACKTRACKED_LINE: usize = 64 << 10;

#[derive(Clone, Debug)]
pub(crate) struct Pattern {
    /// As typed.
    pub text: String,
    pub is_literal: bool,
    /// It is a symbol's name, in which a mark such as `?` was never meant as an operator.
    pub is_word: bool,
    /// It is matched against a whole text, not line by line.
    pub spans_lines: bool,
    /// The name that it looks up, if it is one.
    pub name: Option<Name>,
    source: String,
    /// Compiled at first use, as many searches never need it.
    plain: Arc<OnceLock<Option<RegexMatcher>>>,
    /// For look-around and back-references, with each limit of `STEPS`.
    backtracking: Option<Arc<[fancy_regex::Regex; 2]>>,
}

/// How the caller wants a pattern read.
#[derive(Clone, Copy, Default)]
pub(crate) struct PatternOptions {
    pub case_sensitive: bool,
    pub fixed_strings: bool,
    pub smart_case: bool,
    pub whole_word: bool,
    pub whole_line: bool,
    pub multiline: bool,
    pub invert: bool,
    /// It is never a question.
    pub exact_only: bool,
}

/// A backtracking pattern gave up on a line.
pub(crate) struct Undecided;

/// How a match lies on a defined name.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Fit {
    #[default]
    None,
    Part,
    Whole,
    /// The whole name, and typed in the same case.
    Exact,
}

pub(super) fn compile(
    sources: &[&str],
    spans_lines: bool,
) -> std::result::Result<RegexMatcher, grep_regex::Error> {
    RegexMatcherBuilder::new()
        .multi_line(true)
        .line_terminator((!spans_lines).then_some(b'\n'))
        .size_limit(LARGEST_PROGRAM)
        .dfa_size_limit(LARGEST_PROGRAM)
        .build_many(sources)
}

impl Pattern {
    pub fn literal(text: &str, options: PatternOptions) -> Result<Pattern> {
        check_length(text)?;
        let source = wrap(&regex_syntax::escape(text), options, false);
        Ok(Pattern {
            is_literal: true,
            spans_lines: options.multiline,
            ..Pattern::new(text, source)
        })
    }

    /// Several lines of text, however they are indented.
    pub fn pasted(text: &str, options: PatternOptions) -> Result<Pattern> {
        check_length(text)?;
        let lines: Vec<String> =
            text.lines().map(|line| regex_syntax::escape(line.trim())).collect();
        let source = wrap(&lines.join(r"[ \t]*\n[ \t]*"), options, false);
        Ok(Pattern { spans_lines: true, ..Pattern::new(text, source) })
    }

    /// A question's word, in any case and even inside another.
    pub fn word(word: &str) -> Pattern {
        Pattern::new(word, wrap(&regex_syntax::escape(word), PatternOptions::default(), false))
    }

    /// `None` if `text` is no valid regex.
    pub fn regex(text: &str, flags: &str, options: PatternOptions) -> Result<Option<Pattern>> {
        check_length(text)?;
        let flagged = format!("{flags}{text}");
        let mut pattern = Pattern::new(text, wrap(&flagged, options, false));
        pattern.spans_lines = options.multiline;
        if !syntax::has_operators(&flagged) && !text.contains(')') {
            return Ok(Some(pattern));
        }
        // Parsed bare, as the wrapping could balance `a)(b`.
        let parsed = ast::parse::Parser::new().parse(&flagged);
        if parsed
            .as_ref()
            .is_err_and(|error| matches!(error.kind(), ast::ErrorKind::NestLimitExceeded(_)))
        {
            return Err(too_deep());
        }
        if parsed.is_ok() {
            return match compile(&[&pattern.source], options.multiline) {
                Ok(compiled) => {
                    pattern.plain.get_or_init(|| Some(compiled));
                    Ok(Some(pattern))
                }
                Err(error) if matches!(error.kind(), ErrorKind::Regex(why) if why.contains("size limit")) => {
                    Err(Error::InvalidPattern(format!(
                        "the pattern '{}' compiles to over 16 MB; use smaller repetition counts",
                        shorten(text, 60)
                    )))
                }
                Err(error) if error.to_string().contains("nested") => Err(too_deep()),
                Err(_) => Ok(None),
            };
        }
        let source = wrap(&flagged, options, true);
        let [Some(quick), Some(patient)] = STEPS.map(|steps| {
            fancy_regex::RegexBuilder::new(&source).backtrack_limit(steps).build().ok()
        }) else {
            return Ok(None);
        };
        let (Ok(bare), Ok(mut tree)) = (Expr::parse_tree(&flagged), Expr::parse_tree(&source))
        else {
            return Ok(None);
        };
        if !needs_backtracking(&bare.expr) {
            return Ok(None);
        }
        inline_edges(&mut tree.expr);
        relax(&mut tree.expr);
        pattern.source.clear();
        tree.expr.to_str(&mut pattern.source, 0);
        if compile(&[&pattern.source], options.multiline).is_err() {
            pattern.source.clear();
        }
        pattern.backtracking = Some(Arc::new([quick, patient]));
        Ok(Some(pattern))
    }

    pub(super) fn new(text: &str, source: String) -> Pattern {
        let name = Name::parse(text);
        Pattern {
            text: text.to_owned(),
            is_literal: false,
            is_word: false,
            spans_lines: false,
            name,
            source,
            plain: Arc::default(),
            backtracking: None,
        }
    }

    pub(super) fn backtracks(&self) -> bool {
        self.backtracking.is_some()
    }

    /// A plain regex that matches at least every line that this pattern does.
    pub fn source(&self) -> &str {
        &self.source
    }

    /// Whether every match is this very text, in whatever case.
    pub(super) fn is_plain_text(&self) -> bool {
        let is_plain = |byte: u8| byte.is_ascii_alphanumeric() || b"_-".contains(&byte);
        self.text.bytes().all(is_plain) && self.source.contains(&self.text)
    }

    /// Whether the report must say that operators in it were taken as text.
    pub fn ignores_operators(&self) -> bool {
        self.is_literal
            && !self.is_word
            && (syntax::has_operators(&self.text) || self.text.contains(['|', ')']))
    }

    pub(super) fn plain(&self) -> Option<&RegexMatcher> {
        self.plain.get_or_init(|| compile(&[&self.source], self.spans_lines).ok()).as_ref()
    }

    /// The first match in `line` at or after `from`. Work beyond the ordinary is added to `backtracked`.
    pub(super) fn find(
        &self,
        line: &str,
        from: usize,
        backtracked: &mut usize,
    ) -> std::result::Result<Option<Range<usize>>, Undecided> {
        // The plain regex may take in what a look-behind only looks at.
        let start = if self.backtracking.is_some() { 0 } else { from };
        let found = self.plain().ok_or(Undecided)?.find_at(line.as_bytes(), start).ok().flatten();
        let (Some(_), Some(regexes)) = (found, &self.backtracking) else {
            // With Unicode switched off, a regex can match a part of a character.
            return Ok(found.map(|found| {
                line.floor_char_boundary(found.start())..line.ceil_char_boundary(found.end())
            }));
        };
        if line.len() > LONGEST_BACKTRACKED_LINE {
            return Err(Undecided);
        }
        *backtracked += line.len() + 16 + ((line.len() >> 12).pow(2) << 14);
        for (regex, price) in regexes.iter().zip([1 << 14, 20 << 14]) {
            match regex.find_from_pos(line, from) {
                Ok(found) => return Ok(found.map(|found| found.range())),
                Err(_) => *backtracked += price,
            }
        }
        Err(Undecided)
    }

    /// The first few matches in `line`.
    pub fn matches<'a>(&'a self, line: &'a str) -> impl Iterator<Item = Range<usize>> + 'a {
        let find = move |from| self.find(line, from, &mut 0).ok().flatten();
        std::iter::successors(find(0), move |last| {
            find(last.end).filter(|next| next.end > last.end)
        })
        .take(16)
    }

    /// Every match in `text` that is not empty.
    pub(super) fn find_all(
        &self,
        text: &str,
        backtracked: &mut usize,
    ) -> std::result::Result<Vec<Range<usize>>, Undecided> {
        let (mut all, mut from) = (Vec::new(), 0);
        while from <= text.len()
            && let Some(found) = self.find(text, from, backtracked)?
        {
            from = text.ceil_char_boundary(found.end.max(found.start + 1)).max(found.start + 1);
            all.extend((!found.is_empty()).then_some(found));
        }
        Ok(all)
    }

    /// How well this pattern picks out the name at `name` of `line`.
    pub fn fit(&self, line: &str, name: Range<usize>) -> Fit {
        let name = name.start..name.start + line[name].trim_end_matches(['?', '!']).len();
        let fit = |found: Range<usize>| {
            if found.start <= name.start && name.end <= found.end {
                if self.text.contains(&line[name.clone()]) { Fit::Exact } else { Fit::Whole }
            } else if found.start < name.end && name.start < found.end {
                Fit::Part
            } else {
                Fit::None
            }
        };
        self.matches(line).map(fit).max().unwrap_or_default()
    }
}

fn too_deep() -> Error {
    Error::InvalidPattern(
        "the regex is nested over 250 deep; simplify it, or search for it as text".into(),
    )
}

fn check_length(text: &str) -> Result<()> {
    if text.len() > LONGEST_PATTERN {
        return Err(Error::InvalidPattern(
            "a regex or literal may have at most 64 KB; search for a part of it".into(),
        ));
    }
    Ok(())
}

fn wrap(regex: &str, options: PatternOptions, backtracks: bool) -> String {
    let (open, close) = match (options.whole_word, backtracks) {
        _ if options.whole_line => ("(?m:^)", "(?m:$)"),
        (false, _) => ("", ""),
        (true, false) => (r"\b{start-half}", r"\b{end-half}"),
        (true, true) => (r"(?<!\w)", r"(?!\w)"),
    };
    let case = if options.case_sensitive { "" } else { "i" };
    format!("{open}(?m{case}:{}){close}", syntax::either_normal_form(regex))
}

fn needs_backtracking(expr: &Expr) -> bool {
    match expr {
        Expr::Concat(parts) | Expr::Alt(parts) => parts.iter().any(needs_backtracking),
        Expr::Group(child) | Expr::Repeat { child, .. } => needs_backtracking(child),
        Expr::Empty
        | Expr::Any { .. }
        | Expr::Assertion(_)
        | Expr::Literal { .. }
        | Expr::Delegate { .. } => false,
        _ => true,
    }
}

/// Rewrites `expr` to a plain regex that matches wherever it does, and elsewhere too.
fn relax(expr: &mut Expr) {
    match expr {
        Expr::Concat(parts) | Expr::Alt(parts) => parts.iter_mut().for_each(relax),
        Expr::Group(child) | Expr::Repeat { child, .. } => relax(child),
        Expr::Empty | Expr::Any { .. } | Expr::Literal { .. } | Expr::Delegate { .. } => {}
        Expr::Assertion(_) | Expr::LookAround(..) => *expr = Expr::Group(Box::new(Expr::Empty)),
        _ => {
            let any = Expr::Repeat {
                child: Box::new(Expr::Any { newline: true }),
                lo: 0,
                hi: usize::MAX,
                greedy: true,
            };
            *expr = Expr::Group(Box::new(any));
        }
    }
}

/// What must stand right before or after a match is as good a filter as the match itself.
fn inline_edges(expr: &mut Expr) {
    let Expr::Concat(parts) = expr else { return };
    let is_empty = |part: &Expr| matches!(part, Expr::Assertion(_) | Expr::LookAround(..));
    let first = parts.iter().position(|part| !is_empty(part)).unwrap_or(0);
    let last = parts.iter().rposition(|part| !is_empty(part)).unwrap_or(0);
    let (before, after) = parts.split_at_mut(first);
    for (side, wanted) in
        [(before, LookAround::LookBehind), (&mut after[last - first..], LookAround::LookAhead)]
    {
        let inner = |part: &Expr| match part {
            Expr::LookAround(inner, kind) if *kind == wanted => Some(Expr::Group(inner.clone())),
            _ => None,
        };
        if let Some((place, inner)) =
            side.iter_mut().find_map(|part| inner(part).map(|inner| (part, inner)))
        {
            *place = inner;
        }
    }
}
