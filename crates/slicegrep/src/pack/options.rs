//! What a request says of the size and shape of its report.

use crate::layout::Cost;
use crate::options::{Boundary, Objective};

/// A page costs all those before it.
pub(crate) const LAST_PAGE: usize = 100;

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
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Budget {
    Unlimited,
    Tokens(usize),
}

impl Budget {
    pub fn cap(self) -> Option<usize> {
        if let Budget::Tokens(tokens) = self { Some(tokens) } else { None }
    }

    /// As a report states it: 0 is no cap.
    pub fn stated(self) -> usize {
        self.cap().unwrap_or(0)
    }

    pub fn room(self) -> Cost {
        Cost::of_tokens(self.cap().unwrap_or(usize::MAX))
    }
}
