//! The account of what a selection leaves out.

use super::chunks::rounded;
use super::frame::{cost, larger_budget};
use super::text::with_follow_up;
use super::{Findings, Omitted, Place, Why};
use crate::layout::{Cost, ShownLine, location, symbol};
use crate::options::Options;
use crate::pack::{Selection, usual_form};
use crate::query::Hit;
use crate::rank::{Focus, Offer, Order};
use crate::span::Span;
use crate::text::{count, printable};

const LISTED: usize = 50;
/// What a match that was never read is taken to cost, if no other gives a measure.
const USUAL_TOKENS: usize = 60;
const MOST_POINTERS: usize = 5;

pub(super) struct Leftovers<'a> {
    findings: &'a Findings,
    /// Offers that no chunk shows, best first.
    offers: Vec<&'a Offer>,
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

impl<'a> Leftovers<'a> {
    pub fn new(
        findings: &'a Findings,
        selection: &Selection,
        page: usize,
        options: &Options,
    ) -> Leftovers<'a> {
        let (account, documents) = (&findings.account, &findings.ranking.documents);
        let weight = |hit: &Hit| if account.question.is_some() { hit.patterns.len() } else { 1 };
        let (mut covered, mut seen) = (0, vec![false; account.alternatives.len()]);
        for (index, document) in documents.iter().enumerate() {
            for hit in document.hits.iter().filter(|hit| selection.is_covered(index, hit.line)) {
                covered += weight(hit);
                hit.patterns.iter().for_each(|&pattern| seen[usize::from(pattern)] = true);
            }
        }
        let unseen = account.alternatives.iter().zip(seen).filter(|(_, seen)| !seen);
        let evidence = unseen
            .filter_map(|(it, _)| {
                Some(account.outside_budget(&it.text, it.first.as_ref()?, options.is_capped()))
            })
            .collect();

