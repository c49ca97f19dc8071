//! The summary of what a selection leaves out.

use super::chunks::omitted;
use super::other_matches::other_matches;
use super::shortlist::shortlist;
use super::text::{cost, with_follow_up};
use super::{Findings, Omitted, Place, Why};
use crate::layout::{Cost, ShownLine, fitting, location, symbol};
use crate::pack::{Budget, LAST_PAGE, ReportOptions};
use crate::pack::{Selection, usual_form};
use crate::query::Hit;
use crate::rank::{Candidate, Extent, Order};
use crate::span::Span;
use crate::text::{as_argument, count, printable};

const LISTED: usize = 50;
/// What a match that was never read is taken to cost, if no other gives a measure.
const USUAL_TOKENS: usize = 60;
/// A line that was never read is priced as an ordinary one.
const LINE_TOKENS: usize = 12;
/// The further matches that an `auto` report lists by line.
const AUTO_ROWS: usize = 8;
const MOST_POINTERS: usize = 5;
const LONGEST_HEADING: &str = "OTHER MATCHES (99 of 9999):";

pub(super) struct Omissions<'a> {
    findings: &'a Findings,
    selection: &'a Selection<'a>,
    why: Why,
    is_auto: bool,
    /// Candidates that no chunk shows, best first.
    candidates: Vec<&'a Candidate>,
    pub omitted: Vec<Omitted>,
    pub tokens: usize,
    /// Matches in a chunk or in a copy of one.
    pub covered: usize,
    /// Alternatives that occur but are in no chunk.
    pub evidence: Vec<String>,
    pub next_page: Option<usize>,
    /// What to ask for to see the rest.
    follow_up: Option<String>,
}

impl<'a> Omissions<'a> {
    pub fn new(
        findings: &'a Findings,
        selection: &'a Selection<'a>,
        page: usize,
        options: &ReportOptions,
    ) -> Omissions<'a> {
        let why = options.budget.cap().map_or(Why::Truncated, |_| Why::Budget);
        let (summary, documents) = (&findings.summary, &findings.ranking.documents);
        let weight = |hit: &Hit| if summary.question.is_some() { hit.patterns.len() } else { 1 };
        let (mut covered, mut seen) = (0, vec![false; summary.alternatives.len()]);
        for (index, document) in documents.iter().enumerate() {
            for hit in document.hits.iter().filter(|hit| selection.is_covered(index, hit.line)) {
                covered += weight(hit);
                hit.patterns.iter().for_each(|&pattern| seen[usize::from(pattern)] = true);
            }
        }
        // A list's rows start with a line for each alternative.
        let unseen = summary
            .alternatives
            .iter()
            .zip(seen)
            .filter(|(_, seen)| !seen && findings.matches.is_none());
        let evidence = unseen
            .filter_map(|(alternative, _)| {
                Some(summary.outside_budget(&alternative.text, alternative.first.as_ref()?, why))
            })
            .collect();

