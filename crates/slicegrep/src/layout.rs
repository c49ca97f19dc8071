//! How a slice prints, and what that costs. The packer and the report must agree on both.

use std::borrow::Cow;
use std::ops::Range;

use derive_more::{Add, AddAssign, Sub, Sum};

use crate::document::Document;
use crate::span::Span;
use crate::syntax::{Definition, Kind};
use crate::text::{self, printable, shorten};
use crate::tokens::{SCALE, line_cost};

const EXCERPT_MARGIN: usize = 80;
const LONGEST_SIGNATURE: usize = 90;
/// Many clients guess tokens from length, so a report also stays under this many characters a token.
const CHARS_PER_TOKEN: f64 = 4.5;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Add, AddAssign, Sub, Sum)]
pub(crate) struct Cost {
    /// In units of 1/`SCALE` token.
    scaled: i64,
    chars: i64,
}

impl Cost {
    /// `text` is one or more lines, without the last line feed.
    pub fn of(text: &str) -> Cost {
        let scaled = text.split('\n').map(|line| i64::from(line_cost(line))).sum();
        Cost { scaled, chars: text.chars().count() as i64 + 1 }
    }

    pub fn of_tokens(tokens: usize) -> Cost {
        let tokens = tokens.min(1 << 40);
        Cost {
            scaled: tokens as i64 * i64::from(SCALE),
            chars: (tokens as f64 * CHARS_PER_TOKEN) as i64,
        }
    }

    /// 0 is no cap.
    pub fn of_budget(budget: usize) -> Cost {
        Cost::of_tokens(if budget == 0 { usize::MAX } else { budget })
    }

    pub fn with_chars(self, chars: usize) -> Cost {
        Cost { chars: chars as i64, ..self }
    }

    pub fn tokens(self) -> usize {
        (self.scaled.max(0) as usize).div_ceil(SCALE as usize)
    }

    /// The smallest budget that holds this cost.
    pub fn budget(self) -> usize {
        self.tokens().max((self.chars.max(0) as f64 / CHARS_PER_TOKEN).ceil() as usize)
    }

    pub fn fits(self, room: Cost) -> bool {
        self.scaled <= room.scaled && self.chars <= room.chars
    }

    pub fn times(self, factor: f64) -> Cost {
        Cost {
            scaled: (self.scaled as f64 * factor) as i64,
            chars: (self.chars as f64 * factor) as i64,
        }
    }
}

/// A line as a chunk holds it.
pub(crate) struct ShownLine<'a> {
    pub text: Cow<'a, str>,
    /// Where its first match is in `text`.
    pub found: Option<Range<usize>>,
}

impl<'a> ShownLine<'a> {
    pub fn of(document: &'a Document, line: usize) -> ShownLine<'a> {
        let found = document.hits_in(Span::line(line)).first().map(|hit| hit.range.clone());
        ShownLine::excerpt(document.line(line), found, document.longest_line, EXCERPT_MARGIN)
    }

    /// If `text` is over `longest` bytes, only the match and `margin` bytes each side.
    pub fn excerpt(
        text: &'a str,
        found: Option<Range<usize>>,
        longest: usize,
        margin: usize,
    ) -> ShownLine<'a> {
        if text.len() <= longest {
            return ShownLine { text: Cow::Borrowed(text), found };
        }
        let around = found.clone().unwrap_or(0..margin);
        let start = text.floor_char_boundary(around.start.saturating_sub(margin));
        let end = text.ceil_char_boundary(around.end.min(around.start + 3 * margin) + margin);
        let mark = |cut: &str| {
            if cut.is_empty() {
                String::new()
            } else {
                format!("[…{} chars…]", cut.chars().count())
            }
        };
        let before = mark(&text[..start]);
        let shift = |at: usize| at.min(end) - start + before.len();
        ShownLine {
            found: found.map(|found| shift(found.start)..shift(found.end)),
            text: Cow::Owned(format!("{before}{}{}", &text[start..end], mark(&text[end..]))),
        }
    }

    pub fn is_cut(&self) -> bool {
        matches!(self.text, Cow::Owned(_))
    }
}

pub(crate) fn line_number(number: usize) -> String {
    format!("{number}:")
}

pub(crate) fn cost_of_line(document: &Document, line: usize, numbered: bool) -> Cost {
    let shown = ShownLine::of(document, line);
    let text = printable(&shown.text);
    if numbered { Cost::of(&(line_number(document.number(line)) + &text)) } else { Cost::of(&text) }
}

/// `path:120-141`
pub(crate) fn location(path: &str, first: usize, last: usize) -> String {
    format!("{}:{first}-{last}", printable(path))
}

/// The name that a header or a pointer gives.
pub(crate) fn symbol(definition: &Definition) -> Cow<'_, str> {
    let is_phrase = definition.kind == Kind::Heading || definition.qualified.contains(' ');
    text::shorten(
        if is_phrase { &definition.name } else { &definition.qualified },
        if is_phrase { 50 } else { 120 },
    )
}

/// A definition's signature on one line.
pub(crate) fn signature(document: &Document, definition: &Definition) -> String {
    let lines = definition
        .signature
        .lines()
        .take(12)
        .map(|line| shorten(document.line(line).trim(), 2 * LONGEST_SIGNATURE));
    let joined = lines
        .collect::<Vec<_>>()
        .join(" ")
        .replace("( ", "(")
        .replace(", )", ")")
        .replace(" )", ")");
    shorten(joined.trim_end_matches([' ', '{', ':']), LONGEST_SIGNATURE).into_owned()
}

/// The largest number up to `limit` that `fits`, or 0.
pub(crate) fn most(limit: usize, fits: impl Fn(usize) -> bool) -> usize {
    let (mut fitting, mut too_many) = (0, limit + 1);
    while too_many - fitting > 1 {
        let middle = fitting.midpoint(too_many);
        *if fits(middle) { &mut fitting } else { &mut too_many } = middle;
    }
    fitting
}

/// The first of `lines` that fit `room` together.
pub(crate) fn fitting(lines: impl IntoIterator<Item = String>, room: Cost) -> Vec<String> {
    let mut spent = Cost::default();
    let fits = |line: &String| {
        spent += Cost::of(line);
        spent.fits(room)
    };
    lines.into_iter().take_while(fits).collect()
}
