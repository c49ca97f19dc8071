//! What a request says of the size and shape of its report.

use crate::layout::Cost;
use crate::options::{Boundary, Objective};

/// A page costs all those before it.
pub(crate) const LAST_PAGE: usize = 100;
const AUTO_TOKENS: usize = 2000;
/// VS Code puts a reply of over 8,192 characters in a file.
pub(crate) const AUTO_CHARS: usize = 8000;
/// Claude Code cuts what a command prints at 30,000 characters.
pub(crate) const READ_CHARS: usize = 24_000;

#[derive(Clone, Copy)]
pub(crate) struct ReportOptions {
    pub budget: Budget,
    pub page: usize,
    /// `None` also where the caller gave numbers of lines: the packer may not reshape that window.
    pub boundary: Boundary,
    pub before: usize,
    pub after: usize,
    pub objective: Objective,
    pub dedupe: bool,
    pub explain: bool,
    pub line_numbers: bool,
    /// The caller can have no larger budget, so the report must not ask for one.
    pub is_largest_budget: bool,
    /// Under `auto`, the characters that a report of named places may take.
    pub read_chars: usize,
}

impl ReportOptions {
    /// The follow-up that asks for `budget`.
    pub fn ask_for_budget(&self, budget: usize) -> Option<String> {
        (!self.is_largest_budget).then(|| format!("--budget {budget}"))
    }

    /// The same, for one that is likely to show something where this one showed nothing.
    pub fn ask_for_more(&self) -> Option<String> {
        self.ask_for_budget(self.budget.stated().saturating_mul(2).max(500))
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Budget {
    Unlimited,
    /// A cap that is worth filling.
    Tokens(usize),
    /// As little as the answer needs.
    Auto,
    /// What `auto` grows to for places that are named.
    Read {
        chars: usize,
    },
}

impl Budget {
    pub fn cap(self) -> Option<usize> {
        match self {
            Budget::Unlimited => None,
            Budget::Tokens(tokens) => Some(tokens),
            Budget::Auto => Some(AUTO_TOKENS),
            Budget::Read { chars } => Some(chars / 3),
        }
    }

    /// Whether slices can afford what an edit needs beside them: their neighbours' lines, and their file's imports.
    pub fn is_ample(self) -> bool {
        matches!(self, Budget::Tokens(1000..))
    }

    /// As a report states it: 0 is no cap.
    pub fn stated(self) -> usize {
        self.cap().unwrap_or(0)
    }

    pub fn room(self) -> Cost {
        let room = Cost::of_tokens(self.cap().unwrap_or(usize::MAX));
        match self {
            Budget::Auto => room.with_chars(AUTO_CHARS),
            Budget::Read { chars } => room.with_chars(chars),
            _ => room,
        }
    }
}