        let mut candidates: Vec<&Candidate> = findings
            .ranking
            .candidates
            .iter()
            .filter(|candidate| !selection.is_covered(candidate.document, candidate.line))
            .collect();
        if findings.ranking.order == Order::Value {
            candidates.sort_by(|a, b| b.chance.total_cmp(&a.chance));
        }
        let mut omissions = Omissions {
            findings,
            selection,
            why,
            is_auto: options.budget == Budget::Auto,
            candidates,
            omitted: Vec::new(),
            tokens: 0,
            covered,
            evidence,
            next_page: None,
            follow_up: None,
        };
        omissions.list_omitted(selection, options);
        omissions.plan_follow_up(selection, page, options);
        omissions
    }

    fn plan_follow_up(&mut self, selection: &Selection, page: usize, options: &ReportOptions) {
        let has_unread = self.why == Why::Budget
            && self.findings.summary.question.is_none()
            && self.unshown() > 0;
        let has_more = !self.candidates.is_empty() || has_unread;
        self.next_page =
            (has_more && !selection.is_empty() && page < LAST_PAGE).then_some(page + 1);
        let more = match self.next_page {
            Some(next) => Some(format!("--page {next}")),
            None if !has_more || self.why == Why::Truncated => None,
            None if page == 1 => options.ask_for_more(),
            None => Some("a narrower path or pattern".into()),
        };
        let asks: Vec<String> = self.cut_definition(selection).into_iter().chain(more).collect();
        self.follow_up = (!asks.is_empty()).then(|| asks.join(", or "));
    }

    /// The location of what is missing of the leading definition, which no later page would show.
    fn cut_definition(&self, selection: &Selection) -> Option<String> {
        let ranking = &self.findings.ranking;
        let primary = ranking.required.primary.first().filter(|candidate| {
            ranking.order == Order::Rank && selection.is_shown(candidate.document, candidate.line)
        })?;
        let (Extent::Definition(at), document) =
            (primary.extent, &ranking.documents[primary.document])
        else {
            return None;
        };
        let is_missing = |line: &usize| {
            !selection.is_covered(primary.document, *line)
                && !document.line(*line).trim().is_empty()
        };
        let mut missing = document.outline.definitions[at].span.lines().filter(is_missing);
        let first = missing.next()?;
        Some(as_argument(&location(
            &document.path,
            document.number(first),
            document.number(missing.next_back().unwrap_or(first)),
        )))
    }

    fn list_omitted(&mut self, selection: &Selection, options: &ReportOptions) {
        let why = self.why;
        let mut listed: Vec<(usize, Span)> = Vec::new();
        let mut matches = 0;
        for candidate in &self.candidates {
            if listed.len() == LISTED {
                break;
            }
            if listed.iter().any(|&(document, span)| {
                document == candidate.document && span.contains(candidate.line)
            }) {
                continue;
            }
            let document = &self.findings.ranking.documents[candidate.document];
            let span = usual_form(document, candidate, options);
            listed.push((candidate.document, span));
            matches += document.hits_in(span).len();
            self.omitted.push(omitted(self.findings, selection, candidate, span, why));
        }
        self.tokens = self.omitted.iter().map(|omitted| omitted.tokens).sum();
        if self.findings.summary.question.is_none() {
            let mut sizes: Vec<usize> = self.omitted.iter().map(|omitted| omitted.tokens).collect();
            sizes.sort_unstable();
            let median = sizes.get(sizes.len() / 2).copied().unwrap_or(USUAL_TOKENS);
            self.tokens += self.unshown().saturating_sub(matches)
                * self.tokens.checked_div(matches).unwrap_or(USUAL_TOKENS).min(median).max(1);
        }
        for Place { file, line } in self.findings.summary.unread.iter().take(LISTED - listed.len())
        {
            let (file, line_start, line_end, reason) = (file.clone(), *line, *line, String::new());
            let (tokens, score) = (LINE_TOKENS, 0.0);
            self.omitted.push(Omitted { file, line_start, line_end, tokens, score, reason, why });
        }
    }

    /// Matches that are in no chunk, no copy and no secret file.
    pub fn unshown(&self) -> usize {
        self.findings
            .summary
            .matches
            .saturating_sub(self.covered + self.findings.summary.withheld_matches)
    }

    /// The report's closing lines. With no `room`, only the count, and one pointer if `must_point`.
    pub fn closing(&self, room: Cost, must_point: bool) -> (Vec<String>, Option<&str>) {
        let follow_up = self.follow_up.as_deref();
        let last = cost(&with_follow_up(Vec::new(), follow_up.or(Some(""))));
        let lines = self.not_shown(room - last, must_point);
        // With no slice to drop, a budget may have no room for the follow-up.
        let fits = !must_point || (cost(&lines) + last).fits(room);
        // Rows that hold every match leave nothing to page for.
        let is_all_listed = self.is_auto
            && self.findings.summary.question.is_none()
            && !lines.is_empty()
            && !lines.iter().any(|line| line.starts_with("NOT SHOWN"));
        (
            lines,
            follow_up
                .map(|ask| {
                    if is_all_listed {
                        ask.rsplit_once("--page")
                            .map_or(ask, |(rest, _)| rest.trim_end_matches(", or "))
                    } else {
                        ask
                    }
                })
                .filter(|ask| fits && !ask.is_empty()),
        )
    }

    fn not_shown(&self, room: Cost, must_point: bool) -> Vec<String> {
        let is_question = self.findings.summary.question.is_some();
        if self.omitted.is_empty() && (is_question || self.unshown() == 0) {
            return Vec::new();
        }
        if let Some(all) = self.findings.matches.as_ref().filter(|_| self.unshown() > 0) {
            return other_matches(
                all,
                &self.findings.ranking.documents,
                self.selection,
                self.unshown(),
                room,
            );
        }
        let fits = |lines: &[String]| Cost::of(&lines.join("\n")).fits(room);
        if self.findings.matches.is_some() {
            return Vec::new();
        }
        if self.is_auto && self.findings.ranking.order == Order::Value {
            let mut lines = shortlist(&self.findings.ranking, &self.candidates, room);
            let rest = self.unshown();
            if lines.is_empty() || !is_question {
                lines.push(format!(
                    "NOT SHOWN: {}",
                    if is_question || rest == 0 {
                        "lower-ranked slices".to_owned()
                    } else {
                        count(rest, "match")
                    }
                ));
            }
            if !must_point || lines.len() > 1 {
                return lines;
            }
        }
        let mut others = Vec::new();
        if self.findings.ranking.order == Order::Rank {
            let around = Cost::of(&self.with(&[], 1).join("\n")) + Cost::of(LONGEST_HEADING);
            let exact = self.candidates.iter().take_while(|candidate| candidate.exact);
            let listed = exact.take(if self.is_auto { AUTO_ROWS } else { usize::MAX });
            others = fitting(listed.map(|candidate| self.one_line(candidate)), room - around);
        }
        let least = usize::from(must_point && others.is_empty());
        let pointed = (least..=if self.is_auto { least } else { MOST_POINTERS })
            .rev()
            .map(|pointers| self.with(&others, pointers))
            .find(|lines| fits(lines));
        pointed.unwrap_or_else(|| self.with(&others, least))
    }

    fn with(&self, others: &[String], pointers: usize) -> Vec<String> {
        let mut lines = Vec::new();
        if !others.is_empty() {
            lines.push(format!("OTHER MATCHES ({} of {}):", others.len(), self.unshown()));
            lines.extend_from_slice(others);
        }
        let rest = self.unshown().saturating_sub(others.len());
        let documents = &self.findings.ranking.documents;
        let is_listed = |omitted: &&Omitted| {
            self.candidates[..others.len()].iter().any(|candidate| {
                let document = &documents[candidate.document];
                document.path == omitted.file
                    && (omitted.line_start..=omitted.line_end)
                        .contains(&document.number(candidate.line))
            })
        };
        let mut places = self.omitted.iter().filter(|omitted| !is_listed(omitted));
        let mut pointed: Vec<String> = places
            .by_ref()
            .take(pointers)
            .map(|omitted| location(&omitted.file, omitted.line_start, omitted.line_end))
            .collect();
        if !pointed.is_empty() && places.next().is_some() {
            pointed.push("...".into());
        }
        let what = match rest {
            _ if self.findings.summary.question.is_some() => "lower-ranked slices".to_owned(),
            0 if others.is_empty() => "related slices".to_owned(),
            0 => return lines,
            _ => {
                format!("{}, ~{} tokens", count(rest, "match"), self.tokens * rest / self.unshown())
            }
        };
        let separator = if pointed.is_empty() { "" } else { ": " };
        lines.push(format!("NOT SHOWN: {what}{separator}{}", pointed.join(", ")));
        lines
    }

    /// `path:88 refund: order = cart.checkout()`
    fn one_line(&self, candidate: &Candidate) -> String {
        let document = &self.findings.ranking.documents[candidate.document];
        let (line, found) =
            (document.line(candidate.line), document.hits_in(Span::line(candidate.line)).first());
        let shown = ShownLine::excerpt(line, found.map(|hit| hit.range.clone()), 160, 40);
        let owner = document
            .outline
            .owner(candidate.line)
            .map_or_else(String::new, |owner| format!(" {}", symbol(owner)));
        let place = Place::new(document.path.clone(), document.number(candidate.line));
        format!("{place}{}: {}", printable(&owner), printable(shown.text.trim()))
    }
}
