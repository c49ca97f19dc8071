//! What the exact scan established, whatever the ranking and the budget make of it.

use super::{AllMatches, Flow, Place, Report, Skipped, Why};
use crate::rank::Ranking;
use crate::text::{count, printable, shorten};

/// All that a report is made from.
#[derive(Default)]
pub(crate) struct Findings {
    pub ranking: Ranking,
    pub summary: SearchSummary,
    /// For a list of names, whose report accounts for each match.
    pub matches: Option<AllMatches>,
    /// For a question about how something happens.
    pub flow: Option<Flow>,
}

#[derive(Clone, Default)]
pub(crate) struct SearchSummary {
    /// The searched path, as typed.
    pub scope: String,
    /// What the documents' hits are numbered by: alternatives, or a question's terms.
    pub alternatives: Vec<Alternative>,
    /// Set for a question, whose words are counted and not its lines.
    pub question: Option<String>,
    pub files_searched: usize,
    pub files_matched: usize,
    pub matches: usize,
    /// What `matches` counts, if not matching lines.
    pub noun: Option<&'static str>,
    /// How many of `matches` are only in comments, strings or prose, and so are no uses.
    pub mentions: usize,
    /// The listed lines where the name means something else, which are none of `matches`.
    pub others: usize,
    pub skipped: Skipped,
    /// The globs and types, if they left something out.
    pub filter: Option<String>,
    pub no_tests: bool,
    /// Statements of absence.
    pub absences: Vec<String>,
    /// Those that are not worth a line of the text.
    pub minor_absences: Vec<String>,
    pub notes: Vec<String>,
    pub withheld: Vec<Place>,
    /// How many of `matches` are in secret files.
    pub withheld_matches: usize,
    /// The first match in each of the first files that stage two did not read.
    pub unread: Vec<Place>,
}

#[derive(Clone)]
pub(crate) struct Alternative {
    pub text: String,
    /// Where it occurs, if the report must say so when no slice shows it.
    pub first: Option<Place>,
}

impl SearchSummary {
    pub fn quote(text: &str) -> String {
        format!("'{}'", shorten(text, 200))
    }

    /// A report of all that is known before anything is shown.
    pub(super) fn report(&self, budget: usize) -> Report {
        let alternatives =
            || self.alternatives.iter().map(|alternative| alternative.text.clone()).collect();
        Report {
            query: self.question.clone().map_or_else(alternatives, |text| vec![text]),
            matched: self.files_matched > 0,
            negative_evidence: self.absences.clone(),
            notes: self.notes.clone(),
            budget,
            files_searched: self.files_searched,
            files_matched: self.files_matched,
            total_matches: self.matches,
            skipped: self.skipped,
            coverage: if self.matches == 0 { 1.0 } else { 0.0 },
            withheld: self.withheld.clone(),
            ..Report::default()
        }
    }

    pub fn say_not_found(&mut self, pattern: &str) {
        self.absences.push(format!(
            "Pattern {} not found in {}",
            SearchSummary::quote(pattern),
            self.searched()
        ));
    }

    /// `is_text` if the pattern only happens to look like a name.
    pub fn say_not_defined(&mut self, name: &str, is_text: bool) {
        let statement =
            format!("No definition found for {} in {}", Self::quote(name), self.searched());
        if is_text { &mut self.minor_absences } else { &mut self.absences }.push(statement);
    }

    pub fn say_in_tests(&mut self, matches: usize) {
        self.notes.extend(
            (matches > 0).then(|| format!("{} in tests left out", count(matches, "match"))),
        );
    }

    /// What an absence holds for. Text that could not be searched may well have the match.
    pub fn searched(&self) -> String {
        let filter =
            self.filter.as_ref().map_or_else(String::new, |filter| format!(" with {filter}"));
        let scope =
            format!("{}{filter}{}", self.scope, if self.no_tests { " outside tests" } else { "" });
        match self.skipped.unreadable + self.skipped.over_limit {
            0 => scope,
            unknown => {
                format!("{scope}, apart from {} that could not be searched", count(unknown, "path"))
            }
        }
    }

    pub(super) fn outside_budget(&self, pattern: &str, place: &Place, why: Why) -> String {
        let limit = if why == Why::Budget {
            "outside the budget"
        } else {
            "beyond the limit of one report"
        };
        format!(
            "Pattern {} is in {} but {limit}: {place}",
            SearchSummary::quote(pattern),
            self.scope
        )
    }

    /// `2 binary, 1 link not followed`, or nothing.
    pub(super) fn skipped_causes(&self) -> Option<String> {
        let Skipped { binary, unreadable, links, over_limit, filtered } = self.skipped;
        let causes = [
            (binary, format!("{binary} binary")),
            (unreadable, format!("{unreadable} unreadable")),
            (links, format!("{} not followed", count(links, "link"))),
            (over_limit, format!("{over_limit} over a limit")),
            (filtered, format!("{filtered} filtered out")),
        ];
        let causes: Vec<String> =
            causes.into_iter().filter(|(n, _)| *n > 0).map(|(_, cause)| cause).collect();
        (!causes.is_empty()).then(|| causes.join(", "))
    }
}

impl std::fmt::Display for Place {
    fn fmt(&self, out: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(out, "{}:{}", printable(&self.file), self.line)
    }
}