        let mut offers: Vec<&Offer> = findings
            .ranking
            .offers
            .iter()
            .filter(|offer| !selection.is_covered(offer.document, offer.line))
            .collect();
        if findings.ranking.order == Order::Value {
            offers.sort_by(|a, b| b.chance.total_cmp(&a.chance));
        }
        let mut leftovers = Leftovers {
            findings,
            offers,
            omitted: Vec::new(),
            tokens: 0,
            covered,
            evidence,
            next_page: None,
            follow_up: None,
        };
        leftovers.list_omitted(selection, options);
        leftovers.plan_follow_up(selection, page, options);
        leftovers
    }

    fn plan_follow_up(&mut self, selection: &Selection, page: usize, options: &Options) {
        let has_unread =
            options.is_capped() && self.findings.account.question.is_none() && self.unshown() > 0;
        let has_more = !self.offers.is_empty() || has_unread;
        self.next_page =
            (has_more && !selection.is_empty() && page < Options::LAST_PAGE).then_some(page + 1);
        let more = match self.next_page {
            Some(next) => Some(format!("--page {next}")),
            None if !has_more || !options.is_capped() => None,
            None if page == 1 => Some(larger_budget(options.budget)),
            None => Some("a narrower path or pattern".into()),
        };
        let asks: Vec<String> = self.cut_definition(selection).into_iter().chain(more).collect();
        self.follow_up = (!asks.is_empty()).then(|| asks.join(", or "));
    }

    /// The location of what is missing of the leading definition, which no later page would show.
    fn cut_definition(&self, selection: &Selection) -> Option<String> {
        let ranking = &self.findings.ranking;
        let leader = ranking.musts.leaders.first().filter(|it| {
            ranking.order == Order::Rank && selection.is_shown(it.document, it.line)
        })?;
        let (Focus::Definition(at), document) = (leader.focus, &ranking.documents[leader.document])
        else {
            return None;
        };
        let is_missing = |line: &usize| {
            !selection.is_covered(leader.document, *line) && !document.line(*line).trim().is_empty()
        };
        let mut missing = document.outline.definitions[at].span.lines().filter(is_missing);
        let first = missing.next()?;
        Some(location(
            &document.path,
            document.number(first),
            document.number(missing.next_back().unwrap_or(first)),
        ))
    }

    fn list_omitted(&mut self, selection: &Selection, options: &Options) {
        let why = if options.is_capped() { Why::Budget } else { Why::Truncated };
        let mut listed: Vec<(usize, Span)> = Vec::new();
        let mut matches = 0;
        for offer in &self.offers {
            if listed.len() == LISTED {
                break;
            }
            if listed
                .iter()
                .any(|&(document, span)| document == offer.document && span.contains(offer.line))
            {
                continue;
            }
            let document = &self.findings.ranking.documents[offer.document];
            let span = usual_form(document, offer, options);
            listed.push((offer.document, span));
            matches += document.hits_in(span).len();
            self.omitted.push(Omitted {
                file: document.path.clone(),
                line_start: document.number(span.start),
                line_end: document.offset + span.end,
                tokens: selection.cost_of_lines(offer.document, span).tokens(),
                score: rounded(offer.score),
                reason: offer
                    .reasons
                    .iter()
                    .map(ToString::to_string)
                    .collect::<Vec<_>>()
                    .join(", "),
                why,
            });
        }
        self.tokens = self.omitted.iter().map(|omitted| omitted.tokens).sum();
        if self.findings.account.question.is_none() {
            let mut sizes: Vec<usize> = self.omitted.iter().map(|omitted| omitted.tokens).collect();
            sizes.sort_unstable();
            let median = sizes.get(sizes.len() / 2).copied().unwrap_or(USUAL_TOKENS);
            self.tokens += self.unshown().saturating_sub(matches)
                * self.tokens.checked_div(matches).unwrap_or(USUAL_TOKENS).min(median).max(1);
        }
        for unread in self.findings.account.unread.iter().take(LISTED - listed.len()) {
            let Place { file, line } = unread.first.clone();
            let (line_start, line_end, tokens) = (line, line, unread.tokens);
            self.omitted.push(Omitted {
                file,
                line_start,
                line_end,
                tokens,
                score: 0.0,
                reason: String::new(),
                why,
            });
        }
    }

    /// Matches that are in no chunk, no copy and no secret file.
    pub fn unshown(&self) -> usize {
        self.findings
            .account
            .matches
            .saturating_sub(self.covered + self.findings.account.withheld_matches)
    }

    /// The report's closing lines. With no `room`, only the count, and one pointer if `must_point`.
    pub fn closing(&self, room: Cost, must_point: bool) -> (Vec<String>, Option<&str>) {
        let follow_up = self.follow_up.as_deref();
        let last = cost(&with_follow_up(Vec::new(), follow_up.or(Some(""))));
        let lines = self.not_shown(room - last, must_point);
        // With no slice to drop, a budget may have no room for the follow-up.
        let fits = !must_point || (cost(&lines) + last).fits(room);
        (lines, follow_up.filter(|_| fits))
    }

    fn not_shown(&self, room: Cost, must_point: bool) -> Vec<String> {
        let is_question = self.findings.account.question.is_some();
        if self.omitted.is_empty() && (is_question || self.unshown() == 0) {
            return Vec::new();
        }
        let fits = |lines: &[String]| Cost::of(&lines.join("\n")).fits(room);
        let mut others = Vec::new();
        if self.findings.ranking.order == Order::Rank {
            let mut spent =
                Cost::of(&self.with(&[], 1).join("\n")) + Cost::of("OTHER MATCHES (99 of 9999):");
            for line in
                self.offers.iter().take_while(|offer| offer.exact).map(|offer| self.one_line(offer))
            {
                spent += Cost::of(&line);
                if !spent.fits(room) {
                    break;
                }
                others.push(line);
            }
        }
        let least = usize::from(must_point && others.is_empty());
        let pointed = (least..=MOST_POINTERS)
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
            self.offers[..others.len()].iter().any(|offer| {
                let document = &documents[offer.document];
                document.path == omitted.file
                    && (omitted.line_start..=omitted.line_end)
                        .contains(&document.number(offer.line))
            })
        };
        let mut places = self.omitted.iter().filter(|omitted| !is_listed(omitted));
        let mut pointed: Vec<String> = places
            .by_ref()
            .take(pointers)
            .map(|it| location(&it.file, it.line_start, it.line_end))
            .collect();
        if !pointed.is_empty() && places.next().is_some() {
            pointed.push("...".into());
        }
        let what = match rest {
            _ if self.findings.account.question.is_some() => "lower-ranked slices".to_owned(),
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
    fn one_line(&self, offer: &Offer) -> String {
        let document = &self.findings.ranking.documents[offer.document];
        let (line, found) =
            (document.line(offer.line), document.hits_in(Span::line(offer.line)).first());
        let shown = ShownLine::excerpt(line, found.map(|hit| hit.range.clone()), 160, 40);
        let owner = document
            .owner(offer.line)
            .map_or_else(String::new, |owner| format!(" {}", symbol(owner)));
        let place = Place::new(document.path.clone(), document.number(offer.line));
        format!("{place}{}: {}", printable(&owner), printable(shown.text.trim()))
    }
}
